//! What is predicted: events, classes and numbers.

use ndarray::{Array2, ArrayView1, ArrayViewMut2, Axis};
use serde::{Deserialize, Serialize};

use super::levels::{self, Found, key, listed};
use super::{Formula, Task};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{Column, Kind, LevelIndex, parse_number};

/// Each class has an output unit and its own scores. Past this the column is most likely an id.
const MAX_CLASSES: usize = 500;
/// Of two values, these are a yes however common they are.
const YESES: [&str; 3] = ["yes", "true", "y"];

/// Sums of the squares of numbers up to this size do not overflow.
pub(super) const MAX_SIZE: f64 = 1e100;

/// A column to predict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The column's name.
    pub name: String,
    /// How its cells are read.
    pub kind: TargetKind,
}

/// How a [`Target`]'s cells are read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetKind {
    /// An event that happened if the count is above zero.
    Count,
    /// An event that happened if the cell holds a certain value.
    Value {
        /// That value.
        yes: String,
        /// The one other value, or nothing if there are several.
        no: Option<String>,
        /// Further values that are a yes.
        #[serde(default)]
        also: Vec<String>,
    },
    /// One of these names, each with an output.
    Class(Vec<String>),
    /// A quantity.
    Number,
}

impl Target {
    /// Reads the kind of target off a column, as far as the formula leaves it open.
    pub(super) fn infer(
        column: Column,
        formula: &Formula,
        notices: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let name = column.name();
        let is_number = column.kind() == Kind::Number;
        let as_labels = formula.task == Some(Task::Class) || !formula.positive.is_empty();
        let kind = if formula.task == Some(Task::Number) || is_number && !as_labels {
            of_numbers(column, formula.task, notices)
        } else {
            of_labels(levels::sorted(column), column, formula)
        };
        let kind = kind.map_err(|fault| Finding {
            message: format!("target \"{name}\" {}", fault.message),
            ..fault
        })?;
        Ok(Self { name: name.to_owned(), kind })
    }

    /// A target `y` with these outcomes, and their columns.
    pub(super) fn from_array(y: ArrayView1<f64>, task: Task) -> Result<(Self, Array2<f64>), Error> {
        let classes = if task == Task::Event { 2 } else { MAX_CLASSES };
        let is_valid = |value: &f64| match task {
            Task::Number => value.abs() <= MAX_SIZE,
            _ => value.fract() == 0.0 && (0.0..classes as f64).contains(value),
        };
        if let Some(row) = y.iter().position(|value| !is_valid(value)) {
            return Err(Error::input(format!("outcome {row} is {}, which is no {task}", y[row])));
        }
        let kind = match task {
            Task::Number => TargetKind::Number,
            Task::Event => TargetKind::Count,
            Task::Class => TargetKind::Class(
                (0..=y.fold(1.0, |a: f64, &b| a.max(b)) as usize)
                    .map(|it| it.to_string())
                    .collect(),
            ),
        };
        let target = Self { name: "y".into(), kind };
        let outcomes = match task {
            Task::Class => Array2::from_shape_fn((y.len(), target.width()), |(row, class)| {
                f64::from(y[row] == class as f64)
            }),
            _ => y.insert_axis(Axis(1)).to_owned(),
        };
        Ok((target, outcomes))
    }

    /// The number of its outputs.
    pub fn width(&self) -> usize {
        if let TargetKind::Class(classes) = &self.kind { classes.len() } else { 1 }
    }

    /// The kind of answer that it wants.
    pub fn task(&self) -> Task {
        match self.kind {
            TargetKind::Count | TargetKind::Value { .. } => Task::Event,
            TargetKind::Class(_) => Task::Class,
            TargetKind::Number => Task::Number,
        }
    }

    /// The name of each of its outputs: `C`, or `species = Adelie`.
    pub fn outputs(&self) -> Vec<String> {
        let with = |value: &String| format!("{} = {value}", self.name);
        match &self.kind {
            TargetKind::Count | TargetKind::Number => vec![self.name.clone()],
            TargetKind::Value { .. } => vec![with(&self.decisions()[1])],
            TargetKind::Class(classes) => classes.iter().map(with).collect(),
        }
    }

