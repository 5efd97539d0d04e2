//! The default method's learning: Adam, on batches of patterns.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};
use rand::{Rng, RngExt};

use super::frozen::Plain;
use super::kernel::{Learn, Pass};
use super::monotone::{project, unit_signs};
use super::pack::{Pack, Pair};
use super::{Activations, Block, Examples, Frozen, Weights};
use crate::math::adam::{Moments, corrected_rate};
use crate::math::lanes::{Lanes, Vector, flush};

/// Weights into the outputs start within this, over the root of the number of hidden units.
const OUTPUT_START: f32 = 0.5;

/// A weight that this many rows bear on learns at half the rate. Adam would otherwise move the
/// weight of a rare level or value as fast as any other, and fit it to those rows' noise.
const HALF_SUPPORT: f32 = 10.0;

/// Sums gradients, and leaves the weights alone until the batch ends.
impl<S: Simd> Learn<S> for Plain {
    #[inline(always)]
    fn learn(&self, cell: &mut Pair, activation: Vector<S>, error: Vector<S>) {
        cell.changes.add_product(activation, error);
    }
}

/// What one call of [`Adam::learn`] does with its rows.
#[derive(Clone, Copy, Debug)]
pub struct AdamParams {
    pub rate: f32,
    /// The pull of each input's weights toward zero, for each row.
    pub decay: f32,
    pub batch: usize,
}

