//! The paper's learning: an update after each pattern, with momentum.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::kernel::{Learn, Read, with_pass};
use super::pack::{Pack, Pair};
use super::{Activations, Examples, Weights};
use crate::math::lanes::{LANES, Lanes, Vector, flush};

/// Momentum may decay this far before the weights are brought up to date. A change divided by it
/// is still far from overflow.
const LEAST_DECAY: f32 = 1e-18;

/// The hyperparameters of stochastic gradient descent with momentum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sgd {
    /// The paper's ε.
    pub rate: f64,
    /// The paper's α: from 0 up to, but not including, 1.
    pub momentum: f64,
}

impl Sgd {
    /// The values at which the paper's weights converge smoothly.
    pub const PAPER: Self = Self { rate: 0.2, momentum: 0.9 };
}

/// Logistic networks of one shape that learn side by side, each at its own rate and momentum.
#[derive(Clone, Debug)]
pub struct Backprop {
    packs: Vec<Pack<Pair>>,
    sgds: Vec<Sgd>,
}

impl Backprop {
    /// Networks that start from these weights. Sixteen cost about as much as three alone.
    ///
    /// # Panics
    /// If they differ in shape.
    pub fn new(nets: &[Weights], sgd: Sgd) -> Self {
        let packs = nets.chunks(LANES).map(|nets| Pack::new(nets, Activations::Logistic)).collect();
        Self { packs, sgds: vec![sgd; nets.len()] }
    }

    /// Changes one network's rate and momentum from the next pattern on.
    pub fn set_sgd(&mut self, net: usize, sgd: Sgd) {
        self.sgds[net] = sgd;
    }

    /// One epoch: every example once, in order.
    ///
    /// # Panics
    /// If the examples do not fit the networks' shape.
    pub fn step(&mut self, examples: &Examples) {
        let count = examples.patterns.len();
        for (pack, sgds) in self.packs.iter_mut().zip(self.sgds.chunks(LANES)) {
            let given = (examples.patterns.units(), examples.targets.ncols());
            assert_eq!(given, (pack.shape.0, pack.shape.2), "the examples fit the network");
            let momenta = sgds.iter().map(|sgd| sgd.momentum as f32);
            let least = momenta.filter(|&momentum| momentum > LEAST_DECAY).fold(0.99, f32::min);
            let stretch = (LEAST_DECAY.log(least) as usize).max(1);
            for start in (0..count).step_by(stretch) {
                let rows = start..count.min(start + stretch);
                dispatch!(Level::new(), simd => present(simd, pack, sgds, examples, rows));
            }
        }
    }

    /// One network's weights as they are now.
    pub fn weights(&self, net: usize) -> Weights {
        self.packs[net / LANES].weights(net % LANES)
    }
}

#[inline(always)]
fn present<S: Simd>(
    simd: S,
    pack: &mut Pack<Pair>,
    sgds: &[Sgd],
    examples: &Examples,
    rows: Range<usize>,
) {
    let mut rule = Momentum::new(simd, sgds);
    for cell in pack.lower.iter_mut().chain(&mut pack.upper) {
        cell.weights.add_product(rule.coasting, cell.changes.load(simd));
    }
    with_pass!(pack, &Activations::Logistic, [(1, 1), (1, 3)], |pass| for row in rows {
        let (pattern, targets) = (examples.patterns.get(row), examples.targets(row));
        rule.begin_pattern();
        pack.forward(simd, &rule, pattern, pass);
        pack.backward(simd, &rule, pattern, (targets, examples.weights[row]), pass);
    });
    rule.begin_pattern();
    let kept = rule.coasting.simd_gt(0.0).select(rule.decay / rule.momentum, rule.coasting);
    for cell in pack.lower.iter_mut().chain(&mut pack.upper) {
        cell.weights.store(rule.weights(simd, cell));
        cell.changes.store(flush(cell.changes.load(simd) * kept));
    }
}

/// The paper's equation 2, Δw(t) = -ε ∇E(t) + α Δw(t-1), in a form that skips silent inputs.
///
/// Left alone, a weight would coast on to w + Δw α/(1-α). While patterns pass, a cell holds that
/// resting place, and Δw divided by αᵗ. Neither moves while the input is zero.
struct Momentum<S: Simd> {
    rate: Vector<S>,
    /// α, or 1 where there is no momentum and so nothing to decay.
    momentum: Vector<S>,
    /// α/(1-α).
    coasting: Vector<S>,
    /// αᵗ.
    decay: Vector<S>,
    /// What to add to a resting place, for each unit of stored change, to get the weight.
    lag: Vector<S>,
    /// What a unit of gradient adds to a resting place.
    to_rest: Vector<S>,
    /// What a unit of gradient adds to a stored change.
    to_change: Vector<S>,
}

impl<S: Simd> Momentum<S> {
    #[inline(always)]
    fn new(simd: S, sgds: &[Sgd]) -> Self {
        let sgd = |lane: usize| sgds[lane.min(sgds.len() - 1)];
        let rate = Lanes(std::array::from_fn(|lane| sgd(lane).rate as f32)).load(simd);
        let alpha = Lanes(std::array::from_fn(|lane| sgd(lane).momentum as f32)).load(simd);
        let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
        let coasts = alpha.simd_gt(LEAST_DECAY);
        Self {
            rate,
            momentum: coasts.select(alpha, one),
            coasting: coasts.select(alpha / (one - alpha), zero),
            decay: one,
            lag: zero,
            to_rest: rate / (one - alpha),
            to_change: zero,
        }
    }

    #[inline(always)]
    fn begin_pattern(&mut self) {
        self.lag = -self.coasting * self.decay;
        self.decay *= self.momentum;
        self.to_change = self.rate / self.decay;
    }
}

impl<S: Simd> Read<S, Pair> for Momentum<S> {
    #[inline(always)]
    fn weights(&self, simd: S, cell: &Pair) -> Vector<S> {
        cell.changes.load(simd).mul_add(self.lag, cell.weights.load(simd))
    }
}

impl<S: Simd> Learn<S> for Momentum<S> {
    #[inline(always)]
    fn learn(&self, cell: &mut Pair, activation: Vector<S>, error: Vector<S>) {
        cell.weights.add_product(activation, error * self.to_rest);
        cell.changes.add_product(activation, error * self.to_change);
    }
}
