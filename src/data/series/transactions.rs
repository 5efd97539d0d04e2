//! Lists of transactions, added up by day, week or month.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use jiff::{SignedDuration, ToSpan};

use super::layout::{COUNT, Layout, has_word, is_amount};
use super::times::Times;
use super::{Cadence, Duplicates, Series, SeriesOptions, SetBuilder, Timeline};
use crate::data::Table;
use crate::data::date::Moment;
use crate::{Error, Finding, Setting};

/// Times are irregular if less than this share of the steps between them are the usual one.
const REGULAR: f64 = 0.4;
/// A first or last period is incomplete if this share of other periods' rows fall in the part of
/// it that the file does not reach.
const MISSED: f64 = 0.03;
/// It is incomplete only if that part should have had this many rows, or most of them.
const FEWEST_MISSED: f64 = 6.0;
/// Rows keep to a timetable if this share of the weeks, or of the steps, agree with it.
const USUAL: f64 = 0.75;
/// Fewer times than this show no timetable.
const FEWEST_TIMES: usize = 6;

/// The periods that rows are added up in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Every {
    /// Calendar days
    Day,
    /// Weeks from Monday
    Week,
    /// Calendar months
    Month,
}

impl Every {
    pub(super) fn cadence(self) -> Cadence {
        match self {
            Self::Day => Cadence::DAILY,
            Self::Week => Cadence::WEEKLY,
            Self::Month => Cadence::Months(1),
        }
    }

    /// The start of the period that holds a time.
    pub(super) fn start(self, at: DateTime) -> DateTime {
        let back = match self {
            Self::Day => 0,
            Self::Week => at.weekday().to_monday_zero_offset(),
            Self::Month => at.day() - 1,
        };
        at.start_of_day().saturating_sub(back.days())
    }

    /// The starts of the first and the last period, each if the rows cover only a part of it.
    fn incomplete(self, times: &[DateTime]) -> [Option<DateTime>; 2] {
        let offset = |at: DateTime| at.duration_since(self.start(at));
        let distinct = BTreeSet::from_iter(times.iter().copied());
        let lulls = distinct.iter().zip(distinct.iter().skip(1));
        let mut lulls = Vec::from_iter(lulls.map(|(a, b)| b.duration_since(*a)));
        lulls.sort_unstable();
        let usual_lull =
            lulls.get((USUAL * lulls.len() as f64) as usize).copied().unwrap_or_default();
        let incomplete = |end: DateTime, is_last: bool| {
            let days = if self == Self::Month { i64::from(end.days_in_month()) } else { 7 };
            let missed = match is_last {
                true => {
                    offset(end) + SignedDuration::from_secs(1)
                        ..SignedDuration::from_hours(24 * days)
                }
                false => SignedDuration::ZERO..offset(end),
            };
            // The lines of one order come together, so it is orders that must be overdue.
            if missed.end - missed.start <= 2 * usual_lull && usual_lull.as_hours() > 24 {
                return None;
            }
            let others = times.iter().filter(|&&at| self.start(at) != self.start(end));
            let (inside, all) = others.fold((0.0, 0.0), |(inside, all), &at| {
                (inside + f64::from(missed.contains(&offset(at))), all + 1.0)
            });
            // Where rows are few, some of any period passes without one.
            let own = times.len() as f64 - all;
            (inside > MISSED * all && (own + 1.0) * inside > FEWEST_MISSED * (all - inside)
                || 2.0 * inside > all)
                .then(|| self.start(end))
        };
        let by_time = self.missing_usual_rows(times.iter().copied().collect());
        let by_day = self.missing_usual_rows(times.iter().map(|at| at.start_of_day()).collect());
        [
            by_time[0].or(by_day[0]).or_else(|| incomplete(*times.iter().min()?, false)),
            by_time[1].or(by_day[1]).or_else(|| incomplete(*times.iter().max()?, true)),
        ]
    }

    /// The starts of the first and the last period, each if it holds a time of the week that
    /// usually has a row, and the rows do not reach that time.
    fn missing_usual_rows(self, times: BTreeSet<DateTime>) -> [Option<DateTime>; 2] {
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return [None; 2] };
        let mut counts = BTreeMap::new();
        for &at in &times {
            *counts.entry(at.duration_since(Self::Week.start(at))).or_insert(0.0) += 1.0;
        }
        let weeks = (last.duration_since(first).as_hours() / (7 * 24)).max(2) as f64;
        counts.retain(|_, count| *count >= USUAL * weeks);
        [first, last].map(|end| {
            let mondays = [-7, 0, 7].map(|it| Self::Week.start(end).saturating_add(it.days()));
            let mut usual = mondays
                .iter()
                .flat_map(|monday| counts.keys().map(|&it| monday.saturating_add(it)));
            let is_missed = |at| self.start(at) == self.start(end) && !(first..=last).contains(&at);
            usual.any(is_missed).then(|| self.start(end))
        })
    }

    /// Whether steps of this cadence can straddle two periods, as a week does two months.
    fn splits(self, cadence: Cadence) -> bool {
        let is_short = cadence.is_within_day() || cadence.unit() == Cadence::DAILY.unit();
        !is_short && cadence.unit() != self.cadence().unit()
    }
}

/// The times of the first few series, each in ascending order.
fn runs(dates: &[Option<Moment>], groups: &[Vec<usize>]) -> Vec<Vec<DateTime>> {
    /// The series that are looked at.
    const SAMPLE: usize = 20;
    let run = |rows: &Vec<usize>| {
        let mut run: Vec<DateTime> =
            rows.iter().filter_map(|&row| Some(dates[row]?.clock)).collect();
        run.sort_unstable();
        run.dedup();
        run
    };
    groups.iter().take(SAMPLE).map(run).collect()
}

