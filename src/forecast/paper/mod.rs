//! The forecaster as published: the last observed node fires, then the most activated node that
//! is not inhibited, and so on.

mod clusters;
mod network;
mod run;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;

pub use clusters::Clustering;
use network::Network;
use run::Run;

use super::{Prediction, Problem, Trace};
use crate::Error;
use crate::Method;
use crate::neurosolver::Learning;

/// Far above the 173 of the paper's finest clustering.
const MAX_CLUSTERS: usize = 10_000;
/// For degree and inhibition: more than a year of weeks.
const MAX_REACH: usize = 100;
/// Points times degrees in one network, each of which may be a connection. They take about 2 GB.
const MAX_CONNECTIONS: usize = 30_000_000;

/// The choices that the paper compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperSettings {
    /// How values become nodes.
    pub clustering: Clustering,
    /// The most nodes, unless values stay raw.
    pub clusters: usize,
    /// How counts of transitions become strengths.
    pub learning: Learning,
    /// How many of the latest firings send activity.
    pub degree: usize,
    /// For how many steps a node that has fired cannot fire again.
    pub inhibition: usize,
    /// Whether all series share one network.
    pub pooled: bool,
}

impl Default for PaperSettings {
    fn default() -> Self {
        Self {
            clustering: Clustering::Range,
            clusters: 50,
            learning: Learning::Incremental,
            degree: 3,
            inhibition: 3,
            pooled: false,
        }
    }
}

impl PaperSettings {
    /// Checks that each setting is within its range.
    pub fn check(&self) -> Result<(), Error> {
        crate::forecast::within("clusters", self.clusters, 1, MAX_CLUSTERS)?;
        crate::forecast::within("degree", self.degree, 1, MAX_REACH)?;
        crate::forecast::within("inhibition", self.inhibition, 0, MAX_REACH)
    }
}

/// A series' own network is learned when it is asked for, so only a pooled one has steps to take.
#[derive(Clone, Debug)]
pub(super) struct Learner {
    settings: PaperSettings,
    pooled: Option<Arc<Network>>,
    /// The number of series that the pooled network has learned.
    learned: usize,
}

impl Learner {
    pub fn new(problem: &Problem, settings: PaperSettings) -> Result<Self, Error> {
        settings.check()?;
        let lengths = (0..problem.count()).map(|series| problem.history(series).values.len());
        let points = if settings.pooled { lengths.sum() } else { lengths.max().unwrap_or(0) };
        let mut connections: usize = points;
        if settings.clustering != Clustering::Raw {
            connections = connections.min(settings.clusters.pow(2));
        }
        let (size, advice) = (connections * settings.degree, "lower the degree or use fewer nodes");
        crate::forecast::within_limit("the connections", size, MAX_CONNECTIONS, advice)?;
        Ok(Self { settings, pooled: None, learned: 0 })
    }

    pub fn step(&mut self, problem: &Problem) -> bool {
        let batch = problem.batch(self.learned);
        if !self.settings.pooled || batch.is_empty() {
            return false;
        }
        let network = Arc::make_mut(self.pooled.get_or_insert_with(|| {
            let values = (0..problem.count()).flat_map(|series| {
                problem.history(series).values.iter().copied().filter(|value| value.is_finite())
            });
            Arc::new(Network::new(values.collect(), self.settings))
        }));
        self.learned = batch.end;
        batch.for_each(|series| network.learn(problem.history(series).values));
        true
    }

    pub fn progress(&self, problem: &Problem) -> f64 {
        if self.settings.pooled { self.learned as f64 / problem.count() as f64 } else { 1.0 }
    }

    pub fn forecast(&self, problem: &Problem, series: usize) -> Vec<Prediction> {
        let forecast = |mut run: Run| (0..problem.horizon()).map(|_| run.predict()).collect();
        self.run(problem, series, forecast).unwrap_or_default()
    }

    pub fn trace(&self, problem: &Problem, series: usize, steps: Range<usize>) -> Trace {
        let unit = problem.history(series).timeline.unit();
        let trace = |mut run: Run| {
            (0..steps.start).for_each(|_| _ = run.predict());
            let firings = steps.clone().map(|_| run.explain(unit)).collect();
            Trace {
                method: Method::Paper,
                nodes: run.centres().to_vec(),
                first: steps.start,
                firings,
            }
        };
        self.run(problem, series, trace).unwrap_or_default()
    }

    fn run<T>(&self, problem: &Problem, series: usize, with: impl Fn(Run) -> T) -> Option<T> {
        let history = problem.history(series);
        if self.settings.pooled {
            return Run::new(self.pooled.as_ref()?, history.values).map(with);
        }
        let mut network = Network::new(history.observed().collect(), self.settings);
        network.learn(history.values);
        Run::new(&network, history.values).map(with)
    }
}
