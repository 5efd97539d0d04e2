//! A table of real alternatives, for a knowledge base to rate.

use std::collections::HashMap;

use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::{Case, Criterion, Domain, Estimate, KnowledgeBase, Point, Position};
use crate::data::{Column, Table};
use crate::wording::listed;
use crate::{Error, Finding};

/// Rows that are rated together. Equal cases among them are rated once.
const BATCH: usize = 4096;
/// Cells that name no level are stray, and count as gaps, if they are at most one in this many of
/// their column. With more, the column is likelier to be in other words or units, and is refused.
const STRAY_ONE_IN: usize = 10;
/// So many such cells of a column are named, and so many lines in one notice.
const NAMED: usize = 12;

/// Where each row of a table lies among a domain's levels.
#[derive(Clone, Debug)]
pub struct Alternatives {
    columns: Vec<Cells>,
    rows: usize,
    notices: Vec<Finding>,
}

/// One criterion's column: its distinct readings, and which of them each row has.
#[derive(Clone, Debug)]
struct Cells {
    readings: Vec<Reading>,
    codes: Vec<u32>,
}

/// What was made of a cell.
#[derive(Clone, Debug, PartialEq)]
enum Reading {
    At(Position),
    /// It is the start of this level's name, and of no other's.
    Shortened(usize),
    Gap,
    /// Why it is no level.
    Unknown(String),
}

impl Alternatives {
    /// Reads a column for each criterion, by name. Other columns are left alone.
    pub fn read(domain: &Domain, table: &Table) -> Result<Self, Error> {
        let (mut faults, mut notices, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        for criterion in domain.criteria() {
            match criterion.column(table) {
                Ok(column) => {
                    let cells = Cells::read(criterion, column);
                    cells.tell(criterion, column, table, &mut notices, &mut faults);
                    columns.push(cells);
                }
                Err(missing) => faults.extend_from_slice(missing.faults()),
            }
        }
        faults.sort_by_key(|fault| fault.line);
        Error::unless_empty(faults)?;
        let mut read = Self { columns, rows: table.rows(), notices };
        if domain.has_forbidden() {
            let nearest = |row| -> Option<Case> {
                read.positions(row).map(|it| Some(it?.nearest())).collect()
            };
            let rows =
                (0..read.rows).filter(|&row| nearest(row).is_some_and(|it| !domain.allows(&it)));
            let what = "the domain forbids the nearest case, so no expert has rated one like it";
            let notice = on_lines(table, rows, what);
            read.notices.extend(notice);
        }
        Ok(read)
    }

    /// What was assumed, for the user to see.
    pub fn notices(&self) -> &[Finding] {
        &self.notices
    }

    /// Each row's predicted rating. A quantity between two levels is interpolated, and a gap widens
    /// the range.
    pub fn estimates(&self, knowledge: &KnowledgeBase) -> Vec<Estimate> {
        let batch = |start: usize| {
            let rows = start..self.rows.min(start + BATCH);
            knowledge.estimates_at(&Vec::from_iter(rows.map(|row| self.point(row))))
        };
        (0..self.rows).into_par_iter().step_by(BATCH).flat_map_iter(batch).collect()
    }

    /// One row as a [`Predictor`](crate::explain::Predictor) takes it.
    pub fn case(&self, row: usize) -> Array1<f64> {
        self.positions(row).map(|it| it.map_or(f64::NAN, Position::place)).collect()
    }

    /// Every row in that form.
    pub fn cases(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.rows, self.columns.len()), |(row, criterion)| {
            self.columns[criterion].reading(row).position().map_or(f64::NAN, Position::place)
        })
    }

    pub(crate) fn point(&self, row: usize) -> Point {
        self.positions(row).collect()
    }

    fn positions(&self, row: usize) -> impl Iterator<Item = Option<Position>> {
        self.columns.iter().map(move |cells| cells.reading(row).position())
    }
}

