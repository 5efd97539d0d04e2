//! `tacit evaluate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Format, Output, Reading};
use super::shell::{Shell, check_destinations, read_table, wrong_call};
use crate::data::{Source, Table};
use crate::net::{Network, Verification, groups};
use crate::report::rate::evaluation;
use crate::report::text;
use crate::report::train::{Account, breakdown, scores_in_full};
use crate::store::model::Model;

#[derive(Args)]
pub struct Evaluate {
    /// A model file
    model: PathBuf,
    /// A table that has the model's inputs and targets
    table: PathBuf,
    /// Also score each value of this column. Dates go by year, and so does --by year
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Say yes at or above this probability, instead of at the model's own thresholds
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Evaluate {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        if self.threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(wrong_call("--threshold is a probability, from 0 to 1"));
        }
        check_destinations([&self.output.report], &[&self.model, &self.table])?;
        let model = Model::read(&Source::read(&self.model)?)?;
        let table = read_table(&Source::read(&self.table)?, &self.reading)?;
        match model {
            Model::Network(network) => self.network(shell, *network, &table),
            Model::KnowledgeBase(_) if self.by.is_some() || self.threshold.is_some() => {
                Err(wrong_call("--by and --threshold are for a network, not a knowledge base"))
            }
            Model::KnowledgeBase(knowledge) => {
                let mut notices = Vec::new();
                let (page, sheet) = evaluation(&knowledge, &table, &mut notices)?;
                notices.iter().for_each(super::shell::tell);
                shell.emit(&self.output, Format::Text, || page, || sheet.clone(), || sheet.json())
            }
        }
    }

    fn network(&self, shell: &Shell, mut network: Network, table: &Table) -> Result<()> {
        if let Some(threshold) = self.threshold {
            (0..network.schema().width())
                .for_each(|output| network.set_threshold(output, threshold));
        }
        let (schema, mut notices) = (network.schema(), Vec::new());
        let (known, rows) = schema.dataset(table, &mut notices)?;
        notices.iter().for_each(super::shell::tell);
        let answers = [network.answers(&known, &Vec::from_iter(0..known.len()))];
        let scores = Verification::new(schema, &answers).with_intervals(shell.config.seed);
        let by = self.by.as_deref().map(|name| groups(table, name, &rows)).transpose()?;
        let score = |(name, rows): (String, Vec<usize>)| {
            (name, Verification::new(schema, &[answers[0].select(&rows)]))
        };
        let (by, groups) = by.unzip();
        let groups: Vec<_> = groups.into_iter().flatten().map(score).collect();

        let account = Account {
            table: table.name(),
            network: &network,
            scores: &scores,
            scored_on: &format!("the {} of {}", text::count(known.len(), "row"), table.name()),
            are_training_scores: network.learned_from(&known),
            view: None,
            saved: None,
        };
        let parts = || groups.iter().map(|(name, scores)| (name.as_str(), scores));
        let page = || {
            let mut page = account.page();
            if let Some(by) = &by {
                page.heading(format!("By {by}")).sheet(breakdown(by, &groups));
            }
            page
        };
        let sheet =
            || scores_in_full(by.as_deref(), [("(all)", &scores)].into_iter().chain(parts()));
        let json = || {
            let mut json = account.json();
            if let Some(by) = &by {
                json["by"] = by.as_str().into();
                json["groups"] = scores_in_full(Some(by), parts()).json();
            }
            json
        };
        shell.emit(&self.output, Format::Text, page, sheet, json)
    }
}
