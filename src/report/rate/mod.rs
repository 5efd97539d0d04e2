//! Plans, ratings, knowledge bases and panels, as sentences, sheets and figures.

mod analysis;
mod evaluation;
mod panel;
mod plan;
mod questionnaire;
mod ranking;
mod ratings;
mod valuation;
pub mod words;

pub use analysis::Analysis;
pub use evaluation::evaluation;
pub use panel::Consensus;
pub use plan::{blank_sheet, plan_json, plan_page, plan_sheet};
pub use questionnaire::questionnaire;
pub use ranking::{Ranking, Shortlist};
pub use ratings::{ratings_sheet, review_sheet};
pub use valuation::Valuation;

use super::{Bar, Cell, Ink, Sheet};
use crate::elicit::{Domain, Estimate, Scale};

/// A sheet that ends in a column for each criterion, with those joined in one for a narrow screen.
pub fn folded(sheet: &Sheet, domain: &Domain) -> Sheet {
    let own = sheet.columns().len() - domain.criteria().len();
    let mut folded =
        Sheet::new(sheet.columns()[..own].iter().map(String::as_str).chain(["levels"]));
    for row in sheet.rows() {
        let levels: Vec<_> = row[own..].iter().map(Cell::shown).collect();
        folded.push(row[..own].iter().cloned().chain([levels.join(", ").into()]));
    }
    folded
}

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

/// An estimate as a bar, with its range if it has one.
fn bar(label: &str, Estimate { rating, low, high }: Estimate, text: String) -> Bar {
    let interval = (low < high).then_some((low, high));
    Bar { label: label.into(), value: rating, interval, text, ink: Ink::Accent }
}
