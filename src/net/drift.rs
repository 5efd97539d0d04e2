//! Data drift: inputs that are not what the model was trained on.

use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use super::problem::{Schema, listed};
use super::screening::deviate;
use crate::Finding;
use crate::data::Table;
use crate::explain::{Input, InputKind, Marginal, Profile};
use crate::wording::brief;
use crate::wording::percent;

/// A difference must be this many standard errors, as every input gets several tests.
const CLEAR: f64 = 4.0;
/// The share of blanks must rise by this much, unless training had none.
const BLANKER: f64 = 0.05;
/// A shift must move this share of the rows: the total variation distance, over a few bins.
const SHIFTED: f64 = 0.15;
/// The most bins that shares are compared in.
const BINS: usize = 8;
/// Values just outside the range are reported if they are this share of the rows, and beyond chance.
const STRAYS: f64 = 0.02;
/// A value this many times the range beyond it is reported even alone.
const FAR: f64 = 1.0;
/// Findings name this many inputs one by one.
const NAMED: usize = 8;

/// A finding for each input that lies outside its training range, has gone blank or has shifted,
/// from the one with the most rows affected. The `cases` are rows of the `table`.
pub fn drift(
    schema: &Schema,
    profile: &Profile,
    table: &Table,
    cases: ArrayView2<f64>,
) -> Vec<Finding> {
    let inputs = &schema.inputs;
    let check = |(at, (input, trained)): (usize, (&Input, &Marginal))| {
        let values = cases.column(at).to_owned();
        let moved = outside(input, trained, values.view())
            .or_else(|| shifted(input, trained, values.view()));
        // A level that training never saw is NaN too, but is no gap.
        let mut gaps = values.iter().filter(|value| value.is_nan()).count();
        if gaps > 0 && matches!(input.kind, InputKind::Levels { .. }) {
            let markers = schema.missing.get(&input.name).map_or(&[][..], Vec::as_slice);
            gaps = table.column(&input.name).map_or(0, |it| it.with_markers(markers).gaps());
        }
        [blank(trained, gaps, values.len()), moved]
            .into_iter()
            .flatten()
            .map(move |(share, what)| (share, at, what))
    };
    let pairs = inputs.par_iter().zip(&profile.marginals).enumerate();
    let mut found: Vec<(f64, usize, String)> = pairs.flat_map_iter(check).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let name = |at: usize| format!("\"{}\"", inputs[at].name);
    let mut rest: Vec<usize> = found.iter().skip(NAMED).map(|it| it.1).collect();
    rest.dedup();
    let rest: Vec<String> = rest.into_iter().map(name).collect();
    let more =
        (!rest.is_empty()).then(|| format!("These also differ from training: {}.", listed(&rest)));
    let sentences = found.iter().take(NAMED).map(|(_, at, what)| format!("{} {what}.", name(*at)));
    sentences.chain(more).map(Finding::new).collect()
}

fn outside(input: &Input, trained: &Marginal, values: ArrayView1<f64>) -> Option<(f64, String)> {
    let InputKind::Number { low, high } = input.kind else { return None };
    let beyond = |margin: f64| {
        values.iter().filter(|&&it| it < low - margin || it > high + margin).count() as f64
    };
    let (count, rows) = (beyond(0.0), values.len() as f64);
    // A new value from the same source is the least or the greatest so far this often.
    let expected = rows * 2.0 / (trained.filled() + 1.0);
    let noise = (expected + expected * expected / 2.0).sqrt();
    (count > expected + CLEAR * noise && (count >= STRAYS * rows)
        || beyond(FAR * (high - low)) > 0.0)
        .then(|| {
            let strays = values.iter().copied().filter(|&it| it < low || it > high);
            let (least, most) =
                strays.fold((f64::NAN, f64::NAN), |(a, b), it| (a.min(it), b.max(it)));
            let seen = if least == most {
                brief(least)
            } else {
                format!("{} to {}", brief(least), brief(most))
            };
            let (low, high, share) = (brief(low), brief(high), percent(count / rows));
            (
                count / rows,
                format!(
                    "lies outside its training range of {low} to {high} in {share} of rows ({seen})"
                ),
            )
        })
}

fn blank(trained: &Marginal, gaps: usize, rows: usize) -> Option<(f64, String)> {
    let (rows, before) = (rows as f64, trained.filled() + f64::from(trained.gaps));
    let now = gaps as f64 / rows;
    let then = f64::from(trained.gaps) / before;
    let noise = (then * (1.0 - then) * (1.0 / rows + 1.0 / before)).sqrt();
    (now - then > if trained.gaps == 0 { 0.0 } else { BLANKER.max(CLEAR * noise) }).then(|| {
        (
            now,
            format!("is blank in {} of rows, against {} in training", percent(now), percent(then)),
        )
    })
}

/// The χ² test of homogeneity between the training values and these.
fn shifted(input: &Input, trained: &Marginal, values: ArrayView1<f64>) -> Option<(f64, String)> {
    let bins = trained.bins(&input.kind, BINS);
    let mut counts = [[0.0; 2]; BINS];
    bins.iter().zip(&trained.counts).for_each(|(&bin, &count)| counts[bin][0] += f64::from(count));
    let mut filled: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    filled
        .iter()
        .filter_map(|&value| bins.get(trained.place(value)))
        .for_each(|&bin| counts[bin][1] += 1.0);
    let (before, rows) = (trained.filled(), filled.len() as f64);
    let used = || counts.iter().filter(|[then, now]| then + now > 0.0);
    let gap = |[then, now]: &[f64; 2]| now / rows - then / before;
    let chi_squared: f64 =
        used().map(|bin| gap(bin).powi(2) * rows * before / (bin[0] + bin[1])).sum();
    let moved = used().map(|bin| gap(bin).abs()).sum::<f64>() / 2.0;
    // The test is too quick to cry wolf on fewer than a few rows a bin.
    let is_clear =
        filled.len() >= 3 * BINS && deviate(chi_squared, used().count() as f64 - 1.0) > CLEAR;
    (is_clear && moved >= SHIFTED).then(|| {
        let how = match &input.kind {
            InputKind::Number { .. } => {
                let middle = filled.len() / 2;
                let median = *filled.select_nth_unstable_by(middle, f64::total_cmp).1;
                format!(
                    "its median is {}, against about {}",
                    brief(median),
                    brief(trained.quantile(0.5))
                )
            }
            InputKind::Levels { levels, .. } => {
                let mut shares = vec![[0.0; 2]; levels.len()];
                trained
                    .values
                    .iter()
                    .zip(&trained.counts)
                    .for_each(|(&level, &count)| shares[level as usize][0] = f64::from(count));
                filled.iter().for_each(|&level| shares[level as usize][1] += 1.0);
                let level = (0..levels.len())
                    .max_by(|&a, &b| gap(&shares[a]).total_cmp(&gap(&shares[b])))
                    .unwrap_or(0);
                let [then, now] = shares[level];
                format!(
                    "\"{}\" is {} of its values, against {}",
                    levels[level],
                    percent(now / rows),
                    percent(then / before)
                )
            }
        };
        (moved, format!("has shifted in about {} of rows: {how} in training", percent(moved)))
    })
}
