//! The background sample of a Shapley explanation: a few reference cases that stand for all.

use std::collections::HashMap;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use super::{Predictor, bits, mean, variance};

/// Reference cases, weighted so that the model's mean answer for them is the base rate.
pub(super) struct Background {
    pub cases: Array2<f64>,
    /// A row for each case, and a column for each output. A column sums to one.
    pub weights: Array2<f64>,
    /// The weighted mean answer for each output.
    pub base: Array1<f64>,
}

impl Background {
    /// At most so many of the model's known cases, spread evenly over the answers that it gives.
    pub fn choose(model: &dyn Predictor, most: usize) -> Self {
        let known = model.dataset();
        let cases = match known.is_empty() {
            true => known.typical(model.inputs()).insert_axis(Axis(0)),
            false => known.cases.clone(),
        };
        let answers = model.predict(cases.view());
        let ranked = by_answer(answers.view());
        let count = most.min(ranked.len());
        let middle_of = |stratum| ranked[(2 * stratum + 1) * ranked.len() / (2 * count)];
        let chosen: Vec<usize> = (0..count).map(middle_of).collect();
        let answers = answers.select(Axis(0), &chosen);

        let mut weights = Array2::zeros(answers.dim());
        for (index, output) in model.outputs().iter().enumerate() {
            weights.column_mut(index).assign(&calibrated(answers.column(index), output.base_rate));
        }
        let base = (&weights * &answers).sum_axis(Axis(0));
        Self { cases: cases.select(Axis(0), &chosen), weights, base }.without_repeats()
    }

    /// Tables of categories repeat their cases, and each repeat would cost as much as the first.
    fn without_repeats(mut self) -> Self {
        let (mut firsts, mut kept) = (HashMap::new(), Vec::new());
        for (row, case) in self.cases.rows().into_iter().enumerate() {
            let first = *firsts.entry(bits(case)).or_insert(row);
            if first == row {
                kept.push(row);
            } else {
                let weights = self.weights.row(row).to_owned();
                self.weights.row_mut(first).scaled_add(1.0, &weights);
            }
        }
        let keep = |values: &Array2<f64>| values.select(Axis(0), &kept);
        Self { cases: keep(&self.cases), weights: keep(&self.weights), base: self.base }
    }
}

/// The rows in order of the output that stands out most in each, then of how far it stands out.
fn by_answer(answers: ArrayView2<f64>) -> Vec<usize> {
    let mut standing = vec![(0, f64::NEG_INFINITY); answers.nrows()];
    for (output, column) in answers.columns().into_iter().enumerate() {
        let (centre, spread) =
            (mean(column.iter().copied()), variance(column.iter().copied()).sqrt());
        for (best, answer) in standing.iter_mut().zip(column) {
            let score = (answer - centre) / spread;
            if score > best.1 {
                *best = (output, score);
            }
        }
    }
    let mut rows: Vec<usize> = (0..answers.nrows()).collect();
    rows.sort_by(|&a, &b| {
        standing[a].0.cmp(&standing[b].0).then(standing[a].1.total_cmp(&standing[b].1))
    });
    rows
}

/// The weights nearest to equal under which the answers average to the base rate. A model that is
/// far from calibrated would need negative ones, and gets equal weights instead.
fn calibrated(answers: ArrayView1<f64>, base_rate: f64) -> Array1<f64> {
    let equal = 1.0 / answers.len() as f64;
    let centre = mean(answers.iter().copied());
    let tilt = (base_rate - centre) / variance(answers.iter().copied());
    let weights = answers.mapv(|answer| equal * (1.0 + tilt * (answer - centre)));
    // Answers that differ only by rounding give a huge tilt, and weights that don't sum to one.
    let is_sound =
        weights.iter().all(|&weight| weight >= 0.0) && (weights.sum() - 1.0).abs() < 1e-9;
    if is_sound { weights } else { Array1::from_elem(answers.len(), equal) }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn weights_bring_the_mean_answer_to_the_base_rate() {
        let answers = array![0.1, 0.2, 0.6];
        let weights = calibrated(answers.view(), 0.25);
        assert!((weights.dot(&answers) - 0.25).abs() < 1e-12);
    }

    #[test]
    fn a_network_that_just_says_no_keeps_equal_weights() {
        assert_eq!(calibrated(array![0.001, 0.002].view(), 0.2), array![0.5, 0.5]);
        assert_eq!(calibrated(array![0.1, 0.1].view(), 0.2), array![0.5, 0.5]);
    }
}
