//! What a model and its yardsticks say about rows whose outcomes are known.

use ndarray::{Array2, Axis};

/// Each array has a row for each of the `rows`, and a column for each output.
#[derive(Clone, Debug)]
pub struct Answers {
    /// The problem's rows.
    pub rows: Vec<usize>,
    /// The model's predictions.
    pub network: Array2<f64>,
    /// The low and the high ends of their 95% intervals, NaN where there are none.
    pub ends: [Array2<f64>; 2],
    /// The linear model's predictions.
    pub linear: Array2<f64>,
    /// The outcomes, NaN where unknown.
    pub actual: Array2<f64>,
    /// Each row's weight.
    pub weights: Vec<f64>,
    /// Each row's cluster: its copies, or the other rows of its entity.
    pub clusters: Vec<usize>,
    /// The mean outcomes in training.
    pub base_rates: Vec<f64>,
    /// The model's thresholds.
    pub thresholds: Vec<f64>,
}

impl Answers {
    /// Bare predictions of independent rows, with the base rates for thresholds and no yardstick.
    pub fn bare(network: Array2<f64>, actual: Array2<f64>, base_rates: &[f64]) -> Self {
        let (rows, blank) =
            (Vec::from_iter(0..actual.nrows()), Array2::from_elem(actual.dim(), f64::NAN));
        Self {
            ends: [blank.clone(), blank],
            linear: Array2::zeros(actual.dim()),
            weights: vec![1.0; rows.len()],
            clusters: rows.clone(),
            base_rates: base_rates.to_vec(),
            thresholds: base_rates.to_vec(),
            rows,
            network,
            actual,
        }
    }

    /// The answers at these places.
    pub fn select(&self, places: &[usize]) -> Self {
        let select = |values: &Array2<f64>| values.select(Axis(0), places);
        Self {
            rows: places.iter().map(|&at| self.rows[at]).collect(),
            network: select(&self.network),
            ends: self.ends.each_ref().map(select),
            linear: select(&self.linear),
            actual: select(&self.actual),
            weights: places.iter().map(|&at| self.weights[at]).collect(),
            clusters: places.iter().map(|&at| self.clusters[at]).collect(),
            base_rates: self.base_rates.clone(),
            thresholds: self.thresholds.clone(),
        }
    }
}

/// Each fold's rows in which this output's outcome is known.
pub fn known_rows(
    folds: &[Answers],
    output: usize,
) -> impl Iterator<Item = (&Answers, usize)> + Clone {
    let rows = folds.iter().flat_map(|fold| (0..fold.rows.len()).map(move |row| (fold, row)));
    rows.filter(move |(fold, row)| !fold.actual[[*row, output]].is_nan())
}

/// The place of the greatest of some probabilities; the first, if several tie.
pub fn likeliest(probabilities: impl IntoIterator<Item = f64>) -> usize {
    let better = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    probabilities.into_iter().enumerate().reduce(better).map_or(0, |best| best.0)
}
