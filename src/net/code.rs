//! How one column's values become the activations of input units.

use serde::{Deserialize, Serialize};

use super::engine::{Knot, Patterns};
use crate::explain::{Input, InputKind};
use crate::math::{mean, quantile, variance};

/// A number's ramps run between its quantiles, of which there are this many.
const RAMPS: usize = 16;
/// A small table gets fewer, with at least this many rows on each.
const ROWS_PER_RAMP: usize = 8;
/// So does a wide one, with about this many for each row over all of its inputs.
const RAMPS_PER_ROW: usize = 2;
/// How far each rises, beside a z-score's 1. Lower ramps favour a smooth effect.
const RAMP_HEIGHT: f32 = 0.6;
/// A column's scale grows with this power of the rarity of its uncommon values.
const RARITY: f64 = 0.25;
/// A z-score stops here, so that one wild value cannot swamp a prediction.
const MAX_SCORE: f64 = 5.0;

/// One column's coding, fitted to the training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// No unit: the column was screened out of a wide table.
    Unused,
    /// The paper's: the level's index in binary, high bit first. `gap` stands in for a gap.
    Bits { width: usize, gap: usize },
    /// `(value - zero) / step`, within ±[`MAX_SCORE`]. `gap` stands in for a gap.
    Scaled { zero: f64, step: f64, gap: f64 },
    /// The unit of each level, and last of a gap. One without a unit acts as the average level.
    OneHot { units: Vec<Option<usize>> },
    /// The two knots around the value share it. Gaps, if training had any, have one more unit.
    /// `change_points` are the knots at the top of a sharp step.
    Knots {
        knots: Vec<f64>,
        #[serde(rename = "cliffs")]
        change_points: Vec<f64>,
        mean: f64,
        deviation: f64,
        gaps: bool,
    },
}

/// The mean and standard deviation of some values. The deviation is never zero.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let values = values.iter().copied();
    let (mean, variance) = (mean(values.clone()), variance(values));
    (if mean.is_nan() { 0.0 } else { mean }, if variance > 0.0 { variance.sqrt() } else { 1.0 })
}

/// The least of some values and the distance to the greatest, which is never zero.
pub fn low_and_range(values: &[f64]) -> (f64, f64) {
    let end = |pick| values.iter().copied().reduce(pick).unwrap_or(0.0);
    let (low, high) = (end(f64::min as fn(f64, f64) -> f64), end(f64::max));
    (low, if high > low { high - low } else { 1.0 })
}

impl Code {
    /// The paper's coding of a column with these training values.
    pub fn paper(input: &Input, values: Vec<f64>) -> Self {
        let InputKind::Levels { levels, .. } = &input.kind else {
            let values = present(values);
            let (zero, step) = low_and_range(&values);
            return Self::Scaled { zero, step, gap: mean_and_deviation(&values).0 };
        };
        let counts = level_counts(levels.len(), &values);
        let commonest = (0..levels.len()).max_by_key(|&level| counts[level]).unwrap_or(0);
        let gap = if counts[levels.len()] > 0 { levels.len() } else { commonest };
        let last = gap.max(levels.len().saturating_sub(1));
        Self::Bits { width: last.max(1).ilog2() as usize + 1, gap }
    }

    /// The linear model's coding.
    pub fn linear(input: &Input, values: Vec<f64>) -> Self {
        if let InputKind::Levels { levels, ordered } = &input.kind {
            return Self::one_hot(levels.len(), *ordered, &values);
        }
        let (zero, step) = centre_and_scale(&present(values));
        Self::Scaled { zero, step, gap: zero }
    }

    /// The default method's coding of one of so many `inputs`. For a number,
    /// `change_points` gives the two ends of each sharp step.
    pub fn ramps(
        input: &Input,
        values: Vec<f64>,
        inputs: usize,
        change_points: impl FnOnce() -> Vec<[f64; 2]>,
    ) -> Self {
        if let InputKind::Levels { levels, ordered } = &input.kind {
            return Self::one_hot(levels.len(), *ordered, &values);
        }
        let gaps = values.iter().any(|value| value.is_nan());
        let values = present(values);
        let (mean, deviation) = centre_and_scale(&values);
        let quantiles = quantiles(
            &values,
            (values.len() / ROWS_PER_RAMP.max(inputs / RAMPS_PER_ROW)).clamp(2, RAMPS),
        );
        let reach = [-MAX_SCORE, MAX_SCORE].map(|score| mean + score * deviation);
        let change_points = change_points();
        let mut knots: Vec<f64> = quantiles.chain(reach).chain(change_points.concat()).collect();
        knots.sort_by(f64::total_cmp);
        knots.dedup();
        Self::Knots {
            knots,
            change_points: change_points.iter().map(|ends| ends[1]).collect(),
            mean,
            deviation,
            gaps,
        }
    }

