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
    /// gradients. Both lists hold the block's cells, `width` for each unit. Of those it takes `N`,
    /// from `at` on.
    #[inline(always)]
    pub(super) fn expand<S: Simd, const N: usize>(
        &self,
        simd: S,
        (learned, cells): (&[Moments], &mut [Pair]),
        (at, width): (usize, usize),
        gate: f32,
    ) {
        let units = || learned.chunks_exact(width).map(|unit| &unit[at..][..N]);
        let mut sums = [Vector::splat(simd, 0.0); N];
        for (own, &mean) in units().zip(&self.means) {
            for at in 0..N {
                sums[at] = own[at].weights.load(simd).mul_add(-mean, sums[at]);
            }
        }
        let cells = units().zip(cells.chunks_exact_mut(width).map(|unit| &mut unit[at..][..N]));
        if self.knots.is_empty() {
            for (own, cells) in cells {
                for at in 0..N {
                    cells[at].restart((own[at].weights.load(simd) + sums[at]) * gate);
                }
            }
        } else {
            let slopes = &learned[at..][..N];
            for ((own, cells), knot) in cells.zip(&self.knots) {
                for at in 0..N {
                    sums[at] = own[at].weights.load(simd).mul_add(knot.height, sums[at]);
                    cells[at].restart(
                        slopes[at].weights.load(simd).mul_add(knot.score, sums[at]) * gate,
                    );
                }
            }
        }
    }

    /// Gives `learn` each learned weight with its gradient and its gain, from the gradients of the
    /// sparse units: the transpose of [`expand`](Self::expand), without its gate.
    #[inline(always)]
    pub(super) fn pull_back<S: Simd, const N: usize>(
        &self,
        simd: S,
        (learned, cells): (&mut [Moments], &[Pair]),
        (at, width): (usize, usize),
        mut learn: impl FnMut(&mut Moments, Vector<S>, f32),
    ) {
        let cells = || cells.chunks_exact(width).map(|unit| &unit[at..][..N]);
        let [mut totals, mut above, mut slopes] = [[Vector::splat(simd, 0.0); N]; 3];
        for cells in cells() {
            for at in 0..N {
                totals[at] += cells[at].changes.load(simd);
            }
        }
        let learned = learned.chunks_exact_mut(width).map(|unit| &mut unit[at..][..N]);
        let units = learned.zip(cells()).zip(self.means.iter().zip(&self.gains));
        for (unit, ((learned, cells), (&mean, &gain))) in units.enumerate().rev() {
            let knot = self.knots.get(unit).copied();
            for at in 0..N {
                let mut gradient = cells[at].changes.load(simd);
                if let Some(knot) = knot {
                    slopes[at] = gradient.mul_add(knot.score, slopes[at]);
                    above[at] += gradient;
                    gradient = if unit == 0 { slopes[at] } else { above[at] * knot.height };
                }
                if gain > 0.0 {
                    learn(&mut learned[at], totals[at].mul_add(-mean, gradient), gain);
                }
            }
        }
    }
}
