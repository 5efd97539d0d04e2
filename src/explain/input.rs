//! The columns that a model reads.

use serde::{Deserialize, Serialize};

/// One column that a model reads, in the user's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The column's or criterion's name.
    pub name: String,
    /// The values that it takes.
    pub kind: InputKind,
}

/// The values that an [`Input`] takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    /// One of a list of levels. A case holds the level's index.
    Levels {
        /// The levels, spelled as the user spelled them.
        levels: Vec<String>,
        /// Whether the order of the levels means something.
        ordered: bool,
    },
    /// A quantity. A case holds it in the user's units.
    Number {
        /// The least value seen in training.
        low: f64,
        /// The greatest value seen in training.
        high: f64,
    },
}
