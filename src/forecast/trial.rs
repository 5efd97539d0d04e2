//! A forecast with its tests: forecasts from earlier origins, scored beside the naive methods.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::attention::Concern;
use super::firing::Trace;
use super::forecaster::Forecaster;
use super::limits::within;
use super::mixture::{Effect, Mixture};
use super::params::Params;
use super::prediction::Prediction;
use super::problem::Problem;
use crate::data::series::{SeriesSet, WhatIf};
use crate::math::mean;
use crate::score::forecast::{Outcome, Scores, seasonal_naive};
use crate::{Error, Method};

/// Each origin is fitted afresh.
const MAX_ORIGINS: usize = 100;

/// Whose forecast is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    /// Tacit's, by the chosen method.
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
    pub problem: Problem,
    /// It is there after the first step.
    pub(super) forecaster: Option<Forecaster>,
    /// Each series' forecast. It is empty for a series with no value before the origin.
    pub forecasts: Vec<Vec<Prediction>>,
    scores: Vec<[Scores; 3]>,
}

impl Evaluation {
    fn new(problem: Problem) -> Self {
        Self { problem, forecaster: None, forecasts: Vec::new(), scores: Vec::new() }
    }

    /// Fits the forecaster, or forecasts a batch of series. Returns false once all are forecast.
    fn step(&mut self) -> bool {
        let Self { problem, forecaster: Some(forecaster), .. } = &*self else {
            self.forecaster = Some(Forecaster::fit(&self.problem));
            return true;
        };
        let batch = problem.batch(self.forecasts.len());
        let forecast = |series| {
            let forecast = forecaster.forecast(problem, series);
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

    fn progress(&self) -> f64 {
        f64::from(self.forecaster.is_some())
            .midpoint(self.forecasts.len() as f64 / self.problem.count() as f64)
    }

    /// The firings behind some steps ahead, from 0.
    pub fn trace(&self, series: usize, ahead: Range<usize>) -> Trace {
        self.forecaster
            .as_ref()
            .map(|it| it.trace(&self.problem, series, ahead))
            .unwrap_or_default()
    }

    /// How a series answers to its known inputs, events and holidays.
    pub fn effects(&self, series: usize) -> Vec<Effect> {
        self.mixture().map(|it| it.effects(&self.problem, series)).unwrap_or_default()
    }

    /// The default method, once it is fitted.
    pub(super) fn mixture(&self) -> Option<&Mixture> {
        self.forecaster.as_ref().and_then(Forecaster::mixture)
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
    let history = problem.history(series);
    let Some(last) = forecast.last().filter(|_| problem.hidden() > 0) else {
        return Scores::default();
    };
    let (origin, steps) = (history.values.len(), last.step + 1 - history.values.len());
    let naive = match contender {
        Contender::Neurosolver => None,
        Contender::SeasonalNaive => Some(seasonal_naive(history.values, history.period, steps)),
        Contender::Naive => Some(seasonal_naive(history.values, 1, steps)),
    };
    let outcome = |it: &Prediction| Outcome {
        actual: problem.actual(series, it.step),
        forecast: naive.as_ref().map_or(it.value, |naive| naive[it.step - origin]),
        intervals: naive.is_none().then(|| [it.interval_80(), it.interval_95()]),
    };
    Scores::new(
        history.values,
        history.period,
        Vec::from_iter(forecast.iter().map(outcome)).into_iter(),
    )
}

/// A forecast, and rolling back-tests from the origins before it, one horizon apart.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The forecast that was asked for.
    pub forecast: Evaluation,
    /// With a what-if, the forecast without it. An input with no future then keeps its latest value.
    pub planned: Option<Evaluation>,
    /// For each back-test from the latest, the steps that it hid and each contender's scores.
    pub backtests: Vec<(usize, [Scores; 3])>,
    /// Each series' scores over the back-tests so far.
    by_series: Vec<Scores>,
    /// The back-tests still to run, the next one last.
    pending: Vec<Evaluation>,
}

impl Trial {
    /// A trial that has yet to take its first step.
    pub fn new(set: Arc<SeriesSet>, params: &Params) -> Result<Self, Error> {
        within("the number of back-tests", params.backtests, 0, MAX_ORIGINS)?;
        let what_if = Vec::from_iter(params.what_if.iter().map(WhatIf::none));
        let planned = (what_if != params.what_if)
            .then(|| Problem::new(set.clone(), &Params { what_if, ..params.clone() }).ok());
        let planned = planned.flatten().map(Evaluation::new);
        let problem = Problem::new(set, params)?;
        if params.method == Method::Paper {
            let lengths = (0..problem.count()).map(|series| problem.history(series).values.len());
            params.paper.check_size(lengths)?;
        }
        let earlier = |back: usize| {
            problem.hiding(problem.hidden() + back * problem.horizon()).map(Evaluation::new)
        };
        let pending = (1..=params.backtests).rev().map(earlier).collect::<Result<_, _>>()?;
        let by_series = vec![Scores::default(); problem.count()];
        Ok(Self {
            forecast: Evaluation::new(problem),
            planned,
            backtests: Vec::new(),
            by_series,
            pending,
        })
    }

    /// Does a little more. Returns false once all is done.
    pub fn step(&mut self) -> bool {
        if self.forecast.step() || self.planned.as_mut().is_some_and(Evaluation::step) {
            return true;
        }
        if let Some(done) = self.pending.pop_if(|backtest| !backtest.step()) {
            self.backtests.push((done.problem.hidden(), Contender::ALL.map(|it| done.scores(it))));
            for (sum, scores) in self.by_series.iter_mut().zip(done.scores) {
                *sum = sum.and(scores[Contender::Neurosolver as usize]);
            }
        }
        !self.pending.is_empty()
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let begun: f64 =
            self.pending.iter().chain([&self.forecast]).map(Evaluation::progress).sum();
        (begun + self.backtests.len() as f64)
            / (1 + self.backtests.len() + self.pending.len()) as f64
    }

    /// What is forecast.
    pub fn problem(&self) -> &Problem {
        &self.forecast.problem
    }

    /// The method that it runs.
    pub fn method(&self) -> Method {
        self.problem().params().method
    }

    /// Whether there is anything to score against.
    pub fn is_scored(&self) -> bool {
        self.problem().hidden() > 0 || !self.backtests.is_empty()
    }

    /// A contender's mean scores: on the hidden steps if there are any, or else in the back-tests.
    pub fn scores(&self, contender: Contender) -> Scores {
        match self.problem().hidden() {
            0 => self.backtest_scores(contender),
            _ => self.forecast.scores(contender),
        }
    }

    /// The same for Tacit's forecast of one series.
    pub fn scores_of(&self, series: usize) -> Scores {
        match self.problem().hidden() {
            0 => self.by_series[series],
            _ => self.forecast.scores[series][Contender::Neurosolver as usize],
        }
    }

    /// A contender's mean scores over all series and back-tests.
    pub fn backtest_scores(&self, contender: Contender) -> Scores {
        let scores = self.backtests.iter().map(|(_, scores)| scores[contender as usize]);
        scores.fold(Scores::default(), Scores::and)
    }

    /// A series' mean absolute error in its own units: as it was scored, or else as its intervals expect.
    pub fn error(&self, series: usize) -> f64 {
        let expected = |it: &Prediction| it.expectation(|value| (value - it.value).abs());
        match self.is_scored() {
            true => self.scores_of(series).mae.get(),
            false => mean(self.forecast.forecasts[series].iter().map(expected)),
        }
    }

    /// Sorts series by falling error, with those that have none at the end.
    pub fn sort_worst_first(&self, series: &mut [usize]) {
        // Numbers from zero up are in the same order as their bits.
        let error = |series: usize| Some(self.error(series)).filter(|error| error.is_finite());
        series.sort_by_cached_key(|&series| std::cmp::Reverse(error(series).map(f64::to_bits)));
    }

    /// What each series calls for attention to, if anything.
    pub fn concerns(&self) -> Vec<Option<Concern>> {
        Concern::of_each(self.problem(), self.forecast.mixture())
    }
}
