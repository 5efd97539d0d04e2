//! The default method: a monotone network and a radial-basis network, weighted by how well each
//! predicts the ratings that it has not seen. All scores run from 0 to 1.

mod effects;
mod gaussian_process;
mod monotone;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis, concatenate};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

pub use self::effects::PartWorths;
use self::gaussian_process::{GaussianProcess, Kernel};
use self::monotone::MonotoneNet;
use super::judgment::Judgment;
use super::{Case, Domain, Order, Random};

/// Rounds of tuning the radial kernel: at first, and again once slips are known.
const ROUNDS: usize = 15;
const FURTHER_ROUNDS: usize = 10;
/// What is left of a certain slip's weight.
const SLIP_WEIGHT: f64 = 0.005;
/// The networks start with equal shares, a belief that is worth this many ratings.
const PSEUDO_RATINGS: f64 = 2.0;
/// Added to the monotone network's share. Its test is the harder: one chain without an eighth of
/// the ratings, against a kernel that was tuned on all of them.
const HANDICAP: f64 = 0.2;
/// How much it counts in choosing a case that the two networks disagree about it. That is where
/// a rule base has its corners, which neither network's own doubt foresees.
const DISAGREEMENT: f64 = 2.0;
/// A candidate is judged by what its rating would tell about this many cases.
const REFERENCE_SET: usize = 250;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blend {
    monotone: MonotoneNet,
    radial: GaussianProcess,
    /// The monotone network's share of the answer.
    pub share: f64,
}

impl Blend {
    /// Also gives each judgment's score as it was predicted without that judgment.
    pub fn fit(domain: &Domain, judgments: &[Judgment], seed: u64) -> (Self, Vec<f64>) {
        let mut weights: Vec<f64> = judgments.iter().map(Judgment::weight).collect();
        let mut radial =
            GaussianProcess::fit(Kernel::usual(shape(domain)), ROUNDS, judgments, &weights);
        let checked = |(criterion, (count, is_ordered))| {
            (count, if is_ordered { radial.effects(criterion).order() } else { Order::Free })
        };
        let orders = shape(domain).into_iter().enumerate().map(checked).collect();
        let (monotone, diagnostics) =
            MonotoneNet::fit(orders, judgments, Random::seed_from_u64(seed));
        if diagnostics.iter().any(|diagnostic| diagnostic.slip > 0.5) {
            for (weight, diagnostic) in weights.iter_mut().zip(&diagnostics) {
                *weight *= (1.0 - diagnostic.slip).max(SLIP_WEIGHT);
            }
            radial =
                GaussianProcess::fit(radial.kernel().clone(), FURTHER_ROUNDS, judgments, &weights);
        }

        let by_radial = Array1::from(radial.held_out(judgments));
        let gaps = Array1::from_iter(diagnostics.iter().map(|diagnostic| diagnostic.held_out))
            - &by_radial;
        let misses =
            Array1::from_iter(judgments.iter().map(|judgment| judgment.score)) - &by_radial;
        let (best, count) =
            (misses.dot(&gaps) / (gaps.dot(&gaps) + f64::EPSILON), gaps.len() as f64);
        let shrunk = (count * best + PSEUDO_RATINGS / 2.0) / (count + PSEUDO_RATINGS);
        let share = (shrunk + HANDICAP).clamp(0.0, 1.0);
        (Self { monotone, radial, share }, (by_radial + gaps * share).to_vec())
    }

    /// The order that each criterion's levels are taken to have.
    pub fn orders(&self) -> Vec<Order> {
        self.monotone.shape.iter().map(|&(_, order)| order).collect()
    }

    /// The variance of the expert's scores around their own judgment.
    pub fn noise(&self) -> f64 {
        self.mix(self.monotone.noise, self.radial.kernel().noise())
    }

    pub fn scores(&self, cases: &[Case]) -> Array1<f64> {
        self.mix(centre(self.monotone.scores(cases)).0, self.radial.scores(cases))
    }

    /// Each case's score, and the variance of that.
    pub fn means_and_variances(&self, cases: &[Case]) -> (Array1<f64>, Array1<f64>) {
        let ((first, deviations), radial) =
            (centre(self.monotone.scores(cases)), self.radial.respond(cases));
        let (within, second) =
            (self.mix(squares(&deviations), radial.variances()), radial.scores());
        let between = (&first - &second).pow2() * self.share * (1.0 - self.share);
        (self.mix(first, second), within + between)
    }

    /// A criterion's effects. `cases` holds the same few cases at each of its levels in turn.
    pub fn effects(&self, criterion: usize, cases: &[Vec<Case>]) -> PartWorths {
        let mean =
            |cases: &Vec<Case>| self.monotone.scores(cases).sum_axis(Axis(0)) / cases.len() as f64;
        let rows: Vec<Array1<f64>> = cases.iter().map(mean).collect();
        let first =
            PartWorths::of_draws(Array2::from_shape_fn((rows.len(), rows[0].len()), |(a, b)| {
                rows[a][b]
            }));
        let second = self.radial.effects(criterion);
        PartWorths {
            means: self.mix(first.means, second.means),
            covariances: self.mix(first.covariances, second.covariances),
        }
    }

    /// The place of the candidate whose rating would remove most variance from the others.
    pub fn acquire(&self, candidates: &[Case]) -> usize {
        let others = candidates.len().min(REFERENCE_SET);
        let (means, deviations) = centre(self.monotone.scores(candidates));
        let radial = self.radial.respond(candidates);
        // The networks' disagreement is one more way in which all the scores may be off together.
        let gaps = (means - radial.scores()).insert_axis(Axis(1)) * DISAGREEMENT.sqrt();
        let ways = concatenate![Axis(1), deviations * self.share.sqrt(), gaps];
        let (mut covariances, rest) = (radial.covariances(others), 1.0 - self.share);
        let of_others = ways.view().split_at(Axis(0), others).0;
        general_mat_mul(1.0, &ways, &of_others.t(), rest, &mut covariances);
        let gains =
            squares(&covariances) / (squares(&ways) + radial.variances() * rest + self.noise());
        (0..gains.len()).max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or_default()
    }

    /// Whether a stored blend can answer for `domain`.
    pub fn fits(&self, domain: &Domain) -> bool {
        (0.0..=1.0).contains(&self.share)
            && self.monotone.shape.iter().map(|&(count, _)| count).eq(domain.level_counts())
            && self.monotone.is_sound()
            && self.radial.kernel().shape == shape(domain)
    }

    fn mix<T>(&self, monotone: T, radial: T) -> T
    where
        T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>,
    {
        monotone * self.share + radial * (1.0 - self.share)
    }
}

fn shape(domain: &Domain) -> Vec<(usize, bool)> {
    domain.criteria().iter().map(|criterion| (criterion.levels.len(), criterion.ordered)).collect()
}

/// Each row's sum of squares.
fn squares(rows: &Array2<f64>) -> Array1<f64> {
    rows.map_axis(Axis(1), |row| row.dot(&row))
}

/// Each row's mean, and its deviations, scaled so that the product of two rows is their covariance.
fn centre(draws: Array2<f64>) -> (Array1<f64>, Array2<f64>) {
    let count = draws.ncols() as f64;
    let means = draws.sum_axis(Axis(1)) / count;
    let deviations = (draws - means.view().insert_axis(Axis(1))) / count.sqrt();
    (means, deviations)
}
