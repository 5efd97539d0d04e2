//! Tables of scores and of series.

use super::words;
use crate::forecast::{Contender, Evaluation, Trial};
use crate::report::{Cell, Sheet};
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
        .map(|trial| (words::method(trial.settings().method), of(trial, Contender::Neurosolver)));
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

/// These series: their next value and total, and their errors if the trial has any.
pub fn series_sheet(trial: &Trial, series: impl Iterator<Item = usize>) -> Sheet {
    let scored = trial.is_scored().then_some(["SMAPE", "MASE", "in 80%"]).into_iter().flatten();
    let mut sheet = Sheet::new(["series", "next", "total"].into_iter().chain(scored));
    for series in series {
        let (forecast, scores) = (&trial.forecast.forecasts[series], trial.scores_of(series));
        let [smape, mase, .., coverage, _] = cells(scores);
        let name = trial.forecast.problem().set().series[series].name.as_str();
        let total = forecast.iter().map(|step| step.value).reduce(|a, b| a + b);
        sheet.push([
            name.into(),
            forecast.first().map(|step| step.value).into(),
            total.into(),
            smape,
            mase,
            coverage,
        ]);
    }
    sheet
}

/// One series' forecast, for people.
pub(super) fn forecast_sheet(evaluation: &Evaluation, series: usize) -> Sheet {
    let problem = evaluation.problem();
    let (history, actuals, forecast) =
        (problem.history(series), problem.actuals(series), &evaluation.forecasts[series]);
    let columns = ["when", "forecast", "80% from", "to", "95% from", "to"];
    let mut sheet =
        Sheet::new(columns.into_iter().chain((!actuals.is_empty()).then_some("actual")));
    let words::Units { decimals } =
        words::Units::new(forecast.iter().fold(0.0, |size, step| step.value.abs().max(size)));
    for (ahead, step) in forecast.iter().enumerate() {
        let numbers = step.numbers().into_iter().chain(actuals.get(ahead).copied());
        let when = words::step(history.timeline, history.values.len() + ahead);
        sheet.push(
            [when.into()].into_iter().chain(numbers.map(|number| Cell::fixed(number, decimals))),
        );
    }
    sheet
}
