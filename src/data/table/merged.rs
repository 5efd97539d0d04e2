//! Merged cells in a file that has lost them.
//!
//! Saved as text, a merged cell is its value and then blanks. A pivot table's outline is the same.

use std::collections::HashSet;

use super::{Cells, Table};
use crate::data::parse_number;

/// With fewer rows, a few gaps could have the pattern by chance.
const FEWEST_ROWS: usize = 8;

/// Fills the blanks of the leading columns from above, where each value heads a run of blanks and
/// never recurs within the run of the column before.
pub(super) fn fill_down(table: &mut Table) {
    let rows = table.rows();
    let mut outer = vec![0];
    for index in 0..table.names.len() - 1 {
        let cells = &table.cells[index];
        if rows < FEWEST_ROWS || cells.get(0).is_empty() || !cells.get(1).is_empty() {
            return;
        }
        let heads: Vec<usize> = (0..rows).filter(|&row| !cells.get(row).is_empty()).collect();
        let mut seen = HashSet::new();
        let group = |row: usize| outer.partition_point(|&head| head <= row);
        // A sparse column of measurements has the pattern too, but is not in order.
        let ascends = |&[above, below]: &[usize; 2]| {
            let numbers = parse_number(cells.get(above)).zip(parse_number(cells.get(below)));
            group(above) != group(below)
                || numbers.is_none_or(|(above, below)| above < below && below.fract() == 0.0)
        };
        let is_merged = heads.len() > 1
            && 2 * heads.len() <= rows
            && outer.iter().all(|head| heads.binary_search(head).is_ok())
            && heads.iter().all(|&row| seen.insert((group(row), cells.get(row))))
            && heads.array_windows().all(ascends)
            && has_restarts(&table.cells[index + 1..], &heads);
        if !is_merged {
            return;
        }
        let mut filled = Cells::default();
        (0..rows).for_each(|row| {
            filled.push(cells.get(heads[heads.partition_point(|&head| head <= row) - 1]))
        });
        table.cells[index] = filled;
        let name = &table.names[index];
        table.notice(format!("Filled the blanks of \"{name}\" from above, as merged cells."));
        outer = heads;
    }
}

/// Whether the runs are groups: some later column starts most of them with one value that is rare
/// elsewhere, as a date or a step does, or else no run is a single row.
fn has_restarts(later: &[Cells], heads: &[usize]) -> bool {
    let restarts = |cells: &Cells| {
        let is_first = |row: &usize| cells.get(*row) == cells.get(0);
        let at_heads = heads.iter().filter(|row| is_first(row)).count();
        2 * at_heads > heads.len() && 2 * at_heads > (0..cells.len()).filter(is_first).count()
    };
    heads.array_windows().all(|&[head, next]| next > head + 1) || later.iter().any(restarts)
}
