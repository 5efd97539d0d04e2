//! Permutation importance: the skill that is lost on held-out rows when an input is shuffled.

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array1, Array2, ArrayView1};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::dataset::some_rows;
use super::{
    Dataset, Estimate, Importance, Output, Predictor, Walk, Walker, Watcher, mean, same, stream,
    variance,
};

/// About how many cases are put to the model, over all inputs.
const CASES: usize = 16_000;
/// However many inputs there are, each is judged on this many rows if the table has them.
const FEWEST_ROWS: usize = 500;
/// Past this many shuffles, it is the number of rows that limits the precision.
const SHUFFLES: usize = 8;
impl Importance {
    /// Measures it on rows that the model has not learned from. There is none if their outcomes
    /// are all the same.
    pub fn measure(model: &dyn Predictor, held_out: &Dataset, watcher: Watcher) -> Option<Self> {
        Self::pooled(&[(model, held_out)], watcher)
    }

    /// The same over the folds of a cross-validation, each a model with its held-out rows.
    pub fn pooled(folds: &[(&dyn Predictor, &Dataset)], watcher: Watcher) -> Option<Self> {
        let inputs = folds.first()?.0.inputs().len();
        let affordable = (CASES / inputs.max(1)).max(FEWEST_ROWS).div_ceil(folds.len());
        let some = |&(model, rows): &(_, &Dataset)| {
            (model, rows.select(&some_rows(rows.len(), affordable)))
        };
        let folds: Vec<(&dyn Predictor, Dataset)> = folds.iter().map(some).collect();
        let rows: usize = folds.iter().map(|fold| fold.1.len()).sum();
        let shuffles = (CASES / (inputs * rows).max(1)).clamp(1, SHUFFLES);
        let permutations = Permutations::new(&folds, shuffles)?;

        let all = Vec::from_iter(0..inputs);
        let losses = permutations.losses(&all, Shuffled::Singly, watcher)?;
        let errors = folds.iter().flat_map(|(model, rows)| {
            let answers = model.predict(rows.cases.view());
            let pairs = answers.rows().into_iter().zip(rows.outcomes.rows());
            pairs
                .map(|(answers, outcomes)| error(&permutations.scales, answers, outcomes))
                .collect::<Vec<_>>()
        });
        let skill = 1.0 - mean(errors);
        let mut importance = Self { rows, is_held_out: true, skill, losses, redundant: Vec::new() };
        importance.redundant = importance.find_redundant(&permutations);
        Some(importance)
    }

    /// What the model measured when it was made. Failing that, it is measured now, on cases that
    /// the model has learned from.
    pub fn of(model: &dyn Predictor, watcher: Watcher) -> Option<Self> {
        model.importance().cloned().or_else(|| {
            Some(Self { is_held_out: false, ..Self::measure(model, model.dataset(), watcher)? })
        })
    }

    /// Inputs that matter little singly may matter together, so the least of them are shuffled
    /// together, as many as leave the loss slight. The best input always stays.
    fn find_redundant(&self, permutations: &Permutations) -> Vec<usize> {
        let from_least = self.ranked().into_iter().skip(1).rev();
        let mut slight: Vec<usize> =
            from_least.filter(|&input| self.losses[input].is_slight(self.skill)).collect();
        let losses = permutations.losses(&slight, Shuffled::Cumulatively, &|_| true);
        slight.truncate(
            losses.iter().flatten().take_while(|loss| loss.is_slight(self.skill)).count(),
        );
        slight.sort_unstable();
        slight
    }
}

/// Whether an input is shuffled alone, or with all of those before it.
#[derive(Clone, Copy, PartialEq)]
enum Shuffled {
    Singly,
    Cumulatively,
}

/// Models, each with some rows on which inputs are shuffled.
struct Permutations<'a> {
    folds: Vec<Fold<'a>>,
    /// What turns each output's squared error into lost skill.
    scales: Array1<f64>,
    /// Each row's share of the outcomes' variance, through all of the folds.
    variance_shares: Array1<f64>,
}

