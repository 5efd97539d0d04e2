//! How strengths are learned: Adam maximises the mean of ln p(the node that really fired), less a
//! penalty on each θ.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use super::bands::{self, Stimulus};
use super::context::Context;
use super::nodes::{NODES, Nodes, SHAPES};
use super::strengths::{Drive, LANES, Row, Strengths, Traits, WIDTH};

/// Rougher shapes are penalised more.
const SHAPE_PENALTIES: [f32; SHAPES] = [1.0, 2.0, 3.0, 4.0];
/// Caution is for the shapes that move the forecast, and hardly for those that size its intervals.
const SHAPE_CAUTIONS: [f32; SHAPES] = [1.0, 0.01, 0.7, 0.01];
/// With this many observations, those shapes are held twice as firmly. A short series alone has
/// only its baseline's first, poor forecasts to learn from.
const SCANT_EVIDENCE: f32 = 300.0;
/// Past this size a strength's penalty grows in a line, so that a shop's closing at Christmas
/// is believed after a few years.
const BOLD: f32 = 0.25;
/// Adam's usual constants.
const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Examples are taken so many at a time, so that their traits stay in the nearest cache.
const BLOCK: usize = 32;

/// How firmly a strength is held to zero.
#[derive(Clone, Copy, Debug)]
pub struct Restraint {
    /// The part that evidence wears down.
    pub penalty: f32,
    /// The part that stays, since series share their booms and slumps, and the next may differ.
    pub caution: f32,
}

impl Restraint {
    /// For what acts on every series alike.
    pub const GENERAL: Self = Self { penalty: 1.0, caution: 0.3 };

    pub const fn by_evidence(penalty: f32) -> Self {
        Self { penalty, caution: 0.0 }
    }

    /// The factor on the penalty of each θ of a row, which is θ²/2 up to [`BOLD`].
    fn row(self, evidence: f32) -> Row {
        std::array::from_fn(|at| {
            let (roughness, care) = (SHAPE_PENALTIES[at % SHAPES], SHAPE_CAUTIONS[at % SHAPES]);
            let firmness = self.penalty * roughness / evidence + self.caution * care;
            firmness * (1.0 + care * SCANT_EVIDENCE / evidence)
        })
    }
}

/// A stimulus, and the node that really fired.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub stimulus: Stimulus,
    pub node: u8,
}

/// Adam's running state, row for row with the strengths.
#[derive(Clone, Debug)]
pub struct Optimiser {
    penalties: Vec<Row>,
    gradient: Vec<Row>,
    means: Vec<Row>,
    squares: Vec<Row>,
    steps: i32,
}

impl Optimiser {
    /// The more `evidence` there is, in independent observations, the less the penalties count.
    pub fn new(events: usize, evidence: f32) -> Self {
        let restraints = bands::restraints().chain(Context::restraints(events));
        let penalties: Vec<Row> = restraints.map(|restraint| restraint.row(evidence)).collect();
        let zeros = vec![[0.0; LANES]; penalties.len()];
        Self { penalties, gradient: zeros.clone(), means: zeros.clone(), squares: zeros, steps: 0 }
    }

    /// Takes one step on a batch of examples, and returns their mean surprise before it.
    pub fn step(&mut self, strengths: &mut Strengths, batch: &[Example], rate: f32) -> f32 {
        self.steps += 1;
        let rate =
            rate * (1.0 - SMOOTHING.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let (share, mut surprise) = ((batch.len() as f32).recip(), 0.0);
        dispatch!(Level::new(), simd => {
            for block in batch.chunks(BLOCK) {
                surprise += add_gradient(simd, strengths, block, &mut self.gradient);
            }
            self.descend(simd, &mut strengths.rows, share, rate);
        });
        surprise * share
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, rows: &mut [Row], share: f32, rate: f32) {
        /// Keeps the moments of idle strengths out of the slow subnormal range.
        const FLOOR: f32 = 1e-15;
        const EPSILON: f32 = 1e-6;
        for (at, row) in rows.iter_mut().enumerate() {
            let theta = f32x8::load_array_ref(simd, row);
            let gradient = f32x8::load_array(simd, std::mem::take(&mut self.gradient[at]));
            let slope = gradient * share
                + theta.min(BOLD).max(-BOLD) * f32x8::load_array(simd, self.penalties[at])
                + FLOOR;
            let mean =
                f32x8::load_array(simd, self.means[at]) * MOMENTUM + slope * (1.0 - MOMENTUM);
            let square = f32x8::load_array(simd, self.squares[at]) * SMOOTHING
                + slope * slope * (1.0 - SMOOTHING);
            (self.means[at], self.squares[at]) = (mean.to_array(), square.to_array());
            (theta - mean * rate / (square.sqrt() + EPSILON)).store_array(row);
        }
    }
}

/// Adds the gradient of Σ -ln p(the node that fired) over a block, and returns that sum.
#[inline(always)]
fn add_gradient<S: Simd>(
    simd: S,
    strengths: &Strengths,
    block: &[Example],
    gradient: &mut [Row],
) -> f32 {
    let (mut traits, mut drives): ([Traits; BLOCK], _) =
        ([[0.0; WIDTH]; BLOCK], [[0.0; SHAPES]; BLOCK]);
    for (at, example) in block.iter().enumerate() {
        drives[at] = strengths.drive_with(simd, &example.stimulus, &mut traits[at]);
    }
    let (nodes, mut surprise, mut errors) = (Nodes::get(), 0.0, [[0.0; LANES]; BLOCK]);
    for (at, Example { stimulus, node }) in block.iter().enumerate() {
        let (means, log_chance) = fire(simd, nodes, drives[at], usize::from(*node));
        surprise -= log_chance;
        let mut plain = [0.0; LANES];
        for shape in 0..SHAPES {
            plain[shape] = means[shape] - nodes.shapes[shape][usize::from(*node)];
            errors[at][shape] = plain[shape];
            errors[at][SHAPES + shape] = plain[shape] * stimulus.lead;
        }
        for &context in stimulus.contexts() {
            let row = &mut gradient[WIDTH + usize::from(context)];
            (f32x8::load_array_ref(simd, row) + f32x8::load_array(simd, plain)).store_array(row);
        }
    }
    // Eight rows at a time stay in registers while the block goes by.
    for (group, rows) in gradient[..WIDTH].as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut sums = [f32x8::splat(simd, 0.0); 8];
        for at in 0..block.len() {
            let error = f32x8::load_array(simd, errors[at]);
            for row in 0..8 {
                sums[row] = error.mul_add(traits[at][8 * group + row], sums[row]);
            }
        }
        for row in 0..8 {
            (sums[row] + f32x8::load_array(simd, rows[row])).store_array(&mut rows[row]);
        }
    }
    surprise
}

