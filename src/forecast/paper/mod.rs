//! The forecaster as published: the last observed node fires, then the most activated node that
//! is not inhibited, and so on.

mod clusters;
mod network;
mod run;
mod settings;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use clusters::Clustering;
use network::Network;
use run::Run;
pub use settings::PaperSettings;

use super::firing::Trace;
use super::prediction::Prediction;
use super::problem::Problem;
use crate::Method;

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
            history: run.network.nodes(problem.history(series).values),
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
