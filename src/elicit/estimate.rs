//! A rating or a weight, with its range.

use serde::{Deserialize, Serialize};

/// A quantity, and the range that it is expected in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub rating: f64,
    /// The lower end of the range.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// The best guess, and the two ends of the range.
    pub fn parts(self) -> [f64; 3] {
        [self.rating, self.low, self.high]
    }

    /// Whether `rating` is in the range.
    pub fn holds(self, rating: f64) -> bool {
        (self.low..=self.high).contains(&rating)
    }
}
