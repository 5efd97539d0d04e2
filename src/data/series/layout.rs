//! Which columns of a table hold the times, the names of the series, and their values.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::SeriesOptions;
use crate::Error;
use crate::Setting;
use crate::data::{Column, Kind, Table, fold};

/// What people call these columns, the likeliest first.
pub(super) const TIME_NAMES: &str =
    "ds date timestamp datetime time period year quarter month week day t step";
pub(super) const ID_NAMES: &str = "unique_id series series_id series_name id item_id sku item \
                                   product product_id store store_id location";
const VALUE_NAMES: &str = "y value target";
/// Beside prices and the like, a column with one of these names is the one to forecast.
const AMOUNT_NAMES: &str = "sales sold quantity qty units units_sold demand volume";

/// The columns that have these names, in the order of the names.
pub(super) fn named<'a>(table: &'a Table, names: &'a str) -> impl Iterator<Item = Column<'a>> {
    names.split(' ').filter_map(|name| table.column(name))
}

/// The part that each column plays. With `ids` the table is long, and without them it is wide.
pub(super) struct Layout<'a> {
    pub time: Option<Column<'a>>,
    pub ids: Vec<Column<'a>>,
    pub values: Vec<Column<'a>>,
}

impl<'a> Layout<'a> {
    pub fn find(table: &'a Table, options: &SeriesOptions) -> Result<Self, Error> {
        let require = |names: &[String]| -> Result<Vec<_>, _> {
            names.iter().map(|name| table.require(name)).collect()
        };
        let mut layout = Self {
            time: options.time.as_ref().map(|name| table.require(name)).transpose()?,
            ids: require(&options.id)?,
            values: require(&options.values)?,
        };
        let kinds: Vec<Kind> = table.columns().map(Column::kind).collect();
        if layout.time.is_none() {
            layout.time = layout.find_time(table, &kinds);
        }
        if layout.ids.is_empty() {
            layout.ids = layout.find_ids(table, &kinds);
        }
        if layout.values.is_empty() {
            layout.values = layout.find_values(table, &kinds)?;
        }
        Ok(layout)
    }

    /// Whether a column has no part yet.
    pub fn is_free(&self, column: &Column) -> bool {
        let mut taken = self.time.iter().chain(&self.ids).chain(&self.values);
        taken.all(|taken| taken.index() != column.index())
    }

