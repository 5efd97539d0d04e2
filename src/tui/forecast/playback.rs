//! Where an animation stands among its steps, and how fast it moves on.

use crate::config::Action;
use crate::tui::{Context, Pace};

/// A place among steps whose number, `all`, changes with the series. It is never before the end of
/// the first step, and any place beyond the last stands for the end.
pub struct Playback {
    pub pace: Pace,
    frame: usize,
    /// A step builds up in all of its frames but the last, in which it happens.
    frames_per_step: usize,
}

impl Playback {
    /// Paused at the first step.
    pub fn new(frames_per_step: usize, frames_per_second: u32) -> Self {
        let mut pace = Pace::new(frames_per_second);
        pace.is_playing = false;
        Self { pace, frame: frames_per_step, frames_per_step }
    }

    /// The number of steps that have happened.
    pub fn steps(&self, all: usize) -> usize {
        (self.frame / self.frames_per_step).min(all)
    }

    /// The share of the next step that has built up.
    pub fn building(&self) -> f64 {
        (self.frame % self.frames_per_step) as f64 / (self.frames_per_step - 1).max(1) as f64
    }

    pub fn stop_at(&mut self, steps: usize) {
        (self.frame, self.pace.is_playing) =
            (steps.max(1).saturating_mul(self.frames_per_step), false);
    }

    /// Plays on, or from the start if it is at the end.
    pub fn play(&mut self, all: usize) {
        if self.steps(all) == all {
            self.stop_at(1);
        }
        self.pace.is_playing = true;
    }

    pub fn act(&mut self, action: Action, all: usize) {
        match action {
            Action::Play if !self.pace.is_playing => self.play(all),
            Action::Restart => self.play(0),
            Action::Right => self.stop_at((self.steps(all) + 1).min(all)),
            Action::Left => self.stop_at(self.steps(all).saturating_sub(1)),
            Action::First => self.stop_at(1),
            Action::Last => self.stop_at(all),
            _ => self.pace.act(action),
        }
    }

    pub fn tick(&mut self, all: usize, cx: &mut Context) {
        self.frame = self.frame.saturating_add(self.pace.due(cx));
        if self.pace.is_playing && self.steps(all) == all {
            self.stop_at(all);
        }
    }
}
