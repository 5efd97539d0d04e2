//! Finding the table among a file's records: past the title, under the header, above the notes.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::{MAX_COLUMNS, MAX_ROWS, Table};
use crate::Error;
use crate::Finding;
use crate::data::{Kind, fold, parse_number};

/// The title and the header are judged on this many records.
const SAMPLE: usize = 200;
/// Titles and notes run to this many lines at most. A longer run of short rows is data.
const MAX_ASIDE: usize = 12;
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Whether text is what people call a row or a column of totals.
pub(in crate::data) fn is_total_label(text: &str) -> bool {
    TOTALS.contains(&fold(text).trim_end_matches(':'))
}

/// The cells of one line, or of several where a quoted cell holds a line break.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub line: usize,
    pub cells: StringRecord,
}

impl Record {
    fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    /// The number of cells up to the last one that holds something.
    fn extent(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    /// Whether this is `""` alone, which is how a one-column file marks a gap.
    fn is_lone_gap(&self) -> bool {
        self.cells.len() == 1 && self.cells[0].is_empty()
    }

    /// Whether this is a drawn line, such as `-----` or `|===|===|`.
    fn is_rule(&self) -> bool {
        let text = self.cells.as_slice();
        text.bytes().all(|byte| b"-=_+|: ".contains(&byte))
            && self.cells.iter().any(|cell| cell.trim().len() > 2)
    }
}

/// A file's records, in order.
pub(super) trait Records {
    /// Fills `record` with the next one, unless the file has ended.
    fn next(&mut self, record: &mut Record) -> bool;

    /// Whether an empty cell keeps its place. If not, a short row cannot be lined up.
    fn keeps_places(&self) -> bool {
        true
    }

    /// The next `count` records that are not blank.
    fn sample(&mut self, count: usize) -> Vec<Record> {
        let (mut sample, mut record) = (Vec::new(), Record::default());
        while sample.len() < count && self.next(&mut record) {
            let is_gap = record.is_lone_gap() && !sample.is_empty();
            if record.extent() > 0 && !record.is_rule() || is_gap {
                sample.push(record.clone());
            }
        }
        sample
    }
}

/// The most frequent value, the greatest of them on a tie, or 0 if there are none.
pub(super) fn most_common(values: impl Iterator<Item = usize>) -> usize {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(value, _)| value)
}

pub(super) fn assemble(
    name: &str,
    records: &mut impl Records,
    header: Option<bool>,
) -> Result<Table, Error> {
    let sample = records.sample(SAMPLE);
    if let Some(wide) = sample.iter().find(|record| record.extent() > MAX_COLUMNS) {
        let message = format!("{} columns are over the limit of {MAX_COLUMNS}", wide.extent());
        return Err(Error::at(name, wide.line, message));
    }
    let (title, sample) = sample.split_at(title_length(&sample, records.keeps_places()));
    let Some((first, below)) = sample.split_first() else {
        return Err(Error::new(name, "it is empty"));
    };
    let has_header = header.unwrap_or_else(|| is_header(first, below));
    let width = first.cells.len().min(MAX_COLUMNS);
    let names = (0..width).map(|index| if has_header { first.cell(index) } else { "" });
    let mut body = Body {
        table: Table { has_header, ..Table::with_header(name, names) },
        header: has_header.then_some(first),
        needed: first.extent(),
        short: Vec::new(),
    };
    if let Some(record) = title.first() {
        body.notice(format!("Skipped {} above the table.", lines(record.line, title.len())));
    }
    if !has_header {
        body.notice(format!("No header found: the columns are called c1 to c{}.", first.extent()));
    }

    let mut rows = if has_header { below } else { sample };
    // One word among numbers may be a typo, which must be reported; several are a row of units.
    if let [units, rest @ ..] = rows
        && has_header
        && labels(units, rest) > 1
    {
        body.notice(format!("Skipped line {}, which holds units or a second header.", units.line));
        rows = rest;
    }
    for record in rows {
        body.add(record)?;
    }
    let mut record = Record::default();
    while records.next(&mut record) {
        body.add(&record)?;
    }
    body.finish(records.keeps_places())
}

/// How many records come before the first that spans the table.
fn title_length(sample: &[Record], keeps_places: bool) -> usize {
    let usual = most_common(sample.iter().map(Record::extent).filter(|&extent| extent > 0));
    let spans =
        |record: &Record| record.extent() == usual || keeps_places && record.extent() > usual;
    let head = &sample[..sample.len().min(MAX_ASIDE + 1)];
    let first = head.iter().position(spans).unwrap_or(0);
    // A title can be as wide as a narrow table. Then a blank line and the real header follow it.
    let restarts = |&at: &usize| {
        let follows_blank = head[at].line > head[at - 1].line + 1;
        let below = &sample[at + 1..];
        let is_first_data = head[first + 1..at].iter().all(|above| is_header(above, below));
        follows_blank && spans(&head[at]) && labels(&head[at], below) > 0 && is_first_data
    };
    (first + 1..head.len()).take(4).find(restarts).unwrap_or(first)
}

/// The number of columns of quantities below `record`, if it has a word over every one; else 0.
fn labels(record: &Record, below: &[Record]) -> usize {
    let typed: Vec<usize> = quantities(below, record.extent()).collect();
    if typed.iter().all(|&index| is_word(record.cell(index))) { typed.len() } else { 0 }
}

