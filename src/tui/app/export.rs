//! The export menu: the focused pane as SVG or CSV, and whatever the bench adds.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Workbench;
use super::dialog::{Dialog, Menu, Prompt, Then};
use crate::job::{Env, title};
use crate::report::{Ink, Sheet};
use crate::store;
use crate::tui::dialog::resolve;
use crate::tui::pane::Content;
use crate::tui::{Export, Field, JobSlot, Listener, Tab};

/// A file that a worker is making.
pub(super) struct Saving {
    job: JobSlot<PathBuf>,
    /// The bench whose unsaved work it holds.
    keeps: Option<Tab>,
}

impl Workbench {
    pub(super) fn offer_exports(&mut self) {
        let mut exports = self.bench().map_or_else(Vec::new, |bench| bench.exports(&self.config));
        exports.splice(0..0, self.pane_exports());
        if exports.is_empty() {
            self.message = Some((Ink::Bad, "There is nothing here to export yet.".into()));
            return;
        }
        let labels = exports.iter().map(|export| export.label.clone()).collect();
        let then: Then<usize> = Box::new(move |shell, choice| {
            shell.ask_for_name(exports.swap_remove(choice));
            Ok(())
        });
        self.show(Dialog::Menu(Menu::new("Export", labels, then)));
    }

    pub(super) fn finish_saving(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for saving in &mut self.saving {
            match saving.job.take() {
                Ok(None) => {}
                Ok(Some(path)) => {
                    self.message = Some((Ink::Good, format!("Saved {}.", path.display())));
                    let slot = saving.keeps.map(|tab| &mut self.slots[tab as usize]);
                    if let Some(bench) = slot.and_then(|slot| slot.bench.as_mut()) {
                        bench.saved();
                    }
                }
                Err(error) => (outcome, self.is_leaving) = (Err(error), false),
            }
        }
        self.saving.retain(|saving| saving.job.is_running());
        outcome
    }

    pub(super) fn is_saving_work(&self) -> bool {
        self.saving.iter().any(|saving| saving.keeps.is_some())
    }

    fn pane_exports(&self) -> Vec<Export> {
        let Some((_, pane)) = self.focused_pane() else { return Vec::new() };
        let words = pane.title.to_lowercase();
        let words = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let (title, stem) = (&pane.title, words.take(6).collect::<Vec<_>>().join("-"));
        let numbers = |sheet: Sheet| {
            Export::new(format!("{title}, as CSV"), format!("{stem}.csv"), move || Ok(sheet.csv()?))
        };
        match pane.content {
            Content::Figure(figure) => {
                let (numbers, figure) = (numbers(figure.numbers()), figure.into_owned());
                let svg = move || Ok(figure.svg().into());
                vec![Export::new(format!("{title}, as SVG"), format!("{stem}.svg"), svg), numbers]
            }
            Content::Sheet(sheet, _) => vec![numbers(sheet.into_owned())],
            Content::Text(_) | Content::Custom(_) => Vec::new(),
        }
    }

    fn ask_for_name(&mut self, export: Export) {
        let field = Field::suggesting(&export.file);
        let extension = PathBuf::from(&export.file).extension().unwrap_or_default().to_owned();
        let export = std::cell::Cell::new(Some(export));
        let prompt = Prompt::new("Save as", field, move |shell, name| {
            let mut path = resolve(&shell.folder, name);
            ensure!(!name.is_empty() && !path.is_dir(), "Type a name for the file.");
            if path.extension().is_none() {
                path.set_extension(&extension);
            }
            let folder =
                std::path::absolute(&path)?.parent().map(PathBuf::from).unwrap_or_default();
            ensure!(folder.is_dir(), "There is no folder {}.", folder.display());
            store::check_writable(&path)?;
            let Some(export) = export.take() else { return Ok(()) };
            if !path.exists() {
                return shell.save(export, path);
            }
            let question = format!("{} is already there.", path.display());
            let then: Then<()> = Box::new(move |shell, ()| shell.save(export, path));
            shell.show(Dialog::Menu(Menu::confirm(question, "Overwrite it", then)));
            Ok(())
        });
        self.show(Dialog::Prompt(prompt));
    }

    fn save(&mut self, export: Export, path: PathBuf) -> Result<()> {
        let mut job = JobSlot::default();
        let config = self.config.clone();
        job.start(&self.context(), move |_| {
            let listener = Listener::new(&|_| true);
            let bytes = (export.contents)(&title(&path), &Env::new(&config, &listener))?;
            store::write(&path, &bytes)?;
            Ok(path)
        });
        self.saving.push(Saving { job, keeps: export.keeps_work.then_some(self.tab) });
        Ok(())
    }
}
