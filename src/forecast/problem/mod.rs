//! What is to be forecast: the series, their origins and the steps after them.
//!
//! A forecaster reads values only through [`Problem::history`], so it cannot see past its origin.

mod checks;
mod incomplete;
mod period;
mod returns;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::limits::{within, within_limit};
use super::params::Params;
use crate::data::series::{Opening, Series, SeriesSet, Timeline};
use crate::{Error, Finding};

/// More than a year of hours.
const MAX_HORIZON: usize = 10_000;
/// A week of minutes fits.
const MAX_PERIOD: usize = 20_000;
/// Series times steps. Their predictions take 3 GB.
const MAX_FORECASTS: usize = 20_000_000;
/// Work is cut into batches of about this many points, a few milliseconds each.
const POINTS_PER_BATCH: usize = 20_000;

/// Series, how far ahead to forecast them, and how much of their ends to hide.
#[derive(Clone, Debug)]
pub struct Problem {
    set: Arc<SeriesSet>,
    params: Params,
    /// When each series is open. Horizons and hidden steps count only those steps.
    openings: Arc<[Opening]>,
    horizon: usize,
    hidden: usize,
    /// The number of steps before each series' origin.
    lengths: Arc<[usize]>,
    /// The histories of the series whose returns count as zero, by series.
    floored: Arc<BTreeMap<usize, Vec<f64>>>,
    /// The period of series that have none of their own.
    found_period: usize,
    /// What was done to the set to make it ready.
    repairs: Vec<Finding>,
}

/// The part of a series that lies before the origin.
#[derive(Clone, Copy, Debug)]
pub struct History<'a> {
    /// The values, with NaN for gaps.
    pub values: &'a [f64],
    pub timeline: Timeline,
    /// The number of steps in a seasonal cycle; 1 if there is none.
    pub period: usize,
}

impl<'a> History<'a> {
    /// The values that are not gaps.
    pub fn observed(self) -> impl DoubleEndedIterator<Item = f64> + Clone + 'a {
        self.values.iter().copied().filter(|value| value.is_finite())
    }
}

impl Problem {
    /// The forecast that `params` ask for.
    pub fn new(mut set: Arc<SeriesSet>, params: &Params) -> Result<Self, Error> {
        let openings: Arc<[Opening]> = set.series.iter().map(Opening::of).collect();
        let repairs = Vec::from_iter(incomplete::leave_out_last(&mut set));
        if params.common_origin {
            Arc::make_mut(&mut set).extend_to_latest(f64::NAN)?;
        }
        let planned = set.series.iter().zip(&*openings).map(|(series, opening)| {
            (series.values.len()..series.planned_until())
                .filter(|&step| opening.is_open(step))
                .count()
        });
        let planned = planned.max().filter(|&steps| steps > 0);
        let horizon = params
            .horizon
            .or(planned)
            .or(set.horizon)
            .unwrap_or_else(|| usual_horizon(&set, &openings));
        within("the horizon", horizon, 1, MAX_HORIZON)?;
        within("the period", params.period.unwrap_or(1), 1, MAX_PERIOD)?;
        let (size, advice) = (horizon * set.series.len(), "shorten the horizon or split the file");
        within_limit("the forecasts", size, MAX_FORECASTS, advice)?;
        let (params, (lengths, floored)) = (params.clone(), Default::default());
        let whole = Self {
            set,
            params,
            openings,
            horizon,
            hidden: 0,
            lengths,
            floored,
            found_period: 1,
            repairs,
        };
        let mut problem = whole.hiding(if whole.params.holdout { horizon } else { 0 })?;
        for change in &whole.params.what_if {
            let planned = problem.clone();
            change.apply(Arc::make_mut(&mut problem.set), |series| {
                planned.targets(series).collect()
            })?;
        }
        problem.check()?;
        Ok(problem)
    }

    /// The same problem, with the origin so many steps before the end of each series.
    pub fn hiding(&self, hidden: usize) -> Result<Self, Error> {
        let length = |(series, opening): (&Series, &Opening)| {
            let mut open = (0..series.values.len()).rev().filter(|&step| opening.is_open(step));
            hidden.checked_sub(1).map_or(series.values.len(), |back| open.nth(back).unwrap_or(0))
        };
        let lengths: Arc<[usize]> =
            self.set.series.iter().zip(&*self.openings).map(length).collect();
        let floored = returns::floored(&self.set, &lengths, self.params.min).into();
        let mut problem = Self { hidden, lengths, floored, ..self.clone() };
        if (0..problem.count()).all(|series| problem.history(series).observed().next().is_none()) {
            let message = format!("hiding the last {hidden} steps leaves no series with a value");
            return Err(Error::input(message).advising("test on fewer steps"));
        }
        if self.params.period.is_none() {
            let open = (0..self.count()).filter(|&series| self.set.series[series].period.is_none());
            let pasts: Vec<&[f64]> = open.map(|series| problem.history(series).values).collect();
            problem.found_period = period::find(&pasts);
        }
        Ok(problem)
    }

