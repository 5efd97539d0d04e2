//! Series from a table: long, wide, one column, or a row for each series.

use std::collections::HashMap;

use super::layout::{self, Keys, Layout};
use super::observations::{Repairs, Schedule, Times};
use super::{Gathering, Series, SeriesOptions, Timeline};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{Column, Kind, Table, fold};

/// Whole numbers in this range, one step apart, are years, which have no season.
const YEARS: std::ops::Range<i64> = 1700..2200;

pub(super) fn read(
    table: &Table,
    options: &SeriesOptions,
    gathering: &mut Gathering,
) -> Result<(), Error> {
    gathering.set.notices.extend_from_slice(table.notices());
    if table.rows() == 0 {
        return Err(Error::new(table.name(), "it has no rows"));
    }
    match layout::across(table, options) {
        Some(steps) => read_across(table, &steps, options, gathering),
        None => read_down(table, options, gathering),
    }
}

/// A column's numbers, and what is wrong with the cells that are not numbers.
struct Numbers {
    values: Vec<f64>,
    faults: HashMap<usize, Error>,
}

impl Numbers {
    fn read(column: Column) -> Result<Self, Error> {
        /// With more typos than this, the column is not one of numbers at all.
        const MOST_FAULTS: usize = 10_000;
        let mut numbers = Self { values: Vec::new(), faults: HashMap::new() };
        for (row, reading) in column.readings()?.enumerate() {
            numbers.values.push(*reading.as_ref().unwrap_or(&f64::NAN));
            match reading {
                Err(fault) if numbers.faults.len() == MOST_FAULTS => return Err(fault),
                Err(fault) => numbers.faults.extend([(row, fault)]),
                Ok(_) => {}
            }
        }
        Ok(numbers)
    }

    fn get(&self, row: usize) -> Result<f64, Error> {
        let value = self.values[row];
        let fault = value.is_nan().then(|| self.faults.get(&row)).flatten();
        fault.map_or(Ok(value), |fault| Err(fault.clone()))
    }
}

/// Time runs down the rows.
fn read_down(
    table: &Table,
    options: &SeriesOptions,
    gathering: &mut Gathering,
) -> Result<(), Error> {
    let layout = Layout::find(table, options)?;
    let times = layout.time.map(Times::read).transpose()?;
    let is_timed = |row: &usize| times.as_ref().is_none_or(|times| times.is_known(*row));
    let untimed: Vec<usize> = (0..table.rows()).filter(|row| !is_timed(row)).collect();
    if let Some(rows) = rows_from(table, &untimed) {
        gathering.notice(format!("Skipped {rows} without a time."));
    }

    let keys = layout.ids.iter().fold(Keys::one(table.rows()), |keys, &id| keys.split_by(id));
    let mut groups = vec![Vec::new(); keys.count];
    (0..table.rows()).filter(is_timed).for_each(|row| groups[keys.of_row[row] as usize].push(row));
    groups.retain(|rows| !rows.is_empty());
    let first_rows: Vec<usize> = groups.iter().map(|rows| rows[0]).collect();
    let schedules = match &times {
        Some(times) => times.schedules(groups),
        None => groups.into_iter().map(Schedule::in_order).collect(),
    };

    let is_wide = layout.ids.is_empty() && layout.values.len() > 1;
    let mut repairs = Repairs::default();
    for &column in &layout.values {
        let numbers = Numbers::read(column)?;
        let measure = (layout.ids.is_empty() || layout.values.len() > 1).then(|| column.name());
        let fault = |row, message| layout.time.unwrap_or(column).error(row, message);
        for (schedule, &row) in schedules.iter().zip(&first_rows) {
            let name = join(layout.ids.iter().map(|id| id.cell(row)).chain(measure));
            let values =
                schedule.values(|row| numbers.get(row), fault, options.duplicates, &mut repairs);
            let series = values.map(|values| series(&name, values, schedule.timeline, layout.time));
            gathering.add(&name, series.map(|series| unpadded(series, is_wide, options)))?;
        }
    }
    report_repairs(table, repairs, options, gathering);
    gathering.settle_early_ends()?;
    let is_spare = |column: &Column| layout.is_free(column) && column.kind() == Kind::Number;
    if let ([value], true) = (&layout.values[..], options.values.is_empty())
        && table.columns().any(|column| is_spare(&column))
    {
        let name = value.name();
        gathering.notice(
            Finding::new(format!("Forecasting the column \"{name}\"."))
                .asking(Setting::Value, "to name another"),
        );
    }
    let is_passed_over = |column: &Column| layout.is_free(column) && column.kind() == Kind::Text;
    if let Some(column) = table.columns().find(is_passed_over).filter(|_| layout.ids.is_empty()) {
        gathering.notice(format!("Ignored the column \"{}\", which holds text.", column.name()));
    }
    Ok(())
}

