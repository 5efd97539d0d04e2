//! `flares`: each region's and the whole disk's chance of a flare, from NOAA's daily reports.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec, common};
use crate::data::ReadOptions;
use crate::flare::{Archive, FlareTable, Forecast, Forecaster, Summary, Verification};
use crate::report::flare::{self, Origin};
use crate::store::model::Model;
use crate::{Error, Method};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flares {
    pub reports: Vec<PathBuf>,
    pub flares: Option<PathBuf>,
    pub verify: bool,
    pub training_rows: Option<PathBuf>,
    pub model: Option<PathBuf>,
    pub method: Option<Method>,
    pub open: bool,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Flares {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let has_no_flares = self.flares.is_none();
        let own = [
            Opt::argument(
                "reports",
                &mut self.reports,
                "Solar Region Summaries, as NOAA issues them",
            )
            .takes("REPORT"),
            Opt::new(
                "flares",
                &mut self.flares,
                "A table of flares: time, region, and class such as M2.3",
            )
            .label("Flares")
            .reads("TABLE"),
            Opt::new(
                "verify",
                &mut self.verify,
                "Give the scores of the forecasts against the flares that followed",
            )
            .unless(has_no_flares, "--verify needs --flares TABLE"),
            Opt::new(
                "training-rows",
                &mut self.training_rows,
                "Write each region's inputs and flares, to train a model on",
            )
            .writes(Form::TrainingRows, "FILE.csv")
            .unless(has_no_flares, "--training-rows needs --flares TABLE"),
            common::method(
                &mut self.method,
                "The default is the bundled model of 1996-2018; the paper's is TheoNet on 1978",
            )
            .excludes(&["model"]),
            Opt::new(
                "model",
                &mut self.model,
                "A model from `tacit train`, instead of the bundled one",
            )
            .label("Model")
            .reads("MODEL"),
            Opt::new(
                "open",
                &mut self.open,
                "Show the regions on the Sun's disk, in the workbench",
            )
            .excludes(&["format", "report", "verify", "training-rows"]),
        ];
        own.into_iter().chain(self.common.options()).chain(self.reading.options()).collect()
    }
}

impl Flares {
    /// Forecasts every day of the reports. A report has at least one.
    pub fn load(&self, env: &Env) -> Result<Days> {
        let (forecaster, origin) = self.forecaster(env)?;
        let mut summaries = Vec::new();
        for (done, path) in self.reports.iter().enumerate() {
            env.reached("Reading", done as f64 / self.reports.len() as f64)?;
            summaries.extend(Summary::read(&*env.source(path)?)?);
        }
        let table = self.flares.as_ref().map(|path| env.table(path, &self.reading)).transpose()?;
        let flares = table.map(|table| env.telling(|notices| FlareTable::read(&table, notices)));
        let archive = Archive::new(summaries, flares.transpose()?);
        env.tell(&archive.notices());
        let forecasts = forecaster.predict(&archive)?;
        let verification = Verification::new(&forecasts);
        Ok(Days { origin, archive, forecasts, verification, gives_scores: self.verify })
    }

    fn forecaster(&self, env: &Env) -> Result<(Forecaster, Origin)> {
        let Some(path) = &self.model else {
            return Ok(match self.method.unwrap_or_default() {
                Method::Default => (Forecaster::bundled(), Origin::Bundled),
                Method::Paper => {
                    (Forecaster::theonet(self.common.seed(env.config))?, Origin::TheoNet)
                }
            });
        };
        let source = env.source(path)?;
        let (name, model) = (source.name(), Model::read(&source)?);
        let network = model
            .network()
            .with_context(|| format!("{name} is a knowledge base, not a network"))?;
        Ok((Forecaster::from_network(name, network.clone())?, Origin::File(source.title().into())))
    }
}

impl Spec for Flares {
    fn about(&self) -> &'static str {
        "Forecast solar flares from NOAA's Solar Region Summary"
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn opens_bench(&self, _: bool) -> bool {
        self.open
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        if self.open {
            Err(Error::setting("--open needs a terminal"))?;
        }
        let days = self.load(env)?;
        env.tell(days.forecasts.iter().flat_map(|forecast| &forecast.summary.notices));
        if self.verify && days.verification.is_none() {
            Err(days.archive.lacks_outcomes())?;
        }
        Ok(Box::new(days))
    }
}

pub struct Days {
    pub origin: Origin,
    archive: Archive,
    pub forecasts: Vec<Forecast>,
    pub verification: Option<Verification>,
    /// Whether the scores were asked for in place of the forecasts.
    gives_scores: bool,
}

impl Outcome for Days {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let Self { origin, archive, forecasts, verification, gives_scores } = self;
        let has_flares = archive.has_flares();
        Ok(match (form, verification.as_ref().filter(|_| *gives_scores)) {
            (Form::TrainingRows, _) => {
                Content::Sheet(flare::table_sheet(&archive.training_rows()?))
            }
            (Form::Csv | Form::Json, Some(scores)) => Content::Sheet(flare::scores::sheet(scores)),
            (_, Some(scores)) => Content::Page(flare::scores_page(origin, forecasts, scores)),
            (Form::Csv, None) => Content::Sheet(flare::sheet(forecasts, has_flares)),
            (Form::Json, None) => Content::Json(flare::json(forecasts, has_flares)),
            (_, None) => Content::Page(flare::page(
                origin,
                forecasts,
                verification.as_ref(),
                form == Form::Report,
            )),
        })
    }
}
