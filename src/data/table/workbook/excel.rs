//! Excel's workbooks: xlsx, and the binary xls and xlsb.

use std::io::Cursor;

use calamine::{Data, DataRef, Error, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use calamine::{Xls, XlsError, Xlsx, XlsxError};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::sheet::{NumberFormat, Sheet, clock_text};
use super::{Tab, Unreadable};
use crate::data::DecimalMark;

pub(super) struct Workbook<'a>(Sheets<Cursor<&'a [u8]>>);

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map(Self).map_err(|error| {
            let is_locked = matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password))
                || matches!(Xls::new(Cursor::new(bytes)), Err(XlsError::Password));
            if is_locked { Unreadable::Password } else { error.into() }
        })
    }

    pub fn tabs(&self) -> Vec<Tab> {
        let sheets = self.0.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let tab = |it: &calamine::Sheet| Tab {
            name: it.name.clone(),
            is_visible: it.visible == SheetVisible::Visible,
        };
        sheets.map(tab).collect()
    }

    /// Whether the cells come with their number formats.
    pub fn has_formats(&self) -> bool {
        matches!(self.0, Sheets::Xlsx(_))
    }

    pub fn sheet(&mut self, name: &str, mark: Option<DecimalMark>) -> Result<Sheet, Error> {
        let mut sheet = Sheet::default();
        let mut push = |place, data: DataRef, format| match data {
            DataRef::SharedString(text) => sheet.push(place, text),
            other => sheet.push(place, &text(other.into(), format, mark)),
        };
        let merged = match &mut self.0 {
            Sheets::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name)?;
                let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
                let formats = Vec::from_iter(
                    codes.map(|it| NumberFormat::parse(it.map_or("", |it| &it.format_code))),
                );
                while let Some((cell, style)) = cells.next_cell_with_style_id()? {
                    let format = formats.get(style).copied().unwrap_or_default();
                    push(cell.get_position(), cell.get_value().clone(), format);
                }
                drop(cells);
                book.merge_cells_by_sheet_name(name)?
            }
            Sheets::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name)?;
                while let Some(cell) = cells.next_cell()? {
                    push(cell.get_position(), cell.get_value().clone(), NumberFormat::General);
                }
                drop(cells);
                book.merge_cells_by_sheet_name(name)?
            }
            other => {
                let range = other.worksheet_range(name)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    let place = (top + row as u32, left + column as u32);
                    sheet.push(place, &text(data.clone(), NumberFormat::General, mark));
                }
                if let Sheets::Xls(book) = other {
                    book.merge_cells_by_sheet_name(name)?
                } else {
                    Vec::new()
                }
            }
        };
        sheet.merged = merged.iter().map(|range| (range.start, range.end)).collect();
        Ok(sheet)
    }
}

fn text(data: Data, format: NumberFormat, mark: Option<DecimalMark>) -> String {
    match data {
        Data::Float(number) => format.text(number, mark),
        Data::Int(number) => format.text(number as f64, mark),
        Data::DateTime(serial) => time_text(serial).unwrap_or_else(|| serial.as_f64().to_string()),
        Data::String(text) => text,
        other => other.to_string(),
    }
}

/// A date, a time of day or both, to the second: a sum of hours may be a hair under the hour.
fn time_text(serial: ExcelDateTime) -> Option<String> {
    if serial.is_duration() || serial.as_f64() < 1.0 {
        return SignedDuration::try_from_secs_f64(serial.as_f64() * 86_400.0).ok().map(clock_text);
    }
    let (year, month, day, hour, minute, second, milli) = serial.to_ymd_hms_milli();
    let date = Date::new(year.try_into().ok()?, month as i8, day as i8).ok()?;
    let seconds = 3600 * i64::from(hour)
        + 60 * i64::from(minute)
        + i64::from(second)
        + i64::from(milli >= 500);
    let at = DateTime::from(date).checked_add(SignedDuration::from_secs(seconds)).ok()?;
    Some(if at.time() == Time::MIN {
        at.date().to_string()
    } else {
        format!("{} {}", at.date(), at.time())
    })
}
