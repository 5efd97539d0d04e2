//! `train`: learn a table, and score the network on rows that it did not see.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::common::{self, under};
use super::value::Choice;
use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec};
use crate::config::Config;
use crate::data::{Example, ReadOptions, Table};
use crate::net::{
    Breakdown, Experiment, Extras, Formula, Holdout, Overrides, Params, Problem, Task,
};
use crate::report::train::{Account, Predictions};
use crate::store::model::Model;
use crate::{Error, Method, Setting, flare};

const PAPER_RATES: &[f64] = &[0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 5.0];
const ADAM_RATES: &[f64] = &[0.0005, 0.0015, 0.005, 0.015, 0.05, 0.15, 0.5];
const HIDDEN: &[f64] = &[0., 1., 2., 3., 5., 7., 9., 12., 17., 24., 32., 64., 128.];
pub(super) const MOMENTA: &[f64] = &[0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];
pub(super) const EPOCHS: &[f64] = &[6., 12., 25., 50., 100., 300., 1000., 3000.];
pub(super) const METHOD: &str = "The paper's TheoNet, or the default: several networks that stop \
    early and are averaged. example:flares opens with the paper's";

impl Choice for Task {}

/// How the held-out rows are chosen.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Splitting {
    /// By the table's dates, ids and size
    Auto,
    /// One random part, with each outcome in proportion
    Random,
}

impl Choice for Splitting {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Train {
    pub data: Data,
    pub method: Option<Method>,
    pub overrides: Overrides,
    pub model: Option<PathBuf>,
    pub by: Option<String>,
    pub predictions: Option<PathBuf>,
    pub common: Common,
}

/// What to learn, and what to check it on. A sweep takes the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub table: PathBuf,
    pub targets: Vec<String>,
    pub task: Option<Task>,
    pub positive: Vec<String>,
    pub inputs: Vec<String>,
    pub ignore: Vec<String>,
    pub increasing: Vec<String>,
    pub decreasing: Vec<String>,
    pub weight: Option<String>,
    pub miss_cost: Option<f64>,
    pub keep_rows: bool,
    pub test: Option<PathBuf>,
    pub split: Option<Splitting>,
    pub group: Option<String>,
    pub time: Option<String>,
    pub folds: Option<usize>,
    pub test_share: Option<f64>,
    pub reading: ReadOptions,
}

impl Options for Data {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let is_example = self.is_example();
        let is_no_event = self.task.is_some_and(|task| task != Task::Event);
        let mut options = vec![
            Opt::argument("table", &mut self.table, "A CSV, TSV, text or xlsx table, or example:flares"),
            Opt::new("target", &mut self.targets, "The columns to predict").label("Targets").role("target"),
            Opt::new("task", &mut self.task, "The kind of target. By default two values are an event, text a class and numbers a number")
                .label("Task"),
            Opt::new("positive", &mut self.positive, "The values that count as a yes")
                .label("Positive")
                .list("A,B")
                .dashed()
                .unless(is_no_event, "--positive names the yes of an event; leave out --task"),
            Opt::new("inputs", &mut self.inputs, "Predict from these columns only")
                .label("Inputs")
                .role("input")
                .excludes(&["ignore"]),
            Opt::new("ignore", &mut self.ignore, "Leave these columns out").label("Ignore").column().otherwise("none"),
            Opt::new("increasing", &mut self.increasing, "The prediction never falls as these inputs rise").label("Increasing").column().otherwise("none"),
            Opt::new("decreasing", &mut self.decreasing, "The prediction never rises as these inputs rise").label("Decreasing").column().otherwise("none"),
            Opt::new("weight", &mut self.weight, "The column that says how much each row counts").label("Weight").column().otherwise("none"),
            Opt::new("miss-cost", &mut self.miss_cost, "What a missed event costs, beside a false alarm's 1. It sets the threshold")
                .label("Miss cost")
                .takes("R")
                .otherwise("none")
                .steps(&[0.2, 0.5, 1., 2., 5., 10., 20., 50.]),
            Opt::new("keep-rows", &mut self.keep_rows, "Save up to 2,000 training rows in the model, to show similar cases").label("Keep rows"),
        ];
        let share =
            Opt::new("test-share", &mut self.test_share, "The share of the rows to hold out")
                .label("Test share")
                .takes("SHARE")
                .steps(&[0.1, 0.2, 0.25, 0.33, 0.5]);
        options.extend(under(
            "Held-out rows",
            [
                Opt::new("test", &mut self.test, "Score on this table")
                    .label("Test table")
                    .reads("TABLE")
                    .excludes(&["split"]),
                Opt::new("split", &mut self.split, "How to choose the held-out rows").label("Split").excludes(&["group", "time"]),
                Opt::new(
                    "group",
                    &mut self.group,
                    "Hold out whole groups of rows that share a value here",
                )
                .label("Group")
                .column(),
                Opt::new("time", &mut self.time, "Hold out the latest rows").label("Time").column(),
                Opt::new("folds", &mut self.folds, "Hold out each of K folds in turn: by default 5 for up to 500 rows, or else none")
                    .label("Folds")
                    .takes("K")
                    .range(2.0..=100.0)
                    .steps(&[2.0, 3.0, 5.0, 10.0]),
                // The example keeps the paper's halves, whatever the user's settings.
                if is_example { share } else { share.section("train") },
            ],
        ));
        options.extend(self.reading.options());
        options
    }
}

