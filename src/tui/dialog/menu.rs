//! A question with a few answers to choose from.

use anyhow::Result;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Then, row};
use crate::config::{Action, Key, Theme};
use crate::tui::chart::Viewport;
use crate::tui::move_in_list;

pub struct Menu<S> {
    question: String,
    choices: Vec<String>,
    selected: usize,
    /// Whether y and n answer it too.
    is_yes_or_no: bool,
    then: Then<S, usize>,
}

impl<S: 'static> Menu<S> {
    pub fn new(question: impl Into<String>, choices: Vec<String>, then: Then<S, usize>) -> Self {
        Self { question: question.into(), choices, selected: 0, is_yes_or_no: false, then }
    }

    /// A choice between cancelling, which a stray Enter takes, and `deed`.
    pub fn confirm(question: impl Into<String>, deed: &str, then: Then<S, ()>) -> Self {
        let choices = vec!["Cancel (n)".into(), format!("{deed} (y)")];
        let then: Then<S, usize> =
            Box::new(|shell, at| if at == 1 { then(shell, ()) } else { Ok(()) });
        Self { is_yes_or_no: true, ..Self::new(question, choices, then) }
    }

    pub fn offers(&self, deed: &str) -> bool {
        self.choices.iter().any(|choice| choice.starts_with(deed))
    }

    pub fn press(
        mut self,
        key: Key,
        action: Option<Action>,
        shell: &mut S,
    ) -> Result<Option<Self>> {
        let choice = match (key.text().map(|it| it.to_ascii_lowercase()), action) {
            (Some('n'), _) if self.is_yes_or_no => 0,
            (Some('y'), _) if self.is_yes_or_no => 1,
            (_, Some(Action::Accept)) if !self.choices.is_empty() => self.selected,
            (_, action) => {
                let moved = action.map(|it| move_in_list(self.selected, self.choices.len(), it));
                self.selected = moved.unwrap_or(self.selected);
                return Ok(Some(self));
            }
        };
        (self.then)(shell, choice).map(|()| None)
    }

    pub fn lines(&self, room: usize, height: usize, theme: &Theme) -> Vec<Line<'_>> {
        let shown = Viewport::default().window(
            self.choices.len(),
            height.saturating_sub(5),
            Some(self.selected),
        );
        let rows = shown.map(|at| row(&self.choices[at], at == self.selected, room, theme));
        self.question.lines().map(|line| line.bold().into()).chain(rows).collect()
    }
}
