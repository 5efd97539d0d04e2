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

use super::firing::Trace;
use super::limits::{within, within_limit};
use super::prediction::Prediction;
use super::problem::Problem;
use crate::Error;
use crate::Method;
use crate::neurosolver::Learning;

/// Far above the 173 of the paper's finest clustering.
const MAX_CLUSTERS: usize = 10_000;
/// For degree and inhibition: more than a year of weeks.
const MAX_LAG: usize = 100;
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
        within("clusters", self.clusters, 1, MAX_CLUSTERS)?;
        within("degree", self.degree, 1, MAX_LAG)?;
        within("inhibition", self.inhibition, 0, MAX_LAG)
    }

    /// Checks the settings, and that histories of these lengths make networks that fit in memory.
    pub(super) fn check_size(&self, lengths: impl Iterator<Item = usize>) -> Result<(), Error> {
        self.check()?;
        let mut connections = if self.pooled { lengths.sum() } else { lengths.max().unwrap_or(0) };
        if self.clustering != Clustering::Raw {
            connections = connections.min(self.clusters.pow(2));
        }
        let (size, advice) = (connections * self.degree, "lower the degree or use fewer nodes");
        within_limit("the connections", size, MAX_CONNECTIONS, advice)
    }
}

/// A series' own network is learned when it is asked for, so only a pooled one is kept.
#[derive(Clone, Debug)]
pub(super) struct Neurosolver {
    settings: PaperSettings,
    pooled: Option<Arc<Network>>,
}

impl Neurosolver {
    pub fn fit(problem: &Problem) -> Self {
        let settings = problem.params().paper;
        let histories = || (0..problem.count()).map(|series| problem.history(series));
        let pooled = settings.pooled.then(|| {
            let mut network =
                Network::new(histories().flat_map(|it| it.observed()).collect(), settings);
            histories().for_each(|history| network.learn(history.values));
            Arc::new(network)
        });
        Self { settings, pooled }
    }

    pub fn forecast(&self, problem: &Problem, series: usize) -> Vec<Prediction> {
        let forecast =
            |mut run: Run| problem.targets(series).map(|step| run.predict(step)).collect();
        self.run(problem, series, forecast).unwrap_or_default()
    }

    pub fn trace(&self, problem: &Problem, series: usize, ahead: Range<usize>) -> Trace {
        let unit = problem.history(series).timeline.unit();
        let trace = |mut run: Run| Trace {
            method: Method::Paper,
            values: run.centres().to_vec(),
            names: Vec::new(),
            first: ahead.start,
            firings: problem
                .targets(series)
                .take(ahead.end)
                .skip(ahead.start)
                .map(|step| run.explain(step, unit))
                .collect(),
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
