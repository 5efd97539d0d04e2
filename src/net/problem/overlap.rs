//! Telling when test rows are copies of training rows.
//!
//! Honest test rows repeat training rows too, when columns have few levels. So repeats count only
//! beyond what chance would give.

use std::collections::HashMap;

use crate::explain::Dataset;

/// A number that stands for a row's inputs and outcomes.
fn digest(data: &Dataset, row: usize) -> u64 {
    /// An odd number with well-mixed bits: 2^64 over the golden ratio.
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let values = data.cases.row(row).into_iter().chain(data.outcomes.row(row));
    let bits = values.map(|&value| if value.is_nan() { 1 } else { (value + 0.0).to_bits() });
    bits.fold(MIXER, |digest, bits| {
        (digest ^ bits ^ (bits >> 32)).wrapping_mul(MIXER).rotate_left(29)
    })
}

/// A number that stands for these rows, in any order.
pub fn fingerprint(data: &Dataset, rows: impl IntoIterator<Item = usize>) -> u32 {
    let digests = rows.into_iter().map(|row| digest(data, row));
    (digests.fold(0, u64::wrapping_add) >> 32) as u32
}

/// About what share of the `test` rows are copies of `train` rows.
pub fn copied_share(train: &Dataset, test: &Dataset) -> f64 {
    if fingerprint(train, 0..train.len()) == fingerprint(test, 0..test.len()) {
        return 1.0;
    }
    let mut counts: HashMap<u64, usize> = HashMap::new();
    (0..train.len()).for_each(|row| *counts.entry(digest(train, row)).or_default() += 1);
    let new = (0..test.len()).filter(|&row| !counts.contains_key(&digest(test, row))).count();
    // Good and Turing: a fresh row is new about as often as a known row is the only one of its kind.
    let singles = counts.values().filter(|&&count| count == 1).count();
    let chance = singles as f64 / (train.len() + 1) as f64;
    let (rows, expected) = (test.len() as f64, chance * test.len() as f64);
    let deviation = (expected * (1.0 - chance) * (1.0 + 2.0 * rows / train.len() as f64)).sqrt();
    if expected - new as f64 > 3.0 * deviation { 1.0 - new as f64 / expected } else { 0.0 }
}
