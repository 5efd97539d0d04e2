//! The `[solve]` section.

use serde::Deserialize;

use crate::neurosolver::Learning;
use crate::solve::{Prefer, Settings};

/// How plans are chosen, and how fast their bench plays.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solving {
    prefer: Prefer,
    learning: Learning,
    /// Steps a second, if that is not to follow the size of the world.
    pub pace: Option<u32>,
}

impl Solving {
    /// The part that the solver takes.
    pub fn settings(self) -> Settings {
        Settings { prefer: self.prefer, learning: self.learning }
    }
}
