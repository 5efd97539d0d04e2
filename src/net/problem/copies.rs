//! Telling copies of a row from different cases that share a pattern.
//!
//! Honest rows repeat too, when columns have few values. So repeats count as copies only where
//! chance cannot explain them.

use std::collections::{HashMap, HashSet};

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::explain::Dataset;
use crate::math::sample;

/// Where a row has fewer twins than this by chance, its inputs identify it.
const IDENTIFYING: f64 = 0.01;
/// Where a row has more twins than this by chance, a twin is no sign of a copy.
const CROWDED: f64 = 0.5;
/// Chance twins often differ in their outcomes, and copies never do. Copies are taken to be
/// present when rows that repeat outnumber rows that conflict by this much.
const REPEATS_PER_CONFLICT: usize = 4;
/// A table with fewer distinct rows than this is a truth table or a designed experiment.
const FEWEST_DISTINCT: usize = 20;
/// A pattern with this many times the usual number of rows is a common case, such as all zeros or
/// all blanks, and not a copied one.
const COMMON: usize = 10;
/// The chance of a twin is estimated from this many rows.
const SAMPLED_ROWS: usize = 2000;
/// The counters in a [`Sketch`].
const COUNTERS: usize = 2048;

fn bits(value: f64) -> u64 {
    if value.is_nan() { 1 } else { (value + 0.0).to_bits() }
}

/// A hash of some values that is the same on every machine.
fn hash<'a>(values: impl IntoIterator<Item = &'a f64>) -> u64 {
    /// An odd number with well-mixed bits: 2^64 over the golden ratio.
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    values
        .into_iter()
        .map(|&value| bits(value))
        .fold(MIXER, |hash, bits| (hash ^ bits ^ (bits >> 32)).wrapping_mul(MIXER).rotate_left(29))
}

fn row_hash(data: &Dataset, row: usize) -> u64 {
    hash(data.cases.row(row).into_iter().chain(data.outcomes.row(row)))
}

