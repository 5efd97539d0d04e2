//! One test on one input: the "if" of a rule is made of these.

use ndarray::ArrayView1;

/// A test on one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The input's place in a case.
    pub input: usize,
    /// What its value must be.
    pub test: Test,
    /// Whether a missing value passes.
    pub or_missing: bool,
}

/// What a value must be.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// One of these levels.
    OneOf(Vec<usize>),
    /// Any level but these.
    NoneOf(Vec<usize>),
    /// A quantity, or an ordered level's index, within bounds. Either may be infinite.
    Within {
        /// The least value that passes.
        from: f64,
        /// The least value above that which fails.
        below: f64,
    },
}

impl Condition {
    /// Whether a case passes.
    pub fn holds(&self, case: ArrayView1<f64>) -> bool {
        let value = case[self.input];
        match &self.test {
            _ if value.is_nan() => self.or_missing,
            Test::OneOf(levels) => levels.contains(&(value as usize)),
            Test::NoneOf(levels) => !levels.contains(&(value as usize)),
            &Test::Within { from, below } => (from..below).contains(&value),
        }
    }

    /// Whether a case passes every one of some conditions.
    pub fn all_hold(conditions: &[Self], case: ArrayView1<f64>) -> bool {
        conditions.iter().all(|condition| condition.holds(case))
    }
}
