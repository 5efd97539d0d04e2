//! The whole account of a network: what it is, where its scores come from, and what they are.

use serde_json::{Value, json};

use super::*;
use crate::explain::Predictor;
use crate::flare::example::published;
use crate::net::{Breakdown, Direction, Experiment, Metric, Network, Snapshot, Verification};
use crate::report::explain::{Effects, importance_section};
use crate::report::{Page, text};
use crate::{Finding, Method};

/// A report draws the charts of this many outputs or targets.
const CHARTED: usize = 12;
/// The account names this many inputs.
const NAMED_INPUTS: usize = 30;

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
    /// What the reader must know first.
    pub findings: Vec<Finding>,
    /// The scores of each group of rows, if they were asked for.
    pub breakdown: Option<&'a Breakdown>,
}

impl<'a> Account<'a> {
    /// The account of a whole job.
    pub fn of(experiment: &'a Experiment) -> Self {
        let problem = experiment.run.problem();
        Self {
            table: &problem.name,
            network: &experiment.scored,
            scores: &experiment.scores,
            scored_on: &problem.held_out,
            are_training_scores: problem.repeats_training,
            view: experiment.view.as_ref(),
            saved: experiment.model.as_ref(),
            findings: experiment.findings(),
            breakdown: None,
        }
    }

    /// The account as a page.
    pub fn page(&self) -> Page {
        let targets = &self.network.schema().targets;
        let names: Vec<&str> = targets.iter().map(|target| target.name.as_str()).collect();
        let mut page = Page::new(format!("{} in {}", names.join(", "), self.table));
        self.findings_section(&mut page);
        if !self.findings.is_empty() {
            page.heading("The model");
        }
        self.scores_section(&mut page);
        self.charts(&mut page);
        page
    }

    /// The page, and then what the model has learned and how.
    pub fn report(&self) -> Page {
        let (mut page, model) = (self.page(), self.saved.unwrap_or(self.network));
        self.lead(&mut page);
        if let Some(importance) = model.importance() {
            importance_section(&mut page, model.inputs(), importance);
        }
        if let Some(effects) = Effects::find(model, model.importance(), &|_| true) {
            effects.section(&mut page, model);
        }
        let Some(view) = self.view else { return page };
        page.heading("Learning");
        page.figure(error_curves(view, None));
        if model.made().settings.method() == Method::Paper {
            page.figure(restless_weights(view)).heading("Weights").figure(hinton(self.network));
        }
        page
    }

    /// Opens the page with how good the model is at its first output, in a sentence and a picture.
    pub fn lead(&self, page: &mut Page) {
        let Some(scores) = self.scores.outputs.first() else { return };
        let name = &scores.name;
        let rows = if self.are_training_scores {
            "the rows that it learned from"
        } else {
            "rows that it had not seen"
        };
        let sentence = match scores.detection().map(|it| it.roc.area()) {
            Some(None) => return,
            Some(Some(area)) => format!(
                "Among {rows}, the model gives a case with {name} a higher chance than a case without {:.0} times in 100. A coin would do so 50 times.",
                100.0 * area
            ),
            None => format!(
                "Among {rows}, the model misses {name} by {} on average. Always saying the mean would miss by {}.",
                text::brief(scores.errors.network.mae()),
                text::brief(scores.errors.base.mae())
            ),
        };
        page.open_with(sentence);
    }

    /// Adds the findings, if there are any.
    pub fn findings_section(&self, page: &mut Page) {
        if !self.findings.is_empty() {
            page.heading("Findings");
        }
        for finding in &self.findings {
            page.text(format!("• {}", text::worded(finding)));
        }
    }

    /// Every score for a spreadsheet: of all the rows, and then of each group.
    pub fn sheet(&self) -> crate::report::Sheet {
        scores_in_full(
            self.breakdown.map(|it| it.by.as_str()),
            [("(all)", self.scores)].into_iter().chain(self.groups()),
        )
    }

    fn groups(&self) -> impl Iterator<Item = (&'a str, &'a Verification)> {
        self.breakdown
            .into_iter()
            .flat_map(|it| &it.groups)
            .map(|(name, scores)| (name.as_str(), scores))
    }