impl Data {
    pub fn is_example(&self) -> bool {
        self.is_flares() || self.preset().is_some()
    }

    pub fn is_flares(&self) -> bool {
        Example::at(&self.table) == Some(Example::Flares)
    }

    /// For a teaching table, hyperparameters with which the paper's method learns it.
    fn preset(&self) -> Option<Overrides> {
        let (hidden, rate, epochs) = match Example::at(&self.table)? {
            Example::Xor => (2, 0.5, 300),
            Example::Circle => (5, 0.2, 120),
            Example::Spiral => (12, 0.2, 1200),
            Example::Sine => (5, 0.2, 1200),
            _ => return None,
        };
        Some(Overrides {
            hidden: Some(hidden),
            rate: Some(rate),
            momentum: None,
            epochs: Some(epochs),
        })
    }

    /// The method that was chosen, or else the one that suits the table.
    pub fn method(&self, chosen: Option<Method>) -> Method {
        chosen.unwrap_or(if self.is_example() { Method::Paper } else { Method::Default })
    }

    pub fn check(&self) -> Result<(), Error> {
        let is_share = self.test_share.is_none_or(|share| share > 0.0 && share < 1.0);
        is_share
            .then_some(())
            .ok_or_else(|| Error::setting("the test share must be between 0 and 1"))
    }

    pub fn formula(&self) -> Formula {
        let mut params = if self.is_flares() {
            flare::example::formula()
        } else {
            Formula::new(self.preset().map(|_| "y"))
        };
        if self.targets.iter().any(|target| !params.targets.contains(target)) {
            params.task = None;
        }
        if !self.targets.is_empty() {
            params.targets.clone_from(&self.targets);
        }
        params.ignore.retain(|name| !self.inputs.contains(name));
        params.ignore.extend_from_slice(&self.ignore);
        let holdout = Holdout {
            group: self.group.clone(),
            time: self.time.clone(),
            is_random: self.split == Some(Splitting::Random),
        };
        Formula {
            task: self.task.or(params.task),
            positive: self.positive.clone(),
            inputs: self.inputs.clone(),
            holdout: if holdout == Holdout::default() { params.holdout } else { holdout },
            increasing: self.increasing.clone(),
            decreasing: self.decreasing.clone(),
            weight: self.weight.clone(),
            miss_cost: self.miss_cost,
            keep_rows: self.keep_rows,
            test_share: self.test_share.unwrap_or(params.test_share),
            // A teaching table is watched on one split.
            folds: self.folds.or(self.preset().map(|_| 1)),
            ..params
        }
    }

