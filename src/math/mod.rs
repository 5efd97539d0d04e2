//! The arithmetic that several models share, each piece written once.

pub mod adam;
pub mod lanes;
mod stats;

pub use stats::{mean, variance};
