//! Decision regions, at two pixels to a cell.
//!
//! They bring their own colours, from the 256 that terminals have in common: a theme has no shades,
//! and the terminal's background is not known. Without colour, they are drawn with characters.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use crate::config::{Markers, Theme};
use crate::report::{Ink, Regions, Tint};

/// For each hue, its shades from the weakest, and a darker colour for the marks over them.
const PALETTE: [([u8; 4], u8); 6] = [
    ([189, 153, 117, 75], 19),
    ([230, 223, 222, 215], 124),
    ([225, 219, 183, 177], 54),
    ([194, 157, 120, 77], 22),
    ([195, 159, 123, 80], 23),
    ([224, 217, 210, 203], 52),
];
/// The colour of a boundary.
const NEUTRAL: u8 = 255;
/// For each hue, the character of its region where there is no colour.
const HATCHES: [char; 6] = ['░', '·', '/', '-', '\\', '|'];

/// Fills `area` with the regions.
pub fn paint(regions: &Regions, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    for at in area.positions() {
        let across = (f64::from(at.x - area.x) + 0.5) / f64::from(area.width);
        let tint =
            |part| regions.at(across, (f64::from(at.y - area.y) + part) / f64::from(area.height));
        let cell = &mut buffer[at];
        cell.reset();
        if theme.colourless {
            let tint = tint(0.5);
            let hatch = if level(tint) > 1 { HATCHES[tint.hue % HATCHES.len()] } else { ' ' };
            cell.set_char(hatch).set_style(theme.ink(Ink::Faint));
        } else if theme.markers == Markers::Ascii {
            cell.set_bg(shade(tint(0.5)));
        } else {
            cell.set_char('▀').set_fg(shade(tint(0.25))).set_bg(shade(tint(0.75)));
        }
    }
}

/// The style of a mark in this ink over this tint.
pub fn mark(ink: Ink, over: Tint, theme: &Theme) -> Style {
    match ink {
        Ink::Hue(hue) if !theme.colourless => {
            Style::new().fg(Color::Indexed(PALETTE[hue % PALETTE.len()].1)).bg(shade(over))
        }
        _ => theme.ink(ink),
    }
}

/// The style of a legend's mark: as it looks deep in its own region.
pub fn swatch(ink: Ink, theme: &Theme) -> Style {
    let hue = if let Ink::Hue(hue) = ink { hue } else { 0 };
    mark(ink, Tint { hue, strength: 1.0 }, theme)
}

/// From 0 on a boundary, to 4.
fn level(tint: Tint) -> usize {
    (tint.strength.clamp(0.0, 1.0) * 4.4).round() as usize
}

fn shade(tint: Tint) -> Color {
    let shades = PALETTE[tint.hue % PALETTE.len()].0;
    Color::Indexed(level(tint).checked_sub(1).map_or(NEUTRAL, |level| shades[level]))
}
