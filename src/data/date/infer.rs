//! Choosing a column's date format from all of its cells.
//!
//! Each format that reads every cell is a candidate. They are narrowed down by the column's name,
//! by which makes a regular series, and then by custom and the order of the rows. If two are left,
//! the user must choose.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime};

use super::day::{CENTURY_PIVOT, Day, Format, LEAP_YEAR, Unit, YearDigits};
use super::{DateOrder, Moment, clock};

/// Fewer distinct days than this may be regular or in order by chance.
const FEWEST_DAYS: usize = 6;
/// The regularity of a series that lacks about one step in seven.
const REGULAR: f64 = 0.7;

/// A column's dates.
#[derive(Debug)]
pub(in crate::data) struct Dates {
    /// Each row's, unless it is a gap.
    pub moments: Vec<Option<Moment>>,
    /// Whether the days come at equal steps.
    pub is_regular: bool,
    /// What was assumed about the years, in words that follow the column's name.
    pub assumption: Option<String>,
}

/// Why a column gives no dates.
#[derive(Debug)]
pub(in crate::data) enum DateFault {
    /// These rows are no dates in the format that reads most.
    Unreadable(Vec<usize>),
    /// This row has several readings, each with the order that chooses it.
    Ambiguous(usize, Vec<(DateOrder, Date)>),
}

impl Dates {
    /// Reads the cells of the column called `name`. `None` is a gap.
    pub fn read<'a>(
        cells: impl Iterator<Item = Option<&'a str>>,
        order: Option<DateOrder>,
        name: &str,
    ) -> Result<Self, DateFault> {
        // Only distinct days are parsed, and only they count as evidence.
        let (mut days, mut places, mut last) = (Vec::new(), HashMap::new(), None);
        let mut split = |cell| {
            let (text, clock) = clock::split(cell).unwrap_or_default();
            let place = match last {
                Some((same, place)) if same == text => place,
                _ => *places.entry(text).or_insert_with(|| {
                    days.push(Day::parse(text));
                    days.len() - 1
                }),
            };
            last = Some((text, place));
            (place, clock)
        };
        let rows: Vec<_> = cells.map(|cell| cell.map(&mut split)).collect();
        let rows_where = |holds: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..rows.len()).filter(|&row| rows[row].is_some_and(|(day, _)| holds(day))).collect()
        };

        let mut candidates = Candidate::all(&days, order);
        narrow(&mut candidates, order, name);
        let chosen = match candidates.as_slice() {
            [chosen] => chosen,
            [] => {
                let reads = |day: usize, format| days[day].and_then(|it| it.date(format)).is_some();
                let misses = |it: &Format| (0..days.len()).filter(|&day| !reads(day, *it)).count();
                let best = Format::all(order).min_by_key(misses);
                let is_unread = |day| best.is_none_or(|format| !reads(day, format));
                return Err(DateFault::Unreadable(rows_where(&is_unread)));
            }
            [one, other, ..] => {
                let row = rows_where(&|day| one.dates[day] != other.dates[day])[0];
                let day = rows[row].map_or(0, |(day, _)| day);
                let readings = candidates.iter().map(|it| (it.order, it.dates[day]));
                return Err(DateFault::Ambiguous(row, readings.collect()));
            }
        };
        let moment = |(day, (time, offset)): (usize, clock::Clock)| Moment {
            clock: DateTime::from(chosen.dates[day]).saturating_add(time),
            offset,
        };
        Ok(Self {
            moments: rows.into_iter().map(|row| row.map(moment)).collect(),
            is_regular: chosen.regularity >= REGULAR,
            assumption: chosen.assumption(),
        })
    }
}

/// A column's distinct days in one format.
struct Candidate {
    /// The order that a user would name to choose it.
    order: DateOrder,
    unit: Unit,
    /// In order of first appearance.
    dates: Vec<Date>,
    years: YearDigits,
    is_unusual: bool,
    /// The share of the dates' span that is made of steps of the median length.
    regularity: f64,
    is_yearly: bool,
    is_ordered: bool,
}

impl Candidate {
    /// The formats that read every day, without any that gives the same dates as a likelier one.
    fn all(days: &[Option<Day>], order: Option<DateOrder>) -> Vec<Self> {
        let Some(mut days) = days.iter().copied().collect::<Option<Vec<Day>>>() else {
            return vec![];
        };
        Day::restore_zeros(&mut days);
        let formats = if days.iter().all(Day::is_iso) { 1 } else { usize::MAX };
        // `2011-12` alone is a December.
        let can_be = |format: &Format| format.unit != Unit::FiscalYear || days.len() > 1;
        let mut candidates: Vec<Self> = Vec::new();
        for format in Format::all(order).filter(can_be).take(formats) {
            let read: Option<Vec<_>> = days.iter().map(|day| day.date(format)).collect();
            let Some((dates, years)) = read.map(with_years) else { continue };
            if candidates.iter().all(|likelier| likelier.dates != dates) {
                candidates.push(Self::new(&days, format, dates, years));
            }
        }
        candidates
    }

