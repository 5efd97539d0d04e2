//! The Verify view: one output's charts and scores, with a cursor that sets its threshold.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::trainer::RunState;
use crate::config::{Action, Config};
use crate::flare::example::published;
use crate::net::{Detection, OutputScores, Verification};
use crate::report::train::{
    confusion, precision_recall, predicted_against_actual, reliability, residuals, roc,
    score_sheets,
};
use crate::report::{Ink, text};
use crate::tui::consult::turned;
use crate::tui::{Bench, Context, Hint, JobSlot, Pane, Status, notice};

/// A key moves the threshold at least this far along the curve, whose whole length is 2.
const NUDGE: f64 = 0.02;
/// The least height for two rows of panes.
const FOUR_PANES: u16 = 22;
/// The least height of the reliability diagram.
const CHART_HEIGHT: u16 = 8;
const TABLE_WIDTH: u16 = 40;

#[derive(Default)]
pub struct Verifier {
    /// What `scores` belong to, and those scores.
    scored: Option<(Arc<RunState>, Verification)>,
    due: Option<Arc<RunState>>,
    scoring: JobSlot<Option<(Arc<RunState>, Verification)>>,
    output: usize,
    /// Where the cursor is, if it has left the model's threshold.
    cursor: Option<f64>,
    /// The thresholds to save with the model, by output.
    kept: BTreeMap<usize, f64>,
}

impl Verifier {
    pub fn renew(&mut self, state: Arc<RunState>) {
        let is_scored = self.scored.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, &state));
        self.due = (!is_scored).then_some(state);
    }

    pub fn kept_thresholds(&self) -> BTreeMap<usize, f64> {
        self.kept.clone()
    }

    /// For a new run, whose probabilities are others.
    pub fn forget_thresholds(&mut self) {
        (self.cursor, self.kept) = Default::default();
    }

    fn scores(&self) -> Option<&OutputScores> {
        self.scored.as_ref()?.1.outputs.get(self.output)
    }

    fn threshold(&self, detection: &Detection) -> f64 {
        self.cursor.or(self.kept.get(&self.output).copied()).unwrap_or(detection.threshold)
    }

    /// The threshold of the next visible point to the left of the curve (-1) or to the right.
    fn nudged(&self, by: isize) -> Option<f64> {
        let detection = self.scores()?.detection()?;
        let (steps, here) =
            (detection.roc.steps(), detection.roc.step_at(self.threshold(detection)));
        let along = |at: usize| steps[at].1.hit_rate() + steps[at].1.false_alarm_rate();
        let onward = std::iter::successors(Some(here), |at| at.checked_add_signed(by)).skip(1);
        let mut onward = onward.take_while(|at| (1..steps.len()).contains(at)).peekable();
        let is_near = |&at: &usize| (along(at) - along(here)).abs() < NUDGE;
        let last_near = std::iter::from_fn(|| onward.next_if(is_near)).last();
        onward.next().or(last_near).map(|at| steps[at].0)
    }

    fn sentence(&self, config: &Config) -> Option<(Ink, String)> {
        let (problem, scores) = (&self.scored.as_ref()?.0.snapshot.problem, self.scores()?);
        if problem.repeats_training {
            return Some((
                Ink::Bad,
                "These are training scores: the network learned from these rows.".into(),
            ));
        }
        if self.cursor.is_some() {
            let keep = config.keys.label(Action::Accept);
            let words = format!(
                "Press {keep} to keep this threshold for the saved model. Chosen on these rows, it will do a little worse on others."
            );
            return Some((Ink::Accent, words));
        }
        let skill = scores.errors.map(|errors| text::fixed(errors.skill(), 3));
        let verdict = match scores.detection().and_then(Detection::caution) {
            Some(caution) => format!("{} has {caution}, too few to judge it by.", scores.name),
            None => format!(
                "{}: skill {}, against {} for a linear model.",
                scores.name, skill.network, skill.linear
            ),
        };
        Some((Ink::Plain, format!("{verdict} Scored on {}.", problem.held_out)))
    }
}

