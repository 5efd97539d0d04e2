//! Decision regions: the colour of each place behind a plot.

use ndarray::Array2;

/// How far one place leans to one class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint {
    /// The class's [`Ink::Hue`](super::Ink::Hue).
    pub hue: usize,
    /// From 0 on a boundary, to 1.
    pub strength: f64,
}

/// An even grid of tints, with its rows from the top. It spans a plot's axes from end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Regions(pub Array2<Tint>);

impl Regions {
    /// The tint at these shares of the width and the height, from the top left.
    pub fn at(&self, across: f64, down: f64) -> Tint {
        let index = |share: f64, count: usize| {
            ((share * count as f64) as usize).min(count.saturating_sub(1))
        };
        let place = (index(down, self.0.nrows()), index(across, self.0.ncols()));
        self.0.get(place).copied().unwrap_or_default()
    }
}
