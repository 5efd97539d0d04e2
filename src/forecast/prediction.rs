//! The forecast of one step: its mean and its quantiles.

/// The probabilities of the quantiles that a forecaster gives. Others are interpolated.
pub const LEVELS: [f64; 13] =
    [0.005, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.975, 0.995];
/// The median's place among them.
pub const MEDIAN: usize = LEVELS.len() / 2;

/// The forecast for one step, or for a total that starts there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The step's index on its series' timeline.
    pub step: usize,
    /// The median. For intermittent demand, whose median is mostly zero, it is the mean.
    pub value: f64,
    /// The expected value. Means add up, and medians do not.
    pub mean: f64,
    /// At [`LEVELS`].
    pub(super) quantiles: [f64; LEVELS.len()],
    /// The least and the greatest possible value.
    pub(super) bounds: (f64, f64),
}

impl Prediction {
    /// The value that the actual one should fall below with this probability, from 0 to 1.
    pub fn quantile(&self, probability: f64) -> f64 {
        // Lines on the logit scale are close to a normal's quantiles, and have exponential tails.
        let logit = |p: f64| (p / (1.0 - p)).ln().clamp(-30.0, 30.0);
        let above =
            LEVELS.partition_point(|&level| level <= probability).clamp(1, LEVELS.len() - 1);
        let (low, high) = (self.quantiles[above - 1], self.quantiles[above]);
        if probability == LEVELS[above - 1] {
            return low;
        }
        let start = logit(LEVELS[above - 1]);
        let share = (logit(probability) - start) / (logit(LEVELS[above]) - start);
        (low + share * (high - low)).max(self.bounds.0).min(self.bounds.1)
    }

    /// The range that should hold the actual value four times in five, stretched to hold `value`.
    pub fn interval_80(&self) -> (f64, f64) {
        (self.quantile(0.1).min(self.value), self.quantile(0.9).max(self.value))
    }

    /// The range that should hold it nineteen times in twenty.
    pub fn interval_95(&self) -> (f64, f64) {
        (self.quantile(0.025).min(self.value), self.quantile(0.975).max(self.value))
    }

    /// The value, and then the lower and upper bound of each interval.
    pub(crate) fn numbers(&self) -> [f64; 5] {
        let (inner, outer) = (self.interval_80(), self.interval_95());
        [self.value, inner.0, inner.1, outer.0, outer.1]
    }

    /// The mean of a function of the value, by the trapezoid rule over the quantiles.
    pub(super) fn expectation(&self, of: impl Fn(f64) -> f64) -> f64 {
        let edge = |at: usize| match at {
            0 => 0.0,
            _ => LEVELS.get(at).map_or(1.0, |level| level.midpoint(LEVELS[at - 1])),
        };
        (0..LEVELS.len()).map(|at| (edge(at + 1) - edge(at)) * of(self.quantiles[at])).sum()
    }

    /// The standard deviation.
    pub(super) fn deviation(&self) -> f64 {
        self.expectation(|value| (value - self.mean).powi(2)).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logistic_distribution_is_recovered_between_and_beyond_its_levels() {
        let exact = |p: f64| 10.0 + 2.0 * (p / (1.0 - p)).ln();
        let (quantiles, bounds) = (LEVELS.map(exact), (-3.0, f64::MAX));
        let prediction = Prediction { step: 0, value: 10.0, mean: 10.0, quantiles, bounds };
        for probability in [0.002, 0.1, 0.42, 0.98, 0.995, 0.9999] {
            assert!((prediction.quantile(probability) - exact(probability)).abs() < 1e-9);
        }
        assert_eq!(prediction.quantile(1e-6), -3.0);
        let deviation = 2.0 * std::f64::consts::PI / 3f64.sqrt();
        assert!((prediction.deviation() / deviation - 1.0).abs() < 0.03);
    }
}
