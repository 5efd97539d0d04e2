//! Making a table of a file's records: past the title, under the header, above the notes.

use super::header::{Body, Header};
use super::records::{Record, Records, later_half, lines};
use super::{MAX_COLUMNS, MAX_ROWS, Table, footer, merged};
use crate::{Error, Finding};

/// The title and the header are judged on this many records.
const SAMPLE: usize = 400;
/// An error names this many faulty rows, and counts the rest.
const FAULTS_NAMED: usize = 10;

pub(super) fn assemble(
    name: &str,
    records: &mut impl Records,
    has_header: Option<bool>,
) -> Result<Table, Error> {
    let sample = records.sample(SAMPLE);
    if let Some(wide) = sample.iter().find(|record| record.extent() > MAX_COLUMNS) {
        let message = format!("{} columns are over the limit of {MAX_COLUMNS}", wide.extent());
        return Err(Error::at(name, wide.line, message));
    }
    let header = Header::find(&sample, has_header, records.keeps_places(), records.may_name_rows());
    let Header { title, rows, mut names } =
        header.ok_or_else(|| Error::new(name, "it is empty"))?;
    names.truncate(MAX_COLUMNS);
    let (first, data) = (&sample[title], &sample[title + rows..]);
    let mut table = Table::with_header(name, names.iter().map(String::as_str));
    table.has_header = rows > 0;
    if title > 0 {
        table.notice(format!("Skipped {} above the table.", lines(sample[0].line, title)));
    }
    if rows == 0 {
        let notice = format!("No header found: the columns are called c1 to c{}.", first.extent());
        table.notice(notice);
    } else if rows > 1 {
        let lines = lines(sample[title + 1].line, rows - 1);
        table.notice(format!("Took {lines} for units or a second header."));
    }

    let mut builder = Builder {
        table,
        header: (rows > 0).then_some(first),
        needed: first.extent() + names.len().saturating_sub(first.cells.len()),
        ragged: Vec::new(),
    };
    for record in data {
        builder.add(record)?;
    }
    let mut record = Record::default();
    while records.next(&mut record) {
        builder.add(&record)?;
    }
    let body = Body::new(later_half(data), names.len());

    builder.finish(&body, records.keeps_places())
}

/// The rows under the header, as they are gathered.
struct Builder<'a> {
    table: Table,
    header: Option<&'a Record>,
    /// The number of cells in a whole row.
    needed: usize,
    /// The line and the number of cells of each row that has too few or too many.
    ragged: Vec<(usize, usize)>,
}

impl Builder<'_> {
    fn add(&mut self, record: &Record) -> Result<(), Error> {
        let (extent, width) = (record.extent(), self.table.names.len());
        if self.table.rows() == MAX_ROWS {
            let message = format!("the table is over the limit of {MAX_ROWS} rows");
            return Err(Error::at(&self.table.name, record.line, message));
        }
        // Where files were joined, each header keeps its byte-order mark, which hides its quotes.
        let first = record.cell(0).trim_start_matches('\u{feff}').trim_matches('"');
        let repeats = |header: &Record| {
            width > 1
                && first == header.cell(0)
                && record.cells.iter().skip(1).eq(header.cells.iter().skip(1))
        };
        if self.header.is_some_and(repeats) {
            self.table.notice(format!("Skipped line {}, which repeats the header.", record.line));
        } else if extent > 0 && !record.is_decoration() || width == 1 && record.is_lone_gap() {
            if extent > width || record.cells.len() < self.needed {
                self.ragged.push((record.line, extent));
            }
            self.table.push(record.line, record.cells.iter());
        }
        Ok(())
    }

    fn finish(self, body: &Body, keeps_places: bool) -> Result<Table, Error> {
        let Self { mut table, needed, mut ragged, .. } = self;
        let width = table.names.len();
        footer::drop_notes(&mut table, body);
        footer::drop_totals(&mut table, body);
        ragged.retain(|&(line, _)| table.lines.binary_search(&(line as u32)).is_ok());

        let (faulty, short): (Vec<_>, Vec<_>) =
            ragged.into_iter().partition(|&(_, cells)| cells > width || !keeps_places);
        let fault = |&(line, cells): &(usize, usize)| {
            let advice = match cells > width {
                true => "quote any cell that holds the separator",
                false => "write NA for a missing one",
            };
            let message = format!(
                "{cells} cells, but the table has {} columns",
                if cells > width { width } else { needed }
            );
            Finding::new(message).located(table.name(), Some(line)).advising(advice)
        };
        let more = faulty.get(FAULTS_NAMED).map(|&(line, _)| {
            let message = format!("{} more such rows from here on", faulty.len() - FAULTS_NAMED);
            Finding::new(message).located(table.name(), Some(line))
        });
        Error::unless_empty(faulty.iter().take(FAULTS_NAMED).map(fault).chain(more).collect())?;
        if let Some(&(line, _)) = short.first() {
            let lines = lines(line, short.len());
            table.notice(format!("Cells are missing from the end of {lines}; they count as gaps."));
        }

        table.settle_names();
        match table.names.len() {
            0 => return Err(Error::new(&table.name, "it is empty")),
            1 => restore_blank_lines(&mut table),
            _ => merged::fill_down(&mut table),
        }
        Ok(table)
    }
}

/// In a table of one column a blank line is a blank cell, unless the whole file is double-spaced.
fn restore_blank_lines(table: &mut Table) {
    let (lines, cells) = (&table.lines, &table.cells[0]);
    let after = |row: usize| lines[row] as usize + cells.get(row).matches('\n').count() + 1;
    let blanks = |row: usize| if row == 0 { 0..0 } else { after(row - 1)..lines[row] as usize };
    let rows_after_blanks = (0..lines.len()).filter(|&row| !blanks(row).is_empty()).count();
    if rows_after_blanks == 0
        || rows_after_blanks > 2 && 5 * rows_after_blanks > 4 * (lines.len() - 1)
    {
        return;
    }
    let mut restored = Table::with_header("", [""].into_iter());
    for (row, &line) in lines.iter().enumerate() {
        blanks(row).for_each(|line| restored.push(line, [].into_iter()));
        restored.push(line as usize, [cells.get(row)].into_iter());
    }
    let first = (0..lines.len()).find_map(|row| blanks(row).next()).unwrap_or_default();
    let blanks = self::lines(first, restored.rows() - lines.len());
    (table.lines, table.cells) = (restored.lines, restored.cells);
    table.notice(format!("The column is blank on {blanks}; a blank counts as a gap."));
}
