//! A question with a typed answer.

use anyhow::Result;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::config::{Action, Theme};
use crate::report::Ink;
use crate::tui::Field;

type Accept<S> = Box<dyn Fn(&mut S, &str) -> Result<()>>;

pub struct Prompt<S> {
    question: String,
    pub field: Field,
    refusal: Option<String>,
    accept: Accept<S>,
}

impl<S: 'static> Prompt<S> {
    pub fn new(
        question: impl Into<String>,
        field: Field,
        accept: impl Fn(&mut S, &str) -> Result<()> + 'static,
    ) -> Self {
        Self { question: question.into(), field, refusal: None, accept: Box::new(accept) }
    }

    pub fn typed(&mut self, field: Field) {
        (self.field, self.refusal) = (field, None);
    }

    pub fn act(mut self, action: Option<Action>, shell: &mut S) -> Option<Self> {
        if action == Some(Action::Accept) {
            let error = (self.accept)(shell, self.field.value()).err()?;
            self.refusal = Some(crate::job::describe(&error, crate::tui::notice::worded));
        }
        Some(self)
    }

    pub fn lines(&self, room: usize, theme: &Theme) -> Vec<Line<'_>> {
        let refusal = self.refusal.as_deref().map(|it| Line::styled(it, theme.ink(Ink::Bad)));
        let asked = [self.question.as_str().bold().into(), self.field.spans(room).into()];
        asked.into_iter().chain(refusal).collect()
    }
}
