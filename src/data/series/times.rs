//! Each row's time, from one column or from several: a year beside a week, a date beside an hour.

use jiff::SignedDuration;

use crate::data::date::{Moment, time_of_day};
use crate::data::{Column, Kind, Spellings, Table, fold};
use crate::{Error, Finding};

/// Each row's time, with nothing for a row that has none.
#[derive(Debug)]
pub(super) enum Times {
    Dates(Vec<Option<Moment>>),
    Numbers(Vec<Option<i64>>),
}

impl Times {
    /// Reads dates, or whole numbers. `202401` and `20240131` are dates; years stay numbers.
    pub fn read(column: Column, notices: &mut Vec<Finding>) -> Result<Self, Error> {
        if column.is_numeric() && !column.holds_compact_dates() {
            return Self::whole_numbers(column);
        }
        let dates = column.read_dates()?;
        let assumption = dates.assumption.map(|it| format!("\"{}\" {it}.", column.name()));
        notices.extend(assumption.map(Finding::new));
        Ok(Self::Dates(dates.moments))
    }

    fn whole_numbers(column: Column) -> Result<Self, Error> {
        let whole = |(row, number): (usize, f64)| match number {
            _ if number.is_nan() => Ok(None),
            _ if number.fract() == 0.0 && number.abs() < 1e15 => Ok(Some(number as i64)),
            _ => Err(column.error(row, format!("{number} is neither a date nor a whole number"))),
        };
        let numbers = column.numbers()?.into_iter().enumerate().map(whole);
        numbers.collect::<Result<_, _>>().map(Self::Numbers)
    }

    /// Reads a column with those that divide it, from the largest unit down.
    pub fn join(
        table: &Table,
        columns: &[Column],
        notices: &mut Vec<Finding>,
    ) -> Result<Self, Error> {
        // A year takes up to two more columns to make a day. What follows a day is its time.
        let parts = columns[1..].iter().take(if has_days(columns[0]) { 0 } else { 2 });
        let parts =
            parts.take_while(|it| !matches!(Part::of(**it), Some(Part::Hour | Part::Clock)));
        let (calendar, clocks) = columns.split_at(1 + parts.count());
        let mut times = match calendar {
            [only] => Self::read(*only, notices)?,
            _ => {
                let name = Vec::from_iter(calendar.iter().map(|it| it.name())).join(", ");
                let rows = (0..table.rows()).map(|row| (table.line(row), vec![day(calendar, row)]));
                let joined = Table::from_rows(table.name(), &[&name], rows);
                Self::Dates(joined.require(&name)?.read_dates()?.moments)
            }
        };
        let Self::Dates(moments) = &mut times else { return Ok(times) };
        for column in clocks {
            for (row, moment) in moments.iter_mut().enumerate() {
                let (Some(moment), cell) = (moment, column.cell(row)) else { continue };
                let hours = || cell.parse().ok().filter(|hour| (0..=24).contains(hour));
                let time = time_of_day(cell).or_else(|| hours().map(SignedDuration::from_hours));
                let fault = || column.error(row, format!("\"{cell}\" is not a time of day"));
                moment.clock = moment.clock.saturating_add(time.ok_or_else(fault)?);
            }
        }
        Ok(times)
    }

    pub fn is_known(&self, row: usize) -> bool {
        self.key(row).is_some()
    }

    /// A number that two rows share if they are for the same time.
    pub fn key(&self, row: usize) -> Option<i64> {
        match self {
            Self::Numbers(numbers) => numbers[row],
            Self::Dates(dates) => {
                let utc = dates[row]?.at_offset(Some(0)).clock;
                Some(utc.duration_since(Default::default()).as_millis() as i64)
            }
        }
    }
}

fn has_days(column: Column) -> bool {
    column.kind() == Kind::Date || column.holds_compact_dates()
}

fn distinct(column: Column) -> usize {
    Spellings::of(column.cells().map(Some)).counts.len()
}

