//! Known inputs, their effects and what-ifs.

use serde_json::Value;

use super::{demand, home, price, priced};
use crate::{column, day, is_near, noise, rows};

#[test]
fn last_rows_without_an_outcome_are_forecast_from_their_inputs() {
    let home = home(priced());
    let out = home.run("forecast s.csv --value units");
    assert_eq!(out, home.run("forecast s.csv --known price,flyer"));
    assert_eq!(
        Vec::from_iter(rows(&out).iter().map(|row| row[1].clone())),
        [700, 707, 714, 721].map(|at| day(at).to_string())
    );
    for (value, week) in column(&out, "forecast").into_iter().zip(100..) {
        assert!(is_near(value, demand(week), 0.05), "{out}");
    }
    let json: Value =
        serde_json::from_str(&home.run("forecast s.csv --value units --format json")).unwrap();
    let effects = json["series"][0]["effects"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(effects.iter().map(|it| &it["cause"])).last().unwrap().as_str(),
        Some("flyer: yes")
    );
    for effect in effects {
        let ratio = effect["to"].as_f64().zip(effect["from"].as_f64()).map(|(to, from)| to / from);
        let right = if effect["cause"] == "price" { ratio.unwrap().powi(-2) } else { 1.5 };
        assert!(is_near(1.0 + effect["share"].as_f64().unwrap(), right, 0.05), "{effect}");
    }
}

#[test]
fn a_what_if_moves_the_steps_that_it_names() {
    let out =
        home(priced()).run("forecast s.csv --value units --what-if price@2024-12-09=2.5,flyer=no");
    let (changed, planned) = (column(&out, "forecast"), column(&out, "as-planned"));
    assert!(
        is_near(changed[1], 9000.0 / 6.25, 0.05) && is_near(planned[1], demand(101), 0.05),
        "{out}"
    );
    assert_eq!((changed[0], changed[3]), (planned[0], planned[3]));
}

#[test]
fn an_input_without_a_future_value_is_named_with_its_series_and_date() {
    let home = home(priced());
    let past = home.fails(1, "forecast s.csv --value units --horizon 5");
    assert!(
        past.contains("\"price\" has no value for \"units\" at 2024-12-30")
            && past.contains("--horizon 4"),
        "{past}"
    );
    home.write("s.csv", priced().replace(&format!("2024-12-16,,{},", price(102)), "2024-12-16,,,"));
    assert!(home.fails(1, "forecast s.csv --value units").contains("\"units\" at 2024-12-16"));
}

#[test]
fn columns_that_are_not_parallel_series_are_asked_about() {
    let table = |header: &str| {
        format!(
            "date,{header}\n{}",
            String::from_iter((0..30).map(|at| format!("{},{},3\n", day(at), 40 + at % 3)))
        )
    };
    assert!(home(table("boxes,unit price")).fails(1, "forecast s.csv").contains("--value"));
    assert_eq!(rows(&home(table("north,south")).run("forecast s.csv --horizon 1")).len(), 2);
}

#[test]
fn an_input_that_the_history_cannot_measure_is_named() {
    let row = |(at, line): (usize, &str)| match at {
        0 => format!("{line},display\n"),
        _ => format!("{line},{}\n", u8::from(at > 101)),
    };
    let home = home(String::from_iter(priced().lines().enumerate().map(row)));
    let (_, notices) = home.expect(0, "forecast s.csv --known price,flyer,display", "");
    assert!(notices.contains("no effect of display, so"), "{notices}");
}

#[test]
fn the_sales_example_gives_back_its_elasticity_and_its_one_break() {
    let home = home(String::new());
    let json: Value =
        serde_json::from_str(&home.run("forecast example:sales --format json")).unwrap();
    let flagged = json["series"].as_array().unwrap().iter().filter(|it| !it["attention"].is_null());
    let flagged =
        Vec::from_iter(flagged.map(|it| format!("{} {}", it["unique_id"], it["attention"])));
    assert_eq!(flagged.len(), 1, "{flagged:?}");
    assert!(
        flagged[0].starts_with("\"north / cocoa\" \"had a break, Mon 4 Nov 2024"),
        "{flagged:?}"
    );

    let total = |more: &str| {
        column(
            &home.run(&format!("forecast example:sales --total-over 4 --total-by all {more}")),
            "mean",
        )[0]
    };
    assert!(is_near(total("--what-if price=-10%") / total(""), 0.9f64.powi(-2), 0.02));
}

