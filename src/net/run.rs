//! One training run, by either method, an epoch at a time.

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::encoded::EncodedSplit;
use super::engine::{Frozen, LANES};
use super::ensemble::Ensemble;
use super::network::{Parts, Provenance};
use super::trainer::Trainer;
use super::verify::FEW_EVENTS;
use super::{Answers, Backprop, Change, Network, Overrides, Params, Problem, Split, Weights};
use crate::Error;
use crate::Method;
use crate::math::sample;
use crate::score::Roc;

/// The paper's thresholds are chosen on at most this many training rows.
const THRESHOLD_ROWS: usize = 20_000;

/// A network in training. A clone is cheap, and goes on by itself.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) encoded: Arc<EncodedSplit>,
    start: Params,
    /// By epoch. Those that lie ahead take effect when the run gets there.
    pub(super) changes: Vec<Change>,
    epoch: usize,
    learner: Learner,
}

#[derive(Clone, Debug)]
enum Learner {
    Paper(Backprop),
    Default(Trainer),
}

impl Run {
    /// An untrained network for the problem's first split.
    pub fn new(problem: Arc<Problem>, settings: Params) -> Result<Self, Error> {
        let split =
            problem.splits.first().cloned().ok_or_else(|| Error::input("no rows are held out"))?;
        Self::on(problem, split, settings)
    }

    /// An untrained network for any split of the problem's rows.
    pub fn on(problem: Arc<Problem>, split: Split, settings: Params) -> Result<Self, Error> {
        Self::of(Arc::new(EncodedSplit::new(problem, split, settings.method())), settings)
    }

    pub(super) fn of(encoded: Arc<EncodedSplit>, settings: Params) -> Result<Self, Error> {
        encoded.allow(settings.hidden())?;
        let learner = match settings.method() {
            Method::Paper => {
                Learner::Paper(Backprop::new(&[encoded.start(settings)], settings.sgd()))
            }
            Method::Default => Learner::Default(Trainer::new(&encoded, settings)),
        };
        Ok(Self { encoded, start: settings, changes: Vec::new(), epoch: 0, learner })
    }

    /// A new run on the same rows. With the same method, it does not encode them again.
    pub fn restart(&self, settings: Params) -> Result<Self, Error> {
        if settings.method() == self.start.method() {
            return Self::of(self.encoded.clone(), settings);
        }
        Self::on(self.encoded.problem.clone(), self.encoded.split.clone(), settings)
    }

    /// An untrained run that will do on other rows what this one has done on its own.
    pub(super) fn repeat_on(&self, split: Split) -> Result<Self, Error> {
        // A default run that stopped by itself leaves the new one to find its own best epoch.
        let epochs = (!self.has_stopped()).then_some(self.epoch.max(1));
        let settings = self.start.with(Overrides { epochs, ..Overrides::default() })?;
        let run = Self::on(self.encoded.problem.clone(), split, settings)?;
        Ok(Self { changes: self.changes().to_vec(), ..run })
    }

