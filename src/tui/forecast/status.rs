//! The words above and below the panes.

use super::{Detail, Forecast, ForecastView};
use crate::Method;
use crate::config::{Action, Config};
use crate::forecast::Clustering;
use crate::report::forecast::words;
use crate::report::{Ink, text};

impl Forecast {
    pub(super) fn state(&self, config: &Config) -> String {
        let paper = self.setup.spec.paper(config);
        let mut parts = vec![match (self.method(), paper.clustering) {
            (Method::Default, _) => "default".into(),
            (Method::Paper, Clustering::Raw) => format!("paper  raw  degree {}", paper.degree),
            (Method::Paper, _) => {
                format!("paper  {} nodes  degree {}", paper.clusters, paper.degree)
            }
        }];
        if self.running.is_running() {
            parts.push(format!("working {}%", self.running.percent()));
        }
        if self.view.is_animated() && self.detail.is_some() {
            parts.extend([
                format!("step {}/{}", self.fired(), self.extent()),
                self.pace.to_string(),
            ]);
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
            (ForecastView::Trace | ForecastView::Nodes, _) => return self.narration(detail),
            _ if self.list.is_searching => "Type part of a series' name.".into(),
            (ForecastView::Plan, _) => {
                words::what_if(trial, Some(detail.series)).unwrap_or_else(|| {
                    format!(
                        "Press {} to set known inputs, holidays, quantiles and totals.",
                        key(Action::Settings)
                    )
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

    /// What the animation is showing. While it plays its first steps, that is the first notice.
    fn narration(&self, detail: &Detail) -> (String, Ink) {
        /// The firings that play while a notice is read.
        const NOTICE_FIRINGS: usize = 12;
        if detail.forecast().is_empty() {
            return (
                "This series has no value before the hidden steps, so it has no forecast.".into(),
                Ink::Bad,
            );
        }
        if let Some(notice) = self.run(self.method()).and_then(|run| run.notices.first())
            && self.pace.is_playing
            && self.fired() <= NOTICE_FIRINGS
        {
            return (format!("{} Scores lists every note.", notice.worded(|_| None)), Ink::Accent);
        }
        let Some(firing) = self.firing(detail) else {
            return (words::problem(detail.problem()), Ink::Plain);
        };
        let (problem, step) = (detail.problem(), firing.prediction.step);
        let when = words::step(problem.history(detail.series).timeline, step);
        let actual = Some(problem.actual(detail.series, step)).filter(|actual| actual.is_finite());
        let actual =
            actual.map(|actual| format!(" It was {}.", words::Units::of(firing).plain(actual)));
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
