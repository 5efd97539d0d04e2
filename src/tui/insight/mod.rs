//! A model's Rules, Inside and Inputs views.
//!
//! Like the consult screen, this is a [`Bench`] that other benches pass their calls on to. Each
//! view is worked out in a job, when it is first shown.

mod panes;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use super::consult::turned;
use super::{Bench, Click, Context, Export, Hint, JobSlot, Pane, Status, move_in_list};
use crate::config::{Action, Config};
use crate::explain::{Dataset, Importance, Output, Predictor, Rules, Unit, Watcher};
use crate::report::explain::{
    importance_sheet, importance_verdict, rules_sheet, rules_verdict, units_sheet, units_verdict,
};
use crate::report::{Sheet, text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Rules,
    Inside,
    Inputs,
}

/// What one view shows.
enum Finding {
    Rules(Vec<Rules>),
    Units(Vec<Unit>),
    /// There is no importance if the outcomes are all the same.
    Importance(Option<Importance>),
}

/// What a model has learned, in three views.
pub struct Insight {
    model: Arc<dyn Predictor>,
    outputs: Vec<Output>,
    /// Rows that the model did not learn from. A saved model has none.
    held_out: Option<Arc<Dataset>>,
    view: View,
    /// For each view, once it has been worked out.
    findings: [Option<Finding>; 3],
    is_due: [bool; 3],
    jobs: [JobSlot<Finding>; 3],
    output: usize,
    unit: usize,
    /// How the model did before some inputs were left out.
    before: Option<Importance>,
}

impl Insight {
    /// The names of the views, for [`Bench::show`].
    pub const VIEWS: [&str; 3] = ["Rules", "Inside", "Inputs"];

    pub fn new(model: Arc<dyn Predictor>, held_out: Option<Arc<Dataset>>) -> Self {
        Self {
            outputs: model.outputs(),
            model,
            held_out,
            view: View::Rules,
            findings: Default::default(),
            is_due: [true; 3],
            jobs: Default::default(),
            output: 0,
            unit: 0,
            before: None,
        }
    }

    /// Turns to a newer model. If it has the same inputs, the old findings show until the new ones
    /// are ready. If it has fewer, the Inputs view compares the two.
    pub fn renew(&mut self, model: Arc<dyn Predictor>, held_out: Option<Arc<Dataset>>) {
        let outputs = model.outputs();
        if model.inputs() == self.model.inputs() && outputs.len() == self.outputs.len() {
            (self.model, self.outputs, self.held_out, self.is_due) =
                (model, outputs, held_out, [true; 3]);
            return;
        }
        let has_fewer = model.inputs().len() < self.model.inputs().len();
        let before = self.importance().filter(|_| has_fewer).cloned();
        *self = Self { view: self.view, before, ..Self::new(model, held_out) };
    }

    /// The names of the inputs to retrain without. The bench around this one does that, on
    /// [`Action::Remove`], and then calls [`renew`](Self::renew).
    pub fn redundant(&self) -> Vec<String> {
        let redundant = self.importance().into_iter().flat_map(|importance| &importance.redundant);
        redundant.map(|&input| self.model.inputs()[input].name.clone()).collect()
    }

    fn finding(&self) -> Option<&Finding> {
        self.findings[self.view as usize].as_ref()
    }

    fn importance(&self) -> Option<&Importance> {
        match &self.findings[View::Inputs as usize] {
            Some(Finding::Importance(importance)) => importance.as_ref(),
            _ => None,
        }
    }

    fn can_retrain(&self) -> bool {
        self.view == View::Inputs && self.held_out.is_some() && !self.redundant().is_empty()
    }

