//! The help screen, made from the live key table.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::dialog::overlay;
use crate::config::{Action, Key};
use crate::report::{Ink, text};
use crate::tui::{Pane, Workbench, move_in_list};

const WIDTH: u16 = 78;
const KEYS_WIDTH: usize = 13;

/// The shell's own keys.
const EVERYWHERE: [Action; 18] = {
    use Action::*;
    [
        NextBench,
        PreviousBench,
        NextView,
        PreviousView,
        NextPane,
        PreviousPane,
        Zoom,
        CursorLeft,
        CursorRight,
        CursorUp,
        CursorDown,
        Settings,
        Open,
        Export,
        Back,
        Help,
        Suspend,
        Quit,
    ]
};

pub fn act(scroll: usize, action: Option<Action>, shell: &Workbench) -> Option<usize> {
    use Action::*;
    let action = action.filter(|it| matches!(it, Up | Down | PageUp | PageDown))?;
    let hidden = lines(shell).len().saturating_sub(shell.body_height().saturating_sub(2));
    Some(move_in_list(scroll, hidden + 1, action))
}

pub fn draw(scroll: usize, area: Rect, buffer: &mut Buffer, shell: &Workbench) {
    let lines = lines(shell);
    let place =
        area.centered(Constraint::Length(WIDTH), Constraint::Length(lines.len() as u16 + 2));
    overlay(Pane::text("Keys", lines), place, scroll, buffer, &shell.config().theme);
}

fn lines(shell: &Workbench) -> Vec<Line<'static>> {
    let config = shell.config();
    let line = |keys: Vec<Key>, words: String| {
        let keys: Vec<_> = keys.iter().map(|key| key.label(config.theme.markers)).collect();
        let keys = text::left(&keys.join(" "), KEYS_WIDTH);
        Line::from(vec![
            Span::styled(keys, config.theme.ink(Ink::Accent).bold()),
            format!(" {words}").into(),
        ])
    };
    let purpose = shell.bench().map_or("", |bench| bench.status(config).purpose);
    let mut lines = vec![purpose.bold().into()];
    for hint in shell.bench().map_or_else(Vec::new, |bench| bench.keys()) {
        let keys =
            hint.actions.iter().filter_map(|&it| config.keys.of(it).first().copied()).collect();
        let (initial, rest) = hint.label.split_at(hint.label.ceil_char_boundary(1));
        lines.push(line(keys, initial.to_uppercase() + rest));
    }
    lines.extend([Line::default(), "Everywhere".bold().into()]);
    for action in EVERYWHERE {
        lines.push(line(config.keys.of(action).to_vec(), action.help().into()));
    }
    lines.extend([Line::default(), "The mouse selects tabs, views and panes, and scrolls.".into()]);
    lines.push("tacit config prints the file that changes keys and colours.".into());
    lines
}
