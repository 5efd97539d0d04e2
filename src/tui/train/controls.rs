//! The keys and settings that steer a run.

use anyhow::{Context as _, Result};

use super::network::Stepper;
use super::trainer::{Command, Trainer};
use super::{Train, TrainView};
use crate::Method;
use crate::config::Action;
use crate::job::train;
use crate::net::{Overrides, Run};
use crate::report::train::Axes;
use crate::tui::{Bench, Context, Field, Hint, Pace};

/// The rate at which the paper's weights oscillate.
const OSCILLATING_RATE: f64 = 0.5;
/// Epochs a second, at which that shows within a few seconds.
const OSCILLATING_PACE: u32 = 20;

impl Train {
    pub(super) fn run_keys(&self) -> Vec<Hint> {
        use Action::*;
        let mut keys = match self.trainer.has_ended() {
            _ if self.view == TrainView::Network => {
                [&Stepper::KEYS[..], &[self.pace.play_key()]].concat()
            }
            true => vec![Hint::new(&[Left], "step back")],
            false => vec![self.pace.play_key(), Hint::new(&[Left, Right], "step")],
        };
        keys.extend(self.offers_oscillation().then_some(Hint::new(&[Learn], "oscillate")));
        let has_choice = self.view == TrainView::Fit && self.problem.schema.inputs.len() > 1;
        keys.extend(has_choice.then_some(Hint::new(&[Change], "axes")));
        keys.extend([
            Hint::new(&[RateDown, RateUp], "rate"),
            Hint::new(&[Method], "method"),
            Pace::SPEED_KEYS,
            Hint::new(&[Restart], "restart"),
            Hint::new(&[Best], "best epoch"),
            Hint::new(&[Why], "why"),
            Hint::quiet(&[Smaller, Larger], "fewer or more hidden units, in a new run"),
            Hint::quiet(&[GoTo], "go to an epoch"),
            Hint::quiet(&[First], "go back to the untrained network"),
        ]);
        let has_momentum = self.trainer.settings().momentum().is_some();
        keys.extend(has_momentum.then_some(Hint::quiet(&[MomentumDown, MomentumUp], "momentum")));
        let has_outputs = self.problem.schema.width() > 1 && self.view != TrainView::Network;
        keys.extend(has_outputs.then_some(Hint::quiet(&[Next, Previous], "show other outputs")));
        keys
    }

    pub(super) fn control(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let epoch = if self.pace.is_playing { self.trainer.epoch() } else { self.trainer.goal() };
        let outputs = self.problem.schema.width();
        match action {
            _ if self.view == TrainView::Network
                && Stepper::KEYS.iter().any(|it| it.actions.contains(&action)) =>
            {
                let epochs = self.stepper.act(action, epoch);
                self.jump_to(epoch.saturating_add_signed(epochs));
            }
            Action::Learn => {
                let rate = Overrides { rate: Some(OSCILLATING_RATE), ..Overrides::default() };
                (self.pace, self.pause_at) = (Pace::new(OSCILLATING_PACE), None);
                self.restart(self.trainer.settings().with(rate)?, self.problem.clone());
            }
            Action::Change => self.choose_axes(cx),
            Action::Play
                if self.pace.is_playing || self.trainer.goal() > self.trainer.epoch() + 1 =>
            {
                self.pause()
            }
            Action::Play | Action::Faster | Action::Slower => {
                self.pace.act(action);
                self.trainer.halt();
            }
            Action::Left => self.jump_to(epoch.saturating_sub(1)),
            Action::Right => self.jump_to(epoch.saturating_add(1)),
            Action::First => self.jump_to(0),
            Action::GoTo => {
                cx.ask("Go to which epoch?", Field::number(""), |bench: &mut Self, answer, _| {
                    bench.jump_to(
                        answer.replace(',', "").parse().ok().context("Type a whole number.")?,
                    );
                    Ok(())
                })
            }
            Action::Best => {
                self.pause();
                self.trainer.send(Command::GoToBest);
            }
            Action::Restart => self.restart(self.trainer.settings(), self.problem.clone()),
            Action::Method => self.switch_method(cx)?,
            Action::Why => {
                self.consult =
                    crate::tui::consult::Consult::new(self.trainer.state.snapshot.network.clone())
                        .with_why();
                return self.show(TrainView::Consult as usize, cx);
            }
            Action::Next => (self.output, self.told) = ((self.output + 1) % outputs, None),
            Action::Previous => {
                (self.output, self.told) = ((self.output + outputs - 1) % outputs, None)
            }
            Action::RateDown => return self.step("rate", -1, cx),
            Action::RateUp => return self.step("rate", 1, cx),
            Action::MomentumDown => return self.step("momentum", -1, cx),
            Action::MomentumUp => return self.step("momentum", 1, cx),
            Action::Smaller => return self.step("hidden", -1, cx),
            Action::Larger => return self.step("hidden", 1, cx),
            _ => {}
        }
        Ok(())
    }

