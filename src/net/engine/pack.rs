//! Weights laid out in vectors: the axis along which many networks run at once.

use fearless_simd::Simd;
use ndarray::Array2;

use super::{Activations, Weights};
use crate::math::lanes::{LANES, Lanes, Vector};

/// What the engine keeps for one vector of weights: the weights, and what a rule needs with them.
pub trait Cell: Copy + Default {
    fn weights(&self) -> &Lanes;
    fn weights_mut(&mut self) -> &mut Lanes;
}

impl Cell for Lanes {
    #[inline(always)]
    fn weights(&self) -> &Lanes {
        self
    }

    #[inline(always)]
    fn weights_mut(&mut self) -> &mut Lanes {
        self
    }
}

/// Weights beside their recent changes or their gradients.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pair {
    pub weights: Lanes,
    pub changes: Lanes,
}

impl Pair {
    /// Sets the weights, with no changes yet.
    #[inline(always)]
    pub fn restart<S: Simd>(&mut self, weights: Vector<S>) {
        self.weights.store(weights);
        self.changes = Lanes::default();
    }
}

impl Cell for Pair {
    #[inline(always)]
    fn weights(&self) -> &Lanes {
        &self.weights
    }

    #[inline(always)]
    fn weights_mut(&mut self) -> &mut Lanes {
        &mut self.weights
    }
}

/// One network, or up to [`LANES`] of one shape that see the same patterns.
///
/// Alone, a network fills each vector with units of the layer above the inputs, and repeats each
/// output unit in all lanes. In company, each network has one lane of every vector. The kernels are the same either
/// way, but for one sum across lanes.
#[derive(Clone, Debug)]
pub struct Pack<C> {
    pub units: Activations,
    pub shape: (usize, usize, usize),
    pub alone: bool,
    /// Vectors in the layer above the inputs: the hidden layer, or else the output layer.
    pub width: usize,
    /// `width` cells for each input unit, then for the biases.
    pub lower: Vec<C>,
    /// For each output unit, `width` cells and one for its bias. Empty without hidden units.
    pub upper: Vec<C>,
    /// For each hidden vector, 1 in the lanes that hold a unit and 0 in the padding.
    pub live: Vec<Lanes>,
}

impl<C: Cell> Pack<C> {
    /// Packs one to [`LANES`] networks of one shape.
    pub fn new(nets: &[Weights], units: Activations) -> Self {
        let shape @ (inputs, hidden, outputs) = nets[0].shape();
        assert!(nets.iter().all(|net| net.shape() == shape), "packed networks have one shape");
        let alone = nets.len() == 1;
        let per_vector = if alone { LANES } else { 1 };
        let width = if hidden == 0 { outputs } else { hidden }.div_ceil(per_vector);
        let live = |vector: usize| {
            Lanes(std::array::from_fn(|lane| f32::from(!alone || vector * LANES + lane < hidden)))
        };
        let mut pack = Self {
            units,
            shape,
            alone,
            width,
            lower: vec![C::default(); (inputs + 1) * width],
            upper: vec![C::default(); if hidden == 0 { 0 } else { outputs * (width + 1) }],
            live: (0..hidden.div_ceil(per_vector)).map(live).collect(),
        };
        for (at, net) in nets.iter().enumerate() {
            let first = if hidden == 0 { net.output() } else { net.hidden() };
            for (cells, weights) in pack.lower.chunks_mut(width).zip(first.rows()) {
                for (unit, &weight) in weights.iter().enumerate() {
                    let (cell, lane) = place(alone, at, unit);
                    cells[cell].weights_mut().0[lane] = weight;
                }
            }
            for (cells, weights) in pack.upper.chunks_mut(width + 1).zip(net.output().columns()) {
                for unit in 0..hidden {
                    let (cell, lane) = place(alone, at, unit);
                    cells[cell].weights_mut().0[lane] = weights[unit];
                }
                cells[width].weights_mut().0[if alone { 0..LANES } else { at..at + 1 }]
                    .fill(weights[hidden]);
            }
        }
        pack
    }

    /// The weights of the `net`th network.
    pub fn weights(&self, net: usize) -> Weights {
        let (&Self { alone, width, .. }, (inputs, hidden, outputs)) = (self, self.shape);
        let lower = |(input, unit): (usize, usize)| {
            let (cell, lane) = place(alone, net, unit);
            self.lower[input * width + cell].weights().0[lane]
        };
        let upper = |(unit, output): (usize, usize)| {
            let (cell, lane) = if unit < hidden { place(alone, net, unit) } else { (width, net) };
            self.upper[output * (width + 1) + cell].weights().0[lane]
        };
        match hidden {
            0 => Weights::linear(Array2::from_shape_fn((inputs + 1, outputs), lower)),
            _ => Weights {
                hidden: Array2::from_shape_fn((inputs + 1, hidden), lower),
                output: Array2::from_shape_fn((hidden + 1, outputs), upper),
            },
        }
    }
}

/// The vector and the lane of one network's unit in the layer above the inputs.
fn place(alone: bool, net: usize, unit: usize) -> (usize, usize) {
    if alone { (unit / LANES, unit % LANES) } else { (unit, net) }
}
