//! Dates and times as people write them: `2013-08-15 14:00`, `15/08/13`, `Aug 15, 2013`, `2013Q3`.
//!
//! A cell is split into a day and a time of day (`clock`). A day may have several readings (`day`),
//! and the whole column chooses among them (`infer`).

mod clock;
mod day;
mod infer;
#[cfg(test)]
mod tests;
mod words;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

pub(super) use self::clock::time_of_day;
use self::day::{Day, Format};
pub(super) use self::infer::{DateFault, Dates};
use super::parse_number;

/// Whole numbers in this range may be years.
pub(super) const YEARS: std::ops::Range<i64> = 1700..2200;

/// The order of the fields in a date such as `03/04/24`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    /// `03/04/24` is the third of April.
    DayFirst,
    /// `03/04/24` is the fourth of March, and so is `Mar 04`.
    MonthFirst,
    /// `03/04/24` is the 24th of April 2003.
    YearFirst,
    /// `Mar 04` is March 2004.
    MonthYear,
}

/// Reads one date, if it can mean only one day. A month, quarter, week or year is its first day.
pub fn parse_date(text: &str) -> Option<DateTime> {
    let dates = Dates::read([Some(text.trim())].into_iter(), None, "").ok()?;
    dates.moments[0].map(|moment| moment.clock)
}

/// Whether a cell can be nothing but a date. `2019-20` and `3-4` can be dates, but may be labels.
pub(super) fn is_date(text: &str) -> bool {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let day = clock::split(text).and_then(|(day, _)| Day::parse(day));
    day.is_some_and(|day| Format::unmistakable(&day).any(|format| day.date(format).is_some()))
}

/// A reading of the local clock, with its offset from UTC in minutes where one was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Moment {
    pub clock: DateTime,
    pub offset: Option<i16>,
}

impl Moment {
    /// Reads a spreadsheet's serial date, a count of days, if it falls from 1970 to 2063.
    pub(super) fn from_serial(text: &str) -> Option<Self> {
        const DAY_ZERO: DateTime = Date::constant(1899, 12, 30).at(0, 0, 0, 0);
        let days = parse_number(text).filter(|days| (25_569.0..60_000.0).contains(days))?;
        let since = SignedDuration::from_mins((days * 24.0 * 60.0).round() as i64);
        Some(Self { clock: DAY_ZERO.checked_add(since).ok()?, offset: None })
    }

    /// The same instant on a clock with another offset, if both offsets are known.
    pub(super) fn at_offset(self, offset: Option<i16>) -> Self {
        let Some((from, to)) = self.offset.zip(offset) else { return self };
        let shift = SignedDuration::from_mins(i64::from(to - from));
        Self { clock: self.clock.saturating_add(shift), offset }
    }
}
