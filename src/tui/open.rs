//! Which bench an input belongs in.

use std::path::Path;

use anyhow::Result;

use super::flares::Flares;
use super::preview::Preview;
use super::saved::SavedModel;
use super::{Opening, Tab, forecast, rate, solve, train};
use crate::config::Config;
use crate::data::series::SeriesSet;
use crate::data::{Example, ReadOptions, Source};
use crate::flare::Summary;
use crate::neurosolver::solve::{Maze, Terrain};
use crate::store::model::Model;

/// Inputs that are no files, for the picker to offer.
pub const BUILT_IN: [&str; 6] = [
    "example:flares",
    "example:proposals",
    "example:ridership",
    "example:maze",
    "hanoi:4",
    "blocks:4",
];

/// The bench that a tab starts with.
pub fn example(tab: Tab, config: &Config) -> Result<Opening> {
    let example = match tab {
        Tab::Train => Example::Flares,
        Tab::Rate => Example::Proposals,
        Tab::Forecast => Example::Ridership,
        Tab::Solve => Example::Maze,
    };
    open(Path::new(example.name()), &ReadOptions::default(), config)
}

/// The bench that fits the input at `path`. A table goes to its preview.
pub fn open(path: &Path, options: &ReadOptions, config: &Config) -> Result<Opening> {
    // Puzzles (hanoi:4) and studies, which are folders.
    if let Some(puzzle) = Terrain::puzzle(&path.to_string_lossy()) {
        return Ok(Opening::at(
            Tab::Solve,
            solve::from_world(&path.to_string_lossy(), puzzle?, config)?,
        ));
    }

    if path.is_dir() {
        return Ok(Opening::at(Tab::Rate, rate::from_path(path, None, config)?));
    }

    let source = Source::read(path)?;

    if source.example() == Some(Example::Flares) {
        return Ok(Opening::at(Tab::Train, train::example(&source, config)?));
    }

    // Domains.
    if source.example() == Some(Example::Proposals) || source.extension() == "toml" {
        return Ok(Opening::at(Tab::Rate, rate::from_path(path, None, config)?));
    }

    // Models and region reports.
    if Model::is_in(&source) {
        let model = Model::read(&source)?.predictor();
        return Ok(Opening::at(Tab::Train, SavedModel::new(&source, model)));
    }
    if Summary::is_in(&source) {
        return Ok(Opening::at(Tab::Train, Flares::of_report(&source, config)?));
    }

    // Series.
    if SeriesSet::is_in(&source) {
        return Ok(Opening::at(Tab::Forecast, forecast::from_source(&source, options, config)?));
    }

    // Mazes.
    if Maze::is_in(&source) {
        let terrain = Terrain::new(Maze::read(&source)?);
        return Ok(Opening::at(Tab::Solve, solve::from_world(source.name(), terrain, config)?));
    }

    Ok(Opening { tab: None, bench: Box::new(Preview::new(source, options)?) })
}
