//! The Neurosolver as a state machine: explore, search, fire, and search again when blocked.

use std::sync::Arc;

use super::explore::{Exploration, wander};
use super::search::INHIBITION;
use super::trace::{Query, Step};
use super::{Event, Objective, Phase, Plan, Planner, Problem, Search, Terrain};
use crate::Error;
use crate::neurosolver::{Connections, Node, Transition};

/// A rat in a world, with a trace of its run that can be stepped through both ways.
///
/// A change to the problem or the walls is a step like any other. Made in the past, it replaces
/// the steps that had followed.
#[derive(Clone, Debug)]
pub struct Solver {
    terrain: Terrain,
    exploration: Option<Exploration>,
    /// The seed of the rat's latest wandering.
    seed: u64,
    /// Shared until they change, so that a copy of a large solver is quick to make.
    connections: Arc<Connections>,
    steps: Vec<Step>,
    position: usize,
    search: Search,
    /// The step at which `search` began.
    searched: u32,
}

impl Solver {
    /// A rat at the start of `problem`. With no `exploration`, it knows every transition.
    pub fn new(
        terrain: Terrain,
        problem: Problem,
        objective: Objective,
        exploration: Option<Exploration>,
    ) -> Self {
        let (connections, phase, seed) = match exploration {
            None => (terrain.learn(), Phase::Searching, 0),
            Some(Exploration { moves, seed }) => {
                (Connections::new(terrain.world().states()), Phase::Exploring(moves), seed)
            }
        };
        let mut search = Search::new(&connections, objective);
        search.clamp(&problem.goals);
        let rat = problem.start;
        let query = Arc::new(Query { problem, objective });
        let first =
            Step { event: Event::Posed, query, phase, rat, set_out: 0, search: 0, waves: 0 };
        let (steps, connections) = (vec![first], Arc::new(connections));
        Self { terrain, exploration, seed, connections, steps, position: 0, search, searched: 0 }
    }

    /// Takes one step: the recorded one if the trace has been stepped back, or else a new one.
    /// False when the run is over.
    pub fn step(&mut self) -> bool {
        if self.position < self.recorded() {
            self.seek(self.position + 1);
            return true;
        }
        self.decide().map(|next| self.record(next)).is_some()
    }

    /// Goes to any step, or to the last if the run ends before it.
    pub fn seek(&mut self, position: usize) {
        while self.position > position {
            self.change_world(false);
            self.position -= 1;
        }
        while self.position < position.min(self.recorded()) {
            self.position += 1;
            self.change_world(true);
        }
        let Step { search, waves, .. } = *self.now();
        if self.searched != search {
            let query = &self.steps[self.position].query;
            self.search.renew(&self.connections, query.objective, &query.problem.goals);
            self.searched = search;
        }
        self.search.seek(&self.connections, waves);
        while self.position < position && self.step() {}
    }

    /// Steps to the end of the run, and gives the rat's way if it arrived.
    pub fn run(&mut self) -> Option<Plan> {
        self.seek(usize::MAX);
        (self.phase() == Phase::Arrived).then(|| self.walked())
    }

    /// Puts the rat at the start of a problem. It keeps what it has learned.
    pub fn pose(&mut self, problem: Problem, objective: Objective) -> Result<(), Error> {
        self.terrain.check(&problem)?;
        let query = Arc::new(Query { problem, objective });
        self.record(self.setting_out(Event::Posed, query, self.interrupted()));
        Ok(())
    }

    /// Changes the goals, and leaves the rat where it is.
    pub fn retarget(&mut self, goals: Vec<Node>) -> Result<(), Error> {
        let problem = Problem { start: self.problem().start, goals };
        self.terrain.check(&problem)?;
        let query = Arc::new(Query { problem, objective: self.objective() });
        self.record(Step { query, ..self.searching_again(Event::Retargeted) });
        Ok(())
    }

