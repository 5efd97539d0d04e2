//! Recurring days on which a series stands apart from the days round them.
//!
//! Each family of days is fitted to the daily residuals from a running median. The families that
//! explain most go first, so that a month-end peak is not split between the 30th and the 31st.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;

use super::calendar::{CalendarDay, FAMILIES};
use super::regression::robust_deviation;
use super::response::{Response, day_and_week};
use super::shrinkage::shrink;
use super::{Cause, Design, Grain, yearly};
use crate::math::{mean, median};

/// With fewer days than this, not even a monthly day has come round three times.
const LEAST_DAYS: usize = 75;
/// The level is the median of the days within this many, which outlasts the dip at Christmas.
const LEVEL_REACH: usize = 21;
/// A weekday's usual excess over the level is its median within this many weeks.
const WEEKDAY_REACH: usize = 5;
/// Fewer series than this have no common effects.
const LEAST_SERIES: usize = 4;
/// The prior standard deviation of a series' multiple of the common effects, whose mean is 1.
const LOADING_DEVIATION: f64 = 0.3;

/// A series' days, up to the end of the horizon.
pub struct Residuals {
    days: Vec<Day>,
    /// The yearly cycle's effect on each day. It is empty if there is none.
    yearly: Vec<f64>,
}

#[derive(Clone)]
struct Day {
    /// The number of days since [`Date::ZERO`].
    number: i32,
    steps: Range<usize>,
    /// It is NaN in a gap, and in the horizon.
    residual: f64,
    /// The share of a holiday's dip that falls on this day of the week.
    workday: f64,
}

/// What all series share: the calendar, and the effects on their median.
#[derive(Default)]
pub struct Common {
    /// The number of the first day of any series.
    first: i32,
    /// For each family, its recurring days, and which of them each day from the first is.
    families: Vec<(Vec<CalendarDay>, Vec<Option<usize>>)>,
    /// The effects on each day from the first.
    effects: Vec<Vec<(CalendarDay, f64)>>,
}

/// An effect on the day at an index.
type Effect = (usize, CalendarDay, f64);

impl Residuals {
    /// The days of a series, less the effects that are known already.
    pub fn new(design: &Design, response: &Response, known: &[f32]) -> Option<Self> {
        let (day, week) = day_and_week(design.cycles);
        if design.grain != Grain::Days || design.values.len() < LEAST_DAYS * day {
            return None;
        }
        let plain = |step: usize| {
            response
                .values
                .get(step)
                .map_or(f64::NAN, |value| value - known.get(step).map_or(0.0, |&it| it.into()))
        };
        // Each phase of the week loses its mean first, so that part of a day stands for all of it.
        let profile: Vec<f64> = (0..week)
            .map(|phase| mean((phase..design.values.len()).step_by(week).map(plain)))
            .collect();
        let mut days: Vec<Day> = Vec::new();
        for dates in design.dates.chunk_by(|a, b| a == b) {
            let start = days.last().map_or(0, |day| day.steps.end);
            let steps = start..start + dates.len();
            days.push(Day {
                number: (dates[0].duration_since(Date::ZERO).as_hours() / 24) as i32,
                residual: mean(steps.clone().map(|step| plain(step) - profile[step % week])),
                workday: 0.2
                    + 0.8 * mean(steps.clone().map(|step| response.workday_excess[step % week])),
                steps,
            });
        }
        let values: Vec<f64> = days.iter().map(|day| day.residual).collect();
        let yearly = if day > 1 { yearly::cycle(&values, week / day) } else { Vec::new() };
        let mut residuals = less_running_median(&values, LEVEL_REACH);
        for weekday in 0..week / day {
            let own: Vec<f64> =
                residuals.iter().copied().skip(weekday).step_by(week / day).collect();
            let places = residuals.iter_mut().skip(weekday).step_by(week / day);
            places
                .zip(less_running_median(&own, WEEKDAY_REACH))
                .for_each(|(place, own)| *place = own);
        }
        days.iter_mut().zip(residuals).for_each(|(day, residual)| day.residual = residual);
        Some(Self { days, yearly })
    }

    /// The number of steps in the history and the horizon.
    pub fn steps(&self) -> usize {
        self.days.last().map_or(0, |day| day.steps.end)
    }

