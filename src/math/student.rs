//! Student's t distribution.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The value below which `share` of the distribution lies. It is NaN without degrees of `freedom`.
pub fn student_quantile(share: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |law| law.inverse_cdf(share))
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_printed_tables() {
        for (freedom, quantile) in [(2.0, 4.303), (25.0, 2.060), (20_000.0, 1.960)] {
            assert!((super::student_quantile(0.975, freedom) - quantile).abs() < 1e-3);
        }
    }
}
