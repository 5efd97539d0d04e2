//! A fitted forecaster, as the library's user meets it.

use std::sync::Arc;

use super::params::Params;
use super::prediction::Prediction;
use super::totals::{Grouping, Total};
use super::trial::{Contender, Trial};
use crate::data::series::SeriesSet;
use crate::score::forecast::Scores;
use crate::{Error, Finding};

/// The forecasts of a set of series, with their scores and reasons. A series is named by its index.
#[derive(Clone, Debug)]
pub struct Model(Trial);

impl Params {
    /// Forecasts every series of a set, and runs the tests that were asked for.
    pub fn fit(&self, set: impl Into<Arc<SeriesSet>>) -> Result<Model, Error> {
        let mut trial = Trial::new(set.into(), self)?;
        while trial.step() {}
        Ok(Model(trial))
    }
}

impl Model {
    /// A prediction for each step of the horizon. A series with no value before it has none.
    pub fn predict(&self, series: usize) -> &[Prediction] {
        &self.0.forecast.forecasts[series]
    }

    /// What a step of the horizon, from 0, is made of: causes in words, each with an amount. The
    /// amounts add up to the forecast.
    pub fn explain(&self, series: usize, ahead: usize) -> Vec<(String, f64)> {
        let firings = self.0.forecast.trace(series, ahead..ahead + 1).firings;
        firings.into_iter().flat_map(|it| it.parts).map(|it| (it.cause, it.amount)).collect()
    }

    /// The forecasts of totals over steps and over series.
    pub fn totals(&self, grouping: &Grouping) -> Result<Vec<Total>, Error> {
        grouping.totals(&self.0.forecast)
    }

    /// A contender's mean scores: on the hidden steps if there are any, or else in the back-tests.
    pub fn scores(&self, contender: Contender) -> Scores {
        self.0.scores(contender)
    }

    /// The same for Tacit's forecast of one series.
    pub fn scores_of(&self, series: usize) -> Scores {
        self.0.scores_of(series)
    }

    /// What was skipped or assumed.
    pub fn notices(&self) -> Vec<Finding> {
        self.0.problem().notices()
    }
}
