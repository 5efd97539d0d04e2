//! A Bayesian network in which a better level never lowers a rating. It is strong on additive,
//! multiplicative and veto judgments.

mod prior;
mod sampler;
mod weights;

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use self::prior::Network;
use self::sampler::Sampler;
use self::weights::Weights;
use crate::elicit::judgment::Judgment;
use crate::elicit::{Case, Order, Random};
use crate::math::lanes::narrow::LANES;

/// Draws that are thrown away while the chains find the posterior. Ten times as many gained nothing.
const BURN_IN: usize = 24;
/// Draws in which each chain predicts the ratings that it has not seen.
const TESTING: usize = 24;
/// Draws that are thrown away once the chains see every rating.
const SETTLING: usize = 6;
/// Draws that are kept from each chain. Every other one is, since neighbours are alike.
const KEPT: usize = 16;

/// Networks drawn from the posterior.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonotoneNet {
    /// Each criterion's number of levels, and their order.
    pub shape: Vec<(usize, Order)>,
    /// The variance of the expert's scores around their own judgment.
    pub noise: f64,
    draws: Vec<Weights>,
}

/// What fitting found out about one rating.
#[derive(Clone, Copy, Default)]
pub struct Diagnostic {
    /// The score that a chain gave its case without having seen it.
    pub held_out: f64,
    /// The probability that it was a slip.
    pub slip: f64,
}

impl MonotoneNet {
    /// The chains warm up on different folds of the ratings, so cross-validation costs little.
    pub fn fit(
        shape: Vec<(usize, Order)>,
        judgments: &[Judgment],
        random: Random,
    ) -> (Self, Vec<Diagnostic>) {
        let mut net = Self { shape, noise: 0.0, draws: Vec::new() };
        let targets =
            judgments.iter().map(|judgment| (judgment, net.rows(&judgment.case).collect()));
        let mut sampler = Sampler::new(Network::new(&net.shape), targets, random);
        let mut diagnostics = vec![Diagnostic::default(); judgments.len()];
        (0..BURN_IN).for_each(|_| sampler.step());
        for _ in 0..TESTING {
            sampler.step();
            for (at, (diagnostic, target)) in
                diagnostics.iter_mut().zip(&sampler.targets).enumerate()
            {
                diagnostic.held_out += f64::from(target.output.0[at % LANES]) / TESTING as f64;
            }
        }
        sampler.holds_out = false;
        (0..SETTLING).for_each(|_| sampler.step());
        let share = 1.0 / (KEPT * LANES) as f64;
        for _ in 0..KEPT {
            sampler.step();
            sampler.step();
            net.draws.push(sampler.network.weights.clone());
            net.noise += share * sampler.noise.0.iter().map(|&sd| f64::from(sd * sd)).sum::<f64>();
            for (diagnostic, target) in diagnostics.iter_mut().zip(&sampler.targets) {
                diagnostic.slip +=
                    share * target.is_slip.iter().filter(|&&is_slip| is_slip).count() as f64;
            }
        }
        (net, diagnostics)
    }

    /// A row for each case, and a column for each network.
    pub fn scores(&self, cases: &[Case]) -> Array2<f64> {
        let networks = self.draws.len() * LANES;
        let (mut scores, mut rows) = (Vec::with_capacity(cases.len() * networks), Vec::new());
        dispatch!(Level::new(), simd => for case in cases {
            rows.clear();
            rows.extend(self.rows(case));
            for weights in &self.draws {
                scores.extend(weights.forward(simd, &rows).output.to_array().map(f64::from));
            }
        });
        Array2::from_shape_vec((cases.len(), networks), scores)
            .expect("each case got each network's score")
    }

    /// Whether a stored network can be run.
    pub fn is_sound(&self) -> bool {
        let rows: usize = self.shape.iter().map(|(count, _)| count).sum();
        let has_rows = |weights: &Weights| weights.rows.len() == rows;
        self.noise >= 0.0 && !self.draws.is_empty() && self.draws.iter().all(has_rows)
    }

    /// Each level's row of the weights, which run from a criterion's worst level to its best.
    fn rows(&self, case: &[usize]) -> impl Iterator<Item = usize> {
        case.iter().zip(&self.shape).scan(0, |end, (&level, &(count, order))| {
            *end += count;
            Some(if order == Order::Falling { *end - 1 - level } else { *end - count + level })
        })
    }
}
