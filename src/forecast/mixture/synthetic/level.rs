//! The parts of a synthetic level: growth, wandering, swings, steps and dips.

use rand::RngExt;

use super::generator::{Cadence::*, Generator};

impl Generator {
    fn add_to_level(&mut self, part: impl IntoIterator<Item = f64>) {
        self.level.iter_mut().zip(part).for_each(|(level, part)| *level += part);
    }

    /// Growth, which is more often up than down: by a percentage, by an amount, or levelling off.
    pub(super) fn add_trend(&mut self) {
        let is_slow = matches!(self.cadence, Years | Quarters | Months | Undated);
        let (steps, year) = (self.level.len() as f64, self.year);
        if self.chance(if is_slow { 0.8 } else { 0.4 }) {
            let sign = if self.chance(if self.cadence == Undated { 0.55 } else { 0.8 }) {
                1.0
            } else {
                -0.6
            };
            let rate = (self.size(0.01, if is_slow { 0.16 } else { 0.4 }) / year).min(4.0 / steps);
            let (shape, life) = (self.rng.random_range(0..10), self.size(0.15, 1.5) * steps);
            let middle = self.rng.random_range(0.0..1.1) * steps;
            self.add_to_level((0..).map(f64::from).map(|t| match shape {
                0..4 => sign * rate * t,
                4..8 if sign > 0.0 => (2.0 * rate * t).ln_1p(),
                4..8 => (2.0 * rate * (steps - t)).ln_1p(),
                8 => sign * 2.0 * rate * life * (1.0 - (-t / life).exp()),
                _ => {
                    sign * (rate * steps * 3.0 / (1.0 + (8.0 * (middle - t) / life).exp())).ln_1p()
                }
            }));
        }
        if self.chance(if is_slow { 0.6 } else { 0.25 }) {
            let (size, memory) = (self.size(0.008, 0.07) / year, self.size(0.7, 8.0) * year);
            let (slopes, mut sum) = (self.autoregression(size, memory), 0.0);
            self.add_to_level(slopes.into_iter().map(|slope| {
                sum += slope;
                sum
            }));
        }
    }

    /// A level that wanders, by less at each step than the noise does where steps are short.
    pub(super) fn add_wandering(&mut self) {
        if self.chance(if self.is_fast() { 0.55 } else { 0.8 }) {
            let (low, high) = match self.cadence {
                Years => (0.5, 5.0),
                Quarters | Undated => (0.2, 5.0),
                Months => (0.07, 2.0),
                _ => (0.02, 0.6),
            };
            let step = self.noise * self.size(low, high);
            self.add_walk(step.min(0.15 / self.year.powf(0.4)));
        }
    }

    /// A random walk, whose steps may carry on from each other, and are now and then large.
    pub(super) fn add_walk(&mut self, step: f64) {
        let (momentum, mut change, mut sum) = (self.pick(&[0.0, 0.0, 0.25, 0.5]), 0.0, 0.0);
        for at in 0..self.level.len() {
            let shock = step * self.normal() * if self.chance(0.05) { 3.0 } else { 0.85 };
            change = momentum * change + (1.0 - momentum / 2.0) * shock;
            sum += change;
            self.level[at] += sum;
        }
    }

    /// Swings that die away, within a few steps or within a few cycles.
    pub(super) fn add_swings(&mut self) {
        // Their chance, their greatest size beside the noise, and the chance that they are smooth.
        let (chance, most, smooth) = match self.cadence {
            Hours => (0.75, 25.0, 0.5),
            Days => (0.75, 3.5, 0.0),
            _ => (0.35, 2.5, 0.2),
        };
        let longest =
            if self.is_fast() { 10.0 * self.cycles.short as f64 } else { 2.0 * self.year.max(3.0) };
        for memories in [(0.7, 4.0), (2.0, longest)] {
            if !self.chance(chance) {
                continue;
            }
            let size = (self.noise * self.size(0.4, most)).min(0.9);
            let memory = self.size(memories.0, memories.1);
            let mut swings = self.autoregression(size, memory);
            if self.chance(smooth) {
                // Weather and business cycles turn slowly.
                let keep = (-1.0 / self.size(1.5, memory.max(2.0))).exp();
                (1..swings.len()).for_each(|at| swings[at] += keep * (swings[at - 1] - swings[at]));
            }
            if self.chance(0.45) {
                // Bursts of attention go up only, and rain or cloud takes away only.
                let (sign, skew) = (self.pick(&[-1.0, 1.0]), self.size(0.6, 1.3));
                swings
                    .iter_mut()
                    .for_each(|it| *it = sign * (size * (*it / size * skew).exp_m1()).min(3.0));
            }
            self.add_to_level(swings);
        }
    }

    /// Steps that last. The first often falls a cycle or so before the origin: one that is younger
    /// than that is more often a dip.
    pub(super) fn add_steps(&mut self) {
        let window = self.cycles.window() as f64;
        let chance = match self.cadence {
            Hours => 0.04,
            Days => 0.38,
            _ => 0.24,
        };
        let count = if self.chance(chance) { self.size(1.0, 5.0) as usize } else { 0 };
        for nth in 0..count {
            let start = match nth == 0 && self.chance(0.65) {
                true => {
                    self.length.saturating_sub(self.size(0.7 * window + 1.0, 4.0 * window) as usize)
                }
                false => self.rng.random_range(0..self.level.len()),
            };
            let size = self.break_size();
            let recovery =
                if self.chance(0.12) { self.size(6.0, 40.0) * window } else { f64::INFINITY };
            let ramp = if self.chance(0.25) { self.size(1.0, 2.0 * window) } else { 1.0 };
            if self.chance(0.3) {
                // A break may change the season's strength as well.
                let strength = self.size(0.3, 1.5);
                self.season[start..].iter_mut().for_each(|season| *season *= strength);
            }
            for (age, level) in (0..).map(f64::from).zip(&mut self.level[start..]) {
                *level += size * ((age + 1.0) / ramp).min(1.0) * (-age / recovery).exp();
            }
        }
    }

    /// Dips and surges that pass, all of much the same size. The first often falls just before the
    /// origin. Long ones, such as lockdowns, come only where the history has shown others.
    pub(super) fn add_dips(&mut self) {
        let window = self.cycles.window() as f64;
        let count = if self.chance(0.45) { self.size(1.0, 8.0) as usize } else { 0 };
        let (longest, starts) = match count {
            ..3 => (0.8, 0..self.level.len()),
            _ => (4.0, self.length.saturating_sub(100 * window as usize)..self.length),
        };
        let usual = self.break_size();
        for nth in 0..count {
            let start = match nth == 0 && self.chance(0.7) {
                true => self.length.saturating_sub(self.size(1.5, 1.5 * longest * window) as usize),
                false => self.rng.random_range(starts.clone()),
            };
            let (size, is_sudden) = (usual * self.size(0.7, 1.4), self.chance(0.65));
            let life = self.size(1.0, if self.cadence == Hours { 2.0 } else { longest } * window);
            for (age, level) in (0..).map(f64::from).zip(&mut self.level[start..]) {
                *level +=
                    size * if is_sudden { f64::from(age < life) } else { (-age / life).exp() };
            }
        }
    }

    fn break_size(&mut self) -> f64 {
        let size = if self.chance(0.38) {
            self.size(0.4, 4.0)
        } else {
            (self.noise * self.size(2.0, 12.0)).min(1.0)
        };
        size * if self.chance(0.6) { -1.0 } else { 1.0 }
    }
}
