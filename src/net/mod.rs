//! Back-propagation networks.

mod engine;

pub use engine::{Backprop, Examples, Head, Pace, Units, Weights};