    /// The series in full, hidden ends included.
    pub fn set(&self) -> &Arc<SeriesSet> {
        &self.set
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The number of series.
    pub fn count(&self) -> usize {
        self.set.series.len()
    }

    /// The number of steps to forecast.
    pub fn horizon(&self) -> usize {
        self.horizon
    }

    /// The horizon that suits the dates, whatever was asked for. Fitting rests on this one, so that
    /// a step's forecast does not depend on how many follow it.
    pub fn usual_horizon(&self) -> usize {
        usual_horizon(&self.set, &self.openings)
    }

    /// The number of steps hidden at the end of each series.
    pub fn hidden(&self) -> usize {
        self.hidden
    }

    /// What a forecaster may know of a series' values.
    pub fn history(&self, series: usize) -> History<'_> {
        let Series { values, timeline, period, .. } = &self.set.series[series];
        History {
            values: self
                .floored
                .get(&series)
                .map_or(&values[..self.lengths[series]], Vec::as_slice),
            timeline: *timeline,
            period: self
                .params
                .period
                .or(*period)
                .unwrap_or(self.found_period)
                .clamp(1, MAX_PERIOD),
        }
    }

    /// The steps to forecast.
    pub fn targets(&self, series: usize) -> impl Iterator<Item = usize> + Clone {
        let opening = &self.openings[series];
        (self.lengths[series]..).filter(|&step| opening.is_open(step)).take(self.horizon)
    }

    /// Whether a series is open at a step.
    pub fn is_open(&self, series: usize, step: usize) -> bool {
        self.openings[series].is_open(step)
    }

    /// The number of steps up to the end of the horizon.
    pub fn end(&self, series: usize) -> usize {
        self.targets(series).last().map_or(0, |last| last + 1)
    }

    /// The value at a step, hidden or not. It is NaN if it is unknown.
    pub fn actual(&self, series: usize, step: usize) -> f64 {
        self.set.series[series].values.get(step).copied().unwrap_or(f64::NAN)
    }

    /// The least and the greatest value that a series' forecast may take.
    pub fn bounds(&self, series: usize) -> (f64, f64) {
        let observed = self.history(series).observed();
        let is_signed = observed.clone().any(|value| value < 0.0);
        // Growth rates and occupancy are percentages too, and their history shows that they pass 100.
        let whole =
            self.set.whole.filter(|&whole| !is_signed && observed.clone().all(|it| it <= whole));
        let high = self.params.max.or(whole).unwrap_or(f64::INFINITY);
        let low = self.params.min.unwrap_or(if is_signed || high < 0.0 {
            f64::NEG_INFINITY
        } else {
            0.0
        });
        (low, high.max(low))
    }

    /// Each (step, index of a name) of a series' events, up to the end of the horizon.
    pub fn events(&self, series: usize) -> Vec<(usize, usize)> {
        let events = self.params.events.as_ref();
        events.map_or_else(Vec::new, |it| it.of(&self.set.series[series], self.end(series)))
    }

    /// The series from `first` that make one batch of work. It is empty at the end.
    pub fn batch(&self, first: usize) -> Range<usize> {
        let mut points = 0;
        let fits = |series: &&Series| {
            let fits = points < POINTS_PER_BATCH;
            points += series.values.len() + self.horizon;
            fits
        };
        first..first + self.set.series[first..].iter().take_while(fits).count()
    }
}

/// About as far ahead as planners and competitions look at each cadence.
fn usual_horizon(set: &SeriesSet, openings: &[Opening]) -> usize {
    let steps = match set.series.first().and_then(|series| series.period) {
        Some(1) => 6,
        Some(period @ (5 | 7)) => 4 * period,
        Some(12) | None => 12,
        Some(52) => 13,
        Some(period @ ..=48) => 2 * period,
        Some(period) => period.min(MAX_HORIZON),
    };
    openings.first().map_or(steps, |opening| (steps as f64 * opening.share()).ceil() as usize)
}
