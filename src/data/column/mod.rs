//! One column of a table, read as numbers, dates or levels.

mod dates;
mod ids;
mod kind;
mod numbers;
#[cfg(test)]
mod tests;
mod unit;

pub use self::kind::Kind;
pub(super) use self::numbers::Numbers;
pub(super) use self::unit::Unit;
use super::missing::{is_marker, is_quantity_marker};
use super::{Levels, Table};
use crate::{Error, Finding};

/// A column is judged by this many cells, spread evenly.
const SAMPLE: usize = 2000;
/// An error names this many of a column's faulty cells, and counts the rest.
const FAULTS_NAMED: usize = 5;

/// A view of one column of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    table: &'a Table,
    index: usize,
    /// Markers of a missing value in this column alone.
    markers: &'a [String],
    /// The unit to give its numbers in, if not its own commonest.
    unit: Option<&'a str>,
}

impl Table {
    /// The columns, from the left.
    pub fn columns(
        &self,
    ) -> impl ExactSizeIterator<Item = Column<'_>> + DoubleEndedIterator + Clone {
        (0..self.names.len()).map(|index| Column::new(self, index))
    }

    /// The column of this name. Failing an exact match, case and spacing are ignored, and an
    /// underscore counts as a space.
    pub fn column(&self, name: &str) -> Option<Column<'_>> {
        self.place(name).map(|index| Column::new(self, index))
    }

    /// The column of this name, or an error that lists the columns that there are.
    pub fn require(&self, name: &str) -> Result<Column<'_>, Error> {
        Ok(Column::new(self, self.place(name).ok_or_else(|| self.no_column(name))?))
    }
}

impl<'a> Column<'a> {
    fn new(table: &'a Table, index: usize) -> Self {
        Self { table, index, markers: &[], unit: None }
    }

    /// The same column, in which these cells too are gaps.
    pub fn with_markers(self, markers: &'a [String]) -> Self {
        Self { markers, ..self }
    }

    /// The same column, with its numbers converted to a unit that [`Column::unit`] gave.
    pub(crate) fn in_unit(self, unit: Option<&'a str>) -> Self {
        Self { unit, ..self }
    }

    /// The unit that is written beside the numbers, and that they are given in.
    pub(crate) fn unit(self) -> Option<&'a str> {
        let own = || Some(Unit::of(self.sample()).name).filter(|name| !name.is_empty());
        self.unit.or_else(|| self.is_numeric().then(own)?)
    }

    /// The name in the header, or `c1`, `c2`.. where there is none.
    pub fn name(self) -> &'a str {
        &self.table.names[self.index]
    }

    /// The column's place in its table, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// One cell as it was written, without the spaces around it.
    pub fn cell(self, row: usize) -> &'a str {
        self.table.cells[self.index].get(row)
    }

    /// Every cell, from the top.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.table.rows()).map(move |row| self.cell(row))
    }

    /// One cell, or nothing where it is a gap: blank, `NA`, `?` and the like.
    pub fn value(self, row: usize) -> Option<&'a str> {
        Some(self.cell(row)).filter(|cell| !self.is_gap(cell))
    }

    /// The first row that has no name, in a column of names. `NA` is one beside `MA` or `EU`.
    pub(crate) fn first_unnamed(self) -> Option<usize> {
        let is_code =
            |cell: &str| cell.len() == 2 && cell.bytes().all(|it| it.is_ascii_uppercase());
        let has_codes = self.cells().any(|cell| is_code(cell) && !is_marker(cell));
        self.cells().position(|cell| self.is_gap(cell) && !(has_codes && is_code(cell)))
    }

    /// How many cells have no value.
    pub fn gaps(self) -> usize {
        let is_gap = if self.kind() == Kind::Text { Self::is_gap } else { Self::is_quantity_gap };
        self.cells().filter(|cell| is_gap(self, cell)).count()
    }

    /// Whether a cell has no value. Words that the user declared to be text are taken as written, so
    /// that `NA` can be Namibia.
    pub(crate) fn is_gap(self, cell: &str) -> bool {
        let is_literal = || self.is_declared_text() && self.content() != Kind::Number;
        cell.is_empty() || self.is_declared_gap(cell) || is_marker(cell) && !is_literal()
    }

    fn is_quantity_gap(self, cell: &str) -> bool {
        is_quantity_marker(cell) || self.is_declared_gap(cell)
    }

    fn declared_markers(self) -> impl Iterator<Item = &'a String> {
        self.table.options.missing.iter().chain(self.markers)
    }

    fn is_declared_gap(self, cell: &str) -> bool {
        self.declared_markers().any(|marker| marker.eq_ignore_ascii_case(cell))
    }

    fn is_declared_text(self) -> bool {
        self.table.text_columns.contains(&self.index)
    }

    /// What the column holds. Numbers are [`Kind::Text`] if the reader was told so, or if they have
    /// leading zeros, as postcodes do.
    pub fn kind(self) -> Kind {
        *self.table.kinds[self.index].meant.get_or_init(|| match self.content() {
            _ if self.is_declared_text() => Kind::Text,
            Kind::Number if kind::are_codes(self.cells()) => Kind::Text,
            kind => kind,
        })
    }

    /// Whether the cells are numbers, though leading zeros may make them codes.
    pub(crate) fn is_numeric(self) -> bool {
        self.content() == Kind::Number && !self.is_declared_text()
    }

    /// What the cells look like.
    fn content(self) -> Kind {
        *self.table.kinds[self.index].written.get_or_init(|| match Kind::of(self.sample()) {
            Kind::Number if self.holds_serial_dates() => Kind::Date,
            kind => kind,
        })
    }

    /// Filled cells from the whole length of the column.
    fn sample(self) -> impl Iterator<Item = &'a str> + Clone {
        let is_filled = move |cell: &&str| !is_marker(cell) && !self.is_declared_gap(cell);
        // A sparse column is searched row by row, lest its few values be missed.
        let rows = self.table.rows();
        let spread = move |stride| {
            (0..rows).step_by(stride).map(move |row| self.cell(row)).filter(is_filled)
        };
        let stride = rows.div_ceil(SAMPLE).max(1);
        let filled = spread(if 2 * spread(stride).count() >= SAMPLE { stride } else { 1 });
        filled.clone().step_by(filled.count().div_ceil(SAMPLE).max(1))
    }

    /// An error about one of this column's cells, which gives its line.
    pub fn error(self, row: usize, message: impl AsRef<str>) -> Error {
        self.fault(row, message).into()
    }

    fn fault(self, row: usize, message: impl AsRef<str>) -> Finding {
        Finding::new(format!("column \"{}\": {}", self.name(), message.as_ref()))
            .located(self.table.name(), Some(self.table.line(row)))
    }

    /// A fault for the first of `rows` with each spelling, up to a limit.
    fn faults(self, rows: &[usize], fault: impl Fn(usize) -> Finding) -> Vec<Finding> {
        let mut named: Vec<usize> = Vec::new();
        let mut rest = Vec::new();
        for &row in rows {
            if named.iter().all(|&earlier| self.cell(earlier) != self.cell(row)) {
                if named.len() < FAULTS_NAMED { &mut named } else { &mut rest }.push(row);
            }
        }
        let more = rest
            .first()
            .map(|&row| self.fault(row, format!("{} more such cells from here on", rest.len())));
        named.into_iter().map(fault).chain(more).collect()
    }

    /// The cells as levels. `Yes`, `yes` and ` YES` are one level.
    pub fn levels(self) -> Levels {
        Levels::of((0..self.table.rows()).map(|row| self.value(row)))
    }
}
