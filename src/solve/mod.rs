//! The Neurosolver as a general problem solver (section 2.1 of the paper).
//!
//! Each state of a [`World`] has a column. The rat learns [`Connections`](crate::neurosolver::Connections)
//! between them. Given a [`Problem`], [`Search`] activity spreads from the goal through the upper
//! divisions until it meets the rat's column, and then the lower divisions fire along the plan.
//! A [`Solver`] does this one step at a time, and a [`Planner`] does it for many problems at once.
//!
//! ```
//! use tacit::solve::{Blocks, Knowledge, Preference, Problem, Solver, Terrain, World};
//!
//! // The Sussman anomaly.
//! let blocks = Blocks::new(3)?;
//! let problem = Problem { start: blocks.find("AC/B")?, goals: vec![blocks.find("CBA")?] };
//! let terrain = Terrain::new(blocks);
//! let mut solver = Solver::new(terrain, problem, Preference::Shortest, Knowledge::Whole);
//!
//! let plan = solver.run().expect("blocks can be stacked in any order");
//! let names: Vec<_> = plan.states().map(|state| solver.terrain().world().name(state)).collect();
//! assert_eq!(names, ["AC/B", "A/B/C", "A/CB", "CBA"]);
//! # Ok::<(), tacit::Error>(())
//! ```

mod column;
mod explore;
mod frontier;
#[cfg(test)]
mod fuzz;
mod plan;
mod preference;
mod scenario;
mod search;
mod solver;
mod terrain;
#[cfg(test)]
mod tests;
mod trace;
mod world;

pub use column::{Activity, Column, Onward};
pub use plan::{Plan, Planner, Problem};
pub use preference::{Prefer, Preference, Settings};
pub use scenario::read_scenario;
pub use search::Search;
pub use solver::{Knowledge, Solver};
pub use terrain::Terrain;
pub use trace::{Event, Phase};
pub(crate) use world::letter;
pub use world::{Blocks, ColumnNames, Graph, Hanoi, Maze, Shape, World};

/// The most states that a world may have: a map of 2048 by 2048, four times Moving AI's city maps.
pub const MAX_STATES: usize = 1 << 22;

/// The most moves that the rat may explore for at a time. Their trace fills 64 MB.
pub const MAX_EXPLORATION: u32 = 1_000_000;

/// A fired column stays inhibited for this many firings, its own included: enough to keep the rat
/// from circling four neighbouring cells.
pub const INHIBITION: usize = 4;
