//! What a bench can ask of the shell.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::dialog::{Dialog, Menu, Picker, Prompt, Then};
use super::job::Waker;
use super::{Bench, Field, Opening, Workbench};
use crate::config::Config;
use crate::report::Ink;

/// Makes a bench on a worker.
pub(super) type Opener = Box<dyn FnOnce(&Config) -> Result<Opening> + Send>;

pub(super) enum Request {
    Say(Ink, String),
    Dialog(Dialog),
    Edit(PathBuf, Then<()>),
    Open(Opener),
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
    pub fn ask<B: Bench>(
        &mut self,
        question: impl Into<String>,
        field: Field,
        then: impl Fn(&mut B, &str, &mut Context) -> Result<()> + 'static,
    ) {
        let prompt = Prompt::new(question, field, move |workbench, answer| {
            with(workbench, |bench, cx| then(bench, answer, cx))
        });
        self.requests.push(Request::Dialog(Dialog::Prompt(prompt)));
    }

    /// Offers choices; `then` gets the place of the one that is taken.
    pub fn choose<B: Bench>(
        &mut self,
        question: impl Into<String>,
        choices: Vec<String>,
        then: impl FnOnce(&mut B, usize, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::Dialog(Dialog::Menu(Menu::new(
            question,
            choices,
            reply(then),
        ))));
    }

    /// Asks before doing something that loses work. `deed` is the label of the answer that does it.
    pub fn confirm<B: Bench>(
        &mut self,
        question: impl Into<String>,
        deed: &str,
        then: impl FnOnce(&mut B, &mut Context) -> Result<()> + 'static,
    ) {
        let menu = Menu::confirm(question, deed, reply(move |bench, (), cx| then(bench, cx)));
        self.requests.push(Request::Dialog(Dialog::Menu(menu)));
    }

    /// Has the user pick a file.
    pub fn pick_file<B: Bench>(
        &mut self,
        title: &'static str,
        then: impl FnOnce(&mut B, PathBuf, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::Dialog(Dialog::Picker(Picker::new(title, &[], reply(then)))));
    }

    /// Gives the terminal to the user's editor, on this file.
    pub fn edit<B: Bench>(
        &mut self,
        path: PathBuf,
        then: impl FnOnce(&mut B, &mut Context) -> Result<()> + 'static,
    ) {
        self.requests.push(Request::Edit(path, reply(move |bench, (), cx| then(bench, cx))));
    }

    /// Makes a bench on a worker, and shows it in `tab` in place of the one that is there.
    pub fn open<B: Bench>(
        &mut self,
        tab: super::Tab,
        make: impl FnOnce(&Config) -> Result<B> + Send + 'static,
    ) {
        let opener = move |config: &Config| Ok(Opening::at(tab, make(config)?));
        self.requests.push(Request::Open(Box::new(opener)));
    }

    /// Closes a bench that covers a tab.
    pub fn close(&mut self) {
        self.requests.push(Request::Close);
    }
}

fn reply<B: Bench, T>(
    then: impl FnOnce(&mut B, T, &mut Context) -> Result<()> + 'static,
) -> Then<T> {
    Box::new(move |workbench, answer| with(workbench, |bench, cx| then(bench, answer, cx)))
}

/// Calls `then` on the bench that is showing, unless another kind has taken its place meanwhile.
fn with<B: Bench>(
    workbench: &mut Workbench,
    then: impl FnOnce(&mut B, &mut Context) -> Result<()>,
) -> Result<()> {
    workbench.with_bench(|bench, cx| {
        (bench as &mut dyn Any).downcast_mut().map_or(Ok(()), |bench| then(bench, cx))
    })
}

#[cfg(test)]
impl Context {
    /// A context that belongs to no workbench, and the channel that its jobs would wake.
    pub(super) fn alone() -> (Self, crossbeam_channel::Receiver<super::run::Event>) {
        let (sender, events) = crossbeam_channel::unbounded();
        let (config, waker) = (Arc::new(Config::defaults().unwrap()), Waker::new(sender));
        let (now, folder) = (Instant::now(), PathBuf::new());
        (Self { config, now, folder, waker, wake_at: None, requests: Vec::new() }, events)
    }
}
