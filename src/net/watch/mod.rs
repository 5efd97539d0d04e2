//! What a screen wants to know about a run, kept apart so that only a screen pays for it.

mod diagnosis;
mod history;
mod pass;
mod traces;

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};

use super::engine::Patterns;
use super::ensemble::Ensemble;
use super::{Change, Network, Params, Problem, Run, Verification};
use crate::Error;
use crate::Method;
use crate::math::{mean, sample, variance};
pub use diagnosis::Diagnosis;
pub(super) use diagnosis::says_no;
use diagnosis::{Loss, Signs};
pub use history::History;
pub use pass::{Layer, Pass};
pub use traces::Trace;
pub(super) use traces::{Trajectory, WINDOW};

/// Curves and live scores come from at most this many training rows, and as many test rows.
const SHOWN_ROWS: usize = 5000;
/// Early epochs are all scored. Later, one is scored each time the run grows by this share.
const SCORED_SHARE: usize = 100;
/// Earlier states are kept in about this many bytes, and the epochs between them are run again.
const CHECKPOINT_BYTES: usize = 8 << 20;
/// With this many, going back costs under a hundredth of the time that the run has taken.
const MOST_CHECKPOINTS: usize = 256;
/// The number of weights that are traced. The eye cannot follow more lines on one chart.
const TRACED: usize = 4;

/// A run with its history, which can go back to any earlier epoch.
#[derive(Clone, Debug)]
pub struct Watch {
    run: Run,
    /// Training rows, then test rows.
    probes: Arc<[Probe; 2]>,
    history: History,
    path: Trajectory,
    /// Each new low of the test error, of which a bounded number are kept.
    lows: Vec<Loss>,
    /// Whether the network only said no at the epoch last scored.
    says_no: bool,
    /// Earlier states, from epoch 0, at multiples of `spacing`.
    checkpoints: Vec<Run>,
    spacing: usize,
    peeked: bool,
}

/// Rows that are ready to be scored.
#[derive(Debug)]
struct Probe {
    rows: Vec<usize>,
    patterns: Patterns,
    actual: Array2<f64>,
}

/// All that a screen draws of a run at one moment.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The problem.
    pub problem: Arc<Problem>,
    /// The settings for the next epoch.
    pub settings: Params,
    /// The number of epochs so far.
    pub epoch: usize,
    /// See [`Watch::best_epoch`].
    pub best_epoch: usize,
    /// See [`Run::is_done`].
    pub is_done: bool,
    /// Whether the test rows chose the epoch, so that their scores flatter it.
    pub peeked: bool,
    /// The mean squared error, by epoch.
    pub history: History,
    /// The changes of rate or momentum.
    pub changes: Vec<Change>,
    /// The most restless weights of the first network.
    pub traces: Vec<Trace>,
    /// From 0 for weights that move straight, to 1 for weights that get nowhere.
    pub oscillation: f64,
    /// What is happening.
    pub diagnosis: Diagnosis,
    /// The model as it would be saved now.
    pub network: Arc<Network>,
    /// Its scores on the test rows, or on a sample if they are many. There are no intervals.
    pub scores: Verification,
}

impl Watch {
    /// Starts to watch a run that has not begun.
    pub fn new(run: Run) -> Self {
        let (data, encoder) = (&run.problem().data, &run.encoded.encoder);
        let probe = |rows: &Vec<usize>| {
            let rows = sample(rows, SHOWN_ROWS);
            let cases = rows.iter().map(|&row| data.cases.row(row));
            let patterns = encoder.patterns(&encoder.starts(), cases);
            Probe { patterns, actual: data.outcomes.select(Axis(0), &rows), rows }
        };
        let probes = Arc::new([&run.split().train, &run.split().test].map(probe));
        let mut watch = Self {
            probes,
            history: History::default(),
            path: Trajectory::default(),
            lows: Vec::new(),
            says_no: false,
            checkpoints: vec![run.clone()],
            spacing: 1,
            peeked: false,
            run,
        };
        watch.follow_weights();
        watch.score();
        watch
    }

