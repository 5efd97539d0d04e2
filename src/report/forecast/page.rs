//! A trial's whole result, for the terminal and for the HTML report.

use super::sheets::{
    backtest_sheet, effects_sheet, forecast_sheet, score_sheet, series_sheet, totals_sheet,
};
use super::{Chart, Results, Reveal, contest, parts_sheet, raster, words};
use crate::Method;
use crate::forecast::Trial;
use crate::report::{Page, text};

/// The tables of series and of totals stop here; the CSV has them all.
const ROWS_LISTED: usize = 200;
/// So many series have a section with their charts.
const SERIES_CHARTED: usize = 24;
/// So many have their forecast in a table too, if the file has no more than that.
const SERIES_TABULATED: usize = 4;
const RASTER_SIZE: (usize, usize) = (16, 60);
const REASONS_SHOWN: usize = 10;

/// The page of a finished trial. `other` is a trial of the same problem, to compare scores with.
pub fn page(results: &Results, other: Option<&Trial>) -> Page {
    let (trial, problem, order) = (&results.trial, results.trial.problem(), &results.worst_first);
    let mut page = Page::new(format!(
        "Forecast of {}, by the {}",
        problem.set().title,
        words::method(trial.method())
    ));
    page.text(words::problem(problem));
    if trial.method() == Method::Paper {
        page.text(words::paper_settings(problem.params().paper));
    }
    words::what_if(trial, None).into_iter().for_each(|sentence| _ = page.text(sentence));
    let cut_short = |page: &mut Page, rows: usize| {
        if let more @ 1.. = rows.saturating_sub(ROWS_LISTED) {
            page.text(format!("And {} more, which the CSV has.", text::fixed(more as f64, 0)));
        }
    };
    if let Some((grouping, totals)) = &results.totals {
        page.heading(words::totals(grouping, problem)).sheet(totals_sheet(
            totals,
            &results.quantiles,
            ROWS_LISTED,
        ));
        cut_short(&mut page, totals.iter().map(|total| total.predictions.len()).sum());
    }
    let trials: Vec<&Trial> = [trial].into_iter().chain(other).collect();
    if problem.hidden() > 0 {
        page.heading("Scores on the hidden steps");
        page.sheet(score_sheet(&trials, |trial, contender| trial.forecast.scores(contender)));
    }
    if !trial.backtests.is_empty() {
        page.heading(format!("Scores over {}", text::count(trial.backtests.len(), "back-test")));
        page.sheet(score_sheet(&trials, Trial::backtest_scores)).sheet(backtest_sheet(trial));
    }
    if order.len() > 1 {
        page.heading("Series, the worst first").text(words::error(trial));
        page.sheet(series_sheet(results, order.iter().copied().take(ROWS_LISTED), true));
        cut_short(&mut page, order.len());
    }
    for &series in order.iter().take(SERIES_CHARTED) {
        page.heading(&problem.set().series[series].name);
        add_series(&mut page, results, series, order.len() <= SERIES_TABULATED);
    }
    page
}

/// A series' chart and nodes, and in a small set its steps, its effects and one step's reasons.
fn add_series(page: &mut Page, results: &Results, series: usize, is_in_full: bool) {
    let (trial, problem) = (&results.trial, results.trial.problem());
    let (forecast, history) = (&trial.forecast.forecasts[series], problem.history(series));
    if let Some(concern) = results.concern(series).filter(|_| is_in_full) {
        page.text(format!("It {concern}."));
    }
    let past = (3 * forecast.len()).max(3 * history.period).clamp(24, 1000);
    page.figure(Chart { past, ..Chart::new(trial, series) }.figure());
    if is_in_full {
        page.sheet(forecast_sheet(results, series, usize::MAX));
        let effects = trial.forecast.effects(series);
        if !effects.is_empty() {
            page.text(words::effects(history.timeline)).sheet(effects_sheet(&effects));
        }
    }

    let (rows, steps) = RASTER_SIZE;
    let trace = trial.forecast.trace(series, 0..steps);
    if let Some(firing) = trace.most_moved().and_then(|ahead| trace.firing(ahead)) {
        let when = words::step(history.timeline, firing.prediction.step);
        match trial.method() {
            Method::Paper => page.figure(contest(firing, REASONS_SHOWN).note(when)),
            Method::Default if is_in_full => {
                page.text(format!("Why, for {when}:")).sheet(parts_sheet(firing, REASONS_SHOWN))
            }
            Method::Default => page.figure(super::reasons::parts(firing, REASONS_SHOWN).note(when)),
        };
    }
    page.figure(raster(&trace, Reveal { fired: trace.firings.len(), arrived: 0.0 }, rows, steps));
}
