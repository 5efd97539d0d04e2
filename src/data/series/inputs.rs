//! Known inputs: columns such as a price or a promotion, whose future values are given in last
//! rows with a blank outcome.

use std::fmt;
use std::str::FromStr;

use super::alignment::Alignment;
use super::layout::{Layout, is_named_for_time};
use super::{Series, SeriesSet, SetBuilder};
use crate::data::{Column, Kind, Table, fold};
use crate::{Error, Finding, Setting};

/// A column of labels has an input for each, and so may have only this many.
const MOST_LEVELS: usize = 40;
/// The change that leaves a number or a label alone.
const NO_CHANGE: &str = "+0";

/// A known input: a column of numbers, or one level of a column of labels, as 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// What it is called: `price`, or `weather: rain`.
    pub name: String,
    /// The name of its column.
    pub column: String,
    /// For a column of labels, its own level and then the others.
    pub levels: Vec<String>,
}

impl Input {
    /// A column's inputs, each with its value in every row.
    pub(super) fn read(column: Column) -> Result<Vec<(Self, Vec<f64>)>, Error> {
        let input = |name: String, levels| Self { name, column: column.name().into(), levels };
        let is_mostly_blank = 2 * column.gaps() > column.cells().len();
        if column.kind() == Kind::Number || column.gaps() == column.cells().len() {
            let mut values = column.numbers()?;
            // People mark the rows of a promotion with a 1, and leave the rest blank.
            if values.iter().all(|&value| value == 1.0 || value.is_nan()) && is_mostly_blank {
                values.iter_mut().for_each(|value| *value = f64::from(*value == 1.0));
            }
            return Ok(vec![(input(column.name().into(), Vec::new()), values)]);
        }
        let levels = column.levels();
        if levels.names.len() > MOST_LEVELS {
            // If they are numbers with a fault among them, this names its line.
            column.numbers()?;
        }
        let blank = if is_mostly_blank { 0.0 } else { f64::NAN };
        let count =
            |level: usize| levels.codes.iter().filter(|&&code| code == Some(level as u32)).count();
        let usual = (0..levels.names.len())
            .max_by_key(|&level| count(level))
            .filter(|_| !is_mostly_blank && levels.names.len() > 1);
        let indicator = |level: usize| {
            let mut names = levels.names.clone();
            names.swap(0, level);
            let value =
                |code: &Option<u32>| code.map_or(blank, |code| f64::from(code as usize == level));
            (
                input(format!("{}: {}", column.name(), names[0]), names),
                levels.codes.iter().map(value).collect(),
            )
        };
        Ok((0..levels.names.len()).filter(|&level| Some(level) != usual).map(indicator).collect())
    }
}

/// The spare columns that are filled in below the last outcome of a series, and that change within one.
fn implied<'a>(table: &'a Table, layout: &Layout<'a>, alignments: &[Alignment]) -> Vec<Column<'a>> {
    let [outcome] = layout.values[..] else { return Vec::new() };
    let is_blank = |&row: &usize| outcome.value(row).is_none();
    let planned: Vec<usize> =
        alignments.iter().flat_map(|it| it.rows().rev().take_while(is_blank)).collect();
    let changes = |column: Column| {
        alignments.iter().any(|it| {
            it.rows().zip(it.rows().skip(1)).any(|(a, b)| column.cell(a) != column.cell(b))
        })
    };
    let is_input = |column: &Column| {
        layout.is_free(column)
            && planned.iter().any(|&row| column.value(row).is_some())
            && !is_named_for_time(*column)
            && changes(*column)
            && match column.kind() {
                Kind::Number => !layout.is_row_number(*column),
                Kind::Text => column.levels().names.len() <= MOST_LEVELS,
                _ => false,
            }
    };
    table.columns().filter(is_input).collect()
}

/// Ends each series at its last outcome, so that the rows below are its future. Where the series'
/// rows end together, so do their histories: a blank before another series' outcome is a gap.
pub(super) fn split_off_future(series: &mut [Series]) {
    let length = |series: &Series| {
        series.values.iter().rposition(|it| it.is_finite()).map_or(0, |last| last + 1)
    };
    let end = |series: &Series| series.timeline.moment(series.values.len().checked_sub(1)?);
    let latest = series.iter().filter_map(end).max().map(Some);
    let is_current = |series: &Series| Some(end(series)) == latest;
    let planned =
        series.iter().filter(|it| is_current(it)).map(|it| it.values.len() - length(it)).min();
    for series in series {
        let shared = planned.filter(|&planned| planned > 0 && is_current(series));
        series
            .values
            .truncate(shared.map_or(length(series), |planned| series.values.len() - planned));
    }
}

/// Another future for a known input: `price=1.99`, `price=+0.5`, `price=-10%` or `price@2024-05-06=1.99`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhatIf {
    column: String,
    /// How the times of the steps to change begin. Without it, all steps change.
    when: Option<String>,
    value: String,
}

impl FromStr for WhatIf {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refusal = || {
            Error::setting(format!("\"{text}\" is not a change"))
                .advising("write price=1.99, price=-10% or price@2024-05-06=1.99")
        };
        let (place, value) = text.rsplit_once('=').ok_or_else(refusal)?;
        let (column, when) = place
            .rsplit_once('@')
            .map_or((place, None), |(column, when)| (column, Some(when.trim().into())));
        Ok(Self { column: column.trim().into(), when, value: value.trim().into() })
    }
}

