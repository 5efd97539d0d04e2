//! Dividing rows into those that teach and those that test.

use std::collections::{BTreeMap, BTreeSet};

use ndarray::{ArrayView1, ArrayView2};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{Schema, Task};
use crate::explain::Dataset;

/// A number's values are spread over the parts within this many bands.
const BANDS: usize = 10;
/// Rows in time order are dealt in this many spells, since neighbours in time are alike.
const TIME_BLOCKS: usize = 64;

/// Rows to learn from, and other rows to be scored on. Both lists ascend.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows to be scored on.
    pub test: Vec<usize>,
}

/// What a division of the rows must respect. Each list has an entry for every row.
#[derive(Clone, Debug)]
pub enum SplitStrategy {
    /// Each stratum is spread evenly over the parts.
    Strata(Vec<usize>),
    /// Each group stays in one part.
    Groups(Vec<usize>),
    /// Tests come after what was learned. Rows without a time come first.
    Times(Vec<f64>),
    /// Nothing is held out: every part is all of the rows.
    Whole,
}

impl SplitStrategy {
    /// Strata of like outcomes, in an order that keeps the rarest outcome together.
    pub fn strata(schema: &Schema, outcomes: ArrayView2<f64>) -> Self {
        let count = outcomes.nrows();
        let mut codes: Vec<Vec<usize>> = Vec::new();
        for (target, span) in schema.spans() {
            let first = outcomes.column(span.start);
            codes.push(if target.task() == Task::Number {
                let ranks = ranks(count, |a, b| first[a].total_cmp(&first[b]));
                ranks.into_iter().map(|rank| rank * BANDS / count).collect()
            } else {
                let class = |row| span.clone().position(|output| outcomes[[row, output]] == 1.0);
                (0..count).map(|row| class(row).map_or(0, |class| class + 1)).collect()
            });
        }
        codes.sort_by_cached_key(|codes| codes.iter().filter(|&&code| code > 0).count());
        let of = |row: usize| codes.iter().map(move |codes| codes[row]);
        Self::Strata(ranks(count, |a, b| of(a).cmp(of(b))))
    }

    /// Whether the rows are a truth table: each combination of two-valued inputs once, with
    /// outcomes of yes or no. No row says anything about another, so none can be held out.
    pub fn is_truth_table(Dataset { cases, outcomes, .. }: &Dataset) -> bool {
        let (rows, inputs) = cases.dim();
        if inputs < 2 || !rows.is_power_of_two() || rows.ilog2() as usize != inputs {
            return false;
        }
        let patterns = cases
            .rows()
            .into_iter()
            .map(|case| case.iter().zip(cases.row(0)).map(|(a, b)| a == b).collect());
        let values = |column: ArrayView1<f64>| {
            BTreeSet::from_iter(column.iter().map(|it| it.to_bits())).len()
        };
        cases.columns().into_iter().all(|column| values(column) == 2)
            && patterns.collect::<BTreeSet<Vec<bool>>>().len() == rows
            && outcomes.iter().all(|&outcome| outcome == 0.0 || outcome == 1.0)
    }

