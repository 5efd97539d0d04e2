//! Either method, fitted to a problem.

use std::ops::Range;

use super::firing::Trace;
use super::mixture::Mixture;
use super::paper::Neurosolver;
use super::prediction::Prediction;
use super::problem::Problem;
use crate::Method;

#[derive(Clone, Debug)]
pub enum Forecaster {
    Mixture(Mixture),
    Paper(Neurosolver),
}

impl Forecaster {
    pub fn fit(problem: &Problem) -> Self {
        match problem.params().method {
            Method::Default => Self::Mixture(Mixture::fit(problem)),
            Method::Paper => Self::Paper(Neurosolver::fit(problem)),
        }
    }

    /// A prediction for each step of the horizon, unless the series has no value before the origin.
    pub fn forecast(&self, problem: &Problem, series: usize) -> Vec<Prediction> {
        match self {
            Self::Mixture(mixture) => mixture.forecast(problem, series),
            Self::Paper(neurosolver) => neurosolver.forecast(problem, series),
        }
    }

    /// The firings behind those of the steps `ahead`, from 0, that lie within the horizon.
    pub fn trace(&self, problem: &Problem, series: usize, ahead: Range<usize>) -> Trace {
        let ahead = ahead.start.min(problem.horizon())..ahead.end.min(problem.horizon());
        match self {
            Self::Mixture(mixture) => mixture.trace(problem, series, ahead),
            Self::Paper(neurosolver) => neurosolver.trace(problem, series, ahead),
        }
    }

    /// The default method's model.
    pub fn mixture(&self) -> Option<&Mixture> {
        if let Self::Mixture(mixture) = self { Some(mixture) } else { None }
    }
}
