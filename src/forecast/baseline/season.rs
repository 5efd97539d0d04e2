//! The seasonal profile and the effects of events, each shrunk to what the data can vouch for.

/// The profile is a blend of means that forget at these half-lives, in cycles.
const HALF_LIVES: [f32; 3] = [0.8, 4.0, 26.0];
/// How sharply the blend leans to the half-life that predicted best, per observation.
const SHARPNESS: f32 = 0.3;
/// Deviations from a phase's median are clipped to this many mean deviations.
const CLIP: f32 = 2.0;
/// A phase's own spread is pooled with that of all phases as if with this many more cycles.
const POOLED_CYCLES: f32 = 8.0;
/// The profile loses this many times the share of its variance that noise would explain.
const DOUBT: f32 = 1.0;
/// With one cycle and nothing to measure noise by, noise is taken for this share of its variance.
const UNKNOWN_NOISE: f32 = 0.3;
/// Profile and effects are fitted in turn this many times.
const ROUNDS: usize = 3;

/// What comes back every cycle, and what events add.
#[derive(Clone, Debug, Default)]
pub struct Season {
    /// For each phase, counted from the first value fitted.
    pub profile: Vec<f32>,
    /// For each event's name.
    pub effects: Vec<f32>,
    /// The degrees of freedom that the profile took from the data.
    pub freedom: f32,
    /// The variance of the error in one phase of the profile.
    pub uncertainty: f32,
}

impl Season {
    /// Fits `values`, with each (step, name) in `events`. Clipping would take demand for outliers,
    /// so intermittent series are fitted without `clips`.
    pub fn fit(values: &[f32], period: usize, events: &[(usize, usize)], clips: bool) -> Self {
        let mut season = Self::of_profile(values, period, clips);
        if events.is_empty() {
            return season;
        }
        let mut effects = vec![0.0; events.iter().map(|&(_, name)| name + 1).max().unwrap_or(0)];
        for _ in 0..ROUNDS {
            let adjusted = values.iter().zip(season.profile.iter().cycle()).map(|(u, s)| u - s);
            refit_effects(&mut effects, &adjusted.collect::<Vec<_>>(), events, period);
            let mut uneventful = values.to_vec();
            events.iter().for_each(|&(step, name)| uneventful[step] -= effects[name]);
            season = Self::of_profile(&uneventful, period, clips);
        }
        Self { effects, ..season }
    }

    fn of_profile(values: &[f32], period: usize, clips: bool) -> Self {
        if period == 1 || values.len() < period {
            return Self { profile: vec![0.0], ..Self::default() };
        }
        let trend = moving_average(values, period);
        let of_phase = |phase: usize| -> Vec<f32> {
            let steps = (phase..values.len()).step_by(period);
            steps
                .map(|step| values[step] - trend[step])
                .filter(|deviation| deviation.is_finite())
                .collect()
        };
        let mut phases: Vec<Vec<f32>> = (0..period).map(of_phase).collect();
        if clips {
            clip(&mut phases);
        }
        let (mut profile, noise) = recent_means(&phases);
        let centre = mean(profile.iter().copied());
        profile.iter_mut().for_each(|s| *s = if s.is_finite() { *s - centre } else { 0.0 });
        // One cycle of intermittent demand is all noise.
        let unknown = if clips { UNKNOWN_NOISE } else { 1.0 };
        let noise = noise.unwrap_or_else(|| unknown * mean(profile.iter().map(|s| s * s)));
        let kept = shrink(&mut profile, noise);
        Self {
            profile,
            effects: Vec::new(),
            freedom: kept * (period - 1) as f32,
            uncertainty: kept * noise,
        }
    }
}

/// The mean absolute change from one cycle to the next, if the latest cycles show enough of them.
pub fn naive_error(values: &[f32], period: usize) -> Option<f32> {
    const CYCLES: usize = 9;
    const FEWEST_CHANGES: usize = 6;
    let recent = &values[values.len().saturating_sub(CYCLES * period)..];
    let changes = recent.iter().zip(recent.get(period..)?).map(|(a, b)| (a - b).abs());
    let error = mean(changes);
    (period > 1 && recent.len() >= period + FEWEST_CHANGES && error > 0.0).then_some(error)
}

/// The mean of the values that are finite, or 0.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let finite = values.filter(|value| value.is_finite());
    let (sum, count) = finite.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

