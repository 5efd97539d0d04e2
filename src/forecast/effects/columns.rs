//! The columns of the regression: known inputs, events, holidays, and the calendar of weeks and months.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;

use super::calendar::{CalendarDay, easter};
use super::response::{Response, day_and_week};
use super::{Cause, Contrast, Design, Grain};
use crate::math::{mean, quantile, variance};

/// The quantiles of an input at which its effect may bend.
const KNOTS: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 0.95];
/// A bend needs this many rows beyond its knot. With fewer, one odd row can turn the effect round.
const ROWS_PER_BEND: usize = 8;
/// A series with fewer rows than this beyond a knot bends there as the other series do.
const ROWS_PER_OWN_BEND: usize = 30;
/// The series whose inputs set the knots, spread evenly over the set.
const SAMPLED_SERIES: usize = 200;
/// An input counts as no further outside the range of its history than this share of that range.
const EXTRAPOLATION: f64 = 0.5;

/// Which of a cause's columns this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Linear,
    /// The input's excess over a knot.
    Hinge(usize),
    /// The same two for the input's running mean over some hours, as a building is slow to warm.
    Lagged,
    LaggedHinge(usize),
    /// An indicator times the step's excess over the quietest day of the week.
    OnWorkdays,
}

/// What identifies a column across series.
pub type Key = (Cause, Term);

/// One column, over the history and the horizon.
pub struct Column {
    pub key: Key,
    pub values: Vec<f64>,
    /// Whether the series has too few rows for it to have a coefficient of its own.
    pub is_shared: bool,
}

impl Column {
    fn new(key: Key, values: Vec<f64>) -> Self {
        Self { key, values, is_shared: false }
    }
}

/// How each known input becomes columns. It is the same for every series, so that they can pool.
pub struct Encoding(Vec<InputEncoding>);

struct InputEncoding {
    /// Whether it stays well above zero, as a price does. Its coefficient is then an elasticity.
    is_logarithmic: bool,
    /// The least and the greatest value that count.
    limits: (f64, f64),
    /// The standard deviation, after any logarithm.
    deviation: f64,
    knots: Vec<f64>,
    /// Its two values, if it has no others.
    levels: Option<(f64, f64)>,
}

impl InputEncoding {
    fn new(histories: &[&[f64]]) -> Self {
        let known =
            |history: &[f64]| Vec::from_iter(history.iter().copied().filter(|x| x.is_finite()));
        let is_clear_of_zero = |history: &&[f64]| {
            let floor = mean(history.iter().copied()).max(0.0) / 5.0;
            known(history).iter().all(|&value| value > floor)
        };
        let sampled = histories.iter().step_by(histories.len().div_ceil(SAMPLED_SERIES).max(1));
        let mut sample: Vec<f64> = sampled.flat_map(|history| known(history)).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let all = histories.iter().flat_map(|history| history.iter().copied());
        let (low, high) = all.clone().fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        let levels =
            all.clone().all(|x| x == low || x == high || x.is_nan()).then_some((low, high));
        let is_logarithmic = levels.is_none() && histories.iter().all(is_clear_of_zero);
        let margin = EXTRAPOLATION * (high - low).max(0.0);
        let least =
            if is_logarithmic { (low - margin).max(EXTRAPOLATION * low) } else { low - margin };
        let mut encoding = Self {
            is_logarithmic,
            limits: (least, high + margin),
            deviation: 1.0,
            knots: Vec::new(),
            levels,
        };
        let deviation = variance(all.map(|x| encoding.encode(x))).sqrt();
        encoding.deviation = if deviation > 0.0 { deviation } else { 1.0 };
        let knots = KNOTS.iter().map(|&level| quantile(&sample, level));
        let fewer = |knot: f64| {
            let below = sample.partition_point(|&it| it < knot);
            below.min(sample.len() - sample.partition_point(|&it| it <= knot))
        };
        let inner = knots.filter(|&knot| fewer(knot) >= ROWS_PER_BEND);
        encoding.knots = inner.map(|knot| encoding.encode(knot)).collect();
        encoding.knots.dedup();
        encoding
    }

    fn encode(&self, value: f64) -> f64 {
        let value =
            if value.is_nan() { value } else { value.max(self.limits.0).min(self.limits.1) };
        (if self.is_logarithmic { value.ln() } else { value }) / self.deviation
    }

    /// A term's value for an encoded input. Hinges in the lower half face down, so that the linear
    /// term is the slope in the middle.
    fn term(&self, term: Term, encoded: f64) -> f64 {
        match term {
            Term::Hinge(knot) | Term::LaggedHinge(knot) if 2 * knot + 1 < self.knots.len() => {
                (self.knots[knot] - encoded).max(0.0)
            }
            Term::Hinge(knot) | Term::LaggedHinge(knot) => (encoded - self.knots[knot]).max(0.0),
            _ => encoded,
        }
    }
}

