//! Section 4: nodes, and the connections of each degree that learning makes between them.

use std::collections::HashMap;

use super::PaperSettings;
use super::clusters::Clusters;
use crate::neurosolver::{Connections, Node};

/// A return seen only once may be chance.
const FEWEST_RETURNS: u32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub settings: PaperSettings,
    pub clusters: Clusters,
    /// The connections from the node that fired 1, 2.. steps before.
    by_degree: Vec<Connections>,
    /// How often each node fired again so many steps later, within the span of inhibition.
    returns: HashMap<(Node, usize), u32>,
}

impl Network {
    /// Nodes for these values, with nothing learned.
    pub fn new(values: Vec<f64>, settings: PaperSettings) -> Self {
        let clusters = Clusters::new(values, settings.clustering, settings.clusters);
        let by_degree = vec![Connections::new(clusters.centres.len()); settings.degree];
        Self { settings, clusters, by_degree, returns: HashMap::new() }
    }

    /// The node that each value fires, and nothing for a gap.
    pub fn nodes(&self, values: &[f64]) -> Vec<Option<Node>> {
        values.iter().map(|&value| value.is_finite().then(|| self.clusters.node(value))).collect()
    }

    /// Fires a series' nodes in turn, and strengthens the connections between them.
    pub fn learn(&mut self, values: &[f64]) {
        let nodes = self.nodes(values);
        let pairs = |steps: usize| {
            let pairs = nodes.iter().zip(nodes.iter().skip(steps));
            pairs.filter_map(|(&from, &to)| from.zip(to))
        };
        for (connections, degree) in self.by_degree.iter_mut().zip(1..) {
            pairs(degree).for_each(|(from, to)| connections.learn(from, to, 1.0));
        }
        for steps in 1..=self.settings.inhibition {
            for (node, _) in pairs(steps).filter(|(from, to)| from == to) {
                *self.returns.entry((node, steps)).or_default() += 1;
            }
        }
    }

    /// What a node that fired `degree` steps ago sends to each node that it connects to.
    pub fn sends(&self, from: Node, degree: usize) -> impl Iterator<Item = (Node, f64)> {
        self.by_degree[degree - 1].strengths(from, self.settings.learning)
    }

    /// How often one node fired `degree` steps after another.
    pub fn count(&self, from: Node, to: Node, degree: usize) -> f64 {
        self.by_degree[degree - 1].count(from, to)
    }

    /// Whether a node was back after so many steps more often than not.
    pub fn is_cycle(&self, node: Node, steps: usize) -> bool {
        let returns = self.returns.get(&(node, steps)).copied().unwrap_or(0);
        returns >= FEWEST_RETURNS && f64::from(2 * returns) > self.by_degree[0].sent(node)
    }

    /// The node nearest in value to `stuck` that connects to a node that `is_free`.
    pub fn nearest_with_successor(
        &self,
        stuck: Node,
        is_free: impl Fn(Node) -> bool,
    ) -> Option<Node> {
        let centres = &self.clusters.centres;
        let has_successor = |&node: &Node| self.sends(node, 1).any(|(next, _)| is_free(next));
        let below = (0..=stuck).rev().find(has_successor);
        let above = (stuck + 1..centres.len() as Node).find(has_successor);
        let distance = |&node: &Node| (centres[node as usize] - centres[stuck as usize]).abs();
        below.into_iter().chain(above).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
