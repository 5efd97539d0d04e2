//! A matrix as a heat map or a Hinton diagram.

use std::ops::Range;

use ndarray::s;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::{Cursor, legend, write};
use crate::config::Theme;
use crate::report::{Grid, Ink, Shade, Shape, text};

/// The legend and the columns' labels.
pub const MARGIN_ROWS: usize = 2;
const HEAT: [&str; 5] = [" ", "░", "▒", "▓", "█"];
const FILLED: [&str; 5] = ["·", "▪", "■", "■■", "■■■"];
const HOLLOW: [&str; 5] = ["·", "▫", "□", "□□", "□□□"];
/// A cell this wide has room for its value.
const NUMBERED: usize = 11;
/// The room for that value.
const DIGITS: usize = 7;
/// The largest cell of a heat map: its columns and rows.
const LARGEST_TILE: (usize, usize) = (18, 4);
/// A Hinton diagram's cells grow to this height, and to twice as many columns.
const LARGEST_SQUARE: usize = 12;

/// How `count` rows or columns share some cells: several cells each, or several to a cell.
#[derive(Clone, Copy)]
struct Spread {
    count: usize,
    slots: usize,
    cells: usize,
}

impl Spread {
    /// Slots of one size, which is at most `largest`.
    fn even(count: usize, room: usize, largest: usize) -> Self {
        let slots = count.min(room);
        Self { count, slots, cells: slots * (room / count.max(1)).clamp(1, largest) }
    }

    /// The size of the smallest slot.
    fn size(self) -> usize {
        self.cells / self.slots.max(1)
    }

    fn members(self, slot: usize) -> Range<usize> {
        (slot * self.count).div_ceil(self.slots)..((slot + 1) * self.count).div_ceil(self.slots)
    }

    fn span(self, slot: usize) -> Range<usize> {
        slot * self.cells / self.slots..(slot + 1) * self.cells / self.slots
    }

    /// The first cell of the slot that holds `index`.
    fn cell(self, index: usize) -> Option<usize> {
        (index < self.count && self.slots > 0)
            .then(|| self.span(index * self.slots / self.count).start)
    }
}

