//! Horizontal bars, each with its label, its value and perhaps an interval. They thicken, and
//! then move apart, to fill their area.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::write;
use crate::config::Theme;
use crate::report::{BarScale, Bars, text};

/// The rows of a bar, by the room that each has. Half a row is left between neighbours, or more.
const THICKNESSES: [&[&str]; 5] =
    [&["▇"], &["█", "▀"], &["▄", "█", "▀"], &["▄", "█", "█", "▀"], &["▄", "█", "█", "█", "▀"]];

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
    let pitch = (usize::from(area.height) / bars.0.len().max(1)).clamp(1, 2 * THICKNESSES.len());
    let rows = THICKNESSES[pitch.min(THICKNESSES.len()) - 1];

    for (at, bar) in bars.0[shown].iter().enumerate() {
        let top = at * pitch + (pitch - rows.len()) / 2;
        let middle = top + (rows.len() - 1) / 2;
        let words =
            format!("{} {}", text::left(&bar.label, labels), text::right(&bar.text, values));
        write(buffer, area, (1, middle), &words, Style::new());
        let mut put = |column: usize, row: usize, symbol: &str, style: Style| {
            if column < room {
                write(buffer, area, (start + column, row), symbol, Style::reset().patch(style));
            }
        };
        let ends = bar.interval.filter(|(low, high)| (high - low).is_finite());
        let ends =
            ends.map(|(low, high)| (place(low).round() as usize, place(high).round() as usize));
        if let Some((from, to)) = ends {
            (from..=to).for_each(|column| put(column, middle, "─", Style::new()));
            put(from, middle, "├", Style::new());
            put(to, middle, "┤", Style::new());
        }
        let (value, style) =
            (if bar.value.is_finite() { bar.value } else { 0.0 }, theme.ink(bar.ink));
        let length = (place(value) - place(0.0)).abs().round() as usize;
        if length == 0 {
            put(zero, middle, "▏", style);
        }
        for cell in 0..length {
            let column = if value > 0.0 { Some(zero + cell) } else { zero.checked_sub(cell + 1) };
            let Some(column) = column else { break };
            let is_in_doubt =
                ends.is_some_and(|(from, to)| from < to && (from..=to).contains(&column));
            for (row, symbol) in (top..).zip(rows) {
                put(column, row, symbol, if is_in_doubt { style.dim() } else { style });
            }
        }
    }
}