fn kind(records: &[Record], index: usize) -> Kind {
    Kind::of(records.iter().map(|record| record.cell(index)))
}

/// The columns that hold numbers or dates.
fn quantities(records: &[Record], width: usize) -> impl Iterator<Item = usize> {
    (0..width).filter(|&index| matches!(kind(records, index), Kind::Number | Kind::Date))
}

fn is_word(cell: &str) -> bool {
    Kind::of([cell].into_iter()) == Kind::Text
}

/// Whether `first` names the columns of the rows `below` it, or is one of them.
fn is_header(first: &Record, below: &[Record]) -> bool {
    let width = first.extent();
    let typed: Vec<usize> = quantities(below, width).collect();
    let differs = |&index: &usize| {
        let above = Kind::of([first.cell(index)].into_iter());
        above != Kind::Empty && above != kind(below, index)
    };
    if typed.iter().any(differs) {
        return true;
    }
    let recurs =
        |index: usize| below.iter().any(|row| fold(row.cell(index)) == fold(first.cell(index)));
    if typed.is_empty() {
        let is_repeat = |row: &Record| row.cells.iter().eq(first.cells.iter());
        return below.iter().any(is_repeat)
            || 2 * (0..width).filter(|&index| recurs(index)).count() <= width;
    }
    // Columns may be named by numbers that count up, such as years, which their cells never hold.
    let numbers: Vec<f64> =
        typed.iter().filter_map(|&index| parse_number(first.cell(index))).collect();
    numbers.len() >= 3
        && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
        && (numbers[0] > 1000.0 || numbers[0] == 0.0)
        && !typed.iter().any(|&index| recurs(index))
}

fn lines(first: usize, count: usize) -> String {
    match count {
        1 => format!("line {first}"),
        _ => format!("{count} lines from line {first}"),
    }
}

/// The rows under the header, as they are gathered.
struct Body<'a> {
    table: Table,
    header: Option<&'a Record>,
    /// The number of cells in a whole row.
    needed: usize,
    /// The lines of rows that end early.
    short: Vec<usize>,
}

impl Body<'_> {
    fn notice(&mut self, notice: impl Into<Finding>) {
        self.table.notices.push(notice.into());
    }

    fn add(&mut self, record: &Record) -> Result<(), Error> {
        let (extent, width) = (record.extent(), self.table.names.len());
        let error = |message| Err(Error::at(&self.table.name, record.line, message));
        if extent > width {
            return error(format!(
                "{extent} cells, but the table has {width} columns; quote any cell that holds the separator"
            ));
        }
        if self.table.rows() == MAX_ROWS {
            return error(format!("the table is over the limit of {MAX_ROWS} rows"));
        }
        let repeats = |header: &Record| width > 1 && record.cells.iter().eq(header.cells.iter());
        if self.header.is_some_and(repeats) {
            self.notice(format!("Skipped line {}, which repeats the header.", record.line));
        } else if extent > 0 && !record.is_rule() || width == 1 && record.is_lone_gap() {
            if record.cells.len() < self.needed {
                self.short.push(record.line);
            }
            self.table.push(record.line, record.cells.iter());
        }
        Ok(())
    }

    fn finish(mut self, keeps_places: bool) -> Result<Table, Error> {
        self.table.settle_names();
        self.drop_footer();
        let last = self.table.lines.last().map_or(0, |&line| line as usize);
        self.short.retain(|&line| line <= last);
        if let Some(&line) = self.short.first() {
            if !keeps_places {
                let message =
                    format!("fewer than {} cells; write NA for a missing one", self.needed);
                return Err(Error::at(&self.table.name, line, message));
            }
            let lines = lines(line, self.short.len());
            self.notice(format!("Cells are missing from the end of {lines}; they count as gaps."));
        }
        if self.table.names.is_empty() {
            return Err(Error::new(&self.table.name, "it is empty"));
        }
        Ok(self.table)
    }

    /// Drops notes and a row of totals from the end.
    fn drop_footer(&mut self) {
        let table = &self.table;
        let Some(first) = table.columns().next() else { return };
        let is_note = |row: usize| {
            let is_alone = table.columns().skip(1).all(|column| column.cell(row).is_empty());
            let stands_out = first.kind() != Kind::Text || first.cell(row).contains(' ');
            is_alone && is_word(first.cell(row)) && stands_out
        };
        let is_total = |row: usize| is_total_label(first.cell(row));

        let rows = table.rows();
        let notes = (1..rows).rev().take(MAX_ASIDE).take_while(|&row| is_note(row)).count();
        let mut end = rows - notes;
        let set_apart = notes > 0 && table.line(end) > table.line(end - 1) + 1;
        if table.names.len() == 1 && !(set_apart && first.kind() != Kind::Text) {
            return;
        }
        if end > 1 && is_total(end - 1) && !(0..end - 1).any(is_total) {
            end -= 1;
        }
        if end < rows {
            let lines = lines(table.line(end), rows - end);
            self.notice(format!("Skipped {lines} below the table, as notes or totals."));
            (end..rows).for_each(|_| self.table.pop());
        }
    }
}
