//! The gate: a small network that turns the recalls' records into activations and quantiles.
//!
//! The same two layers are applied to every recall, as in Deep Sets. Between them, a context made
//! from all recalls lets each be judged against the rest. One softmax weights the recalls for the
//! median, and another for the mean. A last layer gives the gaps between quantiles.

mod layer;
mod learn;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch, prelude::*};
use rand::{Rng, RngExt};

use layer::{Layer, add_scaled, dot, relu};
pub use learn::{Gradient, loss};

use super::example::{Example, FEATURES, SHARED};
use super::recall::RECALLS;
use crate::forecast::prediction::{LEVELS, MEDIAN};
use crate::math::lanes::{LANES, Vector, exp};

/// A gap is reduced by this share of the usual error, so that it can be exactly zero, as when a shop is shut.
const GAP_OFFSET: f32 = 0.01;
/// The logarithm of the widest gap.
const LARGEST_LOG_GAP: f32 = 4.5;
/// A recall with less than this share of the leader's activation is pruned.
const LEAST_ACTIVATION: f32 = 0.05;

/// The units of each recall's layers.
const WIDTH: usize = 32;
/// The units of the layers that see the whole series.
const CONTEXT: usize = 64;

const SHARED_IN: Layer = Layer::first(SHARED, CONTEXT);
const SHARED_TO_FIRST: Layer = SHARED_IN.then(CONTEXT, WIDTH);
const EMBEDDING: Layer = SHARED_TO_FIRST.then(RECALLS, WIDTH);
const FIRST: Layer = EMBEDDING.then(FEATURES, WIDTH);
/// From the shared layer, the plain mean of the first layer, and its attention-weighted mean.
const TO_CONTEXT: Layer = FIRST.then(CONTEXT + 2 * WIDTH, CONTEXT);
const CONTEXT_TO_SECOND: Layer = TO_CONTEXT.then(CONTEXT, WIDTH);
const SECOND: Layer = CONTEXT_TO_SECOND.then(WIDTH, WIDTH);
/// A row for each softmax: the attention's, the median's and the mean's.
const QUERIES: Layer = SECOND.then(3, WIDTH);
/// From the context, and the activation-weighted mean of the second layer.
const TO_HEAD: Layer = QUERIES.then(CONTEXT + WIDTH, CONTEXT);
/// For each of [`LEVELS`], the logarithms of two multiples: of the usual error in the first half of
/// the outputs, and of the back-tests' own gap in the second.
const TO_GAPS: Layer = TO_HEAD.then(CONTEXT, layer::TILE);
/// A row for each of the shared layer, the context, the head and the gaps.
const BIASES: Layer = TO_GAPS.then(4, CONTEXT);
/// The number of weights.
pub const PARAMETERS: usize = BIASES.end();

/// The network's weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// Every layer's, one after another.
    pub parameters: Vec<f32>,
}

/// The state of the network's units for one example.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    first: Vec<f32>,
    attention: Vec<f32>,
    /// The inputs of [`TO_CONTEXT`].
    pooled: Vec<f32>,
    second: Vec<f32>,
    /// The inputs of [`TO_HEAD`].
    summary: Vec<f32>,
    head: Vec<f32>,
    log_gaps: Vec<f32>,
    /// Each recall's share of the median, and of the mean.
    pub activations: [Vec<f32>; 2],
}

impl Gate {
    /// Random weights, by He's rule, that start out near the consensus.
    pub fn random(rng: &mut impl Rng) -> Self {
        let mut parameters = vec![0.0; PARAMETERS];
        let hidden = [SHARED_IN, FIRST, TO_CONTEXT, SECOND, TO_HEAD].map(|layer| (layer, 1.0));
        let small = [SHARED_TO_FIRST, EMBEDDING, CONTEXT_TO_SECOND].map(|layer| (layer, 0.4));
        for (layer, gain) in
            hidden.into_iter().chain(small).chain([(QUERIES, 0.05), (TO_GAPS, 0.05)])
        {
            let reach = gain * (6.0 / layer.inputs as f32).sqrt();
            layer.of_mut(&mut parameters).fill_with(|| rng.random_range(-reach..reach));
        }
        Self { parameters }
    }

