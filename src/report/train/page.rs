//! The whole account of a network: what it is, where its scores come from, and what they are.

use serde_json::{Value, json};

use super::detection::caution;
use super::*;
use crate::Method;
use crate::explain::Predictor;
use crate::flare::example::published;
use crate::net::{Experiment, Network, Problem, Snapshot, Verification};
use crate::report::{Page, explain::importance_section, text};

/// A report draws the charts of this many outputs or targets.
const CHARTED: usize = 12;

/// A network's scores, with all that a reader needs to judge them.
#[derive(Clone, Debug)]
pub struct Account<'a> {
    /// The name of the table that it is about.
    pub table: &'a str,
    /// The network that was scored; over several folds, the first.
    pub network: &'a Network,
    /// Its scores.
    pub scores: &'a Verification,
    /// Which rows they come from, in words that follow "scored on".
    pub scored_on: &'a str,
    /// Whether the network learned from those rows.
    pub are_training_scores: bool,
    /// How it learned, for the curves.
    pub view: Option<&'a Snapshot>,
    /// The model that was saved.
    pub saved: Option<&'a Network>,
}

impl<'a> Account<'a> {
    /// The account of a network that was trained on `problem`, without curves or a saved model.
    pub fn new(problem: &'a Problem, network: &'a Network, scores: &'a Verification) -> Self {
        Self {
            table: &problem.name,
            network,
            scores,
            scored_on: &problem.held_out,
            are_training_scores: problem.repeats_training,
            view: None,
            saved: None,
        }
    }

    /// The account of a whole job, given its run's network.
    pub fn of(experiment: &'a Experiment, network: &'a Network) -> Self {
        let plain = Self::new(experiment.run.problem(), network, &experiment.scores);
        Self { view: experiment.view.as_ref(), saved: experiment.model.as_ref(), ..plain }
    }

    /// The account as a page.
    pub fn page(&self) -> Page {
        let targets = &self.network.schema().targets;
        let names: Vec<&str> = targets.iter().map(|target| target.name.as_str()).collect();
        let mut page = Page::new(format!("{} in {}", names.join(", "), self.table));
        self.scores_section(&mut page);
        self.charts(&mut page);
        page
    }

    /// Adds the sentences and the sheets.
    pub fn scores_section(&self, page: &mut Page) {
        for alike in self.network.schema().targets.chunk_by(|a, b| a.kind == b.kind) {
            let names: Vec<&str> = alike.iter().map(|target| target.name.as_str()).collect();
            let each = if names.len() > 1 { "Each of " } else { "" };
            page.text(format!("{each}{} is {}.", names.join(", "), alike[0].meaning()));
        }
        page.text(network_summary(self.network)).text(format!("Scored on {}.", self.scored_on));
        if self.are_training_scores {
            page.text("These are training scores: the network learned from these rows. New rows will score lower.");
        }
        if self.view.is_some_and(|view| view.peeked) {
            page.text(
                "The epoch was chosen on these same rows, so the scores flatter it a little.",
            );
        }
        if let Some(made) = self.saved.map(Network::made).filter(|made| made.refitted) {
            let rows = text::count(made.rows, "row");
            page.text(format!("The saved model was then refitted on all {rows}."));
        }
        for (title, sheet) in score_sheets(self.scores) {
            page.heading(title).sheet(sheet);
        }
        for sentence in self.scores.outputs.iter().filter_map(caution).take(CHARTED) {
            page.text(sentence);
        }
    }

    /// The account for a program.
    pub fn json(&self) -> Value {
        let (schema, made) = (self.network.schema(), self.network.made());
        let targets = schema.targets.iter().map(|it| json!({"name": it.name, "is": it.meaning()}));
        json!({
            "table": self.table,
            "targets": targets.collect::<Value>(),
            "inputs": schema.inputs.iter().map(|input| input.name.as_str()).collect::<Value>(),
            "settings": made.settings,
            "epoch": made.epochs,
            "training_rows": made.rows,
            "scored_on": self.scored_on,
            "held_out": !self.are_training_scores,
            "refitted_rows": self.saved.map(Network::made).filter(|it| it.refitted).map(|it| it.rows),
            "scores": scores_in_full(None, [("", self.scores)]).json(),
        })
    }

    fn charts(&self, page: &mut Page) {
        for scores in self.scores.outputs.iter().take(CHARTED) {
            page.heading(&scores.name);
            let figures = [
                roc(scores, None, &published(self.table, &scores.name)),
                precision_recall(scores),
                reliability(scores),
                predicted_against_actual(scores),
                residuals(scores),
            ];
            for figure in figures.into_iter().flatten() {
                page.figure(figure);
            }
        }
        let Some(view) = self.view else { return };
        page.heading("Learning");
        page.figure(error_curves(view, None));
        page.figure(restless_weights(view)).heading("Weights").figure(hinton(self.network));
        if let Some(importance) = self.saved.and_then(Network::importance) {
            importance_section(page, self.network.inputs(), importance);
        }
    }
}

/// A sentence on what a network is and how it was made.
pub fn network_summary(network: &Network) -> String {
    let (made, (inputs, hidden, outputs)) = (network.made(), network.nets()[0].shape());
    let shape = format!("{inputs}-{hidden}-{outputs}");
    let what = match made.settings.method() {
        Method::Paper => format!("The paper's method: a {shape} network"),
        Method::Default => {
            format!("The default method: {} networks of {shape}", network.nets().len())
        }
    };
    format!(
        "{what}, after {} on {} and {}.",
        text::count(made.epochs, "epoch"),
        text::count(made.rows, "row"),
        text::count(network.inputs().len(), "input"),
    )
}
