//! A Gaussian process, whose mean has a unit for each rated case. It assumes no order
//! among levels, and is strong on "any two of three" and "it depends" judgments.

mod kernel;

use std::ops::Add;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

pub use self::kernel::Kernel;
use self::kernel::Terms;
use super::PartWorths;
use crate::elicit::judgment::Judgment;
use crate::elicit::{Case, MAX_LEVELS};
use crate::math::Cholesky;

/// Fitting takes the cube of the number of units: a tenth of a second for this many.
const MAX_UNITS: usize = 600;
/// The kernel's dozen sizes are well settled by this many.
const TUNING_UNITS: usize = 120;
/// Resilient propagation's first and longest step, on a log scale.
const FIRST_STEP: f64 = 0.4;
const LONGEST_STEP: f64 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Units", into = "Units")]
pub struct GaussianProcess {
    units: Units,
    terms: Vec<Terms>,
    /// Of the Gram matrix.
    inverse: Array2<f64>,
    /// From each unit to the output.
    outgoing: Array1<f64>,
}

/// All that a network is rebuilt from.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Units {
    kernel: Kernel,
    cases: Vec<Case>,
    /// Measured from the middle of the scale.
    scores: Array1<f64>,
    weights: Array1<f64>,
}

impl GaussianProcess {
    /// Tunes `kernel` for so many rounds, and learns the judgments, each with its weight.
    pub fn fit(kernel: Kernel, rounds: usize, judgments: &[Judgment], weights: &[f64]) -> Self {
        let units = |kernel, most| {
            let chosen = || spread(judgments.len(), most);
            Units {
                kernel,
                cases: chosen().map(|at| judgments[at].case.clone()).collect(),
                scores: chosen().map(|at| judgments[at].score - 0.5).collect(),
                weights: chosen().map(|at| weights[at]).collect(),
            }
        };
        let mut tuning = units(kernel, TUNING_UNITS);
        let mut steps = vec![(FIRST_STEP, 0.0); tuning.kernel.logs.len()];
        for _ in 0..rounds {
            let slopes = tuning.slopes();
            for ((log, (step, last)), slope) in
                tuning.kernel.logs.iter_mut().zip(&mut steps).zip(slopes)
            {
                *step = LONGEST_STEP.min(*step * if slope * *last < 0.0 { 0.5 } else { 1.2 });
                (*log, *last) = (*log + step.copysign(slope), slope);
            }
        }
        Self::new(units(tuning.kernel, MAX_UNITS))
    }

    fn new(units: Units) -> Self {
        let terms = units.kernel.terms();
        let inverse = units.solve(&terms);
        Self { outgoing: inverse.dot(&units.scores), units, terms, inverse }
    }

    pub fn kernel(&self) -> &Kernel {
        &self.units.kernel
    }

    /// The score of each judgment that it was fitted on, as it would be without that judgment.
    pub fn held_out(&self, judgments: &[Judgment]) -> Vec<f64> {
        let score =
            |some: &[Judgment]| self.scores(&Vec::from_iter(some.iter().map(|it| it.case.clone())));
        let mut scores: Vec<f64> = judgments.chunks(MAX_UNITS).flat_map(score).collect();
        for (unit, at) in spread(judgments.len(), MAX_UNITS).enumerate() {
            let miss = self.outgoing[unit] / self.inverse[[unit, unit]];
            scores[at] = (judgments[at].score - miss).clamp(0.0, 1.0);
        }
        scores
    }

    pub fn scores(&self, cases: &[Case]) -> Array1<f64> {
        self.respond(cases).scores()
    }

    /// The units' response to some cases, which all that is known of their scores follows from.
    pub fn respond<'a>(&'a self, cases: &'a [Case]) -> Response<'a> {
        Response { net: self, cases, activations: self.between(cases, &self.units.cases) }
    }

    /// A criterion's effects, averaged over all levels of the others. The kernel is a sum and a
    /// product of one term for each criterion, so that average is taken a criterion at a time.
    pub fn effects(&self, criterion: usize) -> PartWorths {
        let (own, gamma) = (&self.terms[criterion], self.kernel().interactions());
        let others = || self.terms.iter().enumerate().filter(|(at, _)| *at != criterion);
        let reach = |unit: &Case| {
            gamma
                * others()
                    .filter_map(|(at, terms)| terms.factor.row(unit[at]).mean())
                    .product::<f64>()
        };
        let levels: Vec<usize> = self.units.cases.iter().map(|unit| unit[criterion]).collect();
        let reaches: Array1<f64> = self.units.cases.iter().map(reach).collect();
        let activations =
            own.sum.select(Axis(1), &levels) + own.factor.select(Axis(1), &levels) * reaches;
        let overall =
            gamma * others().filter_map(|(_, terms)| terms.factor.mean()).product::<f64>();
        let learned = activations.dot(&self.inverse).dot(&activations.t());
        PartWorths::centred(
            activations.dot(&self.outgoing),
            &own.factor * overall + &own.sum - learned,
        )
    }

