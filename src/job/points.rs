//! `points`: a model as a table of whole points.

use std::path::PathBuf;

use anyhow::Result;

use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec, title};
use crate::config::Config;
use crate::data::{ReadOptions, fold};
use crate::export::points::{self, PointsTable};
use crate::store::model::Model;
use crate::{Error, Finding, Setting};

const FORMS: [Form; 6] =
    [Form::Workbook, Form::Sql, Form::Report, Form::Csv, Form::Json, Form::Text];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points {
    pub model: PathBuf,
    pub table: Option<PathBuf>,
    pub target: Option<String>,
    pub file: Option<PathBuf>,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Points {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let form = Form::of_file(self.file.as_deref(), &FORMS).unwrap_or(Form::Text);
        let own = [
            Opt::argument("model", &mut self.model, "A network or a knowledge base"),
            Opt::argument(
                "table",
                &mut self.table,
                "Rows like those that will be scored. A network's points are fitted on them",
            ),
            Opt::new(
                "target",
                &mut self.target,
                "The target to score, or the class, if the model has several",
            )
            .takes("NAME"),
            Opt::new(
                "output",
                &mut self.file,
                "Write the table: .xlsx scores pasted rows, .sql is a query, and .html prints",
            )
            .short('o')
            .writes(form, "FILE"),
        ];
        own.into_iter().chain(self.common.options()).chain(self.reading.options()).collect()
    }
}

impl Points {
    /// The job for a model that is saved in this file.
    pub fn of(model: impl Into<PathBuf>) -> Self {
        Self { model: model.into(), ..Self::default() }
    }

    /// The table for the chosen output of a model.
    pub fn fit(&self, model: &Model, env: &Env) -> Result<PointsTable, Error> {
        let names =
            Vec::from_iter(model.predictor().outputs().into_iter().map(|output| output.name));
        // An output is called "status = bad", and either half will do if no other has it.
        let output = match &self.target {
            Some(wanted) => {
                let is_named = |name: &String| {
                    [&**name]
                        .into_iter()
                        .chain(name.split(" = "))
                        .any(|it| fold(it) == fold(wanted))
                };
                match Vec::from_iter((0..names.len()).filter(|&at| is_named(&names[at])))[..] {
                    [only] => only,
                    _ => {
                        return Err(Error::setting(format!(
                            "\"{wanted}\" is not one output; the model has {}",
                            names.join(", ")
                        )));
                    }
                }
            }
            None if names.len() > 1 => {
                let notice = Finding::new(format!(
                    "These points are for {}, one of {} outputs.",
                    names[0],
                    names.len()
                ));
                env.tell([&notice.offering(Setting::Target, &names[1], "for the next")]);
                0
            }
            None => 0,
        };
        let read = |path: &PathBuf| {
            let table = env.table(path, &self.reading)?;
            env.telling(|notices| model.cases(&table, notices)).map(|cases| (title(path), cases))
        };
        let rows = self.table.as_ref().map(read).transpose()?;
        points::fit(model, output, rows.as_ref().map(|(name, cases)| (&**name, cases.view())))
    }
}

impl Spec for Points {
    fn about(&self) -> &'static str {
        "Turn a model into a table of whole points, and say how closely it follows\n\n\
         Each level or band earns points, and the best case has 100 in all. Orders are kept, and vetoes \
         stand apart. The CSV has the columns input, level and points, and veto if there is one."
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn only_writes(&self) -> bool {
        self.file.is_some()
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn check(&self, _: &Config) -> Result<(), Error> {
        self.file.as_deref().map_or(Ok(()), |file| Form::of_file(Some(file), &FORMS).map(drop))
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let model = Model::read(&*env.source(&self.model)?)?;
        let table = self.fit(&model, env)?;
        let is_csv = Form::of_file(self.file.as_deref(), &FORMS).is_ok_and(|it| it == Form::Csv);
        if self.only_writes() && self.common.format.is_none() && !is_csv {
            table.verdict().into_iter().for_each(|sentence| env.say(sentence));
        }
        Ok(Box::new(table))
    }
}

impl Outcome for PointsTable {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        Ok(match form {
            Form::Csv => {
                // The rows have no room for it.
                self.verdict().into_iter().for_each(|sentence| env.say(sentence));
                Content::Sheet(points::sheet(self))
            }
            Form::Json => Content::Json(points::json(self)),
            Form::Workbook => Content::bytes(points::workbook(self)?),
            Form::Sql => Content::bytes(points::sql(self).into()),
            _ => Content::Page(points::page(self)),
        })
    }
}