/// The change in words, which show how a sign was read: "temp up 10", but "temp set to -10".
impl fmt::Display for WhatIf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let when = self.when.as_ref().map(|when| format!(" at {when}")).unwrap_or_default();
        let (verb, amount) = match self.value.split_at_checked(1) {
            Some(("+", amount)) => ("up", amount),
            Some(("-", amount)) if amount.ends_with('%') => ("down", amount),
            _ => ("set to", &*self.value),
        };
        write!(f, "{} {verb} {amount}{when}", self.column)
    }
}

impl WhatIf {
    /// The change that keeps the same input as it is, or as it last was where it has no value.
    pub(crate) fn none(&self) -> Self {
        Self { column: self.column.clone(), when: None, value: NO_CHANGE.into() }
    }

    /// Changes the inputs of every series at the steps that `targets` gives for it.
    pub(crate) fn apply(
        &self,
        set: &mut SeriesSet,
        targets: impl Fn(usize) -> Vec<usize>,
    ) -> Result<(), Error> {
        let Self { column, when, value } = self;
        let inputs = set.inputs.iter().enumerate().filter(|it| fold(&it.1.column) == fold(column));
        let changes: Vec<_> = inputs
            .map(|(at, input)| Ok((at, self.change(input)?)))
            .collect::<Result<_, Error>>()?;
        if changes.is_empty() {
            return Err(Error::input(format!("\"{column}\" is not a known input"))
                .asking(Setting::Known, "to name the inputs"));
        }
        let mut is_used = false;
        for (at, series) in set.series.iter_mut().enumerate() {
            // A month names all of its days, but step 1 does not name step 10.
            let is_named = |step: &usize| {
                let rest = |when: &String| {
                    Some(series.timeline.stamp(*step).strip_prefix(when)?.to_owned())
                };
                when.as_ref().is_none_or(|when| {
                    rest(when).is_some_and(|rest| !rest.starts_with(char::is_numeric))
                })
            };
            // A change to a value that is not given starts from the latest that is.
            let given = series.inputs.clone();
            let planned = |input: usize, step: usize| {
                given[input]
                    .iter()
                    .take(step + 1)
                    .rfind(|it| it.is_finite())
                    .copied()
                    .unwrap_or(f64::NAN)
            };
            for step in Vec::from_iter(targets(at).into_iter().filter(is_named)) {
                is_used = true;
                for &(input, (factor, shift)) in &changes {
                    let values = &mut series.inputs[input];
                    values.resize(values.len().max(step + 1), f64::NAN);
                    values[step] =
                        if factor == 0.0 { shift } else { planned(input, step) * factor + shift };
                }
            }
        }
        let when = when.as_deref().unwrap_or_default();
        is_used.then_some(()).ok_or_else(|| {
            Error::input(format!(
                "\"{column}\" cannot be {value} at {when}, which is not in the horizon"
            ))
        })
    }

    /// What an input is multiplied by, and what is then added.
    fn change(&self, input: &Input) -> Result<(f64, f64), Error> {
        let Self { column, value, .. } = self;
        let number =
            |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let change = match (input.levels.is_empty(), value.strip_suffix('%')) {
            _ if value == NO_CHANGE => Some((1.0, 0.0)),
            (false, _) => input
                .levels
                .iter()
                .position(|level| fold(level) == fold(value))
                .map(|at| (0.0, f64::from(at == 0))),
            (true, Some(percent)) if percent.starts_with(['+', '-']) => {
                number(percent).map(|it| (1.0 + it / 100.0, 0.0))
            }
            (true, None) if value.starts_with('+') => number(value).map(|number| (1.0, number)),
            (true, percent) => number(percent.unwrap_or(value)).map(|number| (0.0, number)),
        };
        let choices = if input.levels.is_empty() {
            "a number, or a change such as +2 or -10%".into()
        } else {
            format!("one of {}", input.levels.join(", "))
        };
        change.ok_or_else(|| {
            Error::setting(format!("\"{column}\" cannot be \"{value}\""))
                .advising(format!("give {choices}"))
        })
    }
}

/// Finds the known inputs, unless they were named, and gives each one's value in every row.
pub(super) fn read<'a>(
    table: &'a Table,
    layout: &mut Layout<'a>,
    alignments: &[Alignment],
    builder: &mut SetBuilder,
) -> Result<Vec<Vec<f64>>, Error> {
    if layout.known.is_empty() {
        layout.known = implied(table, layout, alignments);
        if !layout.known.is_empty() {
            let names = Vec::from_iter(layout.known.iter().map(|it| format!("\"{}\"", it.name())))
                .join(", ");
            let notice = Finding::new(format!(
                "The last rows have no outcome, so they are forecast from {names}."
            ));
            builder.notice(notice.asking(Setting::Known, "to name the inputs"));
        }
    }
    let inputs =
        layout.known.iter().map(|&column| Input::read(column)).collect::<Result<Vec<_>, _>>()?;
    let values;
    (builder.set.inputs, values) = inputs.into_iter().flatten().unzip();
    Ok(values)
}
