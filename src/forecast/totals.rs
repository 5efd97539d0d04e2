//! Totals over a lead time and over series.
//!
//! A total's mean is the sum of its parts' means. Its spread depends on how far their errors go
//! together, which is measured by forecasting the same total from earlier origins.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::limits::within;
use super::prediction::{LEVELS, MEDIAN, Prediction};
use super::trial::Evaluation;
use crate::data::fold;
use crate::data::series::Timeline;
use crate::{Error, Setting};

/// The standard normal's quantiles at the upper half of [`LEVELS`].
const NORMAL: [f64; MEDIAN + 1] = [0.0, 0.3853, 0.8416, 1.2816, 1.6449, 1.96, 2.5758];
/// The earlier forecasts that are made in all, if the number of origins stays within its range.
const EARLIER_FORECASTS: usize = 300_000;
const ORIGINS: (usize, usize) = (4, 32);
/// An earlier error counts as at most so many standard deviations.
const CLIP: f64 = 3.0;
/// The correlation between errors where there is no record of it.
const PRIOR_CORRELATION: f64 = 0.3;
/// The number of origins that the prior counts for, and that the mean over all totals does.
const PRIOR_ORIGINS: (f64, f64) = (2.0, 16.0);

/// Which forecasts to add up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// The number of steps in each total. Steps left over at the end of the horizon are in none.
    pub steps: usize,
    /// The id columns whose values make a group. With an empty list all series are one group, and
    /// without a list each is its own.
    pub by: Option<Vec<String>>,
}

/// The totals of one group of series.
#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    /// The group's name.
    pub name: String,
    /// Its value in each of the set's id columns. It is empty for those that were added up over.
    pub ids: Vec<String>,
    /// The timeline of the predictions' steps.
    pub timeline: Timeline,
    /// A prediction for each run of steps, at the first of them.
    pub predictions: Vec<Prediction>,
    /// The actual value of each, or NaN if a part of it is unknown.
    pub actuals: Vec<f64>,
}

/// The parts of one total: each (series, step ahead).
type Cells = Vec<(usize, usize)>;

/// The evidence on how far a total's errors go together.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The sum over origins of the products of different parts' errors.
    products: f64,
    /// What that would be if they were perfectly correlated.
    if_perfect: f64,
    origins: f64,
}

impl Grouping {
    /// The place of each column that it groups by among the id columns, if the grouping can be made.
    pub(crate) fn check(
        &self,
        ids: &[String],
        horizon: usize,
    ) -> Result<Option<Vec<usize>>, Error> {
        within("the number of steps in a total", self.steps, 1, horizon).map_err(|error| {
            error.offering(Setting::Horizon, self.steps.max(1), "to forecast that far")
        })?;
        let place = |name: &String| {
            ids.iter().position(|id| fold(id) == fold(name)).ok_or_else(|| {
                let known = if ids.is_empty() {
                    "the file has none".into()
                } else {
                    format!("they are {}", ids.join(", "))
                };
                Error::input(format!("\"{name}\" is not one of the id columns; {known}"))
                    .asking(Setting::Id, "to name them all")
            })
        };
        self.by.as_ref().map(|names| names.iter().map(place).collect()).transpose()
    }

