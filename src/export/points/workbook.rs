//! A points table as a workbook, whose formulas score the rows that are pasted into it.

use rust_xlsxwriter::utility::{cell_range_absolute, row_col_to_cell};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet, XlsxError};

use super::numbers::{self, UNBOUNDED};
use super::table::{Award, Bin, Item, MAX_TOTAL, PointsTable};
use crate::data::parse_number;

/// The formulas reach this many rows, or fewer if that would make more than so many formulas.
const MAX_ROWS: usize = 2000;
const MAX_FORMULAS: usize = 30_000;
/// The pasted table's header, wherever its columns are.
const HEADER: &str = "Cases!$A$1:$IV$1";

/// The columns of the sheet of points.
const LEVEL: u16 = 1;
const POINTS: u16 = 2;
const VETO: u16 = 3;
const FROM: u16 = 4;
const UNDER: u16 = 5;

/// The workbook's bytes. Names and levels are written only as text, and a unit only as a string.
pub fn workbook(table: &PointsTable) -> Result<Vec<u8>, XlsxError> {
    let formulas = table.items.iter().map(|item| if item.ladder.is_some() { 3 } else { 1 });
    let rows = (MAX_FORMULAS / (formulas.sum::<usize>() + 4)).clamp(100, MAX_ROWS) as u32;
    let mut cases = sheet("Cases", table.items.iter().map(|item| &*item.name))?;
    cases.set_active(true);
    let mut about = sheet("About", [&*format!("Points for {}", table.title)])?;
    let notes = [
        format!("Paste up to {rows} rows into Cases, with their headings in row 1. The columns may be in any order, and among others."),
        "Scores has each row's points in the same row. #N/A is a value that has no points, or a heading that is missing.".into(),
    ];
    about.write_column(1, 0, notes.into_iter().chain(table.verdict()))?;
    let mut totals = sheet("Totals", ["total", &table.outcome_heading()])?;
    totals.write_column(1, 0, 0..=MAX_TOTAL)?.set_column_format(1, &outcome_format(table))?;
    totals.write_column(1, 1, table.by_total.clone())?;

    let mut workbook = Workbook::new();
    let (scores, workings) = scores(table, rows)?;
    for sheet in [cases, scores, points(table)?, totals, about].into_iter().chain(workings) {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer()
}

fn sheet<'a>(
    name: &str,
    header: impl IntoIterator<Item = &'a str>,
) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    for (column, heading) in (0..).zip(header) {
        sheet.write_string_with_format(0, column, heading, &Format::new().set_bold())?;
        sheet.set_column_width(column, heading.chars().count().clamp(14, 40) as f64 + 2.0)?;
    }
    Ok(sheet)
}

fn outcome_format(table: &PointsTable) -> Format {
    Format::new().set_num_format(if table.is_probability { "0.0%" } else { "General" })
}

fn points(table: &PointsTable) -> Result<Worksheet, XlsxError> {
    let mut sheet = sheet("Points", ["input", "level", "points", "veto", "from", "under"])?;
    let rows = table.items.iter().flat_map(|item| item.rows.iter().map(move |row| (item, row)));
    for (row, (item, (bin, award))) in (1..).zip(rows) {
        sheet.write_string(row, 0, &item.name)?.write_string(row, LEVEL, bin.to_string())?;
        sheet.write(row, POINTS, award.points())?.write(
            row,
            VETO,
            u8::from(*award == Award::Veto),
        )?;
        match bin {
            Bin::Band(from, under) => {
                sheet.write(row, FROM, from.max(-UNBOUNDED))?.write(
                    row,
                    UNDER,
                    under.min(UNBOUNDED),
                )?;
            }
            _ if let Some(number) = pasted(bin) => _ = sheet.write(row, FROM, number)?,
            _ => {}
        }
    }
    Ok(sheet)
}

