//! What the bench's workers do: learn from all series, and trace the one that is selected.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::Setup;
use crate::Finding;
use crate::Method;
use crate::config::Config;
use crate::forecast::{Forecaster, Prediction, Problem, Trace, Trial};
use crate::report::forecast::words;
use crate::tui::Progress;

/// Learning changes most at first, so each stage that is kept is this much further on than the last.
const STAGE_GROWTH: f64 = 1.35;
/// Firings are traced so many at a time. Most horizons fit in one go.
pub const TRACED: usize = 400;

/// One method's work, finished or so far.
#[derive(Clone)]
pub struct Run {
    pub setup: Setup,
    /// The forecaster at points along its learning.
    pub stages: Vec<Arc<Forecaster>>,
    /// The forecaster once it has learned.
    pub learned: Option<Arc<Forecaster>>,
    /// Every series' forecast and scores, once they are all made.
    pub trial: Option<Arc<Trial>>,
    pub notices: Vec<Finding>,
}

impl Run {
    /// Does the work, and publishes each stage of it.
    pub fn work(setup: Setup, config: &Config, progress: &Progress<Self>) -> Result<Self> {
        let mut trial = setup.trial(config)?;
        let notices = words::notices(trial.forecast.problem());
        let mut run = Self { setup, stages: Vec::new(), learned: None, trial: None, notices };
        let mut next_stage = 1.0;
        while trial.step()? {
            if progress.is_cancelled() {
                return Ok(run);
            }
            progress.reached((trial.progress() * 100.0) as usize, 100);
            let forecaster = &trial.forecast.forecaster;
            let batches = forecaster.surprises().len() as f64;
            if run.learned.is_none() && forecaster.progress() >= 1.0 {
                run.learned = Some(Arc::new(forecaster.snapshot()));
            } else if batches >= next_stage {
                next_stage = batches * STAGE_GROWTH;
                run.stages.push(Arc::new(forecaster.snapshot()));
            } else {
                continue;
            }
            progress.publish(run.clone());
        }
        Ok(Self { trial: Some(Arc::new(trial)), ..run })
    }

    pub fn method(&self) -> Method {
        self.setup.spec.method.unwrap_or_default()
    }

    /// The forecaster that has learned the most.
    pub fn latest(&self) -> Option<&Arc<Forecaster>> {
        self.learned.as_ref().or(self.stages.last())
    }
}

/// All that is drawn of one series.
pub struct Detail {
    pub series: usize,
    pub method: Method,
    pub forecaster: Arc<Forecaster>,
    /// At each stage of learning, the batches learned and the forecast.
    pub stages: Vec<(usize, Vec<Prediction>)>,
    /// The final forecast. It is empty until learning is over.
    pub forecast: Vec<Prediction>,
    pub trace: Trace,
    /// The other method's forecast, if it has been asked for.
    pub other: Vec<Prediction>,
    pub is_learned: bool,
}

impl Detail {
    pub fn new(
        run: &Run,
        other: Option<&Run>,
        series: usize,
        traced: Range<usize>,
    ) -> Option<Self> {
        let forecast = |run: &Run| run.learned.as_ref().map(|learned| learned.forecast(series));
        Some(Self {
            series,
            method: run.method(),
            forecaster: run.latest()?.clone(),
            stages: run
                .stages
                .iter()
                .map(|stage| (stage.surprises().len(), stage.forecast(series)))
                .collect(),
            forecast: forecast(run).unwrap_or_default(),
            trace: run
                .learned
                .as_ref()
                .map(|learned| learned.trace(series, traced))
                .unwrap_or_default(),
            other: other.and_then(forecast).unwrap_or_default(),
            is_learned: run.learned.is_some(),
        })
    }

    pub fn problem(&self) -> &Problem {
        self.forecaster.problem()
    }
}
