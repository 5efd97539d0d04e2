//! What an event log says about reaching a goal, as sentences, sheets and a figure.

use super::words;
use crate::neurosolver::Node;
use crate::report::text::{self, count};
use crate::report::{Bar, Bars, Cell, Figure, Ink, Sheet};
use crate::solve::{Activity, LogAnalysis, Objective, Plan, Route, Terrain, TimeUnit, World};

/// A page or a screen lists this many of the busiest states, and of the commonest routes.
const LISTED_STATES: usize = 200;
const LISTED_ROUTES: usize = 10;
/// A file's probabilities and times have this many significant digits.
const DIGITS: usize = 6;

/// The chance of ever reaching the goal from the start, and what the log's own cases did.
pub fn headline(world: &dyn World, log: &LogAnalysis) -> String {
    let (start, goals) = (log.start(), words::goals(world, &log.problem.goals));
    let time = start.median_time.map(|time| format!(", in a median of {}", duration(log, time)));
    format!(
        "From {}, the chance of ever reaching {goals} is {}. In the log, {} of {} got there{}.",
        start.name,
        words::chance(Activity::product([start.probability])),
        text::fixed(start.reached as f64, 0),
        count(start.cases, "case"),
        time.unwrap_or_default(),
    )
}

/// The plan, how likely it is, and how many cases really took it. `objective` is what it is the
/// best plan for, if it is.
pub fn plan_sentence(
    terrain: &Terrain,
    log: &LogAnalysis,
    plan: &Plan,
    objective: Option<Objective>,
) -> String {
    let aim = match objective {
        None => "rat's",
        Some(Objective::Shortest) => "shortest",
        Some(Objective::Probable) => "likeliest",
        Some(Objective::Strongest(_)) => "strongest",
    };
    let takers = match log.cases_along(plan) {
        0 => "no case in the log".into(),
        cases => count(cases, "case"),
    };
    format!(
        "The {aim} route is {}. The chance of going exactly this way is {}, and {takers} took it.",
        words::route(terrain.world(), &Vec::from_iter(plan.states())),
        words::chance(route_chance(terrain, plan)),
    )
}

fn route_chance(terrain: &Terrain, plan: &Plan) -> Activity {
    let frequencies = plan.moves.iter().map(|&made| terrain.frequency(made));
    Activity::product(frequencies.map(|(count, visits)| count / visits))
}

/// The columns that a log adds to a plan's row.
pub fn plan_columns(
    terrain: &Terrain,
    log: &LogAnalysis,
    plan: Option<&Plan>,
) -> Vec<(&'static str, Option<f64>)> {
    let rounded = |value| text::significant(value, DIGITS);
    vec![
        ("route_chance", plan.map(|plan| rounded(route_chance(terrain, plan).value()))),
        ("route_cases", plan.map(|plan| log.cases_along(plan) as f64)),
        ("goal_chance", Some(rounded(log.start().probability))),
        (time_column(log), log.start().median_time.map(rounded)),
    ]
}

/// What the columns of [`states_listing`] mean.
pub fn states_key(log: &LogAnalysis) -> String {
    let unit = match &log.time_unit {
        Some(TimeUnit::Column(name)) => format!(" Times are in the units of \"{name}\"."),
        _ => String::new(),
    };
    format!(
        "The chance assumes that what a case does next depends only on its present state. \
         \"Cases\" were ever in the state, \"reached\" then got to the goal, and \"stopped\" ended there.{unit}"
    )
}

/// The busiest states, the likeliest to reach a goal first.
pub fn listed_states(log: &LogAnalysis) -> Vec<Node> {
    let of = |&state: &Node| &log.states[state as usize];
    let mut states = Vec::from_iter(0..log.states.len() as Node);
    states.sort_by_key(|state| std::cmp::Reverse(of(state).cases));
    states.truncate(LISTED_STATES);
    let probability = |state| text::significant(of(&state).probability, DIGITS);
    states.sort_by(|&a, &b| probability(b).total_cmp(&probability(a)));
    states
}

/// A row for each of these states, for people.
pub fn states_listing(log: &LogAnalysis, states: &[Node]) -> Sheet {
    let time = log.time_unit.as_ref().map(|_| "median time");
    let columns = ["state", "chance", "cases", "reached", "stopped", "mean moves"];
    let mut sheet = Sheet::new(columns.into_iter().chain(time));
    for state in states.iter().map(|&state| &log.states[state as usize]) {
        sheet.push([
            state.name.as_str().into(),
            Cell::fixed(state.probability, 3),
            state.cases.into(),
            state.reached.into(),
            state.stopped.into(),
            state.moves.map(|moves| Cell::fixed(moves, 1)).into(),
            state.median_time.map(|time| duration(log, time)).into(),
        ]);
    }
    sheet
}

