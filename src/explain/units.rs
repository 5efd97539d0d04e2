//! Inside a network: what excites each hidden unit, what it does to each output, and how well a
//! single rule describes it.

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array1, ArrayView1, Axis};
use rayon::prelude::*;

use super::dataset::{commonest, some_rows};
use super::rules::Search;
use super::{Condition, InputKind, Predictor, Watcher, mean, variance};

/// Units are watched on this many known cases.
const WATCHED_CASES: usize = 600;
/// Each sensitivity is tried on this many of them, or on fewer in a wide model.
const PROBED_CASES: usize = 64;
/// About how many cases are put to the network, over all sensitivities.
const PROBES: usize = 16_000;
/// Only an input's commonest levels are tried.
const PROBED_LEVELS: usize = 12;
/// A quantity is tried this far in from each end of its known values.
const TAIL: f64 = 0.1;
/// A unit keeps its strongest sensitivities.
const SENSITIVITIES: usize = 12;

/// One value of one input, and what it does to a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensitivity {
    /// The input's place in a case.
    pub input: usize,
    /// A level's index, or a low or high quantity.
    pub value: f64,
    /// How the unit's mean activation moves when cases are given this value, in its standard
    /// deviations. Above zero excites, and below zero inhibits.
    pub change: f64,
}

/// One hidden unit. It counts as "on" when it is more active than on average.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// Its place in the hidden layer, from 0.
    pub index: usize,
    /// The share of known cases for which it is on. It is 0 for a unit that never changes.
    pub share_on: f64,
    /// What moves it, from the strongest.
    pub sensitivities: Vec<Sensitivity>,
    /// For each output, what its being on rather than off adds: to a probability's log-odds, or to
    /// a quantity.
    pub effects: Array1<f64>,
    /// The one rule that best says when it is on, if any rule helps.
    pub rule: Option<Vec<Condition>>,
    /// The share of known cases on which that rule is right.
    pub agreement: f64,
}

impl Unit {
    /// Every hidden unit, from the one that moves the outputs most. A model without a hidden layer
    /// has none.
    pub fn describe(model: &dyn Predictor, watcher: Watcher) -> Option<Vec<Self>> {
        let known = model.dataset().select(&some_rows(model.dataset().len(), WATCHED_CASES));
        let hidden = (!known.is_empty()).then(|| model.hidden(known.cases.view())).flatten();
        let Some(hidden) = hidden else { return Some(Vec::new()) };
        let probes = probe(model, &|share| watcher(share / 2.0))?;
        let search = Search::new(model.inputs(), known.cases.view(), known.cases.view(), true);

        let done = AtomicUsize::new(0);
        let describe = |index: usize| {
            let share = done.fetch_add(1, Ordering::Relaxed) as f64 / hidden.weights.nrows() as f64;
            watcher((1.0 + share) / 2.0).then_some(())?;
            let activations = hidden.activations.column(index);
            let (is_on, swing) = switching(activations);
            let rule = search.cover(&is_on, 1).pop();
            let says_on = |case| rule.as_ref().is_some_and(|rule| Condition::all_hold(rule, case));
            let right =
                known.cases.rows().into_iter().zip(&is_on).map(|(case, &on)| says_on(case) == on);
            Some(Self {
                index,
                share_on: mean(is_on.iter().map(|&on| f64::from(on))),
                sensitivities: strongest(
                    &probes,
                    index,
                    variance(activations.iter().copied()).sqrt(),
                ),
                effects: &hidden.weights.row(index) * swing,
                agreement: mean(right.map(f64::from)),
                rule: rule.clone(),
            })
        };
        let mut units = (0..hidden.weights.nrows())
            .into_par_iter()
            .map(describe)
            .collect::<Option<Vec<_>>>()?;
        units.sort_by(|a, b| b.influence().total_cmp(&a.influence()));
        Some(units)
    }

    /// The spread that its switching gives the outputs.
    fn influence(&self) -> f64 {
        self.effects.abs().sum() * (self.share_on * (1.0 - self.share_on)).sqrt()
    }
}

