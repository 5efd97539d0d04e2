//! Tables, series and their readers.
//!
//! Every input starts as a [`Source`]. Every table, whatever it is for, is read by
//! [`Table::read`], which keeps cells as text until a [`Column`] is asked for numbers, dates or
//! levels.

mod column;
mod date;
mod levels;
mod missing;
mod number;
pub mod series;
mod source;
mod synthetic;
mod table;

pub use column::{Column, Kind};
pub use date::{DateOrder, parse_date};
pub(crate) use levels::{LevelIndex, Spellings, canonical};
pub use levels::{Levels, fold};
pub use number::{DecimalMark, parse_number};
pub use source::{Example, Source};
pub use table::{ReadOptions, Table, is_formula};
