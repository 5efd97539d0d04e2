//! Shapley values: each input's share of the way from the base rate to a prediction.
//!
//! A reference case turns into the case at hand, one input at a time. An input's contribution is
//! the change that it brings, averaged over the orders in which the inputs could turn and over the
//! references.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::background::Background;
use super::game::Game;
use super::{Predictor, Walker, bits};

/// About how many steps an explanation takes, unless the model is wide.
const STEPS: usize = 4096;
/// Another reference adds more precision than another order does, so most of the steps go on them.
const MOST_REFERENCES: usize = 256;
/// However wide a model is, it gets this many.
const FEWEST_REFERENCES: usize = 64;
/// An explainer forgets the cases that it has explained once they hold this many contributions.
const REMEMBERED_CELLS: usize = 2_000_000;

/// Why a model gives its answer for one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribution {
    /// For each output, where the answer starts. This is the base rate, or the model's mean answer
    /// if that is far from it.
    pub base: Array1<f64>,
    /// For each output, the answer.
    pub prediction: Array1<f64>,
    /// A row for each input, and a column for each output. A column sums to the prediction minus
    /// the base.
    pub contributions: Array2<f64>,
}

impl Attribution {
    /// The inputs, from the one that moves this output most.
    pub fn ranked(&self, output: usize) -> Vec<usize> {
        let size = |input: usize| self.contributions[[input, output]].abs();
        let mut inputs: Vec<usize> = (0..self.contributions.nrows()).collect();
        inputs.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        inputs
    }
}

/// Gives the reasons for one model's answers.
pub struct Explainer<'a> {
    model: &'a dyn Predictor,
    walker: Walker<'a>,
    references: Background,
    /// Earlier results of [`why_each`](Self::why_each), by the bits of their cases.
    remembered: HashMap<Vec<u64>, Attribution>,
}

impl<'a> Explainer<'a> {
    /// Chooses the references from the model's known cases.
    pub fn new(model: &'a dyn Predictor) -> Self {
        let affordable = STEPS / (2 * model.inputs().len()).max(1);
        let count = affordable.clamp(FEWEST_REFERENCES, MOST_REFERENCES);
        let references = Background::choose(model, count);
        Self { model, walker: model.walker(), references, remembered: HashMap::new() }
    }

    /// The answer for a case, and each input's contribution to it.
    pub fn why(&self, case: ArrayView1<f64>) -> Attribution {
        let (count, base) = (self.references.cases.nrows(), self.references.base.clone());
        // A wide model takes many steps, which are shared among the threads.
        let together = (STEPS / (2 * case.len()).max(1)).max(1);
        let against = |first: usize| self.against(case, first..count.min(first + together));
        let shares: Vec<_> = (0..count).into_par_iter().step_by(together).map(against).collect();
        let nothing = Array2::<f64>::zeros((case.len(), base.len()));
        let mut contributions = shares.iter().fold(nothing, |sum, share| sum + share);

        // What rounding leaves over is shared out, so that the sums are exact.
        let prediction = self.model.predict(case.insert_axis(Axis(0))).remove_axis(Axis(0));
        for (mut shares, whole) in contributions.columns_mut().into_iter().zip(&prediction - &base)
        {
            let excess = (whole - shares.sum()) / shares.abs().sum();
            if excess.is_finite() {
                shares.mapv_inplace(|share| share + excess * share.abs());
            }
        }
        Attribution { base, prediction, contributions }
    }

    /// The same for each of some cases. A case that has come before costs nothing, and a long
    /// table of categories has few others.
    pub fn why_each(&mut self, cases: ArrayView2<f64>) -> Vec<Attribution> {
        if self.remembered.len() * cases.ncols() * self.references.base.len() > REMEMBERED_CELLS {
            self.remembered.clear();
        }
        let (keys, mut seen): (Vec<_>, _) =
            (cases.rows().into_iter().map(bits).collect(), HashSet::new());
        let is_new =
            |&row: &usize| !self.remembered.contains_key(&keys[row]) && seen.insert(&keys[row]);
        let new: Vec<usize> = (0..keys.len()).filter(is_new).collect();
        let explained = |&row: &usize| (keys[row].clone(), self.why(cases.row(row)));
        let explained: Vec<_> = new.par_iter().map(explained).collect();
        self.remembered.extend(explained);
        keys.iter().map(|key| self.remembered[key].clone()).collect()
    }

