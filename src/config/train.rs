//! The `[train]` section.

use serde::{Deserialize, Deserializer, de::Error};

use crate::Method;
use crate::net::{Overrides, Params};

/// How tables are learned.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Training {
    /// Epochs a second in the bench, or 0 for flat out.
    pub pace: u32,
    /// The share of a table's rows that is held out.
    #[serde(deserialize_with = "share")]
    pub test_share: f64,
    /// The epochs of each run in a sweep of the paper's method.
    pub sweep_epochs: std::num::NonZeroUsize,
    #[serde(deserialize_with = "paper")]
    paper: Params,
    #[serde(deserialize_with = "default")]
    default: Params,
}

impl Training {
    /// The user's settings for a method.
    pub fn settings(&self, method: Method, seed: u64) -> Params {
        if method == Method::Paper { self.paper } else { self.default }.seeded(seed)
    }
}

fn paper<'de, D: Deserializer<'de>>(from: D) -> Result<Params, D::Error> {
    Params::new(Method::Paper, 0).with(Overrides::deserialize(from)?).map_err(Error::custom)
}

fn default<'de, D: Deserializer<'de>>(from: D) -> Result<Params, D::Error> {
    Params::new(Method::Default, 0).with(Overrides::deserialize(from)?).map_err(Error::custom)
}

fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let share = Some(f64::deserialize(from)?).filter(|&share| share > 0.0 && share < 1.0);
    share.ok_or_else(|| Error::custom("test_share must be between 0 and 1"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::data::Source;

    #[test]
    fn the_file_shows_the_librarys_own_defaults() {
        for method in [Method::Paper, Method::Default] {
            assert_eq!(
                Config::defaults().unwrap().train.settings(method, 5),
                Params::new(method, 5)
            );
        }
    }

    #[test]
    fn a_setting_that_the_method_lacks_is_refused() {
        let file = Source::new("mine.toml", "\n[train.default]\nmomentum = 0.5".as_bytes());
        let error = Config::read(&file).unwrap_err();
        assert!(
            error.first().line == Some(2) && error.first().message.contains("no momentum"),
            "{error}"
        );
    }
}
