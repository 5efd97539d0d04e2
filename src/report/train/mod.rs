//! Figures and pages of the Train bench.
