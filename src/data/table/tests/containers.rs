//! One sheet gives one table, whatever it is saved as.

use std::io::{Cursor, Write};

use jiff::ToSpan;
use jiff::civil::{Date, date};
use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;
use crate::data::canonical;

const HEADER: [&str; 7] = ["shop", "day", "opens", "zip", "discount", "takings", "ratio"];
const FIRST_DAY: Date = date(2024, 3, 13);

#[derive(Clone, Debug)]
enum Cell {
    Text(String),
    /// Under a merged cell.
    Covered,
    Day(i32),
    Minutes(u32),
    Code(u32),
    Permille(u32),
    Cents(u32),
    DivisionByZero,
}

/// The rows, header included, and the height of each merged cell in the first column.
struct Sheet(Vec<Vec<Cell>>, usize);

impl Cell {
    /// What a spreadsheet shows, with these marks for thousands and decimals.
    fn shown(&self, [thousands, point]: [char; 2]) -> String {
        match *self {
            Self::Text(ref text) => text.clone(),
            Self::Covered => String::new(),
            Self::Day(day) if point == ',' => {
                (FIRST_DAY + day.days()).strftime("%d.%m.%Y").to_string()
            }
            Self::Day(day) => (FIRST_DAY + day.days()).strftime("%-m/%-d/%y").to_string(),
            Self::Minutes(minutes) => format!("{}:{:02}", minutes / 60, minutes % 60),
            Self::Code(code) => format!("{code:05}"),
            Self::Permille(share) => format!("{}{point}{}%", share / 10, share % 10),
            Self::Cents(cents @ ..100_000) => format!("£{}{point}{:02}", cents / 100, cents % 100),
            Self::Cents(cents) => {
                format!(
                    "£{}{thousands}{:03}{point}{:02}",
                    cents / 100_000,
                    cents / 100 % 1000,
                    cents % 100
                )
            }
            Self::DivisionByZero => "#DIV/0!".into(),
        }
    }
}

