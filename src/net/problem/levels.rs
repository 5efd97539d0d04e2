//! Putting levels in order, and finding them again in another table.

use std::collections::HashSet;

use crate::data::{Column, LevelIndex, Spellings, canonical, parse_number};
use crate::wording;

/// What two spellings of one level may share: `Yes` and `yes`, or `1` and `1.0`.
pub fn key(level: &str) -> String {
    canonical(level).to_lowercase()
}

/// A column's distinct levels, by value if all are numbers and otherwise by the alphabet.
pub fn sorted(column: Column) -> Vec<String> {
    let mut names = column.levels().names;
    names.sort_by_cached_key(|name| (key(name), canonical(name)));
    names.dedup_by_key(|name| canonical(name));
    if names.iter().all(|name| parse_number(name).is_some()) {
        let value = |name: &str| parse_number(name).unwrap_or_default();
        names.sort_by(|a, b| value(a).total_cmp(&value(b)));
    }
    names
}

/// What a cell holds, among known levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Level(usize),
    Gap,
    Unseen,
}

/// What each of a column's cells holds, and a sentence on those that are none of `levels`.
pub fn find(column: Column, levels: &[String]) -> (Vec<Found>, Option<String>) {
    let index = LevelIndex::new(levels);
    let Spellings { counts, of_row } = Spellings::of(column.cells().map(Some));
    // A level comes before a marker: `NA` may have been a name in training.
    let look_up = |&(cell, _): &(&str, _)| match index.find(cell) {
        Some(level) if !cell.is_empty() => Found::Level(level),
        _ if column.is_gap(cell) => Found::Gap,
        _ => Found::Unseen,
    };
    let places: Vec<Found> = counts.iter().map(look_up).collect();
    let found: Vec<Found> = of_row.into_iter().flatten().map(|at| places[at as usize]).collect();
    let mut keys = HashSet::new();
    let unseen = counts.iter().zip(&places).filter(|(_, place)| **place == Found::Unseen);
    let unseen = unseen.map(|((cell, _), _)| cell).filter(|cell| keys.insert(key(cell)));
    let unseen: Vec<_> = unseen.map(|cell| format!("\"{cell}\"")).collect();
    let rows = found.iter().filter(|&&found| found == Found::Unseen).count();
    let sentence = (rows > 0).then(|| {
        format!(
            "Column \"{}\" has {} unseen in training ({}) in {}",
            column.name(),
            wording::count(unseen.len(), "level"),
            listed(&unseen),
            wording::count(rows, "row")
        )
    });
    (found, sentence)
}

/// `level`, and then the column's levels that differ from it in nothing but case, if it has such.
pub fn with_case_variants(level: &str, column: Column) -> Vec<String> {
    let mut variants = column.levels().names;
    variants.retain(|name| key(name) == key(level));
    let differs = |name: &&String| variants.len() > 1 && canonical(name) != canonical(level);
    [level.to_owned()].into_iter().chain(variants.iter().filter(differs).cloned()).collect()
}

/// The first few of some names.
pub fn listed(names: &[String]) -> String {
    wording::listed(names, 6)
}
