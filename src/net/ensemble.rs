//! The default method: networks that each hold out a part of the training rows, and stop together.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, Axis};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::index};
use rayon::prelude::*;

use super::engine::{Adam, Examples, Head, Stride, Units};
use super::lesson::{Lesson, base_biases, sample};
use super::problem::Ties;
use super::{Settings, Split, Weights};

/// More networks than this gain little.
const MEMBERS: usize = 8;
/// The fewest rows in a batch, unless the table is tiny.
const BATCH: usize = 32;
/// Training stops after this many epochs without a better held-out loss.
const PATIENCE: usize = 20;
/// In a large table, each network draws this many rows for an epoch.
const EPOCH_ROWS: usize = 32_768;
/// Each network is judged on at most this many of the rows that it holds out.
const JUDGED_ROWS: usize = 4096;

/// The networks of the default method, while they learn.
#[derive(Clone, Debug)]
pub struct Ensemble {
    members: Vec<Member>,
    units: Units,
    epoch: usize,
    /// The state with the least held-out loss so far.
    pub best: Arc<Best>,
}

#[derive(Clone, Debug)]
struct Member {
    net: Adam,
    /// Places among the lesson's examples.
    rows: Arc<Split>,
    random: Xoshiro256PlusPlus,
}

/// The ensemble at one epoch.
#[derive(Debug, Default)]
pub struct Best {
    pub epoch: usize,
    pub nets: Vec<Weights>,
    loss: f64,
    /// Examples, each with the activations of the network that held it out.
    pub held_out: (Vec<usize>, Array2<f32>),
}

impl Ensemble {
    pub fn new(lesson: &Lesson, settings: Settings) -> Self {
        let Lesson { problem, encoder, examples, .. } = lesson;
        let units = encoder.units(&problem.schema);
        let (biases, blocks) = (base_biases(&units, examples), encoder.blocks(&examples.patterns));
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(settings.seed());
        let member = |rows| {
            let mut random = Xoshiro256PlusPlus::from_rng(&mut seeds);
            let shape = (encoder.width(), settings.hidden());
            let net = Adam::new(shape, units.clone(), &biases, blocks.clone(), &mut random);
            Member { net, rows: Arc::new(rows), random }
        };
        let members = rotation(lesson, settings.seed()).into_iter().map(member).collect();
        let mut ensemble = Self { members, units, epoch: 0, best: Arc::default() };
        let outputs = ensemble.members.iter().map(|member| member.judge(examples)).collect();
        ensemble.keep_if_best(examples, outputs);
        ensemble
    }

    /// One epoch of every network.
    pub fn step(&mut self, examples: &Examples, rate: f64) {
        let batch = batch_size(examples);
        let step = |member: &mut Member| {
            let train = &member.rows.train;
            let drawn = index::sample(&mut member.random, train.len(), train.len().min(EPOCH_ROWS));
            let rows: Vec<usize> = drawn.into_iter().map(|at| train[at]).collect();
            let stride = Stride { rate: rate as f32, decay: 1.0 / train.len() as f32, batch };
            member.net.learn(examples, &rows, stride);
            member.judge(examples)
        };
        let outputs = self.members.par_iter_mut().map(step).collect();
        self.epoch += 1;
        self.keep_if_best(examples, outputs);
    }

    /// Whether the held-out loss has stopped falling.
    pub fn has_stopped(&self) -> bool {
        self.epoch >= self.best.epoch + PATIENCE
    }

    /// The weights of each network as they are now.
    pub fn nets(&self) -> impl Iterator<Item = Weights> {
        self.members.iter().map(|member| member.net.weights())
    }

    fn keep_if_best(&mut self, examples: &Examples, outputs: Vec<Array2<f32>>) {
        let rows: Vec<usize> = self.members.iter().flat_map(|m| &m.rows.test).copied().collect();
        let views: Vec<_> = outputs.iter().map(|own| own.view()).collect();
        let outputs = ndarray::concatenate(Axis(0), &views).unwrap_or_default();
        let losses = rows.iter().zip(outputs.rows());
        let loss = losses.map(|(&row, got)| loss(&self.units, got, examples.wanted.row(row))).sum();
        if self.epoch == 0 || loss < self.best.loss {
            let nets = self.nets().collect();
            self.best = Arc::new(Best { epoch: self.epoch, nets, loss, held_out: (rows, outputs) });
        }
    }
}

impl Member {
    fn judge(&self, examples: &Examples) -> Array2<f32> {
        self.net.outputs(&examples.patterns, &self.rows.test)
    }
}

/// Enough rows that a batch's update, which visits every unit, costs no more than its patterns.
pub fn batch_size(examples: &Examples) -> usize {
    let patterns = &examples.patterns;
    let balanced = BATCH.max(2 * patterns.units() / patterns.activity().max(1));
    balanced.min(patterns.len().div_ceil(4))
}

/// What each network learns from and holds out, as places among the lesson's examples.
fn rotation(lesson: &Lesson, seed: u64) -> Vec<Split> {
    let (problem, rows) = (&lesson.problem, &lesson.split.train);
    let members = MEMBERS.min(rows.len());
    let mut splits = problem.ties.rotation(rows, members, seed);
    if splits.iter().any(|split| split.test.is_empty()) {
        // There are fewer groups than networks.
        let strata = Ties::strata(&problem.schema, problem.known.outcomes.view());
        splits = strata.rotation(rows, members, seed);
    }
    let mut places = vec![0; problem.known.len()];
    rows.iter().enumerate().for_each(|(place, &row)| places[row] = place);
    let placed = |rows: &[usize]| rows.iter().map(|&row| places[row]).collect();
    let split = |split: &Split| Split {
        train: placed(&split.train),
        test: placed(&sample(&split.test, JUDGED_ROWS)),
    };
    splits.iter().map(split).collect()
}

/// The loss that the output units learn by, for one example.
fn loss(units: &Units, got: ArrayView1<f32>, wanted: ArrayView1<f32>) -> f64 {
    let Units::Rectified(heads) = units else { return 0.0 };
    let heads = heads.iter().flat_map(|&head| std::iter::repeat_n(head, head.width()));
    let surprise = |probability: f32| -probability.max(1e-7).ln();
    let loss = |(head, (&got, &wanted)): (Head, (&f32, &f32))| match head {
        _ if wanted.is_nan() => 0.0,
        Head::Linear => (got - wanted).powi(2) / 2.0,
        _ if wanted == 1.0 => surprise(got),
        Head::Logistic => surprise(1.0 - got),
        Head::Softmax(_) => 0.0,
    };
    heads.zip(got.iter().zip(wanted)).map(loss).map(f64::from).sum()
}
