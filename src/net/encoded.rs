//! One split of a problem, encoded for one method: all that runs on it can share.

use std::sync::{Arc, OnceLock};

use ndarray::Array2;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::index};

use super::encoder::{Coding, Encoder};
use super::engine::{Activations, Adam, AdamParams, Examples, Head};
use super::ensemble::Ensemble;
use super::problem::fingerprint;
use super::{Params, Problem, Split, Weights};
use crate::Error;
use crate::Method;
use crate::explain::Dataset;
use crate::math::{mean, sample};

/// Weights in one network. Eight networks of this size, with what Adam keeps, take about 1 GB.
const MAX_WEIGHTS: usize = 4_000_000;
/// The linear model learns from no more rows than this, which settle its few weights.
const LINEAR_ROWS: usize = 100_000;
/// The linear model sees about this many patterns, in at least two epochs.
const LINEAR_PATTERNS: usize = 60_000;
/// The linear model's rate falls from this to nothing.
const LINEAR_RATE: f32 = 0.1;
/// A model keeps a sample of this many of its rows, at most.
const KEPT_ROWS: usize = 2000;

/// A split with its encoder and its examples.
#[derive(Debug)]
pub struct EncodedSplit {
    pub problem: Arc<Problem>,
    pub split: Split,
    pub encoder: Encoder,
    /// The training rows, in order.
    pub examples: Examples,
    /// Each output's mean over the training rows.
    pub base_rates: Vec<f64>,
    baseline: OnceLock<Baseline>,
}

/// What every model from one split carries besides its own weights.
#[derive(Debug)]
pub struct Baseline {
    pub linear: Ensemble,
    pub data: Dataset,
    pub fingerprint: u32,
}

impl EncodedSplit {
    pub fn new(problem: Arc<Problem>, split: Split, method: Method) -> Self {
        let coding = if method == Method::Paper { Coding::Paper } else { Coding::Default };
        let encoder = Encoder::fit(coding, &problem, &split.train);
        let base_rates = problem.data.outcomes.columns().into_iter();
        Self {
            examples: encoder.examples(&problem, &split.train),
            base_rates: base_rates
                .map(|all| mean(split.train.iter().map(|&row| all[row])))
                .map(|rate| if rate.is_nan() { 0.0 } else { rate })
                .collect(),
            encoder,
            problem,
            split,
            baseline: OnceLock::new(),
        }
    }

    /// Refuses a hidden layer that would not fit in memory.
    pub fn allow(&self, hidden: usize) -> Result<(), Error> {
        let (inputs, outputs) = (self.encoder.width(), self.base_rates.len());
        // The linear model beside it has a weight for each input and output.
        let weights = ((inputs + outputs) * hidden).max(inputs * outputs);
        if weights <= MAX_WEIGHTS {
            return Ok(());
        }
        Err(Error::setting(format!(
            "a {inputs}-{hidden}-{outputs} network is past the limit of {MAX_WEIGHTS} weights; use fewer hidden units, inputs or classes"
        )))
    }

    /// The paper's starting weights.
    pub fn start(&self, settings: Params) -> Weights {
        let (inputs, outputs) = (self.encoder.width(), self.base_rates.len());
        Weights::random(inputs, settings.hidden(), outputs, settings.seed())
    }

    /// A committee's answers for these rows of the problem.
    pub fn predict(&self, ensemble: &Ensemble, rows: &[usize]) -> Array2<f64> {
        let Problem { schema, data, .. } = &*self.problem;
        ensemble.predict(schema, rows.len(), |at| data.cases.row(rows[at]))
    }

    pub fn baseline(&self) -> &Baseline {
        self.baseline.get_or_init(|| {
            let (data, rows) = (&self.problem.data, &self.split.train);
            Baseline {
                linear: fit_linear(&self.problem, &sample(rows, LINEAR_ROWS)),
                data: data.select(&sample(rows, KEPT_ROWS)).sample(),
                fingerprint: fingerprint(data, rows.iter().copied()),
            }
        })
    }
}

/// The output biases at which a network with no other weights gives the base rates.
pub fn base_biases(units: &Activations, examples: &Examples) -> Vec<f32> {
    let Activations::Relu(heads) = units else { return Vec::new() };
    let heads = heads.iter().flat_map(|&head| std::iter::repeat_n(head, head.width()));
    // An outcome that never occurred is taken to have occurred in half a row.
    let least = 0.5 / (examples.targets.nrows() + 1) as f64;
    let bias = |(head, targets): (Head, ndarray::ArrayView1<f32>)| {
        let rate = mean(targets.iter().map(|&value| value.into())).max(least).min(1.0 - least);
        match head {
            Head::Logistic => (rate / (1.0 - rate)).ln() as f32,
            Head::Softmax(_) => rate.ln() as f32,
            Head::Linear => 0.0,
        }
    };
    heads.zip(examples.targets.columns()).map(bias).collect()
}

/// Logistic or ridge regression with a unit penalty: the yardstick beside every score.
fn fit_linear(problem: &Problem, rows: &[usize]) -> Ensemble {
    let encoder = Encoder::fit(Coding::Linear, problem, rows);
    let (examples, units) = (encoder.examples(problem, rows), encoder.units(&problem.schema));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (biases, blocks) = (base_biases(&units, &examples), encoder.blocks(&examples.patterns));
    let mut net = Adam::new((encoder.width(), 0), units, &biases, blocks, &mut random);
    let batch = examples.batch_size().div_ceil(2);
    let order = (0..LINEAR_PATTERNS.div_ceil(rows.len()).max(2))
        .flat_map(|_| index::sample(&mut random, rows.len(), rows.len()));
    let order: Vec<usize> = order.collect();
    for (done, rows) in (0..).step_by(4 * batch).zip(order.chunks(4 * batch)) {
        let rate = LINEAR_RATE * (1.0 - done as f32 / order.len() as f32).powi(2);
        net.learn(
            &examples,
            rows,
            AdamParams { rate, decay: 1.0 / examples.targets.nrows() as f32, batch },
        );
    }
    Ensemble::new(encoder, vec![net.weights()])
}
