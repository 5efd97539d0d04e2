//! The recalls' records over a band of neighbouring leads, and the consensus that those give.

use fearless_simd::prelude::*;

use super::backtest::{Backtest, Summary};
use super::example::COMMON;
use super::recall::{Grid, ROWS, splat};
use crate::forecast::prediction::{LEVELS, MEDIAN};
use crate::math::lanes::{Vector, exp, ln};

/// What the back-tests of a band of leads have shown.
#[derive(Default)]
pub struct Band {
    /// The lead that was tested, and 0 before any.
    pub lead: usize,
    pub features: [Grid; COMMON],
    pub priors: Grid,
    pub weights: Grid,
    pub recent: Summary,
    pub distant: Summary,
    pub next_step: Summary,
    /// The gaps between the quantiles of the consensus's errors, relative to its forecast plus `error`.
    pub gaps: [f32; LEVELS.len()],
    /// The consensus's usual error.
    pub error: f32,
    /// What is added to errors, so that perfect ones have a logarithm.
    pub floor: f32,
    /// How far the level's excursions last over this lead.
    pub persistence: [f32; 2],
}

impl Band {
    /// Sums up the back-tests of the band's lead. `forecasts` are those from the origin, whose level is given.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &mut self,
        simd: S,
        [recent, distant, next_step]: [&Backtest; 3],
        forecasts: &Grid,
        level: f32,
    ) {
        let mut errors = [[recent.errors(simd, 0, 0); 2]; ROWS];
        let mut top = f32::MIN;
        for row in 0..ROWS {
            errors[row] =
                [recent.errors(simd, row, usize::MAX), distant.errors(simd, row, usize::MAX)];
            let [recent, distant] = errors[row];
            let prior = -ln(recent.absolute + recent.robust + self.floor)
                - ln(distant.absolute + distant.robust + self.floor);
            let prior = forecasts[row].load(simd).is_nan().select(prior - 3.0, prior);
            self.priors[row].store(prior);
            top = top.max(prior.reduce_max());
        }
        for row in 0..ROWS {
            let prior = (self.priors[row].load(simd) - top).max(-12.0);
            self.priors[row].store(prior);
            self.weights[row].store(exp(prior * 3.0));
        }
        keep_available(simd, &mut self.weights, forecasts);

        let mut pulls = [[Grid::default(); 2]; 3];
        self.recent = recent.summary(simd, &self.weights, &mut pulls[0]);
        self.distant = distant.summary(simd, &self.weights, &mut pulls[1]);
        self.next_step = next_step.summary(simd, &self.weights, &mut pulls[2]);
        self.error = 0.7 * self.recent.absolute + 0.3 * self.distant.absolute + self.floor;
        if recent.len() < 3 {
            // With next to no record, expect errors of a share of the level.
            self.error += 0.1 * level / (1 + recent.len()).pow(2) as f32;
        }

        let mut outcomes = Vec::new();
        recent.outcomes(simd, &self.weights, &mut outcomes);
        distant.outcomes(simd, &self.weights, &mut outcomes);
        self.measure_gaps(&outcomes);

        for row in 0..ROWS {
            let [lately, earlier] = errors[row];
            let [latest, next] =
                [next_step.errors(simd, row, 1), next_step.errors(simd, row, usize::MAX)];
            let next_error = self.next_step.absolute + 0.05 * self.error;
            let features = [
                self.log_error(recent.errors(simd, row, 3).absolute, self.error),
                self.log_error(lately.absolute, self.recent.absolute) * 2.0,
                self.log_error(lately.robust, self.recent.robust) * 2.0,
                self.log_error(earlier.absolute, self.distant.absolute) * 2.0,
                self.log_error(earlier.robust, self.distant.robust) * 2.0,
                self.log_error(earlier.squared.sqrt(), self.distant.root_mean_square) * 2.0,
                self.log_error(next.absolute, self.next_step.absolute) * 2.0,
                self.log_error(next_step.errors(simd, row, 3).absolute, self.next_step.absolute),
                squash(latest.bias / next_error),
                lately.bias / (lately.absolute + self.floor),
                earlier.bias / (earlier.absolute + self.floor),
                recent.covered(simd, row) / recent.len().max(1) as f32,
                distant.covered(simd, row) / distant.len().max(1) as f32,
                self.pull(simd, &pulls[0], row),
                self.pull(simd, &pulls[1], row),
                self.pull(simd, &pulls[2], row),
                next.bias / (next.absolute + self.floor),
                // The error before the latest.
                squash((next_step.errors(simd, row, 2).bias * 2.0 - latest.bias) / next_error),
            ];
            for (grid, feature) in self.features.iter_mut().zip(features) {
                grid[row].store(feature);
            }
        }
    }

    fn measure_gaps(&mut self, outcomes: &[(f32, f32)]) {
        let relative = |&(actual, forecast): &(f32, f32)| {
            (actual - forecast) / (forecast.max(0.0) + self.error)
        };
        let mut errors: Vec<f32> = outcomes.iter().map(relative).collect();
        errors.sort_unstable_by(f32::total_cmp);
        let at = |level: usize| {
            errors
                .get((LEVELS[level] * errors.len() as f64) as usize)
                .map_or(0.0, |error| error.min(10.0))
        };
        for level in 0..LEVELS.len() {
            let inner = level + usize::from(level < MEDIAN) - usize::from(level > MEDIAN);
            self.gaps[level] = (at(level) - at(inner)).abs();
        }
    }

    /// The logarithm of recalls' errors over the consensus's.
    #[inline(always)]
    pub fn log_error<S: Simd>(&self, errors: Vector<S>, consensus: f32) -> Vector<S> {
        let floor = 0.03 * self.error;
        squash(ln((errors + floor) / (consensus + floor)))
    }

    /// The ridge regression coefficient of the consensus's errors on each recall's distance from it.
    #[inline(always)]
    pub fn pull<S: Simd>(&self, simd: S, [products, squares]: &[Grid; 2], row: usize) -> Vector<S> {
        squash(
            products[row].load(simd)
                / (squares[row].load(simd) + 2.0 * self.error * self.error + 1e-30),
        )
    }
}

/// A signed logarithm: near `x` about zero, and never beyond ±6.
#[inline(always)]
pub fn squash<S: Simd>(x: Vector<S>) -> Vector<S> {
    ln(x.abs() + 1.0).min(6.0).copysign(x)
}

/// Takes the weight from recalls that have no forecast, and scales the rest to add up to 1.
#[inline(always)]
pub fn keep_available<S: Simd>(simd: S, weights: &mut Grid, forecasts: &Grid) {
    let mut total = splat(simd, 0.0);
    for (weight, forecast) in weights.iter_mut().zip(forecasts) {
        weight.store(
            forecast.load(simd).is_nan().select(splat(simd, 0.0), weight.load(simd) + 1e-12),
        );
        total += weight.load(simd);
    }
    let total = total.reduce_sum();
    for weight in weights {
        weight.store(weight.load(simd) / total);
    }
}
