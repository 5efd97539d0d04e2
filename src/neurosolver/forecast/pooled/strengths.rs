//! The strengths of the connections, and how they are learned.
//!
//! A strength is smooth at both ends: W[i, k] = Σ (θ + ηθ′) · trait(i) · shape(k). Learning
//! maximises the mean of ln p(the node that really fired), less a penalty on θ², by Adam.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

use super::bands::{BANDS, Stimulus, TRAIT_STEPS};
use super::calendar::Context;
use super::nodes::{NODES, Nodes, SHAPES, TRAITS};

/// The penalty on a band's θ, and on the θ′ that changes it with the lead.
const BAND_PENALTIES: [f32; 2] = [30.0, 30.01];
/// The penalties' factor for each shape.
const SHAPE_PENALTIES: [f32; 4] = [1.0, 2.0, 3.0, 4.0];
/// Adam's usual constants.
const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;

const LANES: usize = 16;
const WIDTH: usize = BANDS * TRAITS;
/// θ and θ′ for each shape come first, each a row of [`WIDTH`]. The contexts' θ follow.
const BAND_PARAMETERS: usize = SHAPES * 2 * WIDTH;

/// A stimulus, and the node that really fired.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub stimulus: Stimulus,
    pub node: u8,
}

/// How strongly each shape is laid over the nodes.
pub type Drive = [f32; SHAPES];

#[derive(Clone, Debug)]
pub struct Strengths {
    theta: Vec<f32>,
}

impl Strengths {
    /// No strength anywhere, with context nodes for so many events.
    pub fn new(events: usize) -> Self {
        Self { theta: vec![0.0; BAND_PARAMETERS + SHAPES * Context::penalties(events).count()] }
    }

    /// What one band sends.
    pub fn band(&self, stimulus: &Stimulus, band: usize) -> Drive {
        std::array::from_fn(|shape| {
            let term = |(at, &mean): (usize, &i8)| {
                let at = 2 * shape * WIDTH + band * TRAITS + at;
                (self.theta[at] + stimulus.lead * self.theta[at + WIDTH]) * f32::from(mean)
                    / TRAIT_STEPS
            };
            stimulus.traits[band].iter().enumerate().map(term).sum()
        })
    }

    /// What one context node sends.
    #[inline]
    pub fn context(&self, index: u16) -> Drive {
        self.theta[BAND_PARAMETERS..].as_chunks().0[usize::from(index)]
    }

    /// What all connections send together.
    pub fn drive(&self, stimulus: &Stimulus) -> Drive {
        dispatch!(Level::new(), simd => self.drive_of(simd, stimulus, &widened(simd, stimulus)))
    }

    #[inline(always)]
    fn drive_of<S: Simd>(&self, simd: S, stimulus: &Stimulus, traits: &Traits<S>) -> Drive {
        let mut drive = [0.0; SHAPES];
        for (drive, rows) in drive.iter_mut().zip(self.theta.chunks_exact(2 * WIDTH)) {
            let mut sums = [f32x16::splat(simd, 0.0); 2];
            for (at, &traits) in traits.iter().enumerate() {
                sums[0] += traits * f32x16::from_slice(simd, &rows[at * LANES..][..LANES]);
                sums[1] += traits * f32x16::from_slice(simd, &rows[WIDTH + at * LANES..][..LANES]);
            }
            *drive = (sums[0] + sums[1] * stimulus.lead).reduce_sum();
        }
        for &context in stimulus.contexts() {
            let sent = self.context(context);
            drive = std::array::from_fn(|shape| drive[shape] + sent[shape]);
        }
        drive
    }

    /// Adds the gradient of Σ -ln p(the node that fired) to `gradient`, and returns that sum.
    #[inline(always)]
    fn add_gradient<S: Simd>(&self, simd: S, examples: &[Example], gradient: &mut [f32]) -> f32 {
        let (nodes, mut surprise) = (Nodes::get(), 0.0);
        let (of_bands, of_contexts) = gradient.split_at_mut(BAND_PARAMETERS);
        for Example { stimulus, node } in examples {
            let traits = widened(simd, stimulus);
            let (means, log_chance) =
                fire(simd, nodes, self.drive_of(simd, stimulus, &traits), *node);
            let errors: Drive =
                std::array::from_fn(|shape| means[shape] - nodes.shapes[shape][usize::from(*node)]);
            surprise -= log_chance;
            for (at, row) in of_bands.chunks_exact_mut(WIDTH).enumerate() {
                let error = errors[at / 2] * if at % 2 == 0 { 1.0 } else { stimulus.lead };
                for (sums, &traits) in row.chunks_exact_mut(LANES).zip(&traits) {
                    (f32x16::from_slice(simd, sums) + traits * error).store_slice(sums);
                }
            }
            for &context in stimulus.contexts() {
                let sums: &mut Drive = &mut of_contexts.as_chunks_mut().0[usize::from(context)];
                *sums = std::array::from_fn(|shape| sums[shape] + errors[shape]);
            }
        }
        surprise
    }
}

