//! Horizontal bars, and the scale that they are drawn on.

use super::ink::Ink;
use super::{Sheet, text};

/// One row of [`Bars`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    /// What it measures.
    pub label: String,
    /// Its length from zero, either way.
    pub value: f64,
    /// The range that the value may lie in.
    pub interval: Option<(f64, f64)>,
    /// The value as it is printed beside the bar.
    pub text: String,
    /// Its colour.
    pub ink: Ink,
}

impl Bar {
    /// A bar with no interval.
    pub fn new(label: impl Into<String>, value: f64, text: String, ink: Ink) -> Self {
        Self { label: label.into(), value, interval: None, text, ink }
    }
}

/// Horizontal bars on one scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bars(pub Vec<Bar>);

/// What sets the length of a bar: the range of the values, and the room that words take beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BarScale {
    /// The least value, which is at most zero.
    pub low: f64,
    /// The greatest value, which is at least zero and above `low`.
    pub high: f64,
    /// The characters in the longest label.
    pub label: usize,
    /// The characters in the longest printed value.
    pub text: usize,
}

impl BarScale {
    /// The scale that holds these bars.
    pub fn of<'a>(bars: impl IntoIterator<Item = &'a Bar>) -> Self {
        let mut scale = Self { low: 0.0, high: 0.0, label: 0, text: 0 };
        for bar in bars {
            let (low, high) = bar.interval.unwrap_or_default();
            for end in [bar.value, low, high].into_iter().filter(|end| end.is_finite()) {
                (scale.low, scale.high) = (scale.low.min(end), scale.high.max(end));
            }
            scale.label = scale.label.max(text::width(&bar.label));
            scale.text = scale.text.max(text::width(&bar.text));
        }
        if scale.low < scale.high { scale } else { Self { high: 1.0, ..scale } }
    }

    /// How far along the scale a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

impl Bars {
    pub(super) fn numbers(&self) -> Sheet {
        let mut sheet = Sheet::new(["name", "value", "low", "high"]);
        for bar in &self.0 {
            let (low, high) = bar.interval.unzip();
            sheet.push([bar.label.as_str().into(), bar.value.into(), low.into(), high.into()]);
        }
        sheet
    }
}
