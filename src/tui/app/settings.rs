//! The panel that changes a bench's settings while it plays.

use std::path::PathBuf;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::dialog::{Dialog, Picker, Prompt, Then, overlay};
use crate::config::Action;
use crate::job::Meaning;
use crate::report::{Ink, text};
use crate::tui::chart::Viewport;
use crate::tui::context::Destination;
use crate::tui::dialog::{resolve, row};
use crate::tui::{Change, Field, Pane, SettingRow, Workbench, move_in_list};

const WIDTH: u16 = 46;
/// Rows for the selected setting's sentence, and the gap above it.
const HELP_ROWS: usize = 6;

fn settings(shell: &Workbench) -> Vec<SettingRow> {
    shell.bench().map_or_else(Vec::new, |bench| bench.settings(shell.config()))
}

pub fn act(selected: usize, action: Option<Action>, shell: &mut Workbench) -> Option<usize> {
    let settings = settings(shell);
    let selected = move_in_list(selected, settings.len(), action.unwrap_or(Action::Help));
    let row = settings.get(selected)?;
    let change = match action {
        Some(Action::Left) => row.stepped(-1),
        Some(Action::Right) => row.stepped(1),
        Some(Action::Accept) if row.is_typed() => None,
        Some(Action::Settings | Action::Accept) => return None,
        _ => return Some(selected),
    };
    match change {
        Some(change) => shell.attempt(|shell| set(shell, &change)),
        None => ask(row.clone(), shell),
    }
    Some(selected)
}

fn set(shell: &mut Workbench, change: &Change) -> Result<()> {
    shell.with_bench(|bench, cx| bench.set(change, cx))
}

/// Has the user pick a file, give columns their roles, or type a value.
fn ask(row: SettingRow, shell: &mut Workbench) {
    match (row.meaning, shell.bench().and_then(|bench| bench.job(shell.config()))) {
        (Meaning::Role(_), Some(job)) => {
            shell.open(Destination::Columns { job, is_decided: true }.into())
        }
        (Meaning::Input, _) => {
            let label = row.label;
            let then: Then<PathBuf> =
                Box::new(move |shell, path| set(shell, &row.change([path.display().to_string()])));
            shell.show(Dialog::Picker(Picker::new(label, &[], then)));
        }
        _ => {
            let field = Field::suggesting(row.typed.first().cloned().unwrap_or_default());
            let prompt = Prompt::new(row.help.clone(), field, move |shell, typed| {
                let word = match row.meaning {
                    Meaning::Folder => resolve(&shell.folder, typed).display().to_string(),
                    _ => typed.into(),
                };
                set(shell, &row.change((!typed.is_empty()).then_some(word)))
            });
            shell.show(Dialog::Prompt(prompt));
        }
    }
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
        let name = settings[at].label;
        let value =
            text::cut(&settings[at].shown(), room.saturating_sub(name.len() + 8)).into_owned();
        let value = if at == selected { format!("‹ {value} ›") } else { format!("{value}  ") };
        let value = text::right(&value, room.saturating_sub(text::width(name) + 2));
        row(&format!("{name}{value}"), at == selected, room, theme)
    };
    let help = settings.get(selected).map_or("", |setting| &setting.help);
    let lines = shown.map(line).chain([Line::default(), Line::styled(help, theme.ink(Ink::Faint))]);
    let place = Rect { x: area.right() - width, width, height, ..area };
    let place_in_list = if settings.len() > rows {
        format!("{} of {}", selected + 1, settings.len())
    } else {
        String::new()
    };
    overlay(Pane::text("Settings", lines).note(place_in_list), place, 0, buffer, theme);
}
