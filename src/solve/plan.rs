//! Problems, and the plans that solve them when nobody is watching.

use rayon::prelude::*;

use super::{INHIBITION, Preference, Search};
use crate::neurosolver::{Connections, Node, Transition};

/// How many problems a thread takes at a time: enough to even out their sizes, and few enough that
/// plans are handed on as they are made.
const BATCH: usize = 32;
/// Each thread's search needs up to 16 bytes a state, so this many stay near 1 GB at worst.
const MAX_THREADS: usize = 16;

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

/// Solves one problem after another on fixed connections. It searches and fires exactly as a
/// [`Solver`](super::Solver) does, but keeps no trace.
#[derive(Clone, Debug)]
pub struct Planner<'a> {
    connections: &'a Connections,
    search: Search,
}

impl<'a> Planner<'a> {
    /// A planner that uses only what `connections` have learned.
    pub fn new(connections: &'a Connections, preference: Preference) -> Self {
        Self { connections, search: Search::new(connections, preference) }
    }

    /// The best plan, or `None` when no learned way leads to a goal.
    pub fn plan(&mut self, problem: &Problem) -> Option<Plan> {
        self.search.clamp(&problem.goals);
        while self.search.wave(problem.start).is_none() {
            self.search.spread(self.connections).then_some(())?;
        }
        let mut plan = Plan { start: problem.start, moves: Vec::new() };
        while self.search.wave(plan.end()) != Some(0) {
            let inhibited = |column| plan.states().rev().take(INHIBITION).any(|c| c == column);
            plan.moves.push(self.search.winner(self.connections, plan.end(), inhibited)?);
        }
        Some(plan)
    }

    /// The plan for each problem, in order. The work is shared among threads.
    pub fn plan_each(self, problems: &[Problem]) -> impl Iterator<Item = Option<Plan>> {
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let threads = problems.len().div_ceil(BATCH).clamp(1, threads);
        let mut planners = vec![self; threads];
        problems.chunks(threads * BATCH).flat_map(move |round| {
            let batches = planners.par_iter_mut().zip(round.par_chunks(BATCH));
            let plans = batches
                .flat_map_iter(|(planner, batch)| batch.iter().map(|each| planner.plan(each)));
            plans.collect::<Vec<_>>()
        })
    }
}
