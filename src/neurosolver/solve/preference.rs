//! What makes one plan better than another: the weight w that activity keeps on each connection.

use crate::neurosolver::{Connections, Learning, Node};

/// The plan to look for. Each is the route with the greatest product of weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preference {
    /// The least total cost: w = exp(-cost).
    #[default]
    Shortest,
    /// The route most likely to be taken: w = n(i→j) / n(i→·).
    Probable,
    /// The paper's method: w is the connection's learned strength.
    Strongest(Learning),
}

impl Preference {
    /// The resistance of the connection i→j, -ln w. Sums of these stand for products of weights,
    /// which underflow within a few hundred moves.
    pub fn resistance(self, connections: &Connections, from: Node, to: Node, cost: f64) -> f64 {
        let seen = || (connections.count(from, to), connections.sent(from));
        match self {
            Self::Shortest => cost,
            Self::Probable => {
                let (count, sent) = seen();
                (sent / count).ln()
            }
            Self::Strongest(rule) => {
                let (count, sent) = seen();
                let strength = rule.strength(count, sent, connections.received(to));
                // A weight above 1 would amplify activity round a cycle, so a count saturates.
                let weight = match rule {
                    Learning::Incremental => strength / (strength + 1.0),
                    Learning::Statistical => strength,
                };
                // The paper has no costs. Here a move of cost c counts as c moves.
                cost * weight.recip().ln()
            }
        }
    }

    /// The least and the greatest resistance of any connection.
    pub(super) fn extremes(self, connections: &Connections) -> (f64, f64) {
        let widen = |(least, greatest): (f64, f64), each| (least.min(each), greatest.max(each));
        if self == Self::Shortest {
            return connections.costs().fold((f64::INFINITY, 0.0), widen);
        }
        let resistances = (0..connections.nodes() as Node).flat_map(|to| {
            let sources = connections.backward(to);
            sources.map(move |(from, cost)| self.resistance(connections, from, to, cost))
        });
        resistances.fold((f64::INFINITY, 0.0), widen)
    }
}
