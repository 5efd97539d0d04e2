//! A network that only answers.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::Array2;

use super::kernel::{Pass, Read};
use super::lanes::{Lanes, Vector};
use super::pack::{Cell, Pack};
use super::{Patterns, Units, Weights};

/// One network's weights, packed for the forward pass.
#[derive(Clone, Debug)]
pub struct Frozen(Pack<Lanes>);

/// Reads weights as they stand in their cells.
pub(super) struct Plain;

impl<S: Simd, C: Cell> Read<S, C> for Plain {
    #[inline(always)]
    fn weights(&self, simd: S, cell: &C) -> Vector<S> {
        cell.weights().load(simd)
    }
}

impl Frozen {
    pub fn new(weights: &Weights, units: Units) -> Self {
        Self(Pack::new(std::slice::from_ref(weights), units))
    }

    /// The output units' activations, with a row for each pattern.
    pub fn outputs(&self, patterns: &Patterns) -> Array2<f32> {
        self.0.outputs(patterns, 0..patterns.len())
    }

    /// The hidden units' activations, with a row for each pattern.
    pub fn hidden(&self, patterns: &Patterns) -> Array2<f32> {
        let shape = (patterns.len(), self.0.shape.1);
        let mut all = Vec::with_capacity(shape.0 * shape.1);
        self.0.show(patterns, 0..shape.0, &mut |pass| {
            all.extend(pass.hidden.iter().flat_map(|units| units.0).take(shape.1));
        });
        Array2::from_shape_vec(shape, all).unwrap_or_default()
    }
}

impl<C: Cell> Pack<C> {
    /// A lone network's output activations, for each of these patterns.
    pub(super) fn outputs(
        &self,
        patterns: &Patterns,
        rows: impl ExactSizeIterator<Item = usize>,
    ) -> Array2<f32> {
        let shape = (rows.len(), self.shape.2);
        let mut all = Vec::with_capacity(shape.0 * shape.1);
        self.show(patterns, rows, &mut |pass| {
            all.extend(pass.outputs.iter().map(|unit| unit.0[0]))
        });
        Array2::from_shape_vec(shape, all).unwrap_or_default()
    }

    /// Passes each of these patterns forward, and lets `look` see the units.
    fn show(
        &self,
        patterns: &Patterns,
        rows: impl Iterator<Item = usize>,
        look: &mut dyn FnMut(&Pass),
    ) {
        assert_eq!(patterns.units(), self.shape.0, "a pattern has a value for each input unit");
        let mut pass = self.pass();
        dispatch!(Level::new(), simd => for row in rows {
            self.forward(simd, &Plain, patterns.get(row), &mut pass);
            look(&pass);
        });
    }
}