    fn importance_sentence(&self, importance: &Importance, config: &Config) -> String {
        let verdict = importance_verdict(self.model.inputs(), importance);
        match &self.before {
            Some(before) => format!(
                "Skill is {} with {}; it was {} with {}. These rows chose the inputs, so they flatter the smaller model a little.",
                text::fixed(importance.skill, 3),
                text::count(importance.losses.len(), "input"),
                text::fixed(before.skill, 3),
                before.losses.len(),
            ),
            None if self.can_retrain() => format!(
                "{verdict} Press {} to retrain without, and compare.",
                config.keys.label(Action::Remove)
            ),
            None => verdict,
        }
    }
}

impl Bench for Insight {
    fn status(&self, config: &Config) -> Status {
        let sentence = match self.finding() {
            Some(Finding::Rules(lists)) => {
                rules_verdict(&self.outputs[self.output], &lists[self.output])
            }
            Some(Finding::Units(units)) => units_verdict(units),
            Some(Finding::Importance(Some(importance))) => {
                self.importance_sentence(importance, config)
            }
            Some(Finding::Importance(None)) | None => String::new(),
        };
        Status {
            views: Self::VIEWS.to_vec(),
            view: self.view as usize,
            sentence,
            ..Status::default()
        }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.lay_out(area)
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        match self.finding() {
            Some(Finding::Rules(lists)) if lists.len() > 1 => {
                vec![Hint::new(&[Next, Previous], "output")]
            }
            Some(Finding::Units(units)) if !units.is_empty() => {
                vec![Hint::new(&[Up, Down], "unit"), Hint::PAGE_KEYS]
            }
            _ if self.can_retrain() => vec![Hint::new(&[Remove], "retrain without the redundant")],
            _ => Vec::new(),
        }
    }

    fn act(&mut self, action: Action, _: &mut Context) -> Result<()> {
        match self.finding() {
            Some(Finding::Rules(lists)) => self.output = turned(self.output, lists.len(), action),
            Some(Finding::Units(units)) => self.unit = move_in_list(self.unit, units.len(), action),
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        let (view, at) = (self.view, self.view as usize);
        if let Some(finding) = self.jobs[at].take()? {
            self.findings[at] = Some(finding);
        }
        if !self.jobs[at].is_running() && std::mem::take(&mut self.is_due[at]) {
            let (model, held_out) = (self.model.clone(), self.held_out.clone());
            self.jobs[at].start(cx, move |progress| {
                let watcher = |share| progress.goes_on_from(share);
                Ok(find(view, &*model, held_out.as_deref(), &watcher))
            });
        }
        Ok(())
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.view = [View::Rules, View::Inside, View::Inputs][view];
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        if self.view == View::Inside {
            self.unit = click.row.unwrap_or(self.unit);
        }
        Ok(())
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        let export =
            |label, file, sheet: Sheet| vec![Export::new(label, file, move || Ok(sheet.csv()?))];
        match self.finding() {
            Some(Finding::Rules(lists)) => {
                export("All the rules, as CSV", "rules.csv", rules_sheet(&*self.model, lists))
            }
            Some(Finding::Units(units)) => {
                export("All the units, as CSV", "units.csv", units_sheet(&*self.model, units))
            }
            Some(Finding::Importance(Some(importance))) => {
                let sheet = importance_sheet(self.model.inputs(), importance, &importance.ranked());
                export("Every input's importance, as CSV", "importance.csv", sheet)
            }
            _ => Vec::new(),
        }
    }
}

/// Works out a view. If the watcher stops it, nobody reads the result.
fn find(
    view: View,
    model: &dyn Predictor,
    held_out: Option<&Dataset>,
    watcher: Watcher,
) -> Finding {
    match view {
        View::Rules => Finding::Rules(
            Rules::find(model, held_out.map(|rows| rows.cases.view()), watcher).unwrap_or_default(),
        ),
        View::Inside => Finding::Units(Unit::describe(model, watcher).unwrap_or_default()),
        View::Inputs => Finding::Importance(match held_out {
            Some(rows) => Importance::measure(model, rows, watcher),
            None => Importance::of(model, watcher),
        }),
    }
}
