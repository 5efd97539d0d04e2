//! A run as JSON Lines: one object for each step.

use std::io::{self, Write};

use serde_json::Value;

use super::words;
use crate::neurosolver::{Node, Transition};
use crate::solve::{Event, Solver};

/// Writes every step of a run, from the first to the last.
pub fn write_trace(out: impl Write, mut solver: Solver) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    solver.seek(0);
    loop {
        serde_json::to_writer(&mut out, &record(&solver))?;
        writeln!(out)?;
        if !solver.step() {
            return out.flush();
        }
    }
}

fn record(solver: &Solver) -> Value {
    let (world, search) = (solver.terrain().world(), solver.search());
    let names = |states: &[Node]| states.iter().map(|&state| world.name(state)).collect::<Value>();
    let made = |&Transition { from, to, cost, .. }: &Transition| {
        let count = solver.connections().count(from, to) as u64;
        vec![
            ("from", world.name(from).into()),
            ("to", world.name(to).into()),
            ("cost", cost.into()),
            ("count", count.into()),
        ]
    };
    let details = match solver.event() {
        Event::Posed | Event::Retargeted => vec![("goals", names(&solver.problem().goals))],
        Event::Explored(step) | Event::Fired(step) | Event::Blocked(step) => made(step),
        Event::Spread => {
            let distances = search.front().iter().map(|&column| search.distance(column)).collect();
            let wave = search.waves().into();
            vec![("wave", wave), ("columns", names(search.front())), ("depths", distances)]
        }
        Event::Walled(state) | Event::Opened(state, _) => {
            vec![("state", world.name(*state).into())]
        }
        Event::Carried | Event::Ignited | Event::Exhausted => Vec::new(),
    };
    let head: [(&str, Value); 3] = [
        ("step", solver.position().into()),
        ("event", solver.event().name().into()),
        ("rat", world.name(solver.rat()).into()),
    ];
    head.into_iter().chain(details).chain([("why", words::narration(solver).into())]).collect()
}
