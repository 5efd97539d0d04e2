//! What each view shows, and where.

use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};

use super::{Detail, Forecast, ForecastView};
use crate::Method;
use crate::forecast::Firing;
use crate::report::forecast::{
    Chart, Learning, Reveal, contest, effects_sheet, forecast_sheet, parts_sheet, raster,
    totals_sheet, words,
};
use crate::report::{Cell, Sheet};
use crate::tui::Pane;
use crate::tui::chart::Viewport;
use crate::tui::pane::SHEET_FRAME;

/// The first view's panes that take clicks.
pub const VALUES: usize = 1;
pub const LIST: usize = 3;
/// From this width the list of series stands beside the chart, and tables have all their columns.
pub const WIDE: u16 = 140;
const LIST_WIDTH: u16 = 28;
/// A pane's border, and the two margins of a raster or a plot.
const FIGURE_FRAME: u16 = 4;
/// The chart shows at most so many horizons of history, or else the same steps of the last season.
const LONGEST_PAST: usize = 5;
/// A pane's border and the labels on its left.
const GUTTER: u16 = 9;
/// A recall lights its past values if it has this much of the activation.
const LIT: f64 = 0.12;
/// At most so many of them are lit, or they would hide the line.
const LIT_VALUES: usize = 12;
/// The totals, steps and nodes that can be scrolled through; an export has them all.
pub const LISTED: usize = 500;

impl Forecast {
    pub(super) fn arrange(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(detail) = &self.detail else {
            let done = format!("Studying each series: {}%", self.running.percent());
            return vec![(area, Pane::text("Forecast", [done]))];
        };
        match self.view {
            ForecastView::Forecast => self.first_panes(detail, area),
            ForecastView::Learn => self.learning_panes(detail, area),
            ForecastView::Nodes => self.node_panes(detail, area),
            ForecastView::Series => {
                let listed = detail.problem().count().min(area.height.into()) as u16 + SHEET_FRAME;
                let listed = listed.min(area.height / 2);
                let [list, chart] = Layout::vertical([Length(listed), Fill(1)]).areas(area);
                vec![
                    (list, self.list_pane(detail, list)),
                    (chart, self.chart(detail, chart).figure().into()),
                ]
            }
            ForecastView::Plan => self.plan_panes(detail, area),
            ForecastView::Scores => self.score_panes(detail, area),
        }
    }

