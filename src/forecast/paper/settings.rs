//! The settings of the paper's method, and their limits.

use serde::Deserialize;

use super::Clustering;
use crate::Error;
use crate::forecast::limits::{within, within_limit};
use crate::neurosolver::Learning;

/// Far above the 173 of the paper's finest clustering.
const MAX_CLUSTERS: usize = 10_000;
/// For degree and inhibition: more than a year of weeks.
const MAX_LAG: usize = 100;
/// Points times degrees in one network, each of which may be a connection. They take about 2 GB.
const MAX_CONNECTIONS: usize = 30_000_000;

/// The choices that the paper compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperSettings {
    /// How values become nodes.
    pub clustering: Clustering,
    /// The most nodes, unless values stay raw.
    pub clusters: usize,
    /// How counts of transitions become strengths.
    pub learning: Learning,
    /// How many of the latest firings send activity.
    pub degree: usize,
    /// For how many steps a node that has fired cannot fire again.
    pub inhibition: usize,
    /// Whether all series share one network.
    pub pooled: bool,
}

impl Default for PaperSettings {
    fn default() -> Self {
        Self {
            clustering: Clustering::Range,
            clusters: 50,
            learning: Learning::Incremental,
            degree: 3,
            inhibition: 3,
            pooled: false,
        }
    }
}

impl PaperSettings {
    /// Checks that each setting is within its range.
    pub fn check(&self) -> Result<(), Error> {
        within("clusters", self.clusters, 1, MAX_CLUSTERS)?;
        within("degree", self.degree, 1, MAX_LAG)?;
        within("inhibition", self.inhibition, 0, MAX_LAG)
    }

    /// Checks the settings, and that histories of these lengths make networks that fit in memory.
    pub(in crate::forecast) fn check_size(
        &self,
        lengths: impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        self.check()?;
        let mut connections = if self.pooled { lengths.sum() } else { lengths.max().unwrap_or(0) };
        if self.clustering != Clustering::Raw {
            connections = connections.min(self.clusters.pow(2));
        }
        let (size, advice) = (connections * self.degree, "lower the degree or use fewer nodes");
        within_limit("the connections", size, MAX_CONNECTIONS, advice)
    }
}
