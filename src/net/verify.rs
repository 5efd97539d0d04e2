//! An account of how good a network is, with the base rate and a linear model beside each score.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::{Schema, Task};
use crate::math::{mean, sample};
use crate::score::{Bin, Confusion, Errors, Roc, reliability};

/// With fewer events or non-events than this, scores are mostly chance.
pub const FEW_EVENTS: usize = 10;
/// A scatter plot keeps this many points.
const SCATTERED: usize = 2000;

/// What a model and its yardsticks say about some rows. Each array has a column for each output.
#[derive(Clone, Debug)]
pub struct Answers {
    /// The network's predictions.
    pub network: Array2<f64>,
    /// The linear model's.
    pub linear: Array2<f64>,
    /// The outcomes, NaN where unknown.
    pub actual: Array2<f64>,
    /// The mean outcomes in training.
    pub base_rates: Vec<f64>,
    /// The model's thresholds.
    pub thresholds: Vec<f64>,
}

/// One measure, taken of the network and of its two yardsticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Compared<T> {
    /// Of the network.
    pub network: T,
    /// Of logistic or ridge regression on the same rows.
    pub linear: T,
    /// Of always predicting the mean outcome in training.
    pub base: T,
}

/// Scores for every output and target.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The number of rows that were scored.
    pub rows: usize,
    /// For each output.
    pub outputs: Vec<OutputScores>,
    /// For each target.
    pub targets: Vec<TargetScores>,
}

/// The scores of one event, class or number.
#[derive(Clone, Debug)]
pub struct OutputScores {
    /// The output's name.
    pub name: String,
    /// Distances from the outcomes.
    pub errors: Compared<Errors>,
    /// What depends on the kind of output.
    pub detail: Detail,
}

/// The scores that only one kind of output has.
#[derive(Clone, Debug)]
pub enum Detail {
    /// Of a probability.
    Detection(Box<Detection>),
    /// Of a number: a sample of (predicted, actual) pairs.
    Pairs(Vec<(f64, f64)>),
}

/// How well a probability tells events from non-events.
#[derive(Clone, Debug)]
pub struct Detection {
    /// The network's curve.
    pub roc: Roc,
    /// The linear model's.
    pub linear: Roc,
    /// A 95% interval on a', once [`Verification::with_intervals`] has been called.
    pub interval: Option<(f64, f64)>,
    /// The reliability diagram.
    pub reliability: Vec<Bin>,
    /// The model's threshold; over several folds, their mean.
    pub threshold: f64,
    /// The table at the threshold; over several folds, each at its own.
    pub confusion: Confusion,
}

/// The scores of one target as a whole.
#[derive(Clone, Debug)]
pub struct TargetScores {
    /// The target's name.
    pub name: String,
    /// Its kind.
    pub task: Task,
    /// Its places in [`Verification::outputs`].
    pub outputs: Range<usize>,
    /// Brier skill, or R².
    pub skill: Compared<f64>,
    /// For a class, the share of rows in which the likeliest class was right.
    pub accuracy: Option<Compared<f64>>,
}

impl<T> Compared<T> {
    /// Another measure, worked out from this one.
    pub fn map<U>(&self, measure: impl Fn(&T) -> U) -> Compared<U> {
        let Self { network, linear, base } = self;
        Compared { network: measure(network), linear: measure(linear), base: measure(base) }
    }
}

/// How each of the three predicts an output in a row.
type Guess = fn(&Answers, [usize; 2]) -> f64;
const GUESSES: Compared<Guess> = Compared {
    network: |answers, at| answers.network[at],
    linear: |answers, at| answers.linear[at],
    base: |answers, [_, output]| answers.base_rates[output],
};

impl Answers {
    /// The answers for some of the rows.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            network: self.network.select(Axis(0), rows),
            linear: self.linear.select(Axis(0), rows),
            actual: self.actual.select(Axis(0), rows),
            base_rates: self.base_rates.clone(),
            thresholds: self.thresholds.clone(),
        }
    }
}

