//! `tacit sweep`.

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use super::options::{Format, Output, Reading};
use super::shell::{Shell, progress};
use super::train::{Job, TICKS, wrong_setting};
use crate::Method;
use crate::net::{self, Overrides, ParamGrid, SweepCell};
use crate::report::Page;
use crate::report::train::{Account, cell_name, sweep_section, sweep_sheet};
use crate::tui::Tab;

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    job: Job,
    /// Numbers of hidden units; 0 for none
    #[arg(long, value_name = "N,N", value_delimiter = ',', help_heading = "Learning")]
    hidden: Vec<usize>,
    /// Learning rates
    #[arg(long, value_name = "R,R", value_delimiter = ',', help_heading = "Learning")]
    rate: Vec<f64>,
    /// Momenta, for the paper's method
    #[arg(long, value_name = "M,M", value_delimiter = ',', help_heading = "Learning")]
    momentum: Vec<f64>,
    /// Runs in each cell [default: 2; for the paper's method, 8]
    #[arg(long, value_name = "N", help_heading = "Learning")]
    seeds: Option<usize>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Sweep {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let Self { job, hidden, rate: rates, momentum: momenta, seeds, output, reading } = self;
        let settings = job.settings(shell);
        let usual_epochs =
            (settings.method() == Method::Paper).then(|| shell.config.train.sweep_epochs.get());
        let overrides = Overrides { epochs: job.epochs.or(usual_epochs), ..Overrides::default() };
        let settings = settings.with(overrides).map_err(wrong_setting)?;
        let mut choices = ParamGrid { folds: job.folds, ..ParamGrid::usual(settings.method()) };
        choices.seeds = seeds.unwrap_or(choices.seeds);
        if !(hidden.is_empty() && rates.is_empty() && momenta.is_empty()) {
            choices = ParamGrid { hidden, rates, momenta, ..choices };
        }
        let loaded = job.load(shell, None, &output, &reading)?;
        if job.is_interactive(shell, &output) {
            choices.settings(settings).map_err(wrong_setting)?;
            let bench = loaded.bench(settings, None, shell)?.sweeping(settings, choices);
            shell.open(Tab::Train, bench);
            return Ok(());
        }
        let problem = loaded.into_problem();
        let mut sweep = net::Sweep::new(&problem, settings, &choices).map_err(wrong_setting)?;

        let bar = progress("Sweeping", TICKS);
        while !sweep.is_done() {
            sweep.step();
            bar.set_position((sweep.progress() * TICKS as f64) as u64);
        }
        drop(bar);
        let cells = sweep.cells();
        let best = cells[SweepCell::best(cells).context("no cell was completed")?].settings;
        let experiment = job.experiment(&problem, best, &output)?;
        let network = experiment.run.network();
        let account = Account::of(&experiment, &network);
        let page = || {
            let mut page = Page::new(format!("Sweep of {}", problem.name));
            sweep_section(&mut page, cells);
            page.heading(format!("The best cell: {}", cell_name(best)));
            account.scores_section(&mut page);
            page
        };
        let json = || json!({"cells": sweep_sheet(cells).json(), "best": account.json()});
        shell.emit(&output, Format::Text, page, || sweep_sheet(cells), json)
    }
}
