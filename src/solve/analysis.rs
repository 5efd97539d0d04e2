//! How the cases of an event log reach a goal: by its Markov chain, and as they really did.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::chain::absorb;
use super::{EventLog, Plan, Problem, TimeUnit, World};
use crate::Error;
use crate::math::quantile;
use crate::neurosolver::Node;

/// What a log says of one state, for some goals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateStatistics {
    /// The state's name.
    pub name: String,
    /// The probability that a case in this state ever reaches a goal, by the log's Markov chain.
    pub probability: f64,
    /// The chain's mean number of moves to a goal, among the cases that get there.
    pub moves: Option<f64>,
    /// How many cases were ever in this state.
    pub cases: usize,
    /// How many of those then reached a goal.
    pub reached: usize,
    /// How many cases ended in this state.
    pub stopped: usize,
    /// The median time that those took from first entering this state to reaching a goal: in days,
    /// or in the log's own unit if its times are numbers.
    pub median_time: Option<f64>,
}

/// A sequence of states that real cases took, from their first time at the start to the next goal.
/// Process mining calls it a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub states: Vec<Node>,
    pub cases: usize,
    pub median_time: Option<f64>,
}

/// All that a log says about one problem.
#[derive(Clone, Debug)]
pub struct LogAnalysis {
    pub problem: Problem,
    /// One for each state, by its number.
    pub states: Vec<StateStatistics>,
    /// Every route, the commonest first.
    pub routes: Vec<Route>,
    pub time_unit: Option<TimeUnit>,
}

/// The cases that had something in common, and the time that each took, if the log has times.
#[derive(Clone, Default)]
struct Arrivals {
    cases: usize,
    times: Vec<f64>,
}

impl Arrivals {
    fn add(&mut self, time: Option<f64>) {
        self.cases += 1;
        self.times.extend(time);
    }

    fn median_time(mut self) -> Option<f64> {
        self.times.sort_unstable_by(f64::total_cmp);
        (!self.times.is_empty()).then(|| quantile(&self.times, 0.5))
    }
}

impl LogAnalysis {
    /// The analysis of `log`, whose graph is `world`.
    pub fn new(world: &dyn World, log: &EventLog, problem: &Problem) -> Result<Self, Error> {
        let mut is_goal = vec![false; world.states()];
        problem.goals.iter().for_each(|&goal| is_goal[goal as usize] = true);
        let (mut cases, mut latest_case) = (vec![0; is_goal.len()], vec![None; is_goal.len()]);
        let mut by_state = vec![Arrivals::default(); is_goal.len()];
        let mut by_route: HashMap<&[Node], Arrivals> = HashMap::new();
        for (number, case) in log.cases().enumerate() {
            let goal_events =
                (0..case.states.len()).filter(|&at| is_goal[case.states[at] as usize]);
            let mut goal_events = goal_events.peekable();
            for (at, &state) in case.states.iter().enumerate() {
                goal_events.next_if(|&goal| goal < at);
                if latest_case[state as usize].replace(number) == Some(number) {
                    continue;
                }
                cases[state as usize] += 1;
                let Some(&goal) = goal_events.peek() else { continue };
                by_state[state as usize].add(case.elapsed(at, goal));
                if state == problem.start {
                    by_route
                        .entry(&case.states[at..=goal])
                        .or_default()
                        .add(case.elapsed(at, goal));
                }
            }
        }

        let states = absorb(world, &problem.goals)?.into_iter().zip(by_state).enumerate();
        let states = states.map(|(state, (absorption, arrivals))| StateStatistics {
            name: world.name(state as Node),
            probability: absorption.probability,
            moves: absorption.moves,
            cases: cases[state],
            reached: arrivals.cases,
            stopped: world.stops()[state] as usize,
            median_time: arrivals.median_time(),
        });
        let mut routes = Vec::from_iter(by_route);
        routes.sort_unstable_by_key(|&(states, ref it)| (Reverse(it.cases), states.len(), states));
        let routes = routes.into_iter().map(|(states, arrivals)| Route {
            states: states.to_vec(),
            cases: arrivals.cases,
            median_time: arrivals.median_time(),
        });
        Ok(Self {
            problem: problem.clone(),
            states: states.collect(),
            routes: routes.collect(),
            time_unit: log.time_unit().cloned(),
        })
    }

    /// What the log says of the problem's start.
    pub fn start(&self) -> &StateStatistics {
        &self.states[self.problem.start as usize]
    }

    /// How many cases took exactly this plan.
    pub fn cases_along(&self, plan: &Plan) -> usize {
        let is_plan = |route: &&Route| route.states.iter().copied().eq(plan.states());
        self.routes.iter().find(is_plan).map_or(0, |route| route.cases)
    }
}
