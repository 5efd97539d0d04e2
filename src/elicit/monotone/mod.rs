//! The default method: a Bayesian network in which a better level never lowers a rating. All scores
//! run from 0 to 1.

mod evidence;
pub(crate) mod interaction;
mod prior;
mod sampler;
mod steps;
pub(crate) mod weights;

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array1, Array2, Axis};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use self::evidence::Structure;
use self::interaction::Interaction;
use self::prior::Network;
use self::sampler::Sampler;
use self::steps::Staircase;
use self::weights::Weights;
use super::judgment::Judgment;
use super::{Case, Criterion, Order, Random};
use crate::math::lanes::narrow::{LANES, Lanes};
use crate::math::mean;

/// Draws that are thrown away while the chains find the posterior. Four times as many gained nothing.
const BURN_IN: usize = 24;
/// Draws in which each chain predicts the ratings that it has not seen.
const VALIDATION: usize = 24;
/// Draws that are kept from each chain. Only one in `THINNING` is, since neighbours are alike.
const KEPT: usize = 16;
const THINNING: usize = 4;

/// Networks drawn from the posterior.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonotoneNet {
    /// Each criterion's number of levels, and their order.
    pub shape: Vec<(usize, Order)>,
    /// The variance of the expert's scores around their own judgment.
    pub noise: f64,
    /// The posterior mean of the complexity: 0 for a points model, and 1 for the full network.
    #[serde(default)]
    pub complexity: f64,
    /// Every interaction that any of the networks has.
    #[serde(default)]
    pub interactions: Vec<Interaction>,
    /// For an expert who rates on a coarse scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staircase: Option<Staircase>,
    pub draws: Vec<Weights>,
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
    /// The chains burn in on different folds of the ratings, so cross-validation costs little.
    pub fn fit(
        criteria: &[Criterion],
        judgments: &[&Judgment],
        seed: u64,
    ) -> (Self, Vec<Diagnostic>) {
        // Experts who rate one plan would otherwise share their Monte Carlo error, which a panel's
        // mean could then not average out.
        let salted =
            judgments.iter().fold(seed, |salt, it| salt.rotate_left(7) ^ it.score.to_bits());
        let mut random = Random::seed_from_u64(salted);
        let Structure { orders, values, chains } =
            Structure::choose(criteria, judgments, &mut random);
        let mut interactions = Vec::new();
        for interaction in chains.iter().flatten() {
            interactions.extend((!interactions.contains(interaction)).then_some(*interaction));
        }
        let mask = |it| Lanes(chains.each_ref().map(|chain| f32::from(chain.contains(it))));
        let network = Network::new(criteria, &orders, interactions.iter().map(mask).collect());
        let shape: Vec<_> = criteria.iter().map(|it| it.levels.len()).zip(orders).collect();
        let targets = judgments.iter().map(|&it| (it, rows(&shape, &it.case).collect()));
        let (start, steps) = (network.start(&values), steps::count(judgments));
        let mut sampler = Sampler::new(network, &start, &interactions, targets, steps, random);

        let mut diagnostics = vec![Diagnostic::default(); judgments.len()];
        (0..BURN_IN).for_each(|_| sampler.step());
        for _ in 0..VALIDATION {
            sampler.step();
            for (at, (it, target)) in diagnostics.iter_mut().zip(&sampler.targets).enumerate() {
                it.held_out += f64::from(target.output.0[at % LANES]) / VALIDATION as f64;
            }
        }
        sampler.holds_out = false;
        let (mut draws, mut noise, mut complexity) = (Vec::new(), 0.0, 0.0);
        let share = |values: [f32; LANES]| mean(values.map(f64::from)) / KEPT as f64;
        for _ in 0..KEPT {
            (0..THINNING).for_each(|_| sampler.step());
            draws.push(sampler.network.weights.clone());
            noise += share(sampler.noise.0.map(|sd| sd * sd));
            complexity += share(sampler.network.complexity.0);
            for (diagnostic, target) in diagnostics.iter_mut().zip(&sampler.targets) {
                diagnostic.slip += share(target.is_slip.map(f32::from));
            }
        }
        let staircase = steps.map(|steps| Staircase::new(steps, noise));
        noise += staircase.map_or(0.0, Staircase::rounding);
        (Self { shape, noise, complexity, interactions, staircase, draws }, diagnostics)
    }

    /// The order that each criterion's levels are taken to have.
    pub fn orders(&self) -> Vec<Order> {
        self.shape.iter().map(|&(_, order)| order).collect()
    }

    /// The interactions that most of the networks have.
    pub fn likely_interactions(&self) -> impl Iterator<Item = Interaction> {
        let is_likely =
            |weights: &Lanes| weights.0.iter().filter(|&&it| it > 0.0).count() > LANES / 2;
        let all = self.interactions.iter().zip(&self.draws[0].interactions);
        all.filter(move |(_, weights)| is_likely(weights)).map(|(interaction, _)| *interaction)
    }

    /// A row for each case, and a column for each network.
    pub fn scores(&self, cases: &[Case]) -> Array2<f64> {
        let networks = self.draws.len() * LANES;
        let (mut scores, mut own) = (Vec::with_capacity(cases.len() * networks), Vec::new());
        dispatch!(Level::new(), simd => for case in cases {
            own.clear();
            own.extend(rows(&self.shape, case));
            for weights in &self.draws {
                let mut output = weights.forward(simd, &own, &self.interactions).output;
                if let Some(staircase) = self.staircase {
                    output = staircase.expected(output);
                }
                scores.extend(output.to_array().map(f64::from));
            }
        });
        Array2::from_shape_vec((cases.len(), networks), scores)
            .expect("each case got each network's score")
    }

    /// Whether a stored network can answer for criteria with these numbers of levels.
    pub fn fits(&self, counts: &[usize]) -> bool {
        let sizes = (counts.iter().sum(), self.interactions.len());
        self.shape.iter().map(|(count, _)| count).eq(counts)
            && self.noise >= 0.0
            && self.staircase.is_none_or(Staircase::is_sound)
            && self.interactions.iter().flat_map(|it| it.criteria).all(|at| at < counts.len())
            && !self.draws.is_empty()
            && self.draws.iter().all(|it| (it.rows.len(), it.interactions.len()) == sizes)
    }
}

