//! The prior: how parameters, each drawn from N(0, 1), become weights. No parameters can make a
//! better level lower a rating, unless its criterion's order is freed.
//!
//! The prior is hierarchical. One parameter, the complexity, runs from 0 to 1. At 0 the network is
//! a points model, linear in each level. At 1 it has curves, gates and units. So the posterior
//! moves away from the simple explanation only as far as the ratings demand.

use fearless_simd::prelude::*;
use ndarray::Array1;

use super::weights::{Row, Weights, add};
use crate::elicit::{Criterion, Order};
use crate::math::lanes::narrow::{Lanes, Vector, exp, logistic, logistic_slope};

/// A parameter's place and spread on its own scale: logarithms for sizes, log-odds for shares.
#[derive(Clone, Copy)]
struct Normal {
    mean: f32,
    sd: f32,
}

/// The log-normal prior of the noise's standard deviation, as a share of the scale.
pub const NOISE_MEDIAN: f32 = 0.12;
pub const NOISE_SPREAD: f32 = 0.7;

/// Wide, so that most of the prior lies near 0 or near 1, and more near 0.
const COMPLEXITY: Normal = Normal { mean: -2.0, sd: 3.5 };
/// What a complexity of 0 takes off the logarithm of a unit's or an interaction's weight, and off
/// the log-odds of a gate, of the floor and of the link's steepness.
const UNIT_SHRINKAGE: f32 = 4.0;
const INTERACTION_SHRINKAGE: f32 = 2.0;
const GATE_SHRINKAGE: f32 = 5.0;
/// A middling case scores about a half, since the expert is shown the worst and the best as anchors.
const BIAS: Normal = Normal { mean: 0.5, sd: 0.2 };
/// A case whose gate is shut scores a few hundredths.
const FLOOR: Normal = Normal { mean: -3.5, sd: 1.5 };
/// The logarithm of the weights' total. Together they span about the scale.
const TOTAL: f32 = 0.05;
/// The spread of the logarithms of the weights: some experts weigh all alike, and some one only.
const SPREAD: Normal = Normal { mean: -0.45, sd: 0.7 };
/// As the spread s grows, the median weight falls by this times s², which steadies the total.
const SKEW: f32 = 0.25;
/// The "all" and "any" units carry under a tenth of the scale, but may carry all of it.
const UNIT: Normal = Normal { mean: -2.6, sd: 1.4 };
/// An interaction that the evidence chose carries about a sixth.
const INTERACTION: Normal = Normal { mean: -1.8, sd: 1.0 };
/// Wide, so that a criterion is either in a unit or out of it.
const MEMBER: Normal = Normal { mean: 0.0, sd: 4.0 };
/// Few steps down take half of the rating away.
const SHUT: Normal = Normal { mean: -4.5, sd: 2.0 };
/// One parameter shifts every gate, since an expert who multiplies does so on all criteria.
const GATING: f32 = 2.0;
/// Most experts' link is all but straight.
const STEEPNESS: Normal = Normal { mean: -2.5, sd: 3.5 };
/// How unequal the steps of a value curve are.
const STEP: f32 = 0.7;
/// How far a value curve bends one way along its whole length.
const BEND: f32 = 1.6;
/// How far apart the values of unordered levels lie, in log-odds.
const UNORDERED: f32 = 1.6;
/// What a level of a freed criterion may add or take away, whatever its place.
const FREED: f32 = 0.2;

/// Parameters that the whole network shares. Each criterion's own follow, and last the interactions'.
const SHARED: usize = 8;
/// A criterion's weight, bend and two memberships. Each level's step, gate and freed worth follow.
const OWN: usize = 4;
const PER_LEVEL: usize = 3;
/// Chains start complex. A simple network has no gradient towards what it lacks.
const FIRST_COMPLEXITY: f32 = 1.1;
/// The parameters of unordered levels start this far apart, in the order of their rough values.
const FIRST_RANGE: f32 = 2.5;

impl Normal {
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, theta: &Lanes) -> Vector<S> {
        theta.load(simd).mul_add(self.sd, self.mean)
    }
}