    /// The chart, over the values and the selected one's reasons.
    fn first_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let has_list = area.width >= WIDE && detail.problem().count() > 1;
        let [list, rest] =
            Layout::horizontal([Length(if has_list { LIST_WIDTH } else { 0 }), Fill(1)])
                .areas(area);
        let [chart, below] =
            Layout::vertical([Fill(1), Length((area.height / 3).max(8))]).areas(rest);
        let [values, why] = Layout::horizontal([Fill(1); 2]).areas(below);
        let mut panes = vec![
            (chart, self.lit_chart(detail, chart, usize::MAX)),
            (values, self.values(detail, values)),
            (why, self.why(detail, why)),
        ];
        panes.extend(has_list.then(|| (list, self.list_pane(detail, list))));
        panes
    }

    fn learning_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(learned) = self.learned(detail) else {
            return vec![(area, Pane::text("Learn", ["There is nothing to learn yet."]))];
        };
        let [left, matrix] = Layout::horizontal([Fill(1); 2]).areas(area);
        let [values, clusters] = Layout::vertical([Fill(1); 2]).areas(left);
        // A cell holds two squares, one above the other.
        let side = matrix.height.saturating_sub(SHEET_FRAME).saturating_mul(2);
        let side = side.min(matrix.width.saturating_sub(GUTTER));
        vec![
            (matrix, learned.matrix(side.into()).into()),
            (values, learned.values(values.width.saturating_sub(GUTTER).into()).into()),
            (clusters, learned.clusters().into()),
        ]
    }

    /// The paper's many nodes get the whole height, and the default method's long names the width.
    fn node_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let is_paper = detail.trace.method == Method::Paper;
        let (chart, nodes, why);
        if is_paper {
            let side;
            [nodes, side] = Layout::horizontal([Fill(1); 2]).areas(area);
            [chart, why] = Layout::vertical([Percentage(40), Fill(1)]).areas(side);
        } else if area.width >= WIDE {
            let below;
            [chart, below] = Layout::vertical([Fill(1); 2]).areas(area);
            [nodes, why] = Layout::horizontal([Fill(5), Fill(4)]).areas(below);
        } else {
            [chart, nodes, why] = Layout::vertical([Length(0), Fill(1), Length(8)]).areas(area);
        }
        let (rows, labels) = match is_paper {
            true => (LISTED, GUTTER),
            false => (nodes.height.saturating_sub(FIGURE_FRAME).into(), 2 * GUTTER),
        };
        let reveal = Reveal { fired: self.fired(), arrived: self.firings.building() };
        let raster = raster(&detail.trace, reveal, rows, nodes.width.saturating_sub(labels).into());
        vec![
            (nodes, raster.into()),
            (why, self.why(detail, why)),
            (
                chart,
                self.lit_chart(detail, if chart.is_empty() { area } else { chart }, self.fired()),
            ),
        ]
    }

    /// The paper's method, as far as it has learned the series.
    pub(super) fn learned<'a>(&self, detail: &'a Detail) -> Option<Learning<'a>> {
        let Detail { series, trace, .. } = detail;
        let steps = self.learning.steps(trace.history.len());
        (steps > 0).then(|| Learning { problem: detail.problem(), series: *series, trace, steps })
    }

    pub(super) fn chart<'a>(&self, detail: &'a Detail, area: Rect) -> Chart<'a> {
        let (problem, series) = (detail.problem(), detail.series);
        let ahead = problem.end(series) - problem.history(series).values.len();
        // A step to each column reads best, as long as neither past nor forecast is squeezed out.
        let columns = usize::from(area.width.saturating_sub(GUTTER));
        let past = columns.saturating_sub(ahead).max(ahead).min(LONGEST_PAST * ahead.max(8));
        let past = past.max(problem.history(series).period.min(2 * columns) + ahead);
        Chart { other: &detail.other, past, ..Chart::new(&detail.results.trial, series) }
    }

    /// So many steps of the forecast, with the past values lit that the selected step recalls.
    fn lit_chart(&self, detail: &Detail, area: Rect, steps: usize) -> Pane<'_> {
        let parts = self.firing(detail).map_or(&[][..], |firing| &firing.parts);
        let lit = parts.iter().enumerate().filter(|(at, part)| *at == 0 || part.share >= Some(LIT));
        let recalled: Vec<usize> =
            lit.flat_map(|(_, part)| part.sources.iter().copied().take(LIT_VALUES)).collect();
        let selected = self.fired().checked_sub(1);
        Chart { steps, selected, recalled: &recalled, ..self.chart(detail, area) }.figure().into()
    }

    /// The forecast's steps around the selected one.
    fn values(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let height = usize::from(area.height.saturating_sub(SHEET_FRAME));
        let first = self.first_listed(height);
        let (problem, is_wide) = (detail.problem(), area.width >= WIDE / 3);
        let actual = (is_wide && problem.hidden() > 0).then_some("actual");
        let mut sheet =
            Sheet::new(["when", "forecast", "80% lo", "80% hi"].into_iter().chain(actual));
        let page = || detail.forecast().iter().skip(first).take(height.max(1));
        let units =
            words::Units::new(page().fold(0.0, |size, it| it.interval_80().1.abs().max(size)));
        for it in page() {
            let mut when = words::step(problem.history(detail.series).timeline, it.step);
            // A narrow table leaves the year of "Fri 5 Aug 2016" to the sentence.
            if !is_wide && when.matches(' ').count() == 3 && !when.contains(':') {
                when.truncate(when.rfind(' ').unwrap_or(0));
            }
            let ((low, high), actual) = (it.interval_80(), problem.actual(detail.series, it.step));
            let numbers = [it.value, low, high, actual].map(|it| Cell::fixed(it, units.decimals));
            sheet.push([when.into()].into_iter().chain(numbers));
        }
        Pane::list("Values", sheet, self.fired().saturating_sub(first + 1))
    }

    /// The first of those steps, from 0.
    pub(super) fn first_listed(&self, height: usize) -> usize {
        Viewport::default().window(self.extent(), height, self.fired().checked_sub(1)).start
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
        if detail.trace.method == Method::Paper {
            return contest(firing, area.height.saturating_sub(2).into()).note(when).into();
        }
        let sheet = parts_sheet(firing, area.height.saturating_sub(SHEET_FRAME).into());
        let is_kept = |name: &str| area.width >= WIDE / 3 || matches!(name, "from" | "adds");
        Pane::sheet("Why", sheet.keeping(is_kept)).note(when)
    }

    fn list_pane(&self, detail: &Detail, area: Rect) -> Pane<'_> {
        let height = usize::from(area.height.saturating_sub(SHEET_FRAME));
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
                totals_sheet(shown, &results.quantiles, LISTED),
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
            sheets.push(("Each step".into(), forecast_sheet(results, detail.series, LISTED)));
        }
        let tallest = sheets.iter().map(|(_, sheet)| sheet.rows().len() as u16 + SHEET_FRAME);
        let (height, split): (u16, fn(_) -> Layout) = match area.width >= WIDE {
            true => (tallest.max().unwrap_or(0).min(area.height * 2 / 5), Layout::horizontal),
            false => (tallest.sum::<u16>().min(area.height * 3 / 5), Layout::vertical),
        };
        let [chart, below] = Layout::vertical([Fill(1), Length(height)]).areas(area);
        let places = split(vec![Fill(1); sheets.len()]).split(below).to_vec();
        let sheets = sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet));
        [(chart, self.chart(detail, chart).figure().into())]
            .into_iter()
            .chain(places.into_iter().zip(sheets))
            .collect()
    }
}
