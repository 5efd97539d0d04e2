//! Scoring past forecasts against the flares that followed.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::Forecast;
use crate::math::mean;
use crate::score::{Bin, Roc, reliability};

/// The scores of some days' forecasts. A class that the model lacks has none.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The days that were scored, in order: those with a region, whose own flares and whose
    /// previous day's are known.
    pub days: Vec<Date>,
    /// For C, M and X, the scores of the regions' forecasts.
    pub regions: [Option<ClassScores>; 3],
    /// The same for the whole disk, where any flare counts, with a region or without.
    pub disk: [Option<ClassScores>; 3],
}

/// How well one class of flare was forecast.
#[derive(Clone, Debug)]
pub struct ClassScores {
    /// The number of forecasts.
    pub forecasts: usize,
    /// How many of them a flare followed.
    pub events: usize,
    /// The mean forecast.
    pub mean_forecast: f64,
    /// The Brier score: the mean squared error of the probabilities.
    pub brier: f64,
    /// The Brier score of climatology, which always gives these days' own rate of events.
    pub brier_climatology: f64,
    /// The Brier score of persistence, which says that today will be as yesterday was.
    pub brier_persistence: f64,
    /// The area under the ROC, unless all the outcomes are alike.
    pub auc: Option<f64>,
    pub(crate) reliability: Vec<Bin>,
}

/// A forecast, whether a flare came the day before, and whether one followed.
type Trial = (f64, bool, bool);

impl Verification {
    /// Scores the forecasts that can be scored, if there are any. Of one date's, it takes the last.
    pub fn new(forecasts: &[Forecast]) -> Option<Self> {
        let by_date = BTreeMap::from_iter(forecasts.iter().map(|it| (it.summary.date, it)));
        let days = by_date.into_values().filter(|it| !it.probabilities.is_empty());
        let days = Vec::from_iter(
            days.filter_map(|it| Some((it, it.previous.as_ref()?, it.observed.as_ref()?))),
        );
        let regions = |class: usize| {
            let trials = days.iter().flat_map(|(forecast, previous, observed)| {
                let flares = previous.regions.iter().zip(&observed.regions);
                (forecast.probabilities.iter().zip(flares)).map(move |(p, (before, after))| {
                    (p[class], before[class] > 0, after[class] > 0)
                })
            });
            ClassScores::new(&Vec::from_iter(trials))
        };
        let disk = |class: usize| {
            let trials = days.iter().map(|(forecast, previous, observed)| {
                (forecast.disk()[class], previous.disk[class] > 0, observed.disk[class] > 0)
            });
            ClassScores::new(&Vec::from_iter(trials))
        };
        (!days.is_empty()).then(|| Self {
            days: days.iter().map(|day| day.0.summary.date).collect(),
            regions: [0, 1, 2].map(regions),
            disk: [0, 1, 2].map(disk),
        })
    }
}

impl ClassScores {
    fn new(trials: &[Trial]) -> Option<Self> {
        let pairs = || trials.iter().map(|&(forecast, _, flared)| (forecast, flared));
        let events = pairs().filter(|pair| pair.1).count();
        let rate = events as f64 / trials.len() as f64;
        pairs().all(|pair| !pair.0.is_nan()).then(|| Self {
            forecasts: trials.len(),
            events,
            mean_forecast: mean(pairs().map(|pair| pair.0)),
            brier: mean(pairs().map(|(forecast, flared)| (forecast - f64::from(flared)).powi(2))),
            brier_climatology: rate * (1.0 - rate),
            brier_persistence: mean(
                trials.iter().map(|&(_, before, after)| f64::from(before != after)),
            ),
            auc: Roc::new(pairs()).area(),
            reliability: reliability(pairs()),
        })
    }

    /// The Brier skill score against a reference's Brier score: 1 is perfect, and 0 is no better
    /// than the reference. There is none against a reference that was never wrong.
    pub fn skill(&self, reference: f64) -> Option<f64> {
        (reference > 0.0).then(|| 1.0 - self.brier / reference)
    }
}
