//! The gate's inputs: each recall's record in back-tests, and a few features of the whole series.
//!
//! Errors enter as logarithms over the error of the consensus, which is the recalls' mean weighted
//! by their records. No feature has units, so one gate serves every series.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::backtest::{Backtest, Summary, spread, weighted_sum};
use super::band::{Band, keep_available, squash};
use super::example::{COMMON, Example, FEATURES};
use super::excursion::Excursion;
use super::recall::{Grid, Lead, ROWS, Recalls, splat};
use crate::forecast::prediction::MEDIAN;
use crate::math::lanes::{LANES, Lanes, ln};

/// Errors below this are rounding, in units in which the largest value is 1.
const LEAST_ERROR: f32 = 2e-6;
/// Leads within this ratio of each other share their back-tests.
const LEAD_BAND: f32 = 1.3;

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
    excursion: Excursion,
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
            excursion: Excursion::new(recalls, observed),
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
        distant.run(simd, recalls, lead, spread(testable, 10 * span, 64));
        band.lead = lead.steps;
        band.floor = (2e-3 + 0.2 * self.zeros[1]) * self.roughness + LEAST_ERROR;
        band.persistence = self.excursion.persistence(recalls, testable, lead.steps);
        let forecasts = recalls.forecast(simd, observed[observed.len() - 1], lead);
        band.measure(simd, [recent, distant, next_step], &forecasts, self.levels[0]);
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
        self.describe_series(lead.steps, consensus, disagreement, phases, long_tests, example);
    }

    /// Fills in the features that all recalls share.
    fn describe_series(
        &self,
        lead: usize,
        consensus: f32,
        disagreement: f32,
        [short, long]: [Summary; 2],
        long_tests: usize,
        example: &mut Example,
    ) {
        let unit = example.unit;
        let Self { band, levels, zeros, recalls, .. } = self;
        let (cycles, length, lead) = (recalls.cycles, self.observed.len() as f32, lead as f32);
        let in_units = |size: f32| (size / unit + 0.02).ln().min(6.0) / 2.0;
        let signed = |amount: f32| (amount / unit).asinh().clamp(-5.0, 5.0) / 2.0;
        let day = |step: usize| (step + cycles.start_in_week) / cycles.short;
        let is_same_day =
            cycles.is_within_days() && day(self.step()) == day(self.step() + lead as usize);
        let beyond = |value: f32| if value.is_nan() { 0.0 } else { signed(value - consensus) };
        let width = |levels: Range<usize>| {
            in_units(band.gaps[levels].iter().sum::<f32>() * (consensus + band.error))
        };
        // Sizes are held to the ranges that pretraining covers.
        let own = [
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
            f32::from(is_same_day),
            // The tested errors' spread on each side, out to 10% and from there to 2.5%.
            width(3..MEDIAN),
            width(MEDIAN + 1..10),
            width(1..3),
            width(10..12),
        ];
        let ranges =
            [short, long, band.distant].into_iter().flat_map(|tests| tests.range.map(beyond));
        example.shared.extend(
            own.into_iter().chain(ranges).chain(band.persistence).chain(self.excursion.features),
        );
    }
}
