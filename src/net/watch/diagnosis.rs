//! A name for what a run is doing.

use std::fmt;

use ndarray::{Array2, Axis};

use crate::net::{Schema, Task};

/// On the flares, the median at epoch 100 is 0.17 at the paper's rate and 0.77 at a rate of 0.5.
const OSCILLATING: f64 = 0.45;
/// Test error this far above its least is more than a wobble.
const MEMORISING: f64 = 1.03;
/// A network whose every output is below this, and far below the base rate, never says yes.
const SILENT: f64 = 0.01;

/// What a run is doing. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// It has not begun.
    Untrained,
    /// All is well.
    Converging,
    /// The weights go back and forth.
    Oscillating,
    /// The error on other rows has risen since this epoch.
    Memorising(usize),
    /// The paper's "Just-Say-No" network: every output is stuck near zero.
    JustSayingNo,
    /// The default method has stopped, and keeps this epoch.
    Stopped(usize),
}

/// What a diagnosis goes on.
pub(super) struct Signs {
    pub epoch: usize,
    pub oscillation: f64,
    pub says_no: bool,
    /// The test loss now, and the epoch and the loss at its least.
    pub loss: f64,
    pub best: (usize, f64),
}

impl Signs {
    /// The gravest thing that they show.
    pub fn diagnosis(&self) -> Diagnosis {
        if self.epoch == 0 {
            Diagnosis::Untrained
        } else if self.says_no {
            Diagnosis::JustSayingNo
        } else if self.oscillation > OSCILLATING {
            Diagnosis::Oscillating
        } else if self.loss > MEMORISING * self.best.1 && self.best.0 > 0 {
            Diagnosis::Memorising(self.best.0)
        } else {
            Diagnosis::Converging
        }
    }
}

/// Whether these answers are about events, and say no to all of them in every row.
pub fn says_no(schema: &Schema, answers: &Array2<f64>, base_rates: &[f64]) -> bool {
    let highest = answers.fold_axis(Axis(0), 0.0, |high, &answer| answer.max(*high));
    schema.targets.iter().all(|target| target.task() == Task::Event)
        && highest.iter().all(|&high| high < SILENT)
        && highest.sum() < 0.5 * base_rates.iter().sum::<f64>()
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Untrained => write!(f, "Untrained: the weights are random."),
            Self::Converging => write!(f, "Converging: the weights are moving steadily one way."),
            Self::Oscillating => write!(f, "Oscillating: the weights swing to and fro."),
            Self::Memorising(since) => {
                write!(f, "Memorising: squared test error has risen since epoch {since}.")
            }
            Self::JustSayingNo => write!(f, "Just saying no: every output is near zero."),
            Self::Stopped(kept) => {
                write!(f, "Done: held-out error was least at epoch {kept}, which is kept.")
            }
        }
    }
}
