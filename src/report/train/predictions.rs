//! A table with a model's predictions added.

use std::io::{self, Write};
use std::ops::Range;

use ndarray::Array2;

use crate::data::{Table, parse_number};
use crate::net::{Schema, TargetKind, likeliest};
use crate::report::{Cell, CsvWriter, Page, Sheet, text};

/// The rows on a page, and in memory at once on the way to JSON.
const BATCH: usize = 5000;

/// A table, and the columns that a model adds to it.
#[derive(Debug)]
pub struct Predictions<'a> {
    table: &'a Table,
    answers: Array2<f64>,
    added: Vec<(String, Added<'a>)>,
}

/// How an added column follows from the answers.
#[derive(Debug)]
enum Added<'a> {
    Output(usize),
    /// One less an output.
    Complement(usize),
    /// The name of the greatest of the outputs from this one on.
    Likeliest(usize, &'a [String]),
}

impl<'a> Predictions<'a> {
    /// A network's answers: `T_pred` for each target `T`, and `T_p_VALUE` for each named value.
    pub fn of_network(table: &'a Table, schema: &'a Schema, answers: Array2<f64>) -> Self {
        let mut added = Vec::new();
        for (target, span) in schema.spans() {
            let (name, first) = (&target.name, span.start);
            let of = |value: &str| format!("{name}_p_{value}");
            let main = match &target.kind {
                TargetKind::Class(classes) => Added::Likeliest(first, classes),
                _ => Added::Output(first),
            };
            added.push((format!("{name}_pred"), main));
            match &target.kind {
                TargetKind::Class(classes) => {
                    added.extend(
                        classes.iter().zip(span).map(|(class, at)| (of(class), Added::Output(at))),
                    );
                }
                TargetKind::Value { yes, no }
                    if no.iter().chain([yes]).any(|v| parse_number(v).is_none()) =>
                {
                    added.push((of(yes), Added::Output(first)));
                    added.extend(no.iter().map(|no| (of(no), Added::Complement(first))));
                }
                _ => {}
            }
        }
        Self { table, answers, added }
    }

    /// Any numbers, with a name for each of their columns.
    pub fn of_numbers(table: &'a Table, names: &[&str], answers: Array2<f64>) -> Self {
        let added = names.iter().enumerate().map(|(at, &name)| (name.into(), Added::Output(at)));
        Self { table, answers, added: added.collect() }
    }

    /// The table's own columns that have the name of an added one, and so give way to it.
    pub fn replaced(&self) -> impl Iterator<Item = &str> {
        self.table.columns().map(|column| column.name()).filter(|name| self.adds(name))
    }

    /// A page with the first of the rows.
    pub fn page(&self) -> Page {
        let (mut page, rows) =
            (Page::new(format!("Predictions for {}", self.table.name())), self.table.rows());
        page.sheet(self.sheet(0..rows.min(BATCH)));
        if rows > BATCH {
            let all = text::count(rows, "row");
            page.text(format!(
                "These are the first {BATCH} of {all}; --format csv gives them all."
            ));
        }
        page
    }

    /// Writes every row as a JSON object, without holding them all.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let (rows, mut separator) = (self.table.rows(), "");
        write!(out, "[")?;
        for start in (0..rows).step_by(BATCH) {
            for row in
                self.sheet(start..rows.min(start + BATCH)).json().as_array().into_iter().flatten()
            {
                write!(out, "{}\n{row}", std::mem::replace(&mut separator, ","))?;
            }
        }
        writeln!(out, "\n]")
    }

    /// Some of the rows.
    pub fn sheet(&self, rows: Range<usize>) -> Sheet {
        let (own, mut sheet) = (self.own(), Sheet::new(self.header()));
        for row in rows {
            let added = self.added.iter().map(|(_, added)| match self.value(added, row) {
                Ok(number) => Cell::from(number),
                Err(name) => Cell::from(name),
            });
            sheet.push(own.iter().map(|column| column.cell(row).into()).chain(added));
        }
        sheet
    }

    /// Writes every row as CSV, without holding them all.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let (own, mut csv) = (self.own(), CsvWriter::new(out));
        self.header().try_for_each(|name| csv.text(name))?;
        csv.end_row()?;
        for row in 0..self.table.rows() {
            own.iter().try_for_each(|column| csv.text(column.cell(row)))?;
            for (_, added) in &self.added {
                match self.value(added, row) {
                    Ok(number) => csv.number(number)?,
                    Err(name) => csv.text(name)?,
                }
            }
            csv.end_row()?;
        }
        csv.finish()
    }

    /// A number, or else a class's name.
    fn value(&self, added: &Added<'a>, row: usize) -> Result<f64, &'a str> {
        match *added {
            Added::Output(at) => Ok(self.answers[[row, at]]),
            Added::Complement(at) => Ok(1.0 - self.answers[[row, at]]),
            Added::Likeliest(first, classes) => {
                let outputs = first..first + classes.len();
                Err(&classes[likeliest(outputs.map(|at| self.answers[[row, at]]))])
            }
        }
    }

    fn adds(&self, name: &str) -> bool {
        self.added.iter().any(|added| added.0 == name)
    }

    fn own(&self) -> Vec<crate::data::Column<'a>> {
        self.table.columns().filter(|column| !self.adds(column.name())).collect()
    }

    fn header(&self) -> impl Iterator<Item = &str> {
        let own = self.own().into_iter().map(|column| column.name());
        own.chain(self.added.iter().map(|added| added.0.as_str()))
    }
}