    /// Adds the sentences and the sheets.
    pub fn scores_section(&self, page: &mut Page) {
        for alike in self.network.schema().targets.chunk_by(|a, b| a.kind == b.kind) {
            let names: Vec<&str> = alike.iter().map(|target| target.name.as_str()).collect();
            let each = if names.len() > 1 { "Each of " } else { "" };
            page.text(format!("{each}{} is {}.", names.join(", "), alike[0].meaning()));
        }
        page.text(network_summary(self.network));
        let inputs: Vec<String> = self.network.inputs().iter().map(|it| it.name.clone()).collect();
        page.text(format!("It reads {}.", crate::wording::listed(&inputs, NAMED_INPUTS)));
        for sentence in constraints(self.network) {
            page.text(sentence);
        }
        page.text(format!("Scored on {}.", self.scored_on));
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
        for output in self.scores.outputs.iter().take(CHARTED) {
            if let Some((low, high)) = output.intervals.get(&Metric::Coverage) {
                let [held, low, high] =
                    [output.coverage, *low, *high].map(|share| text::fixed(100.0 * share, 0));
                page.text(format!(
                    "The 95% intervals of {} hold {held}% of these outcomes ({low} to {high}%).",
                    output.name
                ));
            }
        }
        if let Some(Breakdown { by, groups }) = self.breakdown {
            for (title, sheet) in breakdown(by, groups) {
                page.heading(title).sheet(sheet);
            }
        }
    }

    /// The account for a program.
    pub fn json(&self) -> Value {
        let (schema, made) = (self.network.schema(), self.network.made());
        let targets = schema.targets.iter().map(|it| json!({"name": it.name, "is": it.meaning()}));
        let mut json = json!({ "table": self.table,
                    "targets": targets.collect::<Value>(),
                    "inputs": schema.inputs.iter().map(|input| input.name.as_str()).collect::<Value>(),
                    "settings": made.settings,
                    "epoch": made.epochs,
                    "training_rows": made.rows,
                    "scored_on": self.scored_on,
                    "held_out": !self.are_training_scores,
                    "refitted_rows": self.saved.map(Network::made).filter(|it| it.refitted).map(|it| it.rows),
                    "scores": scores_in_full(None, [("", self.scores)]).json(),
        "findings": self.findings.iter().map(text::worded).collect::<Value>(),
        });
        if let Some(Breakdown { by, .. }) = self.breakdown {
            json["by"] = by.as_str().into();
            json["groups"] = scores_in_full(Some(by), self.groups()).json();
        }
        json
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
    }
}

/// Sentences on what the user asked the model to respect.
fn constraints(network: &Network) -> Vec<String> {
    let (schema, mut sentences) = (network.schema(), Vec::new());
    for (direction, verb) in [(Direction::Increasing, "falls"), (Direction::Decreasing, "rises")] {
        let inputs = schema.monotone.iter().filter(|it| it.1 == direction);
        let names: Vec<&str> = inputs.map(|it| schema.inputs[it.0].name.as_str()).collect();
        sentences.extend(
            (!names.is_empty())
                .then(|| format!("The prediction never {verb} as {} rises.", names.join(" or "))),
        );
    }
    sentences.extend(schema.weight.iter().map(|name| {
format!("Rows are weighted by {name}, in training and in skill, accuracy and errors. Counts, rates and a' take each row once.")
}));
    sentences.extend(network.made().miss_cost.map(|cost| {
        format!(
            "A miss costs {} times a false alarm, so the least cost is to say yes from {}.",
            text::brief(cost),
            text::brief(1.0 / (1.0 + cost))
        )
    }));
    sentences
}

/// A sentence on what a network is and how it was made.
pub fn network_summary(network: &Network) -> String {
    let (made, (inputs, hidden, outputs)) = (network.made(), network.nets()[0].shape());
    let shape = format!("{inputs}-{hidden}-{outputs}");
    let what = match made.settings.method() {
        Method::Paper => format!("The paper's method: a {shape} network"),
        Method::Default => {
            let is_blended = network.estimator().outputs.iter().any(|rule| rule.linear_share > 0.0);
            let linear = if is_blended { " and the linear model" } else { "" };
            format!("The default method: {} networks of {shape}{linear}", network.nets().len())
        }
    };
    format!(
        "{what}, after {} on {} and {}.",
        text::count(made.epochs, "epoch"),
        text::count(made.rows, "row"),
        text::count(network.inputs().len(), "input"),
    )
}