    fn find_time(&self, table: &'a Table, kinds: &[Kind]) -> Option<Column<'a>> {
        let is = |column: &Column, kind| kinds[column.index()] == kind && self.is_free(column);
        let mut dated = named(table, TIME_NAMES).chain(table.columns());
        // A column with a name for dates and some that cannot be read is reported, not passed over.
        let mut spoilt = named(table, "ds date timestamp").filter(|column| is(column, Kind::Text));
        let unnamed =
            table.columns().next().filter(|first| is(first, Kind::Number) && counts_up(*first));
        let mut numbered =
            named(table, TIME_NAMES).filter(|column| is(column, Kind::Number)).chain(unnamed);
        (dated.find(|column| is(column, Kind::Date)))
            .or_else(|| spoilt.next())
            .or_else(|| numbered.next().filter(|_| table.columns().len() > 1))
    }

    /// The columns that tell apart rows for the same time. A weekday or a remark does not.
    fn find_ids(&self, table: &'a Table, kinds: &[Kind]) -> Vec<Column<'a>> {
        if let Some(id) = table.column("unique_id").filter(|id| self.is_free(id)) {
            return vec![id];
        }
        let mut usual = named(table, ID_NAMES).filter(|id| self.is_free(id));
        let words =
            table.columns().filter(|id| kinds[id.index()] == Kind::Text && self.is_free(id));
        // A receipt's number tells rows apart too, but nearly all of them.
        let recurs = |id: &Column| 3 * id.levels().names.len() <= 2 * table.rows();
        let Some(time) = self.time else { return usual.find(recurs).into_iter().collect() };

        let mut keys = Keys::of(time);
        let mut ids = Vec::new();
        for id in usual.by_ref().chain(words) {
            if keys.count == table.rows() {
                break;
            }
            let finer = keys.split_by(id);
            if finer.count > keys.count && recurs(&id) {
                keys = finer;
                ids.push(id);
            }
        }
        if ids.is_empty() {
            // One series, named on every row.
            ids.extend(
                named(table, ID_NAMES).find(|id| self.is_free(id) && Keys::of(*id).count == 1),
            );
        }
        ids.sort_by_key(|id| id.index());
        ids
    }

    fn find_values(&self, table: &'a Table, kinds: &[Kind]) -> Result<Vec<Column<'a>>, Error> {
        let is_long =
            !self.ids.is_empty() || self.time.is_some_and(|time| fold(time.name()) == "ds");
        let usual = named(table, VALUE_NAMES).find(|column| self.is_free(column));
        if let Some(column) = usual.filter(|_| is_long) {
            return Ok(vec![column]);
        }
        let is_row_number =
            |column: &Column| column.index() == 0 && self.time.is_some() && counts_up(*column);
        let is_calendar = |column: &Column| self.time.is_some() && is_named_for_time(*column);
        let numbers: Vec<Column> = (table.columns())
            .filter(|column| kinds[column.index()] == Kind::Number && self.is_free(column))
            .filter(|column| !is_row_number(column) && !is_calendar(column))
            .collect();
        let amounts: Vec<Column> =
            named(table, AMOUNT_NAMES).filter(|column| self.is_free(column)).collect();
        match numbers.as_slice() {
            [_, _, ..] if !self.ids.is_empty() && amounts.len() == 1 => Ok(amounts),
            [] => Err(Error::new(table.name(), "no column of numbers to forecast")
                .asking(Setting::Value, "to name one")),
            [first, second, ..] if !self.ids.is_empty() => {
                let (first, second) = (first.name(), second.name());
                let message = format!("both \"{first}\" and \"{second}\" hold numbers");
                Err(Error::new(table.name(), message)
                    .asking(Setting::Value, "to name the column to forecast"))
            }
            _ => Ok(numbers),
        }
    }
}

fn is_named_for_time(column: Column) -> bool {
    let name = fold(column.name());
    TIME_NAMES.split(' ').any(|usual| usual == name)
}

/// Whether a column without a name numbers its rows, as pandas and R write one, or holds years.
fn counts_up(column: Column) -> bool {
    let is_unnamed = matches!(column.name(), "c1" | "Unnamed: 0");
    let numbers = || column.numbers().unwrap_or_default();
    is_unnamed && numbers().windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// For each row, which group of rows it is in. Groups are numbered as they first appear.
pub(super) struct Keys {
    pub of_row: Vec<u32>,
    pub count: usize,
}

impl Keys {
    /// One group for all rows.
    pub fn one(rows: usize) -> Self {
        Self { of_row: vec![0; rows], count: 1 }
    }

    fn of(column: Column) -> Self {
        Self::one(column.cells().len()).split_by(column)
    }

    /// Splits each group by a column's cells. Names that differ in case stay apart, as codes do,
    /// but not those that differ only in spacing.
    pub fn split_by(&self, column: Column) -> Self {
        let (mut as_written, mut numbers) = (HashMap::new(), HashMap::new());
        let mut last = None;
        let mut number = |key @ (group, cell)| match last {
            // Long tables come in runs, which saves most of the hashing.
            Some((same, number)) if same == key => number,
            _ => {
                let next = numbers.len() as u32;
                let tidied = || *numbers.entry((group, tidy(cell))).or_insert(next);
                last.insert((key, *as_written.entry(key).or_insert_with(tidied))).1
            }
        };
        let of_row = self.of_row.iter().copied().zip(column.cells()).map(&mut number).collect();
        Self { of_row, count: numbers.len() }
    }
}

/// A name with one plain space between its words.
pub(super) fn tidy(name: &str) -> Cow<'_, str> {
    let is_plain = name.is_ascii() && !name.contains("  ") && !name.contains(['\t', '\n', '\r']);
    if is_plain {
        name.into()
    } else {
        name.split_whitespace().collect::<Vec<_>>().join(" ").into()
    }
}

/// The columns of a table that has a row for each series, and a column for each date or step.
pub(super) fn across<'a>(table: &'a Table, options: &SeriesOptions) -> Option<Vec<Column<'a>>> {
    /// Fewer columns than this, with names such as `V1`, are series of their own.
    const FEWEST_STEPS: usize = 3;
    if options.time.is_some() || !options.values.is_empty() {
        return None;
    }
    let stem = |column: Column<'a>| column.name().trim_end_matches(|c: char| c.is_ascii_digit());
    let last = table.columns().next_back()?;
    let is_step = |column: &Column<'a>| {
        let is_numbered = stem(*column) == stem(last) && stem(last) != last.name();
        is_numbered || Kind::of([column.name()].into_iter()) == Kind::Date
    };
    let labels =
        table.columns().position(|column| is_step(&column) && column.kind() != Kind::Text)?;
    let steps: Vec<Column> = table.columns().skip(labels).collect();
    let first = table.columns().next()?;
    let is_dated = Kind::of([last.name()].into_iter()) != Kind::Text;
    let is_name = |column: Column| {
        column.kind() == Kind::Text && column.cells().collect::<HashSet<_>>().len() == table.rows()
    };
    let has_times = table
        .columns()
        .take(labels)
        .any(|column| column.kind() == Kind::Date || is_named_for_time(column));
    let is_across = steps.len() >= FEWEST_STEPS
        && steps.iter().all(is_step)
        && !has_times
        && (labels > 0 && is_name(first) || is_dated && (labels > 0 || !stem(last).is_empty()));
    is_across.then_some(steps)
}