    /// Whether this is the paper's run, at a rate below the one that it warns of.
    pub(super) fn offers_oscillation(&self) -> bool {
        let settings = self.trainer.settings();
        self.spec.data.is_flares()
            && self.view == TrainView::Live
            && settings.method() == Method::Paper
            && settings.rate() < OSCILLATING_RATE
    }

    fn choose_axes(&self, cx: &mut Context) {
        let inputs = &self.trainer.state.run.problem().schema.inputs;
        let mut names: Vec<String> = inputs.iter().map(|input| input.name.clone()).collect();
        cx.choose("Which input goes across?", names.clone(), move |_: &mut Self, across, cx| {
            names[across] = "None: draw the fitted curve".into();
            cx.choose("Which input goes up?", names, move |bench: &mut Self, up, _| {
                bench.function.axes = Some(Axes { across, up: (up != across).then_some(up) });
                bench.told = None;
                Ok(())
            });
            Ok(())
        });
    }

    /// Collects the worker's state, and gives it the epochs that are due.
    pub(super) fn learn(&mut self, cx: &mut Context) -> Result<()> {
        if let Some(rival) = self.starting_rival.take()? {
            self.swap_in(rival);
        }
        self.is_saved &= !self.trainer.collect()?;
        let epoch = self.trainer.epoch();
        if self.trainer.has_ended() || self.pause_at.take_if(|&mut last| epoch >= last).is_some() {
            self.pace.is_playing = false;
        }
        // Flat out, the worker's states set the pace, and a timer would only draw them twice.
        let due = if self.trainer.goal() == usize::MAX { 0 } else { self.pace.due(cx) };
        if due > 0 {
            // Epochs that a slow machine could not keep up with are not owed.
            let goal = self.trainer.goal().max(epoch.saturating_add(due));
            self.trainer.go_to(goal.min(self.pause_at.unwrap_or(usize::MAX)));
        }
        self.trainer.work(cx);
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        self.pace.is_playing = false;
        self.trainer.halt();
    }

    fn jump_to(&mut self, epoch: usize) {
        self.pace.is_playing = false;
        self.trainer.go_to(epoch);
    }

    pub(super) fn switch_method(&mut self, cx: &Context) -> Result<()> {
        self.pause();
        if let Some(rival) = self.rival.take() {
            self.swap_in(rival);
            return Ok(());
        }
        let (own, problem) = (self.trainer.settings(), self.trainer.state.run.problem().clone());
        let (method, overrides) = (Some(own.method().other()), Overrides::default());
        let settings =
            train::Train { method, overrides, ..self.spec.clone() }.params(&cx.config)?;
        self.starting_rival.start(cx, move |_| Ok(Trainer::new(Run::new(problem, settings)?)));
        Ok(())
    }

    /// Shows the other method's run, with this one's errors behind it.
    fn swap_in(&mut self, mut rival: Trainer) {
        let is_new = rival.goal() == 0;
        rival.previous = Some(self.trainer.state.snapshot.history.clone());
        self.rival = Some(std::mem::replace(&mut self.trainer, rival));
        self.verifier.forget_thresholds();
        // The paper's method is first compared at its usual length, before it overfits.
        let settings = self.trainer.settings();
        self.pause_at = (is_new && settings.method() == Method::Paper).then_some(settings.epochs());
        (self.pace.is_playing, self.is_saved) =
            (is_new || settings.method() == Method::Default, false);
    }
}
