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
use crate::explain::{Dataset, Effect, Importance, Output, Predictor, Rules, Unit, Watcher};
use crate::report::explain::{
    importance_sheet, importance_verdict, rules_sheet, rules_verdict, units_sheet, units_verdict,
};
use crate::report::{Sheet, text};

/// Effects are shown for this many of the inputs that matter most.
const EFFECTS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum InsightView {
    Rules,
    Inside,
    Inputs,
    /// The other side of the Inputs view.
    Effects,
}

/// What one view shows.
enum Content {
    Rules(Vec<Rules>),
    Units(Vec<Unit>),
    /// There is no importance if the outcomes are all the same.
    Importance(Option<Importance>),
    Effects(Vec<Effect>),
}

/// What a model has learned, in three views.
pub struct Insight {
    model: Arc<dyn Predictor>,
    outputs: Vec<Output>,
    /// Rows that the model did not learn from. A saved model has none.
    held_out: Option<Arc<Dataset>>,
    view: InsightView,
    /// For each view, once it has been worked out.
    analyses: [Option<Content>; 4],
    is_due: [bool; 4],
    jobs: [JobSlot<Content>; 4],
    output: usize,
    unit: usize,
    effect: usize,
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
            view: InsightView::Rules,
            analyses: Default::default(),
            is_due: [true; 4],
            jobs: Default::default(),
            output: 0,
            unit: 0,
            effect: 0,
            before: None,
        }
    }

    /// Turns to a newer model. If it has the same inputs, the old analyses show until the new ones
    /// are ready. If it has fewer, the Inputs view compares the two.
    pub fn renew(&mut self, model: Arc<dyn Predictor>, held_out: Option<Arc<Dataset>>) {
        let outputs = model.outputs();
        if model.inputs() == self.model.inputs() && outputs.len() == self.outputs.len() {
            (self.model, self.outputs, self.held_out, self.is_due) =
                (model, outputs, held_out, [true; 4]);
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

    fn analysis(&self) -> Option<&Content> {
        self.analyses[self.view as usize].as_ref()
    }

    fn importance(&self) -> Option<&Importance> {
        match &self.analyses[InsightView::Inputs as usize] {
            Some(Content::Importance(importance)) => importance.as_ref(),
            _ => None,
        }
    }

    fn can_retrain(&self) -> bool {
        self.view == InsightView::Inputs && self.held_out.is_some() && !self.redundant().is_empty()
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
        let sentence = match self.analysis() {
            Some(Content::Rules(lists)) => {
                rules_verdict(&self.outputs[self.output], &lists[self.output])
            }
            Some(Content::Units(units)) => units_verdict(units),
            Some(Content::Importance(Some(importance))) => {
                self.importance_sentence(importance, config)
            }
            Some(Content::Effects(_)) => {
                "The mean answer if every case had each value, with the other inputs as they are."
                    .into()
            }
            Some(Content::Importance(None)) | None => String::new(),
        };
        Status {
            views: Self::VIEWS.to_vec(),
            view: (self.view as usize).min(InsightView::Inputs as usize),
            sentence,
            ..Status::default()
        }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.lay_out(area)
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        match self.analysis() {
            Some(Content::Rules(lists)) if lists.len() > 1 => {
                vec![Hint::new(&[Next, Previous], "output")]
            }
            Some(Content::Units(units)) if !units.is_empty() => {
                vec![Hint::new(&[Up, Down], "unit"), Hint::PAGE_KEYS]
            }
            Some(Content::Effects(_)) => {
                let output =
                    (self.outputs.len() > 1).then_some(Hint::new(&[Next, Previous], "output"));
                [Hint::new(&[Up, Down], "input"), Hint::new(&[Back], "back")]
                    .into_iter()
                    .chain(output)
                    .collect()
            }
            Some(Content::Importance(_)) => {
                let retrain = self
                    .can_retrain()
                    .then_some(Hint::new(&[Remove], "retrain without the redundant"));
                [Hint::new(&[Accept], "effects")].into_iter().chain(retrain).collect()
            }
            _ => Vec::new(),
        }
    }

    fn act(&mut self, action: Action, _: &mut Context) -> Result<()> {
        match self.analysis() {
            Some(Content::Rules(lists)) => self.output = turned(self.output, lists.len(), action),
            Some(Content::Units(units)) => self.unit = move_in_list(self.unit, units.len(), action),
            Some(Content::Importance(_)) => self.view = InsightView::Effects,
            Some(Content::Effects(effects)) => match action {
                Action::Back => self.view = InsightView::Inputs,
                Action::Next | Action::Previous => {
                    self.output = turned(self.output, self.outputs.len(), action)
                }
                _ => self.effect = move_in_list(self.effect, effects.len(), action),
            },
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        let (view, at) = (self.view, self.view as usize);
        if let Some(analysis) = self.jobs[at].take()? {
            self.analyses[at] = Some(analysis);
        }
        if !self.jobs[at].is_running() && std::mem::take(&mut self.is_due[at]) {
            let (model, held_out) = (self.model.clone(), self.held_out.clone());
            let ranked = self
                .importance()
                .map_or_else(|| (0..model.inputs().len()).collect(), Importance::ranked);
            self.jobs[at].start(cx, move |progress| {
                let watcher = |share| progress.goes_on_from(share);
                Ok(analyse(view, &*model, held_out.as_deref(), &ranked, &watcher))
            });
        }
        Ok(())
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.view = [InsightView::Rules, InsightView::Inside, InsightView::Inputs][view];
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        match self.view {
            InsightView::Inside => self.unit = click.row.unwrap_or(self.unit),
            InsightView::Effects => self.effect = click.row.unwrap_or(self.effect),
            InsightView::Rules | InsightView::Inputs => {}
        }
        Ok(())
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        let export =
            |label, file, sheet: Sheet| vec![Export::new(label, file, move || Ok(sheet.csv()?))];
        match self.analysis() {
            Some(Content::Rules(lists)) => {
                export("All the rules, as CSV", "rules.csv", rules_sheet(&*self.model, lists))
            }
            Some(Content::Units(units)) => {
                export("All the units, as CSV", "units.csv", units_sheet(&*self.model, units))
            }
            Some(Content::Importance(Some(importance))) => {
                let sheet = importance_sheet(self.model.inputs(), importance, &importance.ranked());
                export("Every input's importance, as CSV", "importance.csv", sheet)
            }
            _ => Vec::new(),
        }
    }
}

/// Works out a view. If the watcher stops it, nobody reads the result.
fn analyse(
    view: InsightView,
    model: &dyn Predictor,
    held_out: Option<&Dataset>,
    ranked: &[usize],
    watcher: Watcher,
) -> Content {
    match view {
        InsightView::Rules => Content::Rules(
            Rules::find(model, held_out.map(|rows| rows.cases.view()), watcher).unwrap_or_default(),
        ),
        InsightView::Inside => Content::Units(Unit::describe(model, watcher).unwrap_or_default()),
        InsightView::Effects => Content::Effects(
            Effect::find(model, &ranked[..ranked.len().min(EFFECTS)], watcher).unwrap_or_default(),
        ),
        InsightView::Inputs => Content::Importance(match held_out {
            Some(rows) => Importance::measure(model, rows, watcher),
            None => Importance::of(model, watcher),
        }),
    }
}
