//! One training run, by either method, an epoch at a time.

use std::sync::Arc;

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::committee::Committee;
use super::engine::{Frozen, LANES};
use super::ensemble::Ensemble;
use super::lesson::{Lesson, sample};
use super::network::{Parts, Provenance};
use super::verify::FEW_EVENTS;
use super::{Answers, Backprop, Network, Problem, Settings, Split, Tuning, Weights};
use crate::Error;
use crate::Method;
use crate::score::Roc;

/// The paper's thresholds are chosen on at most this many training rows.
const THRESHOLD_ROWS: usize = 20_000;

/// A new rate or momentum, from the end of an epoch on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The last epoch at the old pace.
    pub epoch: usize,
    /// The rate from then on.
    pub rate: f64,
    /// The momentum from then on, if the method has one.
    pub momentum: Option<f64>,
}

/// A network in training. A clone is cheap, and goes on by itself.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) lesson: Arc<Lesson>,
    start: Settings,
    /// By epoch. Those that lie ahead take effect when the run gets there.
    pub(super) changes: Vec<Change>,
    epoch: usize,
    learner: Learner,
}

#[derive(Clone, Debug)]
enum Learner {
    Paper(Backprop),
    Default(Ensemble),
}

impl Run {
    /// An untrained network for the problem's first split.
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Result<Self, Error> {
        let split = problem.splits[0].clone();
        Self::on(problem, split, settings)
    }

    /// An untrained network for any split of the problem's rows.
    pub fn on(problem: Arc<Problem>, split: Split, settings: Settings) -> Result<Self, Error> {
        Self::of(Arc::new(Lesson::new(problem, split, settings.method())), settings)
    }

    pub(super) fn of(lesson: Arc<Lesson>, settings: Settings) -> Result<Self, Error> {
        lesson.allow(settings.hidden())?;
        let learner = match settings.method() {
            Method::Paper => {
                Learner::Paper(Backprop::new(&[lesson.start(settings)], settings.pace()))
            }
            Method::Default => Learner::Default(Ensemble::new(&lesson, settings)),
        };
        Ok(Self { lesson, start: settings, changes: Vec::new(), epoch: 0, learner })
    }

    /// A new run on the same rows. With the same method, it does not encode them again.
    pub fn restart(&self, settings: Settings) -> Result<Self, Error> {
        if settings.method() == self.start.method() {
            return Self::of(self.lesson.clone(), settings);
        }
        Self::on(self.lesson.problem.clone(), self.lesson.split.clone(), settings)
    }

    /// An untrained run that will do on other rows what this one has done on its own.
    pub(super) fn repeat_on(&self, split: Split) -> Result<Self, Error> {
        // A default run that stopped by itself leaves the new one to find its own best epoch.
        let epochs = (!self.has_stopped()).then_some(self.epoch.max(1));
        let settings = self.start.with(Tuning { epochs, ..Tuning::default() })?;
        let run = Self::on(self.lesson.problem.clone(), split, settings)?;
        Ok(Self { changes: self.changes().to_vec(), ..run })
    }

    /// One epoch. A run can go on after it [`is_done`](Self::is_done).
    pub fn step(&mut self) {
        let (examples, pace) = (&self.lesson.examples, self.settings().pace());
        match &mut self.learner {
            Learner::Paper(net) => {
                net.set_pace(0, pace);
                net.step(examples);
            }
            Learner::Default(ensemble) => ensemble.step(examples, pace.rate),
        }
        self.epoch += 1;
    }

    /// Steps until the run is done.
    pub fn finish(mut self) -> Self {
        while !self.is_done() {
            self.step();
        }
        self
    }

    /// Whether it has had its epochs, or the default method has stopped early.
    pub fn is_done(&self) -> bool {
        self.epoch >= self.start.epochs() || self.has_stopped()
    }

    /// Whether the default method's held-out error has stopped falling.
    pub fn has_stopped(&self) -> bool {
        matches!(&self.learner, Learner::Default(ensemble) if ensemble.has_stopped())
    }

    /// The number of epochs so far.
    pub fn epoch(&self) -> usize {
        self.epoch
    }

