//! The models of level and trend that compete to follow a series, and their Kalman gains.
//!
//! In each, y = level + noise; the level gains φ·slope and a shock; and the slope keeps φ of itself
//! and gains a shock. The gains do not depend on the data, so they are worked out once.

use std::sync::LazyLock;

/// The share of an error that the level takes up, from a fixed line to a random walk.
const RESPONSES: [f32; 8] = [0.0, 0.025, 0.07, 0.17, 0.35, 0.55, 0.8, 1.0];
/// The kinds of trend that are tried at every response. Variances are in units of the one-step noise.
const KINDS: [Trend; 6] = [
    // None.
    Trend { damping: 1.0, first_variance: 0.0, shock: 0.0, log_odds: [0.0, 0.0] },
    // A faint drift.
    Trend { damping: 0.99, first_variance: 0.08, shock: 0.0, log_odds: [0.5, 0.7] },
    // A steady slope of any size.
    Trend { damping: 1.0, first_variance: 4.0, shock: 0.0, log_odds: [0.7, -2.0] },
    // A slope that changes slowly.
    Trend { damping: 0.98, first_variance: 4.0, shock: 0.0005, log_odds: [-1.0, -2.0] },
    // One that changes within a few years' worth of months.
    Trend { damping: 0.95, first_variance: 20.0, shock: 0.015, log_odds: [-1.5, -2.5] },
    // A passing one.
    Trend { damping: 0.85, first_variance: 4.0, shock: 0.15, log_odds: [-0.7, -2.0] },
];
/// The number of curves that level off smoothly. A filter with the wrong φ must chase such a curve,
/// and so follows its noise too. These have a rung of φ each, and no shock to the level.
const CURVES: usize = 16;
/// The first rung's √(1 - φ), and the gap to the next: φ runs from 0.98 to 0.82.
const RUNGS: [f32; 2] = [0.14, 0.019];
/// A curve's first slope may be many times the noise.
const CURVE_VARIANCE: f32 = 1600.0;
/// A true φ lies between rungs, and so misses the next slope by a share of the slope itself. That is
/// a shock of this × (1 - φ), which goes with the squared gap, and it fades as the slope does.
const BETWEEN_RUNGS: f32 = 0.4;
/// A curve's lasting shock. It only keeps a spent slope from the slow, subnormal numbers.
const CURVE_SHOCK: f32 = 1e-9;
/// A random walk's log-odds over a fixed line's, before any data. Short series mostly wander.
const RESPONSE_ODDS: f32 = 1.5;
/// The gains have settled after this many observations.
const SETTLED: usize = 400;

/// The number of kinds of trend, of which the curves come last.
pub const TRENDS: usize = KINDS.len() + CURVES;
/// The number of models before the curves: each response under each of the other kinds.
pub const GENERAL: usize = RESPONSES.len() * KINDS.len();
/// The number of models.
pub const MODELS: usize = GENERAL + CURVES;
/// A number for each model.
pub type Each = [f32; MODELS];

/// One way in which a slope may behave.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    /// φ.
    pub damping: f32,
    first_variance: f32,
    /// The variance of the slope's shock.
    pub shock: f32,
    /// Its log-odds before any data: of the values themselves, and of their logarithms.
    log_odds: [f32; 2],
}

impl Trend {
    fn new(kind: usize) -> Self {
        let Some(rung) = kind.checked_sub(KINDS.len()) else { return KINDS[kind] };
        let damping = 1.0 - (RUNGS[0] + RUNGS[1] * rung as f32).powi(2);
        Self { damping, first_variance: CURVE_VARIANCE, shock: CURVE_SHOCK, log_odds: [0.0; 2] }
    }

