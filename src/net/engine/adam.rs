//! The default method's learning: Adam, on batches of patterns.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};
use rand::{Rng, RngExt};

use super::frozen::Plain;
use super::kernel::{Learn, with_pass};
use super::monotone::{project, unit_signs};
use super::pack::{Pack, Pair};
use super::{Activations, Block, Examples, Frozen, Weights};
use crate::math::adam::{Moments, corrected_rate};
use crate::math::lanes::{Lanes, Vector, flush};

/// Weights into the outputs start within this, over the root of the number of hidden units.
const OUTPUT_START: f32 = 0.5;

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
    /// What each block's weights are multiplied by. A change takes effect after the next batch.
    pub gates: Vec<f32>,
    /// For the pack's lower cells, then its upper ones.
    moments: Vec<Moments>,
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
        blocks.iter().for_each(|block| gains[block.units()].copy_from_slice(&block.gains));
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
        let mut adam = Self { pack, blocks, gates: gates.clone(), moments, batches: 0 };
        adam.set_gates(&gates);
        adam
    }

    /// Learns from these examples, in this order.
    pub fn learn(&mut self, examples: &Examples, rows: &[usize], params: AdamParams) {
        // Batches of nearly one size: a short last one would take a noisy step.
        let batch = rows.len().div_ceil(rows.len().div_ceil(params.batch).max(1)).max(1);
        for rows in rows.chunks(batch) {
            examples.patterns.fetch(rows);
            self.sum_gradients(examples, rows);
            dispatch!(Level::new(), simd => match self.pack.width {
                // The usual width gets code of its own, with the loops over it unrolled.
                2 => self.update::<_, 2>(simd, 2, rows.len(), params),
                width => self.update::<_, 1>(simd, width, rows.len(), params),
            });
        }
    }

    /// For each block, how fast the loss on these examples falls with the logarithm of its gate.
    pub fn gate_gradients(&mut self, examples: &Examples, rows: &[usize]) -> Vec<f32> {
        self.sum_gradients(examples, rows);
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

    /// Sets the gates, with effect at once.
    pub fn set_gates(&mut self, gates: &[f32]) {
        self.gates.copy_from_slice(gates);

        dispatch!(Level::new(), simd => for block in 0..gates.len() {
            self.expand::<_, 1>(simd, block, self.pack.width);
        });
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

    /// Sums the gradients of these examples. What their patterns' usual units send is the same for
    /// all, so it is added to the biases for the while, and those units share the biases' gradient.
    fn sum_gradients(&mut self, examples: &Examples, rows: &[usize]) {
        let (pack, patterns) = (&mut self.pack, &examples.patterns);
        let (width, units) = (pack.width, pack.units.clone());
        let biases = pack.shape.0 * width;
        dispatch!(Level::new(), simd => {
            for at in 0..width {
                let mut sum = pack.lower[biases + at].weights.load(simd);
                for unit in patterns.usual() {
                    sum += pack.lower[unit * width + at].weights.load(simd);
                }
                pack.lower[biases + at].weights.store(sum);
            }
            with_pass!(pack, &units, [(1, 1), (2, 1)], |pass| for &row in rows {
                let (pattern, targets) = (patterns.get(row), examples.targets(row));
                pack.forward(simd, &Plain, pattern, pass);
                pack.backward(simd, &Plain, pattern, (targets, examples.weights[row]), pass);
            });
            for at in 0..width {
                pack.lower[biases + at].weights = self.moments[biases + at].weights;
                let gradient = pack.lower[biases + at].changes.load(simd);
                for unit in patterns.usual() {
                    let changes = &mut pack.lower[unit * width + at].changes;
                    changes.store(changes.load(simd) + gradient);
                }
            }
        });
    }

    /// Uses up the gradients of so many rows. A block at a time, its weights stay in the cache.
    /// It takes `N` of the `width` vectors together.
    #[inline(always)]
    fn update<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        width: usize,
        rows: usize,
        params: AdamParams,
    ) {
        self.batches = self.batches.saturating_add(1);
        let (rate, share) = (corrected_rate(params.rate, self.batches), (rows as f32).recip());
        let signs = unit_signs(self.pack.shape.1);
        for at in 0..self.blocks.len() {
            let (block, scale) = (&self.blocks[at], share * self.gates[at]);
            if self.gates[at] == 0.0 {
                continue;
            }
            let cells = block.cells(width);
            for tile in 0..width / N {
                block.pull_back::<S, N>(
                    simd,
                    (&mut self.moments[cells.clone()], &self.pack.lower[cells.clone()]),
                    (tile * N, width),
                    #[inline(always)]
                    |moments, gradient, gain| {
                        let pull = moments.weights.load(simd) * -params.decay;
                        moments.step(gradient.mul_add(scale, pull), rate * gain);
                    },
                );
            }
            self.expand::<S, N>(simd, at, width);
        }
        let is_monotone = self.blocks.iter().any(|block| block.direction != 0.0);
        let Pack { lower, upper, shape, .. } = &mut self.pack;
        let biases = shape.0 * width;
        let cells = lower[biases..].iter_mut().chain(upper);
        for (at, (cell, moments)) in cells.zip(&mut self.moments[biases..]).enumerate() {
            moments.step(cell.changes.load(simd) * share, rate);
            // The hidden units' biases come first, and each output's after its weights. They are free.
            if is_monotone && at >= width && (at + 1) % (width + 1) < width {
                project(&mut moments.weights, signs.load(simd));
            }
            *cell = Pair { weights: moments.weights, changes: Lanes::default() };
        }
    }

    /// Sets one block's sparse weights, after projecting the learned ones onto its constraint.
    #[inline(always)]
    fn expand<S: Simd, const N: usize>(&mut self, simd: S, at: usize, width: usize) {
        let block = &self.blocks[at];
        let learned = &mut self.moments[block.cells(width)];
        if block.direction != 0.0 {
            let signs = unit_signs(self.pack.shape.1).load(simd) * block.direction;
            for moments in &mut *learned {
                project(&mut moments.weights, signs);
            }
        }
        let cells = &mut self.pack.lower[block.cells(width)];
        for tile in 0..width / N {
            block.expand::<S, N>(simd, (learned, cells), (tile * N, width), self.gates[at]);
        }
    }
}
