//! A workbench for small neural expert systems.

pub mod cli;
pub mod config;
pub mod data;
pub mod elicit;
pub mod explain;
pub mod flare;
mod method;
pub mod net;
pub mod neurosolver;
pub mod report;
pub mod score;
pub mod store;
pub mod tui;

pub use method::Method;
