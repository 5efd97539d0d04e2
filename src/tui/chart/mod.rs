//! The terminal's back end for figures. Any values and any size of area can be drawn.

mod band;
mod bars;
mod canvas;
mod grid;
mod key;
mod plot;
mod regions;
#[cfg(test)]
mod tests;

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Line;
use ratatui::widgets::Widget;

pub use self::canvas::{Canvas, EIGHTHS, Pen};
pub use self::key::vertical_label;
pub use self::regions::paint as paint_regions;
use crate::config::Theme;
use crate::report::{BarScale, Drawing, Figure, Shade, text};

/// What the user is pointing at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    /// A place on a plot's horizontal axis.
    At(f64),
    /// A grid's column and row.
    Cell(usize, usize),
}

/// How the focused pane is being looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub cursor: Option<Cursor>,
    pub scroll: usize,
}

impl Viewport {
    /// Which of `length` rows show in `room`. The cursor's row, or else a selected one, is near the
    /// middle.
    pub fn window(&self, length: usize, room: usize, selected: Option<usize>) -> Range<usize> {
        let pointed = if let Some(Cursor::Cell(_, row)) = self.cursor { Some(row) } else { None };
        let start = pointed.or(selected).map_or(self.scroll, |row| row.saturating_sub(room / 2));
        let start = start.min(length.saturating_sub(room));
        start..length.min(start + room)
    }
}

pub fn draw(
    Figure { drawing, shared, .. }: &Figure,
    area: Rect,
    buffer: &mut Buffer,
    theme: &Theme,
    viewport: &Viewport,
) {
    let (length, room) = extent(drawing, area.height.into());
    let shown = viewport.window(length, room, centre(drawing, room));
    match drawing {
        Drawing::Plot(plot) => plot::draw(plot, area, buffer, theme, viewport.cursor),
        Drawing::Bars(bars) => bars::draw(
            bars,
            shared.unwrap_or_else(|| BarScale::of(&bars.0)),
            shown,
            area,
            buffer,
            theme,
        ),
        Drawing::Grid(grid) => grid::draw(grid, shown, area, buffer, theme, viewport.cursor),
    }
}

/// How many rows a drawing has to scroll through, and how many fit in `height`.
pub fn extent(drawing: &Drawing, height: usize) -> (usize, usize) {
    match drawing {
        Drawing::Plot(_) => (0, height),
        Drawing::Bars(bars) => (bars.0.len(), height),
        // A heat map is squeezed to fit, since its shape says more than its labels, unless it has
        // rows to follow.
        Drawing::Grid(grid) if grid.shade == Shade::Heat && grid.followed.is_empty() => {
            (grid.values.nrows(), grid.values.nrows())
        }
        Drawing::Grid(grid) => (grid.values.nrows(), height.saturating_sub(grid::MARGIN_ROWS)),
    }
}

/// The row to centre a grid on, so that `room` holds as many of its followed rows as it can.
pub fn centre(drawing: &Drawing, room: usize) -> Option<usize> {
    let Drawing::Grid(grid) = drawing else { return None };
    let ranges = grid.followed.iter().scan((usize::MAX, 0), |(first, last), &row| {
        (*first, *last) = (row.min(*first), row.max(*last));
        Some((*first, *last))
    });
    let (first, last) = ranges.take_while(|(first, last)| last - first < room).last()?;
    Some((first + last).div_ceil(2))
}

/// Whether a drawing has values for a cursor to read.
pub fn has_cursor(drawing: &Drawing) -> bool {
    match drawing {
        Drawing::Plot(plot) => plot.regions.is_none(),
        Drawing::Bars(_) => false,
        Drawing::Grid(_) => true,
    }
}

/// The cursor after a move by columns and rows. The first move only brings it up.
pub fn move_cursor(
    drawing: &Drawing,
    area: Rect,
    cursor: Option<Cursor>,
    (across, down): (isize, isize),
) -> Option<Cursor> {
    match (drawing, cursor) {
        _ if !has_cursor(drawing) => None,
        (Drawing::Bars(_), _) => None,
        (Drawing::Plot(plot), Some(Cursor::At(x))) => {
            plot::step(plot, x, across + down, area.width).map(Cursor::At)
        }
        (Drawing::Plot(plot), _) => plot::step(plot, f64::MAX, 0, area.width).map(Cursor::At),
        (Drawing::Grid(grid), Some(Cursor::Cell(column, row))) => {
            let within =
                |at: usize, by, count: usize| at.saturating_add_signed(by).min(count.max(1) - 1);
            let (rows, columns) = grid.values.dim();
            Some(Cursor::Cell(within(column, across, columns), within(row, down, rows)))
        }
        (Drawing::Grid(_), _) => {
            let (_, room) = extent(drawing, area.height.into());
            Some(Cursor::Cell(0, centre(drawing, room).unwrap_or(0)))
        }
    }
}

/// Writes `words` at a column and row of `area`, as far as they fit.
pub(super) fn write(
    buffer: &mut Buffer,
    area: Rect,
    (x, y): (usize, usize),
    words: &str,
    style: Style,
) {
    let room = usize::from(area.width).saturating_sub(x);
    if room > 0 && y < area.height.into() {
        buffer.set_stringn(
            area.x + x as u16,
            area.y + y as u16,
            text::printable(words),
            room,
            style,
        );
    }
}

/// Writes each of `notes` in the lowest gap that a plot in `area` leaves at its right edge.
pub fn fill_gaps(notes: &[&str], area: Rect, buffer: &mut Buffer) {
    // Neither the legend's row nor the ticks' is free.
    let rows = (area.y + 1..area.bottom().saturating_sub(1)).rev();
    let width = notes.iter().map(|note| text::width(note)).max().unwrap_or(0) as u16;
    let start = area.right().saturating_sub(width).max(area.x);
    let is_free = |y: u16| (start..area.right()).all(|x| is_background(&buffer[(x, y)]));
    let free: Vec<u16> = rows.take_while(|&y| is_free(y)).take(notes.len()).collect();
    for (y, note) in free.into_iter().rev().zip(notes).filter(|_| width < area.width * 2 / 3) {
        let place = (usize::from(start - area.x), usize::from(y - area.y));
        write(buffer, area, place, &text::right(note, width.into()), Style::reset());
    }
}

fn is_background(cell: &Cell) -> bool {
    cell.symbol() == " " || cell.modifier.contains(Modifier::DIM)
}

/// Sets a legend's entries in at most `rows` rows at the top of `area`. Returns the rest of the
/// area, and the places of the entries that there was room for.
fn legend<'a>(
    entries: impl IntoIterator<Item = &'a Line<'a>>,
    rows: u16,
    area: Rect,
    buffer: &mut Buffer,
) -> (Rect, Vec<usize>) {
    let (mut x, mut used, mut listed) = (area.width, 0, Vec::new());
    for (at, entry) in entries.into_iter().enumerate().filter(|it| it.1.width() > 0) {
        let width = entry.width().min(area.width.into()) as u16;
        if x.saturating_add(width) > area.width {
            if used == rows.min(area.height) {
                continue;
            }
            (x, used) = (0, used + 1);
        }
        entry.render(Rect::new(area.x + x, area.y + used - 1, width, 1), buffer);
        x = x.saturating_add(width + 2);
        listed.push(at);
    }
    (Rect { y: area.y + used, height: area.height - used, ..area }, listed)
}
