//! The Adam optimiser (Kingma and Ba 2015), on vectors of weights.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Vector, inverse_root};

/// β₁ and β₂: how much of the running mean of the gradient, and of its square, each step keeps.
const BETAS: (f32, f32) = (0.9, 0.999);
/// The least second moment, which stands for the paper's ε².
const LEAST_SQUARE: f32 = 1e-16;
/// This is added to every gradient, so that nothing decays into the slow subnormal range.
const LEAST_GRADIENT: f32 = 1e-15;

/// A vector of weights, with the first and second moments of their gradients.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub weights: Lanes,
    first: Lanes,
    second: Lanes,
}

impl Moments {
    /// Weights that have taken no step yet.
    pub fn new(weights: Lanes) -> Self {
        Self { weights, ..Self::default() }
    }

    /// One update along `descent`, the negative gradient. `rate` comes from [`corrected_rate`].
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, descent: Vector<S>, rate: f32) {
        let (simd, descent) = (descent.simd, descent + LEAST_GRADIENT);
        let first = (self.first.load(simd) - descent).mul_add(BETAS.0, descent);
        let square = descent * descent;
        let second = (self.second.load(simd) - square).mul_add(BETAS.1, square).max(LEAST_SQUARE);
        self.first.store(first);
        self.second.store(second);
        self.weights.add_product(first * rate, inverse_root(second));
    }
}

/// The learning rate for this step, counted from 1, with the correction for the moments' bias
/// toward their starting value of zero.
pub fn corrected_rate(rate: f32, step: i32) -> f32 {
    let unbias = |beta: f32| 1.0 - beta.powi(step);
    rate * unbias(BETAS.1).sqrt() / unbias(BETAS.0)
}
