//! `export`: a model as ONNX, or as a calculator.

use std::path::PathBuf;

use anyhow::Result;

use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec};
use crate::Error;
use crate::config::Config;
use crate::export::{calculator, onnx};
use crate::store::model::Model;

const FORMS: [Form; 2] = [Form::Onnx, Form::Calculator];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    pub model: PathBuf,
    pub file: Option<PathBuf>,
    /// It prints nothing, and makes no random choice.
    pub common: Common,
}

impl Options for Export {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let form = Form::of_file(self.file.as_deref(), &FORMS).unwrap_or(Form::Onnx);
        vec![
            Opt::argument("model", &mut self.model, "A network or a knowledge base"),
            Opt::new(
                "output",
                &mut self.file,
                "The file to write: .onnx for a program, or .html for a calculator",
            )
            .short('o')
            .writes(form, "FILE"),
        ]
    }
}

impl Spec for Export {
    fn about(&self) -> &'static str {
        "Write a model as ONNX, or as a calculator that works offline\n\n\
         The ONNX model has an input for each column, under its name: float32 with NaN for a gap, or \
         text. Its outputs are named as the numeric columns of `tacit predict`."
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn check(&self, _: &Config) -> Result<(), Error> {
        Form::of_file(self.file.as_deref(), &FORMS).map(drop)
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        Ok(Box::new(Model::read(&*env.source(&self.model)?)?))
    }
}

impl Outcome for Model {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        Ok(Content::bytes(match form {
            Form::Onnx => onnx(self)?,
            Form::Calculator => calculator(self).into(),
            _ => Vec::new(),
        }))
    }
}
