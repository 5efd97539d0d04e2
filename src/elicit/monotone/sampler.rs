//! Hamiltonian Monte Carlo (Neal 2011) over the monotone network's parameters, in eight chains.
//!
//! Between trajectories, each chain draws the expert's noise, which ratings were slips, and the
//! latent score behind each rating that was rounded or censored (data augmentation).

use std::f32::consts::SQRT_2;

use fearless_simd::{Level, dispatch, prelude::*};
use rand::RngExt;
use rand_distr::{ChiSquared, Distribution, StandardNormal};
use statrs::function::erf::erfc;

use super::interaction::Interaction;
use super::prior::{NOISE_MEDIAN, NOISE_SPREAD, Network};
use super::steps;
use super::weights::Weights;
use crate::elicit::Random;
use crate::elicit::judgment::Judgment;
use crate::math::lanes::narrow::{LANES, Lanes, Vector};

/// Leapfrog steps in a trajectory.
const LEAPFROG_STEPS: usize = 24;
/// A chain's step size grows after an accepted trajectory and shrinks after a rejected one, by factors
/// that balance when three in four are accepted.
const LONGER: f32 = 1.04;
const SHORTER: f32 = 0.88;
/// Chains start close together, with so much noise that no rating looks like a slip.
const FIRST_SPREAD: f32 = 0.3;
const FIRST_NOISE: f32 = 0.2;
/// No expert is taken to be surer than this. It counts as one more miss, so the noise stays above 0.
const LEAST_MISS: f32 = 0.01;
/// How often a rating is a slip, and how far off it then is.
const SLIP_ODDS: f32 = 0.08;
const SLIP_NOISE: f32 = 0.35;

/// One rating, as the chains see it.
pub struct Target<'a> {
    judgment: &'a Judgment,
    rows: Vec<usize>,
    /// The score before it was rounded, and the interval that this lies in.
    latent: Lanes,
    interval: [f32; 2],
    precision: Lanes,
    pub output: Lanes,
    pub is_slip: [bool; LANES],
}

pub struct Sampler<'a> {
    pub network: Network,
    pub targets: Vec<Target<'a>>,
    /// While this is set, chain c does not learn from targets c, c + 8, c + 16..
    pub holds_out: bool,
    pub noise: Lanes,
    interactions: &'a [Interaction],
    theta: Vec<Lanes>,
    gradient: Vec<Lanes>,
    slopes: Weights,
    /// The leapfrog step size, in units of the noise.
    step_size: Lanes,
    random: Random,
}

impl Target<'_> {
    /// In each chain, how likely the rating is as meant or as a slip, but for a constant factor.
    pub fn likelihoods(&self, noise: &Lanes) -> [f32; LANES] {
        std::array::from_fn(|chain| {
            let [low, high] = self.interval.map(|end| end - self.output.0[chain]);
            let given = |sd: f32| match low < high {
                true => {
                    (erfc((low / (SQRT_2 * sd)).into()) - erfc((high / (SQRT_2 * sd)).into()))
                        as f32
                }
                false => (-0.5 * (low / sd).powi(2)).exp() / sd,
            };
            given(noise.0[chain]) + SLIP_ODDS * given(SLIP_NOISE)
        })
    }

    /// One step of slice sampling from the normal around the output, cut to the interval.
    fn draw_latent(&mut self, chain: usize, noise: f32, random: &mut Random) {
        let ([low, high], output) = (self.interval, self.output.0[chain]);
        if low < high {
            let sd = if self.is_slip[chain] { SLIP_NOISE } else { noise };
            let depth = -2.0 * sd * sd * (1.0 - random.random::<f32>()).ln();
            let reach = ((self.latent.0[chain] - output).powi(2) + depth).sqrt();
            let (low, high) = (low.max(output - reach), high.min(output + reach));
            self.latent.0[chain] = low + (high - low) * random.random::<f32>();
        }
    }
}

