//! What the calendar says of each step of a series.

use std::cell::OnceCell;

use super::context::Context;
use super::holiday::Holiday;
use crate::data::series::{Cadence, Timeline};

/// A holiday is compared with itself in so many earlier years.
const YEARS_RECALLED: usize = 4;

/// What the calendar says of one step.
#[derive(Clone, Copy, Debug, Default)]
struct Day {
    contexts: [Option<Context>; 5],
    /// The holiday that a step of a daily series falls on.
    holiday: Option<Holiday>,
}

impl Day {
    fn new(timeline: Timeline, step: usize) -> Self {
        let (Some(cadence), Some(moment)) = (timeline.cadence(), timeline.moment(step)) else {
            return Self::default();
        };
        let day = moment.date();
        let (week, weekday) = (|| day.iso_week_date().week(), day.weekday());
        let only = |first, second| Self {
            contexts: [Some(first), second, None, None, None],
            holiday: None,
        };
        match cadence {
            Cadence::DAILY | Cadence::Weekdays => {
                let (week, holiday) = (week(), Holiday::on(day));
                let of_month =
                    if day.day() <= 15 { day.day() } else { day.day() - day.days_in_month() - 1 };
                let contexts = [
                    Some(Context::Weekday(weekday)),
                    Some(Context::DayOfMonth(of_month)),
                    Some(Context::Week(week)),
                    Some(holiday.map_or(Context::DayOfWeek(week, weekday), Context::Holiday)),
                    holiday.is_none().then_some(Context::Date(day.month(), day.day())),
                ];
                Self { contexts, holiday }
            }
            Cadence::WEEKLY => only(Context::Week(week()), None),
            Cadence::Months(..12) | Cadence::MonthEnds(..12) => {
                only(Context::Month(day.month()), None)
            }
            _ if cadence.is_within_day() => {
                only(Context::Weekday(weekday), Holiday::on(day).map(Context::Holiday))
            }
            _ => Self::default(),
        }
    }
}

/// The days of one stretch of a series, each worked out when it is first asked for.
pub struct Calendar {
    pub timeline: Timeline,
    first: usize,
    days: Vec<OnceCell<Day>>,
}

impl Calendar {
    /// So many steps, counted from the series' step `first`.
    pub fn new(timeline: Timeline, first: usize, steps: usize) -> Self {
        let steps = if timeline.cadence().is_some() { steps } else { 0 };
        Self { timeline, first, days: vec![OnceCell::new(); steps] }
    }

    #[inline]
    fn day(&self, step: isize) -> Option<&Day> {
        let day = self.days.get(step as usize)?;
        Some(day.get_or_init(|| Day::new(self.timeline, self.first + step as usize)))
    }

    /// The context nodes that a step's date activates.
    #[inline]
    pub fn contexts(&self, step: usize) -> impl Iterator<Item = Context> {
        self.day(step as isize).map_or([None; 5], |day| day.contexts).into_iter().flatten()
    }

    #[inline]
    pub fn holiday(&self, step: isize) -> Option<Holiday> {
        let is_daily = matches!(self.timeline.cadence()?, Cadence::DAILY | Cadence::Weekdays);
        is_daily.then(|| self.day(step)?.holiday)?
    }

    /// The steps of the holiday at `step` in earlier years, from the latest.
    pub fn earlier(&self, step: isize) -> impl Iterator<Item = isize> {
        let (timeline, holiday) = (self.timeline, self.holiday(step));
        let today = timeline.moment(self.first + step as usize);
        let before =
            move |years| timeline.step_holding(holiday?.before(today?.date(), years)?.into());
        let steps = (1..).map_while(before).map(|step| step as isize - self.first as isize);
        steps.take(YEARS_RECALLED).filter(move |&earlier| self.holiday(earlier) == holiday)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn no_two_contexts_share_an_index() {
        let timeline = Timeline::dated(date(2020, 1, 1), Cadence::DAILY);
        let mut seen = vec![None; Context::restraints(1).count()];
        let days = (0..3000).flat_map(|step| Day::new(timeline, step).contexts).flatten();
        for context in days.chain([
            Context::Always,
            Context::lead(10_000),
            Context::Month(12),
            Context::Event(0),
        ]) {
            assert_eq!(*seen[usize::from(context.index())].get_or_insert(context), context);
        }
    }
}
