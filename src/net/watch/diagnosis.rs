//! A name for what a run is doing.

use std::fmt;

use ndarray::{Array2, Axis};

use crate::net::{Schema, Task};

/// On the flares, the median at epoch 100 is 0.17 at the paper's rate and 0.77 at a rate of 0.5.
const OSCILLATING: f64 = 0.45;
/// Weights that move by less than this share of their size in an epoch look flat on a chart.
const VISIBLE_SWING: f64 = 0.005;
/// A rise in test error that costs less skill than this is of no consequence, however sure it is.
const NOTABLE_SKILL: f64 = 0.01;
/// So many epochs after the best, a rise in test error is taken to be lasting, however small.
const PATIENCE: usize = 20;
/// While the training error falls to this share of what it was, swinging weights do no harm.
const BRISK: f64 = 0.85;
/// A training error that keeps more than this share of what it was looks flat on a chart.
const FLAT: f64 = 0.999;
/// A network whose every output is below this, and far below the base rate, never says yes.
const SILENT: f64 = 0.01;

/// What a run is doing. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// It has not begun.
    Untrained,
    /// The training error is falling.
    Converging,
    /// The training error is no lower than it was a while ago.
    Stalled,
    /// The weights go back and forth, and the training error gains little by it.
    Oscillating,
    /// Since this epoch, the test error has risen while the training error fell.
    Overfitting(usize),
    /// The paper's "Just-Say-No" network: every output is stuck near zero.
    JustSayingNo,
    /// The default method has stopped, and keeps this epoch.
    Stopped(usize),
}

/// The mean squared error at one epoch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Loss {
    pub epoch: usize,
    pub train: f64,
    pub test: f64,
    /// The standard error of `test`, from its spread over the rows.
    pub standard_error: f64,
}

/// What a diagnosis goes on. The errors jitter from epoch to epoch, so they are judged over the
/// latest quarter of the run.
pub(super) struct Signs {
    pub oscillation: f64,
    /// How far the weights move in an epoch, as a share of their size.
    pub swing: f64,
    pub says_no: bool,
    pub epoch: usize,
    /// At the least test error.
    pub best: Loss,
    /// The mean training error in the latest quarter, and in the one before.
    pub train: f64,
    pub earlier: f64,
    /// The training error before any learning.
    pub untrained: f64,
    /// The least test error in the latest quarter.
    pub test: f64,
    /// The test error of always saying the base rate.
    pub base: f64,
}

impl Signs {
    /// The gravest thing that they show.
    pub fn diagnosis(&self) -> Diagnosis {
        let (best, rise) = (self.best, self.test - self.best.test);
        // Breiman's one-standard-error rule: a smaller rise may be luck, unless it lasts.
        let is_sure = rise > best.standard_error || self.epoch >= best.epoch + PATIENCE;
        let swings = self.oscillation > OSCILLATING && self.swing > VISIBLE_SWING;
        if self.epoch == 0 {
            Diagnosis::Untrained
        } else if self.says_no {
            Diagnosis::JustSayingNo
        } else if swings && self.train > BRISK * self.earlier {
            Diagnosis::Oscillating
        } else if is_sure && rise > NOTABLE_SKILL * self.base && self.train < best.train {
            Diagnosis::Overfitting(best.epoch)
        } else if self.train < (FLAT * self.earlier).min(self.untrained) {
            Diagnosis::Converging
        } else {
            Diagnosis::Stalled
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
            Self::Converging => write!(f, "Converging: the training error is falling."),
            Self::Stalled => write!(f, "Stalled: the training error has stopped falling."),
            Self::Oscillating => write!(f, "Oscillating: the weights swing to and fro."),
            Self::Overfitting(since) => {
                write!(
                    f,
                    "Overfitting: since epoch {since}, training error has fallen and test error has risen."
                )
            }
            Self::JustSayingNo => write!(f, "Just saying no: every output is near zero."),
            Self::Stopped(kept) => {
                write!(f, "Done: validation error was least at epoch {kept}, which is kept.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swinging_weights_are_a_fault_only_once_the_error_gains_little() {
        let signs = |train| Signs {
            oscillation: 0.7,
            swing: 0.01,
            says_no: false,
            epoch: 200,
            best: Loss { epoch: 170, train: 0.003, test: 0.004, standard_error: 0.002 },
            train,
            earlier: 0.006,
            untrained: 0.25,
            test: 0.004,
            base: 0.25,
        };
        assert_eq!(signs(0.003).diagnosis(), Diagnosis::Converging);
        assert_eq!(signs(0.0058).diagnosis(), Diagnosis::Oscillating);
    }
}
