//! The synthetic series that the gate is pretrained on.
//!
//! A kind of series that the gate gets wrong is mended by adding that kind here. The numbers in
//! these files are the ranges of a prior over series, and none acts on a forecast directly.

mod generator;
mod level;
mod observation;
mod season;

use generator::{Cadence::*, Generator};

use crate::forecast::cycles::Cycles;

/// A made-up history, and what followed it.
pub struct Synthetic {
    pub cycles: Cycles,
    /// The history, and then the future. Gaps are NaN.
    pub values: Vec<f64>,
    /// The number of steps in the history.
    pub length: usize,
}

impl Synthetic {
    /// The series of a seed.
    pub fn new(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        if generator.chance(0.08) {
            // A price, a rate or a balance: a random walk with next to no noise, and no season.
            generator.add_trend();
            generator.add_walk(generator.noise.min(0.15 / generator.year.powf(0.4)));
            generator.noise *= generator.size(0.03, 0.3);
        } else {
            // What follows the weather or a timetable comes back to its usual level.
            let is_stationary = match generator.cadence {
                Hours => 0.65,
                Days | Weeks => 0.38,
                _ => 0.1,
            };
            if !generator.chance(is_stationary) {
                generator.add_trend();
                generator.add_wandering();
            }
            generator.add_swings();
            generator.add_seasons();
            generator.add_steps();
            generator.add_dips();
            generator.add_quiet_spells();
            generator.add_special_days();
        }
        let mut values = generator.observe();
        generator.close_and_drop(&mut values);
        Self { cycles: generator.cycles, values, length: generator.length }
    }
}
