//! Back-propagation networks that learn from tables.
//!
//! A [`Formula`] says what to predict from what, and makes a table into a [`Problem`].
//! [`Params::fit`] trains a [`Network`] on it, by the paper's method or the default one, and
//! [`Params::cross_validate`] scores such networks on held-out rows.
//!
//! ```
//! use tacit::data::{Example, ReadOptions, Table};
//! use tacit::net::{Formula, Params, Problem, Task};
//!
//! let table = Table::read(&Example::Flares.source(), &ReadOptions::default())?;
//! let ignore = vec!["M".into(), "X".into()];
//! let formula = Formula { task: Some(Task::Event), ignore, ..Formula::new(["C"]) };
//! let problem = Problem::new(&table, None, &formula, 1)?;
//!
//! let skill = Params::default().cross_validate(&problem)?.targets[0].skill;
//! assert!(skill.network > skill.base);
//! let (probabilities, _notices) = Params::default().fit(&problem)?.predict_table(&table)?;
//! assert_eq!(probabilities.dim(), (1066, 1));
//! # Ok::<(), tacit::Error>(())
//! ```
//!
//! The same from arrays:
//!
//! ```
//! use ndarray::{Array2, array};
//! use tacit::net::{Params, Problem, Task};
//!
//! let x = Array2::from_shape_fn((200, 1), |(row, _)| row as f64 / 100.0);
//! let y = x.column(0).mapv(|x| x * x);
//! let network = Params::default().fit(&Problem::from_arrays(x.view(), y.view(), Task::Number)?)?;
//! assert!((network.predict(array![[1.5]].view())?[[0, 0]] - 2.25).abs() < 0.1);
//! # Ok::<(), tacit::Error>(())
//! ```

mod answers;
mod calibration;
mod cautions;
mod change_points;
mod code;
mod confidence;
mod drift;
mod encoded;
mod encoder;
mod engine;
mod ensemble;
mod estimator;
mod experiment;
mod gates;
mod groups;
mod interval;
mod linear;
mod lower;
mod network;
mod params;
mod problem;
mod run;
mod screening;
mod sweep;
mod trainer;
mod verify;
mod walk;
mod watch;

pub use confidence::{Intervals, Metric};
pub use network::{Network, Provenance};
pub use params::{Change, Overrides, Params};
pub use problem::{
    Direction, Formula, Holdout, Problem, Role, Schema, Split, Target, TargetKind, Task,
};
pub use verify::{Compared, Detail, Detection, OutputScores, TargetScores, Verification};

pub(crate) use answers::likeliest;
pub(crate) use code::Label;
pub(crate) use engine::Frozen;
pub(crate) use experiment::{Experiment, Extras};
pub(crate) use groups::Breakdown;
pub(crate) use internals::*;
pub(crate) use network::Format1;
pub(crate) use sweep::{RunScore, SweepCell};
pub(crate) use watch::{History, Layer, Pass, Snapshot};

/// The parts that the program's tests and benchmarks reach through `tacit::program`.
pub(crate) mod internals {
    pub use super::answers::Answers;
    pub use super::engine::{Backprop, Examples, Sgd, Weights};
    pub use super::run::Run;
    pub use super::sweep::{ParamGrid, Sweep};
    pub use super::watch::{Diagnosis, Watch};
}