impl Sheet {
    fn text(&self, separator: &str, marks: [char; 2]) -> String {
        let cell = |cell: &Cell| match cell.shown(marks) {
            text if text.contains(separator) => format!("\"{text}\""),
            text => text,
        };
        self.0
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(cell)).join(separator) + "\r\n")
            .collect()
    }

    fn xlsx(&self, extra: &str) -> Vec<u8> {
        let cell = |cell: &Cell| {
            let number = |style: u8, value: f64| format!(r#"<c s="{style}"><v>{value}</v></c>"#);
            match *cell {
                Cell::Text(ref text) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
                Cell::Covered => "<c/>".into(),
                Cell::Day(day) => number(1, f64::from(45_364 + day)),
                Cell::Minutes(minutes) => number(2, f64::from(minutes) / 1440.0),
                Cell::Code(code) => number(3, code.into()),
                Cell::Permille(share) => number(4, f64::from(share) / 1000.0),
                Cell::Cents(cents) => number(5, f64::from(cents) / 100.0),
                Cell::DivisionByZero => r#"<c t="e"><v>#DIV/0!</v></c>"#.into(),
            }
        };
        let row =
            |row: &Vec<Cell>| format!("<row>{}</row>", String::from_iter(row.iter().map(cell)));
        let merge = |top| format!(r#"<mergeCell ref="A{top}:A{}"/>"#, top + self.1 - 1);
        let sheet = format!(
            "<worksheet><sheetData>{}{extra}</sheetData><mergeCells>{}</mergeCells></worksheet>",
            String::from_iter(self.0.iter().map(row)),
            String::from_iter((2..=self.0.len()).step_by(self.1).map(merge)),
        );
        let styles = [0, 14, 20, 164, 10, 4].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
        let relation = |kind: &str, target: &str| {
            let kind = format!(
                "http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
            );
            format!(
                r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#
            )
        };
        let formats = r#"<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>"#;
        let tab = r#"<sheet name="Data" state="hidden" r:id="r"/>"#;
        zipped(&[
            ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
            ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/sheet1.xml")),
            ("xl/workbook.xml", &format!("<workbook><sheets>{tab}</sheets></workbook>")),
            (
                "xl/styles.xml",
                &format!("<styleSheet>{formats}<cellXfs>{styles}</cellXfs></styleSheet>"),
            ),
            ("xl/worksheets/sheet1.xml", &sheet),
        ])
    }

    fn ods(&self, manifest: &str) -> Vec<u8> {
        let cell = |(place, cell): (usize, &Cell), row: usize| {
            let typed = |kind, key, value: String| {
                format!(r#"office:value-type="{kind}" office:{key}="{value}""#)
            };
            let attributes = match *cell {
                Cell::Covered => return "<table:covered-table-cell/>".into(),
                Cell::Text(_) if place == 0 && row > 0 => {
                    format!(r#"table:number-rows-spanned="{}""#, self.1)
                }
                Cell::Text(_) | Cell::DivisionByZero => String::new(),
                Cell::Day(day) => typed("date", "date-value", (FIRST_DAY + day.days()).to_string()),
                Cell::Minutes(it) => {
                    typed("time", "time-value", format!("PT{}H{}M00S", it / 60, it % 60))
                }
                Cell::Code(code) => typed("float", "value", code.to_string()),
                Cell::Permille(it) => {
                    typed("percentage", "value", (f64::from(it) / 1000.0).to_string())
                }
                Cell::Cents(it) => typed("currency", "value", (f64::from(it) / 100.0).to_string()),
            };
            let shown = cell.shown([',', '.']);
            format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
        };
        let row = |(at, row): (usize, &Vec<Cell>)| {
            let cells: String = row.iter().enumerate().map(|it| cell(it, at)).collect();
            format!(
                r#"<table:table-row>{cells}<table:table-cell table:number-columns-repeated="16000"/></table:table-row>"#
            )
        };
        let rows: String = self.0.iter().enumerate().map(row).collect();
        let content = format!(r#"<table:table table:name="Data">{rows}</table:table>"#);
        zipped(&[("META-INF/manifest.xml", manifest), ("content.xml", &content)])
    }
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

type Row = (u32, u32, u32, u32, bool);

fn sheet(rows: &[Row], height: usize) -> Sheet {
    let row = |(at, &(minutes, code, share, cents, is_error)): (usize, &Row)| {
        vec![
            if at % height == 0 {
                Cell::Text(format!("Café {}", at / height))
            } else {
                Cell::Covered
            },
            Cell::Day((at % height) as i32),
            Cell::Minutes(minutes),
            Cell::Code(if at == 0 { code / 10 } else { code }),
            Cell::Permille(share),
            Cell::Cents(cents),
            if is_error && at > 0 { Cell::DivisionByZero } else { Cell::Cents(share) },
        ]
    };
    let header = HEADER.map(|name| Cell::Text(name.into())).to_vec();
    let rows = rows[..rows.len() / height * height].iter().enumerate().map(row);
    Sheet([header].into_iter().chain(rows).collect(), height)
}

fn read(bytes: Vec<u8>) -> Result<Table, Error> {
    let options = ReadOptions { sheet: Some("data".into()), ..Default::default() };
    Table::read(&Source::new("t", bytes), &options)
}

/// Each column's name, kind and values.
fn meaning(table: &Table) -> Vec<String> {
    let values = |column: Column| match column.kind() {
        Kind::Number => format!("{:?}", column.numbers().unwrap()),
        Kind::Date => format!("{:?}", column.dates().unwrap()),
        _ => format!("{:?}", Vec::from_iter(column.cells().map(canonical))),
    };
    table.columns().map(|it| format!("{} {:?} {}", it.name(), it.kind(), values(it))).collect()
}

const ROWS: [Row; 8] = [(600, 5733, 400, 140_000, false); 8];

#[test]
fn a_far_cell_is_a_note() {
    let far = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>x</t></is></c></row>"#;
    let [plain, noted] = ["", far].map(|extra| read(sheet(&ROWS, 4).xlsx(extra)).unwrap());
    assert_eq!(meaning(&plain), meaning(&noted));
    assert!(noted.notices()[0].message.contains("line 1048576"));
}

#[test]
fn a_password_is_called_that() {
    let error = read(sheet(&ROWS, 4).ods("<manifest:encryption-data/>")).unwrap_err();
    assert!(error.first().message.contains("password"));
}

#[test]
fn a_model_that_learned_fractions_is_given_fractions() {
    let table = read(sheet(&ROWS, 4).xlsx("")).unwrap();
    let first =
        |range| table.require("discount").unwrap().numbers_for(range, &mut vec![]).unwrap()[0];
    assert_eq!([first(0.0..=0.5), first(0.0..=30.0)], [0.4, 40.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_container_gives_the_same_table(
        rows in prop::collection::vec((0..1440u32, 0..100_000u32, 0..2000u32, 0..9_000_000u32, any::<bool>()), 12..30),
        height in 2..=5usize,
    ) {
        let sheet = sheet(&rows, height);
        let workbook = read(sheet.xlsx("")).unwrap();
        let last = workbook.rows() - 1;
        let column = |name| workbook.require(name).unwrap();
        prop_assert_eq!(column("shop").cell(last), format!("Café {}", last / height));
        prop_assert_eq!(column("zip").kind(), Kind::Text);
        prop_assert_eq!(column("discount").numbers().unwrap()[last], f64::from(rows[last].2) / 10.0);
        prop_assert_eq!(column("takings").numbers().unwrap()[last], f64::from(rows[last].3) / 100.0);

        let (english, german) = ([',', '.'], ['.', ',']);
        let unicode = format!("\u{feff}{}", sheet.text("\t", english));
        for (container, bytes) in [
            ("ods", sheet.ods("")),
            ("CSV", sheet.text(",", english).into_bytes()),
            ("Windows CSV", encoding_rs::WINDOWS_1252.encode(&sheet.text(";", german)).0.into_owned()),
            ("TSV", sheet.text("\t", german).into_bytes()),
            ("Unicode text", unicode.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ] {
            prop_assert_eq!(meaning(&read(bytes).unwrap()), meaning(&workbook), "{}", container);
        }
    }
}
