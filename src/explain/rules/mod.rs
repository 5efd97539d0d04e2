//! A model as a short list of if-then rules.
//!
//! The rules say when the model's answer is at or above the base rate. They are fitted to the
//! model's own answers, for its known cases and for made-up neighbours of them, and then checked
//! against it on cases that had no part in that.

mod bins;
mod condition;
mod search;

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use rand::RngExt;
use rayon::prelude::*;

pub use condition::{Condition, Test};
pub(super) use search::Search;

use super::dataset::some_rows;
use super::{Dataset, Predictor, Watcher, mean, stream};

/// The longest list, with its closing "otherwise": about what fits on a screen and in a head.
const RULES: usize = 12;
/// A model with many outputs gets shorter lists, of about this many rules in all.
const ALL_RULES: usize = 600;
/// The number of cases that the rules are fitted to, most of them made up.
const FITTED_CASES: usize = 10_000;
/// A wide model gets fewer, to keep to this many values.
const FITTED_CELLS: usize = 2_000_000;
/// So does one with many outputs, each of which has a search of its own, to keep to this many answers.
const FITTED_ANSWERS: usize = 500_000;
/// A rule that puts a smaller share of the cases right is not worth reading.
const LEAST_GAIN: f64 = 0.001;
/// Agreement on this many cases is good to half a percentage point.
const CHECKED_CASES: usize = 10_000;
/// Without held-out cases, one known case in this many is kept from the rules.
const HELD_OUT_ONE_IN: usize = 4;
/// Fewer held-out cases would say nothing of the agreement, and the rules would miss them.
const FEWEST_HELD_OUT: usize = 25;

/// Conditions, and what is known of the cases that meet them.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// What a case must meet, all of it.
    pub conditions: Vec<Condition>,
    /// The number of known cases that do. A case may meet several rules.
    pub support: usize,
    /// Their mean outcome, or NaN if there are none.
    pub outcome: f64,
    /// The model's mean answer for them, or NaN if there are none.
    pub prediction: f64,
}

/// The rules for one output.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// If a case meets any of these, the answer is at or above the base rate. The commonest is first.
    pub above: Vec<Rule>,
    /// The cases that meet none, whose answer is below it. This rule has no conditions.
    pub otherwise: Rule,
    /// The share of held-out cases that the rules put on the same side as the model does.
    pub agreement: f64,
    /// The agreement of giving every case the model's commoner answer, to compare with.
    pub trivial_agreement: f64,
    /// The number of held-out cases.
    pub checked: usize,
    /// Whether those were made up from the known cases, which were too few to spare any.
    pub are_made_up: bool,
    /// Whether the model keeps no rows, so that each rule's support is estimated and its outcome unknown.
    pub are_estimated: bool,
}

impl Rules {
    /// The rules for each output. Without `held_out` cases to check them on, a quarter of the known
    /// cases are kept for that, or if they are few, others are made up. If the model keeps no rows
    /// and `held_out` outnumbers its made-up cases, the rules are fitted to three quarters of those.
    pub fn find(
        model: &dyn Predictor,
        held_out: Option<ArrayView2<f64>>,
        watcher: Watcher,
    ) -> Option<Vec<Self>> {
        let (known, outputs) = (model.dataset(), model.outputs());
        let most = FITTED_CASES.min(FITTED_ANSWERS / outputs.len());
        let are_made_up = held_out.is_none() && known.len() < HELD_OUT_ONE_IN * FEWEST_HELD_OUT;
        let (seen, checked) = match held_out {
            Some(cases) if !model.has_real_cases() && cases.nrows() > known.len() => divided(cases),
            Some(cases) => {
                let checked = some_rows(cases.nrows(), CHECKED_CASES);
                (known.cases.clone(), cases.select(Axis(0), &checked))
            }
            None if are_made_up => {
                let cases = with_neighbours(known.cases.view(), most, 4);
                (known.cases.clone(), cases.slice_move(s![known.len().., ..]))
            }
            None => divided(known.cases.view()),
        };
        let [fitted, fresh] = [2, 3].map(|seed| with_neighbours(seen.view(), most, seed));
        let search = Search::new(model.inputs(), seen.view(), fitted.view(), false);
        let [on_fitted, on_fresh, on_known, on_checked] =
            [&fitted, &fresh, &known.cases, &checked].map(|cases| model.predict(cases.view()));

        let done = AtomicUsize::new(0);
        let list = |index: usize| {
            watcher(done.fetch_add(1, Ordering::Relaxed) as f64 / outputs.len() as f64)
                .then_some(())?;
            let is_above = |answers: &Array2<f64>| -> Vec<bool> {
                answers
                    .column(index)
                    .iter()
                    .map(|&answer| answer >= outputs[index].base_rate)
                    .collect()
            };
            let found = search
                .cover(&is_above(&on_fitted), (ALL_RULES / outputs.len()).clamp(2, RULES) - 1);
            let found = pruned(found, fresh.view(), &is_above(&on_fresh));
            let evidence = Evidence { known, output: index, answers: on_known.column(index) };
            let rules = evidence.rules(found, checked.view(), &is_above(&on_checked));
            let are_made_up = are_made_up || held_out.is_none() && !model.has_real_cases();
            Some(Rules { are_made_up, ..rules }.estimated_if_made_up(model))
        };
        (0..outputs.len()).into_par_iter().map(list).collect()
    }

