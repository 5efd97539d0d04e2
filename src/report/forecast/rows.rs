//! Every forecast as CSV or JSON, written row by row since there may be millions.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Results;
use crate::data::series::Timeline;
use crate::forecast::{Contender, Effect, Prediction};
use crate::report::CsvWriter;
use crate::score::forecast::Scores;

/// The names that statsforecast's users know.
const COLUMNS: [&str; 7] = ["unique_id", "ds", "forecast", "lo-80", "hi-80", "lo-95", "hi-95"];
const SCORES: [&str; 7] = ["smape", "mase", "rmsse", "mae", "bias", "coverage_80", "coverage_95"];

fn score_values(
    Scores { smape, mase, rmsse, mae, bias, coverage_80, coverage_95 }: Scores,
) -> [f64; 7] {
    [smape, mase, rmsse, mae, bias, coverage_80, coverage_95].map(|mean| mean.get())
}

/// A total to seven significant digits, as its parts are.
fn rounded(total: f64) -> f64 {
    crate::report::text::significant(total, 7)
}

/// A step of a series, or a total.
struct Row<'a> {
    name: &'a str,
    ids: &'a [String],
    timeline: Timeline,
    prediction: &'a Prediction,
    actual: f64,
    /// The series and the step ahead, unless it is a total.
    place: Option<(usize, usize)>,
}

fn rows(results: &Results) -> Box<dyn Iterator<Item = Row<'_>> + '_> {
    if let Some((_, totals)) = &results.totals {
        return Box::new(totals.iter().flat_map(|total| {
            let (name, ids, timeline) = (&*total.name, &*total.ids, total.timeline);
            let steps = total.predictions.iter().zip(&total.actuals);
            steps.map(move |(prediction, &actual)| Row {
                name,
                ids,
                timeline,
                prediction,
                actual,
                place: None,
            })
        }));
    }
    let (problem, forecasts) = (results.trial.problem(), &results.trial.forecast.forecasts);
    Box::new(problem.set().series.iter().zip(forecasts).enumerate().flat_map(
        move |(at, (series, forecast))| {
            forecast.iter().enumerate().map(move |(ahead, prediction)| Row {
                name: &series.name,
                ids: &series.ids,
                timeline: series.timeline,
                prediction,
                actual: problem.actual(at, prediction.step),
                place: Some((at, ahead)),
            })
        },
    ))
}

/// The columns that CSV and JSON have in common: a name and a time, numbers, and then ids.
struct Columns<'a> {
    results: &'a Results,
    names: Vec<String>,
    /// The places of the id columns that `unique_id` does not repeat.
    ids: Vec<usize>,
}

impl<'a> Columns<'a> {
    fn new(results: &'a Results) -> Self {
        let problem = results.trial.problem();
        let mut names = Vec::from(COLUMNS.map(String::from));
        names.extend((problem.hidden() > 0).then(|| "y".into()));
        names.push("mean".into());
        names.extend(results.quantiles.iter().map(|probability| format!("q-{probability}")));
        names.extend(
            (results.trial.planned.is_some() && results.totals.is_none())
                .then(|| "as-planned".into()),
        );
        let mut ids = Vec::new();
        for (at, id) in problem.set().columns.id.iter().enumerate() {
            let is_kept = results
                .totals
                .as_ref()
                .is_none_or(|it| it.1.iter().any(|total| !total.ids[at].is_empty()));
            if is_kept && (id != COLUMNS[0] || problem.set().columns.id.len() > 1) {
                let is_taken = names.contains(id) || SCORES.contains(&id.as_str());
                names.push(if is_taken { format!("id-{id}") } else { id.clone() });
                ids.push(at);
            }
        }
        Self { results, names, ids }
    }

