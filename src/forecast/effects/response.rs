//! A series on the scale on which its effects add up.

use super::{Cycles, Design, Grain};
use crate::math::{mean, variance};

/// The share of the mean that is added before taking logarithms, so that a zero has one.
const OFFSET: f64 = 0.02;
/// A factor under this means that the series is closed.
const CLOSED: f64 = 0.03;
/// With fewer cycles than this, a phase of zeros is left for the effects to account for.
const FEWEST_CYCLES: usize = 3;
/// The largest effect on a logarithm, a factor of 400: any more would be extrapolation gone wild.
const LARGEST: f64 = 6.0;

/// How effects act on a series, as in a generalised linear model.
#[derive(Clone, Copy, Debug)]
pub enum Link {
    /// They add to ln(value + `offset` × mean), and so multiply the value.
    Log { offset: f64 },
    /// They add to the value, in multiples of `unit`. This is for series with negative values.
    Identity { unit: f64 },
}

impl Default for Link {
    fn default() -> Self {
        Self::Log { offset: OFFSET }
    }
}

impl Link {
    /// What an effect multiplies a value by, and what it then adds.
    pub fn change(self, effect: f64) -> (f64, f64) {
        match self {
            Self::Log { offset } => {
                let factor = 1.0 + effect.min(LARGEST).exp_m1() * (1.0 + offset);
                (if factor < CLOSED { 0.0 } else { factor }, 0.0)
            }
            Self::Identity { unit } => (1.0, effect * unit),
        }
    }
}

/// The history on its link's scale.
pub struct Response {
    pub link: Link,
    /// NaN for gaps, and for steps that are always closed, on which nothing can have an effect.
    pub values: Vec<f64>,
    /// For each phase of the week, how far the quietest day of the week lies below it at that time
    /// of day, as a share of the most that it does. A holiday tends to look like that day. It is
    /// empty if steps are longer than a day.
    pub workday_excess: Vec<f64>,
}

impl Response {
    /// There is none for a history that never changes.
    pub fn new(design: &Design) -> Option<Self> {
        let closed = closed_steps(design.values, design.cycles);
        let open = design.values.iter().zip(&closed).filter(|it| !it.1 && it.0.is_finite());
        let open = open.map(|(&value, _)| value);
        let (centre, deviation) = (mean(open.clone()), variance(open.clone()).sqrt());
        if !deviation.is_normal() {
            return None;
        }
        // Among many zeros, a small offset would let them outweigh all other values.
        let offset =
            OFFSET + 4.0 * mean(open.clone().map(|value| f64::from(value == 0.0))).powf(1.5);
        let link = match open.clone().any(|value| value < 0.0) {
            true => Link::Identity { unit: 4.0 * deviation },
            false => Link::Log { offset },
        };
        let linked = |&value: &f64| match link {
            Link::Log { offset } => (value / centre + offset).ln(),
            Link::Identity { unit } => (value - centre) / unit,
        };
        let mut values: Vec<f64> = design.values.iter().map(linked).collect();
        let workday_excess = if design.grain == Grain::Days {
            workday_excess(&values, design.cycles)
        } else {
            Vec::new()
        };
        values.iter_mut().zip(closed).filter(|it| it.1).for_each(|(value, _)| *value = f64::NAN);
        Some(Self { link, values, workday_excess })
    }
}

/// The steps in a day and in a week, for a series whose steps are a day or less.
pub fn day_and_week(cycles: Cycles) -> (usize, usize) {
    if cycles.is_within_days() { (cycles.short, cycles.long) } else { (1, cycles.short) }
}

/// Whether each step is a zero at a phase that is all but always zero, such as a Sunday.
pub fn closed_steps(values: &[f64], cycles: Cycles) -> Vec<bool> {
    let period = day_and_week(cycles).1;
    let mut closed = vec![false; values.len()];
    if period == 1 || values.len() < FEWEST_CYCLES * period || !values.contains(&0.0) {
        return closed;
    }
    let zeros = |phase: usize| {
        let known = values.iter().skip(phase).step_by(period).filter(|value| value.is_finite());
        mean(known.map(|&value| f64::from(value == 0.0)))
    };
    let shares: Vec<f64> = (0..period).map(zeros).collect();
    let is_shut = |share: f64| share > 0.9;
    // Sparse demand leaves some phases empty by chance, and then the others are often zero too.
    if mean(shares.iter().copied().filter(|&share| !is_shut(share))) < 0.25 {
        for (step, closed) in closed.iter_mut().enumerate() {
            *closed = values[step] == 0.0 && is_shut(shares[step % period]);
        }
    }
    closed
}

fn workday_excess(values: &[f64], cycles: Cycles) -> Vec<f64> {
    let (day, week) = day_and_week(cycles);
    let profile: Vec<f64> =
        (0..week).map(|phase| mean(values.iter().copied().skip(phase).step_by(week))).collect();
    // Days are counted from midnight.
    let start = if day > 1 { cycles.start_in_week } else { 0 };
    let at =
        |weekday: usize, time: usize| profile[(weekday * day + time + week - start % week) % week];
    let levels =
        (0..week / day).map(|weekday| (weekday, mean((0..day).map(|time| at(weekday, time)))));
    let quietest = levels
        .filter(|it| it.1.is_finite())
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |it| it.0);
    let excess = |phase: usize| profile[phase] - at(quietest, (phase + start) % day);
    let most = (0..week).map(excess).fold(1e-9, |most, excess| excess.abs().max(most));
    (0..week)
        .map(|phase| Some(excess(phase) / most).filter(|it| it.is_finite()).unwrap_or(0.0))
        .collect()
}