impl Reading {
    fn position(&self) -> Option<Position> {
        match *self {
            Self::At(position) => Some(position),
            Self::Shortened(level) => Some(Position::on(level)),
            Self::Gap | Self::Unknown(_) => None,
        }
    }
}

impl Cells {
    fn read(criterion: &Criterion, column: Column) -> Self {
        let (mut readings, mut known, locate) =
            (Vec::new(), HashMap::new(), criterion.locator(column));
        let mut code = |row: usize| {
            *known.entry(column.cell(row)).or_insert_with(|| {
                readings.push(match locate(row) {
                    Ok(position) => Reading::At(position),
                    Err(_) if column.value(row).is_none() => Reading::Gap,
                    Err(why) => criterion
                        .begun(column.cell(row))
                        .map_or(Reading::Unknown(why), Reading::Shortened),
                });
                readings.len() as u32 - 1
            })
        };
        let codes = (0..column.cells().len()).map(&mut code).collect();
        Self { readings, codes }
    }

    fn reading(&self, row: usize) -> &Reading {
        &self.readings[self.codes[row] as usize]
    }

    /// Adds a notice for each thing that was assumed, or a fault for each cell that is refused.
    fn tell(
        &self,
        criterion: &Criterion,
        column: Column,
        table: &Table,
        notices: &mut Vec<Finding>,
        faults: &mut Vec<Finding>,
    ) {
        let Criterion { name, levels, .. } = criterion;
        let rows = |is: fn(&Reading) -> bool| {
            (0..self.codes.len()).filter(move |&row| is(self.reading(row)))
        };
        let what = format!(
            "{name} is not given, so the rating is the mean over its levels, with a wider range"
        );
        notices.extend(on_lines(table, rows(|it| *it == Reading::Gap), &what));
        let beyond = || rows(|it| it.position().is_some_and(|it| it.beyond));
        if let Some(row) = beyond().next() {
            let level = self.reading(row).position().map_or("", |it| &levels[it.from]);
            let what = format!(
                "{name} is beyond its levels, and is taken as the outermost ({} as {level})",
                column.cell(row)
            );
            notices.extend(on_lines(table, beyond(), &what));
        }
        let is_stray =
            rows(|it| matches!(it, Reading::Unknown(_))).count() * STRAY_ONE_IN <= self.codes.len();
        let odd = self
            .readings
            .iter()
            .zip(0..)
            .filter(|it| matches!(it.0, Reading::Unknown(_) | Reading::Shortened(_)));
        for (at, (reading, code)) in odd.enumerate() {
            let mut rows = (0..self.codes.len()).filter(|&row| self.codes[row] == code).peekable();
            let first = rows.peek().copied().unwrap_or_default();
            let what = match reading {
                _ if at == NAMED => format!("{name} has yet more cells that are not its levels"),
                Reading::Unknown(why) if !is_stray => {
                    faults.push(Finding::new(why).located(table.name(), Some(table.line(first))));
                    continue;
                }
                Reading::Shortened(level) => {
                    format!("\"{}\" is taken as \"{}\"", column.cell(first), levels[*level])
                }
                _ => format!(
                    "\"{}\" is not a level of \"{name}\", and is taken as a gap",
                    column.cell(first)
                ),
            };
            notices.extend(on_lines(table, rows, &what));
            if at == NAMED {
                break;
            }
        }
        let unknown = rows(|it| matches!(it, Reading::Unknown(_)))
            .next()
            .filter(|_| !is_stray && faults.is_empty());
        faults.extend(unknown.map(|row| column.error(row, "it is no level").first().clone()));
    }
}

/// A notice about these rows, if there are any.
fn on_lines(table: &Table, rows: impl Iterator<Item = usize>, what: &str) -> Option<Finding> {
    let lines = Vec::from_iter(rows.map(|row| table.line(row)));
    let noun = if lines.len() == 1 { "Line" } else { "Lines" };
    (!lines.is_empty()).then(|| Finding::new(format!("{noun} {}: {what}.", listed(&lines, NAMED))))
}
