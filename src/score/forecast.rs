//! How good a forecast was: SMAPE, scaled errors, bias and the coverage of its intervals.

/// One forecast value beside what happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// What happened; NaN if that is not known.
    pub actual: f64,
    /// What was forecast.
    pub forecast: f64,
    /// The 80% and the 95% interval, if the forecast has them.
    pub intervals: Option<[(f64, f64); 2]>,
}

/// A mean to which undefined values add nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    /// The mean, or NaN if nothing was defined.
    pub fn get(self) -> f64 {
        self.sum / self.count
    }

    fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let defined = values.into_iter().filter(|value| value.is_finite());
        defined.fold(Self::default(), |mean, sum| mean.and(Self { sum, count: 1.0 }))
    }

    fn and(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }
}

/// The scores of one forecast, or the means over several. Each series' forecast counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// The symmetric mean absolute percentage error, from 0 to 200.
    pub smape: Mean,
    /// The mean absolute error, over that of seasonal naive within the history.
    pub mase: Mean,
    /// The root mean squared error, over that of naive within the history. As in the M5 competition,
    /// that history starts at the first value that is not zero.
    pub rmsse: Mean,
    /// The mean absolute error, in the series' units.
    pub mae: Mean,
    /// The mean of forecast less actual, in the series' units.
    pub bias: Mean,
    /// The percentage of actual values within the 80% interval.
    pub coverage_80: Mean,
    /// The percentage within the 95% interval.
    pub coverage_95: Mean,
}

impl Scores {
    /// Scores the forecast that followed `history`. Unknown actual values are skipped.
    ///
    /// ```
    /// use tacit::score::forecast::{Outcome, Scores};
    ///
    /// let outcome = Outcome { actual: 6.0, forecast: 4.0, intervals: None };
    /// let scores = Scores::new(&[1.0, 2.0, 5.0], 1, [outcome].into_iter());
    /// assert_eq!((scores.smape.get(), scores.mase.get()), (40.0, 1.0));
    /// ```
    pub fn new(
        history: &[f64],
        period: usize,
        outcomes: impl Iterator<Item = Outcome> + Clone,
    ) -> Self {
        let known = outcomes.filter(|outcome| outcome.actual.is_finite());
        let mean = |of: &dyn Fn(Outcome) -> f64| Mean::of(known.clone().map(of)).get();
        let changes = |lag| history.iter().zip(history.iter().skip(lag)).map(|(a, b)| b - a);
        let lag = if history.len() > period { period } else { 1 };
        let absolute_scale = Mean::of(changes(lag).map(f64::abs)).get();
        let first_sale = history.iter().position(|value| value.abs() > 0.0).unwrap_or(0);
        let squared_scale =
            Mean::of(changes(1).skip(first_sale).map(|change| change * change)).get();
        let error = |outcome: Outcome| outcome.forecast - outcome.actual;
        let coverage = |which: usize| {
            mean(&|outcome| match outcome.intervals.map(|intervals| intervals[which]) {
                Some((low, high)) => 100.0 * f64::from((low..=high).contains(&outcome.actual)),
                None => f64::NAN,
            })
        };
        let once = |score| Mean::of([score]);
        Self {
            smape: once(mean(&|outcome| smape(outcome.actual, outcome.forecast))),
            mase: once(mean(&|outcome| error(outcome).abs()) / absolute_scale),
            rmsse: once((mean(&|outcome| error(outcome).powi(2)) / squared_scale).sqrt()),
            mae: once(mean(&|outcome| error(outcome).abs())),
            bias: once(mean(&error)),
            coverage_80: once(coverage(0)),
            coverage_95: once(coverage(1)),
        }
    }

    /// The means over these forecasts and those of `other`.
    pub fn and(self, other: Self) -> Self {
        Self {
            smape: self.smape.and(other.smape),
            mase: self.mase.and(other.mase),
            rmsse: self.rmsse.and(other.rmsse),
            mae: self.mae.and(other.mae),
            bias: self.bias.and(other.bias),
            coverage_80: self.coverage_80.and(other.coverage_80),
            coverage_95: self.coverage_95.and(other.coverage_95),
        }
    }
}

/// One term of the paper's equation 2. Forecasting zero for zero is no error.
pub fn smape(actual: f64, forecast: f64) -> f64 {
    if actual == forecast {
        0.0
    } else {
        200.0 * (actual - forecast).abs() / (actual.abs() + forecast.abs())
    }
}

/// The forecast that repeats the latest known value of each phase. With a period of 1 it is the
/// naive forecast, which also stands in for a phase that was never observed.
pub fn seasonal_naive(history: &[f64], period: usize, horizon: usize) -> Vec<f64> {
    let latest = |end: usize, stride: usize| {
        history[..end].iter().rev().step_by(stride).copied().find(|value| value.is_finite())
    };
    let last = latest(history.len(), 1).unwrap_or(f64::NAN);
    let of_phase = |phase: usize| latest((history.len() + phase + 1).checked_sub(period)?, period);
    let cycle: Vec<f64> =
        (0..period.min(horizon)).map(|phase| of_phase(phase).unwrap_or(last)).collect();
    cycle.into_iter().cycle().take(horizon).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAP: f64 = f64::NAN;

    fn scores(history: &[f64], pairs: &[(f64, f64)]) -> Scores {
        let outcome = |&(actual, forecast): &(f64, f64)| {
            let intervals = [1.0, 5.0].map(|reach| (forecast - reach, forecast + reach));
            Outcome { actual, forecast, intervals: Some(intervals) }
        };
        Scores::new(history, 2, pairs.iter().map(outcome))
    }

    #[test]
    fn scores_match_a_hand_calculation() {
        let scores = scores(&[1.0, 3.0, 5.0, 7.0, GAP], &[(6.0, 2.0), (GAP, 9.0), (0.0, 0.0)]);
        let Scores { smape, mase, rmsse, mae, bias, coverage_80, coverage_95 } = scores;
        assert_eq!(
            [smape, mase, rmsse, mae, bias, coverage_80, coverage_95].map(Mean::get),
            [50.0, 2.0 / 4.0, (8.0f64 / 4.0).sqrt(), 2.0, -2.0, 50.0, 100.0]
        );
    }

    #[test]
    fn the_scale_of_rmsse_starts_at_the_first_sale() {
        assert_eq!(scores(&[0.0, 0.0, 0.0, 4.0, 2.0, 4.0], &[(5.0, 4.0)]).rmsse.get(), 0.5);
    }

    #[test]
    fn an_undefined_score_leaves_the_mean_alone() {
        let flat = scores(&[2.0, 2.0, 2.0], &[(1.0, 3.0)]);
        let both = flat.and(scores(&[1.0, 2.0, 3.0], &[(1.0, 1.0), (1.0, 1.0)]));
        assert!(flat.mase.get().is_nan());
        assert_eq!((both.smape.get(), both.mase.get()), (50.0, 0.0));
    }

    #[test]
    fn seasonal_naive_looks_back_past_gaps() {
        assert_eq!(seasonal_naive(&[1.0, 2.0, 3.0, 4.0, GAP], 3, 4), [3.0, 4.0, 2.0, 3.0]);
        assert_eq!(seasonal_naive(&[1.0, 2.0, GAP], 1, 2), [2.0, 2.0]);
        assert_eq!(seasonal_naive(&[1.0, 2.0], 4, 4), [2.0, 2.0, 1.0, 2.0]);
    }
}