/// The text of a row's day, such as `2024 W5`, or nothing if a part of it is missing.
fn day(columns: &[Column], row: usize) -> String {
    let part = |column: &Column| {
        let cell = column.value(row)?;
        let cell = cell.strip_suffix(".0").unwrap_or(cell);
        let is_bare = columns.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_digit());
        Some(match Part::of(*column) {
            Some(Part::Quarter) if is_bare => format!("Q{}", cell.trim_start_matches('0')),
            Some(Part::Month) if is_bare => format!("M{cell}"),
            Some(Part::Week) if is_bare => format!("W{cell}"),
            _ => cell.to_owned(),
        })
    };
    columns.iter().map(part).collect::<Option<Vec<_>>>().unwrap_or_default().join(" ")
}

/// The part of a time that a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Hour,
    /// Times of day, such as `14:30`.
    Clock,
}

impl Part {
    const NAMES: [(Self, &str); 6] = [
        (Self::Year, "year yr yyyy jahr année año ano"),
        (Self::Quarter, "quarter qtr quartal trimestre"),
        (Self::Month, "month monat mois mes"),
        (Self::Week, "week wk kw woche semaine semana"),
        (Self::Day, "day tag jour día dia"),
        (Self::Hour, "hour stunde heure hora"),
    ];
    /// Words that may stand beside the name of a part: `ISO week`, `month_no`.
    const QUALIFIERS: &str = "iso calendar fiscal epi no nr num number name ending";

    /// What a column holds, by its first cell for times of day, and otherwise by its name.
    pub fn of(column: Column) -> Option<Self> {
        if column.cells().find(|cell| !cell.is_empty()).and_then(time_of_day).is_some() {
            return Some(Self::Clock);
        }
        let name = fold(column.name());
        // Statistical offices write `M01` or `Q1` under this name.
        match column.cells().next().filter(|_| name == "period").map(str::as_bytes) {
            Some([b'M', b'0'..=b'9'] | [b'M', b'0'..=b'1', b'0'..=b'9']) => {
                return Some(Self::Month);
            }
            Some([b'Q', b'1'..=b'4'] | [b'Q', b'0', b'1'..=b'4']) => return Some(Self::Quarter),
            _ => {}
        }
        let is_among = |names: &str, word: &str| names.split(' ').any(|name| name == word);
        let mut words = (name.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| !word.is_empty() && !is_among(Self::QUALIFIERS, word));
        let word = words.next().filter(|_| words.next().is_none())?;
        Self::NAMES.iter().find(|(_, names)| is_among(names, word)).map(|&(part, _)| part)
    }

    /// The columns that divide the times in `main`, among those that are `free`.
    pub fn dividing<'a>(main: Column<'a>, free: &[Column<'a>]) -> Vec<Column<'a>> {
        let find = |part: Self| {
            let fits =
                |it: &Column| it.kind() != Kind::Date && (part != Self::Day || it.is_numeric());
            free.iter().copied().find(|it| Self::of(*it) == Some(part) && fits(it))
        };
        let all = |parts: &[Self]| parts.iter().map(|&part| find(part)).collect::<Option<Vec<_>>>();
        let recurs = |column: Column| 3 * distinct(column) <= 2 * column.cells().len();
        let is_year = |cell: &str| cell.split('.').next().is_some_and(|whole| whole.len() == 4);
        let mut columns = match Self::of(main) {
            Some(Self::Year) if main.is_numeric() && is_year(main.cell(0)) => {
                let ways: [&[Self]; 4] =
                    [&[Self::Month, Self::Day], &[Self::Week], &[Self::Month], &[Self::Quarter]];
                ways.into_iter().find_map(all).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let has_clock = || main.cells().any(|cell| cell.contains(':'));
        if let Some(clock) = find(Self::Clock).or_else(|| find(Self::Hour))
            && (columns.len() == 2 || has_days(main) && !has_clock())
        {
            // Steps within a day recur from day to day. The times of sales or of readings do not.
            columns.extend((recurs(clock) || distinct(main) <= 2).then_some(clock));
        }
        if columns.is_empty() || recurs(main) { columns } else { Vec::new() }
    }
}
