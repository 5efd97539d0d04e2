//! `tacit forecast`: the next steps of many series.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::options::{Format, Output, Reading};
use super::shell::{self, Shell, notice, wrong_call};
use crate::Method;
use crate::data::Source;
use crate::data::series::{Duplicates, Events, SeriesOptions, SeriesSet};
use crate::forecast::{Clustering, PaperSettings, Trial};
use crate::neurosolver::Learning;
use crate::report::forecast::{page, words, write_csv, write_json};
use crate::store;
use crate::tui::Tab;
use crate::tui::forecast::{self, Setup};

#[derive(Args)]
pub struct Forecast {
    /// A long table (unique_id,ds,y), a wide table, a single column, or a Monash .tsf file
    series: PathBuf,
    /// How many steps to forecast. By default the file's own horizon, or one that suits its dates
    #[arg(long, value_name = "H")]
    horizon: Option<usize>,
    /// Steps in a seasonal cycle, or 1 for none. By default it comes from the dates or the values
    #[arg(long, value_name = "M")]
    period: Option<usize>,
    /// Hide the last H steps, forecast them, and score the forecast
    #[arg(long)]
    holdout: bool,
    /// Also score forecasts from K earlier origins, H steps apart
    #[arg(long, value_name = "K")]
    backtest: Option<usize>,
    /// Your holidays or promotions: a table with a date, a name and optionally a series
    #[arg(long, value_name = "TABLE")]
    events: Option<PathBuf>,
    /// Which forecaster to use
    #[arg(long, default_value_t)]
    method: Method,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    paper: Paper,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Finding the series in a table")]
struct Columns {
    /// The columns that name a series
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    id: Vec<String>,
    /// The column of dates or positions
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The columns to forecast
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    value: Vec<String>,
    /// How to merge rows for the same series and time
    #[arg(long, value_name = "RULE")]
    duplicates: Option<Duplicates>,
    /// What a time without a value means
    #[arg(long, value_name = "MEANING")]
    gaps: Option<Gaps>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Gaps {
    /// The value is not known
    Unknown,
    /// Nothing was sold
    Zero,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "The paper's method")]
struct Paper {
    /// How values become nodes
    #[arg(long, value_name = "KIND")]
    clustering: Option<Clustering>,
    /// The most nodes
    #[arg(long, value_name = "N")]
    clusters: Option<usize>,
    /// How counts of transitions become strengths
    #[arg(long, value_name = "RULE")]
    learning: Option<Learning>,
    /// How many of the latest firings send activity
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// For how many steps a node cannot fire again
    #[arg(long, value_name = "N")]
    inhibition: Option<usize>,
    /// Whether all series share one network
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pooled: Option<bool>,
}

impl Forecast {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let mut settings = shell.config.forecast.settings(self.method, shell.config.seed);
        settings.paper = self.paper_settings(settings.paper)?;
        let inputs: Vec<_> =
            [&self.series].into_iter().chain(&self.events).map(PathBuf::as_path).collect();
        shell::check_destinations([&self.output.report], &inputs)?;

        let (source, reading, options) =
            (Source::read(&self.series)?, self.reading.options(), self.columns.options());
        let set = SeriesSet::read(&source, &reading, &options)?;
        let mut setup = Setup::new(&source, set, settings);
        setup.input.extend(options.arguments());
        drop(source);
        (setup.horizon, setup.period) = (self.horizon, self.period);
        if let Some(path) = &self.events {
            let source = Source::read(path)?;
            setup.events = Some((
                source.name().into(),
                Arc::new(Events::read(&source, &reading, &setup.set)?),
            ));
        }
        let is_interactive = shell.is_interactive(&self.output);
        if self.holdout || self.backtest.is_some() || !is_interactive {
            (setup.holdout, setup.backtests) = (self.holdout, Some(self.backtest.unwrap_or(0)));
        }

        let mut trial = setup.trial()?;
        if is_interactive {
            shell.open(Tab::Forecast, forecast::Forecast::new(setup, &shell.config));
            return Ok(());
        }
        words::notices(trial.forecast.problem()).iter().for_each(super::shell::tell);
        finish(&mut trial)?;
        self.emit(&trial, shell)
    }

    fn paper_settings(&self, usual: PaperSettings) -> Result<PaperSettings> {
        let Paper { clustering, clusters, learning, degree, inhibition, pooled } = self.paper;
        if self.method == Method::Default && self.paper != Paper::default() {
            return Err(wrong_call(
                "--clustering, --clusters, --learning, --degree, --inhibition and --pooled need --method paper",
            ));
        }
        if self.method == Method::Paper && self.events.is_some() {
            return Err(wrong_call("the paper's method has no --events: it has no context nodes"));
        }
        let clustering = clustering.unwrap_or(usual.clustering);
        if clustering == Clustering::Raw && clusters.is_some() {
            return Err(wrong_call("raw values have a node each, so they take no --clusters"));
        }
        Ok(PaperSettings {
            clustering,
            clusters: clusters.unwrap_or(usual.clusters),
            learning: learning.unwrap_or(usual.learning),
            degree: degree.unwrap_or(usual.degree),
            inhibition: inhibition.unwrap_or(usual.inhibition),
            pooled: pooled.unwrap_or(usual.pooled),
        })
    }

    fn emit(&self, trial: &Trial, shell: &Shell) -> Result<()> {
        let page = std::cell::LazyCell::new(|| page(trial, &[]));
        if let Some(path) = &self.output.report {
            store::write(path, page.html(&shell.command).as_bytes())?;
        }
        match shell.format(&self.output, Format::Csv) {
            Format::Text => shell::print(|out| write!(out, "{}", *page)),
            Format::Json => stream(shell, |out| write_json(out, trial)),
            Format::Csv => {
                // The rows have no room for scores.
                words::verdict(trial).inspect(|verdict| notice(verdict));
                stream(shell, |out| write_csv(out, &trial.forecast))
            }
        }
    }
}

impl Columns {
    fn options(&self) -> SeriesOptions {
        SeriesOptions {
            id: self.id.clone(),
            time: self.time.clone(),
            values: self.value.clone(),
            duplicates: self.duplicates,
            gaps_are_zero: self.gaps == Some(Gaps::Zero),
        }
    }
}

fn finish(trial: &mut Trial) -> Result<()> {
    const TICKS: usize = 1000;
    let bar = shell::progress("Forecasting", TICKS);
    while trial.step()? {
        bar.set_position((trial.progress() * TICKS as f64) as u64);
    }
    Ok(())
}

fn stream(shell: &Shell, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if !shell.on_terminal {
        return shell::print(write);
    }
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    shell::show(&String::from_utf8(bytes)?)
}
