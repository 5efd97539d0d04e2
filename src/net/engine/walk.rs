//! Networks that follow a pattern as it changes, for the cost of the units that change.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::Array2;

use super::frozen::Plain;
use super::pack::Pack;
use super::{Activations, Patterns, Weights};
use crate::math::lanes::{LANES, Lanes, Vector};

/// Networks of one shape, whose activations are averaged.
pub struct Incremental {
    /// Each pack, with the share of the average that each of its lanes has.
    packs: Vec<(Pack<Lanes>, Lanes)>,
}

impl Incremental {
    pub fn new(nets: &[Weights], units: &Activations) -> Self {
        let pack = |some: &[Weights]| {
            let share = |lane| f32::from(lane < some.len()) / nets.len() as f32;
            (Pack::new(some, units.clone()), Lanes(std::array::from_fn(share)))
        };
        Self { packs: nets.chunks(LANES).map(pack).collect() }
    }

    /// The mean output activations after each change. A change is a pattern that is added to the
    /// input layer, which starts at zero.
    pub fn follow(&self, changes: &Patterns) -> Array2<f32> {
        let (_, hidden, outputs) = self.packs[0].0.shape;
        let mut means = vec![0.0; changes.len() * outputs];
        for (pack, shares) in &self.packs {
            // The same networks with no inputs: what the inputs send is kept in the biases.
            let (weights, biases) = pack.lower.split_at(pack.shape.0 * pack.width);
            let mut rest = Pack {
                units: pack.units.clone(),
                shape: (0, hidden, outputs),
                lower: biases.to_vec(),
                upper: pack.upper.clone(),
                live: pack.live.clone(),
                ..*pack
            };
            let mut pass = rest.pass();
            dispatch!(Level::new(), simd => for (row, means) in means.chunks_mut(outputs).enumerate() {
                for active in changes.get(row) {
                    let value = Vector::splat(simd, active.value);
                    let weights = &weights[active.unit as usize * pack.width..];
                    for (bias, weight) in rest.lower.iter_mut().zip(weights) {
                        bias.add_product(value, weight.load(simd));
                    }
                }
                rest.forward(simd, &Plain, &[], &mut pass);
                for (mean, output) in means.iter_mut().zip(&pass.outputs) {
                    *mean += (output.load(simd) * shares.load(simd)).reduce_sum();
                }
            });
        }
        Array2::from_shape_vec((changes.len(), outputs), means).unwrap_or_default()
    }
}
