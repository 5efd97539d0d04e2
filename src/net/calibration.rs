//! Finishing a model from out-of-fold answers: the linear model's share, the possible values, the
//! thresholds and the prediction intervals.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use super::confidence::FEW_EVENTS;
use super::encoded::EncodedSplit;
use super::ensemble::Ensemble;
use super::estimator::{Estimator, OutputRule, stacking_share};
use super::interval::{Calibration, IntervalModel};
use super::problem::{Problem, Task};
use crate::score::Roc;

/// The number of events at which the linear model gets half of the share that stacking gives it.
const CREDIBLE_EVENTS: f64 = 30.0;

/// An estimator without intervals, and its answers for the rows that the folds validate on.
pub struct Calibrated<'a> {
    pub estimator: Estimator,
    encoded: &'a EncodedSplit,
    answers: Array2<f64>,
    outcomes: Array2<f64>,
}

impl<'a> Calibrated<'a> {
    /// The paper's network has no `out_of_fold` answers. It stands alone, and is calibrated on rows
    /// that it learned from.
    pub fn new(
        encoded: &'a EncodedSplit,
        ensemble: Ensemble,
        out_of_fold: Option<Array2<f64>>,
    ) -> Self {
        let (Problem { schema, data, weights, .. }, rows) =
            (&*encoded.problem, &encoded.folds.validated);
        let (linear, outcomes) = (encoded.linear(), data.outcomes.select(Axis(0), rows));
        let weights = Array1::from_iter(rows.iter().map(|&row| weights[row]));
        let mut outputs = Vec::new();
        for (target, span) in schema.spans() {
            let linear_share = out_of_fold.as_ref().map_or(0.0, |networks| {
                let own = [networks, &linear.out_of_fold, &outcomes]
                    .map(|it| it.slice(s![.., span.clone()]));
                stacking_share(own, weights.view())
                    * credibility(target.task(), outcomes.column(span.start))
            });
            let seen = encoded.split.train.iter().map(|&row| data.outcomes[[row, span.start]]);
            let rule = match target.task() {
                Task::Number => OutputRule::bounding(&target.name, seen),
                Task::Event | Task::Class => OutputRule::default(),
            };
            outputs.extend(span.map(|_| OutputRule { linear_share, ..rule.clone() }));
        }
        let networks = out_of_fold.unwrap_or_else(|| encoded.predict(&ensemble, rows));
        let estimator = Estimator { ensemble, linear: linear.model.clone(), outputs };
        let answers = estimator.finish(networks, || linear.out_of_fold.clone());
        Self { estimator, encoded, answers, outcomes }
    }

    /// For each output, the threshold with the least expected cost if a miss has a cost, and
    /// otherwise the one with the best true skill statistic.
    pub fn thresholds(&self) -> Vec<f64> {
        let Problem { schema, miss_cost, .. } = &*self.encoded.problem;
        let tasks =
            schema.spans().flat_map(|(target, span)| span.map(|output| (output, target.task())));
        let threshold = |(output, task): (usize, Task)| {
            let base_rate = self.encoded.base_rates[output];
            match (task, miss_cost) {
                (Task::Event, Some(cost)) => return 1.0 / (1.0 + cost),
                (Task::Number, _) => return base_rate,
                _ => {}
            }
            let pairs = self.answers.column(output).into_iter().zip(self.outcomes.column(output));
            let roc = Roc::new(pairs.filter(|(_, y)| !y.is_nan()).map(|(&p, &y)| (p, y == 1.0)));
            // A calibrated forecast does best at the base rate. A few events cannot say better, and
            // nor can a curve that counts weighted rows alike.
            let is_telling =
                roc.events().min(roc.non_events()) >= FEW_EVENTS && schema.weight.is_none();
            roc.best_threshold().filter(|_| is_telling).unwrap_or(base_rate)
        };
        tasks.map(threshold).collect()
    }

    /// Gives each number its intervals.
    pub fn fit_intervals(&mut self) {
        let (Problem { schema, data, .. }, folds) = (&*self.encoded.problem, &self.encoded.folds);
        for (_, span) in schema.spans().filter(|(target, _)| target.task() == Task::Number) {
            let (answers, outcomes) =
                (self.answers.column(span.start), self.outcomes.column(span.start));
            let known: Vec<usize> =
                (0..outcomes.len()).filter(|&at| !outcomes[at].is_nan()).collect();
            let rows: Vec<usize> = known.iter().map(|&at| folds.validated[at]).collect();
            let cases = data.cases.select(Axis(0), &rows);
            let calibration = Calibration {
                cases: cases.view(),
                answers: answers.select(Axis(0), &known),
                outcomes: outcomes.select(Axis(0), &known),
                folds: known.iter().map(|&at| folds.fold_of[at]).collect(),
            };
            self.estimator.outputs[span.start].interval =
                (known.len() > 1).then(|| IntervalModel::fit(&schema.inputs, calibration));
        }
    }
}

/// How far a share can be believed. With a handful of events, one lucky answer decides it, and the
/// networks are the safer choice: they stop early, and borrow from the other targets.
fn credibility(task: Task, outcomes: ArrayView1<f64>) -> f64 {
    let count = |value| outcomes.iter().filter(|&&outcome| outcome == value).count() as f64;
    match task {
        Task::Event => 1.0 / (1.0 + (CREDIBLE_EVENTS / count(0.0).min(count(1.0))).powi(4)),
        Task::Class | Task::Number => 1.0,
    }
}
