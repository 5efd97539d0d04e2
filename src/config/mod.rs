//! Settings: the commented defaults in `config.toml`, under whatever the user's own file changes.

mod action;
mod entries;
mod keys;
mod theme;

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use serde::Deserialize;
use toml::de::{DeTable, DeValue, Deserializer};

pub use action::Action;
pub use entries::Entry;
pub use keys::{Key, Keys};
pub use theme::{Markers, Theme};

use crate::Error;
use crate::data::Source;

/// The default settings, with a comment on each.
pub const DEFAULTS: &str = include_str!("../../config.toml");

/// Every setting.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The folder that holds studies, if it is not the usual one.
    pub studies: Option<PathBuf>,
    /// Whether the workbench takes the mouse.
    pub mouse: bool,
    /// The Train bench.
    pub train: Playback<u32>,
    /// The Forecast bench.
    pub forecast: Playback<u32>,
    /// The Solve bench, whose pace follows the size of the world unless it is set.
    pub solve: Playback<Option<u32>>,
    /// Colours and markers.
    pub theme: Theme,
    /// Which key does what.
    pub keys: Keys,
    /// The name of the user's file.
    #[serde(skip)]
    pub source: String,
    /// The options of jobs that the user's file sets.
    #[serde(skip)]
    pub entries: Vec<Entry>,
}

/// How a bench plays when it opens.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Playback<T> {
    /// Steps a second, or 0 for flat out.
    pub pace: T,
}

impl Config {
    /// Where the user's file is looked for.
    pub fn usual_path() -> Option<PathBuf> {
        Some(directories()?.config_dir().join("config.toml"))
    }

    /// The defaults under the file at `path`, or else under the user's usual file, if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self, Error> {
        let usual = Self::usual_path().filter(|path| path.exists());
        match path.or(usual.as_deref()) {
            Some(path) => Self::read(&Source::read(path)?),
            None => Self::defaults(),
        }
    }

    /// The defaults alone.
    pub fn defaults() -> Result<Self, Error> {
        Self::read(&Source::new("config.toml", b""))
    }

    /// The defaults under the TOML in `source`.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let text = source.text();
        // Merging parsed tables, not values, keeps the user's line numbers for later errors.
        let merged = || {
            let (mut table, mut defaults) =
                (DeTable::parse(&text)?, DeTable::parse(DEFAULTS)?.into_inner());
            entries::hyphenate(table.get_mut());
            let entries = entries::take(table.get_mut(), &text)?;
            // A job's defaults are its model's own. The sample file only shows them.
            entries::take(&mut defaults, DEFAULTS)?;
            fill_in(table.get_mut(), defaults);
            Ok(Self {
                source: source.name().into(),
                entries,
                ..Self::deserialize(Deserializer::from(table))?
            })
        };
        merged().map_err(|error| Error::in_toml(source.name(), &text, &error))
    }

    /// The user's value for a job's option.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// Overrides a job's option.
    pub fn set(&mut self, key: &str, word: String) {
        self.entries.push(Entry { key: key.into(), words: vec![word], line: 0 });
    }

    /// The same settings with no option of a job.
    pub fn bare(&self) -> Self {
        Self { entries: Vec::new(), ..self.clone() }
    }

    /// The folder that holds studies.
    pub fn studies_folder(&self) -> PathBuf {
        let usual = || directories().map(|it| it.data_dir().to_owned()).unwrap_or_default();
        self.studies.clone().unwrap_or_else(|| usual().join("studies"))
    }
}

fn directories() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "tacit")
}

/// Adds to `table` whatever it lacks of `defaults`, at every depth.
fn fill_in<'a>(table: &mut DeTable<'a>, defaults: DeTable<'a>) {
    for (key, default) in defaults {
        let Some(value) = table.get_mut(&key) else {
            table.insert(key, default);
            continue;
        };
        if let (DeValue::Table(inner), DeValue::Table(defaults)) =
            (value.get_mut(), default.into_inner())
        {
            fill_in(inner, defaults);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &'static str) -> Result<Config, Error> {
        Config::read(&Source::new("mine.toml", text.as_bytes()))
    }

    #[test]
    fn a_file_changes_only_what_it_names() {
        let config = read("[keys]\nzoom = [\"Z\"]\n[theme]\nmarkers = \"ascii\"").unwrap();
        let action = |key: &str| config.keys.action(key.parse().unwrap());
        assert_eq!(["Z", "z", "q"].map(action), [Some(Action::Zoom), None, Some(Action::Quit)]);
        assert_eq!((config.theme.markers, config.mouse), (Markers::Ascii, true));
    }

    #[test]
    fn every_action_has_a_key() {
        let keys = read("").unwrap().keys;
        assert!(Action::ALL.iter().all(|&action| !keys.of(action).is_empty()));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, line, cause) in [
            ("seed = 2\nsede = 3", 2, "sede"),
            ("\n[theme]\n\naccent = \"mauve\"", 4, "mauve"),
            ("[keys]\nzom = [\"z\"]", 2, "zom"),
            ("[keys]\nzoom = [\"hyper-z\"]", 2, "hyper-z"),
            ("\n[keys]\nzoom = [\"q\"]", 2, "both quit and zoom"),
        ] {
            let error = read(text).unwrap_err();
            assert_eq!(error.first().line, Some(line), "{error}");
            assert!(error.first().message.contains(cause), "{error}");
        }
    }
}
