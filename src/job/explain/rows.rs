//! A model's reasons for rows of a table, worked out as they are written.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use ndarray::{Array2, Axis};

use crate::Error;
use crate::data::Table;
use crate::explain::{Explainer, Predictor};
use crate::job::{Content, Env, Form, Outcome};
use crate::report::explain::{Reasons, why_section};
use crate::report::{Page, Sheet, text};
use crate::store::model::Model;

/// Up to this many rows are told in full, each with its similar cases.
const ROWS_IN_FULL: usize = 10;
/// A report draws the reasons for this many rows.
const REPORTED_ROWS: usize = 50;
/// Rows are explained and printed this many at a time, so that memory does not grow with the table.
const BATCH: usize = 100;

pub struct Rows {
    model: Arc<dyn Predictor>,
    table: Arc<Table>,
    cases: Array2<f64>,
    /// The rows to explain, from 0.
    rows: Vec<usize>,
}

impl Rows {
    /// `chosen` counts from 1. If it is empty, every row is chosen.
    pub fn new(
        saved: &Model,
        table: Arc<Table>,
        chosen: &[usize],
        env: &Env,
    ) -> Result<Self, Error> {
        if let Some(row) = chosen.iter().find(|row| !(1..=table.rows()).contains(row)) {
            let rows = text::count(table.rows(), "row");
            return Err(Error::setting(format!(
                "there is no row {row}: {} has {rows}",
                table.name()
            )));
        }
        let cases = env.telling(|notices| saved.cases(&table, notices))?;
        let rows = match chosen {
            [] => (0..table.rows()).collect(),
            _ => chosen.iter().map(|row| row - 1).collect(),
        };
        Ok(Self { model: saved.predictor(), table, cases, rows })
    }

    fn page(&self) -> Page {
        let explainer = Explainer::new(&*self.model);
        let mut page =
            Page::new(format!("Reasons for {}", crate::job::title(self.table.name().as_ref())));
        for &row in self.rows.iter().take(REPORTED_ROWS) {
            let case = self.cases.row(row);
            page.heading(format!("Row {}, on line {}", row + 1, self.table.line(row)));
            why_section(&mut page, &*self.model, case, &explainer.why(case));
        }
        if self.rows.len() > REPORTED_ROWS {
            let all = text::count(self.rows.len(), "row");
            page.text(format!(
                "These are the first {REPORTED_ROWS} of {all}; --rows chooses others."
            ));
        }
        page
    }

    fn stream(&self, form: Form, env: &Env, out: &mut dyn Write) -> Result<()> {
        let (model, mut explainer) = (&*self.model, Explainer::new(&*self.model));
        let layout =
            if form == Form::Text { Reasons::in_brief(model) } else { Reasons::in_full(model) };
        let batches = self.rows.len().div_ceil(BATCH).max(1);
        for number in 0..batches {
            let rows = &self.rows[number * BATCH..self.rows.len().min((number + 1) * BATCH)];
            let mut sheet = layout.sheet();
            for (&row, why) in
                rows.iter().zip(explainer.why_each(self.cases.select(Axis(0), rows).view()))
            {
                layout.push(&mut sheet, row, self.cases.row(row), &why);
            }
            out.write_all(&piece(&sheet, form, number == 0, number + 1 == batches)?)?;
            out.flush()?;
            env.reached("Explaining", (number + 1) as f64 / batches as f64)?;
        }
        Ok(())
    }
}

impl Outcome for Rows {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let is_page = form == Form::Report || form == Form::Text && self.rows.len() <= ROWS_IN_FULL;
        Ok(match is_page {
            true => Content::Page(self.page()),
            false => Content::stream(move |out| self.stream(form, env, out)),
        })
    }
}

/// One batch's part of the output. Text repeats its header, since each batch is aligned on its own.
fn piece(sheet: &Sheet, form: Form, is_first: bool, is_last: bool) -> Result<Vec<u8>> {
    Ok(match form {
        Form::Csv => {
            let header = if is_first { 0 } else { Sheet::new(sheet.columns()).csv()?.len() };
            sheet.csv()?.split_off(header)
        }
        Form::Json => {
            let json = sheet.json();
            let rows = json.as_array().into_iter().flatten().map(|row| format!("  {row}"));
            let (start, end) =
                (if is_first { "[\n" } else { "" }, if is_last { "\n]\n" } else { ",\n" });
            format!("{start}{}{end}", Vec::from_iter(rows).join(",\n")).into()
        }
        _ => (sheet.lines(0..sheet.rows().len(), usize::MAX).join("\n") + "\n").into(),
    })
}