    /// D(h) = φ + φ² + .. + φʰ for each kind: how many slopes the level gains in `steps`.
    pub fn reaches(steps: usize) -> [f32; TRENDS] {
        /// By then, a damped trend has added all that it will.
        const SPENT: usize = 1000;
        static TABLE: LazyLock<Vec<[f32; TRENDS]>> = LazyLock::new(|| {
            let next = |reaches: &[f32; TRENDS]| {
                Some(std::array::from_fn(|kind| Trend::new(kind).damping * (1.0 + reaches[kind])))
            };
            std::iter::successors(Some([0.0; TRENDS]), next).take(SPENT + 1).collect()
        });
        let mut reaches = TABLE[steps.min(SPENT)];
        for (reach, _) in reaches.iter_mut().zip(KINDS).filter(|(_, kind)| kind.damping == 1.0) {
            *reach = steps as f32;
        }
        reaches
    }
}

/// One model of the bank.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// The index of its kind of trend.
    pub kind: usize,
    response: f32,
}

impl Model {
    pub fn new(index: usize) -> Self {
        match index.checked_sub(GENERAL) {
            Some(rung) => Self { kind: KINDS.len() + rung, response: 0.0 },
            None => {
                Self { kind: index / RESPONSES.len(), response: RESPONSES[index % RESPONSES.len()] }
            }
        }
    }

    pub fn trend(self) -> Trend {
        Trend::new(self.kind)
    }

    /// The variance of the slope's shock, so many observations after the first.
    fn slope_shock(self, age: i32) -> f32 {
        let Trend { damping, shock, .. } = self.trend();
        let doubt = if self.kind < KINDS.len() { 0.0 } else { BETWEEN_RUNGS * (1.0 - damping) };
        shock + doubt * damping.powi(2 * age)
    }

    /// The variances of the noise and of the level's shock, under which the gain settles at the
    /// response and the one-step variance at 1.
    pub fn noise_and_shock(self) -> (f32, f32) {
        (1.0 - self.response, self.response * self.response)
    }

    /// Its log-odds before any data, on the values (`space` 0) or on their logarithms (1).
    pub fn log_odds(self, space: usize) -> f32 {
        self.trend().log_odds[space] + RESPONSE_ODDS * self.response
    }
}

/// Every model's gains at one observation, and how unsure it is of its state afterwards.
#[derive(Clone, Debug)]
pub struct Gains {
    pub level: Each,
    pub slope: Each,
    /// One over the standard deviation of the observation's error.
    pub precision: Each,
    /// The logarithm of that standard deviation.
    pub log_spread: Each,
    /// The variance of the level, its covariance with the slope, and the variance of the slope.
    pub covariance: [Each; 3],
}

impl Gains {
    /// The gains for each observation from the first, up to where they have settled.
    pub fn table() -> &'static [Self] {
        static TABLE: LazyLock<Vec<Gains>> = LazyLock::new(|| {
            let mut ages = 1..;
            std::iter::successors(Some(Gains::first()), |gains| Some(gains.next(ages.next()?)))
                .take(SETTLED)
                .collect()
        });
        &TABLE
    }

    /// The first observation sets the level, and has no error to judge by.
    fn first() -> Self {
        let each = |of: fn(Model) -> f32| std::array::from_fn(|index| of(Model::new(index)));
        let zero = [0.0; MODELS];
        let covariance = [
            each(|model| model.noise_and_shock().0),
            zero,
            each(|model| model.trend().first_variance),
        ];
        Self { level: [1.0; MODELS], slope: zero, precision: zero, log_spread: zero, covariance }
    }

    fn next(&self, age: i32) -> Self {
        let mut next = self.clone();
        for index in 0..MODELS {
            let model = Model::new(index);
            let ((noise, shock), phi) = (model.noise_and_shock(), model.trend().damping);
            let [level, both, slope] = [0, 1, 2].map(|part| self.covariance[part][index]);
            let level = level + 2.0 * phi * both + phi * phi * slope + shock;
            let (both, slope) =
                (phi * (both + phi * slope), phi * phi * slope + model.slope_shock(age));
            let variance = level + noise;
            (next.level[index], next.slope[index]) = (level / variance, both / variance);
            next.precision[index] = variance.sqrt().recip();
            next.log_spread[index] = variance.ln() / 2.0;
            next.covariance[0][index] = level * noise / variance;
            next.covariance[1][index] = both * noise / variance;
            next.covariance[2][index] = (slope - both * both / variance).max(0.0);
        }
        next
    }
}