    /// Sends the rat from the start to wander for `moves` moves before it plans again.
    pub fn explore(&mut self, moves: u32, seed: u64) {
        self.seed = seed;
        let query = self.now().query.clone();
        self.record(self.setting_out(Event::Posed, query, Phase::Exploring(moves)));
    }

    /// Walls a state off, or opens it. The rat finds a new wall by running into it. An opening is
    /// learned at once if the rat knows the whole world, and otherwise waits to be explored.
    pub fn toggle_wall(&mut self, state: Node) -> Result<(), Error> {
        let Problem { start, goals } = self.problem();
        if state == self.rat() || state == *start || goals.contains(&state) {
            let name = self.terrain.world().name(state);
            return Err(Error::input(format!(
                "{name} holds the rat, the start or a goal, so it cannot be a wall"
            )));
        }
        let next = if !self.terrain.is_wall(state) {
            self.after(Event::Walled(state))
        } else if self.exploration.is_none() {
            let mut opened = self.terrain.moves_if_opened(state);
            opened.retain(|new| self.connections.count(new.from, new.to) == 0.0);
            self.searching_again(Event::Opened(state, opened))
        } else {
            self.after(Event::Opened(state, Vec::new()))
        };
        self.record(next);
        Ok(())
    }

    fn decide(&mut self) -> Option<Step> {
        let Step { phase, rat, waves, .. } = *self.now();
        Some(match phase {
            Phase::Exploring(0) => {
                self.setting_out(Event::Posed, self.now().query.clone(), Phase::Searching)
            }
            Phase::Exploring(left) => Step { phase: Phase::Exploring(left - 1), ..self.wander() },
            Phase::Searching if self.search.wave(rat).is_some() => self.firing(Event::Ignited, rat),
            Phase::Searching if self.search.spread(&self.connections) => {
                Step { waves: waves + 1, ..self.after(Event::Spread) }
            }
            Phase::Searching => Step { phase: Phase::NoWay, ..self.after(Event::Exhausted) },
            Phase::Firing => {
                let winner = self.winner()?;
                if self.terrain.moves(rat).iter().any(|open| open.to == winner.to) {
                    self.firing(Event::Fired(winner), winner.to)
                } else {
                    self.searching_again(Event::Blocked(winner))
                }
            }
            Phase::Arrived | Phase::NoWay => return None,
        })
    }

    fn wander(&self) -> Step {
        let (moves, inhibited) = (self.terrain.moves(self.rat()), |c| self.inhibition(c) > 0);
        match wander(moves, &self.connections, inhibited, self.seed, self.position) {
            Some(made) => Step { rat: made.to, ..self.after(Event::Explored(made)) },
            None => Step { rat: self.problem().start, ..self.after(Event::Carried) },
        }
    }

    /// The next step, if `event` changes nothing else.
    fn after(&self, event: Event) -> Step {
        Step { event, query: self.now().query.clone(), ..*self.now() }
    }

    fn firing(&self, event: Event, rat: Node) -> Step {
        let phase = if self.search.wave(rat) == Some(0) { Phase::Arrived } else { Phase::Firing };
        Step { phase, rat, ..self.after(event) }
    }

    fn searching_again(&self, event: Event) -> Step {
        Step {
            phase: self.interrupted(),
            search: self.position as u32 + 1,
            waves: 0,
            ..self.after(event)
        }
    }

    fn setting_out(&self, event: Event, query: Arc<Query>, phase: Phase) -> Step {
        let (rat, set_out) = (query.problem.start, self.position as u32 + 1);
        Step { query, phase, rat, set_out, ..self.searching_again(event) }
    }

    /// The phase that follows a change: an exploring rat carries on, and any other searches.
    fn interrupted(&self) -> Phase {
        match self.phase() {
            exploring @ Phase::Exploring(_) => exploring,
            _ => Phase::Searching,
        }
    }

    fn record(&mut self, next: Step) {
        self.steps.truncate(self.position + 1);
        self.steps.push(next);
        self.seek(self.position + 1);
    }

