//! `flares`: each region's and the whole disk's chance of a flare, from NOAA's daily reports.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec, common};
use crate::flare::{Forecast, Forecaster, Summary};
use crate::report::flare;
use crate::store::model::Model;
use crate::{Error, Method};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flares {
    pub reports: Vec<PathBuf>,
    pub model: Option<PathBuf>,
    pub method: Option<Method>,
    pub open: bool,
    pub common: Common,
}

impl Options for Flares {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let own = [
            Opt::argument(
                "reports",
                &mut self.reports,
                "Solar Region Summaries, as NOAA issues them",
            )
            .takes("REPORT"),
            common::method(&mut self.method, "How the bundled rows are learned")
                .excludes(&["model"]),
            Opt::new(
                "model",
                &mut self.model,
                "A model from `tacit train`, instead of one learned from the bundled rows",
            )
            .label("Model")
            .reads("MODEL"),
            Opt::new(
                "open",
                &mut self.open,
                "Show the regions on the Sun's disk, in the workbench",
            )
            .excludes(&["format", "report"]),
        ];
        own.into_iter().chain(self.common.options()).collect()
    }
}

impl Flares {
    /// Forecasts every day of the reports. A report has at least one.
    pub fn load(&self, env: &Env) -> Result<Days> {
        let source = self.model.as_ref().map(|path| env.source(path)).transpose()?;
        let forecaster = match &source {
            None => {
                Forecaster::bundled(self.method.unwrap_or_default(), self.common.seed(env.config))?
            }
            Some(source) => {
                let (name, model) = (source.name(), Model::read(source)?);
                let network = model
                    .network()
                    .with_context(|| format!("{name} is a knowledge base, not a network"))?;
                Forecaster::new(name, network.clone())?
            }
        };
        let mut forecasts = Vec::new();
        for (done, path) in self.reports.iter().enumerate() {
            env.reached("Reading", done as f64 / self.reports.len() as f64)?;
            for summary in Summary::read(&*env.source(path)?)? {
                forecasts.push(forecaster.forecast(summary)?);
            }
        }
        Ok(Days {
            forecaster: forecaster.into(),
            model: source.map(|it| it.name().into()),
            forecasts,
        })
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
        Ok(Box::new(days))
    }
}

pub struct Days {
    pub forecaster: std::sync::Arc<Forecaster>,
    /// The forecaster's file, unless it is the bundled one.
    pub model: Option<String>,
    pub forecasts: Vec<Forecast>,
}

impl Outcome for Days {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let Self { forecaster, model, forecasts } = self;
        Ok(match form {
            Form::Csv => Content::Sheet(flare::sheet(forecasts)),
            Form::Json => Content::Json(flare::json(forecasts)),
            _ => Content::Page(flare::page(
                forecaster,
                model.as_deref(),
                forecasts,
                form == Form::Report,
            )),
        })
    }
}
