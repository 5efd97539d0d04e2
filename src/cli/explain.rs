//! `explain`: what a model has learned, or its reasons for each row of a table.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use ndarray::{ArrayView2, Axis};

use super::options::{Format, Output, Reading};
use super::shell::{Shell, check_destinations, print, progress, read_table, show, wrong_call};
use crate::Finding;
use crate::data::{Source, Table};
use crate::explain::{Explainer, Importance, Predictor, Rules, Unit, Watcher};
use crate::report::explain::{Account, Reasons, why_section};
use crate::report::{Page, Sheet, text};
use crate::store::{self, model::Model};

/// Up to this many rows are told in full, each with its similar cases.
const ROWS_IN_FULL: usize = 10;
/// A report draws the reasons for this many rows.
const REPORTED_ROWS: usize = 50;
/// Rows are explained and printed this many at a time, so that memory does not grow with the table.
const BATCH: usize = 100;
/// The steps of a progress bar for each part.
const STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// How much each input matters, and which are redundant
    Inputs,
    /// If-then rules for each output
    Rules,
    /// What excites each hidden unit, and what it does
    Units,
}

#[derive(Args)]
pub struct Explain {
    /// A network or a knowledge base
    model: PathBuf,
    /// Rows to give reasons for; with --show, rows to measure on
    table: Option<PathBuf>,
    /// Parts of the account of the model. Without a table, the default is inputs,rules
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    show: Vec<Part>,
    /// Only these rows of the table, counted from 1
    #[arg(
        long,
        value_name = "N",
        value_delimiter = ',',
        requires = "table",
        conflicts_with = "show"
    )]
    rows: Vec<usize>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Explain {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let inputs: Vec<_> =
            [&self.model].into_iter().chain(&self.table).map(PathBuf::as_path).collect();
        check_destinations([&self.output.report], &inputs)?;
        if self.output.format == Some(Format::Csv) && self.show.len() > 1 {
            return Err(wrong_call(
                "CSV holds one table; give --show one part, or use --format json",
            ));
        }
        let source = Source::read(&self.model)?;
        let model = Model::read(&source)?;
        let table = self
            .table
            .as_ref()
            .map(|path| read_table(&Source::read(path)?, &self.reading))
            .transpose()?;
        match &table {
            Some(table) if self.show.is_empty() => self.reasons(shell, &model, table),
            _ => self.account(shell, source.title(), &model, table.as_ref()),
        }
    }

    fn account(
        &self,
        shell: &Shell,
        name: &str,
        saved: &Model,
        table: Option<&Table>,
    ) -> Result<()> {
        let parts: &[Part] = match (&self.show[..], self.output.format) {
            ([], Some(Format::Csv)) if self.output.report.is_none() => &[Part::Inputs],
            ([], _) if self.output.report.is_some() => &[Part::Inputs, Part::Rules, Part::Units],
            ([], _) => &[Part::Inputs, Part::Rules],
            (parts, _) => parts,
        };
        let model = &*saved.predictor();
        let mut account = Account { model, importance: None, rules: None, units: None };
        let mut notices = Vec::new();
        for part in parts {
            let bar = progress("Explaining", STEPS);
            let watcher: Watcher = &|share| {
                bar.set_position((share * STEPS as f64) as u64);
                true
            };
            match (part, table) {
                (Part::Inputs, None) => account.importance = Some(Importance::of(model, watcher)),
                (Part::Inputs, Some(table)) => {
                    account.importance = Some(importance_on(saved, table, &mut notices, watcher)?)
                }
                (Part::Rules, _) => {
                    let cases = table.map(|table| saved.cases(table, &mut notices)).transpose()?;
                    account.rules =
                        Rules::find(model, cases.as_ref().map(|cases| cases.view()), watcher);
                }
                (Part::Units, _) => account.units = Unit::describe(model, watcher),
            }
        }
        notices.dedup();
        notices.iter().for_each(super::shell::tell);
        let sheet = || account.sheets().next().map(|(_, sheet)| sheet).unwrap_or_default();
        shell.emit(&self.output, Format::Text, || account.page(name), sheet, || account.json())
    }

    fn reasons(&self, shell: &Shell, saved: &Model, table: &Table) -> Result<()> {
        if let Some(row) = self.rows.iter().find(|row| !(1..=table.rows()).contains(row)) {
            return Err(wrong_call(format!(
                "there is no row {row}: {} has {}",
                table.name(),
                text::count(table.rows(), "row")
            )));
        }
        let mut notices = Vec::new();
        let cases = saved.cases(table, &mut notices)?;
        notices.iter().for_each(super::shell::tell);
        let rows: Vec<usize> = match self.rows.is_empty() {
            true => (0..table.rows()).collect(),
            false => self.rows.iter().map(|row| row - 1).collect(),
        };
        let (model, format) = (&*saved.predictor(), shell.format(&self.output, Format::Text));
        let explainer = Explainer::new(model);
        let page = std::cell::LazyCell::new(|| {
            let mut page = Page::new(format!("Reasons for {}", table.name()));
            if rows.len() > REPORTED_ROWS {
                page.text(format!(
                    "These are the first {REPORTED_ROWS} of {}; --rows chooses others.",
                    text::count(rows.len(), "row")
                ));
            }
            for &row in rows.iter().take(REPORTED_ROWS) {
                page.heading(format!("Row {}, on line {}", row + 1, table.line(row)));
                why_section(&mut page, model, cases.row(row), &explainer.why(cases.row(row)));
            }
            page
        });
        if let Some(path) = &self.output.report {
            store::write(path, page.html(&shell.command).as_bytes())?;
        }
        if format == Format::Text && rows.len() <= ROWS_IN_FULL {
            return print(|out| write!(out, "{}", *page));
        }
        stream(shell, format, model, explainer, cases.view(), &rows)
    }
}

