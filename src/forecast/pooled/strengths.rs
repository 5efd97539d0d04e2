//! The strengths of the connections. Each is smooth at both ends:
//! W[i, k] = Σ (θ + ηθ′) · trait(i) · shape(k), from the node i that fired to the node k.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use super::bands::{BANDS, Stimulus};
use super::context::Context;
use super::nodes::{NODES, Nodes, SHAPES, TRAIT_STEPS, TRAITS};

pub const LANES: usize = 2 * SHAPES;
/// The number of traits of all bands.
pub const WIDTH: usize = BANDS * TRAITS;

/// θ for each shape, then θ′ for each. A context node has no use for θ′.
pub type Row = [f32; LANES];
/// The mean traits of all bands.
pub type Traits = [f32; WIDTH];
/// How strongly each shape is laid over the nodes.
pub type Drive = [f32; SHAPES];

#[derive(Clone, Debug)]
pub struct Strengths {
    /// One for each trait of each band, and then one for each context node.
    pub rows: Vec<Row>,
}

impl Strengths {
    /// No strength anywhere, with context nodes for so many events.
    pub fn new(events: usize) -> Self {
        Self { rows: vec![[0.0; LANES]; WIDTH + Context::restraints(events).count()] }
    }

    /// What one band sends.
    pub fn band(&self, stimulus: &Stimulus, band: usize) -> Drive {
        let terms = self.rows[band * TRAITS..].iter().zip(stimulus.traits[band]);
        std::array::from_fn(|shape| {
            let term = |(row, mean): (&Row, i8)| {
                (row[shape] + stimulus.lead * row[SHAPES + shape]) * f32::from(mean)
            };
            terms.clone().map(term).sum::<f32>() / TRAIT_STEPS
        })
    }

    /// What one context node sends.
    pub fn context(&self, index: u16) -> Drive {
        std::array::from_fn(|shape| self.rows[WIDTH + usize::from(index)][shape])
    }

    /// What all connections send together.
    pub fn drive(&self, stimulus: &Stimulus) -> Drive {
        dispatch!(Level::new(), simd => self.drive_with(simd, stimulus, &mut [0.0; WIDTH]))
    }

    /// The same, leaving the stimulus's traits in `traits`.
    #[inline(always)]
    pub fn drive_with<S: Simd>(&self, simd: S, stimulus: &Stimulus, traits: &mut Traits) -> Drive {
        let (bytes, rows) = (stimulus.traits.as_flattened(), &self.rows[..WIDTH]);
        for at in 0..WIDTH {
            traits[at] = f32::from(bytes[at]) * TRAIT_STEPS.recip();
        }
        // Several sums let the additions overlap.
        let mut sums = [f32x8::splat(simd, 0.0); 8];
        for group in 0..WIDTH / 8 {
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum = f32x8::load_array(simd, rows[8 * group + row])
                    .mul_add(traits[8 * group + row], *sum);
            }
        }
        let of_bands = ((sums[0] + sums[1]) + (sums[2] + sums[3]))
            + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
        let mut of_all = of_bands;
        for &context in stimulus.contexts() {
            of_all += f32x8::load_array(simd, self.rows[WIDTH + usize::from(context)]);
        }
        let (of_bands, of_all, mut drive) = (of_bands.to_array(), of_all.to_array(), [0.0; SHAPES]);
        for shape in 0..SHAPES {
            drive[shape] = of_all[shape] + stimulus.lead * of_bands[SHAPES + shape];
        }
        drive
    }
}

/// What a drive adds to each node's activation.
pub fn spread(drive: Drive) -> [f64; NODES] {
    let mut sent = [0.0; NODES];
    for (shape, drive) in Nodes::get().shapes.iter().zip(drive) {
        sent.iter_mut()
            .zip(shape)
            .for_each(|(sent, &shape)| *sent += f64::from(drive) * f64::from(shape));
    }
    sent
}
