//! A plot's key: the character that stands for each series, and the legend that explains them.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::regions;
use crate::config::{Markers, Theme};
use crate::report::{Ink, Plot, Series, Shape, text};

/// Where there is no colour, lines are told apart by these, set on the line and in the legend.
const SYMBOLS: [char; 9] = ['●', '■', '▲', '◆', '▼', '□', '×', '+', '○'];
/// Bands are drawn widest first, each denser than the one before.
const BANDS: [char; 2] = ['·', '░'];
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
    let is_line =
        series.shape == Shape::Line || series.shape == Shape::Dashed && !is_paired(series);
    is_line && stands_out(series) && alike.count() > 1
}

/// Whether a dashed line goes by the symbol of its group's solid one.
fn is_paired(series: &Series) -> bool {
    series.shape == Shape::Dashed && !series.group.is_empty()
}

/// The character that stands for each series.
pub fn symbols(plot: &Plot, theme: &Theme) -> Vec<char> {
    let are_marked = theme.colourless || theme.markers == Markers::Ascii;
    let is_taken = |symbol: char| {
        plot.series.iter().any(|it| it.shape == Shape::Symbol(symbol) && !it.name.is_empty())
    };
    let (mut lines, mut bands) = (SYMBOLS.into_iter().filter(|&it| !is_taken(it)).cycle(), 0);
    let band_count = plot.series.iter().filter(|it| matches!(it.shape, Shape::Band(_))).count();
    let symbol = |series: &Series| match series.shape {
        Shape::Symbol(symbol) => symbol,
        Shape::Band(_) => {
            bands += 1;
            BANDS[usize::from(bands == band_count)]
        }
        _ if are_marked && needs_symbol(plot, series) => lines.next().unwrap_or_default(),
        Shape::Dashed => DASHES,
        Shape::Columns => '█',
        Shape::Line if series.ink == Ink::Faint => '·',
        Shape::Line | Shape::Dots => '•',
    };
    plot.series.iter().map(symbol).collect()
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
    let entry = |series, symbol: char, ink, words: &str| {
        let style =
            if plot.regions.is_some() { regions::swatch(ink, theme) } else { theme.ink(ink) };
        let symbol = Span::styled(symbol.to_string(), style);
        Entry { series, words: vec![symbol, format!(" {}", text::printable(words)).into()].into() }
    };
    let mut named: Vec<_> =
        plot.series.iter().enumerate().filter(|it| !it.1.name.is_empty()).collect();
    // What is in the background is named last, and so is the first to be left out.
    named.sort_by_key(|(_, series)| series.ink == Ink::Faint || !series.highs().is_empty());
    let mut entries = vec![Entry { series: None, words: lead.into() }];
    for &(at, series) in &named {
        let words = match cursor {
            Some(x) => reading(plot, series, x).map(|value| format!("{} {value}", series.name)),
            None if series.group.is_empty() => Some(series.name.clone()),
            None => (!is_paired(series)).then(|| series.group.clone()),
        };
        entries.extend(words.map(|words| entry(Some(at), symbols[at], series.ink, &words)));
    }
    // Groups share what their solid and their dashed lines mean, so that is said once.
    let members = [(Shape::Line, '─'), (Shape::Dashed, DASHES)].into_iter().filter_map(|kind| {
        let (_, series) = named.iter().find(|it| !it.1.group.is_empty() && it.1.shape == kind.0)?;
        Some(entry(None, kind.1, Ink::Plain, series.name.strip_prefix(&series.group)?.trim()))
    });
    let is_grouped = |it: &Entry| it.series.is_some_and(|at| !plot.series[at].group.is_empty());
    if let Some(last) = entries.iter().rposition(is_grouped).filter(|_| cursor.is_none()) {
        entries.splice(last + 1..last + 1, members);
    }
    entries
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
