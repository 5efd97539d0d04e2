//! Series from a table: long, wide, one column, or a row for each series.

use std::collections::HashMap;

use super::alignment::{Alignment, Repairs};
use super::holes::Holes;
use super::inputs;
use super::layout::{self, COUNT, Groups, Layout};
use super::times::Times;
use super::transactions::{self, leave_out_incomplete, without_periods};
use super::{Duplicates, Opening, Series, SeriesOptions, SetBuilder, Timeline};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::column::Numbers;
use crate::data::{Column, Kind, Table, fold};
use crate::wording::{count, joined};

pub(super) fn read(
    table: &Table,
    options: &SeriesOptions,
    builder: &mut SetBuilder,
) -> Result<(), Error> {
    builder.set.notices.extend_from_slice(table.notices());
    if table.rows() == 0 {
        return Err(Error::new(table.name(), "it has no rows"));
    }
    let is_unguided = options.time.is_none() && options.id.is_empty() && options.values.is_empty();
    if is_unguided && let Some(table) = super::grid::unfold(table, &mut builder.set.notices) {
        read_down(&table, options, builder)?;
        // The user's table has no columns by the names of this one's.
        builder.set.columns = options.clone();
        return Ok(());
    }
    match layout::across(table, options) {
        Some(_) if options.every.is_some() || !options.known.is_empty() => Err(Error::new(
            table.name(),
            "a table with a row for each series has no known inputs, and no rows to add up",
        )),
        Some(steps) => read_across(table, &steps, options, builder),
        None => match &options.values[..] {
            [name] if fold(name) == COUNT && table.column(name).is_none() => {
                read_down(&table.with_ones(name), options, builder)
            }
            _ => read_down(table, options, builder),
        },
    }
}

/// A cell's number, or its fault. A typo spoils only its own series.
fn number(column: Column, numbers: &Numbers, row: usize) -> Result<f64, Error> {
    match numbers.values[row] {
        value if value.is_nan() && numbers.faulty.binary_search(&row).is_ok() => {
            Err(column.not_a_number(row).into())
        }
        value => Ok(value),
    }
}