    /// The epoch whose weights [`network`](Self::network) has: the latest for the paper's method,
    /// and for the default method the one with the least held-out error.
    pub fn kept_epoch(&self) -> usize {
        match &self.learner {
            Learner::Paper(_) => self.epoch,
            Learner::Default(ensemble) => ensemble.best.epoch,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.lesson.problem
    }

    /// The rows that it learns from, and those that it is scored on.
    pub fn split(&self) -> &Split {
        &self.lesson.split
    }

    /// The settings for the next epoch.
    pub fn settings(&self) -> Settings {
        let Some(&Change { rate, momentum, .. }) = self.changes().last() else { return self.start };
        let tuning = Tuning { rate: Some(rate), momentum, ..Tuning::default() };
        self.start.with(tuning).unwrap_or(self.start)
    }

    /// The changes of pace so far.
    pub fn changes(&self) -> &[Change] {
        &self.changes[..self.changes.partition_point(|change| change.epoch <= self.epoch)]
    }

    /// Changes the rate or the momentum from the next epoch on.
    pub fn set_pace(&mut self, rate: Option<f64>, momentum: Option<f64>) -> Result<(), Error> {
        let wanted = self.settings().with(Tuning { rate, momentum, ..Tuning::default() })?;
        self.changes.retain(|change| change.epoch < self.epoch);
        if wanted != self.settings() {
            let (rate, momentum) = (wanted.rate(), wanted.momentum());
            self.changes.push(Change { epoch: self.epoch, rate, momentum });
        }
        Ok(())
    }

    /// The model as it would be saved now.
    pub fn network(&self) -> Network {
        let (lesson, committee) = (&self.lesson, self.kept());
        let background = lesson.background();
        Network::new(Parts {
            schema: lesson.problem.schema.clone(),
            thresholds: self.thresholds(&committee),
            committee,
            linear: background.linear.clone(),
            base_rates: lesson.base_rates.clone(),
            known: background.known.clone(),
            importance: None,
            made: Provenance {
                table: lesson.problem.name.clone(),
                rows: lesson.split.train.len(),
                refitted: lesson.split.test.is_empty(),
                settings: self.start,
                changes: self.changes().to_vec(),
                epochs: self.kept_epoch(),
                fingerprint: background.fingerprint,
            },
        })
    }

    /// What the [`network`](Self::network) says about the test rows.
    pub fn answers(&self) -> Answers {
        self.network().answers(&self.lesson.problem.known, &self.lesson.split.test)
    }

    /// About how much memory a clone takes.
    pub(super) fn bytes(&self) -> usize {
        let (inputs, outputs) = (self.lesson.encoder.width() + 1, self.lesson.base_rates.len());
        let weights = match self.start.hidden() {
            0 => inputs * outputs.next_multiple_of(LANES),
            hidden => (inputs + outputs) * hidden.next_multiple_of(LANES),
        };
        let copies = match &self.learner {
            Learner::Paper(_) => 2,
            Learner::Default(ensemble) => 7 * ensemble.best.nets.len(),
        };
        weights * copies * size_of::<f32>()
    }

    /// The weights of the kept epoch.
    pub(super) fn kept(&self) -> Committee {
        let nets = match &self.learner {
            Learner::Paper(net) => vec![net.weights(0)],
            Learner::Default(ensemble) => ensemble.best.nets.iter().map(Frozen::weights).collect(),
        };
        Committee::new(self.lesson.encoder.clone(), nets)
    }

    /// Each network's weights as they are now.
    pub(super) fn nets(&self) -> Box<dyn Iterator<Item = Weights> + '_> {
        match &self.learner {
            Learner::Paper(net) => Box::new(std::iter::once(net.weights(0))),
            Learner::Default(ensemble) => Box::new(ensemble.nets()),
        }
    }

    /// For each output, the threshold with the best true skill statistic on training rows: for the
    /// default method, as the networks that held them out see them.
    fn thresholds(&self, committee: &Committee) -> Vec<f64> {
        let Lesson { problem, split, encoder, base_rates, .. } = &*self.lesson;
        let (rows, answers): (Vec<usize>, Array2<f64>) = match &self.learner {
            Learner::Paper(_) => {
                let rows = sample(&split.train, THRESHOLD_ROWS);
                let answers = self.lesson.predict(committee, &rows);
                (rows, answers)
            }
            Learner::Default(ensemble) => {
                let (places, activations) = &ensemble.best.held_out;
                let rows = places.iter().map(|&place| split.train[place]).collect();
                (rows, encoder.decode(&problem.schema, activations))
            }
        };
        let outcomes = problem.known.outcomes.select(Axis(0), &rows);
        let threshold = |(output, &base_rate): (usize, &f64)| {
            let pairs = answers.column(output).into_iter().zip(outcomes.column(output));
            let roc = Roc::new(pairs.filter(|(_, y)| !y.is_nan()).map(|(&p, &y)| (p, y == 1.0)));
            // A calibrated forecast does best at the base rate, and a few events cannot say better.
            let is_telling = roc.events().min(roc.non_events()) >= FEW_EVENTS;
            roc.best_threshold().filter(|_| is_telling).unwrap_or(base_rate)
        };
        base_rates.iter().enumerate().map(threshold).collect()
    }
}
