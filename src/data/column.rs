//! One column of a table, read as numbers, dates or levels.

use jiff::civil::DateTime;

use super::date::{DateFault, Dates, Moment, is_date};
use super::{DecimalMark, Levels, Table, fold, parse_number};
use crate::Error;
use crate::Setting;

/// Spellings of "no value" in any column, ignoring case.
const GAPS: [&str; 8] = ["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"];
/// Spellings that mean "no value" among numbers or dates, but may be a level among words.
const QUANTITY_GAPS: [&str; 8] = ["-", "--", "–", "—", ".", "none", "nat", "missing"];
/// Words that call a column one of dates.
const DATE_NAMES: [&str; 5] = ["date", "datetime", "ds", "datum", "fecha"];
/// A column is judged by this many cells, spread evenly.
const SAMPLE: usize = 2000;
/// A column of quantities may have one typo in this many cells. With more, it is text.
const CELLS_PER_TYPO: usize = 10;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers, perhaps with a few typos, which [`Column::numbers`] reports.
    Number,
    /// Dates or times, perhaps with a few typos, which [`Column::dates`] reports.
    Date,
    /// Anything else.
    Text,
    /// Nothing but gaps.
    Empty,
}

impl Kind {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut numbers, mut dates, mut words, mut dashes) = (0, 0, 0, 0);
        for cell in cells.filter(|cell| !is_gap(cell)) {
            if parse_number(cell).is_some() {
                numbers += 1;
            } else if is_date(cell) {
                dates += 1;
            } else if is_quantity_gap(cell) {
                dashes += 1;
            } else {
                words += 1;
            }
        }
        let filled: usize = numbers + dates + words;
        let prevails =
            |count| 2 * count > filled && filled - count <= filled.div_ceil(CELLS_PER_TYPO);
        if prevails(numbers) {
            Self::Number
        } else if prevails(dates) {
            Self::Date
        } else if filled + dashes > 0 {
            Self::Text
        } else {
            Self::Empty
        }
    }
}

fn is_gap(cell: &str) -> bool {
    GAPS.iter().any(|gap| cell.eq_ignore_ascii_case(gap))
}

fn is_quantity_gap(cell: &str) -> bool {
    is_gap(cell) || QUANTITY_GAPS.iter().any(|gap| cell.eq_ignore_ascii_case(gap))
}

/// A view of one column of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub(super) table: &'a Table,
    pub(super) index: usize,
}