    /// The weighted contributions against some of the references.
    fn against(&self, case: ArrayView1<f64>, references: Range<usize>) -> Array2<f64> {
        let Background { cases, weights, base } = &self.references;
        let plan = |index| Game::plan(case, cases.row(index), STEPS / cases.nrows(), index);
        let (games, walks): (Vec<_>, Vec<_>) = references.clone().map(plan).unzip();
        let answers = (self.walker)(case, &walks);

        // Each walk ends at the case, so its last answers are also those before the next walk.
        let (mut contributions, mut start) = (Array2::zeros((case.len(), base.len())), 0);
        for ((game, walk), index) in games.iter().zip(&walks).zip(references) {
            for (output, mut shares) in contributions.columns_mut().into_iter().enumerate() {
                let weight = weights[[index, output]];
                let credit = |input: usize, share: f64| shares[input] += weight * share;
                game.settle(&walk.steps, answers.slice(s![start.., output]), credit);
            }
            start += walk.steps.len();
        }
        contributions
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::super::toy::{self, Toy};
    use super::*;

    #[test]
    fn exact_values_agree_with_walking_every_order() {
        let model = Toy::new(toy::numbers(3), 20, |x| vec![x[0] * x[1] * x[2] + x[0].max(x[2])]);
        let case = array![2.0, 9.0, 4.0];
        let mut expected = [0.0; 3];
        for reference in model.known.cases.rows() {
            for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
                let mut mixed = reference.to_owned();
                for input in order {
                    let before = (model.formula)(mixed.view())[0];
                    mixed[input] = case[input];
                    expected[input] += ((model.formula)(mixed.view())[0] - before) / 120.0;
                }
            }
        }
        let why = Explainer::new(&model).why(case.view());
        assert!(why.contributions.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9));
    }

    #[test]
    fn sampled_values_of_a_sum_are_each_terms_distance_from_its_mean() {
        // 600 inputs need more than one batch for a walk.
        let model = Toy::new(toy::numbers(600), 8, |x| vec![3.0 * x[0] - x[599]]);
        let why = Explainer::new(&model).why(Array1::from_elem(600, 9.0).view());
        let centre = model.known.cases.mean_axis(Axis(0)).unwrap();
        assert!((why.contributions[[0, 0]] - 3.0 * (9.0 - centre[0])).abs() < 1e-9);
        assert!((why.contributions[[599, 0]] + (9.0 - centre[599])).abs() < 1e-9);
        assert_eq!(why.contributions[[300, 0]], 0.0);
        assert_eq!(why.ranked(0)[..2], [0, 599]);
    }

    #[test]
    fn a_model_that_knows_no_cases_is_explained_against_a_typical_one() {
        let model = Toy::new(toy::numbers(2), 0, |x| vec![x[0] + 2.0 * x[1]]);
        let why = Explainer::new(&model).why(array![1.0, 3.0].view());
        assert_eq!(why.contributions, array![[1.0], [6.0]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn contributions_sum_to_the_prediction_minus_the_base_rate(width in 1..16_usize, seed in 2..99_usize) {
            let model = Toy::new(toy::numbers(width), 300, |x| {
                let sum: f64 = x.iter().map(|value| if value.is_nan() { 1.0 } else { value.sin() }).sum();
                vec![1.0 / (1.0 + (-sum).exp()), sum * sum]
            });
            let mut case = toy::cases(&model.inputs, 1, seed).remove_axis(Axis(0));
            case[seed % width] = f64::NAN;
            let why = Explainer::new(&model).why(case.view());
            for (index, output) in model.outputs().iter().enumerate() {
                let sum = why.contributions.column(index).sum();
                prop_assert!((sum - (why.prediction[index] - output.base_rate)).abs() < 1e-9);
            }
        }
    }
}
