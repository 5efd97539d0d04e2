//! The settings panel and the export menu.

use std::sync::Arc;

use super::Solve;
use crate::Error;
use crate::Method;
use crate::neurosolver::Learning;
use crate::report::solve::{plan_page, write_csv, write_trace};
use crate::report::text;
use crate::solve::{ColumnNames, Knowledge, MAX_EXPLORATION, Phase, Prefer, Solver};
use crate::tui::{Context, Export, Setting, step_through};

const METHOD: &str = "method";
const PREFER: &str = "prefer";
const LEARNING: &str = "learning";
const EXPLORE: &str = "explore";

/// A trace of this many moves, with all that they teach, stays under 100 MB.
const LONGEST_USUAL: u32 = 500_000;
const EXPLORATIONS: [u32; 12] =
    [20, 50, 100, 200, 500, 1000, 2000, 5000, 20_000, 100_000, LONGEST_USUAL, MAX_EXPLORATION];
/// In this many moves a state, the rat sees most of a small maze.
const MOVES_PER_STATE: usize = 2;

/// How long the rat explores for, until the user says otherwise.
pub fn usual_exploration(solver: &Solver) -> u32 {
    if let Knowledge::Explored { moves, .. } = solver.knowledge() {
        return moves;
    }
    let wanted = MOVES_PER_STATE * solver.terrain().open_states().count();
    EXPLORATIONS
        .into_iter()
        .find(|&moves| moves as usize >= wanted.min(LONGEST_USUAL as usize))
        .unwrap_or(LONGEST_USUAL)
}

pub fn rows(bench: &Solve) -> Vec<Setting> {
    let own = match bench.method() {
        Method::Default => Setting::new(
            PREFER,
            bench.setup.settings.prefer,
            "The plan with the least cost, or the one most likely by the counts of its moves.",
        ),
        Method::Paper => Setting::new(
            LEARNING,
            bench.setup.settings.learning,
            "A connection's strength is its count, or its share of what leaves and of what arrives.",
        ),
    };
    let moves = text::count(bench.exploration as usize, "move");
    vec![
        Setting::new(
            METHOD,
            bench.method(),
            "The paper's method follows the strongest connections.",
        ),
        own,
        Setting::new(EXPLORE, moves, "How long the rat wanders when it is sent to learn."),
    ]
}

pub fn adjust(bench: &mut Solve, name: &str, by: isize, cx: &Context) -> Result<(), Error> {
    let settings = &mut bench.setup.settings;
    match (name, settings.prefer, settings.learning) {
        (METHOD, ..) => return bench.switch_method(cx),
        (PREFER, Prefer::Shortest, _) => settings.prefer = Prefer::Probable,
        (PREFER, Prefer::Probable, _) => settings.prefer = Prefer::Shortest,
        (LEARNING, _, Learning::Incremental) => settings.learning = Learning::Statistical,
        (LEARNING, _, Learning::Statistical) => settings.learning = Learning::Incremental,
        _ => {
            bench.exploration = step_through(&EXPLORATIONS, bench.exploration, by);
            return Ok(());
        }
    }
    bench.changed(true);
    bench.restart(bench.method())
}

/// Each export runs a copy of the solver to its end.
pub fn exports(bench: &Solve) -> Vec<Export> {
    let solver = Arc::new(bench.solver.clone());
    let finished = || {
        let solver = solver.clone();
        move || {
            let mut solver = Arc::unwrap_or_clone(solver);
            solver.run();
            solver
        }
    };
    let (title, page, row, trace) =
        (bench.setup.title().to_owned(), finished(), finished(), finished());
    vec![
        Export::report(command(bench), move || Ok(plan_page(&title, &page()))),
        Export::new("The plan, as CSV", "plan.csv", move || {
            let (solver, mut bytes) = (row(), Vec::new());
            let plan = (solver.phase() == Phase::Arrived).then(|| solver.walked());
            write_csv(
                &mut bytes,
                solver.terrain().world(),
                [(solver.problem(), plan)].into_iter(),
            )?;
            Ok(bytes)
        }),
        Export::new("The trace, as JSON Lines", "trace.jsonl", move || {
            let mut bytes = Vec::new();
            write_trace(&mut bytes, trace())?;
            Ok(bytes)
        }),
    ]
}

/// The command that poses the present problem, in the world as it was read.
fn command(bench: &Solve) -> String {
    let (world, problem) = (bench.solver.terrain().world(), bench.solver.problem());
    let ColumnNames { case, state, time, cost, count } = &bench.setup.columns;
    let columns =
        [("case", case), ("state", state), ("time", time), ("cost", cost), ("count", count)];
    let named = |(option, name): (_, &Option<_>)| Some(format!("--{option}={}", name.as_ref()?));
    let mut options: Vec<_> = columns.into_iter().filter_map(named).collect();
    options.push(format!("--from={}", world.name(problem.start)));
    options.extend(problem.goals.iter().map(|&goal| format!("--to={}", world.name(goal))));
    options.push(format!("--method={}", bench.method()));
    options.push(match bench.method() {
        Method::Default => format!("--prefer={}", bench.setup.settings.prefer),
        Method::Paper => format!("--learning={}", bench.setup.settings.learning),
    });
    if let Knowledge::Explored { moves, seed } = bench.solver.knowledge() {
        options.extend([format!("--explore={moves}"), format!("--seed={seed}")]);
    }
    text::command(
        ["solve", &bench.setup.name].into_iter().chain(options.iter().map(String::as_str)),
    )
}
