//! Where level and trend are heading, and how surely: the filters' views, averaged.

use super::gains::{TRENDS, Trend};
use super::subject::Form;

/// The index of what is seen as values, and of what is seen as their logarithms.
pub const LINEAR: usize = 0;
pub const GROWTH: usize = 1;
/// No value counts as less than this share of the median, for the sake of its logarithm.
pub const FLOOR: f32 = 1e-3;
/// A line stops falling at this share of the level that it starts from.
const LOWEST_SHARE: f32 = 0.1;
/// The growth of a level that wanders widely seldom lasts. It is divided by 1 + this × wander.
const TEMPER: f32 = 50.0;
/// Wander levels off at this, so that a wild series keeps a little of its trend.
const MOST_WANDER: f32 = 0.3;

/// One bank's averaged level and slopes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub weight: f32,
    pub level: f32,
    pub slopes: [f32; TRENDS],
}

/// The parts of the squared error at any lead.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubts {
    /// What is there at any lead.
    pub noise: f32,
    /// What each step adds.
    pub shock: f32,
    /// For each kind of trend, what D, D² and ΣD² add.
    pub slopes: [[f32; 3]; TRENDS],
}

#[derive(Clone, Debug)]
pub struct Course {
    form: Form,
    lines: [Line; 2],
    doubts: Doubts,
    /// The level at the last value.
    pub level: f32,
}

/// The level some steps after the last value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    pub level: f32,
    /// The typical error of a value there.
    pub error: f32,
    /// The square of how far the level may stray by then, as a share of itself.
    pub wander: f32,
}

impl Course {
    pub fn new(form: Form, lines: [Line; 2], doubts: Doubts) -> Self {
        let course = Self { form, lines, doubts, level: 0.0 };
        Self { level: course.after([0.0; TRENDS]), ..course }
    }

    pub fn ahead(&self, steps: usize) -> Prospect {
        let (reaches, Doubts { noise, shock, slopes }) = (Trend::reaches(steps), &self.doubts);
        // ΣD² over the steps before, as the integral of a parabola through its ends.
        let from_slope = |(doubt, reach): (&[f32; 3], f32)| {
            reach
                * (doubt[0] + reach * (doubt[1] + doubt[2] * steps.saturating_sub(1) as f32 / 3.0))
        };
        let straying =
            shock * steps as f32 + slopes.iter().zip(reaches).map(from_slope).sum::<f32>();
        let wander = self.as_share(straying);
        let wander = wander / (1.0 + wander / MOST_WANDER);
        let rise = (self.after(reaches) - self.level) / (1.0 + TEMPER * wander);
        Prospect { level: self.level + rise, error: (noise + straying).sqrt(), wander }
    }

    /// A squared error as a share of the squared level, where such a share means anything.
    fn as_share(&self, squared: f32) -> f32 {
        /// A level near zero counts as this share of the median.
        const LEAST: f32 = 0.3;
        match self.form {
            Form::Multiplicative => squared,
            Form::Additive => squared / (1.0 + self.level).max(LEAST).powi(2),
            Form::Signed | Form::Intermittent => 0.0,
        }
    }

    /// The level once each kind of trend has added so many of its slopes.
    fn after(&self, reaches: [f32; TRENDS]) -> f32 {
        let [linear, growth] = self.lines.map(|line| {
            line.level
                + line.slopes.iter().zip(reaches).map(|(slope, reach)| slope * reach).sum::<f32>()
        });
        let [linear, growth] = match self.form {
            Form::Multiplicative => {
                let lowest = LOWEST_SHARE * (1.0 + self.lines[LINEAR].level) - 1.0;
                [to_logarithm(linear.max(lowest)), growth]
            }
            _ => [linear, to_linear(growth)],
        };
        self.lines[LINEAR].weight * linear + self.lines[GROWTH].weight * growth
    }
}

pub fn to_linear(logarithm: f32) -> f32 {
    /// Sums of squares must stay within an `f32`.
    const LARGEST: f32 = 30.0;
    logarithm.min(LARGEST).exp_m1()
}

pub fn to_logarithm(linear: f32) -> f32 {
    linear.max(FLOOR - 1.0).ln_1p()
}
