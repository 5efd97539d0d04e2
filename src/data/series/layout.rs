//! Which columns of a table hold the times, the names of the series, and their values.

use std::collections::{HashMap, HashSet};

use super::SeriesOptions;
use super::times::{Part, Times};
use crate::Setting;
use crate::data::table::is_total_label;
use crate::data::{Column, Kind, Levels, Table, fold, parse_date};
use crate::wording::listed;
use crate::{Error, Finding};

/// What people call these columns, the likeliest first.
pub(super) const TIME_NAMES: &str =
    "ds date timestamp datetime time period year quarter month week day t step";
pub(super) const ID_NAMES: &str = "unique_id series series_id series_name id item_id sku item \
                                   product product_id store store_id location";
/// The value that stands for the number of rows, unless a column has this name.
pub(super) const COUNT: &str = "count";
const VALUE_NAMES: &str = "y value target";
/// Beside prices and the like, a column with one of these names is the one to forecast.
const AMOUNT_NAMES: &str = "sales sold quantity qty units units_sold demand volume";
/// A column with one of these words in its name is what drives a series, or another measure of it.
const MEASURE_WORDS: &str = "price cost discount promo promotion deal holiday temperature temp humidity \
                             rain rainfall wind weather spend revenue profit margin";

/// The columns that have these names, in the order of the names.
pub(super) fn named<'a>(table: &'a Table, names: &'a str) -> impl Iterator<Item = Column<'a>> {
    names.split(' ').filter_map(|name| table.column(name))
}

/// The part that each column plays. With `ids` the table is long, and without them it is wide.
pub(super) struct Layout<'a> {
    /// A column of times, then any that divide it, as a week does a year.
    pub time: Vec<Column<'a>>,
    pub ids: Vec<Column<'a>>,
    pub values: Vec<Column<'a>>,
    pub known: Vec<Column<'a>>,
}

impl<'a> Layout<'a> {
    /// The layout, and each row's time.
    pub fn find(
        table: &'a Table,
        options: &SeriesOptions,
        notices: &mut Vec<Finding>,
    ) -> Result<(Self, Option<Times>), Error> {
        let require = |names: &[String]| -> Result<Vec<_>, _> {
            names.iter().map(|name| table.require(name)).collect()
        };
        let time: Vec<String> = match &options.time {
            Some(name) if table.column(name).is_some() => vec![name.clone()],
            names => names.iter().flat_map(|it| it.split(',')).map(String::from).collect(),
        };
        let mut layout = Self {
            time: require(&time)?,
            ids: require(&options.id)?,
            values: require(&options.values)?,
            known: require(&options.known)?,
        };
        if let Some(both) = layout
            .known
            .iter()
            .find(|it| layout.values.iter().any(|value| value.index() == it.index()))
        {
            return Err(Error::setting(format!(
                "\"{}\" cannot be both forecast and known",
                both.name()
            )));
        }
        let kinds: Vec<Kind> = table.columns().map(Column::kind).collect();
        if time.is_empty() {
            layout.time.extend(layout.find_time(table, &kinds));
        }
        // Who asks to merge the rows of a date wants days, and not the hours beside them.
        if let [main] = layout.time[..]
            && (options.duplicates.is_none()
                || time.is_empty() && Part::of(main) == Some(Part::Year))
        {
            let free: Vec<Column> = table.columns().filter(|it| layout.is_free(it)).collect();
            layout.time.extend(Part::dividing(main, &free));
        }
        let times = (!layout.time.is_empty()).then(|| Times::join(table, &layout.time, notices));
        let times = times.transpose()?;
        if layout.ids.is_empty() {
            layout.ids = layout.find_ids(table, &kinds, times.as_ref());
        }
        if layout.values.is_empty() {
            layout.values = layout.find_values(table, &kinds, times.as_ref())?;
        }
        Ok((layout, times))
    }

    /// `options`, with the names of these columns.
    pub fn recorded_in(&self, options: &SeriesOptions) -> SeriesOptions {
        let names =
            |columns: &[Column]| Vec::from_iter(columns.iter().map(|it| it.name().to_owned()));
        let time = Some(names(&self.time).join(",")).filter(|time| !time.is_empty());
        SeriesOptions {
            id: names(&self.ids),
            time,
            values: names(&self.values),
            known: names(&self.known),
            ..options.clone()
        }
    }

