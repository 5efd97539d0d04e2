//! CSV in which users' text stays text when a spreadsheet opens it.

use std::io::{self, Write};

use crate::data::is_formula;

/// The significant digits of a result: as many as the single precision that networks work in.
const RESULT_DIGITS: i32 = 7;
/// A number that this many digits give exactly was read or counted, and is written as it is.
const EXACT_DIGITS: i32 = 12;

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

    /// Writes a number to the digits that mean something, or an empty cell if it is not finite.
    pub fn number(&mut self, value: f64) -> io::Result<()> {
        let mut digits = ryu::Buffer::new();
        let text = if value.is_finite() { digits.format_finite(rounded(value) + 0.0) } else { "" };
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

/// A result without the digits that are only the noise of arithmetic. However large it is, it
/// keeps its hundredths, since it may be money.
fn rounded(value: f64) -> f64 {
    let whole_digits = (value.abs().log10().floor() + 1.0).clamp(-290.0, 400.0) as i32;
    let to = |digits: i32| {
        let scale = 10f64.powi((digits - whole_digits).max(2));
        (value * scale).round() / scale
    };
    match whole_digits {
        // Powers of ten are exact only up to the 22nd, so a tiny number is rounded as text.
        ..-10 => format!("{value:.0$e}", RESULT_DIGITS as usize - 1).parse().unwrap_or(value),
        _ if whole_digits > EXACT_DIGITS || to(EXACT_DIGITS) == value => value,
        _ => to(RESULT_DIGITS),
    }
}

/// Keeps the kind of the underlying error, so that a closed pipe is still known for one.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_loses_its_noise_and_a_given_number_loses_nothing() {
        let results = [0.1 + 0.2, -2.0 / 3.0, 1e9 / 7.0, 1e-30 / 3.0, 0.0];
        assert_eq!(results.map(rounded), [0.3, -0.666_666_7, 142_857_142.86, 3.333_333e-31, 0.0]);
        let given = [51.507_351_2, 12_345_678.901, 9_007_199_254_740_991.0, f64::MAX];
        assert_eq!(given.map(rounded), given);
    }
}