impl<'a> Column<'a> {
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
        Some(self.cell(row)).filter(|cell| !is_gap(cell))
    }

    /// How many cells have no value.
    pub fn gaps(self) -> usize {
        let is_gap = if self.kind() == Kind::Text { is_gap } else { is_quantity_gap };
        self.cells().filter(|cell| is_gap(cell)).count()
    }

    /// What the column holds, or [`Kind::Text`] if the reader was told so.
    pub fn kind(self) -> Kind {
        if self.table.options.text_columns.iter().any(|name| fold(name) == fold(self.name())) {
            return Kind::Text;
        }
        let filled = self.cells().filter(|cell| !is_gap(cell));
        match Kind::of(filled.clone().step_by(filled.count().div_ceil(SAMPLE).max(1))) {
            Kind::Number if self.holds_serial_dates() => Kind::Date,
            kind => kind,
        }
    }

    /// Whether this is a spreadsheet's column of dates, saved without its format.
    fn holds_serial_dates(self) -> bool {
        let is_day = |cell| Moment::from_serial(cell).is_some() || is_quantity_gap(cell);
        let name = fold(self.name());
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).collect();
        // "Sales to date" are not dates.
        let is_named = words.iter().any(|word| DATE_NAMES.contains(word)) && !words.contains(&"to");
        is_named && self.cells().all(is_day)
    }

    /// An error about one of this column's cells, which gives its line.
    pub fn error(self, row: usize, message: impl AsRef<str>) -> Error {
        let message = format!("column \"{}\": {}", self.name(), message.as_ref());
        Error::at(self.table.name(), self.table.line(row), message)
    }

    /// The cells as numbers, with NaN for gaps.
    pub fn numbers(self) -> Result<Vec<f64>, Error> {
        self.readings()?.collect()
    }

    /// Each cell's number or fault, for a reader that can go on past a typo.
    pub(super) fn readings(self) -> Result<impl Iterator<Item = Result<f64, Error>>, Error> {
        let mark = self.decimal_mark()?;
        Ok(self.cells().enumerate().map(move |(row, cell)| match mark.parse(cell) {
            Some(number) => Ok(number),
            None if is_quantity_gap(cell) => Ok(f64::NAN),
            None => Err(self.not_a_number(row, cell)),
        }))
    }

    fn not_a_number(self, row: usize, cell: &str) -> Error {
        if parse_number(cell).is_some() {
            let fault = format!("\"{cell}\" has another decimal mark than the rest");
            return self.error(row, fault).advising("correct it");
        }
        let fault = self.error(row, format!("\"{cell}\" is not a number")).advising("correct it");
        fault.offering(Setting::Text, self.name(), "if the column holds labels")
    }

    fn decimal_mark(self) -> Result<DecimalMark, Error> {
        let table = self.table;
        if let Some(mark) = table.options.decimal {
            return Ok(mark);
        }
        let has_comma = table.cells[self.index].contains(',');
        if !has_comma && table.usual_mark == Some(DecimalMark::Point) {
            return Ok(DecimalMark::Point);
        }
        if let Some(mark) = DecimalMark::needed_by(self.cells()).or(table.usual_mark) {
            return Ok(mark);
        }
        let readings =
            |cell| Some((DecimalMark::Point.parse(cell)?, DecimalMark::Comma.parse(cell)?));
        let doubt = self.cells().enumerate().find_map(|(row, cell)| {
            readings(cell).filter(|(point, comma)| point != comma).map(|both| (row, cell, both))
        });
        match doubt {
            Some((row, cell, (point, comma))) if has_comma || table.semicolons => Err(self
                .error(row, format!("\"{cell}\" is ambiguous"))
                .offering(Setting::Decimal, DecimalMark::Point, format!("for {point}"))
                .offering(Setting::Decimal, DecimalMark::Comma, format!("for {comma}"))),
            _ => Ok(DecimalMark::Point),
        }
    }

    /// Whether the cells are numbers, though they may stand for labels.
    pub(crate) fn is_numeric(self) -> bool {
        self.kind() == Kind::Number
    }

    /// Whether the cells are dates that look like numbers, such as `202401` or `20240131`.
    pub(super) fn holds_compact_dates(self) -> bool {
        self.is_numeric()
            && self.cells().any(|cell| cell.len() > 4)
            && !self.cells().any(|cell| (1..=4).contains(&cell.len()) && !is_quantity_gap(cell))
            && match self.infer_dates() {
                Err(DateFault::Unreadable(rows)) => {
                    rows.len() * 2 * CELLS_PER_TYPO < self.cells().len()
                }
                Ok(dates) => dates.is_regular || dates.assumption.is_none(),
                Err(DateFault::Ambiguous(..)) => self.cells().all(|cell| !cell.contains('.')),
            }
    }

    /// The cells as dates and times. Years (`2013`) and `20130815` count as dates here.
    ///
    /// Times with offsets from UTC are moved to the first one's, so that they keep their order.
    pub fn dates(self) -> Result<Vec<Option<DateTime>>, Error> {
        let moments = self.read_dates()?.moments;
        let first = moments.iter().flatten().next();
        // Readings that are all at one time of day stay as written, so that no day shifts.
        let offset = first
            .filter(|first| {
                moments.iter().flatten().any(|it| it.clock.time() != first.clock.time())
            })
            .and_then(|first| first.offset);
        Ok(moments.iter().map(|moment| moment.map(|it| it.at_offset(offset).clock)).collect())
    }

    pub(super) fn read_dates(self) -> Result<Dates, Error> {
        self.infer_dates().map_err(|fault| match fault {
            DateFault::Unreadable(rows) => {
                let message = format!("\"{}\" is not a date like the rest", self.cell(rows[0]));
                self.error(rows[0], message).advising("correct it")
            }
            DateFault::Ambiguous(row, readings) => {
                let fault = self.error(row, format!("\"{}\" is ambiguous", self.cell(row)));
                readings.into_iter().fold(fault, |fault, (order, date)| {
                    fault.offering(
                        Setting::Dates,
                        order,
                        format!("for {}", date.strftime("%-d %B %Y")),
                    )
                })
            }
        })
    }

    fn infer_dates(self) -> Result<Dates, DateFault> {
        if self.holds_serial_dates() {
            let moments = self.cells().map(Moment::from_serial).collect();
            return Ok(Dates { moments, is_regular: false, assumption: None });
        }
        let cells = self.cells().map(|cell| Some(cell).filter(|cell| !is_quantity_gap(cell)));
        Dates::read(cells, self.table.options.dates, self.name())
    }

    /// The cells as levels. `Yes`, `yes` and ` YES` are one level.
    pub fn levels(self) -> Levels {
        Levels::of((0..self.table.rows()).map(|row| self.value(row)))
    }
}
