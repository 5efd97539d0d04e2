//! The fields of a written day, and the date that they spell in each format.

use jiff::ToSpan;
use jiff::civil::Date;

use self::Field::{Digits, Marker, MonthName};
use super::DateOrder::{self, DayFirst, MonthFirst, MonthYear, YearFirst};
use super::words::Word;

/// What people write beside the number of a period.
const MARKERS: [(&str, Unit); 4] = [
    ("m month", Unit::Month),
    ("w wk week kw cw", Unit::ISO_WEEK),
    ("q qtr quarter", Unit::Quarter),
    ("h s", Unit::Half),
];
/// Two-digit years from here on are of the 1900s, unless their column runs across it.
pub(super) const CENTURY_PIVOT: i32 = 40;
/// A leap year, which stands in for the year of a day that has none.
pub(super) const LEAP_YEAR: i16 = 2004;

/// What the smallest field of a day counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    /// The field is the next year: `2019-20`.
    FiscalYear,
    Month,
    /// Week 1 is the week, from Monday, that holds this day of January.
    Week(i8),
    Quarter,
    Half,
    Day,
}

impl Unit {
    const ISO_WEEK: Self = Self::Week(4);
    /// The likeliest first. After ISO's weeks come a spreadsheet's `WEEKNUM` and C's `%W`.
    pub(super) const ALL: [Self; 8] = [
        Self::FiscalYear,
        Self::Month,
        Self::ISO_WEEK,
        Self::Week(2),
        Self::Week(7),
        Self::Quarter,
        Self::Half,
        Self::Day,
    ];

    /// The unit that a word names, such as `Q` or `week`.
    pub(super) fn named(word: &str) -> Option<Self> {
        let is_among = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(word));
        MARKERS.iter().find(|(names, _)| is_among(names)).map(|&(_, unit)| unit)
    }

    /// Whether two units differ in nothing but how weeks are numbered.
    pub(super) fn is_like(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    /// The first day of the period with this number.
    fn start(self, year: i16, number: i32) -> Option<Date> {
        let month = |length: i32| ymd(year, length * (number - 1) + 1, 1);
        match self {
            Self::FiscalYear => ymd(year, 1, 1).filter(|_| number == i32::from(year + 1) % 100),
            Self::Month => month(1),
            Self::Quarter => month(3),
            Self::Half => month(6),
            Self::Day => Date::default().with().year(year).day_of_year(number as i16).build().ok(),
            Self::Week(anchor) => {
                let anchor = Date::new(year, 1, anchor).ok()?;
                let days = 7 * (number - 1) - i32::from(anchor.weekday().to_monday_zero_offset());
                let monday = anchor.checked_add(days.days()).ok()?;
                // An ISO week is in the year of its Thursday, and another in that of any day.
                let days = if self == Self::ISO_WEEK { [3, 3] } else { [-1, 6] };
                let is_in_year = |day: &i32| monday.saturating_add(day.days()).year() == year;
                days.iter().any(is_in_year).then_some(monday)
            }
        }
    }
}

/// One way to read a column's days.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Format {
    pub order: DateOrder,
    pub unit: Unit,
}

impl Format {
    /// Every format in `order`, or in any order, the likeliest first.
    pub(super) fn all(order: Option<DateOrder>) -> impl Iterator<Item = Self> {
        let orders = [DayFirst, MonthFirst, YearFirst].into_iter();
        let orders = orders.filter(move |&it| order.is_none_or(|to| to == it || to == MonthYear));
        let of_unit = move |unit| orders.clone().map(move |order| Self { order, unit });
        Unit::ALL.into_iter().flat_map(of_unit)
    }

    /// The formats in which `day` could not also be a code, a range or a score.
    pub(super) fn unmistakable(day: &Day) -> impl Iterator<Item = Self> {
        let is_unmistakable = |format: &Self| match day.fields() {
            [Digits(_, ..=2), Digits(_, ..=2)] => false,
            [MonthName(_), Digits(_, ..=2)] | [Digits(_, ..=2), MonthName(_)] if day.is_foreign => {
                day.separator != b' ' && day.separator != 0
            }
            [Digits(..)] | [Digits(..), Digits(..)] => format.unit == Unit::Month,
            _ => true,
        };
        Self::all(None).filter(is_unmistakable)
    }
}

/// How many digits of its year a day gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum YearDigits {
    Four,
    Two,
    None,
}

