//! What is believed about an expert before any rating: how parameters, each drawn from N(0, 1),
//! become weights. No parameters can make a better level lower a rating.

use fearless_simd::prelude::*;

use super::weights::{Row, Weights, add};
use crate::elicit::Order;
use crate::math::lanes::narrow::{Lanes, Vector, exp, logistic, logistic_slope};

/// A parameter's place and spread on its own scale: logarithms for sizes, log-odds for shares.
#[derive(Clone, Copy)]
struct Normal {
    mean: f32,
    sd: f32,
}

/// A middling case scores about a half.
const BIAS: Normal = Normal { mean: 0.5, sd: 0.4 };
/// A vetoed case scores a few hundredths.
const FLOOR: Normal = Normal { mean: -3.5, sd: 1.5 };
/// Times the number of criteria. Together they span about the scale.
const WEIGHT: Normal = Normal { mean: -0.3, sd: 0.6 };
/// The "all" and "any" units carry a tenth of the scale, but may carry all of it.
const UNIT: Normal = Normal { mean: -2.5, sd: 1.0 };
/// Wide, so that a criterion is either in a unit or out of it.
const MEMBER: Normal = Normal { mean: 0.0, sd: 4.0 };
/// One step down in forty takes half of the rating away.
const SHUT: Normal = Normal { mean: -5.0, sd: 2.5 };
/// One parameter scales every weight, for experts who are all-or-nothing, or lukewarm.
const GAIN: f32 = 0.4;
/// One parameter moves weight to the units, and this much of it away from the plain sum.
const TRADE: f32 = 0.3;
/// How unequal the steps of a value curve are.
const STEP: f32 = 0.7;
/// How far a value curve bends one way along its whole length.
const BEND: f32 = 1.6;
/// How far apart the values of unordered levels lie.
const FREE: f32 = 1.6;
/// In a larger domain, a unit has no more members than in one with this many criteria.
const USUAL_CRITERIA: f32 = 5.0;

/// Parameters that the whole network shares. Each criterion's own follow.
const SHARED: usize = 6;
/// A criterion's weight, bend and two memberships. Each level's step and gate follow.
const OWN: usize = 4;

impl Normal {
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, theta: &Lanes) -> Vector<S> {
        theta.load(simd).mul_add(self.sd, self.mean)
    }
}

/// Eight networks' weights, with what it takes to trace a slope back to their parameters.
pub struct Network {
    pub weights: Weights,
    neurons: Vec<ValueNeuron>,
}

/// One criterion's way into the network.
struct ValueNeuron {
    is_ordered: bool,
    weight: Lanes,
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
    /// The share of the rating that is lost just below this level; if unordered, at it.
    shut: Lanes,
    by_value: Lanes,
}

impl Network {
    pub fn new(shape: &[(usize, Order)]) -> Self {
        let neuron = |&(count, order): &(usize, Order)| {
            let [weight, in_all, in_any] = Default::default();
            let levels = vec![Level::default(); count];
            ValueNeuron { is_ordered: order != Order::Free, weight, in_all, in_any, levels }
        };
        let weights = Weights::zeros(shape.iter().map(|(count, _)| count).sum());
        Self { weights, neurons: shape.iter().map(neuron).collect() }
    }

    pub fn parameters(&self) -> usize {
        SHARED + OWN * self.neurons.len() + 2 * self.weights.rows.len()
    }

    /// Makes the weights that `theta` stands for.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, theta: &[Lanes]) {
        let Some(([bias, floor, gain, interplay, all, any], mut rest)) = theta.split_first_chunk()
        else {
            return;
        };
        let (gain, interplay, weights) =
            (gain.load(simd) * GAIN, interplay.load(simd), &mut self.weights);
        weights.bias.store(BIAS.at(simd, bias));
        weights.floor.store(logistic(FLOOR.at(simd, floor)));
        weights.all.store(exp(UNIT.at(simd, all) + gain + interplay));
        weights.any.store(exp(UNIT.at(simd, any) + gain + interplay));

