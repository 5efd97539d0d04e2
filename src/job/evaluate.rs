//! `evaluate`: a saved model's scores against known outcomes.

use std::path::PathBuf;

use anyhow::Result;

use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec};
use crate::data::{ReadOptions, Table};
use crate::net::{Breakdown, Network, Problem, Verification};
use crate::report::rate::evaluation;
use crate::{Error, Finding};

use crate::report::train::Account;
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

    fn hides_folders(&self) -> bool {
        true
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
        let problem = Problem::for_scoring(network.schema(), table)?;
        env.tell(&problem.notices);
        let answers = [network.answers(&problem, &Vec::from_iter(0..problem.data.len()))];
        let scores =
            Verification::with_intervals(&problem.schema, &answers, self.common.seed(env.config));
        let breakdown = self
            .by
            .as_deref()
            .map(|by| Breakdown::new(&problem, &answers, table, by))
            .transpose()?;
        let unweighted = problem.schema.weight.iter().filter(|name| table.column(name).is_none());
        let unweighted = unweighted.map(|name| {
            Finding::new(format!(
                "The table has no \"{name}\", so these scores weigh its rows alike."
            ))
        });
        let findings = [
            network.drift(table, problem.data.cases.view()),
            unweighted.collect(),
            scores.cautions(&problem),
        ]
        .concat();
        env.tell(&findings);
        Ok(Scored {
            are_training_scores: network.learned_from(&problem.data),
            problem,
            network,
            scores,
            findings,
            breakdown,
        })
    }
}

struct Scored {
    problem: Problem,
    network: Network,
    scores: Verification,
    are_training_scores: bool,
    findings: Vec<Finding>,
    breakdown: Option<Breakdown>,
}

impl Outcome for Scored {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let account = Account {
            table: &self.problem.name,
            network: &self.network,
            scores: &self.scores,
            scored_on: &self.problem.held_out,
            are_training_scores: self.are_training_scores,
            view: None,
            saved: None,
            findings: self.findings.clone(),
            breakdown: self.breakdown.as_ref(),
        };
        Ok(match form {
            Form::Csv => Content::Sheet(account.sheet()),
            Form::Json => Content::Json(account.json()),
            Form::Report => {
                let mut page = account.page();
                account.lead(&mut page);
                Content::Page(page)
            }
            _ => Content::Page(account.page()),
        })
    }
}
