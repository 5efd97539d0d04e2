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
use crate::solve::{Maze, Terrain};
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
    let name = path.to_string_lossy();
    if let Some(puzzle) = Terrain::puzzle(&name) {
        return Ok(Opening::at(Tab::Solve, solve::from_world(&name, puzzle?, config)?));
    }
    // A study is a folder.
    if path.is_dir() {
        return Ok(Opening::at(Tab::Rate, rate::from_path(path, None, config)?));
    }
    let source = Source::read(path)?;
    Ok(if source.example() == Some(Example::Flares) {
        Opening::at(Tab::Train, train::example(&source, config)?)
    } else if source.example() == Some(Example::Proposals) || source.extension() == "toml" {
        Opening::at(Tab::Rate, rate::from_path(path, None, config)?)
    } else if Model::is_in(&source) {
        Opening::at(Tab::Train, SavedModel::new(&source, Model::read(&source)?.predictor()))
    } else if Summary::is_in(&source) {
        Opening::at(Tab::Train, Flares::of_report(&source, config)?)
    } else if SeriesSet::is_in(&source) {
        Opening::at(Tab::Forecast, forecast::from_source(&source, options, config)?)
    } else if Maze::is_in(&source) {
        let terrain = Terrain::new(Maze::read(&source)?);
        Opening::at(Tab::Solve, solve::from_world(source.name(), terrain, config)?)
    } else {
        Opening { tab: None, bench: Box::new(Preview::new(source, options)?) }
    })
}
