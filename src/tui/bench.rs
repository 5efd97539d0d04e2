//! What every bench is to the shell.

use std::any::Any;

use anyhow::Result;
use ratatui::layout::{Position, Rect};

use super::{Context, Field, Pane};
use crate::config::{Action, Config};
use crate::report::{Ink, Page};

/// One screen's state. The methods that take `&self` describe it, and must be quick: they are
/// called for every frame. An error from the others is shown in a dialog, and the bench goes on.
pub trait Bench: Any + Send {
    /// The words above and below the panes.
    fn status(&self, config: &Config) -> Status;

    /// The panes, placed in `area`. The first has the focus at first.
    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)>;

    /// The keys that work now, the most useful first. Only these reach [`act`](Self::act).
    fn keys(&self) -> Vec<Hint>;

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()>;

    /// Collects what jobs have done, and takes the steps that are due. It is called after every
    /// event, and only while the bench is showing.
    fn tick(&mut self, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// Goes to one of [`Status::views`].
    fn show(&mut self, _view: usize, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The field that is being typed in.
    fn field(&self) -> Option<&Field> {
        None
    }

    /// Takes the field back after an edit.
    fn typed(&mut self, _field: Field, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    fn click(&mut self, _click: Click, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The rows of the settings panel.
    fn settings(&self) -> Vec<Setting> {
        Vec::new()
    }

    /// Moves the setting of this name to its next value (`by` is 1) or the one before (-1).
    fn adjust(&mut self, _name: &str, _by: isize, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// What can be saved besides the focused pane, as it stands now.
    fn exports(&self) -> Vec<Export> {
        Vec::new()
    }

    /// What closing the bench would lose, such as "The model".
    fn unsaved(&self) -> Option<&'static str> {
        None
    }

    /// Called once an export that [`keeps_work`](Export::keeps_work) is on disk.
    fn saved(&mut self) {}

    /// Called before the bench is closed.
    fn leave(&mut self) -> Result<()> {
        Ok(())
    }
}

/// The four places for a bench.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Train,
    Rate,
    Forecast,
    Solve,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Train, Self::Rate, Self::Forecast, Self::Solve];

    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "Train",
            Self::Rate => "Rate",
            Self::Forecast => "Forecast",
            Self::Solve => "Solve",
        }
    }
}

/// A bench that is ready to be shown.
pub struct Opening {
    /// The tab that it takes over. Without one, it covers the tab that is showing.
    pub(super) tab: Option<Tab>,
    pub(super) bench: Box<dyn Bench>,
}

impl Opening {
    pub fn at(tab: Tab, bench: impl Bench) -> Self {
        Self { tab: Some(tab), bench: Box::new(bench) }
    }
}

/// The words above and below a bench's panes.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// The input's name.
    pub input: String,
    /// What the bench is for, in a few words.
    pub purpose: &'static str,
    /// The method, its main settings and how far it has come.
    pub state: String,
    /// The names of the bench's views, if it has several.
    pub views: Vec<&'static str>,
    /// Which of them is showing.
    pub view: usize,
    /// What is happening. About 155 characters always fit.
    pub sentence: String,
    /// The sentence's colour.
    pub tone: Ink,
}

/// Keys that work now, and what they do here.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub actions: &'static [Action],
    pub label: &'static str,
    /// Whether it is left to the help screen.
    pub is_quiet: bool,
}

impl Hint {
    /// The keys that page through a list, for [`move_in_list`].
    pub const PAGE_KEYS: Self = Self::quiet(&[Action::PageUp, Action::PageDown], "page");

    /// Keys for the bottom line, as far as there is room, and for the help screen.
    pub const fn new(actions: &'static [Action], label: &'static str) -> Self {
        Self { actions, label, is_quiet: false }
    }

    /// Keys for the help screen alone.
    pub const fn quiet(actions: &'static [Action], label: &'static str) -> Self {
        Self { actions, label, is_quiet: true }
    }
}

/// A press or a drag of the mouse inside a pane.
#[derive(Clone, Copy, Debug)]
pub struct Click {
    /// The pane's place in [`Bench::panes`].
    pub pane: usize,
    /// The area that its content was drawn in.
    pub area: Rect,
    /// The place on the screen.
    pub at: Position,
    /// The row of a sheet that is there.
    pub row: Option<usize>,
    /// Whether the button was already down.
    pub is_drag: bool,
}

/// A row of the settings panel.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub value: String,
    /// What it does, in a sentence.
    pub help: &'static str,
}

impl Setting {
    pub fn new(name: &'static str, value: impl ToString, help: &'static str) -> Self {
        Self { name, value: value.to_string(), help }
    }
}

/// The next of `values`, which ascend, above `current` (`by` is 1) or below it (-1). At either end
/// it is `current`.
pub fn step_through<T: Copy + PartialOrd>(values: &[T], current: T, by: isize) -> T {
    let mut values = values.iter().copied();
    let next = if by > 0 { values.find(|&v| v > current) } else { values.rfind(|&v| v < current) };
    next.unwrap_or(current)
}

/// The row that is selected, of `rows`, after a key that moves in a list; other keys leave it.
pub fn move_in_list(selected: usize, rows: usize, action: Action) -> usize {
    const PAGE: usize = 10;
    let moved = match action {
        Action::Up => selected.saturating_sub(1),
        Action::Down => selected + 1,
        Action::PageUp => selected.saturating_sub(PAGE),
        Action::PageDown => selected + PAGE,
        _ => selected,
    };
    moved.min(rows.saturating_sub(1))
}

/// A file that a bench can write.
pub struct Export {
    pub(super) label: String,
    pub(super) file: String,
    pub(super) keeps_work: bool,
    pub(super) contents: Box<dyn FnOnce() -> Result<Vec<u8>> + Send>,
}

impl Export {
    /// An entry of the export menu. `contents` runs on a worker, if the entry is chosen.
    pub fn new(
        label: impl Into<String>,
        file: impl Into<String>,
        contents: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Self {
        let contents = Box::new(contents);
        Self { label: label.into(), file: file.into(), keeps_work: false, contents }
    }

    /// The HTML report, with the command that makes it again.
    pub fn report(command: String, page: impl FnOnce() -> Result<Page> + Send + 'static) -> Self {
        Self::new("The report, as HTML", "report.html", move || Ok(page()?.html(&command).into()))
    }

    /// Marks the file as the one that saves the bench's [`unsaved`](Bench::unsaved) work.
    pub fn keeps_work(self) -> Self {
        Self { keeps_work: true, ..self }
    }
}
