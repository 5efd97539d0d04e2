//! Finding the header among a file's first records.
//!
//! The evidence is the columns of numbers and dates. A row that holds words over them is a heading.

use std::collections::HashSet;

use super::records::{Record, later_half, mode};
use crate::data::column::Unit;
use crate::data::date::YEARS;
use crate::data::missing::is_quantity_marker;
use crate::data::number::Quantity;
use crate::data::{Kind, fold, parse_number};

/// A title runs to this many lines at most, unless a header follows it.
const MAX_TITLE: usize = 12;
/// A survey's export has three rows of headings, and a pivot table up to four.
const MAX_HEADINGS: usize = 4;

/// The top of a table.
pub(super) struct Header {
    /// The number of records above it.
    pub title: usize,
    /// The number of its records: none, one of names, or more with units or groups.
    pub rows: usize,
    pub names: Vec<String>,
}

impl Header {
    /// Finds the header of a sample, unless that is empty. `declared` is whether there is one.
    pub fn find(
        sample: &[Record],
        declared: Option<bool>,
        keeps_places: bool,
        may_name_rows: bool,
    ) -> Option<Self> {
        let mut title = title_length(sample, keeps_places);
        let (first, below) = sample.get(title..)?.split_first()?;
        if declared != Some(false) && may_name_rows {
            let lacks_corner = |&at: &usize| lacks_corner(&sample[at], &sample[at + 1..]);
            if let Some(at) = (title.saturating_sub(1)..=title).find(lacks_corner) {
                let names = [""].into_iter().chain(&sample[at].cells).map(String::from).collect();
                return Some(Self { title: at, rows: 1, names });
            }
        }
        let width = first.cells.len();
        let body = Body::new(&below[(below.len() / 2).min(MAX_HEADINGS - 1)..], width);
        let above =
            title.checked_sub(1).map(|at| &sample[at]).filter(|it| it.line + 1 == first.line);
        // pandas writes a pivot table's corner blank, and the name of its index in a row of its own.
        let is_pivot = above.is_some_and(|above| above.cell(0).is_empty());
        if !declared.unwrap_or_else(|| is_header(first, below)) {
            return Some(Self { title, rows: 0, names: vec![String::new(); width] });
        }

        let cells =
            |record: &Record| Vec::from_iter((0..width).map(|at| record.cell(at).to_owned()));
        let mut header = Self { title, rows: 1, names: cells(first) };
        // Names that repeat stand under the names of their groups.
        if let Some(groups) = above.filter(|it| it.extent() > 1 && !body.is_named_by(&header.names))
        {
            let names = joined(&cells(groups), &header.names);
            if body.is_named_by(&names) {
                title -= 1;
                header = Self { title, rows: 2, names };
            }
        }
        while let Some([next, rest @ ..]) = sample.get(title + header.rows..)
            && header.rows < MAX_HEADINGS
            && !rest.is_empty()
        {
            let is_named = body.is_named_by(&header.names);
            let names_index = (is_pivot || header.rows > 1 && first.cell(0).is_empty())
                && 2 * next.extent() <= width
                && body.is_foreign(next);
            if names_index {
                header.names.splice(..next.extent(), cells(next).drain(..next.extent()));
            } else if !is_named && body.is_subheading(next, &header.names, rest) {
                let own = cells(next).into_iter().zip(&header.names);
                let own = Vec::from_iter(
                    own.map(|(own, top)| if own.is_empty() { top.clone() } else { own }),
                );
                header.names =
                    if body.is_named_by(&own) { own } else { joined(&header.names, &cells(next)) };
            } else if !body.is_annotation(next) {
                break;
            }
            header.rows += 1;
        }
        Some(header)
    }
}

/// Each name after its group's. A group's name may stand only over its first column.
fn joined(groups: &[String], names: &[String]) -> Vec<String> {
    let mut group = "";
    let mut joined = Vec::new();
    for (top, name) in groups.iter().zip(names) {
        group = if top.is_empty() && !name.is_empty() { group } else { top };
        joined.push(if group == name {
            name.clone()
        } else {
            format!("{group} {name}").trim().into()
        });
    }
    joined
}

