//! Back-propagation networks that learn from tables.
//!
//! A [`Question`] makes a table into a [`Problem`]. A [`Run`] learns it an epoch at a time, by the
//! paper's method or the default one, and gives a [`Network`]. A [`Verification`] says how good that
//! is. A [`Watch`] follows a run for a screen, a [`Trial`] does a whole job, and a [`Sweep`] compares
//! settings. [`Backprop`] is the paper's learning on bare arrays.
//!
//! ```
//! use std::sync::Arc;
//! use tacit::Method;
//! use tacit::data::{Example, ReadOptions, Table};
//! use tacit::net::{Problem, Question, Run, Settings, Task, Verification};
//!
//! let table = Table::read(&Example::Flares.source(), &ReadOptions::default())?;
//! let ignore = vec!["M".into(), "X".into()];
//! let question = Question { task: Some(Task::Event), ignore, ..Question::new(["C"]) };
//! let problem = Arc::new(Problem::new(&table, None, &question, 1)?);
//!
//! let run = Run::new(problem.clone(), Settings::new(Method::Default, 1))?.finish();
//! let scores = Verification::new(&problem.schema, &[run.answers()]);
//! assert!(scores.targets[0].skill.network > scores.targets[0].skill.base);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cliffs;
mod code;
mod committee;
mod encoder;
mod engine;
mod ensemble;
mod gates;
mod groups;
mod lesson;
mod network;
mod problem;
mod run;
mod settings;
mod sweep;
mod trial;
mod verify;
mod walk;
mod watch;

pub use code::Label;
pub use engine::{Backprop, Examples, Pace, Weights};
pub use groups::groups;
pub use network::{Network, Provenance};
pub use problem::{Holdout, Problem, Question, Role, Schema, Split, Target, TargetKind, Task};
pub use run::{Change, Run};
pub use settings::{Settings, Tuning};
pub use sweep::{Choices, Finding, Sweep, SweepCell};
pub use trial::{Extras, Trial};
pub use verify::{
    Answers, Compared, Detail, Detection, OutputScores, TargetScores, Verification, likeliest,
};
pub use watch::{Diagnosis, History, Trace, View, Watch};
