//! The sheets of a workbook that read the quantities among its pasted cells, and give their points.

use std::ops::Range;

use rust_xlsxwriter::utility::{cell_range_absolute, row_col_to_cell};
use rust_xlsxwriter::{Formula, Worksheet, XlsxError};

use super::table::{Award, Item, Line};
use crate::elicit::Ladder;
use crate::export::quantities::{ORNAMENTS, Place, stretches};

/// Stands for an open end.
pub const UNBOUNDED: f64 = 1e300;
/// The columns of the sheet Between.
pub const HEADINGS: [&str; 7] = ["input", "from", "under", "points", "at", "for each more", "veto"];
/// A spreadsheet compares 15 digits, so an end that a stretch holds is passed by this share.
const NUDGE: f64 = 1e-12;
/// A spreadsheet turns a pasted band such as `1-3` into a date, which is a number above this.
const DATES: f64 = 30_000.0;
const LAST_DAY: f64 = 31.0;

/// Writes a row of the sheet Between for each stretch of numbers that has points, from row `first`.
/// Gives the row after them.
pub fn write_stretches(sheet: &mut Worksheet, item: &Item, first: u32) -> Result<u32, XlsxError> {
    let (mut row, mut from) = (first, -UNBOUNDED);
    let Some(ladder) = &item.ladder else { return Ok(row) };
    let may_be_dates = ladder.has_bands() && ladder.marks().iter().all(|&it| it <= LAST_DAY);
    for stretch in stretches(ladder) {
        let nudge = if stretch.holds_end { NUDGE * stretch.end.abs().max(1.0) } else { 0.0 };
        let under = (stretch.end + nudge).min(if may_be_dates { DATES } else { UNBOUNDED });
        let award =
            if let Place::On(level) = stretch.place { Some(item.rows[level].1) } else { None };
        let flat = award.map(|it| Line { start: 0.0, points: it.points(), slope: 0.0 });
        if let Some(Line { start, points, slope }) = flat.or(item.line(stretch.place)) {
            let veto = f64::from(award == Some(Award::Veto));
            sheet.write_string(row, 0, &item.name)?;
            sheet.write_row(row, 1, [from, under, points.into(), start, slope, veto])?;
            row += 1;
        }
        from = under;
    }
    Ok(row)
}

/// Writes two cells of the sheet Numbers: the text of the pasted `value` without its ornaments, and
/// then its number in the levels' unit. Gives a reference to the number.
pub fn write_reading(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    ladder: &Ladder,
    value: &str,
) -> Result<String, XlsxError> {
    let without = |text: String, sign: &str| format!("SUBSTITUTE({text},\"{sign}\",\"\")");
    let plain = ORNAMENTS.into_iter().fold(format!("LOWER({value})"), without);
    let (text, (size, [small, large])) = (row_col_to_cell(row, column), ladder.bare_numbers());
    let parsed = |text: &str| format!("_xlfn.NUMBERVALUE({text},\".\",\",\")");
    let bare = |x: &str| format!("{x}*IF(ABS({x})<={size},{small},{large})");
    let suffixed =
        ladder.suffixes().into_iter().fold(bare(&parsed(&text)), |rest, (suffix, factor)| {
            let suffix = suffix.replace(' ', "");
            let (length, suffix) = (suffix.encode_utf16().count(), suffix.replace('"', "\"\""));
            let number = parsed(&format!("LEFT({text},LEN({text})-{length})"));
            format!("IF(RIGHT({text},{length})=\"{suffix}\",{number}*{factor},{rest})")
        });
    // A comma before fewer than three digits may be a decimal mark, and 2-4 would become a date.
    let is_grouped =
        format!("ISNUMBER(FIND(MID({text}&\"xxx\",FIND(\",\",{text})+3,1),\"0123456789\"))");
    let is_plain = format!(
        "AND(OR(ISERROR(FIND(\",\",{text})),{is_grouped}),ISERROR(FIND(\"-\",{text},2)),COUNT(FIND({{0,1,2,3,4,5,6,7,8,9}},{text}))>0)"
    );
    let number = format!("IF(ISNUMBER({value}),{},IF({is_plain},{suffixed},\"\"))", bare(value));
    sheet.write_formula(row, column, Formula::new(format!("=IFERROR({plain},\"\")")))?;
    sheet.write_formula(
        row,
        column + 1,
        Formula::new(format!("=IFERROR(ROUND({number},9),\"\")")),
    )?;
    Ok(format!("Numbers!{}", row_col_to_cell(row, column + 1)))
}

/// The formula for the points of the number `x`, by these rows of the sheet Between.
pub fn award(x: &str, rows: &Range<u32>) -> String {
    let [from, under, points, start, slope, veto] = [1, 2, 3, 4, 5, 6]
        .map(|at| format!("Between!{}", cell_range_absolute(rows.start, at, rows.end - 1, at)));
    let holds = format!("({from}<={x})*({x}<{under})");
    let points = format!("ROUND(ROUND(SUMPRODUCT({holds}*({points}+({x}-{start})*{slope})),6),0)");
    let award = format!("IF(SUMPRODUCT({holds}*{veto})>0,\"veto\",{points})");
    format!("IF(ISNUMBER({x})*SUMPRODUCT({holds})=1,{award},NA())")
}
