//! One cortical column, opened up: its inputs, its two divisions and its connections.

use std::fmt;

use super::Solver;
use crate::neurosolver::{Node, Transition};

/// A level of activity from 0 to 1, kept as its negative logarithm because it can be far too small
/// for a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity(f64);

impl Activity {
    /// No activity at all.
    pub const NONE: Self = Self(f64::INFINITY);

    /// The product of some probabilities, which may be too small for a float.
    pub fn product(probabilities: impl IntoIterator<Item = f64>) -> Self {
        Self(probabilities.into_iter().fold(0.0, |sum, probability| sum - probability.ln()))
    }

    /// Whether two activities differ by no more than the rounding of long sums.
    pub fn ties_with(self, other: Self) -> bool {
        (self.0 - other.0).abs() <= 1e-12 * self.0
    }

    /// The activity as a float, which may round to 0.
    pub fn value(self) -> f64 {
        (-self.0).exp()
    }
}

/// Two significant figures, however small: `0.37`, `0.0067`, `3.1e-1392`.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE || self.0 == 0.0 {
            return f.pad(&self.value().to_string());
        }
        let decades = -self.0 / std::f64::consts::LN_10;
        // From 9.95 up, the digits round into the next decade.
        let exponent = (decades - 0.995_f64.log10()).floor();
        let text = if exponent >= -3.0 {
            format!("{:.*}", (1.0 - exponent) as usize, self.value())
        } else {
            format!("{:.1}e{exponent}", 10_f64.powf(decades - exponent))
        };
        f.pad(&text)
    }
}

/// A connection from a column's lower division.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Successor {
    /// The move, with its count.
    pub transition: Transition,
    /// Its weight, w.
    pub weight: Activity,
    /// The successor's input, w·U. The successor with the greatest fires next.
    pub excitation: Activity,
}

/// A column at one step of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Whether it has the limbic input, of 1, that marks a goal.
    pub limbic: bool,
    /// Whether it has the thalamic input, of 1, that marks the rat's state.
    pub thalamic: bool,
    /// The search activity U of its upper division. The lower division adds the thalamic input.
    pub upper: Activity,
    /// For how many more firings it is inhibited.
    pub inhibition: usize,
    /// Its connections, the highest excitation first, and then the most often seen.
    pub successors: Vec<Successor>,
}

impl Column {
    /// What a lower division must exceed to fire. Neither search activity nor the thalamic input
    /// passes it alone; any search activity at all passes it together with the thalamic input.
    pub const THRESHOLD: f64 = 1.0;

    /// The column of `state`, at the solver's present step.
    pub fn of(solver: &Solver, state: Node) -> Self {
        let (connections, search) = (solver.connections(), solver.search());
        let activity = |distance: Option<f64>| distance.map_or(Activity::NONE, Activity);
        let describe = |transition @ Transition { from, to, cost, .. }| Successor {
            transition,
            weight: Activity(solver.objective().length(connections, from, to, cost)),
            excitation: activity(search.excitation(connections, transition)),
        };
        let mut successors: Vec<_> = connections.successors(state).map(describe).collect();
        successors.sort_by(|a, b| {
            let arrival = |successor: &Successor| search.wave(successor.transition.to);
            let by_excitation =
                a.excitation.0.total_cmp(&b.excitation.0).then(arrival(a).cmp(&arrival(b)));
            by_excitation.then(b.transition.count.total_cmp(&a.transition.count))
        });
        Self {
            limbic: solver.problem().goals.contains(&state),
            thalamic: solver.rat() == state,
            upper: activity(search.distance(state)),
            inhibition: solver.inhibition(state),
            successors,
        }
    }

    /// Whether the lower division is above the threshold.
    pub fn above_threshold(&self) -> bool {
        self.thalamic && self.upper != Activity::NONE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn activity_prints_two_figures_at_any_depth() {
        let shown = |distance| Activity(distance).to_string();
        assert_eq!([shown(0.0), shown(f64::INFINITY)], ["1", "0"]);
        assert_eq!([shown(1.0), shown(5.0), shown(10.0)], ["0.37", "0.0067", "4.5e-5"]);
        assert_eq!(shown(-9.99e-7_f64.ln()), "1.0e-6");
        // 3204 / ln 10 = 1391.4795, and 10^0.5205 = 3.3.
        assert_eq!(shown(3204.0), "3.3e-1392");
    }
}
