//! The known cases most like a given one, and how they turned out.

use ndarray::{Array1, ArrayView1, Axis, Zip};

use super::{Attribution, Input, InputKind, Predictor, mean, same};

/// A known case, together with those that are the same on every input.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// The rows of [`Predictor::dataset`] that hold it. There is at least one.
    pub rows: Vec<usize>,
    /// From 1 for the very same case, to 0 for one that is as far off as can be on every input.
    pub likeness: f64,
    /// The inputs on which it differs, from the one that counts most.
    pub differences: Vec<usize>,
    /// The mean outcome for each output.
    pub outcomes: Array1<f64>,
}

impl Neighbour {
    /// At most so many distinct known cases, from the one most like `case`.
    ///
    /// Likeness is Gower's. Half of the weight is spread evenly over the inputs, and half goes by
    /// their contributions in `why`, so that irrelevant columns don't choose the neighbours.
    pub fn find(
        model: &dyn Predictor,
        case: ArrayView1<f64>,
        why: &Attribution,
        most: usize,
    ) -> Vec<Self> {
        let most = if model.has_real_cases() { most } else { 0 };
        let (known, inputs, weights) = (model.dataset(), model.inputs(), weights(why));
        let gap = |row: usize, input: usize| {
            weights[input] * distance(&inputs[input], case[input], known.cases[[row, input]])
        };
        let total = |row| (0..inputs.len()).map(|input| gap(row, input)).sum::<f64>();
        let mut nearest: Vec<(usize, f64)> =
            (0..known.len()).map(|row| (row, total(row))).collect();
        nearest.sort_by(|one, other| one.1.total_cmp(&other.1));

        let mut found = Vec::new();
        while let Some(&(first, distance)) = nearest.first().filter(|_| found.len() < most) {
            let is_twin = |&mut (row, _): &mut (usize, f64)| {
                Zip::from(known.cases.row(row)).and(known.cases.row(first)).all(|&a, &b| same(a, b))
            };
            let rows: Vec<usize> = nearest.extract_if(.., is_twin).map(|(row, _)| row).collect();
            let mut differences: Vec<usize> =
                (0..inputs.len()).filter(|&input| gap(first, input) > 0.0).collect();
            differences.sort_by(|&a, &b| gap(first, b).total_cmp(&gap(first, a)));
            let outcomes = known.outcomes.select(Axis(0), &rows);
            let outcomes = outcomes.map_axis(Axis(0), |column| mean(column.iter().copied()));
            found.push(Self { rows, likeness: (1.0 - distance).max(0.0), differences, outcomes });
        }
        found
    }
}

/// A weight for each input. They sum to one.
fn weights(why: &Attribution) -> Array1<f64> {
    let sizes = why.contributions.abs();
    let shares = &sizes / &sizes.sum_axis(Axis(0)).mapv(|total| total.max(f64::MIN_POSITIVE));
    let weights = shares.sum_axis(Axis(1)) + sizes.ncols() as f64 / sizes.nrows() as f64;
    &weights / weights.sum()
}

/// How far apart two values of an input are, from 0 to 1.
fn distance(input: &Input, one: f64, other: f64) -> f64 {
    let span = match &input.kind {
        _ if same(one, other) => return 0.0,
        InputKind::Levels { levels, ordered: true } => levels.len() as f64 - 1.0,
        InputKind::Levels { .. } => return 1.0,
        InputKind::Number { low, high } => high - low,
    };
    // `min` ignores NaN, so a missing value is as far as can be from any other.
    ((one - other) / span).abs().min(1.0)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::super::Explainer;
    use super::super::toy::{self, Toy};
    use super::*;

    #[test]
    fn twins_are_pooled_and_a_difference_that_matters_counts_for_more() {
        let mut model = Toy::new(vec![toy::levels("a", 2), toy::levels("b", 2)], 0, |x| vec![x[0]]);
        let cases = array![[0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [1.0, 1.0], [0.0, f64::NAN]];
        model.known = toy::known(cases, model.formula);
        model.known.outcomes[[3, 0]] = 0.0;
        let case = array![1.0, 1.0];
        let why = Explainer::new(&model).why(case.view());

        let found = Neighbour::find(&model, case.view(), &why, 9);
        let summary =
            |s: &Neighbour| (s.rows.clone(), s.likeness, s.differences.clone(), s.outcomes[0]);
        assert_eq!(
            found.iter().map(summary).collect::<Vec<_>>(),
            [
                (vec![2, 3], 1.0, vec![], 0.5),
                (vec![1], 0.75, vec![1], 1.0),
                (vec![0], 0.25, vec![0], 0.0),
                (vec![4], 0.0, vec![0, 1], 0.0),
            ]
        );
    }
}
