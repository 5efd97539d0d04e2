//! The words above and below the panes.

use super::{Detail, Forecast, Place, View};
use crate::Method;
use crate::config::{Action, Config};
use crate::forecast::Clustering;
use crate::report::forecast::words;
use crate::report::{Ink, text};

impl Forecast {
    pub(super) fn state(&self, config: &Config) -> String {
        let paper = self.setup.spec.params(config).paper;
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
        if self.view == View::Trace {
            let extent = self.extent();
            let step = self.place.firings(extent).zip(extent.firings);
            parts.extend(step.map(|((fired, _), all)| format!("step {fired}/{all}")));
            parts.push(self.pace.to_string());
        }
        parts.join("  ")
    }

    pub(super) fn sentence(&self, config: &Config) -> (String, Ink) {
        let Some(detail) = &self.detail else {
            let series = text::count(self.setup.loaded.set.series.len(), "series");
            return (format!("Finding the level, trend and season of {series}."), Ink::Plain);
        };
        if self.view == View::Trace {
            return self.narration(detail);
        }
        let notices = self.run(self.method()).map_or(0, |run| run.notices.len());
        let sentence = match self.trial(self.method()).map(|trial| words::verdict(trial)) {
            _ if self.list.is_searching => "Type part of a series' name.".into(),
            Some(Some(verdict)) if self.setup.spec.holdout => {
                format!("On the hidden steps: {verdict}")
            }
            Some(Some(verdict)) => format!("In back-tests: {verdict}"),
            Some(None) => unscored(config),
            None => words::problem(detail.problem()),
        };
        let has_notes = notices > 0 && self.view == View::Series;
        (sentence + if has_notes { " Scores has notes on the input." } else { "" }, Ink::Plain)
    }

    /// What the animation is showing.
    fn narration(&self, detail: &Detail) -> (String, Ink) {
        let history = detail.problem().history(detail.series);
        if detail.is_learned && detail.forecast.is_empty() {
            return (
                "This series has no value before the hidden steps, so it has no forecast.".into(),
                Ink::Bad,
            );
        }
        if let Some(notice) = self.run(self.method()).and_then(|run| run.notices.first())
            && matches!(self.place.within(self.extent()), Place::Learning(_))
        {
            return (format!("{notice} Scores lists every note."), Ink::Accent);
        }
        let Some((step, firing)) = self.firing(detail) else {
            let sentence = match self.place.firings(self.extent()) {
                Some(_) => words::problem(detail.problem()),
                None => format!(
                    "Learning: the network forecasts the past of {}, and strengthens the connections to the nodes that really fired.",
                    text::count(detail.problem().count(), "series")
                ),
            };
            return (sentence, Ink::Plain);
        };
        let when = words::step(history.timeline, history.values.len() + step);
        let actual =
            detail.problem().actuals(detail.series).get(step).filter(|actual| actual.is_finite());
        let actual =
            actual.map(|&actual| format!(" It was {}.", words::Units::of(firing).plain(actual)));
        let tone = if firing.remedy.is_some() { Ink::Accent } else { Ink::Plain };
        (
            format!(
                "{when}: {}{}",
                words::firing(detail.method, firing),
                actual.unwrap_or_default()
            ),
            tone,
        )
    }
}

/// What to do when there are no scores.
pub(super) fn unscored(config: &Config) -> String {
    let key = config.keys.label(Action::Settings);
    format!("Nothing is scored. Press {key} to hide the end or to add a back-test.")
}
