//! The gate's inputs: each recall's record in back-tests, and a few features of the whole series.
//!
//! Errors enter as logarithms over the error of the consensus, which is the recalls' mean weighted
//! by their records. No feature has units, so one gate serves every series.

use fearless_simd::{Level, dispatch, prelude::*};

use super::backtest::{Backtest, Summary, spread, weighted_sum};
use super::recall::{Grid, Lead, RECALLS, ROWS, Recalls, splat};
use crate::forecast::prediction::{LEVELS, MEDIAN};
use crate::math::lanes::{LANES, Lanes, Vector, exp, ln};

/// The features of a recall that neighbouring leads have in common.
const COMMON: usize = 16;
/// The features of each recall.
pub const FEATURES: usize = COMMON + 8;
/// The features of the series and the target.
pub const SHARED: usize = 38;
/// Errors below this are rounding, in units in which the largest value is 1.
const LEAST_ERROR: f32 = 2e-6;
/// Leads within this ratio of each other share their back-tests.
const LEAD_BAND: f32 = 1.3;

/// One target as the gate sees it. Recalls that lack data are left out.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// Each recall's place among all recalls.
    pub recalls: Vec<usize>,
    /// Their forecasts.
    pub values: Vec<f32>,
    /// The logits that their errors alone would give them.
    pub priors: Vec<f32>,
    /// [`FEATURES`] for each recall.
    pub features: Vec<f32>,
    /// [`SHARED`] features.
    pub shared: Vec<f32>,
    /// The size of error to expect at this target, which the gaps between quantiles are measured in.
    pub unit: f32,
    /// For each of [`LEVELS`], the gap to its neighbour nearer the median that back-tests showed.
    pub tested_gaps: [f32; LEVELS.len()],
    /// The series' usual absolute error, and its root mean square, which the losses are measured in.
    pub loss_units: [f32; 2],
    /// The least and the greatest value that a quantile may take.
    pub limits: (f32, f32),
}

/// What the back-tests of a band of leads have shown.
#[derive(Default)]
struct Band {
    /// The lead that was tested, and 0 before any.
    lead: usize,
    features: [Grid; COMMON],
    priors: Grid,
    weights: Grid,
    recent: Summary,
    distant: Summary,
    next_step: Summary,
    /// The gaps between the quantiles of the consensus's errors, relative to its forecast plus `error`.
    gaps: [f32; LEVELS.len()],
    /// The consensus's usual error.
    error: f32,
    /// What is added to errors, so that perfect ones have a logarithm.
    floor: f32,
}

/// Makes the examples for the targets after one origin.
pub struct Origin<'a> {
    recalls: &'a Recalls,
    /// The steps with a value, of which the last is the origin.
    observed: &'a [usize],
    /// The mean value lately, a little longer ago, and in the long run.
    levels: [f32; 3],
    /// The share of zeros over the same spans.
    zeros: [f32; 3],
    /// The mean absolute change from one value to the next.
    roughness: f32,
    band: Band,
    next_step: Backtest,
    tests: [Backtest; 2],
}

impl<'a> Origin<'a> {
    /// The origin at the last value before step `end`. There must be one.
    pub fn new(recalls: &'a Recalls, end: usize) -> Self {
        let observed = &recalls.observed[..recalls.observed.partition_point(|&step| step < end)];
        let window = recalls.cycles.window();
        let last = |count: usize| {
            let steps = &observed[observed.len().saturating_sub(count)..];
            steps.iter().map(|&step| recalls.values[step])
        };
        let mean =
            |count, of: fn(f32) -> f32| last(count).map(of).sum::<f32>() / last(count).len() as f32;
        let spans = [window, 4 * window, 40 * window];
        let changes = last(spans[2]).zip(last(spans[2]).skip(1)).map(|(a, b)| (a - b).abs());
        let mut origin = Self {
            recalls,
            observed,
            levels: spans.map(|span| mean(span, |value| value)),
            zeros: spans.map(|span| mean(span, |value| f32::from(value == 0.0))),
            roughness: changes.sum::<f32>() / last(spans[2]).len() as f32,
            band: Band::default(),
            next_step: Backtest::default(),
            tests: Default::default(),
        };
        dispatch!(Level::new(), simd => {
            let targets = spread(observed, 12, 12);
            origin.next_step.run(simd, recalls, &recalls.lead(simd, 1), targets);
        });
        origin
    }

