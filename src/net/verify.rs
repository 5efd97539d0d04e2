//! An account of how good a network is, with the base rate and a linear model beside each score.

use std::ops::Range;

use rayon::prelude::*;

use super::answers::{Answers, known_rows};
use super::confidence::{self, FEW_EVENTS, Intervals, Metric};
use super::{Schema, Task};
use crate::math::{mean, sample};
use crate::score::{Bin, Confusion, Errors, Roc, reliability};

/// A scatter plot keeps this many points.
const SCATTERED: usize = 2000;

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
    /// The share of a number's outcomes that lie in their prediction intervals, or NaN.
    pub coverage: f64,
    /// The 95% confidence intervals of the network's scores.
    pub intervals: Intervals,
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
    /// A 95% interval on a'.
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
    /// The 95% confidence intervals of the network's skill and accuracy.
    pub intervals: Intervals,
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

impl Verification {
    /// Scores the answers of one model, or pools those of several folds.
    #[doc(hidden)]
    pub fn new(schema: &Schema, folds: &[Answers]) -> Self {
        let named =
            schema.targets.iter().flat_map(|t| t.outputs().into_iter().map(|n| (n, t.task())));
        let score = |(output, (name, task))| OutputScores {
            name,
            errors: GUESSES.map(|&guess| errors(folds, guess, output)),
            coverage: confidence::coverage(folds, output).value,
            intervals: Intervals::new(),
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
                    .then(|| GUESSES.map(|&guess| confidence::accuracy(folds, &span, guess).value)),
                intervals: Intervals::new(),
                outputs: span,
            }
        });
        let targets = targets.collect();
        Self { rows: folds.iter().map(|fold| fold.actual.nrows()).sum(), outputs, targets }
    }

    /// The same with a 95% interval on each of the network's scores, which takes a few milliseconds.
    pub(crate) fn with_intervals(schema: &Schema, folds: &[Answers], seed: u64) -> Self {
        let mut scores = Self::new(schema, folds);
        let means: Vec<f64> =
            scores.outputs.iter().map(|it| it.errors.network.mean_outcome()).collect();
        scores.outputs.par_iter_mut().enumerate().for_each(|(at, output)| {
            output.intervals = confidence::of_errors(folds, at, means[at]);
            if let Detail::Detection(detection) = &mut output.detail {
                detection.interval = confidence::of_area(folds, at, &detection.roc, seed);
                output.intervals.extend(confidence::of_detection(folds, at, &detection.roc));
            }
        });
        for TargetScores { outputs, accuracy, intervals, .. } in &mut scores.targets {
            let right = accuracy
                .and_then(|_| confidence::accuracy(folds, outputs, GUESSES.network).share());
            let skill = confidence::skill(folds, outputs.clone(), &means[outputs.clone()]);
            *intervals = confidence::present([(Metric::Skill, skill), (Metric::Accuracy, right)]);
        }
        scores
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

/// (predicted, actual) for each row in which the outcome is known.
fn pairs(folds: &[Answers], guess: Guess, output: usize) -> impl Iterator<Item = (f64, f64)> {
    known_rows(folds, output)
        .map(move |(fold, row)| (guess(fold, [row, output]), fold.actual[[row, output]]))
}

fn scatter(folds: &[Answers], output: usize) -> Vec<(f64, f64)> {
    let all: Vec<_> = pairs(folds, GUESSES.network, output).collect();
    let places: Vec<usize> = (0..all.len()).collect();
    sample(&places, SCATTERED).into_iter().map(|at| all[at]).collect()
}

fn errors(folds: &[Answers], guess: Guess, output: usize) -> Errors {
    let weights = known_rows(folds, output).map(|(fold, row)| fold.weights[row]);
    Errors::weighted(
        pairs(folds, guess, output).zip(weights).map(|((said, was), weight)| (said, was, weight)),
    )
}