    /// One epoch. A run can go on after it [`is_done`](Self::is_done).
    pub fn step(&mut self) {
        let (examples, sgd) = (&self.encoded.examples, self.settings().sgd());
        match &mut self.learner {
            Learner::Paper(net) => {
                net.set_sgd(0, sgd);
                net.step(examples);
            }
            Learner::Default(trainer) => trainer.step(examples, sgd.rate),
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
        matches!(&self.learner, Learner::Default(trainer) if trainer.has_stopped())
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
            Learner::Default(trainer) => trainer.best.epoch,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.encoded.problem
    }

    /// The rows that it learns from, and those that it is scored on.
    pub fn split(&self) -> &Split {
        &self.encoded.split
    }

    /// The settings for the next epoch.
    pub fn settings(&self) -> Params {
        let Some(&Change { rate, momentum, .. }) = self.changes().last() else { return self.start };
        let overrides = Overrides { rate: Some(rate), momentum, ..Overrides::default() };
        self.start.with(overrides).unwrap_or(self.start)
    }

    /// The changes of rate or momentum so far.
    pub fn changes(&self) -> &[Change] {
        &self.changes[..self.changes.partition_point(|change| change.epoch <= self.epoch)]
    }

    /// Changes the rate or the momentum from the next epoch on.
    pub fn set_sgd(&mut self, rate: Option<f64>, momentum: Option<f64>) -> Result<(), Error> {
        let targets = self.settings().with(Overrides { rate, momentum, ..Overrides::default() })?;
        self.changes.retain(|change| change.epoch < self.epoch);
        if targets != self.settings() {
            let (rate, momentum) = (targets.rate(), targets.momentum());
            self.changes.push(Change { epoch: self.epoch, rate, momentum });
        }
        Ok(())
    }

    /// The model as it would be saved now.
    pub fn network(&self) -> Network {
        let (encoded, ensemble) = (&self.encoded, self.kept());
        let baseline = encoded.baseline();
        Network::new(Parts {
            schema: encoded.problem.schema.clone(),
            thresholds: self.thresholds(&ensemble),
            ensemble,
            linear: baseline.linear.clone(),
            base_rates: encoded.base_rates.clone(),
            data: baseline.data.clone(),
            importance: None,
            made: Provenance {
                table: encoded.problem.name.clone(),
                rows: encoded.split.train.len(),
                refitted: encoded.split.test.is_empty(),
                settings: self.start,
                changes: self.changes().to_vec(),
                epochs: self.kept_epoch(),
                fingerprint: baseline.fingerprint,
            },
        })
    }

    /// What the [`network`](Self::network) says about the test rows.
    pub fn answers(&self) -> Answers {
        self.network().answers(&self.encoded.problem.data, &self.encoded.split.test)
    }

    /// The paper's network, as it stands.
    pub(super) fn backprop(&self) -> Option<&Backprop> {
        if let Learner::Paper(net) = &self.learner { Some(net) } else { None }
    }

    /// The default method's mean squared out-of-fold error at this epoch, by which it stops.
    pub(super) fn validation_error(&self) -> Option<f64> {
        if let Learner::Default(trainer) = &self.learner { Some(trainer.error) } else { None }
    }

    /// About how much memory a clone takes.
    pub(super) fn bytes(&self) -> usize {
        let (inputs, outputs) = (self.encoded.encoder.width() + 1, self.encoded.base_rates.len());
        let weights = match self.start.hidden() {
            0 => inputs * outputs.next_multiple_of(LANES),
            hidden => (inputs + outputs) * hidden.next_multiple_of(LANES),
        };
        let copies = match &self.learner {
            Learner::Paper(_) => 2,
            Learner::Default(trainer) => 7 * trainer.best.nets.len(),
        };
        weights * copies * size_of::<f32>()
    }

    /// The weights of the kept epoch.
    pub(super) fn kept(&self) -> Ensemble {
        let nets = match &self.learner {
            Learner::Paper(net) => vec![net.weights(0)],
            Learner::Default(trainer) => trainer.best.nets.iter().map(Frozen::weights).collect(),
        };
        Ensemble::new(self.encoded.encoder.clone(), nets)
    }

    /// Each network's weights as they are now.
    pub(super) fn nets(&self) -> Box<dyn Iterator<Item = Weights> + '_> {
        match &self.learner {
            Learner::Paper(net) => Box::new(std::iter::once(net.weights(0))),
            Learner::Default(trainer) => Box::new(trainer.nets()),
        }
    }

    /// For each output, the threshold with the best true skill statistic on training rows: for the
    /// default method, as the networks that held them out see them.
    fn thresholds(&self, ensemble: &Ensemble) -> Vec<f64> {
        let EncodedSplit { problem, split, encoder, base_rates, .. } = &*self.encoded;
        let (rows, answers): (Vec<usize>, Array2<f64>) = match &self.learner {
            Learner::Paper(_) => {
                let rows = sample(&split.train, THRESHOLD_ROWS);
                let answers = self.encoded.predict(ensemble, &rows);
                (rows, answers)
            }
            Learner::Default(trainer) => {
                let (places, activations) = &trainer.best.held_out;
                let rows = places.iter().map(|&place| split.train[place]).collect();
                (rows, encoder.decode(&problem.schema, activations))
            }
        };
        let outcomes = problem.data.outcomes.select(Axis(0), &rows);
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
