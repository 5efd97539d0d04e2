//! What a column holds, judged by a sample of its cells.

use std::collections::HashSet;

use super::unit::{Unit, is_unit};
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
        let (mut words, mut foreign) = (HashSet::new(), Vec::new());
        for cell in others {
            let quantity = Quantity::parse(cell);
            match quantity.and_then(|quantity| unit.value(quantity)) {
                Some(number) => numbers.push(number),
                None => {
                    words.insert(cell);
                    foreign.extend(
                        quantity.filter(|it| is_unit(it.suffix) || cell.contains(['.', ','])),
                    );
                }
            }
        }
        // Many numbers in a few units that do not convert, such as `CR` and `DR`, are no labels.
        let amounts =
            count_distinct(foreign.iter().map(|it| it.number).chain(numbers.iter().copied()));
        let units = foreign.iter().map(|it| it.suffix).collect::<HashSet<_>>().len();
        let has_mixed_units = prevails(numbers.len() + foreign.len())
            && amounts >= CONTINUOUS
            && NUMBERS_PER_WORD * units <= amounts;
        let distinct = count_distinct(numbers.iter().copied());
        let is_varied = distinct >= VARIED || distinct > 2 && 2 * distinct > filled;
        let are_measured = 2 * numbers.len() > filled && numbers.iter().any(|it| it.fract() != 0.0);
        let has_few_words = NUMBERS_PER_WORD * (words.len() + dates) <= distinct;
        if is_varied && prevails(numbers.len())
            || distinct >= CONTINUOUS && (has_few_words || are_measured)
            || has_mixed_units
        {
            Self::Number
        } else if cells.is_empty() {
            Self::Empty
        } else {
            Self::Text
        }
    }
}

fn count_distinct(numbers: impl Iterator<Item = f64>) -> usize {
    numbers.map(f64::to_bits).collect::<HashSet<_>>().len()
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
