//! The arithmetic that several models share, each piece written once.

pub mod adam;
mod cholesky;
pub mod graph;
pub mod lanes;
mod stats;
mod student;

pub use cholesky::Cholesky;
pub use stats::{mean, median, quantile, sample, spearman, variance, weighted_mean};
pub use student::student_quantile;
