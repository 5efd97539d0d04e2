//! What makes one plan better than another: the weight w that activity keeps on each connection.

use crate::Method;
use crate::neurosolver::{Connections, Learning, Node};

/// The plan to look for. Each is the route with the greatest product of weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Objective {
    /// The least total cost: w = exp(-cost).
    #[default]
    Shortest,
    /// The route most likely to be taken: w = n(i→j) / n(i), where n(i) counts stops as well as moves.
    Probable,
    /// The paper's method: w is the connection's learned strength.
    Strongest(Learning),
}

impl Objective {
    /// The method that looks for this plan.
    pub fn method(self) -> Method {
        if matches!(self, Self::Strongest(_)) { Method::Paper } else { Method::Default }
    }

    /// The length of the connection i→j, -ln w. Sums of these stand for products of weights,
    /// which underflow within a few hundred moves.
    pub fn length(self, connections: &Connections, from: Node, to: Node, cost: f64) -> f64 {
        let count = connections.count(from, to);
        self.length_of(cost, count, self.total(connections, from), connections.received(to))
    }

    /// What a move's count is a share of. The paper's rule has no stops.
    fn total(self, connections: &Connections, from: Node) -> f64 {
        if self == Self::Probable { connections.visits(from) } else { connections.sent(from) }
    }

    /// -ln w from a move's cost, n(i→j), the total that left i, and n(·→j).
    fn length_of(self, cost: f64, count: f64, sent: f64, received: f64) -> f64 {
        // The paper has no costs. Here a move of cost c counts as c of its moves.
        match self {
            Self::Shortest => cost,
            Self::Probable => (sent / count).ln(),
            // A weight above 1 would amplify activity round a cycle, so w = n / (n + 1).
            Self::Strongest(Learning::Incremental) => cost * count.recip().ln_1p(),
            Self::Strongest(rule) => cost * rule.strength(count, sent, received).recip().ln(),
        }
    }

    /// Bounds on every connection's length, found without working out each one.
    pub(super) fn bounds(self, connections: &Connections) -> (f64, f64) {
        let (least_cost, most_cost) = extremes(connections.costs());
        if self == Self::Shortest {
            return (least_cost, most_cost);
        }
        let (rarest, commonest) = extremes(connections.counts());
        let totals = (0..connections.nodes() as Node)
            .flat_map(|node| [self.total(connections, node), connections.received(node)]);
        let (quietest, busiest) = extremes(totals.filter(|&total| total > 0.0));
        let least = self.length_of(least_cost, commonest, quietest, quietest).max(0.0);
        (least, self.length_of(most_cost, rarest, busiest, busiest))
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, 0.0), |(least, most), value| (value.min(least), value.max(most)))
}
