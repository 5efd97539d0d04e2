//! Networks that are monotone in some inputs, by construction (Archer and Wang 1993).
//!
//! Even hidden units may only raise the outputs, and odd ones only lower them. For an increasing
//! input, the weights of its knots then rise in every even unit and fall in every odd one. ReLU and
//! the output functions are increasing, so the outputs are too, whatever the other inputs hold.
//! Training projects the weights back onto these constraints after every step.

use std::ops::Range;

use fearless_simd::prelude::*;
use ndarray::{Array1, Array2};

use super::{Activations, Patterns, Weights};
use crate::math::lanes::{Lanes, Vector};

/// The sign of each lane's effect on the outputs. Without hidden units, the lanes are the outputs.
pub fn unit_signs(hidden: usize) -> Lanes {
    Lanes(std::array::from_fn(|lane| if hidden > 0 && lane % 2 == 1 { -1.0 } else { 1.0 }))
}

/// `weights`, with zero for each whose sign is not that of its lane in `signs`.
#[inline(always)]
pub fn project<S: Simd>(weights: &mut Lanes, signs: Vector<S>) {
    weights.store((weights.load(signs.simd) * signs).max(0.0) * signs);
}

impl Weights {
    /// Makes the weights of these knots exactly monotone, where rounding has left them not quite.
    pub fn straighten(&mut self, knots: Range<usize>, direction: f32) {
        let (hidden, signs) = (self.shape().1, unit_signs(self.shape().1).0);
        let layer = if hidden == 0 { &mut self.output } else { &mut self.hidden };
        for (unit, mut weights) in layer.columns_mut().into_iter().enumerate() {
            let sign = direction * signs[unit % signs.len()];
            for knot in knots.clone().skip(1) {
                weights[knot] = sign * (sign * weights[knot]).max(sign * weights[knot - 1]);
            }
        }
    }

    /// The outputs in double precision. In single precision, rounding alone would make a flat
    /// stretch of a monotone effect rise and fall in the seventh digit.
    pub fn outputs_precisely(&self, activations: &Activations, patterns: &Patterns) -> Array2<f64> {
        let (inputs, hidden, outputs) = self.shape();
        let lower = if hidden == 0 { &self.output } else { &self.hidden }.mapv(f64::from);
        let upper = self.output.mapv(f64::from);
        let mut all = Array2::zeros((patterns.len(), outputs));
        for (row, mut answers) in all.rows_mut().into_iter().enumerate() {
            let mut totals: Array1<f64> = lower.row(inputs).to_owned();
            for active in patterns.get(row) {
                totals.scaled_add(active.value.into(), &lower.row(active.unit as usize));
            }
            if hidden > 0 {
                let sum = |output| {
                    let terms = totals
                        .iter()
                        .zip(upper.column(output))
                        .map(|(total, weight)| total.max(0.0) * weight);
                    terms.sum::<f64>() + upper[[hidden, output]]
                };
                totals = (0..outputs).map(sum).collect();
            }
            if let Activations::Relu(heads) = activations {
                totals.iter_mut().zip(heads).for_each(|(total, head)| *total = head.of_one(*total));
            }
            answers.assign(&totals);
        }
        all
    }
}