    pub(crate) fn totals(&self, evaluation: &Evaluation) -> Result<Vec<Total>, Error> {
        let Evaluation { problem, forecasts, .. } = evaluation;
        let columns = self.check(&problem.set().columns.id, problem.horizon())?;
        let (mut totals, mut cells) = (Vec::new(), Vec::new());
        for (name, ids, members) in groups(evaluation, columns.as_deref()) {
            let steps = align(evaluation, &members)?;
            cells.push(Vec::from_iter(steps.chunks_exact(self.steps).map(|steps| steps.concat())));
            let timeline = problem.history(members[0]).timeline;
            totals.push(Total {
                name,
                ids,
                timeline,
                predictions: Vec::new(),
                actuals: Vec::new(),
            });
        }

        let origins = (EARLIER_FORECASTS / (problem.count() * problem.usual_horizon()))
            .clamp(ORIGINS.0, ORIGINS.1);
        let mixture = evaluation.forecaster.as_ref().and_then(|it| it.mixture());
        let errors = |series| {
            mixture.map(|it| it.earlier_errors(problem, series, origins)).unwrap_or_default()
        };
        let errors: Vec<Vec<Vec<f32>>> = (0..problem.count()).into_par_iter().map(errors).collect();
        let record = |cells: &Cells| Record::new(cells, forecasts, &errors, origins);
        let records: Vec<Vec<Record>> =
            cells.par_iter().map(|cells| cells.iter().map(record).collect()).collect();
        let pooled = |window: usize| {
            let records = records.iter().filter_map(|records| records.get(window));
            records.fold(Record::default(), |sum, it| Record {
                products: sum.products + it.products,
                if_perfect: sum.if_perfect + it.if_perfect,
                origins: sum.origins + it.origins,
            })
        };
        let windows = records.iter().map(Vec::len).max().unwrap_or(0);
        let parts = cells.iter().flatten().map(Vec::len).max().unwrap_or(1);
        let usual: Vec<f64> = (0..windows).map(|window| pooled(window).usual(parts)).collect();

        for ((total, cells), records) in totals.iter_mut().zip(&cells).zip(&records) {
            for ((cells, record), &usual) in cells.iter().zip(records).zip(&usual) {
                let parts: Vec<&Prediction> =
                    cells.iter().map(|&(series, ahead)| &forecasts[series][ahead]).collect();
                let mut sum = add_up(&parts, record.correlation(usual, PRIOR_ORIGINS.1));
                let moment = problem.history(cells[0].0).timeline.moment(sum.step);
                sum.step = moment
                    .and_then(|it| total.timeline.step_holding(it))
                    .map_or(sum.step, |step| step.max(0) as usize);
                total.predictions.push(sum);
                total.actuals.push(
                    cells.iter().zip(parts).map(|(cell, it)| problem.actual(cell.0, it.step)).sum(),
                );
            }
        }
        Ok(totals)
    }
}

/// Each group's name, ids and series, in the order of the file.
fn groups(
    evaluation: &Evaluation,
    columns: Option<&[usize]>,
) -> Vec<(String, Vec<String>, Vec<usize>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    let series = evaluation.problem.set().series.iter().enumerate();
    for (at, series) in series.filter(|it| !evaluation.forecasts[it.0].is_empty()) {
        let Some(columns) = columns else {
            groups.push((series.name.clone(), series.ids.clone(), vec![at]));
            continue;
        };
        let kept = |(column, id): (usize, &String)| {
            if columns.contains(&column) { id.clone() } else { String::new() }
        };
        let ids: Vec<String> = series.ids.iter().enumerate().map(kept).collect();
        // Sales and returns, say, are never added together.
        let measure = series.measure.iter().map(String::as_str);
        let parts =
            columns.iter().map(|&column| &*ids[column]).chain(columns.is_empty().then_some("all"));
        let name = Vec::from_iter(parts.chain(measure)).join(" / ");
        let place = *places.entry(name.clone()).or_insert(groups.len());
        groups.extend((place == groups.len()).then(|| (name, ids, Vec::new())));
        groups[place].2.push(at);
    }
    groups
}

/// The cells of each time that all of a group's series are forecast up to.
fn align(evaluation: &Evaluation, members: &[usize]) -> Result<Vec<Cells>, Error> {
    let Evaluation { problem, forecasts, .. } = evaluation;
    let timeline = |series: usize| problem.history(series).timeline;
    let time = |series: usize, ahead: usize| {
        timeline(series).moment(forecasts[series][ahead].step).ok_or(ahead)
    };
    let origin = |series: usize| timeline(series).moment(problem.set().series[series].values.len());
    let is_apart = |&&series: &&usize| {
        timeline(series).cadence() != timeline(members[0]).cadence()
            || origin(series) != origin(members[0])
    };
    if let Some(&apart) = members.iter().find(is_apart) {
        let [one, other] = [members[0], apart].map(|series| &problem.set().series[series].name);
        return Err(Error::input(format!(
            "\"{one}\" and \"{other}\" are not forecast for the same times, so they have no total"
        )));
    }
    let end = members.iter().map(|&series| time(series, problem.horizon() - 1)).min();
    let mut cells: BTreeMap<_, Cells> = BTreeMap::new();
    for &series in members {
        for ahead in (0..problem.horizon()).filter(|&ahead| Some(time(series, ahead)) <= end) {
            cells.entry(time(series, ahead)).or_default().push((series, ahead));
        }
    }
    Ok(cells.into_values().collect())
}

