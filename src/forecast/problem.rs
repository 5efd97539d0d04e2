//! What is to be forecast, and the one door through which a learner sees its data.

use std::ops::Range;
use std::sync::Arc;

use super::period;
use crate::Error;
use crate::data::series::{Events, Series, SeriesSet, Timeline};

/// More than a year of hours.
const MAX_HORIZON: usize = 10_000;
/// A week of minutes fits.
const MAX_PERIOD: usize = 20_000;
/// Series times steps. Their predictions take 800 MB.
const MAX_FORECASTS: usize = 20_000_000;
/// Work is cut into steps of about this many points, a few milliseconds each.
const POINTS_PER_STEP: usize = 20_000;

/// Series, how far ahead to forecast them, and how much of their ends to hide.
#[derive(Clone, Debug)]
pub struct Problem {
    set: Arc<SeriesSet>,
    events: Arc<Events>,
    horizon: usize,
    /// The period that was asked for.
    period: Option<usize>,
    /// The period of series that have none of their own.
    found_period: usize,
    hidden: usize,
}

/// The part of a series that lies before the origin.
#[derive(Clone, Copy, Debug)]
pub struct History<'a> {
    /// The values, with NaN for gaps.
    pub values: &'a [f64],
    /// When they fall.
    pub timeline: Timeline,
    /// The number of steps in a seasonal cycle; 1 if there is none.
    pub period: usize,
}

impl History<'_> {
    /// The values that are not gaps.
    pub fn observed(&self) -> impl DoubleEndedIterator<Item = f64> + Clone {
        self.values.iter().copied().filter(|value| value.is_finite())
    }
}

impl Problem {
    /// Forecasts from the end of each series. Without a horizon it takes the file's, or one that
    /// suits the dates. Without a period it goes by the dates, or else by the values.
    pub fn new(
        set: impl Into<Arc<SeriesSet>>,
        horizon: Option<usize>,
        period: Option<usize>,
    ) -> Result<Self, Error> {
        let set = set.into();
        let horizon = horizon.or(set.horizon).unwrap_or_else(|| usual_horizon(&set));
        crate::forecast::within("the horizon", horizon, 1, MAX_HORIZON)?;
        crate::forecast::within("the period", period.unwrap_or(1), 1, MAX_PERIOD)?;
        let (size, advice) = (horizon * set.series.len(), "shorten the horizon or split the file");
        crate::forecast::within_limit("the forecasts", size, MAX_FORECASTS, advice)?;
        let overruns = |series: &&Series| {
            let last = series.values.len() + horizon - 1;
            series.timeline.cadence().is_some() && series.timeline.moment(last).is_none()
        };
        if let Some(series) = set.series.iter().find(overruns) {
            return Err(Error::input(format!(
                "the forecast of \"{}\" would run past the year 9999; shorten the horizon",
                series.name
            )));
        }
        Self { set, events: Arc::default(), horizon, period, found_period: 1, hidden: 0 }.hiding(0)
    }

    /// Adds the user's events.
    pub fn with_events(self, events: impl Into<Arc<Events>>) -> Self {
        Self { events: events.into(), ..self }
    }

    /// The same problem, with the origin so many steps before the end of each series.
    pub fn hiding(&self, hidden: usize) -> Result<Self, Error> {
        let mut problem = Self { hidden, ..self.clone() };
        if (0..problem.count()).all(|series| problem.history(series).observed().next().is_none()) {
            return Err(Error::input(format!(
                "hiding the last {hidden} steps leaves no series with a value; test on fewer steps"
            )));
        }
        if self.period.is_none() {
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

    /// The user's events.
    pub fn events(&self) -> &Arc<Events> {
        &self.events
    }

    /// The number of series.
    pub fn count(&self) -> usize {
        self.set.series.len()
    }

    /// The number of steps to forecast.
    pub fn horizon(&self) -> usize {
        self.horizon
    }

    /// The number of steps hidden at the end of each series.
    pub fn hidden(&self) -> usize {
        self.hidden
    }

    /// What a learner may know of a series.
    pub fn history(&self, series: usize) -> History<'_> {
        let series = &self.set.series[series];
        History {
            values: &series.values[..series.values.len().saturating_sub(self.hidden)],
            timeline: series.timeline,
            period: self.period.or(series.period).unwrap_or(self.found_period).clamp(1, MAX_PERIOD),
        }
    }

    /// The hidden values that fall within the horizon.
    pub fn actuals(&self, series: usize) -> &[f64] {
        let hidden = &self.set.series[series].values[self.history(series).values.len()..];
        &hidden[..hidden.len().min(self.horizon)]
    }

    /// The names of the events that fall in no series' history, so that nothing can be learned.
    pub fn unseen_events(&self) -> impl Iterator<Item = &str> {
        let mut is_seen = vec![false; self.events.names().len()];
        for (at, series) in self.set.series.iter().enumerate() {
            let events = self.events.of(series, self.history(at).values.len());
            events.into_iter().for_each(|(_, name)| is_seen[name] = true);
        }
        self.events
            .names()
            .iter()
            .zip(is_seen)
            .filter(|(_, is_seen)| !is_seen)
            .map(|(name, _)| name.as_str())
    }

    /// Each (step, index of a name) of a series' events, up to the end of the horizon.
    pub(super) fn events_of(&self, series: usize) -> Vec<(usize, usize)> {
        self.events.of(&self.set.series[series], self.history(series).values.len() + self.horizon)
    }

    /// The series from `first` that make one step's work. It is empty at the end.
    pub(super) fn batch(&self, first: usize) -> Range<usize> {
        let mut points = 0;
        let fits = |series: &&Series| {
            let fits = points < POINTS_PER_STEP;
            points += series.values.len() + self.horizon;
            fits
        };
        first..first + self.set.series[first..].iter().take_while(fits).count()
    }
}

/// About as far ahead as planners and competitions look at each cadence.
fn usual_horizon(set: &SeriesSet) -> usize {
    match set.series.first().and_then(|series| series.period) {
        Some(1) => 6,
        Some(period @ (5 | 7)) => 4 * period,
        Some(12) | None => 12,
        Some(52) => 13,
        Some(period @ ..=48) => 2 * period,
        Some(period) => period.min(MAX_HORIZON),
    }
}
