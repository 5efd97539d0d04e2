//! What the dialogs share.

use anyhow::Result;
use ratatui::text::Line;

use crate::config::Theme;

/// What is done in the shell `S` with a dialog's answer.
pub type Then<S, T> = Box<dyn FnOnce(&mut S, T) -> Result<()>>;

/// One row of a list to choose from, as wide as the dialog.
pub fn row(words: &str, is_selected: bool, room: usize, theme: &Theme) -> Line<'static> {
    let words = crate::report::text::left(&format!(" {words}"), room);
    if is_selected { Line::styled(words, theme.selected()) } else { Line::raw(words) }
}