/// Each level's row of the weights, which run from a criterion's worst level to its best.
pub fn rows(shape: &[(usize, Order)], case: &[usize]) -> impl Iterator<Item = usize> {
    case.iter().zip(shape).scan(0, |end, (&level, &(count, order))| {
        *end += count;
        Some(if order == Order::Falling { *end - 1 - level } else { *end - count + level })
    })
}

/// Each row's mean, and its deviations, scaled so that the product of two rows is their covariance.
pub fn centre(draws: Array2<f64>) -> (Array1<f64>, Array2<f64>) {
    let count = draws.ncols() as f64;
    let means = draws.sum_axis(Axis(1)) / count;
    let deviations = (draws - means.view().insert_axis(Axis(1))) / count.sqrt();
    (means, deviations)
}

/// Each row's sum of squares.
pub fn squares(rows: &Array2<f64>) -> Array1<f64> {
    rows.map_axis(Axis(1), |row| row.dot(&row))
}

/// The acquisition function: the rows of `draws` whose ratings would remove most variance from all
/// the rows (Cohn's active learning). Each is chosen as if those before it had been rated.
pub fn acquire(draws: Array2<f64>, noise: f64, count: usize) -> Vec<usize> {
    let (mut deviations, mut chosen) = (centre(draws).1, Vec::new());
    while chosen.len() < count.min(deviations.nrows()) {
        if let Some(&last) = chosen.last() {
            let row = deviations.row(last).to_owned();
            let total = row.dot(&row) + noise;
            let shrinkage = deviations.dot(&row) / (total + (total * noise).sqrt());
            deviations -= &(shrinkage.insert_axis(Axis(1)) * row);
        }
        let removed = deviations.dot(&deviations.t().dot(&deviations)) * &deviations;
        let gains = removed.sum_axis(Axis(1)) / (squares(&deviations) + noise);
        let open = (0..gains.len()).filter(|at| !chosen.contains(at));
        chosen.extend(open.max_by(|&a, &b| gains[a].total_cmp(&gains[b])));
    }
    chosen
}

#[cfg(test)]
mod tests;
