//! Days of reports with their flares, and the features that they give each region.
//!
//! A report is valid at 00:00 UT, and its forecast is for that day. Every feature comes from
//! earlier days, so a forecast is the same whether or not the archive goes on after it.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;

use super::class::{CLASSES, Counts, total};
use super::{FlareTable, Region, Summary};
use crate::data::Table;
use crate::wording::count;
use crate::{Error, Finding};

/// A region's change since the day before. One that is new has grown from nothing.
const GROWTH: [&str; 2] = ["area_change", "spots_change"];
/// A region's flares on the day before, and in the [`WEEK`] before.
const HISTORY: [&str; 6] = ["previous_C", "previous_M", "previous_X", "week_C", "week_M", "week_X"];
/// The days of the longer history. In back-tests, fourteen did no better.
const WEEK: i64 = 7;

/// Reports of any days, in any order, and perhaps a table of flares.
#[derive(Clone, Debug)]
pub struct Archive {
    summaries: Vec<Summary>,
    /// Each date's report. Of several, it is the last, as a correction would be.
    by_date: HashMap<Date, usize>,
    flares: Option<FlareTable>,
}

/// The flares of one day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DayFlares {
    /// Those of each region of a report.
    pub regions: Vec<Counts>,
    /// Those of the whole disk, in any region or none.
    pub disk: Counts,
}

/// What is known of a day beyond its own report, or what a model needs to be known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// The report of the day before.
    pub growth: bool,
    /// The flares of the days before.
    pub flares: bool,
}

impl Evidence {
    /// Every combination, from the least skilful to the most.
    pub const ALL: [Self; 4] = [
        Self { growth: false, flares: false },
        Self { growth: true, flares: false },
        Self { growth: false, flares: true },
        Self { growth: true, flares: true },
    ];

    /// The feature columns that it adds to a report's own.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        let growth = GROWTH.into_iter().filter(move |_| self.growth);
        growth.chain(HISTORY.into_iter().filter(move |_| self.flares))
    }

    pub fn covers(self, needed: Self) -> bool {
        self.growth >= needed.growth && self.flares >= needed.flares
    }
}

impl Archive {
    /// An archive of these reports.
    pub fn new(summaries: Vec<Summary>, flares: Option<FlareTable>) -> Self {
        let by_date = summaries.iter().map(|summary| summary.date).zip(0..).collect();
        Self { summaries, by_date, flares }
    }

    /// The reports, as they were given.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// A row for each region of each day whose flares are known: its features, and then its numbers
    /// of C, M and X flares that day. A feature that is not known is blank.
    pub fn training_rows(&self) -> Result<Table, Error> {
        let mut days = Vec::from_iter(self.by_date.values().map(|&at| &self.summaries[at]));
        days.sort_by_key(|summary| summary.date);
        let mut rows = Vec::new();
        for summary in days {
            let Some(observed) = self.observed(summary) else { continue };
            for (region, counts) in summary.regions.iter().zip(observed.regions) {
                let cells = [self.cells(summary, region), counts.map(|n| n.to_string()).into()];
                rows.push((rows.len() + 2, cells.concat()));
            }
        }
        if rows.is_empty() {
            return Err(self.lacks_outcomes());
        }
        let header = Vec::from_iter(Self::columns().chain(CLASSES));
        Ok(Table::from_rows("the training rows", &header, rows))
    }

    /// The error for an archive in which no region's flares are known.
    pub(crate) fn lacks_outcomes(&self) -> Error {
        let Some(FlareTable { name, span, .. }) = &self.flares else {
            return Error::input("there is no table of flares to say what followed the reports");
        };
        let (first, last) = (span.start(), span.end());
        Error::new(
            name,
            format!("it runs from {first} to {last}, and no report with a region lies within that"),
        )
        .advising("give flares from before the first report until after the last")
    }