    /// Whether the values up to the origin have changed enough to give errors a scale.
    pub fn has_varied(&self) -> bool {
        self.roughness > LEAST_ERROR
    }

    /// The origin's step.
    pub fn step(&self) -> usize {
        self.observed[self.observed.len() - 1]
    }

    /// Fills in the example for a step after the origin. Ascending steps are the quickest.
    pub fn describe(&mut self, target: usize, example: &mut Example) {
        let lead = target - self.step();
        let band = LEAD_BAND.powf((lead as f32).log(LEAD_BAND).round()).round() as usize;
        // A short history cannot test a long lead, so it tests the longest that it can.
        let tested = band.min((self.step() - self.observed[0]) / 3).max(1);
        dispatch!(Level::new(), simd => {
            let tested = self.recalls.lead(simd, tested);
            if self.band.lead != tested.steps {
                self.test_band(simd, &tested);
            }
            self.describe_target(simd, &self.recalls.lead(simd, lead), &tested, example);
        });
    }

    #[inline(always)]
    fn test_band<S: Simd>(&mut self, simd: S, lead: &Lead) {
        let Self { recalls, observed, band, next_step, tests: [recent, distant], .. } = self;
        let testable = &observed[observed.partition_point(|&at| at < observed[0] + lead.steps)..];
        let span = 3 * lead.steps.max(recalls.cycles.window());
        recent.run(simd, recalls, lead, spread(testable, span, 24));
        distant.run(simd, recalls, lead, spread(testable, 10 * span, 40));

        band.lead = lead.steps;
        band.floor = (2e-3 + 0.2 * self.zeros[1]) * self.roughness + LEAST_ERROR;
        let mut errors = [[recent.errors(simd, 0, 0); 2]; ROWS];
        let forecasts = recalls.forecast(simd, observed[observed.len() - 1], lead);
        let mut top = f32::MIN;
        for row in 0..ROWS {
            errors[row] =
                [recent.errors(simd, row, usize::MAX), distant.errors(simd, row, usize::MAX)];
            let [recent, distant] = errors[row];
            let prior = -ln(recent.absolute + recent.robust + band.floor)
                - ln(distant.absolute + distant.robust + band.floor);
            let prior = forecasts[row].load(simd).is_nan().select(prior - 3.0, prior);
            band.priors[row].store(prior);
            top = top.max(prior.reduce_max());
        }
        for row in 0..ROWS {
            let prior = (band.priors[row].load(simd) - top).max(-12.0);
            band.priors[row].store(prior);
            band.weights[row].store(exp(prior * 3.0));
        }
        keep_available(simd, &mut band.weights, &forecasts);

        let mut pulls = [[Grid::default(); 2]; 3];
        band.recent = recent.summary(simd, &band.weights, &mut pulls[0]);
        band.distant = distant.summary(simd, &band.weights, &mut pulls[1]);
        band.next_step = next_step.summary(simd, &band.weights, &mut pulls[2]);
        band.error = 0.7 * band.recent.absolute + 0.3 * band.distant.absolute + band.floor;
        if recent.len() < 3 {
            // With next to no record, expect errors of a share of the level.
            band.error += 0.1 * self.levels[0] / (1 + recent.len()).pow(2) as f32;
        }

        let mut outcomes = Vec::new();
        recent.outcomes(simd, &band.weights, &mut outcomes);
        distant.outcomes(simd, &band.weights, &mut outcomes);
        band.measure_gaps(&outcomes);

        for row in 0..ROWS {
            let [lately, earlier] = errors[row];
            let latest = next_step.errors(simd, row, 1);
            let next_error = band.next_step.absolute + 0.05 * band.error;
            let features = [
                band.log_error(recent.errors(simd, row, 3).absolute, band.error),
                band.log_error(lately.absolute, band.recent.absolute) * 2.0,
                band.log_error(lately.robust, band.recent.robust) * 2.0,
                band.log_error(earlier.absolute, band.distant.absolute) * 2.0,
                band.log_error(earlier.robust, band.distant.robust) * 2.0,
                band.log_error(earlier.squared.sqrt(), band.distant.root_mean_square) * 2.0,
                band.log_error(
                    next_step.errors(simd, row, usize::MAX).absolute,
                    band.next_step.absolute,
                ) * 2.0,
                band.log_error(next_step.errors(simd, row, 3).absolute, band.next_step.absolute),
                squash(latest.bias / next_error),
                lately.bias / (lately.absolute + band.floor),
                earlier.bias / (earlier.absolute + band.floor),
                recent.covered(simd, row) / recent.len().max(1) as f32,
                distant.covered(simd, row) / distant.len().max(1) as f32,
                band.pull(simd, &pulls[0], row),
                band.pull(simd, &pulls[1], row),
                band.pull(simd, &pulls[2], row),
            ];
            for (grid, feature) in band.features.iter_mut().zip(features) {
                grid[row].store(feature);
            }
        }
    }

