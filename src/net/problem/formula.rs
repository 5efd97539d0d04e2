//! What the user asks of a table, and the role that gives each column.

use rayon::prelude::*;

use super::entity::{repeating_id, words};
use crate::Error;
use crate::data::{Column, Kind, Table};

/// With fewer rows than this, values that never repeat are no sign of an id.
const FEWEST_FOR_IDS: usize = 12;
/// Text in which more than this share of the values are new has too few rows a level to learn from.
const MOSTLY_NEW: f64 = 0.8;
/// Text with at least this many words in a cell, and half of its values new, is free text.
const SENTENCE: usize = 4;

/// Whole numbers that all have the same number of digits, and at least this many, are no quantity.
const LONG_NUMBER: usize = 9;
/// Words in the name of a column of phone numbers.
const PHONES: [&str; 6] = ["phone", "telephone", "tel", "mobile", "fax", "cellphone"];

/// The kind of answer that a target wants.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Task {
    /// The probability of a yes
    Event,
    /// One of several names
    Class,
    /// A quantity
    Number,
}

/// Which rows are held out for scoring, when there is no test table.
///
/// By default they are the latest rows if the table is in the order of a date, and otherwise
/// stratified ones. Copies of a row, and the rows of a repeating id, stay on one side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holdout {
    /// Hold out whole groups of rows that share a value in this column.
    pub group: Option<String>,
    /// Hold out the latest rows by this column.
    pub time: Option<String>,
    /// Hold out one random part, whatever dates and ids the table has, and however small it is.
    pub is_random: bool,
}

impl Holdout {
    /// One random part.
    pub const RANDOM: Self = Self { group: None, time: None, is_random: true };
}

/// What to predict from what, and how to check it.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The columns to predict.
    pub targets: Vec<String>,
    /// The kind of every target, if it is not to be inferred.
    pub task: Option<Task>,
    /// The values that count as a yes, if they are not to be inferred.
    pub positive: Vec<String>,
    /// The columns to predict from. If there are none, they are inferred.
    pub inputs: Vec<String>,
    /// Columns that are not to be inputs.
    pub ignore: Vec<String>,
    /// Columns whose levels have an order, each with its levels.
    pub orders: Vec<(String, Vec<String>)>,
    /// Which rows are held out.
    pub holdout: Holdout,
    /// The share of the rows that is held out.
    pub test_share: f64,
    /// Every row is held out in turn, in so many folds; with 1, only the test share is. By default a
    /// small table has five folds, and any other one.
    pub folds: Option<usize>,
    /// Numeric inputs with which the prediction must never fall.
    pub increasing: Vec<String>,
    /// Numeric inputs with which it must never rise.
    pub decreasing: Vec<String>,
    /// The column of the rows' weights.
    pub weight: Option<String>,
    /// What a missed event costs, beside a false alarm's 1. It sets the threshold.
    pub miss_cost: Option<f64>,
    /// Whether the model keeps a sample of its training rows, to show similar cases.
    pub keep_rows: bool,
}

/// The part that a column plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is predicted from.
    Input,
    /// It is predicted.
    Target,
    /// It is left out, as asked.
    Ignore,
    /// It is left out for this reason, such as "a row id".
    SetAside(&'static str),
}

