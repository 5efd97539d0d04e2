//! The node that each past observation fired, as seen from one origin.

use std::ops::Range;

use super::nodes::{Nodes, Tally};
use crate::forecast::baseline::{Level, Outlook};

/// Running tallies of the latest firings, so that any stretch of them takes one subtraction.
pub struct Past {
    first: isize,
    /// For each step from `first` to the origin, the tally of the firings before it.
    running: Vec<Tally>,
}

impl Past {
    /// At most so many `steps` before the origin. Distances from the level are measured in the
    /// typical error at `lead`.
    pub fn new(outlook: &Outlook, steps: usize, lead: usize) -> Self {
        let values = &outlook.adjusted[outlook.adjusted.len().saturating_sub(steps)..];
        let (nodes, first) = (Nodes::get(), (outlook.origin - values.len()) as isize);
        match &outlook.level {
            Level::Smooth(course) => {
                let precision = outlook.ahead(lead).error.max(f32::EPSILON).recip();
                Self::of(first, values, |value| nodes.traits_at((value - course.level) * precision))
            }
            Level::Intermittent(demand) => {
                let traits = |value: f32| {
                    let (low, high) = demand.ranks(demand.rate, value);
                    nodes.traits(nodes.at_rank(low.midpoint(high)))
                };
                let of_nothing = traits(0.0);
                Self::of(first, values, |value| match value {
                    0.0 => of_nothing,
                    _ if value.is_nan() => Tally::default(),
                    _ => traits(value),
                })
            }
        }
    }

    fn of(first: isize, values: &[f32], traits: impl Fn(f32) -> Tally) -> Self {
        let (mut running, mut sum) = (vec![Tally::default(); values.len() + 1], Tally::default());
        for (after, &value) in running[1..].iter_mut().zip(values) {
            sum = sum.and(traits(value));
            *after = sum;
        }
        Self { first, running }
    }

    /// The firings within a stretch, as far as it has been observed.
    #[inline]
    pub fn stretch(&self, steps: Range<isize>) -> Tally {
        let last = self.running.len() - 1;
        let before = |step: isize| self.running[((step - self.first).max(0) as usize).min(last)];
        before(steps.end).less(before(steps.start))
    }

    /// The firings at some steps, from the latest, as far as they have been observed.
    #[inline]
    pub fn steps(&self, steps: impl Iterator<Item = isize>) -> Tally {
        let places = steps.map_while(|step| usize::try_from(step - self.first).ok());
        let pairs = places.filter_map(|at| self.running.get(at..at + 2));
        pairs.fold(Tally::default(), |tally, pair| tally.and(pair[1].less(pair[0])))
    }
}
