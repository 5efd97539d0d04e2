//! The one back-propagation engine.
//!
//! A [`pack`] lays the weights of one network, or of sixteen, out in vectors. The [`kernel`] passes a
//! pattern forward and its errors back, in the widest instructions that the processor has. A
//! learning rule says what a connection does with its error: [`momentum`] is the paper's, and
//! [`adam`] the default method's.

mod adam;
mod basis;
mod frozen;
mod kernel;
mod momentum;
mod pack;
mod patterns;
#[cfg(test)]
mod tests;
mod units;
mod walk;
mod weights;

pub(crate) use crate::math::lanes::LANES;
pub(crate) use adam::{Adam, Stride};
pub(crate) use basis::{Block, Knot};
pub(crate) use frozen::Frozen;
pub use momentum::{Backprop, Pace};
pub use patterns::Examples;
pub(crate) use patterns::Patterns;
pub(crate) use units::{Head, Units};
pub(crate) use walk::Followers;
pub use weights::Weights;
