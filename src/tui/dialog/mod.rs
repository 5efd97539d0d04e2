//! Boxes over the bench that take the keys until they close. The bench plays on behind them.

mod help;
mod menu;
mod picker;
mod prompt;
mod settings;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

pub use menu::Menu;
pub use picker::{Picker, resolve};
pub use prompt::Prompt;

use super::chart::Viewport;
use super::pane::wrapped_height;
use super::{Field, Hint, Pane, Workbench};
use crate::config::{Action, Key, Theme};
use crate::report::Ink;

/// What is done with a dialog's answer.
pub type Then<T> = Box<dyn FnOnce(&mut Workbench, T) -> Result<()>>;

/// Wide enough for a sentence, and narrow enough to leave the bench in sight.
const WIDTH: u16 = 66;

pub enum Dialog {
    Prompt(Prompt),
    Menu(Menu),
    Picker(Picker),
    /// The bench's settings, and the one that is selected.
    Settings(usize),
    /// The keys, and how far they are scrolled.
    Help(usize),
    Error(String),
}

impl Dialog {
    pub fn field(&self) -> Option<&Field> {
        match self {
            Self::Prompt(prompt) => Some(&prompt.field),
            Self::Picker(picker) => Some(&picker.field),
            _ => None,
        }
    }

    pub fn typed(&mut self, field: Field) {
        match self {
            Self::Prompt(prompt) => prompt.typed(field),
            Self::Picker(picker) => picker.typed(field),
            _ => {}
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let (choose, cancel) = (Hint::new(&[Up, Down], "choose"), Hint::new(&[Back], "cancel"));
        let close = Hint::new(&[Back], "close");
        match self {
            Self::Prompt(_) => vec![Hint::new(&[Accept], "accept"), cancel],
            Self::Menu(_) => vec![choose, Hint::new(&[Accept], "accept"), cancel],
            Self::Picker(_) => vec![choose, Hint::new(&[Accept], "open"), cancel],
            Self::Settings(_) => vec![
                choose,
                Hint::new(&[Left, Right], "change"),
                Hint::new(&[Accept], "type"),
                close,
            ],
            Self::Help(_) => vec![Hint::new(&[Up, Down], "scroll"), close],
            Self::Error(_) => vec![close],
        }
    }

    /// Takes a key that no field wanted. Returns the dialog, if it stays open.
    pub fn press(
        self,
        key: Key,
        action: Option<Action>,
        shell: &mut Workbench,
    ) -> Result<Option<Self>> {
        Ok(match self {
            _ if matches!(action, Some(Action::Back | Action::Quit)) => None,
            Self::Prompt(prompt) => prompt.act(action, shell).map(Self::Prompt),
            Self::Menu(menu) => menu.press(key, action, shell)?.map(Self::Menu),
            Self::Picker(picker) => picker.act(action, shell)?.map(Self::Picker),
            Self::Settings(row) => settings::act(row, action, shell).map(Self::Settings),
            Self::Help(scroll) => help::act(scroll, action, shell).map(Self::Help),
            Self::Error(_) => None,
        })
    }

    pub fn draw(&self, area: Rect, buffer: &mut Buffer, shell: &Workbench) {
        let theme = &shell.config().theme;
        let room = usize::from(WIDTH.min(area.width)).saturating_sub(4);
        let (title, lines) = match self {
            Self::Prompt(prompt) => ("", prompt.lines(room, theme)),
            Self::Menu(menu) => ("", menu.lines(room, area.height.into(), theme)),
            Self::Picker(picker) => (picker.title, picker.lines(room, area.height.into(), theme)),
            Self::Settings(row) => return settings::draw(*row, area, buffer, shell),
            Self::Help(scroll) => return help::draw(*scroll, area, buffer, shell),
            Self::Error(words) => (
                "That did not work",
                words.lines().map(|it| Line::styled(it, theme.ink(Ink::Bad))).collect(),
            ),
        };
        let height = lines.iter().map(|line| wrapped_height(line, room)).sum::<usize>() + 2;
        let height = Constraint::Length(height.min(area.height.into()) as u16);
        let place = area.centered(Constraint::Length(WIDTH), height);
        overlay(Pane::text(title, lines), place, 0, buffer, theme);
    }
}

fn overlay(pane: Pane, area: Rect, scroll: usize, buffer: &mut Buffer, theme: &Theme) {
    Clear.render(area, buffer);
    pane.draw(area, buffer, theme, Some(&Viewport { cursor: None, scroll }));
}

/// One row of a list to choose from, as wide as the dialog.
fn row(words: &str, is_selected: bool, room: usize, theme: &Theme) -> Line<'static> {
    let words = crate::report::text::left(&format!(" {words}"), room);
    if is_selected { Line::styled(words, theme.selected()) } else { Line::raw(words) }
}
