//! Dates and times as people write them: `2013-08-15 14:00`, `15/08/13`, `Aug 15, 2013`, `2013Q3`.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday};

use super::parse_number;

/// Which of day and month comes first in a date such as `03/04/2024`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[cfg_attr(feature = "program", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    /// `03/04/2024` is the third of April.
    DayFirst,
    /// `03/04/2024` is the fourth of March.
    MonthFirst,
}

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// Two-digit years from here on are of the 1900s, as in POSIX.
const CENTURY_PIVOT: i16 = 69;

/// Reads one date, if it can mean only one day.
pub fn parse_date(text: &str) -> Option<DateTime> {
    match [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| order.parse(text.trim())) {
        [Some(one), Some(other)] if one != other => None,
        [one, other] => one.or(other).map(|moment| moment.clock),
    }
}

/// A reading of a clock, with its offset from UTC in minutes where one was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Moment {
    pub clock: DateTime,
    pub offset: Option<i64>,
}

impl Moment {
    /// Reads a spreadsheet's own count of days, if it falls from 1970 to 2063.
    pub(super) fn from_day_number(text: &str) -> Option<Self> {
        const DAY_ZERO: DateTime = Date::constant(1899, 12, 30).at(0, 0, 0, 0);
        let days = parse_number(text).filter(|days| (25_569.0..60_000.0).contains(days))?;
        let since = SignedDuration::from_mins((days * 24.0 * 60.0).round() as i64);
        Some(Self { clock: DAY_ZERO.checked_add(since).ok()?, offset: None })
    }
}

impl DateOrder {
    /// The moment that `text` spells in this order. A month, quarter, week or year is its first day.
    pub(super) fn parse(self, text: &str) -> Option<Moment> {
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let Some(colon) = text.find(':') else {
            return Some(Moment { clock: self.day(text)?.into(), offset: None });
        };
        let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let (time, offset) = time_of_day(&text[day.len()..])?;
        let day = self.day(day.trim_end_matches(['T', 't']))?;
        Some(Moment { clock: day.to_datetime(time), offset })
    }