/// Time runs along the header, and each row is a series.
fn read_across(
    table: &Table,
    steps: &[Column],
    options: &SeriesOptions,
    gathering: &mut Gathering,
) -> Result<(), Error> {
    let line = table.line(0).saturating_sub(1).max(1);
    let header = Table::from_rows(
        table.name(),
        &["header"],
        steps.iter().map(|step| (line, vec![step.name()])),
    );
    let time = header.require("header")?;
    let order: Vec<usize> = (0..steps.len()).collect();
    let schedule = match time.kind() {
        Kind::Text => Schedule::in_order(order),
        _ => Times::read(time)?.schedules(vec![order]).remove(0),
    };
    let ids: Vec<Column> = match options.id.as_slice() {
        [] => {
            let labels = table.columns().take(table.columns().len() - steps.len());
            let mut keys = Keys::one(table.rows());
            let is_needed = |id: &Column| {
                let is_needed = id.index() == 0 || keys.count < table.rows();
                keys = keys.split_by(*id);
                is_needed
            };
            labels.take_while(is_needed).collect()
        }
        names => names.iter().map(|name| table.require(name)).collect::<Result<_, _>>()?,
    };
    let numbers: Vec<Numbers> =
        steps.iter().map(|&step| Numbers::read(step)).collect::<Result<_, _>>()?;
    let mut seen = HashMap::new();
    for row in 0..table.rows() {
        let mut name = join(ids.iter().map(|id| id.cell(row)));
        if seen.insert(name.clone(), row).is_some() {
            name = format!("{name} (line {})", table.line(row));
        }
        let (cell, fault) =
            (|step: usize| numbers[step].get(row), |step, text| time.error(step, text));
        let values = schedule.values(cell, fault, options.duplicates, &mut Repairs::default());
        let series = values.map(|values| series(&name, values, schedule.timeline, None));
        gathering.add(&name, series.map(|series| unpadded(series, true, options)))?;
    }
    Ok(())
}

fn join<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let name = parts.map(layout::tidy).collect::<Vec<_>>().join(" / ");
    if name.is_empty() { "(no name)".into() } else { name }
}

/// A series, whose period may show in what its numbered steps are called.
fn series(name: &str, values: Vec<f64>, timeline: Timeline, time: Option<Column>) -> Series {
    let series = Series::new(name, values, timeline);
    let Timeline::Counted { first, step: 1 } = timeline else { return series };
    let period = match time.map(|time| fold(time.name())).as_deref() {
        Some("month") => Some(12),
        Some("quarter") => Some(4),
        Some("year") => Some(1),
        _ => YEARS.contains(&first).then_some(1),
    };
    Series { period, ..series }
}

/// In a wide table, the blanks below a short series only fill its column: it ends above them.
fn unpadded(mut series: Series, is_wide: bool, options: &SeriesOptions) -> Series {
    if is_wide && !options.gaps_are_zero {
        let end =
            series.values.iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1);
        series.values.truncate(end);
    }
    series
}

fn report_repairs(
    table: &Table,
    mut repairs: Repairs,
    options: &SeriesOptions,
    to: &mut Gathering,
) {
    repairs.duplicates.sort_unstable();
    repairs.duplicates.dedup();
    match rows_from(table, &repairs.duplicates) {
        Some(rows) if options.duplicates.is_some() => {
            to.notice(format!("Merged {rows} with a duplicate time."))
        }
        Some(rows) => to.notice(format!("Skipped {rows} with a duplicate time and nothing new.")),
        None => {}
    }
    if repairs.missing > 0 && !options.gaps_are_zero {
        let times = if repairs.missing == 1 { "time has" } else { "times have" };
        to.notice(
            Finding::new(format!(
                "{} {times} no row. A missing row counts as unknown.",
                repairs.missing
            ))
            .offering(Setting::Gaps, "zero", "if it means zero"),
        );
    }
}

fn rows_from(table: &Table, rows: &[usize]) -> Option<String> {
    let line = table.line(*rows.first()?);
    Some(match rows.len() {
        1 => format!("line {line}"),
        count => format!("{count} rows, from line {line},"),
    })
}
