//! One row for each problem: `from,to,steps,cost,path`. Rows are written as their plans arrive,
//! since the paths of a large scenario run to a hundred megabytes.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::neurosolver::Node;
use crate::report::{CsvWriter, text};
use crate::solve::{Plan, Problem, World};

/// A cost keeps this many significant digits, which drops only the rounding errors of its sum.
const COST_DIGITS: usize = 12;

/// Writes problems and their plans as CSV. Where there is no way, steps, cost and path are empty.
/// Every row ends with the numbers in `more`.
pub fn write_csv<'a>(
    out: impl Write,
    world: &dyn World,
    more: &[(&str, Option<f64>)],
    answers: impl Iterator<Item = (&'a Problem, Option<Plan>)>,
) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    let mut names =
        ["from", "to", "steps", "cost", "path"].into_iter().chain(more.iter().map(|it| it.0));
    names.try_for_each(|name| csv.text(name))?;
    csv.end_row()?;
    for (problem, plan) in answers {
        let plan = plan.as_ref();
        csv.text(&world.name(problem.start))?;
        csv.text(&destination(world, problem, plan))?;
        csv.number(plan.map_or(f64::NAN, |plan| plan.moves.len() as f64))?;
        csv.number(plan.map_or(f64::NAN, cost))?;
        csv.text(&list(world, plan.into_iter().flat_map(Plan::states)))?;
        more.iter().try_for_each(|(_, number)| csv.number(number.unwrap_or(f64::NAN)))?;
        csv.end_row()?;
    }
    csv.finish()
}

/// Writes the same rows as a JSON array, with each path as an array of names.
pub fn write_json<'a>(
    out: impl Write,
    world: &dyn World,
    more: &[(&str, Option<f64>)],
    answers: impl Iterator<Item = (&'a Problem, Option<Plan>)>,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Row {
        from: String,
        to: String,
        steps: Option<usize>,
        cost: Option<f64>,
        path: Option<Vec<String>>,
        #[serde(flatten)]
        more: Map<String, Value>,
    }
    let rows = answers.map(|(problem, plan)| Row {
        from: world.name(problem.start),
        to: destination(world, problem, plan.as_ref()),
        steps: plan.as_ref().map(|plan| plan.moves.len()),
        cost: plan.as_ref().map(cost),
        path: plan.map(|plan| plan.states().map(|state| world.name(state)).collect()),
        more: more.iter().map(|&(name, number)| (name.into(), number.into())).collect(),
    });
    let mut out = io::BufWriter::new(out);
    serde::Serializer::collect_seq(&mut serde_json::Serializer::new(&mut out), rows)?;
    writeln!(out)?;
    out.flush()
}

fn cost(plan: &Plan) -> f64 {
    text::significant(plan.cost(), COST_DIGITS)
}

/// The goal that was reached, or else those that were not.
pub(super) fn destination(world: &dyn World, problem: &Problem, plan: Option<&Plan>) -> String {
    match (plan, &problem.goals[..]) {
        (Some(plan), _) => world.name(plan.end()),
        (None, &[goal]) => world.name(goal),
        (None, goals) => list(world, goals.iter().copied()),
    }
}

/// Names with spaces between them. One that holds a space or a quote is quoted as in a shell.
pub(super) fn list(world: &dyn World, states: impl Iterator<Item = Node>) -> String {
    let mut list = String::new();
    for name in states.map(|state| world.name(state)) {
        if !list.is_empty() {
            list.push(' ');
        }
        if name.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\')) {
            list.extend(["\"", &name.replace('\\', "\\\\").replace('"', "\\\""), "\""]);
        } else {
            list.push_str(&name);
        }
    }
    list
}
