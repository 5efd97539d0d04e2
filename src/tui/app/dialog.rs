//! Boxes over the bench that take the keys until they close. The bench plays on behind them.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Clear, Widget};

use super::Workbench;
use crate::config::{Action, Theme};
use crate::tui::chart::Viewport;
use crate::tui::context::{Reply, Request};
use crate::tui::{Field, Hint, Pane, dialog};

/// What is done with a dialog's answer.
pub type Then<T> = dialog::Then<Workbench, T>;
pub type Menu = dialog::Menu<Workbench>;
pub type Picker = dialog::Picker<Workbench>;
pub type Prompt = dialog::Prompt<Workbench>;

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
}

pub fn overlay(pane: Pane, area: Rect, scroll: usize, buffer: &mut Buffer, theme: &Theme) {
    Clear.render(area, buffer);
    pane.draw(area, buffer, theme, Some(&Viewport { cursor: None, scroll }));
}

impl Workbench {
    /// Does what a bench has asked for.
    pub(super) fn grant(&mut self, request: Request) {
        match request {
            Request::Say(ink, words) => self.message = Some((ink, words)),
            Request::Ask(question, field, then) => {
                let accept = move |shell: &mut Self, answer: &str| {
                    shell.with_bench(|it, cx| then(it, answer, cx))
                };
                self.show(Dialog::Prompt(Prompt::new(question, field, accept)));
            }
            Request::Choose(question, choices, then) => {
                self.show(Dialog::Menu(Menu::new(question, choices, to_bench(then))))
            }
            Request::Confirm(question, deed, then) => {
                self.show(Dialog::Menu(Menu::confirm(question, &deed, to_bench(then))))
            }
            Request::PickFile(title, then) => {
                self.show(Dialog::Picker(Picker::new(title, &[], to_bench(then))))
            }
            Request::Edit(path, then) => {
                self.errands.push_back(super::Errand::Edit(path, to_bench(then)))
            }
            Request::Open(request) => self.open(request),
            Request::Close => self.cover = None,
        }
    }
}

fn to_bench<T: 'static>(then: Reply<T>) -> Then<T> {
    Box::new(|shell, answer| shell.with_bench(|bench, cx| then(bench, answer, cx)))
}
