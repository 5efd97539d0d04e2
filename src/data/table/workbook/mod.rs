//! Spreadsheet workbooks. A sheet is turned into the text that its CSV would hold, so that both
//! give one table.

mod excel;
mod ods;
mod sheet;

use self::sheet::Sheet;
use super::{Dialect, ReadOptions, Table, layout};
use crate::data::{Column, DecimalMark, Source, fold};
use crate::{Error, Finding, Setting};

/// How xlsx and ods files begin, and how xls files do.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// In a sheet's filled rows and columns.
const MAX_CELLS: usize = 100_000_000;

pub(super) fn is_workbook(source: &Source) -> bool {
    SIGNATURES.iter().any(|signature| source.bytes().starts_with(signature))
}

pub(super) fn sheets(source: &Source) -> Vec<String> {
    let tabs = Workbook::open(source, None).map(|workbook| workbook.tabs()).unwrap_or_default();
    tabs.into_iter().map(|tab| tab.name).collect()
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Table, Error> {
    let refuse = |cause: Unreadable| cause.error(source);
    let mut workbook = Workbook::open(source, options.decimal).map_err(refuse)?;
    let tabs = workbook.tabs();
    let all = Vec::from_iter(tabs.iter().map(|tab| &*tab.name)).join(", ");
    let candidates: Vec<&Tab> = match &options.sheet {
        None => tabs.iter().filter(|tab| tab.is_visible).collect(),
        Some(wanted) => {
            let by_number = || tabs.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let found = tabs.iter().find(|tab| fold(&tab.name) == fold(wanted)).or_else(by_number);
            let missing = format!("no sheet \"{wanted}\"; there are {all}");
            vec![found.ok_or_else(|| Error::new(source.name(), missing))?]
        }
    };
    // A cover sheet or a page of notes often comes first; the data is the fullest sheet.
    let mut fullest: Option<(&str, Sheet)> = None;
    for tab in candidates {
        let sheet = workbook.sheet(&tab.name, options.decimal).map_err(refuse)?;
        if fullest.as_ref().is_none_or(|(_, most)| sheet.filled() > most.filled()) {
            fullest = Some((&tab.name, sheet));
        }
    }
    let (name, sheet) = fullest.ok_or_else(|| Error::new(source.name(), "it has no sheets"))?;
    let mut rows = sheet.into_rows();
    if rows.area() > MAX_CELLS {
        return Err(refuse(Unreadable::TooLarge));
    }

    let has_choice = options.sheet.is_none() && tabs.len() > 1;
    let choice = format!("to choose among {all}");
    let mut table = layout::assemble(source.name(), &mut rows, options.header)
        .map_err(|error| if has_choice { error.asking(Setting::Sheet, &choice) } else { error })?;
    table.dialect = Dialect::Cells;
    if has_choice {
        let notice = Finding::new(format!("Read the sheet \"{name}\"."));
        table.notices.insert(0, notice.asking(Setting::Sheet, choice));
    }
    if matches!(&workbook, Workbook::Excel(excel) if !excel.has_formats()) {
        let fractions = table.columns().find(holds_fractions).map(|column| {
            let notice = format!(
                "If \"{}\" shows percentages, 40% is read as 0.4 from this kind of file.",
                column.name()
            );
            Finding::new(notice).advising("save it as xlsx to have 40")
        });
        table.notices.extend(fractions);
    }
    Ok(table)
}

fn holds_fractions(column: &Column) -> bool {
    let mut numbers = column.cells().filter_map(|cell| cell.parse::<f64>().ok());
    numbers.clone().any(|number| number.fract() != 0.0) && numbers.all(|number| number.abs() <= 1.0)
}

/// A sheet's name, and whether the workbook shows it.
#[derive(Clone)]
struct Tab {
    name: String,
    is_visible: bool,
}

enum Workbook<'a> {
    Excel(Box<excel::Workbook<'a>>),
    OpenDocument(Vec<(Tab, Sheet)>),
}

impl<'a> Workbook<'a> {
    fn open(source: &'a Source, mark: Option<DecimalMark>) -> Result<Self, Unreadable> {
        match ods::archive(source.bytes()) {
            Some(archive) => ods::read(archive, mark).map(Self::OpenDocument),
            None => Ok(Self::Excel(excel::Workbook::open(source.bytes())?.into())),
        }
    }

    /// The visible sheets, and then the hidden ones.
    fn tabs(&self) -> Vec<Tab> {
        let mut tabs = match self {
            Self::Excel(workbook) => workbook.tabs(),
            Self::OpenDocument(sheets) => sheets.iter().map(|(tab, _)| tab.clone()).collect(),
        };
        tabs.sort_by_key(|tab| !tab.is_visible);
        tabs
    }

    fn sheet(&mut self, name: &str, mark: Option<DecimalMark>) -> Result<Sheet, Unreadable> {
        match self {
            Self::Excel(workbook) => Ok(workbook.sheet(name, mark)?),
            Self::OpenDocument(sheets) => {
                let found = sheets.iter_mut().find(|(tab, _)| tab.name == name);
                Ok(found.map(|(_, sheet)| std::mem::take(sheet)).unwrap_or_default())
            }
        }
    }
}

enum Unreadable {
    Password,
    TooLarge,
    Damaged(String),
}

impl<E: std::error::Error> From<E> for Unreadable {
    fn from(error: E) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Unreadable {
    fn error(self, source: &Source) -> Error {
        let (message, advice) = match self {
            Self::Password => ("the workbook has a password".into(), "save a copy without one"),
            Self::TooLarge => {
                (format!("the sheet is over the limit of {MAX_CELLS} cells"), "save it as CSV")
            }
            Self::Damaged(cause) => {
                (format!("not a readable workbook ({cause})"), "save it as xlsx or CSV")
            }
        };
        Error::new(source.name(), message).advising(advice)
    }
}
