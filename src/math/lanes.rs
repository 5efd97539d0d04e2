//! The vector that the engine computes with, and its elementary functions.
//!
//! A width is the same on every processor, so that sums are taken in one order everywhere.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;

/// Beyond this a logistic unit is within 2e-9 of its bound. Stopping here keeps the product of
/// three such factors, which is a saturated unit's error, out of the slow subnormal range.
const SATURATION: f32 = 20.0;
/// Adding this leaves the nearest whole number in a float's lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

macro_rules! vectors {
    ($vector:ident, $lanes:literal, $bytes:literal) => {
        /// The numbers in one vector.
        pub const LANES: usize = $lanes;

        /// A vector in a register.
        pub type Vector<S> = fearless_simd::$vector<S>;

        /// A vector in memory.
        #[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[repr(align($bytes))]
        pub struct Lanes(pub [f32; LANES]);

        impl Lanes {
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
                Vector::load_array_ref(simd, &self.0)
            }

            #[inline(always)]
            pub fn store<S: Simd>(&mut self, vector: Vector<S>) {
                vector.store_array(&mut self.0);
            }

            /// Adds `a` times `b`.
            #[inline(always)]
            pub fn add_product<S: Simd>(&mut self, a: Vector<S>, b: Vector<S>) {
                self.store(a.mul_add(b, self.load(a.simd)));
            }
        }

        /// e to the `x`, within 4 parts in a million, for `x` held to ±[`SATURATION`].
        #[inline(always)]
        pub fn exp<S: Simd>(x: Vector<S>) -> Vector<S> {
            let x = x.max(-SATURATION).min(SATURATION);
            // e^x = 2^n e^r, where r is small enough for six terms of Taylor's series.
            let rounded = x.mul_add(LOG2_E, ROUNDER);
            let r = (rounded - ROUNDER).mul_add(-LN_2, x);
            let square = r * r;
            let tail = r.mul_add(1.0 / 120.0, 1.0 / 24.0);
            let tail = tail.mul_add(square, r.mul_add(1.0 / 6.0, 0.5));
            let series = tail.mul_add(square, r + 1.0);
            (series.to_bits() + (rounded.to_bits() << 23)).bitcast()
        }

        /// The paper's equation 1: a unit's activation from its total input.
        #[inline(always)]
        pub fn logistic<S: Simd>(x: Vector<S>) -> Vector<S> {
            Vector::splat(x.simd, 1.0) / (exp(-x) + 1.0)
        }

        /// The slope of [`logistic`] where its value is `y`.
        #[inline(always)]
        pub fn logistic_slope<S: Simd>(y: Vector<S>) -> Vector<S> {
            (-y).mul_add(y, y)
        }
    };
}

vectors!(f32x16, 16, 64);

/// The same at half the width, for a model that has only eight networks to run.
pub mod narrow {
    use super::*;

    vectors!(f32x8, 8, 32);
}

/// The natural logarithm of a positive `x`, within 2e-6.
#[inline(always)]
pub fn ln<S: Simd>(x: Vector<S>) -> Vector<S> {
    // x = 2^n m with m from 1 to 2, and ln m = 2 artanh s, where s is at most a third.
    let n: Vector<S> = ((x.to_bits() >> 23) + ROUNDER.to_bits()).bitcast();
    let m: Vector<S> = ((x.to_bits() & 0x7f_ffff) | 1f32.to_bits()).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    let series = square.mul_add(2.0 / 9.0, 2.0 / 7.0).mul_add(square, 2.0 / 5.0);
    let series = series.mul_add(square, 2.0 / 3.0).mul_add(square, 2.0);
    (n - (ROUNDER + 127.0)).mul_add(LN_2, series * s)
}

/// 1 / √`x` within 0.2%, from halving its exponent and one step of Newton's method. Unlike a
/// processor's own estimate, it is the same everywhere.
#[inline(always)]
pub fn inverse_root<S: Simd>(x: Vector<S>) -> Vector<S> {
    let guess: Vector<S> = (!(x.to_bits() >> 1) + 0x5f37_5a87).bitcast();
    guess * (x * guess).mul_add(guess * -0.5, 1.5)
}

/// `x`, or zero where it is so small that further decay would make it subnormal.
#[inline(always)]
pub fn flush<S: Simd>(x: Vector<S>) -> Vector<S> {
    x.abs().simd_lt(1e-18).select(Vector::splat(x.simd, 0.0), x)
}

/// Turns a group of logits into probabilities that sum to one, in each lane.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, group: &mut [Lanes]) {
    let (mut top, mut sum) = (group[0].load(simd), Vector::splat(simd, 0.0));
    for unit in &*group {
        top = top.max(unit.load(simd));
    }
    for unit in &mut *group {
        let share = exp(unit.load(simd) - top);
        unit.store(share);
        sum += share;
    }
    let scale = sum.recip();
    for unit in group {
        unit.store(unit.load(simd) * scale);
    }
}
