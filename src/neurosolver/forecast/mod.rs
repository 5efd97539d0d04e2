//! The Neurosolver as a forecaster.
