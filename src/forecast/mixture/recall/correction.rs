//! The corrections: how the latest values ran against each base.

use fearless_simd::prelude::*;

use super::{Base, Cycles, splat};
use crate::math::lanes::{Lanes, Vector};

/// The ratios Σ value / Σ base, each with its own memory. The first is over the whole history for
/// an index, and is 1 for a base that is a value already.
const RATIOS: usize = 5;
/// The row of the ratio with a memory of three steps.
pub const LEVEL: usize = 2;
/// The row of the median of the last five ratios, which one outlier cannot move.
const MEDIAN: usize = RATIOS;
/// The first row of the running Huber means of the ratios, which are near their median over a longer time.
const HUBER: usize = RATIOS + 1;
/// The memory of each, in windows.
const HUBER_MEMORIES: [f32; 2] = [1.4, 12.0];
/// The row of the mean difference.
const DIFFERENCE: usize = HUBER + HUBER_MEMORIES.len();
/// The number of corrections.
pub const CORRECTIONS: usize = DIFFERENCE + 1;
/// A step whose base is under this share of its usual size, such as an hour of the night, says
/// less about the level, in proportion.
const FULL_WEIGHT: f32 = 0.4;

/// A base with the correction of a row.
#[inline(always)]
pub fn apply<S: Simd>(row: usize, base: Vector<S>, correction: Vector<S>) -> Vector<S> {
    if row == DIFFERENCE { base + correction } else { base * correction }
}

/// The running state of every correction, with a lane for each base.
pub struct Corrections<S: Simd> {
    rates: [f32; RATIOS],
    /// The sum of the steps' weights so far.
    count: Vector<S>,
    usual_base: Vector<S>,
    /// For each ratio, the running means of the value and of the base.
    means: [(Vector<S>, Vector<S>); RATIOS],
    latest_ratios: [Vector<S>; 5],
    /// Each Huber mean, and the mean distance of the ratios from it.
    hubers: [(Vector<S>, Vector<S>); HUBER_MEMORIES.len()],
    difference: Vector<S>,
    is_index: Vector<S>,
}

impl<S: Simd> Corrections<S> {
    #[inline(always)]
    pub fn new(simd: S, cycles: Cycles) -> Self {
        let (zero, window) = (splat(simd, 0.0), cycles.window() as f32);
        Self {
            rates: [0.0, 1.0, 1.0 / 3.0, 1.0 / window, 0.25 / window],
            count: zero,
            usual_base: zero,
            means: [(zero, zero); RATIOS],
            latest_ratios: [zero; 5],
            hubers: [(zero, zero); HUBER_MEMORIES.len()],
            difference: zero,
            is_index: Lanes(Base::ALL.map(|base| f32::from(base.is_index()))).load(simd),
        }
    }

    /// Takes in a value and what each base expected of it. Returns the step's weight for each.
    #[inline(always)]
    pub fn update(&mut self, base: Vector<S>, value: f32) -> Lanes {
        let mut weights = Lanes::default();
        if value.is_nan() {
            return weights;
        }
        let (zero, value) = (splat(base.simd, 0.0), splat(base.simd, value));
        let is_known = base.simd_ge(0.0);
        let base = is_known.select(base, zero);
        self.usual_base += (base - self.usual_base) * self.rates[3];
        let weight = (base / self.usual_base.mul_add(FULL_WEIGHT, 1e-12)).min(1.0);
        let is_first = self.count.simd_eq(0.0);
        self.count += weight;
        let plain_rate = weight / self.count.max(1e-12);
        for (&rate, (values, bases)) in self.rates.iter().zip(&mut self.means) {
            let rate = (weight * rate).max(plain_rate);
            *values += (value - *values) * rate;
            *bases += (base - *bases) * rate;
        }
        let ratio = self.means[1].0 / self.means[1].1.max(1e-12);
        let moves = weight.simd_gt(0.5);
        let mut newer = ratio;
        for slot in &mut self.latest_ratios {
            (*slot, newer) = (is_first.select(ratio, moves.select(newer, *slot)), *slot);
        }
        for ((centre, spread), memory) in self.hubers.iter_mut().zip(HUBER_MEMORIES) {
            let distance = ratio - *centre;
            let rate = (weight * (self.rates[3] / memory)).max(plain_rate);
            *spread += (is_first.select(zero, distance.abs()) - *spread) * rate;
            let clipped = distance.min(*spread * 0.7).max(*spread * -0.7);
            *centre = is_first.select(ratio, clipped.mul_add(rate * 1.4, *centre).max(0.0));
        }
        self.difference += is_known.select(value - base - self.difference, zero) * (1.0 / 1.5);
        weights.store(weight);
        weights
    }

    /// The corrections as they stand. One that has seen nothing is NaN.
    #[inline(always)]
    pub fn state(&self) -> [Lanes; CORRECTIONS] {
        let simd = self.count.simd;
        let (missing, has_begun) = (splat(simd, f32::NAN), self.count.simd_gt(0.0));
        let is_index = self.is_index.simd_gt(0.0);
        let mut state = [Lanes::default(); CORRECTIONS];
        for (ratio, &(values, bases)) in state.iter_mut().zip(&self.means) {
            ratio.store(has_begun.select(values / bases.max(1e-12), missing));
        }
        state[0].store(is_index.select(state[0].load(simd), splat(simd, 1.0)));
        let [a, b, c, d, e] = self.latest_ratios;
        let (f, g) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
        state[MEDIAN].store(has_begun.select(e.min(f).max(e.max(f).min(g)), missing));
        for (row, (centre, _)) in state[HUBER..].iter_mut().zip(self.hubers) {
            row.store(has_begun.select(centre, missing));
        }
        state[DIFFERENCE].store((has_begun & !is_index).select(self.difference, missing));
        state
    }
}
