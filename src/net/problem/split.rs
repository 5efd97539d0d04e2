//! Dividing rows into training and test sets: stratified, by group, in time, or all three.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ndarray::{ArrayView1, ArrayView2};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{Schema, Task};
use crate::explain::Dataset;

/// A number is stratified by this many quantile bands.
const BANDS: usize = 10;
/// Rows in time order go to the inner folds in this many blocks, as neighbours in time are alike.
const TIME_BLOCKS: usize = 64;
/// If new groups bring under this share of the late rows, the table is a panel: the same groups
/// throughout.
const NEWCOMERS: f64 = 0.25;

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
pub struct SplitStrategy {
    /// Each stratum is spread evenly over the parts.
    strata: Vec<usize>,
    /// Each group stays in one part. A group goes by the number of its first row.
    pub groups: Vec<usize>,
    /// Test rows come after training rows. Rows without a time come first.
    pub times: Option<Vec<f64>>,
    /// Nothing is held out: every part is all of the rows.
    pub is_whole: bool,
}

impl SplitStrategy {
    /// Strata of like outcomes, in an order that keeps the rarest outcome together.
    pub fn stratified(schema: &Schema, outcomes: ArrayView2<f64>) -> Self {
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
        let strata = ranks(count, |a, b| of(a).cmp(of(b)));
        Self { strata, groups: (0..count).collect(), times: None, is_whole: false }
    }

    /// The same strata, with every row by itself and no times.
    pub fn ungrouped(&self) -> Self {
        Self { groups: (0..self.groups.len()).collect(), times: None, ..self.clone() }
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

    /// One split that holds out about `share` of the rows, or one for each of two or more `folds`.
    /// Nothing, if the rows cannot be divided so.
    pub fn splits(
        &self,
        rows: &[usize],
        share: f64,
        folds: usize,
        seed: u64,
    ) -> Option<Vec<Split>> {
        let splits = match &self.times {
            Some(times) => {
                let mut ends: Vec<f64> = match folds {
                    0 | 1 => vec![1.0 - share],
                    _ => (1..=folds).map(|fold| fold as f64 / (folds + 1) as f64).collect(),
                };
                ends.push(1.0);
                let window = |&ends: &[f64; 2]| self.forward(rows, times, ends, seed);
                ends.array_windows().map(window).collect::<Option<_>>()?
            }
            None if folds > 1 => self.k_fold(rows, folds, seed),
            None => vec![part(rows, &self.assign(rows, &[share, 1.0 - share], seed), 0)],
        };
        let is_whole = |split: &Split| split.train.len() > 1 && !split.test.is_empty();
        splits.iter().all(is_whole).then_some(splits)
    }

    /// A split of all the rows, with each moved to the side of its group's first. Nothing, if that
    /// changes the size of a side by more than a third.
    pub fn reunite(&self, split: &Split) -> Option<Split> {
        let rows = Vec::from_iter(0..self.groups.len());
        let side = |first: &usize| usize::from(split.test.binary_search(first).is_ok());
        let moved = part(&rows, &Vec::from_iter(self.groups.iter().map(side)), 1);
        let change = moved.test.len().abs_diff(split.test.len());
        (3 * change <= split.test.len().min(split.train.len())).then_some(moved)
    }

    /// So many splits, whose test rows are all of the rows once. Time has no direction here. With
    /// fewer groups than folds, some splits have no test rows.
    pub fn k_fold(&self, rows: &[usize], folds: usize, seed: u64) -> Vec<Split> {
        if self.is_whole {
            return vec![Split { train: rows.into(), test: rows.into() }; folds];
        }
        let parts = self.assign(rows, &vec![1.0 / folds as f64; folds], seed);
        (0..folds).map(|fold| part(rows, &parts, fold)).collect()
    }

    /// Tests on the rows between two quantiles of time, and trains on earlier ones. A row that
    /// would put its group on both sides is in neither.
    fn forward(&self, rows: &[usize], times: &[f64], ends: [f64; 2], seed: u64) -> Option<Split> {
        let mut sorted: Vec<f64> = rows.iter().map(|&row| times[row]).collect();
        sorted.sort_by(f64::total_cmp);
        let second = *sorted.iter().find(|&&time| time > sorted[0])?;
        let [from, to] = ends.map(|share| match (share * rows.len() as f64).round() as usize {
            _ if share == 1.0 => f64::INFINITY,
            at => sorted[at.min(rows.len() - 1)].max(second),
        });
        let those = |keep: &dyn Fn(usize) -> bool| {
            rows.iter().copied().filter(|&row| keep(row)).collect::<Vec<_>>()
        };
        let (is_early, is_late) =
            (|row: usize| times[row] < from, |row: usize| (from..to).contains(&times[row]));
        let train = those(&is_early);
        let seen: HashSet<usize> = train.iter().map(|&row| self.groups[row]).collect();
        let test = those(&|row| is_late(row) && !seen.contains(&self.groups[row]));
        if test.len() as f64 >= NEWCOMERS * those(&is_late).len() as f64 {
            return Some(Split { train, test });
        }
        // In a panel, some groups give up their early rows to be tested on their late ones.
        let share = ends[1] - ends[0];
        let untimed = Self { times: None, ..self.clone() };
        let mut split = part(rows, &untimed.assign(rows, &[share, 1.0 - share], seed), 0);
        split.train.retain(|&row| is_early(row));
        split.test.retain(|&row| is_late(row));
        Some(split)
    }

    /// The part of each row. The parts get about these shares of the rows.
    fn assign(&self, rows: &[usize], shares: &[f64], seed: u64) -> Vec<usize> {
        let mut keys: Vec<usize> = rows.iter().map(|&row| self.groups[row]).collect();
        if let Some(times) = &self.times {
            // A group goes to the block of time that its first row is in.
            let ranks = ranks(rows.len(), |a, b| times[rows[a]].total_cmp(&times[rows[b]]));
            let mut blocks = BTreeMap::new();
            for (key, rank) in keys.iter_mut().zip(ranks) {
                *key = *blocks.entry(*key).or_insert(rank * TIME_BLOCKS / rows.len());
            }
        }
        let mut places: Vec<usize> = (0..rows.len()).collect();
        places.sort_by_key(|&at| keys[at]);
        let mut groups: Vec<&[usize]> = places.chunk_by(|&a, &b| keys[a] == keys[b]).collect();
        groups.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        groups.sort_by_key(|group| self.strata[rows[group[0]]]);

        let (mut parts, mut sizes) = (vec![0; rows.len()], vec![0.0; shares.len()]);
        for group in groups {
            // Each group goes to the part that is furthest behind its share.
            let fill = |part: &usize| sizes[*part] / shares[*part];
            let part = (0..shares.len()).min_by(|a, b| fill(a).total_cmp(&fill(b))).unwrap_or(0);
            sizes[part] += group.len() as f64;
            group.iter().for_each(|&at| parts[at] = part);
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
