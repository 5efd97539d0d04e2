//! The Rate bench: sessions with simulated experts, its commands, and its screens.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod accuracy;
mod bench;
mod command;
#[cfg(unix)]
mod durability;
mod experts;
mod guarantees;
mod points;
mod sessions;
mod sheets;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Home;

/// Real proposals. The second lies three tenths of the way from the first to the third.
const ALTERNATIVES: &str = "\
Proposal,NPV of cash flow,Initial investment,Market growth rate,Capability to market,Prospect of technical success
Lamp,$2M,$1.5M,good,good,fair
Toaster,2.3,$1.5M,good,good,fair
Fan,$3M,$1.5M,good,good,fair
Kettle,$5M,$0.7M,very good,good,good
";

/// How the simulated Ann (0), Bob (1) and Cy (2) rate a proposal. Cy likes a large investment. The
/// case is any text that has its levels in order, each ended by a comma or a quote.
fn formula(case: &str, expert: usize) -> f64 {
    let domain = experts::proposals();
    let mut cells = case.split([',', '"']);
    let level = |criterion: &tacit::elicit::Criterion| {
        cells.find_map(|cell| criterion.levels.iter().position(|level| level == cell)).unwrap()
            as f64
    };
    let (start, weights) = [
        (10.0, [10.0, 5.0, 5.0, 3.0, 2.0]),
        (15.0, [8.0, 4.0, 4.0, 4.0, 6.0]),
        (45.0, [5.0, -8.0, 8.0, 2.0, 2.0]),
    ][expert];
    start
        + domain
            .criteria()
            .iter()
            .map(level)
            .zip(weights)
            .map(|(at, weight)| at * weight)
            .sum::<f64>()
}

/// Has the three fill in the plan as `sheet.csv`, and imports that into the folder `study`.
fn import_panel(home: &Home) {
    let blank = home.run("plan example:proposals --experts Ann,Bob,Cy");
    let (header, lines) = blank.split_once('\n').unwrap();
    let filled =
        lines.lines().enumerate().map(|(at, line)| format!("{line}{}\n", formula(line, at / 25)));
    home.write("sheet.csv", format!("{header}\n{}", filled.collect::<String>()));
    home.run("rate example:proposals --study study --import sheet.csv --format csv");
}

/// The levels that are marked on a screen's card.
fn marked(screen: &str) -> String {
    let levels = screen.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    levels.collect::<Vec<_>>().join(",")
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The cells of each row of some CSV, without the header.
fn rows(text: &str) -> Vec<Vec<String>> {
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    records.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}