pub fn draw(
    grid: &Grid,
    shown: Range<usize>,
    area: Rect,
    buffer: &mut Buffer,
    theme: &Theme,
    cursor: Option<Cursor>,
) {
    let cursor =
        if let Some(Cursor::Cell(column, row)) = cursor { Some((column, row)) } else { None };
    let range = grid.range();
    let (area, _) = legend(&entries(grid, range, theme, cursor), 1, area, buffer);
    let (width, faint) = (usize::from(area.width), theme.ink(Ink::Faint));
    let gutter = grid.rows.iter().map(|label| text::width(label)).max().unwrap_or(0);
    let gutter = gutter.min((width / 3).max(width.saturating_sub(3 * grid.values.ncols() + 1))) + 1;
    let room = width.saturating_sub(gutter);
    let (widest, tallest) =
        if grid.shade == Shade::Heat { LARGEST_TILE } else { (2 * LARGEST_SQUARE, LARGEST_SQUARE) };
    let across = Spread::even(grid.values.ncols(), room, widest);
    let is_numbered = across.size() >= NUMBERED;
    let decimals = text::decimals_for(range.1.max(-range.0));
    let down = Spread::even(shown.len(), usize::from(area.height).saturating_sub(1), tallest);
    let has_squares =
        grid.shade == Shade::Hinton && down.size() >= 2 && across.size() >= DIGITS - 1;

    // Labels are cut to their cells, or in narrow cells evenly thinned out.
    let widest = grid.columns.iter().map(|label| text::width(label)).max().unwrap_or(0);
    let (every, cells) = match across.size() {
        size @ 4.. => (1, size - 1),
        _ => (((widest + 1) * across.count).div_ceil(across.cells.max(1)).max(1), widest),
    };
    for (column, label) in grid.columns.iter().enumerate().step_by(every) {
        let label = text::cut(label, cells);
        let spare = across.size().saturating_sub(text::width(&label));
        let x = across.cell(column).map(|x| gutter + x + if has_squares { spare / 2 } else { 0 });
        if let Some(x) = x.filter(|x| x + text::width(&label) <= width) {
            write(buffer, area, (x, 0), &label, faint);
        }
    }
    for slot in 0..down.slots {
        let rows = down.members(slot);
        let (rows, y) =
            (rows.start + shown.start..rows.end + shown.start, 1 + down.span(slot).start);
        let label = grid.rows.get(rows.start).map_or("", String::as_str);
        write(
            buffer,
            area,
            (0, y + if has_squares { (down.size() - 1) / 2 } else { 0 }),
            &text::right(&shortened(label, gutter - 1), gutter - 1),
            Style::new(),
        );
        for slot in 0..across.slots {
            // Where several values share a cell, the strongest shows, so that no spike is lost.
            let values = grid.values.slice(s![rows.clone(), across.members(slot)]);
            let strength = |value: &f64| grid.strength(*value, range);
            let finite = values.iter().copied().filter(|value| value.is_finite());
            if let Some(value) = finite.max_by(|a, b| strength(a).total_cmp(&strength(b))) {
                if has_squares {
                    let [x, y, width, height] =
                        [gutter + across.span(slot).start, y, across.size(), down.size()]
                            .map(|it| it as u16);
                    square(
                        value,
                        strength(&value),
                        Rect::new(area.x + x, area.y + y, width, height),
                        buffer,
                        theme,
                    );
                    continue;
                }
                let (x, size) = (gutter + across.span(slot).start, across.size());
                // A number stands over its tile, or beside a small mark if there is only one row.
                let (rows, size) = match (grid.shade, is_numbered, down.size()) {
                    (Shade::Heat, false, rows) => (0..rows, size),
                    (Shade::Heat, true, rows @ 2..) => (1..rows, size - 1),
                    (Shade::Heat, true, _) => (0..1, 1),
                    (Shade::Hinton, ..) => (0..1, size),
                };
                // A tile with a number is never left blank.
                let least = if is_numbered && grid.shade == Shade::Heat { 0.25 } else { 0.0 };
                let strength = least + (1.0 - least) * strength(&value);
                let (words, ink) = shading(grid.shade, strength.copysign(value), size);
                if is_numbered {
                    let number = text::right(&text::fixed(value, decimals), DIGITS);
                    write(buffer, area, (x + 1, y), &number, Style::new());
                }
                rows.for_each(|row| write(buffer, area, (x, y + row), &words, theme.ink(ink)));
            }
        }
    }

    let place = |column: usize, row: usize| {
        Some((gutter + across.cell(column)?, 1 + down.cell(row.checked_sub(shown.start)?)?))
    };
    for series in &grid.symbols {
        let Shape::Symbol(symbol) = series.shape else { continue };
        let places = series.points.iter().filter(|(column, row)| *column >= 0.0 && *row >= 0.0);
        for (x, y) in places.filter_map(|&(column, row)| place(column as usize, row as usize)) {
            // Beside a number there is room for two symbols.
            let is_taken = |x: usize| {
                let cell = buffer.cell((area.x + x as u16, area.y + y as u16));
                cell.is_some_and(|cell| cell.symbol() != " ")
            };
            let (x, size) = match is_numbered {
                true => (x + DIGITS + 1 + usize::from(is_taken(x + DIGITS + 1)), 1),
                false => (x, across.size()),
            };
            let style = Style::reset().patch(theme.ink(series.ink));
            write(buffer, area, (x, y), &format!("{symbol:^size$}"), style);
        }
    }
    if let Some((x, y)) = cursor.and_then(|(column, row)| place(column, row)) {
        let cell = Rect::new(area.x + x as u16, area.y + y as u16, across.size() as u16, 1);
        buffer.set_style(cell.intersection(area), Style::new().reversed());
    }
}

