//! Networks that follow a pattern as it changes, for the cost of the units that change.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array2, ArrayView2};

use super::patterns::Active;
use super::{Activations, Patterns, Weights};
use crate::math::lanes::{LANES, Lanes, Vector};

/// The networks in a vector. Each has a lane in either half, for two of its units.
const NETS: usize = LANES / 2;
/// Hidden vectors come in tiles of so many, whose sums are taken side by side.
const TILE: usize = 4;
/// The outputs of so many steps are activated together, so that none waits for another.
const STRETCH: usize = 32;

/// Networks of one shape, whose activations are averaged.
pub struct Incremental {
    units: Activations,
    shape: (usize, usize, usize),
    /// Vectors in the layer above the inputs.
    width: usize,
    groups: Vec<Group>,
}

/// Up to [`NETS`] networks side by side.
struct Group {
    /// `width` vectors for each input unit, then for the biases.
    lower: Vec<Lanes>,
    /// For each output unit, `width` vectors and one for its bias. Empty without hidden units.
    upper: Vec<Lanes>,
    /// Each lane's share of the average.
    shares: Lanes,
}

impl Incremental {
    pub fn new(nets: &[Weights], units: Activations) -> Self {
        let shape @ (inputs, hidden, outputs) = nets[0].shape();
        // Without hidden units, each output has a vector to itself.
        let (per_vector, first) = if hidden == 0 { (1, outputs) } else { (2, hidden) };
        let width = if hidden == 0 { outputs } else { hidden.div_ceil(2).next_multiple_of(TILE) };
        let group = |some: &[Weights]| {
            let mut lower = vec![Lanes::default(); (inputs + 1) * width];
            let mut upper = vec![Lanes::default(); hidden.min(1) * outputs * (width + 1)];
            for (lane, net) in some.iter().enumerate() {
                let fill = |vectors: &mut [Lanes], stride: usize, weights: ArrayView2<f32>| {
                    for (vectors, weights) in vectors.chunks_mut(stride).zip(weights.rows()) {
                        for (unit, &weight) in weights.iter().take(first).enumerate() {
                            vectors[unit / per_vector].0[lane + unit % per_vector * NETS] = weight;
                        }
                    }
                };
                fill(&mut lower, width, if hidden == 0 { net.output() } else { net.hidden() });
                fill(&mut upper, width + 1, net.output().t());
                for (output, vectors) in upper.chunks_mut(width + 1).enumerate() {
                    vectors[width].0[lane] = net.output()[[hidden, output]];
                }
            }
            let share = |lane| f32::from(lane < some.len()) / nets.len() as f32;
            Group { lower, upper, shares: Lanes(std::array::from_fn(share)) }
        };
        Self { units, shape, width, groups: nets.chunks(NETS).map(group).collect() }
    }

    /// The mean output activations for a case, and after each step of some walks from it.
    ///
    /// `parts` has a pattern for each of the case's `inputs`, and then for each input that each walk
    /// switches. A walk is the list of those inputs, and its steps.
    pub fn follow(
        &self,
        parts: &Patterns,
        inputs: usize,
        walks: &[(Vec<usize>, &[usize])],
    ) -> Array2<f32> {
        let (width, (units, _, count), blank) = (self.width, self.shape, Lanes::default());
        let rows = 1 + walks.iter().map(|walk| walk.1.len()).sum::<usize>();
        let (mut means, mut outputs) = (vec![0.0; rows * count], vec![blank; STRETCH * count]);
        // What each input sends to the layer above, and what its switch would add to that.
        let [mut sent, mut changes] = [(); 2].map(|()| vec![blank; inputs * width]);
        let (mut signs, mut totals) = (vec![1.0; inputs], vec![blank; width]);
        dispatch!(Level::new(), simd => for group in &self.groups {
            let mut start = group.lower[units * width..].to_vec();
            for (input, sent) in sent.chunks_mut(width).enumerate() {
                sent.fill(blank);
                group.send(simd, parts.get(input), sent);
                add(simd, &mut start, 1.0, sent);
            }
            let (mut part, mut means) = (inputs, &mut means[..]);
            group.sum_outputs(simd, &self.units, &start, &mut outputs[..count]);
            self.average(simd, group, &mut outputs[..count], &mut means);
            for (switched, steps) in walks {
                for &input in switched {
                    let change = &mut changes[input * width..][..width];
                    for (change, sent) in change.iter_mut().zip(&sent[input * width..]) {
                        change.store(-sent.load(simd));
                    }
                    group.send(simd, parts.get(part), change);
                    (signs[input], part) = (1.0, part + 1);
                }
                totals.copy_from_slice(&start);
                for steps in steps.chunks(STRETCH) {
                    for (at, &input) in steps.iter().enumerate() {
                        add(simd, &mut totals, signs[input], &changes[input * width..]);
                        signs[input] = -signs[input];
                        group.sum_outputs(simd, &self.units, &totals, &mut outputs[at * count..][..count]);
                    }
                    self.average(simd, group, &mut outputs[..steps.len() * count], &mut means);
                }
            }
        });
        Array2::from_shape_vec((rows, count), means).unwrap_or_default()
    }

