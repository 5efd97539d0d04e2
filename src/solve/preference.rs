//! What makes one plan better than another: the weight w that activity keeps on each connection.

use serde::Deserialize;

use crate::Method;
use crate::neurosolver::{Connections, Learning, Node};

/// The plan that the default method looks for.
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
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    /// The plan with the least total cost
    #[default]
    Shortest,
    /// The plan most likely to be followed, by the counts of its moves
    Probable,
}

/// The choice that each method has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The default method's aim.
    pub prefer: Prefer,
    /// The paper's learning rule.
    pub learning: Learning,
}

impl Settings {
    /// The plan that `method` looks for under these settings.
    pub fn preference(self, method: Method) -> Preference {
        match (method, self.prefer) {
            (Method::Default, Prefer::Shortest) => Preference::Shortest,
            (Method::Default, Prefer::Probable) => Preference::Probable,
            (Method::Paper, _) => Preference::Strongest(self.learning),
        }
    }
}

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
    /// The method that looks for this plan.
    pub fn method(self) -> Method {
        if matches!(self, Self::Strongest(_)) { Method::Paper } else { Method::Default }
    }

    /// The resistance of the connection i→j, -ln w. Sums of these stand for products of weights,
    /// which underflow within a few hundred moves.
    pub fn resistance(self, connections: &Connections, from: Node, to: Node, cost: f64) -> f64 {
        let count = connections.count(from, to);
        self.resistance_of(cost, count, connections.sent(from), connections.received(to))
    }

    /// -ln w from a move's cost, n(i→j), n(i→·) and n(·→j).
    fn resistance_of(self, cost: f64, count: f64, sent: f64, received: f64) -> f64 {
        // The paper has no costs. Here a move of cost c counts as c of its moves.
        match self {
            Self::Shortest => cost,
            Self::Probable => (sent / count).ln(),
            // A weight above 1 would amplify activity round a cycle, so w = n / (n + 1).
            Self::Strongest(Learning::Incremental) => cost * count.recip().ln_1p(),
            Self::Strongest(rule) => cost * rule.strength(count, sent, received).recip().ln(),
        }
    }

    /// Bounds on every connection's resistance, found without working out each one.
    pub(super) fn bounds(self, connections: &Connections) -> (f64, f64) {
        let (cheapest, dearest) = extremes(connections.costs());
        if self == Self::Shortest {
            return (cheapest, dearest);
        }
        let (rarest, commonest) = extremes(connections.counts());
        let totals = (0..connections.nodes() as Node)
            .flat_map(|node| [connections.sent(node), connections.received(node)]);
        let (quietest, busiest) = extremes(totals.filter(|&total| total > 0.0));
        let least = self.resistance_of(cheapest, commonest, quietest, quietest).max(0.0);
        (least, self.resistance_of(dearest, rarest, busiest, busiest))
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, 0.0), |(least, most), value| (value.min(least), value.max(most)))
}