/// Time runs down the rows.
fn read_down(
    table: &Table,
    options: &SeriesOptions,
    builder: &mut SetBuilder,
) -> Result<(), Error> {
    let (mut layout, times) = Layout::find(table, options, &mut builder.set.notices)?;
    let time = layout.time.first().copied();
    let is_timed = |row: &usize| times.as_ref().is_none_or(|times| times.is_known(*row));
    let untimed: Vec<usize> = (0..table.rows()).filter(|row| !is_timed(row)).collect();
    if let Some(rows) = rows_from(table, &untimed) {
        builder.notice(format!("Skipped {rows} without a time."));
    }

    let names = layout::series_names(&layout.ids, times.as_ref(), table.rows());
    for id in layout.ids.iter().filter(|&&id| layout::names_once(id)) {
        let name = id.name();
        builder.notice(format!("Filled the blanks of \"{name}\" from above, as merged cells."));
    }
    if let Some(spelling) = names.iter().find_map(|names| names.respelled.first()) {
        builder.notice(format!(
            "Names that differ only in case or spacing count as one, such as \"{spelling}\"."
        ));
    }
    let keys = names.iter().fold(Groups::one(table.rows()), |keys, names| keys.split_by(names));
    let mut groups = vec![Vec::new(); keys.count];
    (0..table.rows()).filter(is_timed).for_each(|row| groups[keys.of_row[row] as usize].push(row));
    groups.retain(|rows| !rows.is_empty());
    let first_rows: Vec<usize> = groups.iter().map(|rows| rows[0]).collect();
    let are_holes_zero = options.gaps_are_zero;
    let options =
        &transactions::by_period(table, &layout, times.as_ref(), &groups, options, builder)?;
    let alignments = match (&times, options.every) {
        (Some(Times::Dates(dates)), Some(every)) => Alignment::in_periods(dates, groups, every),
        (Some(times), _) => Alignment::of_groups(times, groups),
        (None, _) => groups.into_iter().map(Alignment::in_order).collect(),
    };
    let known = inputs::read(table, &mut layout, &alignments, builder)?;
    (builder.set.columns, builder.set.whole) = (layout.recorded_in(options), whole(&layout.values));
    builder.set.is_demand = layout.values.iter().all(|&column| layout::is_amount(column));

    let is_wide = layout.ids.is_empty() && layout.values.len() > 1;
    let (mut repairs, mut missing) = (Repairs::default(), Vec::new());
    for &column in &layout.values {
        let mut numbers = column.measurements(&mut builder.set.notices)?;
        let is_cut = match (&times, options.every) {
            (Some(Times::Dates(dates)), Some(every)) => {
                leave_out_incomplete(&mut numbers.values, dates, every, builder)
            }
            _ => [None; 2],
        };
        let measure = (layout.ids.is_empty() || layout.values.len() > 1).then(|| column.name());
        let duplicates = options.duplicates.or_else(|| {
            are_copies(table, &alignments, &numbers.values).then_some(Duplicates::Last)
        });
        let fault = |row, message| time.unwrap_or(column).error(row, message);
        for (alignment, &row) in alignments.iter().zip(&first_rows) {
            let ids =
                names.iter().map(|it| it.codes[row].map_or("", |code| &*it.names[code as usize]));
            let name = join(ids.clone().filter(|id| !id.is_empty()).chain(measure));
            let holes = match (&times, options.every, duplicates) {
                (Some(Times::Dates(dates)), Some(every), Some(Duplicates::Sum))
                    if !are_holes_zero =>
                {
                    let rows = alignment.rows().filter_map(|row| Some((dates[row]?.clock, row)));
                    Holes::fill(&mut numbers.values, rows, every)
                }
                _ => Holes::default(),
            };
            let values = alignment.values(
                |row| number(column, &numbers, row),
                fault,
                duplicates,
                &mut repairs,
            );
            let input = |rows: &Vec<f64>| {
                alignment.values(
                    |row| Ok(rows[row]),
                    fault,
                    Some(Duplicates::Mean),
                    &mut Repairs::default(),
                )
            };
            let series = values.and_then(|values| {
                let series = Series {
                    ids: ids.map(String::from).collect(),
                    measure: measure.filter(|_| !layout.ids.is_empty()).map(String::from),
                    inputs: known.iter().map(input).collect::<Result<_, _>>()?,
                    ..series(&name, values, alignment.timeline, time)
                };
                let opening = Opening::of(&series);
                let closed = (0..series.values.len()).filter(|&step| !opening.is_open(step));
                repairs.missing = repairs.missing.saturating_sub(closed.count());
                Ok(without_periods(unpadded(series, is_wide && known.is_empty(), options), is_cut))
            });
            let place = builder.set.series.len();
            builder.add(&name, series)?;
            if place < builder.set.series.len() {
                builder.unknown.extend(holes.unknown.into_iter().map(|start| (place, start)));
                missing.extend(holes.times);
            }
        }
    }
    if !known.is_empty() {
        inputs::split_off_future(&mut builder.set.series);
    }
    if options.every.is_none() {
        report_repairs(table, repairs, options, builder);
    }
    if let (Some(first), Some(every)) = (missing.iter().min(), options.every) {
        let notice = Finding::new(format!(
            "No value is given for {}, from {}. Each {every}'s total allows for that, or is unknown if most of it is missing.",
            count(missing.len(), "usual time"),
            first.date()
        ));
        builder.notice(notice.offering(Setting::Gaps, "zero", "if nothing was sold then"));
    }
    builder.pad_early_ends()?;
    let is_spare = |column: &Column| layout.is_free(column) && column.kind() == Kind::Number;
    if let ([value], true) = (&layout.values[..], options.values.is_empty())
        && (table.columns().any(|column| is_spare(&column))
            || options.every.is_some() && !layout::is_amount(*value))
    {
        let name = value.name();
        builder.notice(
            Finding::new(format!("Forecasting the column \"{name}\"."))
                .asking(Setting::Value, "to name another"),
        );
    }
    let is_label = |column: &Column| layout.is_free(column) && column.kind() != Kind::Date;
    if options.every.is_some()
        && options.id.is_empty()
        && !layout.ids.is_empty()
        && table.columns().any(|column| is_label(&column))
    {
        let ids = joined(layout.ids.iter().map(|id| format!("\"{}\"", id.name())).collect(), "and");
        builder.notice(
            Finding::new(format!("There is a series for each {ids}."))
                .asking(Setting::Id, "to name other columns"),
        );
    }
    let is_passed_over = |column: &Column| layout.is_free(column) && column.kind() == Kind::Text;
    if let Some(column) = table.columns().find(is_passed_over).filter(|_| layout.ids.is_empty()) {
        builder.notice(format!("Ignored the column \"{}\", which holds text.", column.name()));
    }
    Ok(())
}

/// If all of these columns are percentages, the number that 100% is read as.
fn whole(columns: &[Column]) -> Option<f64> {
    let is_percentage = |column: &Column| {
        let name = fold(column.name());
        let mut cells = (0..column.cells().len()).filter_map(|row| column.value(row));
        ["%", "percent", "pct"].iter().any(|mark| name.contains(mark))
            || cells.all(|cell| cell.ends_with('%'))
    };
    columns.iter().all(is_percentage).then_some(100.0)
}

