//! How much a model relies on each input, as it is shown and stored.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::math::mean;
use crate::score::Z_95;

/// A loss of skill that nobody would keep a column for, however sure it is.
const NEGLIGIBLE: f64 = 0.005;
/// On a few rows no loss is sure. One above this share of the skill gets the benefit of the doubt.
const DOUBTFUL_SHARE: f64 = 0.05;

/// A measurement with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean over the rows.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    pub(super) fn of_mean(values: &Array1<f64>) -> Self {
        let value = mean(values.iter().copied());
        let margin = Z_95 * values.std(1.0) / (values.len() as f64).sqrt();
        Self { value, low: value - margin, high: value + margin }
    }

    /// Whether a model with this skill would not miss so much of it.
    pub(super) fn is_slight(self, skill: f64) -> bool {
        self.value < NEGLIGIBLE || (self.low <= 0.0 && self.value < DOUBTFUL_SHARE * skill)
    }
}

/// How much a model relies on each of its inputs.
///
/// Skill is 1 - squared error / variance of the outcomes, pooled over the outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Importance {
    /// The number of rows that it was measured on.
    pub rows: usize,
    /// Whether the model had not learned from them.
    pub is_held_out: bool,
    /// The model's skill on them.
    pub skill: f64,
    /// For each input, the skill that is lost when its values are shuffled among the rows.
    pub losses: Vec<Estimate>,
    /// Inputs that can be shuffled, singly and all at once, with no clear loss.
    pub redundant: Vec<usize>,
}

impl Importance {
    /// The inputs, from the one that matters most.
    pub fn ranked(&self) -> Vec<usize> {
        let mut inputs: Vec<usize> = (0..self.losses.len()).collect();
        inputs.sort_by(|&a, &b| self.losses[b].value.total_cmp(&self.losses[a].value));
        inputs
    }

    /// Whether this could belong to a model with so many inputs.
    pub(crate) fn fits(&self, inputs: usize) -> bool {
        self.losses.len() == inputs && self.redundant.iter().all(|&input| input < inputs)
    }
}
