//! What all benches and commands share: the terminal, the keys, the settings and the layers.

mod layers;
#[path = "../support/mod.rs"]
mod support;
