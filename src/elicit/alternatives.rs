//! A table of real alternatives, for a knowledge base to rate.

use std::collections::HashMap;

use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::{Case, Criterion, Domain, Estimate, KnowledgeBase, Position};
use crate::Error;
use crate::Finding;
use crate::data::{Column, Table};

/// Rows that are rated together. Equal cases among them are rated once.
const BATCH: usize = 4096;

/// Where each row of a table lies among a domain's levels.
#[derive(Clone, Debug)]
pub struct Alternatives {
    /// For each criterion: its distinct positions, and which of them each row has.
    columns: Vec<(Vec<Position>, Vec<u32>)>,
    rows: usize,
    notices: Vec<Finding>,
}

impl Alternatives {
    /// Reads a column for each criterion, by name. Other columns are left alone.
    pub fn read(domain: &Domain, table: &Table) -> Result<Self, Error> {
        let column = |criterion: &Criterion| positions(criterion, table.require(&criterion.name)?);
        let columns = domain.criteria().iter().map(column).collect::<Result<_, _>>()?;
        let mut read = Self { columns, rows: table.rows(), notices: Vec::new() };
        let mut notices = Vec::new();
        let mut note = |rows: &mut dyn Iterator<Item = usize>, what: &str| {
            if let Some(first) = rows.next() {
                let others = Some(rows.count())
                    .filter(|&count| count > 0)
                    .map(|count| format!(" and {count} more"));
                notices.push(Finding::new(format!(
                    "Line {}{}: {what}.",
                    table.line(first),
                    others.unwrap_or_default()
                )));
            }
        };
        for (criterion, (positions, codes)) in domain.criteria().iter().zip(&read.columns) {
            let what =
                format!("{} is beyond its levels, and is taken as the nearest", criterion.name);
            note(&mut (0..read.rows).filter(|&row| positions[codes[row] as usize].beyond), &what);
        }
        if domain.has_forbidden() {
            let what = "the domain forbids this combination, so no expert has rated one like it";
            note(&mut (0..read.rows).filter(|&row| !domain.allows(&read.nearest(row))), what);
        }
        read.notices = notices;
        Ok(read)
    }

    /// What was assumed, for the user to see.
    pub fn notices(&self) -> &[Finding] {
        &self.notices
    }

    /// Each row's predicted rating. A quantity between two levels is interpolated.
    pub fn estimates(&self, knowledge: &KnowledgeBase) -> Vec<Estimate> {
        let batch = |start: usize| {
            let rows = start..self.rows.min(start + BATCH);
            knowledge.estimates_between(rows.map(|row| self.row(row).collect()))
        };
        (0..self.rows).into_par_iter().step_by(BATCH).flat_map_iter(batch).collect()
    }

    /// One row as a [`Predictor`](crate::explain::Predictor) takes it.
    pub fn case(&self, row: usize) -> Array1<f64> {
        self.row(row).map(place).collect()
    }

    /// Every row in that form.
    pub fn cases(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.rows, self.columns.len()), |(row, criterion)| {
            let (positions, codes) = &self.columns[criterion];
            place(positions[codes[row] as usize])
        })
    }

    fn nearest(&self, row: usize) -> Case {
        self.row(row).map(Position::nearest).collect()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Position> {
        self.columns.iter().map(move |(positions, codes)| positions[codes[row] as usize])
    }
}

/// A position as one number. Only levels that are listed side by side have numbers between them.
fn place(at: Position) -> f64 {
    let step = at.to as f64 - at.from as f64;
    if step.abs() == 1.0 { at.from as f64 + at.share * step } else { at.nearest() as f64 }
}

fn positions(criterion: &Criterion, column: Column) -> Result<(Vec<Position>, Vec<u32>), Error> {
    let (mut positions, mut known, locate) = (Vec::new(), HashMap::new(), criterion.locator());
    // Only the whole column can tell whether 1,500 is a thousand times 1.5.
    let numbers = std::cell::LazyCell::new(|| column.numbers().ok());
    let mut code = |(row, cell): (usize, &str)| {
        if let Some(&code) = known.get(cell) {
            return Ok(code);
        }
        let is_unclear = cell.contains([',', '.'])
            && !cell.contains(char::is_alphabetic)
            && !criterion.levels.iter().any(|level| level == cell);
        let number = is_unclear
            .then(|| {
                numbers.as_ref().map(|numbers| {
                    format!("{}{}", numbers[row], if cell.ends_with('%') { "%" } else { "" })
                })
            })
            .flatten();
        positions.push(
            locate(number.as_deref().unwrap_or(cell))
                .map_err(|message| column.error(row, message))?,
        );
        known.insert(column.cell(row), positions.len() as u32 - 1);
        Ok(positions.len() as u32 - 1)
    };
    let codes = column.cells().enumerate().map(&mut code).collect::<Result<_, Error>>()?;
    Ok((positions, codes))
}
