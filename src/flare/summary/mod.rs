//! The reader for NOAA's daily Solar Region Summary.
//!
//! Only the date and the first section, "Regions with Sunspots", are read. Every line of that
//! section is a region or an error, so none is dropped silently.

mod row;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use jiff::civil::Date;

use super::region::{Region, full_number};
use crate::Error;
use crate::Finding;
use crate::data::{Source, Table, fold};

/// The busiest days on record had some 30 regions.
const MAX_REGIONS: usize = 1000;
/// A report's title or first section starts within this many bytes of the top.
const HEAD_BYTES: usize = 4096;

/// The sunspot regions of one day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The name of its source.
    pub name: String,
    /// The day of issue, which is the day that a forecast is for.
    pub date: Date,
    /// The regions with sunspots, in the report's order.
    pub regions: Vec<Region>,
    /// What the report leaves out, for the user to see.
    pub notices: Vec<Finding>,
}

impl Summary {
    /// The columns that a report gives a model.
    pub const COLUMNS: [&str; 11] = [
        "date",
        "region",
        "zurich",
        "spot_size",
        "distribution",
        "magnetic_type",
        "area",
        "extent",
        "spots",
        "longitude",
        "latitude",
    ];

    /// Whether a file looks like a summary, sound or not.
    pub(crate) fn is_in(source: &Source) -> bool {
        let head = source.bytes()[..source.bytes().len().min(HEAD_BYTES)].to_vec();
        let is_sign = |line: String| {
            opens_regions(&line) || line.starts_with("joint usaf/noaa solar region summary")
        };
        Source::new("", head).text().split(['\n', '\r']).map(fold).any(is_sign)
    }

    /// Reads a summary, or several that follow one another in one file.
    pub fn read(source: &Source) -> Result<Vec<Self>, Error> {
        let text = source.text().replace("\r\r\n", "\n").replace("\r\n", "\n");
        let mut lines = text.split(['\n', '\r']).zip(1..).peekable();
        let (mut summaries, mut date) = (Vec::new(), None);
        while let Some((line, number)) = lines.next() {
            let folded = fold(line);
            date = issue_date(&folded).or(date);
            if !opens_regions(&folded) {
                continue;
            }
            let undated = "no date comes before the regions; a line such as \":Issued: 2024 Mar 14\" gives it";
            let date = date.take().ok_or_else(|| Error::at(source.name(), number, undated))?;
            let section =
                std::iter::from_fn(|| lines.next_if(|(line, _)| !closes_regions(&fold(line))));
            let mut summary = Self::from_section(source.name(), date, number, section)?;
            if !lines.peek().is_some_and(|(line, _)| opens_later_section(&fold(line))) {
                let notice = "the report ends inside its list of regions, so some may be missing.";
                summary.notices.push(Finding::new(notice).located(source.name(), None));
            }
            summaries.push(summary);
        }
        let message =
            "it is not a Solar Region Summary: there is no line \"I. Regions with Sunspots\"";
        if summaries.is_empty() { Err(Error::new(source.name(), message)) } else { Ok(summaries) }
    }

    /// The regions as a table of [`COLUMNS`](Self::COLUMNS).
    pub fn table(&self) -> Table {
        let rows = self.regions.iter().map(|region| (region.line, self.cells(region)));
        Table::from_rows(&self.name, &Self::COLUMNS, rows)
    }

    /// One region's cell in each of the [`COLUMNS`](Self::COLUMNS).
    pub(super) fn cells(&self, region: &Region) -> Vec<String> {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let mut cells = vec![self.date.to_string(), region.number.to_string()];
        cells.extend([0, 1, 2].map(|place| cell(region.class.map(|class| class.letters()[place]))));
        cells.push(cell(region.magnetic_type.as_ref()));
        cells.extend([region.area, region.extent, region.spots].map(cell));
        cells.push(cell(region.location.map(|at| at.longitude)));
        cells.push(cell(region.location.map(|at| at.latitude)));
        cells
    }

    fn from_section<'a>(
        name: &str,
        date: Date,
        heading: usize,
        section: impl Iterator<Item = (&'a str, usize)>,
    ) -> Result<Self, Error> {
        let mut summary =
            Self { name: name.to_owned(), date, regions: Vec::new(), notices: Vec::new() };
        let (mut numbers, mut says_none) = (HashSet::new(), false);
        for (text, line) in section {
            let folded = fold(text);
            says_none |= folded == "none";
            if folded.is_empty()
                || folded == "none"
                || folded.starts_with("nmbr")
                || folded.starts_with('#')
            {
                continue;
            }
            let fault = |message| Error::at(name, line, message);
            let region = row::read(text).map_err(fault)?;
            let number = full_number(region.number, date);
            if !numbers.insert(number) {
                return Err(fault(format!(
                    "region {number} is listed twice; remove one of its rows"
                )));
            }
            if numbers.len() > MAX_REGIONS {
                return Err(fault(format!(
                    "the report is over the limit of {MAX_REGIONS} regions"
                )));
            }
            let gaps = region.gaps().join(", ");
            if !gaps.is_empty() {
                summary.notices.push(
                    Finding::new(format!("region {number} is forecast without its {gaps}."))
                        .located(name, Some(line)),
                );
            }
            summary.regions.push(Region { number, line, ..region });
        }
        match summary.regions.is_empty() && !says_none {
            true => Err(Error::at(
                name,
                heading,
                "the list has neither a region nor the word None; fetch the report again",
            )),
            false => Ok(summary),
        }
    }
}

fn opens_regions(folded: &str) -> bool {
    folded
        .strip_prefix("i.")
        .is_some_and(|title| title.trim_start().starts_with("regions with sunspots"))
}

fn opens_later_section(folded: &str) -> bool {
    ["ia.", "ii.", "iii."].iter().any(|numeral| folded.starts_with(numeral))
}

/// The next section ends the list, and so does the next report.
fn closes_regions(folded: &str) -> bool {
    opens_later_section(folded) || folded.starts_with(":product:")
}

/// The date in `:Issued: 2024 Mar 14 0030 UTC` or `SRS Number 74 Issued at 0030Z on 14 Mar 2024`.
fn issue_date(folded: &str) -> Option<Date> {
    let words: Vec<&str> = folded.split(' ').collect();
    let ([":issued:", year, month, day, ..] | ["srs", .., "on", day, month, year]) = words[..]
    else {
        return None;
    };
    let date = Date::strptime("%Y %b %d", format!("{year} {} {day}", month.get(..3)?));
    date.ok().filter(|_| year.len() == "yyyy".len())
}
