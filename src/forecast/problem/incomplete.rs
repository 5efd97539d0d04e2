//! Finding a last week, month or year that was exported before it was over.

use std::sync::Arc;

use crate::Finding;
use crate::data::series::{Series, SeriesSet};
use crate::math::median;

/// The number of earlier steps that the last is compared with.
const COMPARED: usize = 60;
/// With fewer than this, nothing is known to be unusual.
const FEWEST: usize = 8;
/// The last step is incomplete if it is under this share of what was expected..
const SHARE: f64 = 0.8;
/// ..and its logarithm falls short by this many times the median error.
const ERRORS: f64 = 9.0;

/// A series' values, without the blank rows that follow them.
fn past(series: &Series) -> &[f64] {
    &series.values[..series.values.iter().rposition(|it| it.is_finite()).map_or(0, |last| last + 1)]
}

/// Whether a known input changed by more at the last step than at any before.
fn has_new_input(series: &Series) -> bool {
    series.inputs.iter().any(|input| {
        let mut changes = input
            .windows(2)
            .take(past(series).len().saturating_sub(1))
            .map(|it| (it[1] - it[0]).abs());
        changes.next_back().is_some_and(|last| last > changes.fold(0.0, f64::max))
    })
}

/// Turns the last step into a gap if the total over the series falls there as it never has before.
/// One step cannot tell a collapse from an early export, and the second is far more common.
pub fn leave_out_last(set: &mut Arc<SeriesSet>) -> Option<Finding> {
    let end = |series: &Series| series.timeline.moment(past(series).len().checked_sub(1)?);
    let latest = set.series.iter().max_by_key(|series| end(series))?;
    let (moment, cadence) =
        (end(latest)?, latest.timeline.cadence().filter(|it| it.is_week_or_more())?);
    let is_current =
        |series: &Series| end(series) == Some(moment) && series.timeline.cadence() == Some(cadence);
    if set.whole.is_some() || set.columns.every.is_some() {
        return None;
    }
    // A known input that moved as it never has may account for the fall.
    let current = set.series.iter().filter(|it| is_current(it));
    if 2 * current.clone().filter(|it| has_new_input(it)).count() > current.count() {
        return None;
    }

    // The change in the total of the series that have both steps, so many steps before the last.
    let change = |back: usize| {
        let pairs = set.series.iter().filter(|it| is_current(it)).filter_map(|it| {
            let [before, after] = *it.values[..past(it).len().checked_sub(back)?].last_chunk()?;
            (before >= 0.0 && after >= 0.0).then_some((before, after))
        });
        let (before, after) =
            pairs.fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        (after / before).ln()
    };
    let (last, period) = (Some(change(0)).filter(|last| last.exp() < SHARE)?, cadence.period());
    // A fall that the same step had a year before is the season's.
    let is_seasonal = period > 1 && change(period + FEWEST).is_finite();
    let error = |back: usize| change(back) - if is_seasonal { change(back + period) } else { 0.0 };
    let mut errors: Vec<f64> =
        (1..=COMPARED).map(|back| error(back).abs()).filter(|it| !it.is_nan()).collect();
    let (shortfall, largest) = (-error(0), errors.iter().copied().fold(0.0, f64::max));
    let follows_a_peak = change(1) > -last / 2.0 && !is_seasonal;
    let is_incomplete = errors.len() >= FEWEST
        && !follows_a_peak
        && (-shortfall).exp() < SHARE
        && shortfall > largest.max(ERRORS * median(&mut errors));
    if !is_incomplete {
        return None;
    }
    let (stamp, unit) = (latest.timeline.stamp(past(latest).len() - 1), cadence.unit());
    for series in Arc::make_mut(set).series.iter_mut().filter(|it| is_current(it)) {
        let length = past(series).len();
        if let [.., _, last] = &mut series.values[..length] {
            *last = f64::NAN;
        }
    }
    Some(Finding::new(format!(
        "The last {unit}, {stamp}, has {:.0}% of what the others lead one to expect. It looks incomplete, and counts as unknown.",
        100.0 * (-shortfall).exp()
    )))
}
