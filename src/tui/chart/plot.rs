//! A plot: legend above, ticks to the left and below, and a cursor that reads its values.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::{Canvas, Pen, Point};
use super::{Cursor, band, key, legend, regions, write};
use crate::config::{Markers, Theme};
use crate::report::{Ink, Plot, Scale, Shape, Ticks, text};

pub fn draw(plot: &Plot, area: Rect, buffer: &mut Buffer, theme: &Theme, cursor: Option<Cursor>) {
    let cursor = if let Some(Cursor::At(x)) = cursor { Some(x) } else { None };
    let symbols = key::symbols(plot, theme);
    let entries = key::entries(plot, &symbols, area.width, theme, cursor);
    let words = entries.iter().map(|entry| &entry.words);
    let (area, listed) = legend(words, (area.height / 6).clamp(1, 4), area, buffer);
    // Only where there is no colour do lines bear symbols, and then those that the legend explains.
    let stamped = listed.into_iter().filter_map(|at| entries[at].series);
    let mut stamped: Vec<usize> =
        stamped.filter(|&at| key::needs_symbol(plot, &plot.series[at])).collect();
    stamped.retain(|_| theme.colourless && theme.markers != Markers::Ascii);
    let height = area.height.saturating_sub(1);
    let y = plot.y.ticks(plot.ys(), (height / 3).clamp((height / 2).clamp(2, 4), 8).into());
    let gutter = y.labels.iter().map(|(_, label)| text::width(label)).max().unwrap_or(0);
    let width = area.width.saturating_sub(gutter as u16 + 1);
    if width == 0 || height == 0 {
        return;
    }
    let label_room = if plot.x.scale == Scale::Dates { 12 } else { 8 };
    let x = plot.x.ticks(plot.xs(), (width / label_room).clamp(2, 10).into());
    let field = Rect { x: area.right() - width, width, height, ..area };

    plot.regions.iter().for_each(|all| regions::paint(all, field, buffer, theme));
    let mut canvas = Canvas::new(field, buffer, theme.markers);
    let column = |canvas: &Canvas, at: f64| canvas.cell((x.share(at), 0.0)).map(|cell| cell.0);
    let rules = plot.marks.iter().map(|mark| (mark.x, '┊', mark.ink));
    for (at, symbol, ink) in rules.chain(cursor.map(|at| (at, '│', Ink::Accent))) {
        if let Some(column) = column(&canvas, at) {
            (0..height.into()).for_each(|row| canvas.stamp((column, row), symbol, theme.ink(ink)));
        }
    }
    draw_series(plot, (&symbols, &stamped), (&x, &y), &mut canvas, theme);
    let place = |(at, label): &(f64, String)| Some((column(&canvas, *at)?, label.clone()));
    let across: Vec<_> = x.labels.iter().filter_map(place).collect();
    let mut marks: Vec<_> = plot.marks.iter().map(|mark| (column(&canvas, mark.x), mark)).collect();
    marks.sort_by_key(|(column, _)| *column);
    let row =
        |(at, label): &(f64, String)| Some((canvas.cell((0.0, y.share(*at)))?.1, label.clone()));
    let down: Vec<_> = y.labels.iter().filter_map(row).collect();

    band::paint(plot, (&x, &y), field, buffer, theme);
    let faint = theme.ink(Ink::Faint);
    (0..height.into()).for_each(|row| write(buffer, area, (gutter, row), "│", faint));
    for (row, label) in down {
        write(buffer, area, (0, row), &format!("{}┤", text::right(&label, gutter)), faint);
    }
    let mut free = 0;
    for (column, label) in across {
        let size = text::width(&label);
        let start = (gutter + 1 + column).saturating_sub(size / 2);
        let start = start.min(usize::from(area.width).saturating_sub(size));
        if start >= free {
            write(buffer, area, (start, height.into()), &label, faint);
            free = start + size + 1;
        }
    }
    // The latest label matters most, so earlier ones give way to it.
    let mut taken = usize::from(width) + 1;
    for (column, mark) in marks.into_iter().rev() {
        let size = text::width(&mark.label);
        let Some(column) = column.filter(|_| size > 0) else { continue };
        let beside = [Some(column + 1), column.checked_sub(size)];
        if let Some(start) = beside.into_iter().flatten().find(|start| start + size < taken) {
            write(buffer, field, (start, 0), &mark.label, theme.ink(mark.ink).not_dim());
            taken = start.min(column);
        }
    }
}

fn draw_series(
    plot: &Plot,
    (symbols, stamped): (&[char], &[usize]),
    (x, y): (&Ticks, &Ticks),
    canvas: &mut Canvas,
    theme: &Theme,
) {
    let share = |&(across, up): &Point| (x.share(across), y.share(up));
    let mut stamps = Vec::new();
    for (at, (series, &symbol)) in plot.series.iter().zip(symbols).enumerate() {
        let style = theme.ink(series.ink);
        let pen = Pen { style, symbol, is_dashed: series.shape == Shape::Dashed };
        let points = series.points.iter().map(share);
        match &series.shape {
            Shape::Line | Shape::Dashed => {
                let next = points.clone().skip(1).chain(points.clone().next_back());
                points.clone().zip(next).for_each(|(from, to)| canvas.line(from, to, pen));
            }
            Shape::Columns => canvas.columns(&points.clone().collect::<Vec<_>>(), style),
            Shape::Dots => points.clone().for_each(|point| canvas.dot(point, pen)),
            Shape::Symbol(_) => stamps.extend(points.clone().map(|point| {
                let tint = plot.regions.as_ref().map(|all| all.at(point.0, 1.0 - point.1));
                (point, symbol, tint.map_or(style, |tint| regions::mark(series.ink, tint, theme)))
            })),
            Shape::Band(_) => {}
        }
        if let Some(nth) = stamped.iter().position(|&it| it == at) {
            // Each line bears its symbol at another point along it, so that they do not pile up.
            let visible: Vec<Point> =
                points.filter(|&point| canvas.cell(point).is_some()).collect();
            let place = visible.len() * (stamped.len() + nth + 1) / (2 * stamped.len() + 1);
            stamps.extend(visible.get(place).map(|&point| (point, symbol, style)));
        }
    }
    for (point, symbol, style) in stamps {
        if let Some(cell) = canvas.cell(point) {
            canvas.stamp(cell, symbol, style);
        }
    }
}

/// The place of a point about `by` columns from `x`, and at least one point on.
pub fn step(plot: &Plot, x: f64, by: isize, width: u16) -> Option<f64> {
    let axis = plot.x.ticks(plot.xs(), 2);
    let named = plot.series.iter().filter(|series| !series.name.is_empty());
    let places = named.flat_map(|series| &series.points).filter(|point| point.1.is_finite());
    let places = places.map(|point| point.0).filter(|at| (axis.low..=axis.high).contains(at));
    let aim =
        x.clamp(axis.low, axis.high) + by as f64 * (axis.high - axis.low) / f64::from(width.max(1));
    let onward = places.filter(|&at| by == 0 || (at - x) * by as f64 > 0.0);
    onward.min_by(|a, b| (a - aim).abs().total_cmp(&(b - aim).abs())).or((by != 0).then_some(x))
}