#[test]
fn one_odd_year_at_a_record_price_does_not_turn_a_what_if_round() {
    let (mut noise, mut text) = (noise(4), String::from("store,year,price,sales\n"));
    for store in 0..30 {
        let mut price = 0.0;
        for year in 0..30 {
            let is_odd = year == 29 && store % 5 == 0;
            price =
                (30.0 + 0.3 * f64::from(store)) * (0.06 * f64::from(year) + 0.05 * noise()).exp();
            price *= if is_odd { 1.2 } else { 1.0 };
            let odd = if is_odd && store % 10 == 0 {
                1.2
            } else if is_odd {
                0.83
            } else {
                1.0
            };
            let sold = 900.0 * price.powf(-0.5) * odd * (1.0 + 0.02 * noise());
            text += &format!("s{store},{},{price:.1},{sold:.1}\n", 1990 + year);
        }
        text += &format!("s{store},2020,{price:.1},\n");
    }
    let out = home(text).run("forecast s.csv --what-if price=+10%");
    for (changed, planned) in column(&out, "forecast").iter().zip(column(&out, "as-planned")) {
        assert!(is_near(changed / planned, 1.1_f64.powf(-0.5), 0.04), "{out}");
    }
}

#[test]
fn a_what_if_without_future_rows_is_compared_with_the_latest_values() {
    let history = String::from_iter(priced().lines().take(101).map(|line| format!("{line}\n")));
    let command = "forecast s.csv --known price,flyer --horizon 2 --what-if price=-10%,flyer=+0";
    let (out, notices) = home(history).expect(0, command, "");
    let lift = column(&out, "forecast")[0] / column(&out, "as-planned")[0];
    assert!(is_near(lift, 0.9_f64.powi(-2), 0.03) && notices.contains("price down 10%"), "{out}");
}

#[test]
fn a_change_of_nothing_keeps_the_latest_price() {
    let history = String::from_iter(priced().lines().take(101).map(|line| format!("{line}\n")));
    let out = home(history)
        .run("forecast s.csv --value units --known price --what-if price=+0 --horizon 2");
    assert!(
        column(&out, "forecast").iter().all(|&it| is_near(it, 9000.0 / price(99).powi(2), 0.15)),
        "{out}"
    );
}

#[test]
fn a_short_history_keeps_its_noise_whatever_effects_are_offered() {
    let mut noise = noise(5);
    let months = (1..=10).map(|at| format!("2023-{at:02}-01,{:.0}\n", 1000.0 + 50.0 * noise()));
    let home = home(format!("ds,y\n{}", String::from_iter(months)));
    let events = (1..=10).map(|at| format!("2023-{at:02}-05,fair {at}\n"));
    home.write("e.csv", format!("date,name\n{}", String::from_iter(events)));
    for effects in ["--holidays US", "--events e.csv"] {
        let out = home.run(&format!("forecast s.csv --horizon 1 {effects}"));
        assert!(column(&out, "hi-95")[0] - column(&out, "lo-95")[0] > 100.0, "{out}");
    }
}

#[test]
fn a_what_if_with_a_plus_adds_and_a_plain_number_sets() {
    let home = home(priced());
    let run = |value: &str| {
        home.expect(
            0,
            &format!("forecast s.csv --value units --what-if price@2024-12-09={value}"),
            "",
        )
    };
    let (added, set) = (run("+0.5"), run(&(price(101) + 0.5).to_string()));
    assert_eq!(added.0, set.0);
    assert!(added.1.contains("price up 0.5") && set.1.contains("price set to"), "{added:?}");
}

#[test]
fn a_flag_is_advised_without_a_value() {
    let text = String::from_iter(priced().lines().take(50).map(|line| format!("{line}\n")));
    let error = home(text).fails(1, "forecast s.csv --value units --known price");
    assert!(error.contains("--holdout to test"), "{error}");
}
