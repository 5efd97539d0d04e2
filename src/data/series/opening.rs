//! Opening hours and working weeks: the times of the week at which a series never has a value.

use super::{Cadence, Series};
use crate::math::mean;

/// A time of the week is closed if at most this share of its steps have a value, none of them lately.
const STRAY: f64 = 0.1;
/// Times are closed only if this share of the other steps have a value. Otherwise data is sparse.
const FILLED: f64 = 0.7;
/// A time must have come round this often without a value.
const FEWEST_CYCLES: usize = 3;

/// For each phase of a cycle from a series' first step, whether it is open. It is empty if all are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Opening(Vec<bool>);

impl Opening {
    /// The pattern of the week, or of the day if there are too few weeks to tell.
    pub fn of(series: &Series) -> Self {
        let cycles = match series.timeline.cadence() {
            Some(Cadence::DAILY) => vec![7],
            Some(cadence) if cadence.is_within_day() => {
                cadence.long_period().into_iter().chain([cadence.period()]).collect()
            }
            _ => Vec::new(),
        };
        let values = &series.values;
        let cycle = cycles.into_iter().find(|cycle| values.len() >= FEWEST_CYCLES * cycle);
        let Some(cycle) = cycle.filter(|_| values.iter().any(|value| value.is_nan())) else {
            return Self::default();
        };
        let filled = |phase: usize| {
            let known = || values[phase..].iter().step_by(cycle).map(|value| value.is_finite());
            let share = mean(known().map(f64::from));
            let mut planned =
                (phase..series.planned_until()).step_by(cycle).filter(|&step| step >= values.len());
            let is_planned =
                planned.any(|step| series.inputs.iter().any(|input| input[step].is_finite()));
            (share > STRAY || is_planned || known().rev().take(2).any(|is_known| is_known))
                .then_some(share)
        };
        let shares: Vec<Option<f64>> = (0..cycle).map(filled).collect();
        let is_patterned =
            shares.contains(&None) && mean(shares.iter().flatten().copied()) >= FILLED;
        Self(shares.iter().filter(|_| is_patterned).map(Option::is_some).collect())
    }

    pub fn is_open(&self, step: usize) -> bool {
        self.0.is_empty() || self.0[step % self.0.len()]
    }

    /// The share of steps that are open.
    pub fn share(&self) -> f64 {
        if self.0.is_empty() { 1.0 } else { mean(self.0.iter().map(|&is_open| f64::from(is_open))) }
    }
}
