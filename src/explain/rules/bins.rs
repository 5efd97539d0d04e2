//! Each input's values sorted into a few bins, and the best set of bins for a condition to pass.

use ndarray::ArrayView1;

use super::super::dataset::{commonest, sorted};
use super::super::{Input, InputKind};
use super::{Condition, Test};

/// A set of one input's bins, a bit for each.
pub(super) type Mask = u64;

/// The bin of missing values.
const MISSING: usize = 63;
/// The number of bins, which is the width of a [`Mask`].
pub(super) const BINS: usize = 64;
/// A quantity is cut at about this many quantiles.
const QUANTILES: usize = 24;
/// A condition that names more levels than this is no longer read at a glance.
const NAMED_LEVELS: usize = 6;

/// How one input's values are binned.
pub(super) struct Bins {
    pub input: usize,
    scale: Scale,
    has_missing: bool,
}

enum Scale {
    /// A bin for each of the commonest levels, then one for all others if there are any.
    Levels { named: Vec<usize>, has_others: bool },
    /// Each cut is the least value of the next bin.
    Cuts(Vec<f64>),
}

impl Bins {
    /// In a list of rules, ordered levels pass in unbroken runs: "fair or very good" would read as
    /// if good failed, when its cases are only covered by other rules. A rule that stands alone may
    /// skip among a few levels, since their order need not be that of the outcome.
    pub fn new(index: usize, input: &Input, known: ArrayView1<f64>, is_alone: bool) -> Self {
        let values = sorted(known.iter().copied());
        let fewest = if is_alone { NAMED_LEVELS + 2 } else { 0 };
        let scale = match &input.kind {
            InputKind::Levels { levels, ordered: true }
                if (fewest..MISSING).contains(&levels.len()) =>
            {
                Scale::Cuts((1..levels.len()).map(|level| level as f64).collect())
            }
            InputKind::Levels { levels, .. } => {
                let seen = commonest(&values).into_iter().map(|level| level as usize);
                let mut named: Vec<usize> = seen.take(MISSING - 1).collect();
                named.sort_unstable();
                Scale::Levels { has_others: named.len() < levels.len(), named }
            }
            InputKind::Number { .. } => Scale::Cuts(cuts(&values)),
        };
        Self { input: index, scale, has_missing: values.len() < known.len() }
    }

    pub fn bin(&self, value: f64) -> u8 {
        (match &self.scale {
            _ if value.is_nan() => MISSING,
            Scale::Levels { named, .. } => {
                named.binary_search(&(value as usize)).unwrap_or(named.len())
            }
            Scale::Cuts(cuts) => cuts.partition_point(|&cut| cut <= value),
        }) as u8
    }

    /// The bins that one condition can pass with the greatest total gain, and that total.
    pub fn best(&self, gains: &[f64; BINS]) -> (Mask, f64) {
        let mask = match &self.scale {
            Scale::Levels { named, has_others } => best_levels(gains, named.len(), *has_others),
            Scale::Cuts(cuts) => best_run(&gains[..=cuts.len()]),
        };
        let mask = mask | Mask::from(self.has_missing && gains[MISSING] > 0.0) << MISSING;
        (mask, total(gains, mask))
    }

    /// The condition that passes these bins, in as few words as can be.
    pub fn condition(&self, mask: Mask) -> Condition {
        let values = mask & !(1 << MISSING);
        let test = match &self.scale {
            _ if values == 0 => Test::OneOf(Vec::new()),
            Scale::Levels { named, has_others } => {
                let those = |passed| -> Vec<usize> {
                    let bins = (0..named.len()).filter(|&bin| has(mask, bin) == passed);
                    bins.map(|bin| named[bin]).collect()
                };
                let (passed, failed) = (those(true), those(false));
                let is_shorter = passed.len() > failed.len() + 1;
                match if *has_others { has(mask, named.len()) } else { is_shorter } {
                    true => Test::NoneOf(failed),
                    false => Test::OneOf(passed),
                }
            }
            Scale::Cuts(cuts) => {
                let (first, last) = (values.trailing_zeros() as usize, values.ilog2() as usize);
                Test::Within {
                    from: first.checked_sub(1).map_or(f64::NEG_INFINITY, |cut| cuts[cut]),
                    below: cuts.get(last).copied().unwrap_or(f64::INFINITY),
                }
            }
        };
        Condition { input: self.input, test, or_missing: has(mask, MISSING) }
    }
}

