//! A catalogue of flares: when each began, in which region, and its class.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use jiff::civil::{Date, Time};

use super::class::{Counts, count_of, total};
use super::region::full_number;
use crate::data::{Column, Kind, Table};
use crate::wording::count;
use crate::{Error, Finding};

// Parts of the names that each column has in the usual catalogues, the surest first.
const TIME: &[&str] = &["start", "begin", "peak", "max", "date", "time", ""];
const REGION: &[&str] = &["region", "noaa", "arnum", "=ar", "=reg"];
const CLASS: &[&str] = &["maxclass", "peakclass", "goes", "class", "cls", "=flare", "=magnitude"];

/// The flares of each day, by region and on the whole disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlareTable {
    pub(super) name: String,
    /// From its first flare to its last, of any class. Nothing is known of the days outside.
    pub(super) span: RangeInclusive<Date>,
    /// The key of the whole disk has no region.
    counts: HashMap<(Date, Option<u32>), Counts>,
}

impl FlareTable {
    /// Reads a table with a row for each flare: its time in UT, its region's number, and its class.
    /// Whatever a user should know about the reading is added to `notices`.
    pub fn read(table: &Table, notices: &mut Vec<Finding>) -> Result<Self, Error> {
        let time = find(table, "times", TIME, |column| column.kind() == Kind::Date)?;
        let region =
            find(table, "regions", REGION, |it| it.cells().any(|it| region_number(it).is_some()))?;
        let class =
            find(table, "classes", CLASS, |it| it.cells().any(|it| count_of(it).is_some()))?;
        let (mut counts, mut seen) = (HashMap::new(), HashSet::new());
        let (mut unassigned, mut unclassified, mut repeats) = (0, 0, 0);
        let mut span = (Date::MAX, Date::MIN);
        for (row, at) in time.utc_dates()?.into_iter().enumerate() {
            let at = at.ok_or_else(|| {
                time.error(row, "this flare has no time; fill it or remove the row")
            })?;
            span = (span.0.min(at.date()), span.1.max(at.date()));
            let number = read(region, row, "a region's number, such as 13601", region_number)?;
            // Catalogues write 0 where they know no region.
            let number = number.filter(|&it| it != 0).map(|it| full_number(it, at.date()));
            let Some(flare) = read(class, row, "a class such as M2.3", count_of)? else {
                unclassified += 1;
                continue;
            };
            unassigned += usize::from(number.is_none() && flare != [0; 3]);
            repeats += usize::from(
                at.time() != Time::midnight() && !seen.insert((at, number, class.cell(row))),
            );
            for key in [None].into_iter().chain(number.map(Some)) {
                let sum: &mut Counts = counts.entry((at.date(), key)).or_default();
                *sum = total([*sum, flare]);
            }
        }
        let doubts = [
            (unassigned, "with no region, for the whole disk alone"),
            (repeats, "with the time, region and class of an earlier row, as further flares"),
            (unclassified, "with no class, as no flare"),
        ];
        notices.extend(doubts.into_iter().filter(|doubt| doubt.0 > 0).map(|(rows, how)| {
            Finding::new(format!("counted {} {how}.", count(rows, "row")))
                .located(table.name(), None)
        }));
        Ok(Self { name: table.name().into(), span: span.0..=span.1, counts })
    }

    /// The flares of one day in one region, or with no region on the whole disk.
    pub fn counts(&self, date: Date, region: Option<u32>) -> Counts {
        self.counts.get(&(date, region)).copied().unwrap_or_default()
    }
}

/// The first column that `fits` and has one of `names` in its own. A name after `=` must be the whole.
fn find<'a>(
    table: &'a Table,
    holding: &str,
    names: &[&str],
    fits: impl Fn(Column) -> bool,
) -> Result<Column<'a>, Error> {
    let is_named = |column: Column, name: &str| {
        let own = column.name().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        name.strip_prefix('=').map_or(own.contains(name), |whole| own == whole)
    };
    let found =
        names.iter().find_map(|name| table.columns().find(|&it| is_named(it, name) && fits(it)));
    found.ok_or_else(|| {
        let mut names = names.iter().filter(|name| !name.is_empty());
        let named = names.find_map(|name| table.columns().find(|&it| is_named(it, name)));
        let unread = named.and_then(|column| {
            Some(format!(": \"{}\" begins with \"{}\"", column.name(), column.cells().next()?))
        });
        let message =
            format!("no column holds the flares' {holding}{}", unread.unwrap_or_default());
        Error::new(table.name(), message).advising(
            "give it the columns time, region and class, as in 2024-03-14 06:04, 13601, M2.3",
        )
    })
}

/// A cell, or `None` for a gap.
fn read<T>(
    column: Column,
    row: usize,
    what: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Error> {
    let fault = |cell| column.error(row, format!("\"{cell}\" is not {what}"));
    column.value(row).map(|cell| parse(cell).ok_or_else(|| fault(cell))).transpose()
}

/// `3601`, `AR 13601`, or `13601.0` as pandas writes a column with gaps.
fn region_number(cell: &str) -> Option<u32> {
    let cell = cell.to_ascii_uppercase();
    let digits = cell.trim_start_matches("NOAA").trim_start().trim_start_matches("AR").trim_start();
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}
