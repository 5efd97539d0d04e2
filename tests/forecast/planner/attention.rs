//! Breaks, stale series and the order of the attention list.

use serde_json::Value;

use super::{home, stores};
use crate::{column, day, is_near, noise};

#[test]
fn a_break_is_found_in_noisy_sales_and_noise_alone_has_none() {
    let mut noise = noise(7);
    let mut row = |at: usize| {
        let lift = if at % 100 < 92 { 1.0 } else { *[4.0, 0.2].get(at / 100).unwrap_or(&1.0) };
        format!(
            "s{},{},{:.0}\n",
            at / 100,
            day(7 * (at % 100)),
            300.0 * lift * (0.35 * noise()).exp()
        )
    };
    let home = home(format!("item,week,sales\n{}", String::from_iter((0..2000).map(&mut row))));
    let json: Value =
        serde_json::from_str(&home.run("forecast s.csv --horizon 1 --format json")).unwrap();
    let flagged = json["series"].as_array().unwrap().iter().filter(|it| !it["attention"].is_null());
    let mut names = Vec::from_iter(flagged.map(|it| it["unique_id"].as_str().unwrap()));
    names.sort_unstable();
    assert_eq!(names, ["s0", "s1"]);
}

#[test]
fn the_attention_list_names_breaks_and_stale_series_with_the_worst_first() {
    let lift = |store: &str, item: &str, at: usize| match (store, item) {
        ("North", "jam") if at >= 80 => f64::NAN,
        ("South", "tea") if at >= 84 => 3.0,
        ("South", "jam") if at >= 83 => 0.0,
        _ => 1.0,
    };
    let home = home(stores(90, lift));
    let json: Value =
        serde_json::from_str(&home.run("forecast s.csv --horizon 7 --backtest 1 --format json"))
            .unwrap();
    let listed = Vec::from_iter(
        json["series"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["unique_id"], it["attention"])),
    );
    assert!(listed[0].starts_with("\"South / tea\" \"had a break, Mon 27 Mar 2023"), "{listed:?}");
    assert_eq!(listed[1], "\"South / jam\" \"has been 0 since Sun 26 Mar 2023\"");
    assert!(
        listed.contains(&"\"North / jam\" \"is stale: no value since Wed 22 Mar 2023\"".into())
    );
    assert!(listed.contains(&"\"North / tea\" null".into()));
    let errors = column(&home.run("forecast s.csv --horizon 7 --backtest 1"), "mae");
    assert!(is_near(json["series"][0]["scores"]["mae"].as_f64().unwrap(), errors[14], 1e-6));
}
