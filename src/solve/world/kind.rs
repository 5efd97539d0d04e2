//! Telling the built-in worlds apart, so that each can be drawn and described in its own way.

use std::any::Any;

use super::{Blocks, EventLog, Graph, Hanoi, Maze, World};

/// The kinds of world that have a picture of their own.
#[derive(Clone, Copy, Debug)]
pub enum WorldKind<'a> {
    /// Cells on a grid.
    Maze(&'a Maze),
    /// Discs on pegs.
    Hanoi(&'a Hanoi),
    /// Stacks of blocks.
    Blocks(&'a Blocks),
    /// A graph that was learned from the cases of a log.
    Log(&'a EventLog),
    /// Named states, and nothing more.
    Graph,
}

impl<'a> WorldKind<'a> {
    /// The kind of `world`. One that a Rust program has defined counts as a graph.
    pub fn of(world: &'a dyn World) -> Self {
        let world: &dyn Any = world;
        (world.downcast_ref().map(Self::Maze))
            .or_else(|| world.downcast_ref().map(Self::Hanoi))
            .or_else(|| world.downcast_ref().map(Self::Blocks))
            .or_else(|| world.downcast_ref().and_then(Graph::log).map(Self::Log))
            .unwrap_or(Self::Graph)
    }

    /// The log, if the world was read from one.
    pub fn log(self) -> Option<&'a EventLog> {
        if let Self::Log(log) = self { Some(log) } else { None }
    }

    /// Whether it is a user's own graph of named states.
    pub fn is_graph(self) -> bool {
        matches!(self, Self::Log(_) | Self::Graph)
    }
}