    /// Calls `add` with each step's effects: a multiple of the common ones, and then its own.
    pub fn fit(mut self, common: &Common, mut add: impl FnMut(usize, Cause, f64)) {
        let shared = |day: &Day| {
            common.effects.get((day.number - common.first) as usize).map_or(&[][..], Vec::as_slice)
        };
        let total = |day: &Day| shared(day).iter().map(|effect| effect.1).sum::<f64>();
        let prior = (self.deviation() / LOADING_DEVIATION).powi(2);
        let known = self.days.iter().filter(|day| day.residual.is_finite());
        let sums = known.fold((prior, prior), |(a, b), day| {
            (a + day.residual * total(day), b + total(day).powi(2))
        });
        let loading = (sums.0 / sums.1).max(0.0);
        let mut effects = Vec::new();
        for (at, day) in self.days.iter_mut().enumerate() {
            day.residual -= loading * total(day);
            effects.extend(shared(day).iter().map(|&(name, effect)| (at, name, loading * effect)));
        }
        effects.extend(self.find(common));
        for (at, name, effect) in effects {
            self.days[at].steps.clone().for_each(|step| add(step, Cause::Day(name), effect));
        }
        for (day, &effect) in self.days.iter().zip(&self.yearly) {
            day.steps.clone().for_each(|step| add(step, Cause::TimeOfYear, effect));
        }
    }

    fn deviation(&self) -> f64 {
        robust_deviation(&Vec::from_iter(self.days.iter().map(|day| day.residual)))
    }

    /// Fits the families in turn, and takes their effects out of the residuals.
    fn find(&mut self, common: &Common) -> Vec<Effect> {
        let deviation = self.deviation();
        let gain = |family: usize| {
            let effects = self.fit_family(common, family, deviation).into_iter();
            let residuals = effects.map(|(at, _, effect)| (self.days[at].residual, effect));
            let gains =
                residuals.map(|(residual, effect)| residual.abs() - (residual - effect).abs());
            (family, gains.filter(|gain| gain.is_finite()).sum::<f64>())
        };
        let mut ranked: Vec<(usize, f64)> =
            (0..FAMILIES.len()).map(gain).filter(|it| it.1 > 0.0).collect();
        ranked.sort_by(|a, b| (a.0 > 0).cmp(&(b.0 > 0)).then(b.1.total_cmp(&a.1)));
        let mut found = Vec::new();
        for (family, _) in ranked {
            let effects = self.fit_family(common, family, deviation);
            effects.iter().for_each(|&(at, _, effect)| self.days[at].residual -= effect);
            found.extend(effects);
        }
        found
    }