/// Whether the rows that share a time were plainly pasted twice, and are not equal sales: they come
/// in identical pairs, at no more than half of the times, among values that seldom agree by chance.
fn are_copies(table: &Table, alignments: &[Alignment], values: &[f64]) -> bool {
    /// The greatest chance that two values agree, at which an agreement still shows a copy.
    const COINCIDENCE: f64 = 0.2;
    let steps = || alignments.iter().flat_map(Alignment::rows_by_step);
    let repeats: Vec<Vec<usize>> =
        steps().filter(|rows| rows.len() > 1).map(Vec::from_iter).collect();
    let is_pair = |rows: &Vec<usize>| {
        rows.len() == 2 && table.columns().all(|it| it.cell(rows[0]) == it.cell(rows[1]))
    };
    if repeats.is_empty() || !repeats.iter().all(is_pair) {
        return false;
    }
    let mut values: Vec<f64> = steps().filter_map(|mut rows| Some(values[rows.next()?])).collect();
    values.sort_unstable_by(f64::total_cmp);
    let pairs = |count: usize| (count * (count - 1)) as f64;
    let agreeing: f64 = values.chunk_by(|a, b| a == b).map(|same| pairs(same.len())).sum();
    2 * repeats.len() <= values.len() && agreeing <= COINCIDENCE * pairs(values.len())
}

/// Time runs along the header, and each row is a series.
fn read_across(
    table: &Table,
    steps: &[Column],
    options: &SeriesOptions,
    builder: &mut SetBuilder,
) -> Result<(), Error> {
    let line = table.line(0).saturating_sub(1).max(1);
    let header = Table::from_rows(
        table.name(),
        &["header"],
        steps.iter().map(|step| (line, vec![step.name()])),
    );
    let time = header.require("header")?;
    let order: Vec<usize> = (0..steps.len()).collect();
    let alignment = match time.kind() {
        Kind::Text if !time.is_numeric() && time.read_dates().is_err() => {
            Alignment::in_order(order)
        }
        _ => {
            let times = Times::read(time, &mut builder.set.notices)?;
            Alignment::of_groups(&times, vec![order]).remove(0)
        }
    };
    let ids: Vec<Column> = match options.id.as_slice() {
        [] => {
            let labels = table.columns().take(steps[0].index());
            let mut keys = Groups::one(table.rows());
            let is_needed = |id: &Column| {
                let is_needed = id.index() == 0 || keys.count < table.rows();
                keys = keys.split_by(&layout::names(*id));
                is_needed
            };
            labels.take_while(is_needed).collect()
        }
        names => names.iter().map(|name| table.require(name)).collect::<Result<_, _>>()?,
    };
    builder.set.columns.id = ids.iter().map(|id| id.name().to_owned()).collect();
    let numbers: Vec<Numbers> =
        Error::gather(steps.iter().map(|step| step.measurements(&mut builder.set.notices)))?;
    builder.set.whole = whole(steps);
    let mut seen = HashMap::new();
    for row in 0..table.rows() {
        let mut name = join(ids.iter().map(|id| id.cell(row)));
        if seen.insert(name.clone(), row).is_some() {
            name = format!("{name} (line {})", table.line(row));
        }
        let (cell, fault) = (
            |step: usize| number(steps[step], &numbers[step], row),
            |step, text| time.error(step, text),
        );
        let values = alignment.values(cell, fault, options.duplicates, &mut Repairs::default());
        let ids = ids.iter().map(|id| id.cell(row).to_owned()).collect();
        let series =
            values.map(|values| Series { ids, ..series(&name, values, alignment.timeline, None) });
        builder.add(&name, series.map(|series| unpadded(series, true, options)))?;
    }
    Ok(())
}

fn join<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let tidy = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = parts.map(tidy).collect::<Vec<_>>().join(" / ");
    if name.is_empty() { "(no name)".into() } else { name }
}

/// A series, whose period may show in what its numbered steps are called.
fn series(name: &str, values: Vec<f64>, timeline: Timeline, time: Option<Column>) -> Series {
    let series = Series::new(name, values, timeline);
    let Timeline::Counted { step: 1, .. } = timeline else { return series };
    let period = match time.map(|time| fold(time.name())).as_deref() {
        Some("month") => Some(12),
        Some("quarter") => Some(4),
        Some("year") => Some(1),
        _ => timeline.counts_years().then_some(1),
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
    to: &mut SetBuilder,
) {
    repairs.duplicates.sort_unstable();
    repairs.duplicates.dedup();
    match rows_from(table, &repairs.duplicates) {
        Some(rows) if options.duplicates.is_some() => {
            to.notice(format!("Merged {rows} with a duplicate time."))
        }
        Some(rows) => to.notice(
            Finding::new(format!("Skipped {rows} with a duplicate time and nothing new."))
                .offering(Setting::Duplicates, Duplicates::Sum, "if each row is a sale"),
        ),
        None => {}
    }
    repairs.repeated_hours.sort_unstable();
    repairs.repeated_hours.dedup();
    if let Some(rows) = rows_from(table, &repairs.repeated_hours) {
        to.notice(format!("Merged {rows} with the same hour from before the clocks went back."));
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
