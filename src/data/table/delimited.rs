//! Text files: finding what separates their cells, and splitting them into records.

use csv::StringRecord;

use super::records::{Record, Records, later_half, lines, mode};
use super::{Dialect, ReadOptions, Table, layout};
use crate::data::{Source, parse_number};
use crate::{Error, Finding, Setting};

/// In order of preference. The comma is last because it also occurs inside numbers, so that
/// `1,5;2,5` splits just as evenly on it.
const DELIMITERS: [u8; 4] = *b"\t;|,";
/// The separator is judged on this many records.
const SAMPLE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Delimiter(u8),
    /// Any run of white space, as in aligned columns.
    Spaces,
    /// The file has one column.
    None,
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Table, Error> {
    let (text, encoding) = source.text_in(options.encoding.as_deref())?;
    if text.contains('\0') {
        return Err(Error::new(source.name(), "this is not a text file")
            .advising("save it as CSV or xlsx")
            .offering(Setting::Encoding, "utf-16", "if it is Unicode text"));
    }
    let (comments, text) = split_comments(&text);
    let separator = Separator::of(text);
    let mut splitter = Splitter { counted: (0, comments + 1), ..Splitter::new(text, separator) };
    let table = layout::assemble(source.name(), &mut splitter, options.header);
    let fault = |&(line, what): &(usize, &str)| {
        let fault = Finding::new(format!("a quote opens here and {what}"));
        fault.located(source.name(), Some(line)).advising("remove it, or close it on this line")
    };
    Error::unless_empty(splitter.stray_quotes.iter().map(fault).collect())?;

    let mut table = table?;
    if comments > 0 {
        let notice = format!("Skipped the comments on {}.", lines(1, comments));
        table.notices.insert(0, notice.into());
    }
    table.notices.extend(encoding);
    let is_dotted_date =
        |cell: &str| cell.matches('.').count() == 2 && crate::data::date::is_date(cell);
    let has_dotted_dates = table.columns().any(|it| it.cells().next().is_some_and(is_dotted_date));
    table.mark = table.needed_mark();
    table.dialect = match separator {
        Separator::Delimiter(b',') => Dialect::Commas,
        _ if separator == Separator::Delimiter(b';') || has_dotted_dates => Dialect::Continental,
        _ => Dialect::Other,
    };
    Ok(table)
}

/// The number of lines of `#` comments at the top, and the text after them. The last of them stays
/// if it may be the header.
fn split_comments(text: &str) -> (usize, &str) {
    let is_comment = |line: &&str| line.starts_with('#') || line.trim().is_empty();
    let mut lines: Vec<&str> = text.split_inclusive('\n').take_while(is_comment).collect();
    let after = |lines: &[&str]| &text[lines.iter().map(|line| line.len()).sum::<usize>()..];
    // Rows may start with `#1` or a colour, and then only a note would be left.
    if after(&lines).lines().nth(1).is_none() || !lines.iter().any(|line| line.starts_with('#')) {
        return (0, text);
    }
    let is_separator = |c: char| c == ' ' || c.is_ascii() && DELIMITERS.contains(&(c as u8));
    let mut cells = after(&lines).lines().take(1).flat_map(|line| line.split(is_separator));
    let is_data = cells.any(|cell| parse_number(cell).is_some());
    let last = lines.pop_if(|last| is_data || !last.starts_with("# ")).unwrap_or_default();
    // NumPy writes its header as `# x y`.
    let is_spaced = last.starts_with("# ") && !last.bytes().any(|byte| DELIMITERS.contains(&byte));
    (lines.len(), &after(&lines)[if is_spaced { 2 } else { 0 }..])
}

/// Where each column starts, if a line of dashes under the header shows it, as databases print.
fn ruled_columns(text: &str) -> Option<Vec<usize>> {
    let is_rule =
        |line: &&str| line.contains("-- -") && line.trim_end().chars().all(|c| "- ".contains(c));
    let rule = text.lines().take(SAMPLE).skip(1).find(is_rule)?;
    Some(rule.match_indices(" -").map(|(at, _)| at + 1).collect())
}

impl Separator {
    /// The separator that gives the most records the same number of cells.
    fn of(text: &str) -> Self {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE);
        let is_name = |line: &str| !line.bytes().any(|byte| DELIMITERS.contains(&byte));
        if lines.next().is_some_and(is_name)
            && lines.all(|line| parse_number(line).is_some() && !line.contains(' '))
        {
            return Self::None;
        }
        if ruled_columns(text).is_some() {
            return Self::Spaces;
        }
        let best =
            DELIMITERS.map(Self::Delimiter).into_iter().rev().max_by_key(|s| s.evenness(text));
        let holds = |separator: &Self| separator.evenness(text) >= 50;
        best.filter(holds).or(Some(Self::Spaces).filter(holds)).unwrap_or(Self::None)
    }

    /// The percentage of records that have the usual number of cells, unless that is one.
    fn evenness(self, text: &str) -> usize {
        let sample = Splitter::new(text, self).sample(SAMPLE);
        let evenness = |sample: &[Record]| {
            let widths = sample.iter().map(|record| record.cells.len()).filter(|&width| width > 1);
            let usual = mode(widths.clone());
            100 * widths.filter(|&width| width == usual).count() / sample.len().max(1)
        };
        evenness(&sample).max(evenness(later_half(&sample)))
    }
}