    fn between(&self, rows: &[Case], columns: &[Case]) -> Array2<f64> {
        self.kernel().between(&self.terms, rows, columns, Add::add)
    }
}

/// A row of activations for each of some cases.
pub struct Response<'a> {
    net: &'a GaussianProcess,
    cases: &'a [Case],
    activations: Array2<f64>,
}

impl Response<'_> {
    pub fn scores(&self) -> Array1<f64> {
        self.activations.dot(&self.net.outgoing).mapv(|output| (output + 0.5).clamp(0.0, 1.0))
    }

    /// The variance of each case's score.
    pub fn variances(&self) -> Array1<f64> {
        let Self { net, cases, activations } = self;
        let prior = |case: &Case| {
            let sums = case.iter().zip(&net.terms).map(|(&level, terms)| terms.sum[[level, level]]);
            1.0 + net.kernel().interactions() + sums.sum::<f64>()
        };
        let learned = (activations.dot(&net.inverse) * activations).sum_axis(Axis(1));
        (Array1::from_iter(cases.iter().map(prior)) - learned).mapv(|variance| variance.max(0.0))
    }

    /// The covariance of each case's score with that of the first so many.
    pub fn covariances(&self, first: usize) -> Array2<f64> {
        let Self { net, cases, activations } = self;
        let mut covariances = net.between(cases, &cases[..first]);
        let learned = net.inverse.dot(&activations.view().split_at(Axis(0), first).0.t());
        general_mat_mul(-1.0, activations, &learned, 1.0, &mut covariances);
        covariances
    }
}

impl Units {
    /// The inverse of the Gram matrix.
    fn solve(&self, terms: &[Terms]) -> Array2<f64> {
        let mut gram = self.kernel.between(terms, &self.cases, &self.cases, Add::add);
        gram.diag_mut().scaled_add(self.kernel.noise(), &self.weights.recip());
        // Only a damaged model has no factor, and it then predicts the middle of the scale.
        Cholesky::new(&gram).map_or(gram * 0.0, |factor| factor.inverse())
    }

    fn slopes(&self) -> Vec<f64> {
        let terms = self.kernel.terms();
        let inverse = self.solve(&terms);
        let outgoing = inverse.dot(&self.scores).insert_axis(Axis(1));
        let by_entry = (&outgoing * &outgoing.t() - inverse) / 2.0;
        self.kernel.slopes(&self.cases, &self.weights, &by_entry, &terms)
    }
}

impl TryFrom<Units> for GaussianProcess {
    type Error = &'static str;

    fn try_from(units: Units) -> Result<Self, Self::Error> {
        let (shape, count) = (&units.kernel.shape, units.cases.len());
        let fits = |case: &Case| {
            case.len() == shape.len() && case.iter().zip(shape).all(|(&at, of)| at < of.0)
        };
        let is_sound = units.kernel.is_sound()
            && shape.iter().all(|(levels, _)| (2..=MAX_LEVELS).contains(levels))
            && (1..=MAX_UNITS).contains(&count)
            && [units.scores.len(), units.weights.len()] == [count; 2]
            && units.weights.iter().all(|&weight| weight > 0.0)
            && units.cases.iter().all(fits);
        is_sound.then(|| Self::new(units)).ok_or("its radial units do not fit their kernel")
    }
}

impl From<GaussianProcess> for Units {
    fn from(net: GaussianProcess) -> Self {
        net.units
    }
}

/// At most `most` places among `count`, evenly apart and with the last one.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    // A fixed stride could fall in step with a sorted table's levels; the golden ratio cannot.
    let offset = |at: usize| (at as f64 * 0.618_033_988_75).fract();
    let chosen = count.min(most);
    (0..chosen).rev().map(move |at| {
        let [from, to] = [at, at + 1].map(|at| at * count / chosen);
        count - 1 - from - (offset(at) * (to - from) as f64) as usize
    })
}

#[cfg(test)]
mod tests;
