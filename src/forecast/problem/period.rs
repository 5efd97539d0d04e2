//! Finding the period of series that have no dates, from the peaks of their autocorrelation.

/// A year of days fits.
const LONGEST: usize = 370;
/// The latest points of each series that are looked at.
const WINDOW: usize = 2000;
/// The series that are looked at, spread evenly over the set.
const SERIES: usize = 64;
/// A peak must stand this many standard errors above zero, and above the trough before it.
const SIGNIFICANCE: f64 = 3.2;
/// In a large set, a peak lower than this is certain but not worth a season.
const FAINTEST: f64 = 0.08;
/// A period wins over its multiples if its peak is at least this share of theirs.
const NEARLY: f64 = 0.7;

/// The period that the series share, or 1.
pub(super) fn find(series: &[&[f64]]) -> usize {
    let sample = series.iter().step_by(series.len().div_ceil(SERIES).max(1));
    let residuals: Vec<Vec<f64>> = sample.map(|values| detrended(values)).collect();
    let longest = residuals.iter().map(|values| values.len() / 2).max().unwrap_or(0).min(LONGEST);
    let correlations: Vec<(f64, f64)> =
        (0..=longest + 1).map(|lag| correlation(&residuals, lag)).collect();
    let at = |lag: usize| correlations[lag].0;
    let height = |lag: usize| {
        let trough = (lag / 2..lag).map(at).sum::<f64>() / lag.div_ceil(2) as f64;
        let is_peak = at(lag) > at(lag - 1) && at(lag) >= at(lag + 1);
        let height = at(lag).min(at(lag) - trough);
        let least = (SIGNIFICANCE / correlations[lag].1.sqrt()).clamp(FAINTEST, 0.6);
        (is_peak && height > least).then_some(at(lag) - trough)
    };
    let peaks: Vec<(usize, f64)> =
        (2..=longest).filter_map(|lag| Some((lag, height(lag)?))).collect();
    // Later peaks rest on fewer pairs, so they are discounted, as in the usual estimate.
    let merit = |&(lag, height): &(usize, f64)| height * correlations[lag].1 / correlations[0].1;
    let Some(&(best, highest)) = peaks.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
        return 1;
    };
    let divides = |&&(lag, height): &&(usize, f64)| best % lag == 0 && height >= NEARLY * highest;
    let rough = peaks.iter().find(divides).map_or(best, |&(lag, _)| lag);
    // A smooth season has a broad peak. Its multiples tell it from its neighbours.
    let echo = |lag: usize| {
        let multiples = (longest / (rough + 1)).clamp(1, 6);
        (1..=multiples).map(|multiple| at(multiple * lag)).sum::<f64>()
    };
    let near = if rough > 8 { rough - 1..=rough + 1 } else { rough..=rough };
    near.max_by(|&a, &b| echo(a).total_cmp(&echo(b))).unwrap_or(rough)
}

/// The latest values less a parabola, with a mean square of 1, and 0 for gaps.
fn detrended(values: &[f64]) -> Vec<f64> {
    let values = &values[values.len().saturating_sub(WINDOW)..];
    let known = || (0..).map(f64::from).zip(values.iter().copied()).filter(|(_, y)| y.is_finite());
    // Taking off one orthogonal polynomial after another fits a parabola.
    let mut residuals: Vec<f64> = known().map(|(_, y)| y).collect();
    let size = residuals.iter().fold(0.0, |size, y| y.abs().max(size));
    let mut bases: Vec<Vec<f64>> = Vec::new();
    for power in 0..3 {
        let mut basis: Vec<f64> = known().map(|(t, _)| t.powi(power)).collect();
        bases.iter().for_each(|earlier| take_off(&mut basis, earlier));
        take_off(&mut residuals, &basis);
        bases.push(basis);
    }
    let spread = (dot(&residuals, &residuals) / residuals.len() as f64).sqrt();
    if spread.is_nan() || spread <= size * 1e-9 {
        return Vec::new();
    }
    let mut residuals = residuals.into_iter();
    let scaled =
        |y: &f64| y.is_finite().then(|| residuals.next()).flatten().map_or(0.0, |r| r / spread);
    values.iter().map(scaled).collect()
}

fn take_off(values: &mut [f64], basis: &[f64]) {
    let share = dot(values, basis) / dot(basis, basis).max(1e-9);
    values.iter_mut().zip(basis).for_each(|(value, basis)| *value -= share * basis);
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The pooled autocorrelation at a lag, and the number of pairs that it rests on.
fn correlation(series: &[Vec<f64>], lag: usize) -> (f64, f64) {
    let long_enough = series.iter().filter(|values| values.len() > lag);
    let (sum, pairs) = long_enough.fold((0.0, 0.0), |(sum, pairs), values| {
        (sum + dot(values, &values[lag..]), pairs + (values.len() - lag) as f64)
    });
    (sum / f64::max(pairs, 1.0), pairs)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn found(length: usize, seed: u64, shape: impl Fn(f64) -> f64) -> usize {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let noisy = |step| shape(step as f64) + rng.random_range(-1.0..1.0);
        find(&[&(0..length).map(noisy).collect::<Vec<_>>()])
    }

    #[test]
    fn finds_a_season_under_a_trend() {
        for (seed, period) in (0..).zip([4, 7, 12, 24, 52].repeat(3)) {
            let cycle = period as f64;
            let wave = |t: f64| 0.2 * t + 3.0 * (TAU * t / cycle).sin();
            let spike = |t: f64| 0.2 * t + if t % cycle == 2.0 { 9.0 } else { 0.0 };
            assert_eq!(
                [found(8 * period, seed, wave), found(8 * period, seed, spike)],
                [period; 2]
            );
        }
    }

    #[test]
    fn finds_none_in_noise_or_a_line() {
        let false_alarms = (0..40).filter(|&seed| found(120, seed, |t| t) > 1).count();
        assert!(false_alarms <= 2, "{false_alarms}");
        assert_eq!([find(&[]), find(&[&[]]), find(&[&[5.0; 30]]), find(&[&[f64::NAN; 9]])], [1; 4]);
    }
}
