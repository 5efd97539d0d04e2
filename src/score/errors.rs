//! How far predictions lie from outcomes, for quantities and probabilities alike.

/// Sums over pairs of a prediction and its outcome. Over no pairs, every score is NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errors {
    count: usize,
    weight: f64,
    signed: f64,
    absolute: f64,
    squared: f64,
    mean: f64,
    /// The outcomes' summed squared distance from their mean.
    spread: f64,
}

impl Errors {
    /// From (predicted, actual) pairs. Those whose outcome is NaN are left out.
    pub fn new(pairs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::weighted(pairs.into_iter().map(|(predicted, actual)| (predicted, actual, 1.0)))
    }

    /// The same from (predicted, actual, weight) triples, whose weights are above zero.
    pub fn weighted(triples: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let mut sums = Self::default();
        for (predicted, actual, weight) in triples.into_iter().filter(|it| !it.1.is_nan()) {
            sums.count += 1;
            sums.weight += weight;
            sums.signed += weight * (predicted - actual);
            sums.absolute += weight * (predicted - actual).abs();
            sums.squared += weight * (predicted - actual).powi(2);
            // Welford's update, which stays exact for large outcomes with a small spread.
            let deviation = weight * (actual - sums.mean);
            sums.mean += deviation / sums.weight;
            sums.spread += deviation * (actual - sums.mean);
        }
        sums
    }

    /// The number of pairs.
    pub fn count(self) -> usize {
        self.count
    }

    /// The mean outcome.
    pub fn mean_outcome(self) -> f64 {
        if self.count == 0 { f64::NAN } else { self.mean }
    }

    /// The mean of the prediction less the outcome.
    pub fn bias(self) -> f64 {
        self.signed / self.weight
    }

    /// The mean absolute error: the paper's "overall prediction error".
    pub fn mae(self) -> f64 {
        self.absolute / self.weight
    }

    /// The mean squared error, which for probabilities is the Brier score.
    pub fn mse(self) -> f64 {
        self.squared / self.weight
    }

    /// The root of the mean squared error.
    pub fn rmse(self) -> f64 {
        self.mse().sqrt()
    }

    /// 1 - squared error / variance of the outcomes: Brier skill, or R². NaN if they don't vary.
    pub fn skill(self) -> f64 {
        Self::joint_skill([self])
    }

    /// The skill of several outputs that share a scale, such as the classes of one target.
    pub fn joint_skill(outputs: impl IntoIterator<Item = Self>) -> f64 {
        let (squared, spread) = outputs
            .into_iter()
            .fold((0.0, 0.0), |(a, b), sums| (a + sums.squared, b + sums.spread));
        if spread > 0.0 { 1.0 - squared / spread } else { f64::NAN }
    }
}
