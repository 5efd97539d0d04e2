//! A plot's key: the character that stands for each series, and the legend that explains them.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::{band, regions};
use crate::config::{Markers, Theme};
use crate::report::{Ink, Plot, Series, Shape, text};

/// Where there is no colour, lines are told apart by these, set on the line and in the legend.
const SYMBOLS: [char; 9] = ['●', '■', '▲', '◆', '▼', '□', '×', '+', '○'];
const DASHES: char = '┄';

/// One entry of a legend, and the series that it explains.
pub struct Entry {
    pub series: Option<usize>,
    pub words: Line<'static>,
}

/// Whether a series is a line that others of its kind could be taken for.
pub fn needs_symbol(plot: &Plot, series: &Series) -> bool {
    let stands_out = |it: &Series| !it.name.is_empty() && it.ink != Ink::Faint;
    let alike = plot.series.iter().filter(|it| it.shape == series.shape && stands_out(it));
    let is_line = matches!(series.shape, Shape::Line | Shape::Dashed);
    is_line && stands_out(series) && alike.count() > 1
}

/// The character that stands for each series.
pub fn symbols(plot: &Plot, theme: &Theme) -> Vec<char> {
    let are_marked = theme.colourless || theme.markers == Markers::Ascii;
    let is_taken = |symbol: char| {
        plot.series.iter().any(|it| it.shape == Shape::Symbol(symbol) && !it.name.is_empty())
    };
    let mut lines = SYMBOLS.into_iter().filter(|&it| !is_taken(it)).cycle();
    let symbol = |(at, series): (usize, &Series)| match series.shape {
        Shape::Symbol(symbol) => symbol,
        Shape::Band(_) => band::fill(plot, at, theme).0,
        _ if are_marked && needs_symbol(plot, series) => lines.next().unwrap_or_default(),
        Shape::Dashed => DASHES,
        Shape::Columns => '█',
        Shape::Line if series.ink == Ink::Faint => '·',
        Shape::Line | Shape::Dots => '•',
    };
    plot.series.iter().enumerate().map(symbol).collect()
}

/// The vertical axis's label, and whether it fits beside the horizontal one's, on the border below
/// a plot of this width. If not, it leads the legend.
pub fn vertical_label(plot: &Plot, width: u16) -> Option<(String, bool)> {
    let needed = text::width(&plot.x.label) + text::width(&plot.y.label) + 8;
    (!plot.y.label.is_empty()).then(|| (format!("↑ {}", plot.y.label), needed <= width.into()))
}

/// The legend. With a cursor, each entry also has its value there.
pub fn entries(
    plot: &Plot,
    symbols: &[char],
    width: u16,
    theme: &Theme,
    cursor: Option<f64>,
) -> Vec<Entry> {
    let lead = match (cursor, vertical_label(plot, width)) {
        (Some(x), _) => format!("{} {}", plot.x.label, plot.x.format(x)).trim().to_owned().bold(),
        (None, Some((label, false))) => Span::styled(label, theme.ink(Ink::Faint)),
        (None, _) => Span::raw(""),
    };
    let entry = |at: usize, series: &Series| {
        let words = match cursor {
            Some(x) => format!("{} {}", series.name, reading(plot, series, x)?),
            None => series.name.clone(),
        };
        let style = match series.shape {
            Shape::Band(_) => band::fill(plot, at, theme).1,
            _ if plot.regions.is_some() => regions::swatch(series.ink, theme),
            _ => theme.ink(series.ink),
        };
        let symbol = Span::styled(symbols[at].to_string(), style);
        Some(Entry {
            series: Some(at),
            words: vec![symbol, format!(" {}", text::printable(&words)).into()].into(),
        })
    };
    let mut named: Vec<_> =
        plot.series.iter().enumerate().filter(|it| !it.1.name.is_empty()).collect();
    // What is in the background is named last, and so is the first to be left out.
    named.sort_by_key(|(_, series)| series.ink == Ink::Faint || !series.highs().is_empty());
    let entries = named.into_iter().filter_map(|(at, series)| entry(at, series));
    [Entry { series: None, words: lead.into() }].into_iter().chain(entries).collect()
}

/// A series' value at its point nearest to `x`, if it reaches that far.
fn reading(plot: &Plot, series: &Series, x: f64) -> Option<String> {
    let xs = || series.points.iter().map(|point| point.0);
    let is_loose = matches!(series.shape, Shape::Dots | Shape::Symbol(_));
    let spans = xs().any(|at| at <= x) && xs().any(|at| at >= x);
    let distances = xs().map(|at| (at - x).abs()).enumerate().rev();
    let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let value = plot.y.format(series.points[index].1);
    (if is_loose { distance == 0.0 } else { spans }).then(|| match series.highs().get(index) {
        Some(&high) => format!("{value} to {}", plot.y.format(high)),
        None => value,
    })
}
