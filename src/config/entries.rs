//! The jobs' options in a settings file. They stay as words here; each job says what they mean.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Error, ValueDeserializer};

/// The keys at the top of the file that hold options of jobs.
const OF_JOBS: [&str; 5] = ["seed", "train", "forecast", "solve", "rate"];
/// The one key in those sections that is its bench's own.
const PACE: &str = "pace";

/// One option, as a settings file gives it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its key with its sections, such as `train.paper.rate`.
    pub key: String,
    /// Its values, as they would be typed after the flag.
    pub words: Vec<String>,
    pub line: usize,
}

/// Spells every key as a flag is spelled, with hyphens for underscores.
pub fn hyphenate(table: &mut DeTable) {
    for (key, mut value) in std::mem::take(table) {
        if let DeValue::Table(inner) = value.get_mut() {
            hyphenate(inner);
        }
        table.insert(Spanned::new(key.span(), key.get_ref().replace('_', "-").into()), value);
    }
}

/// Takes the jobs' options out of a file's `table`, in the order of its `text`.
pub fn take(table: &mut DeTable, text: &str) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    for name in OF_JOBS {
        let Some((key, mut value)) = table.remove_entry(name) else { continue };
        if let DeValue::Table(section) = value.get_mut()
            && name != "rate"
        {
            let pace = DeTable::from_iter(section.remove_entry(PACE));
            table.insert(key, Spanned::new(value.span(), DeValue::Table(pace)));
        }
        flatten(name.into(), value, text, &mut entries)?;
    }
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

fn flatten(
    key: String,
    value: Spanned<DeValue>,
    text: &str,
    entries: &mut Vec<Entry>,
) -> Result<(), Error> {
    if let DeValue::Table(table) = value.get_ref() {
        let mut inner = table.clone().into_iter();
        return inner.try_for_each(|(name, it)| {
            flatten(format!("{key}.{}", name.get_ref()), it, text, entries)
        });
    }
    let line = 1 + text[..value.span().start].matches('\n').count();
    let word = |value: toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let words = match toml::Value::deserialize(ValueDeserializer::from(value))? {
        toml::Value::Array(values) => values.into_iter().map(word).collect(),
        value => vec![word(value)],
    };
    entries.push(Entry { key, words, line });
    Ok(())
}