impl Encoding {
    pub fn new<'a>(count: usize, design: impl Fn(usize) -> Design<'a>) -> Self {
        let inputs = if count > 0 { design(0).inputs.len() } else { 0 };
        let mut histories = vec![Vec::new(); inputs];
        for design in (0..count).filter(|_| inputs > 0).map(design) {
            for (histories, input) in histories.iter_mut().zip(design.inputs) {
                histories.push(&input[..design.values.len()]);
            }
        }
        Self(histories.iter().map(|histories| InputEncoding::new(histories)).collect())
    }

    /// A series' columns.
    pub fn columns(&self, design: &Design, response: &Response) -> Vec<Column> {
        let mut indicators: BTreeMap<Cause, Vec<f64>> = BTreeMap::new();
        for (step, cause) in occasions(design).chain(feasts(design)) {
            let general = matches!(cause, Cause::Holiday(_)).then_some(Cause::AnyHoliday);
            for cause in general.into_iter().chain([cause]) {
                indicators.entry(cause).or_insert_with(|| vec![0.0; design.steps])[step] = 1.0;
            }
        }
        let mut columns = trading_days(design);
        for (at, (encoding, input)) in self.0.iter().zip(&design.inputs).enumerate() {
            let input = filled(input, design.steps);
            if let Some((low, high)) = encoding.levels {
                let share = |x: &f64| if high > low { (x - low) / (high - low) } else { 0.0 };
                let shares =
                    input.iter().map(|x| share(x).clamp(-EXTRAPOLATION, 1.0 + EXTRAPOLATION));
                if input.iter().any(|x| x.is_finite()) {
                    indicators.insert(Cause::Input(at), shares.collect());
                }
            } else {
                columns.extend(encoding.columns(Cause::Input(at), &input, design));
            }
        }
        for (cause, values) in indicators {
            let excess = response.workday_excess.iter().cycle();
            let on_workdays: Vec<f64> = values.iter().zip(excess).map(|(a, b)| a * b).collect();
            columns.push(Column::new((cause, Term::Linear), values));
            if !on_workdays.is_empty() {
                columns.push(Column::new((cause, Term::OnWorkdays), on_workdays));
            }
        }
        columns
    }

    /// The effect of each indicator, and of each number on either side of its median.
    pub fn contrasts(
        &self,
        design: &Design,
        columns: &[Column],
        coefficients: &[f64],
    ) -> Vec<Contrast> {
        let mut contrasts = Vec::new();
        let terms =
            |cause: Cause| columns.iter().zip(coefficients).filter(move |it| it.0.key.0 == cause);
        for Column { key: (cause, _), values, .. } in
            columns.iter().filter(|it| it.key.1 == Term::Linear)
        {
            let levels = match *cause {
                Cause::Input(at) => self.0[at].levels,
                Cause::Event(_) | Cause::Holiday(_) => Some((0.0, 1.0)),
                _ => continue,
            };
            if let Some((from, to)) = levels {
                let general = matches!(cause, Cause::Holiday(_)).then_some(Cause::AnyHoliday);
                let at = |step: usize| {
                    let terms = general.into_iter().chain([*cause]).flat_map(terms);
                    terms.map(|(column, coefficient)| coefficient * column.values[step]).sum()
                };
                // A holiday that the history has not seen has no measured effect.
                let steps = if general.is_some() { design.values.len() } else { values.len() };
                let effect = mean((0..steps).filter(|&step| values[step] == 1.0).map(at));
                contrasts.extend(effect.is_finite().then_some(Contrast {
                    cause: *cause,
                    from,
                    to,
                    effect,
                }));
            } else if let Cause::Input(input) = *cause {
                let mut known = design.inputs[input][..design.values.len()].to_vec();
                known.retain(|value| value.is_finite());
                known.sort_unstable_by(f64::total_cmp);
                let at = |value: f64| -> f64 {
                    let (encoding, terms) = (&self.0[input], terms(*cause));
                    terms
                        .map(|(it, coefficient)| {
                            coefficient * encoding.term(it.key.1, encoding.encode(value))
                        })
                        .sum()
                };
                let [low, from, high] = [0.05, 0.5, 0.95].map(|level| quantile(&known, level));
                let ends = [low, high].into_iter().filter(|&to| to.is_finite() && to != from);
                contrasts.extend(ends.map(|to| Contrast {
                    cause: *cause,
                    from,
                    to,
                    effect: at(to) - at(from),
                }));
            }
        }
        contrasts
    }
}

