//! What is worked out once for each problem: where the states are drawn, and what a log says.
//!
//! It comes from the world as it was read, so that a state keeps its place when it is walled off.

use super::diagram::Diagram;
use super::layers::Layers;
use crate::Error;
use crate::neurosolver::Node;
use crate::report::solve::log;
use crate::solve::{LogAnalysis, Objective, Plan, Planner, Problem, Terrain, WorldKind};

pub struct Overview {
    problem: Problem,
    pub objective: Objective,
    pub picture: Picture,
    pub log: Option<LogOverview>,
}

/// The picture that suits a world.
pub enum Picture {
    Maze,
    Layers(Layers),
    Diagram(Diagram),
}

pub struct LogOverview {
    pub analysis: LogAnalysis,
    pub plan: Option<Plan>,
    /// The states that are listed, in order.
    pub listed: Vec<Node>,
}

impl Overview {
    pub fn new(terrain: &Terrain, problem: &Problem, objective: Objective) -> Result<Self, Error> {
        let kind = terrain.kind();
        let plan =
            kind.is_graph().then(|| Planner::learn(terrain.clone(), objective).solve(problem));
        let picture = match (kind, &plan) {
            (WorldKind::Maze(_), _) => Picture::Maze,
            (_, Some(plan)) => Picture::Diagram(Diagram::new(terrain, problem, plan.as_ref())),
            (_, None) => Picture::Layers(Layers::of(terrain, &problem.goals)),
        };
        let analysis = kind.log().map(|log| LogAnalysis::new(terrain.world(), log, problem));
        let log = analysis.transpose()?.map(|analysis| LogOverview {
            listed: log::listed_states(&analysis),
            plan: plan.flatten(),
            analysis,
        });
        Ok(Self { problem: problem.clone(), objective, picture, log })
    }

    pub fn is_stale(&self, problem: &Problem, objective: Objective) -> bool {
        match self.picture {
            Picture::Maze => false,
            Picture::Layers(_) => self.problem.goals != problem.goals,
            Picture::Diagram(_) => (&self.problem, self.objective) != (problem, objective),
        }
    }
}
