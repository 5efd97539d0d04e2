//! What the bench's workers do: forecast all series, and trace the one that is selected.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::Setup;
use crate::Finding;
use crate::config::Config;
use crate::forecast::{Effect, Prediction, Problem, Trace};
use crate::report::forecast::Results;
use crate::tui::Progress;

/// Firings are traced so many at a time. Most horizons fit in one go.
pub const TRACED: usize = 400;

/// One method's finished work.
pub struct Run {
    pub setup: Setup,
    pub results: Arc<Results>,
    pub notices: Vec<Finding>,
}

impl Run {
    /// Does the work, unless it is cancelled.
    pub fn work(
        setup: Setup,
        config: &Config,
        progress: &Progress<Option<Self>>,
    ) -> Result<Option<Self>> {
        let mut trial = setup.trial(config)?;
        while trial.step() {
            if !progress.goes_on_from(trial.progress()) {
                return Ok(None);
            }
        }
        let results = setup.spec.results(trial)?;
        let notices = [results.trial.problem().notices(), results.notices()].concat();
        Ok(Some(Self { setup, results: Arc::new(results), notices }))
    }
}

/// All that is drawn of one series.
pub struct Detail {
    pub series: usize,
    pub results: Arc<Results>,
    pub trace: Trace,
    pub effects: Vec<Effect>,
    /// The other method's forecast, if it has been asked for.
    pub other: Vec<Prediction>,
}

impl Detail {
    pub fn new(
        results: Arc<Results>,
        other: Option<Arc<Results>>,
        series: usize,
        traced: Range<usize>,
    ) -> Self {
        let evaluation = &results.trial.forecast;
        let (trace, effects) = (evaluation.trace(series, traced), evaluation.effects(series));
        let other = other.map(|it| it.trial.forecast.forecasts[series].clone()).unwrap_or_default();
        Self { series, results, trace, effects, other }
    }

    pub fn problem(&self) -> &Problem {
        self.results.trial.problem()
    }

    pub fn forecast(&self) -> &[Prediction] {
        &self.results.trial.forecast.forecasts[self.series]
    }
}
