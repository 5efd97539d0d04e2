//! The one screen for asking a model about a case, and asking why.
//!
//! It is a [`Bench`] of its own, and other benches show it by passing their calls on to it. It
//! opens no dialogs, since their answers would go to the bench around it.

mod form;
mod panes;

use std::sync::Arc;

use anyhow::Result;
use ndarray::{Array1, ArrayView1, Axis};
use ratatui::layout::Rect;

use self::form::{Form, Found};
pub(super) use self::panes::{on_one_scale, stacked};
use super::{Bench, Click, Context, Field, Hint, JobSlot, Pane, Status, move_in_list};
use crate::config::{Action, Config};
use crate::explain::{Attribution, Explainer, Neighbour, Output, Predictor};
use crate::report::explain::{why_sentence, words};
use crate::report::{Ink, text};

/// More similar cases than the tallest pane shows.
const SIMILAR: usize = 20;

/// A form for one case, with the model's answers and the reasons for them.
pub struct Consult {
    model: Arc<dyn Predictor>,
    outputs: Vec<Output>,
    form: Form,
    /// The case that restarting goes back to.
    start: Array1<f64>,
    answer: Answer,
    /// The answers before the last change of the case.
    previous: Array1<f64>,
    output: usize,
    search: Option<Field>,
    takes_gaps: bool,
    shows_why: bool,
    /// The newest reasons, which may be for an earlier case.
    reasons: Option<Reasons>,
    are_reasons_due: bool,
    explaining: JobSlot<Reasons>,
}

struct Answer {
    values: Array1<f64>,
    intervals: Option<Vec<(f64, f64)>>,
}

struct Reasons {
    case: Array1<f64>,
    why: Attribution,
    similar: Vec<Neighbour>,
}

impl Answer {
    fn of(model: &dyn Predictor, case: ArrayView1<f64>) -> Self {
        let values = model.predict(case.insert_axis(Axis(0))).remove_axis(Axis(0));
        Self { values, intervals: model.interval(case) }
    }
}

impl Consult {
    /// The form, filled in with a typical case.
    pub fn new(model: Arc<dyn Predictor>) -> Self {
        let case = model.dataset().typical(model.inputs());
        Self::about(model, case)
    }

    /// The form, filled in with this case.
    pub fn about(model: Arc<dyn Predictor>, case: Array1<f64>) -> Self {
        let answer = Answer::of(&*model, case.view());
        let mut form =
            Form { inputs: model.inputs().to_vec(), case: case.clone(), selected: 0, digits: None };
        form.select(0);
        let outputs = model.outputs();
        let output = likeliest(&outputs, &answer).unwrap_or(0);
        Self {
            outputs,
            model,
            form,
            start: case,
            previous: answer.values.clone(),
            answer,
            output,
            search: None,
            takes_gaps: true,
            shows_why: false,
            reasons: None,
            are_reasons_due: true,
            explaining: JobSlot::default(),
        }
    }

    /// Opens with the reasons showing.
    pub fn with_why(self) -> Self {
        Self { shows_why: true, ..self }
    }

    /// Keeps the user from leaving an input out.
    pub fn without_gaps(self) -> Self {
        Self { takes_gaps: false, ..self }
    }

    /// The case as it stands.
    pub fn case(&self) -> ArrayView1<'_, f64> {
        self.form.case.view()
    }

    /// Whether a name is being typed, so that enter and escape are taken.
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Asks a newer model about the same case, if it has the same inputs and outputs.
    pub fn renew(&mut self, model: Arc<dyn Predictor>) {
        let outputs = model.outputs();
        if model.inputs() != self.form.inputs || outputs.len() != self.outputs.len() {
            *self =
                Self { takes_gaps: self.takes_gaps, shows_why: self.shows_why, ..Self::new(model) };
            return;
        }
        // Similar cases are rows of the known ones.
        if model.dataset() != self.model.dataset() {
            self.reasons = None;
            self.explaining.cancel();
        }
        (self.model, self.outputs) = (model, outputs);
        self.ask();
        self.previous = self.answer.values.clone();
        self.output = likeliest(&self.outputs, &self.answer).unwrap_or(self.output);
    }

    /// Makes a change to the form, and asks the model again if the case is another.
    fn edit(&mut self, change: impl FnOnce(&mut Form)) {
        let before = self.form.case.mapv(f64::to_bits);
        change(&mut self.form);
        if before != self.form.case.mapv(f64::to_bits) {
            self.ask();
        }
    }

    fn ask(&mut self) {
        let answer = Answer::of(&*self.model, self.case());
        self.previous = std::mem::replace(&mut self.answer, answer).values;
        self.are_reasons_due = true;
    }

    fn finish_search(&mut self) {
        match self.search.take().and_then(|typed| self.form.find(typed.value())) {
            Some(Found::Level(level)) => self.edit(|form| form.set(level as f64)),
            Some(Found::Input(input)) => self.form.select(input),
            None => {}
        }
    }

    fn search_sentence(&self, typed: &str) -> String {
        let input = self.form.input();
        let found = match self.form.find(typed) {
            Some(Found::Level(level)) => format!("sets {}", words::fact(input, level as f64)),
            Some(Found::Input(at)) => format!("goes to {}", self.form.inputs[at].name),
            None if typed.is_empty() => {
                format!("Type the name of an input, or a value of {}.", input.name)
            }
            None => "matches nothing".into(),
        };
        format!("Find: {typed}_  {found}")
    }

    fn sentence(&self, config: &Config) -> String {
        if let Some(reasons) = self.reasons.as_ref().filter(|_| self.shows_why) {
            return why_sentence(&*self.model, reasons.case.view(), &reasons.why, self.output);
        }
        let output = &self.outputs[self.output];
        let range = self
            .answer
            .intervals
            .as_ref()
            .map(|intervals| format!(" ({})", words::range(output, intervals[self.output])));
        format!(
            "{}{} is {}{}, against a {}. Change a value and the answer follows. Press {} to see why.",
            if output.is_probability { "The chance of " } else { "" },
            output.name,
            words::amount(output, self.answer.values[self.output]),
            range.unwrap_or_default(),
            words::base(output, output.base_rate),
            config.keys.label(Action::Why),
        )
    }
}

