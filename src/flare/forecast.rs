//! One day's forecast.

use std::sync::Arc;

use ndarray::Array2;

use super::model::RegionModel;
use super::{DayFlares, Summary};

/// One day's probabilities of a flare within 24 hours. A class that the model lacks has NaN.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// The report, with a further notice for whatever the model needed and did not get.
    pub summary: Summary,
    /// For each region, the probability of at least one flare of each class: C, M and X.
    pub probabilities: Vec<[f64; 3]>,
    /// The flares of the day before, if they are known.
    pub previous: Option<DayFlares>,
    /// The flares of the day itself, if they are known.
    pub observed: Option<DayFlares>,
    /// The model that made it, and each region as that model sees it.
    pub(crate) model: Arc<RegionModel>,
    pub(crate) cases: Array2<f64>,
}

impl Forecast {
    /// The probability that any of the regions flares, taking them as independent: 1 - Π(1 - p).
    pub fn disk(&self) -> [f64; 3] {
        let quiet =
            |class: usize| self.probabilities.iter().map(|p| 1.0 - p[class]).product::<f64>();
        [0, 1, 2]
            .map(|class| if self.model.predicts(class) { 1.0 - quiet(class) } else { f64::NAN })
    }

    /// A region's greatest probability over the classes.
    pub(crate) fn greatest(&self, region: usize) -> f64 {
        self.probabilities[region].into_iter().fold(0.0, f64::max)
    }

    /// The region that is likeliest to flare, if there are any.
    pub fn most_active(&self) -> Option<usize> {
        let regions = (0..self.probabilities.len()).rev();
        regions.max_by(|&a, &b| self.greatest(a).total_cmp(&self.greatest(b)))
    }
}
