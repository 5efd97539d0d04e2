//! Horizontal bars, each with its label, its value and perhaps an interval.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::write;
use crate::config::Theme;
use crate::report::{BarScale, Bars, Ink, text};

pub fn draw(
    bars: &Bars,
    scale: BarScale,
    shown: Range<usize>,
    area: Rect,
    buffer: &mut Buffer,
    theme: &Theme,
) {
    let width = usize::from(area.width).saturating_sub(2);
    let values = scale.text.min(width / 2);
    let labels = scale.label.min((width - values) * 2 / 3);
    let start = labels + values + 3;
    let room = (width + 1).saturating_sub(start);
    let place = |value: f64| scale.share(value) * room.saturating_sub(1) as f64;
    let zero = place(0.0).round() as usize;

    for (row, bar) in bars.0[shown].iter().enumerate() {
        let words =
            format!("{} {}", text::left(&bar.label, labels), text::right(&bar.text, values));
        write(buffer, area, (1, row), &words, Style::new());
        let mut put = |column: usize, symbol: &str, ink| {
            if column < room {
                write(buffer, area, (start + column, row), symbol, theme.ink(ink).not_dim());
            }
        };
        let ends = bar.interval.filter(|(low, high)| (high - low).is_finite());
        let ends =
            ends.map(|(low, high)| (place(low).round() as usize, place(high).round() as usize));
        if let Some((from, to)) = ends {
            (from..=to).for_each(|column| put(column, "─", Ink::Plain));
            put(from, "├", Ink::Plain);
            put(to, "┤", Ink::Plain);
        }
        let value = if bar.value.is_finite() { bar.value } else { 0.0 };
        let length = (place(value) - place(0.0)).abs().round() as usize;
        if length == 0 {
            put(zero, "▏", bar.ink);
        }
        for cell in 0..length {
            let column = if value > 0.0 { Some(zero + cell) } else { zero.checked_sub(cell + 1) };
            let Some(column) = column else { break };
            let is_in_doubt =
                ends.is_some_and(|(from, to)| from < to && (from..=to).contains(&column));
            put(column, if is_in_doubt || bar.ink == Ink::Faint { "▒" } else { "▇" }, bar.ink);
        }
    }
}
