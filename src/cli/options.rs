//! Options that several commands take.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::data::{DateOrder, DecimalMark, ReadOptions};

/// How results are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Csv,
    Json,
}

// Where results go. Doc comments on flattened options would replace their command's own.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Results")]
pub struct Output {
    /// Print the results in this form
    #[arg(long)]
    pub format: Option<Format>,
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
}

// Answers to what a table leaves open.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading tables")]
pub struct Reading {
    /// A workbook's sheet, by name or by number
    #[arg(long)]
    sheet: Option<String>,
    /// The first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data; the columns are called c1, c2..
    #[arg(long)]
    no_header: bool,
    /// The decimal mark, where a file leaves it in doubt
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// The order of day and month, where a file leaves it in doubt
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// Columns that hold labels, though they look like numbers or dates
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    text: Vec<String>,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            sheet: self.sheet.clone(),
            header: (self.header || self.no_header).then_some(self.header),
            decimal: self.decimal,
            dates: self.dates,
            text_columns: self.text.clone(),
        }
    }
}
