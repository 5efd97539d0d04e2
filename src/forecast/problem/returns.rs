//! Sales that fall below zero now and then, where more was returned than sold.
//!
//! Such a series is still demand: its effects multiply, and no forecast of it should be negative.

use std::collections::BTreeMap;

use crate::data::series::SeriesSet;

/// With more than this share of negative values, a series is a balance and not a sale.
const MOST_NEGATIVE: f64 = 0.1;

/// The histories that have returns, with zeros in their place. `least` is the user's lower bound.
pub fn floored(
    set: &SeriesSet,
    lengths: &[usize],
    least: Option<f64>,
) -> BTreeMap<usize, Vec<f64>> {
    let is_demand = least.map_or(set.is_demand, |least| least >= 0.0);
    let histories =
        set.series.iter().zip(lengths).map(|(series, &length)| &series.values[..length]);
    let has_returns = |(_, history): &(usize, &[f64])| {
        let negative = history.iter().filter(|&&value| value < 0.0).count();
        let known = history.iter().filter(|value| value.is_finite()).count();
        negative > 0 && negative as f64 <= MOST_NEGATIVE * known as f64
    };
    let floor = |&value: &f64| if value < 0.0 { 0.0 } else { value };
    let floored = histories.enumerate().filter(|it| is_demand && has_returns(it));
    floored.map(|(series, history)| (series, history.iter().map(floor).collect())).collect()
}
