//! What a model remembers of its training rows in place of the rows: each input's histogram, and
//! how it depends on one other input.
//!
//! That is a tree-shaped Bayesian network (Chow and Liu 1968). Cases drawn from it stand in for the
//! rows wherever an explanation needs a background.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Dataset, Input, InputKind, stream};
use crate::math::{mean, sample};

/// A number's histogram has about this many bars.
const BARS: usize = 32;
/// A bar stands for at least this many rows, unless they all have one value or it is the last.
const FEWEST_ROWS: usize = 5;
/// Dependence is recorded between at most this many bins of each input, and one for gaps.
const BINS: usize = 8;
/// An input's parent is one of this many before it.
const CANDIDATES: usize = 32;
/// Dependence is measured on this many rows.
const DEPENDENCE_ROWS: usize = 2000;
/// The cases that are drawn: so many values in all, in between so many rows.
const DRAWN_CELLS: usize = 200_000;
const DRAWN_ROWS: (usize, usize) = (100, 2000);

/// A summary of some rows from which none of them can be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// For each input.
    pub marginals: Vec<Marginal>,
    parents: Vec<Option<Parent>>,
}

/// One input's histogram.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marginal {
    /// Each bar's level, or the mean of its numbers, ascending.
    pub values: Vec<f64>,
    /// For numbers, where each bar ends and the next begins.
    edges: Vec<f64>,
    /// The rows in each bar.
    pub counts: Vec<u32>,
    /// The rows without a value.
    pub gaps: u32,
}

/// An earlier input, and for each of its bins the rows in each of this input's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parent {
    input: usize,
    counts: Vec<[u32; BINS + 1]>,
}

impl Marginal {
    /// The histogram of one input's values.
    pub fn new(kind: &InputKind, values: ArrayView1<f64>) -> Self {
        let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let is_number = matches!(kind, InputKind::Number { .. });
        let size = if is_number { FEWEST_ROWS.max(sorted.len() / BARS) } else { 1 };
        let runs: Vec<usize> = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
        // Numbers that take a few values, each several times, get a bar for each.
        let size =
            if runs.len() <= BARS && sorted.len() >= FEWEST_ROWS * runs.len() { 1 } else { size };
        let is_whole = sorted.iter().all(|value| value.fract() == 0.0);
        let mut marginal = Self { gaps: (values.len() - sorted.len()) as u32, ..Self::default() };
        let (mut start, mut end) = (0, 0);
        for (at, run) in runs.iter().enumerate() {
            end += run;
            if end - start < size && runs.get(at + 1).is_some_and(|&next| next < size) {
                continue;
            }
            let bar = &sorted[start..end];
            let centre = mean(bar.iter().copied()).clamp(bar[0], bar[bar.len() - 1]);
            marginal.values.push(if is_whole { centre.round() } else { rounded(centre, bar) });
            marginal.counts.push(bar.len() as u32);
            marginal.edges.extend(
                sorted.get(end).filter(|_| is_number).map(|next| next.midpoint(sorted[end - 1])),
            );
            start = end;
        }
        marginal
    }

    /// The number of rows with a value.
    pub fn filled(&self) -> f64 {
        self.counts.iter().copied().map(f64::from).sum()
    }

    /// The bar that a value belongs to.
    pub(crate) fn place(&self, value: f64) -> usize {
        match self.edges.is_empty() {
            true => self
                .values
                .partition_point(|&it| it < value)
                .min(self.values.len().saturating_sub(1)),
            false => self.edges.partition_point(|&edge| edge < value),
        }
    }

    /// The rows in the bar that a value belongs to.
    pub fn count_at(&self, value: f64) -> f64 {
        self.counts.get(self.place(value)).map_or(0.0, |&count| count.into())
    }

