//! What the Solve bench holds.

use anyhow::Result;

use super::comparison::Comparison;
use super::maze::Zoom;
use super::overview::Overview;
use super::playback::Playback;
use super::scene::Scene;
use crate::config::Config;
use crate::job::Env;
use crate::job::solve::{self, EXPLORATIONS};
use crate::neurosolver::Node;
use crate::solve::{Objective, Params, Problem, Solver, Terrain, WorldKind};
use crate::tui::JobSlot;
use crate::{Finding, Method};

/// In this many moves a state, the rat sees most of a small maze.
const MOVES_PER_STATE: usize = 2;

/// The bench's views. Only an event log has the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Topic {
    Chances,
    Routes,
    Search,
}

pub struct Solve {
    pub(super) spec: solve::Solve,
    /// Each method's choice. The method itself is the solver's, since stepping back may change it.
    pub(super) params: Params,
    /// The world as it was read, without the walls that have been built since.
    pub(super) terrain: Terrain,
    /// At least one. A scenario has many.
    pub(super) problems: Vec<Problem>,
    /// Which of them was last posed.
    pub(super) problem: usize,
    pub(super) solver: Solver,
    pub(super) playback: Playback,
    pub(super) topic: Topic,
    /// How many moves the rat makes when it is sent to explore.
    pub(super) exploration: u32,
    /// The column that the user chose to inspect, in place of the rat's.
    pub(super) cursor: Option<Node>,
    /// The state that the picture is centred on, in place of the rat's. A click leaves it alone, so
    /// that the picture does not move under the mouse.
    pub(super) anchor: Option<Node>,
    /// Whether the mouse, while it is held down, is building walls or removing them.
    pub(super) is_building: Option<bool>,
    pub(super) zoom: Zoom,
    pub(super) overview: Overview,
    pub(super) comparison: Comparison,
    /// What reading the world raised, until it has been said.
    pub(super) notices: Vec<Finding>,
    pub(super) learning: JobSlot<Solver>,
    pub(super) surveying: JobSlot<Overview>,
}

impl Solve {
    pub fn new(spec: solve::Solve, env: &Env) -> Result<Self> {
        let (terrain, config) = (spec.input.read(env)?, env.config);
        let problems = spec.problems(&terrain, Terrain::suggest, env)?;
        let solver = spec.solver(terrain.clone(), problems[0].clone(), config);
        let params = |method| solve::Solve { method: Some(method), ..spec.clone() }.params(config);
        let topic = if terrain.kind().log().is_some() { Topic::Chances } else { Topic::Search };
        let mut playback = Playback::new(&solver, config);
        playback.play(topic == Topic::Search);
        Ok(Self {
            params: Params { learning: params(Method::Paper).learning, ..params(Method::Default) },
            problem: 0,
            playback,
            topic,
            exploration: default_exploration(&solver),
            cursor: None,
            anchor: None,
            is_building: None,
            zoom: Zoom::default(),
            overview: Overview::new(&terrain, solver.problem(), solver.objective())?,
            comparison: Comparison::default(),
            notices: Vec::new(),
            learning: JobSlot::default(),
            surveying: JobSlot::default(),
            solver,
            spec,
            terrain,
            problems,
        })
    }

    pub(super) fn kind(&self) -> WorldKind<'_> {
        self.terrain.kind()
    }

    pub(super) fn method(&self) -> Method {
        self.solver.objective().method()
    }

    pub(super) fn objective(&self, method: Method) -> Objective {
        Params { method, ..self.params }.objective(self.kind())
    }

    pub(super) fn inspected(&self) -> Node {
        self.cursor.unwrap_or(self.solver.rat())
    }

    pub(super) fn centre(&self) -> Node {
        self.anchor.unwrap_or(self.solver.rat())
    }

    pub(super) fn scene(&self, config: &Config) -> Scene<'_> {
        Scene::new(&self.solver, self.cursor, self.centre(), &config.theme)
    }
}

/// How long the rat explores for, until the user says otherwise. It is never the longest walk.
fn default_exploration(solver: &Solver) -> u32 {
    if let Some(exploration) = solver.exploration() {
        return exploration.moves;
    }
    let wanted = (MOVES_PER_STATE * solver.terrain().open_states().count()) as f64;
    let offered = &EXPLORATIONS[..EXPLORATIONS.len() - 1];
    *offered.iter().find(|&&moves| moves >= wanted).unwrap_or(&offered[offered.len() - 1]) as u32
}
