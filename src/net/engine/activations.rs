//! Activation functions, and the gradients of their losses.

use fearless_simd::prelude::*;

use crate::math::lanes::{Lanes, Vector, logistic, logistic_slope, softmax};

/// How gradually squareplus bends. An outcome has a standard deviation of one here.
pub const SOFTNESS: f32 = 1.0;

/// The kinds of unit in a network.
#[derive(Clone, Debug, PartialEq)]
pub enum Activations {
    /// The paper's: logistic in both layers, learning by squared error.
    Logistic,
    /// ReLU hidden units, under these groups of output units.
    Relu(Vec<Head>),
}

/// The output units of one target. Each has the loss whose gradient is the plain difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    /// One unit, with cross-entropy.
    Logistic,
    /// So many units that sum to one, with cross-entropy.
    Softmax(usize),
    /// One unit, with squared error.
    Linear,
    /// One unit that cannot be negative: squareplus, (x + √(x² + [`SOFTNESS`])) / 2.
    Positive,
}

impl Head {
    /// The number of units.
    pub fn width(self) -> usize {
        if let Self::Softmax(classes) = self { classes } else { 1 }
    }

    /// Turns its units' total inputs into their activations.
    #[inline(always)]
    pub(super) fn activate<S: Simd>(self, simd: S, group: &mut [Lanes]) {
        let total = group[0].load(simd);
        match self {
            Self::Logistic => group[0].store(logistic(total)),
            Self::Softmax(_) => softmax(simd, group),
            Self::Linear => {}
            Self::Positive => group[0].store((total + total.mul_add(total, SOFTNESS).sqrt()) * 0.5),
        }
    }

    /// The same for a head of one unit, in double precision.
    pub(super) fn of_one(self, total: f64) -> f64 {
        match self {
            Self::Logistic => 1.0 / (1.0 + (-total).exp()),
            Self::Positive => total.midpoint((total * total + f64::from(SOFTNESS)).sqrt()),
            Self::Linear | Self::Softmax(_) => total,
        }
    }

    /// The total input at which a unit gives this mean outcome, which is at least `least` from its bounds.
    pub(super) fn inverse(self, mean: f32, least: f32) -> f32 {
        let share = mean.max(least).min(1.0 - least);
        match self {
            Self::Logistic => (share / (1.0 - share)).ln(),
            Self::Softmax(_) => share.ln(),
            Self::Linear => mean,
            Self::Positive => mean - SOFTNESS / (4.0 * mean.max(least)),
        }
    }
}

impl Activations {
    #[inline(always)]
    pub(super) fn hidden<S: Simd>(&self, total: Vector<S>) -> Vector<S> {
        match self {
            Self::Logistic => logistic(total),
            Self::Relu(_) => total.max(0.0),
        }
    }

    /// A hidden unit's error, from the weighted errors of the units above it.
    #[inline(always)]
    pub(super) fn hidden_error<S: Simd>(&self, y: Vector<S>, above: Vector<S>) -> Vector<S> {
        match self {
            Self::Logistic => logistic_slope(y) * above,
            Self::Relu(_) => y.simd_gt(0.0).select(above, Vector::splat(y.simd, 0.0)),
        }
    }

    /// Turns the output units' total inputs into their activations.
    #[inline(always)]
    pub(super) fn activate<S: Simd>(&self, simd: S, mut outputs: &mut [Lanes]) {
        let Self::Relu(heads) = self else {
            for output in outputs {
                output.store(logistic(output.load(simd)));
            }
            return;
        };
        for head in heads {
            let (group, rest) = outputs.split_at_mut(head.width());
            head.activate(simd, group);
            outputs = rest;
        }
    }

    /// How fast the loss falls as an output unit's total input rises.
    #[inline(always)]
    pub(super) fn output_error<S: Simd>(&self, y: Vector<S>, targets: f32) -> Vector<S> {
        let difference = Vector::splat(y.simd, targets) - y;
        match self {
            _ if targets.is_nan() => Vector::splat(y.simd, 0.0),
            Self::Logistic => difference * logistic_slope(y),
            Self::Relu(_) => difference,
        }
    }
}
