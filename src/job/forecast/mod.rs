//! `forecast`: the next steps of many series.

mod options;

use std::sync::Arc;

use anyhow::Result;

pub use self::options::{Forecast, Input};
use self::options::{Gaps, Paper};
use super::{Common, Content, Env, Form, Format, Options, Outcome, Spec};
use crate::config::Config;
use crate::data::series::{Events, Holidays, SeriesOptions, SeriesSet};
use crate::forecast::{PaperSettings, Params, Trial};
use crate::report::forecast::{Results, page, words, write_csv, write_json};
use crate::{Error, Method};

/// What a forecast is made from.
#[derive(Clone)]
pub struct Loaded {
    pub set: Arc<SeriesSet>,
    events: Option<Arc<Events>>,
}

impl Input {
    pub fn read(&self, env: &Env) -> Result<SeriesSet, Error> {
        let source = env.source(&self.file)?;
        let columns =
            SeriesOptions { gaps_are_zero: self.gaps == Some(Gaps::Zero), ..self.columns.clone() };
        match env.preloaded_table(&self.file, &self.reading) {
            Some(table) => SeriesSet::from_table(&source, &table, &columns),
            None => SeriesSet::read(&source, &self.reading, &columns),
        }
    }
}

impl Forecast {
    pub fn paper(&self, config: &Config) -> PaperSettings {
        let (Paper { clustering, clusters, learning, degree, inhibition, pooled }, usual) =
            (self.configured(config).paper, PaperSettings::default());
        PaperSettings {
            clustering: clustering.unwrap_or(usual.clustering),
            clusters: clusters.unwrap_or(usual.clusters),
            learning: learning.unwrap_or(usual.learning),
            degree: degree.unwrap_or(usual.degree),
            inhibition: inhibition.unwrap_or(usual.inhibition),
            pooled: pooled.unwrap_or(usual.pooled),
        }
    }

    /// The same job, with each of the paper's settings spelled out.
    pub fn explicit(&self, config: &Config) -> Self {
        let PaperSettings { clustering, clusters, learning, degree, inhibition, pooled } =
            self.paper(config);
        let paper = Paper {
            clustering: Some(clustering),
            clusters: Some(clusters),
            learning: Some(learning),
            degree: Some(degree),
            inhibition: Some(inhibition),
            pooled: Some(pooled),
        };
        Self { paper, ..self.clone() }
    }

    pub fn load(&self, env: &Env) -> Result<Loaded, Error> {
        let set = self.input.read(env)?;
        let read = |path| Events::read(&*env.source(path)?, &self.input.reading, &set);
        let events = self.events.as_deref().map(read).transpose()?.map(Arc::new);
        Ok(Loaded { set: Arc::new(set), events })
    }

    /// A trial that has yet to take its first step.
    pub fn trial(&self, loaded: &Loaded, config: &Config) -> Result<Trial, Error> {
        let (spec, grouping) = (self.configured(config), self.outputs.grouping());
        let is_default = self.method.unwrap_or_default() == Method::Default;
        let mut params = Params {
            method: self.method.unwrap_or_default(),
            horizon: self.horizon,
            period: self.period,
            holdout: self.holdout,
            backtests: self.backtests.unwrap_or(0),
            events: loaded.events.clone().filter(|_| is_default),
            holidays: spec.holidays.as_deref().map(Holidays::of_place).transpose()?.map(Arc::new),
            what_if: spec.what_if.iter().map(|change| change.parse()).collect::<Result<_, _>>()?,
            min: spec.min,
            max: spec.max,
            common_origin: grouping.as_ref().is_some_and(|grouping| grouping.by.is_some()),
            seed: self.common.seed(config),
            paper: self.paper(config),
        };
        let mut trial = Trial::new(loaded.set.clone(), &params)?;
        let Some(grouping) = grouping else { return Ok(trial) };
        // A horizon that nobody chose is rounded up to whole totals.
        let horizon = trial.problem().horizon();
        if self.horizon.is_none()
            && loaded.set.inputs.is_empty()
            && horizon.checked_rem(grouping.steps) > Some(0)
        {
            params.horizon = Some(horizon.next_multiple_of(grouping.steps));
            trial = Trial::new(loaded.set.clone(), &params)?;
        }
        grouping.check(&loaded.set.columns.id, trial.problem().horizon())?;
        Ok(trial)
    }

    /// The quantiles and totals of a finished trial.
    pub fn results(&self, trial: Trial) -> Result<Results, Error> {
        Results::new(trial, self.outputs.quantiles.clone(), self.outputs.grouping())
    }
}

impl Spec for Forecast {
    fn about(&self) -> &'static str {
        "Forecast time series, with intervals and the reasons for each value"
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn opens_bench(&self, asks_for_results: bool) -> bool {
        !asks_for_results
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        self.paper(config).check()
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let mut trial = self.trial(&self.load(env)?, env.config)?;
        env.tell(&trial.problem().notices());
        while trial.step() {
            env.reached("Forecasting", trial.progress())?;
        }
        let results = self.results(trial)?;
        env.tell(&results.notices());
        Ok(Box::new(Forecasts { results: Arc::new(results), other: None }))
    }
}

pub struct Forecasts {
    pub results: Arc<Results>,
    /// The other method's, to set beside them.
    pub other: Option<Arc<Results>>,
}

impl Outcome for Forecasts {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let results = &*self.results;
        Ok(match form {
            Form::Json => Content::stream(move |out| write_json(out, results)),
            Form::Csv => {
                // The rows have no room for what holds of all series.
                let sentences =
                    [words::verdict(&results.trial), words::what_if(&results.trial, None)];
                sentences.into_iter().flatten().for_each(|sentence| env.say(sentence));
                Content::stream(move |out| write_csv(out, results))
            }
            _ => Content::Page(page(results, self.other.as_ref().map(|other| &other.trial))),
        })
    }
}
