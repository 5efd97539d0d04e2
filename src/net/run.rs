//! One training run, by either method, an epoch at a time.

use std::sync::Arc;

use super::calibration::Calibrated;
use super::encoded::EncodedSplit;
use super::engine::{Frozen, LANES};
use super::ensemble::Ensemble;
use super::network::{Parts, Provenance};
use super::trainer::Trainer;
use super::{Answers, Backprop, Change, Network, Overrides, Params, Problem, Split, Weights};
use crate::Error;
use crate::Method;
use crate::Setting;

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
        if settings.method() == Method::Paper && !encoded.problem.schema.monotone.is_empty() {
            let refusal =
                Error::setting("the paper's method cannot keep an effect increasing or decreasing");
            return Err(refusal.offering(Setting::Method, Method::Default, ""));
        }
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
    /// and for the default method one at or a little after the least out-of-fold error.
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

    /// The model as it is now, with a sample of its training rows.
    pub fn network(&self) -> Network {
        let mut calibrated = self.calibrated();
        calibrated.fit_intervals();
        self.assemble(calibrated)
    }

    /// The same without prediction intervals, which are too slow to fit for every frame.
    pub(super) fn preview(&self) -> Network {
        self.assemble(self.calibrated())
    }

    fn calibrated(&self) -> Calibrated<'_> {
        let EncodedSplit { encoder, problem, .. } = &*self.encoded;
        let out_of_fold = match &self.learner {
            Learner::Paper(_) => None,
            Learner::Default(trainer) => {
                Some(encoder.decode(&problem.schema, &trainer.best.out_of_fold))
            }
        };
        Calibrated::new(&self.encoded, self.kept(), out_of_fold)
    }

    fn assemble(&self, calibrated: Calibrated) -> Network {
        let (encoded, summary) = (&self.encoded, self.encoded.summary());
        Network::new(Parts {
            schema: encoded.problem.schema.clone(),
            thresholds: calibrated.thresholds(),
            estimator: calibrated.estimator,
            base_rates: encoded.base_rates.clone(),
            importance: None,
            profile: summary.profile.clone(),
            sketch: summary.sketch.clone(),
            rows: Some(summary.sample.clone()),
            drawn: Default::default(),
            made: Provenance {
                table: encoded.problem.name.clone(),
                rows: encoded.split.train.len(),
                refitted: encoded.split.test.is_empty(),
                settings: self.start,
                changes: self.changes().to_vec(),
                epochs: self.kept_epoch(),
                miss_cost: encoded.problem.miss_cost,
                fingerprint: summary.fingerprint,
            },
        })
    }

    /// What the [`network`](Self::network) says about the test rows.
    pub fn answers(&self) -> Answers {
        self.network().answers(&self.encoded.problem, &self.encoded.split.test)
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
        let mut nets = match &self.learner {
            Learner::Paper(net) => vec![net.weights(0)],
            Learner::Default(trainer) => trainer.best.nets.iter().map(Frozen::weights).collect(),
        };
        let (encoder, starts) = (&self.encoded.encoder, self.encoded.encoder.starts());
        for &(input, direction) in &self.problem().schema.monotone {
            let knots = starts[input]..starts[input] + encoder.codes[input].knots().len();
            nets.iter_mut().for_each(|net| net.straighten(knots.clone(), direction.sign()));
        }
        Ensemble::new(self.encoded.encoder.clone(), nets)
    }

    /// Each network's weights as they are now.
    pub(super) fn nets(&self) -> Box<dyn Iterator<Item = Weights> + '_> {
        match &self.learner {
            Learner::Paper(net) => Box::new(std::iter::once(net.weights(0))),
            Learner::Default(trainer) => Box::new(trainer.nets()),
        }
    }
}
