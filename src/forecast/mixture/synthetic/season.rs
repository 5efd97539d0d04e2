//! The parts of a synthetic calendar: cycles, weekends, holidays and special days.

use std::f64::consts::TAU;

use rand::RngExt;

use super::generator::{Cadence::*, Generator};
use crate::forecast::cycles::Cycles;

impl Generator {
    /// One cycle of a random shape with a standard deviation of 1, from smooth to jagged.
    fn shape(&mut self, points: usize, decay: f64) -> Vec<f64> {
        let mut shape = vec![0.0; points];
        for harmonic in 1..=(points / 2).min(26) {
            let size = self.normal().hypot(self.normal()) / (harmonic as f64).powf(decay);
            let (phase, turn) =
                (self.rng.random_range(0.0..TAU), TAU * harmonic as f64 / points as f64);
            // Chebyshev's recurrence gives each cosine from the two before it.
            let (twice, mut now, mut next) = (2.0 * turn.cos(), phase.cos(), (phase + turn).cos());
            for y in &mut shape {
                *y += size * now;
                (now, next) = (next, twice * next - now);
            }
        }
        let deviation = (shape.iter().map(|y| y * y).sum::<f64>() / points as f64).sqrt();
        shape.into_iter().map(|y| y / deviation.max(1e-9)).collect()
    }

    /// A cycle of a period that need not be whole, whose shape and size may drift.
    pub(super) fn cycle(&mut self, period: f64, size: f64, decays: (f64, f64)) -> Vec<f64> {
        let (points, decay) = (period.round() as usize, self.rng.random_range(decays.0..decays.1));
        let shapes = [(); 3].map(|()| self.shape(points, decay));
        let drift = if self.chance(if period > 100.0 { 0.5 } else { 0.75 }) {
            self.size(0.04, if self.is_fast() { 0.2 } else { 0.35 })
        } else {
            0.0
        };
        let (memory, turns) =
            (period * self.size(2.0, 40.0), (self.level.len() as f64 / period) as usize + 2);
        // The weights move once a cycle, and evenly within it.
        let weights = [(); 3].map(|()| {
            let (keep, mut state) = ((-period / memory).exp(), drift * self.normal());
            let next = |_| {
                state = keep * state + drift * (1.0 - keep * keep).sqrt() * self.normal();
                state
            };
            (0..turns).map(next).collect::<Vec<f64>>()
        });
        let value = |step: usize| {
            let turns = step as f64 / period;
            let (turn, within) = (turns as usize, turns.fract());
            let phase = (within * points as f64).round() as usize % points;
            let part = |at: usize| {
                (weights[at][turn] * (1.0 - within) + weights[at][turn + 1] * within)
                    * shapes[at][phase]
            };
            size * (shapes[0][phase] + part(0) + 0.7 * (part(1) + part(2)))
        };
        (0..self.level.len()).map(value).collect()
    }

    fn add_cycle(&mut self, chance: f64, period: f64, sizes: (f64, f64), decays: (f64, f64)) {
        if period >= 2.0 && self.chance(chance) {
            let size = self.size(sizes.0, sizes.1);
            let cycle = self.cycle(period, size, decays);
            self.season.iter_mut().zip(cycle).for_each(|(season, part)| *season += part);
        }
    }

    pub(super) fn add_seasons(&mut self) {
        let (short, long, year) = (self.cycles.short as f64, self.cycles.long as f64, self.year);
        let least = (0.5 * self.noise).max(0.015);
        match self.cadence {
            Hours => {
                self.add_cycle(0.93, short, (2.0 * least, 1.2), (0.8, 2.5));
                if self.chance(0.3) {
                    // Sunshine makes the day's swing larger or smaller.
                    let (size, memory) = (self.size(0.05, 0.4), self.size(0.5, 4.0) * short);
                    let strength = self.autoregression(size, memory);
                    self.season
                        .iter_mut()
                        .zip(strength)
                        .for_each(|(season, it)| *season *= (1.0 + it).max(0.0));
                }
                if self.chance(0.7) {
                    self.add_weekends();
                }
                self.add_cycle(0.4, long, (0.01, 0.15), (0.3, 1.5));
                self.add_cycle(0.1, 30.44 * short, (0.01, 0.1), (0.5, 1.5));
            }
            Days => {
                self.add_cycle(0.6, short, (least, 0.5), (0.0, 1.5));
                if self.chance(0.4) {
                    self.add_weekends();
                }
                if self.chance(0.15) {
                    // The weekly pattern is stronger at one time of year.
                    let strength = self.cycle(year, 0.6, (1.0, 2.0));
                    self.season
                        .iter_mut()
                        .zip(strength)
                        .for_each(|(season, it)| *season *= (1.0 + it).max(0.0));
                }
                self.add_cycle(0.85, year, (least, 0.5), (0.6, 2.8));
                self.add_cycle(0.1, year / 12.0, (0.01, 0.1), (0.5, 1.5));
            }
            Weeks => {
                self.add_cycle(0.7, year, (least, 0.4), (0.4, 2.2));
                self.add_cycle(0.1, year / 12.0, (0.01, 0.1), (0.5, 1.5));
            }
            Months | Quarters => self.add_cycle(0.75, year, (least, 0.5), (0.0, 1.8)),
            Years | Undated => self.add_cycle(0.9, short, (least, 0.6), (0.0, 2.0)),
        }
    }

