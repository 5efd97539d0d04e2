//! What is wrong with a problem, and what its user should know about it.

use super::Problem;
use crate::data::series::Series;
use crate::wording::brief;
use crate::{Error, Finding, Method, Setting};

/// So many series are named when their known inputs run out.
const FAULTS_NAMED: usize = 2;

impl Problem {
    pub(super) fn check(&self) -> Result<(), Error> {
        if let (Some(min), Some(max)) = (self.params.min, self.params.max)
            && min >= max
        {
            return Err(Error::setting(format!(
                "the least value, {min}, is not below the greatest, {max}"
            )));
        }
        let mut faults = Vec::new();
        for (at, series) in self.set.series.iter().enumerate() {
            let is_dated = series.timeline.cadence().is_some();
            if is_dated && series.timeline.moment(self.end(at) - 1).is_none() {
                let message =
                    format!("the forecast of \"{}\" would run past the year 9999", series.name);
                return Err(Error::input(message).advising("shorten the horizon"));
            }
            if faults.len() < FAULTS_NAMED
                && self.params.method == Method::Default
                && self.lengths[at] > 0
            {
                faults.extend(self.unknown_input(at, series));
            }
        }
        Error::unless_empty(faults)
    }

    /// The first step of a series' horizon that lacks a known input. A hidden step may lack one, as
    /// any step of the history may.
    fn unknown_input(&self, at: usize, series: &Series) -> Option<Finding> {
        let lacking = |step: usize| {
            let lacks = |input: &Vec<f64>| input.get(step).is_none_or(|value| value.is_nan());
            Some((step, series.inputs.iter().position(lacks)?))
        };
        let (step, input) =
            self.targets(at).filter(|&step| step >= series.values.len()).find_map(lacking)?;
        let (input, date) = (&self.set.inputs[input].column, series.timeline.stamp(step));
        let given = self.targets(at).take_while(|&target| target < step).count();
        let fault =
            Finding::new(format!("\"{input}\" has no value for \"{}\" at {date}", series.name));
        let fault = fault.advising("give it in a row with a blank outcome");
        Some(match given {
            0 => fault
                .offering(Setting::WhatIf, format!("{input}=+0"), "to keep the latest")
                .offering(Setting::Holdout, "true", "to test on the last rows"),
            _ => fault.offering(Setting::Horizon, given, "to stop before it"),
        })
    }

    /// What the readers skipped or assumed, and what else bears on the forecast.
    pub fn notices(&self) -> Vec<Finding> {
        let events = self.params.events.iter().flat_map(|events| events.notices());
        let mut notices: Vec<Finding> =
            self.set.notices.iter().chain(events).chain(&self.repairs).cloned().collect();
        let name = |series: usize| &self.set.series[series].name;
        let mut notice = |found: Option<String>| notices.extend(found.map(Finding::new));
        let find = |test: &dyn Fn(usize) -> bool| (0..self.count()).find(|&series| test(series));

        let is_empty = |&series: &usize| self.history(series).observed().next().is_none();
        let empty: Vec<usize> = (0..self.count()).filter(is_empty).collect();
        notice(empty.first().map(|&first| {
            format!(
                "Left out {} series with no value before the hidden steps, such as \"{}\".",
                empty.len(),
                name(first)
            )
        }));
        notice(find(&|series| self.openings[series].share() < 1.0).map(|series| {
            let unit = self.history(series).timeline.unit();
            format!("Some {unit}s of the week never have a row. They count as closed, and are not forecast.")
        }));
        let is_outside = |series: usize| {
            let (low, high) = self.bounds(series);
            self.history(series).observed().any(|value| value < low || value > high)
        };
        notice(find(&is_outside).map(|series| {
            format!(
                "\"{}\" has values outside the bounds that its forecast is held to.",
                name(series)
            )
        }));
        if let Some(&first) = self.floored.keys().next() {
            let count = self.floored.len();
            let notice = format!(
                "Values below zero are taken for returns and count as 0, in {count} series such as \"{}\".",
                name(first)
            );
            notices.push(Finding::new(notice).asking(Setting::Min, "below zero to keep them"));
        }
        if self.params.method == Method::Default {
            notices.extend(self.uncovered_years().map(Finding::new));
            notices.extend(
                (0..self.set.inputs.len())
                    .filter_map(|input| self.extrapolation(input))
                    .map(Finding::new),
            );
        } else if !self.set.inputs.is_empty() {
            notices.push(Finding::new("The paper's method makes no use of known inputs."));
        }
        notices
    }

    fn uncovered_years(&self) -> Option<String> {
        let years = self.params.holidays.as_ref()?.years();
        let Series { timeline, .. } = self.set.series.first()?;
        let Some((first, last)) = timeline.moment(0).zip(timeline.moment(self.end(0) - 1)) else {
            return Some("The series have no dates, so public holidays have no effect.".into());
        };
        (!years.contains(&first.year()) || !years.contains(&last.year())).then(|| {
            format!("Public holidays are known only from {} to {}.", years.start(), years.end())
        })
    }

    /// A notice if an input is to go well beyond what it has been in its own series. Effects are
    /// measured within each series, so that another's prices are higher says nothing of them.
    fn extrapolation(&self, input: usize) -> Option<String> {
        /// The share of the history's range by which an input may leave it without remark.
        const MARGIN: f64 = 0.1;
        let outside = |(at, series): (usize, &Series)| {
            let values = &series.inputs[input];
            let past = values[..self.lengths[at]].iter();
            let (low, high) = past.fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
            let margin = Some(MARGIN * (high - low)).filter(|&margin| margin > 0.0)?;
            let mut planned = self.targets(at).filter_map(|step| Some((step, *values.get(step)?)));
            let (step, value) = planned.find(|it| it.1 < low - margin || it.1 > high + margin)?;
            let [value, low, high] = [value, low, high].map(brief);
            let (name, date) = (&series.name, series.timeline.stamp(step));
            Some(format!(
                "{value} for \"{name}\" at {date}, but has only been from {low} to {high}"
            ))
        };
        let mut all = self.set.series.iter().enumerate().filter_map(outside);
        let (name, first) = (&self.set.inputs[input].name, all.next()?);
        let others = Some(all.count()).filter(|&more| more > 0);
        let others = others.map(|more| format!(", as it is in {more} more series"));
        Some(format!(
            "\"{name}\" is {first}. Its effect there is a guess{}.",
            others.unwrap_or_default()
        ))
    }
}
