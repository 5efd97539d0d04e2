//! Fitting: drawing networks from the posterior, and comparing those that keep a doubted order
//! with those that free it.

use rand::SeedableRng;
use rayon::prelude::*;

use super::evidence::Structure;
use super::prior::Network;
use super::sampler::Sampler;
use super::steps::{self, Staircase};
use super::{MonotoneNet, rows};
use crate::elicit::judgment::Judgment;
use crate::elicit::{Criterion, Order, Random};
use crate::math::lanes::narrow::{LANES, Lanes};
use crate::math::mean;

/// Draws that are thrown away while the chains find the posterior. Four times as many gained nothing.
const BURN_IN: usize = 24;
/// Draws in which each chain predicts the ratings that it has not seen.
const VALIDATION: usize = 24;
/// Draws that are kept from each chain. Only one in `THINNING` is, since neighbours are alike.
const KEPT: usize = 16;
const THINNING: usize = 4;
/// So many doubted orders are tried at once, since each takes another fit.
const MOST_DOUBTED: usize = 2;
/// The logarithm of the prior odds that a declared order is right: about 50 to 1.
const ORDER_LOG_ODDS: f64 = 4.0;

/// What fitting found out about one rating.
#[derive(Clone, Copy, Default)]
pub struct Diagnostic {
    /// The score that a chain gave its case without having seen it.
    pub held_out: f64,
    /// The probability that it was a slip.
    pub slip: f64,
    /// Over the kept draws, the mean of its likelihood, and of the logarithm of that.
    likelihood: f64,
    log_likelihood: f64,
}

impl Diagnostic {
    /// Its term of WAIC (Watanabe 2010): the log density with which it would have been predicted
    /// from the other ratings.
    fn predictive_density(&self) -> f64 {
        2.0 * self.log_likelihood - self.likelihood.ln()
    }
}

impl MonotoneNet {
    /// The networks for some ratings, with what they make of each.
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
        let structure = Structure::choose(criteria, judgments, &mut random);
        let freeing = |count: usize| {
            let mut structure = structure.clone();
            structure.doubted[..count].iter().for_each(|&at| structure.orders[at] = Order::Free);
            Self::draw(criteria, judgments, structure, random.clone())
        };
        let most = structure.doubted.len().min(MOST_DOUBTED);
        let mut fits: Vec<_> = (0..=most).into_par_iter().map(freeing).collect();
        let support = |&freed: &usize| {
            let density: f64 = fits[freed].1.iter().map(Diagnostic::predictive_density).sum();
            density - freed as f64 * ORDER_LOG_ODDS
        };
        let best = (0..=most).max_by(|a, b| support(a).total_cmp(&support(b))).unwrap_or(0);
        let rival = fits.split_off(best + 1).pop().map(|(rival, _)| Box::new(rival));
        let (net, diagnostics) = fits.swap_remove(best);
        (Self { rival, ..net }, diagnostics)
    }

    /// The chains burn in on different folds of the ratings, so cross-validation costs little.
    fn draw(
        criteria: &[Criterion],
        judgments: &[&Judgment],
        Structure { orders, values, chains, .. }: Structure,
        random: Random,
    ) -> (Self, Vec<Diagnostic>) {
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
                let likelihoods = target.likelihoods(&sampler.noise);
                diagnostic.slip += share(target.is_slip.map(f32::from));
                diagnostic.likelihood += share(likelihoods);
                diagnostic.log_likelihood += share(likelihoods.map(f32::ln));
            }
        }
        let staircase = steps.map(|steps| Staircase::new(steps, noise));
        noise += staircase.map_or(0.0, Staircase::rounding);
        (
            Self { shape, noise, complexity, interactions, staircase, draws, rival: None },
            diagnostics,
        )
    }
}