/// Eight networks' weights, with what it takes to trace a gradient back to their parameters.
pub struct Network {
    pub weights: Weights,
    pub complexity: Lanes,
    neurons: Vec<ValueNeuron>,
    /// For each interaction, 1 in the networks that have it and 0 in the rest.
    masks: Vec<Lanes>,
}

/// One criterion's way into the network.
#[derive(Default)]
struct ValueNeuron {
    is_ordered: bool,
    /// [`FREED`] if its order is freed, and otherwise 0.
    freedom: f32,
    weight: Lanes,
    /// The slopes of the weight's logarithm: along its own parameter, and along the spread's logarithm.
    by_own: Lanes,
    by_spread: Lanes,
    in_all: Lanes,
    in_any: Lanes,
    levels: Vec<Level>,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// From 0 at the worst level to 1 at the best.
    value: Lanes,
    /// The rise in value from the level below.
    step: Lanes,
    /// The logarithm of that rise at a complexity of 1, before the rises are made to sum to 1.
    full_step: Lanes,
    /// The share of the rating that is lost just below this level; if unordered, at it.
    shut: Lanes,
    by_value: Lanes,
}

/// The shared quantities that each neuron depends on, or the gradient along them.
#[derive(Clone, Copy)]
struct Shared<S: Simd> {
    /// What is added to the log-odds of every gate.
    gating: Vector<S>,
    spread: Vector<S>,
    complexity: Vector<S>,
}

impl Network {
    pub fn new(criteria: &[Criterion], orders: &[Order], masks: Vec<Lanes>) -> Self {
        let neuron = |(criterion, &order): (&Criterion, &Order)| ValueNeuron {
            is_ordered: criterion.ordered,
            freedom: if criterion.ordered && order == Order::Free { FREED } else { 0.0 },
            levels: vec![Level::default(); criterion.levels.len()],
            ..ValueNeuron::default()
        };
        let rows = criteria.iter().map(|criterion| criterion.levels.len()).sum();
        Self {
            weights: Weights::zeros(rows, masks.len()),
            complexity: Lanes::default(),
            neurons: criteria.iter().zip(orders).map(neuron).collect(),
            masks,
        }
    }

    /// The parameters that the chains start near, given a rough value for each level.
    pub fn start(&self, values: &[Array1<f64>]) -> Vec<f32> {
        let mut theta = vec![0.0; SHARED];
        theta[0] = FIRST_COMPLEXITY;
        for (neuron, values) in self.neurons.iter().zip(values) {
            let range = if neuron.is_ordered { 0.0 } else { FIRST_RANGE };
            theta.extend([0.0; OWN]);
            theta.extend(values.iter().flat_map(|&it| [range * (it as f32 - 0.5), 0.0, 0.0]));
        }
        theta.extend(self.masks.iter().map(|_| 0.0));
        theta
    }

    /// Makes the weights that `theta` stands for.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, theta: &[Lanes]) {
        let Some(([complexity, bias, floor, gating, spread, all, any, steepness], mut rest)) =
            theta.split_first_chunk()
        else {
            return;
        };
        let (complexity, weights) = (logistic(COMPLEXITY.at(simd, complexity)), &mut self.weights);
        self.complexity.store(complexity);
        let of_units = (complexity - 1.0) * UNIT_SHRINKAGE;
        let of_gates = (complexity - 1.0) * GATE_SHRINKAGE;
        weights.bias.store(BIAS.at(simd, bias));
        weights.floor.store(logistic(FLOOR.at(simd, floor) + of_gates));
        weights.steepness.store(logistic(STEEPNESS.at(simd, steepness) + of_gates));
        weights.all.store(exp(UNIT.at(simd, all) + of_units));
        weights.any.store(exp(UNIT.at(simd, any) + of_units));

