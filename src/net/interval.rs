//! Prediction intervals for a number, by normalised conformal prediction (Lei and others 2018).
//!
//! An additive model of the log of the absolute out-of-fold residual gives each case a spread. The
//! interval runs between two quantiles of the residuals, in units of that spread.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::change_points::standardised;
use super::code::Code;
use super::engine::{Examples, Head, Patterns, Regression};
use super::screening::association;
use crate::explain::Input;
use crate::math::{mean, quantile};

/// The share of outcomes that an interval should hold.
pub const COVERAGE: f64 = 0.95;
/// The spread depends on at most this many inputs, each with this much evidence that it does.
const INPUTS: usize = 8;
const EVIDENCE: f64 = 2.5;
/// The pieces of a number's effect on the spread.
const PIECES: usize = 6;
/// This share of the median absolute residual is added before the log, which a zero would wreck.
const FLOOR: f64 = 0.3;

/// What gives one output its intervals.
///
/// spread = exp(bias + Σ weight × unit), and the interval is the answer + spread × each quantile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IntervalModel {
    /// The inputs that the spread depends on, each with its coding.
    pub inputs: Vec<(usize, Code)>,
    /// The coding of the answer itself, whose units come last.
    pub answer: Code,
    /// A weight for each unit, and last the bias.
    pub weights: Vec<f32>,
    /// The ends of the interval, in spreads from the answer. The first is at most zero.
    pub quantiles: [f64; 2],
}

/// Cases with answers from models that did not learn from them.
pub struct Calibration<'a> {
    pub cases: ArrayView2<'a, f64>,
    pub answers: Array1<f64>,
    pub outcomes: Array1<f64>,
    pub folds: Vec<usize>,
}

impl IntervalModel {
    pub fn fit(
        inputs: &[Input],
        Calibration { cases, answers, outcomes, folds }: Calibration,
    ) -> Self {
        let residuals = &outcomes - &answers;
        let sizes = sorted(residuals.iter().map(|residual| residual.abs()));
        let floor = FLOOR * quantile(&sizes, 0.5).max(0.1 * mean(sizes.iter().copied()));
        let logs = residuals
            .mapv(|residual| (residual.abs() + floor.max(1e-30)).ln())
            .insert_axis(Axis(1));

        let scaled = standardised(logs.clone());
        let evidence =
            |(at, input)| (at, association(input, &cases.column(at).to_vec(), scaled.view()));
        let mut chosen: Vec<(usize, f64)> = inputs.iter().enumerate().map(evidence).collect();
        let luck = (2.0 * (inputs.len() as f64).ln()).sqrt();
        chosen.retain(|it| it.1 > EVIDENCE.max(luck));
        chosen.sort_by(|a, b| b.1.total_cmp(&a.1));
        let code = |&(at, _): &(usize, f64)| {
            (at, Code::piecewise(&inputs[at], cases.column(at).to_vec(), PIECES))
        };
        let mut model = Self {
            inputs: chosen.iter().take(INPUTS).map(code).collect(),
            answer: Code::knots_at_quantiles(answers.to_vec(), PIECES),
            weights: Vec::new(),
            quantiles: [0.0; 2],
        };

        let examples =
            Examples::of(model.patterns(cases, answers.view()), logs.mapv(|log| log as f32));
        let (head, biases) = (Head::Linear, examples.base_biases(Head::Linear, 0));
        let ridge = Regression {
            examples: &examples,
            folds: &folds,
            head,
            first: 0,
            biases: &biases,
            dropped: &[],
        }
        .fit();
        let logs = ridge.out_of_fold.column(0).mapv(f64::from);
        let power = best_power(&logs, &residuals);
        let spreads = logs.iter().map(|log| (power * log).exp());
        let scores =
            sorted(residuals.iter().zip(spreads).map(|(residual, spread)| residual / spread));
        // A new score falls below the k-th least of n with probability k / (n + 1).
        let count = scores.len() as f64;
        let tail = (((1.0 - COVERAGE) / 2.0 * (count + 1.0) - 1.0) / (count - 1.0)).max(0.0);
        model.quantiles =
            [quantile(&scores, tail).min(0.0), quantile(&scores, 1.0 - tail).max(0.0)];
        model.weights = ridge.weights.iter().map(|weight| weight * power as f32).collect();
        model
    }

    /// The low and the high end for each case, given its answer.
    pub fn predict(&self, cases: ArrayView2<f64>, answers: ArrayView1<f64>) -> Array2<f64> {
        let patterns = self.patterns(cases, answers);
        let spread = |row: usize| {
            let terms =
                patterns.get(row).iter().map(|it| self.weights[it.unit as usize] * it.value);
            f64::from(terms.sum::<f32>() + self.weights[patterns.units()]).exp()
        };
        let spreads: Vec<f64> = (0..answers.len()).map(spread).collect();
        Array2::from_shape_fn((answers.len(), 2), |(row, end)| {
            answers[row] + spreads[row] * self.quantiles[end]
        })
    }

    /// Whether this could belong to a model with these inputs.
    pub fn fits(&self, inputs: &[Input]) -> bool {
        self.inputs.iter().all(|(at, code)| inputs.get(*at).is_some_and(|input| code.fits(input)))
            && self.answer.fits_a_number()
            && self.weights.len() == self.units() + 1
    }

    fn units(&self) -> usize {
        self.inputs.iter().map(|it| it.1.width()).sum::<usize>() + self.answer.width()
    }

    fn patterns(&self, cases: ArrayView2<f64>, answers: ArrayView1<f64>) -> Patterns {
        let mut patterns = Patterns::new(self.units());
        let widths: Vec<usize> = self.inputs.iter().map(|it| it.1.width()).collect();
        for (case, &answer) in cases.rows().into_iter().zip(answers) {
            let mut start = 0;
            for ((input, code), width) in self.inputs.iter().zip(&widths) {
                code.encode(case[*input], start, &mut patterns);
                start += width;
            }
            self.answer.encode(answer, start, &mut patterns);
            patterns.end();
        }
        patterns
    }
}

/// The floor and the penalty both flatten the spreads. This is the power of them, from 1 to 2, under
/// which the residuals are likeliest as Laplace noise.
fn best_power(logs: &Array1<f64>, residuals: &Array1<f64>) -> f64 {
    let centred = logs - mean(logs.iter().copied());
    let loss = |power: f64| (centred.mapv(|log| (-power * log).exp()) * residuals.abs()).sum();
    let powers =
        (0..=20).map(|step| 1.0 + f64::from(step) / 20.0).map(|power| (loss(power), power));
    powers.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |it| it.1)
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values
}
