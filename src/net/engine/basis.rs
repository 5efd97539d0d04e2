//! Learning in one basis while computing in another.
//!
//! The default method learns weights for centred inputs, and for ramps that are all on below a
//! number's value. Those inputs are dense. Any function of them is also a function of a few sparse
//! inputs: a level's own unit, or the two knots around a number. So patterns pass through the
//! sparse weights, which are worked out from the learned ones once a batch.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::pack::Pair;
use crate::math::lanes::Vector;

/// The input units of one column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// The column, among the inputs.
    pub input: usize,
    /// The first of its units.
    pub start: usize,
    /// Each unit's share of the column's activity in training.
    pub shares: Vec<f32>,
    /// For a number, each unit's knot. The first learned weight is then that of the z-score, and
    /// each other is that of the ramp which rises to its knot. Empty for levels.
    pub knots: Vec<Knot>,
    /// 1 if the outputs must never fall as the number rises, -1 if they must never rise, or else 0.
    pub direction: f32,
    /// For each learned weight, the number of training rows that bear on it.
    pub support: Vec<f32>,
}

/// One of the values between which a number's effect is a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    /// Its z-score.
    pub score: f32,
    /// The height of the ramp that rises to it; zero for the first knot, which has none.
    pub height: f32,
}

impl Block {
    /// Its cells, among those of all input units.
    pub(super) fn cells(&self, width: usize) -> Range<usize> {
        self.start * width..(self.start + self.shares.len()) * width
    }

    /// Turns the learned weights in `cells` into those of the sparse units, times the `gate`.
    #[inline(always)]
    pub(super) fn expand<S: Simd>(&self, simd: S, cells: &mut [Pair], width: usize, gate: f32) {
        let cells = &mut cells[self.cells(width)];
        for at in 0..width {
            let (slope, zero) = (cells[at].weights.load(simd), Vector::splat(simd, 0.0));
            let (mut ramps, mut mean) = (zero, zero);
            for (unit, &share) in self.shares.iter().enumerate() {
                let weights = &mut cells[unit * width + at].weights;
                if let Some(knot) = self.knots.get(unit) {
                    ramps = weights.load(simd).mul_add(knot.height, ramps);
                    weights.store(slope.mul_add(knot.score, ramps));
                }
                mean = weights.load(simd).mul_add(share, mean);
            }
            for unit in 0..self.shares.len() {
                let weights = &mut cells[unit * width + at].weights;
                weights.store((weights.load(simd) - mean) * gate);
            }
        }
    }

    /// Turns the sparse units' gradients into those of the learned weights: the transpose of
    /// [`expand`](Self::expand).
    #[inline(always)]
    pub(super) fn pull_back<S: Simd>(&self, simd: S, cells: &mut [Pair], width: usize, gate: f32) {
        let cells = &mut cells[self.cells(width)];
        for at in 0..width {
            let zero = Vector::splat(simd, 0.0);
            let (mut total, mut above, mut slope) = (zero, zero, zero);
            for unit in 0..self.shares.len() {
                total += cells[unit * width + at].changes.load(simd);
            }
            for (unit, &share) in self.shares.iter().enumerate().rev() {
                let changes = &mut cells[unit * width + at].changes;
                changes.store(total.mul_add(-share, changes.load(simd)) * gate);
                if let Some(knot) = self.knots.get(unit) {
                    slope = changes.load(simd).mul_add(knot.score, slope);
                    above += changes.load(simd);
                    changes.store(if unit == 0 { slope } else { above * knot.height });
                }
            }
        }
    }

    /// A block whose units were active in so many training rows each.
    pub fn new(input: usize, start: usize, counts: &[f64], knots: Vec<Knot>) -> Self {
        let sum = |counts: &[f64]| counts.iter().sum::<f64>();
        let total = sum(counts);
        let support = |unit: usize| match unit {
            _ if knots.is_empty() => counts[unit],
            // A slope rests on the rows that differ from the commonest value, and a ramp on those on
            // its emptier side.
            0 => total - counts.iter().copied().fold(0.0, f64::max),
            _ => sum(&counts[..unit]).min(sum(&counts[unit..])),
        } as f32;
        let support = (0..counts.len()).map(support).collect();
        let shares = counts.iter().map(|count| (count / total.max(1.0)) as f32).collect();
        Self { input, start, shares, knots, direction: 0.0, support }
    }
}
