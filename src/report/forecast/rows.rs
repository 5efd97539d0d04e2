//! Every forecast as CSV or JSON, written row by row since there may be millions.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::data::series::Timeline;
use crate::forecast::{Contender, Evaluation, Trial};
use crate::report::CsvWriter;
use crate::score::forecast::Scores;

/// The names that statsforecast's users know. The last is there only if values were hidden.
const COLUMNS: [&str; 8] = ["unique_id", "ds", "forecast", "lo-80", "hi-80", "lo-95", "hi-95", "y"];

struct Row<'a> {
    name: &'a str,
    timeline: Timeline,
    step: usize,
    numbers: [f64; 5],
    actual: Option<f64>,
}

fn rows(evaluation: &Evaluation) -> impl Iterator<Item = Row<'_>> {
    let problem = evaluation.problem();
    evaluation.forecasts.iter().enumerate().flat_map(move |(series, forecast)| {
        let (history, actuals) = (problem.history(series), problem.actuals(series));
        forecast.iter().enumerate().map(move |(ahead, prediction)| Row {
            name: &problem.set().series[series].name,
            timeline: history.timeline,
            step: history.values.len() + ahead,
            numbers: prediction.numbers(),
            actual: actuals.get(ahead).copied(),
        })
    })
}

/// Writes `unique_id,ds,forecast,lo-80,hi-80,lo-95,hi-95`, and `y` if values were hidden.
pub fn write_csv(out: impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    let columns = COLUMNS.len() - usize::from(evaluation.problem().hidden() == 0);
    COLUMNS[..columns].iter().try_for_each(|name| csv.text(name))?;
    csv.end_row()?;
    for row in rows(evaluation) {
        csv.text(row.name)?;
        csv.text(&row.timeline.stamp(row.step))?;
        row.numbers.into_iter().chain(row.actual).try_for_each(|number| csv.number(number))?;
        csv.end_row()?;
    }
    csv.finish()
}

/// Writes one object: the settings, any scores, and the CSV's rows under `forecasts`.
pub fn write_json(mut out: impl Write, trial: &Trial) -> io::Result<()> {
    let problem = trial.forecast.problem();
    let backtest = |&(hidden, scores): &(usize, [Scores; 3])| json!({ "steps_back": hidden, "scores": contenders(|contender| scores[contender as usize]) });
    let head = [
        ("method", json!(trial.settings().method)),
        ("horizon", json!(problem.horizon())),
        ("period", json!(problem.history(0).period)),
        (
            "holdout",
            json!((problem.hidden() > 0).then(|| contenders(|it| trial.forecast.scores(it)))),
        ),
        (
            "backtest",
            json!(
                (!trial.backtests.is_empty()).then(|| contenders(|it| trial.backtest_scores(it)))
            ),
        ),
        ("origins", trial.backtests.iter().map(backtest).collect()),
    ];
    writeln!(out, "{{")?;
    head.iter().try_for_each(|(name, value)| writeln!(out, "  \"{name}\": {value},"))?;
    write!(out, "  \"forecasts\": [")?;
    for (at, row) in rows(&trial.forecast).enumerate() {
        let when = row
            .timeline
            .number(row.step)
            .map_or_else(|| json!(row.timeline.stamp(row.step)), Value::from);
        let numbers = row.numbers.into_iter().chain(row.actual).map(Value::from);
        let object: Value =
            COLUMNS.into_iter().zip([row.name.into(), when].into_iter().chain(numbers)).collect();
        write!(out, "{}\n    {object}", if at > 0 { "," } else { "" })?;
    }
    writeln!(out, "\n  ]\n}}")
}

fn contenders(scores: impl Fn(Contender) -> Scores) -> Value {
    let entry = |(name, contender): (&str, Contender)| {
        let Scores { smape, mase, rmsse, bias, coverage_80, coverage_95 } = scores(contender);
        let names = ["smape", "mase", "rmsse", "bias", "coverage_80", "coverage_95"];
        let means = [smape, mase, rmsse, bias, coverage_80, coverage_95].map(|mean| mean.get());
        (name.to_owned(), names.into_iter().zip(means).collect())
    };
    let names = ["neurosolver", "seasonal_naive", "naive"];
    names.into_iter().zip(Contender::ALL).map(entry).collect::<Map<_, _>>().into()
}
