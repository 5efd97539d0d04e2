//! What the user asks of a table, and the role that gives each column.

use rayon::prelude::*;

use crate::Error;
use crate::data::{Column, Kind, Table};

/// With fewer rows than this, values that never repeat are no sign of an id.
const FEWEST_FOR_IDS: usize = 12;
/// Text in which more than this share of the values are new has too few rows a level to learn from.
const MOSTLY_NEW: f64 = 0.8;
/// Text with at least this many words in a cell, and half of its values new, is free text.
const SENTENCE: usize = 4;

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Holdout {
    /// The latest rows if there is a date column, and otherwise stratified ones.
    #[default]
    Inferred,
    /// Random rows, with each outcome in proportion.
    Stratified,
    /// Whole groups of rows that share a value in this column.
    Group(String),
    /// The latest rows by this column.
    Time(String),
}

/// What to predict from what, and how to check it.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The columns to predict.
    pub targets: Vec<String>,
    /// The kind of every target, if it is not to be inferred.
    pub task: Option<Task>,
    /// The value that counts as a yes, if it is not to be inferred.
    pub positive: Option<String>,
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
    /// If set, every row is held out in turn, in so many folds.
    pub folds: Option<usize>,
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
            positive: None,
            inputs: Vec::new(),
            ignore: Vec::new(),
            orders: Vec::new(),
            holdout: Holdout::Inferred,
            test_share: 0.25,
            folds: None,
        }
    }

    /// The role of each of the table's columns.
    pub fn roles(&self, table: &Table) -> Result<Vec<Role>, Error> {
        let columns: Vec<Column> = table.columns().collect();
        let mut asked = vec![(!self.inputs.is_empty()).then_some(Role::Ignore); columns.len()];
        if let Holdout::Group(name) | Holdout::Time(name) = &self.holdout {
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
        let inferred = |column| set_aside(column).map_or(Role::Input, Role::SetAside);
        let role = |(column, asked): (_, Option<Role>)| asked.unwrap_or_else(|| inferred(column));
        Ok(columns.into_par_iter().zip(asked).map(role).collect())
    }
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
