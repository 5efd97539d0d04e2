//! The forward and the backward pass over one pattern, for every method and either layout.
//!
//! Everything here is inlined into a caller that has been compiled for the processor at hand.

use fearless_simd::prelude::*;

use super::Activations;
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

/// The state of the units while a pattern passes, and the layout of the pack that it passes through.
pub struct Pass<'a> {
    /// The layer above the inputs: activations after the forward pass, and errors after the
    /// backward pass.
    pub first: &'a mut [Lanes],
    /// Likewise, with a vector for each output unit.
    pub outputs: &'a mut [Lanes],
    pub units: &'a Activations,
    pub alone: bool,
    pub has_hidden: bool,
}

/// Runs `$body` with a [`Pass`] for `$pack`. A lone network with one of the listed numbers of hidden
/// vectors and outputs gets code of its own, in which the loops are unrolled and the units stay in
/// registers.
macro_rules! with_pass {
    ($pack:expr, $units:expr, [$(($width:literal, $outputs:literal)),*], |$pass:ident| $body:expr) => {{
        use crate::math::lanes::Lanes;
        use crate::net::engine::kernel::Pass;
        let (units, blank) = ($units, Lanes::default());
        match ($pack.alone, !$pack.upper.is_empty(), $pack.width, $pack.shape.2) {
            $((true, true, $width, $outputs) => {
                let (first, outputs) = (&mut [blank; $width], &mut [blank; $outputs]);
                let $pass = &mut Pass { first, outputs, units, alone: true, has_hidden: true };
                $body
            })*
            (alone, has_hidden, width, outputs) => {
                let (first, outputs) = (&mut vec![blank; width], &mut vec![blank; outputs]);
                let $pass = &mut Pass { first, outputs, units, alone, has_hidden };
                $body
            }
        }
    }};
}
pub(super) use with_pass;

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
    /// Sets the activation of every unit.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        rule: &impl Read<S, C>,
        pattern: &[Active],
        Pass { first, outputs, units, alone, has_hidden }: &mut Pass,
    ) {
        let width = first.len();
        in_tiles!(first, |start, tile| self.gather(simd, rule, pattern, (start, width), tile));
        if *has_hidden {
            for (unit, live) in first.iter_mut().zip(&self.live[..width]) {
                unit.store(units.hidden(unit.load(simd)) * live.load(simd));
            }
            for (at, output) in outputs.iter_mut().enumerate() {
                let cells = &self.upper[at * (width + 1)..][..=width];
                let mut total = first[0].load(simd) * rule.weights(simd, &cells[0]);
                for at in 1..width {
                    total = first[at].load(simd).mul_add(rule.weights(simd, &cells[at]), total);
                }
                if *alone {
                    total = Vector::splat(simd, total.reduce_sum());
                }
                output.store(total + rule.weights(simd, &cells[width]));
            }
        } else {
            for (at, output) in outputs.iter_mut().enumerate() {
                *output = if *alone {
                    Lanes([first[at / LANES].0[at % LANES]; LANES])
                } else {
                    first[at]
                };
            }
        }
        units.activate(simd, outputs);
    }

    /// The total input to `N` vectors of the layer above the inputs.
    #[inline(always)]
    fn gather<S: Simd, const N: usize>(
        &self,
        simd: S,
        rule: &impl Read<S, C>,
        pattern: &[Active],
        (start, width): (usize, usize),
        totals: &mut [Lanes; N],
    ) {
        let lower = &self.lower[start..];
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
        Pass { first, outputs, units, alone, has_hidden }: &mut Pass,
    ) {
        let (width, targets) = (first.len(), &targets[..outputs.len()]);
        for (output, &target) in outputs.iter_mut().zip(targets) {
            output.store(units.output_error(output.load(simd), target) * weight);
        }
        if *has_hidden {
            let upper = &mut self.upper[..outputs.len() * (width + 1)];
            for (at, unit) in first.iter_mut().enumerate() {
                let (activation, mut above) = (unit.load(simd), Vector::splat(simd, 0.0));
                for (output, error) in outputs.iter().enumerate() {
                    let (cell, error) = (&mut upper[output * (width + 1) + at], error.load(simd));
                    above = error.mul_add(rule.weights(simd, cell), above);
                    rule.learn(cell, activation, error);
                }
                unit.store(units.hidden_error(activation, above));
            }
            for (output, error) in outputs.iter().enumerate() {
                let bias = &mut upper[output * (width + 1) + width];
                rule.learn(bias, Vector::splat(simd, 1.0), error.load(simd));
            }
        } else {
            for (at, error) in outputs.iter().enumerate() {
                match alone {
                    true => first[at / LANES].0[at % LANES] = error.0[0],
                    false => first[at] = *error,
                }
            }
        }
        in_tiles!(first, |start, tile| self.scatter(simd, rule, pattern, (start, width), tile));
    }

    /// Teaches the connections into `N` vectors of the layer above the inputs.
    #[inline(always)]
    fn scatter<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        rule: &impl Learn<S>,
        pattern: &[Active],
        (start, width): (usize, usize),
        errors: &[Lanes; N],
    ) {
        let (lower, errors) = (&mut self.lower[start..], *errors);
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
