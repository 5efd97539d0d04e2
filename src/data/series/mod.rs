//! Time series and their readers.
//!
//! [`SeriesSet::read`] takes a Monash `.tsf` file or a table in any of the usual layouts. A series
//! that cannot be read is left out with a notice, so that it never sinks the rest.

mod alignment;
mod events;
mod grid;
mod holes;
mod holidays;
mod inputs;
mod layout;
mod opening;
mod tabular;
#[cfg(test)]
mod tests;
mod timeline;
mod times;
mod transactions;
mod tsf;
mod zone;

pub use events::Events;
pub use holidays::Holidays;
pub use inputs::{Input, WhatIf};
pub(crate) use opening::Opening;
pub use timeline::{Cadence, Timeline};
pub use transactions::Every;
pub use zone::Zone;

use jiff::civil::DateTime;
use ndarray::ArrayView2;

use super::{Example, ReadOptions, Source, Table};
use crate::Error;
use crate::Finding;

/// In one series, gaps included: five centuries of hours, or nine years of minutes.
const MAX_LENGTH: usize = 5_000_000;
/// In all series of a file, gaps included. They take 400 MB.
const MAX_POINTS: usize = 50_000_000;
/// Forecasts are sums and products of values, which must stay finite.
const MAX_SIZE: f64 = 1e100;
/// Series that were left out are named one by one up to this many, and then counted.
const FAULTS_NAMED: usize = 5;
/// Four weeks, which is as far as a transit planner's rota runs.
const RIDERSHIP_HORIZON: usize = 28;

/// Values at equal steps of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name, unique in its set.
    pub name: String,
    /// Its values from the earliest, with NaN for gaps.
    pub values: Vec<f64>,
    /// When each value was, or will be, observed.
    pub timeline: Timeline,
    /// The number of steps in its seasonal cycle, where its dates or its file tell.
    pub period: Option<usize>,
    /// Its value in each of its set's id columns.
    pub ids: Vec<String>,
    /// Its column, if its ids name a series in several.
    pub measure: Option<String>,
    /// Each of its set's known inputs, at each step of `values` and at as many more as are planned.
    pub inputs: Vec<Vec<f64>>,
}

impl Series {
    /// A series whose steps are numbered from 1.
    pub fn undated(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(name, values, Timeline::POSITIONS)
    }

    /// A series with the period that goes with its timeline.
    pub fn new(name: impl Into<String>, values: Vec<f64>, timeline: Timeline) -> Self {
        Self {
            name: name.into(),
            values,
            timeline,
            period: timeline.cadence().map(Cadence::period),
            ids: Vec::new(),
            measure: None,
            inputs: Vec::new(),
        }
    }

    /// The number of steps that have a row, with an outcome or with known inputs alone.
    pub(crate) fn planned_until(&self) -> usize {
        self.inputs.iter().map(Vec::len).min().unwrap_or(self.values.len())
    }

    /// The number of steps by which it stops before a time.
    fn shortfall(&self, latest: DateTime) -> usize {
        let last = self.timeline.place(latest).unwrap_or_default() as usize;
        (last + 1).saturating_sub(self.values.len())
    }
}

/// What to make of two rows for the same series and time.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Duplicates {
    /// Add them up, as for a list of sales
    Sum,
    /// Take their mean
    Mean,
    /// Keep the one that comes last in the file
    Last,
}

/// Answers to what a table of series leaves open. The default leaves everything to the reader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeriesOptions {
    /// The columns that together name a series.
    pub id: Vec<String>,
    /// The column of dates or positions, or several with commas between them: `year,week`.
    pub time: Option<String>,
    /// The columns to forecast.
    pub values: Vec<String>,
    /// The columns whose future values are given, in last rows with a blank outcome. Such rows imply them.
    pub known: Vec<String>,
    /// The periods to add rows up in.
    pub every: Option<Every>,
    /// How to merge rows for the same time. Without it, a series that has some is left out, unless
    /// they are plainly copies.
    pub duplicates: Option<Duplicates>,
    /// Whether a time without a value means zero, as in a list of sales, rather than unknown.
    pub gaps_are_zero: bool,
}

