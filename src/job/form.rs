//! The forms that an outcome can take.

use std::path::Path;

use crate::Error;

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
    Onnx,
    /// One HTML page that works out a model's answers.
    Calculator,
    Workbook,
    Sql,
    /// A page on which a remote expert rates cases.
    Questionnaire,
    /// Rows to train a model on, as CSV.
    TrainingRows,
    /// The held-out rows with their predictions, as CSV.
    Predictions,
}

impl Form {
    /// The one of these forms that a file's extension names.
    pub fn of_file(file: Option<&Path>, forms: &[Self]) -> Result<Self, Error> {
        let extension = file.and_then(Path::extension).unwrap_or_default();
        let found = forms.iter().find(|form| extension.eq_ignore_ascii_case(form.file_type().1));
        found.copied().ok_or_else(|| {
            let known = Vec::from_iter(forms.iter().map(|form| format!(".{}", form.file_type().1)));
            Error::setting(format!("give -o a file that ends in one of {}", known.join(", ")))
        })
    }

    /// What a file in this form is called, and its extension.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "txt"),
            Self::Csv | Self::Predictions | Self::TrainingRows => ("CSV", "csv"),
            Self::Json => ("JSON", "json"),
            Self::Report | Self::Questionnaire => ("HTML", "html"),
            Self::Model => ("a model", "json"),
            Self::Onnx => ("ONNX", "onnx"),
            Self::Calculator => ("a calculator", "html"),
            Self::Workbook => ("a workbook", "xlsx"),
            Self::Sql => ("SQL", "sql"),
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
