//! The seasonal cycles of a series.

/// Their lengths, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycles {
    /// The shortest: a day of hours, a week of days or a year of months. It is 1 if there is none.
    pub short: usize,
    /// The next one up, a week of hours or a year of days, or else the same as `short`.
    pub long: usize,
    /// For a series within days, how many steps after the start of a Monday it begins.
    pub start_in_week: usize,
}

impl Cycles {
    /// A single cycle.
    pub fn single(period: usize) -> Self {
        Self { short: period, long: period, start_in_week: 0 }
    }

    /// The number of steps that count as "lately".
    pub fn window(self) -> usize {
        if self.short == 52 { 12 } else { self.short.clamp(6, 24) }
    }

    /// Whether the long cycle is a week, and the short one a day.
    pub fn is_within_days(self) -> bool {
        (5..=7).contains(&(self.long / self.short))
    }
}
