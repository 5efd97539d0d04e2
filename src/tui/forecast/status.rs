//! The words above and below the panes.

use super::{Detail, Forecast, ForecastView};
use crate::config::{Action, Config};
use crate::report::forecast::words;
use crate::report::{Ink, text};

impl Forecast {
    pub(super) fn state(&self) -> String {
        let mut parts = vec![self.method().to_string()];
        if self.running.is_running() {
            parts.push(format!("working {}%", self.running.percent()));
        }
        let (playback, all) = match self.view {
            ForecastView::Learn => (&self.learning, self.history()),
            _ => (&self.firings, self.extent()),
        };
        if self.view.is_animated() && all > 0 {
            parts.push(format!("step {}/{all}", playback.steps(all)));
            parts.extend(playback.pace.is_playing.then(|| playback.pace.to_string()));
        }
        parts.join("  ")
    }

    pub(super) fn sentence(&self, config: &Config) -> (String, Ink) {
        let Some(detail) = &self.detail else {
            let series = text::count(self.setup.loaded.set.series.len(), "series");
            return (format!("Forecasting {series}."), Ink::Plain);
        };
        let (trial, key) = (&detail.results.trial, |action| config.keys.label(action));
        let sentence = match (self.view, words::verdict(trial)) {
            (ForecastView::Forecast | ForecastView::Nodes, _) => return self.narration(detail),
            (ForecastView::Learn, _) => match self.learned(detail) {
                Some(learned) if learned.steps < self.history() => learned.sentence(),
                Some(_) => format!(
                    "All is learned, and so are the connections over longer gaps, up to degree {}. Press {} to see the nodes fire.",
                    detail.problem().params().paper.degree,
                    key(Action::NextView)
                ),
                None => String::new(),
            },
            _ if self.list.is_searching => "Type part of a series' name.".into(),
            (ForecastView::Plan, _) => {
                words::what_if(trial, Some(detail.series)).unwrap_or_else(|| {
                    let what_if = format!("Press {} to try another value of an input. ", key(Action::Change));
                    let what_if = if self.setup.loaded.set.inputs.is_empty() { "" } else { &what_if };
                    format!("{what_if}The settings ({}) have known inputs, holidays, quantiles and totals.", key(Action::Settings))
                })
            }
            (_, Some(verdict)) if trial.problem().hidden() > 0 => {
                format!("On the hidden steps: {verdict}")
            }
            (_, Some(verdict)) => format!("In back-tests: {verdict}"),
            (_, None) => format!(
                "Nothing is scored. Press {} to hide the end or to add a back-test.",
                key(Action::Settings)
            ),
        };
        let has_notes = self.view == ForecastView::Series
            && self.run(self.method()).is_some_and(|run| !run.notices.is_empty());
        (sentence + if has_notes { " Scores has notes on the input." } else { "" }, Ink::Plain)
    }

    /// What the selected step is, and why.
    fn narration(&self, detail: &Detail) -> (String, Ink) {
        if detail.forecast().is_empty() {
            return (
                "This series has no value before the hidden steps, so it has no forecast.".into(),
                Ink::Bad,
            );
        }
        if let Some(notice) = self.run(self.method()).and_then(|run| run.notices.first())
            && self.is_untouched
            && self.view == ForecastView::Forecast
        {
            return (format!("{} Scores lists every note.", notice.worded(|_| None)), Ink::Accent);
        }
        let Some(firing) = self.firing(detail) else {
            return (words::problem(detail.problem()), Ink::Plain);
        };
        let (problem, step) = (detail.problem(), firing.prediction.step);
        let when = words::step(problem.history(detail.series).timeline, step);
        let actual = Some(problem.actual(detail.series, step)).filter(|actual| actual.is_finite());
        let actual = actual.map(|actual| {
            format!(" The actual value was {}.", words::Units::of(firing).plain(actual))
        });
        let tone = if firing.remedy.is_some() { Ink::Accent } else { Ink::Plain };
        (
            format!(
                "{when}: {}{}",
                words::firing(detail.trace.method, firing),
                actual.unwrap_or_default()
            ),
            tone,
        )
    }
}
