//! The Train bench: watch a network learn a table, verify it, and open it up.

mod controls;
mod live;
mod setup;
mod sweep;
mod trainer;
mod verify;

use std::sync::Arc;

use anyhow::{Context as _, Result};
use ratatui::layout::Rect;

use self::setup::Command;
pub use self::setup::Setup;
use self::sweep::Sweeper;
use self::trainer::{Order, Picture, Trainer};
use self::verify::Verifier;
use super::consult::Consult;
use super::insight::Insight;
use super::{Bench, Click, Context, Export, Field, Hint, Job, Pace, Pane, Setting, Status};
use crate::Method;
use crate::config::{Action, Config};
use crate::data::{ReadOptions, Source, Table};
use crate::explain::{Dataset, Predictor};
use crate::flare;
use crate::net::{Formula, ParamGrid, Params, Problem, Run};
use crate::report::train::Account;
use crate::store::model::Model;

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Live,
    Weights,
    Verify,
    Consult,
    Rules,
    Inside,
    Inputs,
    Sweep,
}

const VIEWS: [(View, &str); 8] = [
    (View::Live, "Live"),
    (View::Weights, "Weights"),
    (View::Verify, "Verify"),
    (View::Consult, "Consult"),
    (View::Rules, Insight::VIEWS[0]),
    (View::Inside, Insight::VIEWS[1]),
    (View::Inputs, Insight::VIEWS[2]),
    (View::Sweep, "Sweep"),
];

pub struct Train {
    title: String,
    command: Command,
    /// The problem with all of its inputs.
    problem: Arc<Problem>,
    trainer: Trainer,
    /// The other method's run, as it was left.
    rival: Option<Trainer>,
    starting_rival: Job<Trainer>,
    pace: Pace,
    /// The epoch at which playing pauses by itself.
    pause_at: Option<usize>,
    view: View,
    /// The first output that the Live view shows.
    output: usize,
    verifier: Verifier,
    consult: Consult,
    insight: Insight,
    sweeper: Sweeper,
    /// The rows that the network does not learn from, and the problem that they are taken from.
    held_out: Option<(Arc<Problem>, Arc<Dataset>)>,
    /// The picture that the view which is showing was last told of.
    told: Option<Arc<Picture>>,
    is_example: bool,
    is_saved: bool,
}

/// The paper's own experiment.
pub fn example(source: &Source, config: &Config) -> Result<Train> {
    let (options, formula) = (ReadOptions::default(), flare::example::formula());
    let setup = Setup { source, test: None, options: &options, formula: &formula };
    Train::open(setup, &Table::read(source, &options)?, Method::Paper, config)
}

/// The default method on a user's table.
pub fn from_table(
    source: &Source,
    table: &Table,
    formula: &Formula,
    config: &Config,
) -> Result<Train> {
    let setup = Setup { source, test: None, options: table.options(), formula };
    Train::open(setup, table, Method::Default, config)
}

impl Train {
    /// A bench that plays until it is paused, or else until `pause_at`.
    pub fn new(
        setup: Setup,
        problem: Arc<Problem>,
        settings: Params,
        pause_at: Option<usize>,
        config: &Config,
    ) -> Result<Self> {
        let trainer = Trainer::new(Run::new(problem.clone(), settings)?);
        let network = trainer.picture.view.network.clone();
        Ok(Self {
            title: setup.source.title().to_owned(),
            command: Command::new(&setup, problem.schema.inputs.len()),
            problem,
            trainer,
            rival: None,
            starting_rival: Job::default(),
            pace: Pace::new(config.train.pace),
            pause_at,
            view: View::Live,
            output: 0,
            verifier: Verifier::default(),
            consult: Consult::new(network.clone()),
            insight: Insight::new(network, None),
            sweeper: Sweeper::default(),
            held_out: None,
            told: None,
            is_example: setup.source.example().is_some(),
            is_saved: false,
        })
    }

