//! The shell's state: which bench is showing, what is open over it, and what is being loaded.

mod dialog;
mod draw;
mod export;
mod help;
mod input;
mod opening;
mod settings;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, unbounded};
use crossterm::event::Event as Input;
use ratatui::layout::Rect;

use self::dialog::{Dialog, Menu, Then};
use super::chart::Viewport;
use super::event::{Event, Waker};
use super::{Bench, Context, JobSlot, Opening, Tab, notice};
use crate::config::Config;
use crate::report::Ink;

/// The workbench, apart from any terminal: it takes input and the time, and draws into a buffer.
pub struct Workbench {
    /// The folder that files are opened from and saved in. It is empty for the current one.
    pub folder: PathBuf,
    config: Arc<Config>,
    tab: Tab,
    slots: [Slot; 4],
    /// A table's preview, over the tab, until the user says which bench it is for.
    cover: Option<Slot>,
    dialogs: Vec<Dialog>,
    message: Option<(Ink, String)>,
    opening: JobSlot<opening::Attempt>,
    /// When that began.
    opened_at: Instant,
    /// Whether what is being opened is the bench that is showing, with a setting changed.
    is_revising: bool,
    saving: Vec<export::Saving>,
    /// Keys that were typed while the tab's bench was loading.
    held: VecDeque<Input>,
    errands: VecDeque<Errand>,
    is_leaving: bool,
    area: Rect,
    now: Instant,
    wake_at: Option<Instant>,
    waker: Waker,
    events: Receiver<Event>,
}

/// A tab's bench. Its example is loaded when the tab is first shown.
#[derive(Default)]
struct Slot {
    bench: Option<Box<dyn Bench>>,
    loading: JobSlot<Opening>,
    has_been_tried: bool,
    focus: Focus,
}

#[derive(Clone, Copy, Default)]
struct Focus {
    /// The view that the rest applies to.
    view: usize,
    pane: usize,
    is_zoomed: bool,
    viewport: Viewport,
}

/// What only the event loop can do.
pub(super) enum Errand {
    Quit,
    Suspend,
    Edit(PathBuf, Then<()>),
}

impl Workbench {
    fn new(mut config: Config) -> Self {
        config.theme.colourless = std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
        let (sender, events) = unbounded();
        Self {
            folder: PathBuf::new(),
            config: Arc::new(config),
            tab: Tab::Train,
            slots: Default::default(),
            cover: None,
            dialogs: Vec::new(),
            message: None,
            opening: JobSlot::default(),
            opened_at: Instant::now(),
            is_revising: false,
            saving: Vec::new(),
            held: VecDeque::new(),
            errands: VecDeque::new(),
            is_leaving: false,
            area: Rect::ZERO,
            now: Instant::now(),
            wake_at: None,
            waker: Waker::new(sender),
            events,
        }
    }

    /// Ticks at `now` until no job is running, so that what is drawn next does not depend on how
    /// fast the machine is.
    pub fn settle(&mut self, now: Instant) {
        loop {
            let finished = self.waker.finished.load(SeqCst);
            self.tick(now);
            if self.waker.started.load(SeqCst) == finished {
                return;
            }
            if self.waker.finished.load(SeqCst) == finished {
                let _ = self.events.recv();
            }
        }
    }

    /// Ends each bench's work, as leaving does.
    pub fn leave(&mut self) -> Result<()> {
        let benches = self.slots.iter_mut().filter_map(|slot| slot.bench.as_mut());
        let outcomes: Vec<_> = benches.map(|bench| bench.leave()).collect();
        outcomes.into_iter().collect()
    }

    /// Collects what jobs have done and lets the bench move on. Returns when to do so next.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        (self.now, self.wake_at) = (now, None);
        self.attempt(Self::load);
        while !self.is_opening()
            && let Some(input) = self.held.pop_front()
        {
            self.handle(input);
            self.attempt(Self::load);
        }
        self.attempt(Self::finish_saving);
        self.attempt(|shell| shell.with_bench(|bench, cx| bench.tick(cx)));
        if self.is_leaving && self.saving.is_empty() {
            self.errands.push_back(Errand::Quit);
        }
        let next_second = self.opening.is_running().then(|| now + Duration::from_secs(1));
        self.wake_at.into_iter().chain(next_second).min()
    }

    pub(super) fn config(&self) -> &Config {
        &self.config
    }

    pub(super) fn channel(&self) -> (Sender<Event>, Receiver<Event>) {
        (self.waker.events.clone(), self.events.clone())
    }

    pub(super) fn errand(&mut self) -> Option<Errand> {
        self.errands.pop_front()
    }

    /// Whether there is no bench to take keys yet.
    pub(super) fn is_opening(&self) -> bool {
        self.slot().loading.is_running() || self.is_revising && self.opening.is_running()
    }

    /// Does something that may fail, and shows the error if it does.
    pub(super) fn attempt(&mut self, deed: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = deed(self) {
            self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Error(_)));
            self.dialogs.push(Dialog::Error(crate::job::describe(&error, notice::worded)));
        }
    }

    pub(super) fn bench(&self) -> Option<&dyn Bench> {
        self.slot().bench.as_deref()
    }

    /// Calls the bench that is showing, and then does what it has asked for.
    pub(super) fn with_bench(
        &mut self,
        call: impl FnOnce(&mut dyn Bench, &mut Context) -> Result<()>,
    ) -> Result<()> {
        let mut cx = self.context();
        let slot = self.slot_mut();
        let Some(bench) = slot.bench.as_deref_mut() else { return Ok(()) };
        let outcome = call(bench, &mut cx);
        let view = bench.status(&cx.config).view;
        if view != slot.focus.view {
            slot.focus = Focus { view, ..Focus::default() };
        }
        self.wake_at = cx.wake_at;
        cx.requests.into_iter().for_each(|request| self.grant(request));
        outcome
    }

    fn show(&mut self, mut dialog: Dialog) {
        if let Dialog::Picker(picker) = &mut dialog {
            picker.start_in(&self.folder);
        }
        self.dialogs.push(dialog);
    }

    fn context(&self) -> Context {
        let (config, waker) = (self.config.clone(), self.waker.clone());
        let (now, folder, wake_at) = (self.now, self.folder.clone(), self.wake_at);
        Context { config, now, folder, waker, wake_at, requests: Vec::new() }
    }

    fn slot(&self) -> &Slot {
        self.cover.as_ref().unwrap_or(&self.slots[self.tab as usize])
    }

    fn slot_mut(&mut self) -> &mut Slot {
        self.cover.as_mut().unwrap_or(&mut self.slots[self.tab as usize])
    }

    fn quit(&mut self) {
        let mut benches = self.slots.iter().filter_map(|slot| slot.bench.as_ref());
        let unsaved = benches.find_map(|it| Some((it.unsaved()?, it.how_to_save(&self.config))));
        let unsaved = unsaved.filter(|_| !self.is_saving_work());
        let is_asking =
            matches!(self.dialogs.last(), Some(Dialog::Menu(menu)) if menu.offers(QUIT));
        match unsaved {
            Some((work, how)) if !is_asking => {
                let question = format!("{work} is not saved. To save it, {how}.");
                let then: Then<()> = Box::new(|shell, ()| {
                    shell.is_leaving = true;
                    Ok(())
                });
                self.show(Dialog::Menu(Menu::confirm(question, QUIT, then)));
            }
            // Asked twice, it does not wait for a file to be written.
            _ if self.is_leaving => self.errands.push_back(Errand::Quit),
            _ => self.is_leaving = true,
        }
    }
}

const QUIT: &str = "Quit anyway";
