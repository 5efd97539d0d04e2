//! The Rate bench: sessions with simulated experts, its commands, and its screens.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod accuracy;
mod experts;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