struct Fold<'a> {
    walker: Walker<'a>,
    rows: &'a Dataset,
    /// For each shuffle, the row that each row takes its values from.
    donors: Vec<Vec<usize>>,
}

impl<'a> Permutations<'a> {
    fn new(folds: &'a [(&dyn Predictor, Dataset)], shuffles: usize) -> Option<Self> {
        let outputs = folds[0].0.outputs();
        let outcomes = |output| {
            Vec::from_iter(folds.iter().flat_map(|fold| fold.1.outcomes.column(output).to_vec()))
        };
        let variances: Array1<f64> =
            (0..outputs.len()).map(|output| variance(outcomes(output)).max(0.0)).collect();
        // Quantities have units of their own. Probabilities share one, so that a class with three
        // events does not count for as much as a common one.
        let weight = |(output, &variance): (&Output, &f64)| match output.is_probability {
            true => 1.0,
            false if variance > 0.0 => 1.0 / variance,
            false => 0.0,
        };
        let weights: Array1<f64> = outputs.iter().zip(&variances).map(weight).collect();
        let total = (&weights * &variances).sum();
        let fold = |(model, rows): &'a (&dyn Predictor, Dataset)| {
            let (mut order, mut random) = (Vec::from_iter(0..rows.len()), stream(1));
            let shuffled = |_| {
                order.shuffle(&mut random);
                order.clone()
            };
            Fold { walker: model.walker(), rows, donors: (0..shuffles).map(shuffled).collect() }
        };
        let scales = total.is_normal().then(|| weights / total)?;
        let means: Array1<f64> = (0..outputs.len()).map(|output| mean(outcomes(output))).collect();
        let rows = folds.iter().flat_map(|fold| fold.1.outcomes.rows());
        let squares: Array1<f64> = rows.map(|row| error(&scales, means.view(), row)).collect();
        let variance_shares = &squares / squares.sum();
        Some(Self { folds: folds.iter().map(fold).collect(), scales, variance_shares })
    }

    /// For each of these inputs, the skill lost when each row takes it from another row.
    fn losses(&self, inputs: &[usize], how: Shuffled, watcher: Watcher) -> Option<Vec<Estimate>> {
        let (done, count) = (AtomicUsize::new(0), self.variance_shares.len());
        let (mut paired, mut first) = (Array2::<f64>::zeros((count, inputs.len())), 0);
        for fold in &self.folds {
            let of_row = |row| {
                let share = done.fetch_add(1, Ordering::Relaxed) as f64 / count as f64;
                watcher(share).then(|| self.row_losses(fold, row, inputs, how))
            };
            let rows: Option<Vec<_>> = (0..fold.rows.len()).into_par_iter().map(of_row).collect();
            for (row, shuffles) in rows?.iter().enumerate() {
                for (losses, donors) in shuffles.rows().into_iter().zip(&fold.donors) {
                    for own in [first + row, first + donors[row]] {
                        paired.row_mut(own).scaled_add(1.0 / fold.donors.len() as f64, &losses);
                    }
                }
            }
            first += fold.rows.len();
        }
        // The delta method. A row bears on the loss as a taker, as a donor, and through the variance
        // that the loss is divided by. These influences have the loss as their mean.
        let estimate = |paired: ArrayView1<f64>| {
            Estimate::of_mean(&(&paired - &self.variance_shares * (paired.sum() / 2.0)))
        };
        Some(paired.columns().into_iter().map(estimate).collect())
    }

    /// One row's loss for each shuffle and input, from a walk toward each of its donors.
    fn row_losses(&self, fold: &Fold, row: usize, inputs: &[usize], how: Shuffled) -> Array2<f64> {
        let (cases, mut walks, mut turns, mut taken) =
            (&fold.rows.cases, Vec::new(), Vec::new(), 0);
        for donors in &fold.donors {
            let (other, mut steps, mut turn) = (cases.row(donors[row]), Vec::new(), 0);
            for &input in inputs {
                if !same(other[input], cases[[row, input]]) {
                    steps.push(input);
                    turn = taken + steps.len();
                    steps.extend((how == Shuffled::Singly).then_some(input));
                }
                turns.push(if how == Shuffled::Singly { std::mem::take(&mut turn) } else { turn });
            }
            taken += steps.len();
            walks.push(Walk { other, steps });
        }
        let answers = (fold.walker)(cases.row(row), &walks);
        let error = |turn| error(&self.scales, answers.row(turn), fold.rows.outcomes.row(row));
        let (usual, shape) = (error(0), (fold.donors.len(), inputs.len()));
        Array2::from_shape_fn(shape, |(nth, at)| error(turns[nth * inputs.len() + at]) - usual)
    }
}

