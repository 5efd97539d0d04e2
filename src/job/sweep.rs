//! `sweep`: a grid search over hyperparameters, and a last run of the best.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::common::{self, under};
use super::train::{Data, EPOCHS, METHOD, MOMENTA, Train, Trained};
use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec};
use crate::config::Config;
use crate::net::{self, Formula, Overrides, ParamGrid, Params, SweepCell};
use crate::report::train::{Account, cell_name, sweep_page, sweep_sheet};
use crate::{Error, Method};

/// The paper's method runs this long in a sweep, so that oscillation has time to show.
const PAPER_EPOCHS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    /// Its folds divide the training rows, to compare the cells on.
    pub data: Data,
    pub method: Option<Method>,
    pub seeds: Option<usize>,
    pub epochs: Option<usize>,
    pub hidden: Vec<usize>,
    pub rates: Vec<f64>,
    pub momenta: Vec<f64>,
    pub model: Option<PathBuf>,
    pub common: Common,
}

impl Options for Sweep {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.data.method(self.method);
        let epochs = Opt::new(
            "epochs",
            &mut self.epochs,
            "The length of each run. The default method may stop sooner",
        )
        .label("Epochs")
        .takes("N")
        .steps(EPOCHS);
        let learning = [
            Opt::new("seeds", &mut self.seeds, "Runs in each cell, from different starting weights: 2, or 8 for the paper's method")
                .label("Seeds")
                .takes("N")
                .steps(&[1., 2., 4., 8., 16., 32., 64., 128.]),
            if method == Method::Paper { epochs.key("train.sweep-epochs") } else { epochs },
            Opt::new("momentum", &mut self.momenta, "Momenta, for the paper's method")
                .label("Momenta")
                .list("M,M")
                .steps(MOMENTA)
                .only(Method::Paper, method),
            Opt::new("rate", &mut self.rates, "Learning rates").label("Rates").list("R,R"),
            Opt::new("hidden", &mut self.hidden, "Numbers of hidden units; 0 for none").label("Hidden units").list("N,N"),
            common::method(&mut self.method, METHOD),
        ];
        let model = common::model(&mut self.model, "Save the best cell's model");
        under("Learning", learning)
            .chain(self.common.options())
            .chain([model])
            .chain(self.data.options())
            .collect()
    }
}

impl Sweep {
    /// The job that each cell varies.
    pub fn train(&self) -> Train {
        Train {
            data: Data { folds: None, ..self.data.clone() },
            method: self.method,

            model: self.model.clone(),
            common: self.common.clone(),
            ..Train::default()
        }
    }

    /// The hyperparameters that every cell shares, and the grid of those that differ.
    pub fn params(&self, config: &Config) -> Result<(Params, ParamGrid), Error> {
        let (shared, spec) = (self.train().params(config)?, self.configured(config));
        let epochs = spec.epochs.or((shared.method() == Method::Paper).then_some(PAPER_EPOCHS));
        let shared = shared.with(Overrides { epochs, ..Overrides::default() })?;
        let mut grid = ParamGrid { folds: spec.data.folds, ..ParamGrid::usual(shared.method()) };
        grid.seeds = spec.seeds.unwrap_or(grid.seeds);
        let Self { hidden, rates, momenta, .. } = spec;
        if !(hidden.is_empty() && rates.is_empty() && momenta.is_empty()) {
            grid = ParamGrid { hidden, rates, momenta, ..grid };
        }
        grid.settings(shared)?;
        Ok((shared, grid))
    }

    /// The same job, with its grid spelled out.
    pub fn explicit(&self, config: &Config) -> Result<Self, Error> {
        let (shared, ParamGrid { hidden, rates, mut momenta, seeds, .. }) = self.params(config)?;
        momenta.extend(shared.momentum().filter(|_| momenta.is_empty()));
        Ok(Self {
            seeds: Some(seeds),
            epochs: Some(shared.epochs()),
            hidden,
            rates,
            momenta,
            ..self.clone()
        })
    }

    /// Trains the best of these cells on all of the training rows.
    pub fn conclude(
        &self,
        problem: &std::sync::Arc<net::Problem>,
        cells: Vec<SweepCell>,
        env: &Env,
    ) -> Result<Swept> {
        let best = cells[SweepCell::best(&cells).context("no cell was completed")?].settings;
        let train = self.train().with_params(best);
        Ok(Swept { best: train.outcome(train.experiment(problem, env)?, None)?, cells })
    }
}

impl Spec for Sweep {
    fn about(&self) -> &'static str {
        "Compare hidden sizes, rates and momenta over several seeds\n\n\
         The cells are compared within the training rows: on a third of them, or by --folds. The best \
         is then trained again, and scored on held-out rows that had no part in choosing it. With no \
         lists, the grid is one around the method's usual values."
    }

    fn hides_folders(&self) -> bool {
        true
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn opens_bench(&self, asks_for_results: bool) -> bool {
        !asks_for_results
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        self.data.check().and(self.params(config).map(drop))
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let (shared, grid) = self.params(env.config)?;
        // One hold-out however small the table, as other folds would test on rows that chose the cell.
        let formula = Formula { folds: Some(1), ..self.data.formula_in(env.config) };
        let (problem, _) = self.data.read(formula, shared.seed(), env)?;
        let mut sweep = net::Sweep::new(&problem, shared, &grid)?;
        while !sweep.is_done() {
            sweep.step();
            env.reached("Sweeping", sweep.progress())?;
        }
        Ok(Box::new(self.conclude(&problem, sweep.cells().to_vec(), env)?))
    }
}

pub struct Swept {
    cells: Vec<SweepCell>,
    best: Trained,
}

impl Outcome for Swept {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let (run, cells) = (&self.best.experiment.run, &self.cells);
        let account = Account::of(&self.best.experiment);
        Ok(match form {
            Form::Model => self.best.content(form, env)?,
            Form::Csv => Content::Sheet(sweep_sheet(cells)),
            Form::Json => {
                Content::Json(json!({"cells": sweep_sheet(cells).json(), "best": account.json()}))
            }
            _ => {
                let mut page = sweep_page(&run.problem().name, cells);
                account.findings_section(&mut page);
                page.heading(format!("The best cell: {}", cell_name(run.settings())));
                account.scores_section(&mut page);
                Content::Page(page)
            }
        })
    }
}
