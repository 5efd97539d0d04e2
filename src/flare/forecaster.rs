//! Learning to forecast, and forecasting from as much as is known of each day.
//!
//! A user may have one report, the reports of earlier days, a table of flares, or both. The default
//! method has a network for each of the four, so that none has to guess at an input.

use std::sync::Arc;

use serde::Deserialize;

use super::model::{LETTERS, RegionModel};
use super::{Archive, CLASSES, Evidence, Forecast, Summary, example};
use crate::data::{Example, ReadOptions, Table};
use crate::net::{self, Formula, Holdout, Network, Overrides, Problem, Run, Task};
use crate::{Error, Finding, Method, Setting};

/// The fields of a report that are learned. The rows of 1996-2018 do not record the latitude.
const FIELDS: [&str; 8] = [
    "zurich",
    "spot_size",
    "distribution",
    "magnetic_type",
    "area",
    "extent",
    "spots",
    "longitude",
];
/// In back-tests on 1996-2008, four times as many units gained under 0.003 in skill.
const HIDDEN: usize = 8;
/// The networks of 1996-2018 as model files, in the order of [`Evidence::ALL`].
const BUNDLED: [&str; 4] = [
    include_str!("../../assets/flares/report.json"),
    include_str!("../../assets/flares/growth.json"),
    include_str!("../../assets/flares/history.json"),
    include_str!("../../assets/flares/growth-history.json"),
];

/// How a [`Forecaster`] is learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// The default method learns every feature. The paper's is TheoNet on the McIntosh letters.
    pub method: Method,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self { method: Method::Default, seed: 1 }
    }
}

impl Params {
    /// Learns from a table with the columns of [`Archive::training_rows`]. Growth and flare history
    /// are learned if the table has their columns.
    pub fn fit(self, rows: &Table) -> Result<Forecaster, Error> {
        let params = net::Params::new(self.method, self.seed);
        if self.method == Method::Paper {
            let formula =
                Formula { inputs: LETTERS.map(String::from).into(), ..example::formula() };
            // With itself as the test table, none of its rows is held out.
            let problem = Arc::new(Problem::new(rows, Some(rows), &formula, self.seed)?);
            return Forecaster::from_network(
                rows.name(),
                Run::new(problem, params)?.finish().network(),
            );
        }
        let params = params.with(Overrides { hidden: Some(HIDDEN), ..Overrides::default() })?;
        let is_there = |name| rows.column(name).is_some_and(|column| column.gaps() < rows.rows());
        let fit = |evidence: Evidence| {
            let formula = Formula {
                task: Some(Task::Event),
                inputs: FIELDS.into_iter().chain(evidence.columns()).map(String::from).collect(),
                // A region is much the same from day to day, so early stopping validates on whole regions.
                holdout: Holdout { group: Some("region".into()), ..Holdout::default() },
                ..Formula::new(CLASSES)
            };
            let network = params.fit(&Problem::new(rows, None, &formula, self.seed)?)?;
            RegionModel::new(rows.name(), network).map(Arc::new)
        };
        let learnable = Evidence::ALL.into_iter().filter(|it| it.columns().all(is_there));
        Ok(Forecaster { models: learnable.map(fit).collect::<Result<_, _>>()? })
    }
}

/// One or more networks that forecast flares.
#[derive(Clone, Debug)]
pub struct Forecaster {
    /// At least one, from the least skilful to the most.
    models: Vec<Arc<RegionModel>>,
}

impl Forecaster {
    /// The default method's networks, which have learned NOAA's reports and flares of 1996-2018.
    pub fn bundled() -> Self {
        let read = |file| {
            let file: serde_json::Value = serde_json::from_str(file).ok()?;
            let network = Network::deserialize(&file["model"]["network"]).ok()?;
            RegionModel::new("the bundled model", network).ok().map(Arc::new)
        };
        Self { models: BUNDLED.map(|file| read(file).expect("a bundled model is sound")).into() }
    }

    /// TheoNet: the paper's method, learned afresh from the bundled rows of 1978.
    pub fn theonet(seed: u64) -> Result<Self, Error> {
        let rows = Table::read(&Example::Flares.source(), &ReadOptions::default())?;
        Params { method: Method::Paper, seed }.fit(&rows)
    }

    /// Takes a network that reads some columns of [`Archive::training_rows`], and predicts some of
    /// the events C, M and X. `name` is what an error calls it.
    pub fn from_network(name: &str, network: Network) -> Result<Self, Error> {
        Ok(Self { models: vec![Arc::new(RegionModel::new(name, network)?)] })
    }

    /// Its networks: for a report alone, with growth, with flare history, and with both.
    pub fn networks(&self) -> impl Iterator<Item = &Network> {
        self.models.iter().map(|model| &model.network)
    }

    /// A forecast for each of an archive's reports.
    pub fn predict(&self, archive: &Archive) -> Result<Vec<Forecast>, Error> {
        if self.models[0].needs.flares && !archive.has_flares() {
            return Err(Error::input("the model reads each region's recent flares")
                .asking(Setting::Flares, "to give a table of them"));
        }
        archive.summaries().iter().map(|summary| self.forecast(archive, summary)).collect()
    }

    fn forecast(&self, archive: &Archive, summary: &Summary) -> Result<Forecast, Error> {
        let known = archive.evidence(summary);
        let best = self.models.iter().rfind(|model| known.covers(model.needs));
        let (model, mut notices) = (best.unwrap_or(&self.models[0]).clone(), Vec::new());
        let cases = model.cases(&archive.features(summary), &mut notices)?;
        if best.is_none() && !summary.regions.is_empty() {
            let lacks = if model.needs.flares && !known.flares { "flares" } else { "report" };
            notices.push(Finding::new(format!(
                "the model reads the {lacks} of the day before, so {} is forecast with gaps.",
                summary.date
            )));
        }
        let (previous, observed) = (archive.previous(summary), archive.observed(summary));
        let mut summary = summary.clone();
        summary.notices.extend(notices.into_iter().map(|it| it.located(&summary.name, None)));
        let probabilities = model.probabilities(cases.view());
        Ok(Forecast { summary, probabilities, previous, observed, model, cases })
    }
}
