//! A network packed for inference.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array2, ArrayView2};

use super::kernel::{Read, with_pass};
use super::pack::{Cell, Pack};
use super::{Activations, Patterns, Weights};
use crate::math::lanes::{Lanes, Vector};

/// One network's weights, packed for the forward pass.
#[derive(Clone, Debug)]
pub struct Frozen(pub(super) Pack<Lanes>);

/// Reads weights as they stand in their cells.
pub(super) struct Plain;

impl<S: Simd, C: Cell> Read<S, C> for Plain {
    #[inline(always)]
    fn weights(&self, simd: S, cell: &C) -> Vector<S> {
        cell.weights().load(simd)
    }
}

impl Frozen {
    pub fn new(weights: &Weights, units: Activations) -> Self {
        Self(Pack::new(std::slice::from_ref(weights), units))
    }

    /// The paper's network, with logistic units in both layers.
    pub fn logistic(weights: &Weights) -> Self {
        Self::new(weights, Activations::Logistic)
    }

    /// The outputs, with a row for each row of `inputs`, which has a column for each input unit.
    pub fn predict(&self, inputs: ArrayView2<f64>) -> Array2<f64> {
        self.outputs(&Patterns::dense(inputs)).mapv(f64::from)
    }

    /// Takes the weights of a network of the same shape.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.lower.copy_from_slice(&other.0.lower);
        self.0.upper.copy_from_slice(&other.0.upper);
    }

    pub fn weights(&self) -> Weights {
        self.0.weights(0)
    }

    /// The output units' activations, with a row for each pattern.
    pub fn outputs(&self, patterns: &Patterns) -> Array2<f32> {
        self.outputs_of(patterns, &Vec::from_iter(0..patterns.len()))
    }

    /// The same, for some of the patterns.
    pub fn outputs_of(&self, patterns: &Patterns, rows: &[usize]) -> Array2<f32> {
        assert_eq!(patterns.units(), self.0.shape.0, "a pattern has a value for each input unit");
        let (pack, shape) = (&self.0, (rows.len(), self.0.shape.2));
        let mut all = vec![0.0; shape.0 * shape.1];
        dispatch!(Level::new(), simd => with_pass!(pack, &pack.units, [(1, 1), (2, 1)], |pass| {
            for (&row, outputs) in rows.iter().zip(all.chunks_mut(shape.1)) {
                pack.forward(simd, &Plain, patterns.get(row), pass);
                outputs.iter_mut().zip(&*pass.outputs).for_each(|(to, from)| *to = from.0[0]);
            }
        }));
        Array2::from_shape_vec(shape, all).unwrap_or_default()
    }

    /// The hidden units' activations, with a row for each pattern.
    pub fn hidden(&self, patterns: &Patterns) -> Array2<f32> {
        let (pack, shape) = (&self.0, (patterns.len(), self.0.shape.1));
        let mut all = Vec::with_capacity(shape.0 * shape.1);
        dispatch!(Level::new(), simd => with_pass!(pack, &pack.units, [], |pass| {
            for row in 0..shape.0 {
                pack.forward(simd, &Plain, patterns.get(row), pass);
                all.extend(pass.first.iter().flat_map(|units| units.0).take(shape.1));
            }
        }));
        Array2::from_shape_vec(shape, all).unwrap_or_default()
    }
}