/// A bar for each of these states' chance. The start's stands out.
pub fn states_figure(world: &dyn World, log: &LogAnalysis, states: &[Node]) -> Figure {
    let bar = |&node: &Node| {
        let state = &log.states[node as usize];
        Bar::new(
            state.name.clone(),
            state.probability,
            text::fixed(state.probability, 3),
            if node == log.problem.start { Ink::Accent } else { Ink::Faint },
        )
    };
    let title = format!("Chance of reaching {}", words::goals(world, &log.problem.goals));
    Figure::new(title, Bars(states.iter().map(bar).collect()))
}

/// Every state, for programs.
pub fn states_sheet(log: &LogAnalysis) -> Sheet {
    let columns = ["state", "chance", "cases", "reached", "stopped", "mean_moves"];
    let mut sheet = Sheet::new(columns.into_iter().chain([time_column(log)]));
    for state in &log.states {
        sheet.push([
            state.name.as_str().into(),
            exact(Some(state.probability)),
            state.cases.into(),
            state.reached.into(),
            state.stopped.into(),
            exact(state.moves),
            exact(state.median_time),
        ]);
    }
    sheet
}

/// How many routes there are.
pub fn routes_sentence(log: &LogAnalysis) -> String {
    let (cases, routes) = (count(log.start().reached, "case"), count(log.routes.len(), "route"));
    format!("The {cases} that got there took {routes}.")
}

/// The commonest routes.
pub fn listed_routes(log: &LogAnalysis) -> &[Route] {
    &log.routes[..log.routes.len().min(LISTED_ROUTES)]
}

/// A row for each of the commonest routes, for people.
pub fn routes_listing(world: &dyn World, log: &LogAnalysis) -> Sheet {
    let time = log.time_unit.as_ref().map(|_| "median time");
    let mut sheet = Sheet::new(["cases"].into_iter().chain(time).chain(["route"]));
    for route in listed_routes(log) {
        let time = route.median_time.map(|time| duration(log, time).into());
        let states = words::route(world, &route.states).into();
        sheet.push([route.cases.into()].into_iter().chain(time).chain([states]));
    }
    sheet
}

/// A bar for the cases on each of the commonest routes, numbered in their order.
pub fn routes_figure(log: &LogAnalysis) -> Figure {
    let bar = |(route, number): (&Route, usize)| {
        let cases = count(route.cases, "case");
        Bar::new(format!("route {number}:"), route.cases as f64, cases, Ink::Accent)
    };
    Figure::new("The commonest routes", Bars(listed_routes(log).iter().zip(1..).map(bar).collect()))
        .note(format!("of {} that got there", count(log.start().reached, "case")))
}

/// Every route, for programs.
pub fn routes_sheet(world: &dyn World, log: &LogAnalysis) -> Sheet {
    let mut sheet = Sheet::new(["cases", "steps", time_column(log), "path"]);
    for Route { states, cases, median_time } in &log.routes {
        let path = super::rows::list(world, states.iter().copied());
        sheet.push([(*cases).into(), (states.len() - 1).into(), exact(*median_time), path.into()]);
    }
    sheet
}

/// A time in the largest unit of which it has at least two: `45 minutes`, `30.5 hours`, `5.2 days`.
pub fn duration(log: &LogAnalysis, time: f64) -> String {
    const PER_DAY: [(f64, &str); 4] =
        [(1.0, "days"), (24.0, "hours"), (1440.0, "minutes"), (86_400.0, "seconds")];
    if log.time_unit != Some(TimeUnit::Days) || time == 0.0 {
        return text::brief(time);
    }
    let (scale, unit) = PER_DAY.into_iter().find(|it| time * it.0 >= 2.0).unwrap_or(PER_DAY[3]);
    format!("{} {unit}", text::brief(time * scale))
}

fn time_column(log: &LogAnalysis) -> &'static str {
    if log.time_unit == Some(TimeUnit::Days) { "median_days" } else { "median_time" }
}

fn exact(value: Option<f64>) -> Cell {
    value.map(|value| text::significant(value, DIGITS)).into()
}