    fn new(days: &[Day], format: Format, dates: Vec<Date>, years: YearDigits) -> Self {
        let mut sorted = dates.clone();
        sorted.sort_unstable();
        let step = |[earlier, later]: &[Date; 2]| later.duration_since(*earlier).as_hours() / 24;
        let mut steps: Vec<i64> = sorted.array_windows().map(step).filter(|&it| it > 0).collect();
        steps.sort_unstable();
        let median = steps.get(steps.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        // Months differ in length by up to a ninth.
        let regular: i64 = steps.iter().filter(|&&it| 9 * (it - median).abs() <= median).sum();
        let is_enough = steps.len() + 1 >= FEWEST_DAYS;
        Self {
            order: days.first().map_or(format.order, |day| day.order_for(format)),
            unit: format.unit,
            years,
            is_unusual: days.iter().any(|day| day.is_unusual(format)),
            regularity: match is_enough {
                true => regular as f64 / steps.iter().sum::<i64>() as f64,
                false => 0.0,
            },
            is_yearly: median >= 365,
            is_ordered: is_enough && (dates.is_sorted() || dates.iter().rev().is_sorted()),
            dates,
        }
    }

    fn assumption(&self) -> Option<String> {
        let (first, last) = (self.dates.iter().min()?, self.dates.iter().max()?);
        let lack = match self.years {
            YearDigits::None => "no years",
            YearDigits::Two if first.year() < 2000 || last.year() >= 2030 => "two-digit years",
            _ => return None,
        };
        Some(format!("has {lack}, and is taken to run from {first} to {last}"))
    }
}

/// Drops candidates until one is left, or only such as the user must choose among.
fn narrow(candidates: &mut Vec<Candidate>, order: Option<DateOrder>, name: &str) {
    /// Keeps the candidates that pass a test, if any does.
    fn prefer(candidates: &mut Vec<Candidate>, test: impl Fn(&Candidate) -> bool) {
        if candidates.iter().any(&test) {
            candidates.retain(test);
        }
    }
    let name = name.to_lowercase();
    let word = ["week", "quarter", "qtr", "month"].into_iter().find(|word| name.contains(word));
    if let Some(unit) = word.and_then(Unit::named) {
        prefer(candidates, |it| it.unit.is_like(unit) && it.years == YearDigits::Four);
    }
    let best = candidates.iter().map(|it| it.regularity).fold(0.0, f64::max);
    if best >= REGULAR {
        candidates.retain(|it| it.regularity > best / 2.0);
    }

    // An unusual format stays only where the usual ones put the rows out of order, or leave a
    // written day or month the same in every row, and it does not.
    if candidates.iter().all(|it| it.is_unusual) {
        candidates.iter_mut().for_each(|it| it.is_unusual = false);
    }
    let usual = || candidates.iter().filter(|it| !it.is_unusual);
    let (is_ordered, is_yearly) = (usual().any(|it| it.is_ordered), usual().all(|it| it.is_yearly));
    prefer(candidates, |it| match it.is_unusual {
        false => it.is_ordered || !is_ordered,
        true => it.is_ordered && !is_ordered || is_yearly && !it.is_yearly,
    });

    prefer(candidates, |it| Some(it.order) == order);
    // No option tells a month from a week, so of such twins the likelier is taken.
    let mut orders = Vec::new();
    candidates.retain(|it| {
        let is_first = !orders.contains(&it.order);
        orders.push(it.order);
        is_first
    });
    if order.is_some() {
        candidates.truncate(1);
    }
}

/// Gives dates the centuries or the years that they lack, so that they lie together.
fn with_years(read: Vec<(Date, YearDigits)>) -> (Vec<Date>, YearDigits) {
    let dates_with = |digits| read.iter().filter(move |it| it.1 == digits).map(|it| it.0);
    let pivot = century_pivot(dates_with(YearDigits::Two).map(|date| date.year() % 100).collect());
    let yearless: Vec<Date> = dates_with(YearDigits::None).collect();
    let start = match yearless[..] {
        [first, second, .., last] if second < first => Some(last),
        _ => yearless.first().copied(),
    };
    // The days run for a year from the start, in years that have 29 February only if they need it.
    let first_year = match yearless.iter().find(|date| (date.month(), date.day()) == (2, 29)) {
        Some(&leap_day) => LEAP_YEAR - i16::from(Some(leap_day) < start),
        None => LEAP_YEAR + 1,
    };
    let completed = |&(date, digits): &(Date, YearDigits)| {
        let year = match (digits, date.year() % 100) {
            (YearDigits::Four, _) => return date,
            (YearDigits::Two, short) => short + if short < pivot { 2000 } else { 1900 },
            (YearDigits::None, _) => first_year + i16::from(Some(date) < start),
        };
        date.with().year(year).build().unwrap_or(date)
    };
    let years = read.iter().map(|it| it.1).find(|&digits| digits != YearDigits::Four);
    (read.iter().map(completed).collect(), years.unwrap_or(YearDigits::Four))
}

/// The first two-digit year that is of the 1900s. Where the usual pivot would part years that are
/// at most a decade apart, it moves to the end of the widest gap.
fn century_pivot(mut years: Vec<i16>) -> i16 {
    let usual = CENTURY_PIVOT as i16;
    years.sort_unstable();
    years.dedup();
    if !years.array_windows().any(|&[a, b]| a < usual && usual <= b && b - a <= 10) {
        return usual;
    }
    let gap_before =
        |at: &usize| (years[*at] - years[(at + years.len() - 1) % years.len()]).rem_euclid(100);
    let widest = (0..years.len()).max_by_key(gap_before).filter(|at| gap_before(at) > 1);
    widest.map_or(usual, |at| years[at])
}
