//! The gate's loss, and its gradient by back-propagation.

use fearless_simd::{Level, dispatch, prelude::*};

use super::layer::{add_scaled, dot, relu_backward};
use super::*;

/// The weight of each quantile's pinball loss. The median has most, as the activations serve it.
const LEVEL_WEIGHTS: [f32; LEVELS.len()] =
    [0.5, 0.5, 0.3, 0.7, 0.2, 0.2, 1.5, 0.2, 0.2, 0.7, 0.3, 0.5, 0.5];
/// The weight of the mean's Huber loss.
const MEAN_WEIGHT: f32 = 0.15;
/// The Huber loss's delta, in root mean squared errors. It is wide, or the mean would be biased.
const HUBER_DELTA: f32 = 5.0;
/// An example's gradient at the outputs is scaled down to this norm, so that none swamps its batch.
const CLIP: f32 = 20.0;

/// A loss, and its slopes with respect to the network's outputs.
struct Slopes {
    loss: f32,
    centres: [f32; 2],
    log_gaps: [f32; layer::TILE],
}

/// The pinball loss of the quantiles, plus the Huber loss of the mean, in the example's loss units.
pub fn loss(example: &Example, pass: &Pass, actual: f32) -> f32 {
    slopes(example, pass, actual).loss
}

fn slopes(example: &Example, pass: &Pass, actual: f32) -> Slopes {
    let [median, mean] = pass.centres(example);
    let error = (mean - actual) / example.loss_units[1];
    let clipped = error.clamp(-HUBER_DELTA, HUBER_DELTA);
    let mut slopes = Slopes {
        loss: MEAN_WEIGHT * clipped * (error - clipped / 2.0),
        centres: [0.0, MEAN_WEIGHT * clipped / example.loss_units[1]],
        log_gaps: Default::default(),
    };
    for (level, quantile) in pass.quantiles(example, median).into_iter().enumerate() {
        // Far below zero, a quantile is drawn back. Just below, it is left be, and shows as zero.
        let held = quantile.max(0.0) + (quantile + example.unit).min(0.0);
        let slope = LEVEL_WEIGHTS[level] * (f32::from(held >= actual) - LEVELS[level] as f32)
            / example.loss_units[0];
        slopes.loss += slope * (held - actual);
        if (-example.unit..0.0).contains(&quantile) {
            continue;
        }
        // A quantile moves with the median, and with each gap between the two.
        slopes.centres[0] += slope;
        let (gaps, sign) =
            if level < MEDIAN { (level..MEDIAN, -1.0) } else { (MEDIAN + 1..level + 1, 1.0) };
        slopes.log_gaps[gaps].iter_mut().for_each(|gap| *gap += sign * slope);
    }
    for level in 0..LEVELS.len() {
        let by_gap = slopes.log_gaps[level];
        for (output, part) in [level, LANES + level].into_iter().zip(pass.gap_parts(example, level))
        {
            // A gap that has closed, or that is as wide as it may be, is pushed no further that way.
            let value = pass.log_gaps[output];
            let is_spent = value.abs() > LARGEST_LOG_GAP && by_gap * value < 0.0;
            slopes.log_gaps[output] = if is_spent { 0.0 } else { by_gap * part };
        }
    }
    slopes
}

/// The sum of examples' gradients, with the buffers that they pass through.
#[derive(Clone)]
pub struct Gradient {
    /// The slope of the summed loss with respect to each weight.
    pub sum: Vec<f32>,
    transposed: Vec<f32>,
    pass: Pass,
    /// The gradient at the units of each recall's first layer, and of its second.
    errors: [Vec<f32>; 2],
}

impl Gradient {
    /// A sum of no examples, for the gate as it now is.
    pub fn new(gate: &Gate) -> Self {
        let mut transposed = vec![0.0; PARAMETERS];
        for layer in [SHARED_TO_FIRST, TO_CONTEXT, CONTEXT_TO_SECOND, SECOND, TO_HEAD, TO_GAPS] {
            layer.transpose(&gate.parameters, &mut transposed);
        }
        Self {
            sum: vec![0.0; PARAMETERS],
            transposed,
            pass: Pass::default(),
            errors: Default::default(),
        }
    }

