//! The default method: a cross-validation ensemble. Each network holds out one fold of the training
//! rows, and all stop early together, by their out-of-fold error.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;

use super::encoded::EncodedSplit;
use super::engine::{Adam, AdamParams, Block, EPOCH_ROWS, Examples, Frozen};
use super::{Params, Split, Weights, gates};
use crate::math::sample;

/// The L2 penalty on the inputs' weights, against the loss summed over the rows.
const L2_PENALTY: f32 = 0.5;
/// The networks' rates run from the given one divided by this, to the given one times this. Networks
/// that differ more make a better average, and no table's best rate is far from all of them.
const RATE_SPREAD: f32 = 3.0;
/// A network predicts with an exponential moving average of its weights, updated at this rate.
const EMA_RATE: f32 = 0.2;
/// Training stops after so many epochs in which the out-of-fold error has not fallen by
/// [`MIN_IMPROVEMENT`]: the first number at the start, rising to the second as the run grows longer.
const PATIENCE: (usize, usize) = (5, 12);

/// A later epoch must lower the error by this share, since less may be the luck of the folds.
const MIN_IMPROVEMENT: f64 = 0.002;
/// Out-of-fold error is that of single networks. Their average overfits later than they do, so the
/// kept epoch lies beyond the last gain, by this share of the epochs since [`FIRST_FIT`].
const OVERSHOOT: f64 = 0.25;
/// A table whose error is least by this epoch is mostly noise, and gains nothing from more.
const FIRST_FIT: usize = 6;
/// The first gates are set from at most this many rows.
const GATE_ROWS: usize = 8192;

/// The networks of the default method, while they learn.
#[derive(Clone, Debug)]
pub struct Trainer {
    members: Vec<Member>,
    /// The split's examples, in the form that is quickest to learn from.
    thinned: Arc<Examples>,
    l2_penalty: f32,
    epoch: usize,
    /// The epoch and the out-of-fold error of the last gain.
    last_gain: (usize, f64),
    /// The mean squared out-of-fold error at this epoch.
    pub error: f64,
    /// The state to keep.
    pub best: Arc<Checkpoint>,
}

#[derive(Clone, Debug)]
struct Member {
    learner: Adam,
    average: Frozen,
    /// Places among the split's examples.
    rows: Arc<Split>,
    random: Xoshiro256PlusPlus,
    rate_factor: f32,
}

/// The ensemble at one epoch.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    pub epoch: usize,
    pub nets: Vec<Frozen>,
    /// For each row that the folds validate on, the activations of the network that held it out.
    pub out_of_fold: Array2<f32>,
}

impl Trainer {
    pub fn new(encoded: &EncodedSplit, settings: Params) -> Self {
        let EncodedSplit { problem, encoder, examples, folds, .. } = encoded;
        let (schema, units) = (&problem.schema, encoder.units(&problem.schema));
        let heads = schema.spans().zip(encoder.heads(schema));
        let biases: Vec<f32> =
            heads.flat_map(|((_, span), head)| examples.base_biases(head, span.start)).collect();
        let blocks = encoder.blocks(schema, &examples.patterns);
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(settings.seed());
        // A truth table has no noise, so neither gates nor a penalty need hold the networks back.
        let is_exact = problem.strategy.is_whole;
        let member = |(nth, (rows, is_read)): (usize, (&Split, &Vec<bool>))| {
            let mut random = Xoshiro256PlusPlus::from_rng(&mut seeds);
            let shape = (encoder.width(), settings.hidden());
            let mut learner = Adam::new(shape, units.clone(), &biases, blocks.clone(), &mut random);
            let read: Vec<_> = blocks.iter().filter(|block| is_read[block.input]).collect();
            let mut first =
                gates::first(&read, examples, &sample(&rows.train, GATE_ROWS)).into_iter();
            let gate = |block: &Block| match is_read[block.input] {
                _ if is_exact => 1.0,
                true => first.next().unwrap_or(0.0),
                false => 0.0,
            };
            let gates: Vec<f32> = blocks.iter().map(gate).collect();
            learner.set_gates(&gates);
            let average = Frozen::new(&learner.weights(), units.clone());
            let rate_factor =
                RATE_SPREAD.powf(2.0 * nth as f32 / (folds.splits.len() - 1).max(1) as f32 - 1.0);
            Member { learner, average, rows: Arc::new(rows.clone()), random, rate_factor }
        };
        let mut trainer = Self {
            members: folds.splits.iter().zip(&encoded.screened).enumerate().map(member).collect(),
            thinned: Arc::new(examples.thinned()),
            l2_penalty: if is_exact { 0.0 } else { L2_PENALTY },
            epoch: 0,
            last_gain: (0, f64::INFINITY),
            error: f64::NAN,
            best: Arc::default(),
        };
        let outputs = trainer.members.iter().map(|member| member.validate(examples)).collect();
        trainer.keep_if_best(examples, outputs);
        trainer
    }

