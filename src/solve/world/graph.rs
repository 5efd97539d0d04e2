//! A user's own state space.

use super::names::{LISTED, no_such_state};
use super::{EventLog, World};
use crate::Error;
use crate::data::fold;
use crate::neurosolver::{Node, Transition};
use crate::wording::listed;

/// Named states, and the one-way moves between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    names: Vec<String>,
    /// In ascending order of source, and then of target.
    transitions: Vec<Transition>,
    /// The same, in ascending order of target.
    arrivals: Vec<Transition>,
    /// For each state, how many sequences ended there. It is empty if that is not known.
    stops: Vec<f64>,
    log: Option<EventLog>,
}

impl Graph {
    /// A world of the named states. Repeats of a transition add their counts and keep the least
    /// cost, and a transition that was never seen is left out.
    pub(in crate::solve) fn new(
        names: Vec<String>,
        mut transitions: Vec<Transition>,
        stops: Vec<f64>,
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
        transitions.shrink_to_fit();
        let mut arrivals = transitions.clone();
        arrivals.sort_unstable_by_key(|transition| transition.to);
        Self { names, transitions, arrivals, stops, log: None }
    }

    /// The directly-follows graph of a log: a move for each two consecutive events of a case.
    pub(in crate::solve) fn from_log(names: Vec<String>, log: EventLog) -> Self {
        let (mut transitions, mut stops) = (Vec::new(), vec![0.0; names.len()]);
        for case in log.cases() {
            transitions.extend(case.states.array_windows().map(|&[a, b]| Transition::unit(a, b)));
            stops[case.last() as usize] += 1.0;
        }
        Self { log: Some(log), ..Self::new(names, transitions, stops) }
    }

    /// The log that it was read from, if it was.
    pub(super) fn log(&self) -> Option<&EventLog> {
        self.log.as_ref()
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
            let names = listed(self.names.iter().map(String::as_str), LISTED);
            no_such_state(text, format!("the table has {names}"))
        })
    }

    /// A log's commonest first and last states. A table of transitions has none.
    fn default_ends(&self) -> (Option<Node>, Vec<Node>) {
        let Some(log) = &self.log else { return (None, Vec::new()) };
        let commonest = |cases: &[f64], except: Option<Node>| {
            let states = (0..cases.len() as Node).rev().filter(|&state| Some(state) != except);
            states.max_by(|&a, &b| cases[a as usize].total_cmp(&cases[b as usize]))
        };
        let mut starts = vec![0.0; self.states()];
        log.cases().for_each(|case| starts[case.states[0] as usize] += 1.0);
        let start = commonest(&starts, None);
        // Many cases of a live log have not yet left their first state, so that is never the goal.
        (start, Vec::from_iter(commonest(&self.stops, start).or(start)))
    }

    fn stops(&self) -> &[f64] {
        &self.stops
    }

    fn arrivals(&self, to: Node, _: &[Transition], arriving: &mut Vec<Transition>) {
        arriving.extend(run(&self.arrivals, |transition| transition.to, to));
    }
}
