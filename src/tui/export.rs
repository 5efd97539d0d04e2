//! The files that a bench can write.

use std::sync::Arc;

use anyhow::Result;

use crate::job::points::Points;
use crate::job::{Env, Form, Job, Options, Outcome};
use crate::store::model::Model;

/// Makes a file's bytes, given the name that it is saved under.
type Contents = Box<dyn FnOnce(&str, &Env) -> Result<Vec<u8>> + Send>;

/// An entry of the export menu. Its contents are made on a worker, if it is chosen.
pub struct Export {
    pub(super) label: String,
    pub(super) file: String,
    /// Whether it saves the bench's [`unsaved`](super::Bench::unsaved) work.
    pub(super) keeps_work: bool,
    pub(super) contents: Contents,
}

impl Export {
    /// A file that belongs to one view, and to no job.
    pub fn new(
        label: impl Into<String>,
        file: impl Into<String>,
        contents: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Self {
        let contents = Box::new(|_: &str, _: &Env| contents());
        Self { label: label.into(), file: file.into(), keeps_work: false, contents }
    }

    /// A job's outcome in each of these forms, each with its subject and its file's stem. They are
    /// written as the job's command writes them, and a report records that command.
    pub fn outcomes<O: Outcome>(
        job: impl Into<Job>,
        forms: impl IntoIterator<Item = (Form, impl AsRef<str>, &'static str)>,
        outcome: impl Fn(Form, &Env) -> Result<O> + Send + Sync + 'static,
    ) -> Vec<Self> {
        let shared = Arc::new((job.into(), outcome));
        let export = |(form, subject, stem): (Form, _, _)| {
            let ((name, extension), shared) = (form.file_type(), shared.clone());
            let contents = move |file: &str, env: &Env| {
                let ((job, outcome), mut bytes) = (&*shared, Vec::new());
                let job = if form == Form::Report {
                    job.with("report", &[file.into()])?
                } else {
                    job.clone()
                };
                let job = job.configured(env.config);
                job.write(&outcome(form, env)?, form, env, &mut bytes)?;
                Ok(bytes)
            };
            Self {
                label: format!("{}, as {name}", AsRef::<str>::as_ref(&subject)),
                file: format!("{stem}.{extension}"),
                keeps_work: form == Form::Model,
                contents: Box::new(contents),
            }
        };
        forms.into_iter().map(export).collect()
    }

    /// The ways to take a model out. `points` is the job that makes its points table.
    pub fn of_model(
        points: Points,
        model: impl Fn(&Env) -> Result<Model> + Send + Sync + 'static,
    ) -> Vec<Self> {
        let (model, spec) = (Arc::new(model), points.clone());
        let fit = {
            let model = model.clone();
            move |_, env: &Env| Ok(points.fit(&model(env)?, env)?)
        };
        let whole =
            [(Form::Onnx, "The model", "model"), (Form::Calculator, "The model", "calculator")];
        let tables = [Form::Report, Form::Csv, Form::Workbook, Form::Sql]
            .map(|form| (form, "A points table", "points"));
        let mut exports = Self::outcomes(spec.clone(), whole, move |_, env| model(env));
        exports.extend(Self::outcomes(spec, tables, fit));
        exports
    }
}