    fn fit_family(&self, common: &Common, family: usize, deviation: f64) -> Vec<Effect> {
        let (names, codes) = &common.families[family];
        let code = |day: &Day| codes[(day.number - common.first) as usize];
        // The known days, sorted by code through counting.
        let known = || {
            self.days
                .iter()
                .filter(|day| day.residual.is_finite())
                .filter_map(|day| Some((code(day)?, day)))
        };
        let mut starts = vec![0; names.len() + 1];
        known().for_each(|(code, _)| starts[code] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut seen = vec![(0.0, 0.0); starts[names.len()]];
        for (code, day) in known() {
            starts[code] -= 1;
            seen[starts[code]] = (day.residual, day.workday);
        }

        let least = |code: usize| if names[code].is_feast() { 1 } else { 2 };
        let (mut fitted, mut estimates, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
        for code in (0..names.len()).filter(|&code| starts[code + 1] - starts[code] >= least(code))
        {
            let seen = &seen[starts[code]..starts[code + 1]];
            let flat = estimate(seen.iter().map(|it| (it.0, 1.0)), deviation, &mut scratch);
            let dip = (flat.0 < -deviation)
                .then(|| estimate(seen.iter().copied(), deviation, &mut scratch));
            let dip = dip.filter(|dip| dip.2 <= flat.2);
            let (size, variance, _) = dip.unwrap_or(flat);
            fitted.push((code, dip.is_some()));
            estimates.push((size, variance));
        }
        let mut sizes = vec![(0.0, false); names.len()];
        for ((code, is_dip), size) in fitted.into_iter().zip(shrink(&estimates, deviation)) {
            sizes[code] = (size, is_dip);
        }
        let effect = |(at, day): (usize, &Day)| {
            let code = code(day).filter(|&code| sizes[code].0 != 0.0)?;
            Some((at, names[code], sizes[code].0 * if sizes[code].1 { day.workday } else { 1.0 }))
        };
        self.days.iter().enumerate().filter_map(effect).collect()
    }
}

impl Common {
    pub fn new(series: &[Option<Residuals>]) -> Self {
        let ends =
            series.iter().flatten().flat_map(|it| [it.days.first(), it.days.last()]).flatten();
        let (Some(first), Some(last)) =
            (ends.clone().map(|day| day.number).min(), ends.map(|day| day.number).max())
        else {
            return Self::default();
        };
        let date = |number: i32| {
            Date::ZERO.saturating_add(jiff::SignedDuration::from_hours(24 * i64::from(number)))
        };
        let dates: Vec<Date> = (first..=last).map(date).collect();
        let families = FAMILIES.iter().map(|family| {
            let (mut names, mut codes) = (Vec::new(), BTreeMap::new());
            let code = |&date: &Date| {
                let name = family(date)?;
                Some(*codes.entry(name).or_insert_with(|| {
                    names.push(name);
                    names.len() - 1
                }))
            };
            let codes = dates.iter().map(code).collect();
            (names, codes)
        });
        let mut common = Self { first, families: families.collect(), effects: Vec::new() };
        if series.iter().flatten().count() < LEAST_SERIES {
            return common;
        }

        let mut by_day = vec![(Vec::new(), 0.0, 0.0); dates.len()];
        for day in series.iter().flatten().flat_map(|it| &it.days) {
            let (residuals, workday, count) = &mut by_day[(day.number - first) as usize];
            residuals.extend(day.residual.is_finite().then_some(day.residual));
            (*workday, *count) = (*workday + day.workday, *count + 1.0);
        }
        let typical = |(number, (mut residuals, workday, count)): (i32, (Vec<f64>, f64, f64))| {
            let residual =
                if residuals.len() < LEAST_SERIES { f64::NAN } else { median(&mut residuals) };
            Day { number, steps: 0..0, residual, workday: workday / count.max(1.0) }
        };
        let mut effects = vec![Vec::new(); dates.len()];
        for (at, name, effect) in
            (Residuals { days: (first..).zip(by_day).map(typical).collect(), yearly: Vec::new() })
                .find(&common)
        {
            effects[at].push((name, effect));
        }
        common.effects = effects;
        common
    }
}

/// A robust estimate of b in residual = b × shape, its variance, and the sum of absolute errors.
/// The variance rests on the day's own scatter and on the usual one, as in a moderated t test.
fn estimate(
    seen: impl Iterator<Item = (f64, f64)> + Clone,
    deviation: f64,
    scratch: &mut Vec<f64>,
) -> (f64, f64, f64) {
    /// The number of observations that the usual scatter counts for.
    const PRIOR_COUNT: f64 = 2.0;
    scratch.clear();
    scratch.extend(seen.clone().map(|(residual, shape)| residual / shape.max(0.1)));
    let (start, count) = (median(scratch), scratch.len() as f64);
    let scatter = mean(seen.clone().map(|(residual, shape)| (residual - start * shape).abs()));
    let limit = 2.0 * scatter.max(deviation);
    let (mut sum, mut information, mut squares) = (0.0, 0.0, 0.0);
    for (residual, shape) in seen {
        let error = (residual - start * shape).clamp(-limit, limit);
        (sum, information, squares) =
            (sum + error * shape, information + shape * shape, squares + error * error);
    }
    // One occurrence has no scatter of its own, and may be an accident.
    let usual = deviation * deviation * (1.0 + 1.0 / count);
    let variance = (PRIOR_COUNT * usual + squares) / (PRIOR_COUNT + count - 1.0) / information;
    (start + sum / information, variance, scatter)
}

/// Each value less the median of the other known values within `reach` of it.
fn less_running_median(values: &[f64], reach: usize) -> Vec<f64> {
    let known = |step: Option<usize>| values.get(step?).copied().filter(|value| value.is_finite());
    let mut window: Vec<f64> = (0..reach).filter_map(|step| known(Some(step))).collect();
    window.sort_unstable_by(f64::total_cmp);
    let residual = |step: usize| {
        if let Some(old) = known(step.checked_sub(reach + 1)) {
            window.remove(window.partition_point(|&value| value < old));
        }
        if let Some(new) = known(Some(step + reach)) {
            window.insert(window.partition_point(|&value| value < new), new);
        }
        let (Some(value), 3..) = (known(Some(step)), window.len()) else { return f64::NAN };
        let other = |rank: usize| window[rank + usize::from(window[rank] >= value)];
        value - other((window.len() - 2) / 2).midpoint(other((window.len() - 1) / 2))
    };
    (0..values.len()).map(residual).collect()
}
