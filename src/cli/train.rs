//! `tacit train`, and the options that `sweep` shares with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;

use super::options::{Format, Output, Reading};
use super::shell::{Shell, check_destinations, progress, read_table, wrong_call};
use crate::Error;
use crate::Method;
use crate::data::{Example, ReadOptions, Source};
use crate::flare;
use crate::net::{Experiment, Extras, Formula, Holdout, Overrides, Params, Problem, Task};
use crate::report::train::{Account, scores_in_full};
use crate::store::model::Model;
use crate::tui::Tab;
use crate::tui::train::{self, Setup};

/// A progress bar's length.
pub const TICKS: usize = 1000;

#[derive(Args)]
pub struct Train {
    #[command(flatten)]
    job: Job,
    /// Hidden units; 0 for none
    #[arg(long, value_name = "N", help_heading = "Learning")]
    hidden: Option<usize>,
    /// The learning rate
    #[arg(long, value_name = "R", help_heading = "Learning")]
    rate: Option<f64>,
    /// The momentum of the paper's method
    #[arg(long, value_name = "M", help_heading = "Learning")]
    momentum: Option<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

// What to learn, and what to check it on.
#[derive(Args)]
pub struct Job {
    /// A CSV, TSV, text or xlsx table, or example:flares
    table: PathBuf,
    /// The columns to predict
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    target: Vec<String>,
    /// The kind of target [default: two values are an event, text a class, numbers a number]
    #[arg(long)]
    task: Option<Task>,
    /// The value that counts as a yes
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    positive: Option<String>,
    /// Predict from these columns only
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "ignore")]
    inputs: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Score on this table
    #[arg(long, value_name = "TABLE", group = "holdout", help_heading = "Held-out rows")]
    test: Option<PathBuf>,
    /// Hold out whole groups of rows that share a value here
    #[arg(long, value_name = "COLUMN", group = "holdout", help_heading = "Held-out rows")]
    group: Option<String>,
    /// Hold out the latest rows
    #[arg(long, value_name = "COLUMN", group = "holdout", help_heading = "Held-out rows")]
    time: Option<String>,
    /// Hold out each of K folds in turn
    #[arg(long, value_name = "K", help_heading = "Held-out rows")]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(2..=100))]
    pub folds: Option<usize>,
    /// [default: default; for example:flares, paper]
    #[arg(long, help_heading = "Learning")]
    method: Option<Method>,
    /// Epochs of the paper's method, or the most that the default method may take
    #[arg(long, value_name = "N", help_heading = "Learning")]
    pub epochs: Option<usize>,
    /// Save the model, refitted on all rows unless there is a --test table
    #[arg(short = 'o', long = "output", value_name = "MODEL", help_heading = "Results")]
    pub model: Option<PathBuf>,
}

/// A problem, and what it was made from.
pub struct Loaded {
    problem: Arc<Problem>,
    source: Source,
    test: Option<String>,
    options: ReadOptions,
    formula: Formula,
}

impl Train {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let Self { job, hidden, rate, momentum, output, reading } = self;
        if job.test.is_some() && job.folds.is_some() {
            return Err(wrong_call(
                "--test and --folds both choose the rows to score on; pass one",
            ));
        }
        let overrides = Overrides { hidden, rate, momentum, epochs: job.epochs };
        let settings = job.settings(shell).with(overrides).map_err(wrong_setting)?;
        let loaded = job.load(shell, job.folds, &output, &reading)?;
        if job.is_interactive(shell, &output) {
            let bench = loaded.bench(settings, job.epochs, shell)?;
            shell.open(Tab::Train, bench);
            return Ok(());
        }

        let experiment = job.experiment(&loaded.into_problem(), settings, &output)?;
        let network = experiment.run.network();
        let account = Account::of(&experiment, &network);
        let sheet = || scores_in_full(None, [("", &experiment.scores)]);
        shell.emit(&output, Format::Text, || account.page(), sheet, || account.json())
    }
}

impl Job {
    /// The user's settings for the method.
    pub fn settings(&self, shell: &Shell) -> Params {
        let usual = if self.is_example() { Method::Paper } else { Method::Default };
        shell.config.train.settings(self.method.unwrap_or(usual), shell.config.seed)
    }

