//! A run on a worker: orders go in, and pictures of the run come out.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::Method;
use crate::net::{History, Params, Problem, Run, Snapshot, Watch};
use crate::tui::pace::FRAME;
use crate::tui::{Context, JobSlot};

/// How long the worker learns between pictures. A picture costs about a fortieth of this.
const SLICE: Duration = FRAME.saturating_mul(2);

/// A run at one moment.
pub struct Picture {
    pub view: Snapshot,
    pub run: Run,
}

/// What can be done to a run besides letting it learn.
pub enum Order {
    /// Start again with these settings, on these inputs.
    Restart(Params, Arc<Problem>),
    /// Take the rate and the momentum of these settings.
    Pace(Params),
    GoBackTo(usize),
    GoToBest,
}

pub struct Trainer {
    pub picture: Arc<Picture>,
    /// The errors of the run before this one.
    pub previous: Option<History>,
    /// The settings, once every order has been carried out.
    settings: Params,
    /// The epoch that the run is making for, once every order has been carried out.
    goal: usize,
    orders: VecDeque<Order>,
    /// Only a job locks it.
    worker: Arc<Mutex<Worker>>,
    job: JobSlot<Picture>,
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
            picture: Arc::new(Picture { view: watch.snapshot(), run: watch.run().clone() }),
            previous: None,
            settings,
            goal: 0,
            orders: VecDeque::new(),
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

    /// The epoch that is showing or, after an order to go back, the one that soon will be.
    pub fn epoch(&self) -> usize {
        self.picture.view.epoch.min(self.goal)
    }

    /// Whether the default method has stopped, or used up its epochs.
    pub fn has_ended(&self) -> bool {
        let view = &self.picture.view;
        self.settings.method() == Method::Default && view.is_done && self.goal >= view.epoch
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Makes for an epoch, ahead or behind.
    pub fn go_to(&mut self, epoch: usize) {
        if epoch < self.goal && (epoch < self.picture.view.epoch || self.is_busy()) {
            self.orders.push_back(Order::GoBackTo(epoch));
        }
        self.goal = epoch;
    }

    /// Stops making for a later epoch. What the worker has begun is kept.
    pub fn halt(&mut self) {
        self.goal = self.epoch();
    }

    pub fn order(&mut self, order: Order) {
        match order {
            Order::Restart(settings, _) => {
                let view = &self.picture.view;
                self.previous =
                    (view.epoch > 0).then(|| view.history.clone()).or(self.previous.take());
                (self.settings, self.goal) = (settings, 0);
                self.orders.clear();
            }
            Order::Pace(settings) => self.settings = settings,
            Order::GoBackTo(epoch) => self.goal = epoch,
            Order::GoToBest => self.goal = self.picture.view.best_epoch,
        }
        self.orders.push_back(order);
    }

    /// Takes the worker's picture, and says whether there was a new one.
    pub fn collect(&mut self) -> Result<bool> {
        let taken = self.job.take();
        if taken.is_err() {
            self.orders.clear();
            (self.settings, self.goal) = (self.picture.view.settings, self.picture.view.epoch);
        }
        let Some(picture) = taken? else { return Ok(false) };
        if self.orders.is_empty() {
            self.settings = picture.view.settings;
            self.goal = self.goal.max(picture.view.epoch);
        }
        self.picture = Arc::new(picture);
        if self.has_ended() && self.orders.is_empty() {
            self.halt();
        }
        Ok(true)
    }

    /// Sets the worker going for about a slice, if it is free and there is anything to do.
    pub fn work(&mut self, cx: &Context) {
        if self.is_busy() || self.orders.is_empty() && self.goal <= self.picture.view.epoch {
            return;
        }
        let (worker, orders, goal) =
            (self.worker.clone(), std::mem::take(&mut self.orders), self.goal);
        self.job.start(cx, move |_| {
            let mut worker = worker.lock().unwrap_or_else(PoisonError::into_inner);
            orders.into_iter().try_for_each(|order| worker.carry_out(order))?;
            worker.learn_towards(goal);
            Ok(Picture { view: worker.watch.snapshot(), run: worker.watch.run().clone() })
        });
    }
}

impl Worker {
    fn carry_out(&mut self, order: Order) -> Result<()> {
        let run = self.watch.run();
        match order {
            Order::Restart(settings, problem) => {
                let is_same = Arc::ptr_eq(&problem, run.problem());
                let run = if is_same { run.restart(settings) } else { Run::new(problem, settings) };
                *self = Self { watch: Watch::new(run?), epoch_time: FRAME };
            }
            Order::Pace(settings) => {
                self.watch.set_sgd(Some(settings.rate()), settings.momentum())?
            }
            Order::GoBackTo(epoch) => self.watch.go_to(epoch.min(run.epoch())),
            Order::GoToBest => self.watch.go_to_best(),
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