/// The series of one file.
///
/// ```
/// use tacit::data::series::{SeriesOptions, SeriesSet};
/// use tacit::data::{ReadOptions, Source};
///
/// let file = Source::new("sales.csv", "month,tea\n2024-03,7\n2024-01,5\n2024-04,9\n".as_bytes());
/// let set = SeriesSet::read(&file, &ReadOptions::default(), &SeriesOptions::default())?;
/// let tea = &set.series[0];
/// assert_eq!((tea.values.len(), tea.period), (4, Some(12)));
/// assert_eq!(tea.timeline.stamp(4), "2024-05-01");
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeriesSet {
    /// The file's name without its folders.
    pub title: String,
    /// The series, in the file's order.
    pub series: Vec<Series>,
    /// The options that the series were read with, and in them the columns that were used, whether
    /// given or inferred. Times along a header, and a `.tsf` file, have no such columns.
    pub columns: SeriesOptions,
    /// The inputs whose future values are known.
    pub inputs: Vec<Input>,
    /// If the values are percentages, the value that stands for the whole.
    pub whole: Option<f64>,
    /// Whether the values are named as sales or quantities, which only returns take below zero.
    pub is_demand: bool,
    /// How far ahead the file asks to be forecast.
    pub horizon: Option<usize>,
    /// What the reader skipped or assumed, for the user to see.
    pub notices: Vec<Finding>,
}

impl SeriesSet {
    /// Series that are already in memory.
    pub fn new(title: impl Into<String>, series: Vec<Series>) -> Self {
        Self { title: title.into(), series, ..Self::default() }
    }

    /// Undated series from an array with a row for each step and a column for each series.
    pub fn from_columns(values: ArrayView2<f64>) -> Self {
        let series = (1..)
            .zip(values.columns())
            .map(|(at, it)| Series::undated(format!("T{at}"), it.to_vec()));
        Self::new("", series.collect())
    }

    /// The time of the last step of any series.
    fn latest(&self) -> Option<DateTime> {
        self.series
            .iter()
            .filter_map(|it| it.timeline.moment(it.values.len().checked_sub(1)?))
            .max()
    }

    /// Runs dated series that stop before the others on to the same end, with this value.
    pub(crate) fn extend_to_latest(&mut self, value: f64) -> Result<(), Error> {
        let Some(latest) = self.latest() else { return Ok(()) };
        let length = |series: &Series| series.values.len() + series.shortfall(latest);
        check_size(&self.title, self.series.iter().map(length).sum())?;
        for series in &mut self.series {
            let length = length(series);
            series.values.resize(length, value);
            series
                .inputs
                .iter_mut()
                .for_each(|input| input.resize(length.max(input.len()), f64::NAN));
        }
        Ok(())
    }

    /// Reads a `.tsf` file, or a long, wide or one-column table.
    pub fn read(
        source: &Source,
        reading: &ReadOptions,
        options: &SeriesOptions,
    ) -> Result<Self, Error> {
        if !tsf::is_tsf(source) {
            return Self::from_table(source, &Table::read(source, reading)?, options);
        }
        if options.every.is_some() || !options.known.is_empty() {
            return Err(Error::new(
                source.name(),
                "a .tsf file has no known inputs, and no rows to add up",
            ));
        }
        let mut builder = SetBuilder::new(source, options);
        tsf::read(source, reading, options, &mut builder)?;
        builder.finish()
    }

    /// Finds the series in a table that was read from `source`.
    pub fn from_table(
        source: &Source,
        table: &Table,
        options: &SeriesOptions,
    ) -> Result<Self, Error> {
        let mut builder = SetBuilder::new(source, options);
        tabular::read(table, options, &mut builder)?;
        if source.example() == Some(Example::Ridership) {
            builder.set.horizon = Some(RIDERSHIP_HORIZON);
        }
        builder.finish()
    }

    /// Whether a source can hold nothing but series.
    pub fn is_in(source: &Source) -> bool {
        source.example() == Some(Example::Ridership) || tsf::is_tsf(source)
    }
}

fn check_size(file: &str, points: usize) -> Result<(), Error> {
    let message = || format!("the series are over the limit of {MAX_POINTS} points in all");
    (points <= MAX_POINTS).then_some(()).ok_or_else(|| Error::new(file, message()))
}

