//! Activation functions, and the gradients of their losses.

use fearless_simd::prelude::*;

use crate::math::lanes::{Lanes, Vector, logistic, logistic_slope, softmax};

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
}

impl Head {
    /// The number of units.
    pub fn width(self) -> usize {
        if let Self::Softmax(classes) = self { classes } else { 1 }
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
            match head {
                Head::Logistic => group[0].store(logistic(group[0].load(simd))),
                Head::Softmax(_) => softmax(simd, group),
                Head::Linear => {}
            }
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
