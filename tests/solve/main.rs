//! The Solve bench and `tacit solve`, as a user meets them.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

mod accuracy;
mod bench;
mod command;
mod logs;
#[path = "../support/mod.rs"]
mod support;

/// Three orders, interleaved. Most are checked before they ship, but one went straight out.
const LOG: &str = "\
Order,Desk,Logged at
1,New order,2024-03-01 09:00
2,New order,2024-03-01 09:30
2,Shipped,2024-03-02 17:00
2,Checked,2024-03-01 11:00
1,Checked,2024-03-01 12:00
3,New order,2024-03-02 08:00
3,Shipped,2024-03-02 09:00
1,Shipped,2024-03-03 10:00
";

/// The cells of each row of some CSV, without the header.
fn rows(text: &str) -> Vec<Vec<String>> {
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    records.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}
