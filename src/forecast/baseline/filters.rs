//! Level and trend: two banks of Kalman filters, one on the values and one on their logarithms,
//! averaged by how well each filter has been forecasting.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

use super::course::{Course, Doubts, FLOOR, GROWTH, LINEAR, Line, to_linear, to_logarithm};
use super::gains::{Each, GENERAL, Gains, MODELS, Model, Trend};
use super::spikes::Spikes;
use super::subject::{Form, Subject};

/// Errors are remembered with a half-life of this many steps, plus so many for each in a cycle.
const MEMORY: [f32; 2] = [50.0, 20.0];
/// The weight of the one-step likelihood. Under 1, it hedges between models that are all wrong.
const NEAR_WEIGHT: f32 = 0.5;
/// The weight of the errors further ahead.
const FAR_WEIGHT: f32 = 0.6;
/// Both are divided by that lead to these powers: the next step matters less to a long forecast,
/// and errors that overlap say less each.
const FADES: [f32; 2] = [0.3, 0.7];
/// Those errors are taken at this share of the horizon.
const FAR_LEAD: f32 = 0.2;
/// An error moves a filter by no more than this many of its usual errors would.
const CLIP: f32 = 4.5;
/// Errors are not clipped until there are this many to judge by.
const ERRORS_BEFORE_CLIPPING: usize = 8;
/// How quickly the level that converts errors between the two banks follows the series.
const REFERENCE_RESPONSE: f32 = 0.3;
/// The typical error of a series too short to show one, as a share of its size.
const UNKNOWN_ERROR: f32 = 0.2;

/// How many models each bank runs. Curves of the logarithms made yearly forecasts worse.
const IN_BANK: [usize; 2] = [MODELS, GENERAL];
/// A curve has three unknowns and a vague first slope, so it has no say on fewer values than this.
const FEWEST_FOR_CURVES: usize = 8;

const LANES: usize = 16;

#[derive(Clone, Debug)]
struct Bank {
    level: Each,
    slope: Each,
    /// The fading sum of standardised absolute errors one step ahead.
    near: Each,
    /// The fading sum of absolute errors at the far lead.
    far: Each,
    /// What each filter forecast for each of the next steps, in a ring.
    promised: Vec<Each>,
}

/// Both banks, part of the way through a series.
#[derive(Clone, Debug)]
pub struct Filters {
    form: Form,
    /// A series with negative values has no bank for growth.
    banks: Vec<Bank>,
    damping: Each,
    far_reach: Each,
    keep: f32,
    /// The fading sum of the logarithms of the errors' standard deviations.
    log_spread: Each,
    /// The fading counts of near and far errors.
    counts: [f32; 2],
    spikes: Spikes,
    reference: f32,
    /// The fading sum of ln(1 + reference).
    log_reference: f32,
    steps: usize,
    observed: usize,
}

impl Filters {
    pub fn new(subject: &Subject, horizon: usize, length: usize) -> Self {
        /// The ring stays within the cache.
        const LONGEST_LEAD: usize = 64;
        let lead = ((FAR_LEAD * horizon.min(length) as f32) as usize).clamp(1, LONGEST_LEAD);
        let zero = [0.0; MODELS];
        let bank =
            Bank { level: zero, slope: zero, near: zero, far: zero, promised: vec![zero; lead] };
        let (models, reaches): ([Model; MODELS], _) =
            (std::array::from_fn(Model::new), Trend::reaches(lead));
        Self {
            form: subject.form,
            banks: vec![bank; 1 + usize::from(subject.form != Form::Signed)],
            damping: models.map(|model| model.trend().damping),
            far_reach: models.map(|model| reaches[model.kind]),
            keep: 0.5f32.powf(1.0 / (MEMORY[0] + MEMORY[1] * subject.period as f32)),
            log_spread: zero,
            counts: [0.0; 2],
            spikes: Spikes::default(),
            reference: 0.0,
            log_reference: 0.0,
            steps: 0,
            observed: 0,
        }
    }

    /// Follows more values, with season and events taken out.
    pub fn follow(&mut self, values: &[f32]) {
        dispatch!(Level::new(), simd => {
            let table = Gains::table();
            for &value in values {
                self.take(simd, value, &table[self.observed.min(table.len() - 1)]);
            }
        });
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, value: f32, gains: &Gains) {
        let is_known = !value.is_nan();
        if !is_known && self.observed == 0 {
            return;
        }
        let lead = self.banks[LINEAR].promised.len();
        let (slot, has_promised) = (self.steps % lead, self.steps >= lead);
        let (seen, to_own_scale) = if is_known { self.see(value) } else { ([0.0; 2], [0.0; 2]) };
        let keep = if is_known { self.keep } else { 1.0 };
        let clip =
            if self.observed > ERRORS_BEFORE_CLIPPING { CLIP / self.counts[0] } else { f32::NAN };
        for (space, bank) in self.banks.iter_mut().enumerate() {
            for at in (0..IN_BANK[space]).step_by(LANES) {
                let load = |each: &Each| f32x16::from_slice(simd, &each[at..at + LANES]);
                let store = |lanes: f32x16<S>, each: &mut Each| {
                    lanes.store_slice(&mut each[at..at + LANES])
                };
                let mut slope = load(&bank.slope) * load(&self.damping);
                let mut level = load(&bank.level) + slope;
                if is_known {
                    let mut error = -level + seen[space];
                    let (near, weight) =
                        (load(&bank.near), load(&gains.precision) * to_own_scale[space]);
                    store(near * keep + error.abs() * weight, &mut bank.near);
                    if !clip.is_nan() {
                        let most = near * (clip / to_own_scale[space]);
                        error = error.min(most).max(-most);
                    }
                    level += error * load(&gains.level);
                    slope += error * load(&gains.slope);
                    if has_promised {
                        let miss =
                            (load(&bank.promised[slot]) - seen[space]).abs() * to_own_scale[space];
                        store(load(&bank.far) * keep + miss, &mut bank.far);
                    }
                    if space == LINEAR {
                        store(
                            load(&self.log_spread) * keep + load(&gains.log_spread),
                            &mut self.log_spread,
                        );
                    }
                }
                store(level + slope * load(&self.far_reach), &mut bank.promised[slot]);
                store(level, &mut bank.level);
                store(slope, &mut bank.slope);
            }
        }
        if is_known && self.observed > 0 {
            self.counts =
                [keep * self.counts[0] + 1.0, keep * self.counts[1] + f32::from(has_promised)];
            self.log_reference = keep * self.log_reference + seen[GROWTH];
        }
        self.steps += 1;
        self.observed += usize::from(is_known);
    }

