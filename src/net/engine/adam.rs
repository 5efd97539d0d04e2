//! The default method's learning: Adam, on batches of patterns.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::Array2;
use rand::{Rng, RngExt};

use super::frozen::Plain;
use super::kernel::Learn;
use super::lanes::{Lanes, Vector, flush};
use super::pack::{Pack, Pair};
use super::{Block, Examples, Patterns, Units, Weights};

/// How much of the running mean of the gradient, and of its square, each batch leaves.
const MEMORY: (f32, f32) = (0.9, 0.999);

/// Sums gradients, and leaves the weights alone until the batch ends.
impl<S: Simd> Learn<S> for Plain {
    #[inline(always)]
    fn learn(&self, cell: &mut Pair, activation: Vector<S>, error: Vector<S>) {
        cell.changes.add_product(activation, error);
    }
}

/// A vector of learned weights, with its running means.
#[derive(Clone, Copy, Debug, Default)]
struct Moments {
    weights: Lanes,
    first: Lanes,
    second: Lanes,
}

/// What one call of [`Adam::learn`] does with its rows.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub rate: f32,
    /// The pull of each weight toward zero, for each row.
    pub decay: f32,
    pub batch: usize,
}

/// One network that learns by Adam.
#[derive(Clone, Debug)]
pub struct Adam {
    pack: Pack<Pair>,
    blocks: Arc<[Block]>,
    /// For the pack's lower cells, then its upper ones.
    moments: Vec<Moments>,
    /// For each input unit and the bias, the share of the rate that it learns at.
    gains: Vec<f32>,
    batches: i32,
}

impl Adam {
    /// A network with small random weights, and with these biases on its outputs.
    pub fn new(
        (inputs, hidden): (usize, usize),
        units: Units,
        biases: &[f32],
        blocks: Arc<[Block]>,
        random: &mut impl Rng,
    ) -> Self {
        let mut gains = vec![1.0; inputs + 1];
        for block in blocks.iter() {
            for unit in 0..block.shares.len() {
                gains[block.start + unit] = f32::from(block.is_informed(unit));
            }
        }
        let mut start = Weights::zeros(inputs, hidden, biases.len());
        for ((input, _), weight) in start.hidden.indexed_iter_mut() {
            *weight = gains[input] * random.random_range(-1.0..1.0) / (inputs as f32).sqrt();
        }
        let below = start.output.nrows() - 1;
        for ((unit, output), weight) in start.output.indexed_iter_mut() {
            if unit == below {
                *weight = biases[output];
            } else if hidden > 0 {
                *weight = random.random_range(-0.1..0.1) / (hidden as f32).sqrt();
            }
        }
        let pack = Pack::<Pair>::new(&[start], units);
        let cells = pack.lower.iter().chain(&pack.upper);
        let moments = cells.map(|cell| Moments { weights: cell.weights, ..Moments::default() });
        let mut adam = Self { moments: moments.collect(), pack, blocks, gains, batches: 0 };
        dispatch!(Level::new(), simd => adam.expand(simd));
        adam
    }

    /// Learns from these examples, in this order.
    pub fn learn(&mut self, examples: &Examples, rows: &[usize], stride: Stride) {
        let mut pass = self.pack.pass();
        // Batches of nearly one size: a short last one would take a noisy step.
        let batch = rows.len().div_ceil(rows.len().div_ceil(stride.batch).max(1)).max(1);
        dispatch!(Level::new(), simd => for rows in rows.chunks(batch) {
            for &row in rows {
                let pattern = examples.patterns.get(row);
                self.pack.forward(simd, &Plain, pattern, &mut pass);
                self.pack.backward(simd, &Plain, pattern, examples.wanted(row), &mut pass);
            }
            self.update(simd, rows.len(), stride);
        });
    }

    /// The output units' activations for these patterns.
    pub fn outputs(&self, patterns: &Patterns, rows: &[usize]) -> Array2<f32> {
        self.pack.outputs(patterns, rows.iter().copied())
    }

    /// The weights of the sparse input units, and of the output layer.
    pub fn weights(&self) -> Weights {
        self.pack.weights(0)
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, rows: usize, Stride { rate, decay, .. }: Stride) {
        let Pack { lower, upper, width, .. } = &mut self.pack;
        for block in self.blocks.iter() {
            block.pull_back(simd, lower, *width);
        }
        self.batches = self.batches.saturating_add(1);
        let unbias = |memory: f32| 1.0 - memory.powi(self.batches);
        let rate = rate * unbias(MEMORY.1).sqrt() / unbias(MEMORY.0);
        let (of_lower, of_upper) = self.moments.split_at_mut(lower.len());
        let rows = rows as f32;
        let of_inputs = lower.chunks_mut(*width).zip(of_lower.chunks_mut(*width));
        for (input, (cells, moments)) in of_inputs.enumerate() {
            let decay = if input + 1 == self.gains.len() { 0.0 } else { decay };
            for (cell, moments) in cells.iter_mut().zip(moments) {
                moments.step(simd, cell, rows, rate * self.gains[input], decay);
            }
        }
        for (at, (cell, moments)) in upper.iter_mut().zip(of_upper).enumerate() {
            let is_bias = at % (*width + 1) == *width;
            moments.step(simd, cell, rows, rate, if is_bias { 0.0 } else { decay });
        }
        self.expand(simd);
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S) {
        for block in self.blocks.iter() {
            block.expand(simd, &mut self.pack.lower, self.pack.width);
        }
    }
}

impl Moments {
    /// Kingma and Ba's update, which uses up the cell's gradient and leaves it the new weights.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, cell: &mut Pair, rows: f32, rate: f32, decay: f32) {
        let weights = self.weights.load(simd);
        let descent = flush(cell.changes.load(simd).mul_add(rows.recip(), weights * -decay));
        let first = flush((self.first.load(simd) - descent).mul_add(MEMORY.0, descent));
        let square = descent * descent;
        let second = (self.second.load(simd) - square).mul_add(MEMORY.1, square).max(1e-16);
        self.first.store(first);
        self.second.store(second);
        self.weights.store(flush((first / second.sqrt()).mul_add(rate, weights)));
        *cell = Pair { weights: self.weights, changes: Lanes::default() };
    }
}
