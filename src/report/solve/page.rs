//! Pages for people: one plan move by move, or a summary of many.

use super::{picture, rows, words};
use crate::neurosolver::{Connections, Transition};
use crate::report::text::{count, fixed};
use crate::report::{Cell, Page, Sheet};
use crate::solve::{Activity, Event, Phase, Plan, Preference, Problem, Solver, World};

/// The run of `solver` up to its present step, in the world called `name`.
pub fn plan_page(name: &str, solver: &Solver) -> Page {
    let (world, way) = (solver.terrain().world(), solver.walked());
    let mut page = Page::new(format!("{name}: {}", words::aim(solver.preference())));
    let (start, end, length) = (world.name(way.start), world.name(way.end()), words::length(&way));
    page.text(match solver.phase() {
        Phase::Arrived => format!("From {start} to {end} takes {length}."),
        Phase::NoWay => words::no_way(solver),
        _ => format!("The run is not over: from {start}, the rat has made {length}."),
    });
    // Where every move was seen once, counts say nothing.
    let mut choices = way.states().flat_map(|state| solver.connections().onward(state));
    let shows_counts =
        solver.preference() == Preference::Probable || choices.any(|it| it.count > 1.0);
    let counts = shows_counts.then_some(solver.connections());
    if let Some(connections) = counts.filter(|_| !way.moves.is_empty()) {
        let depth = way.moves.iter().map(|&made| -chance(connections, made).ln()).sum();
        let chance = Activity::at_depth(depth);
        page.text(format!("By the moves seen, the chance of going exactly this way is {chance}."));
    }
    let blocks = solver.journey().filter(|event| matches!(event, Event::Blocked(_))).count();
    if blocks > 0 {
        page.text(format!("The rat was blocked {}, and searched again.", count(blocks, "time")));
    }
    page.text(format!(
        "Search reached {} of {} in {}.",
        fixed(solver.search().reached().len() as f64, 0),
        count(solver.terrain().open_states().count(), "column"),
        count(solver.search().waves() as usize, "wave")
    ));
    for figure in picture::maze(solver, &way).into_iter().chain([picture::search(solver)]) {
        page.figure(figure);
    }
    if !way.moves.is_empty() {
        page.heading("The plan").sheet(moves(world, &way, counts));
    }
    page
}

/// n(i→j) / n(i→·).
fn chance(connections: &Connections, made: Transition) -> f64 {
    made.count / connections.sent(made.from).max(made.count)
}

/// A row for each move. Without counts to show, a straight run through a maze is one row.
fn moves(world: &dyn World, plan: &Plan, counts: Option<&Connections>) -> Sheet {
    let action = |&made: &Transition| words::action(world, made);
    let has_actions = plan.moves.first().and_then(action).is_some();
    let columns = [("step", true), ("state", true), ("move", has_actions), ("cost so far", true)];
    let columns =
        columns.into_iter().chain(["seen", "chance"].map(|name| (name, counts.is_some())));
    let mut sheet = Sheet::new(columns.filter(|column| column.1).map(|column| column.0));
    sheet.push([0.into(), world.name(plan.start).into()]);
    let decimals = plan.moves.iter().map(|made| words::decimals(made.cost)).max().unwrap_or(0);
    let joins = counts.is_none() && has_actions;
    let (mut steps, mut cost) = (0, 0.0);
    for run in plan.moves.chunk_by(|a, b| joins && action(a) == action(b)) {
        let last = run[run.len() - 1];
        steps += run.len();
        cost += run.iter().map(|made| made.cost).sum::<f64>();
        let times = if run.len() > 1 { format!(" {}", run.len()) } else { String::new() };
        let row = [steps.into(), world.name(last.to).into()].into_iter();
        let row = row.chain(action(&last).map(|words| Cell::from(words + &times)));
        let seen =
            counts.map(|all| [Cell::fixed(last.count, 0), Cell::fixed(chance(all, last), 3)]);
        sheet.push(row.chain([Cell::fixed(cost, decimals)]).chain(seen.into_iter().flatten()));
    }
    sheet
}

/// The lengths of many plans, without their paths.
#[derive(Clone, Debug)]
pub struct Tally {
    sheet: Sheet,
    unsolved: usize,
}

impl Default for Tally {
    fn default() -> Self {
        Self { sheet: Sheet::new(["from", "to", "steps", "cost"]), unsolved: 0 }
    }
}

impl Tally {
    /// Notes one problem's plan, or that it has none.
    pub fn add(&mut self, world: &dyn World, problem: &Problem, plan: Option<&Plan>) {
        /// Moving AI publishes lengths to at least this many decimals.
        const DECIMALS: usize = 4;
        self.unsolved += usize::from(plan.is_none());
        self.sheet.push([
            world.name(problem.start).into(),
            rows::destination(world, problem, plan).into(),
            plan.map(|plan| plan.moves.len()).into(),
            plan.map(|plan| Cell::fixed(plan.cost(), DECIMALS)).into(),
        ]);
    }

    /// How many of the problems were solved, in a sentence.
    pub fn summary(&self) -> String {
        let problems = count(self.sheet.rows().len(), "problem");
        match self.unsolved {
            0 => format!("Solved {problems}."),
            unsolved => format!("No way was found for {unsolved} of {problems}."),
        }
    }

    /// Every problem's length, in the world called `name`.
    pub fn page(&self, name: &str, preference: Preference) -> Page {
        let mut page = Page::new(format!("{name}: {} for each problem", words::aim(preference)));
        page.text(self.summary()).sheet(self.sheet.clone());
        page
    }
}
