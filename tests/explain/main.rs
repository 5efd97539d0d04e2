//! Explanations and flare forecasts, through the commands and on screen.

mod accuracy;
mod commands;
mod flare_model;
mod flare_table;
mod flares;
mod questions;
mod screens;
#[path = "../support/mod.rs"]
mod support;

use support::Home;
use tacit::data::{ReadOptions, Source, Table};

/// The CSV that a command prints.
fn csv(home: &Home, arguments: &str) -> Table {
    let printed = home.run(&format!("{arguments} --format csv"));
    let options = ReadOptions { header: Some(true), ..ReadOptions::default() };
    Table::read(&Source::new("printed", printed.into_bytes()), &options).expect("CSV")
}

fn numbers(table: &Table, column: &str) -> Vec<f64> {
    table.require(column).and_then(|column| column.numbers()).expect(column)
}

fn words<'a>(table: &'a Table, column: &str) -> Vec<&'a str> {
    table.require(column).expect(column).cells().collect()
}

/// Writes `loans.csv` and trains on it. A loan is late just when it is a big one in the south,
/// whatever its colour. Returns the model's whole path.
fn loans(home: &Home) -> String {
    let row = |n: usize| {
        let (place, size, colour) =
            (["north", "south", "east"][n % 3], n * 37 % 100, ["red", "blue"][n / 7 % 2]);
        format!(
            "{place},{size},{colour},{}\n",
            if place == "south" && size >= 40 { "yes" } else { "no" }
        )
    };
    home.write(
        "loans.csv",
        format!("place,size,colour,late\n{}", (0..600).map(row).collect::<String>()),
    );
    home.run("train loans.csv --target late -o loans.json");
    home.path("loans.json").display().to_string()
}
