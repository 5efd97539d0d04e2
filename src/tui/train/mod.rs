//! The Train bench: watch a network learn a table, verify it, and open it up.

mod commentary;
mod controls;
mod function;
mod latest;
mod live;
mod network;
mod setup;
mod sweep;
mod trainer;
mod verify;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use self::function::Function;
use self::network::Stepper;
use self::sweep::Sweeper;
use self::trainer::{Command, RunState, Trainer};
use self::verify::Verifier;
use super::consult::Consult;
use super::insight::Insight;
use super::{Bench, Change, Context, Export, Hint, JobSlot, Pace, Pane, Status};
use crate::Finding;
use crate::Method;
use crate::config::{Action, Config};
use crate::explain::{Dataset, Predictor};
use crate::job::{Env, Job, title, train};
use crate::net::{Params, Problem, Run};

#[derive(Clone, Copy, PartialEq, Eq)]
enum TrainView {
    Live,
    Fit,
    Network,
    Weights,
    Verify,
    Consult,
    Rules,
    Inside,
    Inputs,
    Sweep,
}

const VIEWS: [(TrainView, &str); 10] = [
    (TrainView::Live, "Live"),
    (TrainView::Fit, "Fit"),
    (TrainView::Network, "Network"),
    (TrainView::Weights, "Weights"),
    (TrainView::Verify, "Verify"),
    (TrainView::Consult, "Consult"),
    (TrainView::Rules, Insight::VIEWS[0]),
    (TrainView::Inside, Insight::VIEWS[1]),
    (TrainView::Inputs, Insight::VIEWS[2]),
    (TrainView::Sweep, "Sweep"),
];

/// However many epochs an example has, it plays them in the time that this many usually take.
const EXAMPLE_EPOCHS: u32 = 60;

pub struct Train {
    spec: train::Train,
    /// What was skipped or assumed in reading the table.
    notices: Vec<Finding>,
    /// The problem with all of its inputs.
    problem: Arc<Problem>,
    trainer: Trainer,
    /// The other method's run, as it was left.
    rival: Option<Trainer>,
    starting_rival: JobSlot<Trainer>,
    pace: Pace,
    /// The epoch at which playing pauses by itself.
    pause_at: Option<usize>,
    view: TrainView,
    /// The first output that the Live and Fit views show.
    output: usize,
    function: Function,
    stepper: Stepper,
    verifier: Verifier,
    consult: Consult,
    insight: Insight,
    sweeper: Sweeper,
    /// The rows that the network does not learn from, and the problem that they are taken from.
    held_out: Option<(Arc<Problem>, Arc<Dataset>)>,
    /// The state that the view which is showing was last told of.
    told: Option<Arc<RunState>>,
    is_saved: bool,
}

impl Train {
    /// A bench that plays until it is paused, or else for the epochs that the spec or its example names.
    pub fn new(spec: train::Train, env: &Env) -> Result<Self> {
        let (params, mut pause_at) = (spec.params(env.config)?, spec.overrides.epochs);
        let mut pace = env.config.train.pace;
        if spec.data.is_example() && params.method() == Method::Paper && pause_at.is_none() {
            pause_at = Some(params.epochs());
            pace = (params.epochs() as u32).saturating_mul(pace).div_ceil(EXAMPLE_EPOCHS);
        }
        let problem = spec.data.load(params.seed(), env)?;
        let trainer = Trainer::new(Run::new(problem.clone(), params)?);
        let network = trainer.state.snapshot.network.clone();
        Ok(Self {
            spec,
            notices: Vec::new(),
            view: if problem.schema.inputs.len() <= 2 { TrainView::Fit } else { TrainView::Live },
            problem,
            trainer,
            rival: None,
            starting_rival: JobSlot::default(),
            pace: Pace::new(pace),
            pause_at,
            output: 0,
            function: Function::default(),
            stepper: Stepper::default(),
            verifier: Verifier::default(),
            consult: Consult::new(network.clone()),
            insight: Insight::new(network, None),
            sweeper: Sweeper::default(),
            held_out: None,
            told: None,
            is_saved: false,
        })
    }

    /// Opens on this sweep.
    pub fn sweeping(self, spec: crate::job::sweep::Sweep) -> Self {
        Self { sweeper: Sweeper::of(spec), view: TrainView::Sweep, ..self }
    }

    /// Tells the view that is showing about the newest network. The others cost nothing.
    fn renew(&mut self) {
        let state = self.trainer.state.clone();
        if self.told.replace(state.clone()).is_some_and(|told| Arc::ptr_eq(&told, &state)) {
            return;
        }
        let (network, problem) = (state.snapshot.network.clone(), state.run.problem());
        match self.view {
            TrainView::Live | TrainView::Weights => {}
            TrainView::Fit => self.function.renew(state, self.output),
            TrainView::Network => self.stepper.renew(state),
            TrainView::Verify => self.verifier.renew(state),
            TrainView::Consult => self.consult.renew(network),
            TrainView::Rules | TrainView::Inside | TrainView::Inputs => {
                let kept = self.held_out.take().filter(|(of, _)| Arc::ptr_eq(of, problem));
                let select =
                    || (problem.clone(), Arc::new(problem.data.select(&state.run.split().test)));
                let rows = self.held_out.insert(kept.unwrap_or_else(select)).1.clone();
                self.insight.renew(network, (!problem.repeats_training).then_some(rows));
            }
            TrainView::Sweep => self.sweeper.renew(&state.run, self.showing_spec()),
        }
    }

