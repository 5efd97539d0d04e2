//! Notes and totals, which stand among or under a table's rows and are none of them.

use std::ops::Range;

use super::Table;
use super::header::Body;
use super::records::lines;
use crate::data::missing::is_quantity_marker;
use crate::data::{DecimalMark, Kind, fold};

/// Notes run to this many lines at most. A longer run of short rows is data.
const MAX_NOTES: usize = 50;
/// What people call a row or a column of totals.
const TOTALS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "all",
    "overall",
    "gesamt",
    "summe",
    "gesamtergebnis",
    "totaal",
    "totale",
    "average",
];
/// A total of rounded numbers may differ from their sum by this share.
const ROUNDING: f64 = 0.002;
/// A total without a label has only its sum to show for it, and may differ by this share.
const LAST_DIGITS: f64 = 1e-5;

/// Whether text is what people call a total: `Total`, `Grand total:`, `North Total`.
pub(in crate::data) fn is_total_label(text: &str) -> bool {
    let text = fold(text);
    let mut words = text.trim_end_matches(':').split(' ');
    TOTALS.contains(&text.trim_end_matches(':')) || words.any(|word| word.ends_with("total"))
}

/// Drops the last rows if they hold no number or date where the others do, and either stand apart
/// or are one phrase each.
pub(super) fn drop_notes(table: &mut Table, body: &Body) {
    let cells = |row: usize| table.cells.iter().map(move |cells| cells.get(row));
    let has_no_value =
        |&row: &usize| !body.typed.iter().any(|it| it.holds(table.cells[it.index].get(row)));
    let is_phrase = |&row: &usize| {
        let first = table.cells[0].get(row);
        let stands_out = first.contains(' ') || body.typed.first().is_some_and(|it| it.index == 0);
        table.names.len() > 1
            && cells(row).skip(1).all(str::is_empty)
            && Kind::of([first].into_iter()) == Kind::Text
            && stands_out
    };
    let is_apart = |&row: &usize| table.line(row) > table.line(row - 1) + 1;
    let has_word = |row: usize| cells(row).any(|cell| !is_quantity_marker(cell));

    let rows = table.rows();
    let last = || (1..rows).rev().take(MAX_NOTES).take_while(has_no_value);
    let apart =
        last().filter(is_apart).filter(|&row| has_word(row) && !body.typed.is_empty()).last();
    let Some(end) = apart.into_iter().chain(last().take_while(is_phrase)).min() else { return };
    let lines = lines(table.line(end), rows - end);
    table.notice(format!("Skipped {lines} below the table, as notes."));
    table.retain(|row| row < end);
}

/// Drops a last row of totals, with any subtotals above it.
pub(super) fn drop_totals(table: &mut Table, body: &Body) {
    let label = |row: usize| table.cells.iter().map(|it| it.get(row)).find(|it| is_total_label(it));
    let last = table.rows().saturating_sub(1);
    if last == 0 || table.names.len() == 1 {
        return;
    }
    if label(last).is_none() {
        if (Totals { table, body, rows: &[last] }).is_unlabelled_total(last) {
            skip_totals(table, &[last]);
        }
        return;
    }
    let labelled: Vec<usize> = (0..=last).filter(|&row| label(row).is_some()).collect();
    let has_namesake = |row: &usize| *row != last && label(*row) == label(last);
    let all = Totals { table, body, rows: &labelled };
    // A long table may have a series of totals, with a row for each time.
    let is_series = labelled.len() > 1 && labelled.iter().all(|&row| label(row) == label(last));
    let totals = if (!is_series || all.is_misshapen(last)) && all.hold() {
        labelled
    } else if !labelled.iter().any(has_namesake) && (Totals { rows: &[last], ..all }).hold() {
        vec![last]
    } else {
        return;
    };
    skip_totals(table, &totals);
}

fn skip_totals(table: &mut Table, totals: &[usize]) {
    table.notice(format!("Skipped {}, as totals.", lines(table.line(totals[0]), totals.len())));
    table.retain(|row| totals.binary_search(&row).is_err());
}

/// Rows that are called totals, in ascending order.
struct Totals<'a> {
    table: &'a Table,
    body: &'a Body<'a>,
    rows: &'a [usize],
}

impl Totals<'_> {
    /// Whether each is a total, and not a company of that name: it adds up the rows since the one
    /// before. The last may instead add up every row, or have no place among them.
    fn hold(&self) -> bool {
        let starts = [0].into_iter().chain(self.rows.iter().copied());
        self.rows.iter().zip(starts).all(|(&row, start)| {
            let is_last = self.data(row..self.table.rows()).next().is_none();
            self.adds_up(row, start) || is_last && (self.adds_up(row, 0) || self.is_misshapen(row))
        })
    }

    /// Whether a row that no known word calls a total is one. It must be the exact sum of many
    /// smaller numbers: in every column of several, or else in one and lack a name or a date.
    fn is_unlabelled_total(&self, row: usize) -> bool {
        /// Fewer numbers than this may add up to the next by chance.
        const FEWEST_ADDED: usize = 5;
        let is_sum = |index: usize, mark: DecimalMark| {
            let number = |row: usize| Some(mark.quantity(self.cell(row, index))?.number);
            let Some(total) = number(row) else { return false };
            let parts = || (0..row).filter_map(number).filter(|&part| part != 0.0);
            // In a column that doubles, too, each number is about the sum of those before.
            parts().all(|part| 2.0 * part.abs() < total.abs())
                && parts().nth(FEWEST_ADDED - 1).is_some()
                && (parts().sum::<f64>() - total).abs() <= LAST_DIGITS * total.abs()
        };
        let filled = || self.body.typed.iter().filter(|it| it.holds(self.cell(row, it.index)));
        let marks = [DecimalMark::Point, DecimalMark::Comma];
        let sums = filled().filter(|it| marks.iter().any(|&mark| is_sum(it.index, mark))).count();
        let lacks_first = self
            .body
            .typed
            .first()
            .is_some_and(|first| first.index == 0 && !first.holds(self.cell(row, 0)));
        sums > 1 && sums == filled().count() || sums > 0 && (lacks_first || self.is_misshapen(row))
    }

    fn data(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        rows.filter(|row| self.rows.binary_search(row).is_err())
    }

    fn cell(&self, row: usize, index: usize) -> &str {
        self.table.cells[index].get(row)
    }

    fn adds_up(&self, row: usize, start: usize) -> bool {
        let is_sum = |index: usize, mark: DecimalMark| {
            let number = |row: usize| Some(mark.quantity(self.cell(row, index))?.number);
            let sum: f64 = self.data(start..row).filter_map(number).sum();
            number(row).is_some_and(|it| it != 0.0 && (it - sum).abs() <= ROUNDING * it.abs())
        };
        let filled = || self.body.typed.iter().filter(|it| it.holds(self.cell(row, it.index)));
        let marks = [DecimalMark::Point, DecimalMark::Comma];
        let sums = filled().filter(|it| marks.iter().any(|&mark| is_sum(it.index, mark))).count();
        // Beside the sums there may be means and ratios.
        sums > 0 && 4 * sums >= filled().count()
    }

    /// Whether a row has its label among numbers or dates, or lacks a name that all others have.
    fn is_misshapen(&self, row: usize) -> bool {
        (0..self.table.names.len()).any(|index| {
            let is_blank = |row: usize| self.cell(row, index).is_empty();
            match self.body.typed.iter().any(|it| it.index == index) {
                true => is_total_label(self.cell(row, index)),
                false => is_blank(row) && !self.data(0..row).any(is_blank),
            }
        })
    }
}
