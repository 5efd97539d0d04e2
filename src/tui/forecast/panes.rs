//! What each view shows, and where.

use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};

use super::{Detail, Forecast, ForecastView};
use crate::Method;
use crate::forecast::{Firing, Trial};
use crate::report::forecast::{
    Chart, Reveal, backtest_sheet, contest, effects_sheet, forecast_sheet, parts_sheet, raster,
    score_sheet, totals_sheet, words,
};
use crate::tui::{Pane, notice};

/// From this width the list of series stands beside the trace.
const WIDE: u16 = 140;
const LIST_WIDTH: u16 = 28;
/// The width of the paper's reasons on a small screen and on a large one.
const REASONS_WIDTHS: (u16, u16) = (36, 46);
/// The height of the default method's reasons, likewise.
const REASONS_HEIGHTS: (u16, u16) = (8, 14);
/// A pane's border, and the header of a sheet or the two margins of a raster.
const SHEET_MARGIN: u16 = 3;
const RASTER_MARGIN: u16 = 4;
/// The chart shows at most so many horizons of history, unless it is to show a recall.
const LONGEST_PAST: usize = 5;
/// A pane's border and the labels on its left.
const GUTTER: u16 = 9;
/// A recall lights its past values if it has this much of the activation.
const LIT: f64 = 0.12;
/// At most so many of them are lit, or they would hide the line.
const LIT_VALUES: usize = 12;
/// The totals that can be scrolled through; an export has them all.
const TOTALS_LISTED: usize = 500;

impl Forecast {
    pub(super) fn arrange(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(detail) = &self.detail else {
            let done = format!("Studying each series: {}%", self.running.percent());
            return vec![(area, Pane::text("Forecast", [done]))];
        };
        match self.view {
            ForecastView::Trace => self.trace_panes(detail, area),
            ForecastView::Series => {
                let [list, chart] = Layout::vertical([Percentage(48), Fill(1)]).areas(area);
                vec![
                    (list, self.list_pane(detail, list)),
                    (chart, self.chart(detail, chart).figure().into()),
                ]
            }
            ForecastView::Plan => self.plan_panes(detail, area),
            ForecastView::Scores => self.score_panes(detail, area),
            ForecastView::Nodes => {
                let [chart, nodes] = Layout::vertical([Percentage(48), Fill(1)]).areas(area);
                vec![
                    (chart, self.lit_chart(detail, chart, true)),
                    (nodes, self.raster(detail, nodes)),
                ]
            }
        }
    }

