//! The one reader for every table: delimited text or a workbook, as people save them.

mod delimited;
mod footer;
mod header;
mod layout;
mod merged;
mod records;
#[cfg(test)]
mod tests;
mod workbook;

use std::collections::HashSet;
use std::sync::OnceLock;

pub(super) use self::footer::is_total_label;
use super::{DateOrder, DecimalMark, Kind, Source, fold};
use crate::Error;
use crate::Finding;
use crate::wording::listed;

/// Above what a spreadsheet holds by a factor of twenty.
const MAX_ROWS: usize = 20_000_000;
/// Above a spreadsheet's 16,384.
const MAX_COLUMNS: usize = 20_000;
/// A table's decimal mark is judged on about this many cells from its top.
const MARK_SAMPLE: usize = 20_000;

/// Answers to what a file leaves open. The default leaves everything to the reader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The encoding of a text file, such as `windows-1250`.
    pub encoding: Option<String>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// The order of day, month and year.
    pub dates: Option<DateOrder>,
    /// Columns that hold labels, though they look like numbers or dates.
    pub text_columns: Vec<String>,
    /// Cells that are gaps, besides blanks, `NA` and the like.
    pub missing: Vec<String>,
}

impl ReadOptions {
    /// Among [`missing`](Self::missing), this says that numbers such as -9999 are true values.
    pub const NO_SENTINELS: &str = "no-numbers";
}

/// Named columns of cells, which remember the lines that they came from.
///
/// ```
/// use tacit::data::{ReadOptions, Source, Table};
///
/// let file = Source::new("prices.csv", "Spring prices\n\nitem;price\ntea;1,5\nrye;2,25\n".as_bytes());
/// let table = Table::read(&file, &ReadOptions::default())?;
/// assert_eq!(table.require("Price")?.numbers()?, [1.5, 2.25]);
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    name: String,
    pub(super) names: Vec<String>,
    pub(super) cells: Vec<Cells>,
    lines: Vec<u32>,
    has_header: bool,
    notices: Vec<Finding>,
    pub(super) options: ReadOptions,
    /// The places of the columns that the options declare to be text.
    pub(super) text_columns: Vec<usize>,
    pub(super) kinds: Vec<Kinds>,
    /// The decimal mark that the table's first cells need, if they need one.
    pub(super) mark: Option<DecimalMark>,
    pub(super) dialect: Dialect,
}

/// A column's kind, once it has been asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Kinds {
    /// What the cells look like.
    pub written: OnceLock<Kind>,
    /// What they stand for: numbers may be codes.
    pub meant: OnceLock<Kind>,
}

/// What a file's form says about the mark in a number such as `1.234`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    /// The numbers were never text, so a point is a decimal point.
    #[default]
    Cells,
    /// Commas between cells go with decimal points.
    Commas,
    /// Semicolons between cells, or dates with dots, often go with decimal commas.
    Continental,
    Other,
}

