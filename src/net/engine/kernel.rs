//! The forward and the backward pass over one pattern, for every method and either layout.
//!
//! Everything here is inlined into a caller that has been compiled for the processor at hand.

use fearless_simd::prelude::*;

use super::pack::{Pack, Pair};
use super::patterns::Active;
use crate::math::lanes::{LANES, Lanes, Vector};

/// How weights are read from their cells.
pub trait Read<S: Simd, C> {
    fn weights(&self, simd: S, cell: &C) -> Vector<S>;
}

/// How a connection learns from the activation below it and the error above it.
pub trait Learn<S: Simd>: Read<S, Pair> {
    fn learn(&self, cell: &mut Pair, activation: Vector<S>, error: Vector<S>);
}

/// The state of the units while a pattern passes.
pub struct Pass {
    /// The layer above the inputs: activations after the forward pass, and errors after the
    /// backward pass.
    pub first: Vec<Lanes>,
    /// Likewise, with a vector for each output unit.
    pub outputs: Vec<Lanes>,
}

/// Runs `$body` on each tile of up to four vectors, so that a tile can stay in registers
/// while the active inputs go by.
macro_rules! in_tiles {
    ($vectors:expr, |$start:ident, $tile:ident| $body:expr) => {{
        let (fours, rest) = $vectors.as_chunks_mut::<4>();
        let mut $start = 0;
        for $tile in fours {
            $body;
            $start += 4;
        }
        if let Some($tile) = rest.first_chunk_mut::<3>() {
            $body
        } else if let Some($tile) = rest.first_chunk_mut::<2>() {
            $body
        } else if let Some($tile) = rest.first_chunk_mut::<1>() {
            $body
        }
    }};
}

impl<C> Pack<C> {
    pub fn pass(&self) -> Pass {
        let vectors = |count| vec![Lanes::default(); count];
        Pass { first: vectors(self.width), outputs: vectors(self.shape.2) }
    }

    /// Sets the activation of every unit.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        rule: &impl Read<S, C>,
        pattern: &[Active],
        Pass { first, outputs }: &mut Pass,
    ) {
        in_tiles!(first, |start, tile| self.gather(simd, rule, pattern, start, tile));
        if self.upper.is_empty() {
            for (at, output) in outputs.iter_mut().enumerate() {
                *output = if self.alone {
                    Lanes([first[at / LANES].0[at % LANES]; LANES])
                } else {
                    first[at]
                };
            }
        }
        let hidden = &mut first[..self.live.len()];
        for (unit, live) in hidden.iter_mut().zip(&self.live) {
            unit.store(self.units.hidden(unit.load(simd)) * live.load(simd));
        }
        for (output, cells) in outputs.iter_mut().zip(self.upper.chunks(self.width + 1)) {
            let mut total = Vector::splat(simd, 0.0);
            for (unit, cell) in hidden.iter().zip(cells) {
                total = unit.load(simd).mul_add(rule.weights(simd, cell), total);
            }
            if self.alone {
                total = Vector::splat(simd, total.reduce_sum());
            }
            output.store(total + rule.weights(simd, &cells[self.width]));
        }
        self.units.activate(simd, outputs);
    }

    /// The total input to `N` vectors of the layer above the inputs.
    #[inline(always)]
    fn gather<S: Simd, const N: usize>(
        &self,
        simd: S,
        rule: &impl Read<S, C>,
        pattern: &[Active],
        start: usize,
        totals: &mut [Lanes; N],
    ) {
        let (lower, width) = (&self.lower[start..], self.width);
        let mut sums = [Vector::splat(simd, 0.0); N];
        let biases = &lower[self.shape.0 * width..][..N];
        for at in 0..N {
            sums[at] = rule.weights(simd, &biases[at]);
        }
        for active in pattern {
            let from = active.unit as usize * width;
            let (cells, value) = (&lower[from..from + N], Vector::splat(simd, active.value));
            for at in 0..N {
                sums[at] = value.mul_add(rule.weights(simd, &cells[at]), sums[at]);
            }
        }
        for at in 0..N {
            totals[at].store(sums[at]);
        }
    }
}

impl Pack<Pair> {
    /// Sends the errors of the last forward pass back, and lets each connection learn.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &mut self,
        simd: S,
        rule: &impl Learn<S>,
        pattern: &[Active],
        (targets, weight): (&[f32], f32),
        Pass { first, outputs }: &mut Pass,
    ) {
        for (output, &targets) in outputs.iter_mut().zip(targets) {
            output.store(self.units.output_error(output.load(simd), targets) * weight);
        }
        let (upper, stride) = (&mut self.upper[..], self.width + 1);
        for (at, unit) in first[..self.live.len()].iter_mut().enumerate() {
            let (activation, mut above) = (unit.load(simd), Vector::splat(simd, 0.0));
            for (output, error) in outputs.iter().enumerate() {
                let (cell, error) = (&mut upper[output * stride + at], error.load(simd));
                above = error.mul_add(rule.weights(simd, cell), above);
                rule.learn(cell, activation, error);
            }
            unit.store(self.units.hidden_error(activation, above));
        }
        for (error, cells) in outputs.iter().zip(upper.chunks_mut(stride)) {
            rule.learn(&mut cells[stride - 1], Vector::splat(simd, 1.0), error.load(simd));
        }
        if upper.is_empty() {
            for (at, error) in outputs.iter().enumerate() {
                match self.alone {
                    true => first[at / LANES].0[at % LANES] = error.0[0],
                    false => first[at] = *error,
                }
            }
        }
        in_tiles!(first, |start, tile| self.scatter(simd, rule, pattern, start, tile));
    }

    /// Teaches the connections into `N` vectors of the layer above the inputs.
    #[inline(always)]
    fn scatter<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        rule: &impl Learn<S>,
        pattern: &[Active],
        start: usize,
        errors: &[Lanes; N],
    ) {
        let (lower, width, errors) = (&mut self.lower[start..], self.width, *errors);
        let biases = &mut lower[self.shape.0 * width..][..N];
        for at in 0..N {
            rule.learn(&mut biases[at], Vector::splat(simd, 1.0), errors[at].load(simd));
        }
        for active in pattern {
            let from = active.unit as usize * width;
            let (cells, value) = (&mut lower[from..from + N], Vector::splat(simd, active.value));
            for at in 0..N {
                rule.learn(&mut cells[at], value, errors[at].load(simd));
            }
        }
    }
}
