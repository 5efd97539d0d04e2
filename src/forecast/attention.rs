//! Why a planner should look at a series: it has gone stale, or its level has just broken.

use rayon::prelude::*;

use super::problem::{History, Problem};
use crate::math::{mean, median};

/// The values on either side of a break that measure it.
const SIDE: usize = 5;
/// A break needs this many values after it, or it may be an outlier.
const FEWEST_AFTER: usize = 3;
/// A break is at least this many standard deviations of the noise..
const DEVIATIONS: f64 = 5.0;
/// ..and this share of the level.
const LEAST_CHANGE: f64 = 0.15;
/// A run of zeros is a stop if the share of zeros before it gave it less than this chance.
const CHANCE_OF_ZEROS: f64 = 0.002;

/// What has happened to a series lately.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Concern {
    /// It has no value after this step, though other series, or its own rows, go on.
    Stale(usize),
    /// It has been zero from this step on.
    Stopped(usize),
    /// From this step on, its level has been `after` and not `before`.
    Break { step: usize, before: f64, after: f64 },
}

impl Concern {
    /// The concern of each series.
    pub fn of_each(problem: &Problem) -> Vec<Option<Self>> {
        let last_value =
            |series: usize| problem.history(series).values.iter().rposition(|it| it.is_finite());
        let moment = |series: usize| problem.history(series).timeline.moment(last_value(series)?);
        let latest = (0..problem.count()).filter_map(moment).max();
        let concern = |series: usize| {
            let (history, last) = (problem.history(series), last_value(series)?);
            let end = latest.and_then(|latest| history.timeline.step_holding(latest));
            let end = end.map_or(0, |end| end.max(0) as usize).max(history.values.len() - 1);
            let missed =
                (last + 1..=end).filter(|&step| problem.is_open(series, step)).take(2).count();
            (missed > 1)
                .then_some(Self::Stale(last))
                .or_else(|| stop(history))
                .or_else(|| level_break(history))
        };
        (0..problem.count()).into_par_iter().map(concern).collect()
    }
}

fn stop(History { values, period, .. }: History) -> Option<Concern> {
    let start = values.iter().rposition(|&value| value.abs() > 0.0)? + 1;
    let zeros = |values: &[f64]| values.iter().filter(|&&value| value == 0.0).count();
    let (run, before) =
        (zeros(&values[start..]), &values[start.saturating_sub(20 * period.max(5))..start]);
    let longest = before.split(|value| value.abs() > 0.0).map(zeros).max().unwrap_or(0);
    let share = (zeros(before) + 1) as f64 / (before.len() + 2) as f64;
    (run > longest.max(1) && share.powf(run as f64) < CHANCE_OF_ZEROS)
        .then_some(Concern::Stopped(start))
}

/// Each phase's median ratio to a centred mean, or its difference from it. It takes three cycles.
fn season(values: &[f64], period: usize, is_signed: bool) -> Option<Vec<f64>> {
    let index = |step: usize| {
        let start = step.checked_sub(period / 2)?;
        let level = mean(values.get(start..start + period)?.iter().copied());
        let index = if is_signed { values[step] - level } else { values[step] / level };
        index.is_finite().then_some(index)
    };
    let phase = |phase: usize| {
        median(&mut Vec::from_iter((phase..values.len()).step_by(period).filter_map(index)))
    };
    (values.len() >= 3 * period).then(|| (0..period).map(phase).collect())
}

/// The largest step in the level, within the last two cycles or so, that has lasted until now.
fn level_break(History { values, period, .. }: History) -> Option<Concern> {
    let recent =
        (2 * period).clamp(6, 168).min(if period == 12 || period == 52 { 12 } else { usize::MAX });
    let first = values.len().saturating_sub(recent + (6 * period).max(30));
    let is_signed = values[first..].iter().any(|&value| value < 0.0);
    let season = season(&values[first..values.len().saturating_sub(recent)], period, is_signed);
    let adjusted = |step: usize| {
        let phase = season.as_ref().map_or(f64::from(!is_signed), |it| it[(step - first) % period]);
        let plain = if is_signed { values[step] - phase } else { values[step] / phase };
        // A phase that is closed, or nearly, says nothing of the level.
        (plain.is_finite() && (is_signed || phase > 0.2)).then_some((step, plain))
    };
    let (steps, plain): (Vec<usize>, Vec<f64>) = (first..values.len()).filter_map(adjusted).unzip();
    if plain.len() < SIDE + FEWEST_AFTER {
        return None;
    }
    // A season that could not be taken out must not pass for a break.
    let deviations = if season.is_some() { DEVIATIONS } else { 2.0 * DEVIATIONS };
    let mut changes: Vec<f64> = plain.array_windows().map(|[a, b]| (b - a).abs()).collect();
    // For normal noise, the mean change is 1.13 standard deviations, and the median one 0.95.
    let deviation = median(&mut changes).max(mean(changes.iter().copied()) / 2.0);
    let middle = |values: &[f64]| median(&mut values.to_vec());
    let now = middle(&plain[plain.len() - FEWEST_AFTER..]);
    let candidate = |at: usize| {
        let (before, after) =
            (middle(&plain[at - SIDE..at]), middle(&plain[at..plain.len().min(at + SIDE)]));
        // A series that has grown is noisier than it was, and one that is growing has no jump.
        let local = mean(plain[at - SIDE..at].array_windows().map(|[a, b]| (b - a).abs()));
        let least = (deviations * deviation.max(local)).max(LEAST_CHANGE * before.abs());
        let has_lasted = [after, now, middle(&plain[at..])]
            .iter()
            .all(|it| (it - before) * (after - before).signum() > least);
        let jump = (plain[at] - plain[at - 1]) * (after - before).signum();
        (has_lasted && jump > 0.4 * (after - before).abs()).then(|| {
            (jump, Concern::Break { step: steps[at], before, after: middle(&plain[at..]) })
        })
    };
    let places =
        (SIDE..=plain.len() - FEWEST_AFTER).filter(|&at| steps[at] + recent >= values.len());
    places.filter_map(candidate).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}