/// For each case whether the unit is on, and how much more active it is when on than when off.
fn switching(activations: ArrayView1<f64>) -> (Vec<bool>, f64) {
    let centre = mean(activations.iter().copied());
    let side = |on: bool| mean(activations.iter().copied().filter(|&level| (level > centre) == on));
    match side(true) - side(false) {
        swing if swing > 0.0 => (activations.iter().map(|&level| level > centre).collect(), swing),
        _ => (vec![false; activations.len()], 0.0),
    }
}

/// A value given to an input, and the change in every unit's mean activation.
type Probe = (usize, f64, Array1<f64>);

/// Gives some known cases each value in turn. Unlike reading the weights, this is the same for any
/// coding of the inputs, TheoNet's binary one included.
fn probe(model: &dyn Predictor, watcher: Watcher) -> Option<Vec<Probe>> {
    let known = model.dataset();
    let values = |input: usize| {
        let sorted = known.sorted(input);
        let mut values = match model.inputs()[input].kind {
            InputKind::Levels { .. } => commonest(&sorted),
            InputKind::Number { .. } => {
                let at = |share: f64| sorted.get((share * sorted.len() as f64) as usize).copied();
                [TAIL, 1.0 - TAIL].into_iter().filter_map(at).collect()
            }
        };
        values.dedup();
        values.into_iter().take(PROBED_LEVELS).map(move |value| (input, value))
    };
    let tried: Vec<(usize, f64)> = (0..model.inputs().len()).flat_map(values).collect();
    let count = (PROBES / tried.len().max(1)).clamp(1, PROBED_CASES);
    let cases = known.cases.select(Axis(0), &some_rows(known.len(), count));
    let response =
        |cases: &ndarray::Array2<f64>| model.hidden(cases.view())?.activations.mean_axis(Axis(0));
    let usual = response(&cases)?;
    let probe = |(number, &(input, value)): (usize, &(usize, f64))| {
        watcher(number as f64 / tried.len() as f64).then_some(())?;
        let mut cases = cases.clone();
        cases.column_mut(input).fill(value);
        Some((input, value, response(&cases)? - &usual))
    };
    tried.iter().enumerate().map(probe).collect()
}

fn strongest(probes: &[Probe], unit: usize, spread: f64) -> Vec<Sensitivity> {
    let sensitivity = |(input, value, changes): &Probe| Sensitivity {
        input: *input,
        value: *value,
        change: changes[unit] / spread,
    };
    let mut sensitivities: Vec<Sensitivity> =
        probes.iter().map(sensitivity).filter(|one| one.change.is_normal()).collect();
    sensitivities.sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()));
    sensitivities.truncate(SENSITIVITIES);
    sensitivities
}

#[cfg(test)]
mod tests {
    use super::super::Test;
    use super::super::toy::{self, Toy};
    use super::*;

    #[test]
    fn a_detector_a_ramp_and_a_dead_unit_are_told_apart() {
        let mut model = Toy::new(vec![toy::levels("p", 4), toy::number("q")], 400, |x| vec![x[1]]);
        model.hidden =
            Some((|x| vec![0.3, -x[1] / 10.0, f64::from(x[0] == 2.0)], vec![9.0, 1.0, -3.0]));
        let units = Unit::describe(&model, &|_| true).unwrap();
        let [detector, ramp, dead] = &units[..] else { panic!("{units:?}") };

        assert_eq!((detector.index, detector.effects[0], detector.agreement), (2, -3.0, 1.0));
        assert_eq!(detector.rule.as_ref().unwrap()[0].test, Test::OneOf(vec![2]));
        assert_eq!((detector.sensitivities[0].input, detector.sensitivities[0].value), (0, 2.0));
        assert!(
            detector.sensitivities[0].change > 1.0
                && detector.sensitivities.iter().all(|one| one.input == 0)
        );

        assert!((ramp.effects[0] - 0.5).abs() < 0.05);
        assert!(ramp.sensitivities.iter().all(|one| (one.change > 0.0) == (one.value < 5.0)));
        assert_eq!(
            (dead.share_on, dead.effects[0], &dead.rule, dead.sensitivities.len()),
            (0.0, 0.0, &None, 0)
        );
    }

    #[test]
    fn a_pattern_associator_has_no_units() {
        let model = Toy::new(toy::numbers(1), 9, |x| vec![x[0]]);
        assert_eq!(Unit::describe(&model, &|_| true), Some(Vec::new()));
    }
}
