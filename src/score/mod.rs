//! Measures of how good predictions are.

pub mod forecast;
