//! The record of a run: one small event for each step, from which the step can be undone.

use std::sync::Arc;

use super::{Objective, Problem};
use crate::neurosolver::{Node, Transition};

/// What one step did.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A problem was set: the rat is at its start, and every column is at rest.
    Posed,
    /// The goals moved, and search begins again from where the rat is.
    Retargeted,
    /// The exploring rat made a move, which strengthened its connection.
    Explored(Transition),
    /// The exploring rat had no move to make, and was carried back to the start.
    Carried,
    /// One wave of search activity spread through the upper divisions.
    Spread,
    /// Search met the thalamic input, and the rat's own column fired.
    Ignited,
    /// The successor with the greatest w·U fired, and the rat moved there.
    Fired(Transition),
    /// The move to the winning successor was blocked, and its connection was dropped.
    Blocked(Transition),
    /// Search died out before it reached the rat.
    Exhausted,
    /// A state was walled off. The rat has not been told.
    Walled(Node),
    /// A wall was removed, and these transitions were learned.
    Opened(Node, Vec<Transition>),
}

impl Event {
    /// The event's name in a trace.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Posed => "posed",
            Self::Retargeted => "retargeted",
            Self::Explored(_) => "explored",
            Self::Carried => "carried",
            Self::Spread => "spread",
            Self::Ignited => "ignited",
            Self::Fired(_) => "fired",
            Self::Blocked(_) => "blocked",
            Self::Exhausted => "exhausted",
            Self::Walled(_) => "walled",
            Self::Opened(..) => "opened",
        }
    }

    /// Whether a column fired on the way to a goal.
    pub fn is_firing(&self) -> bool {
        matches!(self, Self::Ignited | Self::Fired(_))
    }
}

/// What the next step will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The rat wanders and learns, for this many more moves.
    Exploring(u32),
    /// Activity spreads from the goals.
    Searching,
    /// Columns fire along the plan.
    Firing,
    /// Nothing: a goal's column has fired.
    Arrived,
    /// Nothing: no learned way leads from the rat to a goal.
    NoWay,
}

impl Phase {
    /// Whether the run has ended, one way or the other.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Arrived | Self::NoWay)
    }
}

/// The problem and the objective. They seldom change, so steps share them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Query {
    pub problem: Problem,
    pub objective: Objective,
}

/// An event, and the state that it left. Connections and walls are not copied: the event says how
/// they changed. Nor is search activity, which follows from them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub event: Event,
    pub query: Arc<Query>,
    pub phase: Phase,
    pub rat: Node,
    /// The step at which the rat was last put at the start.
    pub set_out: u32,
    /// The step at which the present search began, and how many of its waves have spread.
    pub search: u32,
    pub waves: u32,
}

impl Step {
    /// The column that fired at this step.
    pub fn fired(&self) -> Option<Node> {
        (self.event.is_firing() || matches!(self.event, Event::Explored(_))).then_some(self.rat)
    }
}
