//! The options that several jobs share.

use std::path::PathBuf;

use super::value::Choice;
use super::{Form, Format, Opt, Options};
use crate::Method;
use crate::config::Config;
use crate::data::{DateOrder, DecimalMark, ReadOptions};

impl Choice for Method {}
impl Choice for Format {}
impl Choice for DecimalMark {}
impl Choice for DateOrder {}

/// What every job takes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Common {
    pub seed: Option<u64>,
    pub format: Option<Format>,
    pub report: Option<PathBuf>,
}

impl Common {
    pub fn seed(&self, config: &Config) -> u64 {
        self.configured(config).seed.unwrap_or(1)
    }
}

impl Options for Common {
    fn options(&mut self) -> Vec<Opt<'_>> {
        vec![
            seed(&mut self.seed),
            Opt::new("format", &mut self.format, "Print the results in this form").under("Results"),
            Opt::new("report", &mut self.report, "Write a self-contained HTML report")
                .writes(Form::Report, "FILE.html"),
        ]
    }
}

/// The seed, which the workbench takes too.
pub fn seed(field: &mut Option<u64>) -> Opt<'_> {
    let help = "The seed of every random choice";
    Opt::new("seed", field, help).label("Seed").takes("N").otherwise("1").key("seed")
}

pub fn method<'a>(field: &'a mut Option<Method>, help: &'static str) -> Opt<'a> {
    Opt::new("method", field, help).label("Method").otherwise("default")
}

/// The file that a model is saved in.
pub fn model<'a>(field: &'a mut Option<PathBuf>, help: &'static str) -> Opt<'a> {
    Opt::new("output", field, help).short('o').writes(Form::Model, "MODEL")
}

/// The file that a remote expert's page is saved in.
pub fn questionnaire<'a>(field: &'a mut Option<PathBuf>, help: &'static str) -> Opt<'a> {
    Opt::new("questionnaire", field, help).writes(Form::Questionnaire, "FILE.html")
}

/// Puts a group of options under one heading of the help.
pub fn under<'a>(
    heading: &'static str,
    options: impl IntoIterator<Item = Opt<'a>>,
) -> impl Iterator<Item = Opt<'a>> {
    options.into_iter().map(move |option| option.under(heading))
}

impl Options for ReadOptions {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let options = [
            Opt::new("sheet", &mut self.sheet, "A workbook's sheet, by name or by number")
                .label("Sheet")
                .otherwise("the fullest"),
            Opt::new("header", &mut self.header, "The first row names the columns")
                .label("Header")
                .negated("The first row is data; the columns are called c1, c2.."),
            Opt::new(
                "encoding",
                &mut self.encoding,
                "A text file's encoding, such as windows-1250",
            )
            .label("Encoding")
            .takes("NAME"),
            Opt::new(
                "decimal",
                &mut self.decimal,
                "The decimal mark, where a file leaves it in doubt",
            )
            .label("Decimal mark")
            .takes("MARK"),
            Opt::new(
                "dates",
                &mut self.dates,
                "The order of day, month and year, where a file leaves it in doubt",
            )
            .label("Dates")
            .takes("ORDER"),
            Opt::new(
                "text",
                &mut self.text_columns,
                "Columns that hold labels, though they look like numbers or dates",
            )
            .label("Text columns")
            .column(),
            Opt::new("missing", &mut self.missing, "Cells that are gaps, besides blanks and NA")
                .label("Gap markers")
                .takes("CELL")
                .dashed(),
        ];
        under("Reading tables", options).collect()
    }
}
