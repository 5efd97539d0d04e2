//! `forecast`: the next steps of many series.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::common::{self, under};
use super::value::Choice;
use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec};
use crate::config::Config;
use crate::data::ReadOptions;
use crate::data::series::{Duplicates, Events, SeriesOptions, SeriesSet};
use crate::forecast::{Clustering, PaperSettings, Problem, Settings, Trial};
use crate::neurosolver::Learning;
use crate::report::forecast::{page, words, write_csv, write_json};
use crate::{Error, Method};

const HORIZONS: &[f64] = &[
    1., 2., 3., 4., 6., 7., 8., 12., 13., 14., 18., 24., 28., 36., 48., 56., 91., 168., 182., 365.,
];
const PERIODS: &[f64] = &[1., 2., 3., 4., 5., 6., 7., 12., 24., 48., 52., 168., 365.];
const LAGS: &[f64] = &[0., 1., 2., 3., 4., 5., 6., 7., 10., 14., 24., 28., 52.];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Gaps {
    /// The value is not known
    Unknown,
    /// Nothing was sold
    Zero,
}

impl Choice for Gaps {}
impl Choice for Duplicates {}
impl Choice for Clustering {}
impl Choice for Learning {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    pub input: Input,
    pub method: Option<Method>,
    pub horizon: Option<usize>,
    pub period: Option<usize>,
    pub holdout: bool,
    pub backtests: Option<usize>,
    pub events: Option<PathBuf>,
    pub paper: Paper,
    pub common: Common,
}

/// The file of series, and how to find them in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub file: PathBuf,
    pub columns: SeriesOptions,
    pub gaps: Option<Gaps>,
    pub reading: ReadOptions,
}

/// Changes to the settings of the paper's method.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paper {
    clustering: Option<Clustering>,
    clusters: Option<usize>,
    learning: Option<Learning>,
    degree: Option<usize>,
    inhibition: Option<usize>,
    pooled: Option<bool>,
}

impl Options for Input {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let help =
            "A long table (unique_id,ds,y), a wide table, a single column, or a Monash .tsf file";
        let columns = &mut self.columns;
        let finding = [
            Opt::new("id", &mut columns.id, "The columns that name a series")
                .label("Id")
                .role("id"),
            Opt::new("time", &mut columns.time, "The column of dates or positions")
                .label("Time")
                .role("time"),
            Opt::new("value", &mut columns.values, "The columns to forecast")
                .label("Value")
                .role("value"),
            Opt::new(
                "duplicates",
                &mut columns.duplicates,
                "How to merge rows for the same series and time",
            )
            .label("Duplicates")
            .takes("RULE"),
            Opt::new("gaps", &mut self.gaps, "What a time without a value means")
                .label("Gaps")
                .takes("MEANING")
                .otherwise("unknown"),
        ];
        [Opt::argument("series", &mut self.file, help)]
            .into_iter()
            .chain(under("Finding the series in a table", finding))
            .chain(self.reading.options())
            .collect()
    }
}

impl Options for Paper {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let is_raw = self.clustering == Some(Clustering::Raw);
        let options = [
            Opt::new("clustering", &mut self.clustering, "How values become nodes")
                .label("Clustering")
                .takes("KIND"),
            Opt::new("clusters", &mut self.clusters, "The most nodes")
                .label("Clusters")
                .takes("N")
                .steps(&[2., 5., 10., 20., 30., 50., 100., 173., 300., 1000.])
                .unless(is_raw, "raw values have a node each, so they take no --clusters"),
            Opt::new("learning", &mut self.learning, "How counts of transitions become strengths")
                .label("Learning")
                .takes("RULE"),
            Opt::new("degree", &mut self.degree, "How many of the latest firings send activity")
                .label("Degree")
                .takes("N")
                .steps(&LAGS[1..]),
            Opt::new(
                "inhibition",
                &mut self.inhibition,
                "For how many steps a node cannot fire again",
            )
            .label("Inhibition")
            .takes("N")
            .steps(LAGS),
            Opt::new("pooled", &mut self.pooled, "Whether all series share one network")
                .label("Pooled")
                .takes("BOOL"),
        ];
        under("The paper's method", options).map(|it| it.section("forecast.paper")).collect()
    }
}

