//! The effects of known inputs, events and the calendar. They are taken out of a series before its
//! recalls are made, and put back on the forecast.
//!
//! Inputs, events and public holidays are fitted by regression. Special days that nobody listed,
//! such as month ends and yearly peaks, are then found in what is left.

mod calendar;
mod columns;
mod regression;
mod response;
mod shrinkage;
mod special_days;
#[cfg(test)]
mod tests;
mod yearly;

use jiff::civil::Date;
use rayon::prelude::*;

pub use calendar::CalendarDay;
use columns::Encoding;
use regression::{NormalEquations, Pool};
pub use response::closed_steps;
use response::{Link, Response};

use super::cycles::Cycles;

/// A step whose effects multiply it by less than this says too little about the level to be kept.
const LEAST_INFORMATIVE: f64 = 0.15;

/// What an effect is due to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A known input, by its index.
    Input(usize),
    /// One of the user's events, by the index of its name.
    Event(usize),
    /// A public holiday, by the index of its name.
    Holiday(usize),
    /// What all public holidays have in common.
    AnyHoliday,
    /// A day of the calendar, or the week or month that holds it.
    Day(CalendarDay),
    /// How many days a month has, and of which weekdays.
    TradingDays,
    /// The yearly cycle of a series with several steps in a day, whose recalls go up to a week.
    TimeOfYear,
}

/// How long a step is, as far as the calendar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// A day or less.
    Days,
    Weeks,
    Months,
    /// Longer, or undated.
    Other,
}

/// All that is known of a series: its history, and what acts on it up to the end of the horizon.
pub struct Design<'a> {
    /// The history, with NaN for gaps.
    pub values: &'a [f64],
    /// The number of steps in the history and the horizon.
    pub steps: usize,
    pub cycles: Cycles,
    pub grain: Grain,
    /// Each step's date, unless the grain is [`Grain::Other`].
    pub dates: Vec<Date>,
    /// Each known input's value at each step.
    pub inputs: Vec<&'a [f64]>,
    /// The steps that events and holidays fall on.
    pub occasions: Vec<(usize, Cause)>,
}

/// The effects on one series.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    link: Link,
    /// The sum of the effects at each step, on the link's scale. It is empty if there are none.
    total: Vec<f32>,
    /// The number of steps in the history.
    length: usize,
    /// Each effect on a step of the horizon, in order of step.
    ahead: Vec<(usize, Cause, f32)>,
    /// How the series answers to each input, event and holiday in its history.
    pub contrasts: Vec<Contrast>,
}

/// The effect of moving one cause from one value to another. An event moves from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    pub cause: Cause,
    pub from: f64,
    pub to: f64,
    /// The effect on the link's scale.
    pub effect: f64,
}

/// Fits the effects on so many series, which borrow strength from each other.
pub fn fit<'a>(count: usize, design: impl Fn(usize) -> Design<'a> + Sync) -> Vec<Effects> {
    let encoding = Encoding::new(count, &design);
    let equations = |series| {
        let design = design(series);
        if design.grain == Grain::Other && design.inputs.is_empty() && design.occasions.is_empty() {
            return None;
        }
        let response = Response::new(&design)?;
        NormalEquations::new(&design, &response, &encoding.columns(&design, &response))
    };
    let equations: Vec<Option<NormalEquations>> =
        (0..count).into_par_iter().map(equations).collect();
    let pool = Pool::new(equations.iter().flatten());

    let regress = |(series, equations): (usize, Option<NormalEquations>)| {
        let design = design(series);
        let mut effects = Effects { length: design.values.len(), ..Effects::default() };
        let has_effects = design.grain == Grain::Days || !pool.is_empty();
        let Some(response) = has_effects.then(|| Response::new(&design)).flatten() else {
            return (effects, None);
        };
        effects.link = response.link;
        let columns = encoding.columns(&design, &response);
        let coefficients = pool.coefficients(&columns, equations.as_ref());
        for (column, coefficient) in columns.iter().zip(&coefficients) {
            for (step, value) in column.values.iter().enumerate() {
                effects.add(design.steps, step, column.key.0, coefficient * value);
            }
        }
        effects.contrasts = encoding.contrasts(&design, &columns, &coefficients);
        let days = special_days::Residuals::new(&design, &response, &effects.total);
        (effects, days)
    };
    let (mut effects, days): (Vec<_>, Vec<_>) =
        equations.into_par_iter().enumerate().map(regress).unzip();

    let common = special_days::Common::new(&days);
    effects.par_iter_mut().zip(days).for_each(|(effects, days)| {
        if let Some(days) = days {
            let steps = days.steps();
            days.fit(&common, |step, cause, effect| effects.add(steps, step, cause, effect));
        }
        effects.ahead.sort_by_key(|&(step, cause, _)| (step, cause));
    });
    effects
}

impl Effects {
    fn add(&mut self, steps: usize, step: usize, cause: Cause, effect: f64) {
        if effect != 0.0 {
            self.total.resize(steps, 0.0);
            self.total[step] += effect as f32;
            self.ahead.extend((step >= self.length).then_some((step, cause, effect as f32)));
        }
    }

    fn at(&self, step: usize) -> f64 {
        self.total.get(step).map_or(0.0, |&effect| effect.into())
    }

    /// The history as it would have been with no effects.
    pub fn remove(&self, values: &[f64]) -> Vec<f64> {
        let plain = |(step, value): (usize, &f64)| match self.link.change(self.at(step)) {
            (..LEAST_INFORMATIVE, _) => f64::NAN,
            (factor, shift) => (value - shift) / factor,
        };
        values.iter().enumerate().map(plain).collect()
    }

    /// What the effects at a step multiply a value by, and what they then add.
    pub fn change(&self, step: usize) -> (f64, f64) {
        self.link.change(self.at(step))
    }

    /// What an effect on the link's scale multiplies a value by, and what it then adds.
    pub fn change_by(&self, effect: f64) -> (f64, f64) {
        self.link.change(effect)
    }

    /// What each cause adds to a plain value at a step of the horizon. Where effects multiply,
    /// their joint amount is shared out in proportion to their logarithms.
    pub fn amounts(&self, step: usize, plain: f64) -> Vec<(Cause, f64)> {
        let total = Some(self.at(step)).filter(|total| total.abs() > 1e-6).unwrap_or(1e-6);
        let (factor, shift) = self.link.change(total);
        let per_effect = (plain * (factor - 1.0) + shift) / total;
        let start = self.ahead.partition_point(|effect| effect.0 < step);
        let end = self.ahead.partition_point(|effect| effect.0 <= step);
        let amount = |terms: &[(usize, Cause, f32)]| {
            (terms[0].1, per_effect * terms.iter().map(|term| f64::from(term.2)).sum::<f64>())
        };
        self.ahead[start..end].chunk_by(|a, b| a.1 == b.1).map(amount).collect()
    }
}
