//! The default method: one network that all series teach, fired afresh for each step ahead.
//!
//! It first studies each series for its baseline and for examples, and then learns strengths from
//! all of the examples together. Intermittent series have a network to themselves.

mod bands;
mod calendar;
mod closures;
mod context;
mod examples;
mod firing;
mod holiday;
mod learning;
mod nodes;
mod past;
mod strengths;

use std::ops::Range;
use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use bands::View;
use calendar::Calendar;
use examples::Study;
use firing::Moment;
use learning::{Example, Optimiser};
use strengths::Strengths;

use super::baseline::{Form, Outlook};
use super::{Prediction, Problem, Trace};
use crate::Method;

/// Examples in one step of learning.
const BATCH: usize = 256;
/// Learning goes through the examples this many times..
const PASSES: f32 = 2.0;
/// ..but takes at least this many steps.
const FEWEST_STEPS: f32 = 500.0;
/// The rate of learning falls in a straight line to 0, from this divided by the number of steps.
/// A strength can then grow as large in a short course of learning as in a long one.
const TRAVEL: f32 = 24.0;

#[derive(Clone, Debug)]
pub(super) struct Learner {
    seed: u64,
    density: f32,
    /// For each series studied so far, its outlook at the origin, if it has any values.
    outlooks: Arc<Vec<Option<Outlook>>>,
    /// For smooth series and for intermittent ones.
    pools: [Pool; 2],
    surprises: Vec<f64>,
}

/// A network and what it learns from.
#[derive(Clone, Debug)]
struct Pool {
    strengths: Strengths,
    /// They are let go once they are learned.
    examples: Arc<Vec<Example>>,
    evidence: f32,
    optimiser: Option<Optimiser>,
    steps: usize,
    taken: usize,
}

impl Learner {
    pub fn new(problem: &Problem, seed: u64) -> Self {
        let strengths = Strengths::new(problem.events().names().len());
        let pool = Pool {
            strengths,
            examples: Arc::default(),
            evidence: 0.0,
            optimiser: None,
            steps: 0,
            taken: 0,
        };
        let (density, pools) = (examples::density(problem), [pool.clone(), pool]);
        Self { seed, density, outlooks: Arc::default(), pools, surprises: Vec::new() }
    }

    pub fn step(&mut self, problem: &Problem) -> bool {
        if self.outlooks.len() < problem.count() {
            self.study(problem);
            return true;
        }
        // Both pools learn at once, so that the mean surprise falls as one curve.
        let surprises =
            self.pools.iter_mut().filter_map(|pool| Some((pool.step()?, pool.evidence)));
        let (sum, weight) =
            surprises.fold((0.0, 0.0), |(sum, all), (s, weight)| (sum + s * weight, all + weight));
        self.surprises.extend((weight > 0.0).then(|| f64::from(sum / weight)));
        weight > 0.0
    }

    fn study(&mut self, problem: &Problem) {
        let batch = problem.batch(self.outlooks.len()).into_par_iter();
        let studies: Vec<_> =
            batch.map(|series| Study::new(problem, series, self.density, self.seed)).collect();
        for study in studies {
            let outlook = study.map(|Study { outlook, examples, evidence }| {
                let pool = &mut self.pools[pool_of(&outlook)];
                let all = Arc::make_mut(&mut pool.examples);
                // Untouched pages cost nothing, and growing would copy them all.
                all.reserve(examples::USUAL.saturating_sub(all.len()));
                all.extend(examples);
                pool.evidence += evidence;
                outlook
            });
            Arc::make_mut(&mut self.outlooks).push(outlook);
        }
        if self.outlooks.len() == problem.count() {
            let events = problem.events().names().len();
            self.pools.iter_mut().for_each(|pool| pool.begin(events, self.seed));
        }
    }

    pub fn progress(&self, problem: &Problem) -> f64 {
        let studied = self.outlooks.len() as f64 / problem.count() as f64;
        let learned =
            self.pools.iter().map(|pool| (pool.taken + 1) as f64 / (pool.steps + 1) as f64);
        studied.midpoint(if studied < 1.0 { 0.0 } else { learned.fold(1.0, f64::min) })
    }

    /// Gives up whatever learning is left.
    pub fn stop(&mut self) {
        self.pools.iter_mut().for_each(Pool::stop);
    }

    pub fn surprises(&self) -> &[f64] {
        &self.surprises
    }

    pub fn forecast(&self, problem: &Problem, series: usize) -> Vec<Prediction> {
        self.fire(problem, series, 0..problem.horizon(), |moment| moment.predict())
    }

    pub fn trace(&self, problem: &Problem, series: usize, steps: Range<usize>) -> Trace {
        Trace {
            method: Method::Default,
            nodes: Vec::new(),
            first: steps.start,
            firings: self
                .fire(problem, series, steps, |moment| moment.explain(problem.events().names())),
        }
    }

    fn fire<T>(
        &self,
        problem: &Problem,
        series: usize,
        steps: Range<usize>,
        with: impl Fn(Moment) -> T,
    ) -> Vec<T> {
        let Some(Some(outlook)) = self.outlooks.get(series) else { return Vec::new() };
        let calendar = Calendar::new(
            problem.history(series).timeline,
            outlook.subject.first,
            outlook.origin + steps.end,
        );
        let view = View::new(outlook, &calendar, problem.horizon());
        let strengths = &self.pools[pool_of(outlook)].strengths;

        steps.map(|step| with(Moment::new(&view, strengths, outlook.origin + step))).collect()
    }
}

fn pool_of(outlook: &Outlook) -> usize {
    usize::from(outlook.subject.form == Form::Intermittent)
}

impl Pool {
    fn begin(&mut self, events: usize, seed: u64) {
        if !self.examples.is_empty() {
            Arc::make_mut(&mut self.examples).shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
            self.steps =
                (PASSES * self.examples.len() as f32 / BATCH as f32).max(FEWEST_STEPS) as usize;
            self.optimiser = Some(Optimiser::new(events, self.evidence));
        }
    }

    fn stop(&mut self) {
        (self.optimiser, self.examples) = (None, Arc::default());
    }

    /// Learns from the next batch and returns its mean surprise, unless learning is over.
    fn step(&mut self) -> Option<f32> {
        let optimiser = self.optimiser.as_mut()?;
        let (count, batches) = (self.examples.len(), self.examples.len().div_ceil(BATCH));
        let batch = self.taken % batches;
        let batch = &self.examples[batch * count / batches..(batch + 1) * count / batches];
        let rate = TRAVEL * (self.steps - self.taken) as f32 / (self.steps as f32).powi(2);
        let surprise = optimiser.step(&mut self.strengths, batch, rate);
        self.taken += 1;
        if self.taken == self.steps {
            self.stop();
        }
        Some(surprise)
    }
}
