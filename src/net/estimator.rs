//! The whole arithmetic of a prediction.
//!
//! answer = clamp((1 - share) × mean of the networks + share × linear model, low, high)
//!
//! A number's interval follows from its answer, and is clamped in the same way.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use super::ensemble::Ensemble;
use super::interval::IntervalModel;
use super::problem::Schema;

/// An out-of-fold answer is one network's, and the average of eight is better than that. So the linear
/// model gets this much of the share that such answers give it.
const SHRINKAGE: f64 = 0.8;

/// A model's parameters, without its names or its history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Estimator {
    /// The networks.
    pub ensemble: Ensemble,
    /// The linear model, which is also the yardstick for the whole.
    pub linear: Ensemble,
    /// For each output.
    pub outputs: Vec<OutputRule>,
}

/// How one output's answer is finished.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OutputRule {
    /// The linear model's share of the answer.
    pub linear_share: f64,
    /// The least possible answer.
    pub low: Option<f64>,
    /// The greatest possible answer.
    pub high: Option<f64>,
    /// Only a number has one, and not in a model of format 1.
    pub interval: Option<IntervalModel>,
}

impl OutputRule {
    /// A rule that keeps a number's answers possible, judging by its training outcomes: of their
    /// sign if they have only one, and at most 1 or 100 if they are shares or percentages.
    pub fn bounding(name: &str, outcomes: impl Iterator<Item = f64>) -> Self {
        let (least, most) = outcomes.fold((f64::NAN, f64::NAN), |(a, b), y| (a.min(y), b.max(y)));
        let name = name.to_lowercase();
        let is_percentage =
            most == 100.0 || ["%", "percent", "pct"].iter().any(|it| name.contains(it));
        let high = match most {
            _ if most <= 0.0 => Some(most / 2.0),
            _ if least >= 0.0 && most <= 1.0 => Some(1.0),
            _ => (least >= 0.0 && most <= 100.0 && is_percentage).then_some(100.0),
        };
        // An outcome that was always positive, as a price is, stays so.
        Self { low: (least >= 0.0).then_some(least / 2.0), high, ..Self::default() }
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.max(self.low.unwrap_or(f64::MIN)).min(self.high.unwrap_or(f64::MAX))
    }

    pub fn blend(&self, networks: f64, linear: f64) -> f64 {
        self.clamp((1.0 - self.linear_share) * networks + self.linear_share * linear)
    }
}

impl Estimator {
    /// A row of answers for each case.
    pub fn predict(&self, schema: &Schema, cases: ArrayView2<f64>) -> Array2<f64> {
        let predict = |part: &Ensemble| part.predict(schema, cases.nrows(), |row| cases.row(row));
        self.finish(predict(&self.ensemble), || predict(&self.linear))
    }

    /// Blends the networks' answers with the linear model's, which are asked for only if they count.
    pub fn finish(
        &self,
        mut networks: Array2<f64>,
        linear: impl FnOnce() -> Array2<f64>,
    ) -> Array2<f64> {
        let linear = self.outputs.iter().any(|rule| rule.linear_share > 0.0).then(linear);
        for (output, rule) in self.outputs.iter().enumerate() {
            let mut own = networks.column_mut(output);
            match &linear {
                Some(all) => {
                    own.zip_mut_with(&all.column(output), |own, &it| *own = rule.blend(*own, it))
                }
                None => own.mapv_inplace(|own| rule.clamp(own)),
            }
        }
        networks
    }

    /// The low and the high ends of the intervals around these answers, NaN where there is none.
    pub fn intervals(&self, cases: ArrayView2<f64>, answers: ArrayView2<f64>) -> [Array2<f64>; 2] {
        let mut ends = [(); 2].map(|()| Array2::from_elem(answers.dim(), f64::NAN));
        for (output, rule) in self.outputs.iter().enumerate() {
            let Some(model) = &rule.interval else { continue };
            let own = model.predict(cases, answers.column(output)).mapv(|end| rule.clamp(end));
            for (all, own) in ends.iter_mut().zip(own.axis_iter(Axis(1))) {
                all.slice_mut(s![.., output]).assign(&own);
            }
        }
        ends
    }

    /// Whether this could be a model of `schema`.
    pub fn fits(&self, schema: &Schema) -> bool {
        let is_sound = |rule: &OutputRule| {
            (0.0..=1.0).contains(&rule.linear_share)
                && rule.interval.as_ref().is_none_or(|model| model.fits(&schema.inputs))
        };
        self.ensemble.fits(schema)
            && self.linear.fits(schema)
            && self.outputs.len() == schema.width()
            && self.outputs.iter().all(is_sound)
    }
}

/// The linear model's share of the blend with the least squared error, from out-of-fold answers
/// for one target. This is stacking (Breiman 1996).
pub fn stacking_share(
    [networks, linear, outcomes]: [ArrayView2<f64>; 3],
    weights: ArrayView1<f64>,
) -> f64 {
    let (mut along, mut length) = (0.0, 0.0);
    for (at, outcome) in outcomes.indexed_iter().filter(|it| !it.1.is_nan()) {
        let towards = linear[at] - networks[at];
        along += weights[at.0] * towards * (outcome - networks[at]);
        length += weights[at.0] * towards * towards;
    }
    if length > 0.0 { (SHRINKAGE * along / length).clamp(0.0, 1.0) } else { 0.0 }
}
