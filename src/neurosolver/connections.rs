//! The learned connections between columns, and the paper's two rules for their strength.
//!
//! A transition i→j strengthens the connection from i's lower division to j's, and the one from
//! j's upper division back to i's. Both carry the same count, so it is stored once.

use serde::{Deserialize, Serialize};

/// A column's index.
pub type Node = u32;

/// How counts of transitions become strengths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Learning {
    /// Section 4.1.1: each transition adds one step to its connection.
    #[default]
    Incremental,
    /// Section 4.1.2: the chance that the source uses the connection, times the chance that it is
    /// the one that fires the target.
    Statistical,
}

impl Learning {
    /// The strength of a connection i→j, from n(i→j), n(i→·) and n(·→j).
    pub fn strength(self, count: f64, sent: f64, received: f64) -> f64 {
        match self {
            Self::Incremental => count,
            // Equation 1: (T_out / S_out) · (T_in / S_in).
            Self::Statistical => (count / sent) * (count / received),
        }
    }
}

/// Counts of the transitions seen between a fixed set of columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Connections {
    /// For each column, its successors in ascending order, with their counts.
    onward: Vec<Vec<(Node, f64)>>,
    sent: Vec<f64>,
    received: Vec<f64>,
}

impl Connections {
    /// `nodes` columns with nothing learned.
    pub fn new(nodes: usize) -> Self {
        Self { onward: vec![Vec::new(); nodes], sent: vec![0.0; nodes], received: vec![0.0; nodes] }
    }

    /// Records `count` transitions from one column to another.
    pub fn learn(&mut self, from: Node, to: Node, count: f64) {
        let onward = &mut self.onward[from as usize];
        match onward.binary_search_by_key(&to, |&(node, _)| node) {
            Ok(at) => onward[at].1 += count,
            Err(at) => onward.insert(at, (to, count)),
        }
        self.sent[from as usize] += count;
        self.received[to as usize] += count;
    }

    /// The columns that `from` connects to, with each connection's strength under `rule`.
    pub fn strengths(&self, from: Node, rule: Learning) -> impl Iterator<Item = (Node, f64)> + '_ {
        let sent = self.sent[from as usize];
        self.onward[from as usize]
            .iter()
            .map(move |&(to, count)| (to, rule.strength(count, sent, self.received[to as usize])))
    }
}