fn importance_on(
    saved: &Model,
    table: &Table,
    notices: &mut Vec<Finding>,
    watcher: Watcher,
) -> Result<Option<Importance>> {
    let network = saved.network().context(
        "a knowledge base's inputs are measured on its own ratings; leave out the table",
    )?;
    let (known, _) = network.schema().dataset(table, notices)?;
    let importance = Importance::measure(network, &known, watcher);
    ensure!(
        importance.is_some(),
        "{}: every row has the same outcome, so no input can matter",
        table.name()
    );
    Ok(importance.map(|it| Importance { is_held_out: !network.learned_from(&known), ..it }))
}

/// Prints the reasons for these rows as they are worked out.
fn stream(
    shell: &Shell,
    format: Format,
    model: &dyn Predictor,
    mut explainer: Explainer,
    cases: ArrayView2<f64>,
    rows: &[usize],
) -> Result<()> {
    let layout =
        if format == Format::Text { Reasons::in_brief(model) } else { Reasons::in_full(model) };
    let bar = progress("Explaining", rows.len());
    let batches = rows.len().div_ceil(BATCH).max(1);
    for number in 0..batches {
        let rows = &rows[number * BATCH..rows.len().min((number + 1) * BATCH)];
        let mut sheet = layout.sheet();
        for (&row, why) in rows.iter().zip(explainer.why_each(cases.select(Axis(0), rows).view())) {
            layout.push(&mut sheet, row, cases.row(row), &why);
        }
        let words = piece(&sheet, format, number == 0, number + 1 == batches)?;
        bar.suspend(|| {
            if shell.on_terminal {
                show(&words)
            } else {
                print(|out| out.write_all(words.as_bytes()))
            }
        })?;
        bar.inc(rows.len() as u64);
    }
    Ok(())
}

/// One batch's part of the output. Text repeats its header, since each batch is aligned on its own.
fn piece(sheet: &Sheet, format: Format, is_first: bool, is_last: bool) -> Result<String> {
    Ok(match format {
        Format::Text => sheet.lines(0..sheet.rows().len(), usize::MAX).join("\n") + "\n",
        Format::Csv => {
            let header = if is_first { 0 } else { Sheet::new(sheet.columns()).csv()?.len() };
            String::from_utf8(sheet.csv()?.split_off(header))?
        }
        Format::Json => {
            let rows: Vec<String> = sheet
                .json()
                .as_array()
                .into_iter()
                .flatten()
                .map(|row| format!("  {row}"))
                .collect();
            format!(
                "{}{}{}",
                if is_first { "[\n" } else { "" },
                rows.join(",\n"),
                if is_last { "\n]\n" } else { ",\n" }
            )
        }
    })
}
