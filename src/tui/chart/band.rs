//! A plot's bands, laid behind what is already drawn, with edges to an eighth of a cell.
//!
//! Like decision regions, they bring their own pale colours, and darken the lines that cross them.
//! A faint band, and any band where there is no colour, is hatched with a character instead.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::canvas::EIGHTHS;
use crate::config::{Markers, Theme};
use crate::report::{Ink, Plot, Series, Shape, Ticks};

/// The colour and the hatch of an outer band, and of the innermost, which is the last in its plot.
const FILLS: [(u8, char); 2] = [(189, '·'), (153, '░')];

/// How the band at this place among a plot's series is filled: with a solid block, or a hatch.
pub fn fill(plot: &Plot, at: usize, theme: &Theme) -> (char, Style) {
    let is_innermost = !plot.series[at + 1..].iter().any(is_band);
    let ((colour, hatch), ink) = (FILLS[usize::from(is_innermost)], plot.series[at].ink);
    match ink {
        _ if theme.colourless || theme.markers == Markers::Ascii => (hatch, theme.ink(ink).dim()),
        Ink::Faint => ('░', theme.ink(ink)),
        _ => ('█', Style::new().fg(Color::Indexed(colour))),
    }
}

pub fn paint(plot: &Plot, axes: (&Ticks, &Ticks), area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let bands = plot.series.iter().enumerate().filter(|(_, series)| is_band(series));
    let bands: Vec<_> =
        bands.map(|(at, it)| (edges(it, axes, area.width), fill(plot, at, theme))).collect();
    for at in area.positions().filter(|_| !bands.is_empty()) {
        // The band on top at each eighth of the cell, from its foot.
        let fills: [_; 8] = std::array::from_fn(|eighth| {
            let rows = f64::from(area.bottom() - 1 - at.y) + (eighth as f64 + 0.5) / 8.0;
            let covering = bands.iter().rfind(|(edges, _)| {
                let (low, high) = edges[usize::from(at.x - area.x)];
                (low..=high).contains(&(rows / f64::from(area.height)))
            });
            covering.map(|&(_, fill)| fill)
        });
        let colours = fills.map(|fill| fill.filter(|it| it.0 == '█').and_then(|it| it.1.fg));
        let cell = &mut buffer[at];
        match (cell.symbol() == " ", colours[4], fills[4]) {
            (false, Some(colour), _) => _ = cell.set_fg(darkened(cell.fg)).set_bg(colour),
            (false, None, _) => {}
            (true, None, Some((hatch, style))) => _ = cell.set_char(hatch).set_style(style),
            (true, ..) => split(cell, colours),
        }
    }
}

fn is_band(series: &Series) -> bool {
    matches!(series.shape, Shape::Band(_))
}

/// For each column of cells, how low and how high a band reaches there, as shares of the height.
fn edges(band: &Series, (x, y): (&Ticks, &Ticks), width: u16) -> Vec<(f64, f64)> {
    let span = |(&(at, low), &high): (&(f64, f64), &f64)| {
        [x.share(at) * (f64::from(width) - 0.5) + 0.25, y.share(low), y.share(high)]
    };
    let spans = band.points.iter().zip(band.highs()).map(span);
    let spans: Vec<_> = spans.filter(|span| span.iter().all(|it| it.is_finite())).collect();
    let mut edges = vec![(f64::MAX, f64::MIN); width.into()];
    for (from, to) in spans.iter().zip(spans.iter().skip(1).chain(spans.last())) {
        let columns = edges.iter_mut().enumerate().take((to[0] as usize).saturating_add(1));
        for (column, (low, high)) in columns.skip(from[0] as usize).filter(|_| to[0] >= 0.0) {
            for side in [column, column + 1] {
                let along = ((side as f64 - from[0]) / (to[0] - from[0]).max(1e-9)).clamp(0.0, 1.0);
                let edge = |edge: usize| from[edge] + along * (to[edge] - from[edge]);
                (*low, *high) = (low.min(edge(1)), high.max(edge(2)));
            }
        }
    }
    edges
}

/// Paints a cell in the colour at its foot, and above that in the colour at its top.
fn split(cell: &mut Cell, colours: [Option<Color>; 8]) {
    let block = EIGHTHS[colours.iter().take_while(|&&it| it == colours[0]).count() - 1];
    match (colours[0], colours[7]) {
        (Some(foot), top) => cell.set_char(block).set_fg(foot).set_bg(top.unwrap_or_default()),
        (None, Some(top)) => cell.set_char(block).set_style(Style::new().fg(top).reversed()),
        (None, None) => cell,
    };
}

/// A colour of the same hue that shows on a pale band.
fn darkened(colour: Color) -> Color {
    Color::Indexed(match colour {
        Color::Reset => 16,
        Color::Cyan => 25,
        Color::Green => 22,
        Color::Magenta => 90,
        _ => return colour,
    })
}