impl Table {
    /// Reads CSV, TSV, space-separated text or a workbook.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self, Error> {
        let mut table = if workbook::is_workbook(source) {
            workbook::read(source, options)?
        } else {
            delimited::read(source, options)?
        };
        let place = |name: &String| table.place(name).ok_or_else(|| table.no_column(name));
        table.text_columns = Error::gather(options.text_columns.iter().map(place))?;
        table.options = options.clone();
        Ok(table)
    }

    /// The names of a workbook's sheets, with the hidden ones last; none for a text file.
    pub fn sheets(source: &Source) -> Vec<String> {
        workbook::sheets(source)
    }

    /// A table made in memory. Each row comes with the line that messages should give for it.
    pub fn from_rows<S: AsRef<str>>(
        name: &str,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = (usize, Vec<S>)>,
    ) -> Self {
        let mut table = Self::with_header(name, header.iter().map(AsRef::as_ref));
        table.mark = Some(DecimalMark::Point);
        for (line, row) in rows {
            table.push(line, row.iter().map(AsRef::as_ref));
        }
        table
    }

    /// The name of the table's source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The options that it was read with.
    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// The number of rows, without the header.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The line of the file that a row starts on, from 1.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    /// Whether the file named its columns.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// What the reader skipped or assumed, for the user to see.
    pub fn notices(&self) -> &[Finding] {
        &self.notices
    }

    /// The table with one more column, of ones, which add up to a count of the rows.
    pub(super) fn with_ones(&self, name: &str) -> Self {
        let (mut table, mut ones) = (self.clone(), Cells::default());
        (0..self.rows()).for_each(|_| ones.push("1"));
        table.names.push(name.into());
        table.cells.push(ones);
        table.kinds.push(Kinds::default());
        table
    }

    /// The place of the column that [`Table::column`] gives.
    pub(super) fn place(&self, name: &str) -> Option<usize> {
        let loose = |name: &str| fold(&name.replace('_', " "));
        self.names.iter().position(|it| it == name).or_else(|| {
            let name = loose(name);
            self.names.iter().position(|it| loose(it) == name)
        })
    }

    pub(super) fn no_column(&self, name: &str) -> Error {
        const LISTED: usize = 30;
        let names = listed(&self.names, LISTED);
        Error::new(&self.name, format!("no column \"{name}\"; there are {names}"))
    }

    fn with_header<'a>(name: &str, header: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = header
            .map(|name| unguarded(name).split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        let cells = vec![Cells::default(); names.len()];
        let kinds = vec![Kinds::default(); names.len()];
        Self { name: name.to_owned(), names, cells, kinds, has_header: true, ..Self::default() }
    }

    fn notice(&mut self, notice: String) {
        self.notices.push(notice.into());
    }

    fn push<'a>(&mut self, line: usize, mut row: impl Iterator<Item = &'a str>) {
        self.lines.push(line as u32);
        for cells in &mut self.cells {
            match row.next().unwrap_or_default() {
                // Excel's accounting format without a currency writes zero so.
                " -   " => cells.push("0"),
                cell => cells.push(unguarded(cell.trim())),
            }
        }
    }

    /// Keeps the rows that pass a test.
    fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let rows = (0..self.rows()).filter(|&row| keeps(row));
        for cells in &mut self.cells {
            let all = std::mem::take(cells);
            rows.clone().for_each(|row| cells.push(all.get(row)));
        }
        self.lines = rows.map(|row| self.lines[row]).collect();
    }

    /// Drops columns with neither name nor cells, and gives each of the rest a name of its own.
    fn settle_names(&mut self) {
        let columns = self.names.drain(..).zip(self.cells.drain(..));
        let kept = columns.filter(|(name, cells)| !(name.is_empty() && cells.text.is_empty()));
        (self.names, self.cells) = kept.collect();
        let mut taken = HashSet::new();
        for (name, place) in self.names.iter_mut().zip(1..) {
            if name.is_empty() {
                *name = format!("c{place}");
            }
            while !taken.insert(name.clone()) {
                let renamed = format!("{name} ({place})");
                self.notices.push(Finding::new(format!(
                    "The second column \"{name}\" is called \"{renamed}\"."
                )));
                *name = renamed;
            }
        }
    }

    /// The decimal mark that the cells at the top of the table need, if they need one.
    fn needed_mark(&self) -> Option<DecimalMark> {
        let rows = MARK_SAMPLE.div_ceil(self.names.len().max(1));
        let cells = self.cells.iter().flat_map(|it| (0..rows.min(it.len())).map(|row| it.get(row)));
        // A label such as `1.5L` is no evidence.
        let is_evidence =
            |cell: &&str| cell.contains(['.', ',']) && super::parse_number(cell).is_some();
        DecimalMark::needed_by(cells.filter(is_evidence))
    }
}

/// Whether a spreadsheet would run `text` as a formula. Such text is written behind an apostrophe,
/// which reading takes off again.
pub fn is_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.len() > 1 && text.starts_with(['=', '+', '-', '@']) && super::parse_number(text).is_none()
}

/// A cell without what kept a spreadsheet from changing it: `'=1+1`, or `="007"`.
fn unguarded(cell: &str) -> &str {
    let is_code = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit());
    let quoted = || cell.strip_prefix("=\"")?.strip_suffix('"').filter(is_code);
    cell.strip_prefix('\'').filter(|text| is_formula(text)).or_else(quoted).unwrap_or(cell)
}

/// A column's text in one buffer, which costs four bytes a cell over the text itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<u32>,
}

impl Cells {
    pub(super) fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |above| self.ends[above]);
        &self.text[start as usize..self.ends[row] as usize]
    }

    pub(super) fn contains(&self, character: char) -> bool {
        self.text.contains(character)
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    fn len(&self) -> usize {
        self.ends.len()
    }
}