    /// Takes each rule's support, outcome and prediction from these rows instead. There is a list for
    /// each of the model's outputs.
    pub fn recount(lists: &mut [Self], model: &dyn Predictor, known: &Dataset) {
        let answers = model.predict(known.cases.view());
        for (output, rules) in lists.iter_mut().enumerate() {
            let evidence = Evidence { known, output, answers: answers.column(output) };
            let holds =
                |rule: &Rule, case: ArrayView1<f64>| Condition::all_hold(&rule.conditions, case);
            rules.otherwise =
                evidence.rule(|case| !rules.above.iter().any(|rule| holds(rule, case)));
            for rule in &mut rules.above {
                *rule = Rule {
                    conditions: rule.conditions.clone(),
                    ..evidence.rule(|case| holds(rule, case))
                };
            }
            rules.are_estimated = false;
        }
    }

    /// Scales counts of made-up cases to the number of rows that the model learned from.
    fn estimated_if_made_up(mut self, model: &dyn Predictor) -> Self {
        self.are_estimated = !model.has_real_cases();
        if self.are_estimated {
            let marginal = model.marginal(0);
            let scale =
                (marginal.filled() + f64::from(marginal.gaps)) / model.dataset().len() as f64;
            for rule in self.above.iter_mut().chain([&mut self.otherwise]) {
                rule.support = (rule.support as f64 * scale).round() as usize;
            }
        }
        self
    }
}

/// The known cases, and the model's answers for them on one output.
struct Evidence<'a> {
    known: &'a Dataset,
    output: usize,
    answers: ArrayView1<'a, f64>,
}

impl Evidence<'_> {
    fn rules(
        &self,
        found: Vec<Vec<Condition>>,
        checked: ArrayView2<f64>,
        is_above: &[bool],
    ) -> Rules {
        let rule = |conditions: Vec<Condition>| {
            let rule = self.rule(|case| Condition::all_hold(&conditions, case));
            Rule { conditions, ..rule }
        };
        // A rule that only made-up cases meet would tell the user of something never seen.
        let mut above: Vec<Rule> =
            found.into_iter().map(rule).filter(|rule| rule.support > 0).collect();
        above.sort_by_key(|rule| std::cmp::Reverse(rule.support));

        let meets_any = |case: ArrayView1<f64>| {
            above.iter().any(|rule| Condition::all_hold(&rule.conditions, case))
        };
        let agreed =
            checked.rows().into_iter().zip(is_above).map(|(case, &is)| meets_any(case) == is);
        let share_above = mean(is_above.iter().map(|&is| f64::from(is)));
        Rules {
            otherwise: self.rule(|case| !meets_any(case)),
            agreement: mean(agreed.map(f64::from)),
            trivial_agreement: share_above.max(1.0 - share_above),
            checked: checked.nrows(),
            are_made_up: false,
            are_estimated: false,
            above,
        }
    }

    fn rule(&self, meets: impl Fn(ArrayView1<f64>) -> bool) -> Rule {
        let rows: Vec<usize> =
            (0..self.known.len()).filter(|&row| meets(self.known.cases.row(row))).collect();
        Rule {
            conditions: Vec::new(),
            support: rows.len(),
            outcome: mean(rows.iter().map(|&row| self.known.outcomes[[row, self.output]])),
            prediction: mean(rows.iter().map(|&row| self.answers[row])),
        }
    }
}

/// Some cases to fit rules to, and others to check them on.
fn divided(cases: ArrayView2<f64>) -> (Array2<f64>, Array2<f64>) {
    let count = cases.nrows();
    let checked = some_rows(count, CHECKED_CASES.min(count / HELD_OUT_ONE_IN));
    let rest = Vec::from_iter((0..count).filter(|row| checked.binary_search(row).is_err()));
    let fitted = Vec::from_iter(some_rows(rest.len(), FITTED_CASES).iter().map(|&at| rest[at]));
    (cases.select(Axis(0), &fitted), cases.select(Axis(0), &checked))
}

/// The rules without those that do next to nothing for cases that they were not fitted to.
fn pruned(
    mut rules: Vec<Vec<Condition>>,
    cases: ArrayView2<f64>,
    is_above: &[bool],
) -> Vec<Vec<Condition>> {
    loop {
        let mut gains = vec![0_i32; rules.len()];
        for (case, &is_above) in cases.rows().into_iter().zip(is_above) {
            let mut met = (0..rules.len()).filter(|&rule| Condition::all_hold(&rules[rule], case));
            if let (Some(only), None) = (met.next(), met.next()) {
                gains[only] += if is_above { 1 } else { -1 };
            }
        }
        match gains.into_iter().enumerate().min_by_key(|&(_, gain)| gain) {
            Some((rule, gain)) if f64::from(gain) < LEAST_GAIN * is_above.len() as f64 => {
                rules.remove(rule);
            }
            _ => return rules,
        }
    }
}

