//! When the steps of a series fall: their cadence, their dates, and the step that a date is in.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::{Date, DateTime, Time, date};
use jiff::{SignedDuration, Span};

use super::zone::Zone;
use crate::data::date::YEARS;

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const WEEK: i64 = 7 * DAY;
const YEAR: i64 = 365 * DAY + 6 * HOUR;
/// A Monday, from which working days are counted.
const MONDAY: Date = date(2001, 1, 1);
/// Daily dates that miss every weekend for this many days are working days.
const WORKING_DAYS_SHOWN: usize = 8;
/// Monthly dates that all fall this late are month ends, or the last working days.
const LATE_IN_MONTH: i8 = 26;

/// The time from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cadence {
    /// So many seconds, which covers hours, days and weeks.
    Seconds(i64),
    /// Monday to Friday.
    Weekdays,
    /// So many months, on the same day of the month.
    Months(i64),
    /// So many months, on the last day of the month.
    MonthEnds(i64),
}

impl Cadence {
    /// Every hour.
    pub const HOURLY: Self = Self::Seconds(HOUR);
    /// Every day.
    pub const DAILY: Self = Self::Seconds(DAY);
    /// Every week.
    pub const WEEKLY: Self = Self::Seconds(WEEK);

    /// The number of steps in the shortest natural cycle: a day, a week or a year.
    pub fn period(self) -> usize {
        let steps = match self {
            Self::Weekdays => 5,
            Self::Seconds(step) if step < MINUTE && HOUR % step == 0 => MINUTE / step,
            Self::Seconds(step) if step < DAY && DAY % step == 0 => DAY / step,
            Self::Seconds(DAY) => 7,
            Self::Seconds(step) if step % WEEK == 0 => YEAR / step,
            Self::Months(step) | Self::MonthEnds(step) if 12 % step == 0 => 12 / step,
            _ => 1,
        };
        steps.max(1) as usize
    }

    /// The number of steps in the next cycle up: a week for hours, and 52 weeks for days.
    pub fn long_period(self) -> Option<usize> {
        match self {
            Self::Seconds(DAY) | Self::Weekdays => Some(52 * self.period()),
            Self::Seconds(step @ MINUTE..DAY) if DAY % step == 0 => Some(7 * self.period()),
            _ => None,
        }
    }

    /// What one step is called.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Seconds(1) => "second",
            Self::Seconds(MINUTE) => "minute",
            Self::Seconds(HOUR) => "hour",
            Self::Seconds(DAY) | Self::Weekdays => "day",
            Self::Seconds(WEEK) => "week",
            Self::Months(1) | Self::MonthEnds(1) => "month",
            Self::Months(3) | Self::MonthEnds(3) => "quarter",
            Self::Months(12) | Self::MonthEnds(12) => "year",
            _ => "step",
        }
    }

    /// Whether there are several steps in a day.
    pub fn is_within_day(self) -> bool {
        matches!(self, Self::Seconds(..DAY))
    }

    /// Whether a step is a week or longer.
    pub(crate) fn is_week_or_more(self) -> bool {
        self.seconds() >= WEEK
    }

    /// The cadence of two neighbouring readings. Monthly ones may wander by a few days.
    pub(super) fn between(earlier: DateTime, later: DateTime) -> Self {
        let seconds = later.duration_since(earlier).as_secs().max(1);
        let months = (12 * seconds + YEAR / 2) / YEAR;
        let is_monthly = months > 0 && (seconds - months * YEAR / 12).abs() <= 4 * DAY;
        let is_calendar_month =
            earlier.day() == later.day() || later.date() == later.date().last_of_month();
        if is_monthly && (seconds != 4 * WEEK || is_calendar_month) {
            return Self::Months(months);
        }
        // A logger's clock is a little early or late, and summer time moves a day by an hour.
        let near = |unit: i64| {
            let whole = (seconds + unit / 2) / unit * unit;
            (whole > 0 && (seconds - whole).abs() * 20 <= unit).then_some(whole)
        };
        Self::Seconds([DAY, HOUR, MINUTE].into_iter().find_map(near).unwrap_or(seconds))
    }

    /// The cadence of runs of readings, each in ascending order, and the share of their steps that
    /// keep to it. It is the shortest step that is common, since missing readings make longer ones.
    pub(super) fn of<'a>(
        runs: impl Iterator<Item = &'a [DateTime]> + Clone,
    ) -> Option<(Self, f64)> {
        let mut counts = BTreeMap::new();
        for pair in runs.clone().flat_map(|run| run.windows(2)).filter(|pair| pair[0] < pair[1]) {
            *counts.entry(Self::between(pair[0], pair[1])).or_insert(0usize) += 1;
        }
        let (most, all) = (*counts.values().max()?, counts.values().sum::<usize>());
        let common = counts.into_iter().filter(|&(_, count)| 3 * count >= most);
        let (cadence, count) = common.min_by_key(|&(cadence, _)| cadence.seconds())?;
        let mut moments = runs.clone().flatten();
        let cadence = match cadence {
            Self::DAILY
                if runs.clone().any(|run| run.len() >= WORKING_DAYS_SHOWN)
                    && moments.all(|at| at.weekday().to_monday_zero_offset() < 5) =>
            {
                Self::Weekdays
            }
            Self::Months(step) if moments.all(|at| at.day() >= LATE_IN_MONTH) => {
                let mut days = runs.flatten().map(|at| at.day());
                let first = days.next();
                let is_fixed = first < Some(30) && days.all(|day| Some(day) == first);
                if is_fixed { cadence } else { Self::MonthEnds(step) }
            }
            _ => cadence,
        };
        Some((cadence, count as f64 / all as f64))
    }

    /// About how long a step is.
    fn seconds(self) -> i64 {
        match self {
            Self::Seconds(step) => step,
            Self::Weekdays => DAY,
            Self::Months(step) | Self::MonthEnds(step) => step * YEAR / 12,
        }
    }
}

