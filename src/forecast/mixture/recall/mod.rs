//! Recalls: the simple forecasts that the gate chooses among.
//!
//! A recall is a [`Base`], such as the median of the last three Fridays, with a correction for how
//! the latest values ran against that base. One pass over a series stores the state of every
//! recall at every step, each from earlier values alone. A forecast from any origin is then a few
//! vector operations, which is what makes back-testing them all affordable.

mod base;
mod correction;
#[cfg(test)]
mod tests;
mod trend;

use fearless_simd::{Level, dispatch, prelude::*};

pub use base::Base;
use base::{Bases, Lags};
use correction::{CORRECTIONS, Corrections};
use trend::{TREND_BASES, Trend, TrendFilter};

use crate::forecast::cycles::Cycles;
use crate::math::lanes::{LANES, Lanes, Vector};

/// The recalls are laid out in rows of [`LANES`]: a row of bases for each correction, and then a
/// row of trends for each base that has them.
pub const ROWS: usize = CORRECTIONS + TREND_BASES.len();
/// The number of recalls.
pub const RECALLS: usize = ROWS * LANES;
/// A number for each recall.
pub type Grid = [Lanes; ROWS];

/// A series with negative values is lifted this many times its range above zero. Ratios then act
/// as differences, so one set of recalls serves both kinds of series.
const LIFT: f64 = 10.0;

/// How many times its width a forecast may leave the history's range by: four, or in proportion
/// more if it looks further ahead than the history is long.
pub fn reach(lead: usize, length: usize) -> f32 {
    4.0 * (lead as f32 / length as f32).max(1.0)
}

/// What a recall is made of.
pub fn parts(recall: usize) -> (Base, bool) {
    match (recall / LANES).checked_sub(CORRECTIONS) {
        Some(row) => (TREND_BASES[row], true),
        None => (Base::ALL[recall % LANES], false),
    }
}

/// The map from a series' units to the recalls', in which values are positive and about 1.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    zero: f64,
    unit: f64,
}

impl Scale {
    fn of(values: &[f64]) -> Self {
        let known = values.iter().copied().filter(|value| value.is_finite());
        let (low, high) = known.fold((f64::MAX, f64::MIN), |(a, b), y| (a.min(y), b.max(y)));
        let range = if high > low { high - low } else { low.abs() };
        // Single precision would lose the changes in a series that is far above zero.
        let zero = if (0.0..=LIFT * range).contains(&low) { 0.0 } else { low - LIFT * range };
        Self { zero, unit: if high > zero { high - zero } else { 1.0 } }
    }

    /// A value in the recalls' units.
    pub fn encode(self, value: f64) -> f32 {
        ((value - self.zero) / self.unit) as f32
    }

    /// A value in the series' units.
    pub fn decode(self, value: f32) -> f64 {
        f64::from(value) * self.unit + self.zero
    }

    /// A value in the series' units, without the digits that single precision cannot vouch for.
    pub fn round(self, value: f64) -> f64 {
        let power = (self.unit * 3e-6).log10().floor() as i32;
        // Dividing by a whole power of ten gives the float nearest to a decimal. Adding zero unsigns it.
        let step = 10f64.powi(power.abs());
        let rounded =
            if power < 0 { (value * step).round() / step } else { (value / step).round() * step };
        if rounded.is_finite() { rounded + 0.0 } else { value }
    }

    /// Whether zero has moved, so that ratios mean nothing.
    pub fn is_lifted(self) -> bool {
        self.zero != 0.0
    }
}

/// What is known after one step.
#[derive(Clone, Copy)]
struct State {
    corrections: [Lanes; CORRECTIONS],
    trends: [Trend; TREND_BASES.len()],
}

/// What depends on the lead alone, worked out once for many origins.
pub struct Lead {
    /// The number of steps from the origin to the target.
    pub steps: usize,
    lags: Lags,
    /// The number of steps' worth of slope that each trend adds.
    damped_steps: Lanes,
    /// The least and the greatest value that a forecast may take.
    pub limits: (f32, f32),
}

/// Every recall of one series, from every origin.
pub struct Recalls {
    /// The series' cycles.
    pub cycles: Cycles,
    /// The map to the units of everything here.
    pub scale: Scale,
    /// The series, with NaN for gaps.
    pub values: Vec<f32>,
    /// The steps that are not gaps.
    pub observed: Vec<usize>,
    range: (f32, f32),
    bases: Bases,
    states: Vec<State>,
}

