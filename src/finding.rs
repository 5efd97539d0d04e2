//! What Tacit has to tell its user: notices, and the one error type.
//!
//! A [`Finding`] says what was found, where, and which [`Setting`] would change it. It names no
//! flag and no key. A command words a remedy as an option, and the workbench offers it as a choice.

use std::fmt;

/// A decision that is the user's to make, and that a [`Remedy`] can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is documented where its option is declared")]
pub enum Setting {
    // Reading a table.
    Sheet,
    Encoding,
    Decimal,
    Dates,
    Text,
    Missing,
    // Finding the series in it.
    Id,
    Time,
    Value,
    Duplicates,
    Gaps,
    Known,
    Every,
    // Forecasting them.
    Horizon,
    Holdout,
    WhatIf,
    Min,
    // Learning a table.
    Target,
    Task,
    Positive,
    Inputs,
    Ignore,
    Test,
    Folds,
    Group,
    Split,
    // Forecasting flares.
    Flares,
    // Rating.
    Expert,
    Study,
    // Solving.
    Case,
    State,
    Cost,
    From,
    To,
    // Every job.
    Method,
}

impl Setting {
    /// Its name, in lower case with hyphens.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A change of one setting that would change a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// What to change.
    pub setting: Setting,
    /// The value to give it, unless the user must choose one. A list gains it.
    pub value: Option<String>,
    /// What the change is for, in words that follow it: "to name the column", "for 1400".
    pub purpose: String,
}

/// One thing that the user should know: a notice, or a fault within an [`Error`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    /// The name of the input that it is about, unless the message says so.
    pub source: Option<String>,
    /// The line of that input, from 1.
    pub line: Option<usize>,
    /// What was found, and what was done about it. A notice is a sentence, and a fault a clause.
    pub message: String,
    /// What the user could do to the input itself: "correct it".
    pub advice: Option<String>,
    /// The settings that would change it. Each is an alternative to the others.
    pub remedies: Vec<Remedy>,
}

impl Finding {
    /// A finding about no one place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// The same finding, in this input and perhaps on this line of it.
    pub fn located(self, source: impl Into<String>, line: Option<usize>) -> Self {
        Self { source: Some(source.into()), line, ..self }
    }

    /// Adds what the user could do to the input.
    pub fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Adds a remedy whose value the user must choose.
    pub fn asking(mut self, setting: Setting, purpose: impl Into<String>) -> Self {
        self.remedies.push(Remedy { setting, value: None, purpose: purpose.into() });
        self
    }

    /// Adds a remedy with its value.
    pub fn offering(
        mut self,
        setting: Setting,
        value: impl ToString,
        purpose: impl Into<String>,
    ) -> Self {
        let value = Some(value.to_string());
        self.remedies.push(Remedy { setting, value, purpose: purpose.into() });
        self
    }

    /// The finding as one line, with each remedy as `word` puts it. `word` may leave one out.
    pub fn worded(&self, word: impl Fn(&Remedy) -> Option<String>) -> String {
        let place = match (&self.source, self.line) {
            (Some(source), Some(line)) => format!("{source}, line {line}: "),
            (Some(source), None) => format!("{source}: "),
            (None, Some(line)) => format!("Line {line}: "),
            (None, None) => String::new(),
        };
        let remedy = |it: &Remedy| Some(format!("{} {}", word(it)?, it.purpose).trim_end().into());
        let ways = self.advice.iter().cloned().chain(self.remedies.iter().filter_map(remedy));
        match (ways.collect::<Vec<String>>().join(", or "), self.message.strip_suffix('.')) {
            (ways, _) if ways.is_empty() => place + &self.message,
            (ways, Some(sentence)) => format!("{place}{sentence}; {ways}."),
            (ways, None) => format!("{place}{}; {ways}", self.message),
        }
    }
}

/// The wording for a Rust program, which has no flags.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded(|Remedy { setting, value, .. }| {
            let value = value.as_ref().map(|value| format!(" to \"{value}\"")).unwrap_or_default();
            Some(format!("set `{}`{value}", setting.name()))
        }))
    }
}

impl From<String> for Finding {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input cannot be read, or cannot bear the job.
    Input,
    /// A setting is out of range, or makes no sense with another.
    Setting,
    /// A file cannot be written. What it held before is untouched.
    Write,
    /// The caller's watcher stopped the work.
    Stopped,
}

/// Why some work could not be done: one fault, or all that an input has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// There is at least one.
    faults: Vec<Finding>,
}

impl Error {
    /// A fault in an input as a whole.
    pub fn new(source: impl Into<String>, message: impl Into<String>) -> Self {
        Finding::new(message).located(source, None).into()
    }