    /// One split that holds out about `share` of the rows, or one for each of so many `folds`.
    /// Nothing, if the rows cannot be divided so.
    pub fn splits(
        &self,
        rows: &[usize],
        share: f64,
        folds: Option<usize>,
        seed: u64,
    ) -> Option<Vec<Split>> {
        let splits: Vec<Split> = match (self, folds) {
            (Self::Times(times), _) => {
                let mut sorted: Vec<f64> = rows.iter().map(|&row| times[row]).collect();
                sorted.sort_by(f64::total_cmp);
                let second = sorted.iter().find(|&&time| time > sorted[0])?;
                let cut = |share: f64| {
                    let at = (share * rows.len() as f64).round() as usize;
                    sorted.get(at).unwrap_or(&sorted[rows.len() - 1]).max(*second)
                };
                let mut cuts: Vec<f64> = match folds {
                    None => vec![cut(1.0 - share)],
                    Some(folds) => {
                        (1..=folds).map(|n| cut(n as f64 / (folds + 1) as f64)).collect()
                    }
                };
                cuts.push(f64::INFINITY);
                let within = |low: f64, high: f64| {
                    rows.iter().copied().filter(|&row| (low..high).contains(&times[row])).collect()
                };
                let split = |&[from, to]: &[f64; 2]| Split {
                    train: within(f64::NEG_INFINITY, from),
                    test: within(from, to),
                };
                cuts.array_windows().map(split).collect()
            }
            (Self::Whole, _) => self.k_fold(rows, 1, seed),
            (_, Some(folds)) => self.k_fold(rows, folds, seed),
            (_, None) => vec![part(rows, &self.deal(rows, &[share, 1.0 - share], seed), 0)],
        };
        let is_whole = |split: &Split| split.train.len() > 1 && !split.test.is_empty();
        splits.iter().all(is_whole).then_some(splits)
    }

    /// So many splits, whose test rows are all of the rows once. Time has no direction here.
    pub fn k_fold(&self, rows: &[usize], folds: usize, seed: u64) -> Vec<Split> {
        if matches!(self, Self::Whole) {
            return vec![Split { train: rows.into(), test: rows.into() }; folds];
        }
        let parts = self.deal(rows, &vec![1.0 / folds as f64; folds], seed);
        (0..folds).map(|fold| part(rows, &parts, fold)).collect()
    }

    /// The part of each row. The parts get about these shares of the rows.
    fn deal(&self, rows: &[usize], shares: &[f64], seed: u64) -> Vec<usize> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut sizes = vec![0.0; shares.len()];
        // Each hand goes to the part that is furthest behind its share.
        let mut next_part = |hand: usize| {
            let fill = |part: &usize| sizes[*part] / shares[*part];
            let part = (0..shares.len()).min_by(|a, b| fill(a).total_cmp(&fill(b))).unwrap_or(0);
            sizes[part] += hand as f64;
            part
        };
        let mut parts = vec![0; rows.len()];
        let groups: Vec<usize> = match self {
            Self::Strata(strata) => {
                let mut order: Vec<usize> = (0..rows.len()).collect();
                order.shuffle(&mut random);
                order.sort_by_key(|&at| strata[rows[at]]);
                order.into_iter().for_each(|at| parts[at] = next_part(1));
                return parts;
            }
            Self::Whole => return parts,
            Self::Groups(groups) => rows.iter().map(|&row| groups[row]).collect(),
            Self::Times(times) => {
                let ranks = ranks(rows.len(), |a, b| times[rows[a]].total_cmp(&times[rows[b]]));
                ranks.into_iter().map(|rank| rank * TIME_BLOCKS / rows.len()).collect()
            }
        };
        let mut hands: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        groups.into_iter().enumerate().for_each(|(at, key)| hands.entry(key).or_default().push(at));
        let mut hands: Vec<Vec<usize>> = hands.into_values().collect();
        hands.shuffle(&mut random);
        for hand in hands {
            let part = next_part(hand.len());
            hand.into_iter().for_each(|at| parts[at] = part);
        }
        parts
    }
}

/// The split that tests on one part.
fn part(rows: &[usize], parts: &[usize], tested: usize) -> Split {
    let mut split = Split::default();
    for (&row, &part) in rows.iter().zip(parts) {
        if part == tested { &mut split.test } else { &mut split.train }.push(row);
    }
    split
}

/// For each of so many items, how many are less than it.
fn ranks(count: usize, compare: impl Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b));
    let (mut ranks, mut below) = (vec![0; count], 0);
    for tied in order.chunk_by(|&a, &b| compare(a, b).is_eq()) {
        tied.iter().for_each(|&item| ranks[item] = below);
        below += tied.len();
    }
    ranks
}
