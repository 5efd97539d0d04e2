//! Pages for people: one plan move by move, or a summary of many.

use super::{log, picture, rows, words};
use crate::neurosolver::Transition;
use crate::report::text::{count, fixed};
use crate::report::{Cell, Page, Sheet};
use crate::solve::{Activity, Event, LogAnalysis, Objective, Plan, Problem, Solver, World};

/// A picture has bars for this many states.
const MOST_BARS: usize = 30;

/// A finished run in the world called `name`: the answer, the plan, and then how it was found.
pub fn plan_page(
    name: &str,
    solver: &Solver,
    plan: Option<&Plan>,
    log: Option<&LogAnalysis>,
) -> Page {
    let mut page = Page::new(format!("{name}: {}", words::aim(solver.objective())));
    match log {
        Some(log) => log_answer(&mut page, solver, plan, log),
        None => answer(&mut page, solver, plan),
    }
    if let Some(plan) = plan.filter(|plan| !plan.moves.is_empty()) {
        page.heading("The plan").sheet(moves(solver, plan));
    }
    page.heading("How it was found").text(format!(
        "Each state has a column, and search spreads through them from the goal. It reached {} of {} in {}.",
        fixed(solver.search().reached().len() as f64, 0),
        count(solver.terrain().open_states().count(), "column"),
        count(solver.search().waves() as usize, "wave")
    ));
    if let blocks @ 1.. = times_blocked(solver) {
        page.text(format!("The rat was blocked {}, and searched again.", count(blocks, "time")));
    }
    page
}

fn answer(page: &mut Page, solver: &Solver, plan: Option<&Plan>) {
    let world = solver.terrain().world();
    page.text(plan.map_or_else(
        || words::no_way(solver),
        |plan| {
            let (start, end) = (world.name(plan.start), world.name(plan.end()));
            format!("From {start} to {end} takes {}.", words::length(plan))
        },
    ));
    if let Some(plan) = plan.filter(|plan| !plan.moves.is_empty() && has_counts(solver, plan)) {
        let frequencies = plan.moves.iter().map(|&made| frequency(solver, made));
        let chance = words::chance(Activity::product(frequencies.map(|(count, of)| count / of)));
        page.text(format!("By the moves seen, the chance of going exactly this way is {chance}."));
    }
    if let Some(figure) = picture::plan(solver, &solver.walked()) {
        page.figure(figure);
    }
}

fn log_answer(page: &mut Page, solver: &Solver, plan: Option<&Plan>, log: &LogAnalysis) {
    let (terrain, states) = (solver.terrain(), log::listed_states(log));
    page.text(log::headline(terrain.world(), log));
    page.text(match plan {
        // A rat that explored, or met a wall, may have missed the log's best route.
        Some(plan) if solver.exploration().is_some() || times_blocked(solver) > 0 => {
            log::plan_sentence(terrain, log, plan, None)
        }
        Some(plan) => log::plan_sentence(terrain, log, plan, Some(solver.objective())),
        None => words::no_way(solver),
    });
    page.figure(log::states_figure(terrain.world(), log, &states[..states.len().min(MOST_BARS)]));
    if !log.routes.is_empty() {
        page.heading("The commonest real routes").text(log::routes_sentence(log));
        page.sheet(log::routes_listing(terrain.world(), log));
    }
    page.heading(match states.len() {
        listed if listed < log.states.len() => {
            format!("The chances of the {listed} busiest states")
        }
        _ => "Each state's chance".into(),
    });
    page.text(log::states_key(log)).sheet(log::states_listing(log, &states));
}

fn times_blocked(solver: &Solver) -> usize {
    solver.events_since_start().filter(|event| matches!(event, Event::Blocked(_))).count()
}

/// Whether counts bear on the plan. Where every move was seen once, they say nothing.
fn has_counts(solver: &Solver, plan: &Plan) -> bool {
    let mut choices = plan.states().flat_map(|state| solver.connections().successors(state));
    solver.objective() == Objective::Probable || choices.any(|it| it.count > 1.0)
}

/// n(i→j) and n(i). A table has counts of its own. Elsewhere they are the rat's.
fn frequency(solver: &Solver, made: Transition) -> (f64, f64) {
    match solver.terrain().kind().is_graph() {
        true => solver.terrain().frequency(made),
        false => (made.count, solver.connections().visits(made.from).max(made.count)),
    }
}

/// A row for each move. Without counts to show, a straight run through a maze is one row.
fn moves(solver: &Solver, plan: &Plan) -> Sheet {
    let world = solver.terrain().world();
    let action = |&made: &Transition| words::action(world, made);
    let has_actions = plan.moves.first().and_then(action).is_some();
    let has_costs = plan.moves.iter().any(|made| made.cost != 1.0);
    let has_counts = has_counts(solver, plan);
    let columns =
        [("step", true), ("state", true), ("move", has_actions), ("cost so far", has_costs)];
    let columns = columns.into_iter().chain(["seen", "chance"].map(|name| (name, has_counts)));
    let mut sheet = Sheet::new(columns.filter(|column| column.1).map(|column| column.0));
    sheet.push([0.into(), world.name(plan.start).into()]);
    let decimals = plan.moves.iter().map(|made| words::decimals(made.cost)).max().unwrap_or(0);
    let (mut steps, mut cost) = (0, 0.0);
    for run in plan.moves.chunk_by(|a, b| has_actions && !has_counts && action(a) == action(b)) {
        let last = run[run.len() - 1];
        steps += run.len();
        cost += run.iter().map(|made| made.cost).sum::<f64>();
        let times = if run.len() > 1 { format!(" {}", run.len()) } else { String::new() };
        let mut row = vec![steps.into(), world.name(last.to).into()];
        row.extend(action(&last).map(|words| Cell::from(words + &times)));
        row.extend(has_costs.then(|| Cell::fixed(cost, decimals)));
        if has_counts {
            let (count, visits) = frequency(solver, last);
            row.extend([Cell::fixed(count, 0), Cell::fixed(count / visits, 3)]);
        }
        sheet.push(row);
    }
    sheet
}

/// The lengths of many plans, without their paths.
#[derive(Clone, Debug)]
pub struct PlanLengths {
    sheet: Sheet,
    unsolved: usize,
    /// The cost of each plan that was found.
    costs: Vec<f64>,
}

impl Default for PlanLengths {
    fn default() -> Self {
        Self { sheet: Sheet::new(["from", "to", "steps", "cost"]), unsolved: 0, costs: Vec::new() }
    }
}

impl PlanLengths {
    /// Notes one problem's plan, or that it has none.
    pub fn add(&mut self, world: &dyn World, problem: &Problem, plan: Option<&Plan>) {
        /// Moving AI publishes lengths to at least this many decimals.
        const DECIMALS: usize = 4;
        self.unsolved += usize::from(plan.is_none());
        self.costs.extend(plan.map(Plan::cost));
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
    pub fn page(&self, name: &str, objective: Objective) -> Page {
        let mut page = Page::new(format!("{name}: {} for each problem", words::aim(objective)));
        page.text(self.summary()).figure(picture::costs(&self.costs)).sheet(self.sheet.clone());
        page
    }
}
