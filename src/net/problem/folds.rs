//! The inner folds of a split's training rows. They stop the training, set the gates, weigh the
//! linear model, and give the thresholds and the intervals, so that the test rows need not.

use super::{Split, SplitStrategy};
use crate::math::sample;

/// A fold validates on at most this many of the rows that it holds out.
const VALIDATION_ROWS: usize = 4096;
/// With many outputs it takes fewer, to keep to this many answers.
const VALIDATION_CELLS: usize = 250_000;

/// Folds that keep copies, groups and blocks of time whole.
#[derive(Debug)]
pub struct Folds {
    /// What each fold trains and validates on, as places among the training rows.
    pub splits: Vec<Split>,
    /// The problem's rows that are validated on, fold after fold.
    pub validated: Vec<usize>,
    /// The fold of each of those.
    pub fold_of: Vec<usize>,
}

impl Folds {
    /// Divides `rows` into so many folds, or into fewer if they have fewer groups.
    pub fn new(
        strategy: &SplitStrategy,
        rows: &[usize],
        (count, outputs): (usize, usize),
        seed: u64,
    ) -> Self {
        let divide = |strategy: &SplitStrategy| {
            let mut splits = strategy.k_fold(rows, count, seed);
            splits.retain(|split| !split.test.is_empty() && !split.train.is_empty());
            splits
        };
        let mut splits = divide(strategy);
        if splits.is_empty() {
            // All of the rows are one group, which has to be divided.
            splits = divide(&strategy.ungrouped());
        }
        for split in &mut splits {
            split.test = sample(&split.test, VALIDATION_ROWS.min(VALIDATION_CELLS / outputs));
        }
        let tested = splits
            .iter()
            .enumerate()
            .flat_map(|(fold, it)| it.test.iter().map(move |&row| (row, fold)));
        let (validated, fold_of) = tested.unzip();
        let mut places = vec![0; strategy.groups.len()];
        rows.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        for row in splits.iter_mut().flat_map(|split| split.train.iter_mut().chain(&mut split.test))
        {
            *row = places[*row];
        }
        Self { splits, validated, fold_of }
    }
}