/// A Hinton square whose area is in proportion to `strength`, over its value.
fn square(value: f64, strength: f64, cell: Rect, buffer: &mut Buffer, theme: &Theme) {
    let (width, rows) = (usize::from(cell.width), usize::from(cell.height) - 1);
    // A pixel is a cell wide and half a cell high.
    let side = (strength.sqrt() * (2 * rows).min(width - 1) as f64).round() as usize;
    let style = theme.ink(if value < 0.0 { Ink::Bad } else { Ink::Good });
    for row in 0..side.div_ceil(2) {
        let block = if value < 0.0 && theme.colourless {
            "░"
        } else if 2 * row + 1 == side {
            "▄"
        } else {
            "█"
        };
        write(buffer, cell, ((width - side) / 2, rows - 1 - row), &block.repeat(side), style);
    }
    let number = text::fixed(value, if value.abs() < 10.0 { 2 } else { 1 });
    write(buffer, cell, (width.saturating_sub(number.len()) / 2, rows), &number, Style::new());
}

/// A label such as `column = level` or `column near 20` in at most `cells`. Neighbours differ at the
/// end, so the column gives way first.
fn shortened(label: &str, cells: usize) -> String {
    match label.split_once(" = ").or(label.rsplit_once(' ')).filter(|_| text::width(label) > cells)
    {
        Some((column, level)) => {
            let room = cells.saturating_sub(text::width(level) + 1).max(cells / 3);
            format!("{} {level}", text::cut(column, room))
        }
        None => label.into(),
    }
}

/// What fills a cell of this size, for a strength that has its value's sign.
fn shading(shade: Shade, strength: f64, size: usize) -> (String, Ink) {
    let level = (strength.abs() * 4.0).round() as usize;
    match shade {
        Shade::Heat => (HEAT[level].repeat(size), Ink::Hue(0)),
        Shade::Hinton => {
            let (squares, ink) =
                if strength > 0.0 { (FILLED, Ink::Good) } else { (HOLLOW, Ink::Bad) };
            let squares = squares[level].chars().take(size.max(2) - 1).collect();
            (squares, if level == 0 { Ink::Faint } else { ink })
        }
    }
}

/// The legend or, with a cursor, the value under it.
fn entries(
    grid: &Grid,
    (low, high): (f64, f64),
    theme: &Theme,
    cursor: Option<(usize, usize)>,
) -> Vec<Line<'static>> {
    if let Some((column, row)) = cursor {
        let label = |labels: &[String], at: usize| labels.get(at).cloned().unwrap_or_default();
        let value = grid.values.get((row, column)).copied().unwrap_or(f64::NAN);
        let (row, column) = (label(&grid.rows, row), label(&grid.columns, column));
        return vec![
            format!("{row}, {column}: {} {}", grid.unit, text::brief(value)).bold().into(),
        ];
    }
    let entry = |symbol: String, ink, words: String| {
        Line::from(vec![Span::styled(symbol, theme.ink(ink)), format!(" {words}").into()])
    };
    let scale = match grid.shade {
        Shade::Heat => {
            // An end that is all but zero beside the other one is written as zero.
            let unit = 10f64.powi(-(text::decimals_for(high.max(-low)) as i32)) / 2.0;
            let [low, high] =
                [low, high].map(|it| text::brief(if it.abs() < unit { 0.0 } else { it }));
            let words = format!("{} {low} to {high}", grid.unit);
            vec![entry(HEAT[1..].concat(), Ink::Hue(0), words)]
        }
        Shade::Hinton => vec![
            entry("■".into(), Ink::Good, "positive".into()),
            entry("□■".into(), Ink::Bad, "negative".into()),
            format!("largest {} {}", grid.unit, text::brief(high)).into(),
        ],
    };
    let symbols = grid.symbols.iter().filter(|series| !series.name.is_empty());
    let symbols = symbols.filter_map(|series| match series.shape {
        Shape::Symbol(symbol) => Some(entry(symbol.into(), series.ink, series.name.clone())),
        _ => None,
    });
    symbols.chain(scale).collect()
}
