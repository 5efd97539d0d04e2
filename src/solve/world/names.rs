//! The names of states, and the errors for text that names none.

use crate::Error;

/// How many names a message lists.
pub(super) const LISTED: usize = 12;

pub(super) fn no_size(puzzle: &str) -> Error {
    Error::setting(format!("{puzzle} needs a size from 1 up, as in {puzzle}:4"))
}

pub(super) fn no_such_state(text: &str, advice: impl Into<String>) -> Error {
    Error::setting(format!("\"{text}\" is not a state here: {}", advice.into()))
}

/// The letter of a peg or a block.
pub fn letter(index: u8) -> char {
    char::from(b'A' + index)
}

/// The peg or block that a letter names, if it is among the first `count`.
pub(super) fn index_of(name: char, count: usize) -> Option<u8> {
    (0..count as u8).find(|&index| letter(index) == name.to_ascii_uppercase())
}