/// A set as its series come in, with the faults of those that were left out.
struct SetBuilder<'a> {
    file: &'a str,
    gaps_are_zero: bool,
    /// Each (series, time) that is unknown though other gaps are zero.
    unknown: Vec<(usize, DateTime)>,
    set: SeriesSet,
    points: usize,
    faults: Vec<(String, Error)>,
}

impl<'a> SetBuilder<'a> {
    fn new(source: &'a Source, options: &SeriesOptions) -> Self {
        Self {
            file: source.name(),
            gaps_are_zero: options.gaps_are_zero,
            set: SeriesSet {
                columns: options.clone(),
                ..SeriesSet::new(source.title(), Vec::new())
            },
            unknown: Vec::new(),
            points: 0,
            faults: Vec::new(),
        }
    }

    fn notice(&mut self, notice: impl Into<Finding>) {
        self.set.notices.push(notice.into());
    }

    /// Takes a series in, or notes why it is left out. Fails only past the limit for a whole file.
    fn add(&mut self, name: &str, series: Result<Series, Error>) -> Result<(), Error> {
        match series.and_then(|series| self.checked(series)) {
            Ok(series) => {
                self.points += series.values.len() * (1 + series.inputs.len());
                self.set.series.push(series);
            }
            Err(fault) => self.faults.push((name.to_owned(), fault)),
        }
        check_size(self.file, self.points)
    }

    /// Dated series that stop before the others run on with zeros if gaps are zero, and are
    /// otherwise pointed out: an item may have been dropped, or its name mistyped.
    fn pad_early_ends(&mut self) -> Result<(), Error> {
        if self.gaps_are_zero {
            return self.set.extend_to_latest(0.0);
        }
        let Some(latest) = self.set.latest() else { return Ok(()) };
        let mut early = self.set.series.iter().filter(|series| series.shortfall(latest) > 0);
        if let Some(Series { name, .. }) = early.next() {
            let others = Some(early.count()).filter(|&others| others > 0);
            let others = others.map(|others| format!(" So do {others} more.")).unwrap_or_default();
            self.notice(format!("\"{name}\" stops before the other series, and is forecast from its own end.{others}"));
        }
        Ok(())
    }

    fn checked(&self, series: Series) -> Result<Series, Error> {
        let fault = |message| Err(Error::new(self.file, message));
        if series.values.len() > MAX_LENGTH {
            return fault(format!("the series is over the limit of {MAX_LENGTH} points"));
        }
        if series.values.iter().all(|value| value.is_nan()) {
            return fault("the series has no values".into());
        }
        if let Some(value) = series.values.iter().find(|value| value.abs() > MAX_SIZE) {
            return fault(format!("the value {value:e} is over the limit of {MAX_SIZE:e}"));
        }
        Ok(series)
    }

    fn finish(mut self) -> Result<SeriesSet, Error> {
        if self.set.series.is_empty() {
            let mut faults: Vec<Finding> = Vec::new();
            for fault in self.faults.iter().take(FAULTS_NAMED).flat_map(|(_, it)| it.faults()) {
                faults.extend((!faults.contains(fault)).then(|| fault.clone()));
            }
            Error::unless_empty(faults)?;
            return Err(Error::new(self.file, "it holds no series"));
        }
        if self.gaps_are_zero {
            let values = self.set.series.iter_mut().flat_map(|series| &mut series.values);
            values.filter(|value| value.is_nan()).for_each(|gap| *gap = 0.0);
        }
        for &(series, time) in &self.unknown {
            let Series { values, timeline, .. } = &mut self.set.series[series];
            let step = timeline.step_holding(time).and_then(|step| usize::try_from(step).ok());
            step.and_then(|step| values.get_mut(step)).into_iter().for_each(|it| *it = f64::NAN);
        }
        let named = self.faults.iter().take(FAULTS_NAMED);
        self.set.notices.extend(named.map(|(name, fault)| {
            let fault = fault.first().clone();
            let cause = Finding { advice: None, remedies: Vec::new(), ..fault.clone() };
            Finding {
                source: None,
                line: None,
                message: format!("Left out \"{name}\": {cause}."),
                ..fault
            }
        }));
        if self.faults.len() > FAULTS_NAMED {
            self.notice(format!("Left out {} more series.", self.faults.len() - FAULTS_NAMED));
        }
        Ok(self.set)
    }
}
