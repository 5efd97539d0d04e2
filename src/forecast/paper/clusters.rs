//! Section 3: which values share a node.

use serde::Deserialize;

use crate::neurosolver::Node;

/// How values become nodes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Clustering {
    /// A node for each distinct value
    Raw,
    /// Equal parts of the range
    #[default]
    Range,
    /// Halve the range again and again, sharing out the nodes by the number of values
    Density,
}

/// Nodes in ascending order of value.
#[derive(Clone, Debug, Default)]
pub(super) struct Clusters {
    /// The value that each node stands for.
    pub centres: Vec<f64>,
    /// The least value of each node.
    floors: Vec<f64>,
}

impl Clusters {
    /// At most `count` clusters of `values`, or one for each value if they are to stay raw.
    pub fn new(mut values: Vec<f64>, clustering: Clustering, count: usize) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let mut clusters = Self::default();
        match clustering {
            Clustering::Raw => values.chunk_by(|a, b| a == b).for_each(|same| clusters.add(same)),
            Clustering::Range => clusters.divide_evenly(&values, count),
            Clustering::Density => clusters.divide_by_density(&values, count),
        }
        clusters
    }

    /// The node of one of the values that were clustered.
    pub fn node(&self, value: f64) -> Node {
        self.floors.partition_point(|&floor| floor <= value).saturating_sub(1) as Node
    }

    /// Adds a node at the mean of its members, which are in ascending order.
    fn add(&mut self, members: &[f64]) {
        if let Some(&least) = members.first() {
            let above = members.iter().map(|member| member - least).sum::<f64>();
            self.floors.push(least);
            self.centres.push(least + above / members.len() as f64);
        }
    }

    fn divide_evenly(&mut self, sorted: &[f64], count: usize) {
        let (Some(&low), Some(&high)) = (sorted.first(), sorted.last()) else { return };
        let part =
            |value: f64| (((value - low) / (high - low) * count as f64) as usize).min(count - 1);
        sorted.chunk_by(|&a, &b| part(a) == part(b)).for_each(|members| self.add(members));
    }

    /// Figure 2.
    fn divide_by_density(&mut self, sorted: &[f64], count: usize) {
        let mut pending = vec![(sorted, count)];
        while let Some((values, count)) = pending.pop() {
            let middle = values.first().zip(values.last()).map(|(low, high)| low.midpoint(*high));
            let (lower, upper) =
                values.split_at(values.partition_point(|&value| Some(value) < middle));
            if count == 1 || lower.is_empty() {
                self.add(values);
            } else {
                let share = ((count * lower.len()) as f64 / values.len() as f64).round() as usize;
                let share = share.clamp(1, count - 1);
                pending.extend([(upper, count - share), (lower, share)]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_match_a_hand_calculation() {
        let values = vec![16.0, 0.0, 1.0, 1.0, 2.0, 4.0, 6.0, 14.0];
        let clusters = |clustering| Clusters::new(values.clone(), clustering, 4);
        assert_eq!(clusters(Clustering::Raw).centres, [0.0, 1.0, 2.0, 4.0, 6.0, 14.0, 16.0]);
        // Of the ranges from 0, 4, 8 and 12, the third is empty.
        assert_eq!(clusters(Clustering::Range).centres, [1.0, 5.0, 15.0]);
        // Six values lie under 8 and get three nodes; four of those lie under 3 and get two.
        let dense = clusters(Clustering::Density);
        assert_eq!(dense.centres, [0.0, 1.0 + 1.0 / 3.0, 5.0, 15.0]);
        assert_eq!([0.0, 2.0, 4.0, 16.0].map(|value| dense.node(value)), [0, 1, 2, 3]);
    }
}
