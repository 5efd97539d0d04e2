//! An option, declared once.
//!
//! The command line, the check of `config.toml`, the settings panel, the column screen, the recorded
//! command and the reference are all made from these declarations.

use std::ffi::OsStr;
use std::ops::RangeInclusive;

use super::Form;
use super::value::{self, Arity, Field};
use crate::config::Config;
use crate::{Error, Method, Setting};

/// What an option's values stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// Columns of the job's table.
    Column,
    /// Columns, which the column screen shows as having this role.
    Role(&'static str),
    /// Files to read, which no result may replace.
    Input,
    /// A folder, which need not exist yet.
    Folder,
    /// A file to write the outcome to, in this form.
    Output(Form),
}

/// One option of a job, with the field that holds its value.
pub struct Opt<'a> {
    /// Its flag without the dashes, and its key in `config.toml`.
    pub name: &'static str,
    pub help: &'static str,
    /// What the settings panel calls it. Without a label it has no row there.
    pub label: Option<&'static str>,
    /// What the help calls its value.
    pub placeholder: &'static str,
    pub heading: Option<&'static str>,
    pub short: Option<char>,
    pub is_positional: bool,
    /// Whether commas part the values of a list.
    pub has_commas: bool,
    /// Whether a value may start with a dash, and still stand apart from its flag.
    pub takes_dashes: bool,
    /// For a tristate that is set by `--NAME` and `--no-NAME`, the help of the second.
    pub negation: Option<&'static str>,
    pub meaning: Meaning,
    /// The numbers that the arrow keys step through.
    pub steps: &'static [f64],
    /// What holds when it is not set.
    pub otherwise: &'static str,
    pub field: &'a mut dyn Field,
    /// Its key in `config.toml`, with its section.
    key: Option<String>,
    range: Option<RangeInclusive<f64>>,
    /// Options that it cannot be set with.
    excludes: &'static [&'static str],
    /// Why it cannot be set, with the other options as they are.
    refusal: Option<Error>,
}

impl<'a> Opt<'a> {
    pub fn new(name: &'static str, field: &'a mut dyn Field, help: &'static str) -> Self {
        Self {
            name,
            help,
            label: None,
            placeholder: "",
            heading: None,
            short: None,
            is_positional: false,
            has_commas: false,
            takes_dashes: false,
            negation: None,
            meaning: Meaning::Plain,
            steps: &[],
            otherwise: "automatic",
            field,
            key: None,
            range: None,
            excludes: &[],
            refusal: None,
        }
    }

    /// A file that is named without a flag.
    pub fn argument(name: &'static str, field: &'a mut dyn Field, help: &'static str) -> Self {
        Self { is_positional: true, meaning: Meaning::Input, ..Self::new(name, field, help) }
    }

    pub fn label(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    pub fn takes(self, placeholder: &'static str) -> Self {
        Self { placeholder, ..self }
    }

    /// Like [`takes`](Self::takes), for values with commas between them.
    pub fn list(self, placeholder: &'static str) -> Self {
        Self { has_commas: true, ..self.takes(placeholder) }
    }

    pub fn dashed(self) -> Self {
        Self { takes_dashes: true, ..self }
    }

    pub fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    pub fn negated(self, help: &'static str) -> Self {
        Self { negation: Some(help), ..self }
    }

    pub fn otherwise(self, otherwise: &'static str) -> Self {
        Self { otherwise, ..self }
    }

    pub fn steps(self, steps: &'static [f64]) -> Self {
        Self { steps, ..self }
    }

    /// Bounds for a number that no model checks for itself.
    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Names one column of the table, or several.
    pub fn column(self) -> Self {
        let named = match self.field.arity() {
            Arity::List => self.list("A,B"),
            _ => self.takes("COLUMN"),
        };
        Self { meaning: Meaning::Column, ..named }
    }

    /// Like [`column`](Self::column), for a role that is given in the column screen.
    pub fn role(self, role: &'static str) -> Self {
        Self { meaning: Meaning::Role(role), ..self.column() }
    }

    pub fn reads(self, placeholder: &'static str) -> Self {
        Self { meaning: Meaning::Input, otherwise: "none", ..self.takes(placeholder) }
    }

    pub fn folder(self) -> Self {
        Self { meaning: Meaning::Folder, ..self.takes("DIR") }
    }

    pub fn writes(self, form: Form, placeholder: &'static str) -> Self {
        Self { meaning: Meaning::Output(form), ..self.takes(placeholder).under("Results") }
    }

    pub fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    /// Can be set in this section of `config.toml`, under its own name.
    pub fn section(self, section: &str) -> Self {
        let key = format!("{section}.{}", self.name);
        self.key(key)
    }

    /// Can be set in `config.toml`, under this key.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn excludes(self, excludes: &'static [&'static str]) -> Self {
        Self { excludes, ..self }
    }

    /// Cannot be set if `condition` holds, for this reason.
    pub fn unless(self, condition: bool, reason: &str) -> Self {
        let refusal = self.refusal.or_else(|| condition.then(|| Error::setting(reason)));
        Self { refusal, ..self }
    }

