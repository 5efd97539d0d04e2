//! The Scores view: how each method did in the tests, and every note on the input.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::panes::{LISTED, WIDE};
use super::{Detail, Forecast};
use crate::Method;
use crate::forecast::{Contender, Trial};
use crate::report::forecast::{backtest_sheet, score_sheet, words};
use crate::report::{Bar, Bars, Figure, Ink, text};
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Pane, notice};

impl Forecast {
    pub(super) fn score_panes(&self, detail: &Detail, area: Rect) -> Vec<(Rect, Pane<'_>)> {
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

        let has_bars = area.width >= WIDE && trial.is_scored();
        let [left, right] =
            Layout::horizontal([Fill(1), Length(if has_bars { area.width / 2 } else { 0 })])
                .areas(area);
        let heights = sheets.iter().map(|(_, it)| Length(it.rows().len() as u16 + SHEET_FRAME));
        let bars = if has_bars { area.height * 2 / 5 } else { 0 };
        let places = Layout::vertical(heights.chain([Fill(1), Length(bars)])).split(left);
        let mut panes =
            Vec::from_iter(sheets.into_iter().map(|(title, sheet)| Pane::sheet(title, sheet)));
        panes.push(Pane::text("Notes", notes));
        if trial.is_scored() {
            let [contenders, series] = error_figures(&trials, detail);
            let series = if detail.problem().count() > 1 {
                series
            } else {
                self.chart(detail, right).figure()
            };
            panes.extend([contenders, series].map(Pane::from));
        }
        places.iter().copied().chain([right]).zip(panes).collect()
    }
}

/// The MASE of each method and naive forecast, and of each series, the worst first.
fn error_figures(trials: &[&Trial], detail: &Detail) -> [Figure; 2] {
    let (trial, set) = (&detail.results.trial, detail.problem().set());
    let bar = |label: &str, value, ink| Bar::new(label, value, text::fixed(value, 2), ink);
    let methods = trials
        .iter()
        .map(|it| (words::method(it.method()), it.scores(Contender::Neurosolver), Ink::Accent));
    let naive = ("seasonal naive", trial.scores(Contender::SeasonalNaive), Ink::Faint);
    let contenders =
        methods.chain([naive]).map(|(name, scores, ink)| bar(name, scores.mase.get(), ink));
    let series = detail.results.worst_first.iter().take(LISTED);
    let mut series: Vec<Bar> = series
        .map(|&it| bar(&set.series[it].name, trial.scores_of(it).mase.get(), Ink::Accent))
        .collect();
    series.retain(|bar| bar.value.is_finite());
    series.sort_by(|a, b| b.value.total_cmp(&a.value));
    let mut figures = [("All series", contenders.collect()), ("Each series", series)]
        .map(|(title, bars)| Figure::new(title, Bars(bars)).note("MASE  shorter is better"));
    Figure::share_scale(&mut figures);
    figures
}

const MEASURES: [&str; 5] = [
    "",
    "SMAPE is the mean error in percent. MASE and RMSSE are errors as a multiple of the naive ones in the history.",
    "Bias is forecast less actual, in the series' units.",
    "Honest intervals hold about 80% and 95% of the actual values.",
    "Seasonal naive repeats the last cycle, and naive repeats the last value.",
];
