//! `flares`: each region's and the whole disk's chance of a flare, from NOAA's daily reports.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::options::{Format, Output};
use super::shell::{Shell, check_destinations, progress, wrong_call};
use crate::Method;
use crate::data::Source;
use crate::flare::{Forecaster, Summary};
use crate::report::flare;
use crate::store::model::Model;
use crate::tui::{self, Tab};

#[derive(Args)]
pub struct Flares {
    /// Solar Region Summaries, as NOAA issues them
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// A model from `tacit train`, instead of one learned from the bundled rows
    #[arg(long)]
    model: Option<PathBuf>,
    /// How the bundled rows are learned
    #[arg(long, conflicts_with = "model")]
    method: Option<Method>,
    /// Show the regions on the Sun's disk, in the workbench
    #[arg(long, conflicts_with_all = ["format", "report"])]
    open: bool,
    #[command(flatten)]
    output: Output,
}

impl Flares {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        if self.open && !shell.on_terminal {
            return Err(wrong_call("--open needs a terminal"));
        }
        let inputs: Vec<_> = self.reports.iter().chain(&self.model).map(PathBuf::as_path).collect();
        check_destinations([&self.output.report], &inputs)?;
        let source = self.model.as_ref().map(Source::read).transpose()?;
        let forecaster = match &source {
            None => Forecaster::bundled(self.method.unwrap_or_default(), shell.config.seed)?,
            Some(source) => {
                let model = Model::read(source)?;
                let network = model.network().with_context(|| {
                    format!("{} is a knowledge base, not a network", source.name())
                })?;
                Forecaster::new(source.name(), network.clone())?
            }
        };

        let (mut forecasts, bar) = (Vec::new(), progress("Reading", self.reports.len()));
        for path in bar.wrap_iter(self.reports.iter()) {
            for summary in Summary::read(&Source::read(path)?)? {
                forecasts.push(forecaster.forecast(summary)?);
            }
        }
        bar.finish_and_clear();
        let model = source.as_ref().map(Source::name);
        if self.open {
            shell.open(Tab::Train, tui::flares::Flares::new(forecaster, model, forecasts));
            return Ok(());
        }
        forecasts
            .iter()
            .flat_map(|forecast| &forecast.summary.notices)
            .for_each(super::shell::tell);
        let page = || flare::page(&forecaster, model, &forecasts, self.output.report.is_some());
        shell.emit(
            &self.output,
            Format::Csv,
            page,
            || flare::sheet(&forecasts),
            || flare::json(&forecasts),
        )
    }
}