impl<'a> Sampler<'a> {
    /// Each judgment comes with the rows of its case.
    pub fn new(
        network: Network,
        start: &[f32],
        interactions: &'a [Interaction],
        judgments: impl Iterator<Item = (&'a Judgment, Vec<usize>)>,
        steps: Option<usize>,
        mut random: Random,
    ) -> Self {
        let target = |(judgment, rows): (&'a Judgment, _)| {
            let latent = Lanes([judgment.score as f32; LANES]);
            let interval = steps::interval(judgment, steps);
            let (precision, output, is_slip) = Default::default();
            Target { judgment, rows, latent, interval, precision, output, is_slip }
        };
        let targets: Vec<Target> = judgments.map(target).collect();
        let mut theta = normal(start.len(), FIRST_SPREAD, &mut random);
        for (lanes, start) in theta.iter_mut().zip(start) {
            lanes.0.iter_mut().for_each(|value| *value += start);
        }
        Self {
            holds_out: true,
            noise: Lanes([FIRST_NOISE; LANES]),
            gradient: theta.clone(),
            slopes: network.weights.clone(),
            // The posterior narrows as the root of the number of ratings.
            step_size: Lanes([2.0 / (targets.len() as f32 + 10.0).sqrt(); LANES]),
            network,
            interactions,
            targets,
            theta,
            random,
        }
    }

    /// Moves each chain on by one draw.
    pub fn step(&mut self) {
        for (at, target) in self.targets.iter_mut().enumerate() {
            target.precision = Lanes(std::array::from_fn(|chain| {
                let noise = if target.is_slip[chain] { SLIP_NOISE } else { self.noise.0[chain] };
                let is_held = self.holds_out && at % LANES == chain;
                if is_held { 0.0 } else { target.judgment.weight() as f32 / (noise * noise) }
            }));
        }
        dispatch!(Level::new(), simd => self.transition(simd));
        (0..LANES).for_each(|chain| self.draw_noise(chain));
    }

    #[inline(always)]
    fn transition<S: Simd>(&mut self, simd: S) {
        let (start, mut momentum) =
            (self.theta.clone(), normal(self.theta.len(), 1.0, &mut self.random));
        let jitter = Lanes(std::array::from_fn(|_| self.random.random_range(0.5..1.5)));
        let step_size = self.step_size.load(simd) * self.noise.load(simd) * jitter.load(simd);
        let before = self.potential(simd) + half_square(simd, &momentum);
        let mut after = before;
        for leap in 0..LEAPFROG_STEPS {
            advance(&mut momentum, &self.gradient, step_size * if leap == 0 { -0.5 } else { -1.0 });
            advance(&mut self.theta, &momentum, step_size);
            after = self.potential(simd);
        }
        advance(&mut momentum, &self.gradient, step_size * -0.5);
        let gains = (before - after - half_square(simd, &momentum)).to_array();
        for (chain, gain) in gains.into_iter().enumerate() {
            let is_accepted = self.random.random::<f32>().ln() < gain;
            self.step_size.0[chain] *= if is_accepted { LONGER } else { SHORTER };
            if !is_accepted {
                self.theta
                    .iter_mut()
                    .zip(&start)
                    .for_each(|(now, was)| now.0[chain] = was.0[chain]);
            }
        }
        self.potential(simd);
    }

    /// Minus the log posterior. It brings the weights, outputs and gradient up to date.
    #[inline(always)]
    fn potential<S: Simd>(&mut self, simd: S) -> Vector<S> {
        self.network.set(simd, &self.theta);
        self.slopes.clear();
        let mut squares = Vector::splat(simd, 0.0);
        for target in &mut self.targets {
            let pass = self.network.weights.forward(simd, &target.rows, self.interactions);
            let miss = pass.output - target.latent.load(simd);
            let delta = miss * target.precision.load(simd);
            self.network.weights.backward(
                (&target.rows, self.interactions),
                &pass,
                delta,
                &mut self.slopes,
            );
            target.output.store(pass.output);
            squares += delta * miss;
        }
        self.gradient.copy_from_slice(&self.theta);
        self.network.pull_back(simd, &self.slopes, &mut self.gradient);
        squares * 0.5 + half_square(simd, &self.theta)
    }

    /// A Gibbs step: the latent scores, which ratings were slips, and then the noise of the rest.
    fn draw_noise(&mut self, chain: usize) {
        let noise = self.noise.0[chain];
        let (mut squares, mut count) = (LEAST_MISS * LEAST_MISS, 1.0);
        for target in self.targets.iter_mut().filter(|target| target.precision.0[chain] > 0.0) {
            target.draw_latent(chain, noise, &mut self.random);
            let miss = target.output.0[chain] - target.latent.0[chain];
            let log_ratio = 0.5 * ((miss / noise).powi(2) - (miss / SLIP_NOISE).powi(2));
            let odds_against = (-log_ratio).exp() * SLIP_NOISE / (SLIP_ODDS * noise);
            let is_slip = self.random.random::<f32>() * (1.0 + odds_against) < 1.0;
            target.is_slip[chain] = is_slip && target.judgment.may_be_a_slip();
            if !target.is_slip[chain] {
                (squares, count) = (squares + miss * miss, count + 1.0);
            }
        }
        let chi = ChiSquared::new(count).map_or(count, |law| law.sample(&mut self.random));
        // Metropolis-Hastings: the proposal has the shape of the likelihood, so the prior decides.
        let proposed = (squares / chi).sqrt();
        let log_prior = |sd: f32| sd.ln() - ((sd / NOISE_MEDIAN).ln() / NOISE_SPREAD).powi(2) / 2.0;
        if self.random.random::<f32>().ln() < log_prior(proposed) - log_prior(noise) {
            self.noise.0[chain] = proposed.min(SLIP_NOISE);
        }
    }
}

#[inline(always)]
fn advance<S: Simd>(values: &mut [Lanes], rates: &[Lanes], time: Vector<S>) {
    for (value, rate) in values.iter_mut().zip(rates) {
        value.add_product(rate.load(time.simd), time);
    }
}

#[inline(always)]
fn half_square<S: Simd>(simd: S, values: &[Lanes]) -> Vector<S> {
    let mut sum = Lanes::default();
    for value in values {
        sum.add_product(value.load(simd), value.load(simd));
    }
    sum.load(simd) * 0.5
}

fn normal(count: usize, spread: f32, random: &mut Random) -> Vec<Lanes> {
    let mut draw = |_| spread * random.sample::<f32, _>(StandardNormal);
    (0..count).map(|_| Lanes(std::array::from_fn(&mut draw))).collect()
}
