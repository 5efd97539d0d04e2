//! Aligning a table's rows, in any order and with any missing, to equal steps of time.
//!
//! Steps follow the local clock, so that a daily season keeps its hours all year. The hour that the
//! clocks skip is a gap, and the hour that they repeat is the mean of its two readings.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use super::times::Times;
use super::zone::{self, Zone};
use super::{Cadence, Duplicates, Every, MAX_LENGTH, Timeline};
use crate::data::date::Moment;
use crate::{Error, Setting};

/// A series with this many steps, of which this share agree, has a cadence of its own.
const OWN_CADENCE: (usize, f64) = (6, 0.9);
/// A gap of more than this many steps that is also most of its series comes from a mistyped date.
const LONGEST_GAP: usize = 2000;
/// A first or last row is an outlier if its gap is this many times as long as any other, of at
/// least as many.
const OUTLYING: usize = 10;
/// An error names this many of a series' faulty cells.
const TYPOS_NAMED: usize = 10;

/// The rows of one series, and the step that each falls on.
pub(super) struct Alignment {
    pub timeline: Timeline,
    /// Each (step, row), in ascending order of step.
    rows: Vec<(usize, usize)>,
    /// The steps whose two rows are from before and after the clocks went back.
    repeated_hours: Vec<usize>,
    /// Whether the first row, and the last, lie beyond every other series too.
    is_outermost: [bool; 2],
}

/// What was done to put rows on their steps.
#[derive(Default)]
pub(super) struct Repairs {
    /// Steps that no row fell on.
    pub missing: usize,
    /// Rows that repeated or were merged with another.
    pub duplicates: Vec<usize>,
    /// Rows for an hour that the clocks repeated.
    pub repeated_hours: Vec<usize>,
}

impl Alignment {
    fn new(timeline: Timeline, rows: Vec<usize>, steps: impl Iterator<Item = usize>) -> Self {
        let rows = steps.zip(rows).collect();
        Self { timeline, rows, repeated_hours: Vec::new(), is_outermost: [false; 2] }
    }

    /// Rows that have no times, one step each.
    pub fn in_order(rows: Vec<usize>) -> Self {
        Self::new(Timeline::POSITIONS, rows, 0..)
    }

    /// Puts each group of rows in order of time, and finds its steps. Every row has a time.
    pub fn of_groups(times: &Times, groups: Vec<Vec<usize>>) -> Vec<Self> {
        let mut all = match times {
            Times::Numbers(numbers) => Self::counted(numbers, groups),
            Times::Dates(dates) => Self::dated(dates, groups),
        };
        let time = |row: Option<&(usize, usize)>| times.key(row?.1);
        let ends: Vec<_> =
            all.iter().map(|it| [time(it.rows.first()), time(it.rows.last())]).collect();
        for (end, sign) in [(0, -1), (1, 1)] {
            let outward = |at: &usize| ends[*at][end].map(|time| sign * time);
            let Some(furthest) = (0..all.len()).max_by_key(outward) else { continue };
            let ties = (0..all.len()).filter(|at| outward(at) == outward(&furthest)).count();
            all[furthest].is_outermost[end] = ties == 1;
        }
        all
    }

    /// Puts each group of rows in the periods that hold their times.
    pub fn in_periods(
        dates: &[Option<Moment>],
        groups: Vec<Vec<usize>>,
        every: Every,
    ) -> Vec<Self> {
        let start = |row: usize| dates[row].map(|it| every.start(it.clock)).unwrap_or_default();
        let align = |mut rows: Vec<usize>| {
            rows.sort_by_key(|&row| dates[row].map(|it| it.clock));
            let timeline = Timeline::dated(start(rows[0]), every.cadence());
            let step = |row| timeline.place(start(row)).unwrap_or_default() as usize;
            Self::new(timeline, rows.clone(), rows.into_iter().map(step))
        };
        groups.into_iter().map(align).collect()
    }

