//! Steps ahead on which a series will be zero, as a shop is at Christmas. Among large values a zero
//! is otherwise taken for an outage, from which nothing is learned.

use std::collections::HashMap;

use jiff::ToSpan;

use super::holiday::Holiday;
use crate::data::series::Cadence;
use crate::forecast::History;

/// A date must have been zero in so many latest years. Once may have been an outage.
const YEARS: i16 = 2;

/// The steps within the horizon whose date, holiday or event has meant zero before. `events` holds
/// each (step, name) in ascending order.
pub fn closures(history: History, events: &[(usize, usize)], horizon: usize) -> Vec<usize> {
    let History { values, timeline, .. } = history;
    if !values.contains(&0.0) {
        return Vec::new();
    }
    let (past, coming) = events.split_at(events.partition_point(|&(step, _)| step < values.len()));
    let mut closes = HashMap::new();
    for &(step, name) in past.iter().filter(|&&(step, _)| !values[step].is_nan()) {
        *closes.entry(name).or_insert(true) &= values[step] == 0.0;
    }
    let by_event = coming.iter().filter(|(_, name)| closes.get(name) == Some(&true));

    let value_before = |step: usize, years: i16| {
        let day = timeline.moment(step)?.date();
        let earlier = match Holiday::on(day) {
            Some(holiday) => holiday.before(day, years)?,
            None => day.checked_sub(years.years()).ok()?,
        };
        values.get(usize::try_from(timeline.step_holding(earlier.into())?).ok()?)
    };
    let by_date = (values.len()..values.len() + horizon)
        .filter(|_| timeline.cadence() == Some(Cadence::DAILY))
        .filter(|&step| (1..=YEARS).all(|years| value_before(step, years) == Some(&0.0)));
    by_event.map(|&(step, _)| step).chain(by_date).collect()
}
