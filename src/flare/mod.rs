//! The solar application: NOAA's daily report of sunspot regions, and flare forecasts from it.
//!
//! An [`Archive`] holds the reports of some days, and perhaps a [`FlareTable`]. A [`Forecaster`]
//! gives each region's probability of a flare, from as much as the archive knows of it.
//!
//! ```
//! use tacit::data::Source;
//! use tacit::flare::{Archive, Forecaster, Summary};
//!
//! let report = "SRS Number 74 Issued at 0030Z on 14 Mar 2024
//! I.  Regions with Sunspots.
//! 3601 S12W35   119  0920 Ekc  13   41 Beta-Gamma-Delta
//! IA. H-alpha Plages without Spots.";
//! let summaries = Summary::read(&Source::new("SRS.txt", report.as_bytes()))?;
//! let forecasts = Forecaster::bundled().predict(&Archive::new(summaries, None))?;
//! let [c, m, x] = forecasts[0].probabilities[0];
//! assert!(c > m && m > x);
//! # Ok::<(), tacit::Error>(())
//! ```
//!
//! [`Params::fit`] learns another forecaster from [`Archive::training_rows`], and [`Verification`]
//! scores forecasts against the flares that followed.

mod archive;
mod class;
pub mod example;
mod forecast;
mod forecaster;
mod model;
mod region;
mod summary;
mod table;
mod verify;

pub use archive::{Archive, DayFlares};
pub use class::{CLASSES, Counts};
pub use forecast::Forecast;
pub use forecaster::{Forecaster, Params};
pub use region::{Location, McIntosh, Region};
pub use summary::Summary;
pub use table::FlareTable;
pub use verify::{ClassScores, Verification};

pub(crate) use archive::Evidence;
