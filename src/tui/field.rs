//! One line of typed text.

use crossterm::event::{Event, KeyEvent};
use ratatui::style::Stylize;
use ratatui::text::Span;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_segmentation::UnicodeSegmentation;

use crate::config::Key;
use crate::report::text;

/// Longer than any path. A whole file pasted by mistake stops here.
const MAX_BYTES: usize = 4096;

/// A line being typed. Keys that it has no use for stay shortcuts.
#[derive(Clone, Debug, Default)]
pub struct Field {
    input: Input,
    is_numeric: bool,
    /// Whether it holds a suggestion, which typing replaces.
    is_suggested: bool,
}

impl Field {
    /// A field for any text.
    pub fn text(initial: impl Into<String>) -> Self {
        Self { input: Input::new(initial.into()), ..Self::default() }
    }

    /// A field that holds a suggestion, to be accepted, edited or typed over.
    pub fn suggesting(initial: impl Into<String>) -> Self {
        Self { is_suggested: true, ..Self::text(initial) }
    }

    /// A field for a number. It leaves arrows to the bench, and letters while it is empty.
    pub fn number(initial: impl Into<String>) -> Self {
        Self { is_numeric: true, ..Self::text(initial) }
    }

    /// What has been typed, without spaces around it.
    pub fn value(&self) -> &str {
        self.input.value().trim()
    }

    /// The text and its cursor in at most `cells`.
    pub fn spans(&self, cells: usize) -> Vec<Span<'static>> {
        let value = self.input.value();
        let cursor = value.char_indices().nth(self.input.cursor()).map_or(value.len(), |at| at.0);
        let (mut before, after) = value.split_at(cursor);
        let under = after.graphemes(true).next().unwrap_or_default();
        let mut room = cells.saturating_sub(text::width(under).max(1));
        for (at, grapheme) in value[..cursor].grapheme_indices(true).rev() {
            let Some(rest) = room.checked_sub(text::width(grapheme)) else {
                before = &before[at + grapheme.len()..];
                break;
            };
            room = rest;
        }
        vec![
            if self.is_suggested { before.to_owned().reversed() } else { before.to_owned().into() },
            if under.is_empty() { " ".to_owned() } else { under.to_owned() }.reversed(),
            Span::raw(text::cut(&after[under.len()..], room).into_owned()),
        ]
    }

    /// Whether the field has a use for this key.
    pub(super) fn takes(&self, key: Key) -> bool {
        self.request(key).is_some()
    }

    pub(super) fn press(&mut self, key: Key) {
        if let Some(request) = self.request(key) {
            self.handle(request);
        }
    }

    fn handle(&mut self, request: InputRequest) {
        if std::mem::take(&mut self.is_suggested) && matches!(request, InputRequest::InsertChar(_))
        {
            self.input.reset();
        }
        self.input.handle(request);
    }

    /// Inserts pasted text as it is, on one line. In a number, letters too: dropping them would
    /// turn "7 or 8" into 78.
    pub(super) fn paste(&mut self, pasted: &str) {
        let room = MAX_BYTES.saturating_sub(self.input.value().len());
        let pasted = pasted.trim_matches(['\r', '\n']);
        for character in text::printable(&pasted[..pasted.floor_char_boundary(room)]).chars() {
            self.handle(InputRequest::InsertChar(character));
        }
    }

    fn request(&self, key: Key) -> Option<InputRequest> {
        use InputRequest::{DeleteLine, DeletePrevChar, InsertChar};
        let request = to_input_request(&Event::Key(KeyEvent::from(key)))?;
        let is_wanted = match request {
            // Once a number is begun, a stray key must spoil it: dropped, it would make 12 of 1/2.
            InsertChar(c) if self.is_numeric => {
                c.is_ascii_digit() || ".,-".contains(c) || !self.value().is_empty()
            }
            DeletePrevChar | DeleteLine => true,
            _ => !self.is_numeric,
        };
        is_wanted.then_some(request)
    }
}
