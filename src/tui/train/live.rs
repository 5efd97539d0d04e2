//! The panes and the sentence that follow a run as it learns.

use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::Train;
use crate::Method;
use crate::config::{Action, Config};
use crate::flare::example::published;
use crate::net::{Diagnosis, OutputScores, Snapshot};
use crate::report::train::{
    error_curves, hinton, live_roc, predicted_against_actual, residuals, restless_weights,
};
use crate::report::{Cell, Figure, Ink, Sheet, text};
use crate::tui::{Pane, Status};

/// From this size up, the Hinton diagram and the scores fit beside the curves.
const ROOMY: (u16, u16) = (130, 30);
/// For this many epochs, the sentence tells of the rows and columns that were left out.
const NOTICE_EPOCHS: usize = 30;
/// The number of outputs that have a chart at one time.
const CHARTED: usize = 3;

impl Train {
    pub(super) fn state(&self) -> String {
        let (view, settings) = (&self.trainer.picture.view, self.trainer.settings());
        let (inputs, hidden, outputs) = view.network.nets()[0].shape();
        let momentum = settings.momentum().map(|it| format!("  momentum {it}")).unwrap_or_default();
        let pace = if self.trainer.has_ended() { "done".into() } else { self.pace.to_string() };
        let (method, rate, epoch) =
            (settings.method(), settings.rate(), text::fixed(view.epoch as f64, 0));
        if self.part().is_some() {
            return format!("{method}, epoch {epoch}");
        }
        format!(
            "{method} {inputs}-{hidden}-{outputs}  rate {rate}{momentum}  epoch {epoch}  {pace}"
        )
    }

    /// What is happening, and what to do about it.
    pub(super) fn commentary(&self, config: &Config) -> Status {
        let (view, key) = (&self.trainer.picture.view, |action| config.keys.label(action));
        let is_paper = view.settings.method() == Method::Paper;
        let (tone, advice) = match view.diagnosis {
            Diagnosis::Oscillating => {
                (Ink::Bad, format!("Press {} to lower the rate.", key(Action::RateDown)))
            }
            Diagnosis::JustSayingNo => (
                Ink::Bad,
                format!(
                    "Press {} to lower the rate, then {} to restart.",
                    key(Action::RateDown),
                    key(Action::Restart)
                ),
            ),
            Diagnosis::Memorising(_) if is_paper => {
                (Ink::Bad, format!("Press {} to go back to the best epoch.", key(Action::Best)))
            }
            Diagnosis::Memorising(_) => {
                (Ink::Plain, "It will stop, and keep its best epoch.".into())
            }
            Diagnosis::Stopped(_) => {
                let (skill, save) = (text::fixed(view.scores.skill(), 3), key(Action::Export));
                (Ink::Good, format!("Test skill is {skill}. Press {save} to save the model."))
            }
            _ if view.peeked => {
                (Ink::Plain, "The test rows chose this epoch, so they flatter it.".into())
            }
            _ if view.epoch < NOTICE_EPOCHS && !self.notices.is_empty() => {
                (Ink::Plain, crate::tui::notice::paragraph(&self.notices))
            }
            _ => (Ink::Plain, format!("Tested on {}.", view.problem.held_out)),
        };
        let advice = self.comparison().filter(|_| tone != Ink::Bad).unwrap_or(advice);
        Status { sentence: format!("{} {advice}", view.diagnosis), tone, ..Status::default() }
    }

    fn comparison(&self) -> Option<String> {
        let skill = |view: &Snapshot| text::fixed(view.scores.skill(), 3);
        let (own, rival) = (&self.trainer.picture.view, &self.rival.as_ref()?.picture.view);
        let (method, epoch) = (rival.settings.method(), rival.network.made().epochs);
        Some(format!(
            "Test skill {}, against {} for the {method} method at epoch {epoch}.",
            skill(own),
            skill(rival)
        ))
    }

