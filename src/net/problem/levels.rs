//! Putting levels in order, and finding them again in another table.

use std::collections::HashMap;

use crate::data::{Column, fold, parse_number};

/// What two spellings of one level share: `Yes` and `yes`, or `1` and `1.0`.
pub fn key(level: &str) -> String {
    let is_plain = |c: char| c.is_ascii_digit() || matches!(c, '.' | '-');
    // Only zeros after the point are dropped, so that the labels 007 and 7, or 1.1 and 1.10, differ.
    match level.split_once('.') {
        Some((whole, zeros)) if level.chars().all(is_plain) && zeros.chars().all(|c| c == '0') => {
            whole.to_owned()
        }
        _ => fold(level),
    }
}

/// A column's distinct levels, by value if all are numbers and otherwise by the alphabet.
pub fn sorted(column: Column) -> Vec<String> {
    let mut names = column.levels().names;
    names.sort_by_cached_key(|name| key(name));
    names.dedup_by_key(|name| key(name));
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
    let index: HashMap<String, usize> = levels.iter().map(|level| key(level)).zip(0..).collect();
    let own = column.levels();
    let look_up =
        |name: &String| index.get(&key(name)).map_or(Found::Unseen, |&at| Found::Level(at));
    let places: Vec<Found> = own.names.iter().map(look_up).collect();
    let found: Vec<Found> = own
        .codes
        .iter()
        .map(|code| code.map_or(Found::Gap, |code| places[code as usize]))
        .collect();
    let unseen = own.names.iter().zip(&places).filter(|(_, place)| **place == Found::Unseen);
    let unseen: Vec<_> = unseen.map(|(name, _)| format!("\"{name}\"")).collect();
    let rows = found.iter().filter(|&&found| found == Found::Unseen).count();
    let sentence = (rows > 0).then(|| {
        format!(
            "Column \"{}\" has {} unseen in training ({}) in {}",
            column.name(),
            counted(unseen.len(), "level"),
            listed(&unseen),
            counted(rows, "row")
        )
    });
    (found, sentence)
}

/// `1 row`, `12 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names.
pub fn listed(names: &[String]) -> String {
    const SHOWN: usize = 6;
    match names.split_at_checked(SHOWN) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
