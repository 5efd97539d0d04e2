//! The four ways that a yes-or-no forecast can turn out, and the scores made from them.

use std::ops::Add;

/// Counts of forecasts against outcomes. A score whose denominator is zero is NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Said yes, and it happened.
    pub hits: usize,
    /// Said no, and it happened.
    pub misses: usize,
    /// Said yes, and it did not happen.
    pub false_alarms: usize,
    /// Said no, and it did not happen.
    pub correct_noes: usize,
}

impl Confusion {
    /// How often it happened.
    pub fn events(self) -> usize {
        self.hits + self.misses
    }

    /// How often it did not happen.
    pub fn non_events(self) -> usize {
        self.false_alarms + self.correct_noes
    }

    /// P(hit): the share of events that were forecast. Also called recall.
    pub fn hit_rate(self) -> f64 {
        self.hits as f64 / self.events() as f64
    }

    /// P(false alarm): the share of non-events that were forecast as events.
    pub fn false_alarm_rate(self) -> f64 {
        self.false_alarms as f64 / self.non_events() as f64
    }

    /// The share of alarms that were false.
    pub fn false_alarm_ratio(self) -> f64 {
        1.0 - self.precision()
    }

    /// The share of alarms that were right.
    pub fn precision(self) -> f64 {
        self.hits as f64 / (self.hits + self.false_alarms) as f64
    }

    /// The true skill statistic.
    pub fn tss(self) -> f64 {
        self.hit_rate() - self.false_alarm_rate()
    }

    /// The Heidke skill score, which is Cohen's kappa.
    pub fn hss(self) -> f64 {
        let [a, b, c, d] =
            [self.hits, self.false_alarms, self.misses, self.correct_noes].map(|n| n as f64);
        2.0 * (a * d - b * c) / ((a + c) * (c + d) + (a + b) * (b + d))
    }
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            hits: self.hits + other.hits,
            misses: self.misses + other.misses,
            false_alarms: self.false_alarms + other.false_alarms,
            correct_noes: self.correct_noes + other.correct_noes,
        }
    }
}