/// How many records come before the first that spans the table.
fn title_length(sample: &[Record], keeps_places: bool) -> usize {
    let usual = mode(later_half(sample).iter().map(Record::extent).filter(|&extent| extent > 0));
    let spans = |at: &usize| {
        let extent = sample[*at].extent();
        extent == usual || keeps_places && extent > usual
    };
    let heads = |at: usize| {
        let body = Body::new(later_half(&sample[at + 1..]), sample[at].extent());
        !body.typed.is_empty() && body.words(&sample[at]) == body.typed.len()
    };
    let first = (0..sample.len()).find(spans).filter(|&at| at <= MAX_TITLE || heads(at));
    let first = first.unwrap_or(0);
    // A preamble can be as wide as the table. Then the real header follows it, after a blank line
    // or a comment, and all that is above it would make a poor row.
    let is_comment = |at: usize| sample[at].cell(0).starts_with('#') && sample[at].cell(0) != "#";
    let restarts = |&at: &usize| {
        let is_apart = sample[at].line > sample[at - 1].line + 1 || is_comment(at - 1);
        let is_preamble = |above: &Record| is_header(above, &sample[at + 1..]);
        is_apart && spans(&at) && heads(at) && sample[first + 1..at].iter().all(is_preamble)
    };
    (first + 1..sample.len()).take(4 * MAX_TITLE).rev().find(restarts).unwrap_or(first)
}

/// Whether `names` has a name for each column but the first, which names the rows.
fn lacks_corner(names: &Record, rows: &[Record]) -> bool {
    let width = names.cells.len() + 1;
    let shifted =
        Record { line: names.line, cells: [""].into_iter().chain(&names.cells).collect() };
    let row_names: HashSet<&str> = rows.iter().map(|row| row.cell(0)).collect();
    rows.iter().all(|row| row.cells.len() == width)
        && rows.iter().any(|row| row.extent() == width)
        && row_names.len() == rows.len()
        && rows[0].line == names.line + 1
        && !names.cell(0).starts_with('#')
        && (rows.len() == 1 || !is_header(&rows[0], &rows[1..]))
        && shifted.cells.iter().skip(1).all(|name| parse_number(name).is_none())
}

/// Whether `first` names the columns of the rows `below` it, or is one of them.
fn is_header(first: &Record, below: &[Record]) -> bool {
    let width = first.extent();
    let body = Body::new(below, width);
    if body.words(first) > 0 {
        return true;
    }
    if body.typed.is_empty() {
        let is_repeat = |row: &Record| row.cells.iter().eq(first.cells.iter());
        return below.iter().any(is_repeat)
            || 2 * (0..width).filter(|&index| body.recurs(first, index)).count() <= width;
    }
    // Columns may be named by numbers that count, such as years, which their cells never hold.
    let numbers: Vec<f64> =
        body.typed.iter().filter_map(|it| parse_number(first.cell(it.index))).collect();
    let counts_by =
        |step: f64| numbers.array_windows().all(|&[number, next]| next == number + step);
    let is_year = |cell: &str| cell.parse().is_ok_and(|year| YEARS.contains(&year));
    let years_in =
        |row: &Record| body.typed.iter().filter(|it| is_year(row.cell(it.index))).count();
    // Two years are enough, in either order, if what stands under them is no years.
    let are_years = numbers.len() >= 2
        && years_in(first) == numbers.len()
        && (counts_by(1.0) || counts_by(-1.0))
        && 2 * below.iter().map(years_in).sum::<usize>() < below.len() * numbers.len();
    let count_up =
        numbers.len() >= 3 && counts_by(1.0) && (numbers[0] > 1000.0 || numbers[0] == 0.0);
    (are_years || count_up) && !body.typed.iter().any(|it| body.recurs(first, it.index))
}

