//! The one back-propagation engine.
//!
//! A [`pack`] lays the weights of one network, or of sixteen, out in vectors. The [`kernel`] passes a
//! pattern forward and its errors back, in the widest instructions that the processor has. A
//! learning rule says what a connection does with its error: [`momentum`] is the paper's, and
//! [`adam`] the default method's.

mod activations;
mod adam;
mod basis;
mod frozen;
mod kernel;
mod momentum;
mod monotone;
mod pack;
mod patterns;
mod ridge;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

pub(crate) use crate::math::lanes::LANES;
pub(crate) use activations::{Activations, Head, SOFTNESS};
pub(crate) use adam::{Adam, AdamParams};
pub(crate) use basis::{Block, Knot};
pub use frozen::Frozen;
pub use momentum::{Backprop, Sgd};
pub use patterns::Examples;
pub(crate) use patterns::{EPOCH_ROWS, Patterns};
pub(crate) use ridge::{FOLDS, Regression};
pub(crate) use walk::Incremental;
pub use weights::Weights;
