//! The bench's job with its series, and what a change of a setting does to them.

use anyhow::Result;

use super::Forecast;
use crate::config::Config;
use crate::forecast::Trial;
use crate::job::forecast::{self, Loaded};
use crate::tui::{Change, Context};
use crate::{Error, Method};

#[derive(Clone)]
pub struct Setup {
    pub spec: forecast::Forecast,
    pub loaded: Loaded,
}

impl Setup {
    /// A trial that has yet to take its first step. Unless the user says otherwise, it has a
    /// back-test if nothing else would be scored and the series are long enough.
    pub fn trial(&self, config: &Config) -> Result<Trial, Error> {
        let trial = self.spec.trial(&self.loaded, config)?;
        let is_long =
            self.loaded.set.series.iter().any(|it| it.values.len() > 2 * trial.problem().horizon());
        if self.spec.backtests.is_some() || self.spec.holdout || !is_long {
            return Ok(trial);
        }
        let tested = forecast::Forecast { backtests: Some(1), ..self.spec.clone() };
        Ok(tested.trial(&self.loaded, config).unwrap_or(trial))
    }
}

impl Forecast {
    /// The job as it is showing, with what was left open filled in.
    pub(super) fn spec(&self, config: &Config) -> forecast::Forecast {
        let spec = self.setup.spec.explicit(config);
        let horizon = self.detail.as_ref().map(|detail| detail.problem().horizon());
        let backtests = self.results(self.method()).map(|it| it.trial.backtests.len());
        forecast::Forecast {
            horizon: spec.horizon.or(horizon),
            backtests: spec.backtests.or(backtests),
            ..spec
        }
    }

    /// Every change is forecast again at once. The picture stays until there is a new one.
    pub(super) fn revise(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        let (old, new) = (&self.setup.spec, change.to(&self.setup.spec)?);
        if new.input != old.input || new.events != old.events {
            let backtests = self.spec(&cx.config).backtests;
            cx.reopen(forecast::Forecast { backtests, ..new });
        } else if new.method.unwrap_or_default() != self.method() {
            self.switch_method();
        } else {
            self.running.cancel();
            self.runs[Method::Paper as usize] = None;
            self.runs[Method::Default as usize].take_if(|_| new.paper == old.paper);
            self.setup.spec = new;
        }
        Ok(())
    }
}
