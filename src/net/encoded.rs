//! One split of a problem, encoded for one method: all that runs on it can share.

use std::sync::{Arc, OnceLock};

use ndarray::{Array2, Axis};

use super::encoder::{Coding, Encoder};
use super::engine::{Examples, FOLDS};
use super::ensemble::Ensemble;
use super::linear::Linear;
use super::problem::{Folds, Sketch, fingerprint};
use super::screening::screen;
use super::{Params, Problem, Split, Weights};
use crate::explain::{Dataset, Profile};
use crate::math::{sample, weighted_mean};
use crate::{Error, Method};

/// Weights in one network. Eight networks of this size, with what Adam keeps, take about 1 GB.
const MAX_WEIGHTS: usize = 4_000_000;
/// A model's profile is made from at most this many rows.
const PROFILED_ROWS: usize = 50_000;
/// A model that keeps rows keeps at most this many.
const KEPT_ROWS: usize = 2000;

/// A split with its inner folds, its encoder and its examples.
#[derive(Debug)]
pub struct EncodedSplit {
    pub problem: Arc<Problem>,
    pub split: Split,
    pub folds: Folds,
    /// For each fold, whether its network reads each input.
    pub screened: Vec<Vec<bool>>,
    pub encoder: Encoder,
    /// The training rows, in order.
    pub examples: Examples,
    /// Each output's mean over the training rows.
    pub base_rates: Vec<f64>,
    linear: OnceLock<Linear>,
    summary: OnceLock<Summary>,
}

/// What every model from one split knows of its training rows.
#[derive(Debug)]
pub struct Summary {
    pub profile: Profile,
    pub sketch: Sketch,
    pub fingerprint: u32,
    pub sample: Dataset,
}

impl EncodedSplit {
    pub fn new(problem: Arc<Problem>, split: Split, method: Method) -> Self {
        let folds = Folds::new(
            &problem.strategy,
            &split.train,
            (FOLDS, problem.schema.width()),
            problem.seed,
        );
        let (coding, screened) = match method {
            Method::Paper => (Coding::Paper, Vec::new()),
            Method::Default => (Coding::Default, screen(&problem, &folds)),
        };
        let is_read = |input: usize| screened.is_empty() || screened.iter().any(|fold| fold[input]);
        let encoder = Encoder::fit(coding, &problem, &split.train, is_read);
        let base_rate = |all: ndarray::ArrayView1<f64>| {
            let rate =
                weighted_mean(split.train.iter().map(|&row| (all[row], problem.weights[row])));
            if rate.is_nan() { 0.0 } else { rate }
        };
        Self {
            examples: encoder.examples(&problem, &split.train),
            base_rates: problem.data.outcomes.columns().into_iter().map(base_rate).collect(),
            encoder,
            folds,
            screened,
            problem,
            split,
            linear: OnceLock::new(),
            summary: OnceLock::new(),
        }
    }

    /// Refuses a hidden layer that would not fit in memory.
    pub fn allow(&self, hidden: usize) -> Result<(), Error> {
        let (inputs, outputs) = (self.encoder.width(), self.base_rates.len());
        // The linear model beside it has a weight for each input and output.
        let weights =
            ((inputs + outputs) * hidden).max(inputs.max(self.encoder.codes.len()) * outputs);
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

    /// An ensemble's answers for these rows of the problem.
    pub fn predict(&self, ensemble: &Ensemble, rows: &[usize]) -> Array2<f64> {
        let Problem { schema, data, .. } = &*self.problem;
        ensemble.predict(schema, rows.len(), |at| data.cases.row(rows[at]))
    }

    /// The linear model, which is fitted when it is first asked for.
    pub fn linear(&self) -> &Linear {
        self.linear.get_or_init(|| Linear::fit(&self.problem, &self.folds))
    }

    /// Likewise.
    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            let (Problem { schema, data, .. }, rows) = (&*self.problem, &self.split.train);
            let profiled = data.cases.select(Axis(0), &sample(rows, PROFILED_ROWS));
            Summary {
                profile: Profile::new(&schema.inputs, profiled.view()),
                sketch: Sketch::new(data, rows),
                fingerprint: fingerprint(data, rows.iter().copied()),
                sample: data.select(&sample(rows, KEPT_ROWS)).sample(),
            }
        })
    }
}
