//! From a synthetic level and season to what is recorded: noise, counts, closures and gaps.

use rand::RngExt;
use rand_distr::{Distribution, Poisson, StudentT};

use super::generator::{Cadence::*, Generator};
use crate::forecast::cycles::Cycles;

impl Generator {
    /// Adds noise, and makes the sum multiplicative, additive, signed or a count.
    pub(super) fn observe(&mut self) -> Vec<f64> {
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
        let skew = self.chance(0.3).then(|| self.size(0.3, 1.2) * self.pick(&[-1.0, 1.0]));
        let form = self.rng.random_range(0..100);
        let now = self.level[self.length - 1];
        let rate = if form < 86 { self.size(2.0, 200.0) } else { self.size(0.03, 3.0) };
        let (lump, offset) = (self.pick(&[1.0, 1.0, 2.0, 5.0, 30.0]), self.normal() * 0.5);
        let mut values = Vec::with_capacity(self.level.len());
        for (step, volatility) in volatility.into_iter().enumerate() {
            let shock = match skew {
                Some(skew) => (skew * self.normal()).exp_m1() / skew,
                None => tails.sample(&mut self.rng),
            };
            let noise = (self.noise * volatility.exp() * shock).clamp(-3.0, 3.0);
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
    pub(super) fn close_and_drop(&mut self, values: &mut [f64]) {
        let Cycles { short, start_in_week, .. } = self.cycles;
        let shut_days =
            if self.is_fast() && self.chance(0.15) { self.pick(&[5, 5, 6]) } else { usize::MAX };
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
