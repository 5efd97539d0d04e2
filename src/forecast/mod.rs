//! The Neurosolver as a forecaster: nodes stand for values, and at each step one of them fires.
//!
//! [`Method::Paper`] lets each firing drive the next, as Bieszczad describes. [`Method::Default`]
//! fires every step from what was observed, through connections that all series learn together.

mod baseline;
mod firing;
mod paper;
mod period;
mod pooled;
mod problem;
mod trial;

use std::ops::Range;

pub use firing::{Activity, Firing, Input, Part, Prediction, Remedy, Trace};
pub use paper::{Clustering, PaperSettings};
pub use problem::{History, Problem};
pub use trial::{Contender, Evaluation, Trial};

use crate::Error;
use crate::Method;

/// Refuses a setting outside its range.
fn within(name: &str, value: usize, least: usize, most: usize) -> Result<(), Error> {
    let refusal =
        || Error::setting(format!("{name} is {value}, but must be from {least} to {most}"));
    (least..=most).contains(&value).then_some(()).ok_or_else(refusal)
}

/// Refuses more work than fits in memory.
fn within_limit(what: &str, size: usize, most: usize, advice: &str) -> Result<(), Error> {
    let refusal = || Error::input(format!("{what} come to {size}, over the limit of {most}"));
    (size <= most).then_some(()).ok_or_else(|| refusal().advising(advice))
}

/// How to forecast. The default method has nothing to set but its seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Which forecaster to use.
    pub method: Method,
    /// Chooses the examples that the default method learns from, and their order.
    pub seed: u64,
    /// The paper's choices.
    pub paper: PaperSettings,
}

/// A forecaster that learns step by step, and can be asked for forecasts along the way.
///
/// ```
/// use tacit::data::series::{Series, SeriesSet};
/// use tacit::forecast::{Forecaster, Problem, Settings};
///
/// let sales = (0..40).map(|step| [10.0, 14.0, 20.0, 12.0][step % 4]).collect();
/// let set = SeriesSet::new("shop", vec![Series::undated("tea", sales)]);
/// let problem = Problem::new(set, Some(3), None)?;
/// let forecaster = Forecaster::new(problem, Settings::default())?.finish();
/// let values: Vec<f64> = forecaster.forecast(0).iter().map(|step| step.value.round()).collect();
/// assert_eq!(values, [10.0, 14.0, 20.0]);
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Forecaster {
    problem: Problem,
    learner: Learner,
}

#[derive(Clone, Debug)]
enum Learner {
    Pooled(Box<pooled::Learner>),
    Paper(paper::Learner),
}

impl Forecaster {
    /// A forecaster that has learned nothing yet.
    pub fn new(problem: Problem, settings: Settings) -> Result<Self, Error> {
        let learner = match settings.method {
            Method::Default => {
                Learner::Pooled(Box::new(pooled::Learner::new(&problem, settings.seed)))
            }
            Method::Paper => Learner::Paper(paper::Learner::new(&problem, settings.paper)?),
        };
        Ok(Self { problem, learner })
    }

    /// Learns a little more. Returns false once there is nothing left to learn.
    pub fn step(&mut self) -> bool {
        match &mut self.learner {
            Learner::Pooled(learner) => learner.step(&self.problem),
            Learner::Paper(learner) => learner.step(&self.problem),
        }
    }

    /// Learns all that is left.
    pub fn finish(mut self) -> Self {
        while self.step() {}
        self
    }

    /// The share of learning that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.learner {
            Learner::Pooled(learner) => learner.progress(&self.problem),
            Learner::Paper(learner) => learner.progress(&self.problem),
        }
    }

    /// For each step of learning so far, the mean of -ln p(the node that really fired). The
    /// paper's method only counts, and has none.
    pub fn surprises(&self) -> &[f64] {
        match &self.learner {
            Learner::Pooled(learner) => learner.surprises(),
            Learner::Paper(_) => &[],
        }
    }

    /// What is being forecast.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A prediction for each step of the horizon. There are none for a series that has no value
    /// before the origin, or that learning has not reached yet.
    pub fn forecast(&self, series: usize) -> Vec<Prediction> {
        match &self.learner {
            Learner::Pooled(learner) => learner.forecast(&self.problem, series),
            Learner::Paper(learner) => learner.forecast(&self.problem, series),
        }
    }

    /// The firings behind those of `steps` ahead, from 0, that lie within the horizon.
    pub fn trace(&self, series: usize, steps: Range<usize>) -> Trace {
        let steps = steps.start..steps.end.min(self.problem.horizon());
        match &self.learner {
            Learner::Pooled(learner) => learner.trace(&self.problem, series, steps),
            Learner::Paper(learner) => learner.trace(&self.problem, series, steps),
        }
    }

    /// A light copy that forecasts as this one does now, and learns no more.
    pub fn snapshot(&self) -> Self {
        let mut copy = self.clone();
        if let Learner::Pooled(learner) = &mut copy.learner {
            learner.stop();
        }
        copy
    }
}