    /// Trains again without the inputs that the Inputs view finds redundant.
    fn drop_redundant_inputs(&mut self) {
        let (names, state) = (self.insight.redundant(), self.trainer.state.clone());
        let inputs = state.snapshot.network.inputs().iter().enumerate();
        let places: Vec<_> =
            inputs.filter(|it| names.contains(&it.1.name)).map(|it| it.0).collect();
        let problem = Arc::new(state.run.problem().without(&places));
        self.restart(self.trainer.settings(), problem);
        self.pace.is_playing = false;
        let is_paper = self.trainer.settings().method() == Method::Paper;
        self.trainer.go_to(if is_paper { state.snapshot.epoch } else { usize::MAX });
    }

    fn restart(&mut self, settings: Params, problem: Arc<Problem>) {
        if self.rival.as_ref().is_some_and(|it| !Arc::ptr_eq(it.state.run.problem(), &problem)) {
            self.rival = None;
        }
        self.trainer.send(Command::Restart(settings, problem));
        self.verifier.forget_thresholds();
        self.pace.is_playing = true;
    }
}

impl Bench for Train {
    fn status(&self, config: &Config) -> Status {
        let own = match self.part() {
            Some(part) => part.status(config),
            None if self.view == TrainView::Network => {
                Status { sentence: self.stepper.sentence(config), ..Status::default() }
            }
            None => self.commentary(config),
        };
        Status {
            input: title(&self.spec.data.table),
            purpose: "Watch a network learn a table",
            state: if self.view == TrainView::Sweep { own.state } else { self.progress() },
            views: VIEWS.map(|view| view.1).into(),
            view: self.view as usize,
            ..own
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        match self.part() {
            Some(part) => part.panes(area, config),
            None if self.view == TrainView::Weights => self.weight_panes(area),
            None if self.view == TrainView::Fit => {
                self.function.panes(self.errors(), area, &config.theme)
            }
            None if self.view == TrainView::Network => self.stepper.panes(area, config),
            None => self.live_panes(area),
        }
    }

    fn keys(&self) -> Vec<Hint> {
        let Some(part) = self.part() else { return self.run_keys() };
        let mut keys = part.keys();
        if self.view != TrainView::Sweep && !self.trainer.has_ended() {
            keys.push(self.pace.play_key());
        }
        keys.push(Hint::new(&[Action::Method], "method"));
        keys
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (self.view, action) {
            (_, Action::Play | Action::Method) => return self.control(action, cx),
            _ if self.part().is_none() => return self.control(action, cx),
            (TrainView::Inputs, Action::Remove) => self.drop_redundant_inputs(),
            (TrainView::Sweep, Action::Accept) => {
                let Some(settings) = self.sweeper.selected() else { return Ok(()) };
                self.restart(settings, self.trainer.state.run.problem().clone());
                self.pause_at = Some(settings.epochs());
                return self.show(TrainView::Live as usize, cx);
            }
            _ => return self.part_mut().map_or(Ok(()), |part| part.act(action, cx)),
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        self.learn(cx).inspect_err(|_| self.pace.is_playing = false)?;
        // A run that is making for a later epoch is of no use to the other views yet.
        if self.pace.is_playing || !self.trainer.is_busy() || self.told.is_none() {
            self.renew();
        }
        self.function.tick(cx)?;
        for action in self.stepper.tick(cx)? {
            if self.view == TrainView::Network {
                self.control(action, cx)?;
            }
        }
        self.part_mut().map_or(Ok(()), |part| part.tick(cx))
    }

    fn show(&mut self, view: usize, cx: &mut Context) -> Result<()> {
        (self.view, self.told) = (VIEWS[view].0, None);
        if self.view != TrainView::Sweep {
            self.sweeper.hide();
        }
        // The other views are for reading, so the paper's method, which never ends, holds still.
        let is_for_reading = self.part().is_some() || self.view == TrainView::Network;
        if is_for_reading && self.trainer.settings().method() == Method::Paper {
            self.pause();
        }
        self.renew();
        let insight =
            (TrainView::Rules as usize..=TrainView::Inputs as usize).position(|it| it == view);
        insight.map_or(Ok(()), |view| self.insight.show(view, cx))
    }

    /// The first four views are the bench's own.
    fn part(&self) -> Option<&dyn Bench> {
        match self.view {
            TrainView::Live | TrainView::Fit | TrainView::Network | TrainView::Weights => None,
            TrainView::Verify => Some(&self.verifier),
            TrainView::Consult => Some(&self.consult),
            TrainView::Rules | TrainView::Inside | TrainView::Inputs => Some(&self.insight),
            TrainView::Sweep => Some(&self.sweeper),
        }
    }

    fn part_mut(&mut self) -> Option<&mut dyn Bench> {
        match self.view {
            TrainView::Live | TrainView::Fit | TrainView::Network | TrainView::Weights => None,
            TrainView::Verify => Some(&mut self.verifier),
            TrainView::Consult => Some(&mut self.consult),
            TrainView::Rules | TrainView::Inside | TrainView::Inputs => Some(&mut self.insight),
            TrainView::Sweep => Some(&mut self.sweeper),
        }
    }

    fn told(&mut self, notices: Vec<Finding>) {
        self.notices = notices;
    }

    fn job(&self, config: &Config) -> Option<Job> {
        if self.view == TrainView::Sweep {
            self.sweeper.job(config)
        } else {
            Some(self.showing_spec().into())
        }
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        if self.view == TrainView::Sweep {
            self.sweeper.set(change, cx)
        } else {
            self.revise(change, cx)
        }
    }

    fn exports(&self, config: &Config) -> Vec<Export> {
        let own = self.part().map_or_else(Vec::new, |part| part.exports(config));
        own.into_iter().chain(self.files()).collect()
    }

    fn unsaved(&self) -> Option<&'static str> {
        (!self.spec.data.is_example() && !self.is_saved && self.trainer.epoch() > 0)
            .then_some("The model")
    }

    fn saved(&mut self) {
        self.is_saved = true;
    }
}