    /// Opens on a sweep of these choices, with these settings for the rest.
    pub fn sweeping(mut self, settings: Params, choices: ParamGrid) -> Self {
        self.sweeper = Sweeper::of(settings, choices);
        self.view = View::Sweep;
        self
    }

    fn open(setup: Setup, table: &Table, method: Method, config: &Config) -> Result<Self> {
        let problem = Arc::new(Problem::new(table, None, setup.formula, config.seed)?);
        Self::new(setup, problem, config.train.settings(method, config.seed), None, config)
    }

    /// The screen that this view passes its calls on to. The first two views are the bench's own.
    fn part(&self) -> Option<&dyn Bench> {
        match self.view {
            View::Live | View::Weights => None,
            View::Verify => Some(&self.verifier),
            View::Consult => Some(&self.consult),
            View::Rules | View::Inside | View::Inputs => Some(&self.insight),
            View::Sweep => Some(&self.sweeper),
        }
    }

    fn pass_on(&mut self, call: impl FnOnce(&mut dyn Bench) -> Result<()>) -> Result<()> {
        match self.view {
            View::Live | View::Weights => Ok(()),
            View::Verify => call(&mut self.verifier),
            View::Consult => call(&mut self.consult),
            View::Rules | View::Inside | View::Inputs => call(&mut self.insight),
            View::Sweep => call(&mut self.sweeper),
        }
    }

    /// Tells the view that is showing about the newest network. The others cost nothing.
    fn renew(&mut self, config: &Config) {
        let picture = self.trainer.picture.clone();
        if self.told.replace(picture.clone()).is_some_and(|told| Arc::ptr_eq(&told, &picture)) {
            return;
        }
        let (network, problem) = (picture.view.network.clone(), picture.run.problem());
        match self.view {
            View::Live | View::Weights => {}
            View::Verify => self.verifier.renew(picture),
            View::Consult => self.consult.renew(network),
            View::Rules | View::Inside | View::Inputs => {
                let kept = self.held_out.take().filter(|(of, _)| Arc::ptr_eq(of, problem));
                let select =
                    || (problem.clone(), Arc::new(problem.data.select(&picture.run.split().test)));
                let rows = self.held_out.insert(kept.unwrap_or_else(select)).1.clone();
                self.insight.renew(network, (!problem.repeats_training).then_some(rows));
            }
            View::Sweep => self.sweeper.renew(&picture.run, config),
        }
    }

    /// Trains again without the inputs that the Inputs view finds redundant.
    fn drop_redundant_inputs(&mut self) {
        let (names, picture) = (self.insight.redundant(), self.trainer.picture.clone());
        let inputs = picture.view.network.inputs().iter().enumerate();
        let places: Vec<_> =
            inputs.filter(|it| names.contains(&it.1.name)).map(|it| it.0).collect();
        let problem = Arc::new(picture.run.problem().without(&places));
        self.restart(self.trainer.settings(), problem);
        self.pace.is_playing = false;
        let is_paper = self.trainer.settings().method() == Method::Paper;
        self.trainer.go_to(if is_paper { picture.view.epoch } else { usize::MAX });
    }

    fn restart(&mut self, settings: Params, problem: Arc<Problem>) {
        if self.rival.as_ref().is_some_and(|it| !Arc::ptr_eq(it.picture.run.problem(), &problem)) {
            self.rival = None;
        }
        self.trainer.order(Order::Restart(settings, problem));
        self.verifier.forget_thresholds();
        self.pace.is_playing = true;
    }
}

