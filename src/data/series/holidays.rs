//! Public holidays, from the tables of the Python package `holidays`.

use std::collections::BTreeMap;
use std::io;
use std::ops::RangeInclusive;

use flate2::read::GzDecoder;
use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::{Cadence, Timeline};
use crate::Error;

/// The tables, in the form that `assets/make_holidays.py` describes.
const TABLES: &[u8] = include_bytes!("../../../assets/holidays.tsv.gz");

/// The public holidays of a country, or of one of its regions.
///
/// ```
/// let bavaria = tacit::data::series::Holidays::of_place("DE-BY")?;
/// assert!(bavaria.names().iter().any(|name| name == "Epiphany"));
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Holidays {
    names: Vec<String>,
    /// Each date with the index of its name, in ascending order.
    days: Vec<(Date, usize)>,
}

impl Holidays {
    /// Looks up a country by its ISO 3166 code, such as `US`, or a region, such as `DE-BY`.
    pub fn of_place(place: &str) -> Result<Self, Error> {
        let tables = io::read_to_string(GzDecoder::new(TABLES)).expect("the asset is text in gzip");
        let lines = || tables.lines().filter_map(|line| line.split_once('\t'));
        let code = place.trim().to_uppercase();
        let code = code.strip_prefix("UK").map_or(code.clone(), |region| format!("GB{region}"));
        let country = code.split('-').next().unwrap_or_default();
        if !lines().any(|line| line.0 == code) {
            let mut regions: Vec<&str> = lines()
                .map(|line| line.0)
                .filter(|it| it.split('-').next() == Some(country))
                .collect();
            regions.dedup();
            let choices = if regions.is_empty() {
                "a country's code, such as US, or a region's, such as DE-BY".into()
            } else {
                format!("one of {}", regions.join(", "))
            };
            return Err(Error::setting(format!(
                "there is no table of public holidays for \"{place}\""
            ))
            .advising(format!("give {choices}")));
        }
        // A region's lines follow its country's, and so replace them.
        let mut named = BTreeMap::new();
        for (name, gaps) in lines()
            .filter(|line| line.0 == country || line.0 == code)
            .filter_map(|line| line.1.split_once('\t'))
        {
            let mut day = date(1970, 1, 1);
            for gap in gaps.split(' ').filter_map(|gap| gap.parse::<i32>().ok()) {
                day = day.saturating_add(gap.days());
                named.insert(day, name);
            }
        }
        let mut holidays = Self { names: Vec::new(), days: Vec::new() };
        for (day, name) in named.into_iter().filter(|(_, name)| !name.is_empty()) {
            let index = holidays
                .names
                .iter()
                .position(|known| known == name)
                .unwrap_or(holidays.names.len());
            holidays.names.extend((index == holidays.names.len()).then(|| name.to_owned()));
            holidays.days.push((day, index));
        }
        Ok(holidays)
    }

    /// The holidays' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The years that the table covers.
    pub(crate) fn years(&self) -> RangeInclusive<i16> {
        let year = |day: Option<&(Date, usize)>| day.map_or(0, |day| day.0.year());
        year(self.days.first())..=year(self.days.last())
    }

    /// Each (step, index of a name) among the first `steps` of a timeline.
    pub(crate) fn of(&self, timeline: Timeline, steps: usize) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for &(date, name) in &self.days {
            let is_off = timeline.cadence() == Some(Cadence::Weekdays)
                && date.weekday().to_monday_zero_offset() >= 5;
            let ends =
                [date.at(0, 0, 0, 0), date.at(23, 59, 59, 0)].map(|at| timeline.step_holding(at));
            if let ([Some(first), Some(last)], false) = (ends, is_off) {
                found.extend(
                    (first.max(0)..=last.min(steps as i64 - 1)).map(|step| (step as usize, name)),
                );
            }
        }
        found
    }
}