    fn trace_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let is_wide = area.width >= WIDE;
        let size = |sizes: (u16, u16)| Length(if is_wide { sizes.1 } else { sizes.0 });
        let [list, rest] = Layout::horizontal([size((0, LIST_WIDTH)), Fill(1)]).areas(area);
        let (chart, why, nodes);
        if detail.trace.method == Method::Paper {
            let middle;
            [middle, why] = Layout::horizontal([Fill(1), size(REASONS_WIDTHS)]).areas(rest);
            [chart, nodes] = Layout::vertical([Percentage(52), Fill(1)]).areas(middle);
        } else {
            let below;
            [chart, below] = Layout::vertical([Fill(1), size(REASONS_HEIGHTS)]).areas(rest);
            [why, nodes] = Layout::horizontal([
                Fill(1),
                Length(if is_wide { below.width * 2 / 5 } else { 0 }),
            ])
            .areas(below);
        }
        let mut panes =
            vec![(chart, self.lit_chart(detail, chart, false)), (why, self.why(detail, why))];
        panes.extend((nodes.width > 0).then(|| (nodes, self.raster(detail, nodes))));
        panes.extend(is_wide.then(|| (list, self.list_pane(detail, list))));
        panes
    }

    fn chart<'a>(&self, detail: &'a Detail, area: Rect) -> Chart<'a> {
        let (problem, series) = (detail.problem(), detail.series);
        let ahead = problem.end(series) - problem.history(series).values.len();
        // A step to each column reads best, as long as neither past nor forecast is squeezed out.
        let past = usize::from(area.width.saturating_sub(GUTTER)).saturating_sub(ahead);
        let past = past.max(ahead).min(LONGEST_PAST * ahead.max(8));
        Chart { other: &detail.other, past, ..Chart::new(&detail.results.trial, series) }
    }

    /// The forecast so far, with the past values lit that its last step recalls. If `is_far`, the
    /// chart reaches back to all of them.
    fn lit_chart(&self, detail: &Detail, area: Rect, is_far: bool) -> Pane<'_> {
        let (chart, parts) =
            (self.chart(detail, area), self.firing(detail).map_or(&[][..], |it| &it.parts));
        let lit = parts.iter().enumerate().filter(|(at, part)| *at == 0 || part.share >= Some(LIT));
        let recalled: Vec<usize> =
            lit.flat_map(|(_, part)| part.sources.iter().copied().take(LIT_VALUES)).collect();
        let reach = recalled.iter().min().filter(|_| is_far);
        let back =
            reach.map_or(0, |step| detail.problem().history(detail.series).values.len() - step);
        // It grows by doubling, so that it seldom changes from one step to the next.
        let past = chart.past * (back + 1).div_ceil(chart.past).next_power_of_two();
        Chart { steps: self.fired(), recalled: &recalled, past, ..chart }.figure().into()
    }

    fn raster(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let (fired, arrived) = self.place.firings(self.extent());
        let labels = if detail.trace.method == Method::Paper { GUTTER } else { 2 * GUTTER };
        let (rows, steps) =
            (area.height.saturating_sub(RASTER_MARGIN), area.width.saturating_sub(labels));
        raster(&detail.trace, Reveal { fired, arrived }, rows.into(), steps.into()).into()
    }

    /// The latest firing.
    pub(super) fn firing<'a>(&self, detail: &'a Detail) -> Option<&'a Firing> {
        detail.trace.firing(self.fired().checked_sub(1)?)
    }

    fn why(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let Some(firing) = self.firing(detail) else {
            return Pane::text("Why", ["This shows what each value is made of."]);
        };
        let when =
            words::step(detail.problem().history(detail.series).timeline, firing.prediction.step);
        match detail.trace.method {
            Method::Paper => {
                contest(firing, area.height.saturating_sub(2).into()).note(when).into()
            }
            Method::Default => Pane::sheet(
                "Why",
                parts_sheet(firing, area.height.saturating_sub(SHEET_MARGIN).into()),
            )
            .note(when),
        }
    }

    fn list_pane(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let height = usize::from(area.height.saturating_sub(SHEET_MARGIN));
        let page = self.list.page(&detail.results, height, area.width);
        Pane::list("Series", page, self.list.row() - self.list.page_start(height))
            .note(self.list.note())
    }

    /// The chart, over the series' effects and the totals that were asked for.
    fn plan_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let (results, problem) = (&detail.results, detail.problem());
        let mut sheets = Vec::new();
        if let Some((grouping, totals)) = &results.totals {
            let name = &problem.set().series[detail.series].name;
            let own = totals.iter().position(|total| grouping.by.is_none() && total.name == *name);
            let shown = own.map_or(&totals[..], |at| &totals[at..=at]);
            sheets.push((
                words::totals(grouping, problem),
                totals_sheet(shown, &results.quantiles, TOTALS_LISTED),
            ));
        }
        if !detail.effects.is_empty() {
            sheets.push((
                words::effects(problem.history(detail.series).timeline),
                effects_sheet(&detail.effects),
            ));
        }
        if results.totals.is_none()
            && (sheets.is_empty() || !results.quantiles.is_empty() || area.width >= WIDE)
        {
            sheets
                .push(("Each step".into(), forecast_sheet(results, detail.series, TOTALS_LISTED)));
        }
        let most = area.height * 3 / 5 / sheets.len() as u16;
        let heights = sheets
            .iter()
            .map(|(_, sheet)| Length((sheet.rows().len() as u16 + SHEET_MARGIN).min(most)));
        let areas = Layout::vertical([Fill(1)].into_iter().chain(heights)).split(area);
        let sheets = sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet));
        areas
            .iter()
            .copied()
            .zip([self.chart(detail, areas[0]).figure().into()].into_iter().chain(sheets))
            .collect()
    }

    fn score_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let all =
            [Method::Default, Method::Paper].into_iter().filter_map(|method| self.results(method));
        let (trials, trial): (Vec<&Trial>, _) =
            (all.map(|it| &it.trial).collect(), &detail.results.trial);
        let mut sheets = Vec::new();
        if trial.problem().hidden() > 0 {
            let sheet = score_sheet(&trials, |trial, contender| trial.forecast.scores(contender));
            sheets.push(("On the hidden steps", sheet));
        }
        if !trial.backtests.is_empty() {
            sheets.push(("In back-tests", score_sheet(&trials, Trial::backtest_scores)));
            sheets.extend(
                (trial.backtests.len() > 1).then(|| ("Each back-test", backtest_sheet(trial))),
            );
        }
        let mut notes = vec![words::problem(detail.problem())];
        notes.extend(
            self.run(self.method())
                .into_iter()
                .flat_map(|run| run.notices.iter().map(notice::worded)),
        );
        notes.extend(MEASURES.map(String::from));

        let heights =
            sheets.iter().map(|(_, sheet)| Length(sheet.rows().len() as u16 + SHEET_MARGIN));
        let areas = Layout::vertical(heights.chain([Fill(1)])).split(area);
        let panes = sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet));
        areas.iter().copied().zip(panes.chain([Pane::text("Notes", notes)])).collect()
    }
}

const MEASURES: [&str; 5] = [
    "",
    "SMAPE is the mean error in percent. MASE and RMSSE are errors as a multiple of the naive ones in the history.",
    "Bias is forecast less actual, in the series' units.",
    "Honest intervals hold about 80% and 95% of the actual values.",
    "Seasonal naive repeats the last cycle, and naive repeats the last value.",
];
