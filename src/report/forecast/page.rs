//! A trial's whole result, for the terminal and for the HTML report.

use super::sheets::{backtest_sheet, forecast_sheet, score_sheet, series_sheet};
use super::{Chart, Reveal, learning_curve, raster, reasons, words};
use crate::Method;
use crate::forecast::Trial;
use crate::report::{Page, text};

/// The table of series stops here; the CSV has them all.
const SERIES_LISTED: usize = 200;
/// So many series have a section with their charts.
const SERIES_CHARTED: usize = 24;
/// So many have their forecast in a table too, if the file has no more than that.
const SERIES_TABULATED: usize = 4;
const RASTER_SIZE: (usize, usize) = (16, 60);
const REASONS_SHOWN: usize = 12;

/// The page of a finished trial. `others` are trials of the same problem, to compare scores with.
pub fn page(trial: &Trial, others: &[&Trial]) -> Page {
    let (problem, settings) = (trial.forecast.problem(), trial.settings());
    let mut page = Page::new(format!(
        "Forecast of {}, by the {}",
        problem.set().title,
        words::method(settings.method)
    ));
    page.text(words::problem(problem));
    if settings.method == Method::Paper {
        page.text(words::paper_settings(settings.paper));
    }
    let trials = [&[trial], others].concat();
    if problem.hidden() > 0 {
        page.heading("Scores on the hidden steps");
        page.sheet(score_sheet(&trials, |trial, contender| trial.forecast.scores(contender)));
    }
    if !trial.backtests.is_empty() {
        page.heading(format!("Scores over {}", text::count(trial.backtests.len(), "back-test")));
        page.sheet(score_sheet(&trials, Trial::backtest_scores)).sheet(backtest_sheet(trial));
    }

    let mut order: Vec<usize> =
        (0..problem.count()).filter(|&at| !trial.forecast.forecasts[at].is_empty()).collect();
    if order.len() > SERIES_TABULATED {
        trial.sort_worst_first(&mut order);
        page.heading(if trial.is_scored() { "Series, the worst first" } else { "Series" });
        page.sheet(series_sheet(trial, order.iter().copied().take(SERIES_LISTED)));
        let more = order.len().saturating_sub(SERIES_LISTED);
        let more = if more > 0 {
            format!("And {} more. ", text::fixed(more as f64, 0))
        } else {
            String::new()
        };
        page.text(format!("{more}--format csv gives every step of every series."));
    }
    for &series in order.iter().take(SERIES_CHARTED) {
        page.heading(&problem.set().series[series].name);
        add_figures(&mut page, trial, series);
        if order.len() <= SERIES_TABULATED {
            page.sheet(forecast_sheet(&trial.forecast, series));
        }
    }
    let surprises = trial.forecast.forecaster.surprises();
    if !surprises.is_empty() {
        page.heading("Learning").figure(learning_curve(surprises, surprises.len()));
    }
    page
}

/// A series' chart, its nodes, and the reasons for the step that connections moved furthest.
fn add_figures(page: &mut Page, trial: &Trial, series: usize) {
    let (problem, method) = (trial.forecast.problem(), trial.settings().method);
    let (forecast, history) = (&trial.forecast.forecasts[series], problem.history(series));
    let past = (3 * forecast.len()).max(3 * history.period).clamp(24, 1000);
    page.figure(
        Chart { problem, series, method, forecast, steps: forecast.len(), other: &[], past }
            .figure(),
    );

    let (rows, steps) = RASTER_SIZE;
    let trace = trial.forecast.forecaster.trace(series, 0..steps);
    if let Some((ahead, firing)) =
        trace.most_moved().and_then(|step| Some((step, trace.firing(step)?)))
    {
        let when = words::step(history.timeline, history.values.len() + ahead);
        page.figure(reasons(method, firing, REASONS_SHOWN).note(when));
    }
    page.figure(raster(&trace, Reveal { fired: trace.firings.len(), arrived: 0 }, rows, steps));
}
