//! A world with its walls as they stand now.

use std::num::{IntErrorKind, ParseIntError};
use std::sync::Arc;

use super::{Blocks, Hanoi, Problem, World, WorldKind};
use crate::Error;
use crate::Setting;
use crate::neurosolver::{Adjacent, Connections, Node, Transition};

/// A world in which any state can be walled off or opened.
#[derive(Clone, Debug)]
pub struct Terrain {
    world: Arc<dyn World>,
    walls: Vec<bool>,
}

impl Terrain {
    /// A world with the walls that it was drawn with.
    pub fn new(world: impl World + 'static) -> Self {
        Self { walls: world.walls(), world: Arc::new(world) }
    }

    /// The puzzle that `name` stands for, if it is `hanoi:N` or `blocks:N`.
    pub fn puzzle(name: &str) -> Option<Result<Self, Error>> {
        let (puzzle, size) = name.split_once(':')?;
        let size = size.trim().parse().unwrap_or_else(|error: ParseIntError| {
            if *error.kind() == IntErrorKind::PosOverflow { usize::MAX } else { 0 }
        });
        match puzzle.to_lowercase().as_str() {
            "hanoi" => Some(Hanoi::new(size).map(Self::new)),
            "blocks" => Some(Blocks::new(size).map(Self::new)),
            _ => None,
        }
    }

    /// The world itself.
    pub fn world(&self) -> &dyn World {
        &*self.world
    }

    /// Which kind of world it is.
    pub fn kind(&self) -> WorldKind<'_> {
        WorldKind::of(self.world())
    }

    /// Whether a state is walled off.
    pub fn is_wall(&self, state: Node) -> bool {
        self.walls[state as usize]
    }

    /// For each state, whether it is walled off.
    pub fn walls(&self) -> &[bool] {
        &self.walls
    }

    /// The states that are not walled off.
    pub fn open_states(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        (0..self.walls.len() as Node).filter(|&state| !self.is_wall(state))
    }

    /// The moves that can be made from a state.
    pub fn moves(&self, from: Node) -> Vec<Transition> {
        self.adjacent(from).leaving
    }

    fn adjacent(&self, state: Node) -> Adjacent {
        let mut adjacent = Adjacent::default();
        self.list(state, &mut adjacent);
        adjacent
    }

    fn list(&self, state: Node, Adjacent { leaving, arriving }: &mut Adjacent) {
        leaving.clear();
        arriving.clear();
        if !self.is_wall(state) {
            self.world.moves(state, &self.walls, leaving);
            self.world.arrivals(state, leaving, arriving);
            leaving.retain(|offer| !self.is_wall(offer.to));
            arriving.retain(|offer| !self.is_wall(offer.from));
        }
    }

    /// Connections that have learned every move, as often as the world has seen it.
    pub fn learn(&self) -> Connections {
        Connections::of(self.walls.len(), self.world.stops(), |state, adjacent| {
            self.list(state, adjacent)
        })
    }

    /// n(i→j) and n(i): how often the world saw this move, and how often it saw the move's state
    /// left or stopped in.
    pub fn frequency(&self, Transition { from, to, .. }: Transition) -> (f64, f64) {
        let mut moves = Vec::new();
        self.world.moves(from, &self.walls, &mut moves);
        let stops = self.world.stops().get(from as usize).unwrap_or(&0.0);
        let count = moves.iter().find(|it| it.to == to).map_or(0.0, |it| it.count);
        (count, moves.iter().map(|it| it.count).sum::<f64>() + stops)
    }

    /// The states that can reach a goal, by how many moves they need.
    pub fn layers(&self, goals: &[Node]) -> Vec<Vec<Node>> {
        self.breadth_first(goals, |adjacent, next| {
            next.extend(adjacent.arriving.iter().map(|m| m.from))
        })
    }

    /// Breadth-first layers from `centre`, with `spread` adding a state's neighbours.
    fn breadth_first(
        &self,
        centre: &[Node],
        spread: fn(&Adjacent, &mut Vec<Node>),
    ) -> Vec<Vec<Node>> {
        let (mut seen, mut adjacent) = (vec![false; self.walls.len()], Adjacent::default());
        let (mut layers, mut next) = (Vec::new(), centre.to_vec());
        loop {
            next.retain(|&state| !std::mem::replace(&mut seen[state as usize], true));
            if next.is_empty() {
                return layers;
            }
            layers.push(std::mem::take(&mut next));
            for &state in layers.last().into_iter().flatten() {
                self.list(state, &mut adjacent);
                spread(&adjacent, &mut next);
            }
        }
    }

    /// The problem between named states. An end that is not named is the world's default.
    pub fn problem(&self, from: Option<&str>, to: &[String]) -> Result<Problem, Error> {
        let (start, goals) = self.ends(from, to)?;
        let problem = Problem { start: start.ok_or_else(no_start)?, goals };
        self.check(&problem).map(|()| problem)
    }

    /// Like [`problem`](Self::problem), but an end that the world does not supply either is put as
    /// far as possible from the other, so that the bench has a run to show at once.
    pub fn suggest(&self, from: Option<&str>, to: &[String]) -> Result<Problem, Error> {
        let (start, mut goals) = self.ends(from, to)?;
        let farthest = |layers: Vec<Vec<Node>>| layers.last().map(|layer| layer[0]);
        let start = (start.or_else(|| farthest(self.layers(&goals))))
            .or_else(|| self.open_states().find(|&state| !self.moves(state).is_empty()))
            .or_else(|| self.open_states().next())
            .ok_or_else(no_start)?;
        if goals.is_empty() {
            goals.extend(farthest(self.breadth_first(&[start], |adjacent, next| {
                next.extend(adjacent.leaving.iter().map(|m| m.to));
            })));
        }
        let problem = Problem { start, goals };
        self.check(&problem).map(|()| problem)
    }

    fn ends(&self, from: Option<&str>, to: &[String]) -> Result<(Option<Node>, Vec<Node>), Error> {
        let (default_start, default_goals) = self.world.default_ends();
        let start = from.map(|name| self.world.find(name)).transpose()?.or(default_start);
        let goals: Vec<_> =
            to.iter().map(|name| self.world.find(name)).collect::<Result<_, _>>()?;
        Ok((start, if goals.is_empty() { default_goals } else { goals }))
    }

    /// Refuses a problem that has no goal, or that starts or ends in a wall.
    pub fn check(&self, problem: &Problem) -> Result<(), Error> {
        let mut ends = std::iter::once(&problem.start).chain(&problem.goals);
        match ends.find(|&&state| self.is_wall(state)) {
            Some(&state) => Err(Error::input(format!(
                "{} is a wall; choose an open state",
                self.world.name(state)
            ))),
            None if problem.goals.is_empty() => {
                Err(Error::setting("a problem needs a goal").asking(Setting::To, "to give one"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn toggle(&mut self, state: Node) {
        self.walls[state as usize] ^= true;
    }

    /// The moves from a wall and from the states that lead to it, were it opened. On a map these
    /// include diagonals that only pass it by.
    pub(super) fn moves_if_opened(&self, state: Node) -> Vec<Transition> {
        let mut opened = self.clone();
        opened.toggle(state);
        let Adjacent { mut leaving, arriving } = opened.adjacent(state);
        let sources = arriving.iter().map(|offer| offer.from).filter(|&from| from != state);
        leaving.extend(sources.flat_map(|from| opened.moves(from)));
        leaving
    }
}

fn no_start() -> Error {
    Error::setting("this world has no usual start").asking(Setting::From, "to give one")
}
