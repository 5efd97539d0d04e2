//! Figures and pages of the Forecast bench.
