//! Opening a bench on a worker, and offering a way on when that fails.

use std::path::PathBuf;

use anyhow::Result;

use super::dialog::{Dialog, Menu, Prompt, Then};
use super::{Slot, Workbench};
use crate::config::Config;
use crate::data::ReadOptions;
use crate::job::{self, Job, Meaning, Options, Preloaded};
use crate::tui::context::{Destination, OpenRequest};
use crate::tui::open::{self, Refusal};
use crate::tui::{Field, Opening, Tab, notice};
use crate::{Error, Remedy};

/// The end of an attempt to open a bench.
pub(super) type Attempt = Result<Opening, Box<Refusal>>;

impl Workbench {
    /// The workbench on a file, or else on its examples.
    pub(crate) fn on_input(config: Config, input: Option<(PathBuf, ReadOptions)>) -> Result<Self> {
        Self::on(
            config,
            input.map(|(path, reading)| Destination::File { path, reading, tab: Tab::Train }),
        )
    }

    /// The workbench on a job's bench.
    pub(crate) fn on_job(config: Config, job: Job) -> Result<Self> {
        Self::on(config, Some(Destination::Bench(job)))
    }

    fn on(config: Config, destination: Option<Destination>) -> Result<Self> {
        let mut workbench = Self::new(config);
        if let Some(destination) = destination {
            let opened = open::open(destination, None, &workbench.config, &|_| true);
            workbench.install(opened.map_err(|refusal| refusal.error)?);
        }
        Ok(workbench)
    }

    pub(in crate::tui) fn open(
        &mut self,
        OpenRequest { destination, preloaded, is_revision }: OpenRequest,
    ) {
        let cx = self.context();
        let config = cx.config.clone();
        (self.is_revising, self.opened_at) = (is_revision, self.now);
        self.opening.start(&cx, move |progress| {
            Ok(open::open(destination, preloaded, &config, &|share| progress.goes_on_from(share)))
        });
    }

    /// How long opening has taken, and how far it has come if its job can tell.
    pub(super) fn opening_sentence(&self) -> String {
        let waited = self.now.saturating_duration_since(self.opened_at).as_secs();
        match (self.opening.is_running() && waited > 0, self.opening.percent()) {
            (false, _) => "Opening…".into(),
            (true, 0) => format!("Opening… {waited} s"),
            (true, percent) => format!("Opening… {waited} s, {percent}%"),
        }
    }

    /// Starts to load the tab's example if it has no bench, and shows whatever has been loaded.
    pub(super) fn load(&mut self) -> Result<()> {
        let (cx, tab) = (self.context(), self.tab);
        let slot = &mut self.slots[tab as usize];
        if self.cover.is_none() && !std::mem::replace(&mut slot.has_been_tried, true) {
            let config = cx.config.clone();
            let example = move || open::open(open::example(tab), None, &config, &|_| true);
            slot.loading.start(&cx, move |_| example().map_err(|refusal| refusal.error));
        }
        if let Some(example) = slot.loading.take()? {
            slot.bench = Some(example.bench);
        }
        let opening = match self.opening.take()? {
            None => return Ok(()),
            Some(Err(refusal)) => return self.offer_remedies(*refusal),
            Some(Ok(opening)) => opening,
        };
        let replaced = opening.tab.map(|tab| &mut self.slots[tab as usize]);
        match replaced.and_then(|slot| slot.bench.as_ref()?.unsaved()) {
            // A change of a setting starts a new run, as the user knows.
            Some(work) if !self.is_revising => {
                let question = format!("{work} is not saved, and will be lost.");
                let then: Then<()> = Box::new(|shell, ()| shell.replace(opening));
                self.show(Dialog::Menu(Menu::confirm(question, "Open anyway", then)));
                Ok(())
            }
            _ => self.replace(opening),
        }
    }

    fn replace(&mut self, opening: Opening) -> Result<()> {
        let replaced = opening.tab.and_then(|tab| self.slots[tab as usize].bench.as_mut());
        replaced.map_or(Ok(()), |bench| bench.leave())?;
        // Their answers were meant for the bench that was showing.
        self.dialogs.retain(|dialog| self.is_revising && matches!(dialog, Dialog::Settings(_)));
        self.install(opening);
        Ok(())
    }

    fn install(&mut self, Opening { tab, bench }: Opening) {
        let slot = Slot { bench: Some(bench), has_been_tried: true, ..Slot::default() };
        match tab {
            Some(tab) => (self.tab, self.slots[tab as usize], self.cover) = (tab, slot, None),
            None => self.cover = Some(slot),
        }
    }

    /// Shows why a job could not be opened, with its first fault's remedies to choose from.
    fn offer_remedies(&mut self, Refusal { error, tried, preloaded }: Refusal) -> Result<()> {
        let fault = error.downcast_ref::<Error>().map(Error::first);
        let mut remedies = fault.map_or_else(Vec::new, |fault| fault.remedies.clone());
        remedies
            .retain(|it| tried.job().is_some_and(|job| job.with(it.setting.name(), &[]).is_ok()));
        if remedies.is_empty() {
            return Err(error);
        }
        let question = job::describe(&error, |fault| fault.worded(|_| None));
        let choices = remedies.iter().map(notice::choice).collect();
        let then: Then<usize> =
            Box::new(move |shell, at| shell.remedy(&remedies[at], tried, preloaded));
        self.show(Dialog::Menu(Menu::new(question, choices, then)));
        Ok(())
    }

    /// Tries again with a remedy, once the user has given any value that it lacks.
    fn remedy(
        &mut self,
        remedy: &Remedy,
        tried: Destination,
        preloaded: Option<Preloaded>,
    ) -> Result<()> {
        let (name, is_revision) = (remedy.setting.name(), self.is_revising);
        let Some(job) = tried.job().cloned() else { return Ok(()) };
        let mut copy = job.clone();
        let Some(option) = copy.options().into_iter().find(|it| it.name == name) else {
            return Ok(());
        };
        let kept = if option.has_commas { option.typed() } else { Vec::new() };
        if remedy.value.is_none() && matches!(option.meaning, Meaning::Role(_)) {
            self.open(OpenRequest {
                destination: Destination::Columns { job, is_decided: true },
                preloaded,
                is_revision: false,
            });
            return Ok(());
        }
        let retry = move |shell: &mut Self, typed: &str| {
            let job = job.with(name, &[&kept[..], &[typed.into()]].concat())?;
            shell.open(OpenRequest {
                destination: tried.with_job(job),
                preloaded: preloaded.clone(),
                is_revision,
            });
            Ok(())
        };
        match &remedy.value {
            Some(value) => return retry(self, value),
            None => self.show(Dialog::Prompt(Prompt::new(option.help, Field::text(""), retry))),
        }
        Ok(())
    }
}
