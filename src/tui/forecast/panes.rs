//! What each view shows, and where.

use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};

use super::{Detail, Forecast, Place, View};
use crate::Method;
use crate::forecast::{Firing, Trial};
use crate::report::forecast::{
    Chart, Reveal, backtest_sheet, learning_curve, raster, reasons, score_sheet, words,
};
use crate::tui::Pane;

/// From this width the list of series stands beside the trace.
const WIDE: u16 = 140;
const LIST_WIDTH: u16 = 28;
/// The width of the reasons on a small screen and on a large one.
const REASONS_WIDTHS: (u16, u16) = (36, 46);
/// A pane's border, and the header of a sheet or the two margins of a raster.
const SHEET_MARGIN: u16 = 3;
const RASTER_MARGIN: u16 = 4;
/// The chart shows at most so many horizons of history.
const LONGEST_PAST: usize = 5;
/// A pane's border and the labels on its left.
const GUTTER: u16 = 9;

impl Forecast {
    pub(super) fn arrange(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(detail) = &self.detail else {
            let done = format!("Studying each series: {}%", self.running.percent());
            return vec![(area, Pane::text("Forecast", [done]))];
        };
        match self.view {
            View::Trace => self.trace_panes(detail, area),
            View::Series => {
                let layout = match area.width >= WIDE {
                    true => Layout::horizontal([Length(2 * LIST_WIDTH + 8), Fill(1)]),
                    false => Layout::vertical([Percentage(48), Fill(1)]),
                };
                let [list, chart] = layout.areas(area);
                vec![
                    (list, self.list_pane(list, false)),
                    (chart, self.chart(detail, chart, Place::END)),
                ]
            }
            View::Scores => self.score_panes(detail, area),
        }
    }

    fn trace_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let is_wide = area.width >= WIDE;
        let widths = if is_wide { (LIST_WIDTH, REASONS_WIDTHS.1) } else { (0, REASONS_WIDTHS.0) };
        let [list, middle, side] =
            Layout::horizontal([Length(widths.0), Fill(1), Length(widths.1)]).areas(area);
        let [chart, nodes] = Layout::vertical([Percentage(52), Fill(1)]).areas(middle);
        let is_learning = self.place.firings(self.extent()).is_none();
        let has_curve = is_wide && !detail.forecaster.surprises().is_empty();
        let [why, curve] =
            Layout::vertical([Length(if has_curve { chart.height } else { side.height }), Fill(1)])
                .areas(side);

