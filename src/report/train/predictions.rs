//! A table with a model's predictions added.

use std::io::{self, Write};
use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};

use crate::data::{Table, parse_number};
use crate::net::{Answers, Network, Problem, Schema, TargetKind, Task, likeliest};
use crate::report::{Cell, CsvWriter, Page, Sheet, text};

/// The rows on a page, and in memory at once on the way to JSON.
const BATCH: usize = 5000;

/// A table, and the columns that a model adds to it.
#[derive(Debug)]
pub struct Predictions<'a> {
    table: &'a Table,
    /// The table's row for each row of `answers`.
    rows: Vec<usize>,
    answers: Array2<f64>,
    added: Vec<(String, Added<'a>)>,
}

/// How an added column follows from the answers.
#[derive(Debug)]
pub enum Added<'a> {
    Output(usize),
    /// The low (0) or the high (1) end of an output's interval.
    End(usize, usize),
    /// One less an output.
    Complement(usize),
    /// The name of the greatest of the outputs from this one on.
    Likeliest(usize, &'a [String]),
    /// A no or a yes, as the column is 0 or 1.
    Decision(usize, [String; 2]),
}

/// The columns that a knowledge base adds.
pub const RATING_COLUMNS: [&str; 3] = ["rating_pred", "rating_low", "rating_high"];

/// `T_pred` for each target `T` and `T_p_VALUE` for each named value, and after all of those
/// `T_decision` for each event, and `T_low` and `T_high` for each number.
pub fn added_columns(network: &Network) -> Vec<(String, Added<'_>)> {
    let schema: &Schema = network.schema();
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
            TargetKind::Value { yes, no, also }
                if no.iter().chain([yes]).chain(also).any(|v| parse_number(v).is_none()) =>
            {
                added.push((of(&target.decisions()[1]), Added::Output(first)));
                added.extend(no.iter().map(|no| (of(no), Added::Complement(first))));
            }
            _ => {}
        }
    }
    for (target, span) in schema.spans() {
        let (name, part) = (&target.name, |nth: usize| span.start + nth * schema.width());
        if target.task() == Task::Event {
            added.push((format!("{name}_decision"), Added::Decision(part(3), target.decisions())));
        } else if network.estimator().outputs[span.start].interval.is_some() {
            added.extend(
                [("low", 0), ("high", 1)]
                    .map(|(end, nth)| (format!("{name}_{end}"), Added::End(span.start, nth))),
            );
        }
    }
    added
}

impl<'a> Predictions<'a> {
    /// A network's answers for `cases`, which are the table's rows.
    pub fn of_network(table: &'a Table, network: &'a Network, cases: ArrayView2<f64>) -> Self {
        let answers = crate::explain::Predictor::predict(network, cases);
        let ends = network.estimator().intervals(cases, answers.view());
        let numbers = side_by_side(&answers, &ends, network.thresholds());
        Self::of_schema(table, network, numbers, (0..table.rows()).collect())
    }

    /// The answers for held-out rows, in the order of the table that they come from. `network` is
    /// that of any fold.
    pub fn held_out(
        table: &'a Table,
        problem: &Problem,
        network: &'a Network,
        folds: &[Answers],
    ) -> Self {
        let numbers: Vec<_> =
            folds.iter().map(|it| side_by_side(&it.network, &it.ends, &it.thresholds)).collect();
        let numbers =
            ndarray::concatenate(Axis(0), &Vec::from_iter(numbers.iter().map(|it| it.view())))
                .unwrap_or_default();
        let rows = folds.iter().flat_map(|fold| &fold.rows).map(|&row| problem.table_rows[row]);
        let mut order: Vec<(usize, usize)> = rows.zip(0..).collect();
        order.sort_unstable();
        let (rows, places): (Vec<usize>, Vec<usize>) = order.into_iter().unzip();
        Self::of_schema(table, network, numbers.select(Axis(0), &places), rows)
    }

    fn of_schema(
        table: &'a Table,
        network: &'a Network,
        answers: Array2<f64>,
        rows: Vec<usize>,
    ) -> Self {
        let added = added_columns(network);
        Self { table, rows, answers, added }
    }

    /// Any numbers, with a name for each of their columns.
    pub fn of_numbers(table: &'a Table, names: &[&str], answers: Array2<f64>) -> Self {
        let added = names.iter().enumerate().map(|(at, &name)| (name.into(), Added::Output(at)));
        Self { table, rows: (0..table.rows()).collect(), answers, added: added.collect() }
    }

    /// The table's own columns that have the name of an added one, and so give way to it.
    pub fn replaced(&self) -> impl Iterator<Item = &str> {
        self.table.columns().map(|column| column.name()).filter(|name| self.adds(name))
    }

    /// A page with the first of the rows.
    pub fn page(&self) -> Page {
        let (mut page, rows) = (
            Page::new(format!(
                "Predictions for {}",
                self.table.name().rsplit(['/', '\\']).next().unwrap_or_default()
            )),
            self.rows.len(),
        );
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
        let (rows, mut separator) = (self.rows.len(), "");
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
            sheet.push(own.iter().map(|column| column.cell(self.rows[row]).into()).chain(added));
        }
        sheet
    }

    /// Writes every row as CSV, without holding them all.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let (own, mut csv) = (self.own(), CsvWriter::new(out));
        self.header().try_for_each(|name| csv.text(name))?;
        csv.end_row()?;
        for row in 0..self.rows.len() {
            own.iter().try_for_each(|column| csv.text(column.cell(self.rows[row])))?;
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
    fn value<'b>(&self, added: &'b Added, row: usize) -> Result<f64, &'b str> {
        match *added {
            Added::Decision(at, ref names) => Err(&names[self.answers[[row, at]] as usize]),
            Added::End(at, end) => {
                Ok(self.answers[[row, at + (1 + end) * self.answers.ncols() / 4]])
            }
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

/// Each output's answers, then their low ends, their high ends, and whether they reach the thresholds.
fn side_by_side(
    answers: &Array2<f64>,
    [low, high]: &[Array2<f64>; 2],
    thresholds: &[f64],
) -> Array2<f64> {
    Array2::from_shape_fn((answers.nrows(), 4 * answers.ncols()), |(row, column)| {
        let at = [row, column % answers.ncols()];
        [answers[at], low[at], high[at], f64::from(answers[at] >= thresholds[at[1]])]
            [column / answers.ncols()]
    })
}