impl Bench for Consult {
    fn status(&self, config: &Config) -> Status {
        let (tone, sentence) = match (&self.search, self.form.warning()) {
            (Some(typed), _) => (Ink::Accent, self.search_sentence(typed.value())),
            (None, Some(warning)) => (Ink::Bad, warning),
            (None, None) => (Ink::Plain, self.sentence(config)),
        };
        let known = self.model.has_real_cases().then(|| self.model.dataset().len());
        let state = known.map(|known| text::count(known, "known case")).unwrap_or_default();
        Status { purpose: "Ask about one case", state, sentence, tone, ..Status::default() }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.lay_out(area)
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        if self.search.is_some() {
            return vec![Hint::new(&[Accept], "take it"), Hint::new(&[Back], "cancel")];
        }
        let change = if self.form.digits.is_some() { "or type a value" } else { "value" };
        let mut keys = vec![
            Hint::new(&[Up, Down], "input"),
            Hint::new(&[Left, Right], change),
            Hint::new(&[Why], if self.shows_why { "what if" } else { "why" }),
        ];
        keys.extend((self.outputs.len() > 1).then_some(Hint::new(&[Next, Previous], "output")));
        keys.extend(self.form.typed().map(|_| Hint::quiet(&[Accept], "finish typing")));
        keys.extend(self.takes_gaps.then_some(Hint::quiet(&[Remove], "make this value missing")));
        keys.extend([
            Hint::quiet(&[Search], "find an input or a value"),
            Hint::quiet(&[Restart], "go back to the first case"),
            Hint::PAGE_KEYS,
        ]);
        keys
    }

    fn act(&mut self, action: Action, _: &mut Context) -> Result<()> {
        match action {
            Action::Left | Action::Right => {
                let (by, model) =
                    (if action == Action::Left { -1.0 } else { 1.0 }, self.model.clone());
                self.edit(|form| form.step(by, model.dataset()));
            }
            Action::Remove => self.edit(|form| form.set(f64::NAN)),
            Action::Restart => {
                let start = self.start.clone();
                self.edit(|form| form.case = start);
                self.form.select(self.form.selected);
            }
            Action::Why => self.shows_why = !self.shows_why,
            Action::Next | Action::Previous => {
                self.output = turned(self.output, self.outputs.len(), action)
            }
            Action::Search => self.search = Some(Field::text("")),
            Action::Back => self.search = None,
            Action::Accept if self.search.is_some() => self.finish_search(),
            _ => self.form.select(move_in_list(self.form.selected, self.form.inputs.len(), action)),
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if let Some(reasons) = self.explaining.take()? {
            self.reasons = Some(reasons);
        }
        // One job at a time, so that a key held down does not pile them up.
        if !self.explaining.is_running() && std::mem::take(&mut self.are_reasons_due) {
            let (model, case) = (self.model.clone(), self.form.case.clone());
            self.explaining.start(cx, move |_| {
                let why = Explainer::new(&*model).why(case.view());
                Ok(Reasons {
                    similar: Neighbour::find(&*model, case.view(), &why, SIMILAR),
                    case,
                    why,
                })
            });
        }
        Ok(())
    }

    fn field(&self) -> Option<&Field> {
        self.search.as_ref().or(self.form.digits.as_ref().map(|(field, _)| field))
    }

    fn typed(&mut self, field: Field, _: &mut Context) -> Result<()> {
        match &mut self.search {
            Some(search) => *search = field,
            None => {
                // A number is one change, however many digits it has.
                let is_begun = self.form.typed().is_some();
                let previous = if is_begun { &self.previous } else { &self.answer.values }.clone();
                self.edit(|form| form.type_digits(field));
                self.previous = previous;
            }
        }
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        match (click.pane, click.row) {
            (panes::FORM, Some(row)) => self.form.select(row),
            (panes::ANSWERS, Some(row)) => self.output = row,
            _ => {}
        }
        Ok(())
    }
}

/// If the outputs are one target's classes, the one that is the answer.
fn likeliest(outputs: &[Output], answer: &Answer) -> Option<usize> {
    words::output_names(outputs).0?;
    (0..outputs.len()).max_by(|&a, &b| answer.values[a].total_cmp(&answer.values[b]))
}

/// The output that is shown after `Next` or `Previous`, going round.
pub(super) fn turned(output: usize, outputs: usize, action: Action) -> usize {
    (output + if action == Action::Next { 1 } else { outputs - 1 }) % outputs
}