/// One network that learns by Adam.
#[derive(Clone, Debug)]
pub struct Adam {
    pack: Pack<Pair>,
    blocks: Arc<[Block]>,
    /// What each block's weights are multiplied by.
    gates: Vec<f32>,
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
        units: Activations,
        biases: &[f32],
        blocks: Arc<[Block]>,
        random: &mut impl Rng,
    ) -> Self {
        let mut gains = vec![1.0; inputs + 1];
        for block in blocks.iter() {
            for (gain, rows) in gains[block.start..].iter_mut().zip(&block.support) {
                *gain = rows / (rows + HALF_SUPPORT);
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
                *weight = OUTPUT_START * random.random_range(-1.0..1.0) / (hidden as f32).sqrt();
            }
        }
        if hidden > 0 && blocks.iter().any(|block| block.direction != 0.0) {
            let signs = unit_signs(hidden).0;
            for ((unit, _), weight) in start.output.indexed_iter_mut().filter(|it| it.0.0 < below) {
                *weight = weight.copysign(signs[unit % signs.len()]);
            }
        }
        let pack = Pack::<Pair>::new(&[start], units);
        let cells = pack.lower.iter().chain(&pack.upper);
        let moments = cells.map(|cell| Moments::new(cell.weights));
        let (moments, gates) = (moments.collect(), vec![1.0; blocks.len()]);
        let mut adam = Self { pack, blocks, gates, moments, gains, batches: 0 };
        adam.expand();
        adam
    }

    /// Learns from these examples, in this order.
    pub fn learn(&mut self, examples: &Examples, rows: &[usize], stride: AdamParams) {
        let mut pass = self.pack.pass();
        // Batches of nearly one size: a short last one would take a noisy step.
        let batch = rows.len().div_ceil(rows.len().div_ceil(stride.batch).max(1)).max(1);
        for rows in rows.chunks(batch) {
            examples.patterns.fetch(rows);
            self.sum_gradients(examples, rows, &mut pass);
            dispatch!(Level::new(), simd => self.update(simd, rows.len(), stride));
            self.expand();
        }
    }

    /// For each block, how fast the loss on these examples falls with the logarithm of its gate.
    pub fn gate_gradients(&mut self, examples: &Examples, rows: &[usize]) -> Vec<f32> {
        self.sum_gradients(examples, rows, &mut self.pack.pass());
        let mut slopes = Vec::with_capacity(self.blocks.len());
        dispatch!(Level::new(), simd => for block in self.blocks.iter() {
            let mut slope = Lanes::default();
            for cell in &self.pack.lower[block.cells(self.pack.width)] {
                slope.add_product(cell.weights.load(simd), cell.changes.load(simd));
            }
            slopes.push(slope.load(simd).reduce_sum());
        });
        for cell in self.pack.lower.iter_mut().chain(&mut self.pack.upper) {
            cell.changes = Lanes::default();
        }
        slopes
    }

    /// Sets what each block's weights are multiplied by.
    pub fn set_gates(&mut self, gates: &[f32]) {
        self.gates.copy_from_slice(gates);
        for (cell, moments) in self.pack.lower.iter_mut().zip(&self.moments) {
            cell.weights = moments.weights;
        }
        self.expand();
    }

    /// Moves the weights of `average` this share of the way to the network's own.
    pub fn add_to(&self, Frozen(average): &mut Frozen, share: f32) {
        let layers =
            [(&mut average.lower, &self.pack.lower), (&mut average.upper, &self.pack.upper)];
        dispatch!(Level::new(), simd => for (means, cells) in layers {
            for (mean, cell) in means.iter_mut().zip(cells) {
                let old = mean.load(simd);
                mean.store(flush((cell.weights.load(simd) - old).mul_add(share, old)));
            }
        });
    }

    /// The weights of the sparse input units, and of the output layer.
    pub fn weights(&self) -> Weights {
        self.pack.weights(0)
    }

    fn sum_gradients(&mut self, examples: &Examples, rows: &[usize], pass: &mut Pass) {
        dispatch!(Level::new(), simd => for &row in rows {
            let pattern = examples.patterns.get(row);
            self.pack.forward(simd, &Plain, pattern, pass);
            self.pack.backward(simd, &Plain, pattern, (examples.targets(row), examples.weights[row]), pass);
        });
    }

    /// Uses up the gradients, and leaves the learned weights in the cells.
    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        rows: usize,
        AdamParams { rate, decay, .. }: AdamParams,
    ) {
        let Pack { lower, upper, width, .. } = &mut self.pack;
        for (block, &gate) in self.blocks.iter().zip(&self.gates) {
            block.pull_back(simd, lower, *width, gate);
        }
        self.batches = self.batches.saturating_add(1);
        let rate = corrected_rate(rate, self.batches);
        let (of_lower, of_upper) = self.moments.split_at_mut(lower.len());
        let rows = rows as f32;
        let of_inputs = lower.chunks_mut(*width).zip(of_lower.chunks_mut(*width));
        for (input, (cells, moments)) in of_inputs.enumerate() {
            let decay = if input + 1 == self.gains.len() { 0.0 } else { decay };
            for (cell, moments) in cells.iter_mut().zip(moments) {
                step(simd, moments, cell, rows, rate * self.gains[input], decay);
            }
        }
        for (cell, moments) in upper.iter_mut().zip(of_upper) {
            step(simd, moments, cell, rows, rate, 0.0);
        }
    }

    /// Projects the learned weights onto the constraints of the monotone inputs, if there are any.
    #[inline(always)]
    fn constrain<S: Simd>(&mut self, simd: S) {
        let Pack { lower, upper, width, shape, .. } = &mut self.pack;
        let (signs, (of_lower, of_upper)) =
            (unit_signs(shape.1).load(simd), self.moments.split_at_mut(lower.len()));
        let mut monotone = self.blocks.iter().filter(|block| block.direction != 0.0).peekable();
        if monotone.peek().is_none() {
            return;
        }
        for block in monotone {
            for at in block.cells(*width) {
                project(&mut of_lower[at].weights, signs * block.direction);
                lower[at].weights = of_lower[at].weights;
            }
        }
        // The last cell of each output is its bias, which is free.
        for at in (0..upper.len()).filter(|at| at % (*width + 1) < *width) {
            project(&mut of_upper[at].weights, signs);
            upper[at].weights = of_upper[at].weights;
        }
    }

    fn expand(&mut self) {
        dispatch!(Level::new(), simd => self.constrain(simd));
        dispatch!(Level::new(), simd => for (block, &gate) in self.blocks.iter().zip(&self.gates) {
            block.expand(simd, &mut self.pack.lower, self.pack.width, gate);
        });
    }
}

/// Uses up the gradient that a cell has summed over `rows`, and leaves it the new weights.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    moments: &mut Moments,
    cell: &mut Pair,
    rows: f32,
    rate: f32,
    decay: f32,
) {
    let pull = moments.weights.load(simd) * -decay;
    moments.step(cell.changes.load(simd).mul_add(rows.recip(), pull), rate);
    *cell = Pair { weights: moments.weights, changes: Lanes::default() };
}