impl InputEncoding {
    /// A number's columns, each less its mean over the history.
    fn columns(&self, cause: Cause, input: &[f64], design: &Design) -> Vec<Column> {
        let mut encoded: Vec<f64> = input.iter().map(|&value| self.encode(value)).collect();
        let mut columns = Vec::new();
        let mut add = |encoded: &[f64], linear: Term, hinge: fn(usize) -> Term| {
            for term in [linear].into_iter().chain((0..self.knots.len()).map(hinge)) {
                let past = || encoded[..design.values.len()].iter().map(|&x| self.term(term, x));
                let centre = mean(past());
                let values = encoded.iter().map(|&x| self.term(term, x) - centre).collect();
                let is_shared =
                    term != linear && past().filter(|&it| it > 0.0).count() < ROWS_PER_OWN_BEND;
                let column = Column { key: (cause, term), values, is_shared };
                columns.extend(centre.is_finite().then_some(column));
            }
        };
        add(&encoded, Term::Linear, Term::Hinge);
        if design.grain == Grain::Days {
            let keep = (-1.0 / (0.5 * day_and_week(design.cycles).0 as f64).max(1.5)).exp();
            (1..encoded.len()).for_each(|at| encoded[at] += keep * (encoded[at - 1] - encoded[at]));
            add(&encoded, Term::Lagged, Term::LaggedHinge);
        }
        columns
    }
}

/// An input with each gap filled by the value before it, or at the start by the first value.
fn filled(input: &[f64], steps: usize) -> Vec<f64> {
    let mut latest = input.iter().copied().find(|value| value.is_finite()).unwrap_or(f64::NAN);
    let fill = |&value: &f64| {
        latest = if value.is_finite() { value } else { latest };
        latest
    };
    input.iter().chain([f64::NAN].iter().cycle()).take(steps).map(fill).collect()
}

/// The events and holidays. Among months, a holiday that keeps to one month cannot be told from the
/// season, and is left to it.
fn occasions(design: &Design) -> impl Iterator<Item = (usize, Cause)> {
    let month = |step: usize| design.dates.get(step).map(|date| date.month());
    design.occasions.iter().copied().filter(move |&(step, cause)| {
        design.grain != Grain::Months
            || !matches!(cause, Cause::Holiday(_))
            || design.occasions.iter().any(|it| it.1 == cause && month(it.0) != month(step))
    })
}

/// The weeks or months that hold Easter, and the weeks round Christmas, which move among the
/// phases of the year.
fn feasts(design: &Design) -> Vec<(usize, Cause)> {
    let (Some(first), Some(last)) = (design.dates.first(), design.dates.last()) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    // The last week may reach into the next year.
    for year in first.year()..=(last.year() + 1).min(Date::MAX.year()) {
        let near_easter = |offset: i8| {
            Some((easter(year).checked_add(offset.days()).ok()?, CalendarDay::Easter(offset)))
        };
        let fixed = |(month, day)| {
            Some((Date::new(year, month, day).ok()?, CalendarDay::Date { month, day }))
        };
        let days: Vec<(Date, CalendarDay)> = match design.grain {
            Grain::Weeks => [-2, 5]
                .map(near_easter)
                .into_iter()
                .chain([(12, 18), (12, 25), (1, 1)].map(fixed))
                .flatten()
                .collect(),
            Grain::Months => near_easter(-2).into_iter().collect(),
            _ => return found,
        };
        for (date, day) in days {
            let holds = |step: &usize| match (design.grain, design.dates[*step]) {
                (Grain::Months, start) => start.first_of_month() == date.first_of_month(),
                (_, start) => (0..7 * 24).contains(&date.duration_since(start).as_hours()),
            };
            let next = design.dates.partition_point(|&start| start <= date);
            let near = next.saturating_sub(1)..(next + 1).min(design.dates.len());
            found.extend(near.filter(holds).map(|step| (step, Cause::Day(day))));
        }
    }
    found
}

/// For months: the weekdays beyond the usual five in seven, the Fridays and Saturdays beyond two in
/// seven, and a leap day.
fn trading_days(design: &Design) -> Vec<Column> {
    if design.grain != Grain::Months {
        return Vec::new();
    }
    let counts = |date: &Date| {
        let (first, days) =
            (date.first_of_month().weekday().to_monday_zero_offset(), date.days_in_month());
        let extra = (first..first + days - 28).map(|day| day % 7);
        let excess = |range: std::ops::Range<i8>| {
            extra
                .clone()
                .map(|day| f64::from(range.contains(&day)) - range.len() as f64 / 7.0)
                .sum()
        };
        [excess(0..5), excess(4..6), f64::from(days == 29)]
    };
    let counts: Vec<[f64; 3]> = design.dates.iter().map(counts).collect();
    let column = |at: usize| {
        Column::new((Cause::TradingDays, Term::Hinge(at)), counts.iter().map(|it| it[at]).collect())
    };
    (0..3).map(column).collect()
}