impl Recalls {
    /// Runs every recall along a series that has at least one value.
    pub fn new(series: &[f64], cycles: Cycles) -> Self {
        let scale = Scale::of(series);
        let values: Vec<f32> = series.iter().map(|&value| scale.encode(value)).collect();
        let observed = (0..values.len()).filter(|&step| values[step].is_finite()).collect();
        let range = values.iter().fold((f32::MAX, 0.0f32), |(a, b), &y| (a.min(y), b.max(y)));
        let bases = Bases::new(&values, cycles);
        let states = dispatch!(Level::new(), simd => filter(simd, &values, &bases, cycles));
        Self { cycles, scale, values, observed, range, bases, states }
    }

    /// Prepares to forecast so many steps ahead, from 1.
    #[inline(always)]
    pub fn lead<S: Simd>(&self, simd: S, steps: usize) -> Lead {
        let (low, high) = self.range;
        let reach = reach(steps, self.values.len()) * (high - low);
        Lead {
            steps,
            lags: self.bases.lags(steps),
            damped_steps: trend::damped_steps(simd, self.cycles, steps),
            limits: ((low - reach).max(0.0), high + reach),
        }
    }

    /// Each recall's forecast from the values up to `origin`. It is NaN where data is lacking.
    #[inline(always)]
    pub fn forecast<S: Simd>(&self, simd: S, origin: usize, lead: &Lead) -> Grid {
        let bases = self.bases.at(origin, origin + lead.steps, &lead.lags);
        let State { corrections, trends } = &self.states[origin];
        let mut grid = Grid::default();
        for (row, correction) in corrections.iter().enumerate() {
            grid[row].store(correction::apply(row, bases.load(simd), correction.load(simd)));
        }
        for (row, trend) in trends.iter().enumerate() {
            let base = bases.0[TREND_BASES[row] as usize];
            grid[CORRECTIONS + row].store(trend.forecast(lead.damped_steps.load(simd)) * base);
        }
        for row in &mut grid {
            let value = row.load(simd);
            row.store(value.is_nan().select(value, value.max(lead.limits.0).min(lead.limits.1)));
        }
        grid
    }

    /// The level after a step, with the short cycle taken out.
    pub fn level(&self, step: usize) -> f32 {
        let levels = &self.states[step].corrections[correction::LEVEL].0;
        let adjusted = levels[Base::SlowIndex as usize];
        if adjusted.is_nan() { levels[Base::Constant as usize] } else { adjusted }
    }

    /// A base's value before any correction, if it is a value and not an index.
    pub fn uncorrected(&self, base: Base, origin: usize, steps: usize) -> Option<f32> {
        let bases = self.bases.at(origin, origin + steps, &self.bases.lags(steps));
        (!base.is_index()).then_some(bases.0[base as usize])
    }

    /// The past steps that a base mostly rests on, the latest first.
    pub fn sources(&self, base: Base, origin: usize, steps: usize) -> Vec<usize> {
        let sources = self.bases.sources(base, origin, origin + steps).into_iter();
        sources.filter(|&step| self.values[step].is_finite()).collect()
    }
}

/// The state after each step.
#[inline(always)]
fn filter<S: Simd>(simd: S, values: &[f32], bases: &Bases, cycles: Cycles) -> Vec<State> {
    let lags = bases.lags(1);
    let mut corrections = Corrections::new(simd, cycles);
    let mut trends = [TrendFilter::new(simd, cycles); TREND_BASES.len()];
    let mut states = Vec::with_capacity(values.len());
    for (step, &value) in values.iter().enumerate() {
        let expected = step.checked_sub(1).map_or(base::AT_START, |at| bases.at(at, step, &lags));
        let weights = corrections.update(expected.load(simd), value);
        let mut state = State { corrections: corrections.state(), trends: Default::default() };
        for (row, trend) in trends.iter_mut().enumerate() {
            let lane = TREND_BASES[row] as usize;
            state.trends[row] = trend.update(value / expected.0[lane], weights.0[lane]);
        }
        states.push(state);
    }
    states
}

/// The same number in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Vector<S> {
    Vector::splat(simd, value)
}