    pub fn is_interactive(&self, shell: &Shell, output: &Output) -> bool {
        shell.is_interactive(output) && self.model.is_none()
    }

    /// Reads the tables, and passes on every notice.
    pub fn load(
        &self,
        shell: &Shell,
        folds: Option<usize>,
        output: &Output,
        reading: &Reading,
    ) -> Result<Loaded> {
        let formula = Formula { folds, ..self.formula(shell)? };
        let inputs: Vec<&Path> =
            [&self.table].into_iter().chain(&self.test).map(AsRef::as_ref).collect();
        check_destinations([&output.report, &self.model], &inputs)?;
        let source = Source::read(&self.table)?;
        let table = read_table(&source, reading)?;
        if formula.targets.is_empty() {
            let last = table.columns().next_back().map_or("COLUMN", |column| column.name());
            return Err(wrong_call(format!(
                "name the column to predict, such as --target \"{last}\""
            )));
        }
        let test =
            self.test.as_ref().map(|path| read_table(&Source::read(path)?, reading)).transpose()?;
        let problem = Problem::new(&table, test.as_ref(), &formula, shell.config.seed)?;
        problem.notices.iter().for_each(super::shell::tell);
        let test = test.map(|test| test.name().to_owned());
        Ok(Loaded { problem: Arc::new(problem), source, test, options: reading.options(), formula })
    }

    /// Trains and scores behind a progress bar, and saves the model if that was asked for.
    pub fn experiment(
        &self,
        problem: &Arc<Problem>,
        settings: Params,
        output: &Output,
    ) -> Result<Experiment> {
        let extras = Extras { curves: output.report.is_some(), model: self.model.is_some() };
        let bar = progress("Training", TICKS);
        let watcher = |share: f64| {
            bar.set_position((share * TICKS as f64) as u64);
            true
        };
        let experiment = Experiment::run(problem, settings, extras, &watcher)?
            .context("training was stopped")?;
        if let Some((path, network)) = self.model.as_ref().zip(experiment.model.clone()) {
            Model::Network(Box::new(network)).save(path)?;
        }
        Ok(experiment)
    }

    fn is_example(&self) -> bool {
        self.table == Path::new(Example::Flares.name())
    }

    fn formula(&self, shell: &Shell) -> Result<Formula> {
        if self.positive.is_some() && self.task.is_some_and(|task| task != Task::Event) {
            return Err(wrong_call("--positive names the yes of an event; leave out --task"));
        }
        let mut formula = match self.is_example() {
            true => flare::example::formula(),
            false => Formula { test_share: shell.config.train.test_share, ..Formula::new([""; 0]) },
        };
        if !self.target.is_empty() && self.target.iter().any(|it| !formula.targets.contains(it)) {
            formula.task = None;
        }
        if !self.target.is_empty() {
            formula.targets.clone_from(&self.target);
        }
        formula.task = self.task.or(formula.task);
        formula.positive.clone_from(&self.positive);
        formula.inputs.clone_from(&self.inputs);
        formula.ignore.retain(|name| !self.inputs.contains(name));
        formula.ignore.extend_from_slice(&self.ignore);
        let asked = self.group.clone().map(Holdout::Group).or(self.time.clone().map(Holdout::Time));
        formula.holdout = asked.unwrap_or(formula.holdout);
        Ok(formula)
    }
}

impl Loaded {
    /// The Train bench on this problem, which pauses after so many epochs.
    pub fn bench(
        self,
        settings: Params,
        epochs: Option<usize>,
        shell: &Shell,
    ) -> Result<train::Train> {
        let Self { problem, source, test, options, formula } = self;
        let setup =
            Setup { source: &source, test: test.as_deref(), options: &options, formula: &formula };
        train::Train::new(setup, problem, settings, epochs, &shell.config)
    }

    /// The problem alone, so that the file's text can be freed.
    pub fn into_problem(self) -> Arc<Problem> {
        self.problem
    }
}

pub fn wrong_setting(error: Error) -> anyhow::Error {
    error.into()
}
