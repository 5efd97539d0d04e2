//! CSV in which users' text stays text when a spreadsheet opens it.

use std::io::{self, Write};

use crate::data::is_formula;

/// Writes CSV a cell at a time, for output too large to hold as a [`Sheet`](super::Sheet).
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// A writer with its own buffer.
    pub fn new(out: W) -> Self {
        Self(csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out))
    }

    /// Writes words, behind an apostrophe if a spreadsheet would take them for a formula.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        if is_formula(text) { self.field(&format!("'{text}")) } else { self.field(text) }
    }

    /// Writes a number in full, or an empty cell if it is not finite.
    pub fn number(&mut self, value: f64) -> io::Result<()> {
        let mut digits = ryu::Buffer::new();
        let text = if value.is_finite() { digits.format_finite(value + 0.0) } else { "" };
        self.field(text.strip_suffix(".0").unwrap_or(text))
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.0.write_record(None::<&str>).map_err(io_error)
    }

    /// Writes out what is buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn field(&mut self, text: &str) -> io::Result<()> {
        self.0.write_field(text).map_err(io_error)
    }
}

/// Keeps the kind of the underlying error, so that a closed pipe is still known for one.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
