//! Trends: Kalman filters of the local linear trend model, on a series divided by a base.

use fearless_simd::prelude::*;

use super::{Base, Cycles, splat};
use crate::math::lanes::{LANES, Lanes, Vector, exp, ln};

/// The bases that come with trends.
pub const TREND_BASES: [Base; 2] = [Base::Constant, Base::SlowIndex];

const NEVER: f32 = 1e4;
/// For each lane: the level's gain; the slope's memory and the time in which it dies away, both in
/// cycles; and whether it grows by a percentage.
const VARIANTS: [(f32, f32, f32, bool); LANES] = [
    (1.0, NEVER, NEVER, false),
    (1.0, 3.0, NEVER, false),
    (1.0, 1.0, 3.0, false),
    (0.9, 0.3, 1.0, false),
    (0.5, NEVER, NEVER, false),
    (0.5, 3.0, 6.0, false),
    (0.5, 0.7, 1.5, false),
    (0.2, NEVER, NEVER, false),
    (0.2, 2.0, 3.0, false),
    (0.07, 4.0, NEVER, false),
    (0.02, NEVER, NEVER, false),
    (1.0, NEVER, NEVER, true),
    (1.0, 1.5, 5.0, true),
    (0.5, NEVER, NEVER, true),
    (0.3, 2.0, 5.0, true),
    (0.1, NEVER, NEVER, true),
];

/// The number of steps that a slope's times are counted in.
fn cycle(cycles: Cycles) -> f32 {
    if cycles.short == 1 { 3.0 } else { cycles.short.max(6) as f32 }
}

#[inline(always)]
fn is_geometric<S: Simd>(simd: S) -> fearless_simd::mask32x16<S> {
    const FLAGS: Lanes = {
        let (mut flags, mut lane) = ([0.0; LANES], 0);
        while lane < LANES {
            flags[lane] = VARIANTS[lane].3 as u8 as f32;
            lane += 1;
        }
        Lanes(flags)
    };
    FLAGS.load(simd).simd_gt(0.0)
}

/// The number of steps' worth of slope that each variant adds over a lead.
#[inline(always)]
pub fn damped_steps<S: Simd>(simd: S, cycles: Cycles, lead: usize) -> Lanes {
    let life = Lanes(VARIANTS.map(|variant| variant.2)).load(simd);
    let (steps, lead) = (life * cycle(cycles), splat(simd, lead as f32));
    let mut damped = Lanes::default();
    damped.store(life.simd_lt(NEVER).select(steps - steps * exp(-lead / steps), lead));
    damped
}

/// Each variant's level and slope. They are NaN until there have been three values.
#[derive(Clone, Copy, Default)]
pub struct Trend {
    level: Lanes,
    slope: Lanes,
}

impl Trend {
    #[inline(always)]
    pub fn forecast<S: Simd>(&self, steps: Vector<S>) -> Vector<S> {
        let line = self.slope.load(steps.simd).mul_add(steps, self.level.load(steps.simd));
        (is_geometric(steps.simd) & !line.is_nan()).select(exp(line), line)
    }
}

/// The filters of all variants.
#[derive(Clone, Copy)]
pub struct TrendFilter<S: Simd> {
    /// The variances of the level's step, the slope's step and the observation.
    noise: [Vector<S>; 3],
    level: Vector<S>,
    slope: Vector<S>,
    /// The level's variance, its covariance with the slope, and the slope's variance.
    covariance: [Vector<S>; 3],
    count: Vector<S>,
}

impl<S: Simd> TrendFilter<S> {
    #[inline(always)]
    pub fn new(simd: S, cycles: Cycles) -> Self {
        let gain = Lanes(VARIANTS.map(|variant| variant.0)).load(simd);
        let memory = Lanes(VARIANTS.map(|variant| variant.1)).load(simd) * cycle(cycles);
        let zero = splat(simd, 0.0);
        // With these variances, the level's gain settles at `gain`, and the slope's at 1 / `memory`.
        let noise = [gain * gain, gain * gain / (memory * memory), -gain + 1.001];
        Self { noise, level: zero, slope: zero, covariance: [zero; 3], count: zero }
    }

    /// Moves on one step, and takes in a value with a weight from 0 to 1.
    #[inline(always)]
    pub fn update(&mut self, value: f32, weight: f32) -> Trend {
        let simd = self.level.simd;
        let [mut level_variance, mut covariance, mut slope_variance] = self.covariance;
        self.level += self.slope;
        level_variance += covariance * 2.0 + slope_variance + self.noise[0];
        covariance += slope_variance;
        slope_variance += self.noise[1];

        if weight > 0.1 {
            let (zero, value) = (splat(simd, 0.0), splat(simd, value));
            let is_seen = !is_geometric(simd) | value.simd_gt(0.0);
            let value = is_geometric(simd).select(ln(value), value);
            let total = level_variance + self.noise[2] / weight + (1.0 - weight);
            let error = is_seen.select(value - self.level, zero);
            let level_gain = is_seen.select(level_variance / total, zero);
            let slope_gain = is_seen.select(covariance / total, zero);
            // The first value sets the level, and leaves the slope at zero with a wide prior.
            let is_first = self.count.simd_eq(0.0);
            self.level = is_first.select(value, error.mul_add(level_gain, self.level));
            self.slope = is_first.select(zero, error.mul_add(slope_gain, self.slope));
            slope_variance =
                is_first.select(splat(simd, 10.0), slope_variance - slope_gain * covariance);
            covariance = is_first.select(zero, covariance - level_gain * covariance);
            level_variance =
                is_first.select(self.noise[2], level_variance - level_gain * level_variance);
            self.count += is_seen.select(splat(simd, 1.0), zero);
        }
        self.covariance = [level_variance, covariance, slope_variance];

        let mut trend = Trend::default();
        trend.level.store(self.count.simd_ge(3.0).select(self.level, splat(simd, f32::NAN)));
        trend.slope.store(self.slope);
        trend
    }
}