    /// Makes or undoes the present step's change to the connections and walls.
    fn change_world(&mut self, forward: bool) {
        let (learned, gain) = match &self.steps[self.position].event {
            Event::Explored(made) => (std::slice::from_ref(made), forward),
            Event::Blocked(dropped) => (std::slice::from_ref(dropped), !forward),
            Event::Walled(state) => return self.terrain.toggle(*state),
            Event::Opened(state, opened) => {
                self.terrain.toggle(*state);
                (&opened[..], forward)
            }
            _ => return,
        };
        let change = if gain { Connections::strengthen } else { Connections::weaken };
        let connections = Arc::make_mut(&mut self.connections);
        learned.iter().for_each(|&transition| change(connections, transition));
    }

    fn now(&self) -> &Step {
        &self.steps[self.position]
    }

    /// The connection that the rat will follow next, while columns are firing.
    pub fn winner(&self) -> Option<Transition> {
        (self.phase() == Phase::Firing).then_some(())?;
        self.search.winner(&self.connections, self.rat(), |column| self.inhibition(column) > 0)
    }

    /// The inhibited columns, the most recently fired first. A new search lifts all inhibition, so
    /// that a blocked rat can turn back.
    pub fn inhibited(&self) -> impl Iterator<Item = Node> + '_ {
        let since = (self.now().search + self.now().waves) as usize;
        self.steps[since..=self.position].iter().rev().filter_map(Step::fired).take(INHIBITION)
    }

    /// For how many more firings a column stays inhibited.
    pub fn inhibition(&self, column: Node) -> usize {
        self.inhibited().position(|fired| fired == column).map_or(0, |age| INHIBITION - age)
    }

    /// The moves that the rat has made on its plans since it set out, detours included.
    pub fn walked(&self) -> Plan {
        let moves = self.events_since_start().filter_map(|event| match event {
            Event::Fired(made) => Some(*made),
            _ => None,
        });
        Plan { start: self.problem().start, moves: moves.collect() }
    }

    /// What has happened since the rat last set out.
    pub fn events_since_start(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.steps[self.now().set_out as usize..=self.position].iter().map(|step| &step.event)
    }

    /// The number of the present step, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The number of the last step taken so far.
    pub fn recorded(&self) -> usize {
        self.steps.len() - 1
    }

    /// What the present step did.
    pub fn event(&self) -> &Event {
        &self.now().event
    }

    /// What a recorded step did, and where it left the rat.
    pub(crate) fn at(&self, step: usize) -> (&Event, Node) {
        (&self.steps[step].event, self.steps[step].rat)
    }

    /// The columns that a step so far has reached, if it spread a wave of the present search.
    pub(crate) fn wave_at(&self, step: usize) -> Option<&[Node]> {
        let Step { event, search, waves, .. } = &self.steps[step];
        (*event == Event::Spread && *search == self.searched).then(|| self.search.newest(*waves))
    }

    /// What the next step will do.
    pub fn phase(&self) -> Phase {
        self.now().phase
    }

    /// The state that the rat is in.
    pub fn rat(&self) -> Node {
        self.now().rat
    }

    /// The start and the goals.
    pub fn problem(&self) -> &Problem {
        &self.now().query.problem
    }

    /// The kind of plan being looked for.
    pub fn objective(&self) -> Objective {
        self.now().query.objective
    }

    /// The walk that the rat began with, unless it was given the whole world.
    pub fn exploration(&self) -> Option<Exploration> {
        self.exploration
    }

    /// A planner with what the rat has learned so far. It shares the connections.
    pub fn planner(&self, objective: Objective) -> Planner {
        Planner::new(self.terrain.clone(), self.connections.clone(), objective)
    }

    /// The world as it is now.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// What the rat has learned of it.
    pub fn connections(&self) -> &Connections {
        &self.connections
    }

    /// The activity of the upper divisions.
    pub fn search(&self) -> &Search {
        &self.search
    }
}
