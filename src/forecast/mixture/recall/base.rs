//! The bases: what the past says of a target's time, before any correction for how things stand now.
//!
//! A base is a statistic over a chain of steps, such as every Friday. Its state at a step covers
//! the chain up to there, so a forecast reads the last link of the target's chain before the origin.

use super::Cycles;
use crate::math::lanes::{LANES, Lanes};

/// A statistic of the past. An index is a ratio to the mean of the cycle before, and has no units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The number 1, whose correction is the level.
    Constant,
    /// The last value at the same phase of the short cycle.
    Last,
    /// The median of the last three.
    MedianOf3,
    /// The median of the last seven.
    MedianOf7,
    /// Their mean, with a long memory and with outliers clipped.
    Mean,
    /// The seasonal index of the short cycle, with a memory of about three cycles.
    Index,
    /// The same, with a long memory, and with outliers clipped.
    SlowIndex,
    /// The median of the last five indices.
    MedianIndex,
    /// The last value at the same phase of the long cycle.
    LongLast,
    /// The median of the last three.
    LongMedianOf3,
    /// The median of the last six.
    LongMedianOf6,
    /// The seasonal index of the long cycle.
    LongIndex,
    /// The same, with a long memory, and with outliers clipped.
    LongSlowIndex,
    /// That index, smoothed over the nearest steps at the same phase of the short cycle. Within
    /// days, it is the index of the same time on working days, or at weekends.
    Neighbours,
    /// The median of that index over a narrow window, times the slow index of the short cycle.
    NarrowWindow,
    /// The same with a mean, over a wide window. Within days, it is [`Self::Neighbours`] with a
    /// memory of about one day.
    WideWindow,
}

use Base::*;

impl Base {
    /// Each lane's base.
    #[rustfmt::skip]
    pub const ALL: [Self; LANES] = [
        Constant, Last, MedianOf3, MedianOf7, Mean, Index, SlowIndex, MedianIndex, LongLast,
        LongMedianOf3, LongMedianOf6, LongIndex, LongSlowIndex, Neighbours, NarrowWindow, WideWindow,
    ];

    /// Whether it is a ratio, which its correction turns into a value.
    pub const fn is_index(self) -> bool {
        !matches!(
            self,
            Last | MedianOf3 | MedianOf7 | Mean | LongLast | LongMedianOf3 | LongMedianOf6
        )
    }

    /// Whether its chain follows the long cycle.
    pub const fn is_long(self) -> bool {
        self as usize >= LongLast as usize
    }

    /// The number of links that it mostly rests on.
    pub const fn links(self) -> usize {
        match self {
            Last | LongLast => 1,
            MedianOf3 | LongMedianOf3 | Constant => 3,
            Index | LongIndex | Neighbours | WideWindow => 4,
            MedianIndex | NarrowWindow => 5,
            LongMedianOf6 => 6,
            MedianOf7 => 7,
            Mean | SlowIndex | LongSlowIndex => 12,
        }
    }
}

/// Before the first value, only the constant is known.
pub const AT_START: Lanes = {
    let mut lanes = [f32::NAN; LANES];
    lanes[Constant as usize] = 1.0;
    Lanes(lanes)
};

/// For each base, how far before a target its chain is read.
pub type Lags = [usize; LANES];

/// The state of every base at every step.
pub struct Bases {
    cycles: Cycles,
    states: Vec<Lanes>,
}

impl Bases {
    pub fn new(values: &[f32], cycles: Cycles) -> Self {
        let Cycles { short, long, .. } = cycles;
        let mut bases = Self { cycles, states: vec![AT_START; values.len()] };
        bases.fill_medians(values, short, &[Last, MedianOf3, MedianOf7]);
        bases.fill_mean(values, Mean, 0.05, 0);
        if short == 1 {
            return bases;
        }
        let mut indices = seasonal_indices(values, short);
        bases.fill_mean(&indices, Index, 0.35, short);
        bases.fill_mean(&indices, SlowIndex, 0.06, short);
        bases.fill_medians(&indices, short, &[MedianIndex]);
        if long > short {
            indices = seasonal_indices(values, long);
            bases.fill_medians(values, long, &[LongLast, LongMedianOf3, LongMedianOf6]);
            bases.fill_mean(&indices, LongIndex, 0.15, long);
        }
        bases.fill_mean(&indices, LongSlowIndex, 0.03, long);
        for base in [Neighbours, NarrowWindow, WideWindow] {
            match bases.window(base) {
                _ if bases.follows_day_type(base) => {
                    bases.fill_mean(&indices, base, if base == Neighbours { 0.15 } else { 0.8 }, 0);
                }
                (0, _) => {}
                (reach, stride) => {
                    let means = window_means(&indices, reach, stride);
                    match base {
                        NarrowWindow => bases.fill_medians(&means, long, &[base]),
                        _ => bases.fill_mean(&means, base, 0.15, long),
                    }
                }
            }
        }
        bases
    }

