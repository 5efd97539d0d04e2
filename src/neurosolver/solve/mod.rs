//! The Neurosolver as a problem solver.