        let criteria = self.neurons.len() as f32;
        let scale = gain - interplay * TRADE - criteria.ln();
        let rarity = 1.5 * (criteria / USUAL_CRITERIA).ln().max(0.0);
        let mut rows = &mut weights.rows[..];
        for neuron in &mut self.neurons {
            let (own, own_rows);
            (own, rest) = rest.split_at(OWN + 2 * neuron.levels.len());
            (own_rows, rows) = rows.split_at_mut(neuron.levels.len());
            neuron.set(own, scale, rarity, own_rows);
        }
    }

    /// Adds to `gradient` the slopes along the parameters, given those along the weights.
    #[inline(always)]
    pub fn pull_back<S: Simd>(&mut self, simd: S, slopes: &Weights, gradient: &mut [Lanes]) {
        let Some(([bias, floor, gain, interplay, all, any], mut rest)) =
            gradient.split_first_chunk_mut()
        else {
            return;
        };
        let (weights, mut by_scale, mut start) = (&self.weights, Vector::splat(simd, 0.0), 0);
        for neuron in &mut self.neurons {
            let own;
            (own, rest) = rest.split_at_mut(OWN + 2 * neuron.levels.len());
            by_scale += neuron.pull_back(simd, &slopes.rows[start..][..neuron.levels.len()], own);
            start += neuron.levels.len();
        }
        let by_all = slopes.all.load(simd) * weights.all.load(simd);
        let by_any = slopes.any.load(simd) * weights.any.load(simd);
        add(bias, slopes.bias.load(simd) * BIAS.sd);
        add(floor, slopes.floor.load(simd) * logistic_slope(weights.floor.load(simd)) * FLOOR.sd);
        add(gain, (by_scale + by_all + by_any) * GAIN);
        add(interplay, by_all + by_any - by_scale * TRADE);
        add(all, by_all * UNIT.sd);
        add(any, by_any * UNIT.sd);
    }
}

impl ValueNeuron {
    #[inline(always)]
    fn set<S: Simd>(&mut self, theta: &[Lanes], scale: Vector<S>, rarity: f32, rows: &mut [Row]) {
        let Some(([weight, bend, in_all, in_any], per_level)) = theta.split_first_chunk() else {
            return;
        };
        let (simd, per_level) = (scale.simd, per_level.as_chunks().0);
        self.weight.store(exp(WEIGHT.at(simd, weight) + scale));
        self.in_all.store(logistic(MEMBER.at(simd, in_all) - rarity));
        self.in_any.store(logistic(MEMBER.at(simd, in_any) - rarity));
        if self.is_ordered {
            self.climb(per_level, bend.load(simd));
        }
        let mut open = Vector::splat(simd, 1.0);
        for ((level, row), [value, shut]) in self.levels.iter_mut().zip(rows).zip(per_level).rev() {
            level.shut.store(logistic(SHUT.at(simd, shut)));
            if self.is_ordered {
                row.gate.store(open);
                open *= 1.0 - level.shut.load(simd);
            } else {
                row.gate.store(1.0 - level.shut.load(simd));
                level.value.store(logistic(value.load(simd) * FREE));
            }
            let value = level.value.load(simd);
            row.worth.store(self.weight.load(simd) * (value - 0.5));
            row.all.store(1.0 - self.in_all.load(simd) * (1.0 - value));
            row.any.store(self.in_any.load(simd) * value);
        }
    }

    /// Gives ordered levels values that rise from 0 to 1.
    #[inline(always)]
    fn climb<S: Simd>(&mut self, theta: &[[Lanes; 2]], bend: Vector<S>) {
        let (simd, count) = (bend.simd, self.levels.len());
        let mut height = Vector::splat(simd, 0.0);
        for (at, (level, [step, _])) in self.levels.iter_mut().zip(theta).enumerate().skip(1) {
            level.step.store(exp(step.load(simd) * STEP + bend * lean(at, count)));
            height += level.step.load(simd);
            level.value.store(height);
        }
        let share = 1.0 / height;
        for level in &mut self.levels[1..] {
            level.step.store(level.step.load(simd) * share);
            level.value.store(level.value.load(simd) * share);
        }
    }

