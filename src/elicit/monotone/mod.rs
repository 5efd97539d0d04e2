//! The default method: a Bayesian network in which a better level never lowers a rating. All scores
//! run from 0 to 1.

mod evidence;
mod fit;
pub(crate) mod interaction;
mod prior;
mod sampler;
mod steps;
pub(crate) mod weights;

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use self::interaction::Interaction;
use self::steps::Staircase;
use self::weights::Weights;
use super::{Case, Order};
use crate::math::lanes::narrow::{LANES, Lanes};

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
    /// The networks with the doubted orders freed, where the ratings do not yet favour them. They
    /// help to choose the next case, so that it settles the doubt, and give no answer.
    #[serde(skip)]
    pub rival: Option<Box<Self>>,
}

impl MonotoneNet {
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
