//! A place on a criterion, which may lie between two levels.

/// Where a value lies among a criterion's levels: on one, or between two that are quantities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The level at or just below the value.
    pub from: usize,
    /// The level at or just above the value.
    pub to: usize,
    /// How far the value is from one to the other, from 0 to 1.
    pub share: f64,
    /// Whether the value was beyond the outermost level, and is taken as that level.
    pub beyond: bool,
}

impl Position {
    /// Exactly on a level.
    pub fn on(level: usize) -> Self {
        Self { from: level, to: level, share: 0.0, beyond: false }
    }

    /// The level that it is exactly on, if any.
    pub fn level(self) -> Option<usize> {
        (self == Self::on(self.from)).then_some(self.from)
    }

    /// As one number. Only levels that are listed side by side have numbers between them.
    pub fn place(self) -> f64 {
        let step = self.to as f64 - self.from as f64;
        if step.abs() == 1.0 { self.from as f64 + self.share * step } else { self.nearest() as f64 }
    }

    /// The closer of the two levels.
    pub fn nearest(self) -> usize {
        if self.share < 0.5 { self.from } else { self.to }
    }
}