    /// A value as each bank sees it, and what turns each bank's errors to the series' own form.
    fn see(&mut self, value: f32) -> ([f32; 2], [f32; 2]) {
        let value = self.spikes.tame(value);
        let is_logarithm = self.form == Form::Multiplicative;
        let seen =
            if is_logarithm { [to_linear(value), value] } else { [value, to_logarithm(value)] };
        let response = if self.observed == 0 { 1.0 } else { REFERENCE_RESPONSE };
        self.reference += response * (seen[LINEAR] - self.reference);
        let size = (1.0 + self.reference).max(FLOOR);
        (seen, if is_logarithm { [size.recip(), 1.0] } else { [1.0, size] })
    }

    /// The logarithm of the best filter's typical error, in units that both forms share. The curves
    /// are left out, since the best of so many fits a short series by luck.
    pub fn log_error(&self) -> f32 {
        let count = self.counts[0].max(1.0);
        let errors =
            self.banks.iter().flat_map(|bank| bank.near[..GENERAL].iter().zip(self.log_spread));
        let least = errors
            .map(|(near, spread)| (near / count).ln() + spread / count)
            .fold(f32::MAX, f32::min);
        least + if self.form == Form::Multiplicative { self.log_reference / count } else { 0.0 }
    }

    /// The filters' averaged view of what comes next. `freedom` is how many degrees of it the
    /// season has used up, which makes the errors look smaller than they are.
    pub fn course(&self, freedom: f32) -> Course {
        let honest_share = (1.0 - freedom / self.observed.max(1) as f32).max(0.25);
        let weights = self.weights(honest_share);
        let table = Gains::table();
        let covariance = &table[self.observed.saturating_sub(1).min(table.len() - 1)].covariance;
        let unknown = if self.observed < 3 { UNKNOWN_ERROR.powi(2) } else { 0.0 };
        let (mut lines, mut doubts) = ([Line::default(); 2], Doubts::default());
        for ((bank, weights), line) in self.banks.iter().zip(weights).zip(&mut lines) {
            line.weight = weights.iter().sum();
            for (index, weight) in
                weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0)
            {
                let model = Model::new(index);
                line.level += weight / line.weight * bank.level[index];
                line.slopes[model.kind] += weight / line.weight * bank.slope[index];
                let error = bank.near[index] / self.counts[0].max(1.0);
                let variance = weight * (error * error / honest_share + unknown);
                let (noise, shock) = model.noise_and_shock();
                doubts.noise += variance * (noise + covariance[0][index]);
                doubts.shock += variance * shock;
                let doubt = &mut doubts.slopes[model.kind];
                doubt[0] += variance * 2.0 * covariance[1][index];
                doubt[1] += variance * covariance[2][index];
                doubt[2] += variance * model.trend().shock;
            }
        }
        Course::new(self.form, lines, doubts)
    }

    /// Each filter's share: its odds, times its tempered Laplace likelihood near and far.
    fn weights(&self, honest_share: f32) -> [Each; 2] {
        /// A filter this far behind the best in log-odds is left out.
        const NEGLIGIBLE: f32 = -9.0;
        let lead = self.banks[LINEAR].promised.len() as f32;
        let near = NEAR_WEIGHT * honest_share / lead.powf(FADES[0]);
        let far = FAR_WEIGHT * honest_share * self.counts[1] / lead.powf(FADES[1]);
        let log = |sum: f32| sum.max(f32::MIN_POSITIVE).ln();
        let mut weights = [[f32::MIN; MODELS]; 2];
        for ((space, bank), weights) in self.banks.iter().enumerate().zip(&mut weights) {
            let models = if self.observed < FEWEST_FOR_CURVES { GENERAL } else { IN_BANK[space] };
            for (index, weight) in weights[..models].iter_mut().enumerate() {
                let surprise = self.counts[0] * log(bank.near[index]) + self.log_spread[index];
                *weight = Model::new(index).log_odds(space)
                    - near * surprise
                    - far * log(bank.far[index]);
            }
        }
        let all = weights.as_flattened_mut();
        let best = all.iter().copied().fold(f32::MIN, f32::max);
        all.iter_mut().for_each(|odds| {
            *odds = if *odds - best > NEGLIGIBLE { (*odds - best).exp() } else { 0.0 }
        });
        let total: f32 = all.iter().sum();
        all.iter_mut().for_each(|weight| *weight /= total);
        weights
    }
}
