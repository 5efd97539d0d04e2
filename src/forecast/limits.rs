//! Refusing settings that are out of range, and work that would not fit in memory.

use crate::Error;

/// Refuses a setting outside its range.
pub fn within(name: &str, value: usize, least: usize, most: usize) -> Result<(), Error> {
    let refusal =
        || Error::setting(format!("{name} is {value}, but must be from {least} to {most}"));
    (least..=most).contains(&value).then_some(()).ok_or_else(refusal)
}

/// Refuses more work than fits in memory.
pub fn within_limit(what: &str, size: usize, most: usize, advice: &str) -> Result<(), Error> {
    let refusal = || Error::input(format!("{what} come to {size}, over the limit of {most}"));
    (size <= most).then_some(()).ok_or_else(|| refusal().advising(advice))
}
