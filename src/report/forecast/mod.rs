//! Figures, sheets and pages of the Forecast bench.

mod figures;
mod page;
mod raster;
mod reasons;
mod rows;
mod sheets;
pub(crate) mod words;

pub(crate) use figures::{Chart, learning_curve};
pub use page::page;
pub(crate) use raster::{Reveal, raster};
pub(crate) use reasons::reasons;
pub use rows::{write_csv, write_json};
pub(crate) use sheets::{backtest_sheet, score_sheet, series_sheet};
