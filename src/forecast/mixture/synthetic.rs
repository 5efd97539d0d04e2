//! The synthetic series that the gate is pretrained on.
//!
//! A kind of series that the gate gets wrong is mended by adding that kind here. The numbers in
//! this file are the ranges of a prior over series, and none acts on a forecast directly.

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Poisson, StandardNormal, StudentT};

use crate::forecast::cycles::Cycles;

/// A made-up history, and what followed it.
pub struct Synthetic {
    pub cycles: Cycles,
    /// The history, and then the future. Gaps are NaN.
    pub values: Vec<f64>,
    /// The number of steps in the history.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Cadence {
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
struct Generator {
    rng: Xoshiro256PlusPlus,
    cadence: Cadence,
    cycles: Cycles,
    /// The number of steps in a year, or in what stands for one.
    year: f64,
    length: usize,
    /// The standard deviation of the noise, which most other sizes are in proportion to.
    noise: f64,
    level: Vec<f64>,
    season: Vec<f64>,
}

impl Synthetic {
    /// The series of a seed.
    pub fn new(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        // What follows the weather or a timetable comes back to its usual level.
        if !generator.chance(if generator.year > 50.0 { 0.35 } else { 0.1 }) {
            generator.add_trend();
            generator.add_random_walk();
        }
        generator.add_swings();
        generator.add_seasons();
        generator.add_breaks();
        generator.add_quiet_spells();
        generator.add_special_days();
        let mut values = generator.observe();
        generator.close_and_drop(&mut values);
        Self { cycles: generator.cycles, values, length: generator.length }
    }
}

impl Generator {
    fn new(seed: u64) -> Self {
        const CADENCES: [Cadence; 20] = [
            Hours, Hours, Hours, Hours, Days, Days, Days, Days, Days, Weeks, Weeks, Months, Months,
            Months, Months, Quarters, Quarters, Years, Years, Undated,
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

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability.min(1.0))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    /// A log-uniform number.
    fn size(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.rng.random())
    }

    fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.rng)
    }

    /// A stationary AR(1) process with a memory of so many steps.
    fn autoregression(&mut self, deviation: f64, memory: f64) -> Vec<f64> {
        let (steps, keep) = (self.level.len(), (-1.0 / memory).exp());
        let (mut state, shock) =
            (deviation * self.normal(), deviation * (1.0 - keep * keep).sqrt());
        let next = |_| {
            state = keep * state + shock * self.normal();
            state
        };
        (0..steps).map(next).collect()
    }

    fn add_to_level(&mut self, part: impl IntoIterator<Item = f64>) {
        self.level.iter_mut().zip(part).for_each(|(level, part)| *level += part);
    }

    /// Growth, which is more often up than down: by a percentage, by an amount, or levelling off.
    fn add_trend(&mut self) {
        let is_slow = matches!(self.cadence, Years | Quarters | Months | Undated);
        let (steps, year) = (self.level.len() as f64, self.year);
        if self.chance(if is_slow { 0.8 } else { 0.5 }) {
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
        if self.chance(if is_slow { 0.55 } else { 0.25 }) {
            let (size, memory) = (self.size(0.008, 0.07) / year, self.size(0.5, 8.0) * year);
            let (slopes, mut sum) = (self.autoregression(size, memory), 0.0);
            self.add_to_level(slopes.into_iter().map(|slope| {
                sum += slope;
                sum
            }));
        }
    }

    fn add_random_walk(&mut self) {
        let is_fast = matches!(self.cadence, Hours | Days);
        if self.chance(if is_fast { 0.55 } else { 0.8 }) {
            let (low, high) = match self.cadence {
                Years => (0.5, 5.0),
                Quarters | Undated => (0.2, 5.0),
                Months => (0.07, 2.0),
                _ => (0.02, 0.8),
            };
            let step = (self.noise * self.size(low, high)).min(0.15 / self.year.powf(0.4));
            let (momentum, mut change, mut sum) = (self.pick(&[0.0, 0.0, 0.25, 0.5]), 0.0, 0.0);
            for at in 0..self.level.len() {
                let shock = step * self.normal() * if self.chance(0.05) { 3.0 } else { 0.85 };
                change = momentum * change + (1.0 - momentum / 2.0) * shock;
                sum += change;
                self.level[at] += sum;
            }
        }
    }

    /// Swings that die away, within a few steps or within a few cycles.
    fn add_swings(&mut self) {
        let is_fast = matches!(self.cadence, Hours | Days);
        let longest = if is_fast { 10.0 * self.cycles.short as f64 } else { self.year.max(3.0) };
        for (chance, memories) in [(0.5, (0.7, 4.0)), (0.5, (2.0, longest))] {
            if self.chance(if is_fast { 1.5 * chance } else { 0.7 * chance }) {
                let most = if self.cadence == Hours { 8.0 } else { 2.5 };
                let size = (self.noise * self.size(0.4, most)).min(0.4);
                let memory = self.size(memories.0, memories.1);
                let mut swings = self.autoregression(size, memory);
                if self.cadence == Hours && self.chance(0.5) {
                    // Weather and other physical things are smooth from hour to hour.
                    (1..swings.len())
                        .for_each(|at| swings[at] += 0.7 * (swings[at - 1] - swings[at]));
                }
                if self.chance(0.25) {
                    // Heat waves and bursts of attention go one way only.
                    swings
                        .iter_mut()
                        .for_each(|swing| *swing = size * ((*swing / size * 0.7).exp() - 1.0));
                }
                self.add_to_level(swings);
            }
        }
    }

    /// Steps that last, and dips and surges that pass. Some fall just before the origin.
    fn add_breaks(&mut self) {
        let (steps, window) = (self.level.len(), self.cycles.window() as f64);
        for (chance, lasts) in [(0.32, true), (0.25, false)] {
            let count = if self.chance(chance) { self.size(1.0, 5.0) as usize } else { 0 };
            for _ in 0..count {
                let start = match self.chance(if lasts { 0.4 } else { 0.25 }) {
                    true => self.length.saturating_sub(self.size(1.5, 4.0 * window) as usize),
                    false => self.rng.random_range(0..steps),
                };
                let size = if self.chance(0.35) {
                    self.size(0.4, 4.0)
                } else {
                    (self.noise * self.size(2.0, 12.0)).min(1.0)
                };
                let size = size * if self.chance(0.6) { -1.0 } else { 1.0 };
                let life =
                    self.size(1.0, if self.cadence == Hours { 2.0 * window } else { 0.8 * window });
                let (is_sudden, recovery) = (self.chance(0.65), self.size(3.0, 40.0) * window);
                let (recovers, ramp) = (
                    self.chance(0.2),
                    if self.chance(0.3) { self.size(1.0, 2.0 * window) } else { 1.0 },
                );
                if lasts && self.chance(0.3) {
                    // A break may change the season's strength as well.
                    let strength = self.size(0.3, 1.5);
                    self.season[start..].iter_mut().for_each(|season| *season *= strength);
                }
                for (age, level) in (0..).map(f64::from).zip(&mut self.level[start..]) {
                    *level += size
                        * match (lasts, is_sudden) {
                            (true, _) => {
                                ((age + 1.0) / ramp).min(1.0)
                                    * if recovers { (-age / recovery).exp() } else { 1.0 }
                            }
                            (false, true) => f64::from(age < life),
                            (false, false) => (-age / life).exp(),
                        };
                }
            }
        }
    }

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
    fn cycle(&mut self, period: f64, size: f64, decays: (f64, f64)) -> Vec<f64> {
        let (points, decay) = (period.round() as usize, self.rng.random_range(decays.0..decays.1));
        let shapes = [(); 3].map(|()| self.shape(points, decay));
        let drift = if self.chance(if period > 100.0 { 0.5 } else { 0.75 }) {
            self.size(0.04, 0.4)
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

    fn add_seasons(&mut self) {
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
                self.add_cycle(0.75, year, (least, 0.5), (0.7, 2.8));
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

    fn day_of_week(&self, step: usize) -> usize {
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
    fn add_quiet_spells(&mut self) {
        if !matches!(self.cadence, Hours | Days) || !self.chance(0.4) {
            return;
        }
        let Cycles { short, long, start_in_week } = self.cycles;
        let (day, week) = if self.cadence == Hours { (short, long) } else { (1, short) };
        let (usual, rate) = (self.season.clone(), self.size(0.004, 0.04));
        for start in (day - start_in_week % day..usual.len()).step_by(day) {
            if self.chance(rate) {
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
    fn add_special_days(&mut self) {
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
        if self.chance(0.35) {
            let (rate, size) =
                (self.size(0.004, 0.12), (self.noise * self.size(2.0, 10.0)).min(1.3));
            let (upward, echo) =
                (self.pick(&[0.0, 0.5, 1.0, 1.0]), self.pick(&[0.0, 0.0, 0.3, 0.6]));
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

    /// Adds noise, and makes the sum multiplicative, additive, signed or a count.
    fn observe(&mut self) -> Vec<f64> {
        let tails =
            StudentT::new(self.size(3.0, 30.0)).expect("the degrees of freedom are positive");
        let volatility = if self.chance(0.3) { self.size(0.1, 0.5) } else { 0.0 };
        let memory = self.size(1.0, 20.0) * self.cycles.window() as f64;
        let mut volatility = self.autoregression(volatility, memory);
        let period = if self.cadence == Hours { self.cycles.short as f64 } else { self.year };
        if period >= 4.0 && self.chance(0.3) {
            // Some hours of the day, and some times of year, are less predictable than others.
            let size = self.size(0.15, 0.6);
            volatility
                .iter_mut()
                .zip(self.cycle(period, size, (1.5, 3.0)))
                .for_each(|(it, part)| *it += part);
        }
        let form = self.rng.random_range(0..100);
        let now = self.level[self.length - 1];
        let rate = if form < 86 { self.size(2.0, 200.0) } else { self.size(0.03, 3.0) };
        let (lump, offset) = (self.pick(&[1.0, 1.0, 2.0, 5.0, 30.0]), self.normal() * 0.5);
        let mut values = Vec::with_capacity(self.level.len());
        for (step, volatility) in volatility.into_iter().enumerate() {
            let noise =
                (self.noise * volatility.exp() * tails.sample(&mut self.rng)).clamp(-3.0, 3.0);
            let (level, season) = ((self.level[step] - now).clamp(-9.0, 9.0), self.season[step]);
            values.push(match form {
                0..54 => (level + season + noise).exp(),
                54..62 => ((level + season).exp() + 0.7 * noise).abs(),
                62..70 => (level.exp() + 0.6 * (season + noise)).max(0.0),
                70..78 => level + season + noise + offset,
                78..86 => self.poisson(rate * (level + season + 0.5 * noise).exp()),
                _ => {
                    let orders =
                        self.poisson(rate * (2.0 * level.min(1.5) + 0.5 * season + noise).exp());
                    (orders * self.size(1.0, lump)).round()
                }
            });
        }
        values
    }

    fn poisson(&mut self, rate: f64) -> f64 {
        Poisson::new(rate).map_or(0.0, |poisson| poisson.sample(&mut self.rng))
    }

    /// Closed hours, days and seasons, outages, a late launch or an end, and gaps.
    fn close_and_drop(&mut self, values: &mut [f64]) {
        let Cycles { short, start_in_week, .. } = self.cycles;
        let is_fast = matches!(self.cadence, Hours | Days);
        let shut_days =
            if is_fast && self.chance(0.15) { self.pick(&[5, 5, 6]) } else { usize::MAX };
        let has_shut_phases = self.chance(if self.cadence == Hours { 0.25 } else { 0.02 });
        let shut_phases =
            if has_shut_phases { self.rng.random_range(0..=short * 3 / 5) } else { 0 };
        let outages = if self.chance(0.08) { self.size(0.005, 0.4) } else { 0.0 };
        let gaps = if self.chance(0.15) { self.size(0.005, 0.2) } else { 0.0 };
        let launch = if self.chance(0.04) { self.rng.random_range(0..self.length) } else { 0 };
        let end =
            if self.chance(0.015) { self.rng.random_range(0..values.len()) } else { usize::MAX };
        let is_signed = values.iter().any(|&value| value < 0.0);
        for (step, value) in values.iter_mut().enumerate() {
            let is_shut =
                self.day_of_week(step) >= shut_days || (step + start_in_week) % short < shut_phases;
            if !is_signed && (is_shut || !(launch..end).contains(&step) || self.chance(outages)) {
                *value = 0.0;
            }
            if step > 0 && self.chance(gaps) {
                *value = f64::NAN;
            }
        }
    }
}