fn counts<K: std::hash::Hash + Eq>(keys: impl IntoIterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::new();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// For each row, a key that its copies share. Nothing, if the table has no sign of copies.
pub fn copy_keys(data: &Dataset) -> Option<Vec<u64>> {
    let keys = repeat_keys(data)?;
    let counts = counts(&keys);
    let mut sizes: Vec<usize> = counts.values().copied().collect();
    let usual = *sizes.select_nth_unstable(counts.len() / 2).1;
    let key =
        |(row, key): (usize, &u64)| if counts[&key] > COMMON * usual { row as u64 } else { *key };
    Some(keys.iter().enumerate().map(key).collect())
}

/// A key for each row, if its repeats are more than chance explains.
fn repeat_keys(data: &Dataset) -> Option<Vec<u64>> {
    let by_inputs: Vec<u64> = data.cases.rows().into_iter().map(hash).collect();
    let patterns = HashSet::<&u64>::from_iter(&by_inputs).len();
    if patterns == data.len() || patterns < FEWEST_DISTINCT {
        return None;
    }
    let whole: Vec<u64> = (0..data.len()).map(|row| row_hash(data, row)).collect();
    let mut seen = HashSet::new();
    let distinct: Vec<usize> = (0..data.len()).filter(|&row| seen.insert(whole[row])).collect();
    // The chance that two different rows agree in a column. Columns are taken as independent.
    let some = sample(&distinct, SAMPLED_ROWS);
    let collision = |column: ArrayView1<f64>| {
        let counts = counts(some.iter().map(|&row| bits(column[row])));
        let pairs: usize = counts.values().map(|count| count * (count - 1)).sum();
        pairs as f64 / (some.len() * (some.len() - 1)) as f64
    };
    let twins =
        data.len() as f64 * data.cases.columns().into_iter().map(collision).product::<f64>();
    if twins < IDENTIFYING {
        return Some(by_inputs);
    }
    let twins = twins * data.outcomes.columns().into_iter().map(collision).product::<f64>();
    let counts = counts(&whole);
    let repeats = counts.values().filter(|&&count| count > 1).count();
    let conflicts = distinct.len() - patterns;
    let is_pasted = |times| counts.values().all(|count| count % times == 0);
    let least = counts.values().copied().min().unwrap_or(1);
    (twins < CROWDED && repeats > REPEATS_PER_CONFLICT * conflicts || least > 1 && is_pasted(least))
        .then_some(whole)
}

/// A hash of these rows, in any order.
pub fn fingerprint(data: &Dataset, rows: impl IntoIterator<Item = usize>) -> u32 {
    (rows.into_iter().map(|row| row_hash(data, row)).fold(0, u64::wrapping_add) >> 32) as u32
}

/// About what share of the `test` rows are copies of `train` rows.
pub fn copied_share(train: &Dataset, test: &Dataset) -> f64 {
    if fingerprint(train, 0..train.len()) == fingerprint(test, 0..test.len()) {
        return 1.0;
    }
    let counts = counts((0..train.len()).map(|row| row_hash(train, row)));
    let new = (0..test.len()).filter(|&row| !counts.contains_key(&row_hash(test, row))).count();
    // Good-Turing: a fresh row is new about as often as a known row is the only one of its kind.
    let singles = counts.values().filter(|&&count| count == 1).count();
    let chance = singles as f64 / (train.len() + 1) as f64;
    let (rows, expected) = (test.len() as f64, chance * test.len() as f64);
    let deviation = (expected * (1.0 - chance) * (1.0 + 2.0 * rows / train.len() as f64)).sqrt();
    if expected - new as f64 > 3.0 * deviation { 1.0 - new as f64 / expected } else { 0.0 }
}

/// A count sketch (Charikar, Chen and Farach-Colton 2002) of the training rows that occur once. It
/// tells whether a table is mostly training rows, though no row can be read from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    counters: Vec<i32>,
    /// The number of rows that were sketched, and how many of them occur once and twice.
    rows: usize,
    singles: usize,
    doubles: usize,
}

impl Sketch {
    /// The sketch of these rows.
    pub fn new(data: &Dataset, rows: &[usize]) -> Self {
        let counts = counts(rows.iter().map(|&row| row_hash(data, row)));
        let occurring = |times| counts.iter().filter(move |it| *it.1 == times).map(|it| *it.0);
        let mut counters = vec![0; COUNTERS];
        occurring(1).map(slot).for_each(|(at, sign)| counters[at] += sign);
        Self {
            counters,
            rows: rows.len(),
            singles: occurring(1).count(),
            doubles: occurring(2).count(),
        }
    }

    /// Whether most of `data` is among so many `training_rows`, of which the sketched ones were a
    /// random sample.
    pub fn covers(&self, data: &Dataset, training_rows: usize) -> bool {
        let distinct = counts((0..data.len()).map(|row| row_hash(data, row)));
        let vote = |(at, sign): (usize, i32)| {
            f64::from(sign) * f64::from(*self.counters.get(at).unwrap_or(&0))
        };
        let (shared, rows): (f64, _) =
            (distinct.into_keys().map(slot).map(vote).sum(), data.len() as f64);
        // Good-Turing again: how often a fresh row matches a row that occurred once.
        let by_chance = rows * 2.0 * self.doubles as f64 / self.rows as f64;
        let noise = (rows * self.singles as f64 / COUNTERS as f64 + by_chance).sqrt();
        let if_all_were = rows * self.singles as f64 / training_rows as f64;
        shared > by_chance + 3.0 * noise && shared >= if_all_were / 2.0
    }
}

/// A row's counter, and what it adds to it.
fn slot(hash: u64) -> (usize, i32) {
    (hash as usize % COUNTERS, if hash >> 16 & 1 == 0 { 1 } else { -1 })
}
