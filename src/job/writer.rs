//! The one writer: any job's outcome, in any form, to a stream or to the files that were asked for.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Env, Form, Job, Meaning, Options};
use crate::Error;
use crate::report::{Page, Sheet};
use crate::store::{self, model::Model};

/// What a job has found. It makes each form only when that is asked for.
pub trait Outcome {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>>;
}

impl<T: Outcome> Outcome for std::sync::Arc<T> {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        (**self).content(form, env)
    }
}

/// The outcome of a job that has only notices to give.
impl Outcome for () {
    fn content<'a>(&'a self, _: Form, _: &'a Env) -> Result<Content<'a>> {
        Ok(Content::stream(|_| anyhow::Ok(())))
    }
}

/// An outcome that is one page for people, and one sheet for programs.
impl Outcome for (Page, Sheet) {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        Ok(match form {
            Form::Csv | Form::Json => Content::Sheet(self.1.clone()),
            _ => Content::Page(self.0.clone()),
        })
    }
}

type Stream<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + 'a>;

/// An outcome in one form, before it is turned into bytes.
pub enum Content<'a> {
    /// Text, or a report.
    Page(Page),
    /// CSV, or JSON with an object for each row.
    Sheet(Sheet),
    Json(Value),
    Model(Model),
    /// Too much to hold, and so written as it is made.
    Stream(Stream<'a>),
}

impl<'a> Content<'a> {
    pub fn bytes(bytes: Vec<u8>) -> Self {
        Self::stream(move |out| out.write_all(&bytes))
    }

    pub fn stream<E: Into<anyhow::Error>>(
        write: impl FnOnce(&mut dyn Write) -> Result<(), E> + 'a,
    ) -> Self {
        Self::Stream(Box::new(|out| write(out).map_err(Into::into)))
    }
}

impl Job {
    /// Writes this job's outcome in one form. A report records the command that makes it again.
    pub fn write(
        &self,
        outcome: &dyn Outcome,
        form: Form,
        env: &Env,
        out: &mut dyn Write,
    ) -> Result<()> {
        match (outcome.content(form, env)?, form) {
            (Content::Page(page), Form::Report) => {
                write!(out, "{}", page.html(&self.recorded_command()))?
            }
            (Content::Page(page), _) => write!(out, "{page}")?,
            (Content::Sheet(sheet), Form::Json) => writeln!(out, "{:#}", sheet.json())?,
            (Content::Sheet(sheet), _) => sheet.write_csv(out)?,
            (Content::Json(json), _) => writeln!(out, "{json:#}")?,
            (Content::Model(model), _) => out.write_all(&model.to_json()?)?,
            (Content::Stream(write), _) => write(out)?,
        }
        Ok(())
    }

    /// Writes each file that the job asks for, whole or not at all.
    pub fn save(&self, outcome: &dyn Outcome, env: &Env) -> Result<()> {
        for (form, path) in self.outputs() {
            let mut bytes = Vec::new();
            self.write(outcome, form, env, &mut bytes)?;
            store::write(&path, &bytes)?;
        }
        Ok(())
    }

    /// The files to write. A model comes first, as the hardest to make again.
    pub fn outputs(&self) -> Vec<(Form, PathBuf)> {
        let mut outputs = self.files(|meaning| match meaning {
            Meaning::Output(form) => Some(form),
            _ => None,
        });
        outputs.sort_by_key(|(form, _)| *form != Form::Model);
        outputs
    }

    /// Refuses, before any work is done, a result that cannot be written, or that would replace
    /// another result, one of the job's inputs or one of the `kept` files.
    pub fn check_destinations(&self, kept: &[PathBuf]) -> Result<(), Error> {
        let inputs = self.files(|meaning| (meaning == Meaning::Input).then_some(()));
        let mut taken: Vec<&Path> =
            inputs.iter().map(|it| &it.1).chain(kept).map(|it| &**it).collect();
        let outputs = self.outputs();
        for (_, path) in &outputs {
            if taken.iter().any(|other| store::is_same_file(path, other)) {
                return Err(Error::setting(format!(
                    "{} is already in use by this command; choose another name",
                    path.display()
                )));
            }
            store::check_writable(path)?;
            taken.push(path);
        }
        Ok(())
    }

    fn files<T: Copy>(&self, select: impl Fn(Meaning) -> Option<T>) -> Vec<(T, PathBuf)> {
        let mut files = Vec::new();
        for option in self.clone().options() {
            let Some(kind) = select(option.meaning) else { continue };
            files.extend(option.field.paths().into_iter().map(|path| (kind, path.to_owned())));
        }
        files
    }
}
