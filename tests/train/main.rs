//! Training on tables, as a user of the commands or of the library meets it.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod accuracy;
mod answers;
mod bench;
mod command;
mod honesty;
mod learning;
mod models;
mod reading;
mod scores;
mod splits;
#[path = "../support/mod.rs"]
mod support;

use std::sync::Arc;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::Value;
use tacit::data::{ReadOptions, Source, Table};
use tacit::net::{Formula, Problem};

use crate::support::Home;

/// A made-up CSV table. Each row is written from `N` numbers that are uniform from 0 to 1.
fn made_up<const N: usize>(
    header: &str,
    rows: usize,
    seed: u64,
    row: impl Fn(usize, [f64; N]) -> String,
) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let line = |at| row(at, [(); N].map(|()| random.random())) + "\n";
    format!("{header}\n{}", (0..rows).map(line).collect::<String>())
}

/// Parcels, with a target of each kind: `cost`, `late` and `van`.
fn parcels(rows: usize, seed: u64) -> String {
    made_up("weight,zone,cost,late,van", rows, seed, |_, [weight, zone, noise, luck]| {
        let (weight, zone) = (30.0 * weight, (3.0 * zone) as usize);
        let cost = 4.0 + weight * (1 + zone) as f64 / 10.0 + noise;
        let late = if luck < [0.05, 0.2, 0.8][zone] { "Late" } else { "On time" };
        let van = ["small", "medium", "large"][(weight / 10.0) as usize];
        format!("{weight:.3},{},{cost:.2},{late},{van}", ["city", "coast", "hills"][zone])
    })
}

fn table(text: &str) -> Table {
    Table::read(&Source::new("made.csv", text.as_bytes().to_vec()), &ReadOptions::default())
        .unwrap()
}

fn problem(text: &str, formula: &Formula) -> Arc<Problem> {
    Arc::new(Problem::new(&table(text), None, formula, 1).unwrap())
}

/// What a command prints with `--format json`.
#[track_caller]
fn json(home: &Home, arguments: &str) -> Value {
    serde_json::from_str(&home.run(&format!("{arguments} --format json"))).unwrap()
}

/// One measure of each output, from the JSON of `train` or `evaluate`.
fn measures(account: &Value, name: &str) -> Vec<f64> {
    let scores = account["scores"].as_array().unwrap();
    scores.iter().map(|scores| scores[name].as_f64().unwrap_or(f64::NAN)).collect()
}