    fn numbers(&self, row: &Row<'a>) -> impl Iterator<Item = f64> {
        let (trial, prediction) = (&self.results.trial, row.prediction);
        let planned = trial
            .planned
            .as_ref()
            .zip(row.place)
            .map(|(it, (series, ahead))| it.forecasts[series][ahead].value);
        (prediction.numbers().into_iter())
            .chain((trial.problem().hidden() > 0).then_some(row.actual))
            .chain([prediction.mean])
            .chain(
                self.results.quantiles.iter().map(|&probability| prediction.quantile(probability)),
            )
            .chain(planned)
            .map(if row.place.is_some() { std::convert::identity } else { rounded })
    }
}

/// Writes a row for each step of each series, or for each total. If series were scored, each of
/// their rows ends in the series' scores and what it calls for attention to.
pub fn write_csv(out: impl Write, results: &Results) -> io::Result<()> {
    let (mut csv, columns) = (CsvWriter::new(out), Columns::new(results));
    let is_scored = results.trial.is_scored() && results.totals.is_none();
    let scores = SCORES.into_iter().chain(["attention"]).filter(|_| is_scored);
    columns.names.iter().map(String::as_str).chain(scores).try_for_each(|name| csv.text(name))?;
    csv.end_row()?;
    for row in rows(results) {
        csv.text(row.name)?;
        csv.text(&row.timeline.stamp(row.prediction.step))?;
        columns.numbers(&row).try_for_each(|number| csv.number(number))?;
        columns.ids.iter().try_for_each(|&at| csv.text(&row.ids[at]))?;
        if let Some((series, _)) = row.place.filter(|_| is_scored) {
            score_values(results.trial.scores_of(series))
                .into_iter()
                .try_for_each(|it| csv.number(it))?;
            csv.text(&results.concern(series).unwrap_or_default())?;
        }
        csv.end_row()?;
    }
    csv.finish()
}

/// Writes one object: the settings, any scores, each series from the worst, and the CSV's rows.
pub fn write_json(mut out: impl Write, results: &Results) -> io::Result<()> {
    let (trial, problem) = (&results.trial, results.trial.problem());
    let backtest = |&(hidden, scores): &(usize, [Scores; 3])| json!({ "steps_back": hidden, "scores": contenders(|contender| scores[contender as usize]) });
    let head = [
        ("method", json!(trial.method())),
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

    let effect = |Effect { cause, values, amount, share }| {
        let (from, to) = Option::unzip(values);
        json!({ "cause": cause, "from": from, "to": to, "amount": amount, "share": share })
    };
    let series = results.worst_first.iter().map(|&series| {
        json!({
            "unique_id": problem.set().series[series].name,
            "error": trial.error(series),
            "attention": results.concern(series),
            "scores": trial.is_scored().then(|| scores(trial.scores_of(series))),
            "effects": Value::from_iter(trial.forecast.effects(series).into_iter().map(effect)),
        })
    });
    write_list(&mut out, "series", series)?;
    writeln!(out, ",")?;

    let columns = Columns::new(results);
    let forecasts = rows(results).map(|row| {
        let step = row.prediction.step;
        let when =
            row.timeline.number(step).map_or_else(|| json!(row.timeline.stamp(step)), Value::from);
        let ids = columns.ids.iter().map(|&at| json!(row.ids[at]));
        let cells =
            [row.name.into(), when].into_iter().chain(columns.numbers(&row).map(Value::from));
        columns.names.iter().zip(cells.chain(ids)).collect()
    });
    write_list(&mut out, "forecasts", forecasts)?;
    writeln!(out, "\n}}")
}

fn write_list(
    out: &mut impl Write,
    name: &str,
    items: impl Iterator<Item = Value>,
) -> io::Result<()> {
    write!(out, "  \"{name}\": [")?;
    for (at, item) in items.enumerate() {
        write!(out, "{}\n    {item}", if at > 0 { "," } else { "" })?;
    }
    write!(out, "\n  ]")
}

fn scores(scores: Scores) -> Value {
    SCORES.into_iter().zip(score_values(scores)).collect()
}

fn contenders(of: impl Fn(Contender) -> Scores) -> Value {
    let names = ["neurosolver", "seasonal_naive", "naive"].map(String::from);
    names.into_iter().zip(Contender::ALL.map(|it| scores(of(it)))).collect::<Map<_, _>>().into()
}
