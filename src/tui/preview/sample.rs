//! A table, read and summed up column by column, for the user to check.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::data::{Column, Kind, ReadOptions, Source, Table};
use crate::net::{Formula, Role};
use crate::report::text;

/// The number of a column's values that are shown.
const EXAMPLES: usize = 8;

pub struct Sample {
    pub table: Arc<Table>,
    pub columns: Vec<Summary>,
}

pub struct Summary {
    pub kind: Kind,
    /// What it holds, in a word or two.
    pub holds: String,
    pub gaps: usize,
    pub examples: String,
    /// Why it cannot be read as what it seems to hold.
    pub fault: Option<String>,
    pub role: Role,
}

impl Sample {
    /// The last column that could be an input is taken for the target.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let table = Table::read(source, options)?;
        let mut roles = Formula::new([""; 0]).roles(&table)?;
        if let Some(last) = roles.iter_mut().rfind(|role| **role == Role::Input) {
            *last = Role::Target;
        }
        let columns: Vec<Column> = table.columns().collect();
        let columns =
            columns.into_par_iter().zip(roles).map(|(column, role)| summary(column, role));
        Ok(Self { columns: columns.collect(), table: Arc::new(table) })
    }
}

fn summary(column: Column, role: Role) -> Summary {
    let kind = column.kind();
    let (holds, fault) = match kind {
        Kind::Number => ("numbers".into(), column.numbers().err()),
        Kind::Date => ("dates".into(), column.dates().err()),
        Kind::Text => (text::count(column.levels().names.len(), "label"), None),
        Kind::Empty => ("nothing".into(), None),
    };
    let mut examples = Vec::new();
    for cell in column.cells().take(100 * EXAMPLES).filter(|cell| !cell.is_empty()) {
        if examples.len() < EXAMPLES && !examples.contains(&cell) {
            examples.push(cell);
        }
    }
    let fault = fault.map(|it| {
        let it = it.first();
        it.line.map_or(it.message.clone(), |line| format!("Line {line}, {}", it.message))
    });
    Summary { kind, holds, gaps: column.gaps(), examples: examples.join(", "), fault, role }
}
