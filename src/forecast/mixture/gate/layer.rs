//! Dense layers in single precision, with their gradients. Matrices are slices in row-major order.

use fearless_simd::prelude::*;

use crate::math::lanes::{LANES, Vector};

/// A layer's outputs come in tiles of this many, which are two vectors.
pub const TILE: usize = 2 * LANES;

/// A matrix of weights, with a row for each input, at its place among a network's parameters.
#[derive(Clone, Copy)]
pub struct Layer {
    start: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Layer {
    /// The first layer of a network.
    pub const fn first(inputs: usize, outputs: usize) -> Self {
        Self { start: 0, inputs, outputs }
    }

    /// The layer whose parameters follow this one's.
    pub const fn then(self, inputs: usize, outputs: usize) -> Self {
        Self { start: self.end(), inputs, outputs }
    }

    /// The number of parameters up to its last.
    pub const fn end(self) -> usize {
        self.start + self.inputs * self.outputs
    }

    #[inline(always)]
    pub fn of(self, parameters: &[f32]) -> &[f32] {
        &parameters[self.start..self.end()]
    }

    #[inline(always)]
    pub fn of_mut(self, parameters: &mut [f32]) -> &mut [f32] {
        &mut parameters[self.start..self.end()]
    }

    /// Adds each row of `inputs`, times the weights, to that row of `outputs`.
    #[inline(always)]
    pub fn forward<S: Simd>(
        self,
        simd: S,
        parameters: &[f32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) {
        multiply(simd, inputs, (self.inputs, 1), self.of(parameters), outputs, self.outputs);
    }

    /// Adds to the weights' gradient, given the inputs and the outputs' gradient.
    #[inline(always)]
    pub fn learn<S: Simd>(self, simd: S, gradient: &mut [f32], inputs: &[f32], errors: &[f32]) {
        multiply(simd, inputs, (1, self.inputs), errors, self.of_mut(gradient), self.outputs);
    }

    /// Adds to the inputs' gradient, given the outputs' gradient and the transposed parameters.
    #[inline(always)]
    pub fn backward<S: Simd>(self, simd: S, transposed: &[f32], errors: &[f32], below: &mut [f32]) {
        multiply(simd, errors, (self.outputs, 1), self.of(transposed), below, self.inputs);
    }

    /// Writes the weights with a row for each output.
    pub fn transpose(self, parameters: &[f32], transposed: &mut [f32]) {
        let transposed = self.of_mut(transposed);
        for (input, row) in self.of(parameters).chunks(self.outputs).enumerate() {
            for (output, &weight) in row.iter().enumerate() {
                transposed[output * self.inputs + input] = weight;
            }
        }
    }
}

/// C += A B. B and C have `width` columns, and A's rows and columns are `strides` apart.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    a: &[f32],
    strides: (usize, usize),
    b: &[f32],
    c: &mut [f32],
    width: usize,
) {
    let mut blocks = c.chunks_exact_mut(4 * width);
    let mut row = 0;
    for block in &mut blocks {
        multiply_rows::<S, 4>(simd, &a[row * strides.0..], strides, b, block, width);
        row += 4;
    }
    for block in blocks.into_remainder().chunks_exact_mut(width) {
        multiply_rows::<S, 1>(simd, &a[row * strides.0..], strides, b, block, width);
        row += 1;
    }
}

/// The same for `N` rows, whose sums stay in registers.
#[inline(always)]
fn multiply_rows<S: Simd, const N: usize>(
    simd: S,
    a: &[f32],
    (down, across): (usize, usize),
    b: &[f32],
    c: &mut [f32],
    width: usize,
) {
    for column in (0..width).step_by(TILE) {
        let mut sums = [[Vector::splat(simd, 0.0); 2]; N];
        for (at, b) in b.chunks_exact(width).enumerate() {
            let (b, a) =
                (&b[column..column + TILE], &a[at * across..=at * across + (N - 1) * down]);
            let b = [Vector::from_slice(simd, &b[..LANES]), Vector::from_slice(simd, &b[LANES..])];
            for row in 0..N {
                let a = Vector::splat(simd, a[row * down]);
                sums[row] = [a.mul_add(b[0], sums[row][0]), a.mul_add(b[1], sums[row][1])];
            }
        }
        for row in 0..N {
            for half in 0..2 {
                let c = &mut c[row * width + column + half * LANES..][..LANES];
                (Vector::from_slice(simd, c) + sums[row][half]).store_slice(c);
            }
        }
    }
}

/// The rectified linear unit.
#[inline(always)]
pub fn relu<S: Simd>(simd: S, units: &mut [f32]) {
    for units in units.as_chunks_mut::<LANES>().0 {
        Vector::from_slice(simd, units).max(0.0).store_slice(units);
    }
}

/// Takes a gradient back through [`relu`], given its outputs.
#[inline(always)]
pub fn relu_backward<S: Simd>(simd: S, units: &[f32], errors: &mut [f32]) {
    for (units, errors) in
        units.as_chunks::<LANES>().0.iter().zip(errors.as_chunks_mut::<LANES>().0)
    {
        let is_active = Vector::from_slice(simd, units).simd_gt(0.0);
        is_active
            .select(Vector::from_slice(simd, errors), Vector::splat(simd, 0.0))
            .store_slice(errors);
    }
}

/// The dot product of two rows.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = Vector::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sum = Vector::from_slice(simd, a).mul_add(Vector::from_slice(simd, b), sum);
    }
    sum.reduce_sum()
}

/// Adds a multiple of one row to another.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, sum: &mut [f32], scale: f32, row: &[f32]) {
    for (sum, row) in sum.as_chunks_mut::<LANES>().0.iter_mut().zip(row.as_chunks::<LANES>().0) {
        Vector::from_slice(simd, row)
            .mul_add(scale, Vector::from_slice(simd, sum))
            .store_slice(sum);
    }
}