#[derive(Clone, Copy, Debug)]
enum Field {
    /// A number, and how many digits it was written with.
    Digits(i32, usize),
    MonthName(i32),
    Marker(Unit),
}

/// A day as it was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Day {
    fields: [Field; 3],
    count: usize,
    /// The first character between its fields, or 0.
    separator: u8,
    /// Whether its month is named in another language, and so may be a word: `Set 10`, `Gen 12`.
    is_foreign: bool,
}

impl Day {
    /// Splits a day into its numbers and words, dropping those that add nothing.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut day = Self { fields: [Digits(0, 0); 3], count: 0, separator: 0, is_foreign: false };
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let runs = text.as_bytes().chunk_by(|a, b| {
            a.is_ascii_digit() && b.is_ascii_digit() || is_letter(a) && is_letter(b)
        });
        for run in runs {
            // A no-break space is not ASCII, and so is part of a run.
            let word = str::from_utf8(run).ok()?.trim();
            let field = if let [mark @ (b'-' | b'/' | b'.' | b',' | b' ' | b'_' | b'\'')] = run {
                day.separator = if day.separator == 0 { *mark } else { day.separator };
                continue;
            } else if word.is_empty() {
                continue;
            } else if let Ok(number) = word.parse() {
                Digits(number, word.len())
            } else {
                match Word::parse(word) {
                    Some(Word::Month { number, is_english }) => {
                        day.is_foreign = !is_english;
                        MonthName(number)
                    }
                    Some(Word::Filler) => continue,
                    None => Marker(Unit::named(word)?),
                }
            };
            *day.fields.get_mut(day.count)? = field;
            day.count += 1;
        }
        Some(day)
    }

    fn fields(&self) -> &[Field] {
        &self.fields[..self.count]
    }

    /// Whether it has all of a year, a month and a day.
    pub(super) fn is_whole(&self) -> bool {
        self.count == self.fields.len()
    }

    /// Gives October its zero back in a column such as `2024.09`, `2024.1`, `2024.11`, which a
    /// spreadsheet took for numbers.
    pub(super) fn restore_zeros(days: &mut [Self]) {
        let is_padded = |day: &Self| matches!(day.fields(), [Digits(_, 4), Digits(..10, 2)]);
        if days.iter().all(|day| day.separator == b'.') && days.iter().any(is_padded) {
            for day in days {
                if let [Digits(_, 4), Digits(tens, 1)] = *day.fields() {
                    day.fields[1] = Digits(10 * tens, 2);
                }
            }
        }
    }

    /// Whether every format reads it alike, as for `2024-03-14`.
    pub(super) fn is_iso(&self) -> bool {
        matches!(self.fields(), [Digits(_, 4), Digits(..) | MonthName(_), Digits(..)])
    }

    /// Whether people seldom mean `format` by a day that is written like this.
    pub(super) fn is_unusual(&self, Format { order, unit }: Format) -> bool {
        match (self.fields(), order) {
            ([_, _] | [Digits(_, 6)], _) if unit == Unit::Day => true,
            ([Digits(_, ..=2), Digits(..), Digits(..)], MonthFirst) => self.separator == b'.',
            ([Digits(_, 2), Digits(..), Digits(..)], YearFirst) => self.separator != b'-',
            ([Digits(_, 2), MonthName(_), Digits(..)], YearFirst) => true,
            _ => false,
        }
    }

    /// The order that a user would name to choose `format` for this day.
    pub(super) fn order_for(&self, Format { order, unit }: Format) -> DateOrder {
        match (self.fields(), unit) {
            ([MonthName(_), _], Unit::Day) => MonthFirst,
            ([_, MonthName(_)], Unit::Day) => DayFirst,
            ([Digits(_, 4), _] | [_, Digits(_, 4)], _) => MonthYear,
            ([_, MonthName(_)], _) => YearFirst,
            ([MonthName(_), _], _) => MonthYear,
            ([_, _], Unit::Month) if order != YearFirst => MonthYear,
            ([Digits(_, ..=6)], _) if unit != Unit::Day => MonthYear,
            _ => order,
        }
    }

    /// The date in one format. A longer period is its first day.
    pub(super) fn date(&self, Format { order, unit }: Format) -> Option<(Date, YearDigits)> {
        let day = |y, width, m, d| in_year(y, width, |year| ymd(year, m, d));
        let period = |y, width, unit: Unit, n| in_year(y, width, |year| unit.start(year, n));
        let yearless = |m, d| Some((ymd(LEAP_YEAR, m, d)?, YearDigits::None));
        let ordered = |a, b, c, width| match order {
            DayFirst => day(c, width, b, a),
            MonthFirst | MonthYear => day(c, width, a, b),
            YearFirst => day(a, 2, b, c).filter(|_| width <= 2),
        };
        match (self.fields(), unit) {
            (&[Digits(y, 4), Digits(m, ..=2) | MonthName(m), Digits(d, ..=2)], _) => {
                day(y, 4, m, d)
            }
            (&[Digits(a, first @ ..=2), Digits(b, ..=2), Digits(c, width)], _) => {
                ordered(a, b, c, width).filter(|_| order != YearFirst || first == 2)
            }
            (&[Digits(y, 2), MonthName(m), Digits(d, ..=2)], _) if order == YearFirst => {
                day(y, 2, m, d)
            }
            (
                &[Digits(d, ..=2), MonthName(m), Digits(y, width)]
                | &[MonthName(m), Digits(d, ..=2), Digits(y, width)],
                _,
            ) => day(y, width, m, d),
            (
                &[Digits(y, width @ 4), Marker(marked), Digits(n, ..=2)]
                | &[Marker(marked), Digits(n, ..=2), Digits(y, width @ 4)]
                | &[Digits(y, width @ 2), Marker(marked @ Unit::Quarter), Digits(n, 1)]
                | &[Marker(marked @ Unit::Quarter), Digits(n, 1), Digits(y, width)]
                | &[Digits(n, 1), Marker(marked @ Unit::Quarter), Digits(y, width)],
                _,
            ) => period(y, width, unit, n).filter(|_| unit.is_like(marked)),

            (&[MonthName(m), Digits(d, ..=2)] | &[Digits(d, ..=2), MonthName(m)], Unit::Day) => {
                yearless(m, d)
            }
            (&[MonthName(m), Digits(y, width)] | &[Digits(y, width), MonthName(m)], _) => {
                day(y, width, m, 1).filter(|_| unit == Unit::Month)
            }
            (&[Digits(a, ..=2), Digits(b, ..=2)], Unit::Day) => match order {
                DayFirst => yearless(b, a),
                _ => yearless(a, b),
            },
            (&[Digits(y, 2), Digits(m, ..=2)], Unit::Month) if order == YearFirst => {
                day(y, 2, m, 1)
            }
            (&[Digits(m, ..=2), Digits(y, 2)], Unit::Month) => day(y, 2, m, 1),
            (&[Digits(y, 4), Digits(n, 3)], Unit::Day) => period(y, 4, unit, n),
            (&[Digits(y, 4), Digits(next, 4)], _) if next == y + 1 => day(y, 4, 1, 1),
            (&[Digits(y, 4), Digits(n, ..=2)] | &[Digits(n, ..=2), Digits(y, 4)], _) => {
                period(y, 4, unit, n).filter(|_| unit != Unit::Day)
            }

            (&[Digits(y, 4)], _) => day(y, 4, 1, 1),
            (&[Digits(n, 6)], Unit::Day) => ordered(n / 10_000, n / 100 % 100, n % 100, 2),
            (&[Digits(n, width @ 5..=8)], _) => {
                let scale = 10_i32.pow(width as u32 - 4);
                let (y, rest) = (n / scale, n % scale);
                // Without separators, only a recent year tells a date from a serial number.
                let recent = |(date, _): &(Date, _)| (1800..2200).contains(&date.year());
                match width {
                    8 => (day(y, 4, rest / 100, rest % 100).filter(recent))
                        .or_else(|| ordered(y / 100, y % 100, rest, 4)),
                    _ if (width == 7) == (unit == Unit::Day) => period(y, 4, unit, rest),
                    _ => None,
                }
                .filter(recent)
            }
            _ => None,
        }
    }
}

fn ymd(year: i16, month: i32, day: i32) -> Option<Date> {
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The date that `date` makes in the year that is written as `number`, in `width` digits.
fn in_year(
    number: i32,
    width: usize,
    date: impl FnOnce(i16) -> Option<Date>,
) -> Option<(Date, YearDigits)> {
    let (year, digits) = match width {
        2 => (number + if number < CENTURY_PIVOT { 2000 } else { 1900 }, YearDigits::Two),
        4 if (1000..3000).contains(&number) => (number, YearDigits::Four),
        _ => return None,
    };
    Some((date(year as i16)?, digits))
}
