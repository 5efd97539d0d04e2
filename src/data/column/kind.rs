//! What a column holds, judged by a sample of its cells.

use std::collections::{HashMap, HashSet};

use crate::data::date::is_date;
use crate::data::missing::{is_marker, is_quantity_marker};
use crate::data::number::Quantity;

/// Numbers or dates may have one typo in this many cells, whatever the typos are.
pub(super) const CELLS_PER_TYPO: usize = 10;
/// With fewer distinct values, `<5` or `6 months` may as well be a label.
const VARIED: usize = 10;
/// With this many distinct numbers, a column would be useless as labels.
const CONTINUOUS: usize = 20;
/// Such a column may have one distinct word, such as `pending`, for this many distinct numbers.
const NUMBERS_PER_WORD: usize = 5;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers, perhaps with some cells that are not, which [`super::Column::numbers`] reports.
    Number,
    /// Dates or times, perhaps with a few typos, which [`super::Column::dates`] reports.
    Date,
    /// Anything else.
    Text,
    /// Nothing but gaps.
    Empty,
}

impl Kind {
    pub(in crate::data) fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let cells: Vec<&str> = cells.filter(|cell| !is_marker(cell)).collect();
        let (mut numbers, mut dates, mut others) = (Vec::new(), 0, Vec::new());
        for &cell in &cells {
            match Quantity::parse(cell).and_then(Quantity::plain) {
                Some(number) => numbers.push(number),
                None if is_date(cell) => dates += 1,
                None if is_quantity_marker(cell) => {}
                None => others.push(cell),
            }
        }
        let filled = numbers.len() + dates + others.len();
        let prevails =
            |count| 2 * count > filled && filled - count <= filled.div_ceil(CELLS_PER_TYPO);
        if prevails(numbers.len()) {
            return Self::Number;
        } else if prevails(dates) {
            return Self::Date;
        }

        let unit = Unit::of(cells.iter().copied());
        let mut words = HashSet::new();
        for cell in others {
            match Quantity::parse(cell).and_then(|quantity| unit.value(quantity)) {
                Some(number) => numbers.push(number),
                None => drop(words.insert(cell)),
            }
        }
        let distinct = numbers.iter().map(|number| number.to_bits()).collect::<HashSet<_>>().len();
        let is_varied = distinct >= VARIED || distinct > 2 && 2 * distinct > filled;
        let are_measured = 2 * numbers.len() > filled && numbers.iter().any(|it| it.fract() != 0.0);
        let has_few_words = NUMBERS_PER_WORD * (words.len() + dates) <= distinct;
        if is_varied && prevails(numbers.len())
            || distinct >= CONTINUOUS && (has_few_words || are_measured)
        {
            Self::Number
        } else if cells.is_empty() {
            Self::Empty
        } else {
            Self::Text
        }
    }
}

/// What the suffixes of a column's numbers mean.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::data) struct Unit<'a> {
    /// The unit that most cells have, which is dropped.
    name: &'a str,
    /// Whether some cell has a suffix such as `k`, beside which `m` is a million.
    has_magnitudes: bool,
}

impl<'a> Unit<'a> {
    pub(in crate::data) fn of(cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut counts, mut all, mut has_magnitudes) = (HashMap::new(), 0, false);
        for quantity in cells.filter_map(Quantity::parse) {
            all += 1;
            has_magnitudes |= quantity.magnified().is_some_and(|(_, is_sure)| is_sure);
            if is_unit(quantity.suffix) {
                *counts.entry(singular(quantity.suffix)).or_insert(0) += 1;
            }
        }
        let usual = counts.into_iter().find(|&(_, count)| 2 * count > all);
        Self { name: usual.map_or("", |(name, _)| name), has_magnitudes }
    }

    /// A quantity's value, unless its suffix is foreign to the column. A limit counts as a value.
    pub(in crate::data) fn value(self, quantity: Quantity) -> Option<f64> {
        if quantity.suffix.is_empty() {
            return Some(quantity.number);
        }
        let magnified = quantity.magnified().filter(|_| self.has_magnitudes);
        let in_unit = || (singular(quantity.suffix) == self.name).then_some(quantity.number);
        magnified.map(|(number, _)| number).or_else(in_unit)
    }
}

/// Whether a suffix may be a unit, and is not an ordinal's ending, a code's letter or a typo.
fn is_unit(suffix: &str) -> bool {
    let has_digit = suffix.trim_end_matches(['2', '3']).contains(|c: char| c.is_ascii_digit());
    match suffix.len() {
        0 | 1 => ["m", "g", "s", "h", "t", "x", "L", "V", "W"].contains(&suffix),
        _ => !has_digit && !["st", "nd", "rd", "th"].contains(&suffix),
    }
}

fn singular(unit: &str) -> &str {
    unit.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(unit)
}

/// Whether whole numbers are codes, which their leading zeros show. One stray `07` does not.
pub(super) fn are_codes<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    const FEWEST_PADDED: usize = 3;
    let is_digits = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = |cell: &&str| cell.len() > 1 && cell.starts_with('0') && is_digits(cell);
    let mut padded = HashSet::new();
    for cell in cells.clone() {
        if cell.contains(['.', ',']) && Quantity::parse(cell).is_some() {
            return false;
        }
        padded.extend(Some(cell).filter(|cell| padded.len() < FEWEST_PADDED && is_padded(cell)));
    }
    let Some(width) = padded.iter().map(|cell| cell.len()).min() else { return false };
    padded.len() == FEWEST_PADDED
        || cells.filter(|cell| !cell.is_empty() && is_digits(cell)).all(|cell| cell.len() >= width)
}
