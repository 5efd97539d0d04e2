//! `explain`: what a model has learned, or its reasons for each row of a table.

mod rows;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::value::Choice;
use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec, title};
use crate::config::Config;
use crate::data::{ReadOptions, Table};
use crate::explain::{Importance, Predictor, Rules, Unit};
use crate::report::explain::{Account, Effects};
use crate::store::model::Model;
use crate::{Error, Method};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Part {
    /// How much each input matters, and which are redundant
    Inputs,
    /// Each input's effect over its range, and the strongest pairs
    Effects,
    /// If-then rules for each output
    Rules,
    /// What excites each hidden unit, and what it does
    Units,
}

impl Choice for Part {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explain {
    pub model: PathBuf,
    pub table: Option<PathBuf>,
    pub show: Vec<Part>,
    pub rows: Vec<usize>,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Explain {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let has_no_table = self.table.is_none();
        let own = [
            Opt::argument("model", &mut self.model, "A network or a knowledge base"),
            Opt::argument(
                "table",
                &mut self.table,
                "Rows to give reasons for; with --show, rows to measure on",
            ),
            Opt::new(
                "show",
                &mut self.show,
                "Parts of the account of the model. Without a table, the default is inputs,rules",
            )
            .list("PART"),
            Opt::new("rows", &mut self.rows, "Only these rows of the table, counted from 1")
                .list("N")
                .excludes(&["show"])
                .unless(has_no_table, "--rows needs a TABLE"),
        ];
        own.into_iter().chain(self.common.options()).chain(self.reading.options()).collect()
    }
}

impl Spec for Explain {
    fn about(&self) -> &'static str {
        "Show which inputs matter and a model's rules, or its reasons for each row of a table"
    }

    fn hides_folders(&self) -> bool {
        true
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn check(&self, _: &Config) -> Result<(), Error> {
        let fits = self.common.format != Some(Format::Csv) || self.show.len() < 2;
        let refusal = "CSV holds one table; give --show one part, or use --format json";
        fits.then_some(()).ok_or_else(|| Error::setting(refusal))
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let model = Model::read(&*env.source(&self.model)?)?;
        let table = self.table.as_ref().map(|path| env.table(path, &self.reading)).transpose()?;
        Ok(match table {
            Some(table) if self.show.is_empty() => {
                Box::new(rows::Rows::new(&model, table, &self.rows, env)?)
            }
            _ => Box::new(self.account(&model, table.as_deref(), env)?),
        })
    }
}

impl Explain {
    /// What a model has learned, measured on a table or else on what it keeps.
    pub fn account(&self, saved: &Model, table: Option<&Table>, env: &Env) -> Result<Learned> {
        // The default method has hundreds of hidden units, which tell a reviewer nothing.
        let is_default =
            saved.network().is_some_and(|it| it.made().settings.method() == Method::Default);
        let parts: &[Part] = match (&self.show[..], self.common.format) {
            ([], _) if self.common.report.is_some() && is_default => {
                &[Part::Inputs, Part::Effects, Part::Rules]
            }
            ([], _) if self.common.report.is_some() => {
                &[Part::Inputs, Part::Effects, Part::Rules, Part::Units]
            }
            ([], Some(Format::Csv)) => &[Part::Inputs],
            ([], _) => &[Part::Inputs, Part::Rules],
            (parts, _) => parts,
        };
        let (name, model) = (title(&self.model), saved.predictor());
        let (mut importance, mut effects, mut rules, mut units) = (None, None, None, None);
        env.telling(|notices| {
            let watcher = &env.watcher("Explaining");
            for part in parts {
                match (part, table) {
                    (Part::Inputs, None) => importance = Some(Importance::of(&*model, watcher)),
                    (Part::Inputs, Some(table)) => {
                        let network = saved.network().context(
                            "a knowledge base's inputs are measured on its own ratings; leave out the table",
                        )?;
                        let (known, _) = network.schema().dataset(table, notices)?;
                        let is_held_out = !network.learned_from(&known);
                        let measured = Importance::measure(network, &known, watcher);
                        ensure!(measured.is_some(), "{}: every row has the same outcome, so no input can matter", table.name());
                        importance = Some(measured.map(|it| Importance { is_held_out, ..it }));
                    }
                    (Part::Effects, _) => effects = Effects::find(&*model, Importance::of(&*model, watcher).as_ref(), watcher),
(Part::Rules, _) => {
                        let cases = table.map(|table| saved.cases(table, notices)).transpose()?;
                        rules = Rules::find(&*model, cases.as_ref().map(|it| it.view()), watcher);
                        // A model without rows has no outcomes of its own to show beside its rules.
                        let rowless = saved.network().filter(|network| !network.has_real_cases());
                        let known = rowless.zip(table).and_then(|(it, table)| it.schema().dataset(table, &mut Vec::new()).ok());
                        if let Some((rules, (known, _))) = rules.as_mut().zip(known) {
                            Rules::recount(rules, &*model, &known);
                        }
                    }
                    (Part::Units, _) => units = Unit::describe(&*model, watcher),
                }
            }
            Ok(Learned { name, model, importance, effects, rules, units })
        })
    }
}

pub struct Learned {
    name: String,
    model: Arc<dyn Predictor>,
    importance: Option<Option<Importance>>,
    effects: Option<Effects>,
    rules: Option<Vec<Rules>>,
    units: Option<Vec<Unit>>,
}

impl Outcome for Learned {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let (importance, rules, units) =
            (self.importance.clone(), self.rules.clone(), self.units.clone());
        let account = Account {
            model: &*self.model,
            importance,
            effects: self.effects.clone(),
            rules,
            units,
        };
        Ok(match form {
            Form::Csv => Content::Sheet(account.sheets().next().map(|it| it.1).unwrap_or_default()),
            Form::Json => Content::Json(account.json()),
            _ => Content::Page(account.page(&self.name)),
        })
    }
}
