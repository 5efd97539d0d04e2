//! Picking a file: typing narrows the list, and a slash goes into a folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use anyhow::Result;
use ratatui::text::Line;

use super::{Then, row};
use crate::config::{Action, Theme};
use crate::report::Ink;
use crate::tui::chart::Viewport;
use crate::tui::{Field, move_in_list};

const MOST_ROWS: usize = 16;

pub struct Picker<S> {
    pub title: &'static str,
    pub field: Field,
    start: PathBuf,
    /// Names that are no files, offered in the starting folder.
    built_in: &'static [&'static str],
    /// The typed folder that `entries` lists.
    listed: Option<String>,
    entries: Vec<Entry>,
    selected: usize,
    then: Then<S, PathBuf>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    kind: Kind,
    folded: String,
    name: OsString,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    File,
    Folder,
    BuiltIn,
}

/// The path that was typed, from `folder` or, after `~/`, from the home folder.
pub fn resolve(folder: &Path, typed: &str) -> PathBuf {
    match typed.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(typed),
    }
}

impl<S: 'static> Picker<S> {
    pub fn new(
        title: &'static str,
        built_in: &'static [&'static str],
        then: Then<S, PathBuf>,
    ) -> Self {
        let (field, start, entries) = Default::default();
        Self { title, field, start, built_in, listed: None, entries, selected: 0, then }
    }

    pub fn start_in(&mut self, folder: &Path) {
        self.start = folder.to_owned();
        self.typed(Field::default());
    }

    pub fn typed(&mut self, field: Field) {
        (self.field, self.selected) = (field, 0);
        let folder = self.split().0.to_owned();
        if self.listed.as_ref() != Some(&folder) {
            let entry = |kind, name: OsString| Entry {
                kind,
                folded: name.to_string_lossy().to_lowercase(),
                name,
            };
            // A folder that cannot be read is empty; opening a name in it gives the reason.
            let files =
                resolve(&self.start, &folder).join(".").read_dir().into_iter().flatten().flatten();
            let files = files.map(|it| {
                entry(if it.path().is_dir() { Kind::Folder } else { Kind::File }, it.file_name())
            });
            let built_in = self.built_in.iter().filter(|_| folder.is_empty());
            let built_in = built_in.map(|name| entry(Kind::BuiltIn, name.into()));
            self.entries =
                files.chain([entry(Kind::Folder, "..".into())]).chain(built_in).collect();
            self.entries.sort();
            self.listed = Some(folder);
        }
    }

    pub fn act(mut self, action: Option<Action>, shell: &mut S) -> Result<Option<Self>> {
        let matches = self.matches();
        if action != Some(Action::Accept) {
            self.selected =
                action.map_or(self.selected, |it| move_in_list(self.selected, matches.len(), it));
            return Ok(Some(self));
        }
        let (folder, typed) = (self.split().0, self.field.value());
        let path = match matches.get(self.selected) {
            Some(Entry { kind: Kind::Folder, name, .. }) => {
                let inside = format!("{folder}{}/", name.display());
                self.typed(Field::text(inside));
                return Ok(Some(self));
            }
            Some(Entry { kind: Kind::File, name, .. }) => resolve(&self.start, folder).join(name),
            Some(Entry { kind: Kind::BuiltIn, name, .. }) => name.into(),
            // Such as hanoi:7.
            None if folder.is_empty() && typed.contains(':') => typed.into(),
            None => resolve(&self.start, typed),
        };
        (self.then)(shell, path).map(|()| None)
    }

    pub fn lines(&self, room: usize, height: usize, theme: &Theme) -> Vec<Line<'_>> {
        let (matches, rows) = (self.matches(), height.saturating_sub(4).min(MOST_ROWS));
        let shown = Viewport::default().window(matches.len(), rows, Some(self.selected));
        let entry = |at: usize| {
            let slash = if matches[at].kind == Kind::Folder { "/" } else { "" };
            row(&format!("{}{slash}", matches[at].name.display()), at == self.selected, room, theme)
        };
        let advice = match matches.len() {
            0 => "Nothing here has that name.".into(),
            count if count > rows && self.field.value().is_empty() && !self.built_in.is_empty() => {
                format!("Type to narrow these {count}; \"example\" finds the bundled ones.")
            }
            count if count > rows => format!("Type a name or a path to narrow these {count}."),
            _ => "Type a name or a path, or choose.".into(),
        };
        let top = [self.field.spans(room).into(), Line::styled(advice, theme.ink(Ink::Faint))];
        let list = shown.map(entry).chain(std::iter::repeat(Line::default())).take(rows);
        top.into_iter().chain(list).collect()
    }

    /// What has been typed: the folder with its slash, and the start of a name.
    fn split(&self) -> (&str, &str) {
        let typed = self.field.value();
        typed.split_at(typed.rfind(is_separator).map_or(0, |slash| slash + 1))
    }

    /// The entries that hold the typed name: the same name first, then those that start with it.
    fn matches(&self) -> Vec<&Entry> {
        let name = self.split().1;
        let folded = name.to_lowercase();
        let is_hidden = |entry: &Entry| entry.folded.starts_with('.') && entry.folded != "..";
        let is_wanted =
            |it: &&Entry| it.folded.contains(&folded) && (name.starts_with('.') || !is_hidden(it));
        let mut matches: Vec<&Entry> = self.entries.iter().filter(is_wanted).collect();
        matches.sort_by_key(|entry| (entry.name != name, !entry.folded.starts_with(&folded)));
        matches
    }
}
