//! Fitting and forecasting with intervals: `tacit forecast`, from a file to CSV, against
//! statsforecast's models alone, on series that are already in memory.

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::measure;
use crate::support::{Home, data};

/// The peer would take minutes over 10,000 series. It fits each alone, so a sample scales up.
const EVERY: usize = 50;

pub fn run() {
    let home = Home::new();
    let many = home.write("many.tsf", made_up(10_000, 120, "monthly", 12.0));
    let long = home.write("long.tsf", made_up(1, 100_000, "hourly", 24.0));
    let sampled = format!("10,000 series of 120 months (the peer timed on one in {EVERY})");
    for (work, file, horizon, every, peers) in [
        ("NN5, with intervals", data("series/nn5.tsf"), 56, 1, &["AutoETS", "MSTL"][..]),
        (&sampled, many, 12, EVERY, &["AutoETS", "MSTL"]),
        ("One series of 100,000 hours", long, 48, 1, &["MSTL"]),
    ] {
        let call = format!("forecast {file} --horizon {horizon} --holdout --format csv");
        let mut command = home.command(&call);
        let tacit = measure::seconds(3, || measure::output(&mut command));
        for peer in peers {
            let arguments = [&file, *peer, &horizon.to_string(), &every.to_string()];
            let time = every as f64 * measure::python("forecast.py", &arguments);
            measure::row(work, tacit, &format!("statsforecast's {peer}"), time);
        }
    }
}

/// A `.tsf` file of seasonal series whose levels wander.
fn made_up(count: usize, length: usize, frequency: &str, period: f64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let line = |series: usize| {
        let (mut level, swing) = (rng.random_range(100.0..1000.0), rng.random_range(0.0..0.4));
        let value = |step: usize| {
            level *= rng.random_range(0.99..1.01);
            let season = 1.0 + swing * (TAU * step as f64 / period).sin();
            format!("{:.2}", level * season * rng.random_range(0.9..1.1))
        };
        let values: Vec<String> = (0..length).map(value).collect();
        format!("T{series}:2010-01-01 00-00-00:{}\n", values.join(","))
    };
    let lines: String = (0..count).map(line).collect();
    format!("@attribute name string\n@attribute start date\n@frequency {frequency}\n@data\n{lines}")
}
