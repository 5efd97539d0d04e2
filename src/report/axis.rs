//! Axes, and their round ticks.

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, ToSpan};

use super::text;

const SECONDS_PER_DAY: f64 = 86_400.0;
const DAY_ZERO: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// Where a moment lies on a [`Scale::Dates`] axis: days since 1970.
pub fn day_number(moment: DateTime) -> f64 {
    moment.duration_since(DAY_ZERO).as_secs_f64() / SECONDS_PER_DAY
}

fn moment(day_number: f64) -> DateTime {
    DAY_ZERO
        .saturating_add(SignedDuration::from_secs((day_number * SECONDS_PER_DAY).round() as i64))
}

/// What an axis's numbers are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Any quantity.
    #[default]
    Linear,
    /// A count, such as epochs: ticks fall on whole numbers.
    Whole,
    /// [`day_number`]s: ticks fall on round dates.
    Dates,
}

/// One axis of a plot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// What its numbers are.
    pub scale: Scale,
    /// Its lower end, if that is not to follow the data.
    pub low: Option<f64>,
    /// Its upper end, if that is not to follow the data.
    pub high: Option<f64>,
    /// The names of 0, 1, 2.., if its numbers stand for categories.
    pub levels: Vec<String>,
}

/// The range that an axis shows, and its labelled ticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Ticks {
    /// The lower end. It is finite, and below `high`.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Each tick's place and label, in ascending order.
    pub labels: Vec<(f64, String)>,
}

impl Ticks {
    /// How far along the axis `value` lies: 0 at the lower end, 1 at the upper.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

impl Axis {
    /// An axis of quantities that fits the data.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// An axis of whole numbers.
    pub fn whole(label: impl Into<String>) -> Self {
        Self { scale: Scale::Whole, ..Self::new(label) }
    }

    /// An axis of [`day_number`]s.
    pub fn dates(label: impl Into<String>) -> Self {
        Self { scale: Scale::Dates, ..Self::new(label) }
    }

    /// Fixes the lower end.
    pub fn from(self, low: f64) -> Self {
        Self { low: Some(low), ..self }
    }

    /// Fixes the upper end.
    pub fn to(self, high: f64) -> Self {
        Self { high: Some(high), ..self }
    }

    /// One value, as a cursor shows it.
    pub fn format(&self, value: f64) -> String {
        if let Some(level) = self.levels.get(value.round() as usize) {
            return level.clone();
        }
        match self.scale {
            Scale::Dates if value.fract() == 0.0 => moment(value).date().to_string(),
            Scale::Dates => moment(value).strftime("%Y-%m-%d %H:%M").to_string(),
            Scale::Linear | Scale::Whole => text::brief(value),
        }
    }

    /// A range that holds `values`, in at most about `most` steps. Whatever the values and the
    /// fixed ends are, NaN and reversed too, the range is finite and not empty.
    pub fn ticks(&self, values: impl Iterator<Item = f64>, most: usize) -> Ticks {
        /// Beyond this, differences overflow.
        const FAR: f64 = 1e300;
        let sane = |value: &f64| value.abs() < FAR;
        let (least, greatest) =
            values.filter(sane).fold((FAR, -FAR), |(a, b), v| (a.min(v), b.max(v)));
        let (least, greatest) = if least > greatest { (0.0, 1.0) } else { (least, greatest) };
        let (fixed_low, fixed_high) = (self.low.filter(sane), self.high.filter(sane));
        let mut low = fixed_low.unwrap_or(least);
        let mut high = fixed_high.unwrap_or(greatest).max(low);
        if high - low <= low.abs().max(1e-290) * 1e-9 {
            let margin = if self.scale == Scale::Linear && low.abs() > 1e-9 {
                low.abs() / 10.0
            } else {
                1.0f64.max(low.abs() * 1e-6)
            };
            (low, high) = (if fixed_low.is_some() { low } else { low - margin }, high + margin);
        }
        let rough = (high - low) / most.max(1) as f64;
        if self.scale == Scale::Dates {
            return Ticks { low, high, labels: date_labels(low, high, rough) };
        }
        if !self.levels.is_empty() {
            // A few levels are all named, and many are ticked as numbers are.
            let every = match self.levels.len() {
                few if few <= 3 * most => 1,
                many => many.div_ceil(most.max(1)),
            };
            let levels = self.levels.iter().enumerate().step_by(every);
            let labels = levels.map(|(at, level)| (at as f64, text::cut(level, 10).into_owned()));
            return Ticks { low, high, labels: labels.collect() };
        }
        let step = round_step(if self.scale == Scale::Whole { rough.max(1.0) } else { rough });
        if self.scale == Scale::Linear {
            low = if fixed_low.is_some() { low } else { (low / step).floor() * step };
            high = if fixed_high.is_some() { high } else { (high / step).ceil() * step };
        }
        let multiples = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
        let labels = multiples.map(|n| n as f64 * step).map(|at| (at, number_label(at, step)));
        Ticks { low, high, labels: labels.collect() }
    }
}

/// The least of 1, 2, 5, 10, 20.. or their tenths that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|n| n * power >= rough * (1.0 - 1e-9)).unwrap_or(10.0) * power
}