/// Each row has its total, its outcome, whether it is vetoed, and then the points of each input.
/// Also gives the sheets that work out the points of quantities, if there are any.
fn scores(table: &PointsTable, rows: u32) -> Result<(Worksheet, Vec<Worksheet>), XlsxError> {
    const FIRST: u16 = 3;
    let heading = table.outcome_heading();
    let names = table.items.iter().map(|item| &*item.name);
    let quantities = table.items.iter().filter(|item| item.ladder.is_some());
    let mut read = sheet("Numbers", quantities.flat_map(|item| [&*item.name, "as a number"]))?;
    read.set_formula_result_default("");
    let mut between = sheet("Between", numbers::HEADINGS)?;
    let mut sheet = sheet("Scores", ["total", &heading, "vetoed"].into_iter().chain(names))?;
    // With no stored result, every spreadsheet works the formulas out when it opens the file.
    sheet.set_formula_result_default("").set_column_format(1, &outcome_format(table))?;
    let (mut first, mut stretches, mut pairs) = (1, 1..1, (0..).step_by(2));
    for (column, item) in (FIRST..).zip(&table.items) {
        stretches = stretches.end..numbers::write_stretches(&mut between, item, stretches.end)?;
        let reading = item.ladder.as_ref().and_then(|ladder| Some((ladder, pairs.next()?)));
        for row in 1..=rows {
            let (line, mut otherwise) = (row + 1, "NA()".into());
            if let Some((ladder, pair)) = reading {
                let value = pasted_cell(line, column);
                let number = numbers::write_reading(&mut read, (row, pair), ladder, &value)?;
                otherwise = numbers::award(&number, &stretches);
            }
            let award = award(item, first, line, column, &otherwise);
            let formula = format!("=IF(COUNTA(INDEX(Cases!$A:$IV,{line},0))=0,\"\",{award})");
            sheet.write_formula(row, column, Formula::new(formula))?;
        }
        first += item.rows.len() as u32;
    }
    for row in 1..=rows {
        let line = row + 1;
        // A value that may be a veto, and cannot be read, makes this sum an error.
        let gates = (FIRST..).zip(&table.items).filter(|(_, item)| item.has_veto());
        let gates =
            String::from_iter(gates.map(|(at, _)| format!("+{}", row_col_to_cell(row, at))));
        let [start, end] =
            [FIRST, FIRST + table.items.len() as u16 - 1].map(|it| row_col_to_cell(row, it));
        let formulas = [
            format!("IF(C{line}=\"yes\",0,SUM({start}:{end}))"),
            format!(
                "IF(C{line}=\"yes\",{},INDEX(Totals!$B$2:$B${},A{line}+1))",
                table.worst.max(-UNBOUNDED),
                MAX_TOTAL + 2
            ),
            format!("IF(COUNTIF({start}:{end},\"veto\")>0,\"yes\",IF(0{gates}>=0,\"no\"))"),
        ];
        for (column, formula) in (0..).zip(formulas) {
            let formula = format!("=IF(COUNTA(INDEX(Cases!$A:$IV,{line},0))=0,\"\",{formula})");
            sheet.write_formula(row, column, Formula::new(formula))?;
        }
    }
    let beyond = format!(
        "=IF(COUNTA(INDEX(Cases!$A:$IV,{},0))=0,\"\",\"Later rows are not scored.\")",
        rows + 2
    );
    sheet.write_formula(rows + 1, 0, Formula::new(beyond))?;
    Ok((sheet, if stretches.end > 1 { vec![between, read] } else { Vec::new() }))
}

/// The cell in this line of Cases whose heading is that of this column of Scores.
fn pasted_cell(line: u32, column: u16) -> String {
    let heading = cell_range_absolute(0, column, 0, column);
    format!("INDEX(Cases!$A:$IV,{line},SUMPRODUCT(({HEADER}=Scores!{heading})*COLUMN({HEADER})))")
}

/// The formula for an item's points in one line. Its rows of Points start at `first`, and the heading
/// of this `column` names it. A value that is no level and no blank gets `otherwise`.
///
/// SUMPRODUCT compares cells whole. MATCH and VLOOKUP would take `*` and `?` in a name for patterns.
fn award(item: &Item, first: u32, line: u32, column: u16, otherwise: &str) -> String {
    let filled = item.rows.iter().filter(|row| row.0 != Bin::Blank).count() as u32;
    let of = |column: u16| {
        format!("Points!{}", cell_range_absolute(first, column, first + filled - 1, column))
    };
    let (value, points) = (pasted_cell(line, column), of(POINTS));
    let blanks =
        Vec::from_iter(item.blanks().iter().map(|it| format!("\"{}\"", it.replace('"', "\"\""))));
    let is_blank = format!("SUMPRODUCT(--(TRIM({value})={{{}}}))>0", blanks.join(","));
    let blank = match item.rows.last() {
        Some((Bin::Blank, _)) => format!(
            "Points!{}",
            cell_range_absolute(first + filled, POINTS, first + filled, POINTS)
        ),
        _ => "NA()".into(),
    };
    let found = if let Bin::Band(..) = item.rows[0].0 {
        format!(
            "IF({is_blank},{blank},IF(ISNUMBER({value}),SUMPRODUCT(({}<={value})*({value}<{})*{points}),NA()))",
            of(FROM),
            of(UNDER)
        )
    } else {
        let (levels, numbers) = (of(LEVEL), of(FROM));
        let named = if item.minds_case() {
            format!("EXACT({levels},TRIM({value}))")
        } else {
            format!("({levels}=TRIM({value}))")
        };
        let matches =
            match item.ladder.is_none() && item.rows.iter().any(|(bin, _)| pasted(bin).is_some()) {
                true => {
                    format!("({named}+ISNUMBER({value})*ISNUMBER({numbers})*({numbers}={value})>0)")
                }
                false => named,
            };
        let mut points = format!("SUMPRODUCT({matches}*{points})");
        if item.has_veto() {
            points = format!("IF(SUMPRODUCT({matches}*{})>0,\"veto\",{points})", of(VETO));
        }
        format!("IF(SUMPRODUCT(--{matches})=1,{points},IF({is_blank},{blank},{otherwise}))")
    };
    format!(
        "IF(SUMPRODUCT(--({HEADER}={}))=1,{found},NA())",
        cell_range_absolute(0, column, 0, column)
    )
}

/// The number that a spreadsheet makes of a pasted level: 0.25 of 25%, 7 of 007, and 1 of TRUE.
fn pasted(bin: &Bin) -> Option<f64> {
    let Bin::Level(level) = bin else { return None };
    let number = parse_number(level)
        .map(|number| if level.ends_with('%') { number / 100.0 } else { number });
    number.or_else(|| level.to_lowercase().parse::<bool>().ok().map(f64::from))
}
