//! The monotone network's forward and backward pass, for eight networks at once.
//!
//! Inputs are levels, so whatever a neuron makes of one criterion is a table with a row for each
//! level, and a case is a few look-ups:
//!
//! output = floor + (1 - floor) · Π gate · clip(bias + Σ worth + w·min all + w′·max any)

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::lanes::narrow::{Lanes, Vector};

/// The square of the distance over which the clip's corners are rounded.
const ROUNDING: f32 = 0.0004;

/// What one level of one criterion sends to each neuron.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    /// Its term in the sum.
    pub worth: Lanes,
    /// The share of the rating that it lets through. A veto is a gate near zero.
    pub gate: Lanes,
    /// Its input to the unit that needs all of its criteria to be good.
    pub all: Lanes,
    /// Its input to the unit for which any one good criterion will do.
    pub any: Lanes,
}

/// The weights of eight networks, or the error's slope along each. A gate's slope is taken along
/// its logarithm.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Weights {
    pub bias: Lanes,
    pub floor: Lanes,
    pub all: Lanes,
    pub any: Lanes,
    pub rows: Vec<Row>,
}

/// One case's way through the networks.
pub struct Pass<S: Simd> {
    gate: Vector<S>,
    least: Vector<S>,
    most: Vector<S>,
    clipped: Vector<S>,
    clip_slope: Vector<S>,
    pub output: Vector<S>,
}

impl Weights {
    pub fn zeros(rows: usize) -> Self {
        Self { rows: vec![Row::default(); rows], ..Self::default() }
    }

    pub fn clear(&mut self) {
        (self.bias, self.floor, self.all, self.any) = Default::default();
        self.rows.fill(Row::default());
    }

    /// The pass of the case whose levels have these rows.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, rows: &[usize]) -> Pass<S> {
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
        let ((clipped, clip_slope), floor) = (soft_clip(sum), self.floor.load(simd));
        let output = floor + (1.0 - floor) * gate * clipped;
        Pass { gate, least, most, clipped, clip_slope, output }
    }

    /// Adds to `slopes` what follows from the error's slope `delta` at the output.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        rows: &[usize],
        pass: &Pass<S>,
        delta: Vector<S>,
        slopes: &mut Self,
    ) {
        let (simd, zero) = (delta.simd, Vector::splat(delta.simd, 0.0));
        let gated = delta * (1.0 - self.floor.load(simd)) * pass.gate;
        let (by_gate, by_sum) = (gated * pass.clipped, gated * pass.clip_slope);
        let (by_least, by_most) = (by_sum * self.all.load(simd), by_sum * self.any.load(simd));
        slopes.floor.add_product(delta, 1.0 - pass.gate * pass.clipped);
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