pub(super) fn has(mask: Mask, bin: usize) -> bool {
    mask >> bin & 1 == 1
}

pub(super) fn total(gains: &[f64; BINS], mask: Mask) -> f64 {
    (0..BINS).filter(|&bin| has(mask, bin)).map(|bin| gains[bin]).sum()
}

/// The better of a few levels that gain, and of all but a few that lose.
fn best_levels(gains: &[f64; BINS], named: usize, has_others: bool) -> Mask {
    let strongest = |sign: f64| {
        let mut bins: Vec<usize> = (0..named).filter(|&bin| sign * gains[bin] > 0.0).collect();
        bins.sort_by(|&a, &b| gains[b].abs().total_cmp(&gains[a].abs()));
        bins.iter().take(NAMED_LEVELS).fold(0, |mask: Mask, bin| mask | 1 << bin)
    };
    let all: Mask = (1 << (named + usize::from(has_others))) - 1;
    let (few, all_but_few) = (strongest(1.0), all & !strongest(-1.0));
    if total(gains, few) >= total(gains, all_but_few) { few } else { all_but_few }
}

/// The run of neighbouring bins with the greatest total (Kadane's algorithm). It takes in empty
/// bins out to either end, so that "at least 5" is not written "5 to 9" for want of cases above 9.
fn best_run(gains: &[f64]) -> Mask {
    let (mut best, mut most, mut start, mut sum) = (0..0, 0.0, 0, 0.0);
    for (bin, gain) in gains.iter().enumerate() {
        if sum < 0.0 {
            (start, sum) = (bin, 0.0);
        }
        sum += gain;
        if sum > 0.0 && sum >= most {
            (best, most) = (start..bin + 1, sum);
        }
    }
    best.fold(0, |mask, bin| mask | 1 << bin)
}

/// Round numbers near the quantiles of sorted values.
fn cuts(sorted: &[f64]) -> Vec<f64> {
    let mut distinct = sorted.to_vec();
    distinct.dedup();
    // Quantiles of the distinct values reach the long tail of a count that is mostly zero.
    let quantiles = |values: &[f64]| -> Vec<f64> {
        (0..QUANTILES)
            .filter_map(|step| values.get(step * values.len() / QUANTILES).copied())
            .collect()
    };
    let mut marks = [quantiles(sorted), quantiles(&distinct)].concat();
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    marks.windows(2).map(|pair| roundest(pair[0], pair[1])).collect()
}

/// The number with the fewest digits that is above `above` and at most `most`.
fn roundest(above: f64, most: f64) -> f64 {
    /// Ten to a higher power than this is not exact in an `f64`.
    const POWERS: i32 = 22;
    let floored = |power: i32| match 10_f64.powi(power.abs()) {
        unit if power < 0 => (most * unit).floor() / unit,
        unit => (most / unit).floor() * unit,
    };
    (-POWERS..=POWERS).rev().map(floored).find(|&cut| above < cut && cut <= most).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_are_round_numbers() {
        assert_eq!(
            [roundest(187.3, 231.9), roundest(0.0312, 0.0347), roundest(-4.2, 1.0)],
            [200.0, 0.034, 0.0]
        );
        assert_eq!(cuts(&[0.0, 0.0, 0.0, 0.0, 1.0, 7.0]), [1.0, 7.0]);
    }

    #[test]
    fn only_a_lone_rule_skips_an_ordered_level() {
        let best = |ordered, is_alone| {
            let levels = ["low", "middle", "high", "top"].map(String::from).to_vec();
            let input = Input { name: "grade".into(), kind: InputKind::Levels { levels, ordered } };
            let mut gains = [0.0; BINS];
            gains[..4].copy_from_slice(&[-2.0, 3.0, -0.5, 1.0]);
            Bins::new(0, &input, ndarray::aview1(&[0.0, 1.0, 2.0, 3.0]), is_alone).best(&gains).0
        };
        assert_eq!(
            [best(true, false), best(true, true), best(false, false)],
            [0b1110, 0b1010, 0b1010]
        );
    }

    #[test]
    fn the_best_run_crosses_a_small_loss_and_takes_in_empty_ends() {
        assert_eq!(best_run(&[1.0, -5.0, 3.0, -1.0, 4.0, 0.0]), 0b111100);
        assert_eq!(best_run(&[-1.0, 0.0]), 0);
    }
}