impl fmt::Display for Cadence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (*self, self.unit()) {
            (Self::Weekdays, _) => write!(f, "every working day"),
            (Self::Months(step) | Self::MonthEnds(step), "step") => {
                write!(f, "every {step} months")
            }
            (Self::Seconds(step), "step") => {
                write!(f, "every {:#}", SignedDuration::from_secs(step))
            }
            (_, unit) => write!(f, "every {unit}"),
        }
    }
}

/// When each step of a series falls. Steps are indexed from 0, and run on past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timeline {
    /// Steps that have numbers and no dates.
    Counted {
        /// The number of the first step.
        first: i64,
        /// What each step adds to it.
        step: i64,
    },
    /// Steps on the calendar and the local clock.
    Dated {
        /// The moment of the first step.
        start: DateTime,
        /// The time between steps.
        cadence: Cadence,
        /// The local clock's offsets from UTC, where the file gave them.
        zone: Option<Zone>,
    },
}

impl Timeline {
    /// 1, 2, 3..
    pub const POSITIONS: Self = Self::Counted { first: 1, step: 1 };

    /// Steps from `start`, in no known zone.
    pub fn dated(start: impl Into<DateTime>, cadence: Cadence) -> Self {
        Self::Dated { start: start.into(), cadence, zone: None }
    }

    /// The time between steps, if they are dated.
    pub fn cadence(self) -> Option<Cadence> {
        if let Self::Dated { cadence, .. } = self { Some(cadence) } else { None }
    }

    /// What one step is called.
    pub fn unit(self) -> &'static str {
        self.cadence().map_or("step", Cadence::unit)
    }

    /// Whether the steps' numbers look like years.
    pub(crate) fn counts_years(self) -> bool {
        matches!(self, Self::Counted { first, step: 1 } if YEARS.contains(&first))
    }

    /// A step's number, if steps are counted.
    pub fn number(self, index: usize) -> Option<i64> {
        let Self::Counted { first, step } = self else { return None };
        Some(first.saturating_add(step.saturating_mul(index as i64)))
    }

    /// A step's moment on the local clock, if steps are dated and the calendar reaches that far.
    pub fn moment(self, index: usize) -> Option<DateTime> {
        let Self::Dated { start, cadence, .. } = self else { return None };
        let index = index as i64;
        let seconds = |count| start.checked_add(SignedDuration::from_secs(count)).ok();
        let months = |count| start.checked_add(Span::new().try_months(count).ok()?).ok();
        match cadence {
            Cadence::Seconds(step) => seconds(step.checked_mul(index)?),
            Cadence::Weekdays => {
                let weekday = i64::from(start.weekday().to_monday_zero_offset());
                seconds((index + (weekday + index) / 5 * 2) * DAY)
            }
            Cadence::Months(step) => months(step * index),
            Cadence::MonthEnds(step) => months(step * index).map(DateTime::last_of_month),
        }
    }

    /// A step as tables write it: `2024-05-01`, `2024-05-01 14:00:00+02:00` or `37`.
    pub fn stamp(self, index: usize) -> String {
        let is_timed = self.cadence().is_some_and(Cadence::is_within_day);
        match self.moment(index) {
            Some(at) if is_timed || at.time() != Time::MIN => {
                let zone = if let Self::Dated { zone, .. } = self { zone } else { None };
                let offset = zone.map(|zone| zone.offset(at)).map(|minutes| {
                    let sign = if minutes < 0 { '-' } else { '+' };
                    format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
                });
                format!("{} {}{}", at.date(), at.time(), offset.unwrap_or_default())
            }
            Some(at) => at.date().to_string(),
            None => self.number(index).map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    /// How many steps after the first a moment lies. A month counts as a whole.
    pub(super) fn place(self, at: DateTime) -> Option<f64> {
        let Self::Dated { start, cadence, .. } = self else { return None };
        let month = |at: DateTime| 12 * i64::from(at.year()) + i64::from(at.month());
        let working_day = |at: DateTime| {
            let day = at.date().duration_since(MONDAY).as_secs() / DAY;
            day.div_euclid(7) * 5 + day.rem_euclid(7).min(4)
        };
        let (distance, step) = match cadence {
            Cadence::Seconds(DAY) => (at.date().duration_since(start.date()).as_secs(), DAY),
            Cadence::Seconds(step) => (at.duration_since(start).as_secs(), step),
            Cadence::Weekdays => (working_day(at) - working_day(start), 1),
            Cadence::Months(step) | Cadence::MonthEnds(step) => (month(at) - month(start), step),
        };
        Some(distance as f64 / step as f64)
    }

    /// The step that a moment is part of. A step at a month's end stands for the time up to it,
    /// and any other for the time from it.
    pub(crate) fn step_holding(self, at: DateTime) -> Option<i64> {
        let is_end = matches!(self.cadence(), Some(Cadence::MonthEnds(_)));
        self.place(at).map(|place| if is_end { place.ceil() } else { place.floor() } as i64)
    }
}