    /// One epoch of every network.
    pub fn step(&mut self, examples: &Examples, rate: f64) {
        self.epoch += 1;
        let (batch, share) = (examples.batch_size(), EMA_RATE.max((self.epoch as f32).recip()));
        // The rates spread out gradually, since a table of rare events is done before a slow network has begun.
        let spread = (self.epoch as f32 / FIRST_FIT as f32).min(1.0);
        let step = |member: &mut Member| {
            let Member { learner, average, rows, random, rate_factor } = member;
            let mut train = rows.train.clone();
            let decay = self.l2_penalty / train.len() as f32;
            let (drawn, _) = train.partial_shuffle(random, EPOCH_ROWS);
            let rate = rate as f32 * rate_factor.powf(spread);
            learner.learn(&self.thinned, drawn, AdamParams { rate, decay, batch });
            learner.add_to(average, share);
            (learner.gate_gradients(&self.thinned, &rows.test), member.validate(examples))
        };
        let (slopes, outputs): (Vec<_>, _) = self.members.par_iter_mut().map(step).unzip();
        for (own, member) in self.members.iter_mut().enumerate() {
            gates::adjust(&mut member.learner.gates, &slopes, own);
        }
        self.keep_if_best(examples, outputs);
    }

    /// Whether the held-out error has stopped falling.
    pub fn has_stopped(&self) -> bool {
        let gained = self.last_gain.0;
        self.epoch >= gained + (PATIENCE.0 + gained / 2).min(PATIENCE.1)
    }

    /// The weights that each network would answer with now.
    pub fn nets(&self) -> impl Iterator<Item = Weights> {
        self.members.iter().map(|member| member.average.weights())
    }

    fn keep_if_best(&mut self, examples: &Examples, outputs: Vec<Array2<f32>>) {
        let rows: Vec<usize> = self.members.iter().flat_map(|m| &m.rows.test).copied().collect();
        let (shape, all) = ((rows.len(), examples.targets.ncols()), outputs.into_iter().flatten());
        let outputs = Array2::from_shape_vec(shape, all.collect()).unwrap_or_default();
        let squared = |(got, &row): (ArrayView1<f32>, &usize)| {
            let misses = got.iter().zip(examples.targets(row)).map(|(got, target)| got - target);
            f64::from(
                examples.weights[row]
                    * misses.filter(|miss| !miss.is_nan()).map(|miss| miss * miss).sum::<f32>(),
            )
        };
        let error: f64 = outputs.rows().into_iter().zip(&rows).map(squared).sum();
        self.error = error / outputs.len() as f64;
        if error < (1.0 - MIN_IMPROVEMENT) * self.last_gain.1 {
            self.last_gain = (self.epoch, error);
        }
        let gained = self.last_gain.0;
        if self.epoch <= gained + (OVERSHOOT * gained.saturating_sub(FIRST_FIT) as f64) as usize {
            // The last checkpoint's memory is used again, unless a copy of the run shares it.
            let best = Arc::make_mut(&mut self.best);
            (best.epoch, best.out_of_fold) = (self.epoch, outputs);
            best.nets.resize_with(self.members.len(), || self.members[0].average.clone());
            best.nets
                .iter_mut()
                .zip(&self.members)
                .for_each(|(net, it)| net.copy_from(&it.average));
        }
    }
}

impl Member {
    fn validate(&self, examples: &Examples) -> Array2<f32> {
        self.average.outputs_of(&examples.patterns, &self.rows.test)
    }
}
