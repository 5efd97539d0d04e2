//! The parameters of a session, and of the knowledge base that is fitted to its ratings.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Method;

/// The `[rate]` section of the settings. All but `repeats` belong to the paper's method; its
/// tolerances are shares of the scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Protocol {
    /// How many cases are asked again unannounced, to measure the expert's consistency.
    #[serde(deserialize_with = "count::<_, 0, 100>")]
    pub repeats: usize,
    /// A check that is off by more than this is a counter-example.
    #[serde(deserialize_with = "share")]
    pub tolerance: f64,
    /// Training stops when no error is larger than this.
    #[serde(deserialize_with = "share")]
    pub training_tolerance: f64,
    /// Training stops after this many epochs in any case.
    #[serde(deserialize_with = "count::<_, 1, 100_000>")]
    pub epochs: usize,
    /// The number of hidden units.
    #[serde(deserialize_with = "count::<_, 1, 100>")]
    pub hidden: usize,
}

impl Protocol {
    /// The paper's, but for its test tolerance of 0.3, which would pass two of the three
    /// counter-examples that it reports.
    pub const PAPER: Self =
        Self { repeats: 0, tolerance: 0.1, training_tolerance: 0.1, epochs: 5000, hidden: 5 };

    /// Refuses a tolerance that is no share of the scale.
    pub fn check_tolerance(share: f64) -> Result<f64, &'static str> {
        let fault = "a tolerance is a share of the scale, above 0 and below 1";
        (share > 0.0 && share < 1.0).then_some(share).ok_or(fault)
    }
}

/// How a knowledge base is made from ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// Which method learns.
    pub method: Method,
    /// The seed of every random choice.
    pub seed: u64,
    /// How cases are asked, and how the paper's network trains.
    #[serde(rename = "settings")]
    pub protocol: Protocol,
}

impl Default for Params {
    fn default() -> Self {
        Self::new(Method::Default, 1)
    }
}

impl Params {
    /// A method with the usual settings.
    pub fn new(method: Method, seed: u64) -> Self {
        Self { method, seed, protocol: Protocol::PAPER }
    }
}

fn share<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    Protocol::check_tolerance(f64::deserialize(input)?).map_err(de::Error::custom)
}

fn count<'de, D: Deserializer<'de>, const LEAST: usize, const MOST: usize>(
    input: D,
) -> Result<usize, D::Error> {
    let fault = || de::Error::custom(format!("give a whole number from {LEAST} to {MOST}"));
    Some(usize::deserialize(input)?)
        .filter(|count| (LEAST..=MOST).contains(count))
        .ok_or_else(fault)
}
