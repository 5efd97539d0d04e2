//! The `[forecast]` section.

use serde::{Deserialize, Deserializer, de};

use crate::Method;
use crate::forecast::{PaperSettings, Settings};

/// The settings of the Forecast bench and command.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forecasting {
    /// Frames a second when the bench opens; 0 is flat out.
    pub pace: u32,
    /// The choices of the paper's method.
    #[serde(deserialize_with = "checked")]
    pub paper: PaperSettings,
}

impl Forecasting {
    /// What a forecaster needs of them.
    pub fn settings(&self, method: Method, seed: u64) -> Settings {
        Settings { method, seed, paper: self.paper }
    }
}

fn checked<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PaperSettings, D::Error> {
    let paper = PaperSettings::deserialize(deserializer)?;
    paper.check().map(|()| paper).map_err(de::Error::custom)
}