    fn day(self, text: &str) -> Option<Date> {
        use Part::{Digits, Marker, Month};
        let date = |year, month: i32, day: i32| {
            Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
        };
        match *parts(text)?.as_slice() {
            [Digits(y, 4), Digits(m, 1..=2) | Month(m), Digits(d, 1..=2)] => {
                date(year(y, 4)?, m, d)
            }
            [Digits(a, 1..=2), Digits(b, 1..=2), Digits(y, width)] => match self {
                // Nobody who writes dates with dots puts the month first, unless it cannot be a day.
                Self::MonthFirst if !text.contains('.') || b > 12 => date(year(y, width)?, a, b),
                _ => date(year(y, width)?, b, a),
            },
            [Digits(d, 1..=2), Month(m), Digits(y, width)]
            | [Month(m), Digits(d, 1..=2), Digits(y, width)] => date(year(y, width)?, m, d),
            [Month(m), Digits(y, width)] => date(year(y, width)?, m, 1),
            [Digits(y, 4), Digits(m, 1..=2) | Month(m)]
            | [Digits(y, 4), Marker('m'), Digits(m, 1..=2)]
            | [Digits(m, 1..=2), Digits(y, 4)] => date(year(y, 4)?, m, 1),
            [Digits(y, 4), Marker('q'), Digits(q, 1)]
            | [Marker('q'), Digits(q, 1), Digits(y, 4)] => date(year(y, 4)?, 3 * q - 2, 1),
            [Digits(y, 4), Marker('w'), Digits(week, 1..=2)] => {
                ISOWeekDate::new(year(y, 4)?, week as i8, Weekday::Monday).ok().map(Date::from)
            }
            [Digits(y, 4)] => date(year(y, 4)?, 1, 1),
            [Digits(ym, 6)] => date(year(ym / 100, 4)?, ym % 100, 1),
            [Digits(ymd, 8)] => date(year(ymd / 10_000, 4)?, ymd / 100 % 100, ymd % 100),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Part {
    /// A number, and how many digits it was written with.
    Digits(i32, usize),
    Month(i32),
    /// The letter of a quarter, month or week.
    Marker(char),
}

/// Splits a day into its numbers and words, dropping those that add nothing.
fn parts(text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::with_capacity(3);
    let runs = text.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() && b.is_ascii_digit()
            || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
    });
    for run in runs {
        let run = str::from_utf8(run).ok()?;
        let names = |list: &str| {
            let begins =
                |name: &str| name.get(..run.len()).is_some_and(|n| n.eq_ignore_ascii_case(run));
            list.split(' ').position(|name| run.len() >= 3 && begins(name))
        };
        if matches!(run, "-" | "/" | "." | "," | " " | "st" | "nd" | "rd" | "th") {
            continue;
        } else if let Ok(number) = run.parse() {
            parts.push(Part::Digits(number, run.len()));
        } else if let Some(month) = names(MONTHS) {
            parts.push(Part::Month(month as i32 + 1));
        } else if let [letter] = run.as_bytes() {
            parts.push(Part::Marker(letter.to_ascii_lowercase().into()));
        } else {
            names(WEEKDAYS)?;
        }
    }
    Some(parts)
}

fn year(number: i32, width: usize) -> Option<i16> {
    let number = i16::try_from(number).ok()?;
    match width {
        2 if number < CENTURY_PIVOT => Some(2000 + number),
        2 => Some(1900 + number),
        4 if (1000..3000).contains(&number) => Some(number),
        _ => None,
    }
}

/// Reads `14:30`, `2:30:00 PM` or `14:30:00.5+02:00`.
fn time_of_day(text: &str) -> Option<(Time, Option<i64>)> {
    let end =
        text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let mut fields = text[..end].split(':');
    let mut hour: i8 = fields.next()?.parse().ok()?;
    let minute = fields.next()?.parse().ok()?;
    let second = fields.next().map_or(Ok(0.0), str::parse::<f64>).ok()?;
    let mut offset = None;
    match text[end..].trim().to_ascii_lowercase().as_str() {
        "" => {}
        "am" => hour %= 12,
        "pm" => hour = hour % 12 + 12,
        "z" | "utc" | "gmt" => offset = Some(0),
        zone if zone.starts_with(['+', '-']) => {
            let number = i64::from(zone.replace(':', "").parse::<i16>().ok()?);
            offset =
                Some(if zone.len() <= 3 { number * 60 } else { number / 100 * 60 + number % 100 });
        }
        _ => return None,
    }
    Some((Time::new(hour, minute, second as i8, (second.fract() * 1e9) as i32).ok()?, offset))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn reads_the_usual_spellings_of_a_day() {
        for text in [
            "2013-08-15",
            "2013/8/15",
            "20130815",
            "15/08/2013",
            "8/15/13",
            "15.08.2013",
            "15-Aug-13",
            "Thursday, August 15th, 2013",
            "2013-08-15T00:00:00Z",
            "8/15/2013 12:00 AM",
        ] {
            assert_eq!(parse_date(text), Some(date(2013, 8, 15).into()), "{text}");
        }
    }

    #[test]
    fn a_period_is_its_first_day() {
        for text in ["2013-07", "Jul 2013", "Jul-13", "07/2013", "2013Q3", "Q3 2013", "2013-W27"] {
            assert_eq!(parse_date(text), Some(date(2013, 7, 1).into()), "{text}");
        }
    }

    #[test]
    fn reads_times() {
        for text in ["2013-08-15 14:30", "15/8/2013 2:30:00 PM", "2013-08-15T14:30:00.000+02:00"] {
            assert_eq!(parse_date(text), Some(date(2013, 8, 15).at(14, 30, 0, 0)), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_ambiguous_or_no_date() {
        for text in ["03/04/2024", "2013-02-30", "Thu", "May", "14:30", "1-2", "2013-08-15 25:00"] {
            assert_eq!(parse_date(text), None, "{text}");
        }
    }
}