/// A column of numbers or dates.
pub(super) struct Typed<'a> {
    pub index: usize,
    kind: Kind,
    unit: Unit<'a>,
}

impl Typed<'_> {
    /// Whether `cell` could be one of the column's values.
    pub fn holds(&self, cell: &str) -> bool {
        let in_unit = || Quantity::parse(cell).and_then(|it| self.unit.value(it)).is_some();
        Kind::of([cell].into_iter()) == self.kind || self.kind == Kind::Number && in_unit()
    }
}

/// Some rows of data, which other records are compared with.
pub(super) struct Body<'a> {
    rows: &'a [Record],
    pub typed: Vec<Typed<'a>>,
}

impl<'a> Body<'a> {
    pub fn new(rows: &'a [Record], width: usize) -> Self {
        let typed = (0..width).filter_map(|index| {
            let cells = rows.iter().map(|row| row.cell(index));
            let kind = Kind::of(cells.clone());
            matches!(kind, Kind::Number | Kind::Date).then(|| Typed {
                index,
                kind,
                unit: Unit::of(cells),
            })
        });
        Self { rows, typed: typed.collect() }
    }

    /// The number of a record's cells that stand over numbers or dates, and are something else.
    fn words(&self, record: &Record) -> usize {
        let is_word = |it: &&Typed| {
            let cell = record.cell(it.index);
            !is_quantity_marker(cell) && !it.holds(cell)
        };
        self.typed.iter().filter(is_word).count()
    }

    fn recurs(&self, record: &Record, index: usize) -> bool {
        let cell = fold(record.cell(index));
        self.rows.iter().any(|row| row.line != record.line && fold(row.cell(index)) == cell)
    }

    /// Whether no cell of a record looks like its column's.
    fn is_foreign(&self, record: &Record) -> bool {
        let is_blank = |index: usize| is_quantity_marker(record.cell(index));
        !self.typed.iter().any(|it| it.holds(record.cell(it.index)))
            && (0..record.extent()).all(|index| is_blank(index) || !self.recurs(record, index))
    }

    /// Whether each column that has data, but perhaps the first, has a name of its own.
    fn is_named_by(&self, names: &[String]) -> bool {
        let mut seen = HashSet::new();
        let is_filled = |&at: &usize| {
            2 * self.rows.iter().filter(|row| !row.cell(at).is_empty()).count() > self.rows.len()
        };
        (0..names.len())
            .filter(is_filled)
            .all(|at| (at == 0 || !names[at].is_empty()) && seen.insert(&names[at]))
    }

    /// Whether a record holds the names that the `names` above it lack.
    fn is_subheading(&self, record: &Record, names: &[String], below: &[Record]) -> bool {
        let repeats_name = |(name, cell): (&String, &str)| !name.is_empty() && name == cell.trim();
        let has_words = self.words(record) > 0 || record.cell(0).is_empty() && record.extent() > 1;
        !self.typed.is_empty() && self.is_foreign(record) && has_words
            || names.iter().zip(&record.cells).any(repeats_name) && !self.recurs(record, 0)
            || names[0].is_empty() && self.typed.len() > 2 && is_header(record, below)
    }

    /// Whether a record holds units, questions or other notes on the columns. One word among
    /// numbers may be a typo, which must be reported, so it needs more to show for it.
    fn is_annotation(&self, record: &Record) -> bool {
        let mut filled = record.cells.iter().map(str::trim).filter(|cell| !cell.is_empty());
        let is_alone = record.cells.len() > 1 && filled.clone().count() == 1;
        let has_digit = self
            .typed
            .iter()
            .any(|it| record.cell(it.index).contains(|c: char| c.is_ascii_digit()));
        self.is_foreign(record)
            && match self.words(record) {
                0 => false,
                1 => {
                    filled.any(|cell| cell.starts_with(['(', '[', '{']))
                        || !has_digit && (is_alone || self.typed.len() > 1)
                }
                _ => true,
            }
    }
}
