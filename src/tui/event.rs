//! What the event loop waits for, and how a worker rouses it.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use crossbeam_channel::Sender;
use crossterm::event::Event as Input;

pub(super) enum Event {
    /// Keys and the like. No more are read until these have been handled, so that an editor can
    /// have the terminal to itself.
    Input(Vec<Input>),
    /// A job has news.
    Wake,
    /// The terminal has closed, or the program was told to end.
    End,
    #[cfg(unix)]
    Suspend,
}

/// Rouses the event loop, and counts the jobs that may still do so.
#[derive(Clone)]
pub(super) struct Waker {
    pub events: Sender<Event>,
    pub started: Arc<AtomicUsize>,
    pub finished: Arc<AtomicUsize>,
}

impl Waker {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, started: Arc::default(), finished: Arc::default() }
    }

    pub fn wake(&self) {
        // Any event that is waiting leads to a tick. If nobody listens, there is nobody to wake.
        if self.events.is_empty() {
            let _ = self.events.send(Event::Wake);
        }
    }
}
