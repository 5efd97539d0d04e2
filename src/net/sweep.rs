//! Many runs over a grid of settings, judged on rows set apart within the training rows.

use std::collections::VecDeque;
use std::sync::Arc;

use ndarray::Axis;
use rayon::prelude::*;

use super::encoded::EncodedSplit;
use super::engine::LANES;
use super::ensemble::Ensemble;
use super::watch::{Trajectory, WINDOW, says_no};
use super::{Answers, Backprop, Overrides, Params, Problem, Run, Verification};
use crate::Error;
use crate::Method;
use crate::math::{mean, sample};

/// The share of the training rows that the cells are judged on.
const VALIDATION_SHARE: f64 = 1.0 / 3.0;
/// A cell is judged on at most this many rows of a fold.
const VALIDATION_ROWS: usize = 20_000;
/// A step shows each of its networks about this many patterns: some tens of milliseconds.
const STEP_PATTERNS: usize = 100_000;
/// Cells times seeds times folds.
const MAX_RUNS: usize = 100_000;

/// The values to try. An empty list stands for the one value in the settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParamGrid {
    /// Numbers of hidden units.
    pub hidden: Vec<usize>,
    /// Learning rates.
    pub rates: Vec<f64>,
    /// Momenta.
    pub momenta: Vec<f64>,
    /// How many seeds each cell is run with, counting up from that of the settings.
    pub seeds: usize,
    /// If set, each seed is judged by so many folds of the training rows, and not on a third.
    pub folds: Option<usize>,
}

impl ParamGrid {
    /// A grid around a method's usual values.
    pub fn usual(method: Method) -> Self {
        let (hidden, rates, seeds) = match method {
            Method::Paper => (vec![0, 3, 9, 17], vec![0.05, 0.1, 0.2, 0.5, 2.0], 8),
            Method::Default => (vec![0, 8, 32, 64], vec![0.005, 0.015, 0.05], 2),
        };
        Self { hidden, rates, seeds, ..Self::default() }
    }

    /// Each cell's settings, if the method can use them all: by hidden size, momentum, then rate.
    pub fn settings(&self, rest: Params) -> Result<Vec<Params>, Error> {
        let lists = [self.hidden.len(), self.rates.len(), self.momenta.len()];
        let runs =
            lists.into_iter().fold(self.runs(), |runs, list| runs.saturating_mul(list.max(1)));
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(Error::setting(format!(
                "a sweep has from 1 to {MAX_RUNS} runs, not {runs}"
            )));
        }
        let mut cells = Vec::new();
        for hidden in each(&self.hidden) {
            for momentum in each(&self.momenta) {
                for rate in each(&self.rates) {
                    cells.push(rest.with(Overrides { hidden, rate, momentum, epochs: None })?);
                }
            }
        }
        Ok(cells)
    }

    /// The number of runs in each cell.
    fn runs(&self) -> usize {
        self.seeds.saturating_mul(self.folds.unwrap_or(1))
    }
}

/// One combination of settings, and what its runs have given so far.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepCell {
    /// Its settings, with the first seed.
    pub settings: Params,
    /// The number of runs that it will have.
    pub planned: usize,
    /// The runs that have ended.
    pub runs: Vec<RunScore>,
}

/// How one run did on the judged rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunScore {
    /// See [`Verification::skill`].
    pub skill: f64,
    /// The mean a' of the outputs that have one.
    pub area: Option<f64>,
    /// Its oscillation over its last epochs.
    pub oscillation: f64,
    /// Whether it ended as a "Just-Say-No" network.
    pub says_no: bool,
}

impl SweepCell {
    /// The mean of a measure over the runs so far, or NaN if there is none.
    pub fn mean(&self, measure: impl Fn(&RunScore) -> Option<f64>) -> f64 {
        mean(self.runs.iter().filter_map(measure))
    }

    /// The mean skill of the runs so far.
    pub fn skill(&self) -> f64 {
        self.mean(|run| Some(run.skill))
    }

