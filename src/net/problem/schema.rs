//! The columns that a network reads and predicts, found by name in any table.

use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::levels::{self, Found, key, listed};
use super::target::{MAX_SIZE, checked};
use super::{Formula, Target};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{Column, Kind, Table, fold};
use crate::explain::{Dataset, Input, InputKind};
use crate::wording;

/// A network keeps a weight for each level and hidden unit, several times over while it learns.
const MAX_LEVELS: usize = 50_000;
/// A network's inputs and targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    /// The columns that it reads.
    pub inputs: Vec<Input>,
    /// The columns that it predicts.
    pub targets: Vec<Target>,
    /// What marked a gap in a column in training, besides the usual markers: -9999, say.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub missing: BTreeMap<String, Vec<String>>,
    /// The unit that a column's numbers had in training, to which other tables' are converted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub units: BTreeMap<String, String>,
    /// The places of the inputs that the predictions are monotone in, each with its direction.
    #[serde(default)]
    pub monotone: Vec<(usize, Direction)>,
    /// The column of the rows' weights, if they had any.
    pub weight: Option<String>,
}

/// Which way a prediction may go as an input rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// It never falls.
    Increasing,
    /// It never rises.
    Decreasing,
}

impl Direction {
    pub(crate) fn sign(self) -> f32 {
        if self == Self::Increasing { 1.0 } else { -1.0 }
    }
}

impl Schema {
    fn marked<'a>(&'a self, column: Column<'a>, name: &str) -> Column<'a> {
        let column = column.in_unit(self.units.get(name).map(String::as_str));
        column.with_markers(self.missing.get(name).map_or(&[], Vec::as_slice))
    }

    /// The name of each output: one for an event or a number, and one for each class.
    pub fn outputs(&self) -> Vec<String> {
        self.targets.iter().flat_map(Target::outputs).collect()
    }

    /// Each target, with the outputs that are its own.
    pub fn spans(&self) -> impl Iterator<Item = (&Target, Range<usize>)> {
        self.targets.iter().scan(0, |end, target| {
            *end += target.width();
            Some((target, *end - target.width()..*end))
        })
    }

    /// The number of outputs.
    pub fn width(&self) -> usize {
        self.targets.iter().map(Target::width).sum()
    }

    /// Refuses cases that have the wrong width, or a value that their input cannot take.
    pub(crate) fn check(&self, cases: ArrayView2<f64>) -> Result<(), Error> {
        let (given, needed) = (cases.ncols(), self.inputs.len());
        if given != needed {
            return Err(Error::input(format!("a case needs {needed} values, not {given}")));
        }
        let is_wrong =
            |&((_, input), value): &((usize, usize), &f64)| match &self.inputs[input].kind {
                _ if value.is_nan() => false,
                InputKind::Levels { levels, .. } => {
                    value.fract() != 0.0 || !(0.0..levels.len() as f64).contains(value)
                }
                InputKind::Number { .. } => value.abs() > MAX_SIZE,
            };
        cases.indexed_iter().find(is_wrong).map_or(Ok(()), |((row, input), value)| {
            let name = &self.inputs[input].name;
            Err(Error::input(format!(
                "case {row} has {value:e} for \"{name}\", which it cannot be"
            )))
        })
    }

    /// A case for each of the table's rows. Levels unseen in training are counted in a notice.
    pub fn cases(&self, table: &Table, notices: &mut Vec<Finding>) -> Result<Array2<f64>, Error> {
        let columns = find_all(table, self.inputs.iter().map(|input| &input.name))?;
        let read = |(input, column): (&Input, Column)| {
            let (column, mut notices) = (self.marked(column, &input.name), Vec::new());
            let values = match &input.kind {
                &InputKind::Number { low, high } => {
                    // The model needs numbers here, so reading labels would not help.
                    let numbers = column.numbers_for(low..=high, &mut notices);
                    checked(column, numbers.map_err(|it| it.without(Setting::Text))?)?
                }
                InputKind::Levels { levels, .. } => {
                    let (found, unseen) = levels::find(column, levels);
                    notices.extend(unseen.map(|it| format!("{it}; they count as missing.").into()));
                    let value = |it| if let Found::Level(at) = it { at as f64 } else { f64::NAN };
                    found.into_iter().map(value).collect()
                }
            };
            Ok((values, notices))
        };
        let read: Vec<Result<_, Error>> = self.inputs.par_iter().zip(columns).map(read).collect();
        let mut cases = Array2::zeros((table.rows(), self.inputs.len()));
        for (mut column, (values, own)) in cases.columns_mut().into_iter().zip(Error::gather(read)?)
        {
            column.assign(&ArrayView1::from(&values));
            notices.extend(own);
        }
        Ok(cases)
    }

    /// The weight of each of the table's rows: 1 unless it has the column of weights.
    pub(super) fn weights(&self, table: &Table) -> Result<Vec<f64>, Error> {
        let Some(column) = self.weight.as_ref().and_then(|name| table.column(name)) else {
            return Ok(vec![1.0; table.rows()]);
        };
        let weights = checked(column, column.numbers()?)?;
        match weights.iter().position(|weight| weight.is_nan() || *weight < 0.0) {
            Some(row) => {
                Err(column.error(row, "a weight must be a number, zero or more; correct it"))
            }
            None => Ok(weights),
        }
    }

