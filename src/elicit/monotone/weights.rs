//! The monotone network's forward and backward pass, for eight networks at once.
//!
//! Inputs are levels, so whatever a neuron makes of one criterion is a table with a row for each
//! level, and a case is a few look-ups:
//!
//! sum = bias + Σ worth + w·(min all - ½) + w′·(max any - ½) + Σ wᵢ·(interactionᵢ(value) - ½)
//!
//! output = floor + (1 - floor) · Π gate · link(soft_clip(sum))
//!
//! link(c) = c + steepness · c·(1 - c)·(2c - 1)

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use super::interaction::Interaction;
use crate::math::lanes::narrow::{Lanes, Vector};

/// The square of the distance over which the clip's corners are rounded.
pub const ROUNDING: f32 = 0.0004;

/// What one level of one criterion sends to each neuron.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    /// Its term in the sum.
    pub worth: Lanes,
    /// The share of the rating that it lets through. Near zero, it is all but a veto.
    pub gate: Lanes,
    /// Its input to the unit that needs all of its criteria to be good.
    pub all: Lanes,
    /// Its input to the unit for which any one good criterion will do.
    pub any: Lanes,
    /// Its input to the interactions, from 0 to 1. Format 1 has none.
    #[serde(default)]
    pub value: Lanes,
}

/// The weights of eight networks, or the error's gradient. A gate's is taken along its logarithm.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Weights {
    pub bias: Lanes,
    pub floor: Lanes,
    pub all: Lanes,
    pub any: Lanes,
    /// From 0 for a straight link to 1 for an S-shaped one, as an expert with a threshold has.
    #[serde(default)]
    pub steepness: Lanes,
    pub rows: Vec<Row>,
    /// The weight of each interaction: zero in a network that lacks it.
    #[serde(default)]
    pub interactions: Vec<Lanes>,
}

/// One case's way through the networks.
pub struct Pass<S: Simd> {
    gate: Vector<S>,
    least: Vector<S>,
    most: Vector<S>,
    /// What the link adds at a steepness of 1.
    wave: Vector<S>,
    linked: Vector<S>,
    /// Along the sum.
    link_slope: Vector<S>,
    pub output: Vector<S>,
}

impl Weights {
    pub fn zeros(rows: usize, interactions: usize) -> Self {
        let interactions = vec![Lanes::default(); interactions];
        Self { rows: vec![Row::default(); rows], interactions, ..Self::default() }
    }

    pub fn clear(&mut self) {
        (self.bias, self.floor, self.all, self.any, self.steepness) = Default::default();
        self.rows.fill(Row::default());
        self.interactions.fill(Lanes::default());
    }

    /// The pass of the case whose levels have these rows.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, rows: &[usize], terms: &[Interaction]) -> Pass<S> {
        let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
        let (mut sum, mut gate, mut least, mut most) = (self.bias.load(simd), one, one, zero);
        for &row in rows {
            let row = &self.rows[row];
            sum += row.worth.load(simd);
            gate *= row.gate.load(simd);
            least = least.min(row.all.load(simd));
            most = most.max(row.any.load(simd));
        }
        sum += self.all.load(simd) * (least - 0.5) + self.any.load(simd) * (most - 0.5);
        for (term, weight) in terms.iter().zip(&self.interactions) {
            sum +=
                weight.load(simd) * (term.operator.of_vectors(self.inputs(simd, rows, term)) - 0.5);
        }
        let ((clipped, clip_slope), floor) = (soft_clip(sum), self.floor.load(simd));
        let (steepness, arch) = (self.steepness.load(simd), clipped * (1.0 - clipped));
        let wave = arch * (clipped * 2.0 - 1.0);
        let linked = clipped + steepness * wave;
        let link_slope = clip_slope * (steepness * (arch * 6.0 - 1.0) + 1.0);
        let output = floor + (1.0 - floor) * gate * linked;
        Pass { gate, least, most, wave, linked, link_slope, output }
    }

    /// Adds to `slopes` what follows from the error's slope `delta` at the output.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        (rows, terms): (&[usize], &[Interaction]),
        pass: &Pass<S>,
        delta: Vector<S>,
        slopes: &mut Self,
    ) {
        let (simd, zero) = (delta.simd, Vector::splat(delta.simd, 0.0));
        let gated = delta * (1.0 - self.floor.load(simd)) * pass.gate;
        let (by_gate, by_sum) = (gated * pass.linked, gated * pass.link_slope);
        let (by_least, by_most) = (by_sum * self.all.load(simd), by_sum * self.any.load(simd));
        slopes.floor.add_product(delta, 1.0 - pass.gate * pass.linked);
        slopes.steepness.add_product(gated, pass.wave);
        slopes.all.add_product(by_sum, pass.least - 0.5);
        slopes.any.add_product(by_sum, pass.most - 0.5);
        add(&mut slopes.bias, by_sum);
        for &at in rows {
            let (row, slope) = (&self.rows[at], &mut slopes.rows[at]);
            add(&mut slope.worth, by_sum);
            add(&mut slope.gate, by_gate);
            add(&mut slope.all, row.all.load(simd).simd_eq(pass.least).select(by_least, zero));
            add(&mut slope.any, row.any.load(simd).simd_eq(pass.most).select(by_most, zero));
        }
        for (at, term) in terms.iter().enumerate() {
            let inputs = self.inputs(simd, rows, term);
            let output = term.operator.of_vectors(inputs);
            slopes.interactions[at].add_product(by_sum, output - 0.5);
            // The output is one of the inputs, and the first that equals it takes the slope.
            let mut left = by_sum * self.interactions[at].load(simd);
            for (input, criterion) in inputs.into_iter().zip(term.criteria) {
                let taken = input.simd_eq(output).select(left, zero);
                add(&mut slopes.rows[rows[criterion]].value, taken);
                left -= taken;
            }
        }
    }

    #[inline(always)]
    fn inputs<S: Simd>(&self, simd: S, rows: &[usize], term: &Interaction) -> [Vector<S>; 3] {
        let [a, b, c] = term.criteria;
        let [a, b, c] = [&self.rows[rows[a]], &self.rows[rows[b]], &self.rows[rows[c]]];
        [a.value.load(simd), b.value.load(simd), c.value.load(simd)]
    }
}

/// `z` held between 0 and 1 with rounded corners, and the slope there.
#[inline(always)]
fn soft_clip<S: Simd>(z: Vector<S>) -> (Vector<S>, Vector<S>) {
    let over = z - 1.0;
    let (from_zero, from_one) = ((z * z + ROUNDING).sqrt(), (over * over + ROUNDING).sqrt());
    let slope = (z * from_one - over * from_zero) / (from_zero * from_one * 2.0);
    ((from_zero - from_one + 1.0) * 0.5, slope)
}

#[inline(always)]
pub fn add<S: Simd>(lanes: &mut Lanes, amount: Vector<S>) {
    lanes.store(lanes.load(amount.simd) + amount);
}