    /// A number's histogram over its range, for drawing: each bar's two ends and its rows. A number
    /// that takes up to so many values has a bar at each. Any other has so many of equal width.
    pub fn bars(&self, (low, high): (f64, f64), most: usize) -> Vec<([f64; 2], f64)> {
        let counts = self.counts.iter().copied().map(f64::from);
        let spans_range = (self.values.first(), self.values.last()) == (Some(&low), Some(&high));
        if spans_range && self.values.len() <= most {
            let gaps = self.values.array_windows().map(|[below, above]| above - below);
            let half = 0.4 * gaps.fold((high - low) / 10.0, f64::min);
            let ends = |value: &f64| [(value - half).max(low), (value + half).min(high)];
            return self.values.iter().map(ends).zip(counts).collect();
        }
        // The rows of each stored bar are spread evenly over its part of the range.
        let edges = [&[low][..], &self.edges, &[high]].concat();
        let below = |value: f64| {
            let shares = edges.array_windows().map(|[from, to]| (value - from) / (to - from));
            shares
                .zip(counts.clone())
                .map(|(share, rows)| rows * share.clamp(0.0, 1.0))
                .sum::<f64>()
        };
        let ends =
            |bar: usize| [bar, bar + 1].map(|at| low + (high - low) * at as f64 / most as f64);
        (0..most).map(ends).map(|[from, to]| ([from, to], below(to) - below(from))).collect()
    }

    /// The value of the bar that holds this quantile, or NaN if there are none.
    pub fn quantile(&self, share: f64) -> f64 {
        let mut left = share * self.filled();
        let reached = self.values.iter().zip(&self.counts).find(|(_, count)| {
            left -= f64::from(**count);
            left <= 0.0
        });
        reached.map_or(f64::NAN, |(value, _)| *value)
    }

    /// Each bar's bin, of at most so many: a number's quantile, or a level's rank by how common it is.
    pub(crate) fn bins(&self, kind: &InputKind, most: usize) -> Vec<usize> {
        let mut bars: Vec<usize> = (0..self.counts.len()).collect();
        let (mut bins, mut below, filled) = (bars.clone(), 0.0, self.filled());
        if let InputKind::Levels { .. } = kind {
            bars.sort_by_key(|&bar| std::cmp::Reverse(self.counts[bar]));
            bars.into_iter().enumerate().for_each(|(rank, bar)| bins[bar] = rank.min(most - 1));
        } else if bars.len() > most {
            for (bin, &count) in bins.iter_mut().zip(&self.counts) {
                *bin = (((below + f64::from(count) / 2.0) / filled * most as f64) as usize)
                    .min(most - 1);
                below += f64::from(count);
            }
        }
        bins
    }

    fn fits(&self, input: &Input) -> bool {
        let holds = match &input.kind {
            InputKind::Levels { levels, .. } => {
                self.values.iter().all(|it| (0.0..levels.len() as f64).contains(it))
            }
            InputKind::Number { .. } => true,
        };
        holds
            && self.values.len() == self.counts.len()
            && self.edges.len() < self.values.len().max(1)
    }
}

/// `centre` with no more digits than tell it from the ends of its bar.
fn rounded(centre: f64, bar: &[f64]) -> f64 {
    let to = |digits: usize| format!("{centre:.digits$e}").parse::<f64>().ok();
    (2..8).filter_map(to).find(|it| (bar[0]..=bar[bar.len() - 1]).contains(it)).unwrap_or(centre)
}