impl Formula {
    /// Predict these columns, and infer the rest.
    pub fn new(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            targets: targets.into_iter().map(Into::into).collect(),
            task: None,
            positive: Vec::new(),
            inputs: Vec::new(),
            ignore: Vec::new(),
            orders: Vec::new(),
            holdout: Holdout::default(),
            test_share: 0.25,
            folds: None,
            increasing: Vec::new(),
            decreasing: Vec::new(),
            weight: None,
            miss_cost: None,
            keep_rows: false,
        }
    }

    /// The role of each of the table's columns.
    pub fn roles(&self, table: &Table) -> Result<Vec<Role>, Error> {
        let columns: Vec<Column> = table.columns().collect();
        let mut asked = vec![(!self.inputs.is_empty()).then_some(Role::Ignore); columns.len()];
        for name in [&self.holdout.group, &self.holdout.time, &self.weight].into_iter().flatten() {
            asked[table.require(name)?.index()] = Some(Role::Ignore);
        }
        let lists = [
            (&self.inputs, Role::Input),
            (&self.ignore, Role::Ignore),
            (&self.targets, Role::Target),
        ];
        for (names, role) in lists {
            for name in names {
                let before = asked[table.require(name)?.index()].replace(role);
                if (before, role) == (Some(Role::Input), Role::Target) {
                    let message = format!("\"{name}\" cannot be both an input and a target");
                    return Err(Error::new(table.name(), message));
                }
            }
        }
        let id = self.repeating_id(table).map(Column::index);
        let inferred = |column: Column| {
            let reason =
                if id == Some(column.index()) { Some("a repeating id") } else { set_aside(column) };
            reason.map_or(Role::Input, Role::SetAside)
        };
        let role = |(column, asked): (_, Option<Role>)| asked.unwrap_or_else(|| inferred(column));
        Ok(columns.into_par_iter().zip(asked).map(role).collect())
    }

    /// The column that says whose rows are whose, if the table seems to have one.
    pub(super) fn repeating_id<'a>(&self, table: &'a Table) -> Option<Column<'a>> {
        let taken: Vec<&String> =
            self.targets.iter().chain(&self.weight).chain(&self.holdout.time).collect();
        repeating_id(&Vec::from_iter(
            table.columns().filter(|&it| !is_among(table, it, taken.iter().copied())),
        ))
    }

    /// Whether the column is asked for as an input.
    pub(super) fn names_input(&self, table: &Table, column: Column) -> bool {
        is_among(table, column, &self.inputs)
    }

    /// Whether the column is asked to be left out.
    pub(super) fn ignores(&self, table: &Table, column: Column) -> bool {
        is_among(table, column, &self.ignore)
    }
}

pub(super) fn is_among<'a>(
    table: &Table,
    column: Column,
    names: impl IntoIterator<Item = &'a String>,
) -> bool {
    names.into_iter().filter_map(|name| table.column(name)).any(|it| it.index() == column.index())
}

/// Whether a column holds phone, card or account numbers: long, of one length and seldom repeated,
/// or named so.
fn is_personal_number(column: Column) -> bool {
    let filled = || (0..column.cells().len()).filter_map(|row| column.value(row));
    let is_named = words(column.name()).iter().any(|word| PHONES.contains(&word.as_str()));
    let digits = filled().next().map_or(0, str::len);
    let is_long = |cell: &str| {
        cell.parse::<u128>().is_ok()
            && if is_named {
                cell.len() >= 6
            } else {
                cell.len() == digits && digits >= LONG_NUMBER
            }
    };
    filled().all(is_long)
        && filled().count() >= FEWEST_FOR_IDS
        && 2 * column.levels().names.len() > filled().count()
}

/// Why a column would make a poor input, if it would.
fn set_aside(column: Column) -> Option<&'static str> {
    match column.kind() {
        Kind::Empty => Some("empty"),
        Kind::Date => Some("dates"),
        // A category with one level stays, since TheoNet has a unit for one. It does no harm.
        Kind::Number if column.cells().all(|cell| cell == column.cell(0)) => {
            Some("the same in every row")
        }
        Kind::Number if is_personal_number(column) => Some("phone or account numbers"),
        Kind::Number => column.is_row_id().then_some("a row id"),
        Kind::Text => {
            let levels = column.levels();
            let (distinct, filled) = (levels.names.len(), levels.codes.iter().flatten().count());
            let words: usize = levels.names.iter().map(|name| name.split(' ').count()).sum();
            match distinct as f64 / filled as f64 {
                _ if filled < FEWEST_FOR_IDS => None,
                new if new > 0.5 && words >= SENTENCE * distinct => Some("free text"),
                new if new > MOSTLY_NEW => Some("ids or names"),
                _ => None,
            }
        }
    }
}
