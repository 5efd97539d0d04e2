//! Change points: the values at which a number's effect jumps.
//!
//! Ramps between quantiles blur a threshold that falls inside one of them. So a column is split as
//! a regression tree would split it, and a split that is a true step gets a steep ramp of its own.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

/// A column is split at most this often.
const SPLITS: usize = 3;
/// The fewest rows on each side of a split.
const FEWEST_ROWS: usize = 5;
/// The χ² that a split needs. In a column of noise, the best split has it about once in 200 times.
const CLEAR: f64 = 16.0;
/// The χ² by which a step must fit better than a slope.
const SHARPER: f64 = 4.0;
/// A step is compared with a slope over at least this part of the rows on each side.
const NEIGHBOURHOOD: usize = 8;

/// Outcomes as [`change_points`] wants them: centred, with a variance of one in all, and zero if unknown.
pub fn standardised(mut outcomes: Array2<f64>) -> Array2<f64> {
    for mut output in outcomes.columns_mut() {
        let mean = crate::math::mean(output.iter().copied());
        output.mapv_inplace(|outcome| if outcome.is_nan() { 0.0 } else { outcome - mean });
    }
    let variance = outcomes.pow2().sum() / outcomes.nrows() as f64;
    outcomes / variance.sqrt().max(f64::MIN_POSITIVE)
}

/// The values just below and just above each step in the outcomes, which have a row for each value.
pub fn change_points(values: &[f64], outcomes: ArrayView2<f64>) -> Vec<[f64; 2]> {
    let mut order: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let values: Vec<f64> = order.iter().map(|&row| values[row]).collect();
    let sorted = Sorted { values, outcomes: outcomes.select(Axis(0), &order) };

    let (mut open, mut change_points) =
        (Vec::from_iter(sorted.best_split(0..order.len())), Vec::new());
    for _ in 0..SPLITS {
        open.sort_by(|a, b| a.gain.total_cmp(&b.gain));
        let Some(Cut { rows, at, .. }) = open.pop() else { break };
        if sorted.is_step(&rows, at) {
            change_points.push([sorted.values[at - 1], sorted.values[at]]);
        }
        open.extend(
            [rows.start..at, at..rows.end]
                .map(|half| sorted.best_split(half))
                .into_iter()
                .flatten(),
        );
    }
    change_points
}

/// Rows in the order of one column's values.
struct Sorted {
    values: Vec<f64>,
    outcomes: Array2<f64>,
}

/// A split of some rows before the one `at`, and the squared error that it saves.
struct Cut {
    rows: Range<usize>,
    at: usize,
    gain: f64,
}

impl Sorted {
    /// The best split of these rows, if it is clear.
    fn best_split(&self, rows: Range<usize>) -> Option<Cut> {
        let outcomes = self.outcomes.slice(s![rows.clone(), ..]);
        let mut squares = vec![0.0; rows.len()];
        for output in outcomes.columns() {
            let (mean, mut sum) = (output.mean()?, 0.0);
            for (square, outcome) in squares.iter_mut().zip(output) {
                *square += sum * sum;
                sum += outcome - mean;
            }
        }
        let cut = |below: usize| Cut {
            rows: rows.clone(),
            at: rows.start + below,
            gain: squares[below] * rows.len() as f64 / (below * (rows.len() - below)) as f64,
        };
        (FEWEST_ROWS..=rows.len().checked_sub(FEWEST_ROWS)?)
            .map(cut)
            .filter(|cut| cut.gain >= CLEAR && self.values[cut.at - 1] < self.values[cut.at])
            .max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// Whether, around a split, a step explains the outcomes better than a slope does.
    fn is_step(&self, rows: &Range<usize>, at: usize) -> bool {
        let reach = (at - rows.start).min(rows.end - at).max(self.values.len() / NEIGHBOURHOOD);
        let near = at.saturating_sub(reach).max(rows.start)..(at + reach).min(rows.end);
        let explained = |shape: &dyn Fn(usize) -> f64| {
            let mut shape = Array1::from_iter(near.clone().map(shape));
            shape -= shape.mean().unwrap_or_default();
            shape.dot(&self.outcomes.slice(s![near.clone(), ..])).pow2().sum() / shape.dot(&shape)
        };
        explained(&|row| f64::from(row >= at)) > explained(&|row| row as f64) + SHARPER
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    fn found(effect: impl Fn(f64) -> f64) -> Vec<[f64; 2]> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let values: Vec<f64> = (0..600).rev().map(f64::from).collect();
        let outcome = |(row, _)| effect(values[row]) + random.random_range(-0.3..0.3);
        change_points(&values, standardised(Array2::from_shape_fn((600, 1), outcome)).view())
    }

    #[test]
    fn both_edges_of_a_band_are_found() {
        let mut edges = found(|x| f64::from((123.0..457.0).contains(&x)));
        edges.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(edges, [[122.0, 123.0], [456.0, 457.0]]);
    }

    #[test]
    fn a_slope_has_none_and_nor_has_noise() {
        assert!(found(|x| x / 300.0).is_empty() && found(|_| 0.0).is_empty());
    }
}
