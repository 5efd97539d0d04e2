//! How a network is trained.

use serde::{Deserialize, Serialize};

use super::Sgd;
use crate::Method;
use crate::{Error, Setting};

/// Far above what a table needs, and small enough that eight such networks fit in memory.
const MAX_HIDDEN: usize = 1024;
/// The paper's networks die at a tenth of this.
const MAX_PAPER_RATE: f64 = 100.0;
/// Adam moves each weight by about the rate in each batch.
const MAX_ADAM_RATE: f64 = 1.0;
/// Nearer to 1, the weights coast for thousands of patterns.
const MAX_MOMENTUM: f64 = 0.999;
/// Some hours of training on the smallest table.
const MAX_EPOCHS: usize = 100_000_000;

/// Changes to [`Params`]. What is not set stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    /// The number of hidden units. With none, the network is the paper's "pattern associator".
    pub hidden: Option<usize>,
    /// The learning rate.
    pub rate: Option<f64>,
    /// The momentum, which only the paper's method has.
    pub momentum: Option<f64>,
    /// The paper's method runs this many epochs. The default method runs at most this many.
    pub epochs: Option<usize>,
}

/// A new rate or momentum, from the end of an epoch on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The last epoch at the old rate or momentum.
    pub epoch: usize,
    /// The rate from then on.
    pub rate: f64,
    /// The momentum from then on, if the method has one.
    pub momentum: Option<f64>,
}

/// A method with its hyperparameters. [`fit`](Self::fit) trains a network with them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    method: Method,
    hidden: usize,
    rate: f64,
    momentum: Option<f64>,
    epochs: usize,
    seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self::new(Method::Default, 1)
    }
}

impl Params {
    /// A method at its usual values.
    pub fn new(method: Method, seed: u64) -> Self {
        let Sgd { rate, momentum } = Sgd::PAPER;
        match method {
            // The paper gives no hidden size. Its error has settled after "a dozen epoches or so".
            Method::Paper => {
                Self { method, hidden: 9, rate, momentum: Some(momentum), epochs: 12, seed }
            }
            Method::Default => {
                Self { method, hidden: 32, rate: 0.015, momentum: None, epochs: 300, seed }
            }
        }
    }

    /// These settings with some changed, if the result is one that the method can use.
    pub fn with(self, overrides: Overrides) -> Result<Self, Error> {
        let tuned = Self {
            hidden: overrides.hidden.unwrap_or(self.hidden),
            rate: overrides.rate.unwrap_or(self.rate),
            momentum: overrides.momentum.or(self.momentum),
            epochs: overrides.epochs.unwrap_or(self.epochs),
            ..self
        };
        let is_paper = self.method == Method::Paper;
        let max_rate = if is_paper { MAX_PAPER_RATE } else { MAX_ADAM_RATE };
        if tuned.momentum.is_some() && !is_paper {
            let refusal =
                Error::setting("the default method learns by Adam and has no momentum to set");
            return Err(refusal.offering(Setting::Method, Method::Paper, ""));
        }
        let fault =
            if tuned.momentum.is_some_and(|momentum| !(0.0..=MAX_MOMENTUM).contains(&momentum)) {
                format!("momentum must be from 0 to {MAX_MOMENTUM}")
            } else if !(tuned.rate > 0.0 && tuned.rate <= max_rate) {
                format!("the {} method's rate must be above 0 and at most {max_rate}", self.method)
            } else if tuned.hidden > MAX_HIDDEN {
                format!("the limit is {MAX_HIDDEN} hidden units")
            } else if !(1..=MAX_EPOCHS).contains(&tuned.epochs) {
                format!("epochs must be from 1 to {MAX_EPOCHS}")
            } else {
                return Ok(tuned);
            };
        Err(Error::setting(fault))
    }

    /// These settings with another seed.
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The method.
    pub fn method(self) -> Method {
        self.method
    }

    /// The number of hidden units in each network.
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// The learning rate.
    pub fn rate(self) -> f64 {
        self.rate
    }

    /// The momentum, if the method has one.
    pub fn momentum(self) -> Option<f64> {
        self.momentum
    }

    /// The number of epochs, or for the default method their limit.
    pub fn epochs(self) -> usize {
        self.epochs
    }

    /// The seed of the starting weights and of the order of the rows.
    pub fn seed(self) -> u64 {
        self.seed
    }

    pub(super) fn sgd(self) -> Sgd {
        Sgd { rate: self.rate, momentum: self.momentum.unwrap_or(0.0) }
    }
}
