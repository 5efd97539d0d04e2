//! Figures, sheets and pages of the Forecast bench.

mod figures;
mod page;
mod rows;
mod sheets;
pub(crate) mod words;

pub use figures::{Chart, Reveal, learning_curve, raster, reasons};
pub use page::page;
pub use rows::{write_csv, write_json};
pub use sheets::{backtest_sheet, score_sheet, series_sheet};
