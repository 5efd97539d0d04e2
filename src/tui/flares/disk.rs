//! The Sun's disk, with a symbol and a number for each region.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::config::Theme;
use crate::flare::{Forecast, Region};
use crate::report::Ink;
use crate::report::flare::sun::{GRADES, grade, grade_name, outline};
use crate::tui::chart::{Canvas, Pen, write};

/// A cell is about this many times as tall as it is wide.
const CELL_SHAPE: u16 = 2;
/// Columns on each side of the disk, for the compass letters.
const MARGIN: u16 = 2;

/// The width of a pane of this height that the disk just fills.
pub fn width_for(height: u16) -> u16 {
    height.saturating_sub(3) * CELL_SHAPE + 2 * MARGIN + 2
}

pub fn draw(forecast: &Forecast, selected: usize, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let height = (area.height - 1).min(area.width.saturating_sub(2 * MARGIN) / CELL_SHAPE);
    if height == 0 {
        return;
    }
    let width = height * CELL_SHAPE;
    let (left, top) = ((area.width - width) / 2, (area.height - 1 - height) / 2);
    let mut canvas =
        Canvas::new(Rect::new(area.x + left, area.y + top, width, height), buffer, theme.markers);
    let share = |(x, y): (f64, f64)| ((x + 1.0) / 2.0, (y + 1.0) / 2.0);
    for (line, ink) in outline().iter().zip([Ink::Hue(3), Ink::Faint, Ink::Faint]).rev() {
        let pen = Pen { style: theme.ink(ink), symbol: '.', is_dashed: ink == Ink::Faint };
        line.windows(2).for_each(|ends| canvas.line(share(ends[0]), share(ends[1]), pen));
    }
    let (left, top) = (usize::from(left), usize::from(top));
    let place = |(index, region): (usize, &Region)| {
        let (x, y) = canvas.cell(share(region.location?.on_disk()))?;
        Some((index, (left + x, top + y)))
    };
    let mut places: Vec<_> =
        forecast.summary.regions.iter().enumerate().filter_map(place).collect();
    places.sort_by_key(|&(index, _)| index != selected);

    let (faint, equator) = (theme.ink(Ink::Faint), top + usize::from(height) / 2);
    write(buffer, area, (left - usize::from(MARGIN), equator), "E", faint);
    write(buffer, area, (left + usize::from(width) + 1, equator), "W", faint);
    let mut taken: Vec<Rect> = places.iter().map(|&(_, at)| cells(at, 1)).collect();
    for &(index, at) in &places {
        let label = forecast.summary.regions[index].number.to_string();
        let Some(start) = room_for(label.len(), at, area, &taken) else { continue };
        taken.push(cells((start.0.saturating_sub(1), start.1), label.len() + 2));
        write(
            buffer,
            area,
            start,
            &label,
            plain(if index == selected { theme.selected() } else { Style::new() }),
        );
    }
    for &(index, at) in places.iter().rev() {
        let (_, symbol, ink) = GRADES[grade(forecast, index)];
        write(buffer, area, at, &symbol.to_string(), plain(theme.ink(ink)));
    }
    let mut column = 1;
    for (grade, (_, symbol, ink)) in GRADES.into_iter().enumerate() {
        let entry = format!("{symbol} {}  ", grade_name(grade));
        write(buffer, area, (column, usize::from(area.height) - 1), &entry, theme.ink(ink));
        column += entry.chars().count();
    }
}

/// A style that takes nothing from the line that it is written over.
fn plain(style: Style) -> Style {
    Style::reset().patch(style)
}

fn cells((x, y): (usize, usize), width: usize) -> Rect {
    Rect::new(x as u16, y as u16, width as u16, 1)
}

/// Where a label starts that is beside, above or below its symbol and covers nothing else.
fn room_for(
    width: usize,
    (x, y): (usize, usize),
    area: Rect,
    taken: &[Rect],
) -> Option<(usize, usize)> {
    let centred = x.checked_sub(width / 2);
    let starts = [
        (Some(x + 1), Some(y)),
        (x.checked_sub(width), Some(y)),
        (centred, y.checked_sub(1)),
        (centred, Some(y + 1)),
    ];
    starts.into_iter().filter_map(|(x, y)| x.zip(y)).find(|&start| {
        let label = cells(start, width);
        label.right() <= area.width
            && label.bottom() < area.height
            && !taken.iter().any(|other| other.intersects(label))
    })
}
