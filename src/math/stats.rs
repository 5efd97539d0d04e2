//! Summary statistics. Each skips missing values (NaN), and is NaN when no value is left.

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let known = values.into_iter().filter(|value| !value.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The population variance, which divides by the number of values.
pub fn variance(values: impl IntoIterator<Item = f64> + Clone) -> f64 {
    let centre = mean(values.clone());
    mean(values.into_iter().map(|value| (value - centre).powi(2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_skipped_and_nothing_has_no_mean() {
        let values = [2.0, f64::NAN, 4.0, 9.0];
        assert_eq!((mean(values), variance(values)), (5.0, 26.0 / 3.0));
        assert!(mean([]).is_nan() && variance([f64::NAN]).is_nan());
    }
}