impl Profile {
    /// The profile of some cases.
    pub fn new(inputs: &[Input], cases: ArrayView2<f64>) -> Self {
        let some = sample(&Vec::from_iter(0..cases.nrows()), DEPENDENCE_ROWS);
        let describe = |(at, input): (usize, &Input)| {
            let marginal = Marginal::new(&input.kind, cases.column(at));
            let bins = marginal.bins(&input.kind, BINS);
            let bin =
                |value: f64| if value.is_nan() { BINS } else { bins[marginal.place(value)] } as u8;
            let binned: Vec<u8> = some.iter().map(|&row| bin(cases[[row, at]])).collect();
            (marginal, binned)
        };
        let (marginals, binned): (_, Vec<Vec<u8>>) =
            inputs.par_iter().enumerate().map(describe).unzip();
        let parent = |child: usize| {
            let candidates = (child.saturating_sub(CANDIDATES)..child).map(|input| {
                let mut counts = [[0; BINS + 1]; BINS + 1];
                binned[input]
                    .iter()
                    .zip(&binned[child])
                    .for_each(|(&a, &b)| counts[a as usize][b as usize] += 1);
                (dependence(&counts), input, counts)
            });
            let (_, input, counts) =
                candidates.filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Parent { input, counts: counts.into() })
        };
        Self { marginals, parents: (0..inputs.len()).into_par_iter().map(parent).collect() }
    }

    /// Made-up cases like the rows, with so many unknown outcomes each. They are the same every time.
    pub fn draw(&self, inputs: &[Input], outputs: usize) -> Dataset {
        let rows = (DRAWN_CELLS / inputs.len().max(1)).clamp(DRAWN_ROWS.0, DRAWN_ROWS.1);
        let (mut cases, mut random) = (Array2::zeros((rows, inputs.len())), stream(5));
        let mut drawn: Vec<Vec<usize>> = Vec::new();
        for (at, mut column) in cases.axis_iter_mut(Axis(1)).enumerate() {
            let (marginal, parent) = (&self.marginals[at], &self.parents[at]);
            let mut pools: [Vec<(f64, u32)>; BINS + 1] = Default::default();
            let bars = marginal.values.iter().copied().zip(marginal.counts.iter().copied());
            marginal
                .bins(&inputs[at].kind, BINS)
                .into_iter()
                .zip(bars)
                .for_each(|(bin, bar)| pools[bin].push(bar));
            pools[BINS].push((f64::NAN, marginal.gaps));
            let totals = pools
                .each_ref()
                .map(|pool| pool.iter().fold(0, |sum: u32, bar| sum.saturating_add(bar.1)));
            let mut draw = |(row, value): (usize, &mut f64)| {
                let given = parent.as_ref().map(|parent| &parent.counts[drawn[parent.input][row]]);
                let counts =
                    given.filter(|counts| counts.iter().any(|&count| count > 0)).unwrap_or(&totals);
                let bin = pick(counts.iter().copied(), random.random());
                let bar = pick(pools[bin].iter().map(|bar| bar.1), random.random());
                *value = pools[bin].get(bar).map_or(f64::NAN, |bar| bar.0);
                bin
            };
            let bins = column.iter_mut().enumerate().map(&mut draw).collect();
            drawn.push(bins);
        }
        Dataset {
            cases,
            outcomes: Array2::from_elem((rows, outputs), f64::NAN),
            labels: vec![String::new(); rows],
        }
    }

    /// Whether this could be a profile of these inputs.
    pub fn fits(&self, inputs: &[Input]) -> bool {
        let is_earlier = |(at, parent): (usize, &Option<Parent>)| {
            parent
                .as_ref()
                .is_none_or(|parent| parent.input < at && parent.counts.len() == BINS + 1)
        };
        [self.marginals.len(), self.parents.len()] == [inputs.len(); 2]
            && self.marginals.iter().zip(inputs).all(|(marginal, input)| marginal.fits(input))
            && self.parents.iter().enumerate().all(is_earlier)
    }
}

/// The log-likelihood that a table of counts gains over independence, less what BIC charges for it.
fn dependence(counts: &[[u32; BINS + 1]; BINS + 1]) -> f64 {
    let rows = counts.map(|row| row.iter().sum::<u32>());
    let columns: [u32; BINS + 1] =
        std::array::from_fn(|bin| counts.iter().map(|row| row[bin]).sum());
    let entropy = |counts: &[u32]| {
        counts.iter().filter(|&&n| n > 1).map(|&n| f64::from(n) * f64::from(n).ln()).sum::<f64>()
    };
    let total: u32 = rows.iter().sum();
    let gain =
        entropy(counts.as_flattened()) - entropy(&rows) - entropy(&columns) + entropy(&[total]);
    let freedom = |counts: &[u32]| counts.iter().filter(|&&count| count > 0).count() as f64 - 1.0;
    gain - 1e-6 - freedom(&rows) * freedom(&columns) * f64::from(total).ln() / 2.0
}

/// The place of the count that a uniform `share` falls in.
fn pick(counts: impl Iterator<Item = u32> + Clone, share: f64) -> usize {
    let mut left = share * counts.clone().map(f64::from).sum::<f64>();
    let mut counts = counts.map(f64::from);
    counts
        .position(|count| {
            left -= count;
            left < 0.0
        })
        .unwrap_or(0)
}
