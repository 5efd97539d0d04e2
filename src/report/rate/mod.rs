//! Plans, ratings, knowledge bases and panels, as sentences, sheets and figures.

mod evaluation;
mod findings;
mod panel;
mod plan;
mod ranking;
mod ratings;
mod valuation;
pub mod words;

pub use evaluation::evaluation;
pub use findings::Findings;
pub use panel::Consensus;
pub use plan::{blank_sheet, plan_json, plan_page, plan_sheet};
pub use ranking::{Ranking, Shortlist};
pub use ratings::{comparison_sheet, ratings_sheet, review_sheet};
pub use valuation::Valuation;

use super::Cell;
use crate::elicit::{Domain, Scale};

/// The criteria's names, as a sheet's columns.
fn criteria(domain: &Domain) -> impl Iterator<Item = &str> {
    domain.criteria().iter().map(|criterion| criterion.name.as_str())
}

/// A case's levels, under those columns.
fn levels<'a>(domain: &'a Domain, case: &'a [usize]) -> impl Iterator<Item = Cell> {
    domain.describe(case).map(|(_, level)| level.into())
}

/// A computed amount on the rating scale.
fn points(scale: Scale, amount: f64) -> Cell {
    Cell::fixed(amount, scale.decimals())
}