/// What a drive adds to each node's activation.
pub fn spread(drive: Drive) -> [f64; NODES] {
    let shapes = &Nodes::get().shapes;
    std::array::from_fn(|node| {
        (0..SHAPES).map(|shape| f64::from(drive[shape]) * f64::from(shapes[shape][node])).sum()
    })
}

type Traits<S> = [f32x16<S>; WIDTH / LANES];

#[inline(always)]
fn widened<S: Simd>(simd: S, stimulus: &Stimulus) -> Traits<S> {
    let mut traits = [f32x16::splat(simd, 0.0); WIDTH / LANES];
    for (traits, bytes) in
        traits.iter_mut().zip(stimulus.traits.as_flattened().as_chunks::<LANES>().0)
    {
        *traits = f32x16::from_fn(simd, |lane| f32::from(bytes[lane])) * TRAIT_STEPS.recip();
    }
    traits
}

/// The mean of each shape under p = softmax(activation), and ln p of one node.
#[inline(always)]
fn fire<S: Simd>(simd: S, nodes: &Nodes, drive: Drive, node: u8) -> (Drive, f32) {
    let mut activations = [f32x16::splat(simd, 0.0); NODES / LANES];
    for (at, activation) in activations.iter_mut().enumerate() {
        *activation = f32x16::from_slice(simd, &nodes.resting[at * LANES..][..LANES]);
        for (shape, drive) in nodes.shapes.iter().zip(drive) {
            *activation += f32x16::from_slice(simd, &shape[at * LANES..][..LANES]) * drive;
        }
    }
    let top =
        activations[0].max(activations[1]).max(activations[2].max(activations[3])).reduce_max();
    let (mut total, mut sums) = (f32x16::splat(simd, 0.0), [f32x16::splat(simd, 0.0); SHAPES]);
    for (at, &activation) in activations.iter().enumerate() {
        let weight = exp(activation - top);
        total += weight;
        for (sum, shape) in sums.iter_mut().zip(&nodes.shapes) {
            *sum += weight * f32x16::from_slice(simd, &shape[at * LANES..][..LANES]);
        }
    }
    let (total, node) = (total.reduce_sum(), usize::from(node));
    let mut means = [0.0; SHAPES];
    for (mean, sum) in means.iter_mut().zip(sums) {
        *mean = sum.reduce_sum() / total;
    }
    (means, activations[node / LANES].as_slice()[node % LANES] - top - total.ln())
}

/// eˣ for x ≤ 0, as the 32nd power of a series for a 32nd of x. Below -20 it stays at e⁻²⁰.
#[inline(always)]
fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let x = x.max(-20.0) * (1.0 / 32.0);
    let mut power = (((x * (1.0 / 24.0) + 1.0 / 6.0) * x + 0.5) * x + 1.0) * x + 1.0;
    for _ in 0..5 {
        power *= power;
    }
    power
}

/// Adam's running state.
#[derive(Clone, Debug)]
pub struct Optimiser {
    penalties: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Optimiser {
    /// The more `evidence` there is, in independent observations, the less the penalties count.
    pub fn new(events: usize, evidence: f32) -> Self {
        let of_bands = SHAPE_PENALTIES.into_iter().flat_map(|shape| {
            BAND_PENALTIES.into_iter().flat_map(move |penalty| [penalty * shape; WIDTH])
        });
        let of_contexts = Context::penalties(events)
            .flat_map(|penalty| SHAPE_PENALTIES.map(|shape| penalty * shape));
        let penalties: Vec<f32> =
            of_bands.chain(of_contexts).map(|penalty| penalty / evidence).collect();
        let zeros = vec![0.0; penalties.len()];
        Self { penalties, means: zeros.clone(), squares: zeros, steps: 0 }
    }

    /// Takes one step on a batch of examples, and returns their mean surprise before it.
    pub fn step(&mut self, strengths: &mut Strengths, batch: &[Example], rate: f32) -> f32 {
        self.steps += 1;
        let rate =
            rate * (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let (mut gradient, share) = (vec![0.0; self.means.len()], (batch.len() as f32).recip());
        dispatch!(Level::new(), simd => {
            let surprise = strengths.add_gradient(simd, batch, &mut gradient);
            let moments = self.means.iter_mut().zip(&mut self.squares);
            let terms = strengths.theta.iter_mut().zip(&self.penalties).zip(&gradient);
            for (((theta, penalty), gradient), (mean, square)) in terms.zip(moments) {
                // The floor keeps idle parameters' moments out of the slow subnormal range.
                let slope = gradient * share + penalty * *theta + 1e-15;
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
                *square = SMOOTHING * *square + (1.0 - SMOOTHING) * slope * slope;
                *theta -= rate * *mean / (square.sqrt() + 1e-6);
            }
            surprise * share
        })
    }
}