impl Bench for Train {
    fn status(&self, config: &Config) -> Status {
        let own = match self.part() {
            Some(part) => part.status(config),
            None => self.commentary(config),
        };
        Status {
            input: self.title.clone(),
            purpose: "Watch a network learn a table",
            state: if self.view == View::Sweep { own.state } else { self.state() },
            views: VIEWS.map(|view| view.1).into(),
            view: self.view as usize,
            ..own
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        match self.part() {
            Some(part) => part.panes(area, config),
            None if self.view == View::Weights => self.weight_panes(area),
            None => self.live_panes(area),
        }
    }

    fn keys(&self) -> Vec<Hint> {
        let Some(part) = self.part() else { return self.run_keys() };
        let mut keys = part.keys();
        if self.view != View::Sweep && !self.trainer.has_ended() {
            keys.push(self.pace.play_key());
        }
        keys.push(Hint::new(&[Action::Method], "method"));
        keys
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (self.view, action) {
            (View::Live | View::Weights, _) | (_, Action::Play | Action::Method) => {
                return self.control(action, cx);
            }
            (View::Inputs, Action::Remove) => self.drop_redundant_inputs(),
            (View::Sweep, Action::Accept) => {
                let Some(settings) = self.sweeper.selected() else { return Ok(()) };
                self.restart(settings, self.trainer.picture.run.problem().clone());
                self.pause_at = Some(settings.epochs());
                return self.show(View::Live as usize, cx);
            }
            _ => return self.pass_on(|part| part.act(action, cx)),
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        self.learn(cx).inspect_err(|_| self.pace.is_playing = false)?;
        // A run that is making for a later epoch is of no use to the other views yet.
        if self.pace.is_playing || !self.trainer.is_busy() || self.told.is_none() {
            self.renew(&cx.config);
        }
        self.pass_on(|part| part.tick(cx))
    }

    fn show(&mut self, view: usize, cx: &mut Context) -> Result<()> {
        (self.view, self.told) = (VIEWS[view].0, None);
        if self.view != View::Sweep {
            self.sweeper.hide();
        }
        // The other views are for reading, so the paper's method, which never ends, holds still.
        if self.part().is_some() && self.trainer.settings().method() == Method::Paper {
            self.pause();
        }
        self.renew(&cx.config);
        let insight = (View::Rules as usize..=View::Inputs as usize).position(|it| it == view);
        insight.map_or(Ok(()), |view| self.insight.show(view, cx))
    }

    fn field(&self) -> Option<&Field> {
        self.part()?.field()
    }

    fn typed(&mut self, field: Field, cx: &mut Context) -> Result<()> {
        self.pass_on(|part| part.typed(field, cx))
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        self.pass_on(|part| part.click(click, cx))
    }

    fn settings(&self) -> Vec<Setting> {
        if self.view == View::Sweep { self.sweeper.settings() } else { self.run_settings() }
    }

    fn adjust(&mut self, name: &str, by: isize, cx: &mut Context) -> Result<()> {
        match self.view {
            View::Sweep => self.sweeper.adjust(name, by, cx),
            _ => self.adjust_run(name, by, cx),
        }
    }

    fn exports(&self) -> Vec<Export> {
        let (picture, thresholds) = (self.trainer.picture.clone(), self.verifier.kept_thresholds());
        let (run, problem) = (picture.run.clone(), picture.run.problem().clone());
        let refitted = if problem.can_refit() { ", refitted on all rows" } else { "" };
        let model = Export::new(format!("The model{refitted}"), "model.json", move || {
            let mut network = run.model(&|_| true)?.context("training was stopped")?;
            thresholds.into_iter().for_each(|(output, at)| network.set_threshold(output, at));
            Ok(Model::Network(Box::new(network)).to_json()?)
        });
        let report = Export::report(self.command.for_report(&picture.view), move || {
            let scores = picture.run.scores(&|_| true)?.context("training was stopped")?;
            let account = Account::new(&problem, &picture.view.network, &scores);
            Ok(Account { view: Some(&picture.view), ..account }.page())
        });
        let own = self.part().map_or_else(Vec::new, |part| part.exports());
        own.into_iter().chain([report, model.keeps_work()]).collect()
    }

    fn unsaved(&self) -> Option<&'static str> {
        (!self.is_example && !self.is_saved && self.trainer.epoch() > 0).then_some("The model")
    }

    fn saved(&mut self) {
        self.is_saved = true;
    }
}
