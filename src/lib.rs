//! Small neural expert systems: the library under the `tacit` program.
//!
//! | To | Start at |
//! |---|---|
//! | Read a table or time series, as people save them | [`data::Table`], [`data::series`] |
//! | Learn a table, and verify the network | [`net`] |
//! | Draw a knowledge base out of an expert | [`elicit::Session`] |
//! | Forecast series | [`forecast`] |
//! | Plan in a state space | [`solve`] |
//! | Ask any of the trained models why | [`explain`] |
//! | Forecast solar flares from a region report | [`flare`] |
//! | Score predictions | [`score`] |
//! | Save and load models and studies | [`store`] |
//!
//! Each model has an example. The models know no terminal, file or clock, and the same
//! input and seed give the same result.

// Without the program, some of what only it calls is left unused.
#![cfg_attr(not(feature = "program"), allow(dead_code, unused_imports))]

#[cfg(feature = "program")]
mod cli;
#[cfg(feature = "program")]
mod config;
pub mod data;
pub mod elicit;
pub mod explain;
#[cfg(feature = "program")]
mod export;
mod finding;
pub mod flare;
pub mod forecast;
#[cfg(feature = "program")]
mod job;
mod math;
mod method;
pub mod net;
pub mod neurosolver;
#[cfg(feature = "program")]
mod report;
pub mod score;
pub mod solve;
pub mod store;
#[cfg(feature = "program")]
mod tui;
mod wording;

pub use finding::{Error, ErrorKind, Finding, Remedy, Setting};
pub use method::Method;

/// What `main` and the program's own tests need. It is no part of the library's interface.
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod program {
    pub use crate::cli::{main, run};
    pub use crate::config::{Action, Config, Key};
    pub use crate::net::internals::*;
    pub use crate::report::rate::ratings_sheet;
    pub use crate::report::text;
    pub use crate::report::train::{Account, hinton};
    pub use crate::tui::Workbench;
}