    /// The earlier steps at a target's phase of a cycle, the latest first.
    fn same_phase(&self, lead: usize, period: usize) -> impl Iterator<Item = usize> + use<> {
        let latest = (self.step() + lead).checked_sub(lead.next_multiple_of(period));
        std::iter::successors(latest, move |step| step.checked_sub(period))
    }

    #[inline(always)]
    fn describe_target<S: Simd>(
        &mut self,
        simd: S,
        lead: &Lead,
        tested: &Lead,
        example: &mut Example,
    ) {
        let (recalls, cycles) = (self.recalls, self.recalls.cycles);
        let short_targets = self.same_phase(lead.steps, cycles.short).take(6);
        // A year has few cycles to test on, so the weeks on either side are tested too.
        let (turns, week) = match (cycles.long > cycles.short, cycles.is_within_days()) {
            (true, true) => (5, 0),
            (true, false) => (4, cycles.short),
            (false, _) => (4 * usize::from(cycles.short > 24), 2),
        };
        let (origin, near) = (self.step(), if week > 0 { 3 } else { 1 });
        let long_targets = (self.same_phase(lead.steps, cycles.long).take(turns))
            .flat_map(|step| [step, step + week, step.wrapping_sub(week)].into_iter().take(near))
            .filter(|&step| step <= origin);
        let mut forecasts = recalls.forecast(simd, self.step(), lead);
        let Self { band, tests: [short, long], .. } = self;
        short.run(simd, recalls, tested, short_targets);
        long.run(simd, recalls, tested, long_targets);

        let (mut weights, available) = (band.weights, forecasts);
        keep_available(simd, &mut weights, &forecasts);
        for row in &mut forecasts {
            row.store(row.load(simd).is_nan().select(splat(simd, 0.0), row.load(simd)));
        }
        let consensus = weighted_sum(simd, &weights, &forecasts);
        let mut distances = Grid::default();
        for row in 0..ROWS {
            distances[row].store((forecasts[row].load(simd) - consensus).abs());
        }
        let disagreement = weighted_sum(simd, &weights, &distances);
        let mut pulls = [Grid::default(); 2];
        let phases =
            [short.summary(simd, &weights, &mut pulls), long.summary(simd, &weights, &mut pulls)];
        let unit = 0.5 * band.error + 0.3 * phases[0].absolute + 0.5 * disagreement;

        example.clear();
        let mut own = [Lanes::default(); FEATURES - COMMON];
        for row in 0..ROWS {
            let (value, by_short) = (forecasts[row].load(simd), short.errors(simd, row, 6));
            let by_long = long.errors(simd, row, usize::MAX);
            let distance = squash((value - consensus) / unit);
            own[0].store(band.log_error(by_short.absolute, phases[0].absolute));
            own[1].store(band.log_error(by_long.absolute, phases[1].absolute));
            own[2].store(band.log_error(by_long.robust, phases[1].robust));
            own[3].store(by_short.bias / (by_short.absolute + band.floor));
            own[4].store(band.pull(simd, &pulls, row));
            own[5].store(distance);
            own[6].store(distance.abs());
            own[7].store(ln((value + 1e-3 * unit) / (value + unit)) * 0.3);
            for lane in (0..LANES).filter(|&lane| !available[row].0[lane].is_nan()) {
                example.recalls.push(row * LANES + lane);
                example.values.push(forecasts[row].0[lane]);
                example.priors.push(band.priors[row].0[lane]);
                let mut features = [0.0; FEATURES];
                for at in 0..FEATURES {
                    features[at] =
                        if at < COMMON { &band.features[at][row] } else { &own[at - COMMON] }.0
                            [lane];
                }
                example.features.extend_from_slice(&features);
            }
        }
        let usual = band.error + 0.5 * disagreement;
        let spiky = band.recent.root_mean_square.max(band.distant.root_mean_square);
        example.loss_units = [usual, usual.max(spiky) + self.zeros[1] * self.roughness];
        (example.unit, example.limits) = (unit, lead.limits);
        example.tested_gaps =
            band.gaps.map(|gap| (gap * (consensus + band.error)).min(20.0 * unit));
        let long_tests = long.len();
        example.shared.extend(self.shared(
            lead.steps,
            consensus,
            disagreement,
            phases,
            long_tests,
            unit,
        ));
    }