    /// The cell with the greatest mean skill among those that are complete.
    pub fn best(cells: &[Self]) -> Option<usize> {
        let complete =
            (0..cells.len()).rev().filter(|&at| cells[at].runs.len() == cells[at].planned);
        complete.max_by(|&a, &b| cells[a].skill().total_cmp(&cells[b].skill()))
    }
}

/// A sweep in progress. It never sees the problem's test rows, so they can score its choice.
#[derive(Clone, Debug)]
pub struct Sweep {
    cells: Vec<SweepCell>,
    waiting: VecDeque<Batch>,
    active: Vec<ActiveBatch>,
}

/// Runs that learn side by side, each with its cell.
#[derive(Clone, Debug)]
struct Batch {
    encoded: Arc<EncodedSplit>,
    runs: Vec<(usize, Params)>,
}

#[derive(Clone, Debug)]
struct ActiveBatch {
    batch: Batch,
    epoch: usize,
    learner: Learner,
    paths: Vec<Trajectory>,
    scores: Option<Vec<RunScore>>,
}

#[derive(Clone, Debug)]
enum Learner {
    Paper(Backprop),
    Default(Box<Run>),
}

impl Sweep {
    /// A sweep that has not begun, over the training rows of the problem's first split.
    pub fn new(
        problem: &Arc<Problem>,
        settings: Params,
        choices: &ParamGrid,
    ) -> Result<Self, Error> {
        let cell = |settings| SweepCell { settings, planned: choices.runs(), runs: Vec::new() };
        let cells: Vec<_> = choices.settings(settings)?.into_iter().map(cell).collect();
        let rows = &problem.splits[0].train;
        let splits = problem.strategy.splits(
            rows,
            VALIDATION_SHARE,
            choices.folds.unwrap_or(1),
            settings.seed(),
        );
        let splits = splits.ok_or_else(|| Error::setting("too few rows to compare settings on"))?;
        let encoded =
            |split| Arc::new(EncodedSplit::new(problem.clone(), split, settings.method()));
        let encoded_splits: Vec<_> = splits.into_iter().map(encoded).collect();
        let runs = cells.iter().enumerate().flat_map(|(at, cell)| {
            let seeds = (0..choices.seeds as u64).map(|more| settings.seed().wrapping_add(more));
            seeds.map(move |seed| (at, cell.settings.seeded(seed)))
        });
        let runs: Vec<_> = runs.collect();
        let together = if settings.method() == Method::Paper { LANES } else { 1 };
        let mut waiting = VecDeque::new();
        for runs in
            runs.chunk_by(|a, b| a.1.hidden() == b.1.hidden()).flat_map(|r| r.chunks(together))
        {
            for encoded in &encoded_splits {
                encoded.allow(runs[0].1.hidden())?;
                waiting.push_back(Batch { encoded: encoded.clone(), runs: runs.to_vec() });
            }
        }
        Ok(Self { cells, waiting, active: Vec::new() })
    }

    /// A short stretch of work on every thread.
    pub fn step(&mut self) {
        let room = rayon::current_num_threads().saturating_sub(self.active.len());
        let started = self.waiting.drain(..room.min(self.waiting.len()));
        self.active.extend(started.filter_map(ActiveBatch::new));
        self.active.par_iter_mut().for_each(ActiveBatch::step);
        for active in self.active.extract_if(.., |active| active.scores.is_some()) {
            for ((cell, _), score) in
                active.batch.runs.into_iter().zip(active.scores.unwrap_or_default())
            {
                let runs = &mut self.cells[cell].runs;
                runs.push(score);
                // Means must not depend on the order in which threads end.
                runs.sort_by(|a, b| {
                    a.skill.total_cmp(&b.skill).then(a.oscillation.total_cmp(&b.oscillation))
                });
            }
        }
    }

