//! The words that follow a run as it learns.

use super::Train;
use crate::Method;
use crate::config::{Action, Config};
use crate::flare::example::published;
use crate::net::{Diagnosis, Snapshot};
use crate::report::{Ink, text};
use crate::tui::{Bench, Status};

/// For this many epochs, the sentence tells of the rows and columns that were left out.
const NOTICE_EPOCHS: usize = 30;

impl Train {
    pub(super) fn progress(&self) -> String {
        let (snapshot, settings) = (&self.trainer.state.snapshot, self.trainer.settings());
        let (inputs, hidden, outputs) = snapshot.network.nets()[0].shape();
        let momentum = settings.momentum().map(|it| format!("  momentum {it}")).unwrap_or_default();
        let pace = if self.trainer.has_ended() { "done".into() } else { self.pace.to_string() };
        let (method, rate, epoch) =
            (settings.method(), settings.rate(), text::fixed(snapshot.epoch as f64, 0));
        if self.part().is_some() {
            return format!("{method}, epoch {epoch}");
        }
        format!(
            "{method} {inputs}-{hidden}-{outputs}  rate {rate}{momentum}  epoch {epoch}  {pace}"
        )
    }

    /// What is happening, and what to do about it.
    pub(super) fn commentary(&self, config: &Config) -> Status {
        if let Some(sentence) = self.invitation(config) {
            return Status { sentence, ..Status::default() };
        }
        let (snapshot, key) = (&self.trainer.state.snapshot, |action| config.keys.label(action));
        let is_paper = snapshot.settings.method() == Method::Paper;
        let (tone, advice) = match snapshot.diagnosis {
            _ if is_paper && self.is_sorted() => {
                let method = key(Action::Method);
                (
                    Ink::Accent,
                    format!(
                        "Rows sorted by outcome defeat this method: shuffle them, or press {method}."
                    ),
                )
            }
            Diagnosis::Oscillating => {
                (Ink::Bad, format!("Press {} to lower the rate.", key(Action::RateDown)))
            }
            Diagnosis::JustSayingNo => (
                Ink::Bad,
                format!(
                    "Press {} to lower the rate, then {} to restart.",
                    key(Action::RateDown),
                    key(Action::Restart)
                ),
            ),
            Diagnosis::Overfitting(_) if is_paper => {
                (Ink::Accent, format!("Press {} to go back to the best epoch.", key(Action::Best)))
            }
            Diagnosis::Overfitting(_) => {
                (Ink::Plain, "It will stop, and keep its best epoch.".into())
            }
            Diagnosis::Stopped(_) => {
                let (skill, save) = (text::fixed(snapshot.scores.skill(), 3), key(Action::Export));
                (Ink::Good, format!("Test skill is {skill}. Press {save} to save the model."))
            }
            _ if snapshot.problem.repeats_training => {
                (Ink::Plain, format!("Scored on {}.", snapshot.problem.held_out))
            }
            _ if snapshot.peeked => {
                (Ink::Plain, "The test rows chose this epoch, so they flatter it.".into())
            }
            _ if snapshot.epoch < NOTICE_EPOCHS && !self.notices.is_empty() => {
                (Ink::Plain, crate::tui::notice::paragraph(&self.notices))
            }
            _ if is_paper
                && !self.pace.is_playing
                && snapshot.epoch == snapshot.settings.epochs() =>
            {
                (
                    Ink::Plain,
                    format!("That is the usual end of this run; {} plays on.", key(Action::Play)),
                )
            }
            _ if snapshot.problem.splits.len() > 1 => {
                let (rows, folds) =
                    (text::count(snapshot.scores.rows, "row"), snapshot.problem.splits.len());
                (
                    Ink::Plain,
                    format!(
                        "Tested on {rows}, the first of {folds} folds. Verify scores them all."
                    ),
                )
            }
            _ => (Ink::Plain, format!("Tested on {}.", snapshot.problem.held_out)),
        };
        let advice =
            self.comparison().filter(|_| matches!(tone, Ink::Plain | Ink::Good)).unwrap_or(advice);
        Status { sentence: format!("{} {advice}", snapshot.diagnosis), tone, ..Status::default() }
    }

    /// Whether the training rows come one outcome after another, as a table of classes often does.
    fn is_sorted(&self) -> bool {
        /// Fewer rows may be in order by chance.
        const FEWEST: usize = 20;
        let run = &self.trainer.state.run;
        let (rows, outcomes) = (&run.split().train, &run.problem().data.outcomes);
        let mut changes =
            rows.array_windows().filter(|&&[a, b]| outcomes.row(a) != outcomes.row(b));
        rows.len() >= FEWEST && changes.nth(outcomes.ncols()).is_none()
    }

    fn comparison(&self) -> Option<String> {
        let skill = |snapshot: &Snapshot| text::fixed(snapshot.scores.skill(), 3);
        let (own, rival) = (&self.trainer.state.snapshot, &self.rival.as_ref()?.state.snapshot);
        let (method, epoch) = (rival.settings.method(), rival.network.made().epochs);
        Some(format!(
            "Test skill {}, against {} for the {method} method at epoch {epoch}.",
            skill(own),
            skill(rival)
        ))
    }

    /// When the paper's run has paused at its end, how it did beside the expert system THEO.
    fn invitation(&self, config: &Config) -> Option<String> {
        let snapshot = &self.trainer.state.snapshot;
        let has_arrived = !self.pace.is_playing && snapshot.epoch == snapshot.settings.epochs();
        let scores =
            snapshot.scores.outputs.first().filter(|_| has_arrived && self.offers_oscillation())?;
        let (area, (_, theo)) = (
            scores.detection()?.roc.area()?,
            *published(&snapshot.problem.name, &scores.name).first()?,
        );
        Some(format!(
            "After {} epochs, a' for {} flares is {area:.2}; the expert system THEO had {theo:.2}. Press {} to see the weights oscillate at a higher rate, as in the paper.",
            snapshot.epoch,
            scores.name,
            config.keys.label(Action::Learn)
        ))
    }
}