struct Splitter<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    separator: Separator,
    /// How far lines have been counted, and the line there.
    counted: (usize, usize),
    /// Where each column but the first starts, in characters, if the file shows it.
    starts: Option<Vec<usize>>,
    /// The line of each quote that swallowed rows, and what became of it.
    stray_quotes: Vec<(usize, &'static str)>,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, separator: Separator) -> Self {
        let starts = ruled_columns(text).filter(|_| separator == Separator::Spaces);
        let delimiter = match separator {
            Separator::Delimiter(byte) => byte,
            Separator::Spaces if starts.is_none() => b' ',
            _ => 0,
        };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(starts.is_none());
        let reader = builder.from_reader(text.as_bytes());
        Self { text, reader, separator, counted: (0, 1), starts, stray_quotes: Vec::new() }
    }

    /// Whether the lines of one record are rows in their own right: without the quotes, they have
    /// as many cells as each other, and numbers in the same places. Prose does not.
    fn are_rows(&self, lines: &str) -> bool {
        /// Without any numbers, fewer lines than this may agree by chance.
        const FEWEST: usize = 4;
        let is_separator = |c: char| match self.separator {
            Separator::Delimiter(byte) => c == char::from(byte),
            Separator::Spaces => c == ' ',
            Separator::None => false,
        };
        let shape = |line: &str| -> Vec<bool> {
            line.split(is_separator)
                .map(|cell| parse_number(cell.trim_matches('"')).is_some())
                .collect()
        };
        let shapes: Vec<_> =
            lines.split(['\n', '\r']).filter(|it| !it.is_empty()).map(shape).collect();
        let width = mode(shapes.iter().map(Vec::len));
        let agreeing = shapes.iter().filter(|shape| shape.len() == width).count();
        let is_numeric = |at: usize| shapes.iter().all(|shape| shape.get(at) == Some(&true));
        shapes.len() > 1
            && 5 * agreeing >= 4 * shapes.len()
            && ((0..width).any(is_numeric)
                || width > 1 && shapes.len() >= FEWEST && shapes[0].len() == width)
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
        let end = self.reader.position().byte() as usize;
        let lines = &self.text[start..end];
        let has_quotes = lines.as_bytes().contains(&b'"');
        if has_quotes && record.cells.as_slice().contains('\n') {
            if end == self.text.len()
                && lines.matches('"').count() % 2 == 1
                && lines.trim().contains('\n')
            {
                self.stray_quotes.push((record.line, "never closes"));
            } else if self.are_rows(lines) {
                self.stray_quotes.push((record.line, "takes the next rows into one cell"));
            }
        }
        if let Some(starts) = &self.starts {
            record.cells = cut(record.cells.as_slice(), starts);
        } else if self.separator == Separator::Spaces {
            let words = record.cells.iter().flat_map(|cell| cell.split('\t'));
            record.cells = words.filter(|word| !word.is_empty()).collect();
        } else if has_quotes && record.cells.as_slice().contains(" \"") {
            record.cells = requote(&record.cells, self.separator);
        }
        true
    }

    fn keeps_places(&self) -> bool {
        self.separator != Separator::Spaces
    }

    /// With commas, a cell too many in every row is more likely an unquoted `1,234`.
    fn may_name_rows(&self) -> bool {
        self.separator != Separator::Delimiter(b',') || self.text.starts_with('"')
    }
}

/// Cuts a line where its columns start, or else, if it is not aligned with them, at white space.
fn cut(line: &str, starts: &[usize]) -> StringRecord {
    let offset = |start: usize| line.char_indices().nth(start).map_or(line.len(), |(at, _)| at);
    let cuts: Vec<usize> =
        [0].into_iter().chain(starts.iter().map(|&it| offset(it))).chain([line.len()]).collect();
    let is_aligned = cuts[1..].iter().all(|&at| at == line.len() || line[..at].ends_with(' '));
    let words = line.split_whitespace();
    if is_aligned && (words.clone().count() != starts.len() + 1 || line.contains("  ")) {
        cuts.array_windows().map(|&[start, end]| &line[start..end]).collect()
    } else {
        words.collect()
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