    /// Belongs to one method, and so can be set only if that is the `chosen` one.
    pub fn only(self, method: Method, chosen: Method) -> Self {
        let refuse = || {
            let refusal = format!("the {chosen} method has no --{}", self.name);
            Error::setting(refusal).offering(Setting::Method, method, "")
        };
        Self { refusal: (method != chosen).then(refuse).or(self.refusal), ..self }
    }

    /// Whether it can be set, with the other options as they are.
    pub fn applies(&self) -> bool {
        self.refusal.is_none()
    }

    pub fn is_set(&self) -> bool {
        !self.field.words().is_empty()
    }

    /// Its key in `config.toml`, if it has one and can be set.
    pub fn config_key(&self) -> Option<&str> {
        self.key.as_deref().filter(|_| self.applies())
    }

    /// Takes what a user typed, a word for each use of the flag. An error says what to type instead.
    pub fn set(&mut self, typed: &[impl AsRef<OsStr>]) -> Result<(), String> {
        let typed = typed.iter().map(AsRef::as_ref);
        if self.has_commas {
            let items = typed.flat_map(|list| value::split(&list.to_string_lossy()));
            self.field.set(&Vec::from_iter(Vec::from_iter(items).iter().map(OsStr::new)))?;
        } else {
            self.field.set(&Vec::from_iter(typed))?;
        }
        let Some(range) = &self.range else { return Ok(()) };
        let is_within = |word: &String| word.parse().is_ok_and(|number| range.contains(&number));
        let refusal = || format!("give a number from {} to {}", range.start(), range.end());
        self.field.words().iter().all(is_within).then_some(()).ok_or_else(refusal)
    }

    /// What a user would type to [`set`](Self::set) it as it is.
    pub fn typed(&self) -> Vec<String> {
        if self.has_commas { value::join(&self.field.words()) } else { self.field.words() }
    }

    /// Its part of a command line.
    fn arguments(&self) -> Vec<String> {
        let name = self.name;
        let spell = |word: String| match self.field.arity() {
            _ if self.is_positional => vec![word],
            Arity::Switch | Arity::Tristate if word == "true" => vec![format!("--{name}")],
            Arity::Tristate if self.negation.is_some() => vec![format!("--no-{name}")],
            // Apart, a value that starts with a dash would pass for a flag.
            arity if arity == Arity::Tristate || word.starts_with('-') => {
                vec![format!("--{name}={word}")]
            }
            _ => vec![format!("--{name}"), word],
        };
        self.typed().into_iter().flat_map(spell).collect()
    }

    fn clashes_with(&self, other: &Opt) -> bool {
        self.excludes.contains(&other.name) || other.excludes.contains(&self.name)
    }

    fn clear(&mut self) {
        // No field refuses to be emptied.
        let _ = self.field.set(&[]);
    }
}

/// Whatever has options: a job's spec, or a group of options that several jobs share.
pub trait Options {
    /// The declarations, in the order of the help and of the settings panel.
    fn options(&mut self) -> Vec<Opt<'_>>;

    /// A copy with one option set to what a user typed, and without those that it excludes.
    fn with(&self, name: &str, typed: &[String]) -> Result<Self, Error>
    where
        Self: Clone,
    {
        let mut changed = self.clone();
        let mut options = changed.options();
        let at = options.iter().position(|option| option.name == name);
        let mut option =
            options.swap_remove(at.ok_or_else(|| Error::setting(format!("there is no {name}")))?);
        option.set(typed).map_err(Error::setting)?;
        let clashing = options.iter_mut().filter(|it| option.is_set() && option.clashes_with(it));
        clashing.for_each(Opt::clear);
        Ok(changed)
    }

    /// A copy that takes from the user's settings whatever is not set, and drops what does not apply.
    fn configured(&self, config: &Config) -> Self
    where
        Self: Clone,
    {
        let mut spec = self.clone();
        // A value from the settings may decide whether another option applies, so go one at a time.
        for at in 0..spec.options().len() {
            let mut option = spec.options().swap_remove(at);
            if !option.applies() {
                option.clear();
            } else if let Some(entry) = option.config_key().and_then(|key| config.entry(key))
                && !option.is_set()
            {
                // Every entry was tried when the settings were read.
                let _ = option.set(&entry.words);
            }
        }
        spec
    }

    /// Refuses an option that does not apply, and two that exclude each other.
    fn check_combination(&mut self) -> Result<(), Error> {
        let mut set = self.options();
        set.retain(Opt::is_set);
        for option in &set {
            option.refusal.clone().map_or(Ok(()), Err)?;
            if let Some(other) = set.iter().find(|other| option.clashes_with(other)) {
                let [one, other] = [option, other].map(|it| match it.is_positional {
                    true => it.name.to_uppercase(),
                    false => format!("--{}", it.name),
                });
                return Err(Error::setting(format!("{one} cannot be used with {other}")));
            }
        }
        Ok(())
    }

    /// The command line that sets every option as it is, after the command's name.
    fn arguments(&mut self) -> Vec<String> {
        let (files, flags): (Vec<_>, Vec<_>) =
            self.options().into_iter().partition(|option| option.is_positional);
        let [files, flags] =
            [files, flags].map(|part| Vec::from_iter(part.iter().flat_map(Opt::arguments)));
        match files.iter().any(|file| file.starts_with('-') && file != "-") {
            true => [flags, vec!["--".into()], files].concat(),
            false => [files, flags].concat(),
        }
    }
}
