//! Flare forecasts as sentences, sheets and a map of the Sun, and the scores of past ones.

pub(crate) mod day;
mod page;
mod rows;
pub(crate) mod scores;
pub(crate) mod sun;

pub use page::{Origin, page, scores_page};
pub use rows::{json, sheet, table_sheet};
