//! The Neurosolver (Bieszczad 2009): a network of cortical columns, one for each state, whose
//! connections record the transitions that it has seen.

mod connections;
mod sparse;

pub(crate) use connections::{Adjacent, Connections};
pub use connections::{Learning, Transition};
pub use sparse::Node;