    /// Its rows, in order of time.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.rows.iter().map(|&(_, row)| row)
    }

    fn counted(numbers: &[Option<i64>], mut groups: Vec<Vec<usize>>) -> Vec<Self> {
        groups.iter_mut().for_each(|rows| rows.sort_by_key(|&row| numbers[row]));
        let number = |row: usize| numbers[row].unwrap_or_default();
        let pairs = groups.iter().flat_map(|rows| rows.array_windows());
        let step = pairs.fold(0, |step, &[a, b]| gcd(step, number(b) - number(a))).max(1);
        let align = |rows: Vec<usize>| {
            let first = rows.first().map_or(0, |&row| number(row));
            let steps = rows.clone().into_iter().map(|row| ((number(row) - first) / step) as usize);
            Self::new(Timeline::Counted { first, step }, rows, steps)
        };
        groups.into_iter().map(align).collect()
    }

    fn dated(dates: &[Option<Moment>], mut groups: Vec<Vec<usize>>) -> Vec<Self> {
        let runs: Vec<_> = groups.iter_mut().map(|rows| on_local_clock(rows, dates)).collect();
        let clocks: Vec<Vec<DateTime>> =
            runs.iter().map(|run| run.iter().map(|it| it.clock).collect()).collect();
        let shared = Cadence::of(clocks.iter().map(Vec::as_slice));
        let shared = shared.map_or(Cadence::DAILY, |(cadence, _)| cadence);
        let align = |((rows, run), clocks): ((Vec<usize>, &Vec<Moment>), &Vec<DateTime>)| {
            let own = (runs.len() > 1 && run.len() > OWN_CADENCE.0)
                .then(|| Cadence::of([clocks.as_slice()].into_iter()));
            let own = own.flatten().filter(|&(_, share)| share >= OWN_CADENCE.1);
            let cadence = own.map_or(shared, |(cadence, _)| cadence);
            let timeline =
                Timeline::Dated { start: start(run, cadence), cadence, zone: Zone::fit(run) };
            let step = |&at| timeline.place(at).unwrap_or_default().round() as usize;
            let mut alignment = Self::new(timeline, rows, clocks.iter().map(step));
            if cadence.is_within_day() {
                alignment.find_repeated_hours(dates);
            }
            alignment
        };
        groups.into_iter().zip(&runs).zip(&clocks).map(align).collect()
    }

    fn find_repeated_hours(&mut self, dates: &[Option<Moment>]) {
        let is_repeat = |one: Moment, other: Moment| match one.offset {
            Some(_) => one.offset != other.offset,
            None => one == other && zone::may_repeat(one.clock),
        };
        let repeated = |same: &[(usize, usize)]| match *same {
            [(step, one), (_, other)] => is_repeat(dates[one]?, dates[other]?).then_some(step),
            _ => None,
        };
        self.repeated_hours = self.steps().filter_map(repeated).collect();
    }

    fn steps(&self) -> impl DoubleEndedIterator<Item = &[(usize, usize)]> + Clone {
        self.rows.chunk_by(|a, b| a.0 == b.0)
    }

    /// The rows of each step that has any. An hour that the clocks repeated is left out.
    pub fn rows_by_step(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = usize>> {
        let steps = self.steps().filter(|same| !self.is_repeated_hour(same[0].0));
        steps.map(|same| same.iter().map(|&(_, row)| row))
    }

    fn is_repeated_hour(&self, step: usize) -> bool {
        self.repeated_hours.binary_search(&step).is_ok()
    }

    /// The value at each step. `fault` makes an error about a row's time.
    pub fn values(
        &self,
        cell: impl Fn(usize) -> Result<f64, Error>,
        fault: impl Fn(usize, String) -> Error,
        duplicates: Option<Duplicates>,
        repairs: &mut Repairs,
    ) -> Result<Vec<f64>, Error> {
        let length = self.rows.last().map_or(0, |&(step, _)| step + 1);
        let typos = self.rows.iter().map(|&(_, row)| cell(row).map(drop)).filter(Result::is_err);
        Error::gather(
            [self.check_span(length, &fault)].into_iter().chain(typos.take(TYPOS_NAMED)),
        )?;
        let mut values = vec![f64::NAN; length];
        let (mut own, mut known, mut next) = (Repairs::default(), Vec::new(), 0);
        for same in self.steps() {
            known.clear();
            for &(_, row) in same {
                known.extend(Some(cell(row)?).filter(|value| !value.is_nan()));
            }
            let (step, row) = same[same.len() - 1];
            own.missing += (next..step).filter(|&step| !self.is_skipped_hour(step)).count();
            next = step + 1;
            let (rule, merged) = match self.is_repeated_hour(step) {
                true => (duplicates.or(Some(Duplicates::Mean)), &mut own.repeated_hours),
                false => (duplicates, &mut own.duplicates),
            };
            merged.extend(same[1..].iter().map(|&(_, row)| row));
            let Some(&last) = known.last() else { continue };
            values[step] = match rule {
                Some(Duplicates::Sum) => known.iter().sum(),
                Some(Duplicates::Mean) => known.iter().sum::<f64>() / known.len() as f64,
                None if known.len() > 1 => {
                    let message = format!("duplicate rows for {}", self.timeline.stamp(step));
                    return Err(fault(row, message)
                        .asking(Setting::Id, "to name the series' column")
                        .offering(Setting::Duplicates, Duplicates::Sum, "if each is a sale")
                        .offering(Setting::Duplicates, Duplicates::Last, "if it is a copy"));
                }
                _ => last,
            };
        }
        repairs.missing += own.missing;
        repairs.duplicates.extend(own.duplicates);
        repairs.repeated_hours.extend(own.repeated_hours);
        Ok(values)
    }

    fn is_skipped_hour(&self, step: usize) -> bool {
        self.timeline.cadence().is_some_and(Cadence::is_within_day)
            && self.timeline.moment(step).is_some_and(zone::may_be_skipped)
    }

    fn check_span(
        &self,
        length: usize,
        fault: impl Fn(usize, String) -> Error,
    ) -> Result<(), Error> {
        if let Some((gap, (step, row))) = self.outlier(length) {
            let (stamp, unit) = (self.timeline.stamp(step), self.timeline.unit());
            let message = format!("{stamp} is {gap} {unit}s from the rest");
            return Err(fault(row, message).advising("correct or remove it"));
        }
        match self.rows.last() {
            Some(&(_, row)) if length > MAX_LENGTH => Err(fault(
                row,
                format!("the times span {length} steps, over the limit of {MAX_LENGTH}"),
            )),
            _ => Ok(()),
        }
    }

    /// A (step, row) whose time looks mistyped, after its distance from the rest.
    fn outlier(&self, length: usize) -> Option<(usize, (usize, usize))> {
        let count = self.rows.len();
        let gaps = || self.rows.array_windows().map(|[a, b]| b.0 - a.0).zip(0..);
        let (gap, at) = gaps().max()?;
        // The outlier is on the side of the longest gap that has fewer rows.
        let is_late = 2 * (at + 1) >= count;
        let (outlier, rest) = match is_late {
            true => (self.rows[at + 1], &self.rows[..=at]),
            false => (self.rows[at], &self.rows[at + 1..]),
        };
        let is_alone = rest.len() + 1 == count && rest.len() >= OUTLYING && gap > 1;
        // In a sorted file, a row that is out of its place shows a typo, however small.
        let is_displaced = || {
            let rows = || rest.iter().map(|&(_, row)| row);
            let (first, last) = (rest[0].1, rest[rest.len() - 1].1);
            (rows().is_sorted() || rows().rev().is_sorted())
                && (first.min(last)..first.max(last)).contains(&outlier.1)
        };
        let is_remote = || {
            let next_longest = gaps().filter(|it| it.1 != at).map(|it| it.0).max().unwrap_or(1);
            let ends = self.timeline.moment(0).zip(self.timeline.moment(gap));
            let is_a_year = ends.is_some_and(|(a, b)| b.duration_since(a).as_hours() >= 360 * 24);
            self.is_outermost[usize::from(is_late)]
                && gap > OUTLYING * next_longest
                && (is_a_year || 2 * gap > length)
        };
        let is_outlier =
            gap > LONGEST_GAP && 2 * gap > length || is_alone && (is_displaced() || is_remote());
        is_outlier.then_some((gap, outlier))
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Sorts one series' rows, and gives what its local clock showed at each.
fn on_local_clock(rows: &mut [usize], dates: &[Option<Moment>]) -> Vec<Moment> {
    let written = || rows.iter().filter_map(|&row| dates[row]);
    let offsets = || written().filter_map(|it| it.offset);
    // Offsets that are over an hour apart are those of several clocks. The last row's is kept.
    let spread = offsets().max().zip(offsets().min()).map_or(0, |(most, least)| most - least);
    let common = offsets().next_back().filter(|_| spread > 60);
    // Daily readings that alternate between 23:00 and a neighbouring hour are the midnights of a
    // clock with daylight saving time, written in UTC.
    let has = |hour| written().any(|it| it.clock.hour() == hour);
    let all_at = |hours: [i8; 2]| {
        let times = hours.map(|hour| Time::constant(hour, 0, 0, 0));
        written().all(|it| times.contains(&it.clock.time())) && hours.into_iter().all(has)
    };
    let are_midnights = (all_at([22, 23]) || all_at([23, 0]))
        && written().zip(written().skip(1)).all(|(a, b)| {
            a == b || a.clock.duration_since(b.clock).abs() > SignedDuration::from_hours(1)
        });
    let local = |row: usize| {
        let moment = dates[row]?.at_offset(common);
        let midnight = || moment.clock.saturating_add(SignedDuration::from_hours(2)).start_of_day();
        Some(if are_midnights { Moment { clock: midnight(), offset: None } } else { moment })
    };
    rows.sort_by_key(|&row| local(row).map(|it| it.clock));
    rows.iter().filter_map(|&row| local(row)).collect()
}

/// The time of the first step. Steps of several hours fall on other hours of the local clock after
/// it changes; the forecast must go on from the latest.
fn start(run: &[Moment], cadence: Cadence) -> DateTime {
    let (Some(first), Some(last)) = (run.first(), run.last()) else { return DateTime::default() };
    match cadence {
        Cadence::Seconds(step) if cadence.is_within_day() && first.offset != last.offset => {
            let past = last.clock.duration_since(first.clock).as_secs() % step;
            let shift = if 2 * past > step { past - step } else { past };
            first.clock.saturating_add(SignedDuration::from_secs(shift))
        }
        _ => first.clock,
    }
}