    /// Whether a column has no part yet.
    pub fn is_free(&self, column: &Column) -> bool {
        let mut taken = self.time.iter().chain(&self.ids).chain(&self.values).chain(&self.known);
        taken.all(|taken| taken.index() != column.index())
    }

    /// Whether a column only numbers the rows.
    pub fn is_row_number(&self, column: Column) -> bool {
        column.index() == 0 && !self.time.is_empty() && counts_up(column)
    }

    fn find_time(&self, table: &'a Table, kinds: &[Kind]) -> Option<Column<'a>> {
        let free = || named(table, TIME_NAMES).chain(table.columns()).filter(|it| self.is_free(it));
        let kind = |column: &Column| kinds[column.index()];
        let has_time_name = |column: &Column| is_named_for_time(*column);
        let is_first = |column: &Column| column.index() == 0;
        // Dates that could be numbers or labels need a name for times, or to be first and regular.
        let holds_dates = |it: &Column| match kind(it) {
            Kind::Text if has_time_name(it) && !it.is_numeric() => it.read_dates().is_ok(),
            _ if has_time_name(it) => it.holds_compact_dates(),
            _ => {
                is_first(it)
                    && (!it.is_numeric() || it.holds_compact_dates())
                    && it.read_dates().is_ok_and(|dates| dates.is_regular)
            }
        };
        // A column with a name for dates and some that cannot be read is reported, not passed over.
        let has_faulty_dates = |it: &Column| {
            kind(it) == Kind::Text
                && !it.is_numeric()
                && matches!(&*fold(it.name()), "ds" | "date" | "timestamp")
        };
        let is_year = |it: &Column| it.is_numeric() && Part::of(*it) == Some(Part::Year);
        let is_counter =
            |it: &Column| it.is_numeric() && (has_time_name(it) || is_first(it) && counts_up(*it));
        let has_others = table.columns().len() > 1;
        let is_year_of_parts = |it: &Column| {
            is_year(it) && !Part::dividing(*it, &Vec::from_iter(table.columns())).is_empty()
        };
        (free().find(|it| kind(it) == Kind::Date))
            .or_else(|| {
                free()
                    .find(is_year_of_parts)
                    .filter(|_| !free().any(|it| has_time_name(&it) && it.holds_compact_dates()))
            })
            .or_else(|| free().find(|it| has_others && !is_year(it) && holds_dates(it)))
            .or_else(|| free().find(has_faulty_dates))
            .or_else(|| {
                free().find(|it| has_others && is_counter(it) && Part::of(*it) != Some(Part::Clock))
            })
    }

    /// The columns that tell apart rows for the same time. A weekday or a remark does not.
    fn find_ids(&self, table: &'a Table, kinds: &[Kind], times: Option<&Times>) -> Vec<Column<'a>> {
        if let Some(id) = table.column("unique_id").filter(|id| self.is_free(id)) {
            return vec![id];
        }
        let mut usual = named(table, ID_NAMES).filter(|id| self.is_free(id));
        let words = table.columns().filter(|id| {
            kinds[id.index()] == Kind::Text
                && self.is_free(id)
                && Part::of(*id) != Some(Part::Clock)
        });
        // A receipt's number tells rows apart too, but nearly all of them.
        let recurs = |names: &Levels| 3 * names.names.len() <= 2 * table.rows();
        let Some(times) = times else {
            return usual.find(|id| recurs(&names(*id))).into_iter().collect();
        };

        let mut groups = Groups::by_time(times, table.rows());
        let mut ids = Vec::new();
        for id in usual.by_ref().chain(words) {
            if groups.count == table.rows() {
                break;
            }
            let names = Levels::case_sensitive(id_cells(id));
            let finer = groups.split_by(&names);
            if finer.count > groups.count && recurs(&names) {
                groups = finer;
                ids.push(id);
            }
        }
        if ids.is_empty() {
            // One series, named on every row.
            let is_constant = |id: &Column| self.is_free(id) && names(*id).names.len() == 1;
            ids.extend(named(table, ID_NAMES).find(is_constant));
        }
        ids.sort_by_key(|id| id.index());
        ids
    }

    fn find_values(
        &self,
        table: &'a Table,
        kinds: &[Kind],
        times: Option<&Times>,
    ) -> Result<Vec<Column<'a>>, Error> {
        let is_long = !self.ids.is_empty()
            || !self.known.is_empty()
            || self.time.first().is_some_and(|time| fold(time.name()) == "ds");
        let usual = named(table, VALUE_NAMES).find(|column| self.is_free(column));
        if let Some(column) = usual.filter(|_| is_long) {
            return Ok(vec![column]);
        }

        let is_calendar = |column: &Column| !self.time.is_empty() && is_named_for_time(*column);
        let numbers: Vec<Column> = (table.columns())
            .filter(|column| kinds[column.index()] == Kind::Number && self.is_free(column))
            .filter(|column| !self.is_row_number(*column) && !is_calendar(column))
            .collect();
        let amounts: Vec<Column> =
            named(table, AMOUNT_NAMES).filter(|column| self.is_free(column)).collect();
        let is_one_measure = !self.ids.is_empty() || !self.known.is_empty() || are_unlike(&numbers);
        // A plan leaves its outcome blank, and fills in the rest.
        let last = (0..table.rows())
            .max_by_key(|&row| times.and_then(|times| times.key(row)))
            .unwrap_or(0);
        let blank: Vec<Column> =
            numbers.iter().copied().filter(|it| it.value(last).is_none()).collect();
        match numbers.as_slice() {
            [_, _, ..]
                if is_one_measure
                    && blank.len() == 1
                    && (amounts.is_empty() || amounts[0].index() == blank[0].index()) =>
            {
                Ok(blank)
            }
            [_, _, ..] if !self.ids.is_empty() && amounts.len() == 1 => Ok(amounts),
            // Amounts may be padded with zeros, like codes.
            [] if let Some(padded) =
                table.columns().rfind(|it| it.is_numeric() && self.is_free(it)) =>
            {
                Ok(vec![padded])
            }
            [] => Err(Error::new(table.name(), "no column of numbers to forecast")
                .asking(Setting::Value, "to name one")
                .offering(Setting::Value, COUNT, "to count the rows")),
            [_, _, ..] if is_one_measure => {
                /// The columns that the question lists.
                const LISTED: usize = 8;
                let names = numbers.iter().map(|it| format!("\"{}\"", it.name()));
                let message = format!("{} each hold numbers", listed(names, LISTED));
                Err(Error::new(table.name(), message)
                    .asking(Setting::Value, "to name the column to forecast"))
            }
            _ => Ok(numbers),
        }
    }
}

/// Whether columns of numbers are plainly different measures, and not parallel series: some but not
/// all are named as prices and the like, or as the outcome, or one is a flag among large numbers.
fn are_unlike(columns: &[Column]) -> bool {
    let is_among_some = |word: &str| {
        (1..columns.len()).contains(&columns.iter().filter(|it| has_word(it, word)).count())
    };
    let is_outcome =
        |column: &Column| AMOUNT_NAMES.split(' ').any(|name| fold(column.name()) == name);
    let is_flag = |column: &Column| {
        column.cells().all(|cell| matches!(cell, "0" | "1"))
            && column.cells().any(|cell| cell == "1")
    };
    let is_large = |column: &Column| crate::math::mean(column.numbers().unwrap_or_default()) > 20.0;
    MEASURE_WORDS.split_whitespace().any(is_among_some)
        || columns.len() > 1 && columns.iter().any(is_outcome)
        || columns.len() <= 6 && columns.iter().any(is_flag) && columns.iter().any(is_large)
}

pub(super) fn has_word(column: &Column, word: &str) -> bool {
    fold(column.name()).split(|c: char| !c.is_alphabetic()).any(|it| it == word)
}

/// Whether a column's name ends as those of sales and quantities do: `Weekly_Sales`, `order qty`.
pub(super) fn is_amount(column: Column) -> bool {
    let name = fold(column.name());
    let last = name.rsplit(|c: char| !c.is_alphabetic()).next();
    AMOUNT_NAMES.split(' ').any(|usual| Some(usual) == last)
}

pub(super) fn is_named_for_time(column: Column) -> bool {
    let name = fold(column.name());
    TIME_NAMES.split(' ').any(|usual| usual == name) || Part::of(column).is_some()
}

/// Whether a column without a name numbers its rows, as pandas and R write one, or holds years.
fn counts_up(column: Column) -> bool {
    let is_unnamed = matches!(column.name(), "c1" | "Unnamed: 0");
    let numbers = || column.numbers().unwrap_or_default();
    is_unnamed && numbers().windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// Whether a column gives each series' name only on its first row, as merged cells do in text.
pub(super) fn names_once(column: Column) -> bool {
    let mut seen = HashSet::new();
    column.cells().filter(|cell| !cell.is_empty()).all(|cell| seen.insert(cell))
        && (2..=column.cells().len() / 2).contains(&seen.len())
}

/// Each row's name.
fn id_cells(column: Column<'_>) -> impl Iterator<Item = Option<&str>> {
    let (is_merged, mut name) = (names_once(column), "");
    column.cells().map(move |cell| {
        name = if is_merged && cell.is_empty() { name } else { cell };
        Some(name)
    })
}

/// The names in a column of ids. `NA` is a name like any other.
pub(super) fn names(column: Column) -> Levels {
    Levels::of(id_cells(column))
}

/// The names in each of `ids`. Those that differ only in case are merged as levels are, unless that
/// would give a series two rows for one time: then they are codes.
pub(super) fn series_names(ids: &[Column], times: Option<&Times>, rows: usize) -> Vec<Levels> {
    let merged: Vec<Levels> = ids.iter().map(|&id| names(id)).collect();
    let Some(times) = times.filter(|_| merged.iter().any(|it| !it.respelled.is_empty())) else {
        return merged;
    };
    let exact: Vec<Levels> = ids.iter().map(|id| Levels::case_sensitive(id_cells(*id))).collect();
    let is_unique = |names: &[Levels]| {
        names.iter().fold(Groups::by_time(times, rows), |it, names| it.split_by(names)).count
            == rows
    };
    if is_unique(&exact) && !is_unique(&merged) { exact } else { merged }
}

/// For each row, which group of rows it is in. Groups are numbered as they first appear.
pub(super) struct Groups {
    pub of_row: Vec<u32>,
    pub count: usize,
}

impl Groups {
    /// One group for all rows.
    pub fn one(rows: usize) -> Self {
        Self { of_row: vec![0; rows], count: 1 }
    }

    fn by_time(times: &Times, rows: usize) -> Self {
        Self::by_key((0..rows).map(|row| times.key(row).unwrap_or(i64::MIN) as u64))
    }

    /// Splits each group by its rows' names.
    pub fn split_by(&self, names: &Levels) -> Self {
        let key = |(&group, code): (&u32, &Option<u32>)| {
            u64::from(group) << 32 | u64::from(code.unwrap_or(u32::MAX))
        };
        Self::by_key(self.of_row.iter().zip(&names.codes).map(key))
    }

    fn by_key(keys: impl Iterator<Item = u64>) -> Self {
        let (mut numbers, mut last) = (HashMap::new(), None);
        let mut number = |key| match last {
            // Long tables come in runs, which saves most of the hashing.
            Some((same, number)) if same == key => number,
            _ => {
                let next = numbers.len() as u32;
                last.insert((key, *numbers.entry(key).or_insert(next))).1
            }
        };
        let of_row = keys.map(&mut number).collect();
        Self { of_row, count: numbers.len() }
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
    // A pivot table ends in a column of totals.
    let last = table.columns().rfind(|column| !is_total_label(column.name()))?;
    let is_step = |column: &Column<'a>| {
        let is_numbered = stem(*column) == stem(last) && stem(last) != last.name();
        // A month's name is a date once it has a year.
        let is_month = || parse_date(&format!("1 {} 2000", column.name())).is_some();
        is_numbered || Kind::of([column.name()].into_iter()) == Kind::Date || is_month()
    };
    let labels =
        table.columns().position(|column| is_step(&column) && column.kind() != Kind::Text)?;
    let steps: Vec<Column> = table.columns().take(last.index() + 1).skip(labels).collect();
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
