//! The default method: a cross-validation ensemble. Each network holds out one fold of the training
//! rows, and all stop early together, at the least out-of-fold error.

use std::sync::Arc;

use ndarray::{Array2, Axis};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;

use super::encoded::{EncodedSplit, base_biases};
use super::engine::{Adam, AdamParams, EPOCH_ROWS, Examples, Frozen};
use super::problem::SplitStrategy;
use super::{Params, Split, Weights, gates};
use crate::math::{mean, sample};

/// More networks than this gain little.
const MEMBERS: usize = 8;
/// The L2 penalty on the inputs' weights, against the loss summed over the rows.
const L2_PENALTY: f32 = 0.5;
/// A network predicts with an exponential moving average of its weights, updated at this rate.
const EMA_RATE: f32 = 0.15;
/// Training stops after this many epochs in which the held-out error has not fallen by [`MIN_IMPROVEMENT`].
const PATIENCE: usize = 20;
/// A smaller share of the error is not worth the wait.
const MIN_IMPROVEMENT: f64 = 0.002;
/// Each network is judged on at most this many of the rows that it holds out.
const VALIDATION_ROWS: usize = 4096;

/// The networks of the default method, while they learn.
#[derive(Clone, Debug)]
pub struct Trainer {
    members: Vec<Member>,
    gates: Vec<f32>,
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
    /// Examples, each with the activations of the network that held it out.
    pub held_out: (Vec<usize>, Array2<f32>),
}

impl Trainer {
    pub fn new(encoded: &EncodedSplit, settings: Params) -> Self {
        let EncodedSplit { problem, encoder, examples, .. } = encoded;
        let units = encoder.units(&problem.schema);
        let (biases, blocks) = (base_biases(&units, examples), encoder.blocks(&examples.patterns));
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(settings.seed());
        let member = |rows| {
            let mut random = Xoshiro256PlusPlus::from_rng(&mut seeds);
            let shape = (encoder.width(), settings.hidden());
            let learner = Adam::new(shape, units.clone(), &biases, blocks.clone(), &mut random);
            let average = Frozen::new(&learner.weights(), units.clone());
            Member { learner, average, rows: Arc::new(rows), random }
        };
        let mut trainer = Self {
            members: k_fold(encoded, settings.seed()).into_iter().map(member).collect(),
            gates: gates::first(&blocks, examples),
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
            let Member { learner, average, rows, random } = member;
            let mut train = rows.train.clone();
            let decay = L2_PENALTY / train.len() as f32;
            let (drawn, _) = train.partial_shuffle(random, EPOCH_ROWS);
            learner.set_gates(&self.gates);
            learner.learn(examples, drawn, AdamParams { rate: rate as f32, decay, batch });
            learner.add_to(average, share);
            (learner.gate_gradients(examples, &rows.test), member.validate(examples))
        };
        let (slopes, outputs): (Vec<_>, _) = self.members.par_iter_mut().map(step).unzip();
        gates::adjust(&mut self.gates, &slopes);
        self.keep_if_best(examples, outputs);
    }

    /// Whether the held-out error has stopped falling.
    pub fn has_stopped(&self) -> bool {
        self.epoch >= self.last_gain.0 + PATIENCE
    }

    /// The weights that each network would answer with now.
    pub fn nets(&self) -> impl Iterator<Item = Weights> {
        self.members.iter().map(|member| member.average.weights())
    }

    fn keep_if_best(&mut self, examples: &Examples, outputs: Vec<Array2<f32>>) {
        let rows: Vec<usize> = self.members.iter().flat_map(|m| &m.rows.test).copied().collect();
        let views: Vec<_> = outputs.iter().map(|own| own.view()).collect();
        let outputs = ndarray::concatenate(Axis(0), &views).unwrap_or_default();
        let pairs = outputs.iter().zip(rows.iter().flat_map(|&row| examples.targets(row)));
        let data = pairs.filter(|(_, targets)| !targets.is_nan());
        let error = mean(data.map(|(got, targets)| f64::from(got - targets).powi(2)));
        let error = error * gates::optimism(self.gates.len(), rows.len(), self.epoch);
        self.error = error;
        if error < (1.0 - MIN_IMPROVEMENT) * self.last_gain.1 {
            self.last_gain = (self.epoch, error);
        }
        if self.epoch == 0 || error < self.best.error {
            let nets = self.members.iter().map(|member| member.average.clone()).collect();
            self.best =
                Arc::new(Checkpoint { epoch: self.epoch, nets, error, held_out: (rows, outputs) });
        }
    }
}

impl Member {
    fn validate(&self, examples: &Examples) -> Array2<f32> {
        self.average.outputs_of(&examples.patterns, &self.rows.test)
    }
}

/// What each network learns from and holds out, as places among the split's examples.
fn k_fold(encoded: &EncodedSplit, seed: u64) -> Vec<Split> {
    let (problem, rows) = (&encoded.problem, &encoded.split.train);
    let members = MEMBERS.min(rows.len());
    let mut splits = problem.strategy.k_fold(rows, members, seed);
    if splits.iter().any(|split| split.test.is_empty()) {
        // There are fewer groups than networks.
        let strata = SplitStrategy::strata(&problem.schema, problem.data.outcomes.view());
        splits = strata.k_fold(rows, members, seed);
    }
    let mut places = vec![0; problem.data.len()];
    rows.iter().enumerate().for_each(|(place, &row)| places[row] = place);
    let placed = |rows: &[usize]| rows.iter().map(|&row| places[row]).collect();
    let split = |split: &Split| Split {
        train: placed(&split.train),
        test: placed(&sample(&split.test, VALIDATION_ROWS)),
    };
    splits.iter().map(split).collect()
}
