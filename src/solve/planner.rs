//! The learned planner, which answers at once and keeps no trace.

use std::sync::Arc;

use rayon::prelude::*;

use super::search::INHIBITION;
use super::{LogAnalysis, Objective, Plan, Problem, Search, StateStatistics, Terrain, World};
use crate::Error;
use crate::neurosolver::Connections;

/// How many problems a thread takes at a time: enough to even out their sizes, and few enough that
/// plans are handed on as they are made.
const BATCH: usize = 32;
/// Each thread's search needs up to 16 bytes a state, so this many stay near 1 GB at worst.
const MAX_THREADS: usize = 16;

/// A Neurosolver that has learned a world. [`Params::fit`](super::Params::fit) makes one.
#[derive(Clone, Debug)]
pub struct Planner {
    terrain: Terrain,
    connections: Arc<Connections>,
    objective: Objective,
}

impl Planner {
    pub(super) fn new(
        terrain: Terrain,
        connections: Arc<Connections>,
        objective: Objective,
    ) -> Self {
        Self { terrain, connections, objective }
    }

    /// A planner that knows every transition of `terrain`.
    pub(crate) fn learn(terrain: Terrain, objective: Objective) -> Self {
        Self { connections: terrain.learn().into(), terrain, objective }
    }

    /// The world that it has learned.
    pub fn world(&self) -> &dyn World {
        self.terrain.world()
    }

    /// The best plan from one named state to any of some others, or `None` if there is no way.
    /// With no start or no goals, it takes the world's own.
    pub fn plan(&self, from: Option<&str>, to: &[&str]) -> Result<Option<Plan>, Error> {
        Ok(self.solve(&self.problem(from, to)?))
    }

    /// The names of the states along one of its plans.
    pub fn path(&self, plan: &Plan) -> Vec<String> {
        plan.states().map(|state| self.world().name(state)).collect()
    }

    /// For each state of an event log, its probability of ever reaching any of these goals, and
    /// how long that takes. With no goals, it takes the log's own.
    pub fn predict(&self, goals: &[&str]) -> Result<Vec<StateStatistics>, Error> {
        let Some(log) = self.terrain.kind().log() else {
            return Err(Error::input("only an event log records how its cases end"));
        };
        Ok(LogAnalysis::new(self.world(), log, &self.problem(None, goals)?)?.states)
    }

    fn problem(&self, from: Option<&str>, to: &[&str]) -> Result<Problem, Error> {
        self.terrain.problem(from, &Vec::from_iter(to.iter().map(|&name| name.into())))
    }

    /// The best plan for a problem that the terrain has checked.
    pub(crate) fn solve(&self, problem: &Problem) -> Option<Plan> {
        self.solve_with(&mut Search::new(&self.connections, self.objective), problem)
    }

    /// The plan for each problem, in order. The work is shared among threads.
    pub(crate) fn solve_each(&self, problems: &[Problem]) -> impl Iterator<Item = Option<Plan>> {
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let threads = problems.len().div_ceil(BATCH).clamp(1, threads);
        let mut searches = vec![Search::new(&self.connections, self.objective); threads];
        problems.chunks(threads * BATCH).flat_map(move |round| {
            let batches = searches.par_iter_mut().zip(round.par_chunks(BATCH));
            let plans = batches.flat_map_iter(|(search, batch)| {
                batch.iter().map(|problem| self.solve_with(search, problem))
            });
            plans.collect::<Vec<_>>()
        })
    }

    /// Searches and fires exactly as the step-by-step solver does.
    fn solve_with(&self, search: &mut Search, problem: &Problem) -> Option<Plan> {
        search.clamp(&problem.goals);
        while search.wave(problem.start).is_none() {
            search.spread(&self.connections).then_some(())?;
        }
        let mut plan = Plan { start: problem.start, moves: Vec::new() };
        while search.wave(plan.end()) != Some(0) {
            let inhibited = |column| plan.states().rev().take(INHIBITION).any(|c| c == column);
            plan.moves.push(search.winner(&self.connections, plan.end(), inhibited)?);
        }
        Some(plan)
    }
}