    /// What a user should know about how the reports and the flares fit together.
    pub fn notices(&self) -> Vec<Finding> {
        let mut notices = Vec::new();
        if let repeats @ 1.. = self.summaries.len() - self.by_date.len() {
            notices.push(Finding::new(format!(
                "Of the reports, {} the date of another. Growth, scores and training rows use the last of each date.",
                if repeats == 1 { "1 has".into() } else { format!("{repeats} have") }
            )));
        }
        let Some(FlareTable { name, span, .. }) = &self.flares else { return notices };
        let (first, last) = (*span.start(), *span.end());
        let days = self.summaries.iter().filter(|summary| !summary.regions.is_empty());
        let (inside, outside): (Vec<_>, Vec<_>) = days.partition(|it| self.evidence(it).flares);
        if !outside.is_empty() {
            let reports = count(outside.len(), "report");
            let message = format!(
                "the flares run from {first} to {last}, so the previous day's flares are unknown for {reports}, and are not used."
            );
            let advice = "if the Sun was quiet, add a row of class A for that day";
            notices.push(Finding::new(message).located(name, None).advising(advice));
        }
        if let short @ 1.. = inside.iter().filter(|it| before(it.date, WEEK) < first).count() {
            let reports = count(short, "report");
            let message = format!(
                "the flares start on {first}, so the week before is incomplete for {reports}."
            );
            notices.push(Finding::new(message).located(name, None));
        }
        notices
    }

    /// Every column that a model may read.
    pub(super) fn columns() -> impl Iterator<Item = &'static str> {
        Summary::COLUMNS.into_iter().chain(GROWTH).chain(HISTORY)
    }

    pub(crate) fn has_flares(&self) -> bool {
        self.flares.is_some()
    }

    pub(super) fn evidence(&self, summary: &Summary) -> Evidence {
        Evidence {
            growth: self.yesterday(summary).is_some(),
            flares: self.history(summary).is_some(),
        }
    }

    /// One report's regions as a table of the [`columns`](Self::columns).
    pub(super) fn features(&self, summary: &Summary) -> Table {
        let rows = summary.regions.iter().map(|region| (region.line, self.cells(summary, region)));
        Table::from_rows(&summary.name, &Vec::from_iter(Self::columns()), rows)
    }

    /// The flares of the day before a report, if the table covers it.
    pub(super) fn previous(&self, summary: &Summary) -> Option<DayFlares> {
        Some(day_flares(self.history(summary)?, summary, before(summary.date, 1)))
    }

    /// The flares of a report's own day. The table's last day may not have been over when the table
    /// was saved, so it is not known.
    pub(super) fn observed(&self, summary: &Summary) -> Option<DayFlares> {
        let flares = self.flares.as_ref()?;
        let is_known = (*flares.span.start()..*flares.span.end()).contains(&summary.date);
        is_known.then(|| day_flares(flares, summary, summary.date))
    }

    fn yesterday(&self, summary: &Summary) -> Option<&Summary> {
        self.by_date.get(&before(summary.date, 1)).map(|&at| &self.summaries[at])
    }

    /// The table, if it covers the day before a report. One that ends sooner may be out of date,
    /// and taking its silence for a quiet Sun would hide the most dangerous regions.
    fn history(&self, summary: &Summary) -> Option<&FlareTable> {
        self.flares.as_ref().filter(|flares| flares.span.contains(&before(summary.date, 1)))
    }

    fn cells(&self, summary: &Summary, region: &Region) -> Vec<String> {
        let growth = [|it: &Region| it.area, |it: &Region| it.spots].map(|size| {
            let earlier =
                self.yesterday(summary)?.regions.iter().find(|it| it.number == region.number);
            Some(i64::from(size(region)?) - i64::from(earlier.map_or(Some(0), size)?))
        });
        let history = [1, WEEK].map(|days| {
            let counts = self.history(summary).map(|flares| {
                total(
                    (1..=days)
                        .map(|age| flares.counts(before(summary.date, age), Some(region.number))),
                )
            });
            [0, 1, 2].map(|class| counts.map(|counts| i64::from(counts[class])))
        });
        let numbers = growth.iter().chain(history.as_flattened());
        let mut cells = summary.cells(region);
        cells.extend(numbers.map(|number| number.map(|it| it.to_string()).unwrap_or_default()));
        cells
    }
}

fn day_flares(flares: &FlareTable, summary: &Summary, date: Date) -> DayFlares {
    let regions = summary.regions.iter().map(|region| flares.counts(date, Some(region.number)));
    DayFlares { regions: regions.collect(), disk: flares.counts(date, None) }
}

fn before(date: Date, days: i64) -> Date {
    date.saturating_sub(days.days())
}
