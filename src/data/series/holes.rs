//! Holes in a regular record, such as days missing from daily totals, when it is added up by period.
//!
//! In a list of sales, a time without a row sold nothing. In a record that has a row at every usual
//! time but a few, those few are unknown, and a plain sum would pass them off as zeros.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use jiff::{SignedDuration, ToSpan};

use super::Every;
use crate::math::mean;

/// A time of the week is usual if this share of the weeks have a value then.
const USUAL: f64 = 0.75;
/// A record is regular if it has a value at this share of its usual times, and few at others.
const REGULAR: f64 = 0.9;
/// Fewer weeks than this show no timetable.
const FEWEST_WEEKS: f64 = 4.0;
/// A period is estimated from its known rows if they usually make this share of it.
const LEAST_KNOWN: f64 = 0.5;

/// The holes of one series.
#[derive(Default)]
pub(super) struct Holes {
    /// The usual times without a value.
    pub times: Vec<DateTime>,
    /// The starts of the periods that have too few values to be estimated.
    pub unknown: Vec<DateTime>,
}

impl Holes {
    /// Scales up the values in each period that has holes, by what those times usually add.
    /// `rows` are a series' times, each with its place among `values`.
    pub fn fill(
        values: &mut [f64],
        rows: impl Iterator<Item = (DateTime, usize)>,
        every: Every,
    ) -> Self {
        let mut rows = Vec::from_iter(rows.filter(|it| values[it.1].is_finite()));
        rows.sort_unstable();
        let Some(timetable) = timetable(&rows, values) else { return Self::default() };
        let (first, last) = (rows[0].0, rows[rows.len() - 1].0);
        let mondays = Every::Week.start(first).series(1.week()).take_while(|&it| it <= last);
        let usual = mondays.flat_map(|monday| {
            timetable.iter().map(move |&(offset, size)| (monday.saturating_add(offset), size))
        });
        let (mut holes, mut periods) = (Self::default(), BTreeMap::new());
        for (time, size) in usual.filter(|it| (first..=last).contains(&it.0)) {
            let (known, all) = periods.entry(every.start(time)).or_insert((0.0, 0.0));
            *all += size;
            match rows.binary_search_by_key(&time, |it| it.0) {
                Ok(_) => *known += size,
                Err(_) => holes.times.push(time),
            }
        }
        periods.retain(|_, (known, all)| known < all);
        for (time, row) in rows {
            if let Some((known, all)) = periods.get(&every.start(time)) {
                values[row] *= all / known.max(LEAST_KNOWN * all);
            }
        }
        periods.retain(|_, (known, all)| *known < LEAST_KNOWN * *all);
        Self { unknown: periods.into_keys().collect(), ..holes }
    }
}

/// If rows in order of time are a regular record, its times of the week, each with its mean size.
fn timetable(rows: &[(DateTime, usize)], values: &[f64]) -> Option<Vec<(SignedDuration, f64)>> {
    let weeks = rows.last()?.0.duration_since(rows[0].0).as_hours() as f64 / (7.0 * 24.0);
    let has = |number: f64| rows.iter().any(|it| values[it.1] == number);
    // Counts that come down to 1 but never to 0 have had their zeros left out.
    let is_truncated = has(1.0) && !has(0.0);
    if weeks < FEWEST_WEEKS || is_truncated || rows.array_windows().any(|[a, b]| a.0 == b.0) {
        return None;
    }
    let mut sizes: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for &(time, row) in rows {
        let offset = time.duration_since(Every::Week.start(time));
        sizes.entry(offset).or_default().push(values[row].abs());
    }
    sizes.retain(|_, sizes| sizes.len() as f64 >= USUAL * weeks);
    let kept = sizes.values().map(Vec::len).sum::<usize>() as f64;
    (kept >= REGULAR * (rows.len() as f64).max(weeks * sizes.len() as f64))
        .then(|| sizes.into_iter().map(|(offset, sizes)| (offset, mean(sizes))).collect())
}
