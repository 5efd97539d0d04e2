//! What every bench is to the shell.

use std::any::Any;

use anyhow::Result;
use ratatui::layout::{Position, Rect};

use super::{Change, Context, Export, Field, Pane, SettingRow, Tab, setting};
use crate::Finding;
use crate::config::{Action, Config};
use crate::job::Job;
use crate::report::Ink;

/// One screen's state. The methods that take `&self` describe it, and must be quick: they are
/// called for every frame. An error from the others is shown in a dialog, and the bench goes on.
pub trait Bench: Any + Send {
    /// The words above and below the panes.
    fn status(&self, config: &Config) -> Status;

    /// The panes, placed in `area`. The first has the focus at first. One that is given no room
    /// fills the screen while it has the focus.
    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)>;

    /// The keys that work now, the most useful first. Only these reach [`act`](Self::act).
    fn keys(&self) -> Vec<Hint>;

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()>;

    /// The screen that it is showing as one of its views, such as Consult. Unless it handles them
    /// itself, ticks, typing and clicks are passed on to that.
    fn part(&self) -> Option<&dyn Bench> {
        None
    }

    fn part_mut(&mut self) -> Option<&mut dyn Bench> {
        None
    }

    /// Collects what jobs have done, and takes the steps that are due. It is called after every
    /// event, and only while the bench is showing.
    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        self.part_mut().map_or(Ok(()), |part| part.tick(cx))
    }

    /// Goes to one of [`Status::views`].
    fn show(&mut self, _view: usize, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The field that is being typed in.
    fn field(&self) -> Option<&Field> {
        self.part()?.field()
    }

    /// Takes the field back after an edit.
    fn typed(&mut self, field: Field, cx: &mut Context) -> Result<()> {
        self.part_mut().map_or(Ok(()), |part| part.typed(field, cx))
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        self.part_mut().map_or(Ok(()), |part| part.click(click, cx))
    }

    /// Takes the notices that were raised while it was opened.
    fn told(&mut self, _notices: Vec<Finding>) {}

    /// Its job as it is showing, with the values that are in use filled in.
    fn job(&self, _config: &Config) -> Option<Job> {
        None
    }

    /// The rows of the settings panel: by default, its job's options.
    fn settings(&self, config: &Config) -> Vec<SettingRow> {
        self.job(config).map_or_else(Vec::new, |job| setting::rows(&job))
    }

    /// Changes one of its job's options. What it cannot change in place, it [reopens](Context::reopen).
    fn set(&mut self, _change: &Change, _cx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// What can be saved besides the focused pane, as it stands now.
    fn exports(&self, _config: &Config) -> Vec<Export> {
        Vec::new()
    }

    /// What closing the bench would lose, such as "The model".
    fn unsaved(&self) -> Option<&'static str> {
        None
    }

    /// What to do to keep that.
    fn how_to_save(&self, config: &Config) -> String {
        format!("press {} in its bench", config.keys.label(Action::Export))
    }

    /// Called once an export of the model is on disk.
    fn saved(&mut self) {}

    /// Called before the bench is closed.
    fn leave(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A bench that is ready to be shown.
pub struct Opening {
    /// The tab that it takes over. Without one, it covers the tab that is showing.
    pub(super) tab: Option<Tab>,
    pub(super) bench: Box<dyn Bench>,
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
