//! Context nodes: the thalamic input that tells the network what kind of step is coming.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday, date};

use crate::data::series::{Cadence, Timeline};

/// Each day this near Easter Sunday has a node.
const EASTER_REACH: i16 = 7;
/// So has each day from 18 December to 4 January.
const YULE_DAYS: u16 = 18;
const EASTER_DAYS: u16 = 2 * EASTER_REACH as u16 + 1;
const MONTHS: &str =
    "January February March April May June July August September October November December";

/// A day whose place in the year matters more than its place in the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holiday {
    /// So many days after Easter Sunday.
    Easter(i16),
    /// So many days after 18 December.
    Yule(i16),
}

impl Holiday {
    pub fn on(day: Date) -> Option<Self> {
        match (day.month(), i16::from(day.day())) {
            (12, day @ 18..) => Some(Self::Yule(day - 18)),
            (1, day @ ..=4) => Some(Self::Yule(day + 13)),
            (3..=5, _) => {
                let after = day.day_of_year() - easter(day.year())?.day_of_year();
                (after.abs() <= EASTER_REACH).then_some(Self::Easter(after))
            }
            _ => None,
        }
    }

    /// The same holiday so many years before `day`, which it falls on.
    pub fn before(self, day: Date, years: i16) -> Option<Date> {
        match self {
            Self::Easter(after) => easter(day.year() - years)?.checked_add(after.days()).ok(),
            Self::Yule(_) => day.checked_sub(years.years()).ok(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Easter(-2) => "Good Friday".into(),
            Self::Easter(0) => "Easter Sunday".into(),
            Self::Easter(1) => "Easter Monday".into(),
            Self::Easter(-1) => "Easter Saturday".into(),
            Self::Easter(after @ ..0) => format!("{} days before Easter", -after),
            Self::Easter(after) => format!("{after} days after Easter"),
            Self::Yule(6) => "Christmas Eve".into(),
            Self::Yule(7) => "Christmas Day".into(),
            Self::Yule(13) => "New Year's Eve".into(),
            Self::Yule(14) => "New Year's Day".into(),
            Self::Yule(after @ ..14) => format!("{} December", after + 18),
            Self::Yule(after) => format!("{} January", after - 13),
        }
    }
}

/// Easter Sunday by the Gregorian computus.
fn easter(year: i16) -> Option<Date> {
    let (golden, century, within) = (year % 19, year / 100, year % 100);
    let moon = (19 * golden + century - century / 4 - (8 * century + 13) / 25 + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (within / 4) - moon - within % 4) % 7;
    let after = moon + to_sunday - 7 * ((golden + 11 * moon + 22 * to_sunday) / 451);
    (year > 0).then(|| date(year, 3, 22).saturating_add(after.days()))
}

/// One context node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Active at every step.
    Always,
    /// How far ahead the step is: 1, 2, 3 to 4, 5 to 8..
    Lead(u16),
    Weekday(Weekday),
    /// Counted from the start up to the 15th, and from the end after it, since pay days are.
    DayOfMonth(i8),
    Month(i8),
    /// An ISO week.
    Week(i8),
    /// One day of an ISO week, which catches holidays such as the fourth Thursday of November.
    DayOfWeek(i8, Weekday),
    Holiday(Holiday),
    /// One of the user's events, by the index of its name.
    Event(usize),
}

/// The number of nodes of each kind but events, in the order of [`Context`].
const SIZES: [u16; 8] = [1, 16, 7, 32, 12, 53, 53 * 7, EASTER_DAYS + YULE_DAYS];
/// How firmly each kind's strengths are held to zero, with events last. The many rare ones would
/// otherwise learn noise.
const PENALTIES: [f32; 9] = [1.0, 1.01, 1.02, 1.03, 100.0, 300.0, 100.0, 1.04, 3.0];

