//! A table, read and summed up column by column, for the user to check.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::distribution::Distribution;
use crate::Finding;
use crate::data::{Column, Kind, Source, Table};
use crate::job::{Env, Job, Meaning, Options, Preloaded, train};
use crate::net::Role;
use crate::report::text;

/// The number of a column's values that are shown.
const EXAMPLES: usize = 8;

pub struct Sample {
    pub path: PathBuf,
    source: Arc<Source>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
    pub table: Arc<Table>,
    pub columns: Vec<Summary>,
}

pub struct Summary {
    /// What it holds, in a word or two.
    pub holds: String,
    pub gaps: usize,
    pub examples: String,
    pub distribution: Distribution,
    /// Why it cannot be read as what it seems to hold.
    pub fault: Option<Finding>,
    /// The role that the job gives it, as asked or by inference.
    role: Option<&'static str>,
    /// Why it has no role, if that was inferred.
    pub set_aside: Option<&'static str>,
}

impl Sample {
    pub fn read(job: &Job, env: &Env) -> Result<Self> {
        let (path, reading) = match job {
            Job::Train(spec) => (&spec.data.table, &spec.data.reading),
            Job::Sweep(spec) => (&spec.data.table, &spec.data.reading),
            Job::Forecast(spec) => (&spec.input.file, &spec.input.reading),
            Job::Solve(spec) => (&spec.input.world, &spec.input.reading),
            _ => bail!("{} has no table of its own", job.name()),
        };
        let env = env.holding(path)?;
        let (source, table) = (env.source(path)?, env.table(path, reading)?);
        let columns: Vec<Column> = table.columns().collect();
        let columns = columns.into_par_iter().map(summary).collect();
        let mut sample =
            Self { path: path.clone(), sheets: Table::sheets(&source), source, table, columns };
        sample.infer(job, env)?;
        Ok(sample)
    }

    pub fn preloaded(&self) -> Preloaded {
        Preloaded {
            path: self.path.clone(),
            source: self.source.clone(),
            table: Some(self.table.clone()),
        }
    }

    pub fn roles(&self) -> Vec<Option<&'static str>> {
        self.columns.iter().map(|column| column.role).collect()
    }

    /// Gives each column the role that the job names it for, or that the job would infer.
    fn infer(&mut self, job: &Job, env: Env) -> Result<()> {
        let mut job = job.clone();
        match &mut job {
            Job::Train(spec) => self.infer_inputs(&spec.data)?,
            Job::Sweep(spec) => self.infer_inputs(&spec.data)?,
            Job::Forecast(spec) => {
                // If the series cannot be found, the user is here to say where they are.
                if let Ok(set) = spec.input.read(&Env { preloaded: Some(self.preloaded()), ..env })
                {
                    spec.input.columns = set.columns;
                }
            }
            _ => {}
        }
        for option in job.options() {
            let Meaning::Role(role) = option.meaning else { continue };
            for column in option.field.words().iter().filter_map(|name| self.table.column(name)) {
                self.columns[column.index()].role = Some(role);
            }
        }
        Ok(())
    }

    /// Unless a target is named, the last column that could be an input is taken for one.
    fn infer_inputs(&mut self, data: &train::Data) -> Result<()> {
        let mut roles = data.formula().roles(&self.table)?;
        if !roles.contains(&Role::Target)
            && let Some(last) = roles.iter_mut().rfind(|role| **role == Role::Input)
        {
            *last = Role::Target;
        }
        for (column, role) in self.columns.iter_mut().zip(roles) {
            match role {
                Role::Input => column.role = Some("input"),
                Role::Target => column.role = Some("target"),
                Role::SetAside(reason) => column.set_aside = Some(reason),
                Role::Ignore => {}
            }
        }
        Ok(())
    }
}

fn summary(column: Column) -> Summary {
    let kind = column.kind();
    let (holds, fault) = match kind {
        Kind::Number => ("numbers".into(), column.numbers().err()),
        Kind::Date => ("dates".into(), column.dates().err()),
        Kind::Text => (text::count(column.levels().names.len(), "label"), None),
        Kind::Empty => ("nothing".into(), None),
    };
    let mut examples = Vec::new();
    for cell in column.cells().take(100 * EXAMPLES).filter(|cell| !cell.is_empty()) {
        if examples.len() < EXAMPLES && !examples.contains(&cell) {
            examples.push(cell);
        }
    }
    let fault = fault.map(|error| error.first().clone());
    let examples = examples.join(", ");
    Summary {
        holds,
        gaps: column.gaps(),
        examples,
        distribution: Distribution::of(column),
        fault,
        role: None,
        set_aside: None,
    }
}
