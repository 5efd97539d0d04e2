//! Shapley values: each input's share of the way from the base rate to a prediction.
//!
//! A reference case turns into the case at hand, one input at a time. An input's contribution is
//! the change that it brings, averaged over the orders in which the inputs could turn and over the
//! references. An input that the two cases share changes nothing, so only the others are played.

use std::collections::HashMap;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::references::References;
use super::{BATCH_CELLS, Predictor, same, stream};

/// With up to this many inputs every coalition is tried: at most 1,024 for each reference.
const EXACT_INPUTS: usize = 10;
/// More references than this hardly move a contribution.
const REFERENCES: usize = 64;
/// A wide model has fewer references, but no fewer than this.
const FEWEST_REFERENCES: usize = 8;
/// About how many cases a sampled explanation puts to the model.
const SAMPLED_CASES: usize = 4096;
/// An explainer forgets the cases that it has explained once they hold this many contributions.
const REMEMBERED_CELLS: usize = 2_000_000;

/// Why a model gives its answer for one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    /// For each output, where the answer starts. This is the base rate, or the model's mean answer
    /// if that is far from it.
    pub base: Array1<f64>,
    /// For each output, the answer.
    pub prediction: Array1<f64>,
    /// A row for each input, and a column for each output. A column sums to the prediction minus
    /// the base.
    pub contributions: Array2<f64>,
}

impl Why {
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
    references: References,
    /// Earlier results of [`why_each`](Self::why_each), by the bits of their cases.
    remembered: HashMap<Vec<u64>, Why>,
}

impl<'a> Explainer<'a> {
    /// Chooses the references from the model's known cases.
    pub fn new(model: &'a dyn Predictor) -> Self {
        let affordable = SAMPLED_CASES / (2 * model.inputs().len()).max(1);
        let references = References::choose(model, affordable.clamp(FEWEST_REFERENCES, REFERENCES));
        Self { model, references, remembered: HashMap::new() }
    }

    /// Whether every order of the inputs is tried. If not, the orders are sampled, and the
    /// contributions still sum exactly.
    pub fn is_exact(&self) -> bool {
        self.model.inputs().len() <= EXACT_INPUTS
    }

    /// The answer for a case, and each input's contribution to it.
    pub fn why(&self, case: ArrayView1<f64>) -> Why {
        let References { cases, weights, base } = &self.references;
        let against = |index| self.against(case, index) * weights.row(index);
        let shares: Vec<Array2<f64>> = (0..cases.nrows()).into_par_iter().map(against).collect();
        let nothing = Array2::zeros((case.len(), base.len()));
        Why {
            base: base.clone(),
            prediction: self.model.predict(case.insert_axis(Axis(0))).remove_axis(Axis(0)),
            contributions: shares.iter().fold(nothing, |sum, share| sum + share),
        }
    }

    /// The same for each of some cases. A case that has come before costs nothing, and a long
    /// table of categories has few others.
    pub fn why_each(&mut self, cases: ArrayView2<f64>) -> Vec<Why> {
        if self.remembered.len() * cases.ncols() * self.references.base.len() > REMEMBERED_CELLS {
            self.remembered.clear();
        }
        let mut why = |case: ArrayView1<f64>| {
            let bits: Vec<u64> = case.iter().map(|value| value.to_bits()).collect();
            self.remembered.get(&bits).cloned().unwrap_or_else(|| {
                let why = self.why(case);
                self.remembered.insert(bits, why.clone());
                why
            })
        };
        cases.rows().into_iter().map(&mut why).collect()
    }

    /// The contributions against one reference.
    fn against(&self, case: ArrayView1<f64>, index: usize) -> Array2<f64> {
        let reference = self.references.cases.row(index);
        let players =
            (0..case.len()).filter(|&input| !same(case[input], reference[input])).collect();
        let outputs = self.references.base.len();
        let game = Game { model: self.model, case, reference, players, outputs };
        let affordable = SAMPLED_CASES / self.references.cases.nrows();
        match game.players.len() {
            count if count <= EXACT_INPUTS && (self.is_exact() || 1 << count <= affordable) => {
                game.exact()
            }
            count => game.sampled((affordable / (2 * count)).max(1), index),
        }
    }
}

/// One reference turning into one case.
struct Game<'a> {
    model: &'a dyn Predictor,
    case: ArrayView1<'a, f64>,
    reference: ArrayView1<'a, f64>,
    /// The inputs on which the two differ.
    players: Vec<usize>,
    outputs: usize,
}

impl Game<'_> {
    /// Shapley's formula, over every coalition of players.
    fn exact(&self) -> Array2<f64> {
        let count = self.players.len();
        let has = |coalition: usize, player: usize| coalition >> player & 1 == 1;
        let worth = self.worth(1 << count, &self.players, has);
        let weights: Vec<f64> = (0..count).map(|size| shapley_weight(size, count)).collect();
        let mut values = Array2::zeros((self.case.len(), self.outputs));
        for (player, &input) in self.players.iter().enumerate() {
            for without in (0..1_usize << count).filter(|&coalition| !has(coalition, player)) {
                let (with, weight) =
                    (without | 1 << player, weights[without.count_ones() as usize]);
                for output in 0..self.outputs {
                    values[[input, output]] +=
                        weight * (worth[[with, output]] - worth[[without, output]]);
                }
            }
        }
        values
    }

    /// The mean over so many random orders, each also walked backwards. One such pair is already
    /// exact where inputs act alone or in twos.
    fn sampled(&self, pairs: usize, seed: usize) -> Array2<f64> {
        let (mut order, mut random) = (self.players.clone(), stream(seed));
        let mut values = Array2::zeros((self.case.len(), self.outputs));
        for walk in 0..2 * pairs {
            if walk % 2 == 0 {
                order.shuffle(&mut random)
            } else {
                order.reverse()
            }
            let worth = self.worth(order.len() + 1, &order, |turned, place| place < turned);
            for (place, &input) in order.iter().enumerate() {
                for output in 0..self.outputs {
                    values[[input, output]] += worth[[place + 1, output]] - worth[[place, output]];
                }
            }
        }
        values / (2 * pairs) as f64
    }

    /// The model's answer for so many coalitions. Each is the reference, with the case's value for
    /// the players that it `has`.
    fn worth(
        &self,
        coalitions: usize,
        players: &[usize],
        has: impl Fn(usize, usize) -> bool,
    ) -> Array2<f64> {
        let mut worth = Array2::zeros((coalitions, self.outputs));
        let batch = (BATCH_CELLS / self.case.len().max(1)).max(1);
        for (number, mut answers) in worth.axis_chunks_iter_mut(Axis(0), batch).enumerate() {
            let mut cases = Array2::zeros((answers.nrows(), self.case.len()));
            for (row, mut mixed) in cases.rows_mut().into_iter().enumerate() {
                mixed.assign(&self.reference);
                for (place, &input) in players.iter().enumerate() {
                    if has(number * batch + row, place) {
                        mixed[input] = self.case[input];
                    }
                }
            }
            answers.assign(&self.model.predict(cases.view()));
        }
        worth
    }
}

/// The share of all orders in which a player joins just after a given coalition of this size:
/// size! (players - size - 1)! / players!
fn shapley_weight(size: usize, players: usize) -> f64 {
    let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
    factorial(size) * factorial(players - size - 1) / factorial(players)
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
        let explainer = Explainer::new(&model);
        assert!(!explainer.is_exact());
        let why = explainer.why(Array1::from_elem(600, 9.0).view());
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
