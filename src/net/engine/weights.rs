//! One network's weights, as they are shown and stored.

use ndarray::{Array2, ArrayView2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

/// The weights of a three-layer network, or of a two-layer one if it has no hidden units.
///
/// Each layer has a row for each unit below it, then a row of biases (the paper's thresholds,
/// negated), and a column for each of its own units. Deserializing checks that the layers fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Layers")]
pub struct Weights {
    pub(super) hidden: Array2<f32>,
    pub(super) output: Array2<f32>,
}

#[derive(Deserialize)]
struct Layers {
    hidden: Array2<f32>,
    output: Array2<f32>,
}

impl TryFrom<Layers> for Weights {
    type Error = &'static str;

    fn try_from(Layers { hidden, output }: Layers) -> Result<Self, Self::Error> {
        let below = if hidden.ncols() == 0 { hidden.nrows() } else { hidden.ncols() + 1 };
        if hidden.nrows() == 0 || output.ncols() == 0 || output.nrows() != below {
            return Err("its layers do not fit together");
        }
        let weights = Self { hidden, output };
        if weights.iter().all(f32::is_finite) { Ok(weights) } else { Err("a weight is not finite") }
    }
}

impl Weights {
    /// The paper's start: every weight uniform between -1 and 1.
    pub fn random(inputs: usize, hidden: usize, outputs: usize, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut weights = Self::zeros(inputs, hidden, outputs);
        for weight in weights.hidden.iter_mut().chain(&mut weights.output) {
            *weight = random.random_range(-1.0..1.0);
        }
        weights
    }

    /// A network without hidden units.
    pub(crate) fn linear(output: Array2<f32>) -> Self {
        Self { hidden: Array2::zeros((output.nrows(), 0)), output }
    }

    pub(super) fn zeros(inputs: usize, hidden: usize, outputs: usize) -> Self {
        let below = if hidden == 0 { inputs } else { hidden };
        Self {
            hidden: Array2::zeros((inputs + 1, hidden)),
            output: Array2::zeros((below + 1, outputs)),
        }
    }

    /// The number of input, hidden and output units.
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.hidden.nrows() - 1, self.hidden.ncols(), self.output.ncols())
    }

    /// The weights into the hidden units.
    pub fn hidden(&self) -> ArrayView2<'_, f32> {
        self.hidden.view()
    }

    /// The weights into the output units.
    pub fn output(&self) -> ArrayView2<'_, f32> {
        self.output.view()
    }

    /// Every weight: the hidden layer's by rows, then the output layer's.
    pub fn iter(&self) -> impl Iterator<Item = f32> + '_ {
        self.hidden.iter().chain(&self.output).copied()
    }
}