    fn shared(
        &self,
        lead: usize,
        consensus: f32,
        disagreement: f32,
        [short, long]: [Summary; 2],
        long_tests: usize,
        unit: f32,
    ) -> [f32; SHARED] {
        let Self { band, levels, zeros, recalls, .. } = self;
        let (cycles, length, lead) = (recalls.cycles, self.observed.len() as f32, lead as f32);
        let in_units = |size: f32| (size / unit + 0.02).ln().min(6.0) / 2.0;
        let signed = |amount: f32| (amount / unit).asinh().clamp(-5.0, 5.0) / 2.0;
        // Sizes are held to the ranges that pretraining covers.
        [
            lead.min(400.0).ln() / 2.0 - 1.0,
            (lead / band.lead as f32).min(20.0).ln(),
            (lead / cycles.short as f32).clamp(0.02, 60.0).ln() / 2.0,
            (cycles.short as f32).min(52.0).ln() / 2.0 - 1.0,
            ((cycles.long / cycles.short) as f32).ln() / 2.0,
            f32::from(cycles.short == 1),
            length.min(4000.0).ln() / 2.0 - 2.0,
            (length / cycles.short as f32).min(30.0).ln() - 2.0,
            (length / cycles.long as f32).clamp(0.3, 10.0).ln(),
            8.0 / (length + 3.0),
            long_tests as f32 / 8.0,
            f32::from(recalls.scale.is_lifted()),
            zeros[0],
            zeros[1],
            zeros[2].sqrt(),
            band.distant.dropouts.sqrt(),
            (band.distant.dropouts * consensus / unit).min(3.0),
            in_units(consensus) - 1.0,
            in_units(levels[0]) - 1.0,
            in_units(self.roughness),
            in_units(disagreement),
            in_units(band.recent.absolute),
            in_units(band.recent.robust),
            in_units(band.distant.absolute),
            in_units(band.distant.robust),
            in_units(band.distant.extremes[0]),
            in_units(band.distant.extremes[1]),
            in_units(band.next_step.absolute),
            in_units(band.next_step.root_mean_square),
            in_units(short.absolute),
            in_units(long.absolute),
            signed(band.recent.bias) * 2.0,
            signed(band.distant.bias) * 2.0,
            signed(band.next_step.bias) * 2.0,
            signed(consensus - levels[0]),
            signed(levels[0] - levels[1]),
            signed(levels[0] - levels[2]),
            ((consensus + unit) / (band.distant.level + unit)).ln().clamp(-3.0, 3.0),
        ]
    }
}

impl Band {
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
    fn log_error<S: Simd>(&self, errors: Vector<S>, consensus: f32) -> Vector<S> {
        let floor = 0.03 * self.error;
        squash(ln((errors + floor) / (consensus + floor)))
    }

    /// The ridge regression coefficient of the consensus's errors on each recall's distance from it.
    #[inline(always)]
    fn pull<S: Simd>(&self, simd: S, [products, squares]: &[Grid; 2], row: usize) -> Vector<S> {
        squash(
            products[row].load(simd)
                / (squares[row].load(simd) + 2.0 * self.error * self.error + 1e-30),
        )
    }
}

impl Example {
    fn clear(&mut self) {
        self.recalls.clear();
        self.values.clear();
        self.priors.clear();
        self.features.clear();
        self.features.reserve(RECALLS * FEATURES);
        self.shared.clear();
    }
}

/// A signed logarithm: near `x` about zero, and never beyond ±6.
#[inline(always)]
fn squash<S: Simd>(x: Vector<S>) -> Vector<S> {
    ln(x.abs() + 1.0).min(6.0).copysign(x)
}

/// Takes the weight from recalls that have no forecast, and scales the rest to add up to 1.
#[inline(always)]
fn keep_available<S: Simd>(simd: S, weights: &mut Grid, forecasts: &Grid) {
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
