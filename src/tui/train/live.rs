//! The panes that follow a run as it learns.

use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::Train;
use crate::Method;
use crate::flare::example::published;
use crate::net::{OutputScores, Snapshot};
use crate::report::train::{
    error_curves, hinton, live_roc, predicted_against_actual, restless_weights,
};
use crate::report::{Cell, Drawing, Figure, Sheet, text};
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Pane, notice};

/// From this size up, the Hinton diagram and the scores fit beside the curves.
const ROOMY: (u16, u16) = (130, 30);
/// The number of outputs that are charted at one time.
const CHARTED: usize = 3;

impl Train {
    pub(super) fn live_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let snapshot = &self.trainer.state.snapshot;
        let is_roomy = area.width >= ROOMY.0 && area.height >= ROOMY.1;
        let [charts, side] =
            Layout::horizontal([Fill(1), Length(if is_roomy { 52 } else { 0 })]).areas(area);
        let [errors, weights, output] = if is_roomy {
            let [top, bottom] = Layout::vertical([Fill(1); 2]).areas(charts);
            let [left, right] = Layout::horizontal([Fill(1); 2]).areas(bottom);
            [top, left, right]
        } else {
            let [left, right] = Layout::horizontal([Fill(5), Fill(4)]).areas(charts);
            let [top, bottom] = Layout::vertical([Fill(1); 2]).areas(left);
            [top, bottom, right]
        };
        let scores = &snapshot.scores.outputs[self.output];
        let figure =
            live_roc(snapshot, self.shown_outputs()).or_else(|| predicted_against_actual(scores));
        let mut restless = restless_weights(snapshot);
        // A small pane has room to name two lines, and to tell them apart.
        if let (Drawing::Plot(plot), false) = (&mut restless.drawing, is_roomy) {
            plot.series.truncate(2);
        }
        let mut panes = vec![(errors, self.errors().into()), (weights, restless.into())];
        panes.extend(figure.map(|figure| (output, figure.into())));
        let (scores, notices) = (self.scores(), self.notices.iter().map(notice::worded));
        let height = scores.rows().len() as u16 + SHEET_FRAME;
        let notes = Length(if notices.len() == 0 { 0 } else { 6 });
        let [above, below, last] = Layout::vertical([Fill(1), Length(height), notes]).areas(side);
        panes.extend(is_roomy.then(|| (above, hinton(&snapshot.network).into())));
        let rows = text::count(snapshot.scores.rows, "row");
        panes.push((below, Pane::sheet("Test scores", scores).note(rows)));
        panes.extend((notices.len() > 0).then(|| (last, Pane::text("Notices", notices))));
        panes
    }

    pub(super) fn weight_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let snapshot = &self.trainer.state.snapshot;
        let weights = hinton(&snapshot.network);
        let rows =
            if let Drawing::Grid(grid) = &weights.drawing { grid.rows.len() as u16 } else { 0 };
        // Few rows grow into squares, and many need the whole height. Between, they leave room below.
        let layout = match area.height / (rows + 4) {
            _ if area.width < ROOMY.0 => Layout::horizontal([Fill(1), Length(0)]),
            1 if area.height >= rows + 16 => Layout::vertical([Length(rows + 4), Fill(1)]),
            _ => Layout::horizontal([Fill(3), Fill(2)]),
        };
        let [first, second] = layout.areas(area);
        vec![(first, weights.into()), (second, restless_weights(snapshot).into())]
    }

    pub(super) fn errors(&self) -> Figure {
        error_curves(&self.trainer.state.snapshot, self.trainer.previous.as_ref())
    }

    /// Quantities have units of their own, so they are shown one at a time.
    fn shown_outputs(&self) -> std::ops::Range<usize> {
        let outputs = &self.trainer.state.snapshot.scores.outputs;
        let from_here = outputs[self.output..].iter().take(CHARTED);
        self.output
            ..self.output + from_here.take_while(|it| it.detection().is_some()).count().max(1)
    }

    /// The charted outputs' scores, beside the other method's, the yardsticks' and the paper's.
    fn scores(&self) -> Sheet {
        let own = &self.trainer.state.snapshot;
        let runs = [own].into_iter().chain(self.rival.as_ref().map(|it| &it.state.snapshot));
        let shown = &own.scores.outputs[self.shown_outputs()];
        // Classes go by their own names, and the columns share the room beside the rows' labels.
        let names = shown
            .iter()
            .map(|it| it.name.rsplit(" = ").next().filter(|_| shown.len() > 1).unwrap_or(&it.name));
        let names = names.map(|name| text::cut(name, 27 / shown.len() - 2));
        let mut sheet = Sheet::new(["".into(), "".into()].into_iter().chain(names));
        let name = |snapshot: &Snapshot| match snapshot.settings.method() {
            _ if std::ptr::eq(snapshot, own) => "this network",
            Method::Paper => "paper's method",
            Method::Default => "default method",
        };
        let of_methods = |score: Score| {
            let scores = move |snapshot: &Snapshot| {
                snapshot.scores.outputs[self.shown_outputs()].iter().map(score).collect()
            };
            runs.clone().map(move |snapshot| (name(snapshot).into(), scores(snapshot)))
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
        skills.push(other("no inputs", |it| Some(it.errors.base.skill())));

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
