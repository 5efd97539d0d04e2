//! Figures, sheets and pages of the Forecast bench.

mod figures;
mod learning;
mod page;
mod raster;
mod reasons;
mod results;
mod rows;
mod sheets;
pub(crate) mod words;

pub(crate) use figures::Chart;
pub(crate) use learning::Learning;
pub(crate) use page::page;
pub(crate) use raster::{Reveal, raster};
pub(crate) use reasons::{contest, parts_sheet};
pub(crate) use results::Results;
pub(crate) use rows::{write_csv, write_json};
pub(crate) use sheets::{
    backtest_sheet, effects_sheet, forecast_sheet, score_sheet, series_sheet, totals_sheet,
};
