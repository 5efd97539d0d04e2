//! The choice that every learner offers.

use serde::{Deserialize, Serialize};

/// Which of a learner's two methods to use.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The most accurate method that Tacit has
    #[default]
    Default,
    /// The method as it was published
    Paper,
}

impl Method {
    /// The method that this one is compared with.
    pub fn other(self) -> Self {
        match self {
            Self::Default => Self::Paper,
            Self::Paper => Self::Default,
        }
    }
}
