//! Tables of scores and of series.

use super::{Results, words};
use crate::forecast::{Contender, Effect, Prediction, Total, Trial};
use crate::report::{Cell, Sheet, text};
use crate::score::forecast::Scores;

const MEASURES: [&str; 6] = ["SMAPE", "MASE", "RMSSE", "bias", "in 80%", "in 95%"];

fn cells(scores: Scores) -> [Cell; 6] {
    [
        Cell::fixed(scores.smape.get(), 2),
        Cell::fixed(scores.mase.get(), 3),
        Cell::fixed(scores.rmsse.get(), 3),
        scores.bias.get().into(),
        Cell::fixed(scores.coverage_80.get(), 1),
        Cell::fixed(scores.coverage_95.get(), 1),
    ]
}

/// The scores that `of` gives each trial's method, and then the naive forecasts.
pub fn score_sheet(trials: &[&Trial], of: impl Fn(&Trial, Contender) -> Scores) -> Sheet {
    let mut sheet = Sheet::new(["forecast"].into_iter().chain(MEASURES));
    let methods = trials
        .iter()
        .map(|trial| (words::method(trial.method()), of(trial, Contender::Neurosolver)));
    let naive = trials.first().into_iter().flat_map(|trial| {
        [
            ("seasonal naive", of(trial, Contender::SeasonalNaive)),
            ("naive", of(trial, Contender::Naive)),
        ]
    });
    for (name, scores) in methods.chain(naive) {
        sheet.push([name.into()].into_iter().chain(cells(scores)));
    }
    sheet
}

/// Each back-test's scores, by how many steps before the end its origin lies.
pub fn backtest_sheet(trial: &Trial) -> Sheet {
    let mut sheet =
        Sheet::new(["steps back"].into_iter().chain(MEASURES).chain(["seasonal naive's SMAPE"]));
    for &(hidden, [ours, naive, _]) in &trial.backtests {
        sheet.push(
            [hidden.into()]
                .into_iter()
                .chain(cells(ours))
                .chain([Cell::fixed(naive.smape.get(), 2)]),
        );
    }
    sheet
}

/// These series: their next value, their expected total, their error, and what to look at. A wide
/// sheet has their scores too.
pub fn series_sheet(
    results: &Results,
    series: impl Iterator<Item = usize>,
    is_wide: bool,
) -> Sheet {
    let trial = &results.trial;
    let has_scores = is_wide && trial.is_scored();
    let scores = ["SMAPE", "MASE", "in 80%"].into_iter().filter(|_| has_scores);
    let mut sheet = Sheet::new(
        ["series", "next", "total", "error"].into_iter().chain(scores).chain(["attention"]),
    );
    for series in series {
        let forecast = &trial.forecast.forecasts[series];
        let [smape, mase, .., coverage, _] = cells(trial.scores_of(series));
        let name = trial.problem().set().series[series].name.as_str();
        let total = forecast.iter().map(|step| step.mean).reduce(|a, b| a + b);
        let numbers = [forecast.first().map(|step| step.value), total, Some(trial.error(series))];
        let numbers = numbers.map(|it| {
            it.map_or(f64::NAN.into(), |it| Cell::fixed(it, words::Units::new(it.abs()).decimals))
        });
        let scores = [smape, mase, coverage].into_iter().filter(|_| has_scores);
        let concern = results.concern(series).unwrap_or_default();
        sheet.push([name.into()].into_iter().chain(numbers).chain(scores).chain([concern.into()]));
    }
    sheet
}

/// The columns of a prediction, after those that name it.
fn prediction_sheet(first: &[&str], quantiles: &[f64], has_actuals: bool) -> Sheet {
    let names = first
        .iter()
        .chain(&["forecast", "80% lo", "80% hi", "95% lo", "95% hi", "mean"])
        .map(|&it| it.to_owned());
    let quantiles = quantiles.iter().map(|probability| format!("q-{probability}"));
    Sheet::new(names.chain(quantiles).chain(has_actuals.then(|| "actual".into())))
}

fn prediction_cells(
    it: &Prediction,
    among: &[Prediction],
    quantiles: &[f64],
    actual: Option<f64>,
) -> Vec<Cell> {
    let words::Units { decimals } = words::Units::new(
        among.iter().take(400).fold(0.0, |size, step| step.value.abs().max(size)),
    );
    let quantiles = quantiles.iter().map(|&probability| it.quantile(probability));
    let numbers = it.numbers().into_iter().chain([it.mean]).chain(quantiles).chain(actual);
    numbers.map(|number| Cell::fixed(number, decimals)).collect()
}

/// One series' forecast, for people.
pub fn forecast_sheet(results: &Results, series: usize, most_rows: usize) -> Sheet {
    let (problem, forecast) = (results.trial.problem(), &results.trial.forecast.forecasts[series]);
    let mut sheet = prediction_sheet(&["when"], &results.quantiles, problem.hidden() > 0);
    for it in forecast.iter().take(most_rows) {
        let when = words::step(problem.history(series).timeline, it.step);
        let actual = (problem.hidden() > 0).then(|| problem.actual(series, it.step));
        sheet.push([when.into()].into_iter().chain(prediction_cells(
            it,
            forecast,
            &results.quantiles,
            actual,
        )));
    }
    sheet
}

/// The first so many totals. A lone group is not named.
pub fn totals_sheet(totals: &[Total], quantiles: &[f64], most_rows: usize) -> Sheet {
    let has_actuals =
        totals.iter().flat_map(|total| &total.actuals).any(|actual| actual.is_finite());
    let unnamed = usize::from(totals.len() == 1);
    let mut sheet = prediction_sheet(&["series", "from"][unnamed..], quantiles, has_actuals);
    let rows = totals
        .iter()
        .flat_map(|total| total.predictions.iter().zip(&total.actuals).map(move |it| (total, it)));
    for (total, (it, &actual)) in rows.take(most_rows) {
        let names = [total.name.as_str().into(), words::step(total.timeline, it.step).into()];
        let numbers =
            prediction_cells(it, &total.predictions, quantiles, has_actuals.then_some(actual));
        sheet.push(names.into_iter().skip(unnamed).chain(numbers));
    }
    sheet
}

/// What each known input, event and holiday does to a series.
pub fn effects_sheet(effects: &[Effect]) -> Sheet {
    let mut sheet = Sheet::new(["effect of", "adds", "%"]);
    let units = words::Units::new(effects.iter().fold(0.0, |size, it| it.amount.abs().max(size)));
    for Effect { cause, values, amount, share } in effects {
        let values =
            values.map(|(from, to)| format!(" at {}, not {}", text::brief(to), text::brief(from)));
        let percent = Cell::fixed(share.map_or(f64::NAN, |share| 100.0 * share), 1);
        sheet.push([
            format!("{cause}{}", values.unwrap_or_default()).into(),
            Cell::fixed(*amount, units.decimals),
            percent,
        ]);
    }
    sheet
}