/// The centred mean over one period. A gap borrows the nearest cycle's value, so that it leaves
/// no dent, and the ends run on at the rate of change from cycle to cycle.
fn moving_average(values: &[f32], period: usize) -> Vec<f32> {
    let mut filled = values.to_vec();
    let length = values.len();
    let forward = (period..length).map(|step| (step, step - period));
    for (gap, source) in
        forward.clone().chain(forward.rev().map(|(later, earlier)| (earlier, later)))
    {
        if filled[gap].is_nan() {
            filled[gap] = filled[source];
        }
    }
    let mut sums = vec![0.0f64];
    sums.extend(filled.iter().scan(0.0, |sum, &value| {
        *sum += if value.is_nan() { 0.0 } else { f64::from(value) };
        Some(*sum)
    }));
    let known = filled[..period].iter().filter(|value| !value.is_nan()).count().max(1);
    let last = length - period;
    let from = |start: usize| ((sums[start + period] - sums[start]) / known as f64) as f32;
    let reach = last.min(period);
    let slopes = [from(reach) - from(0), from(last) - from(last - reach)]
        .map(|rise| rise / reach.max(1) as f32);
    let at = |step: usize| match step as f32 - (period - 1) as f32 / 2.0 {
        start if start < 0.0 => from(0) + slopes[0] * start,
        start if start > last as f32 => from(last) + slopes[1] * (start - last as f32),
        start => from(start as usize).midpoint(from((start + 0.5) as usize)),
    };
    (0..length).map(at).collect()
}

/// Pulls outliers in towards their phase's median.
fn clip(phases: &mut [Vec<f32>]) {
    let mut sorted = Vec::new();
    let mut centre_and_spread = |phase: &Vec<f32>| {
        if phase.len() < 3 {
            return (f32::NAN, f32::NAN);
        }
        sorted.clone_from(phase);
        let median = *sorted.select_nth_unstable_by(phase.len() / 2, f32::total_cmp).1;
        (
            median,
            phase.iter().map(|value| (value - median).abs()).sum::<f32>()
                / (phase.len() - 1) as f32,
        )
    };
    let found: Vec<(f32, f32)> = phases.iter().map(&mut centre_and_spread).collect();
    let pooled = mean(found.iter().map(|&(_, spread)| spread));
    for (phase, (median, spread)) in phases.iter_mut().zip(found) {
        let cycles = phase.len() as f32;
        let reach = CLIP * (cycles * spread + POOLED_CYCLES * pooled) / (cycles + POOLED_CYCLES);
        // `max` and `min` pass over the NaN of a phase that is too short to judge.
        phase.iter_mut().for_each(|value| *value = value.max(median - reach).min(median + reach));
    }
}

/// Each phase's mean, forgetting as fast as the profile has been changing, and the variance that
/// noise gives such a mean, if there are repeats to tell.
fn recent_means(phases: &[Vec<f32>]) -> (Vec<f32>, Option<f32>) {
    /// Fewer repeats than this say nothing about noise.
    const FEWEST_REPEATS: f32 = 3.0;
    let keeps = HALF_LIVES.map(|half_life| 0.5f32.powf(1.0 / half_life));
    let (mut errors, mut changes, mut repeats) = ([f32::MIN_POSITIVE; 3], 0.0, 0.0);
    let mut follow = |phase: &Vec<f32>| {
        let (mut means, mut masses, mut squares) = ([f32::NAN; 3], [1.0; 3], [1.0; 3]);
        means = phase.first().map_or(means, |&first| [first; 3]);
        for pair in phase.windows(2) {
            changes += (pair[1] - pair[0]).powi(2) / 2.0;
            repeats += 1.0;
            for (at, keep) in keeps.into_iter().enumerate() {
                errors[at] += (pair[1] - means[at]).abs();
                masses[at] = keep * masses[at] + 1.0;
                squares[at] = keep * keep * squares[at] + 1.0;
                means[at] += (pair[1] - means[at]) / masses[at];
            }
        }
        (means, std::array::from_fn(|at| squares[at] / (masses[at] * masses[at])))
    };
    let followed: Vec<([f32; 3], [f32; 3])> = phases.iter().map(&mut follow).collect();
    let least = errors.into_iter().fold(f32::MAX, f32::min);
    let weights = errors.map(|error| (least / error).powf(SHARPNESS * repeats));
    let blend = |values: [f32; 3]| {
        values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
            / weights.iter().sum::<f32>()
    };
    let noise_kept = mean(followed.iter().map(|&(_, kept)| blend(kept)));
    let noise = (repeats >= FEWEST_REPEATS).then(|| noise_kept * changes / repeats);
    (followed.into_iter().map(|(means, _)| blend(means)).collect(), noise)
}

