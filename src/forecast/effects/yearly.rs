//! A smooth yearly cycle in daily values, kept as far as one year foretells the next.

use crate::math::mean;

/// The cycle at a day is a mean over the days within this many of it, in every year.
const REACH: usize = 20;
/// Years that agree less than this, by regression, have no cycle in common.
const LEAST_AGREEMENT: f64 = 0.4;

/// The cycle's value on each day, from days of which `week` make a week. It is empty if there is
/// none, or if there are fewer than a year and a half of values to tell it from a trend.
pub fn cycle(values: &[f64], week: usize) -> Vec<f64> {
    let year = (365.25 * week as f64 / 7.0).round() as usize;
    let pairs = |values: &[f64]| {
        Vec::from_iter(
            values
                .iter()
                .zip(values.iter().skip(year))
                .map(|(&a, &b)| (a, b))
                .filter(|it| (it.0 + it.1).is_finite()),
        )
    };
    if pairs(values).len() < year / 2 {
        return Vec::new();
    }
    let slope = mean(pairs(values).iter().map(|(before, after)| after - before)) / year as f64;
    let level: Vec<f64> =
        values.iter().enumerate().map(|(day, value)| value - slope * day as f64).collect();
    let by_day: Vec<f64> =
        (0..year).map(|day| mean(level.iter().copied().skip(day).step_by(year))).collect();
    let centre = mean(by_day.iter().copied());
    let near = |day: usize| {
        mean(level[day.saturating_sub(REACH)..level.len().min(day + REACH)].iter().copied())
            - centre
    };
    let smooth: Vec<f64> = (0..level.len())
        .map(|day| if level[day].is_nan() { f64::NAN } else { near(day) })
        .collect();
    let years = pairs(&smooth);
    let agreement = mean(years.iter().map(|(a, b)| a * b))
        / mean(years.iter().map(|(a, b)| (a * a + b * b) / 2.0));
    if agreement.is_nan() || agreement < LEAST_AGREEMENT {
        return Vec::new();
    }
    let round = |day: usize| {
        mean((day + year - REACH..=day + year + REACH).map(|at| by_day[at % year])) - centre
    };
    let cycle: Vec<f64> = (0..year)
        .map(|day| Some(agreement * round(day)).filter(|it| it.is_finite()).unwrap_or(0.0))
        .collect();
    cycle.into_iter().cycle().take(values.len()).collect()
}