/// The cadence that the rows keep to, if there is one.
fn usual_cadence(runs: &[Vec<DateTime>]) -> Option<Cadence> {
    let (cadence, share) = Cadence::of(runs.iter().map(Vec::as_slice))?;
    (share >= USUAL && runs.iter().any(|run| run.len() >= FEWEST_TIMES)).then_some(cadence)
}

/// Whether each series' rows come at any time of day, as sales do, and not at equal steps.
fn are_irregular(runs: &[Vec<DateTime>]) -> bool {
    let mut times: Vec<_> = runs.iter().flatten().map(|at| at.time()).collect();
    times.sort_unstable();
    times.dedup();
    let spans_a_week = |run: &Vec<DateTime>| {
        run.first().zip(run.last()).is_some_and(|(a, b)| b.duration_since(*a).as_hours() >= 7 * 24)
    };
    // A day has 24 hours, and rows at so few times of day keep to a timetable.
    times.len() > 24
        && runs.iter().any(spans_a_week)
        && Cadence::of(runs.iter().map(Vec::as_slice)).is_some_and(|(_, share)| share < REGULAR)
}

/// The options, with a list of transactions added up by period, as was asked or as its times imply.
pub(super) fn by_period(
    table: &Table,
    layout: &Layout,
    times: Option<&Times>,
    groups: &[Vec<usize>],
    options: &SeriesOptions,
    builder: &mut SetBuilder,
) -> Result<SeriesOptions, Error> {
    let every = match (options.every, times) {
        (Some(every), Some(Times::Dates(_))) => every,
        (Some(every), _) => {
            let message = format!("its rows have no dates, so they cannot be added up by {every}");
            return Err(Error::new(table.name(), message)
                .asking(Setting::Time, "to name the column of dates"));
        }
        (None, Some(Times::Dates(dates))) if are_irregular(&runs(dates, groups)) => {
            if options.duplicates.is_none()
                && !options.gaps_are_zero
                && !layout.values.iter().all(|&column| is_amount(column))
            {
                return Err(Error::new(table.name(), "its rows come at irregular times")
                    .offering(Setting::Every, Every::Day, "to add them up")
                    .offering(Setting::Duplicates, Duplicates::Mean, "for each day's mean"));
            }
            let notice =
                Finding::new("The rows come at irregular times, so they are merged by day.");
            builder.notice(notice.offering(Setting::Every, Every::Week, "for weeks"));
            Every::Day
        }
        _ => return Ok(options.clone()),
    };
    let duplicates = options.duplicates.unwrap_or(Duplicates::Sum);
    if let (Some(Times::Dates(dates)), Duplicates::Sum) = (times, duplicates)
        && let Some(cadence) = usual_cadence(&runs(dates, groups)).filter(|&it| every.splits(it))
    {
        let message = format!("its rows come {cadence}, so they do not add up to whole {every}s");
        return Err(Error::new(table.name(), message)
            .advising("forecast them as they are")
            .offering(
                Setting::Duplicates,
                Duplicates::Mean,
                format!("for each {every}'s mean row"),
            ));
    }
    // A till roll with a row for each item sold has its price as its only number.
    if let ([price], [], Duplicates::Sum) = (&layout.values[..], &options.values[..], duplicates)
        && has_word(price, "price")
    {
        let message = format!("its only amount is \"{}\", which adds up to money", price.name());
        return Err(Error::new(table.name(), message)
            .offering(Setting::Value, COUNT, "to forecast the number of rows")
            .offering(Setting::Value, price.name(), "to forecast the takings"));
    }
    // A period without a sale has a sum, but no mean.
    builder.gaps_are_zero |= duplicates == Duplicates::Sum;
    let gaps_are_zero = builder.gaps_are_zero;
    Ok(SeriesOptions {
        every: Some(every),
        duplicates: Some(duplicates),
        gaps_are_zero,
        ..options.clone()
    })
}

/// Blanks the rows of a first and a last period that the file covers in part, and gives their starts.
pub(super) fn leave_out_incomplete(
    values: &mut [f64],
    dates: &[Option<Moment>],
    every: Every,
    builder: &mut SetBuilder,
) -> [Option<DateTime>; 2] {
    let times = values
        .iter()
        .zip(dates)
        .filter(|it| it.0.is_finite())
        .filter_map(|it| Some(it.1.as_ref()?.clock));
    let starts = every.incomplete(&Vec::from_iter(times));
    for (value, date) in values.iter_mut().zip(dates) {
        if date.is_some_and(|date| starts.contains(&Some(every.start(date.clock)))) {
            *value = f64::NAN;
        }
    }
    for (start, which) in starts.into_iter().zip(["first", "last"]) {
        let notice = start.map(|start| {
            Finding::new(format!(
                "Left out the {which} {every}, from {}, which is incomplete.",
                start.date()
            ))
        });
        builder.set.notices.extend(notice.filter(|notice| !builder.set.notices.contains(notice)));
    }
    starts
}

/// A series without the first period, and without the last, if they start at these times.
pub(super) fn without_periods(mut series: Series, [first, last]: [Option<DateTime>; 2]) -> Series {
    if let Some(step) = last
        .and_then(|start| series.timeline.step_holding(start))
        .filter(|_| series.inputs.is_empty())
    {
        series.values.truncate(step.max(0) as usize);
    }
    if let (true, Some(start), Some(cadence)) = (
        first.is_some() && series.timeline.moment(0) == first,
        series.timeline.moment(1),
        series.timeline.cadence(),
    ) {
        series.timeline = Timeline::dated(start, cadence);
        series
            .inputs
            .iter_mut()
            .chain([&mut series.values])
            .for_each(|values| _ = values.drain(..values.len().min(1)));
    }
    series
}
