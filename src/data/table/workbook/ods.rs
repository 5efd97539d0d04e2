//! OpenDocument spreadsheets. calamine gives neither their percentages nor their merged cells.

use std::collections::HashSet;
use std::io::{BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::sheet::{NumberFormat, Sheet, clock_text};
use super::{MAX_CELLS, Tab, Unreadable};
use crate::data::DecimalMark;

/// The archive, if the bytes are such a spreadsheet.
pub(super) fn archive(bytes: &[u8]) -> Option<ZipArchive<Cursor<&[u8]>>> {
    ZipArchive::new(Cursor::new(bytes)).ok().filter(|it| it.index_for_name("content.xml").is_some())
}

pub(super) fn read(
    mut archive: ZipArchive<Cursor<&[u8]>>,
    mark: Option<DecimalMark>,
) -> Result<Vec<(Tab, Sheet)>, Unreadable> {
    let mut manifest = String::new();
    archive.by_name("META-INF/manifest.xml")?.take(1 << 20).read_to_string(&mut manifest)?;
    if manifest.contains("encryption-data") {
        return Err(Unreadable::Password);
    }
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    xml.config_mut().expand_empty_elements = true;
    let (mut parser, mut buffer) = (Parser { mark, ..Parser::default() }, Vec::new());
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.name().as_ref() == "office:annotation" => {
                xml.read_to_end_into(tag.name(), &mut Vec::new())?;
            }
            Event::Start(tag) => parser.start(&tag),
            Event::End(tag) => parser.end(tag.name().as_ref())?,
            Event::Text(text) => parser.shown += &text.xml10_content(),
            Event::GeneralRef(entity) => {
                parser.shown.extend(entity.resolve_char_ref()?);
                parser.shown += resolve_xml_entity(entity.as_ref()).unwrap_or_default();
            }
            Event::Eof => return Ok(parser.sheets),
            _ => {}
        }
        buffer.clear();
    }
}

#[derive(Default)]
struct Parser {
    mark: Option<DecimalMark>,
    sheets: Vec<(Tab, Sheet)>,
    /// The style that is being defined, and those that hide a sheet.
    style: String,
    hidden_styles: HashSet<String>,
    row: u32,
    column: u32,
    /// How many times the row, and the cell, are repeated.
    repeats: (u32, u32),
    /// The row's filled cells, each with its column.
    cells: Vec<(u32, String)>,
    /// The cell's value, unless it is the text that is shown.
    value: Option<String>,
    shown: String,
    filled: usize,
}

impl Parser {
    fn start(&mut self, tag: &BytesStart) {
        let attribute = |name: &str| {
            let value =
                tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0);
            Some(value.ok()?.into_owned())
        };
        let count =
            |name: &str| attribute(name).and_then(|it| it.parse().ok()).unwrap_or(1u32).max(1);
        match tag.name().as_ref() {
            "style:style" => self.style = attribute("style:name").unwrap_or_default(),
            "style:table-properties" if attribute("table:display").as_deref() == Some("false") => {
                self.hidden_styles.insert(self.style.clone());
            }
            "table:table" => {
                let is_visible = attribute("table:style-name")
                    .is_none_or(|it| !self.hidden_styles.contains(&it));
                let name = attribute("table:name").unwrap_or_default();
                self.sheets.push((Tab { name, is_visible }, Sheet::default()));
                self.row = 0;
            }
            "table:table-row" => {
                (self.column, self.repeats.0) = (0, count("table:number-rows-repeated"))
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.shown.clear();
                self.repeats.1 = count("table:number-columns-repeated");
                let number = |format: NumberFormat| {
                    Some(format.text(attribute("office:value")?.parse().ok()?, self.mark))
                };
                self.value = match attribute("office:value-type").as_deref() {
                    Some("float" | "currency") => number(NumberFormat::General),
                    Some("percentage") => number(NumberFormat::Percent),
                    Some("date") => attribute("office:date-value"),
                    Some("time") => attribute("office:time-value")
                        .and_then(|it| it.parse().ok())
                        .map(clock_text),
                    Some("boolean") => attribute("office:boolean-value"),
                    _ => attribute("office:string-value").filter(|text| !text.is_empty()),
                };
                let [down, across] = ["table:number-rows-spanned", "table:number-columns-spanned"]
                    .map(|name| count(name) - 1);
                if let Some((_, sheet)) = self.sheets.last_mut().filter(|_| down > 0 || across > 0)
                {
                    let last = (self.row.saturating_add(down), self.column.saturating_add(across));
                    sheet.merged.push(((self.row, self.column), last));
                }
            }
            "text:p" | "text:line-break" if !self.shown.is_empty() => self.shown.push('\n'),
            "text:s" | "text:tab" => self.shown.push(' '),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) -> Result<(), Unreadable> {
        let (rows, columns) = self.repeats;
        match name {
            "table:table-cell" | "table:covered-table-cell" => {
                let shown = self.shown.trim();
                let is_padded = |value: &String| shown.trim_start_matches('0') == value;
                let text =
                    self.value.take().filter(|it| !is_padded(it)).unwrap_or_else(|| shown.into());
                let next = self.column.saturating_add(columns);
                if !text.is_empty() {
                    self.filled = self.filled.saturating_add(rows as usize * columns as usize);
                    if self.filled > MAX_CELLS {
                        return Err(Unreadable::TooLarge);
                    }
                    self.cells.extend((self.column..next).map(|column| (column, text.clone())));
                }
                self.column = next;
            }
            "table:table-row" => {
                let next = self.row.saturating_add(rows);
                if let Some((_, sheet)) = self.sheets.last_mut() {
                    for (column, text) in self.cells.drain(..) {
                        (self.row..next).for_each(|row| sheet.push((row, column), &text));
                    }
                }
                self.row = next;
            }
            _ => {}
        }
        Ok(())
    }
}