fn number_label(value: f64, step: f64) -> String {
    let unit = [(1e9, "B"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(size, _)| step >= size / 2.0 && step >= 1e3);
    match unit {
        Some(_) if value == 0.0 => "0".into(),
        Some((size, suffix)) if step < 1e12 => {
            format!("{}{suffix}", text::fixed(value / size, usize::from(step < size)))
        }
        _ if !(1e-6..1e12).contains(&step) => format!("{value:.1e}"),
        _ => text::fixed(value, (-step.log10().floor()).max(0.0) as usize),
    }
}

fn date_labels(low: f64, high: f64, rough_days: f64) -> Vec<(f64, String)> {
    let start = moment(low);
    let (midnight, new_year) = (start.start_of_day(), start.first_of_year().start_of_day());
    let at_least =
        |steps: &[i64], days: f64| steps.iter().copied().find(|&n| n as f64 * days >= rough_days);
    let (first, step, format) = if let Some(hours) = at_least(&[1, 3, 6, 12], 1.0 / 24.0) {
        (midnight, hours.hours(), "%a %H:%M")
    } else if let Some(days) = at_least(&[1, 2, 7, 14], 1.0) {
        let monday =
            midnight.saturating_sub(i64::from(start.weekday().to_monday_zero_offset()).days());
        (monday, days.days(), "%-d %b")
    } else if let Some(months) = at_least(&[1, 2, 3, 6], 30.4) {
        (new_year, months.months(), "%b %Y")
    } else {
        let years = round_step((rough_days / 365.25).clamp(1.0, 5000.0)) as i64;
        (new_year.saturating_sub((i64::from(start.year()) % years).years()), years.years(), "%Y")
    };
    let ticks = first.series(step).map(|tick| (day_number(tick), tick));
    let shown = ticks.skip_while(|&(at, _)| at < low).take_while(|&(at, _)| at <= high);
    shown.map(|(at, tick)| (at, tick.strftime(format).to_string())).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(axis: &Axis, values: [f64; 2], most: usize) -> Vec<String> {
        axis.ticks(values.into_iter(), most).labels.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&Axis::new(""), [0.03, 0.27], 3), ["0.0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(&Axis::new(""), [300.0, 5800.0], 3), ["0", "2k", "4k", "6k"]);
        assert_eq!(labels(&Axis::whole(""), [0.0, 2.0], 10), ["0", "1", "2"]);
        let days = [date(2015, 11, 20), date(2016, 8, 3)].map(|day| day_number(day.into()));
        assert_eq!(labels(&Axis::dates(""), days, 3), ["Jan 2016", "Apr 2016", "Jul 2016"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn any_input_gives_a_finite_range_and_few_ticks(
            values in prop::collection::vec(prop::num::f64::ANY, 0..3),
            ends in prop::array::uniform2(prop::option::of(prop::num::f64::ANY)),
            scale in prop::sample::select(vec![Scale::Linear, Scale::Whole, Scale::Dates]),
        ) {
            let axis = Axis { scale, low: ends[0], high: ends[1], ..Axis::default() };
            let ticks = axis.ticks(values.into_iter(), 5);
            prop_assert!(ticks.low < ticks.high && (ticks.high - ticks.low).is_finite());
            prop_assert!(ticks.labels.len() <= 8);
        }
    }
}
