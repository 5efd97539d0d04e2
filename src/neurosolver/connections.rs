//! The learned connections between columns, and the paper's two rules for their strength.
//!
//! A transition i→j strengthens the connection from i's lower division to j's, and the one from
//! j's upper division back to i's. Both carry the same count, so the lower one holds the count
//! and the upper one holds the cost of the move.

use serde::{Deserialize, Serialize};

use super::sparse::{Node, RowBuilder, SparseRows};

/// How counts of transitions become strengths (section 4.1 of the paper).
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Learning {
    /// Each transition adds one step to its connection
    #[default]
    Incremental,
    /// The chance that the source uses the connection, times the chance that it fires the target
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

/// A move from one state to another, and the connection that learning it makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// The state that it leaves.
    pub from: Node,
    /// The state that it reaches.
    pub to: Node,
    /// What making it once costs.
    pub cost: f64,
    /// How many times it has been seen.
    pub count: f64,
}

impl Transition {
    /// A move of cost 1, seen once.
    pub fn unit(from: Node, to: Node) -> Self {
        Self { from, to, cost: 1.0, count: 1.0 }
    }
}

/// The transitions at one column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjacent {
    pub leaving: Vec<Transition>,
    pub arriving: Vec<Transition>,
}

/// Counts of the transitions seen between a fixed set of columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Connections {
    /// For each column, its successors, with their counts.
    lower: SparseRows,
    /// For each column, its predecessors, with the costs of their moves.
    upper: SparseRows,
    sent: Vec<f64>,
    received: Vec<f64>,
    /// For each column, how many sequences ended there. It is empty if the world records no ends.
    stopped: Vec<f64>,
}

impl Connections {
    /// `nodes` columns with nothing learned.
    pub fn new(nodes: usize) -> Self {
        let (lower, upper) = (SparseRows::new(nodes), SparseRows::new(nodes));
        Self {
            lower,
            upper,
            sent: vec![0.0; nodes],
            received: vec![0.0; nodes],
            stopped: Vec::new(),
        }
    }

    /// `nodes` columns that have learned a whole world. For each column, `adjacent` lists the
    /// transitions that leave it and those that arrive at it.
    pub(crate) fn of(
        nodes: usize,
        stopped: &[f64],
        adjacent: impl Fn(Node, &mut Adjacent),
    ) -> Self {
        let (mut lower, mut upper) = (RowBuilder::new(nodes), RowBuilder::new(nodes));
        let (mut sent, mut received) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        let total = |moves: &[Transition]| moves.iter().fold(0.0, |sum, each| sum + each.count);
        let mut moves = Adjacent::default();
        for node in 0..nodes as Node {
            adjacent(node, &mut moves);
            lower.fill(node, moves.leaving.iter().map(|each| (each.to, each.count)));
            upper.fill(node, moves.arriving.iter().map(|each| (each.from, each.cost)));
            sent.push(total(&moves.leaving));
            received.push(total(&moves.arriving));
        }
        Self {
            lower: lower.finish(),
            upper: upper.finish(),
            sent,
            received,
            stopped: stopped.to_vec(),
        }
    }

    /// Records `count` transitions from one column to another.
    pub fn learn(&mut self, from: Node, to: Node, count: f64) {
        self.strengthen(Transition { count, ..Transition::unit(from, to) });
    }

    /// Adds a transition's count to its connection, making the connection if it is new.
    pub(crate) fn strengthen(&mut self, Transition { from, to, cost, count }: Transition) {
        let total = self.count(from, to) + count;
        if total > 0.0 {
            self.lower.set(from, to, total);
            self.upper.set(to, from, cost);
        } else {
            self.lower.remove(from, to);
            self.upper.remove(to, from);
        }
        self.sent[from as usize] += count;
        self.received[to as usize] += count;
    }

    /// Takes a transition's count away, and drops a connection that is left with none.
    pub(crate) fn weaken(&mut self, transition: Transition) {
        self.strengthen(Transition { count: -transition.count, ..transition });
    }

    /// The number of columns.
    pub fn nodes(&self) -> usize {
        self.sent.len()
    }

    /// n(i→j): how many transitions from one column to another have been seen.
    pub fn count(&self, from: Node, to: Node) -> f64 {
        self.lower.get(from, to).unwrap_or(0.0)
    }

    /// n(i→·): how many transitions have left a column.
    pub fn sent(&self, from: Node) -> f64 {
        self.sent[from as usize]
    }

    /// n(i): how many times a column was left, or a sequence stopped at it.
    pub fn visits(&self, from: Node) -> f64 {
        self.sent(from) + self.stopped.get(from as usize).unwrap_or(&0.0)
    }

    /// n(·→j): how many transitions have reached a column.
    pub fn received(&self, to: Node) -> f64 {
        self.received[to as usize]
    }

    /// The columns that `from` connects to, with each connection's strength under `rule`.
    pub fn strengths(&self, from: Node, rule: Learning) -> impl Iterator<Item = (Node, f64)> + '_ {
        let sent = self.sent(from);
        let strength = move |(to, count)| (to, rule.strength(count, sent, self.received(to)));
        self.lower.row(from).map(strength)
    }

    /// The connections from a column's lower division, in ascending order of successor.
    pub fn successors(&self, from: Node) -> impl Iterator<Item = Transition> + '_ {
        self.lower.row(from).filter_map(move |(to, count)| {
            Some(Transition { from, to, cost: self.upper.get(to, from)?, count })
        })
    }

    /// The connections from a column's upper division: each predecessor, with its move's cost.
    #[inline]
    pub fn predecessors(&self, to: Node) -> impl ExactSizeIterator<Item = (Node, f64)> + '_ {
        self.upper.row(to)
    }

    /// Every cost that some connection has, at least once.
    pub(crate) fn costs(&self) -> impl Iterator<Item = f64> + '_ {
        self.upper.values()
    }

    /// Every count that some connection has, at least once.
    pub(crate) fn counts(&self) -> impl Iterator<Item = f64> + '_ {
        self.lower.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 0→1 three times, 0→2 once, 1→2 twice.
    fn triangle() -> Connections {
        let mut connections = Connections::new(3);
        for (from, to) in [(0, 2), (0, 1), (1, 2), (0, 1), (1, 2), (0, 1)] {
            connections.learn(from, to, 1.0);
        }
        connections
    }

    #[test]
    fn strengths_match_a_hand_calculation() {
        let strengths = |rule| triangle().strengths(0, rule).collect::<Vec<_>>();
        assert_eq!(strengths(Learning::Incremental), [(1, 3.0), (2, 1.0)]);
        // 3/4 · 3/3, and 1/4 · 1/3.
        assert_eq!(strengths(Learning::Statistical), [(1, 0.75), (2, 1.0 / 12.0)]);
    }

    #[test]
    fn a_transition_connects_the_upper_divisions_the_other_way() {
        assert_eq!(triangle().predecessors(2).collect::<Vec<_>>(), [(0, 1.0), (1, 1.0)]);
        assert_eq!(triangle().predecessors(0).count(), 0);
    }

    #[test]
    fn a_dropped_connection_leaves_no_trace() {
        let mut connections = triangle();
        let extra = Transition { from: 2, to: 0, cost: 5.0, count: 4.0 };
        connections.strengthen(extra);
        assert_eq!(connections.successors(2).collect::<Vec<_>>(), [extra]);
        connections.weaken(extra);
        assert_eq!(connections, triangle());
    }
}
