//! One synthetic series in the making: its cadence, its size, and the random draws that its parts use.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, StandardNormal};

use crate::forecast::cycles::Cycles;

#[derive(Clone, Copy, PartialEq)]
pub enum Cadence {
    Hours,
    Days,
    Weeks,
    Months,
    Quarters,
    Years,
    Undated,
}

use Cadence::*;

/// Draws the parts of one series, and adds them up on a logarithmic scale.
pub struct Generator {
    pub rng: Xoshiro256PlusPlus,
    pub cadence: Cadence,
    pub cycles: Cycles,
    /// The number of steps in a year, or in what stands for one.
    pub year: f64,
    pub length: usize,
    /// The standard deviation of the noise, which most other sizes are in proportion to.
    pub noise: f64,
    pub level: Vec<f64>,
    pub season: Vec<f64>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        const CADENCES: [Cadence; 22] = [
            Hours, Hours, Hours, Hours, Days, Days, Days, Days, Days, Days, Weeks, Weeks, Months,
            Months, Months, Months, Quarters, Quarters, Years, Years, Undated, Undated,
        ];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let cadence = CADENCES[rng.random_range(0..CADENCES.len())];
        let (level, season, cycles) = (Vec::new(), Vec::new(), Cycles::single(1));
        let mut new =
            Self { rng, cadence, cycles, year: 1.0, length: 0, noise: 0.0, level, season };
        let (day, week) =
            (new.pick(&[24, 24, 24, 24, 24, 48, 10, 14]), new.pick(&[7, 7, 7, 7, 7, 7, 5, 6]));
        let other = new.pick(&[1, 1, 1, 1, 1, 2, 3, 6, 10, 13, 30]);
        // The cycles, the steps in a year, and the usual ranges of the length, horizon and noise.
        let (short, long, year, lengths, horizon, noise) = match cadence {
            Hours => {
                (day, day * week, (52 * day * week) as f64, (250.0, 3000.0), 7 * day, (0.004, 0.3))
            }
            Days => {
                (week, 52 * week, 52.18 * week as f64, (250.0, 3000.0), 26 * week, (0.015, 0.35))
            }
            Weeks => (52, 52, 52.18, (60.0, 700.0), 39, (0.015, 0.4)),
            Months => (12, 12, 12.0, (36.0, 300.0), 24, (0.005, 0.3)),
            Quarters => (4, 4, 4.0, (20.0, 130.0), 8, (0.004, 0.15)),
            Years => (1, 1, 1.0, (10.0, 50.0), 7, (0.004, 0.15)),
            Undated => (other, other, new.size(3.0, 50.0), (30.0, 500.0), 24, (0.003, 0.3)),
        };
        let length = if new.chance(0.15) {
            new.size(2.0 + lengths.0 / 20.0, lengths.0)
        } else {
            new.size(lengths.0, lengths.1)
        };
        let horizon = if new.chance(0.1) { 2 * horizon } else { horizon };
        new.cycles = Cycles { short, long, start_in_week: new.rng.random_range(0..long) };
        (new.year, new.length, new.noise) = (year, length as usize, new.size(noise.0, noise.1));
        new.level = vec![0.0; new.length + horizon.min(2 * new.length + 4)];
        new.season = new.level.clone();
        new
    }

    /// Whether its steps are a day or less.
    pub fn is_fast(&self) -> bool {
        matches!(self.cadence, Hours | Days)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability.min(1.0))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    /// A log-uniform number.
    pub fn size(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.rng.random())
    }

    pub fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.rng)
    }

    /// A stationary AR(1) process with a memory of so many steps.
    pub fn autoregression(&mut self, deviation: f64, memory: f64) -> Vec<f64> {
        let (steps, keep) = (self.level.len(), (-1.0 / memory).exp());
        let (mut state, shock) =
            (deviation * self.normal(), deviation * (1.0 - keep * keep).sqrt());
        let next = |_| {
            state = keep * state + shock * self.normal();
            state
        };
        (0..steps).map(next).collect()
    }
}
