//! Text files: finding what separates their cells, and splitting them into records.

use csv::StringRecord;

use super::layout::{self, Record, Records};
use super::{ReadOptions, Table};
use crate::Error;
use crate::data::{DecimalMark, Source};

/// In order of preference. The comma is last because it also occurs inside numbers, so that
/// `1,5;2,5` splits just as evenly on it.
const DELIMITERS: [u8; 4] = *b"\t;|,";
/// The separator is judged on this many records.
const SAMPLE: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Delimiter(u8),
    /// Any run of white space, as in aligned columns.
    Spaces,
    /// The file has one column.
    None,
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Table, Error> {
    let text = source.text();
    if text.contains('\0') {
        return Err(Error::new(source.name(), "this is not a text file; save it as CSV or xlsx"));
    }
    let separator = Separator::of(&text);
    let mut splitter = Splitter::new(&text, separator);
    let mut table = layout::assemble(source.name(), &mut splitter, options.header)?;
    if let Some(line) = splitter.open_quote {
        return Err(Error::at(source.name(), line, "a quote opens here and never closes"));
    }
    let by_commas = separator == Separator::Delimiter(b',');
    table.usual_mark = table.needed_mark().or(by_commas.then_some(DecimalMark::Point));
    table.semicolons = separator == Separator::Delimiter(b';');
    Ok(table)
}

impl Separator {
    /// The separator that gives the most records the same number of cells.
    fn of(text: &str) -> Self {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE);
        let is_name = |line: &str| !line.bytes().any(|byte| DELIMITERS.contains(&byte));
        if lines.next().is_some_and(is_name)
            && lines.all(|line| crate::data::parse_number(line).is_some() && !line.contains(' '))
        {
            return Self::None;
        }
        let best =
            DELIMITERS.map(Self::Delimiter).into_iter().rev().max_by_key(|s| s.evenness(text));
        let holds = |separator: &Self| separator.evenness(text) >= 50;
        best.filter(holds).or(Some(Self::Spaces).filter(holds)).unwrap_or(Self::None)
    }

    /// The percentage of records that have the usual number of cells, unless that is one.
    fn evenness(self, text: &str) -> usize {
        let sample = Splitter::new(text, self).sample(SAMPLE);
        let widths = sample.iter().map(|record| record.cells.len()).filter(|&width| width > 1);
        let usual = layout::most_common(widths.clone());
        100 * widths.filter(|&width| width == usual).count() / sample.len().max(1)
    }
}

struct Splitter<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    separator: Separator,
    /// How far lines have been counted, and the line there.
    counted: (usize, usize),
    /// The line of a quote that swallowed the rest of the file.
    open_quote: Option<usize>,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, separator: Separator) -> Self {
        let delimiter = match separator {
            Separator::Delimiter(byte) => byte,
            Separator::Spaces => b' ',
            Separator::None => 0,
        };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let reader = builder.from_reader(text.as_bytes());
        Self { text, reader, separator, counted: (0, 1), open_quote: None }
    }

    /// The line of the first character at or after `offset` that is not a line break. The csv
    /// crate's own count is thrown by blank lines and by CR.
    fn line_at(&mut self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let end =
            offset + bytes[offset..].iter().take_while(|b| matches!(b, b'\r' | b'\n')).count();
        let (start, line) = self.counted;
        let passed = &bytes[start..end];
        let count = |byte| passed.iter().filter(|&&b| b == byte).count();
        let breaks = match count(b'\n') {
            0 => count(b'\r'),
            feeds => feeds,
        };
        self.counted = (end, line + breaks);
        line + breaks
    }
}

impl Records for Splitter<'_> {
    fn next(&mut self, record: &mut Record) -> bool {
        let start = self.reader.position().byte() as usize;
        // Flexible records of valid text, read from memory, cannot fail.
        if !self.reader.read_record(&mut record.cells).unwrap_or(false) {
            return false;
        }
        record.line = self.line_at(start);
        if self.reader.position().byte() as usize == self.text.len() {
            let spills = record.cells.iter().any(|cell| cell.trim_end().contains('\n'));
            if spills && self.text[start..].matches('"').count() % 2 == 1 {
                self.open_quote = Some(record.line);
            }
        }
        if self.separator == Separator::Spaces {
            let words = record.cells.iter().flat_map(|cell| cell.split('\t'));
            record.cells = words.filter(|word| !word.is_empty()).collect();
        } else if record.cells.as_slice().contains(" \"") {
            record.cells = requote(&record.cells, self.separator);
        }
        true
    }

    fn keeps_places(&self) -> bool {
        self.separator != Separator::Spaces
    }
}

/// Mends `a, "b, c"`, where the space before the quote hid it from the parser.
fn requote(cells: &StringRecord, separator: Separator) -> StringRecord {
    let Separator::Delimiter(delimiter) = separator else { return cells.clone() };
    let cells: Vec<&str> = cells.iter().collect();
    let mut mended = StringRecord::new();
    let mut rest = cells.as_slice();
    while let [first, ..] = rest {
        let opens = first.starts_with(' ') && first.trim_start().starts_with('"');
        let close =
            opens.then(|| rest.iter().position(|cell| cell.trim_end().ends_with('"'))).flatten();
        let (quoted, after) = rest.split_at(close.unwrap_or(0) + 1);
        let joined = quoted.join(&char::from(delimiter).to_string());
        match joined.trim().strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
            Some(inner) if opens => mended.push_field(&inner.replace("\"\"", "\"")),
            _ => mended.push_field(&joined),
        }
        rest = after;
    }
    mended
}
