//! The forecasters, the Forecast bench and `tacit forecast`, as a user meets them.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod accuracy;
mod bench;
mod command;
mod kinds;
mod model;
mod planner;
#[path = "../support/mod.rs"]
mod support;

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use tacit::data::series::{Cadence, Series, SeriesSet, Timeline};
use tacit::forecast::{Model, Params};

/// A Monday.
const START: Date = date(2023, 1, 2);
const WEEK: [f64; 7] = [100.0, 105.0, 110.0, 120.0, 160.0, 200.0, 60.0];

/// A stream of standard normal numbers.
fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || rng.sample(StandardNormal)
}

fn day(index: usize) -> Date {
    START + (index as i64).days()
}

/// A long table of three shops' weekly pattern, times `lift` of each day. The kiosk is the noisiest.
fn sales(days: usize, lift: impl Fn(usize) -> f64) -> String {
    let (mut noise, mut text) = (noise(1), String::from("unique_id,ds,y\n"));
    for (shop, size, spread) in [("market", 10.0, 0.02), ("kiosk", 1.0, 0.2), ("mall", 5.0, 0.05)] {
        for at in 0..days {
            let sold = size * WEEK[at % 7] * lift(at) * (spread * noise()).exp();
            text += &format!("{shop},{},{sold:.0}\n", day(at));
        }
    }
    text
}

fn undated(values: impl IntoIterator<Item = Vec<f64>>) -> SeriesSet {
    let named = values.into_iter().zip(1..).map(|(it, at)| Series::undated(format!("T{at}"), it));
    SeriesSet::new("", named.collect())
}

fn dated(name: &str, cadence: Cadence, values: impl IntoIterator<Item = f64>) -> Series {
    Series::new(name, values.into_iter().collect(), Timeline::dated(START, cadence))
}

/// The default method so many steps ahead, with the command's seed.
fn ahead(horizon: usize) -> Params {
    Params { horizon: Some(horizon), seed: 1, ..Params::default() }
}

/// Its forecast of the last `horizon` steps.
fn held_out(set: SeriesSet, horizon: usize, period: Option<usize>) -> Model {
    Params { period, holdout: true, ..ahead(horizon) }.fit(set).unwrap()
}

fn values(model: &Model, series: usize) -> Vec<f64> {
    model.predict(series).iter().map(|step| step.value).collect()
}

/// The numbers in one column of some CSV.
fn column(text: &str, name: &str) -> Vec<f64> {
    let at = text.lines().next().unwrap().split(',').position(|it| it == name).unwrap();
    rows(text).iter().map(|row| row[at].parse().unwrap()).collect()
}

/// Whether a value is within a share of what it should be.
fn is_near(value: f64, right: f64, share: f64) -> bool {
    (value - right).abs() <= share * right.abs()
}

/// The cells of each row of some CSV, without the header.
fn rows(text: &str) -> Vec<Vec<String>> {
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    records.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}
