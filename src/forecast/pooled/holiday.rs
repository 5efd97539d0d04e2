//! The days round Easter and Christmas, which the week does not predict.

use jiff::ToSpan;
use jiff::civil::{Date, date};

/// Each day this near Easter Sunday has a node.
const EASTER_REACH: i16 = 7;
/// So has each day from 18 December to 4 January.
const YULE_DAYS: u16 = 18;
const EASTER_DAYS: u16 = 2 * EASTER_REACH as u16 + 1;

/// A day whose place in the year matters more than its place in the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holiday {
    /// So many days after Easter Sunday.
    Easter(i16),
    /// So many days after 18 December.
    Yule(i16),
}

impl Holiday {
    /// The number of holidays.
    pub const COUNT: u16 = EASTER_DAYS + YULE_DAYS;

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

    /// Its place among all holidays.
    pub fn index(self) -> u16 {
        match self {
            Self::Easter(after) => (after + EASTER_REACH) as u16,
            Self::Yule(after) => EASTER_DAYS + after as u16,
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
}