        let gating = gating.load(simd) * GATING + of_gates;
        let shared = Shared { gating, spread: exp(SPREAD.at(simd, spread)), complexity };
        let median = TOTAL - (self.neurons.len() as f32).ln();
        let mut rows = &mut weights.rows[..];
        for neuron in &mut self.neurons {
            let (own, own_rows);
            (own, rest) = rest.split_at(OWN + PER_LEVEL * neuron.levels.len());
            (own_rows, rows) = rows.split_at_mut(neuron.levels.len());
            neuron.set(own, shared, median, own_rows);
        }
        for ((weight, mask), theta) in weights.interactions.iter_mut().zip(&self.masks).zip(rest) {
            let shrinkage = (complexity - 1.0) * INTERACTION_SHRINKAGE;
            weight.store(exp(INTERACTION.at(simd, theta) + shrinkage) * mask.load(simd));
        }
    }

    /// Adds to `gradient` the slopes along the parameters, given those along the weights.
    #[inline(always)]
    pub fn pull_back<S: Simd>(&mut self, simd: S, slopes: &Weights, gradient: &mut [Lanes]) {
        let Some(([complexity, bias, floor, gating, spread, all, any, steepness], mut rest)) =
            gradient.split_first_chunk_mut()
        else {
            return;
        };
        let (weights, zero, share) =
            (&self.weights, Vector::splat(simd, 0.0), self.complexity.load(simd));
        let (mut by, mut rows) =
            (Shared { gating: zero, spread: zero, complexity: zero }, &slopes.rows[..]);
        for neuron in &mut self.neurons {
            let (own, own_rows);
            (own, rest) = rest.split_at_mut(OWN + PER_LEVEL * neuron.levels.len());
            (own_rows, rows) = rows.split_at(neuron.levels.len());
            neuron.pull_back(share, own_rows, own, &mut by);
        }
        let by_all = slopes.all.load(simd) * weights.all.load(simd);
        let by_any = slopes.any.load(simd) * weights.any.load(simd);
        for ((weight, slope), own) in
            weights.interactions.iter().zip(&slopes.interactions).zip(rest)
        {
            let by_weight = weight.load(simd) * slope.load(simd);
            add(own, by_weight * INTERACTION.sd);
            by.complexity += by_weight * INTERACTION_SHRINKAGE;
        }
        by.complexity += (by_all + by_any) * UNIT_SHRINKAGE;
        let by_floor = slopes.floor.load(simd) * logistic_slope(weights.floor.load(simd));
        let by_steepness =
            slopes.steepness.load(simd) * logistic_slope(weights.steepness.load(simd));
        by.complexity += (by.gating + by_floor + by_steepness) * GATE_SHRINKAGE;
        add(complexity, by.complexity * logistic_slope(share) * COMPLEXITY.sd);
        add(bias, slopes.bias.load(simd) * BIAS.sd);
        add(floor, by_floor * FLOOR.sd);
        add(steepness, by_steepness * STEEPNESS.sd);
        add(gating, by.gating * GATING);
        add(spread, by.spread * SPREAD.sd);
        add(all, by_all * UNIT.sd);
        add(any, by_any * UNIT.sd);
    }
}

impl ValueNeuron {
    /// `median` is the logarithm of a median weight.
    #[inline(always)]
    fn set<S: Simd>(&mut self, theta: &[Lanes], shared: Shared<S>, median: f32, rows: &mut [Row]) {
        let Some(([weight, bend, in_all, in_any], per_level)) = theta.split_first_chunk() else {
            return;
        };
        let Shared { gating, spread, complexity } = shared;
        let (simd, per_level) = (spread.simd, per_level.as_chunks().0);
        self.weight.store(exp((weight.load(simd) - spread * SKEW) * spread + median));
        self.by_own.store(spread);
        self.by_spread.store((weight.load(simd) - spread * (2.0 * SKEW)) * spread);
        self.in_all.store(logistic(MEMBER.at(simd, in_all)));
        self.in_any.store(logistic(MEMBER.at(simd, in_any)));
        if self.is_ordered {
            self.climb(per_level, bend.load(simd), complexity);
        }
        let mut open = Vector::splat(simd, 1.0);
        let levels = self.levels.iter_mut().zip(rows).zip(per_level);
        for ((level, row), [value, shut, freed]) in levels.rev() {
            level.shut.store(logistic(SHUT.at(simd, shut) + gating));
            if self.is_ordered {
                row.gate.store(open);
                open *= 1.0 - level.shut.load(simd);
            } else {
                row.gate.store(1.0 - level.shut.load(simd));
                level.value.store(logistic(value.load(simd) * UNORDERED));
            }
            let (value, freed) = (level.value.load(simd), freed.load(simd) * self.freedom);
            row.value.store(value);
            row.worth.store(self.weight.load(simd) * (value - 0.5) + freed);
            row.all.store(1.0 - self.in_all.load(simd) * (1.0 - value));
            row.any.store(self.in_any.load(simd) * value);
        }
    }

