//! Training the gate: pretraining on synthetic series, and the optimiser that adaptation shares.

use fearless_simd::{Level, dispatch, prelude::*};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::example::Example;
use super::features::Origin;
use super::gate::{Gate, Gradient};
use super::recall::Recalls;
use super::synthetic::Synthetic;
use crate::math::adam::{Moments, corrected_rate};
use crate::math::lanes::{LANES, Lanes, Vector};

/// An example, with the value that came.
pub type Labelled = (Example, f32);

/// The examples in one step of pretraining.
const BATCH: usize = 128;
/// The synthetic series whose examples are shuffled together, and then dropped.
const SERIES_PER_ROUND: u64 = 512;
/// The learning rate of the first round. It falls in a straight line to zero.
const RATE: f32 = 3e-3;
/// AdamW's decay of the weights, as a share of the learning rate.
const WEIGHT_DECAY: f32 = 0.02;

/// A gate, with Adam's state.
pub struct Trainer {
    pub gate: Gate,
    moments: Vec<Moments>,
    steps: i32,
    /// The running mean of the gradient's length.
    usual_length: f32,
}

impl Trainer {
    pub fn new(gate: Gate) -> Self {
        let moments =
            gate.parameters.as_chunks().0.iter().map(|&weights| Moments::new(Lanes(weights)));
        Self { moments: moments.collect(), gate, steps: 0, usual_length: 0.0 }
    }

    /// Takes one step on a batch, and returns the mean of ln(1 + loss), which outliers do not swamp.
    pub fn step(&mut self, batch: &[Labelled], rate: f32) -> f32 {
        /// Adam's second moments are too rough for full steps until it has taken this many.
        const WARM_UP: f32 = 10.0;
        let mut gradient = Gradient::new(&self.gate);
        let loss: f32 = batch
            .iter()
            .map(|(example, actual)| gradient.add(&self.gate, example, *actual).ln_1p())
            .sum();
        self.steps += 1;
        // A batch with an outlier is clipped to a little over the usual length.
        let length = gradient.sum.iter().map(|slope| slope * slope).sum::<f32>().sqrt().max(1e-9);
        let clipped = if self.steps > 1 { length.min(1.5 * self.usual_length) } else { length };
        self.usual_length += (clipped - self.usual_length) / (self.steps as f32).min(30.0);
        let scale = -clipped / length / batch.len() as f32;
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        let (corrected, kept) = (corrected_rate(rate, self.steps), 1.0 - rate * WEIGHT_DECAY);
        let vectors = self
            .gate
            .parameters
            .as_chunks_mut::<LANES>()
            .0
            .iter_mut()
            .zip(gradient.sum.as_chunks::<LANES>().0);
        dispatch!(Level::new(), simd => for (moments, (weights, sum)) in self.moments.iter_mut().zip(vectors) {
            moments.weights.store(moments.weights.load(simd) * kept);
            moments.step(Vector::from_slice(simd, sum) * scale, corrected);
            weights.copy_from_slice(&moments.weights.0);
        });
        loss / batch.len() as f32
    }
}

/// Trains a gate from random weights on synthetic series alone, each seen once, and gives the
/// bytes of `assets/gate.bin`. After each round,
/// `report` gets its number and its mean loss.
pub fn pretrain(seed: u64, rounds: u64, mut report: impl FnMut(u64, f32)) -> Vec<u8> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut trainer = Trainer::new(Gate::random(&mut rng));
    let mut examples = Vec::new();
    for round in 0..rounds {
        let mut count = 0;
        for _ in 0..SERIES_PER_ROUND {
            count = draw_examples(&Synthetic::new(rng.random()), &mut rng, &mut examples, count);
        }
        examples[..count].shuffle(&mut rng);
        let rate = RATE * (1.0 - round as f32 / rounds as f32);
        let loss: f32 =
            examples[..count].chunks_exact(BATCH).map(|batch| trainer.step(batch, rate)).sum();
        report(round + 1, loss / (count / BATCH) as f32);
    }
    trainer.gate.to_bytes()
}

/// Writes a series' examples from `count` on, over old ones to save allocating, and returns the
/// new count. Their origins are the end of the history, and a few steps in its later part.
fn draw_examples(
    series: &Synthetic,
    rng: &mut impl Rng,
    examples: &mut Vec<Labelled>,
    mut count: usize,
) -> usize {
    const ORIGINS: usize = 4;
    const LEADS: usize = 4;
    let Synthetic { cycles, values, length } = series;
    let recalls = Recalls::new(&values[..*length], *cycles);
    let horizon = (values.len() - length) as f32;
    for earlier in 0..ORIGINS {
        let end = length - if earlier > 0 { rng.random_range(0..=length / 3) } else { 0 };
        let mut origin = Origin::new(&recalls, end);
        if !origin.has_varied() {
            continue;
        }
        // Short leads are drawn more often, since every horizon includes them.
        let mut leads = [(); LEADS].map(|()| (horizon * rng.random::<f32>().powf(1.7)) as usize);
        leads.sort_unstable();
        for target in leads.map(|lead| end + lead).into_iter().filter(|&at| values[at].is_finite())
        {
            if count == examples.len() {
                examples.push(Labelled::default());
            }
            let (example, actual) = &mut examples[count];
            origin.describe(target, example);
            *actual = recalls.scale.encode(values[target]);
            count += 1;
        }
    }
    count
}