    /// Whether every run has ended.
    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.active.is_empty()
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> f64 {
        let ended: usize = self.cells.iter().map(|cell| cell.runs.len()).sum();
        let begun = self.active.iter().map(|active| {
            (active.batch.runs.len() * active.epoch) as f64 / active.batch.runs[0].1.epochs() as f64
        });
        (ended as f64 + begun.sum::<f64>()) / (self.cells.len() * self.cells[0].planned) as f64
    }

    /// The grid: by hidden size, then by momentum, then by rate.
    pub fn cells(&self) -> &[SweepCell] {
        &self.cells
    }
}

/// Each distinct value, or one `None` if there are none.
fn each<T: Copy + PartialEq>(values: &[T]) -> Vec<Option<T>> {
    let distinct = values.iter().enumerate().filter(|(at, value)| !values[..*at].contains(value));
    if values.is_empty() { vec![None] } else { distinct.map(|(_, &value)| Some(value)).collect() }
}

impl ActiveBatch {
    fn new(batch: Batch) -> Option<Self> {
        let (encoded, first) = (&batch.encoded, batch.runs[0].1);
        let learner = match first.method() {
            Method::Default => Learner::Default(Box::new(Run::of(encoded.clone(), first).ok()?)),
            Method::Paper => {
                let starts: Vec<_> = batch.runs.iter().map(|run| encoded.start(run.1)).collect();
                let mut nets = Backprop::new(&starts, first.sgd());
                batch.runs.iter().enumerate().for_each(|(net, run)| nets.set_sgd(net, run.1.sgd()));
                Learner::Paper(nets)
            }
        };
        let paths = vec![Trajectory::default(); batch.runs.len()];
        Some(Self { batch, epoch: 0, learner, paths, scores: None })
    }

    fn step(&mut self) {
        let (encoded, epochs) = (&self.batch.encoded, self.batch.runs[0].1.epochs());
        let patterns = encoded.split.train.len();
        let ensembles: Vec<Ensemble> = match &mut self.learner {
            Learner::Paper(nets) => {
                for _ in 0..STEP_PATTERNS.div_ceil(patterns).min(epochs - self.epoch) {
                    nets.step(&encoded.examples);
                    self.epoch += 1;
                    if epochs - self.epoch <= WINDOW {
                        let paths = self.paths.iter_mut().enumerate();
                        paths.for_each(|(net, path)| path.record(&nets.weights(net)));
                    }
                }
                let ensemble =
                    |net| Ensemble::new(encoded.encoder.clone(), vec![nets.weights(net)]);
                (0..self.paths.len()).filter(|_| self.epoch == epochs).map(ensemble).collect()
            }
            Learner::Default(run) => {
                run.step();
                self.epoch += 1;
                run.nets().take(1).for_each(|weights| self.paths[0].record(&weights));
                run.is_done().then(|| run.kept()).into_iter().collect()
            }
        };
        let scores = ensembles.iter().zip(&self.paths).map(|(c, path)| validate(encoded, c, path));
        self.scores = (!ensembles.is_empty()).then(|| scores.collect());
    }
}

fn validate(encoded: &EncodedSplit, ensemble: &Ensemble, path: &Trajectory) -> RunScore {
    let Problem { schema, data, .. } = &*encoded.problem;
    let rows = sample(&encoded.split.test, VALIDATION_ROWS);
    let network = encoded.predict(ensemble, &rows);
    let says_no = says_no(schema, &network, &encoded.base_rates);
    let weights = rows.iter().map(|&row| encoded.problem.weights[row]).collect();
    let answers = Answers {
        weights,
        ..Answers::bare(network, data.outcomes.select(Axis(0), &rows), &encoded.base_rates)
    };
    let scores = Verification::new(schema, &[answers]);
    let areas: Vec<f64> = scores.outputs.iter().filter_map(|o| o.detection()?.roc.area()).collect();
    let area = (!areas.is_empty()).then(|| mean(areas));
    RunScore { skill: scores.skill(), area, oscillation: path.oscillation(), says_no }
}
