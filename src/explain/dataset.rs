//! Cases whose outcomes are known.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use super::{Input, InputKind, same};
use crate::math::sample;

/// A model keeps this many cases: enough to give a rule's support to about a percentage point.
const KEPT_ROWS: usize = 2000;
/// A wide model keeps fewer, so that its file stays at a few megabytes.
const KEPT_CELLS: usize = 200_000;
/// However wide it is, it keeps this many.
const FEWEST_KEPT: usize = 100;
/// One value in this many, at each end, is in a tail.
const TAIL_ONE_IN: usize = 10;

/// Cases with their outcomes: those that a model learned from, or those held out from it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dataset {
    /// A row for each case, and a column for each input.
    #[serde(with = "gaps_as_null")]
    pub cases: Array2<f64>,
    /// A row for each case, and a column for each output: 0 or 1, a quantity, or NaN if unknown.
    #[serde(with = "gaps_as_null")]
    pub outcomes: Array2<f64>,
    /// What the user would call each case: `line 12`, `case 9`.
    pub labels: Vec<String>,
}

impl Dataset {
    /// The number of cases.
    pub fn len(&self) -> usize {
        self.cases.nrows()
    }

    /// Whether there are no cases.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// These rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            cases: self.cases.select(Axis(0), rows),
            outcomes: self.outcomes.select(Axis(0), rows),
            labels: rows.iter().map(|&row| self.labels[row].clone()).collect(),
        }
    }

    /// As many of the cases as a model should keep, in their order.
    pub(crate) fn sample(&self) -> Self {
        let most = KEPT_CELLS / (self.cases.ncols() + self.outcomes.ncols()).max(1);
        self.select(&some_rows(self.len(), most.clamp(FEWEST_KEPT, KEPT_ROWS)))
    }

    /// Whether these could be the cases of a model with these inputs and so many outputs.
    pub(crate) fn fits(&self, inputs: &[Input], outputs: usize) -> bool {
        let holds = |(input, values): (&Input, ArrayView1<f64>)| match &input.kind {
            InputKind::Levels { levels, .. } => {
                let last = levels.len() as f64 - 1.0;
                values.iter().all(|value| value.is_nan() || (0.0..=last).contains(value))
            }
            InputKind::Number { .. } => values.iter().all(|value| !value.is_infinite()),
        };
        self.cases.dim() == (self.labels.len(), inputs.len())
            && self.outcomes.dim() == (self.labels.len(), outputs)
            && inputs.iter().zip(self.cases.columns()).all(holds)
    }

    /// A case to start consulting from: each input's commonest level, or its median.
    pub fn typical(&self, inputs: &[Input]) -> Array1<f64> {
        let typical = |(index, input): (usize, &Input)| {
            let values = self.sorted(index);
            match input.kind {
                InputKind::Levels { .. } => {
                    commonest(&values).first().copied().unwrap_or(0.0).round()
                }
                InputKind::Number { low, .. } => *values.get(values.len() / 2).unwrap_or(&low),
            }
        };
        inputs.iter().enumerate().map(typical).collect()
    }

    /// A quantity's range from `low` to `high`, less any long tail that would crowd out the rest.
    pub(crate) fn usual_range(&self, input: usize, low: f64, high: f64) -> (f64, f64) {
        let values = self.sorted(input);
        let tail = values.len() / TAIL_ONE_IN;
        match values[tail..values.len() - tail] {
            [from, .., to] if from < to => (low.max(2.0 * from - to), high.min(2.0 * to - from)),
            _ => (low, high),
        }
    }

    /// One input's values from the least, without the missing ones.
    pub(crate) fn sorted(&self, input: usize) -> Vec<f64> {
        sorted(self.cases.rows().into_iter().map(|case| case[input]))
    }
}

/// The values from the least, without the missing ones.
pub(super) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values
}

impl PartialEq for Dataset {
    /// Missing values equal one another, so a model equals itself after a trip through its file.
    fn eq(&self, other: &Self) -> bool {
        let equal = |one: &Array2<f64>, other: &Array2<f64>| {
            one.dim() == other.dim() && one.iter().zip(other).all(|(&a, &b)| same(a, b))
        };
        self.labels == other.labels
            && equal(&self.cases, &other.cases)
            && equal(&self.outcomes, &other.outcomes)
    }
}

/// A random sample of at most `most` of so many rows, in order.
pub(super) fn some_rows(rows: usize, most: usize) -> Vec<usize> {
    sample(&Vec::from_iter(0..rows), most)
}

/// The distinct values among sorted ones, from the commonest.
pub(super) fn commonest(sorted: &[f64]) -> Vec<f64> {
    let mut runs: Vec<&[f64]> = sorted.chunk_by(|one, other| one == other).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.iter().map(|run| run[0]).collect()
}

/// JSON has no NaN.
mod gaps_as_null {
    use ndarray::Array2;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(values: &Array2<f64>, to: S) -> Result<S::Ok, S::Error> {
        values.mapv(|value| value.is_finite().then_some(value)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Array2<f64>, D::Error> {
        Ok(Array2::<Option<f64>>::deserialize(from)?.mapv(|value| value.unwrap_or(f64::NAN)))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::super::toy;
    use super::*;

    fn known() -> Dataset {
        toy::known(array![[2.0, 7.5], [f64::NAN, 1.0], [2.0, 3.0], [0.0, f64::NAN]], |_| vec![1.0])
    }

    #[test]
    fn missing_values_survive_json() {
        let json = serde_json::to_string(&known()).unwrap();
        assert_eq!(serde_json::from_str::<Dataset>(&json).unwrap(), known());
    }

    #[test]
    fn a_level_that_does_not_exist_does_not_fit() {
        assert!(known().fits(&[toy::levels("a", 3), toy::number("b")], 1));
        assert!(!known().fits(&[toy::levels("a", 2), toy::number("b")], 1));
        assert!(!known().fits(&[toy::levels("a", 3), toy::number("b")], 2));
    }

    #[test]
    fn the_usual_range_cuts_only_a_long_tail() {
        let values = (0..19).map(f64::from).chain([9000.0]).collect();
        let known = toy::known(Array2::from_shape_vec((20, 1), values).unwrap(), |_| vec![1.0]);
        assert_eq!(known.usual_range(0, 0.0, 9000.0), (0.0, 32.0));
        assert_eq!(known.select(&[]).usual_range(0, 0.0, 9000.0), (0.0, 9000.0));
    }

    #[test]
    fn the_typical_case_has_the_commonest_level_and_the_median() {
        assert_eq!(known().typical(&[toy::levels("a", 3), toy::number("b")]), array![2.0, 3.0]);
    }
}
