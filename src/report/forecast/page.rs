//! A trial's whole result, for the terminal and for the HTML report.

use super::sheets::{
    backtest_sheet, effects_sheet, forecast_sheet, score_sheet, series_sheet, totals_sheet,
};
use super::{Chart, Results, Reveal, contest, parts_sheet, raster, words};
use crate::Method;
use crate::forecast::Trial;
use crate::math::mean;
use crate::report::{Figure, Page, text};

/// The tables of series and of totals stop here; the CSV has them all.
const ROWS_LISTED: usize = 200;
/// So many series have a section with their charts.
const SERIES_CHARTED: usize = 24;
/// So many have their forecast in a table too, if the file has no more than that.
const SERIES_TABULATED: usize = 4;
const RASTER_SIZE: (usize, usize) = (30, 60);
const REASONS_SHOWN: usize = 10;

/// The page of a finished trial. `other` is a trial of the same problem, to compare scores with.
pub fn page(results: &Results, other: Option<&Trial>) -> Page {
    let (trial, problem, order) = (&results.trial, results.trial.problem(), &results.worst_first);
    let mut page = Page::new(format!("Forecast of {}", problem.set().title));
    let size =
        |&series: &usize| mean(trial.forecast.forecasts[series].iter().map(|it| it.mean.abs()));
    let largest = order.iter().copied().max_by(|a, b| size(a).total_cmp(&size(b)));
    if let Some(series) = largest {
        page.text(headline(trial, series)).figure(chart(trial, series));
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
    if order.len() > 1 {
        page.heading("Series, the worst first").text(words::error(trial));
        page.sheet(series_sheet(results, order.iter().copied().take(ROWS_LISTED), true));
        cut_short(&mut page, order.len());
    }
    for &series in order.iter().take(SERIES_CHARTED) {
        page.heading(&problem.set().series[series].name);
        if order.len() > 1 {
            page.figure(chart(trial, series));
        }
        add_series(&mut page, results, series, order.len() <= SERIES_TABULATED);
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
    page.heading(format!("The {}", words::method(trial.method()))).text(words::problem(problem));
    if trial.method() == Method::Paper {
        page.text(words::paper_settings(problem.params().paper));
    }
    if let Some(series) = largest {
        let (rows, steps) = RASTER_SIZE;
        let trace = trial.forecast.trace(series, 0..steps);
        let nodes =
            raster(&trace, Reveal { fired: trace.firings.len(), arrived: 0.0 }, rows, steps);
        page.figure(Figure {
            title: format!("Nodes of {}", problem.set().series[series].name),
            ..nodes
        });
    }
    page
}

/// A series' first step with its range, and where the rest of its forecast lies.
fn headline(trial: &Trial, series: usize) -> String {
    let (problem, forecast) = (trial.problem(), &trial.forecast.forecasts[series]);
    let (timeline, first) = (problem.history(series).timeline, forecast[0]);
    let (low, high) = first.interval_80();
    let units = words::Units::new(low.abs().max(high.abs()));
    let among = match problem.count() {
        1 => String::new(),
        count => format!(", the largest of {},", text::count(count, "series")),
    };
    // The paper's intervals only describe the activation, and promise nothing.
    let range = match trial.method() {
        Method::Default => format!(
            ", with a 4 in 5 chance of lying from {} to {}",
            units.plain(low),
            units.plain(high)
        ),
        Method::Paper => String::new(),
    };
    let average = (forecast.len() > 1).then(|| {
        let average = units.plain(mean(forecast.iter().map(|step| step.mean)));
        format!(
            " Over all {} it is expected to average {average}.",
            text::count(forecast.len(), timeline.unit())
        )
    });
    format!(
        "\"{}\"{among} is forecast at {} for {}{range}.{}",
        problem.set().series[series].name,
        units.plain(first.value),
        words::step(timeline, first.step),
        average.unwrap_or_default()
    )
}

fn chart(trial: &Trial, series: usize) -> Figure {
    let longer = trial.forecast.forecasts[series].len().max(trial.problem().history(series).period);
    Chart { past: (3 * longer).clamp(24, 1000), ..Chart::new(trial, series) }.figure()
}

/// A series' effects and one step's reasons, and in a small set all of its steps.
fn add_series(page: &mut Page, results: &Results, series: usize, is_in_full: bool) {
    let (trial, problem) = (&results.trial, results.trial.problem());
    let history = problem.history(series);
    if let Some(concern) = results.concern(series).filter(|_| is_in_full) {
        page.text(format!("It {concern}."));
    }
    if is_in_full {
        page.sheet(forecast_sheet(results, series, usize::MAX));
    }
    let effects = trial.forecast.effects(series);
    if !effects.is_empty() {
        page.text(words::effects(history.timeline)).sheet(effects_sheet(&effects));
    }

    let trace = trial.forecast.trace(series, 0..RASTER_SIZE.1);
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
}
