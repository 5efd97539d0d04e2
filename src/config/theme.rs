//! What each [`Ink`] looks like in a terminal.

use ratatui::style::{Color, Style};
use serde::Deserialize;

use crate::report::Ink;

/// The characters that charts are drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markers {
    /// Eight dots to a cell.
    Braille,
    /// Four blocks to a cell.
    Block,
    /// Nothing but ASCII, in borders and symbols too.
    Ascii,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Colour(Color);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let advice = "write a name such as red or light-blue, a number up to 255, or #rrggbb";
        name.parse().map(Self).map_err(|_| format!("\"{name}\" is not a colour; {advice}"))
    }
}

/// Colours and markers. There is no background colour, so text shows on dark and light alike.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// The characters that charts are drawn with.
    pub markers: Markers,
    accent: Colour,
    good: Colour,
    bad: Colour,
    hues: Vec<Colour>,
    /// Whether colours are off, as `NO_COLOR` asks.
    #[serde(skip)]
    pub colourless: bool,
}

impl Theme {
    /// The style of text or marks in this ink.
    pub fn ink(&self, ink: Ink) -> Style {
        let colour = match ink {
            Ink::Plain => None,
            Ink::Faint => return Style::new().dim(),
            Ink::Accent if self.colourless => return Style::new().bold(),
            Ink::Accent => Some(&self.accent),
            Ink::Good => Some(&self.good),
            Ink::Bad => Some(&self.bad),
            Ink::Hue(index) => self.hues.get(index % self.hues.len().max(1)),
        };
        colour.filter(|_| !self.colourless).map_or(Style::new(), |colour| Style::new().fg(colour.0))
    }

    /// The style of the chosen one of several rows, tabs or values.
    pub fn selected(&self) -> Style {
        self.ink(Ink::Accent).reversed()
    }
}
