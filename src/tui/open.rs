//! Which bench an input or a job belongs in.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::Destination;
use super::flares::Flares;
use super::forecast::Forecast;
use super::preview::Preview;
use super::rate::Rate;
use super::saved::SavedModel;
use super::solve::Solve;
use super::train::Train;
use super::{Bench, Listener, Opening, Tab};
use crate::Error;
use crate::config::Config;
use crate::data::series::SeriesSet;
use crate::data::{Example, ReadOptions};
use crate::explain::Watcher;
use crate::flare::Summary;
use crate::job::{self, Env, Job, Preloaded};
use crate::solve::{Maze, Terrain};
use crate::store::model::Model;

/// Inputs that are no files, for the picker to offer.
pub const BUILT_IN: [&str; 12] = [
    "example:flares",
    "example:loans",
    "example:xor",
    "example:circle",
    "example:spiral",
    "example:sine",
    "example:proposals",
    "example:ridership",
    "example:sales",
    "example:maze",
    "hanoi:4",
    "blocks:4",
];

/// Something that could not be opened, as far as it got. Another setting may open it.
pub struct Refusal {
    pub error: anyhow::Error,
    pub tried: Destination,
    pub preloaded: Option<Preloaded>,
}

/// What a tab starts with.
pub fn example(tab: Tab) -> Destination {
    let example = match tab {
        Tab::Train => Example::Flares,
        Tab::Rate => Example::Proposals,
        Tab::Forecast => Example::Ridership,
        Tab::Solve => Example::Maze,
    };
    Destination::File { path: example.name().into(), reading: ReadOptions::default(), tab }
}

/// Makes the bench for a destination.
pub fn open(
    mut tried: Destination,
    preloaded: Option<Preloaded>,
    config: &Config,
    watcher: Watcher,
) -> Result<Opening, Box<Refusal>> {
    let listener = Listener::new(watcher);
    let mut env = Env { preloaded, ..Env::new(config, &listener) };
    let opened = loop {
        match &tried {
            Destination::File { path, reading, tab } => {
                match fitting(path, reading, *tab, &mut env) {
                    Ok(destination) => tried = destination,
                    Err(error) => break Err(error.into()),
                }
            }
            Destination::Columns { job, is_decided } => {
                let preview = Preview::new(job.clone(), *is_decided, &env);
                break preview.map(|preview| Opening { tab: None, bench: Box::new(preview) });
            }
            Destination::Bench(job) => break bench(job, &env),
        }
    };
    let mut opening = opened.map_err(|error| Refusal { error, tried, preloaded: env.preloaded })?;
    opening.bench.told(listener.notices());
    Ok(opening)
}

fn bench(job: &Job, env: &Env) -> Result<Opening> {
    fn at(tab: Tab, bench: Result<impl Bench>) -> Result<Opening> {
        Ok(Opening { tab: Some(tab), bench: Box::new(bench?) })
    }
    match job.clone() {
        Job::Train(spec) => at(Tab::Train, Train::new(*spec, env)),
        Job::Sweep(spec) => {
            at(Tab::Train, Train::new(spec.train(), env).map(|it| it.sweeping(*spec)))
        }
        Job::Explain(spec) => at(Tab::Train, SavedModel::new(*spec, env)),
        Job::Flares(spec) => at(Tab::Train, Flares::new(*spec, env)),
        Job::Rate(spec) => at(Tab::Rate, Rate::new(*spec, env)),
        Job::Panel(spec) => at(Tab::Rate, Rate::of_panel(*spec, env)),
        Job::Forecast(spec) => at(Tab::Forecast, Forecast::new(*spec, env)),
        Job::Solve(spec) => at(Tab::Solve, Solve::new(*spec, env)),
        _ => anyhow::bail!("{} has no bench", job.name()),
    }
}

/// The job that fits the input at `path`. A table could be for any, so `tab` decides.
fn fitting(
    path: &Path,
    reading: &ReadOptions,
    tab: Tab,
    env: &mut Env,
) -> Result<Destination, Error> {
    let (file, reading) = (PathBuf::from(path), reading.clone());
    let for_tab = |tab| Tab::job(tab, path, &reading);
    if Terrain::puzzle(&path.to_string_lossy()).is_some() {
        return Ok(Destination::Bench(for_tab(Tab::Solve)));
    } else if path.is_dir() {
        return Ok(Destination::Bench(for_tab(Tab::Rate)));
    }
    *env = env.holding(path)?;
    let source = env.source(path)?;
    Ok(Destination::Bench(match source.example() {
        Some(
            Example::Flares | Example::Xor | Example::Circle | Example::Spiral | Example::Sine,
        ) => for_tab(Tab::Train),
        Some(Example::Proposals) => for_tab(Tab::Rate),
        Some(Example::Sales) => for_tab(Tab::Forecast),
        _ if source.extension() == "toml" => for_tab(Tab::Rate),
        _ if Model::is_in(&source) => {
            job::explain::Explain { model: file, ..Default::default() }.into()
        }
        _ if Summary::is_in(&source) => {
            job::flares::Flares { reports: vec![file], ..Default::default() }.into()
        }
        _ if SeriesSet::is_in(&source) => for_tab(Tab::Forecast),
        _ if tab == Tab::Solve || Maze::is_in(&source) => for_tab(Tab::Solve),
        _ if tab == Tab::Forecast => {
            return Ok(Destination::Columns { job: for_tab(tab), is_decided: true });
        }
        _ => return Ok(Destination::Columns { job: for_tab(Tab::Train), is_decided: false }),
    }))
}