    /// How far a base's window reaches to either side of each link, and the stride within it.
    fn window(&self, base: Base) -> (usize, usize) {
        let Cycles { short, long, .. } = self.cycles;
        let has_days = self.cycles.is_within_days();
        match base {
            Neighbours if has_days => (0, 1),
            NarrowWindow if has_days => (short / 2, 1),
            WideWindow if has_days => (0, 1),
            Neighbours if long > short => (2 * short, short),
            // An odd number of whole short cycles, so that none of their phases counts twice.
            NarrowWindow if long > short => (3 * short / 2, 1),
            WideWindow if long > short => (7 * short / 2, 1),
            Neighbours => (long.div_ceil(52) * usize::from(long > 6), 1),
            NarrowWindow => (long / 24, 1),
            WideWindow => (long / 9 * usize::from(long > 12), 1),
            _ => (0, 1),
        }
    }

    fn period(&self, base: Base) -> usize {
        if base.is_long() && !self.follows_day_type(base) {
            self.cycles.long
        } else {
            self.cycles.short
        }
    }

    fn follows_day_type(&self, base: Base) -> bool {
        matches!(base, Neighbours | WideWindow) && self.cycles.is_within_days()
    }

    /// The latest step, `step` or a whole number of days before it, that is at a weekend if and
    /// only if `target` is.
    fn same_day_type(&self, step: usize, target: usize) -> Option<usize> {
        let Cycles { short, long, start_in_week } = self.cycles;
        let is_weekend = |step: usize| (step + start_in_week) % long >= 5 * short;
        let mut days = std::iter::successors(Some(step), |step| step.checked_sub(short));
        days.find(|&step| is_weekend(step) == is_weekend(target))
    }

    /// The link before `step` in a base's chain.
    fn previous(&self, base: Base, step: usize) -> Option<usize> {
        let before = step.checked_sub(self.period(base))?;
        if self.follows_day_type(base) { self.same_day_type(before, step) } else { Some(before) }
    }

    /// Fills in the medians of the last few links, for bases in ascending order of that number.
    fn fill_medians(&mut self, values: &[f32], period: usize, bases: &[Base]) {
        for phase in 0..period.min(values.len()) {
            let (mut latest, mut count) = ([f32::NAN; 7], 0);
            for step in (phase..values.len()).step_by(period) {
                if values[step].is_finite() {
                    latest.copy_within(..6, 1);
                    (latest[0], count) = (values[step], (count + 1).min(7));
                }
                // An insertion sort, which has each base's links in order on its way.
                let (mut sorted, mut done) = (latest, 1);
                for &base in bases.iter().filter(|_| count > 0) {
                    let links = base.links().min(count);
                    for end in done..links {
                        for at in (0..end).rev() {
                            let (a, b) = (sorted[at], sorted[at + 1]);
                            (sorted[at], sorted[at + 1]) = if a < b { (a, b) } else { (b, a) };
                        }
                    }
                    done = links;
                    let median = (sorted[(links - 1) / 2] + sorted[links / 2]) / 2.0;
                    self.states[step].0[base as usize] = median;
                }
            }
        }
    }

