//! The Neurosolver as a general problem solver (section 2.1 of the paper).
//!
//! Each state of a [`World`] has a column, and [`Params::fit`] learns the connections between them.
//! To plan, activity spreads from the goal through the columns' upper divisions until it meets the
//! start, and then the lower divisions fire along the plan. The paper calls its agent the rat.
//!
//! ```
//! use tacit::solve::{Blocks, Params};
//!
//! // The Sussman anomaly.
//! let planner = Params::default().fit(Blocks::new(3)?);
//! let plan = planner.plan(Some("AC/B"), &["CBA"])?.expect("blocks stack in any order");
//! assert_eq!(planner.path(&plan), ["AC/B", "A/B/C", "A/CB", "CBA"]);
//! # Ok::<(), tacit::Error>(())
//! ```
//!
//! A table of transitions or an event log is a [`Graph`]. A log also says how its cases end:
//!
//! ```
//! use tacit::data::{ReadOptions, Source, Table};
//! use tacit::solve::{ColumnNames, Graph, Params};
//!
//! let log = "case,state\n1,New\n1,Paid\n2,New\n3,New\n4,New\n";
//! let table = Table::read(&Source::new("log", log.as_bytes()), &ReadOptions::default())?;
//! let graph = Graph::read(&table, &ColumnNames::default(), &mut Vec::new())?;
//! let states = Params::default().fit(graph).predict(&["Paid"])?;
//! assert_eq!((states[0].name.as_str(), states[0].probability), ("New", 0.25));
//! # Ok::<(), tacit::Error>(())
//! ```

mod analysis;
mod chain;
mod column;
mod explore;
mod frontier;
#[cfg(test)]
mod fuzz;
mod objective;
mod params;
mod plan;
mod planner;
mod scenario;
mod search;
mod solver;
mod terrain;
#[cfg(test)]
mod tests;
mod trace;
mod world;

pub use analysis::StateStatistics;
pub use params::{Params, Prefer};
pub use plan::Plan;
pub use planner::Planner;
pub use world::{Blocks, ColumnNames, Graph, Hanoi, Maze, World};

pub(crate) use analysis::{LogAnalysis, Route};
pub(crate) use column::{Activity, Column};
pub(crate) use explore::{Exploration, MAX_EXPLORATION};
pub(crate) use objective::Objective;
pub(crate) use plan::Problem;
pub(crate) use scenario::read_scenario;
pub(crate) use search::Search;
pub(crate) use solver::Solver;
pub(crate) use terrain::Terrain;
pub(crate) use trace::{Event, Phase};
pub(crate) use world::{EventLog, TimeUnit, WorldKind, letter};
