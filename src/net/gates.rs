//! Feature gates: a scale for each input, tuned by the gradient of the validation loss.
//!
//! A network fits noise in a column that has nothing to say. Each column's weights are therefore
//! multiplied by a gate, which follows the gradient of the loss on rows that were held out. Fitted
//! noise only hurts there, so its gate closes. Where there is so much noise that one epoch would
//! fit it, the gates of doubtful columns start nearly shut.

use ndarray::{Array1, ArrayView1, ArrayView2, Axis, s};

use super::change_points::standardised;
use super::engine::{Block, Examples};

/// The logarithm of a gate moves by this much in an epoch, for each standard error of evidence.
const RATE: f32 = 0.03;
/// A gate never quite shuts, so that it can open again.
const RANGE: (f32, f32) = (0.02, 2.0);
/// With fewer rows than this for each doubtful input unit, their gates do not start wide open.
const ROWS_PER_UNIT: f64 = 40.0;

/// Each block's first gate, from what it says by itself about the outcomes in these rows.
pub fn first(blocks: &[&Block], examples: &Examples, rows: &[usize]) -> Vec<f32> {
    let outcomes = standardised(examples.targets.select(Axis(0), rows).mapv(f64::from));
    let (rows, (sums, squares)) =
        (outcomes.nrows() as f64, examples.patterns.products(rows, outcomes.view()));
    // About the most standard errors that chance gives the best of so many columns.
    let luck = (2.0 * (blocks.len() as f64).ln()).sqrt();
    let trust = |block: &&Block| {
        let units = block.units();
        let (sums, squares) = (sums.slice(s![units.clone(), ..]), squares.slice(s![units]));
        let scores = Array1::from_iter(block.knots.iter().map(|knot| f64::from(knot.score)));
        let trend = if scores.is_empty() { 0.0 } else { scores.dot(&sums).pow2().sum() / rows };
        let (spread, seen) = chi_squared(sums, squares);
        let signal = |statistic: f64, chance: f64| (1.0 - chance / statistic).max(0.0);
        (
            signal(spread, seen + luck * (2.0 * seen).sqrt()).max(signal(trend, 1.0 + luck * luck)),
            seen,
        )
    };
    let trusts: Vec<(f64, f64)> = blocks.iter().map(trust).collect();
    let doubtful: f64 = trusts.iter().map(|(trust, units)| (1.0 - trust) * units).sum();
    let least = (rows / (ROWS_PER_UNIT * doubtful)).sqrt().clamp(RANGE.0.into(), 1.0);
    trusts.iter().map(|(trust, _)| (least + (1.0 - least) * trust * trust) as f32).collect()
}

/// The χ² of the outcomes' sums over some input units, and how many of those were ever active.
fn chi_squared(sums: ArrayView2<f64>, squares: ArrayView1<f64>) -> (f64, f64) {
    let active = sums.rows().into_iter().zip(squares).filter(|(_, square)| **square > 0.0);
    active.fold((0.0, 0.0), |(all, seen), (sums, square)| {
        (all + sums.dot(&sums) / square, seen + 1.0)
    })
}

/// Moves the gates of the network at `own`, given how fast each network's validation loss falls as
/// each gate opens. Its own gradient is left out, so that its validation rows stay a fair test. A
/// gate that screening has shut stays shut.
pub fn adjust(gates: &mut [f32], gradients: &[Vec<f32>], own: usize) {
    for (at, gate) in gates.iter_mut().enumerate().filter(|it| *it.1 > 0.0) {
        let others =
            || gradients.iter().enumerate().filter(|it| it.0 != own).map(|it| f64::from(it.1[at]));
        let agreement = others().sum::<f64>() / others().map(|it| it * it).sum::<f64>().sqrt();
        if agreement.is_finite() {
            *gate = (*gate * (RATE * agreement as f32).exp()).clamp(RANGE.0, RANGE.1);
        }
    }
}