    /// Adds an example's gradient, and returns its loss.
    pub fn add(&mut self, gate: &Gate, example: &Example, actual: f32) -> f32 {
        gate.forward(example, &mut self.pass);
        let slopes = slopes(example, &self.pass, actual);
        dispatch!(Level::new(), simd => self.backward(simd, gate, example, &slopes));
        slopes.loss
    }

    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, gate: &Gate, example: &Example, slopes: &Slopes) {
        let Self { sum, transposed, pass, errors: [first, second] } = self;
        let (count, centres) = (example.recalls.len(), pass.centres(example));
        // The slopes with respect to each recall's activation, less their mean.
        let mut by_share = [0, 1].map(|head| {
            let slope = |value: &f32| slopes.centres[head] * (value - centres[head]);
            example.values.iter().map(slope).collect::<Vec<f32>>()
        });
        let at_logits = (0..2).flat_map(|head| by_share[head].iter().zip(&pass.activations[head]));
        let norm: f32 = at_logits.map(|(slope, share)| (slope * share).abs()).sum::<f32>()
            + slopes.log_gaps.iter().map(|slope| slope.abs()).sum::<f32>();
        let scale = CLIP / norm.max(CLIP);
        by_share.iter_mut().flatten().for_each(|slope| *slope *= scale);
        let log_gaps = slopes.log_gaps.map(|slope| slope * scale);

        let mut head = [0.0; CONTEXT];
        TO_GAPS.learn(simd, sum, &pass.head, &log_gaps);
        TO_GAPS.backward(simd, transposed, &log_gaps, &mut head);
        relu_backward(simd, &pass.head, &mut head);
        let mut summary = [0.0; TO_HEAD.inputs];
        TO_HEAD.learn(simd, sum, &pass.summary, &head);
        TO_HEAD.backward(simd, transposed, &head, &mut summary);
        let (context, chosen) = summary.split_at_mut(CONTEXT);

        restart(second, &[], count * WIDTH);
        pool_backward(simd, &pass.second, &pass.activations[0], chosen, second, &mut by_share[0]);
        for (head, slopes) in by_share.iter().enumerate() {
            let softmax =
                Softmax { row: 1 + head, units: &pass.second, shares: &pass.activations[head] };
            softmax.backward(simd, gate, slopes, sum, second);
        }
        relu_backward(simd, &pass.second, second);
        restart(first, &[], count * WIDTH);
        SECOND.learn(simd, sum, &pass.first, second);
        SECOND.backward(simd, transposed, second, first);
        let common = sum_rows(simd, second);
        CONTEXT_TO_SECOND.learn(simd, sum, &pass.summary[..CONTEXT], &common);
        CONTEXT_TO_SECOND.backward(simd, transposed, &common, context);
        relu_backward(simd, &pass.summary, context);

        let mut pooled = [0.0; TO_CONTEXT.inputs];
        TO_CONTEXT.learn(simd, sum, &pass.pooled, context);
        TO_CONTEXT.backward(simd, transposed, context, &mut pooled);
        let (shared, means) = pooled.split_at_mut(CONTEXT);
        let (plain, attended) = means.split_at(WIDTH);
        for errors in first.as_chunks_mut::<WIDTH>().0 {
            add_scaled(simd, errors, 1.0 / count as f32, plain);
        }
        let mut by_attention = vec![0.0; count];
        pool_backward(simd, &pass.first, &pass.attention, attended, first, &mut by_attention);
        let softmax = Softmax { row: 0, units: &pass.first, shares: &pass.attention };
        softmax.backward(simd, gate, &by_attention, sum, first);
        relu_backward(simd, &pass.first, first);
        FIRST.learn(simd, sum, &example.features, first);
        for (errors, &recall) in first.as_chunks::<WIDTH>().0.iter().zip(&example.recalls) {
            add_scaled(simd, &mut EMBEDDING.of_mut(sum)[recall * WIDTH..][..WIDTH], 1.0, errors);
        }

        let common = sum_rows(simd, first);
        SHARED_TO_FIRST.learn(simd, sum, &pass.pooled[..CONTEXT], &common);
        SHARED_TO_FIRST.backward(simd, transposed, &common, shared);
        relu_backward(simd, &pass.pooled, shared);
        SHARED_IN.learn(simd, sum, &example.shared, shared);
        let layers: [&[f32]; 4] = [shared, context, &head, &log_gaps];
        for (biases, errors) in BIASES.of_mut(sum).chunks_mut(CONTEXT).zip(layers) {
            add_scaled(simd, biases, 1.0, errors);
        }
    }
}

/// One use of [`attend`]: its row of [`QUERIES`], its inputs and its outputs.
struct Softmax<'a> {
    row: usize,
    units: &'a [f32],
    shares: &'a [f32],
}

impl Softmax<'_> {
    /// Takes the slopes with respect to the shares back to the query and the units.
    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        gate: &Gate,
        slopes: &[f32],
        sum: &mut [f32],
        errors: &mut [f32],
    ) {
        let query = &QUERIES.of(&gate.parameters)[self.row * WIDTH..][..WIDTH];
        let mean: f32 = slopes.iter().zip(self.shares).map(|(slope, share)| slope * share).sum();
        let mut by_query = [0.0; WIDTH];
        let rows = self.units.as_chunks::<WIDTH>().0.iter().zip(errors.as_chunks_mut::<WIDTH>().0);
        for ((units, errors), (slope, share)) in rows.zip(slopes.iter().zip(self.shares)) {
            add_scaled(simd, &mut by_query, share * (slope - mean), units);
            add_scaled(simd, errors, share * (slope - mean), query);
        }
        add_scaled(simd, &mut QUERIES.of_mut(sum)[self.row * WIDTH..][..WIDTH], 1.0, &by_query);
    }
}

/// Takes the gradient of a weighted mean of rows back to the rows and to their shares.
#[inline(always)]
fn pool_backward<S: Simd>(
    simd: S,
    units: &[f32],
    shares: &[f32],
    by_mean: &[f32],
    errors: &mut [f32],
    by_share: &mut [f32],
) {
    let rows = units.as_chunks::<WIDTH>().0.iter().zip(errors.as_chunks_mut::<WIDTH>().0);
    for ((units, errors), (&share, slope)) in rows.zip(shares.iter().zip(by_share)) {
        add_scaled(simd, errors, share, by_mean);
        *slope += dot(simd, units, by_mean);
    }
}

#[inline(always)]
fn sum_rows<S: Simd>(simd: S, rows: &[f32]) -> [f32; WIDTH] {
    let mut sum = [0.0; WIDTH];
    for row in rows.as_chunks::<WIDTH>().0 {
        add_scaled(simd, &mut sum, 1.0, row);
    }
    sum
}
