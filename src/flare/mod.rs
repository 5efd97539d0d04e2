//! The solar application: NOAA's daily report of sunspot regions, and flare forecasts from it.

pub mod example;
mod forecast;
mod region;
mod summary;

pub use forecast::{Forecast, Forecaster};
pub use region::{Location, McIntosh, Region};
pub use summary::Summary;

/// The flare classes, from the weakest.
pub const CLASSES: [&str; 3] = ["C", "M", "X"];
