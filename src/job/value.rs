//! The types that an option can have, and how each is typed as words.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use strum::{EnumMessage, VariantArray};

/// One value of an option.
pub trait Value: Sized {
    /// The value that a user means by `word`, or what they should type instead.
    fn parse(word: &OsStr) -> Result<Self, String>;

    /// A word that parses back to this value.
    fn spell(&self) -> String;

    /// Every value with its help, if there are only a few.
    fn choices() -> Vec<(String, &'static str)> {
        Vec::new()
    }

    fn as_path(&self) -> Option<&Path> {
        None
    }
}

impl Value for PathBuf {
    fn parse(word: &OsStr) -> Result<Self, String> {
        if word.is_empty() { Err("give a file's name".into()) } else { Ok(word.into()) }
    }

    fn spell(&self) -> String {
        self.display().to_string()
    }

    fn as_path(&self) -> Option<&Path> {
        Some(self)
    }
}

macro_rules! parsed {
    ($($type:ty: $expected:literal),*) => {$(
        impl Value for $type {
            fn parse(word: &OsStr) -> Result<Self, String> {
                word.to_str().and_then(|word| word.parse().ok()).ok_or_else(|| $expected.into())
            }

            fn spell(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

parsed!(
    String: "give text in UTF-8",
    f64: "give a number, with a point for its decimals",
    usize: "give a whole number",
    u32: "give a whole number",
    u64: "give a whole number"
);

impl Value for bool {
    fn parse(word: &OsStr) -> Result<Self, String> {
        word.to_str().and_then(|word| word.parse().ok()).ok_or_else(|| "give true or false".into())
    }

    fn spell(&self) -> String {
        self.to_string()
    }

    fn choices() -> Vec<(String, &'static str)> {
        vec![("true".into(), ""), ("false".into(), "")]
    }
}

/// An enum whose variants are the choices. Their names are the words, and their docs the help.
pub trait Choice: VariantArray + EnumMessage + ToString + Copy {}

impl<T: Choice> Value for T {
    fn parse(word: &OsStr) -> Result<Self, String> {
        let found = T::VARIANTS.iter().find(|it| word.eq_ignore_ascii_case(it.to_string()));
        let names = || Vec::from_iter(T::VARIANTS.iter().map(T::to_string)).join(", ");
        found.copied().ok_or_else(|| format!("give one of {}", names()))
    }

    fn spell(&self) -> String {
        self.to_string()
    }

    fn choices() -> Vec<(String, &'static str)> {
        let help = |it: &T| it.get_documentation().unwrap_or_default().trim();
        T::VARIANTS.iter().map(|it| (it.to_string(), help(it))).collect()
    }
}

/// How many values an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// None: it is on or off.
    Switch,
    /// Yes, no, or left open.
    Tristate,
    Optional,
    Required,
    List,
}

/// The field of a [`Spec`](super::Spec) that holds an option, whatever its type.
pub trait Field {
    fn arity(&self) -> Arity;

    /// A word for each value. There are none if the option is not set.
    fn words(&self) -> Vec<String>;

    /// Replaces the values. With no words, the option is no longer set.
    fn set(&mut self, words: &[&OsStr]) -> Result<(), String>;

    fn choices(&self) -> Vec<(String, &'static str)> {
        Vec::new()
    }

    fn paths(&self) -> Vec<&Path> {
        Vec::new()
    }
}

fn only<T: Value>(words: &[&OsStr]) -> Result<Option<T>, String> {
    match words {
        [_, _, ..] => Err("give one value".into()),
        _ => words.first().map(|word| T::parse(word)).transpose(),
    }
}

impl<T: Value> Field for Option<T> {
    fn arity(&self) -> Arity {
        if T::choices() == <bool as Value>::choices() { Arity::Tristate } else { Arity::Optional }
    }

    fn words(&self) -> Vec<String> {
        self.iter().map(T::spell).collect()
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        only(words).map(|value| *self = value)
    }

    fn choices(&self) -> Vec<(String, &'static str)> {
        T::choices()
    }

    fn paths(&self) -> Vec<&Path> {
        self.iter().filter_map(T::as_path).collect()
    }
}

impl<T: Value> Field for Vec<T> {
    fn arity(&self) -> Arity {
        Arity::List
    }

    fn words(&self) -> Vec<String> {
        self.iter().map(T::spell).collect()
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        *self = words.iter().map(|word| T::parse(word)).collect::<Result<_, _>>()?;
        Ok(())
    }

    fn choices(&self) -> Vec<(String, &'static str)> {
        T::choices()
    }

    fn paths(&self) -> Vec<&Path> {
        self.iter().filter_map(T::as_path).collect()
    }
}

impl Field for bool {
    fn arity(&self) -> Arity {
        Arity::Switch
    }

    fn words(&self) -> Vec<String> {
        Vec::from_iter(self.then(|| self.spell()))
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        only(words).map(|value| *self = value.unwrap_or(false))
    }
}

impl Field for PathBuf {
    fn arity(&self) -> Arity {
        Arity::Required
    }

    fn words(&self) -> Vec<String> {
        Vec::from_iter((self != "").then(|| self.spell()))
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        only(words).map(|value| *self = value.unwrap_or_default())
    }

    fn paths(&self) -> Vec<&Path> {
        vec![self]
    }
}

/// The items of a list that is typed with commas. `\,` is a comma within an item.
pub fn split(list: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for piece in list.split(',') {
        match items.last_mut().filter(|item| item.ends_with('\\')) {
            Some(item) => item.replace_range(item.len() - 1.., &format!(",{piece}")),
            None => items.push(piece.into()),
        }
    }
    items
}

/// As few lists as [`split`] into these items. An item that ends in a backslash must end its list.
pub fn join(items: &[String]) -> Vec<String> {
    let lists = items.split_inclusive(|item| item.ends_with('\\'));
    lists
        .map(|list| Vec::from_iter(list.iter().map(|it| it.replace(',', "\\,"))).join(","))
        .collect()
}
