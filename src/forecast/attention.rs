//! Why a planner should look at a series: it has gone stale, or its level has just broken.

use rayon::prelude::*;

use super::mixture::Mixture;
use super::problem::{History, Problem};
use crate::math::{mean, median};

/// The most values before a break that measure it, and the fewest.
const BEFORE: (usize, usize) = (14, 5);
/// A break needs this many values after it, or it may be an outlier.
const FEWEST_AFTER: usize = 3;
/// A break is at least this many standard errors of a two-sample test..
const STANDARD_ERRORS: f64 = 5.0;
/// ..and this share of the level.
const LEAST_CHANGE: f64 = 0.15;
/// This share of it shows in the values next to it, and in the latest. A trend has no such step.
const ABRUPT: f64 = 0.6;
/// A phase of the season pools one neighbour on each side for every so many phases.
const PHASES_PER_NEIGHBOUR: usize = 26;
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
    /// The concern of each series. Breaks are looked for without the effects that a `mixture` has
    /// found, since promotions would hide a break, and a new price would look like one.
    pub(super) fn of_each(problem: &Problem, mixture: Option<&Mixture>) -> Vec<Option<Self>> {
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
            (missed > 1).then_some(Self::Stale(last)).or_else(|| stop(history)).or_else(|| {
                let plain = mixture.map(|it| it.without_effects(problem, series));
                let values = plain.as_deref().unwrap_or(history.values);
                level_break(History { values, ..history })
            })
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

/// Each phase's median ratio to a centred mean, or its difference from it. It takes three cycles, or
/// two of one so long that a phase can pool its neighbours, as the weeks of a year can.
fn season(values: &[f64], period: usize, is_signed: bool) -> Option<Vec<f64>> {
    let index = |step: usize| {
        let start = step.checked_sub(period / 2)?;
        let level = mean(values.get(start..start + period)?.iter().copied());
        let index = if is_signed { values[step] - level } else { values[step] / level };
        index.is_finite().then_some(index)
    };
    let reach = period / PHASES_PER_NEIGHBOUR;
    let phase = |phase: usize| {
        let near = (phase + period - reach..=phase + period + reach).map(|it| it % period);
        let steps = near.flat_map(|phase| (phase..values.len()).step_by(period));
        median(&mut Vec::from_iter(steps.filter_map(index)))
    };
    let cycles = if reach > 0 { 2 } else { 3 };
    (values.len() >= cycles * period).then(|| (0..period).map(phase).collect())
}

/// The clearest step in the level, within the last few cycles or the last dozen steps, that has
/// lasted until now. It is measured on logarithms, unless the series has negative values.
fn level_break(History { values, period, .. }: History) -> Option<Concern> {
    let recent = if period == 12 || period == 52 { 12 } else { (4 * period).clamp(6, 168) };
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
    let last = plain.len().checked_sub(FEWEST_AFTER).filter(|&last| last >= BEFORE.1)?;
    let offset = 0.05 * mean(plain.iter().copied());
    let link = |&value: &f64| if is_signed { value } else { (value + offset).ln() };
    let linked = Vec::from_iter(plain.iter().map(link));
    let mut changes: Vec<f64> = linked.array_windows().map(|[a, b]| (b - a).abs()).collect();
    // For normal noise, the mean change is 1.13 standard deviations, and the median one 0.95.
    let noise = median(&mut changes).max(mean(changes.iter().copied()) / 2.0).max(1e-9);
    let middle = |values: &[f64]| median(&mut values.to_vec());
    let candidate = |at: usize| {
        let start = at.saturating_sub(BEFORE.0);
        let sides = [&linked[start..at], &linked[at..]];
        let [before, after] = sides.map(middle);
        let size = |change: f64| change * (after - before).signum();
        // A series that wanders is further from its median than its changes suggest.
        let distances = sides
            .iter()
            .zip([before, after])
            .flat_map(|(side, centre)| side.iter().map(move |it| (it - centre).abs()));
        let scatter = mean(distances);
        let error = noise.max(scatter)
            * sides.iter().map(|side| 1.0 / side.len() as f64).sum::<f64>().sqrt();
        // Where the season could not be taken out, what the same steps did a cycle ago is no news.
        let earlier = |places: &[usize]| {
            let known = places.iter().filter_map(|step| values.get(step.checked_sub(period)?));
            median(&mut Vec::from_iter(known.map(link).filter(|it| it.is_finite())))
        };
        let usual = match season.is_none() && period > plain.len() - at {
            true => size(earlier(&steps[at..]) - earlier(&steps[start..at])).max(0.0),
            false => 0.0,
        };
        let change = size(after - before);
        let next = [middle(&linked[at..at + FEWEST_AFTER]), middle(&linked[last..])];
        let is_abrupt = next
            .iter()
            .all(|it| size(it - middle(&linked[at - FEWEST_AFTER..at])) > ABRUPT * change);
        let [before, after] = [&plain[start..at], &plain[at..]].map(middle);
        let is_break = is_abrupt
            && change - usual > STANDARD_ERRORS * error
            && (after - before).abs() > LEAST_CHANGE * before.abs();
        is_break.then_some((
            change / scatter.max(1e-9),
            Concern::Break { step: steps[at], before, after },
        ))
    };
    let places = (BEFORE.1..=last).filter(|&at| steps[at] + recent >= values.len());
    places.filter_map(candidate).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}
