//! The arithmetic that several models share, each piece written once.

pub mod adam;
mod cholesky;
pub mod lanes;
mod stats;
mod student;

pub use cholesky::Cholesky;
pub use stats::{mean, median, quantile, sample, variance, weighted_mean};
pub use student::student_quantile;
