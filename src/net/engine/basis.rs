//! Learning in one basis while computing in another.
//!
//! The default method learns weights for centred inputs, and for ramps that are all on below a
//! number's value. Those inputs are dense. Any function of them is also a function of a few sparse
//! inputs: a level's own unit, or the two knots around a number. So patterns pass through the
//! sparse weights, which are worked out from the learned ones once a batch.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::pack::Pair;
use crate::math::adam::Moments;
use crate::math::lanes::Vector;

/// A weight that this many rows bear on learns at half the rate. Adam would otherwise move the
/// weight of a rare level or value as fast as any other, and fit it to those rows' noise.
const HALF_SUPPORT: f64 = 10.0;

/// The input units of one column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// The column, among the inputs.
    pub input: usize,
    /// The first of its units.
    pub start: usize,
    /// For each learned weight, the mean of its input in training, which centring takes away.
    pub means: Vec<f32>,
    /// For a number, each unit's knot. The first learned weight is then that of the z-score, and
    /// each other is that of the ramp which rises to its knot. Empty for levels.
    pub knots: Vec<Knot>,
    /// 1 if the outputs must never fall as the number rises, -1 if they must never rise, or else 0.
    pub direction: f32,
    /// For each learned weight, the share of the rate that it learns at.
    pub gains: Vec<f32>,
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
    /// A block whose units were active in so many training rows each.
    pub fn new(input: usize, start: usize, counts: &[f64], knots: Vec<Knot>) -> Self {
        let total = counts.iter().sum::<f64>().max(1.0);
        let sum = |unit: usize| match unit {
            _ if knots.is_empty() => counts[unit],
            0 => knots.iter().zip(counts).map(|(knot, count)| f64::from(knot.score) * count).sum(),
            _ => f64::from(knots[unit].height) * counts[unit..].iter().sum::<f64>(),
        };
        let means = (0..counts.len()).map(|unit| (sum(unit) / total) as f32).collect();
        // A slope rests on the rows that differ from the commonest value, and a ramp on those on its
        // emptier side.
        let support = |unit: usize| match unit {
            _ if knots.is_empty() => counts[unit],
            0 => total - counts.iter().copied().fold(0.0, f64::max),
            _ => counts[..unit].iter().sum::<f64>().min(counts[unit..].iter().sum()),
        };
        let gains = (0..counts.len())
            .map(support)
            .map(|rows| (rows / (rows + HALF_SUPPORT)) as f32)
            .collect();
        Self { input, start, means, knots, direction: 0.0, gains }
    }

    /// Its units, among all input units.
    pub fn units(&self) -> Range<usize> {
        self.start..self.start + self.means.len()
    }

    /// Its cells, among those of all input units.
    pub(super) fn cells(&self, width: usize) -> Range<usize> {
        self.start * width..self.units().end * width
    }

    /// Sets the sparse units' weights from the `learned` ones, times the `gate`, and clears their
    /// gradients. Both lists hold the block's cells, `width` for each unit, and `at` is one of those.
    #[inline(always)]
    pub(super) fn expand<S: Simd>(
        &self,
        simd: S,
        (learned, cells): (&[Moments], &mut [Pair]),
        (at, width): (usize, usize),
        gate: f32,
    ) {
        let units = || learned.chunks_exact(width).map(|unit| &unit[at].weights);
        let mut sum = Vector::splat(simd, 0.0);
        for (own, &mean) in units().zip(&self.means) {
            sum = own.load(simd).mul_add(-mean, sum);
        }
        let cells = units().zip(cells.chunks_exact_mut(width));
        if self.knots.is_empty() {
            for (own, cells) in cells {
                cells[at].restart((own.load(simd) + sum) * gate);
            }
        } else {
            let slope = learned[at].weights.load(simd);
            for ((own, cells), knot) in cells.zip(&self.knots) {
                sum = own.load(simd).mul_add(knot.height, sum);
                cells[at].restart(slope.mul_add(knot.score, sum) * gate);
            }
        }
    }

    /// Gives `learn` each learned weight with its gradient and its gain, from the gradients of the
    /// sparse units: the transpose of [`expand`](Self::expand), without its gate.
    #[inline(always)]
    pub(super) fn pull_back<S: Simd>(
        &self,
        simd: S,
        (learned, cells): (&mut [Moments], &[Pair]),
        (at, width): (usize, usize),
        mut learn: impl FnMut(&mut Moments, Vector<S>, f32),
    ) {
        let changes = || cells.chunks_exact(width).map(|unit| &unit[at].changes);
        let [mut total, mut above, mut slope] = [Vector::splat(simd, 0.0); 3];
        for change in changes() {
            total += change.load(simd);
        }
        let units =
            learned.chunks_exact_mut(width).zip(changes()).zip(self.means.iter().zip(&self.gains));
        for (unit, ((learned, change), (&mean, &gain))) in units.enumerate().rev() {
            let mut gradient = change.load(simd);
            if let Some(knot) = self.knots.get(unit) {
                (slope, above) = (gradient.mul_add(knot.score, slope), above + gradient);
                gradient = if unit == 0 { slope } else { above * knot.height };
            }
            if gain > 0.0 {
                learn(&mut learned[at], total.mul_add(-mean, gradient), gain);
            }
        }
    }
}
