//! A column's cells as dates.

use jiff::civil::DateTime;

use super::Column;
use super::kind::CELLS_PER_TYPO;
use crate::data::date::{DateFault, Dates, Moment};
use crate::data::fold;
use crate::{Error, Setting};

/// Words that call a column one of dates.
const DATE_NAMES: [&str; 5] = ["date", "datetime", "ds", "datum", "fecha"];

impl Column<'_> {
    /// The cells as dates and times. Years (`2013`) and `20130815` count as dates here.
    ///
    /// Times with offsets from UTC are moved to the first one's, so that they keep their order.
    pub fn dates(self) -> Result<Vec<Option<DateTime>>, Error> {
        let moments = self.read_dates()?.moments;
        let varies = |first: &&Moment| {
            moments.iter().flatten().any(|it| it.clock.time() != first.clock.time())
        };
        // Readings that are all at one time of day stay as written, so that no day shifts.
        let offset = moments.iter().flatten().next().filter(varies).and_then(|first| first.offset);
        Ok(moments.iter().map(|moment| moment.map(|it| it.at_offset(offset).clock)).collect())
    }

    /// The cells as times in UTC. A time with no offset is taken to be in UTC already.
    pub fn utc_dates(self) -> Result<Vec<Option<DateTime>>, Error> {
        let moments = self.read_dates()?.moments;
        Ok(moments.iter().map(|moment| moment.map(|it| it.at_offset(Some(0)).clock)).collect())
    }

    pub(in crate::data) fn read_dates(self) -> Result<Dates, Error> {
        let fault = |row, what: &str| self.fault(row, format!("\"{}\" is {what}", self.cell(row)));
        self.infer_dates().map_err(|failure| match failure {
            DateFault::Unreadable(rows) => {
                let fault = |row| fault(row, "not a date like the rest").advising("correct it");
                Error::of_faults(self.faults(&rows, fault))
            }
            DateFault::Ambiguous(row, readings) => {
                let offer = |fault: Error, (order, date): (_, jiff::civil::Date)| {
                    fault.offering(
                        Setting::Dates,
                        order,
                        format!("for {}", date.strftime("%-d %B %Y")),
                    )
                };
                readings.into_iter().fold(fault(row, "ambiguous").into(), offer)
            }
        })
    }

    fn infer_dates(self) -> Result<Dates, DateFault> {
        if self.holds_serial_dates() {
            let moments = self.cells().map(Moment::from_serial).collect();
            return Ok(Dates { moments, is_regular: false, assumption: None });
        }
        let cells = self.cells().map(|cell| Some(cell).filter(|cell| !self.is_quantity_gap(cell)));
        Dates::read(cells, self.table.options.dates, self.name())
    }

    /// Whether this is a spreadsheet's column of dates, saved without its format.
    pub(super) fn holds_serial_dates(self) -> bool {
        let is_day = |cell| Moment::from_serial(cell).is_some() || self.is_quantity_gap(cell);
        let name = fold(self.name());
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).collect();
        // "Sales to date" are not dates.
        let is_named = words.iter().any(|word| DATE_NAMES.contains(word)) && !words.contains(&"to");
        is_named && self.cells().all(is_day)
    }

    /// Whether the cells are dates that look like numbers, such as `202401` or `20240131`.
    pub(in crate::data) fn holds_compact_dates(self) -> bool {
        let is_long = |cell: &str| cell.len() > 4;
        let are_dates = || match self.infer_dates() {
            Ok(dates) => dates.is_regular || dates.assumption.is_none(),
            Err(DateFault::Unreadable(rows)) => 2 * CELLS_PER_TYPO * rows.len() < self.table.rows(),
            Err(DateFault::Ambiguous(..)) => !self.cells().any(|cell| cell.contains('.')),
        };
        self.is_numeric()
            && self.cells().any(is_long)
            && self.cells().all(|cell| is_long(cell) || self.is_quantity_gap(cell))
            && are_dates()
    }
}