    pub(super) fn live_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let view = &self.trainer.picture.view;
        let is_roomy = area.width >= ROOMY.0 && area.height >= ROOMY.1;
        let [charts, side] =
            Layout::horizontal([Fill(1), Length(if is_roomy { 52 } else { 0 })]).areas(area);
        let [top, bottom] = Layout::vertical([Fill(6), Fill(5)]).areas(charts);
        let [left, right] = Layout::horizontal([Fill(1); 2]).areas(top);
        let mut panes = vec![(left, self.errors().into()), (right, restless_weights(view).into())];
        let figures = self.output_figures();
        let places = Layout::horizontal(figures.iter().map(|_| Fill(1))).split(bottom);
        panes.extend(places.iter().copied().zip(figures.into_iter().map(Pane::from)));
        if is_roomy {
            let scores = self.scores();
            let height = scores.rows().len() as u16 + 3;
            let notices = self.notices.iter().map(crate::tui::notice::worded);
            let notes = Length(if notices.len() == 0 { 0 } else { 6 });
            let [above, below, last] =
                Layout::vertical([Fill(1), Length(height), notes]).areas(side);
            panes.push((above, hinton(&view.network).into()));
            let rows = text::count(view.scores.rows, "row");
            panes.push((below, Pane::sheet("Test scores", scores).note(rows)));
            panes.extend((!last.is_empty()).then(|| (last, Pane::text("Notices", notices))));
        }
        panes
    }

    pub(super) fn weight_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let view = &self.trainer.picture.view;
        let mut panes = vec![hinton(&view.network).into()];
        panes.extend((area.width >= ROOMY.0).then(|| restless_weights(view).into()));
        let places = Layout::horizontal(panes.iter().map(|_| Fill(1))).split(area);
        places.iter().copied().zip(panes).collect()
    }

    /// The error of the targets whose outputs have charts.
    fn errors(&self) -> Figure {
        let (view, shown) = (&self.trainer.picture.view, self.shown_outputs());
        let targets = &view.scores.targets;
        let first = targets.iter().position(|target| target.outputs.end > shown.start).unwrap_or(0);
        let end =
            targets.iter().rposition(|target| target.outputs.start < shown.end).unwrap_or(0) + 1;
        error_curves(view, first..end, self.trainer.previous.as_ref())
    }

    /// Quantities have units of their own, so they are shown one at a time.
    fn shown_outputs(&self) -> std::ops::Range<usize> {
        let outputs = &self.trainer.picture.view.scores.outputs;
        let from_here = outputs[self.output..].iter().take(CHARTED);
        self.output
            ..self.output + from_here.take_while(|it| it.detection().is_some()).count().max(1)
    }

    fn output_figures(&self) -> Vec<Figure> {
        let view = &self.trainer.picture.view;
        let figures = self.shown_outputs().flat_map(|output| {
            let scores = &view.scores.outputs[output];
            let is_alone = self.shown_outputs().len() == 1;
            let second = is_alone.then(|| crate::report::train::reliability(scores)).flatten();
            [live_roc(view, output), second, predicted_against_actual(scores), residuals(scores)]
        });
        figures.flatten().collect()
    }

    /// The charted outputs' scores, beside the other method's, the yardsticks' and the paper's.
    fn scores(&self) -> Sheet {
        let own = &self.trainer.picture.view;
        let views = [own].into_iter().chain(self.rival.as_ref().map(|it| &it.picture.view));
        let shown = &own.scores.outputs[self.shown_outputs()];
        let names = shown.iter().map(|scores| scores.name.as_str());
        let mut sheet = Sheet::new(["", ""].into_iter().chain(names));
        let of_methods = |score: Score| {
            let scores = move |view: &Snapshot| {
                view.scores.outputs[self.shown_outputs()].iter().map(score).collect()
            };
            views.clone().map(move |view| (view.settings.method().to_string(), scores(view)))
        };
        let other = |name: &str, score: Score| (name.into(), shown.iter().map(score).collect());

        let mut areas: Vec<(String, Vec<_>)> =
            of_methods(|it| it.detection()?.roc.area()).collect();
        areas.push(other("linear model", |it| it.detection()?.linear.area()));
        let printed = shown.iter().map(|scores| published(&own.problem.name, &scores.name));
        let printed: Vec<Vec<_>> = printed.collect();
        areas.extend(printed[0].iter().enumerate().map(|(at, (system, _))| {
            let areas = printed.iter().map(|areas| Some(areas.get(at)?.1));
            (format!("{system}, published"), areas.collect())
        }));
        let mut skills: Vec<_> = of_methods(|it| Some(it.errors.network.skill())).collect();
        skills.push(other("linear model", |it| Some(it.errors.linear.skill())));
        skills.push(other("base rate", |it| Some(it.errors.base.skill())));

        let has_areas = shown[0].detection().is_some();
        for (measure, rows) in
            [("a'", areas), ("skill", skills)].into_iter().skip((!has_areas).into())
        {
            for (at, (name, scores)) in rows.into_iter().enumerate() {
                let scores = scores.into_iter().map(|it| Cell::fixed(it.unwrap_or(f64::NAN), 2));
                sheet.push(
                    [if at == 0 { measure } else { "" }.into(), name.into()]
                        .into_iter()
                        .chain(scores),
                );
            }
        }
        sheet
    }
}

type Score = fn(&OutputScores) -> Option<f64>;