    /// A fault on one line of an input, counted from 1.
    pub fn at(source: impl Into<String>, line: usize, message: impl Into<String>) -> Self {
        Finding::new(message).located(source, Some(line)).into()
    }

    /// Data that cannot bear the job, in no one input.
    pub fn input(message: impl Into<String>) -> Self {
        Finding::new(message).into()
    }

    /// A setting that cannot be used.
    pub fn setting(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Setting, ..Self::input(message) }
    }

    /// A file that cannot be written.
    pub fn write(path: &std::path::Path, cause: impl fmt::Display) -> Self {
        let message = format!("{} cannot be written: {cause}", path.display());
        Self { kind: ErrorKind::Write, ..Self::input(message) }
    }

    /// Work that its watcher stopped.
    pub fn stopped() -> Self {
        Self { kind: ErrorKind::Stopped, ..Self::input("the work was stopped") }
    }

    /// A fault that the TOML parser found in `text`.
    pub(crate) fn in_toml(source: impl Into<String>, text: &str, error: &toml::de::Error) -> Self {
        let line_at = |offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let line = error.span().map(|span| line_at(span.start));
        Finding::new(error.message().trim()).located(source, line).into()
    }

    /// All of an input's faults as one error, if it has any.
    pub fn unless_empty(faults: Vec<Finding>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self { kind: ErrorKind::Input, faults }) }
    }

    /// Faults that were found together. There must be at least one.
    pub(crate) fn of_faults(faults: Vec<Finding>) -> Self {
        Self::unless_empty(faults).err().unwrap_or_else(|| Self::input("it cannot be read"))
    }

    /// Every value, or else every fault of every result.
    pub(crate) fn gather<T>(
        results: impl IntoIterator<Item = Result<T, Self>>,
    ) -> Result<Vec<T>, Self> {
        let (mut values, mut faults) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(error) => faults.extend(error.faults),
            }
        }
        Self::unless_empty(faults).map(|()| values)
    }

    /// These faults, and those of another error.
    pub(crate) fn and(mut self, other: Option<Self>) -> Self {
        self.faults.extend(other.into_iter().flat_map(|other| other.faults));
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every fault, in the order of the input.
    pub fn faults(&self) -> &[Finding] {
        &self.faults
    }

    /// The first fault.
    pub fn first(&self) -> &Finding {
        &self.faults[0]
    }

    /// See [`Finding::advising`].
    pub fn advising(self, advice: impl Into<String>) -> Self {
        self.with_last(|fault| fault.advising(advice))
    }

    /// See [`Finding::asking`].
    pub fn asking(self, setting: Setting, purpose: impl Into<String>) -> Self {
        self.with_last(|fault| fault.asking(setting, purpose))
    }

    /// See [`Finding::offering`].
    pub fn offering(
        self,
        setting: Setting,
        value: impl ToString,
        purpose: impl Into<String>,
    ) -> Self {
        self.with_last(|fault| fault.offering(setting, value, purpose))
    }

    /// The same faults, for a caller to whom this setting would be no remedy.
    pub(crate) fn without(mut self, setting: Setting) -> Self {
        self.faults.iter_mut().for_each(|fault| fault.remedies.retain(|it| it.setting != setting));
        self
    }

    fn with_last(mut self, change: impl FnOnce(Finding) -> Finding) -> Self {
        let last = self.faults.pop().map(change);
        self.faults.extend(last);
        self
    }
}

impl From<Finding> for Error {
    fn from(fault: Finding) -> Self {
        Self { kind: ErrorKind::Input, faults: vec![fault] }
    }
}

/// A line for each fault.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.faults.iter().map(Finding::to_string)).join("\n"))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_face_words_the_remedies_its_own_way() {
        let fault = Finding::new("\"1.400\" is ambiguous")
            .located("sales.csv", Some(3))
            .advising("correct it")
            .offering(Setting::Decimal, "comma", "for 1400");
        let start = "sales.csv, line 3: \"1.400\" is ambiguous; correct it";
        assert_eq!(fault.to_string(), format!("{start}, or set `decimal` to \"comma\" for 1400"));
        assert_eq!(fault.worded(|_| None), start);
    }

    #[test]
    fn a_notice_stays_one_sentence() {
        let notice = Finding::new("Read one sheet.").asking(Setting::Sheet, "to read another");
        let worded = notice.worded(|remedy| Some(format!("choose a {}", remedy.setting.name())));
        assert_eq!(worded, "Read one sheet; choose a sheet to read another.");
    }
}
