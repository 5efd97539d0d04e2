//! The default method: a cross-validation ensemble. Each network holds out one fold of the training
//! rows, and all stop early together, at the least out-of-fold error.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, Axis};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;

use super::encoded::EncodedSplit;
use super::engine::{Adam, AdamParams, Block, EPOCH_ROWS, Examples, Frozen};

use super::{Params, Split, Weights, gates};
use crate::math::sample;

/// The L2 penalty on the inputs' weights, against the loss summed over the rows.
const L2_PENALTY: f32 = 0.5;
/// A network predicts with an exponential moving average of its weights, updated at this rate.
const EMA_RATE: f32 = 0.15;
/// Training stops after so many epochs in which the out-of-fold error has not fallen by
/// [`MIN_IMPROVEMENT`]: the first number at the start, rising to the second as the run grows longer.
const PATIENCE: (usize, usize) = (8, 20);
/// A smaller share of the error is not worth the wait.
const MIN_IMPROVEMENT: f64 = 0.002;
/// The first gates are set from at most this many rows.
const GATE_ROWS: usize = 8192;

/// The networks of the default method, while they learn.
#[derive(Clone, Debug)]
pub struct Trainer {
    members: Vec<Member>,
    l2_penalty: f32,
    epoch: usize,
    /// The epoch and the held-out error of the last gain that was worth waiting for.
    last_gain: (usize, f64),
    /// The mean squared out-of-fold error at this epoch.
    pub error: f64,
    /// The state with the least held-out error so far.
    pub best: Arc<Checkpoint>,
}

#[derive(Clone, Debug)]
struct Member {
    learner: Adam,
    gates: Vec<f32>,
    average: Frozen,
    /// Places among the split's examples.
    rows: Arc<Split>,
    random: Xoshiro256PlusPlus,
}

/// The ensemble at one epoch.
#[derive(Debug, Default)]
pub struct Checkpoint {
    pub epoch: usize,
    pub nets: Vec<Frozen>,
    error: f64,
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
        let member = |(rows, is_read): (&Split, &Vec<bool>)| {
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
            Member { learner, gates, average, rows: Arc::new(rows.clone()), random }
        };
        let mut trainer = Self {
            members: folds.splits.iter().zip(&encoded.screened).map(member).collect(),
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
        let step = |member: &mut Member| {
            let Member { learner, gates, average, rows, random } = member;
            let mut train = rows.train.clone();
            let decay = self.l2_penalty / train.len() as f32;
            let (drawn, _) = train.partial_shuffle(random, EPOCH_ROWS);
            learner.set_gates(gates);
            learner.learn(examples, drawn, AdamParams { rate: rate as f32, decay, batch });
            learner.add_to(average, share);
            (learner.gate_gradients(examples, &rows.test), member.validate(examples))
        };
        let (slopes, outputs): (Vec<_>, _) = self.members.par_iter_mut().map(step).unzip();
        for (own, member) in self.members.iter_mut().enumerate() {
            gates::adjust(&mut member.gates, &slopes, own);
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
        let views: Vec<_> = outputs.iter().map(|own| own.view()).collect();
        let outputs = ndarray::concatenate(Axis(0), &views).unwrap_or_default();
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
        if self.epoch == 0 || error < self.best.error {
            let nets = self.members.iter().map(|member| member.average.clone()).collect();
            self.best =
                Arc::new(Checkpoint { epoch: self.epoch, nets, error, out_of_fold: outputs });
        }
    }
}

impl Member {
    fn validate(&self, examples: &Examples) -> Array2<f32> {
        self.average.outputs_of(&examples.patterns, &self.rows.test)
    }
}
