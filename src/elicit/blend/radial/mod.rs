//! A radial-basis network with a unit for each rated case: a Gaussian process. It assumes no order
//! among levels, and is strong on "any two of three" and "it depends" judgments.

mod kernel;

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

pub use self::kernel::Kernel;
use self::kernel::Terms;
use super::Effects;
use crate::elicit::judgment::Judgment;
use crate::elicit::{Case, MAX_LEVELS};

/// Fitting takes the cube of the number of units: a tenth of a second for this many.
const MAX_UNITS: usize = 600;
/// The kernel's dozen sizes are well settled by this many.
const TUNING_UNITS: usize = 120;
/// Resilient propagation's first and longest step, on a log scale.
const FIRST_STEP: f64 = 0.4;
const LONGEST_STEP: f64 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Units", into = "Units")]
pub struct RadialNet {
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

impl RadialNet {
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
        let (terms, inverse) = (units.kernel.terms(), units.solve().0);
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
        let outputs = self.between(cases, &self.units.cases).dot(&self.outgoing);
        outputs.mapv(|output| (output + 0.5).clamp(0.0, 1.0))
    }

    /// The variance of each case's score.
    pub fn variances(&self, cases: &[Case]) -> Array1<f64> {
        let prior = |case: &Case| {
            let sums =
                case.iter().zip(&self.terms).map(|(&level, terms)| terms.sum[[level, level]]);
            1.0 + self.kernel().interactions() + sums.sum::<f64>()
        };
        let activations = self.between(cases, &self.units.cases);
        let learned = (activations.dot(&self.inverse) * activations).sum_axis(Axis(1));
        (Array1::from_iter(cases.iter().map(prior)) - learned).mapv(|variance| variance.max(0.0))
    }

    /// The covariance between the scores of two lists of cases.
    pub fn covariances(&self, rows: &[Case], columns: &[Case]) -> Array2<f64> {
        let [left, right] = [rows, columns].map(|cases| self.between(cases, &self.units.cases));
        self.between(rows, columns) - left.dot(&self.inverse.dot(&right.t()))
    }

    /// A criterion's effects, averaged over all levels of the others. The kernel is a sum and a
    /// product of one term for each criterion, so that average is taken a criterion at a time.
    pub fn effects(&self, criterion: usize) -> Effects {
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
        Effects::centred(
            activations.dot(&self.outgoing),
            &own.factor * overall + &own.sum - learned,
        )
    }

    fn between(&self, rows: &[Case], columns: &[Case]) -> Array2<f64> {
        let [product, sum] = self.kernel().split(&self.terms, rows, columns);
        product + sum
    }
}

impl Units {
    /// The inverse of the Gram matrix, and that matrix's interactions.
    fn solve(&self) -> (Array2<f64>, Array2<f64>) {
        let [product, sum] = self.kernel.split(&self.kernel.terms(), &self.cases, &self.cases);
        let mut gram = sum + &product;
        gram.diag_mut().scaled_add(self.kernel.noise(), &self.weights.recip());
        (invert(gram), product)
    }

    fn slopes(&self) -> Vec<f64> {
        let (inverse, product) = self.solve();
        let outgoing = inverse.dot(&self.scores).insert_axis(Axis(1));
        let by_entry = (&outgoing * &outgoing.t() - inverse) / 2.0;
        self.kernel.slopes(&self.cases, &self.weights, &by_entry, product)
    }
}

impl TryFrom<Units> for RadialNet {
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

impl From<RadialNet> for Units {
    fn from(net: RadialNet) -> Self {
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

/// Gauss and Jordan's inverse, which needs no pivoting on a positive definite matrix.
fn invert(mut matrix: Array2<f64>) -> Array2<f64> {
    for at in 0..matrix.nrows() {
        let pivot = std::mem::replace(&mut matrix[[at, at]], 1.0);
        let row = &matrix.row(at) / pivot;
        for mut other in matrix.rows_mut() {
            let factor = std::mem::take(&mut other[at]);
            other.scaled_add(-factor, &row);
        }
        matrix.row_mut(at).assign(&row);
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::elicit::Domain;
    use crate::elicit::judgment::Role;

    fn judgments() -> Vec<Judgment> {
        let judge = |case: Case| {
            let score = 0.3 + 0.04 * (case[0] * case[2]) as f64 + 0.1 * (case[1] % 2) as f64;
            Judgment { case, score, role: Role::Given }
        };
        Domain::with_levels(&[4, 3, 3]).unwrap().every_case().step_by(2).map(judge).collect()
    }

    fn fit(judgments: &[Judgment]) -> RadialNet {
        let kernel = Kernel::usual(vec![(4, true), (3, false), (3, true)]);
        RadialNet::fit(kernel, 0, judgments, &vec![1.0; judgments.len()])
    }

    #[test]
    fn a_held_out_score_is_that_of_a_network_without_the_judgment() {
        let all = judgments();
        let without = fit(&all[1..]).scores(&[all[0].case.clone()])[0];
        assert!((fit(&all).held_out(&all)[0] - without).abs() < 1e-9);
    }

    #[test]
    fn effects_are_averages_over_every_case() {
        let net = fit(&judgments());
        let cases: Vec<Case> = Domain::with_levels(&[4, 3, 3]).unwrap().every_case().collect();
        let contrast = |case: &Case| (f64::from(case[0] == 3) - f64::from(case[0] == 0)) / 9.0;
        let contrast: Array1<f64> = cases.iter().map(contrast).collect();
        let variance = contrast.dot(&net.covariances(&cases, &cases).dot(&contrast));
        let (rise, sd) = net.effects(0).rise(0, 3);
        assert!((rise - contrast.dot(&net.scores(&cases))).abs() < 1e-9);
        assert!((sd - variance.sqrt()).abs() < 1e-7);
    }

    #[test]
    fn the_slopes_agree_with_finite_differences_of_the_likelihood() {
        let likelihood = |units: &Units| {
            let mut inverse = units.solve().0;
            let mut sum = -units.scores.dot(&inverse.dot(&units.scores));
            // The pivots of Gaussian elimination multiply to the determinant.
            for at in 0..inverse.nrows() {
                sum += inverse[[at, at]].ln();
                let row = &inverse.row(at) / inverse[[at, at]];
                for mut other in inverse.rows_mut() {
                    let factor = other[at];
                    other.scaled_add(-factor, &row);
                }
            }
            sum / 2.0
        };
        let units = fit(&judgments()).units;
        for (at, slope) in units.slopes().into_iter().enumerate() {
            let mut nudged = units.clone();
            nudged.kernel.logs[at] += 1e-5;
            assert!(
                ((likelihood(&nudged) - likelihood(&units)) / 1e-5 - slope).abs() < 1e-3,
                "{at}"
            );
        }
    }

    #[test]
    fn units_are_distinct_and_include_the_newest_judgment() {
        assert!(spread(7, 9).eq(0..7));
        let places: Vec<usize> = spread(1728, 600).collect();
        assert!(places.is_sorted_by(|a, b| a < b) && places[599] == 1727);
    }
}
