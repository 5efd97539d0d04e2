//! What a model must offer to be consulted and explained.

use ndarray::{Array2, ArrayView2};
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

/// A fitted model, seen from outside.
///
/// A case is a row with one value for each input: a level's index or a quantity, NaN when missing.
pub trait Predictor: Send + Sync {
    /// The columns of a case.
    fn inputs(&self) -> &[Input];

    /// The name of each column of [`predict`](Self::predict)'s answer.
    fn outputs(&self) -> Vec<String>;

    /// A row for each case: probabilities, or quantities in the user's units.
    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64>;
}
