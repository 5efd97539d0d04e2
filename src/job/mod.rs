//! What a user asks for, and the running of it.
//!
//! Each job has a [`Spec`]: its inputs and its settings. The command line parses into one, a bench
//! edits one, and a report records one. Running it gives an [`Outcome`], which the writer prints or
//! saves in any [`Form`].

mod common;
mod env;
pub mod evaluate;
pub mod explain;
pub mod export;
pub mod flares;
pub mod forecast;
mod form;
mod option;
pub mod panel;
pub mod plan;
pub mod points;
pub mod predict;
pub mod rate;
mod settings;
pub mod solve;
pub mod sweep;
pub mod train;
mod value;
mod writer;

use anyhow::Result;

pub use common::{Common, seed};
pub use env::{Env, Face, Preloaded, title};
pub use form::{Form, Format};
pub use option::{Meaning, Opt, Options};
pub use settings::check_config;
pub use value::{Arity, join};
pub use writer::{Content, Outcome};

use crate::config::Config;
use crate::report::text;
use crate::{Error, Finding};

/// One job, as the user has asked for it.
pub trait Spec: Options {
    /// A line on what it does, and then any paragraphs of detail.
    fn about(&self) -> &'static str;

    fn common(&self) -> &Common;

    /// What it prints for another program, if no format is asked for.
    fn piped(&self) -> Format {
        Format::Text
    }

    /// Whether it only writes a file, and so prints no result unless a format is asked for.
    fn only_writes(&self) -> bool {
        false
    }

    /// Whether it opens its bench on a terminal, given whether it asks for a format or a file.
    fn opens_bench(&self, _asks_for_results: bool) -> bool {
        false
    }

    /// Whether its report names files without their folders, as one that is passed on to a reviewer should.
    fn hides_folders(&self) -> bool {
        false
    }

    /// Refuses values that its model cannot take. It reads no file.
    fn check(&self, _config: &Config) -> Result<(), Error> {
        Ok(())
    }

    /// Reads the inputs, and does the work.
    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>>;
}

macro_rules! jobs {
    ($($name:ident: $variant:ident),*) => {
        /// The spec of any job.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Job {
            $($variant(Box<$name::$variant>),)*
        }

        impl Job {
            /// Each job with nothing set, in the order of the help.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$variant(Box::default())),*]
            }

            /// The name of its command.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => stringify!($name),)* }
            }

            pub fn spec(&self) -> &dyn Spec {
                match self { $(Self::$variant(spec) => &**spec,)* }
            }
        }

        impl Options for Job {
            fn options(&mut self) -> Vec<Opt<'_>> {
                match self { $(Self::$variant(spec) => spec.options(),)* }
            }
        }

        $(impl From<$name::$variant> for Job {
            fn from(spec: $name::$variant) -> Self {
                Self::$variant(Box::new(spec))
            }
        })*
    };
}

jobs!(
    train: Train,
    sweep: Sweep,
    predict: Predict,
    evaluate: Evaluate,
    explain: Explain,
    export: Export,
    points: Points,
    flares: Flares,
    forecast: Forecast,
    plan: Plan,
    rate: Rate,
    panel: Panel,
    solve: Solve
);

impl Job {
    /// Refuses a wrong call, and a result that could not be written or would replace an input or one of the `kept` files.
    pub fn check(&self, config: &Config, kept: &[std::path::PathBuf]) -> Result<(), Error> {
        self.clone().check_combination()?;
        self.configured(config).spec().check(config)?;
        self.check_destinations(kept)
    }

    /// Whether it opens its bench on a terminal, instead of running to its end.
    pub fn opens_bench(&self) -> bool {
        self.spec().opens_bench(self.asks_for_results())
    }

    /// Whether it asks for a format or a file.
    fn asks_for_results(&self) -> bool {
        self.spec().common().format.is_some() || !self.outputs().is_empty()
    }

    /// The command that a report records.
    fn recorded_command(&self) -> String {
        let mut job = self.clone();
        for option in job.options().into_iter().filter(|_| self.spec().hides_folders()) {
            let paths = option.field.paths().into_iter();
            let names: Vec<_> =
                paths.filter_map(|path| Some(path.file_name()?.to_owned())).collect();
            if !names.is_empty() {
                // Whatever takes a path takes its last part.
                _ = option.field.set(&Vec::from_iter(names.iter().map(AsRef::as_ref)));
            }
        }
        job.command()
    }

    /// The command line that asks for this job, quoted for a shell.
    pub fn command(&self) -> String {
        text::command([self.name().to_owned()].into_iter().chain(self.clone().arguments()))
    }
}

/// A failure in one face's words: what was being done, and then a line for each fault.
pub fn describe(failure: &anyhow::Error, word: impl Fn(&Finding) -> String) -> String {
    let step = |cause: &(dyn std::error::Error + 'static)| match cause.downcast_ref::<Error>() {
        Some(error) => Vec::from_iter(error.faults().iter().map(&word)).join("\n"),
        None => cause.to_string(),
    };
    Vec::from_iter(failure.chain().map(step)).join(": ")
}