impl Options for Forecast {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.method.unwrap_or_default();
        let own = [
            common::method(&mut self.method, "Which forecaster to use"),
            Opt::new("horizon", &mut self.horizon, "How many steps to forecast. By default the file's own horizon, or one that suits its dates")
                .label("Horizon")
                .takes("H")
                .steps(HORIZONS),
            Opt::new("period", &mut self.period, "Steps in a seasonal cycle, or 1 for none. By default it comes from the dates or the values")
                .label("Period")
                .takes("M")
                .steps(PERIODS),
            Opt::new("holdout", &mut self.holdout, "Hide the last H steps, forecast them, and score the forecast").label("Hide the end"),
            Opt::new("backtest", &mut self.backtests, "Also score forecasts from K earlier origins, H steps apart")
                .label("Back-tests")
                .takes("K")
                .otherwise("0").steps(&[0., 1., 2., 3., 5., 8., 12.]),
            Opt::new("events", &mut self.events, "Your holidays or promotions: a table with a date, a name and optionally a series")
                .label("Events")
                .reads("TABLE")
                .only(Method::Default, method),
        ];
        let paper = self.paper.options().into_iter().map(|it| it.only(Method::Paper, method));
        own.into_iter()
            .chain(paper)
            .chain(self.input.options())
            .chain(self.common.options())
            .collect()
    }
}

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
    pub fn params(&self, config: &Config) -> Settings {
        let (Paper { clustering, clusters, learning, degree, inhibition, pooled }, usual) =
            (self.configured(config).paper, PaperSettings::default());
        let paper = PaperSettings {
            clustering: clustering.unwrap_or(usual.clustering),
            clusters: clusters.unwrap_or(usual.clusters),
            learning: learning.unwrap_or(usual.learning),
            degree: degree.unwrap_or(usual.degree),
            inhibition: inhibition.unwrap_or(usual.inhibition),
            pooled: pooled.unwrap_or(usual.pooled),
        };
        Settings { method: self.method.unwrap_or_default(), seed: self.common.seed(config), paper }
    }

    /// The same job, with each of the paper's settings spelled out.
    pub fn explicit(&self, config: &Config) -> Self {
        let PaperSettings { clustering, clusters, learning, degree, inhibition, pooled } =
            self.params(config).paper;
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

    pub fn problem(&self, loaded: &Loaded) -> Result<Problem, Error> {
        let mut problem = Problem::new(loaded.set.clone(), self.horizon, self.period)?;
        if let Some(events) = &loaded.events {
            problem = problem.with_events(events.clone());
        }
        if self.holdout {
            problem = problem.hiding(problem.horizon())?;
        }
        Ok(problem)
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
        self.params(config).paper.check()
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let problem = self.problem(&self.load(env)?)?;
        let mut trial = Trial::new(problem, self.params(env.config), self.backtests.unwrap_or(0))?;
        env.tell(&words::notices(trial.forecast.problem()));
        while trial.step()? {
            env.reached("Forecasting", trial.progress())?;
        }
        Ok(Box::new(Forecasts { trial: Arc::new(trial), other: None }))
    }
}

pub struct Forecasts {
    pub trial: Arc<Trial>,
    /// The other method's trial, to set beside it.
    pub other: Option<Arc<Trial>>,
}

impl Outcome for Forecasts {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let trial = &*self.trial;
        Ok(match form {
            Form::Json => Content::stream(move |out| write_json(out, trial)),
            Form::Csv => {
                // The rows have no room for scores.
                words::verdict(trial).into_iter().for_each(|verdict| env.say(verdict));
                Content::stream(move |out| write_csv(out, &trial.forecast))
            }
            _ => Content::Page(page(trial, self.other.as_deref().as_slice())),
        })
    }
}