    /// How an event's no and yes are spelled: as in training, where one value stands for each.
    pub fn decisions(&self) -> [String; 2] {
        let TargetKind::Value { yes, no, also } = &self.kind else {
            return ["0".into(), "1".into()];
        };
        let yes = also.iter().fold(yes.clone(), |all, value| format!("{all} or {value}"));
        [no.clone().unwrap_or_else(|| format!("not {yes}")), yes]
    }

    /// What it is, in words that follow its name and "is".
    pub fn meaning(&self) -> String {
        match &self.kind {
            TargetKind::Count => "an event: a value above zero is a yes".into(),
            TargetKind::Value { yes, also, .. } => {
                let more: String = also.iter().map(|value| format!(" or \"{value}\"")).collect();
                format!("an event: \"{yes}\"{more} is a yes")
            }
            TargetKind::Class(classes) => format!("a class: one of {}", listed(classes)),
            TargetKind::Number => "a number".into(),
        }
    }

    /// Fills its columns of the outcomes: 0 or 1, or a quantity, or NaN where there is none.
    pub(super) fn read(
        &self,
        column: Column,
        mut outcomes: ArrayViewMut2<f64>,
        notices: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let mut yeses = 0;
        let (values, otherwise, advice) = match &self.kind {
            TargetKind::Count | TargetKind::Number => {
                for (outcome, number) in
                    outcomes.iter_mut().zip(checked(column, column.numbers()?)?)
                {
                    let is_count = self.kind == TargetKind::Count && !number.is_nan();
                    *outcome = if is_count { f64::from(number > 0.0) } else { number };
                }
                return Ok(());
            }
            TargetKind::Value { yes, no, also } => {
                let spellings = |yes: &String| match no {
                    None => levels::with_case_variants(yes, column),
                    Some(_) => vec![yes.clone()],
                };
                let mut values: Vec<String> =
                    [yes].into_iter().chain(also).flat_map(spellings).collect();
                yeses = values.len();
                values.extend(no.clone());
                (
                    values,
                    if no.is_some() { f64::NAN } else { 0.0 },
                    no.as_ref().map(|_| "those outcomes count as unknown"),
                )
            }
            TargetKind::Class(classes) => (classes.clone(), 0.0, Some("those rows count as wrong")),
        };
        let (found, unseen) = levels::find(column, &values);
        notices.extend(
            unseen.zip(advice).map(|(unseen, advice)| format!("{unseen}; {advice}.").into()),
        );
        for ((row, output), outcome) in outcomes.indexed_iter_mut() {
            *outcome = match found[row] {
                Found::Level(level) if yeses > 0 => f64::from(level < yeses),
                Found::Level(level) => f64::from(level == output),
                Found::Gap => f64::NAN,
                Found::Unseen => otherwise,
            };
        }
        Ok(())
    }
}

/// A column's numbers, if they are small enough to compute with.
pub(super) fn checked(column: Column, numbers: Vec<f64>) -> Result<Vec<f64>, Error> {
    match numbers.iter().position(|number| number.abs() > MAX_SIZE) {
        Some(row) => {
            Err(column.error(row, format!("{} is too large; correct it", column.cell(row))))
        }
        None => Ok(numbers),
    }
}

