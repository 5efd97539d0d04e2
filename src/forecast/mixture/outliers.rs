//! Values that say nothing of a series' level or season, and that its recalls skip.

use crate::forecast::cycles::Cycles;
use crate::math::{mean, median};

/// A lone value is wild if it lies this many times the range of the others beyond them.
const WILD: f64 = 50.0;
/// A zero is an outage if its phase's median is this many median absolute deviations above zero,
/// and is at least this share of the series' mean.
const OUTAGE: (f64, f64) = (4.0, 0.2);

/// Turns one or two wild values, such as a barcode typed as a quantity, into gaps. They would set
/// the scale of every error, and leave the gate unable to tell the recalls apart. Two that are
/// neighbours, or at one phase of the cycle, are a pattern and stay.
pub fn drop_wild_values(values: &mut [f64], period: usize) {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let [_, _, low, .., high, _, _] = sorted[..] else { return };
    let is_wild = |value: f64| {
        high > low && (value - high).max(low - value) > WILD * (high - low).max(high.abs())
    };
    match Vec::from_iter((0..values.len()).filter(|&step| is_wild(values[step])))[..] {
        [a, b] if b == a + 1 || period > 1 && (b - a + 1) % period <= 2 => {}
        ref wild => wild.iter().for_each(|&step| values[step] = f64::NAN),
    }
}

/// Turns outages into gaps, and gives the chance of one at a step, as in a hurdle model. An outage
/// is a zero where values are large, such as a stock-out or a broken meter. Zeros that come round
/// with the cycle stay, and so does a last run of them that is the longest yet: it may be the end.
pub fn drop_outages(values: &mut [f64], cycles: Cycles) -> f64 {
    if !values.contains(&0.0) || values.iter().any(|&value| value < 0.0) {
        return 0.0;
    }
    let level = mean(values.iter().copied());
    let is_large = |phase: usize| {
        let own = values.iter().copied().skip(phase).step_by(cycles.short);
        let mut own: Vec<f64> = own.filter(|value| value.is_finite()).collect();
        let middle = median(&mut own);
        own.iter_mut().for_each(|value| *value = (*value - middle).abs());
        middle > OUTAGE.1 * level && middle > OUTAGE.0 * median(&mut own)
    };
    let is_large: Vec<bool> = (0..cycles.short).map(is_large).collect();
    let period = if cycles.is_within_days() { cycles.long } else { cycles.short };
    let is_irregular = |step: usize| {
        let near = [step.wrapping_sub(period), step + period].map(|at| values.get(at).copied());
        period == 1 || !near.contains(&Some(0.0)) && near.iter().any(|it| *it > Some(0.0))
    };
    let mut runs = values.rsplit(|&value| value > 0.0).map(<[f64]>::len);
    let last = runs.next().filter(|&last| last > runs.max().unwrap_or(0).max(1)).unwrap_or(0);
    let first = values.iter().position(|&value| value > 0.0).unwrap_or(0);
    let steps = (first..values.len() - last).filter(|&step| is_large[step % cycles.short]);
    let is_outage = |step: usize| values[step] == 0.0 && is_irregular(step);
    let latest = steps.clone().rev().take(30 * cycles.window());
    let chance = mean(latest.map(|step| f64::from(is_outage(step))));
    let outages: Vec<usize> = steps.filter(|&step| is_outage(step)).collect();
    outages.into_iter().for_each(|step| values[step] = f64::NAN);
    // Without any such step the mean is NaN, which this makes zero.
    chance.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_is_dropped_but_a_new_closing_day_and_a_last_stop_are_kept() {
        let is_zero = |step: usize| step == 10 || step % 7 == 6 && step > 50 || step >= 67;
        let mut values: Vec<f64> =
            (0..70).map(|step| if is_zero(step) { 0.0 } else { 9.0 }).collect();
        assert_eq!(drop_outages(&mut values, Cycles::single(7)), 1.0 / 67.0);
        assert_eq!(Vec::from_iter((0..70).filter(|&step| values[step].is_nan())), [10]);
    }
}