    /// The table's cases with their outcomes, and the row that each came from. Rows without any
    /// outcome, or with no weight, are counted in a notice and left out.
    pub fn dataset(
        &self,
        table: &Table,
        notices: &mut Vec<Finding>,
    ) -> Result<(Dataset, Vec<usize>), Error> {
        let columns = find_all(table, self.targets.iter().map(|target| &target.name))?;
        let mut outcomes = Array2::zeros((table.rows(), self.width()));
        let read = self.spans().zip(columns).map(|((target, span), column)| {
            let outcomes = outcomes.slice_axis_mut(Axis(1), span.into());
            target.read(self.marked(column, &target.name), outcomes, notices)
        });
        if let Err(fault) = Error::gather(read) {
            return Err(fault.and(self.cases(table, notices).err()));
        }
        let weights = self.weights(table)?;
        let has_outcome = |&row: &usize| {
            weights[row] > 0.0 && outcomes.row(row).iter().any(|value| !value.is_nan())
        };
        let rows: Vec<usize> = (0..table.rows()).filter(has_outcome).collect();
        let or_weight = if weights.contains(&0.0) { " and a weight above zero" } else { "" };
        if rows.is_empty() {
            let target = &self.targets[0];
            let found =
                table.column(&target.name).and_then(|it| it.cells().find(|it| !it.is_empty()));
            let found = found.filter(|_| or_weight.is_empty()).map(|cell| {
                format!(
                    ": \"{}\" has values such as \"{cell}\", but is {}",
                    target.name,
                    target.meaning()
                )
            });
            let fault = format!("no row has an outcome{or_weight}{}", found.unwrap_or_default());
            return Err(Error::new(table.name(), fault));
        }
        let labels = labels(table);
        let data = Dataset { cases: self.cases(table, notices)?, outcomes, labels };
        if rows.len() == table.rows() {
            return Ok((data, rows));
        }
        let left_out = wording::count(table.rows() - rows.len(), "row");
        notices.push(Finding::new(format!(
            "Left out {left_out} of {} without an outcome{or_weight}.",
            table.name()
        )));
        Ok((data.select(&rows), rows))
    }
}

/// Describes a column as an input. A number's range is left for the training rows to set.
pub(super) fn input(column: Column, formula: &Formula) -> Result<Input, Finding> {
    let name = column.name().to_owned();
    let order = formula.orders.iter().find(|(ordered, _)| fold(ordered) == fold(&name));
    let kind = match column.kind() {
        Kind::Date => {
            return Err(format!(
                "\"{name}\" holds dates, which cannot be an input; add a column for the month or the weekday"
            ).into());
        }
        Kind::Empty => return Err(format!("\"{name}\" is empty, so it cannot be an input").into()),
        Kind::Number if order.is_none() => InputKind::Number { low: 0.0, high: 0.0 },
        Kind::Number | Kind::Text => {
            let mut levels = order.map(|(_, levels)| levels.clone()).unwrap_or_default();
            let named: Vec<String> = levels.iter().map(|level| key(level)).collect();
            let seen = levels::sorted(column).into_iter();
            levels.extend(seen.filter(|level| named.is_empty() || !named.contains(&key(level))));
            if levels.len() > MAX_LEVELS {
                let fault = format!(
                    "\"{name}\" has {} levels, and the limit is {MAX_LEVELS}",
                    levels.len()
                );
                return Err(Finding::new(fault).offering(Setting::Ignore, name, "to leave it out"));
            }
            InputKind::Levels { levels, ordered: order.is_some() }
        }
    };
    Ok(Input { name, kind })
}

/// What each row is called: its id if the table has such a column, and otherwise its line.
fn labels(table: &Table) -> Vec<String> {
    let id = table.columns().find(|column| column.names_rows());
    let label = |row| match id {
        Some(id) if id.kind() == Kind::Number => format!("{} {}", id.name(), id.cell(row)),
        Some(id) => id.cell(row).into(),
        None => format!("line {}", table.line(row)),
    };
    (0..table.rows()).map(label).collect()
}

/// The columns of these names, or an error that names all that are missing.
fn find_all<'a>(
    table: &Table,
    names: impl Iterator<Item = &'a String>,
) -> Result<Vec<Column<'_>>, Error> {
    let (mut found, mut missing) = (Vec::new(), Vec::new());
    for name in names {
        match table.column(name) {
            Some(column) => found.push(column),
            None => missing.push(format!("\"{name}\"")),
        }
    }
    if missing.is_empty() {
        return Ok(found);
    }
    let lacks = wording::count(missing.len(), "column");
    let names = if missing.len() > 40 { listed(&missing) } else { missing.join(", ") };
    Err(Error::new(table.name(), format!("lacks {lacks} that the model needs: {names}")))
}
