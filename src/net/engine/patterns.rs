//! What the input layer is clamped to.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2};

use super::Head;
use crate::math::weighted_mean;

/// The rows in a mini-batch, unless the table is tiny, long or sparse.
const BATCH: usize = 64;
/// The fewest and the most mini-batches in an epoch.
const BATCHES: (usize, usize) = (4, 128);
/// In a large table, the default method draws this many rows for an epoch.
pub const EPOCH_ROWS: usize = 32_768;

/// One input unit that is not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Active {
    pub unit: u32,
    pub value: f32,
}

/// Input patterns. Only active units are kept, so a column with 10,000 levels costs a pattern no
/// more than a column with two.
#[derive(Clone, Debug, PartialEq)]
pub struct Patterns {
    units: usize,
    starts: Vec<usize>,
    active: Vec<Active>,
    /// The units that are on besides, unless a pattern turns them off with a value of -1.
    usual: Vec<usize>,
}

impl Patterns {
    /// No patterns yet, for a layer of so many units.
    pub fn new(units: usize) -> Self {
        Self { units, starts: vec![0], active: Vec::new(), usual: Vec::new() }
    }

    /// A pattern for each row.
    pub fn dense(rows: ArrayView2<f64>) -> Self {
        let mut patterns = Self::new(rows.ncols());
        for row in rows.rows() {
            row.iter().enumerate().for_each(|(unit, &value)| patterns.set(unit, value as f32));
            patterns.end();
        }
        patterns
    }

    /// Sets a unit of the pattern that is being built.
    pub fn set(&mut self, unit: usize, value: f32) {
        if value != 0.0 {
            self.active.push(Active { unit: unit as u32, value });
        }
    }

    /// Ends the pattern that is being built.
    pub fn end(&mut self) {
        self.starts.push(self.active.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn units(&self) -> usize {
        self.units
    }

    /// The mean number of active units in a pattern, rounded up.
    pub fn activity(&self) -> usize {
        self.active.len().div_ceil(self.len().max(1))
    }

    /// Each unit's activity, summed over the patterns.
    pub fn totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.units];
        self.active.iter().for_each(|unit| totals[unit.unit as usize] += f64::from(unit.value));
        totals
    }

    /// Sums over the patterns at these `rows`, which each have a row of `others`: for each unit, of
    /// its products with those, and of its square.
    pub fn products(&self, rows: &[usize], others: ArrayView2<f64>) -> (Array2<f64>, Array1<f64>) {
        let (mut products, mut squares) =
            (Array2::zeros((self.units, others.ncols())), Array1::zeros(self.units));
        for (&row, others) in rows.iter().zip(others.rows()) {
            for active in self.get(row) {
                let (unit, value) = (active.unit as usize, f64::from(active.value));
                (0..others.len()).for_each(|at| products[[unit, at]] += value * others[at]);
                squares[unit] += value * value;
            }
        }
        (products, squares)
    }

    /// The same patterns as differences from the units that are usually on, which is what [`Adam`](super::Adam)
    /// learns from fastest. A column that mostly holds one value then mostly costs nothing.
    pub fn thinned(&self) -> Self {
        let mut counts = vec![0; self.units];
        self.active.iter().for_each(|it| counts[it.unit as usize] += usize::from(it.value == 1.0));
        let usual: Vec<usize> =
            (0..self.units).filter(|&unit| 2 * counts[unit] > self.len()).collect();
        let mut thinned = Self::new(self.units);
        for row in 0..self.len() {
            let mut left = usual.iter().copied().peekable();
            for active in self.get(row) {
                let unit = active.unit as usize;
                while let Some(off) = left.next_if(|&usual| usual < unit) {
                    thinned.set(off, -1.0);
                }
                thinned.set(unit, active.value - f32::from(left.next_if_eq(&unit).is_some()));
            }
            left.for_each(|off| thinned.set(off, -1.0));
            thinned.end();
        }
        Self { usual, ..thinned }
    }