/// Shrinks the profile's broad shape and its detail, each by the share of it that `noise` would
/// explain. Returns the share of the noise that is left in.
fn shrink(profile: &mut [f32], noise: f32) -> f32 {
    /// The broad shape is the mean over a twelfth of the cycle on each side, or this many steps.
    const FARTHEST: usize = 12;
    let (period, reach) = (profile.len(), (profile.len() / 12).min(FARTHEST));
    let around = |phase: usize| {
        mean((0..=2 * reach).map(|at| profile[(phase + period + at - reach) % period]))
    };
    let broad: Vec<f32> = (0..period).map(around).collect();
    let broad_share = 1.0 / (2 * reach + 1) as f32;
    let kept = |power: f32, share: f32| {
        (1.0 - DOUBT * noise * share / power.max(f32::MIN_POSITIVE)).max(0.0)
    };
    let keeps_broad = kept(mean(broad.iter().map(|b| b * b)), broad_share);
    let keeps_detail =
        kept(mean(profile.iter().zip(&broad).map(|(s, b)| (s - b).powi(2))), 1.0 - broad_share);
    profile.iter_mut().zip(broad).for_each(|(s, b)| *s = keeps_broad * b + keeps_detail * (*s - b));
    keeps_broad * broad_share + keeps_detail * (1.0 - broad_share)
}

/// Sets each effect to how far its steps stand from the ordinary steps on either side of them.
fn refit_effects(effects: &mut [f32], adjusted: &[f32], events: &[(usize, usize)], period: usize) {
    let side = period.clamp(3, 14);
    let mut is_ordinary: Vec<bool> = adjusted.iter().map(|value| value.is_finite()).collect();
    events.iter().for_each(|&(step, _)| is_ordinary[step] = false);
    let ordinary: Vec<usize> = (0..adjusted.len()).filter(|&step| is_ordinary[step]).collect();
    let noise =
        mean(ordinary.windows(2).map(|pair| (adjusted[pair[1]] - adjusted[pair[0]]).powi(2) / 2.0));

    let mut residuals = vec![f32::NAN; adjusted.len()];
    for &(step, _) in events.iter().filter(|_| !ordinary.is_empty()) {
        let at = ordinary.partition_point(|&other| other < step);
        let near = &ordinary[at.saturating_sub(side)..(at + side).min(ordinary.len())];
        residuals[step] = adjusted[step] - mean(near.iter().map(|&other| adjusted[other]));
    }
    let mut by_name: Vec<(usize, usize)> = events.to_vec();
    by_name.retain(|&(step, _)| residuals[step].is_finite());
    by_name.iter().for_each(|&(step, name)| residuals[step] -= effects[name]);
    by_name.sort_by_key(|&(_, name)| name);
    for occasions in by_name.chunk_by(|a, b| a.1 == b.1) {
        let effect = &mut effects[occasions[0].1];
        let found = *effect + mean(occasions.iter().map(|&(step, _)| residuals[step]));
        let doubt = noise / occasions.len() as f32 / (found * found).max(f32::MIN_POSITIVE);
        let change = found * (1.0 - doubt).max(0.0) - *effect;
        occasions.iter().for_each(|&(step, _)| residuals[step] -= change);
        *effect += change;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_a_profile_and_an_effect_from_under_a_trend() {
        let (profile, events) = ([0.3, -0.1, -0.4, 0.2], [(9, 0), (18, 0), (31, 0)]);
        let mut values: Vec<f32> =
            (0..40).map(|step| 0.01 * step as f32 + profile[step % 4]).collect();
        events.iter().for_each(|&(step, _)| values[step] += 1.0);
        values[13] = f32::NAN;
        let season = Season::fit(&values, 4, &events, true);
        assert!(
            season.profile.iter().zip(profile).all(|(found, s)| (found - s).abs() < 0.01),
            "{season:?}"
        );
        assert!((season.effects[0] - 1.0).abs() < 0.02, "{season:?}");
    }
}