/// The scaled squared error of a row's answers.
fn error(scales: &Array1<f64>, answers: ArrayView1<f64>, outcomes: ArrayView1<f64>) -> f64 {
    let misses = answers.iter().zip(outcomes).map(|(a, b)| a - b);
    let errors = misses.zip(scales).map(|(miss, scale)| scale * miss * miss);
    errors.filter(|error| !error.is_nan()).sum()
}

#[cfg(test)]
mod tests {
    use super::super::toy::{self, Toy};
    use super::*;

    fn measured(model: &Toy, truth: fn(ndarray::ArrayView1<f64>) -> Vec<f64>) -> Importance {
        let held_out = toy::known(toy::cases(&model.inputs, 2000, 2), truth);
        Importance::measure(model, &held_out, &|_| true).unwrap()
    }

    #[test]
    fn shuffling_a_term_of_a_sum_costs_twice_its_share_of_the_variance() {
        let model = Toy::new(toy::numbers(3), 50, |x| vec![2.0 * x[0] + x[2]]);
        let sample = |seed| toy::known(toy::cases(&model.inputs, 2000, seed), model.formula);
        let measure = |seed| Importance::measure(&model, &sample(seed), &|_| true).unwrap();
        let all = Vec::from_iter((0..100).map(measure));
        for (input, expected) in [1.6, 0.0, 0.4].into_iter().enumerate() {
            let losses = || all.iter().map(|importance| &importance.losses[input]);
            let held = losses().filter(|loss| (loss.low..=loss.high).contains(&expected)).count();
            assert!(held >= 88, "{held} of 100 intervals hold {expected}");
            assert!((mean(losses().map(|loss| loss.value)) - expected).abs() < 0.01);
            assert!(losses().all(|loss| loss.high - loss.low < 0.25));
        }
        let importance = &all[0];
        assert_eq!((importance.skill, importance.ranked()), (1.0, vec![0, 2, 1]));
        assert_eq!(importance.redundant, [1]);
    }

    #[test]
    fn an_input_that_the_model_leans_on_in_vain_is_redundant() {
        let model = Toy::new(toy::numbers(2), 50, |x| vec![x[0] + 0.3 * (x[1] - 5.0)]);
        assert_eq!(measured(&model, |x| vec![x[0]]).redundant, [1]);
    }

    #[test]
    fn inputs_that_matter_only_together_are_not_all_redundant() {
        let model = Toy::new(toy::numbers(21), 50, |x| vec![29.0 * x[0] + x.sum()]);
        let importance = measured(&model, model.formula);
        assert!(importance.losses[1..].iter().all(|loss| loss.is_slight(1.0)));
        assert!((1..=3).contains(&importance.redundant.len()), "{:?}", importance.redundant);
    }

    #[test]
    fn a_large_loss_on_too_few_rows_to_be_sure_is_not_called_redundant() {
        let unsure = Estimate { value: 0.2, low: -0.1, high: 0.5 };
        assert!(!unsure.is_slight(0.8) && Estimate { value: 0.01, ..unsure }.is_slight(0.8));
    }

    #[test]
    fn there_is_none_for_constant_outcomes_or_when_stopped() {
        let model = Toy::new(toy::numbers(2), 50, |x| vec![x[0]]);
        let constant = toy::known(model.known.cases.clone(), |_| vec![4.0]);
        assert_eq!(Importance::measure(&model, &constant, &|_| true), None);
        assert_eq!(Importance::measure(&model, &model.known.select(&[]), &|_| true), None);
        assert_eq!(Importance::measure(&model, &model.known, &|_| false), None);
    }
}
