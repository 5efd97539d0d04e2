//! A user's own state space.

use super::{World, no_such_state, some_of};
use crate::Error;
use crate::data::fold;
use crate::neurosolver::{Node, Transition};

/// Named states, and the one-way moves between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    names: Vec<String>,
    /// In ascending order of source, and then of target.
    transitions: Vec<Transition>,
    /// The same, in ascending order of target.
    arrivals: Vec<Transition>,
    usual: Option<(Node, Node)>,
}

impl Graph {
    /// A world of the named states. Repeats of a transition add their counts and keep the least
    /// cost, and a transition that was never seen is left out.
    pub(in crate::solve) fn new(
        names: Vec<String>,
        mut transitions: Vec<Transition>,
        usual: Option<(Node, Node)>,
    ) -> Self {
        transitions.retain(|transition| transition.count > 0.0);
        transitions.sort_unstable_by_key(|transition| (transition.from, transition.to));
        transitions.dedup_by(|repeat, first| {
            let same = (repeat.from, repeat.to) == (first.from, first.to);
            if same {
                first.count += repeat.count;
                first.cost = first.cost.min(repeat.cost);
            }
            same
        });
        let mut arrivals = transitions.clone();
        arrivals.sort_unstable_by_key(|transition| transition.to);
        Self { names, transitions, arrivals, usual }
    }

    /// Every distinct move.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }
}

/// The run of `sorted` in which `end` is `state`.
fn run(
    sorted: &[Transition],
    end: fn(&Transition) -> Node,
    state: Node,
) -> impl Iterator<Item = &Transition> {
    let first = sorted.partition_point(|transition| end(transition) < state);
    sorted[first..].iter().take_while(move |transition| end(transition) == state)
}

impl World for Graph {
    fn states(&self) -> usize {
        self.names.len()
    }

    fn moves(&self, from: Node, _: &[bool], moves: &mut Vec<Transition>) {
        moves.extend(run(&self.transitions, |transition| transition.from, from));
    }

    fn name(&self, state: Node) -> String {
        self.names[state as usize].clone()
    }

    fn find(&self, text: &str) -> Result<Node, Error> {
        let wanted = fold(text);
        let exact = self.names.iter().position(|name| name == text);
        let found = exact.or_else(|| self.names.iter().position(|name| fold(name) == wanted));
        found.map(|state| state as Node).ok_or_else(|| {
            let names = some_of(self.names.iter().map(String::as_str));
            no_such_state(text, format!("the table has {names}"))
        })
    }

    /// A log's commonest first and last states. A table of transitions has none.
    fn usual(&self) -> (Option<Node>, Vec<Node>) {
        let (start, goal) = self.usual.unzip();
        (start, Vec::from_iter(goal))
    }

    fn arrivals(&self, to: Node, _: &[Transition], arriving: &mut Vec<Transition>) {
        arriving.extend(run(&self.arrivals, |transition| transition.to, to));
    }
}