    /// Adds to the slopes along this criterion's parameters, and gives that along `scale`.
    #[inline(always)]
    fn pull_back<S: Simd>(&mut self, simd: S, slopes: &[Row], gradient: &mut [Lanes]) -> Vector<S> {
        let zero = Vector::splat(simd, 0.0);
        let Some(([weight, bend, in_all, in_any], per_level)) = gradient.split_first_chunk_mut()
        else {
            return zero;
        };
        let per_level: &mut [[Lanes; 2]] = per_level.as_chunks_mut().0;
        let (size, all, any) =
            (self.weight.load(simd), self.in_all.load(simd), self.in_any.load(simd));
        let [mut by_scale, mut by_all, mut by_any, mut by_height, mut below] = [zero; 5];
        for ((level, slope), [_, shut]) in self.levels.iter_mut().zip(slopes).zip(&mut *per_level) {
            let (value, by_worth) = (level.value.load(simd), slope.worth.load(simd) * size);
            level
                .by_value
                .store(by_worth + slope.all.load(simd) * all + slope.any.load(simd) * any);
            by_scale += by_worth * (value - 0.5);
            by_all += slope.all.load(simd) * (value - 1.0);
            by_any += slope.any.load(simd) * value;
            by_height += level.by_value.load(simd) * value;
            let by_gate = if self.is_ordered { below } else { slope.gate.load(simd) };
            add(shut, by_gate * level.shut.load(simd) * -SHUT.sd);
            below += slope.gate.load(simd);
        }
        add(weight, by_scale * WEIGHT.sd);
        add(in_all, by_all * logistic_slope(all) * MEMBER.sd);
        add(in_any, by_any * logistic_slope(any) * MEMBER.sd);

        let mut above = zero;
        for (at, (level, [own, _])) in self.levels.iter().zip(per_level).enumerate().rev() {
            if self.is_ordered {
                above += level.by_value.load(simd);
                let by_step = (above - by_height) * level.step.load(simd);
                add(own, by_step * STEP);
                add(bend, by_step * lean(at, self.levels.len()));
            } else {
                add(own, level.by_value.load(simd) * logistic_slope(level.value.load(simd)) * FREE);
            }
        }
        by_scale
    }
}

/// What a curve's bend adds to the step up to level `at`: less early on, and more later.
#[inline(always)]
fn lean(at: usize, count: usize) -> f32 {
    BEND * ((at as f32 - 0.5) / (count - 1) as f32 - 0.5)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::elicit::Random;

    const SHAPE: [(usize, Order); 3] = [(4, Order::Rising), (3, Order::Free), (2, Order::Rising)];

    /// The outputs for a case, and their gradient.
    fn run(theta: &[Lanes], rows: &[usize]) -> (Lanes, Vec<Lanes>) {
        let (mut network, mut slopes) = (Network::new(&SHAPE), Weights::zeros(9));
        let mut gradient = vec![Lanes::default(); theta.len()];
        let output = dispatch!(Level::new(), simd => {
            network.set(simd, theta);
            let pass = network.weights.forward(simd, rows);
            network.weights.backward(rows, &pass, Vector::splat(simd, 1.0), &mut slopes);
            network.pull_back(simd, &slopes, &mut gradient);
            Lanes(pass.output.to_array())
        });
        (output, gradient)
    }

    fn parameters(seed: u64) -> Vec<Lanes> {
        let mut random = Random::seed_from_u64(seed);
        let mut lanes = |_| Lanes(std::array::from_fn(|_| random.random_range(-1.5..1.5)));
        (0..Network::new(&SHAPE).parameters()).map(&mut lanes).collect()
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const NUDGE: f32 = 2e-3;
        let theta = parameters(1);
        for rows in [[0, 4, 8], [1, 5, 7], [2, 6, 8], [3, 4, 7]] {
            for (at, slope) in run(&theta, &rows).1.iter().enumerate() {
                let [up, down] = [NUDGE, -NUDGE].map(|nudge| {
                    let mut theta = theta.clone();
                    theta[at].0.iter_mut().for_each(|value| *value += nudge);
                    run(&theta, &rows).0
                });
                for ((up, down), slope) in up.0.iter().zip(down.0).zip(slope.0) {
                    let measured = (up - down) / (2.0 * NUDGE);
                    assert!((measured - slope).abs() < 1e-3, "{at}: {measured} against {slope}");
                }
            }
        }
    }

    #[test]
    fn no_parameters_make_a_better_level_score_lower() {
        for theta in (0..20).map(parameters) {
            let scores = [0, 1, 2, 3].map(|level| run(&theta, &[level, 5, 7]).0);
            for chain in 0..8 {
                assert!(scores.is_sorted_by(|a, b| a.0[chain] <= b.0[chain] + 1e-6));
            }
        }
    }
}
