//! A sheet's filled cells, as the text that a spreadsheet would save for them.

use jiff::SignedDuration;

use crate::data::DecimalMark;
use crate::data::table::Cells;
use crate::data::table::records::{Record, Records};

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

/// Only filled cells take memory, wherever they are.
#[derive(Default)]
pub(super) struct Sheet {
    /// Each cell's place, and its index in `texts`.
    places: Vec<(Place, u32)>,
    texts: Cells,
    /// The first and the last place of each merged range.
    pub merged: Vec<(Place, Place)>,
}

impl Sheet {
    pub fn push(&mut self, place: Place, text: &str) {
        if !text.trim().is_empty() {
            self.places.push((place, self.places.len() as u32));
            self.texts.push(text);
        }
    }

    pub fn filled(&self) -> usize {
        self.places.len()
    }

    /// The rows that hold something, in the columns that do.
    pub fn into_rows(mut self) -> Rows {
        self.places.sort_unstable();
        self.merged.sort_unstable_by(|a, b| b.cmp(a));
        let mut columns: Vec<u32> = self.places.iter().map(|&((_, column), _)| column).collect();
        columns.sort_unstable();
        columns.dedup();
        Rows { sheet: self, columns, next: 0, open: Vec::new() }
    }
}

pub(super) struct Rows {
    sheet: Sheet,
    columns: Vec<u32>,
    /// The index in `sheet.places` of the next row's first cell.
    next: usize,
    /// The merged ranges that reach the next row, each with the index of its text.
    open: Vec<(Place, Place, u32)>,
}

impl Rows {
    /// The number of cells in the table that the rows make.
    pub fn area(&self) -> usize {
        self.sheet.places.chunk_by(|a, b| a.0.0 == b.0.0).count() * self.columns.len()
    }
}

impl Records for Rows {
    fn next(&mut self, record: &mut Record) -> bool {
        let Sheet { places, texts, merged } = &mut self.sheet;
        let Some(own) = places[self.next..].chunk_by(|a, b| a.0.0 == b.0.0).next() else {
            return false;
        };
        let row = own[0].0.0;
        self.next += own.len();
        self.open.retain(|&(_, (bottom, _), _)| bottom >= row);
        while let Some((first, last)) = merged.pop_if(|(first, _)| first.0 <= row) {
            // A merged cell alone in its row is a title or a note, and stays one cell.
            let text = own
                .binary_search_by_key(&first, |cell| cell.0)
                .ok()
                .filter(|_| own.len() > 1 || last.0 > row && first.1 == last.1);
            self.open.extend(text.map(|at| (first, last, own[at].1)));
        }

        let mut cells = vec![""; self.columns.len()];
        let index = |column: u32| self.columns.partition_point(|&used| used < column);
        own.iter().for_each(|&((_, column), text)| cells[index(column)] = texts.get(text as usize));
        for &((_, left), (_, right), text) in &self.open {
            let range = index(left)..index(right.saturating_add(1));
            cells.get_mut(range).unwrap_or_default().fill(texts.get(text as usize));
        }
        record.cells.clear();
        record.cells.extend(cells);
        record.line = row as usize + 1;
        true
    }
}

/// What a number's format says about its meaning. Rounding and currencies say nothing.
#[derive(Clone, Copy, Default)]
pub(super) enum NumberFormat {
    #[default]
    General,
    Percent,
    /// With leading zeros to this width, as a code.
    Padded(usize),
}

impl NumberFormat {
    /// Reads a format code such as `0.0%` or `00000`.
    pub fn parse(code: &str) -> Self {
        // Quoted or escaped, a percent sign is only a label.
        let mut unquoted = code.split('"').step_by(2);
        if unquoted.any(|part| part.replace("\\%", "").replace("_%", "").contains('%')) {
            Self::Percent
        } else if code.len() > 1 && code.bytes().all(|byte| byte == b'0') {
            Self::Padded(code.len())
        } else {
            Self::General
        }
    }

    /// A number in full, with the decimal mark that the user asked to read.
    pub fn text(self, number: f64, mark: Option<DecimalMark>) -> String {
        let text = match self {
            // A spreadsheet keeps 15 digits, which makes 100 times 0.07 exactly 7.
            Self::Percent => {
                format!("{}%", format!("{:.14e}", 100.0 * number).parse().unwrap_or(number))
            }
            Self::Padded(width) if number.fract() == 0.0 => format!("{number:0width$}"),
            _ => number.to_string(),
        };
        if mark == Some(DecimalMark::Comma) { text.replace('.', ",") } else { text }
    }
}

/// `14:30:00`, or `36:00:00` for a duration.
pub(super) fn clock_text(time: SignedDuration) -> String {
    let (sign, seconds) =
        (if time.is_negative() { "-" } else { "" }, time.as_secs_f64().abs().round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