    /// The run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Runs so many epochs. The more in one call, the less watching costs.
    pub fn advance(&mut self, epochs: usize) {
        self.peeked &= epochs == 0;
        for left in (0..epochs).rev() {
            self.run.step();
            let epoch = self.run.epoch();
            if left <= WINDOW {
                self.follow_weights();
            }
            if left == 0 || is_milestone(epoch) {
                self.score();
            }
            if epoch.is_multiple_of(self.spacing) {
                self.keep_checkpoint();
            }
        }
    }

    /// See [`Run::set_sgd`]. The change leaves a mark.
    pub fn set_sgd(&mut self, rate: Option<f64>, momentum: Option<f64>) -> Result<(), Error> {
        self.run.set_sgd(rate, momentum)
    }

    /// Goes to any epoch, exactly as it was or will be. What came after it is forgotten.
    pub fn go_to(&mut self, epoch: usize) {
        if epoch >= self.run.epoch() {
            return self.advance(epoch - self.run.epoch());
        }
        let changes = self.run.changes().iter().filter(|change| change.epoch <= epoch);
        let changes = changes.copied().collect();
        self.checkpoints.retain(|run| run.epoch() <= epoch);
        while self.spacing > 1 && epoch / self.spacing < self.capacity() / 4 {
            self.spacing /= 2;
        }
        let rewound = self.path.rewind(self.run.epoch() - epoch);
        // The traces are run again only once they have become too short to tell much.
        let refills = rewound <= epoch.min(WINDOW / 2);
        let from = if refills { epoch.saturating_sub(WINDOW) } else { epoch };
        let earlier = self.checkpoints.iter().rfind(|run| run.epoch() <= from);
        self.run = earlier.unwrap_or(&self.checkpoints[0]).clone();
        self.run.changes = changes;
        if refills {
            self.path = Trajectory::default();
        }
        loop {
            if refills && self.run.epoch() >= from {
                self.follow_weights();
            }
            if self.run.epoch() >= epoch {
                break;
            }
            self.run.step();
        }
        self.history.forget_from(epoch);
        self.lows.retain(|low| low.epoch < epoch);
        self.peeked = false;
        self.score();
    }

    /// For the paper's method, the epoch with the least squared error on the test rows. For the
    /// default method, the one that it keeps, which the test rows have no part in.
    pub fn best_epoch(&self) -> usize {
        match self.run.settings().method() {
            Method::Paper => self.lows.last().map_or(0, |low| low.epoch),
            Method::Default => self.run.kept_epoch(),
        }
    }

    /// Goes back to the [`best_epoch`](Self::best_epoch).
    pub fn go_to_best(&mut self) {
        self.go_to(self.best_epoch());
        self.peeked = self.run.settings().method() == Method::Paper;
    }

    /// The run as it is now. This costs about as much as a dozen of the paper's epochs.
    pub fn snapshot(&self) -> Snapshot {
        let (run, network) = (&self.run, self.run.preview());
        let oscillation = self.path.oscillation();
        let is_paper = run.settings().method() == Method::Paper;
        let quarter = |curve: Vec<(f64, f64)>, nth: usize| {
            let epochs = run.epoch() * (nth - 1) / 4..=run.epoch() * nth / 4;
            curve.into_iter().filter(move |it| epochs.contains(&(it.0 as usize))).map(|it| it.1)
        };
        let shape = self.probes[1].actual.dim();
        let base_rates = Array2::from_shape_fn(shape, |(_, output)| run.encoded.base_rates[output]);
        let signs = Signs {
            // Adam's random batches keep its weights wandering at any rate.
            oscillation: if is_paper { oscillation } else { 0.0 },
            swing: self.path.swing(),
            says_no: self.says_no,
            epoch: run.epoch(),
            train: mean(quarter(self.history.train(), 4)),
            earlier: mean(quarter(self.history.train(), 3)),
            untrained: self.history.train().first().map_or(f64::NAN, |point| point.1),
            test: quarter(self.history.test(), 4).fold(f64::MAX, f64::min),
            base: mean(self.squared_errors(base_rates.view(), &self.probes[1])),
            best: self.lows.last().copied().unwrap_or_default(),
        };
        Snapshot {
            problem: run.problem().clone(),
            settings: run.settings(),
            epoch: run.epoch(),
            best_epoch: self.best_epoch(),
            is_done: run.is_done(),
            peeked: self.peeked,
            history: self.history.clone(),
            changes: run.changes().to_vec(),
            traces: self.path.restless(TRACED),
            oscillation,
            diagnosis: match !is_paper && run.is_done() {
                true => Diagnosis::Stopped(run.kept_epoch()),
                false => signs.diagnosis(),
            },
            scores: verify(&network, run.problem(), &self.probes[1]),
            network: Arc::new(network),
        }
    }

