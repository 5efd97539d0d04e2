//! What a bench can ask of the shell.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::event::Waker;
use super::{Field, Tab};
use crate::config::Config;
use crate::data::ReadOptions;
use crate::job::{Job, Preloaded};
use crate::report::Ink;

/// Where the user wants to go.
#[derive(Clone)]
pub enum Destination {
    /// The bench that fits an input. A table is for the `tab` that it was opened from.
    File {
        path: PathBuf,
        reading: ReadOptions,
        tab: Tab,
    },
    /// The column screen of a job's table. Unless it `is_decided`, the user then chooses the bench.
    Columns {
        job: Job,
        is_decided: bool,
    },
    Bench(Job),
}

impl Destination {
    pub fn job(&self) -> Option<&Job> {
        match self {
            Self::File { .. } => None,
            Self::Columns { job, .. } | Self::Bench(job) => Some(job),
        }
    }

    /// The same screen, for another job.
    pub fn with_job(&self, job: Job) -> Self {
        match *self {
            Self::Columns { is_decided, .. } => Self::Columns { job, is_decided },
            _ => Self::Bench(job),
        }
    }
}

/// A request to open a bench on a worker.
pub struct OpenRequest {
    pub destination: Destination,
    pub preloaded: Option<Preloaded>,
    /// Whether it is the bench that is showing, with a setting changed.
    pub is_revision: bool,
}

impl From<Destination> for OpenRequest {
    fn from(destination: Destination) -> Self {
        Self { destination, preloaded: None, is_revision: false }
    }
}

/// What a bench does with a dialog's answer.
pub(super) type Reply<T> = Box<dyn FnOnce(&mut dyn Any, T, &mut Context) -> Result<()>>;
/// The same for a typed answer, which is asked for again if it is refused.
type Retry = Box<dyn Fn(&mut dyn Any, &str, &mut Context) -> Result<()>>;

pub(super) enum Request {
    Say(Ink, String),
    Ask(String, Field, Retry),
    Choose(String, Vec<String>, Reply<usize>),
    Confirm(String, String, Reply<()>),
    PickFile(&'static str, Reply<PathBuf>),
    Edit(PathBuf, Reply<()>),
    Open(OpenRequest),
    Close,
}

/// The shell, as a bench sees it while it handles one event.
///
/// A dialog answers later, by calling `then` with the bench that asked. Name that bench's type in
/// the closure: `|bench: &mut Self, answer, cx| ..`.
pub struct Context {
    pub config: Arc<Config>,
    /// The time of the event. Benches read no other clock, so that tests can set it.
    pub now: Instant,
    /// The folder that files are opened from and saved in.
    pub folder: PathBuf,
    pub(super) waker: Waker,
    pub(super) wake_at: Option<Instant>,
    pub(super) requests: Vec<Request>,
}

impl Context {
    /// Asks for a tick at this time, though nothing else happens.
    pub fn wake_at(&mut self, time: Instant) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }

    /// Shows a message in place of the bench's sentence, until the next key.
    pub fn say(&mut self, message: impl Into<String>) {
        self.requests.push(Request::Say(Ink::Accent, message.into()));
    }

    /// Like [`say`](Self::say), for something that was refused.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.requests.push(Request::Say(Ink::Bad, message.into()));
    }

    /// Asks for a line of text. If `then` fails, the question stays, with the error under it.
    pub fn ask<B: Any>(
        &mut self,
        question: impl Into<String>,
        field: Field,
        then: impl Fn(&mut B, &str, &mut Context) -> Result<()> + 'static,
    ) {
        let then: Retry = Box::new(move |bench, answer, cx| {
            bench.downcast_mut().map_or(Ok(()), |it| then(it, answer, cx))
        });
        self.requests.push(Request::Ask(question.into(), field, then));
    }

    /// Offers choices; `then` gets the place of the one that is taken.
    pub fn choose<B: Any>(
        &mut self,
        question: impl Into<String>,
        choices: Vec<String>,
        then: impl FnOnce(&mut B, usize, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::Choose(question.into(), choices, reply(then)));
    }

    /// Asks before doing something that loses work. `deed` is the label of the answer that does it.
    pub fn confirm<B: Any>(
        &mut self,
        question: impl Into<String>,
        deed: &str,
        then: impl FnOnce(&mut B, &mut Context) -> Result<()> + 'static,
    ) {
        let then = reply(move |bench, (), cx| then(bench, cx));
        self.requests.push(Request::Confirm(question.into(), deed.into(), then));
    }

    /// Has the user pick a file.
    pub fn pick_file<B: Any>(
        &mut self,
        title: &'static str,
        then: impl FnOnce(&mut B, PathBuf, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::PickFile(title, reply(then)));
    }

    /// Gives the terminal to the user's editor, on this file.
    pub fn edit<B: Any>(
        &mut self,
        path: PathBuf,
        then: impl FnOnce(&mut B, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::Edit(path, reply(move |bench, (), cx| then(bench, cx))));
    }

    /// Makes a bench on a worker, and shows it in place of the one that is in its tab.
    pub fn open(&mut self, order: impl Into<OpenRequest>) {
        self.requests.push(Request::Open(order.into()));
    }

    /// Opens the bench that is showing afresh, on a changed job. If that fails, it stays as it is.
    pub fn reopen(&mut self, job: impl Into<Job>) {
        self.open(OpenRequest { is_revision: true, ..Destination::Bench(job.into()).into() });
    }

    /// Closes a bench that covers a tab.
    pub fn close(&mut self) {
        self.requests.push(Request::Close);
    }
}

/// Calls `then` on the bench that is showing, unless another kind has taken its place meanwhile.
fn reply<B: Any, T>(
    then: impl FnOnce(&mut B, T, &mut Context) -> Result<()> + 'static,
) -> Reply<T> {
    Box::new(|bench, answer, cx| bench.downcast_mut().map_or(Ok(()), |it| then(it, answer, cx)))
}

#[cfg(test)]
impl Context {
    /// A context that belongs to no workbench, and the channel that its jobs would wake.
    pub(super) fn alone() -> (Self, crossbeam_channel::Receiver<super::event::Event>) {
        let (sender, events) = crossbeam_channel::unbounded();
        let (config, waker) = (Arc::new(Config::defaults().unwrap()), Waker::new(sender));
        let (now, folder) = (Instant::now(), PathBuf::new());
        (Self { config, now, folder, waker, wake_at: None, requests: Vec::new() }, events)
    }
}
