//! A file's rows before anything is known about them.

use std::collections::BTreeMap;

use csv::StringRecord;

/// The cells of one line, or of several where a quoted cell holds a line break.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub line: usize,
    pub cells: StringRecord,
}

impl Record {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    /// The number of cells up to the last one that holds something.
    pub fn extent(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    /// Whether this is `""` alone, which is how a one-column file marks a gap.
    pub fn is_lone_gap(&self) -> bool {
        self.cells.len() == 1 && self.cells[0].is_empty()
    }

    /// Whether this is a drawn line such as `|===|===|`, a code fence, or a database's `(40 rows)`.
    pub fn is_decoration(&self) -> bool {
        let text = self.cells.as_slice();
        let is_rule = text.bytes().all(|byte| b"-=_+|: ".contains(&byte))
            && self.cells.iter().any(|cell| cell.trim().len() > 2);
        let counts_rows = |rest: &str| {
            let words = rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
            words.len() < rest.len() && words.starts_with("row") && words.ends_with(')')
        };
        is_rule || text.starts_with("```") || text.strip_prefix('(').is_some_and(counts_rows)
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

    /// Whether a header may be one cell short because the rows start with their names, as R writes.
    fn may_name_rows(&self) -> bool {
        false
    }

    /// The next `count` records that are not blank.
    fn sample(&mut self, count: usize) -> Vec<Record> {
        let (mut sample, mut record) = (Vec::new(), Record::default());
        while sample.len() < count && self.next(&mut record) {
            let is_gap = record.is_lone_gap() && !sample.is_empty();
            if record.extent() > 0 && !record.is_decoration() || is_gap {
                sample.push(record.clone());
            }
        }
        sample
    }
}

/// `line 3`, or `4 lines from line 3`.
pub(super) fn lines(first: usize, count: usize) -> String {
    match count {
        1 => format!("line {first}"),
        _ => format!("{count} lines from line {first}"),
    }
}

/// The most frequent value, the greatest of them on a tie, or 0 if there are none.
pub(super) fn mode(values: impl Iterator<Item = usize>) -> usize {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(value, _)| value)
}

/// The later half of a sample, which even a long preamble leaves to the table.
pub(super) fn later_half(sample: &[Record]) -> &[Record] {
    /// Of fewer records than this, notes below the table could be the later half.
    const FEWEST: usize = 20;
    if sample.len() < FEWEST { sample } else { &sample[sample.len() / 2..] }
}
