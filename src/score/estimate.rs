//! Scores with 95% confidence intervals that allow for clustered rows.
//!
//! Most scores are a ratio of two sums over rows. Its standard error comes from the delta method,
//! with each cluster's rows summed first, since copies or one patient's visits are not independent.

use std::collections::BTreeMap;

use crate::math::student_quantile;

/// Standard errors on each side of a 95% interval.
pub const Z_95: f64 = 1.96;

/// A ratio of two sums.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// The ratio itself.
    pub value: f64,
    /// Its cluster-robust standard error.
    pub error: f64,
    /// The number of clusters that add to the denominator.
    clusters: f64,
}

impl Ratio {
    /// From each row's cluster, and what it adds to the numerator and to the denominator.
    pub fn new(rows: impl IntoIterator<Item = (usize, f64, f64)>) -> Self {
        let mut clusters: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
        for (cluster, above, below) in rows.into_iter().filter(|row| row.1 != 0.0 || row.2 != 0.0) {
            let sums = clusters.entry(cluster).or_default();
            *sums = (sums.0 + above, sums.1 + below);
        }
        let (above, below) = clusters.values().fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        let (value, count) = (above / below, clusters.len() as f64);
        let squares: f64 =
            clusters.values().map(|(above, below)| (above - value * below).powi(2)).sum();
        Self { value, error: (squares * count / (count - 1.0)).sqrt() / below, clusters: count }
    }

    /// The interval of a ratio that cannot be negative, such as a mean error: symmetric in its log.
    pub fn positive(self) -> Option<(f64, f64)> {
        let factor = if self.value > 0.0 {
            (student_quantile(0.975, self.clusters - 1.0) * self.error / self.value).exp()
        } else {
            1.0
        };
        (self.value * factor).is_finite().then(|| (self.value / factor, self.value * factor))
    }

    /// The interval of a share: Wilson's, at the number of independent rows that would be as precise.
    pub fn share(self) -> Option<(f64, f64)> {
        let (share, variance) = (self.value, self.value * (1.0 - self.value));
        let rows =
            if self.error > 0.0 { variance / self.error.powi(2) + 1.0 } else { self.clusters };
        wilson(share, rows)
    }
}

/// Wilson's 95% interval for a share of so many independent rows.
pub(crate) fn wilson(share: f64, rows: f64) -> Option<(f64, f64)> {
    let pull = Z_95 * Z_95 / rows;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    centre.is_finite().then(|| ((centre - margin).max(0.0), (centre + margin).min(1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_of_independent_rows_has_wilsons_interval() {
        let (low, high) =
            Ratio::new((0..50).map(|row| (row, f64::from(row < 10), 1.0))).share().unwrap();
        // statsmodels' proportion_confint(10, 50, method="wilson").
        assert!((low - 0.1124).abs() < 1e-3 && (high - 0.3304).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn copies_of_a_row_add_no_precision() {
        let rows = |copies: usize| (0..40 * copies).map(|row| (row % 40, (row % 40) as f64, 1.0));
        let [once, thrice] = [1, 3].map(|copies| Ratio::new(rows(copies)));
        assert!((once.error - thrice.error).abs() < 1e-12);
        // The standard error of the mean of 0, 1 .. 39.
        assert!((once.error - (41.0_f64 / 12.0).sqrt()).abs() < 1e-12);
    }
}
