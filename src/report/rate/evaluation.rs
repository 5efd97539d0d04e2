//! A knowledge base's predictions against ratings that are known.

use super::words;
use crate::Error;
use crate::Finding;
use crate::data::Table;
use crate::elicit::{Alternatives, KnowledgeBase};
use crate::report::text;
use crate::report::{Cell, Page, Sheet};
use crate::score::Errors;

/// The scores on the rows of `table` that have a `rating`, as a page and as its one sheet.
pub fn evaluation(
    knowledge: &KnowledgeBase,
    table: &Table,
    notices: &mut Vec<Finding>,
) -> Result<(Page, Sheet), Error> {
    let (ratings, scale) = (table.require("rating")?, knowledge.domain().scale());
    let rows = Alternatives::read(knowledge.domain(), table)?;
    notices.extend_from_slice(rows.notices());
    let mut pairs = Vec::new();
    for (row, (estimate, rating)) in
        rows.estimates(knowledge).into_iter().zip(ratings.numbers()?).enumerate()
    {
        if !rating.is_nan() {
            pairs.push((
                estimate,
                scale.check(rating).map_err(|it| ratings.error(row, it.to_string()))?,
            ));
        }
    }
    if pairs.is_empty() {
        return Err(Error::new(table.name(), "its column \"rating\" is empty; fill it in first"));
    }
    let errors = Errors::new(pairs.iter().map(|(estimate, rating)| (estimate.rating, *rating)));
    let held = pairs.iter().filter(|(estimate, rating)| estimate.holds(*rating)).count();
    let held = held as f64 / pairs.len() as f64;

    let mut sheet = Sheet::new(["rows", "rmse", "mae", "r2", "in_range"]);
    let shares = [errors.skill(), held].map(|share| Cell::fixed(share, 3));
    sheet.push(
        [pairs.len().into(), errors.rmse().into(), errors.mae().into()].into_iter().chain(shares),
    );
    let mut page =
        Page::new(format!("The knowledge base of {}, on {}", knowledge.expert(), table.name()));
    page.text(format!(
        "Its error is {}, and {} of the ratings lie in its ranges. Ratings that it learned from flatter it.",
        words::error(scale, errors.rmse()),
        text::percent(held),
    ));
    page.sheet(sheet.clone());
    Ok((page, sheet))
}