/// The cases over and over, each copy with some inputs taken from other cases. The model
/// can be asked about any case, and these show the rules where its boundary runs between the real ones.
fn with_neighbours(cases: ArrayView2<f64>, most: usize, seed: usize) -> Array2<f64> {
    /// The fewer the real cases, the less they say about the next one, and the further the copies
    /// stray: with this many, a copy takes every other input from elsewhere.
    const FEW_CASES: f64 = 40.0;
    /// With less, the copies are so alike that the rules learn the real cases by heart.
    const LEAST_SWAPPED: f64 = 0.15;
    let (real, inputs) = cases.dim();
    if real == 0 {
        return cases.to_owned();
    }
    let count = most.min(FITTED_CELLS / inputs.max(1)).max(real);
    let swapped = (0.5 * FEW_CASES / real as f64).clamp(LEAST_SWAPPED, 0.5);
    // With more inputs than cases, any few idle inputs tell the real cases apart.
    let swapped = swapped.max(inputs as f64 / real as f64).min(1.0);
    let mut random = stream(seed);
    Array2::from_shape_fn((count, inputs), |(row, input)| {
        let strays = row >= real && random.random_bool(swapped);
        cases[[if strays { random.random_range(0..real) } else { row % real }, input]]
    })
}

#[cfg(test)]
mod tests {
    use super::super::toy::{self, Toy};
    use super::*;

    fn found(model: &Toy) -> Rules {
        let held_out = toy::cases(&model.inputs, 1000, 2);
        Rules::find(model, Some(held_out.view()), &|_| true).unwrap().remove(0)
    }

    fn condition(input: usize, test: Test) -> Condition {
        Condition { input, test, or_missing: false }
    }

    #[test]
    fn the_rules_of_a_rule_system_are_recovered() {
        let inputs =
            vec![toy::levels("p", 5), toy::number("q"), toy::levels("r", 3), toy::number("s")];
        let model = Toy::new(inputs, 600, |x| {
            let first = (x[0] == 1.0 || x[0] == 3.0) && x[1] >= 6.0;
            vec![if first {
                0.9
            } else if x[2] == 2.0 && x[0] != 0.0 {
                0.7
            } else {
                0.0
            }]
        });
        let rules = found(&model);
        let conditions: Vec<_> = rules.above.iter().map(|rule| rule.conditions.clone()).collect();
        let at_least_6 = Test::Within { from: 6.0, below: f64::INFINITY };
        assert_eq!(
            conditions,
            [
                [condition(0, Test::NoneOf(vec![0])), condition(2, Test::OneOf(vec![2]))],
                [condition(0, Test::OneOf(vec![1, 3])), condition(1, at_least_6)],
            ]
        );
        let count =
            |outcome| model.known.outcomes.iter().filter(|&&known| known == outcome).count();
        assert_eq!((rules.above[1].support, rules.otherwise.support), (count(0.9), count(0.0)));
        assert!((rules.above[1].outcome - 0.9).abs() < 1e-9);
        assert_eq!((rules.agreement, rules.checked), (1.0, 1000));
    }

    #[test]
    fn a_slanting_boundary_among_many_idle_inputs_is_followed_in_a_few_steps() {
        let rules = found(&Toy::new(toy::numbers(60), 500, |x| vec![x[7] + x[41]]));
        assert!(rules.above.len() < RULES && rules.agreement > 0.93, "{}", rules.agreement);
        assert!(rules.trivial_agreement < 0.56);
    }

    #[test]
    fn a_missing_value_can_be_the_reason() {
        let mut model = Toy::new(toy::numbers(2), 200, |x| vec![f64::from(x[1].is_nan())]);
        (0..40).for_each(|row| model.known.cases[[row, 1]] = f64::NAN);
        model.known = toy::known(model.known.cases, model.formula);
        let rules = Rules::find(&model, None, &|_| true).unwrap().remove(0);
        let missing = Condition { input: 1, test: Test::OneOf(Vec::new()), or_missing: true };
        assert_eq!(rules.above[0].conditions, [missing]);
        assert_eq!((rules.above[0].support, rules.agreement, rules.checked), (40, 1.0, 50));
    }

    #[test]
    fn a_few_known_cases_are_all_used_and_the_check_is_on_made_up_ones() {
        let model =
            Toy::new(vec![toy::levels("p", 3), toy::number("q")], 30, |x| vec![x[0].min(1.0)]);
        let rules = Rules::find(&model, None, &|_| true).unwrap().remove(0);
        assert!(rules.are_made_up && rules.checked > 1000 && rules.agreement == 1.0);
    }

    #[test]
    fn a_constant_model_has_one_rule_without_conditions() {
        let rules = found(&Toy::new(toy::numbers(2), 16, |_| vec![0.5]));
        assert_eq!(
            (rules.above.len(), rules.above[0].conditions.len(), rules.agreement),
            (1, 0, 1.0)
        );
    }
}
