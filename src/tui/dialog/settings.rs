//! The panel that changes a bench's settings while it plays.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{overlay, row};
use crate::config::Action;
use crate::report::{Ink, text};
use crate::tui::chart::Viewport;
use crate::tui::{Pane, Setting, Workbench, move_in_list};

const WIDTH: u16 = 42;
/// Rows for the selected setting's sentence, and the gap above it.
const HELP_ROWS: usize = 5;

fn settings(shell: &Workbench) -> Vec<Setting> {
    shell.bench().map_or_else(Vec::new, |bench| bench.settings())
}

pub fn act(selected: usize, action: Option<Action>, shell: &mut Workbench) -> Option<usize> {
    let settings = settings(shell);
    let selected = move_in_list(selected, settings.len(), action.unwrap_or(Action::Help));
    let by = match action {
        Some(Action::Left) => -1,
        Some(Action::Right) => 1,
        Some(Action::Settings | Action::Accept) => return None,
        _ => return Some(selected),
    };
    let name = settings.get(selected)?.name;
    shell.attempt(|shell| shell.with_bench(|bench, cx| bench.adjust(name, by, cx)));
    Some(selected)
}

pub fn draw(selected: usize, area: Rect, buffer: &mut Buffer, shell: &Workbench) {
    let (settings, theme) = (settings(shell), &shell.config().theme);
    let selected = selected.min(settings.len().saturating_sub(1));
    let width = WIDTH.min(area.width);
    let room = usize::from(width).saturating_sub(4);
    let rows = usize::from(area.height).saturating_sub(2 + HELP_ROWS).max(1);
    let shown = Viewport::default().window(settings.len(), rows, Some(selected));
    let height = (shown.len() + 2 + HELP_ROWS).min(area.height.into()) as u16;
    let line = |at: usize| {
        let Setting { name, value, .. } = &settings[at];
        let value = if at == selected { format!("‹ {value} ›") } else { format!("{value}  ") };
        let value = text::right(&value, room.saturating_sub(text::width(name) + 2));
        row(&format!("{name}{value}"), at == selected, room, theme)
    };
    let help = settings.get(selected).map_or("", |setting| setting.help);
    let lines = shown.map(line).chain([Line::default(), Line::styled(help, theme.ink(Ink::Faint))]);
    let place = Rect { x: area.right() - width, width, height, ..area };
    overlay(Pane::text("Settings", lines), place, 0, buffer, theme);
}
