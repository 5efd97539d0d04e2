//! What a forecast is made from, and the command that would make it again.

use std::sync::Arc;

use crate::Error;
use crate::Method;
use crate::data::series::{Events, SeriesSet};
use crate::data::{Example, Source};
use crate::forecast::{Clustering, Problem, Settings, Trial};
use crate::report::forecast::words;
use crate::report::text;

#[derive(Clone)]
pub struct Setup {
    /// The file as the user named it, and then the options that it was read with.
    pub input: Vec<String>,
    pub set: Arc<SeriesSet>,
    /// The user's events, with the name of their file.
    pub events: Option<(String, Arc<Events>)>,
    pub horizon: Option<usize>,
    pub period: Option<usize>,
    pub holdout: bool,
    /// By default there is one if nothing else would be scored and the series are long enough.
    pub backtests: Option<usize>,
    pub settings: Settings,
}

impl Setup {
    /// The example is there to be watched, so its end is hidden. A user's file is to be forecast.
    pub fn new(source: &Source, set: SeriesSet, settings: Settings) -> Self {
        Self {
            input: vec![source.name().into()],
            set: Arc::new(set),
            events: None,
            horizon: None,
            period: None,
            holdout: source.example() == Some(Example::Ridership),
            backtests: None,
            settings,
        }
    }

    /// A trial that has yet to take its first step.
    pub fn trial(&self) -> Result<Trial, Error> {
        let mut problem = Problem::new(self.set.clone(), self.horizon, self.period)?;
        if let Some((_, events)) = &self.events {
            problem = problem.with_events(events.clone());
        }
        if self.holdout {
            problem = problem.hiding(problem.horizon())?;
        }
        let is_long =
            self.set.series.iter().any(|series| series.values.len() > 2 * problem.horizon());
        let usual =
            usize::from(!self.holdout && is_long && problem.hiding(problem.horizon()).is_ok());
        Trial::new(problem, self.settings, self.backtests.unwrap_or(usual))
    }

    /// The command that makes the report of `trial`.
    pub(super) fn command(&self, trial: &Trial) -> String {
        let Settings { method, seed, paper } = trial.settings();
        let mut options = vec![format!("horizon={}", trial.forecast.problem().horizon())];
        options.extend(self.period.map(|period| format!("period={period}")));
        options.extend(self.holdout.then(|| "holdout".into()));
        options.extend(
            (!trial.backtests.is_empty()).then(|| format!("backtest={}", trial.backtests.len())),
        );
        if method == Method::Default {
            options.extend(self.events.iter().map(|(file, _)| format!("events={file}")));
            options.push(format!("seed={seed}"));
        } else {
            options.extend([
                "method=paper".into(),
                format!("clustering={}", words::clustering(paper.clustering)),
                format!("learning={}", words::learning(paper.learning)),
                format!("degree={}", paper.degree),
                format!("inhibition={}", paper.inhibition),
                format!("pooled={}", paper.pooled),
            ]);
            options.extend(
                (paper.clustering != Clustering::Raw)
                    .then(|| format!("clusters={}", paper.clusters)),
            );
        }
        let options = options
            .into_iter()
            .chain(["report=report.html".into()])
            .map(|option| format!("--{option}"));
        text::command(["forecast".into()].into_iter().chain(self.input.clone()).chain(options))
    }
}
