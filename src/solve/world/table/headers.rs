//! Finding columns by their usual names, whatever the case and the punctuation.

use crate::data::{self, Column, Table};

/// The columns that have one of these names, in the order of the names. A name is in lower-case
/// words, and a `*` at either end stands for any more words.
pub(super) fn named<'a>(table: &'a Table, names: &[&str]) -> impl Iterator<Item = Column<'a>> {
    let rank = |column: Column<'a>| {
        let words = words(column.name());
        let rank =
            names.iter().position(|name| match (name.strip_suffix('*'), name.strip_prefix('*')) {
                (Some(start), _) => format!("{words} ").starts_with(start),
                (_, Some(end)) => words.ends_with(end),
                _ => words == *name,
            });
        Some(((rank?, words.len()), column))
    };
    let mut columns: Vec<_> = table.columns().filter_map(rank).collect();
    columns.sort_by_key(|&(rank, _)| rank);
    columns.into_iter().map(|(_, column)| column)
}

/// `case id` for `Case ID`, `case_id`, `CaseId` and `case:id`.
fn words(name: &str) -> String {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for letter in name.chars() {
        if follows_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        follows_lower = letter.is_lowercase();
    }
    data::fold(&spaced)
}
