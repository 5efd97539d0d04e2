//! What to forecast, and how.

use std::sync::Arc;

use super::paper::PaperSettings;
use crate::Method;
use crate::data::series::{Events, Holidays, WhatIf};

/// How to forecast. The default leaves everything to the data.
#[derive(Clone, Debug, Default)]
pub struct Params {
    /// Which forecaster to use.
    pub method: Method,
    /// How many steps to forecast. By default it is the file's own, or one that suits the dates.
    pub horizon: Option<usize>,
    /// The steps in a seasonal cycle. By default it comes from the dates, or else from the values.
    pub period: Option<usize>,
    /// Whether to hide the last horizon of each series, forecast it and score the forecast.
    pub holdout: bool,
    /// The number of earlier origins, a horizon apart, to score forecasts from as well.
    pub backtests: usize,
    /// The user's own holidays and promotions.
    pub events: Option<Arc<Events>>,
    /// A country's public holidays.
    pub holidays: Option<Arc<Holidays>>,
    /// Changes to the future values of known inputs.
    pub what_if: Vec<WhatIf>,
    /// The least possible value. By default it is 0 for a series that has never been negative.
    pub min: Option<f64>,
    /// The greatest possible value. By default only a percentage has one.
    pub max: Option<f64>,
    /// Whether series that stop early are forecast for the same dates as the rest, as a total over
    /// series needs. Otherwise each is forecast from its own end.
    pub common_origin: bool,
    /// Chooses the examples on which the default method adapts to a set of many series.
    pub seed: u64,
    /// The choices of the paper's method.
    pub paper: PaperSettings,
}