fn of_numbers(
    column: Column,
    task: Option<Task>,
    notices: &mut Vec<Finding>,
) -> Result<TargetKind, Finding> {
    // A cell that is no number is reported, with its line, when the outcomes are read.
    let Ok(mut numbers) = column.numbers() else { return Ok(TargetKind::Number) };
    numbers.retain(|number| !number.is_nan());
    numbers.sort_by(f64::total_cmp);
    let runs: Vec<&[f64]> = numbers.chunk_by(|a, b| a == b).collect();
    let is_count = numbers.first() == Some(&0.0);
    match (&runs[..], task) {
        ([] | [_], _) => Err(one_value(runs.len())),
        (_, Some(Task::Number)) => Ok(TargetKind::Number),
        ([zeros, rest], _) if is_count && (rest[0] == 1.0 || rest.len() <= zeros.len()) => {
            Ok(TargetKind::Count)
        }
        (_, Some(Task::Event)) if is_count => Ok(TargetKind::Count),
        ([_, _], _) => of_two(levels::sorted(column), column),
        (_, Some(_)) if numbers[0] < 0.0 && numbers[numbers.len() - 1] > 0.0 => {
            Ok(TargetKind::Count)
        }
        (_, Some(_)) => Err(no_yes("is never zero")),
        ([zeros, ..], None) => {
            let is_whole = numbers.iter().all(|number| number.fract() == 0.0);
            if is_count && is_whole && 2 * zeros.len() > numbers.len() {
                notices.push(
                    Finding::new(format!("\"{}\" is a count that is mostly zero.", column.name()))
                        .offering(
                            Setting::Task,
                            Task::Event,
                            "to predict whether it is above zero",
                        ),
                );
            }
            Ok(TargetKind::Number)
        }
    }
}

fn of_labels(
    values: Vec<String>,
    column: Column,
    formula: &Formula,
) -> Result<TargetKind, Finding> {
    match (values.len(), formula.task, formula.positive.is_empty()) {
        (count @ (0 | 1), ..) => Err(one_value(count)),
        (_, _, false) => {
            let index = LevelIndex::new(&values);
            let is_value = |asked: &String| index.find(asked).is_some();
            // A value may hold a comma, at which a typed list is split.
            let whole = [formula.positive.join(",")];
            let asked = if is_value(&whole[0]) { &whole[..] } else { &formula.positive };
            if let Some(unknown) = asked.iter().find(|asked| !is_value(asked)) {
                return Err(format!("is never \"{unknown}\"; it is {}", listed(&values)).into());
            }
            let yeses: Vec<&String> =
                asked.iter().filter_map(|it| Some(&values[index.find(it)?])).collect();
            let is_yes = |value: &String| yeses.contains(&value);
            let (mut also, mut noes): (Vec<_>, Vec<_>) = values.iter().cloned().partition(is_yes);
            if noes.is_empty() {
                return Err(Finding::new("would be a yes in every row")
                    .asking(Setting::Positive, "with fewer values"));
            }
            Ok(TargetKind::Value {
                yes: also.remove(0),
                no: noes.pop().filter(|_| noes.is_empty()),
                also,
            })
        }
        (2, None | Some(Task::Event), _) => of_two(values, column),
        (_, Some(Task::Event), _) => Err(no_yes(format!("is {}", listed(&values)))),
        (count, ..) if count > MAX_CLASSES => {
            Err(format!("has {count} classes, and the limit is {MAX_CLASSES}; merge the rare ones")
                .into())
        }
        (count, None, _) if count > 10 && count == column.cells().len() - column.gaps() => Err(
            Finding::new("is different in every row, so there is nothing to learn; choose another"),
        ),
        _ => Ok(TargetKind::Class(values)),
    }
}

/// Which of two values is the yes: one that says so, or else the rarer.
fn of_two(mut values: Vec<String>, column: Column) -> Result<TargetKind, Finding> {
    let (found, _) = levels::find(column, &values);
    let count = |level| found.iter().filter(|&&found| found == Found::Level(level)).count();
    let is_one = |value: &str| parse_number(value) == Some(1.0) && key(&values[0]) == "0";
    let said = values.iter().position(|value| YESES.contains(&&*key(value)) || is_one(value));
    if values.len() != 2 {
        return Err(no_yes("spells a value in several ways"));
    }
    let yes = values.remove(said.unwrap_or_else(|| usize::from(count(1) <= count(0))));
    Ok(TargetKind::Value { yes, no: values.pop(), also: Vec::new() })
}

fn no_yes(fault: impl Into<String>) -> Finding {
    Finding::new(fault).asking(Setting::Positive, "to name the value that is a yes")
}

fn one_value(count: usize) -> Finding {
    let has = if count == 0 { "no values" } else { "only one value" };
    format!("has {has}, so there is nothing to learn; choose another, or add rows").into()
}
