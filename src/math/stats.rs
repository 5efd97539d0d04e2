//! Summary statistics. Each skips missing values (NaN), and is NaN when no value is left.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::index};

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let known = values.into_iter().filter(|value| !value.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The mean of (value, weight) pairs.
pub fn weighted_mean(pairs: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let known = pairs.into_iter().filter(|pair| !pair.0.is_nan());
    let (sum, total) = known
        .fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + weight * value, total + weight));
    sum / total
}

/// The population variance, which divides by the number of values.
pub fn variance(values: impl IntoIterator<Item = f64> + Clone) -> f64 {
    let centre = mean(values.clone());
    mean(values.into_iter().map(|value| (value - centre).powi(2)))
}

/// The value below which `share` of the `sorted` values lie, interpolated linearly as R and NumPy
/// do by default. The values ascend, and none is missing.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let place = share.clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}

/// The median of values that have none missing, which it reorders.
pub fn median(values: &mut [f64]) -> f64 {
    let (count, is_odd) = (values.len(), values.len() % 2 == 1);
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if is_odd { middle } else { middle.midpoint(below.iter().copied().fold(f64::MIN, f64::max)) }
}

/// A simple random sample of at most `most` items, in their order. It is the same every time.
pub fn sample<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut places = index::sample(&mut random, items.len(), most.min(items.len())).into_vec();
    places.sort_unstable();
    places.into_iter().map(|at| items[at]).collect()
}

/// Spearman's rank correlation. Equal values share the mean of their ranks.
pub fn spearman(one: &[f64], other: &[f64]) -> f64 {
    let centred_ranks = |values: &[f64]| {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let rank = |&value: &f64| {
            sorted.partition_point(|&it| it < value) + sorted.partition_point(|&it| it <= value)
        };
        ndarray::Array1::from_iter(
            values.iter().map(|value| rank(value) as f64 - values.len() as f64),
        )
    };
    let [a, b] = [one, other].map(centred_ranks);
    a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spearman_agrees_with_a_hand_calculation() {
        // The ranks are 1, 2.5, 2.5, 4 and 2, 1, 3, 4.
        assert!(
            (spearman(&[1.0, 5.0, 5.0, 70.0], &[2.0, -1.0, 3.0, 9.0]) - 3.0 / 22.5f64.sqrt()).abs()
                < 1e-12
        );
    }

    #[test]
    fn quantiles_agree_with_numpy() {
        let at = |share| quantile(&[1.0, 2.0, 4.0, 8.0], share);
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(at), [1.0, 1.75, 3.0, 8.0]);
        assert!(quantile(&[], 0.5).is_nan());
        assert_eq!([median(&mut [8.0, 1.0, 4.0, 2.0]), median(&mut [8.0, 1.0, 4.0])], [3.0, 4.0]);
    }

    #[test]
    fn gaps_are_skipped_and_nothing_has_no_mean() {
        let values = [2.0, f64::NAN, 4.0, 9.0];
        assert_eq!((mean(values), variance(values)), (5.0, 26.0 / 3.0));
        assert!(mean([]).is_nan() && variance([f64::NAN]).is_nan());
    }
}
