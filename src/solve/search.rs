//! Search: activity spreads from the goals through the upper divisions, U(i) = max w·U(j).
//!
//! With a connection's length as -ln w and a column's distance as -ln U, this is Dijkstra's
//! algorithm run backward from the goals. Columns settle nearest first, a wave at a time.

use super::Objective;
use super::frontier::Frontier;
use crate::neurosolver::{Connections, Node, Transition};

/// A fired column stays inhibited for this many firings, its own included: enough to keep the rat
/// from circling four neighbouring cells.
pub const INHIBITION: usize = 4;

/// The wave of a column that has not settled.
const UNSETTLED: u32 = u32::MAX;

/// The activity of every upper division.
#[derive(Clone, Debug)]
pub struct Search {
    objective: Objective,
    distance: Vec<f64>,
    wave: Vec<u32>,
    /// The settled columns, wave after wave, and where each wave ends.
    settled: Vec<Node>,
    ends: Vec<usize>,
    frontier: Frontier,
    /// How many waves have spread. Stepping back only lowers this.
    spread: u32,
}

impl Search {
    /// Upper divisions at rest.
    pub(super) fn new(connections: &Connections, objective: Objective) -> Self {
        let nodes = connections.nodes();
        Self {
            objective,
            distance: vec![f64::INFINITY; nodes],
            wave: vec![UNSETTLED; nodes],
            settled: Vec::new(),
            ends: Vec::new(),
            frontier: Frontier::new(objective.bounds(connections)),
            spread: 0,
        }
    }

    /// Like [`clamp`](Self::clamp), after the connections or the objective have changed.
    pub(super) fn renew(
        &mut self,
        connections: &Connections,
        objective: Objective,
        goals: &[Node],
    ) {
        self.clamp(&[]);
        (self.objective, self.frontier) = (objective, Frontier::new(objective.bounds(connections)));
        self.clamp(goals);
    }

    /// Resets every column, and gives the goals their limbic input.
    pub(super) fn clamp(&mut self, goals: &[Node]) {
        self.frontier.empty_into(&mut self.settled);
        for column in self.settled.drain(..) {
            self.distance[column as usize] = f64::INFINITY;
            self.wave[column as usize] = UNSETTLED;
        }
        self.ends.clear();
        self.spread = 0;
        for &goal in goals {
            self.distance[goal as usize] = 0.0;
            self.frontier.push(goal, 0.0);
        }
    }

    /// Spreads one more wave. False when the activity has nowhere left to go.
    pub(super) fn spread(&mut self, connections: &Connections) -> bool {
        let spread = (self.spread as usize) < self.ends.len() || self.settle(connections);
        self.spread += u32::from(spread);
        spread
    }

    /// Goes back or on to the moment when `waves` waves had spread.
    pub(super) fn seek(&mut self, connections: &Connections, waves: u32) {
        self.spread = waves.min(self.ends.len() as u32);
        while self.spread < waves && self.spread(connections) {}
    }

    fn settle(&mut self, connections: &Connections) -> bool {
        match self.objective {
            // The usual case has an inner loop of its own, with no call in it.
            Objective::Shortest => self.settle_with(connections, |_, _, cost| cost),
            other => self.settle_with(connections, |from, to, cost| {
                other.length(connections, from, to, cost)
            }),
        }
    }

    fn settle_with(
        &mut self,
        connections: &Connections,
        length: impl Fn(Node, Node, f64) -> f64,
    ) -> bool {
        let (distances, waves) = (&mut self.distance[..], &mut self.wave[..]);
        let (before, wave) = (self.settled.len(), self.ends.len() as u32);
        // A column that was reached twice is queued twice, so a bucket may hold nothing new.
        while self.settled.len() == before {
            let Some(due) = self.frontier.pop() else { return false };
            for &column in &due {
                if waves[column as usize] != UNSETTLED {
                    continue;
                }
                waves[column as usize] = wave;
                self.settled.push(column);
                let here = distances[column as usize];
                for (from, cost) in connections.predecessors(column) {
                    let distance = here + length(from, column, cost);
                    if distance < distances[from as usize] {
                        distances[from as usize] = distance;
                        self.frontier.push(from, distance);
                    }
                }
            }
            self.frontier.recycle(due);
        }
        self.ends.push(self.settled.len());
        true
    }

    /// The connection from a firing column to its uninhibited successor with the greatest w·U.
    pub(super) fn winner(
        &self,
        connections: &Connections,
        from: Node,
        inhibited: impl Fn(Node) -> bool,
    ) -> Option<Transition> {
        let excitations = connections.successors(from).filter(|successor| !inhibited(successor.to));
        let excitations = excitations
            .filter_map(|successor| Some((self.excitation(connections, successor)?, successor)));
        // Of equal excitations the one that search reached first wins, so firing never circles among
        // connections of length 0.
        let order = |&(excitation, successor): &(f64, Transition)| {
            (excitation.to_bits(), self.wave(successor.to))
        };
        excitations.min_by_key(order).map(|(_, successor)| successor)
    }

    /// -ln(w·U) of a connection's successor, if search has reached it.
    pub(super) fn excitation(
        &self,
        connections: &Connections,
        successor: Transition,
    ) -> Option<f64> {
        let Transition { from, to, cost, .. } = successor;
        Some(self.distance(to)? + self.objective.length(connections, from, to, cost))
    }

    /// -ln U of a column that search has reached.
    pub fn distance(&self, column: Node) -> Option<f64> {
        self.wave(column).map(|_| self.distance[column as usize])
    }

    /// The wave that reached a column, counting the goals as wave 0.
    pub fn wave(&self, column: Node) -> Option<u32> {
        Some(self.wave[column as usize]).filter(|&wave| wave < self.spread)
    }

    /// How many waves have spread.
    pub fn waves(&self) -> u32 {
        self.spread
    }

    /// The columns that search has reached, in order.
    pub fn reached(&self) -> &[Node] {
        &self.settled[..self.reached_by(self.spread)]
    }

    /// The columns of the newest wave.
    pub fn front(&self) -> &[Node] {
        self.newest(self.spread)
    }

    /// The columns of the last of the first `waves` waves.
    pub(super) fn newest(&self, waves: u32) -> &[Node] {
        &self.settled[self.reached_by(waves.saturating_sub(1))..self.reached_by(waves)]
    }

    /// How many columns the first `waves` waves reached.
    fn reached_by(&self, waves: u32) -> usize {
        self.ends[..waves.min(self.spread) as usize].last().copied().unwrap_or(0)
    }
}
