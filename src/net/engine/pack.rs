//! Weights laid out in vectors: the axis along which many networks run at once.

use super::{Activations, Weights};
use crate::math::lanes::{LANES, Lanes};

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
        for (lane, net) in nets.iter().enumerate() {
            for (place, weight) in pack.places(lane).zip(net.iter()) {
                let layer = if place.upper { &mut pack.upper } else { &mut pack.lower };
                let lanes = &mut layer[place.cell].weights_mut().0;
                match place.lane {
                    Some(lane) => lanes[lane] = weight,
                    None => lanes.fill(weight),
                }
            }
        }
        pack
    }

    /// The weights of the `net`th network.
    pub fn weights(&self, net: usize) -> Weights {
        let (inputs, hidden, outputs) = self.shape;
        let mut weights = Weights::zeros(inputs, hidden, outputs);
        let all = weights.hidden.iter_mut().chain(&mut weights.output);
        for (weight, place) in all.zip(self.places(net)) {
            let layer = if place.upper { &self.upper } else { &self.lower };
            *weight = layer[place.cell].weights().0[place.lane.unwrap_or(0)];
        }
        weights
    }

    /// Where each of a network's weights is kept, in the order of [`Weights::iter`].
    fn places(&self, net: usize) -> impl Iterator<Item = Place> + use<C> {
        let (&Self { alone, width, .. }, (inputs, hidden, outputs)) = (self, self.shape);
        let first_unit = move |unit: usize| match alone {
            true => (unit / LANES, Some(unit % LANES)),
            false => (unit, Some(net)),
        };
        let grid = |rows, columns| (0..rows).flat_map(move |r| (0..columns).map(move |c| (r, c)));
        let (first, second) = if hidden == 0 { (outputs, 0) } else { (hidden, outputs) };
        let lower = grid(inputs + 1, first).map(move |(input, unit)| {
            let (vector, lane) = first_unit(unit);
            Place { upper: false, cell: input * width + vector, lane }
        });
        let upper = grid(hidden + 1, second).map(move |(unit, output)| {
            let bias = (width, (!alone).then_some(net));
            let (vector, lane) = if unit < hidden { first_unit(unit) } else { bias };
            Place { upper: true, cell: output * (width + 1) + vector, lane }
        });
        lower.chain(upper)
    }
}

struct Place {
    upper: bool,
    cell: usize,
    /// Nothing where the weight is repeated in every lane.
    lane: Option<usize>,
}
