//! Problems, and the plans that solve them.

use crate::neurosolver::{Node, Transition};

/// Where the rat is, and where it wants to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The state that gets the thalamic input.
    pub start: Node,
    /// The states that get the limbic input. Reaching any one of them solves the problem.
    pub goals: Vec<Node>,
}

/// A sequence of fired columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The state that it begins in.
    pub start: Node,
    /// The connections that it follows, in order.
    pub moves: Vec<Transition>,
}

impl Plan {
    /// Every state on the way, from the start to the end.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        std::iter::once(self.start).chain(self.moves.iter().map(|step| step.to))
    }

    /// The state that it ends in.
    pub fn end(&self) -> Node {
        self.moves.last().map_or(self.start, |step| step.to)
    }

    /// The sum of its moves' costs.
    pub fn cost(&self) -> f64 {
        self.moves.iter().fold(0.0, |sum, step| sum + step.cost)
    }
}