    /// Reads the tables, and holds out rows.
    pub fn load(&self, seed: u64, env: &Env) -> Result<Arc<Problem>, Error> {
        Ok(self.read(self.formula_in(env.config), seed, env)?.0)
    }

    /// The formula under the user's settings. A share that is asked for here means one hold-out.
    pub(super) fn formula_in(&self, config: &Config) -> Formula {
        let formula = self.configured(config).formula();
        let is_chosen =
            self.test_share.is_some_and(|share| share != Formula::new([""; 0]).test_share);
        Formula { folds: formula.folds.or(is_chosen.then_some(1)), ..formula }
    }

    /// The problem, and the table that its held-out rows are in.
    pub(super) fn read(
        &self,
        params: Formula,
        seed: u64,
        env: &Env,
    ) -> Result<(Arc<Problem>, Arc<Table>), Error> {
        let table = env.table(&self.table, &self.reading)?;
        if params.targets.is_empty() {
            let last = table.columns().next_back().map_or("COLUMN", |column| column.name());
            let refusal = Error::setting("name the column to predict");
            return Err(refusal.offering(Setting::Target, last, "for the last one"));
        }
        let test = self.test.as_ref().map(|path| env.table(path, &self.reading)).transpose()?;
        let problem = Problem::new(&table, test.as_deref(), &params, seed)?;
        env.tell(problem.notices.iter().chain(&problem.findings));
        Ok((Arc::new(problem), test.unwrap_or(table)))
    }
}

impl Options for Train {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.method();
        let (section, rates) = match method {
            Method::Default => ("train.default", ADAM_RATES),
            Method::Paper => ("train.paper", PAPER_RATES),
        };
        // A teaching table keeps its preset, whatever the user's settings.
        let is_preset = method == Method::Paper && self.data.preset().is_some();
        let Overrides { hidden, rate, momentum, epochs } = &mut self.overrides;
        let learning = [
            Opt::new("rate", rate, "The learning rate: how far each step moves the weights")
                .label("Rate")
                .takes("R")
                .steps(rates),
            Opt::new(
                "momentum",
                momentum,
                "The share of each change that carries on into the next, in the paper's method",
            )
            .label("Momentum")
            .takes("M")
            .steps(MOMENTA)
            .only(Method::Paper, method),
            Opt::new(
                "hidden",
                hidden,
                "Hidden units; with 0, the inputs reach the outputs directly",
            )
            .label("Hidden units")
            .takes("N")
            .steps(HIDDEN),
            Opt::new(
                "epochs",
                epochs,
                "Epochs of the paper's method, or the most that the default method may take",
            )
            .label("Epochs")
            .takes("N")
            .steps(EPOCHS),
        ];
        let learning = learning.map(|it| if is_preset { it } else { it.section(section) });
        let learning = [common::method(&mut self.method, METHOD)].into_iter().chain(learning);
        let model = common::model(
            &mut self.model,
            "Save the model, refitted on all rows unless there is a --test table",
        );
        let results = [
            Opt::new(
                "by",
                &mut self.by,
                "Also score the held-out rows for each value of this column",
            )
            .label("Score by")
            .column()
            .otherwise("none"),
            Opt::new(
                "predictions",
                &mut self.predictions,
                "Save the held-out rows with their predictions, as CSV",
            )
            .writes(Form::Predictions, "FILE"),
        ];
        under("Learning", learning)
            .chain(self.common.options())
            .chain([model])
            .chain(under("Results", results))
            .chain(self.data.options())
            .collect()
    }
}

impl Train {
    pub fn method(&self) -> Method {
        self.data.method(self.method)
    }

