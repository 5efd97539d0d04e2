//! The user's own holidays and promotions, and the steps of each series that they fall on.

use std::collections::HashMap;

use jiff::civil::Time;

use super::layout::{ID_NAMES, TIME_NAMES, named};
use super::times::Times;
use super::{Cadence, Series, SeriesSet, Timeline};
use crate::Error;
use crate::Finding;
use crate::data::{Column, Kind, ReadOptions, Source, Table, fold};

/// Each name becomes a context node, and an effect in every series.
const MAX_NAMES: usize = 1000;
const EVENT_NAMES: &str = "name event event_name holiday promotion promo label";
const END_NAMES: &str = "end end_date until to";

/// Named occasions, each for one series or for all.
#[derive(Debug, Default)]
pub struct Events {
    names: Vec<String>,
    /// Each row's first time, and its last where the table has them.
    spans: Option<(Times, Option<Times>)>,
    /// Each row's index into `names`.
    codes: Vec<u32>,
    /// The rows for each series by its folded name; those for all series are under the empty name.
    rows: HashMap<String, Vec<usize>>,
    notices: Vec<Finding>,
}

impl Events {
    /// Reads a table with a date, a name, and optionally a series and a last date, for `set`.
    pub fn read(source: &Source, reading: &ReadOptions, set: &SeriesSet) -> Result<Self, Error> {
        let reading = ReadOptions { dates: reading.dates, ..ReadOptions::default() };
        let table = Table::read(source, &reading)?;
        let Columns { start, end, name, series } = Columns::find(&table)?;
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
        let levels = name.levels();
        if levels.names.len() > MAX_NAMES {
            let message = format!("{} names are over the limit of {MAX_NAMES}", levels.names.len());
            return Err(Error::new(table.name(), message));
        }

        let mut events = Self { notices, ..Self::default() };
        for row in 0..table.rows() {
            if !starts.is_known(row) {
                return Err(start.error(row, "the event has no date"));
            }
            events
                .codes
                .push(levels.codes[row].ok_or_else(|| name.error(row, "the event has no name"))?);
            // `NA` is a gap, unless a series has that name.
            let is_name = |cell: &&str| {
                !cell.is_empty() && set.series.iter().any(|series| series.name == *cell)
            };
            let series = series
                .and_then(|series| {
                    series.value(row).or_else(|| Some(series.cell(row)).filter(is_name))
                })
                .map(fold);
            events.rows.entry(series.unwrap_or_default()).or_default().push(row);
        }
        if let Some(column) = series {
            events.notice_unknown_series(&table, column, set);
        }
        Ok(Self { names: levels.names, spans: Some((starts, ends)), ..events })
    }

    fn notice_unknown_series(&mut self, table: &Table, series: Column, set: &SeriesSet) {
        let mut unknown = self.rows.clone();
        unknown.remove("");
        for series in &set.series {
            unknown.remove(&fold(&series.name));
        }
        if let Some(&row) = unknown.values().flatten().min() {
            let (line, name) = (table.line(row), series.cell(row));
            self.notices.push(Finding::new(format!(
                "Ignored the events of {} series that {} does not have, such as \"{name}\" on line {line}.",
                unknown.len(),
                set.title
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
        if self.rows.is_empty() {
            return Vec::new();
        }
        let rows = ["", &fold(&series.name)].map(|name| self.rows.get(name));
        let mut found = Vec::new();
        for &row in rows.into_iter().flatten().flatten() {
            let Some((first, last)) = self.span(row, series.timeline) else { continue };
            let within = first.max(0)..=last.max(first).min(steps as i64 - 1);
            found.extend(within.map(|step| (step as usize, self.codes[row] as usize)));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The first and the last step that a row covers. A date without a time is its whole day.
    fn span(&self, row: usize, timeline: Timeline) -> Option<(i64, i64)> {
        match (self.spans.as_ref()?, timeline) {
            ((Times::Numbers(starts), ends), Timeline::Counted { first, step }) => {
                let start = starts[row]?;
                let end = if let Some(Times::Numbers(ends)) = ends { ends[row] } else { None };
                let place = |number: i64| (number - first).div_euclid(step);
                Some((place(start), place(end.unwrap_or(start))))
            }
            ((Times::Dates(starts), ends), Timeline::Dated { cadence, .. }) => {
                let start = starts[row]?.clock;
                let end = if let Some(Times::Dates(ends)) = ends { ends[row] } else { None };
                let end = end.map(|end| end.clock);
                let is_weekend = start.weekday().to_monday_zero_offset() >= 5;
                if cadence == Cadence::Weekdays && is_weekend && end.is_none() {
                    return None;
                }
                let end = end.unwrap_or(start);
                let end = if end.time() == Time::MIN { end.end_of_day() } else { end };
                timeline.step_holding(start).zip(timeline.step_holding(end))
            }
            _ => None,
        }
    }
}

struct Columns<'a> {
    start: Column<'a>,
    end: Option<Column<'a>>,
    name: Column<'a>,
    series: Option<Column<'a>>,
}

impl<'a> Columns<'a> {
    /// Finds the columns by their usual names, and failing that by their kind and order.
    fn find(table: &'a Table) -> Result<Self, Error> {
        let lacks = |what| {
            let message = format!("no column of {what}; an event needs a date and a name");
            Error::new(table.name(), message)
        };
        let end = named(table, END_NAMES).next();
        let mut taken: Vec<usize> = end.iter().map(|end| end.index()).collect();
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
        Ok(Self { start, end, name, series })
    }
}