    fn follow_weights(&mut self) {
        if let Some(weights) = self.run.nets().next() {
            self.path.record(&weights);
        }
    }

    fn score(&mut self) {
        let (encoded, epoch) = (&self.run.encoded, self.run.epoch());
        let schema = &encoded.problem.schema;
        let ensemble = Ensemble::new(encoded.encoder.clone(), self.run.nets().collect());
        let answers = self.probes.each_ref().map(|probe| ensemble.answer(schema, &probe.patterns));
        let [train, test] =
            [0, 1].map(|side| self.squared_errors(answers[side].view(), &self.probes[side]));
        let standard_error = (variance(test.iter().copied()) / test.len() as f64).sqrt();
        let loss = Loss { epoch, train: mean(train), test: mean(test), standard_error };
        let unit = self.unit().powi(2);
        let validation = self.run.validation_error().map(|error| error * unit);
        self.history.record(epoch, [loss.train, loss.test].into_iter().chain(validation));
        self.says_no = says_no(schema, &answers[0], &encoded.base_rates);
        if self.lows.last().is_none_or(|low| loss.test < low.test) {
            if self.lows.len() > 2 * MOST_CHECKPOINTS {
                self.lows = self.lows.iter().copied().step_by(2).collect();
            }
            self.lows.push(loss);
        }
    }

    /// Each row's squared error, as a mean over the outputs.
    fn squared_errors(&self, answers: ArrayView2<f64>, probe: &Probe) -> Vec<f64> {
        let (errors, scales) = (&answers - &probe.actual, &self.run.encoded.encoder.scales);
        let squares = errors.rows().into_iter().map(|errors| {
            mean(
                errors
                    .iter()
                    .zip(scales)
                    .map(|(error, scale)| (error / scale.1 * self.unit()).powi(2)),
            )
        });
        squares.collect()
    }

    /// What errors are measured in: a lone output's own unit, or else the network's, in which
    /// different quantities can be added up.
    fn unit(&self) -> f64 {
        if let [(_, step)] = self.run.encoded.encoder.scales[..] { step } else { 1.0 }
    }

    fn keep_checkpoint(&mut self) {
        self.checkpoints.push(self.run.clone());
        while self.checkpoints.len() > self.capacity() {
            self.spacing *= 2;
            self.checkpoints.retain(|run| run.epoch().is_multiple_of(self.spacing));
        }
    }

    fn capacity(&self) -> usize {
        (CHECKPOINT_BYTES / self.run.bytes()).clamp(2, MOST_CHECKPOINTS)
    }
}

/// Whether an epoch is scored however fast the run goes, so that the curves keep their shape.
fn is_milestone(epoch: usize) -> bool {
    epoch.is_multiple_of((epoch / SCORED_SHARE).next_power_of_two())
}

fn verify(network: &Network, problem: &Problem, probe: &Probe) -> Verification {
    Verification::new(&problem.schema, &[network.answers(problem, &probe.rows)])
}
