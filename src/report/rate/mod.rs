//! Figures and pages of the Rate bench.
