//! The `.tsf` files of the Monash forecasting archive: `@` lines, then one series on each line.

use std::collections::HashSet;

use jiff::civil::DateTime;

use super::{Cadence, Series, SeriesOptions, SetBuilder, Timeline};
use crate::Error;
use crate::data::{ReadOptions, Source, parse_date};

/// A file without the extension is known by a header line within this many bytes of its start.
const HEAD: usize = 8192;

pub(super) fn is_tsf(source: &Source) -> bool {
    let head = String::from_utf8_lossy(&source.bytes()[..source.bytes().len().min(HEAD)]);
    source.extension() == "tsf" || head.lines().any(|line| line.starts_with("@attribute "))
}

pub(super) fn read(
    source: &Source,
    reading: &ReadOptions,
    options: &SeriesOptions,
    builder: &mut SetBuilder,
) -> Result<(), Error> {
    let file = source.name();
    if !options.id.is_empty() || options.time.is_some() || !options.values.is_empty() {
        return Err(Error::new(file, "it has no columns to name as its id, time or value"));
    }
    let (text, notice) = source.text_in(reading.encoding.as_deref())?;
    builder.set.notices.extend(notice);
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (text.split(ending).map(str::trim).zip(1..))
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));

    let mut header = Header::default();
    loop {
        let (line, number) =
            lines.next().ok_or_else(|| Error::new(file, "it has no @data line"))?;
        if line.eq_ignore_ascii_case("@data") {
            break;
        }
        header.take(line).map_err(|message| Error::at(file, number, message))?;
    }
    builder.set.horizon = header.horizon;

    let missing: Vec<f64> = reading.missing.iter().filter_map(|it| it.parse().ok()).collect();
    let mut names = HashSet::new();
    for ((line, number), place) in lines.zip(1..) {
        let mut name = header.name(line).unwrap_or_else(|| format!("T{place}"));
        if names.contains(&name) {
            let renamed = format!("{name} (line {number})");
            builder.notice(format!("The duplicate series \"{name}\" is called \"{renamed}\"."));
            name = renamed;
        }
        let mut series = header.series(&name, line).map_err(|it| Error::at(file, number, it));
        let values = series.iter_mut().flat_map(|series| &mut series.values);
        values.filter(|value| missing.contains(value)).for_each(|value| *value = f64::NAN);
        builder.add(&name, series)?;
        names.insert(name);
    }
    Ok(())
}

#[derive(Default)]
struct Header {
    /// For each field before the values, whether it is a date.
    attributes: Vec<bool>,
    cadence: Option<Cadence>,
    horizon: Option<usize>,
}

impl Header {
    fn take(&mut self, line: &str) -> Result<(), String> {
        let line = line.to_lowercase();
        match *line.split_whitespace().collect::<Vec<_>>() {
            ["@attribute", _, kind] => self.attributes.push(kind == "date"),
            ["@frequency", name] => {
                self.cadence = Some(cadence(name).ok_or_else(|| {
                    format!("\"{name}\" is not a frequency such as daily, monthly or 10_minutes")
                })?);
            }
            ["@horizon", steps] => {
                let horizon = steps.parse().ok().filter(|&steps| steps > 0);
                self.horizon = Some(horizon.ok_or("@horizon needs a whole number above 0")?);
            }
            ["@attribute", ..] => return Err("@attribute needs a name and a type".into()),
            [tag @ ("@frequency" | "@horizon"), ..] => {
                return Err(format!("{tag} needs one value"));
            }
            _ if line.starts_with('@') => {}
            _ => return Err("a line above @data must start with @ or #".into()),
        }
        Ok(())
    }

    fn name(&self, line: &str) -> Option<String> {
        let mut fields = line.rsplit_once(':')?.0.split(':').zip(&self.attributes);
        let (name, _) = fields.find(|&(_, &is_date)| !is_date)?;
        Some(name.trim().to_owned()).filter(|name| !name.is_empty())
    }

    fn series(&self, name: &str, line: &str) -> Result<Series, String> {
        let fields: Vec<&str> = line.split(':').collect();
        let (values, attributes) = match fields.split_last() {
            Some((values, attributes)) if attributes.len() == self.attributes.len() => {
                (values, attributes)
            }
            _ => {
                let (found, needed) = (fields.len(), self.attributes.len() + 1);
                return Err(format!("{found} fields between colons, but the header has {needed}"));
            }
        };
        let date = attributes.iter().zip(&self.attributes).find(|&(_, &is_date)| is_date);
        let start = date.map(|(text, _)| start(text.trim())).transpose()?;
        let timeline = match start.zip(self.cadence) {
            Some((start, Cadence::Months(step))) if start == start.last_of_month() => {
                Timeline::dated(start, Cadence::MonthEnds(step))
            }
            Some((start, cadence)) => Timeline::dated(start, cadence),
            None => Timeline::POSITIONS,
        };
        let values = values.strip_suffix(',').unwrap_or(values).split(',').map(value);
        let values = values.collect::<Result<_, _>>()?;
        Ok(Series {
            period: self.cadence.map(Cadence::period),
            ..Series::new(name, values, timeline)
        })
    }
}

fn start(text: &str) -> Result<DateTime, String> {
    (DateTime::strptime("%Y-%m-%d %H-%M-%S", text).ok())
        .or_else(|| parse_date(text))
        .ok_or_else(|| format!("\"{text}\" is not a date such as 2024-01-31 00-00-00"))
}

fn value(text: &str) -> Result<f64, String> {
    match text.trim() {
        "?" | "" | "NA" => Ok(f64::NAN),
        text => (text.parse().ok().filter(|value: &f64| !value.is_infinite()))
            .ok_or_else(|| format!("\"{text}\" is not a number; write ? for a missing value")),
    }
}

fn cadence(name: &str) -> Option<Cadence> {
    Some(match name {
        "minutely" => Cadence::Seconds(60),
        "half_hourly" => Cadence::Seconds(1800),
        "hourly" => Cadence::HOURLY,
        "daily" => Cadence::DAILY,
        "weekly" => Cadence::WEEKLY,
        "monthly" => Cadence::Months(1),
        "quarterly" => Cadence::Months(3),
        "yearly" => Cadence::Months(12),
        _ => {
            let (count, unit) = name.split_once('_')?;
            let count = count.parse::<u16>().ok().filter(|&count| count > 0)?;
            let units = [("seconds", 1), ("minutes", 60), ("hours", 3600)];
            let (_, seconds) = units.into_iter().find(|&(name, _)| name == unit)?;
            Cadence::Seconds(i64::from(count) * seconds)
        }
    })
}
