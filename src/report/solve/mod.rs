//! Figures and pages of the Solve bench.