        let mut panes = if is_learning && !is_wide {
            let [chart, curve] = Layout::vertical([Percentage(58), Fill(1)]).areas(area);
            vec![(chart, self.chart(detail, chart, self.place)), (curve, self.curve(detail))]
        } else {
            vec![
                (chart, self.chart(detail, chart, self.place)),
                (nodes, self.raster(detail, nodes)),
                (why, self.why(detail, why)),
            ]
        };
        panes.extend(has_curve.then(|| (curve, self.curve(detail))));
        panes.extend(is_wide.then(|| (list, self.list_pane(list, true))));
        panes
    }

    fn chart(&self, detail: &Detail, area: Rect, place: Place) -> Pane<'_> {
        let (forecast, steps) = match place.within(self.extent()) {
            Place::Learning(stage) => {
                (detail.stages.get(stage).map_or(&[][..], |(_, forecast)| forecast), usize::MAX)
            }
            _ => (&detail.forecast[..], place.firings(self.extent()).map_or(0, |(fired, _)| fired)),
        };
        let (problem, series) = (detail.problem(), detail.series);
        // A step to each column reads best, as long as neither past nor forecast is squeezed out.
        let past = usize::from(area.width.saturating_sub(GUTTER)).saturating_sub(problem.horizon());
        let past =
            past.max(problem.horizon().div_ceil(2)).min(LONGEST_PAST * problem.horizon().max(8));
        Chart {
            problem,
            series,
            method: detail.method,
            forecast,
            steps,
            other: &detail.other,
            past,
        }
        .figure()
        .into()
    }

    fn raster(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let Some((fired, share)) = self.place.firings(self.extent()) else {
            return Pane::text("Nodes", ["The nodes fire once learning is over."]);
        };
        let inputs = detail.trace.firing(fired).map_or(0, |firing| firing.inputs.len());
        let reveal = Reveal { fired, arrived: (share * inputs as f64).ceil() as usize };
        let (rows, steps) =
            (area.height.saturating_sub(RASTER_MARGIN), area.width.saturating_sub(GUTTER));
        raster(&detail.trace, reveal, rows.into(), steps.into()).into()
    }

    /// The latest firing, with its step.
    pub(super) fn firing<'a>(&self, detail: &'a Detail) -> Option<(usize, &'a Firing)> {
        let step = self.place.firings(self.extent())?.0.checked_sub(1)?;
        Some((step, detail.trace.firing(step)?))
    }

    fn why(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let Some((step, firing)) = self.firing(detail) else {
            return Pane::text(
                "Why",
                ["When a node fires, this shows the connections that made it win."],
            );
        };
        let history = detail.problem().history(detail.series);
        let when = words::step(history.timeline, history.values.len() + step);
        reasons(detail.method, firing, area.height.saturating_sub(2).into()).note(when).into()
    }

    fn curve(&self, detail: &Detail) -> Pane<'_> {
        let batches = match self.place.within(self.extent()) {
            Place::Learning(stage) if self.view == View::Trace => {
                detail.stages.get(stage).map_or(0, |stage| stage.0)
            }
            _ => usize::MAX,
        };
        learning_curve(detail.forecaster.surprises(), batches).into()
    }

    fn list_pane(&self, area: Rect, is_brief: bool) -> Pane<'_> {
        let (trial, height) =
            (self.trial(self.method()), usize::from(area.height.saturating_sub(SHEET_MARGIN)));
        let page =
            self.list.page(&self.setup.loaded.set, trial.map(AsRef::as_ref), height, is_brief);
        Pane::list("Series", page, self.list.row() - self.list.page_start(height))
            .note(self.list.note())
    }

    fn score_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let trials = [Method::Default, Method::Paper].map(|method| self.trial(method));
        let trials: Vec<&Trial> = trials.into_iter().flatten().map(AsRef::as_ref).collect();
        let mut sheets = Vec::new();
        if self.setup.spec.holdout && !trials.is_empty() {
            let sheet = score_sheet(&trials, |trial, contender| trial.forecast.scores(contender));
            sheets.push(("On the hidden steps", sheet));
        }
        if let Some(trial) = self.trial(self.method()).filter(|trial| !trial.backtests.is_empty()) {
            sheets.push(("In back-tests", score_sheet(&trials, Trial::backtest_scores)));
            sheets.extend(
                (trial.backtests.len() > 1).then(|| ("Each back-test", backtest_sheet(trial))),
            );
        }
        let mut notes = vec![words::problem(detail.problem())];
        notes.extend(
            self.run(self.method())
                .into_iter()
                .flat_map(|run| run.notices.iter().map(crate::tui::notice::worded)),
        );
        notes.extend(MEASURES.map(String::from));

        let heights =
            sheets.iter().map(|(_, sheet)| Length(sheet.rows().len() as u16 + SHEET_MARGIN));
        let areas = Layout::vertical(heights.chain([Fill(1)])).split(area);
        let panes = sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet));
        let mut panes: Vec<_> =
            areas.iter().copied().zip(panes.chain([Pane::text("Notes", notes)])).collect();
        if let Some((rest, _)) = panes
            .last_mut()
            .filter(|_| area.width >= WIDE && !detail.forecaster.surprises().is_empty())
        {
            let curve;
            [*rest, curve] = Layout::horizontal([Fill(1), Fill(1)]).areas(*rest);
            panes.push((curve, self.curve(detail)));
        }
        panes
    }
}

const MEASURES: [&str; 5] = [
    "",
    "SMAPE is the mean error in percent. MASE and RMSSE are errors as a multiple of the naive ones in the history.",
    "Bias is forecast less actual, in the series' units.",
    "Honest intervals hold about 80% and 95% of the actual values.",
    "Seasonal naive repeats the last cycle, and naive repeats the last value.",
];