    /// Gives ordered levels values that rise from 0 to 1.
    #[inline(always)]
    fn climb<S: Simd>(
        &mut self,
        theta: &[[Lanes; PER_LEVEL]],
        bend: Vector<S>,
        complexity: Vector<S>,
    ) {
        let (simd, count) = (bend.simd, self.levels.len());
        let mut height = Vector::splat(simd, 0.0);
        for (at, (level, [step, ..])) in self.levels.iter_mut().zip(theta).enumerate().skip(1) {
            level.full_step.store(step.load(simd) * STEP + bend * lean(at, count));
            level.step.store(exp(level.full_step.load(simd) * complexity));
            height += level.step.load(simd);
            level.value.store(height);
        }
        let share = 1.0 / height;
        for level in &mut self.levels[1..] {
            level.step.store(level.step.load(simd) * share);
            level.value.store(level.value.load(simd) * share);
        }
    }

    /// Adds to the slopes along this criterion's parameters, and to those along the shared ones.
    #[inline(always)]
    fn pull_back<S: Simd>(
        &mut self,
        complexity: Vector<S>,
        slopes: &[Row],
        gradient: &mut [Lanes],
        shared: &mut Shared<S>,
    ) {
        let Some(([weight, bend, in_all, in_any], per_level)) = gradient.split_first_chunk_mut()
        else {
            return;
        };
        let (simd, per_level) = (complexity.simd, per_level.as_chunks_mut::<PER_LEVEL>().0);
        let (size, all, any) =
            (self.weight.load(simd), self.in_all.load(simd), self.in_any.load(simd));
        let zero = Vector::splat(simd, 0.0);
        let [mut by_scale, mut by_all, mut by_any, mut by_height, mut below] = [zero; 5];
        let levels = self.levels.iter_mut().zip(slopes).zip(&mut *per_level);
        for ((level, slope), [_, shut, freed]) in levels {
            let (value, by_worth) = (level.value.load(simd), slope.worth.load(simd) * size);
            let by_units = slope.all.load(simd) * all + slope.any.load(simd) * any;
            level.by_value.store(by_worth + by_units + slope.value.load(simd));
            by_scale += by_worth * (value - 0.5);
            by_all += slope.all.load(simd) * (value - 1.0);
            by_any += slope.any.load(simd) * value;
            by_height += level.by_value.load(simd) * value;
            let by_gate = if self.is_ordered { below } else { slope.gate.load(simd) };
            let by_shut = -by_gate * level.shut.load(simd);
            add(shut, by_shut * SHUT.sd);
            add(freed, slope.worth.load(simd) * self.freedom);
            shared.gating += by_shut;
            below += slope.gate.load(simd);
        }
        add(weight, by_scale * self.by_own.load(simd));
        add(in_all, by_all * logistic_slope(all) * MEMBER.sd);
        add(in_any, by_any * logistic_slope(any) * MEMBER.sd);
        shared.spread += by_scale * self.by_spread.load(simd);

        let mut above = zero;
        for (at, (level, [own, ..])) in self.levels.iter().zip(per_level).enumerate().rev() {
            let by_value = level.by_value.load(simd);
            if self.is_ordered {
                above += by_value;
                let by_step = (above - by_height) * level.step.load(simd);
                shared.complexity += by_step * level.full_step.load(simd);
                add(own, by_step * complexity * STEP);
                add(bend, by_step * complexity * lean(at, self.levels.len()));
            } else {
                add(own, by_value * logistic_slope(level.value.load(simd)) * UNORDERED);
            }
        }
    }
}

/// What a curve's bend adds to the step up to level `at`: less early on, and more later.
#[inline(always)]
fn lean(at: usize, count: usize) -> f32 {
    BEND * ((at as f32 - 0.5) / (count - 1) as f32 - 0.5)
}
