//! The ways in which a day can come round again.

use jiff::civil::{Date, date};

/// A day that recurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CalendarDay {
    /// So many days after Easter Sunday.
    Easter(i8),
    /// The same date each year.
    Date { month: i8, day: i8 },
    /// The days round Christmas and the New Year on which many people are on leave.
    YearEnd,
    /// The same day of each month.
    OfMonth(i8),
    /// That day of each month, or the Friday before if it falls at a weekend, as wages are paid.
    Payday(i8),
    /// So many days before the last of each month.
    BeforeMonthEnd(i8),
    /// The nth working day of each month, or from its end if negative.
    WorkingDay(i8),
    /// The nth such weekday, from Monday as 0, of one month or of each. The last has -1.
    Weekday { month: Option<i8>, nth: i8, weekday: i8 },
}

impl CalendarDay {
    /// Whether it is special for so many series that one occurrence is evidence enough.
    pub(super) fn is_feast(self) -> bool {
        matches!(
            self,
            Self::Easter(-2..=1)
                | Self::YearEnd
                | Self::Date { month: 12, day: 24.. }
                | Self::Date { month: 1, day: 1 }
        )
    }
}

use CalendarDay::{BeforeMonthEnd, Easter, OfMonth, Payday, Weekday, WorkingDay};

/// A set of recurring days, of which a date is at most one.
pub type Family = fn(Date) -> Option<CalendarDay>;

/// The first is fitted before the rest, so that its days learn from each other.
pub const FAMILIES: [Family; 12] = [
    |it| matches!((it.month(), it.day()), (12, 24 | 27..) | (1, 2)).then_some(CalendarDay::YearEnd),
    near_easter,
    |it| same_date(it).filter(|_| is_near_christmas(it)),
    |it| same_date(it).filter(|_| !is_near_christmas(it)),
    |it| Some(OfMonth(it.day())),
    |it| payday(it, [15, 25]),
    |it| payday(it, [20, 28]),
    |it| Some(it.days_in_month() - it.day()).filter(|&days| days < 4).map(BeforeMonthEnd),
    working_day,
    |it| Some(nth_weekday(it, Some(it.month()), false)),
    |it| is_in_last_week(it).then(|| nth_weekday(it, Some(it.month()), true)),
    |it| Some(nth_weekday(it, None, is_in_last_week(it))),
];

/// Western Easter Sunday, by the anonymous Gregorian algorithm.
pub fn easter(year: i16) -> Date {
    let (golden, century, rest) = (year.rem_euclid(19), year.div_euclid(100), year.rem_euclid(100));
    let lunar = (century - (century + 8) / 25 + 1) / 3;
    let moon = (19 * golden + century - century / 4 - lunar + 15).rem_euclid(30);
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4).rem_euclid(7);
    let days = moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451) + 114;
    date(year, (days / 31) as i8, (days % 31 + 1) as i8)
}

/// The week on either side of Easter, Carnival, Ascension and Whitsun.
fn near_easter(day: Date) -> Option<CalendarDay> {
    let offset = day.day_of_year() - easter(day.year()).day_of_year();
    matches!(offset, -48 | -47 | -7..=7 | 39 | 49 | 50).then(|| Easter(offset as i8))
}

fn same_date(day: Date) -> Option<CalendarDay> {
    Some(CalendarDay::Date { month: day.month(), day: day.day() })
}

fn is_near_christmas(day: Date) -> bool {
    matches!((day.month(), day.day()), (12, 15..) | (1, ..=6))
}

fn weekday(day: Date) -> i8 {
    day.weekday().to_monday_zero_offset()
}

fn payday(day: Date, days: [i8; 2]) -> Option<CalendarDay> {
    let covered = match weekday(day) {
        4 => 3,
        5.. => 0,
        _ => 1,
    };
    days.into_iter().find(|due| (day.day()..day.day() + covered).contains(due)).map(Payday)
}

fn working_day(day: Date) -> Option<CalendarDay> {
    let count = |offsets: std::ops::Range<i8>| {
        offsets.filter(|offset| (weekday(day) + offset).rem_euclid(7) < 5).count() as i8
    };
    match (weekday(day), count(1 - day.day()..1), count(0..day.days_in_month() - day.day() + 1)) {
        (..5, nth @ ..=3, _) => Some(WorkingDay(nth)),
        (..5, _, nth @ ..=3) => Some(WorkingDay(-nth)),
        _ => None,
    }
}

fn is_in_last_week(day: Date) -> bool {
    day.day() + 7 > day.days_in_month()
}

fn nth_weekday(day: Date, month: Option<i8>, is_last: bool) -> CalendarDay {
    Weekday { month, nth: if is_last { -1 } else { (day.day() + 6) / 7 }, weekday: weekday(day) }
}
