//! Back-tests: every recall's forecasts of some past values, and the statistics of their errors.

use fearless_simd::prelude::*;

use super::recall::{Base, Grid, Lead, ROWS, Recalls, splat};
use crate::math::lanes::{Lanes, Vector};

/// Where a recall lacks data it is scored as this one, the mean of the last few values, so that
/// all are compared on the same targets.
const STAND_IN: (usize, Base) = (2, Base::Constant);

/// Each recall's errors over some targets. An error is the forecast less the actual value.
#[derive(Clone, Default)]
pub struct Backtest {
    /// Each target's value, and each recall's error on it.
    tests: Vec<(f32, Grid)>,
    /// The number of targets that each recall had data for.
    covered: Grid,
}

/// Means over a back-test's targets, for a row of recalls.
#[derive(Clone, Copy)]
pub struct Errors<S: Simd> {
    /// The mean absolute error.
    pub absolute: Vector<S>,
    /// The square of the mean square root, which an outlier moves less.
    pub robust: Vector<S>,
    /// The mean squared error.
    pub squared: Vector<S>,
    /// The mean error.
    pub bias: Vector<S>,
}

/// The errors of a weighted mean of the recalls.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub absolute: f32,
    pub robust: f32,
    pub root_mean_square: f32,
    pub bias: f32,
    /// The largest error above the actual value, and the largest below it.
    pub extremes: [f32; 2],
    /// The least and the greatest actual value.
    pub range: [f32; 2],
    /// The mean of the actual values.
    pub level: f32,
    /// The share of targets that were zero, each counted by its forecast over the mean forecast.
    pub dropouts: f32,
}

impl Backtest {
    /// Forecasts each target at this lead, leaving out gaps and those too early to have an origin.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        recalls: &Recalls,
        lead: &Lead,
        targets: impl Iterator<Item = usize>,
    ) {
        self.tests.clear();
        self.covered = Grid::default();
        for target in targets {
            let actual = recalls.values[target];
            if target < recalls.observed[0] + lead.steps || actual.is_nan() {
                continue;
            }
            let mut grid = recalls.forecast(simd, target - lead.steps, lead);
            let stand_in = splat(simd, grid[STAND_IN.0].0[STAND_IN.1 as usize]);
            for (row, covered) in grid.iter_mut().zip(&mut self.covered) {
                let (forecast, count) = (row.load(simd), covered.load(simd));
                covered.store(forecast.is_nan().select(count, count + 1.0));
                row.store(forecast.is_nan().select(stand_in, forecast) - actual);
            }
            self.tests.push((actual, grid));
        }
    }

    /// The number of targets.
    pub fn len(&self) -> usize {
        self.tests.len()
    }

    /// The number of targets that each recall of a row had data for.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, row: usize) -> Vector<S> {
        self.covered[row].load(simd)
    }

    /// A row's errors on the first `count` targets. They are zero if there are none.
    #[inline(always)]
    pub fn errors<S: Simd>(&self, simd: S, row: usize, count: usize) -> Errors<S> {
        let tests = &self.tests[..count.min(self.len())];
        let [mut absolute, mut root, mut squared, mut bias] = [splat(simd, 0.0); 4];
        for (_, errors) in tests {
            let error = errors[row].load(simd);
            absolute += error.abs();
            root += error.abs().sqrt();
            squared = error.mul_add(error, squared);
            bias += error;
        }
        let share = 1.0 / tests.len().max(1) as f32;
        let robust = root * root * (share * share);
        Errors { absolute: absolute * share, robust, squared: squared * share, bias: bias * share }
    }

    /// Each target's value, and the forecast of it by the recalls' mean under `weights`.
    #[inline(always)]
    pub fn outcomes<S: Simd>(&self, simd: S, weights: &Grid, outcomes: &mut Vec<(f32, f32)>) {
        for (actual, errors) in &self.tests {
            outcomes.push((*actual, actual + weighted_sum(simd, weights, errors)));
        }
    }

    /// The errors of the recalls' mean under `weights`. For each recall, `pulls` gains the sums that
    /// regress the mean's errors on that recall's distance from it: the numerator, and the
    /// denominator. They say how far a move towards the recall would have helped.
    #[inline(always)]
    pub fn summary<S: Simd>(&self, simd: S, weights: &Grid, pulls: &mut [Grid; 2]) -> Summary {
        let first = self.tests.first().map_or(f32::NAN, |test| test.0);
        let mut sums = Summary { range: [first; 2], ..Summary::default() };
        for (actual, errors) in &self.tests {
            let error = weighted_sum(simd, weights, errors);
            for row in 0..ROWS {
                let distance = errors[row].load(simd) - error;
                pulls[0][row].add_product(distance, splat(simd, -error));
                pulls[1][row].add_product(distance, distance);
            }
            sums.absolute += error.abs();
            sums.robust += error.abs().sqrt();
            sums.root_mean_square += error * error;
            sums.bias += error;
            sums.extremes = [sums.extremes[0].max(error), sums.extremes[1].max(-error)];
            sums.range = [sums.range[0].min(*actual), sums.range[1].max(*actual)];
            sums.level += actual;
            sums.dropouts += if *actual == 0.0 { error } else { 0.0 };
        }
        let count = self.len().max(1) as f32;
        Summary {
            absolute: sums.absolute / count,
            robust: (sums.robust / count).powi(2),
            root_mean_square: (sums.root_mean_square / count).sqrt(),
            bias: sums.bias / count,
            extremes: sums.extremes,
            range: sums.range,
            level: sums.level / count,
            dropouts: (sums.dropouts / (sums.level + sums.bias + 1e-6)).clamp(0.0, 1.0),
        }
    }
}

/// The sum of the products of two grids.
#[inline(always)]
pub fn weighted_sum<S: Simd>(simd: S, weights: &Grid, values: &Grid) -> f32 {
    let mut sum = Lanes::default();
    for (weight, value) in weights.iter().zip(values) {
        sum.add_product(weight.load(simd), value.load(simd));
    }
    sum.load(simd).reduce_sum()
}

/// Up to `count` of the last `span` steps, the latest first. They are spread evenly, but for a
/// jitter by the golden ratio that keeps them from all falling on one phase of a cycle.
pub fn spread(steps: &[usize], span: usize, count: usize) -> impl Iterator<Item = usize> {
    let span = span.min(steps.len());
    let count = count.min(span);
    (0..count).map(move |at| {
        let (start, end) = (at * span / count, (at + 1) * span / count);
        let jitter = (at as f32 * 0.618_034).fract() * (end - start) as f32;
        steps[steps.len() - 1 - start - jitter as usize]
    })
}
