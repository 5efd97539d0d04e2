//! A table of results, and its plain-text, CSV and JSON forms.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::Value;

use super::{CsvWriter, text};

/// One cell of a [`Sheet`].
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// Nothing.
    #[default]
    Empty,
    /// Words, which stay words wherever they are written.
    Text(String),
    /// A finite number, and how many decimals people are shown. CSV gets more, and JSON all.
    Number(f64, usize),
    /// The same for a number that other rows or seeds would change. CSV gets one decimal more.
    Estimate(f64, usize),
}

impl Cell {
    /// A number shown to so many decimals, or nothing if it is not finite.
    pub fn fixed(value: f64, decimals: usize) -> Self {
        if value.is_finite() { Self::Number(value, decimals) } else { Self::Empty }
    }

    /// The same for an estimate.
    pub fn estimate(value: f64, decimals: usize) -> Self {
        if value.is_finite() { Self::Estimate(value, decimals) } else { Self::Empty }
    }

    /// The cell as people see it.
    pub fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(words) => text::printable(words),
            &(Self::Number(value, decimals) | Self::Estimate(value, decimals)) => {
                text::fixed(value, decimals).into()
            }
        }
    }

    fn json(&self) -> Value {
        match *self {
            Self::Empty => Value::Null,
            Self::Text(ref words) => words.as_str().into(),
            Self::Number(value, 0) if value == value as i64 as f64 => (value as i64).into(),
            Self::Number(value, _) | Self::Estimate(value, _) => value.into(),
        }
    }
}

impl From<&str> for Cell {
    fn from(words: &str) -> Self {
        Self::Text(words.to_owned())
    }
}

impl From<String> for Cell {
    fn from(words: String) -> Self {
        Self::Text(words)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }
}

impl From<f64> for Cell {
    /// A number shown to about three significant figures.
    fn from(value: f64) -> Self {
        Self::fixed(value, text::decimals_for(value))
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Named columns and rows of cells. Every row is as long as the header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Sheet {
    /// A sheet with this header and no rows.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, cut or padded to the header's length.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let padded = row.into_iter().chain(std::iter::repeat(Cell::Empty));
        self.rows.push(padded.take(self.columns.len()).collect());
    }

    /// The sheet with only the columns whose names pass a test.
    pub fn keeping(self, is_kept: impl Fn(&str) -> bool) -> Self {
        let kept = |row: Vec<Cell>| {
            row.into_iter().zip(&self.columns).filter(|it| is_kept(it.1)).map(|it| it.0).collect()
        };
        let rows = self.rows.into_iter().map(kept).collect();
        Self { columns: self.columns.into_iter().filter(|name| is_kept(name)).collect(), rows }
    }

    /// The header.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// Whether a column holds numbers, and so lines up on the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number(..) | Cell::Estimate(..)))
    }

    /// The header and the rows in `shown` as aligned lines, two spaces between columns. The widest
    /// columns of words are cut to make the lines fit in `room`.
    pub fn lines(&self, shown: std::ops::Range<usize>, room: usize) -> Vec<String> {
        /// Cut to less than this, words say nothing.
        const NARROWEST: usize = 6;
        let header = self.columns.iter().map(|name| text::printable(name)).collect();
        let rows = self.rows[shown].iter().map(|row| row.iter().map(Cell::shown).collect());
        let rows: Vec<Vec<Cow<str>>> = [header].into_iter().chain(rows).collect();
        let columns = 0..self.columns.len();
        let numeric: Vec<bool> = columns.clone().map(|column| self.is_numeric(column)).collect();
        let widest = |column: usize| rows.iter().map(|row| text::width(&row[column])).max();
        let mut widths: Vec<usize> = columns.clone().filter_map(widest).collect();

        let needed = widths.iter().map(|width| width + 2).sum::<usize>().saturating_sub(2);
        for _ in room..needed {
            let words =
                columns.clone().filter(|&column| !numeric[column] && widths[column] > NARROWEST);
            let Some(column) = words.max_by_key(|&column| widths[column]) else { break };
            widths[column] -= 1;
        }
        let align = |(column, cell): (usize, &Cow<str>)| match numeric[column] {
            true => text::right(cell, widths[column]),
            false => text::left(cell, widths[column]),
        };
        let line =
            |row: &Vec<Cow<str>>| row.iter().enumerate().map(align).collect::<Vec<_>>().join("  ");
        rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
    }

    /// Writes the sheet as CSV.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        self.columns.iter().try_for_each(|name| csv.text(name))?;
        csv.end_row()?;
        for row in &self.rows {
            for cell in row {
                match cell {
                    Cell::Empty => csv.text("")?,
                    Cell::Text(words) => csv.text(words)?,
                    Cell::Number(value, _) => csv.number(*value)?,
                    Cell::Estimate(value, decimals) => {
                        csv.number(format!("{value:.*}", decimals + 1).parse().unwrap_or(*value))?
                    }
                }
            }
            csv.end_row()?;
        }
        csv.finish()
    }

    /// The sheet as the bytes of a CSV file.
    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_csv(&mut bytes).map(|()| bytes)
    }

    /// The sheet as an array with an object for each row.
    pub fn json(&self) -> Value {
        let object = |row: &Vec<Cell>| {
            self.columns.iter().cloned().zip(row.iter().map(Cell::json)).collect::<Value>()
        };
        self.rows.iter().map(object).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{ReadOptions, Source, Table};

    fn sheet() -> Sheet {
        let mut sheet = Sheet::new(["=name", "score"]);
        sheet.push(["=HYPERLINK(1)".into(), Cell::fixed(0.125, 1)]);
        sheet.push(["-1".into(), 12_000.into()]);
        sheet
    }

    #[test]
    fn a_formula_is_written_as_text_and_read_back_unchanged() {
        let csv = sheet().csv().unwrap();
        assert_eq!(String::from_utf8_lossy(&csv), "'=name,score\n'=HYPERLINK(1),0.125\n-1,12000\n");
        let table = Table::read(&Source::new("t", csv), &ReadOptions::default()).unwrap();
        assert!(table.require("=name").unwrap().cells().eq(["=HYPERLINK(1)", "-1"]));
    }

    #[test]
    fn an_estimate_has_one_more_decimal_in_a_file_than_on_a_page() {
        let mut sheet = Sheet::new(["skill"]);
        sheet.push([Cell::estimate(0.134_96, 2)]);
        assert_eq!(
            (sheet.lines(0..1, 9)[1].trim(), &sheet.csv().unwrap()[..]),
            ("0.13", &b"skill\n0.135\n"[..])
        );
    }

    #[test]
    fn words_give_way_to_numbers_in_a_narrow_space() {
        assert_eq!(
            sheet().lines(0..2, 16),
            ["=name      score", "=HYPERL…     0.1", "-1        12,000"]
        );
    }
}
