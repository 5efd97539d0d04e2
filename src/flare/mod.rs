//! The solar application: NOAA's daily report of sunspot regions, and flare forecasts from it.

pub mod example;
mod region;
mod summary;

pub use region::{Location, McIntosh, Region};
pub use summary::Summary;
