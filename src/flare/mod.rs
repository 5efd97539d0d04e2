//! Solar flares.
