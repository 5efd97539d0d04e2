//! Back-propagation networks that learn from tables.
//!
//! A [`Formula`] makes a table into a [`Problem`]. A [`Run`] learns it an epoch at a time, by the
//! paper's method or the default one, and gives a [`Network`]. A [`Verification`] says how good that
//! is. A [`Watch`] follows a run for a screen, a [`Experiment`] does a whole job, and a [`Sweep`] compares
//! settings. [`Backprop`] is the paper's learning on bare arrays.
//!
//! ```
//! use std::sync::Arc;
//! use tacit::Method;
//! use tacit::data::{Example, ReadOptions, Table};
//! use tacit::net::{Problem, Formula, Run, Params, Task, Verification};
//!
//! let table = Table::read(&Example::Flares.source(), &ReadOptions::default())?;
//! let ignore = vec!["M".into(), "X".into()];
//! let question = Formula { task: Some(Task::Event), ignore, ..Formula::new(["C"]) };
//! let problem = Arc::new(Problem::new(&table, None, &question, 1)?);
//!
//! let run = Run::new(problem.clone(), Params::new(Method::Default, 1))?.finish();
//! let scores = Verification::new(&problem.schema, &[run.answers()]);
//! assert!(scores.targets[0].skill.network > scores.targets[0].skill.base);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change_points;
mod code;
mod encoded;
mod encoder;
mod engine;
mod ensemble;
mod experiment;
mod gates;
mod groups;
mod network;
mod params;
mod problem;
mod run;
mod sweep;
mod trainer;
mod verify;
mod walk;
mod watch;

pub use code::Label;
pub use engine::{Backprop, Examples, Sgd, Weights};
pub use experiment::{Experiment, Extras};
pub use groups::groups;
pub use network::{Network, Provenance};
pub use params::{Overrides, Params};
pub use problem::{Formula, Holdout, Problem, Role, Schema, Split, Target, TargetKind, Task};
pub use run::{Change, Run};
pub use sweep::{ParamGrid, RunScore, Sweep, SweepCell};
pub use verify::{
    Answers, Compared, Detail, Detection, OutputScores, TargetScores, Verification, likeliest,
};
pub use watch::{Diagnosis, History, Snapshot, Trace, Watch};