impl Record {
    /// `errors` holds, for each series and earlier origin, each step's error in standard deviations.
    fn new(
        cells: &Cells,
        forecasts: &[Vec<Prediction>],
        errors: &[Vec<Vec<f32>>],
        origins: usize,
    ) -> Self {
        let deviations: Vec<f64> =
            cells.iter().map(|&(series, ahead)| forecasts[series][ahead].deviation()).collect();
        let mut record = Self::default();
        for origin in 0..origins {
            let [mut sum, mut squares, mut spread, mut variance] = [0.0; 4];
            for (&(series, ahead), deviation) in cells.iter().zip(&deviations) {
                let error = errors[series].get(origin).map(|errors| f64::from(errors[ahead]));
                if let Some(error) = error.filter(|error| error.is_finite()) {
                    let error = error.clamp(-CLIP, CLIP) * deviation;
                    (sum, squares) = (sum + error, squares + error * error);
                    (spread, variance) = (spread + deviation, variance + deviation * deviation);
                }
            }
            let pairs = spread * spread - variance;
            if pairs > 1e-9 * variance {
                record.products += (sum * sum - squares) / pairs;
                record.if_perfect += squares / variance;
                record.origins += 1.0;
            }
        }
        record
    }

    /// The correlation in all totals of about so many parts. Their variance is in proportion to it
    /// plus 1 / `parts`, and is shrunk on a log scale, or the prior would swamp a large total's.
    fn usual(self, parts: usize) -> f64 {
        let (own, least) = (self.correlation(PRIOR_CORRELATION, 1e-9), 1.0 / parts as f64);
        let weight = self.origins / (self.origins + PRIOR_ORIGINS.0);
        (own + least).powf(weight) * (PRIOR_CORRELATION + least).powf(1.0 - weight) - least
    }

    /// The mean correlation between the parts' errors, shrunk to a prior that counts for so many origins.
    fn correlation(self, prior: f64, origins: f64) -> f64 {
        let own = if self.if_perfect > 0.0 { self.products / self.if_perfect } else { prior };
        ((own * self.origins + prior * origins) / (self.origins + origins)).clamp(0.0, 1.0)
    }
}

/// The sum of parts whose errors have one correlation. If that is 1, its quantiles are the sums of
/// theirs. As it falls the spread narrows. What the errors have in common does not average out, so
/// that share of the variance keeps the parts' skew and tails. The rest nears a normal as a sum of
/// independent parts does, with one over the root of their number.
fn add_up(parts: &[&Prediction], correlation: f64) -> Prediction {
    if let [only] = parts {
        return **only;
    }
    let sum = |of: &dyn Fn(&Prediction) -> f64| parts.iter().map(|part| of(part)).sum::<f64>();
    let (mean, widest) = (sum(&|it| it.mean), sum(&Prediction::deviation));
    let if_independent = sum(&|it| it.deviation().powi(2));
    let (common, own) = (correlation * widest * widest, (1.0 - correlation) * if_independent);
    let (narrowing, share) = if widest > 0.0 {
        let shaped = common + own * if_independent.sqrt() / widest;
        ((common + own).sqrt() / widest, shaped / (common + own))
    } else {
        (0.0, 0.0)
    };
    let bounds = (sum(&|it| it.bounds.0), sum(&|it| it.bounds.1));
    let quantiles = std::array::from_fn(|level| {
        let normal = NORMAL[level.abs_diff(MEDIAN)].copysign(LEVELS[level] - 0.5) * widest;
        let shape = share * (sum(&|it| it.quantiles[level]) - mean) + (1.0 - share) * normal;
        (mean + narrowing * shape).clamp(bounds.0, bounds.1)
    });
    let value = if parts.iter().all(|it| it.value == it.mean) { mean } else { quantiles[MEDIAN] };
    Prediction { step: parts[0].step, value, mean, quantiles, bounds }
}