    /// Activates the outputs of some steps, adds a group's share of them to the first of the `means`,
    /// and moves past those.
    #[inline(always)]
    fn average<S: Simd>(
        &self,
        simd: S,
        group: &Group,
        outputs: &mut [Lanes],
        means: &mut &mut [f32],
    ) {
        for outputs in outputs.chunks_mut(self.shape.2) {
            self.units.activate(simd, outputs);
        }
        for (mean, output) in
            means.split_off_mut(..outputs.len()).unwrap_or_default().iter_mut().zip(outputs)
        {
            *mean += (output.load(simd) * group.shares.load(simd)).reduce_sum();
        }
    }
}

impl Group {
    /// Adds what a pattern sends to the layer above the inputs.
    #[inline(always)]
    fn send<S: Simd>(&self, simd: S, pattern: &[Active], totals: &mut [Lanes]) {
        for active in pattern {
            add(simd, totals, active.value, &self.lower[active.unit as usize * totals.len()..]);
        }
    }

    /// Sets the output units' total inputs, from those of the layer above the inputs.
    #[inline(always)]
    fn sum_outputs<S: Simd>(
        &self,
        simd: S,
        units: &Activations,
        totals: &[Lanes],
        outputs: &mut [Lanes],
    ) {
        let width = totals.len();
        for (at, output) in outputs.iter_mut().enumerate() {
            let Some(weights) = self.upper.get(at * (width + 1)..(at + 1) * (width + 1)) else {
                *output = totals[at];
                continue;
            };
            let mut sums = [Vector::splat(simd, 0.0); TILE];
            for (totals, weights) in
                totals.as_chunks::<TILE>().0.iter().zip(weights.as_chunks::<TILE>().0)
            {
                for at in 0..TILE {
                    let activation = units.hidden(totals[at].load(simd));
                    sums[at] = activation.mul_add(weights[at].load(simd), sums[at]);
                }
            }
            let [a, b, c, d] = sums;
            let (low, high) = ((a + b) + (c + d) + weights[width].load(simd)).split();
            output.store((low + high).combine(low + high));
        }
    }
}

/// Adds `factor` times the first of `terms` to `sums`.
#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [Lanes], factor: f32, terms: &[Lanes]) {
    let (factor, terms) = (Vector::splat(simd, factor), &terms[..sums.len()]);
    let ((tiles, rest), (of_tiles, of_rest)) =
        (sums.as_chunks_mut::<TILE>(), terms.as_chunks::<TILE>());
    for (sums, terms) in tiles.iter_mut().zip(of_tiles) {
        for at in 0..TILE {
            sums[at].add_product(factor, terms[at].load(simd));
        }
    }
    for (sum, term) in rest.iter_mut().zip(of_rest) {
        sum.add_product(factor, term.load(simd));
    }
}
