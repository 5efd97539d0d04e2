//! What the gate is given for one target.

use super::recall::RECALLS;
use crate::forecast::prediction::LEVELS;

/// The features of a recall that neighbouring leads have in common.
pub const COMMON: usize = 18;
/// The features of each recall.
pub const FEATURES: usize = COMMON + 8;
/// The features of the series and the target.
pub const SHARED: usize = 59;

/// One target as the gate sees it. Recalls that lack data are left out.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// Each recall's place among all recalls.
    pub recalls: Vec<usize>,
    /// Their forecasts.
    pub values: Vec<f32>,
    /// The logits that their errors alone would give them.
    pub priors: Vec<f32>,
    /// [`FEATURES`] for each recall.
    pub features: Vec<f32>,
    /// [`SHARED`] features.
    pub shared: Vec<f32>,
    /// The size of error to expect at this target, which the gaps between quantiles are measured in.
    pub unit: f32,
    /// For each of [`LEVELS`], the gap to its neighbour nearer the median that back-tests showed.
    pub tested_gaps: [f32; LEVELS.len()],
    /// The series' usual absolute error, and its root mean square, which the losses are measured in.
    pub loss_units: [f32; 2],
    /// The least and the greatest value that a quantile may take.
    pub limits: (f32, f32),
}

impl Example {
    pub fn clear(&mut self) {
        self.recalls.clear();
        self.values.clear();
        self.priors.clear();
        self.features.clear();
        self.features.reserve(RECALLS * FEATURES);
        self.shared.clear();
    }
}
