//! `evaluate`: a saved model's scores against known outcomes.

use std::path::PathBuf;

use anyhow::Result;

use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec};
use crate::Error;
use crate::data::{ReadOptions, Table};
use crate::net::{Network, Verification, groups};
use crate::report::rate::evaluation;
use crate::report::text;
use crate::report::train::{Account, breakdown, scores_in_full};
use crate::store::model::Model;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluate {
    pub model: PathBuf,
    pub table: PathBuf,
    pub by: Option<String>,
    pub threshold: Option<f64>,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Evaluate {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let own = [
            Opt::argument("model", &mut self.model, "A model file"),
            Opt::argument(
                "table",
                &mut self.table,
                "A table that has the model's inputs and targets",
            ),
            Opt::new(
                "by",
                &mut self.by,
                "Also score each value of this column. Dates go by year, and so does --by year",
            )
            .column(),
            Opt::new(
                "threshold",
                &mut self.threshold,
                "Say yes at or above this probability, instead of at the model's own thresholds",
            )
            .takes("P")
            .range(0.0..=1.0),
        ];
        own.into_iter().chain(self.common.options()).chain(self.reading.options()).collect()
    }
}

impl Spec for Evaluate {
    fn about(&self) -> &'static str {
        "Score a model against known outcomes"
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let model = Model::read(&*env.source(&self.model)?)?;
        let table = env.table(&self.table, &self.reading)?;
        Ok(match model {
            Model::Network(network) => Box::new(self.score(*network, &table, env)?),
            Model::KnowledgeBase(_) if self.by.is_some() || self.threshold.is_some() => {
                Err(Error::setting("--by and --threshold are for a network, not a knowledge base"))?
            }
            Model::KnowledgeBase(knowledge) => {
                Box::new(env.telling(|notices| evaluation(&knowledge, &table, notices))?)
            }
        })
    }
}

impl Evaluate {
    fn score(&self, mut network: Network, table: &Table, env: &Env) -> Result<Scored, Error> {
        if let Some(threshold) = self.threshold {
            (0..network.schema().width())
                .for_each(|output| network.set_threshold(output, threshold));
        }
        let schema = network.schema();
        let (known, rows) = env.telling(|notices| schema.dataset(table, notices))?;
        let answers = [network.answers(&known, &Vec::from_iter(0..known.len()))];
        let by = self.by.as_deref().map(|name| groups(table, name, &rows)).transpose()?;
        let score = |(name, rows): (String, Vec<usize>)| {
            (name, Verification::new(schema, &[answers[0].select(&rows)]))
        };
        let (by, groups) = by.unzip();
        Ok(Scored {
            table: table.name().into(),
            scores: Verification::new(schema, &answers)
                .with_intervals(self.common.seed(env.config)),
            scored_on: format!("the {} of {}", text::count(known.len(), "row"), table.name()),
            are_training_scores: network.learned_from(&known),
            by,
            groups: groups.into_iter().flatten().map(score).collect(),
            network,
        })
    }
}

struct Scored {
    table: String,
    network: Network,
    scores: Verification,
    scored_on: String,
    are_training_scores: bool,
    by: Option<String>,
    groups: Vec<(String, Verification)>,
}

impl Outcome for Scored {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let Self { table, network, scores, scored_on, are_training_scores, by, groups } = self;
        let are_training_scores = *are_training_scores;
        let account = Account {
            table,
            network,
            scores,
            scored_on,
            are_training_scores,
            view: None,
            saved: None,
        };
        let parts = groups.iter().map(|(name, scores)| (name.as_str(), scores));
        Ok(match form {
            Form::Csv => Content::Sheet(scores_in_full(
                by.as_deref(),
                [("(all)", scores)].into_iter().chain(parts),
            )),
            Form::Json => {
                let mut json = account.json();
                if let Some(by) = by {
                    json["by"] = by.as_str().into();
                    json["groups"] = scores_in_full(Some(by), parts).json();
                }
                Content::Json(json)
            }
            _ => {
                let mut page = account.page();
                if let Some(by) = by {
                    page.heading(format!("By {by}")).sheet(breakdown(by, groups));
                }
                Content::Page(page)
            }
        })
    }
}
