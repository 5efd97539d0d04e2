//! The Neurosolver (Bieszczad 2009): a network of cortical columns, one for each state, whose
//! connections record the transitions that it has seen.

pub mod connections;
mod links;

pub use connections::{Connections, Learning, Node, Transition};
