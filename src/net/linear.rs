//! The linear model: the yardstick beside every score, and a part of the default method's blend.

use ndarray::{Array2, s};

use super::encoder::{Coding, Encoder};
use super::engine::{Regression, Weights};
use super::ensemble::Ensemble;
use super::problem::{Folds, Problem};

/// Ridge, logistic or softmax regression on one split's training rows.
#[derive(Debug)]
pub struct Linear {
    pub model: Ensemble,
    /// Its answers for the folds' validation rows, each from a fit that held the row out.
    pub out_of_fold: Array2<f64>,
}

impl Linear {
    pub fn fit(problem: &Problem, folds: &Folds) -> Self {
        let (schema, rows) = (&problem.schema, &folds.validated);
        let encoder = Encoder::fit(Coding::Linear, problem, rows, |_| true);
        let (examples, starts) = (encoder.examples(problem, rows), encoder.starts());
        let mut weights = Array2::zeros((encoder.width() + 1, schema.width()));
        let mut out_of_fold = Array2::zeros((rows.len(), schema.width()));
        for ((_, span), head) in schema.spans().zip(encoder.heads(schema)) {
            let biases = examples.base_biases(head, span.start);
            let mut dropped = Vec::new();
            // An input whose slope goes against its constraint is dropped, and the rest refitted.
            let ridge = loop {
                let (examples, folds, first) = (&examples, &folds.fold_of, span.start);
                let ridge =
                    Regression { examples, folds, head, first, biases: &biases, dropped: &dropped }
                        .fit();
                let slopes = schema
                    .monotone
                    .iter()
                    .map(|&(input, direction)| (starts[input], direction.sign()));
                let against: Vec<usize> = slopes
                    .filter(|&(unit, sign)| sign * ridge.weights[[unit, 0]] < 0.0)
                    .map(|it| it.0)
                    .collect();
                if against.is_empty() {
                    break ridge;
                }
                dropped.extend(against);
            };
            weights.slice_mut(s![.., span.clone()]).assign(&ridge.weights);
            out_of_fold.slice_mut(s![.., span]).assign(&ridge.out_of_fold);
        }
        let out_of_fold = encoder.decode(schema, &out_of_fold);
        Self { model: Ensemble::new(encoder, vec![Weights::linear(weights)]), out_of_fold }
    }
}