    /// A coding in which any weights give a continuous effect, straight in each of so many pieces.
    pub fn piecewise(input: &Input, values: Vec<f64>, pieces: usize) -> Self {
        match &input.kind {
            InputKind::Levels { levels, ordered } => Self::one_hot(levels.len(), *ordered, &values),
            InputKind::Number { .. } => Self::knots_at_quantiles(values, pieces),
        }
    }

    /// The same for a number.
    pub fn knots_at_quantiles(values: Vec<f64>, pieces: usize) -> Self {
        let (gaps, values) = (values.iter().any(|value| value.is_nan()), present(values));
        let ((mean, deviation), mut knots) =
            (centre_and_scale(&values), Vec::from_iter(quantiles(&values, pieces)));
        knots.dedup();
        Self::Knots { knots, change_points: Vec::new(), mean, deviation, gaps }
    }

    /// A unit for each level that occurs. An absent level with an order borrows its neighbour's.
    fn one_hot(levels: usize, ordered: bool, values: &[f64]) -> Self {
        let mut next = 0..;
        let unit = |count: usize| if count > 0 { next.next() } else { None };
        let mut units: Vec<_> = level_counts(levels, values).into_iter().map(unit).collect();
        if ordered {
            let own = units[..levels].to_vec();
            for (level, unit) in units[..levels].iter_mut().enumerate() {
                let present = (0..levels).filter(|&other| own[other].is_some());
                *unit = present.min_by_key(|other| other.abs_diff(level)).and_then(|at| own[at]);
            }
        }
        Self::OneHot { units }
    }

    /// The number of its units.
    pub fn width(&self) -> usize {
        match self {
            Self::Bits { width, .. } => *width,
            Self::Unused => 0,
            Self::Scaled { .. } => 1,
            Self::OneHot { units } => units.iter().flatten().max().map_or(0, |last| last + 1),
            Self::Knots { knots, gaps, .. } => knots.len() + usize::from(*gaps),
        }
    }

    /// Sets its units, which begin at `start`, in the pattern that is being built.
    pub fn encode(&self, value: f64, start: usize, pattern: &mut Patterns) {
        match *self {
            Self::Unused => {}
            Self::Bits { width, gap } => {
                let index = if value.is_nan() { gap } else { value as usize };
                for bit in 0..width {
                    pattern.set(start + bit, (index >> (width - 1 - bit) & 1) as f32);
                }
            }
            Self::Scaled { zero, step, gap } => {
                let value = if value.is_nan() { gap } else { value };
                pattern.set(start, ((value - zero) / step).clamp(-MAX_SCORE, MAX_SCORE) as f32);
            }
            Self::OneHot { ref units } => {
                let unit = if value.is_nan() { units.last() } else { units.get(value as usize) };
                if let Some(Some(unit)) = unit {
                    pattern.set(start + unit, 1.0);
                }
            }
            Self::Knots { ref knots, gaps, .. } if value.is_nan() => {
                pattern.set(start + knots.len(), f32::from(gaps));
            }
            Self::Knots { ref knots, .. } => match knots.partition_point(|&knot| knot <= value) {
                0 => pattern.set(start, 1.0),
                above if above == knots.len() => pattern.set(start + above - 1, 1.0),
                above => {
                    let rise = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
                    // Rounded like this, the two shares sum to exactly one.
                    let rest = 1.0 - rise as f32;
                    pattern.set(start + above - 1, rest);
                    pattern.set(start + above, 1.0 - rest);
                }
            },
        }
    }

    /// The numbers between which its units change in a straight line, and beyond which they stay.
    pub fn breakpoints(&self) -> Vec<f64> {
        match self {
            Self::Scaled { zero, step, .. } => {
                vec![zero - MAX_SCORE * step, zero + MAX_SCORE * step]
            }
            Self::Knots { knots, .. } => knots.clone(),
            Self::Unused | Self::Bits { .. } | Self::OneHot { .. } => Vec::new(),
        }
    }