impl Bench for Verifier {
    fn status(&self, config: &Config) -> Status {
        let scoring =
            || (Ink::Plain, format!("Scoring the held-out rows: {}%", self.scoring.percent()));
        let (tone, sentence) = self.sentence(config).unwrap_or_else(scoring);
        Status { sentence, tone, ..Status::default() }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (Some((state, all)), Some(scores)) = (&self.scored, self.scores()) else {
            return Vec::new();
        };
        let findings =
            [state.snapshot.problem.findings.clone(), all.cautions(&state.snapshot.problem)]
                .concat();
        let findings: Vec<String> =
            findings.iter().map(|it| format!("• {}", notice::worded(it))).collect();
        let room = usize::from(area.width).saturating_sub(4).max(1);
        let lines: usize = findings.iter().map(|it| textwrap::wrap(it, room).len()).sum();
        let height =
            if lines == 0 { 0 } else { (lines + 2).min(usize::from(area.height) * 2 / 5) as u16 };
        let [top, area] = Layout::vertical([Length(height), Fill(1)]).areas(area);
        // The tables at each threshold stand beside the curve instead.
        let mut sheets = score_sheets(all);
        sheets.retain(|(_, sheet)| !sheet.columns().iter().any(|name| name == "threshold"));
        let most = if area.height > FOUR_PANES { area.height / 3 } else { 0 };
        let heights = sheets.iter().map(|it| Length((it.1.rows().len() as u16 + 3).min(most)));
        let places = Layout::vertical([Fill(1)].into_iter().chain(heights)).split(area);
        let mut panes: Vec<(Rect, Pane)> = match scores.detection() {
            Some(detection) => {
                let threshold = self.threshold(detection);
                let published = published(&state.snapshot.problem.name, &scores.name);
                let [left, right] =
                    Layout::horizontal([Fill(1), Length(TABLE_WIDTH.max(area.width * 2 / 5))])
                        .areas(places[0]);
                let [curve, precision] = Layout::vertical([Fill(3), Fill(2)]).areas(left);
                let [table, calibration] = Layout::vertical([Length(10), Fill(1)]).areas(right);
                let places = match (left.height >= FOUR_PANES, calibration.height >= CHART_HEIGHT) {
                    (true, _) => [curve, table, precision, calibration],
                    (false, true) => [left, table, Rect::ZERO, calibration],
                    (false, false) => [left, right, Rect::ZERO, Rect::ZERO],
                };
                let is_kept = self.cursor.is_none() && self.kept.contains_key(&self.output);
                let title = format!("Saying yes from {}", text::brief(threshold));
                let sheet = Pane::sheet(title, confusion(detection.roc.at(threshold)));
                let panes = [
                    roc(scores, Some(threshold), &published).map(Pane::from),
                    Some(sheet.note(if is_kept { "kept" } else { "" })),
                    precision_recall(scores).map(Pane::from),
                    reliability(scores).map(Pane::from),
                ];
                places.into_iter().zip(panes.into_iter().flatten()).collect()
            }
            None => {
                let figures = [predicted_against_actual(scores), residuals(scores)];
                let halves: [Rect; 2] = Layout::horizontal([Fill(1); 2]).areas(places[0]);
                halves.into_iter().zip(figures.into_iter().flatten().map(Pane::from)).collect()
            }
        };
        let sheets = sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet));
        panes.extend(places[1..].iter().copied().zip(sheets));
        panes.extend((height > 0).then(|| (top, Pane::text("Findings", findings))));
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        let has_threshold = self.scores().is_some_and(|scores| scores.detection().is_some());
        let has_outputs = self.scored.as_ref().is_some_and(|it| it.1.outputs.len() > 1);
        let keys = [
            has_threshold.then_some(Hint::new(&[Left, Right], "threshold")),
            self.cursor.map(|_| Hint::new(&[Accept], "keep it")),
            self.cursor.map(|_| Hint::new(&[Back], "put it back")),
            has_outputs.then_some(Hint::new(&[Next, Previous], "output")),
        ];
        keys.into_iter().flatten().collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match action {
            Action::Left => self.cursor = self.nudged(-1).or(self.cursor),
            Action::Right => self.cursor = self.nudged(1).or(self.cursor),
            Action::Accept => {
                self.kept.extend(self.cursor.take().map(|threshold| (self.output, threshold)));
                cx.say(format!(
                    "Kept. Press {} to save the model with it.",
                    cx.config.keys.label(Action::Export)
                ));
            }
            Action::Back => self.cursor = None,
            _ => {
                let outputs = self.scored.as_ref().map_or(1, |it| it.1.outputs.len());
                (self.output, self.cursor) = (turned(self.output, outputs, action), None);
            }
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        self.scored = self.scoring.take()?.flatten().or(self.scored.take());
        if let Some(state) = self.due.take_if(|_| !self.scoring.is_running()) {
            self.scoring.start(cx, move |progress| {
                let scores = state.run.scores(&|share| progress.goes_on_from(share))?;
                Ok(scores.map(|scores| (state, scores)))
            });
        }
        Ok(())
    }
}
