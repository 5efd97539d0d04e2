//! The reference for noisy people: a plain Bayesian points model, by single-site Metropolis.
//!
//! It is linear in each ordered level, with positive log-normal weights. The noise has a log-normal
//! prior, with a median of 0.12 of the scale and a spread of 0.7.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use tacit::elicit::{Case, Domain};

const BURN_IN: usize = 200;
const DRAWS: usize = 800;

/// The posterior mean rating of each of `cases`. Every criterion must be ordered.
pub fn predict(domain: &Domain, rated: &[(Case, f64)], cases: &[Case]) -> Vec<f64> {
    let (counts, scale) = (domain.level_counts(), domain.scale());
    // Each parameter is drawn from N(0, 1): the intercept's, the noise's, and then the weights'.
    let weights = |theta: &[f64]| -> Vec<f64> {
        theta[2..].iter().map(|it| (0.7 * it - 0.3).exp() / counts.len() as f64).collect()
    };
    let score = |intercept: f64, weights: &[f64], case: &Case| {
        let places = case.iter().zip(&counts).map(|(&at, &count)| at as f64 / (count - 1) as f64);
        let points: f64 = places.zip(weights).map(|(place, weight)| weight * (place - 0.5)).sum();
        (0.5 + 0.3 * intercept + points).clamp(0.0, 1.0)
    };
    let log_posterior = |theta: &[f64]| {
        let (weights, noise) = (weights(theta), 0.12 * (0.7 * theta[1]).exp());
        let miss = |(case, rating): &(Case, f64)| {
            (score(theta[0], &weights, case) - (rating - scale.low) / scale.span()) / noise
        };
        let squares: f64 =
            rated.iter().map(miss).chain(theta.iter().copied()).map(|it| it * it).sum();
        -squares / 2.0 - rated.len() as f64 * noise.ln()
    };
    let (mut theta, mut random) =
        (vec![0.0; 2 + counts.len()], Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut current, mut means) = (log_posterior(&theta), vec![scale.low; cases.len()]);
    for sweep in 0..BURN_IN + DRAWS {
        for at in 0..theta.len() {
            let mut proposed = theta.clone();
            proposed[at] +=
                random.sample::<f64, _>(StandardNormal) * if at < 2 { 0.3 } else { 1.0 };
            let value = log_posterior(&proposed);
            if random.random::<f64>().ln() < value - current {
                (theta, current) = (proposed, value);
            }
        }
        let weights = weights(&theta);
        for (mean, case) in means.iter_mut().zip(cases).filter(|_| sweep >= BURN_IN) {
            *mean += scale.span() * score(theta[0], &weights, case) / DRAWS as f64;
        }
    }
    means
}