    /// Fills in a mean along each chain, which is plain at first and then forgets at `rate`.
    /// The first `rough` steps count for less: their indices have the trend mixed in.
    fn fill_mean(&mut self, values: &[f32], base: Base, rate: f32, rough: usize) {
        /// A mean that forgets this slowly clips a change at so many times the mean change.
        const CLIPPED: (f32, f32) = (0.2, 2.0);
        let (mut weights, mut typical, mut changes) = (vec![0.0f32; values.len()], 0.0, 0.0f32);
        for (step, &value) in values.iter().enumerate() {
            let link = self.previous(base, step);
            let (mut mean, mut weight) =
                link.map_or((f32::NAN, 0.0), |at| (self.states[at].0[base as usize], weights[at]));
            if value.is_finite() {
                let own = if step < rough { 0.5 } else { 1.0 };
                let mut change = value - mean;
                if rate < CLIPPED.0 && weight > 0.0 {
                    changes += 1.0;
                    typical += (change.abs() - typical) * changes.recip().max(0.01);
                    if weight > 2.0 {
                        change = change.clamp(-CLIPPED.1 * typical, CLIPPED.1 * typical);
                    }
                }
                mean = if weight > 0.0 {
                    mean + change * rate.max(own / (weight + own))
                } else {
                    value
                };
                weight += own;
            }
            (self.states[step].0[base as usize], weights[step]) = (mean, weight);
        }
    }

    /// The lags for a target so many steps ahead. A window must end by the origin, too.
    pub fn lags(&self, lead: usize) -> Lags {
        Base::ALL.map(|base| (lead + self.window(base).0).next_multiple_of(self.period(base)))
    }

    /// Each base for a target, from the values up to an origin.
    #[inline(always)]
    pub fn at(&self, origin: usize, target: usize, lags: &Lags) -> Lanes {
        let Cycles { short, long, .. } = self.cycles;
        let mut bases = AT_START.0;
        for lane in 1..LANES {
            if let Some(state) = self.states.get(target.wrapping_sub(lags[lane])) {
                bases[lane] = state.0[lane];
            }
        }
        if long > short {
            bases[NarrowWindow as usize] *= bases[SlowIndex as usize];
            bases[WideWindow as usize] *= bases[SlowIndex as usize];
        }
        if self.cycles.is_within_days() {
            // The indices of the first week are known only once it is over.
            let day = target.checked_sub(lags[Neighbours as usize]).filter(|_| origin + 1 >= long);
            let link = day.and_then(|day| self.same_day_type(day, target));
            for lane in [Neighbours as usize, WideWindow as usize] {
                bases[lane] = link.map_or(f32::NAN, |at| self.states[at].0[lane]);
            }
        }
        Lanes(bases)
    }

    /// The latest links of a target's chain, each with its window.
    pub fn sources(&self, base: Base, origin: usize, target: usize) -> Vec<usize> {
        if base == Constant {
            return (0..=origin).rev().take(self.cycles.window()).collect();
        }
        let (reach, stride) = self.window(base);
        let chain = std::iter::successors(Some(target), |&step| self.previous(base, step));
        let links = chain.filter(|link| link + reach <= origin).take(base.links());
        links.flat_map(|at| (at.saturating_sub(reach)..=at + reach).rev().step_by(stride)).collect()
    }
}

/// Each value over the mean of the cycle that it ends. The first cycle has its own mean.
fn seasonal_indices(values: &[f32], period: usize) -> Vec<f32> {
    let sums = running_sums(values, 1);
    let index = |(step, &value): (usize, &f32)| {
        let end = (step + 1).max(period);
        let Some(&(sum, count)) = sums.get(end) else { return f32::NAN };
        let mean = (sum - sums[end - period].0) / (count - sums[end - period].1);
        if mean > 1e-9 { value / mean as f32 } else { f32::NAN }
    };
    values.iter().enumerate().map(index).collect()
}

/// The mean of every `stride`th value within `reach` of each step. It is taken over square roots,
/// so that a spike counts for less.
fn window_means(values: &[f32], reach: usize, stride: usize) -> Vec<f32> {
    let sums = running_sums(&Vec::from_iter(values.iter().map(|value| value.sqrt())), stride);
    let mean = |step: usize| {
        let Some(&(sum, count)) = sums.get(step + reach + stride) else { return f32::NAN };
        let before = step.checked_sub(reach).map_or((0.0, 0.0), |first| sums[first]);
        ((sum - before.0) / (count - before.1)).powi(2) as f32
    };
    (0..values.len()).map(mean).collect()
}

/// At each step, the sum and the count of the known values a whole number of strides before it.
fn running_sums(values: &[f32], stride: usize) -> Vec<(f64, f64)> {
    let mut sums = vec![(0.0, 0.0); values.len() + stride];
    for (step, &value) in values.iter().enumerate() {
        let (sum, count) = sums[step];
        sums[step + stride] =
            if value.is_finite() { (sum + f64::from(value), count + 1.0) } else { (sum, count) };
    }
    sums
}
