//! Putting the events of a log in order, case by case.

use std::cmp::Ordering;

use jiff::civil::DateTime;

use super::headers::named;
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{Column, Kind, Table, parse_date};
use crate::neurosolver::Node;
use crate::solve::world::TimeUnit;

/// A column with one of these names must hold times.
const TIME: &[&str] = &["timestamp", "time timestamp", "date", "time"];
/// These count only if they hold numbers.
const STEP: &[&str] = &["step", "sequence", "seq", "* timestamp", "event time"];

/// A column of numbers, dates or times of day, as numbers in the same order.
struct SortKey<'a> {
    column: Column<'a>,
    times: Vec<f64>,
}

/// The rows of a log, with each case's together and in order.
pub(super) struct EventOrder<'a> {
    pub rows: Vec<usize>,
    /// The columns that gave the order. With none, it is the file's.
    pub by: Vec<Column<'a>>,
    /// The time of each of `rows`, if the log has times.
    pub times: Option<(Vec<f64>, TimeUnit)>,
}

impl<'a> EventOrder<'a> {
    /// Orders by `time`, or else by what `table` has apart from the columns that are `taken`.
    pub fn of(
        table: &'a Table,
        cases: &[Node],
        time: Option<Column<'a>>,
        taken: [Column; 2],
        notices: &mut Vec<Finding>,
    ) -> Result<Self, Error> {
        let mut rows: Vec<_> = (0..cases.len()).collect();
        rows.sort_by_key(|&row| cases[row]);
        let pairs = |rows: &[usize]| -> Vec<[usize; 2]> {
            rows.array_windows().copied().filter(|&[a, b]| cases[a] == cases[b]).collect()
        };
        let neighbours = pairs(&rows);
        // A column that never changes within a case, such as the day it was opened, orders nothing.
        let orders = |column: &Column| {
            taken.iter().all(|other| other.index() != column.index())
                && neighbours.iter().any(|&[a, b]| column.cell(a) != column.cell(b))
        };
        let by = columns(table, time, orders);
        let keys: Vec<_> = by.iter().copied().map(SortKey::read).collect::<Result<_, _>>()?;
        let compare = |a: usize, b: usize| {
            let by_each = keys.iter().map(|key| key.times[a].total_cmp(&key.times[b]));
            by_each.fold(Ordering::Equal, Ordering::then)
        };
        let first_that = |order| neighbours.iter().find(|&&[a, b]| compare(a, b) == order);
        let (forward, back) = (first_that(Ordering::Less), first_that(Ordering::Greater));
        let is_newest_first = forward.is_none() && back.is_some();

        let has_days = table.columns().any(|column| column.kind() == Kind::Date);
        if let (Some(&[_, row]), [SortKey { column, .. }, ..], None) = (back, &keys[..], time)
            && is_time_of_day(*column)
            && !has_days
        {
            let fault = column.error(row, "this may be earlier or a day later");
            let fault = fault.advising("add a column of dates");
            return Err(fault.offering(Setting::Time, column.name(), "if it is earlier"));
        }
        for case in rows.chunk_by_mut(|&a, &b| cases[a] == cases[b]) {
            if is_newest_first {
                case.reverse();
            }
            case.sort_by(|&a, &b| compare(a, b));
        }
        if !by.is_empty() {
            let names: Vec<_> = by.iter().map(|column| format!("\"{}\"", column.name())).collect();
            let ties = match pairs(&rows).iter().any(|&[a, b]| compare(a, b).is_eq()) {
                true if is_newest_first => {
                    ", and from the bottom of the file up where that is equal"
                }
                true => ", and in the file's order where that is equal",
                false => "",
            };
            let names = names.join(" and ");
            notices.push(Finding::new(format!(
                "Each case's events are in the order of {names}{ties}."
            )));
        }
        Ok(Self { times: event_times(&keys, &rows), rows, by })
    }
}

/// The times of these rows, from the main key. Where that holds whole dates and the next key holds
/// times of day, the two are added.
fn event_times(keys: &[SortKey], rows: &[usize]) -> Option<(Vec<f64>, TimeUnit)> {
    const SECONDS_PER_DAY: f64 = 86_400.0;
    let (main, rest) = keys.split_first()?;
    if main.column.is_numeric() && !is_time_of_day(main.column) {
        let unit = TimeUnit::Column(main.column.name().into());
        return Some((rows.iter().map(|&row| main.times[row]).collect(), unit));
    }
    let has_whole_dates = main.times.iter().all(|seconds| seconds % SECONDS_PER_DAY == 0.0);
    let hours = rest.first().filter(|key| has_whole_dates && is_time_of_day(key.column));
    let seconds = |row: usize| main.times[row] + hours.map_or(0.0, |hours| hours.times[row]);
    Some((rows.iter().map(|&row| seconds(row) / SECONDS_PER_DAY).collect(), TimeUnit::Days))
}

/// The main column of times, and then those that settle its ties: a time of day, and a step.
fn columns<'a>(
    table: &'a Table,
    given: Option<Column<'a>>,
    orders: impl Fn(&Column) -> bool,
) -> Vec<Column<'a>> {
    let steps = || named(table, STEP).filter(|it| it.is_numeric()).filter(&orders);
    let dates = table.columns().filter(|it| it.kind() == Kind::Date);
    let mut usual = named(table, TIME).chain(steps()).chain(dates);
    let main = given.or_else(|| usual.find(|it| !is_time_of_day(*it) && orders(it)));
    let hours = table.columns().find(|it| is_time_of_day(*it) && orders(it));
    let mut columns: Vec<Column> = Vec::new();
    for column in [main, hours, steps().next()].into_iter().flatten() {
        if columns.iter().all(|earlier| earlier.index() != column.index()) {
            columns.push(column);
        }
    }
    columns
}

/// Whether a column says when, by its name or by its cells.
pub(super) fn holds_times(table: &Table, column: Column) -> bool {
    let mut named = named(table, TIME).chain(named(table, STEP));
    named.any(|it| it.index() == column.index())
        || column.kind() == Kind::Date
        || is_time_of_day(column)
}

fn is_time_of_day(column: Column) -> bool {
    column.cells().find(|cell| !cell.is_empty()).and_then(time_of_day).is_some()
}

/// `14:30` or `2:30 PM`, on some one day.
fn time_of_day(cell: &str) -> Option<DateTime> {
    cell.contains(':').then(|| parse_date(&format!("2000-01-01 {cell}")))?
}

impl<'a> SortKey<'a> {
    fn read(column: Column<'a>) -> Result<Self, Error> {
        /// Seconds from a recent day keep their microseconds in a float.
        const EPOCH: DateTime = DateTime::constant(2000, 1, 1, 0, 0, 0, 0);
        let seconds =
            |at: Option<DateTime>| at.map_or(f64::NAN, |at| at.duration_since(EPOCH).as_secs_f64());
        let times: Vec<_> = if is_time_of_day(column) {
            column.cells().map(time_of_day).map(seconds).collect()
        } else if column.is_numeric() {
            column.numbers()?
        } else {
            column.dates()?.into_iter().map(seconds).collect()
        };
        match times.iter().position(|time| time.is_nan()) {
            Some(row) => {
                Err(column.error(row, "this event has no time; fill it or remove the row"))
            }
            None => Ok(Self { column, times }),
        }
    }
}
