//! A points table: an additive copy of a model, in whole points that add up to at most 100.

mod additive;
mod bands;
mod brief;
mod card;
mod fit;
mod numbers;
mod page;
mod sql;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

pub use fit::fit;
pub use page::{json, page, sheet};
pub use sql::sql;
pub use table::PointsTable;
pub use workbook::workbook;