/// The mean of each shape under p = softmax(activation), and ln p of one node.
#[inline(always)]
fn fire<S: Simd>(simd: S, nodes: &Nodes, drive: Drive, node: usize) -> (Drive, f32) {
    let (mut activations, mut top) = ([[0.0; LANES]; NODES / LANES], f32x8::splat(simd, f32::MIN));
    for (at, row) in activations.iter_mut().enumerate() {
        let mut activation = f32x8::load_array(simd, nodes.resting.as_chunks().0[at]);
        for (shape, &drive) in drive.iter().enumerate() {
            activation = f32x8::load_array(simd, nodes.shapes[shape].as_chunks().0[at])
                .mul_add(drive, activation);
        }
        top = top.max(activation);
        activation.store_array(row);
    }
    let top = top.reduce_max();
    let (mut total, mut sums) = (f32x8::splat(simd, 0.0), [f32x8::splat(simd, 0.0); SHAPES]);
    for (at, row) in activations.iter().enumerate() {
        let weight = exp(f32x8::load_array_ref(simd, row) - top);
        total += weight;
        for (shape, sum) in sums.iter_mut().enumerate() {
            *sum = weight
                .mul_add(f32x8::load_array(simd, nodes.shapes[shape].as_chunks().0[at]), *sum);
        }
    }
    let (total, mut means) = (total.reduce_sum(), [0.0; SHAPES]);
    for shape in 0..SHAPES {
        means[shape] = sums[shape].reduce_sum() / total;
    }
    (means, activations.as_flattened()[node] - top - total.ln())
}

/// eˣ for x ≤ 0, as the 16th power of a series for a 16th of x. Below -20 it stays at about e⁻²⁰.
#[inline(always)]
fn exp<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let x = x.max(-20.0) * (1.0 / 16.0);
    let series = x.mul_add(1.0 / 24.0, 1.0 / 6.0).mul_add(x, 0.5).mul_add(x, 1.0).mul_add(x, 1.0);
    let fourth = (series * series) * (series * series);
    (fourth * fourth) * (fourth * fourth)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::bands::BANDS;
    use super::super::nodes::chances;
    use super::super::strengths::spread;
    use super::*;

    /// The surprise, worked out band by band in double precision.
    fn plain_surprise(strengths: &Strengths, examples: &[Example]) -> f64 {
        let surprise = |Example { stimulus, node }: &Example| {
            let bands = (0..BANDS).map(|band| strengths.band(stimulus, band));
            let drives =
                bands.chain(stimulus.contexts().iter().map(|&context| strengths.context(context)));
            let add = |sum: [f64; NODES], sent: [f64; NODES]| {
                std::array::from_fn(|at| sum[at] + sent[at])
            };
            -chances(drives.map(spread).fold(Nodes::get().resting.map(f64::from), add))
                [usize::from(*node)]
            .ln()
        };
        examples.iter().map(surprise).sum()
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences_of_a_plain_version() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut strengths = Strengths::new(0);
        strengths.rows.as_flattened_mut().fill_with(|| rng.random_range(-0.1..0.1));
        let example = |at: usize| {
            let traits =
                std::array::from_fn(|_| std::array::from_fn(|_| rng.random_range(-60..60)));
            let contexts = [Context::Always, Context::lead(1 + at)].into_iter();
            Example {
                stimulus: Stimulus::new(traits, rng.random_range(-1.0..1.0), contexts),
                node: rng.random_range(20..44),
            }
        };
        let examples: Vec<Example> = (0..5).map(example).collect();
        let mut gradient = vec![[0.0; LANES]; strengths.rows.len()];
        let surprise = dispatch!(Level::new(), simd => add_gradient(simd, &strengths, &examples, &mut gradient));
        assert!((f64::from(surprise) - plain_surprise(&strengths, &examples)).abs() < 0.01);

        for at in (0..(WIDTH + 4) * LANES).step_by(7) {
            let nudged = |by: f32| {
                let mut strengths = strengths.clone();
                strengths.rows.as_flattened_mut()[at] += by;
                plain_surprise(&strengths, &examples)
            };
            let slope = (nudged(0.01) - nudged(-0.01)) / 0.02;
            assert!((f64::from(gradient.as_flattened()[at]) - slope).abs() < 0.01, "{at}: {slope}");
        }
    }
}