impl Context {
    /// The nodes that the calendar activates at a step.
    pub fn of_calendar(timeline: Timeline, step: usize) -> impl Iterator<Item = Self> {
        let nodes = timeline.cadence().zip(timeline.moment(step)).map(|(cadence, moment)| {
            let day = moment.date();
            let (week, weekday) = (day.iso_week_date().week(), day.weekday());
            let of_month =
                if day.day() <= 15 { day.day() } else { day.day() - day.days_in_month() - 1 };
            match cadence {
                Cadence::DAILY | Cadence::Weekdays => [
                    Some(Self::Weekday(weekday)),
                    Some(Self::DayOfMonth(of_month)),
                    Some(Self::Week(week)),
                    Some(Holiday::on(day).map_or(Self::DayOfWeek(week, weekday), Self::Holiday)),
                ],
                Cadence::WEEKLY => [Some(Self::Week(week)), None, None, None],
                Cadence::Months(..12) | Cadence::MonthEnds(..12) => {
                    [Some(Self::Month(day.month())), None, None, None]
                }
                _ if cadence.is_within_day() => {
                    [Some(Self::Weekday(weekday)), Holiday::on(day).map(Self::Holiday), None, None]
                }
                _ => [None; 4],
            }
        });
        nodes.into_iter().flatten().flatten()
    }

    /// The node for a forecast so many steps ahead.
    pub fn lead(steps: usize) -> Self {
        Self::Lead(steps.next_power_of_two().ilog2() as u16)
    }

    /// Its place among all context nodes.
    pub fn index(self) -> u16 {
        let number = |weekday: Weekday| weekday.to_monday_zero_offset() as u16;
        let (kind, within) = match self {
            Self::Always => (0, 0),
            Self::Lead(band) => (1, band),
            Self::Weekday(weekday) => (2, number(weekday)),
            Self::DayOfMonth(day) => (3, (day + 16) as u16),
            Self::Month(month) => (4, month as u16 - 1),
            Self::Week(week) => (5, week as u16 - 1),
            Self::DayOfWeek(week, weekday) => (6, 7 * (week as u16 - 1) + number(weekday)),
            Self::Holiday(Holiday::Easter(after)) => (7, (after + EASTER_REACH) as u16),
            Self::Holiday(Holiday::Yule(after)) => (7, EASTER_DAYS + after as u16),
            Self::Event(name) => (8, name as u16),
        };
        SIZES[..kind].iter().sum::<u16>() + within
    }

    /// The penalty of each context node, in the order of their indices.
    pub fn penalties(events: usize) -> impl Iterator<Item = f32> {
        let sizes = SIZES.into_iter().map(usize::from).chain([events]);
        sizes.zip(PENALTIES).flat_map(|(size, penalty)| std::iter::repeat_n(penalty, size))
    }

    /// What users would call it. Nodes with the same name are explained together.
    pub fn name(self, events: &[String]) -> String {
        match self {
            Self::Always | Self::Lead(_) => "Any step this far ahead".into(),
            Self::Weekday(weekday) => format!("Any {weekday:?}"),
            Self::DayOfMonth(-1) => "Last day of the month".into(),
            Self::DayOfMonth(day @ ..0) => format!("Last {} days of the month", -day),
            Self::DayOfMonth(day) => format!("Day {day} of the month"),
            Self::Month(month) => format!("Any {}", month_name(month)),
            Self::Week(week) => format!("Week {week}"),
            Self::DayOfWeek(week, weekday) => format!("{weekday:?} of week {week}"),
            Self::Holiday(holiday) => holiday.name(),
            Self::Event(name) => events[name].clone(),
        }
    }
}

/// The name of a month, from 1.
pub fn month_name(month: i8) -> &'static str {
    MONTHS.split(' ').nth(month as usize - 1).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn easter_falls_where_the_almanac_says() {
        let days = [date(1997, 3, 30), date(2008, 3, 23), date(2024, 3, 31), date(2038, 4, 25)];
        assert_eq!(days.map(|day| easter(day.year())), days.map(Some));
        let friday = Holiday::on(date(2024, 3, 29)).unwrap();
        assert_eq!(friday.name(), "Good Friday");
        assert_eq!(friday.before(date(2024, 3, 29), 1), Some(date(2023, 4, 7)));
    }

    #[test]
    fn no_two_contexts_share_an_index() {
        let timeline = Timeline::Dated { start: date(2020, 1, 1).into(), cadence: Cadence::DAILY };
        let mut seen = vec![None; Context::penalties(1).count()];
        let days = (0..3000).flat_map(|step| Context::of_calendar(timeline, step));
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
