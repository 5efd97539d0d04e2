//! A run on a worker: commands go in, and states of the run come out.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::Method;
use crate::net::{History, Params, Problem, Run, Snapshot, Watch};
use crate::tui::pace::FRAME;
use crate::tui::{Context, JobSlot};

/// How long the worker learns between states. A state costs about a fortieth of this.
const SLICE: Duration = FRAME.saturating_mul(2);

/// A run at one moment.
pub struct RunState {
    pub snapshot: Snapshot,
    pub run: Run,
}

/// What can be done to a run besides letting it learn.
pub enum Command {
    /// Start again with these settings, on these inputs.
    Restart(Params, Arc<Problem>),
    /// Take the rate and the momentum of these settings.
    SetSgd(Params),
    GoBackTo(usize),
    GoToBest,
}

pub struct Trainer {
    pub state: Arc<RunState>,
    /// The errors of the run before this one.
    pub previous: Option<History>,
    /// The settings, once every command has been carried out.
    settings: Params,
    /// The epoch that the run is making for, once every command has been carried out.
    goal: usize,
    commands: VecDeque<Command>,
    /// Only a job locks it.
    worker: Arc<Mutex<Worker>>,
    job: JobSlot<RunState>,
}

struct Worker {
    watch: Watch,
    /// How long an epoch took when last it was timed.
    epoch_time: Duration,
}

impl Trainer {
    pub fn new(run: Run) -> Self {
        let (settings, watch) = (run.settings(), Watch::new(run));
        Self {
            state: Arc::new(RunState { snapshot: watch.snapshot(), run: watch.run().clone() }),
            previous: None,
            settings,
            goal: 0,
            commands: VecDeque::new(),
            worker: Arc::new(Mutex::new(Worker { watch, epoch_time: FRAME })),
            job: JobSlot::default(),
        }
    }

    pub fn settings(&self) -> Params {
        self.settings
    }

    pub fn goal(&self) -> usize {
        self.goal
    }

    /// The epoch that is showing or, after a command to go back, the one that soon will be.
    pub fn epoch(&self) -> usize {
        self.state.snapshot.epoch.min(self.goal)
    }

    /// Whether the default method has stopped, or used up its epochs.
    pub fn has_ended(&self) -> bool {
        let snapshot = &self.state.snapshot;
        self.settings.method() == Method::Default && snapshot.is_done && self.goal >= snapshot.epoch
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Makes for an epoch, ahead or behind.
    pub fn go_to(&mut self, epoch: usize) {
        if epoch < self.goal && (epoch < self.state.snapshot.epoch || self.is_busy()) {
            self.commands.push_back(Command::GoBackTo(epoch));
        }
        self.goal = epoch;
    }

    /// Stops making for a later epoch. What the worker has begun is kept.
    pub fn halt(&mut self) {
        self.goal = self.epoch();
    }

    pub fn send(&mut self, command: Command) {
        match command {
            Command::Restart(settings, _) => {
                let snapshot = &self.state.snapshot;
                self.previous =
                    (snapshot.epoch > 0).then(|| snapshot.history.clone()).or(self.previous.take());
                (self.settings, self.goal) = (settings, 0);
                self.commands.clear();
            }
            Command::SetSgd(settings) => self.settings = settings,
            Command::GoBackTo(epoch) => self.goal = epoch,
            Command::GoToBest => self.goal = self.state.snapshot.best_epoch,
        }
        self.commands.push_back(command);
    }

    /// Takes the worker's state, and says whether there was a new one.
    pub fn collect(&mut self) -> Result<bool> {
        let taken = self.job.take();
        if taken.is_err() {
            self.commands.clear();
            (self.settings, self.goal) = (self.state.snapshot.settings, self.state.snapshot.epoch);
        }
        let Some(state) = taken? else { return Ok(false) };
        if self.commands.is_empty() {
            self.settings = state.snapshot.settings;
            self.goal = self.goal.max(state.snapshot.epoch);
        }
        self.state = Arc::new(state);
        if self.has_ended() && self.commands.is_empty() {
            self.halt();
        }
        Ok(true)
    }

    /// Sets the worker going for about a slice, if it is free and there is anything to do.
    pub fn work(&mut self, cx: &Context) {
        if self.is_busy() || self.commands.is_empty() && self.goal <= self.state.snapshot.epoch {
            return;
        }
        let (worker, commands, goal) =
            (self.worker.clone(), std::mem::take(&mut self.commands), self.goal);
        self.job.start(cx, move |_| {
            let mut worker = worker.lock().unwrap_or_else(PoisonError::into_inner);
            commands.into_iter().try_for_each(|command| worker.carry_out(command))?;
            worker.learn_towards(goal);
            Ok(RunState { snapshot: worker.watch.snapshot(), run: worker.watch.run().clone() })
        });
    }
}

impl Worker {
    fn carry_out(&mut self, command: Command) -> Result<()> {
        let run = self.watch.run();
        match command {
            Command::Restart(settings, problem) => {
                let is_same = Arc::ptr_eq(&problem, run.problem());
                let run = if is_same { run.restart(settings) } else { Run::new(problem, settings) };
                *self = Self { watch: Watch::new(run?), epoch_time: FRAME };
            }
            Command::SetSgd(settings) => {
                self.watch.set_sgd(Some(settings.rate()), settings.momentum())?
            }
            Command::GoBackTo(epoch) => self.watch.go_to(epoch.min(run.epoch())),
            Command::GoToBest => self.watch.go_to_best(),
        }
        Ok(())
    }

    /// Learns for about a slice. Watching costs least when many epochs are asked for at once.
    fn learn_towards(&mut self, goal: usize) {
        let end = Instant::now() + SLICE;
        loop {
            let (run, start) = (self.watch.run(), Instant::now());
            let may_stop = run.settings().method() == Method::Default;
            if run.epoch() >= goal || start + SLICE / 4 >= end || may_stop && run.is_done() {
                return;
            }
            let fit = if may_stop { 0.0 } else { (end - start).div_duration_f64(self.epoch_time) };
            let epochs = (fit as usize).saturating_add(1).min(goal - run.epoch());
            self.watch.advance(epochs);
            self.epoch_time = start.elapsed().div_f64(epochs as f64);
        }
    }
}