    pub(super) fn day_of_week(&self, step: usize) -> usize {
        let Cycles { short, long, start_in_week } = self.cycles;
        if self.cadence == Hours { (step + start_in_week) % long / short } else { step % short }
    }

    /// Another level at weekends, and another shape of day.
    fn add_weekends(&mut self) {
        let (size, shift) = (self.size(0.03, 0.6), self.size(0.05, 1.0) * (self.normal() - 0.7));
        let size = if self.cadence == Hours { size } else { 0.0 };
        let shape = self.cycle(self.cycles.short as f64, size, (0.8, 2.0));
        let saturday = self.rng.random_range(0.5..1.0);
        for (step, change) in shape.into_iter().enumerate() {
            let share = [0.0, 0.0, 0.0, 0.0, 0.0, saturday, 1.0][self.day_of_week(step)];
            self.season[step] += share * (shift + change);
        }
    }

    /// Holidays and holiday weeks, in which working days come to look like the last day of the week.
    pub(super) fn add_quiet_spells(&mut self) {
        if !self.is_fast() || !self.chance(0.8) {
            return;
        }
        let Cycles { short, long, start_in_week } = self.cycles;
        let (day, week) = if self.cadence == Hours { (short, long) } else { (1, short) };
        let (usual, rate) = (self.season.clone(), self.size(0.004, 0.04));
        for start in (day - start_in_week % day..usual.len()).step_by(day) {
            let is_latest = (start..start + 2 * day).contains(&(self.length - 1));
            if self.chance(if is_latest { rate.max(0.15) } else { rate }) {
                let days = if self.chance(0.6) { 1 } else { self.size(3.0, 30.0) as usize };
                let share = self.rng.random_range(0.4..1.1);
                for step in (start..usual.len()).take(days * day) {
                    let quiet = step + week - day * (1 + self.day_of_week(step));
                    self.season[step] = usual[step]
                        + share * (usual.get(quiet).unwrap_or(&usual[step]) - usual[step]);
                }
            }
        }
    }

    /// Holidays, promotions and faults: at the same time each year, or at random.
    pub(super) fn add_special_days(&mut self) {
        let day = if self.cadence == Hours { self.cycles.short } else { 1 };
        if matches!(self.cadence, Days | Weeks | Months) && self.chance(0.3) {
            let year = if self.chance(0.5) { self.year } else { self.cycles.long as f64 };
            for _ in 0..self.size(1.0, 2.0 + year.sqrt() / 2.0) as usize {
                let (phase, size) =
                    (self.rng.random_range(0.0..year), self.size(0.1, 0.8) * self.normal());
                let span = if self.cadence == Days { self.size(1.0, 14.0) as usize } else { 1 };
                for turn in 0..=(self.level.len() as f64 / year) as usize {
                    let (start, size) =
                        ((phase + turn as f64 * year) as usize, size * (1.0 + 0.2 * self.normal()));
                    self.season.iter_mut().skip(start).take(span).for_each(|y| *y += size);
                }
            }
        }
        if self.chance(if self.is_fast() { 0.5 } else { 0.35 }) {
            let (rate, size) =
                (self.size(0.004, 0.12), (self.noise * self.size(2.0, 18.0)).min(2.0));
            let (upward, echo) =
                (self.pick(&[0.0, 0.5, 1.0, 1.0]), self.pick(&[0.0, 0.0, 0.3, 0.6, 0.8]));
            let mut spike = 0.0;
            for start in (0..self.level.len()).step_by(day) {
                spike *= echo;
                if self.chance(rate) {
                    spike +=
                        size * self.size(0.5, 2.0) * if self.chance(upward) { 1.0 } else { -1.0 };
                }
                self.level.iter_mut().skip(start).take(day).for_each(|y| *y += spike);
            }
        }
    }
}