    /// Reads weights that [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8; 4 * PARAMETERS]) -> Self {
        Self { parameters: bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect() }
    }

    /// The weights as little-endian floats.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.parameters.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Sets every unit for an example.
    pub fn forward(&self, example: &Example, pass: &mut Pass) {
        dispatch!(Level::new(), simd => self.forward_with(simd, example, pass));
    }

    #[inline(always)]
    fn forward_with<S: Simd>(&self, simd: S, example: &Example, pass: &mut Pass) {
        let Pass { first, attention, pooled, second, summary, head, log_gaps, activations } = pass;
        let (weights, count) = (&self.parameters[..], example.recalls.len());
        let bias = |row: usize| &BIASES.of(weights)[row * CONTEXT..][..CONTEXT];
        let query = |row: usize| &QUERIES.of(weights)[row * WIDTH..][..WIDTH];

        restart(pooled, bias(0), TO_CONTEXT.inputs);
        let (shared, means) = pooled.split_at_mut(CONTEXT);
        SHARED_IN.forward(simd, weights, &example.shared, shared);
        relu(simd, shared);

        let mut common = [0.0; WIDTH];
        SHARED_TO_FIRST.forward(simd, weights, shared, &mut common);
        first.resize(count * WIDTH, 0.0);
        for (units, &recall) in first.as_chunks_mut::<WIDTH>().0.iter_mut().zip(&example.recalls) {
            units.copy_from_slice(&common);
            add_scaled(simd, units, 1.0, &EMBEDDING.of(weights)[recall * WIDTH..][..WIDTH]);
        }
        FIRST.forward(simd, weights, &example.features, first);
        relu(simd, first);

        attend(simd, first, query(0), &example.priors, attention);
        let (plain, attended) = means.split_at_mut(WIDTH);
        for (units, &share) in first.as_chunks::<WIDTH>().0.iter().zip(&*attention) {
            add_scaled(simd, plain, 1.0 / count as f32, units);
            add_scaled(simd, attended, share, units);
        }
        restart(summary, bias(1), TO_HEAD.inputs);
        let (context, chosen) = summary.split_at_mut(CONTEXT);
        TO_CONTEXT.forward(simd, weights, pooled, context);
        relu(simd, context);

        let mut common = [0.0; WIDTH];
        CONTEXT_TO_SECOND.forward(simd, weights, context, &mut common);
        second.resize(count * WIDTH, 0.0);
        second.as_chunks_mut().0.fill(common);
        SECOND.forward(simd, weights, first, second);
        relu(simd, second);
        for (row, shares) in activations.iter_mut().enumerate() {
            attend(simd, second, query(1 + row), &example.priors, shares);
        }

        for (units, &share) in second.as_chunks::<WIDTH>().0.iter().zip(&activations[0]) {
            add_scaled(simd, chosen, share, units);
        }
        restart(head, bias(2), CONTEXT);
        TO_HEAD.forward(simd, weights, summary, head);
        relu(simd, head);
        restart(log_gaps, bias(3), TO_GAPS.outputs);
        TO_GAPS.forward(simd, weights, head, log_gaps);
    }
}

impl Pass {
    /// Silences the recalls with next to no activation, so that a forecast of zero is exactly zero.
    pub fn prune(&mut self) {
        for shares in &mut self.activations {
            let least = LEAST_ACTIVATION * shares.iter().copied().fold(0.0, f32::max);
            shares.iter_mut().for_each(|share| *share = if *share < least { 0.0 } else { *share });
            let total: f32 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
        }
    }

    /// The median and the mean: the recalls' values, weighted by their activations.
    pub fn centres(&self, example: &Example) -> [f32; 2] {
        let mean = |shares: &Vec<f32>| {
            // In double precision, so that recalls which agree give exactly their value.
            let terms =
                shares.iter().zip(&example.values).map(|(&a, &b)| (f64::from(a), f64::from(b)));
            let (sum, total) =
                terms.fold((0.0, 0.0), |(sum, total), (a, b)| (sum + a * b, total + a));
            (sum / total) as f32
        };
        self.activations.each_ref().map(mean)
    }

    /// The quantiles at [`LEVELS`] about a median. They may lie beyond the example's limits.
    pub fn quantiles(&self, example: &Example, median: f32) -> [f32; LEVELS.len()] {
        let gap = |level: usize| {
            let [own, tested] = self.gap_parts(example, level);
            (own + tested - GAP_OFFSET * example.unit).max(0.0)
        };
        let mut quantiles = [median; LEVELS.len()];
        for step in 1..=MEDIAN {
            quantiles[MEDIAN - step] = quantiles[MEDIAN - step + 1] - gap(MEDIAN - step);
            quantiles[MEDIAN + step] = quantiles[MEDIAN + step - 1] + gap(MEDIAN + step);
        }
        quantiles
    }

    /// The two terms of a gap, each of which is its own slope with respect to its output.
    fn gap_parts(&self, example: &Example, level: usize) -> [f32; 2] {
        let multiple = |output: usize| 0.3 * self.log_gaps[output].min(LARGEST_LOG_GAP).exp();
        [multiple(level) * example.unit, multiple(LANES + level) * example.tested_gaps[level]]
    }
}

/// Makes `units` so long, with `biases` at its start and zeros after them.
#[inline(always)]
fn restart(units: &mut Vec<f32>, biases: &[f32], length: usize) {
    units.clear();
    units.extend_from_slice(biases);
    units.resize(length, 0.0);
}

/// The softmax over the recalls of each one's prior, plus the match of its units to a query.
#[inline(always)]
fn attend<S: Simd>(simd: S, units: &[f32], query: &[f32], priors: &[f32], shares: &mut Vec<f32>) {
    shares.clear();
    let mut top = f32::MIN;
    for (units, prior) in units.as_chunks::<WIDTH>().0.iter().zip(priors) {
        let logit = prior + dot(simd, units, query);
        top = if logit > top { logit } else { top };
        shares.push(logit);
    }
    shares.resize(priors.len().next_multiple_of(LANES), f32::MIN);
    let mut total = 0.0;
    for shares in shares.as_chunks_mut::<LANES>().0 {
        let powers = exp(Vector::from_slice(simd, shares) - top);
        total += powers.reduce_sum();
        powers.store_slice(shares);
    }
    for shares in shares.as_chunks_mut::<LANES>().0 {
        (Vector::from_slice(simd, shares) / total).store_slice(shares);
    }
    shares.truncate(priors.len());
}