    pub(super) fn usual(&self) -> &[usize] {
        &self.usual
    }

    /// Brings these patterns into the cache. Asked for all at once, they arrive together.
    pub fn fetch(&self, rows: &[usize]) {
        const CACHE_LINE: usize = 64;
        /// Patterns that take no more bytes than this stay in the cache anyway.
        const CACHED: usize = 1 << 20;
        if size_of_val(&self.active[..]) <= CACHED {
            return;
        }
        let lines = |&row: &usize| self.get(row).iter().step_by(CACHE_LINE / size_of::<Active>());
        std::hint::black_box(rows.iter().flat_map(lines).fold(0, |all, active| all ^ active.unit));
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> &[Active] {
        &self.active[self.starts[row]..self.starts[row + 1]]
    }
}

/// Input patterns, each with the outputs that it should give.
#[derive(Clone, Debug, PartialEq)]
pub struct Examples {
    pub(crate) patterns: Patterns,
    /// A row for each pattern. NaN is an outcome that is not known, and teaches nothing.
    pub(crate) targets: Array2<f32>,
    /// How much each pattern counts. Their mean is one.
    pub(crate) weights: Vec<f32>,
}

impl Examples {
    /// Pairs each row of `inputs` with the same row of `outputs`.
    ///
    /// # Panics
    /// If they differ in their number of rows.
    pub fn new(inputs: ArrayView2<f64>, outputs: ArrayView2<f64>) -> Self {
        assert_eq!(inputs.nrows(), outputs.nrows(), "each pattern needs its outputs");
        let targets = Array2::from_shape_fn(outputs.dim(), |at| outputs[at] as f32);
        Self::of(Patterns::dense(inputs), targets)
    }

    /// Patterns that all count alike.
    pub(crate) fn of(patterns: Patterns, targets: Array2<f32>) -> Self {
        Self { weights: vec![1.0; patterns.len()], patterns, targets }
    }

    /// The same examples, with [`thinned`](Patterns::thinned) patterns.
    pub(crate) fn thinned(&self) -> Self {
        let (targets, weights) = (self.targets.clone(), self.weights.clone());
        Self { patterns: self.patterns.thinned(), targets, weights }
    }

    /// The biases at which a head with no other weights gives the mean of its outputs, from the `first` on.
    pub(crate) fn base_biases(&self, head: Head, first: usize) -> Vec<f32> {
        // An outcome that never occurred is taken to have occurred in half a row.
        let least = 0.5 / (self.targets.nrows() + 1) as f32;
        let bias = |output: usize| {
            let pairs = self.targets.column(output).into_iter().zip(&self.weights);
            let mean =
                weighted_mean(pairs.map(|(&target, &weight)| (target.into(), weight.into())));
            head.inverse(if mean.is_nan() { 0.0 } else { mean as f32 }, least)
        };
        (first..first + head.width()).map(bias).collect()
    }

    /// These examples alone.
    pub(crate) fn select(&self, rows: Range<usize>) -> Self {
        let mut patterns = Patterns::new(self.patterns.units);
        for row in rows.clone() {
            patterns.active.extend(self.patterns.get(row));
            patterns.end();
        }
        Self {
            weights: self.weights[rows.clone()].to_vec(),
            patterns,
            targets: self.targets.slice(ndarray::s![rows, ..]).to_owned(),
        }
    }

    /// The rows in a mini-batch. Its update visits every unit, and should cost no more than its
    /// patterns do.
    pub(crate) fn batch_size(&self) -> usize {
        let rows = self.patterns.len().min(EPOCH_ROWS);
        let balanced = 2 * self.patterns.units() / self.patterns.activity().max(1);
        BATCH.max(balanced).clamp(rows / BATCHES.1, rows.div_ceil(BATCHES.0))
    }

    #[inline(always)]
    pub(crate) fn targets(&self, row: usize) -> &[f32] {
        let width = self.targets.ncols();
        self.targets.as_slice().map_or(&[], |all| &all[row * width..][..width])
    }
}