    /// A number's knots, as learning needs them.
    pub fn knots(&self) -> Vec<Knot> {
        let Self::Knots { knots, change_points, mean, deviation, .. } = self else {
            return Vec::new();
        };
        let knot = |(at, value): (usize, &f64)| Knot {
            score: ((value - mean) / deviation).clamp(-MAX_SCORE, MAX_SCORE) as f32,
            height: match at {
                0 => 0.0,
                _ if change_points.contains(value) => 1.0,
                _ => RAMP_HEIGHT,
            },
        };
        knots.iter().enumerate().map(knot).collect()
    }

    /// What each of its units stands for.
    pub fn labels(&self, input: &Input) -> Vec<Label> {
        match (self, &input.kind) {
            (&Self::Bits { width, .. }, _) if width > 1 => (1..=width).map(Label::Bit).collect(),
            (Self::OneHot { units }, InputKind::Levels { levels, .. }) => {
                let mut labels = vec![Label::Gap; self.width()];
                for (level, unit) in levels.iter().zip(units) {
                    match unit.map(|unit| &mut labels[unit]) {
                        Some(Label::Level(names)) => *names = format!("{names}/{level}"),
                        Some(label) => *label = Label::Level(level.clone()),
                        None => {}
                    }
                }
                labels
            }
            (Self::Knots { knots, gaps, .. }, &InputKind::Number { low, high }) => {
                let label = |&knot: &f64| match knot {
                    _ if knot < low => Label::Below,
                    _ if knot > high => Label::Above,
                    _ => Label::Knot(knot),
                };
                knots.iter().map(label).chain(gaps.then_some(Label::Gap)).collect()
            }
            _ => vec![Label::Whole; self.width()],
        }
    }

    /// Whether this could be a coding of `input`. A stored one is checked before it is used.
    pub fn fits(&self, input: &Input) -> bool {
        match (self, &input.kind) {
            (Self::Bits { width, .. }, InputKind::Levels { .. }) => (1..32).contains(width),
            (Self::OneHot { units }, InputKind::Levels { levels, .. }) => {
                units.len() == levels.len() + 1
                    && units.iter().flatten().all(|&at| at < units.len())
            }
            (Self::Unused, _) => true,
            (_, InputKind::Number { .. }) => self.fits_a_number(),
            _ => false,
        }
    }

    /// Whether this could be a coding of a number.
    pub fn fits_a_number(&self) -> bool {
        match self {
            Self::Scaled { step, .. } => *step > 0.0,
            Self::Knots { knots, .. } => !knots.is_empty() && knots.is_sorted_by(|a, b| a < b),
            _ => false,
        }
    }
}

/// What an input unit stands for, within its column.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// The whole column.
    Whole,
    /// One bit of the level's index, counted from 1 at the high end.
    Bit(usize),
    /// One level.
    Level(String),
    /// Numbers near this one.
    Knot(f64),
    /// Numbers under the least in training.
    Below,
    /// Numbers over the greatest in training.
    Above,
    /// A missing value.
    Gap,
}

/// The mean of sorted values, and their standard deviation, made larger where few differ from the
/// commonest. A column that is non-zero once in 200 rows would otherwise have a z-score of 14 there.
fn centre_and_scale(sorted: &[f64]) -> (f64, f64) {
    let (mean, deviation) = mean_and_deviation(sorted);
    let commonest = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).max().unwrap_or(0);
    let others = (sorted.len() - commonest + 1) as f64 / sorted.len().max(1) as f64;
    (mean, deviation / others.powf(RARITY))
}

/// The ends of so many pieces with equal shares of the sorted values. Each inner end lies between
/// two values, so that a model does not repeat any one row's.
fn quantiles(sorted: &[f64], pieces: usize) -> impl Iterator<Item = f64> {
    let last = sorted.len().saturating_sub(1).max(1);
    let share = move |end: usize| {
        if end == 0 { 0.0 } else { ((end * last / pieces) as f64 + 0.5) / last as f64 }
    };
    (0..=pieces).map(move |end| quantile(sorted, share(end))).filter(|end| !end.is_nan())
}

/// The values that are not missing, from the least.
fn present(mut values: Vec<f64>) -> Vec<f64> {
    values.retain(|value| !value.is_nan());
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// How often each level occurs, and last how often a gap does.
fn level_counts(levels: usize, values: &[f64]) -> Vec<usize> {
    let mut counts = vec![0; levels + 1];
    for &value in values {
        counts[if value.is_nan() { levels } else { value as usize }] += 1;
    }
    counts
}
