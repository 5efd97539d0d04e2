//! The user's own holidays and promotions, and the steps of each series that they fall on.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::Time;

use super::layout::{ID_NAMES, TIME_NAMES, named};
use super::times::Times;
use super::{Cadence, Series, SeriesSet, Timeline};
use crate::Error;
use crate::Finding;
use crate::data::{Column, Kind, ReadOptions, Source, Table, fold};

/// Each name has an effect of its own in every series.
const MAX_NAMES: usize = 1000;
/// The most days before or after an event that its window may reach.
const MAX_WINDOW: f64 = 366.0;
const EVENT_NAMES: &str = "name event event_name holiday promotion promo label";
const END_NAMES: &str = "end end_date until to";

/// Named occasions, each for some series or for all.
#[derive(Debug, Default)]
pub struct Events {
    names: Vec<String>,
    /// Each row's first time, and its last where the table has them.
    spans: Option<(Times, Option<Times>)>,
    /// For each row, the days from its start that it covers, each with an index into `names`. As in
    /// Prophet, each day of a window has a name and an effect of its own.
    windows: Vec<Vec<(i64, usize)>>,
    /// What the table's columns of series are matched with.
    keys: Vec<Key>,
    /// The rows by their folded cells in those columns. An empty cell matches every series.
    rows: HashMap<Vec<String>, Vec<usize>>,
    /// The ways in which rows leave some of those cells empty: whether each is filled.
    patterns: Vec<Vec<bool>>,
    notices: Vec<Finding>,
}

/// A series' whole name, or its value in one id column.
#[derive(Clone, Copy, Debug)]
enum Key {
    Name,
    Id(usize),
}

impl Key {
    fn of(self, series: &Series) -> &str {
        match self {
            Self::Name => &series.name,
            Self::Id(column) => series.ids.get(column).map_or("", String::as_str),
        }
    }
}

impl Events {
    /// Reads a table with a date and a name, for `set`. It may also have the set's id columns or a
    /// series' name, a last date, and Prophet's `lower_window` and `upper_window`.
    pub fn read(source: &Source, reading: &ReadOptions, set: &SeriesSet) -> Result<Self, Error> {
        let reading = ReadOptions {
            dates: reading.dates,
            encoding: reading.encoding.clone(),
            ..ReadOptions::default()
        };
        let table = Table::read(source, &reading)?;
        let Columns { start, end, name, keys, windows } = Columns::find(&table, set)?;
        let mut notices = table.notices().to_vec();
        let starts = Times::read(start, &mut notices)?;
        let ends = end.map(|end| Times::read(end, &mut notices)).transpose()?;
        let is_dated = matches!(starts, Times::Dates(_));
        if set.series.iter().all(|series| series.timeline.cadence().is_some() != is_dated) {
            let message = match is_dated {
                true => "the series have no dates; give each event's position instead",
                false => "the series have dates; give each event's date, not a number",
            };
            return Err(Error::new(table.name(), message));
        }
        let (levels, [lower, upper]) = (name.levels(), windows.map(|it| window(it, table.rows())));
        let (lower, upper) = (lower?, upper?);
        // In a week or a month, the days of a window fall together.
        let by_day = set
            .series
            .iter()
            .all(|it| !it.timeline.cadence().is_some_and(Cadence::is_week_or_more));

        let mut events =
            Self { notices, keys: keys.iter().map(|key| key.0).collect(), ..Self::default() };
        let mut codes = HashMap::new();
        for row in 0..table.rows() {
            if !starts.is_known(row) {
                return Err(start.error(row, "the event has no date"));
            }
            let level =
                levels.codes[row].ok_or_else(|| name.error(row, "the event has no name"))?;
            let day = |offset: i64| {
                let (named, name) =
                    (if by_day { offset } else { 0 }, &levels.names[level as usize]);
                let code = *codes.entry((level, named)).or_insert_with(|| {
                    events.names.push(if named == 0 {
                        name.clone()
                    } else {
                        format!("{name} {named:+}")
                    });
                    events.names.len() - 1
                });
                (offset, code)
            };
            let window = (-lower[row]..=upper[row]).map(day).collect();
            events.windows.push(window);
            let cell = |&(key, column): &(Key, Column)| {
                // `NA` is a gap, unless a series has that name.
                let is_name = |cell: &&str| {
                    !cell.is_empty() && set.series.iter().any(|it| key.of(it) == *cell)
                };
                fold(
                    column
                        .value(row)
                        .or_else(|| Some(column.cell(row)).filter(is_name))
                        .unwrap_or_default(),
                )
            };
            let cells: Vec<String> = keys.iter().map(cell).collect();
            let pattern = cells.iter().map(|cell| !cell.is_empty()).collect();
            events.patterns.extend((!events.patterns.contains(&pattern)).then_some(pattern));
            events.rows.entry(cells).or_default().push(row);
        }
        if events.names.len() > MAX_NAMES {
            let message = format!(
                "{} names and days of windows are over the limit of {MAX_NAMES}",
                events.names.len()
            );
            return Err(Error::new(table.name(), message));
        }
        events.notice_unknown_series(&table, &keys, set);
        Ok(Self { spans: Some((starts, ends)), ..events })
    }

