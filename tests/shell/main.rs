//! What all benches and commands share: the terminal, the keys, the settings and the layers.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod commands;
mod dialogs;
mod docs;
mod imports;
mod jobs;
mod layers;
mod preview;
mod random;
mod reports;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod writing;

/// A table as a person might keep it. Rain follows from humidity, and nothing else matters.
fn weather(rows: usize) -> String {
    let row = |day: usize| {
        let (humidity, sky) = (30 + day * 37 % 67, ["clear", "hazy", "grey"][day * 7 % 3]);
        let wind = if day % 10 == 3 { "NA".into() } else { format!("{},5", day * 13 % 20) };
        let rain = if humidity > 70 { "Yes" } else { "no" };
        format!("d{day};{humidity} %;{wind};{sky};{rain}\n")
    };
    format!(
        "Station log\n\nday;humidity;wind;sky;rain\n{}",
        (1..=rows).map(row).collect::<String>()
    )
}
