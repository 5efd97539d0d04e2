//! The forms that an outcome can take.

/// How results are printed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    Text,
    Csv,
    Json,
}

/// A way to write an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Csv,
    Json,
    /// One self-contained HTML page.
    Report,
    Model,
    /// Every step of a run, as JSON Lines.
    Trace,
    /// A page on which a remote expert rates cases.
    Questionnaire,
    /// Rows to train a model on, as CSV.
    TrainingRows,
    /// The held-out rows with their predictions, as CSV.
    Predictions,
}

impl Form {
    /// What a file in this form is called, and its extension.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "txt"),
            Self::Csv | Self::Predictions | Self::TrainingRows => ("CSV", "csv"),
            Self::Json => ("JSON", "json"),
            Self::Report | Self::Questionnaire => ("HTML", "html"),
            Self::Model => ("a model", "json"),
            Self::Trace => ("JSON Lines", "jsonl"),
        }
    }
}

impl From<Format> for Form {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Csv => Self::Csv,
            Format::Json => Self::Json,
        }
    }
}