    /// The cells that a row for this series may have.
    fn matches(&self, series: &Series) -> impl Iterator<Item = Vec<String>> {
        self.patterns.iter().map(move |pattern| {
            let cell = |(key, &is_filled): (&Key, &bool)| {
                if is_filled { fold(key.of(series)) } else { String::new() }
            };
            self.keys.iter().zip(pattern).map(cell).collect()
        })
    }

    fn notice_unknown_series(&mut self, table: &Table, keys: &[(Key, Column)], set: &SeriesSet) {
        let mut unknown = self.rows.clone();
        set.series
            .iter()
            .flat_map(|series| self.matches(series))
            .for_each(|cells| _ = unknown.remove(&cells));
        if let Some(&row) = unknown.values().flatten().min() {
            let name = Vec::from_iter(keys.iter().map(|key| key.1.cell(row))).join(" / ");
            self.notices.push(Finding::new(format!(
                "Ignored the events of {} series that {} does not have, such as \"{name}\" on line {}.",
                unknown.len(),
                set.title,
                table.line(row)
            )));
        }
    }

    /// The events' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// What the reader skipped or assumed, for the user to see.
    pub fn notices(&self) -> &[Finding] {
        &self.notices
    }

    /// Each (step, index of a name) among the first `steps` of a series, in ascending order.
    pub fn of(&self, series: &Series, steps: usize) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for &row in self.matches(series).filter_map(|cells| self.rows.get(&cells)).flatten() {
            for &(offset, code) in &self.windows[row] {
                let Some((first, last)) = self.span(row, offset, series.timeline) else { continue };
                let within = first.max(0)..=last.max(first).min(steps as i64 - 1);
                found.extend(within.map(|step| (step as usize, code)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The first and the last step that a row covers, or that the day covers which is `offset`
    /// before its start or after its end. A date without a time is its whole day.
    fn span(&self, row: usize, offset: i64, timeline: Timeline) -> Option<(i64, i64)> {
        match (self.spans.as_ref()?, timeline) {
            ((Times::Numbers(starts), ends), Timeline::Counted { first, step }) => {
                let start = starts[row]?;
                let end = if let Some(Times::Numbers(ends)) = ends { ends[row] } else { None };
                let place = |number: i64| (number - first).div_euclid(step);
                let (start, end) = moved(place(start), place(end.unwrap_or(start)), offset);
                Some((start + offset, end + offset))
            }
            ((Times::Dates(starts), ends), Timeline::Dated { cadence, .. }) => {
                let start = starts[row]?.clock;
                let end = if let Some(Times::Dates(ends)) = ends { ends[row] } else { None };
                let end = end.map(|end| end.clock);
                let (start, end) = moved(start, end.unwrap_or(start), offset);
                let [start, end] = [start, end]
                    .map(|it| it.saturating_add(SignedDuration::from_hours(24 * offset)));
                let is_weekend = start.weekday().to_monday_zero_offset() >= 5;
                if cadence == Cadence::Weekdays && is_weekend && end == start {
                    return None;
                }
                let end = if end.time() == Time::MIN { end.end_of_day() } else { end };
                timeline.step_holding(start).zip(timeline.step_holding(end))
            }
            _ => None,
        }
    }
}

/// The ends of a span, or the one end that a day of its window is counted from.
fn moved<T: Copy>(start: T, end: T, offset: i64) -> (T, T) {
    (if offset > 0 { end } else { start }, if offset < 0 { start } else { end })
}

/// The number of days that each row's window reaches on one side.
fn window(column: Option<Column>, rows: usize) -> Result<Vec<i64>, Error> {
    let Some(column) = column else { return Ok(vec![0; rows]) };
    let days =
        |(row, days): (usize, f64)| match days.abs() {
            days if days.is_nan() => Ok(0),
            days if days <= MAX_WINDOW && days.fract() == 0.0 => Ok(days as i64),
            _ => Err(column
                .error(row, format!("a window is a whole number of days, up to {MAX_WINDOW}"))),
        };
    column.numbers()?.into_iter().enumerate().map(days).collect()
}

struct Columns<'a> {
    start: Column<'a>,
    end: Option<Column<'a>>,
    name: Column<'a>,
    keys: Vec<(Key, Column<'a>)>,
    windows: [Option<Column<'a>>; 2],
}

impl<'a> Columns<'a> {
    /// Finds the columns by their usual names, and failing that by their kind and order.
    fn find(table: &'a Table, set: &SeriesSet) -> Result<Self, Error> {
        let lacks = |what| {
            let message = format!("no column of {what}; an event needs a date and a name");
            Error::new(table.name(), message)
        };
        let end = named(table, END_NAMES).next();
        let windows = ["lower_window", "upper_window"].map(|name| table.column(name));
        // An id column that is called `name` is the events' own.
        let ids = set
            .columns
            .id
            .iter()
            .enumerate()
            .filter(|it| !EVENT_NAMES.split(' ').any(|name| name == fold(it.1)));
        let mut keys: Vec<(Key, Column)> =
            ids.filter_map(|(at, id)| Some((Key::Id(at), table.column(id)?))).collect();
        let given = windows.iter().flatten().chain(&end).chain(keys.iter().map(|key| &key.1));
        let mut taken: Vec<usize> = given.map(|column| column.index()).collect();
        let mut take = |mut candidates: Box<dyn Iterator<Item = Column<'a>> + 'a>| {
            let column = candidates.find(|column| !taken.contains(&column.index()))?;
            taken.push(column.index());
            Some(column)
        };
        let of_kind = |kind| table.columns().filter(move |column| column.kind() == kind);
        let dates =
            of_kind(Kind::Date).chain(named(table, TIME_NAMES)).chain(of_kind(Kind::Number));
        let start = take(Box::new(dates)).ok_or_else(|| lacks("dates"))?;
        let series = take(Box::new(named(table, ID_NAMES).filter(|id| fold(id.name()) != "id")));
        let name = take(Box::new(named(table, EVENT_NAMES).chain(of_kind(Kind::Text))));
        let name = name.ok_or_else(|| lacks("names"))?;
        let series =
            series.or_else(|| take(Box::new(of_kind(Kind::Text))).filter(|_| !table.has_header()));
        if keys.is_empty() {
            keys.extend(series.map(|column| (Key::Name, column)));
        }
        Ok(Self { start, end, name, keys, windows })
    }
}
