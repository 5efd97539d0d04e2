//! Putting a table's rows, in any order and with any missing, onto equal steps of time.

use jiff::civil::DateTime;

use super::{Cadence, Duplicates, MAX_LENGTH, Timeline};
use crate::Error;
use crate::Setting;
use crate::data::{Column, Kind};

/// A series with this many steps, of which this share agree, has a cadence of its own.
const OWN_CADENCE: (usize, f64) = (6, 0.9);
/// A gap of more than this many steps that is also most of its series comes from a mistyped date.
const LONGEST_GAP: usize = 2000;

/// A column of times, with nothing for a row that has none.
#[derive(Debug)]
pub(super) enum Times {
    Dates(Vec<Option<DateTime>>),
    Numbers(Vec<Option<i64>>),
}

impl Times {
    /// Reads dates, or whole numbers. `202401` and `20240131` are dates; years stay numbers.
    pub fn read(column: Column) -> Result<Self, Error> {
        if column.kind() != Kind::Number {
            return column.dates().map(Self::Dates);
        }
        if column.cells().any(|cell| cell.len() >= 6)
            && let Ok(dates) = column.dates()
        {
            return Ok(Self::Dates(dates));
        }
        let whole = |(row, number): (usize, f64)| match number {
            _ if number.is_nan() => Ok(None),
            _ if number.fract() == 0.0 && number.abs() < 1e15 => Ok(Some(number as i64)),
            _ => Err(column.error(row, format!("{number} is neither a date nor a whole number"))),
        };
        let numbers = column.numbers()?.into_iter().enumerate().map(whole);
        numbers.collect::<Result<_, _>>().map(Self::Numbers)
    }

    pub fn is_known(&self, row: usize) -> bool {
        match self {
            Self::Dates(dates) => dates[row].is_some(),
            Self::Numbers(numbers) => numbers[row].is_some(),
        }
    }

    /// Puts each group of rows in order of time, and finds its steps. Every row has a time.
    pub fn schedules(&self, mut groups: Vec<Vec<usize>>) -> Vec<Schedule> {
        match self {
            Self::Numbers(numbers) => {
                let runs = sorted(&mut groups, numbers);
                let pairs = runs.iter().flat_map(|run| run.windows(2));
                let step = pairs.fold(0, |step, pair| gcd(step, pair[1] - pair[0])).max(1);
                let schedule = |(rows, run): (Vec<usize>, Vec<i64>)| {
                    let first = run.first().copied().unwrap_or_default();
                    let steps = run.iter().map(|number| ((number - first) / step) as usize);
                    Schedule::new(Timeline::Counted { first, step }, rows, steps)
                };
                groups.into_iter().zip(runs).map(schedule).collect()
            }
            Self::Dates(dates) => {
                let runs = sorted(&mut groups, dates);
                let shared = Cadence::of(runs.iter().map(Vec::as_slice));
                let shared = shared.map_or(Cadence::DAILY, |(cadence, _)| cadence);
                let schedule = |(rows, run): (Vec<usize>, Vec<DateTime>)| {
                    let own = Cadence::of([run.as_slice()].into_iter())
                        .filter(|&(_, share)| run.len() > OWN_CADENCE.0 && share >= OWN_CADENCE.1);
                    let cadence = own.map_or(shared, |(cadence, _)| cadence);
                    let start = run.first().copied().unwrap_or_default();
                    let timeline = Timeline::Dated { start, cadence };
                    let step = |&at| timeline.place(at).unwrap_or_default().round() as usize;
                    Schedule::new(timeline, rows, run.iter().map(step))
                };
                groups.into_iter().zip(runs).map(schedule).collect()
            }
        }
    }
}

/// Sorts each group's rows by their times, keeping the file's order among equals.
fn sorted<T: Copy + Ord>(groups: &mut [Vec<usize>], times: &[Option<T>]) -> Vec<Vec<T>> {
    let run = |rows: &mut Vec<usize>| {
        rows.sort_by_key(|&row| times[row]);
        rows.iter().filter_map(|&row| times[row]).collect()
    };
    groups.iter_mut().map(run).collect()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The rows of one series, and the step that each falls on.
pub(super) struct Schedule {
    pub timeline: Timeline,
    /// Each (step, row), in ascending order of step.
    rows: Vec<(usize, usize)>,
}

/// What was done to put rows on their steps.
#[derive(Default)]
pub(super) struct Repairs {
    /// Steps that no row fell on.
    pub missing: usize,
    /// Rows that repeated or were merged with another.
    pub duplicates: Vec<usize>,
}

impl Schedule {
    fn new(timeline: Timeline, rows: Vec<usize>, steps: impl Iterator<Item = usize>) -> Self {
        Self { timeline, rows: steps.zip(rows).collect() }
    }

    /// Rows that have no times, one step each.
    pub fn in_order(rows: Vec<usize>) -> Self {
        Self::new(Timeline::POSITIONS, rows, 0..)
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
        self.check_span(length).map_err(|(row, message)| fault(row, message))?;
        let mut values = vec![f64::NAN; length];
        let (mut filled, mut merged, mut known) = (0, Vec::new(), Vec::new());
        for same in self.rows.chunk_by(|a, b| a.0 == b.0) {
            known.clear();
            for &(_, row) in same {
                known.extend(Some(cell(row)?).filter(|value| !value.is_nan()));
            }
            filled += 1;
            merged.extend(same[1..].iter().map(|&(_, row)| row));
            let (step, row) = same[same.len() - 1];
            let Some(&last) = known.last() else { continue };
            values[step] = match duplicates {
                Some(Duplicates::Sum) => known.iter().sum(),
                Some(Duplicates::Mean) => known.iter().sum::<f64>() / known.len() as f64,
                None if known.iter().any(|&value| value != last) => {
                    let stamp = self.timeline.stamp(step);
                    let fault: Error = fault(row, format!("duplicate rows for {stamp} disagree"));
                    return Err(fault
                        .advising("remove one")
                        .asking(Setting::Id, "to name the series' column")
                        .offering(Setting::Duplicates, Duplicates::Sum, "to add them up")
                        .offering(Setting::Duplicates, Duplicates::Mean, "")
                        .offering(Setting::Duplicates, Duplicates::Last, ""));
                }
                _ => last,
            };
        }
        repairs.missing += length - filled;
        repairs.duplicates.extend(merged);
        Ok(values)
    }

    fn check_span(&self, length: usize) -> Result<(), (usize, String)> {
        let gaps = self.rows.windows(2).enumerate().map(|(at, pair)| (pair[1].0 - pair[0].0, at));
        let Some((gap, at)) = gaps.max() else { return Ok(()) };
        // The stray row is on the side of the gap that has fewer.
        let (step, row) = self.rows[if 2 * (at + 1) < self.rows.len() { at } else { at + 1 }];
        if gap > LONGEST_GAP && 2 * gap > length {
            let (stamp, unit) = (self.timeline.stamp(step), self.timeline.unit());
            Err((row, format!("{stamp} is {gap} {unit}s from the rest; correct or remove it")))
        } else if length > MAX_LENGTH {
            Err((row, format!("the times span {length} steps, over the limit of {MAX_LENGTH}")))
        } else {
            Ok(())
        }
    }
}