    /// The hyperparameters: the method's usual ones, under the user's settings and then this spec's.
    pub fn params(&self, config: &Config) -> Result<Params, Error> {
        let preset = self.data.preset().filter(|_| self.method() == Method::Paper);
        let usual = Params::new(self.method(), self.common.seed(config))
            .with(preset.unwrap_or_default())?;
        usual.with(self.configured(config).overrides)
    }

    /// The same job with these hyperparameters.
    pub fn with_params(&self, params: Params) -> Self {
        let overrides = Overrides {
            hidden: Some(params.hidden()),
            rate: Some(params.rate()),
            momentum: params.momentum(),
            epochs: Some(params.epochs()),
        };
        let common = Common { seed: Some(params.seed()), ..self.common.clone() };
        Self { method: Some(params.method()), overrides, common, ..self.clone() }
    }

    /// Trains and scores, and makes as much more as the files that are asked for need.
    pub(super) fn experiment(
        &self,
        problem: &Arc<Problem>,
        env: &Env,
    ) -> Result<Experiment, Error> {
        let extras = Extras { curves: self.common.report.is_some(), model: self.model.is_some() };
        let experiment =
            Experiment::run(problem, self.params(env.config)?, extras, &env.watcher("Training"))?;
        experiment.inspect(|it| env.tell(&it.scores.cautions(problem))).ok_or_else(Error::stopped)
    }

    /// The outcome of an experiment, given the table that its held-out rows are in if that is needed.
    pub fn outcome(
        &self,
        experiment: Experiment,
        table: Option<Arc<Table>>,
    ) -> Result<Trained, Error> {
        let by = self.by.as_deref().zip(table.as_deref());
        let breakdown = by.map(|(by, table)| {
            Breakdown::new(experiment.run.problem(), &experiment.answers, table, by)
        });
        Ok(Trained { breakdown: breakdown.transpose()?, experiment, table })
    }
}

impl Spec for Train {
    fn about(&self) -> &'static str {
        "Train a network on a table, and score it on rows that it did not see"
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
        if self.data.test.is_some() && self.data.folds.is_some() {
            return Err(Error::setting(
                "a test table and folds both choose the rows to score on; keep one",
            ));
        }
        self.data.check().and(self.params(config).map(drop))
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let (formula, seed) = (self.data.formula_in(env.config), self.common.seed(env.config));
        let (problem, table) = self.data.read(formula, seed, env)?;
        self.by.iter().try_for_each(|by| Breakdown::check(&table, by))?;
        // A large table's text is freed before training, unless the results quote it.
        let table = (self.by.is_some() || self.predictions.is_some()).then_some(table);
        Ok(Box::new(self.outcome(self.experiment(&problem, env)?, table)?))
    }
}

pub struct Trained {
    pub experiment: Experiment,
    table: Option<Arc<Table>>,
    breakdown: Option<Breakdown>,
}

impl Outcome for Trained {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let Experiment { model, run, scored, answers, view, .. } = &self.experiment;
        let account =
            Account { breakdown: self.breakdown.as_ref(), ..Account::of(&self.experiment) };
        Ok(match (form, model, &self.table) {
            (Form::Model, Some(model), _) => {
                Content::Model(Model::Network(Box::new(model.clone())))
            }
            (Form::Predictions, _, Some(table)) => {
                let predictions = Predictions::held_out(table, run.problem(), scored, answers);
                Content::stream(move |out| predictions.write_csv(out))
            }
            (Form::Csv, ..) => Content::Sheet(account.sheet()),
            (Form::Json, ..) => Content::Json(account.json()),
            _ => {
                let mut page = if form == Form::Report { account.report() } else { account.page() };
                for change in view.iter().flat_map(|view| &view.changes) {
                    let momentum = change.momentum.map(|it| format!(" and the momentum to {it}"));
                    page.text(format!(
                        "After epoch {}, the rate was set to {}{} by hand. The command does not repeat that.",
                        change.epoch, change.rate, momentum.unwrap_or_default()
                    ));
                }
                Content::Page(page)
            }
        })
    }
}
