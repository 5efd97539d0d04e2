//! Honest comparison: forecasts from earlier origins, scored beside the naive methods.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Forecaster, Prediction, Problem, Settings};
use crate::Error;
use crate::score::forecast::{Outcome, Scores, seasonal_naive};

/// Each origin is learned afresh, and its forecasts are kept.
const MAX_ORIGINS: usize = 100;

/// Whose forecast is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    /// The Neurosolver, by the chosen method.
    Neurosolver,
    /// The latest value of the same phase.
    SeasonalNaive,
    /// The latest value.
    Naive,
}

impl Contender {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Neurosolver, Self::SeasonalNaive, Self::Naive];
}

/// Every series' forecast from one origin.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The forecaster, which can still explain each forecast.
    pub forecaster: Forecaster,
    /// Each series' forecast. It is empty for a series with no value before the origin.
    pub forecasts: Vec<Vec<Prediction>>,
    scores: Vec<[Scores; 3]>,
}

impl Evaluation {
    /// An evaluation that has yet to learn and to forecast.
    pub fn new(problem: Problem, settings: Settings) -> Result<Self, Error> {
        let forecaster = Forecaster::new(problem, settings)?;
        Ok(Self { forecaster, forecasts: Vec::new(), scores: Vec::new() })
    }

    /// Learns, or forecasts, a little more. Returns false once every series is forecast.
    pub fn step(&mut self) -> bool {
        if self.forecaster.step() {
            return true;
        }
        let problem = self.forecaster.problem();
        let batch = problem.batch(self.forecasts.len());
        let forecast = |series| {
            let forecast = self.forecaster.forecast(series);
            let scores =
                Contender::ALL.map(|contender| score(problem, series, &forecast, contender));
            (forecast, scores)
        };
        let (forecasts, scores): (Vec<_>, Vec<_>) =
            batch.clone().into_par_iter().map(forecast).unzip();
        self.forecasts.extend(forecasts);
        self.scores.extend(scores);
        !batch.is_empty()
    }

    /// Learns and forecasts all that is left.
    pub fn finish(mut self) -> Self {
        while self.step() {}
        self
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let forecast = self.forecasts.len() as f64 / self.problem().count() as f64;
        self.forecaster.progress().midpoint(forecast)
    }

    /// What was forecast.
    pub fn problem(&self) -> &Problem {
        self.forecaster.problem()
    }

    /// One series' scores against its hidden values.
    pub fn scores_of(&self, series: usize, contender: Contender) -> Scores {
        self.scores.get(series).map_or_else(Scores::default, |scores| scores[contender as usize])
    }

    /// The mean scores over all series.
    pub fn scores(&self, contender: Contender) -> Scores {
        self.scores
            .iter()
            .map(|scores| scores[contender as usize])
            .fold(Scores::default(), Scores::and)
    }
}

fn score(
    problem: &Problem,
    series: usize,
    forecast: &[Prediction],
    contender: Contender,
) -> Scores {
    let (history, actuals) = (problem.history(series), problem.actuals(series));
    if forecast.is_empty() || actuals.is_empty() {
        return Scores::default();
    }
    let naive = match contender {
        Contender::Neurosolver => None,
        Contender::SeasonalNaive => {
            Some(seasonal_naive(history.values, history.period, actuals.len()))
        }
        Contender::Naive => Some(seasonal_naive(history.values, 1, actuals.len())),
    };
    let outcome = |(step, &actual): (usize, &f64)| match (&naive, forecast[step]) {
        (Some(naive), _) => Outcome { actual, forecast: naive[step], intervals: None },
        (None, Prediction { value, interval_80, interval_95 }) => {
            Outcome { actual, forecast: value, intervals: Some([interval_80, interval_95]) }
        }
    };
    Scores::new(history.values, history.period, actuals.iter().enumerate().map(outcome))
}

/// A forecast, and rolling back-tests from the origins before it, one horizon apart.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The forecast that was asked for.
    pub forecast: Evaluation,
    /// For each back-test from the latest, the steps that it hid and each contender's scores.
    pub backtests: Vec<(usize, [Scores; 3])>,
    /// Each series' scores over the back-tests so far.
    by_series: Vec<Scores>,
    settings: Settings,
    /// The back-tests still to run, the next one last.
    pending: Vec<Problem>,
    running: Option<Evaluation>,
}

impl Trial {
    /// A trial with so many back-tests, all of which lie within the problem's history.
    pub fn new(problem: Problem, settings: Settings, backtests: usize) -> Result<Self, Error> {
        crate::forecast::within("the number of back-tests", backtests, 0, MAX_ORIGINS)?;
        let earlier = |back: usize| problem.hiding(problem.hidden() + back * problem.horizon());
        let pending = (1..=backtests).rev().map(earlier).collect::<Result<_, _>>()?;
        let by_series = vec![Scores::default(); problem.count()];
        let forecast = Evaluation::new(problem, settings)?;
        Ok(Self { forecast, backtests: Vec::new(), by_series, settings, pending, running: None })
    }

    /// Does a little more. Returns false once all is done.
    pub fn step(&mut self) -> Result<bool, Error> {
        match &mut self.running {
            Some(backtest) if backtest.progress() < 1.0 => _ = backtest.step(),
            Some(backtest) => {
                let scores = Contender::ALL.map(|contender| backtest.scores(contender));
                self.backtests.push((backtest.problem().hidden(), scores));
                for (series, scores) in self.by_series.iter_mut().enumerate() {
                    *scores = scores.and(backtest.scores_of(series, Contender::Neurosolver));
                }
                self.running = None;
            }
            None if self.forecast.step() => {}
            None => match self.pending.pop() {
                Some(problem) => self.running = Some(Evaluation::new(problem, self.settings)?),
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let running = self.running.as_ref().map(Evaluation::progress);
        let all = 1 + self.backtests.len() + running.iter().len() + self.pending.len();
        (self.forecast.progress() + self.backtests.len() as f64 + running.unwrap_or(0.0))
            / all as f64
    }

    /// The settings that it runs under.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Whether there is anything to score against.
    pub fn is_scored(&self) -> bool {
        self.is_holdout() || !self.backtests.is_empty()
    }

    fn is_holdout(&self) -> bool {
        self.forecast.problem().hidden() > 0
    }

    /// A contender's mean scores: on the hidden steps if there are any, or else in the back-tests.
    pub fn scores(&self, contender: Contender) -> Scores {
        if self.is_holdout() {
            self.forecast.scores(contender)
        } else {
            self.backtest_scores(contender)
        }
    }

    /// The same for the Neurosolver on one series.
    pub fn scores_of(&self, series: usize) -> Scores {
        if self.is_holdout() {
            self.forecast.scores_of(series, Contender::Neurosolver)
        } else {
            self.by_series[series]
        }
    }

    /// Sorts series by falling SMAPE, with those that have none at the end.
    pub fn sort_worst_first(&self, series: &mut [usize]) {
        // Numbers from zero up are in the same order as their bits.
        let error = |series: usize| {
            Some(self.scores_of(series).smape.get()).filter(|smape| smape.is_finite())
        };
        series.sort_by_cached_key(|&series| Reverse(error(series).map(f64::to_bits)));
    }

    /// A contender's mean scores over all series and back-tests.
    pub fn backtest_scores(&self, contender: Contender) -> Scores {
        let scores = self.backtests.iter().map(|(_, scores)| scores[contender as usize]);
        scores.fold(Scores::default(), Scores::and)
    }
}
