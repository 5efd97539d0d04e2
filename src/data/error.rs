//! What can be wrong with an input, and where.

/// An input that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct Error {
    /// The input's name.
    pub name: String,
    /// The line at fault, from 1, when there is one.
    pub line: Option<usize>,
    /// What is wrong, and what to do about it.
    pub message: String,
}

impl Error {
    /// A fault in an input as a whole.
    pub fn new(name: impl Into<String>, message: impl Into<String>) -> Self {
        Self { name: name.into(), line: None, message: message.into() }
    }

    /// A fault on one line, counted from 1.
    pub fn at(name: impl Into<String>, line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(name, message) }
    }

    /// A fault that the TOML parser found in `text`.
    pub fn in_toml(name: impl Into<String>, text: &str, error: &toml::de::Error) -> Self {
        let line_at = |offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let line = error.span().map(|span| line_at(span.start));
        Self { line, ..Self::new(name, error.message().trim()) }
    }
}
