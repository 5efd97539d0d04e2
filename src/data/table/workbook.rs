//! Spreadsheet workbooks: choosing the sheet, and turning its cells into records.

use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetVisible, Sheets};

use super::layout::{self, Record, Records};
use super::{ReadOptions, Table};
use crate::Error;
use crate::data::{Source, fold};
use crate::{Finding, Setting};

/// How xlsx and ods files begin, and how xls files do.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub(super) fn is_workbook(source: &Source) -> bool {
    SIGNATURES.iter().any(|signature| source.bytes().starts_with(signature))
}

pub(super) fn sheets(source: &Source) -> Vec<String> {
    open(source).map(|workbook| visible_sheets(&workbook)).unwrap_or_default()
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Table, Error> {
    let mut workbook = open(source)?;
    let names = visible_sheets(&workbook);
    let candidates = match &options.sheet {
        None => names.clone(),
        Some(wanted) => {
            let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let found = names.iter().find(|name| fold(name) == fold(wanted)).or_else(by_number);
            let missing = format!("no sheet \"{wanted}\"; there are {}", names.join(", "));
            vec![found.ok_or_else(|| Error::new(source.name(), missing))?.clone()]
        }
    };
    let mut ranges = Vec::new();
    for name in candidates {
        let range = workbook.worksheet_range(&name).map_err(|error| unreadable(source, &error))?;
        ranges.push((name, range));
    }
    // A cover sheet or a page of notes often comes first; the data is the fullest sheet.
    let fullest = ranges.into_iter().rev().max_by_key(|(_, range)| range.used_cells().count());
    let (name, range) = fullest.ok_or_else(|| Error::new(source.name(), "it has no sheets"))?;

    let mut table = layout::assemble(source.name(), &mut Sheet { range, row: 0 }, options.header)?;
    if options.sheet.is_none() && names.len() > 1 {
        let all = names.join(", ");
        table.notices.insert(
            0,
            Finding::new(format!("Read the sheet \"{name}\"."))
                .asking(Setting::Sheet, format!("to choose among {all}")),
        );
    }
    Ok(table)
}

fn open(source: &Source) -> Result<Sheets<Cursor<&[u8]>>, Error> {
    calamine::open_workbook_auto_from_rs(Cursor::new(source.bytes()))
        .map_err(|error| unreadable(source, &error))
}

fn unreadable(source: &Source, error: &calamine::Error) -> Error {
    Error::new(source.name(), format!("not a readable workbook ({error}); save it as xlsx or CSV"))
}

fn visible_sheets(workbook: &Sheets<Cursor<&[u8]>>) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter();
    sheets
        .filter(|sheet| sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect()
}

struct Sheet {
    range: Range<Data>,
    row: usize,
}

impl Records for Sheet {
    fn next(&mut self, record: &mut Record) -> bool {
        if self.row == self.range.height() {
            return false;
        }
        record.cells = self.range[self.row].iter().map(text).collect();
        self.row += 1;
        record.line = self.range.start().map_or(0, |(top, _)| top as usize) + self.row;
        true
    }
}

fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let (date, time) = (
                format!("{year}-{month:02}-{day:02}"),
                format!("{hour:02}:{minute:02}:{second:02}"),
            );
            match moment.as_f64() {
                days if days < 1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            }
        }
        _ => cell.to_string(),
    }
}
