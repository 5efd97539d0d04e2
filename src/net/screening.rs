//! Univariate screening (Fan and Lv 2008): ranking inputs by what each says about the outcomes alone.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::change_points::standardised;
use super::problem::{Folds, Problem};
use crate::explain::{Input, InputKind};
use crate::math::sample;

/// A network reads at most one input for every two rows, within these bounds.
const KEPT_INPUTS: (usize, usize) = (64, 1000);
/// Inputs are ranked on about this many values, from between so many rows.
const CELLS: usize = 4_000_000;
const ROWS: (usize, usize) = (500, 8000);
/// A number's effect is also looked for in this many quantile bins, in case it is no trend.
const BINS: usize = 4;

/// For each fold, which inputs its network reads. In all but a wide table, that is every input.
/// Each fold chooses on its own training rows, so that its validation rows stay a fair test.
pub fn screen(problem: &Problem, folds: &Folds) -> Vec<Vec<bool>> {
    let (inputs, data) = (&problem.schema.inputs, &problem.data);
    let kept = (folds.validated.len() / 2).clamp(KEPT_INPUTS.0, KEPT_INPUTS.1);
    if inputs.len() <= 2 * kept {
        return vec![vec![true; inputs.len()]; folds.splits.len()];
    }
    let places = sample(
        &Vec::from_iter(0..folds.validated.len()),
        (CELLS / inputs.len()).clamp(ROWS.0, ROWS.1),
    );
    let choose = |fold: usize| {
        let own = places.iter().filter(|&&at| folds.fold_of[at] != fold);
        let rows: Vec<usize> = own.map(|&at| folds.validated[at]).collect();
        let outcomes = standardised(data.outcomes.select(Axis(0), &rows));
        let score = |(at, input)| {
            let values: Vec<f64> = rows.iter().map(|&row| data.cases[[row, at]]).collect();
            association(input, &values, outcomes.view())
        };
        let scores: Vec<f64> = inputs.iter().enumerate().map(score).collect();
        let mut ranked: Vec<usize> = (0..inputs.len()).collect();
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let mut is_read = vec![false; inputs.len()];
        ranked[..kept].iter().for_each(|&input| is_read[input] = true);
        is_read
    };
    (0..folds.splits.len()).into_par_iter().map(choose).collect()
}

/// The evidence that [`standardised`] outcomes depend on an input, as a normal deviate: the greater
/// of the χ² across its bins or levels, and that of a trend in its ranks.
pub fn association(input: &Input, values: &[f64], outcomes: ArrayView2<f64>) -> f64 {
    let is_number = matches!(input.kind, InputKind::Number { .. });
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut bins, mut below) = (vec![0.0; values.len()], vec![0; values.len()], 0);
    for (nth, tied) in order.chunk_by(|&a, &b| values[a].total_cmp(&values[b]).is_eq()).enumerate()
    {
        let rank = (below as f64 + tied.len() as f64 / 2.0) / values.len() as f64;
        for &row in tied {
            (ranks[row], bins[row]) = match is_number {
                true if values[row].is_nan() => (0.0, BINS),
                true => (rank - 0.5, (rank * BINS as f64) as usize),
                false => (0.0, nth),
            };
        }
        below += tied.len();
    }
    let count = bins.iter().max().map_or(0, |last| last + 1);
    let (mut sums, mut sizes) = (Array2::<f64>::zeros((count, outcomes.ncols())), vec![0.0; count]);
    let mut trend = vec![0.0; outcomes.ncols()];
    bins.iter().for_each(|&bin| sizes[bin] += 1.0);
    for ((row, output), outcome) in outcomes.indexed_iter() {
        sums[[bins[row], output]] += outcome;
        trend[output] += ranks[row] * outcome;
    }
    let filled = || sums.rows().into_iter().zip(&sizes).filter(|it| *it.1 > 0.0);
    let across: f64 = filled().map(|(sums, size)| sums.dot(&sums) / size).sum();
    let squares = |values: &[f64]| values.iter().map(|it| it * it).sum::<f64>();
    // `max` passes over the NaN of an input that never varies.
    deviate(across, filled().count() as f64 - 1.0)
        .max(deviate(squares(&trend) / squares(&ranks), 1.0))
        .max(f64::MIN)
}

/// Wilson and Hilferty's normal approximation to χ².
pub fn deviate(chi_squared: f64, freedom: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom);
    ((chi_squared / freedom).cbrt() - 1.0 + variance) / variance.sqrt()
}
