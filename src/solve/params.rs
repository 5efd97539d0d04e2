//! Which plan to look for.

use super::{Objective, Planner, Terrain, World, WorldKind};
use crate::Method;
use crate::neurosolver::Learning;

/// The plan that the default method looks for.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Prefer {
    /// The most probable plan for an event log, and otherwise the shortest
    #[default]
    Auto,
    /// The plan with the least total cost
    Shortest,
    /// The plan most likely to be followed, by the counts of its moves
    Probable,
}

/// A method with its one choice. [`fit`](Self::fit) learns a world with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Params {
    /// The default method weighs moves by cost or probability, and the paper's by learned strength.
    pub method: Method,
    /// The default method's aim.
    pub prefer: Prefer,
    /// The paper's learning rule.
    pub learning: Learning,
}

impl Params {
    /// Learns every transition of a world, as often as the world has seen it.
    pub fn fit(self, world: impl World) -> Planner {
        let objective = self.objective(WorldKind::of(&world));
        Planner::learn(Terrain::new(world), objective)
    }

    /// What they look for in a world of this kind.
    pub(crate) fn objective(self, kind: WorldKind) -> Objective {
        match (self.method, self.prefer, kind) {
            (Method::Paper, ..) => Objective::Strongest(self.learning),
            (_, Prefer::Probable, _) | (_, Prefer::Auto, WorldKind::Log(_)) => Objective::Probable,
            (_, Prefer::Shortest | Prefer::Auto, _) => Objective::Shortest,
        }
    }
}