impl Verification {
    /// Scores the answers of one model, or pools those of several folds.
    pub fn new(schema: &Schema, folds: &[Answers]) -> Self {
        let named =
            schema.targets.iter().flat_map(|t| t.outputs().into_iter().map(|n| (n, t.task())));
        let score = |(output, (name, task))| OutputScores {
            name,
            errors: GUESSES.map(|&guess| Errors::new(pairs(folds, guess, output))),
            detail: match task {
                Task::Number => Detail::Pairs(scatter(folds, output)),
                _ => Detail::Detection(Box::new(Detection::new(folds, output))),
            },
        };
        let outputs: Vec<OutputScores> = named.enumerate().map(score).collect();
        let targets = schema.spans().map(|(target, span)| {
            let own = || outputs[span.clone()].iter().map(|scores| scores.errors);
            TargetScores {
                name: target.name.clone(),
                task: target.task(),
                skill: Compared {
                    network: Errors::joint_skill(own().map(|errors| errors.network)),
                    linear: Errors::joint_skill(own().map(|errors| errors.linear)),
                    base: Errors::joint_skill(own().map(|errors| errors.base)),
                },
                accuracy: (target.task() == Task::Class)
                    .then(|| GUESSES.map(|&guess| accuracy(folds, guess, &span))),
                outputs: span,
            }
        });
        let targets = targets.collect();
        Self { rows: folds.iter().map(|fold| fold.actual.nrows()).sum(), outputs, targets }
    }

    /// Adds a bootstrap interval to each a', which takes a few milliseconds each.
    pub fn with_intervals(mut self, seed: u64) -> Self {
        self.outputs.par_iter_mut().for_each(|output| {
            if let Detail::Detection(detection) = &mut output.detail {
                detection.interval = detection.roc.interval(seed);
            }
        });
        self
    }

    /// The network's mean skill over the targets. Events that are too rare to validate are left out,
    /// unless there is nothing else.
    pub fn skill(&self) -> f64 {
        let is_telling = |target: &&TargetScores| {
            let detection = self.outputs[target.outputs.start].detection();
            target.task != Task::Event || detection.is_some_and(|d| d.caution().is_none())
        };
        let any = self.targets.iter().any(|target| is_telling(&target));
        let counted = self.targets.iter().filter(|target| !any || is_telling(target));
        mean(counted.map(|target| target.skill.network))
    }
}

impl OutputScores {
    /// The scores of a probability; nothing for a number.
    pub fn detection(&self) -> Option<&Detection> {
        if let Detail::Detection(detection) = &self.detail { Some(detection) } else { None }
    }
}

impl Detection {
    fn new(folds: &[Answers], output: usize) -> Self {
        let forecasts = |folds, guess| pairs(folds, guess, output).map(|(p, y)| (p, y == 1.0));
        let roc = Roc::new(forecasts(folds, GUESSES.network));
        let tables = folds.chunks(1).map(|fold| {
            let threshold = fold[0].thresholds[output];
            let said = |(p, happened)| (f64::from(p >= threshold), happened);
            Roc::new(forecasts(fold, GUESSES.network).map(said)).at(1.0)
        });
        Self {
            confusion: tables.fold(Confusion::default(), |sum, table| sum + table),
            threshold: mean(folds.iter().map(|fold| fold.thresholds[output])),
            linear: Roc::new(forecasts(folds, GUESSES.linear)),
            reliability: reliability(forecasts(folds, GUESSES.network)),
            interval: None,
            roc,
        }
    }

    /// Why its scores are undefined or not to be trusted, if they are: `only 3 events`.
    pub fn caution(&self) -> Option<String> {
        let counts = [(self.roc.events(), "event"), (self.roc.non_events(), "non-event")];
        match counts.into_iter().min()? {
            (0, noun) => Some(format!("no {noun}s")),
            (1, noun) => Some(format!("only 1 {noun}")),
            (count, noun) => (count < FEW_EVENTS).then(|| format!("only {count} {noun}s")),
        }
    }
}

/// The place of the greatest of some probabilities; the first, if several tie.
pub fn likeliest(probabilities: impl IntoIterator<Item = f64>) -> usize {
    let better = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    probabilities.into_iter().enumerate().reduce(better).map_or(0, |best| best.0)
}

/// (predicted, actual) for each row in which the outcome is known.
fn pairs(folds: &[Answers], guess: Guess, output: usize) -> impl Iterator<Item = (f64, f64)> {
    folds.iter().flat_map(move |fold| {
        let data = fold.actual.column(output).into_iter().enumerate().filter(|(_, y)| !y.is_nan());
        data.map(move |(row, &actual)| (guess(fold, [row, output]), actual))
    })
}

fn scatter(folds: &[Answers], output: usize) -> Vec<(f64, f64)> {
    let all: Vec<_> = pairs(folds, GUESSES.network, output).collect();
    let places: Vec<usize> = (0..all.len()).collect();
    sample(&places, SCATTERED).into_iter().map(|at| all[at]).collect()
}

fn accuracy(folds: &[Answers], guess: Guess, classes: &Range<usize>) -> f64 {
    mean(folds.iter().flat_map(|fold| {
        let is_right = move |(row, actual): (usize, ArrayView1<f64>)| {
            actual
                [classes.start + likeliest(classes.clone().map(|class| guess(fold, [row, class])))]
        };
        fold.actual.rows().into_iter().enumerate().map(is_right)
    }))
}
