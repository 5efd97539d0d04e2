//! Opening hours, holidays and events.

use super::{home, stores};
use crate::{WEEK, column, day, is_near, noise, rows};

#[test]
fn hours_and_days_that_never_occur_are_not_forecast() {
    let is_open = |at: &usize| {
        at / 24 % 7 < 6 && (9..if at / 24 % 7 == 5 { 13 } else { 18 }).contains(&(at % 24))
    };
    let row = |at: usize| format!("{} {:02}:00:00,{}\n", day(at / 24), at % 24, 10 * (at % 24));
    let home = home(format!("ds,y\n{}", String::from_iter((0..24 * 32).filter(is_open).map(row))));
    let (out, notices) = home.expect(0, "forecast s.csv --horizon 20", "");
    let forecast = rows(&out)
        .into_iter()
        .map(|row| format!("{},{:.0}\n", row[1], row[2].parse::<f64>().unwrap()));
    assert_eq!(
        Vec::from_iter(forecast),
        Vec::from_iter((24 * 32..).filter(is_open).take(20).map(row))
    );
    assert!(notices.contains("closed") && !notices.contains("no row."), "{notices}");
    assert_eq!(column(&home.run("forecast s.csv --horizon 20 --holdout"), "y").len(), 20);
}

#[test]
fn a_countrys_holidays_are_learned_together() {
    // England's bank holidays from 2 January 2023. The last is one that the history has not had.
    let holidays = [0, 95, 98, 119, 126, 147, 238];
    let home = home(stores(235, |_, _, at| if holidays.contains(&at) { 0.3 } else { 1.0 }));
    let monday = |options: &str| {
        column(&home.run(&format!("forecast s.csv --horizon 7 {options}")), "forecast")[3]
    };
    assert!(
        is_near(monday("--holidays gb-eng"), 30.0, 0.2)
            && is_near(monday("--holidays GB-SCT"), 100.0, 0.1)
    );
    assert!(home.fails(2, "forecast s.csv --holidays GB-XX").contains("GB-WLS"));
}

#[test]
fn events_match_on_every_id_column_and_reach_through_their_windows() {
    let fairs = [20, 45, 67, 93];
    let lift = |store: &str, item: &str, at: usize| match (store, item) {
        ("South", "tea") if fairs.contains(&at) => 2.0,
        ("South", "tea") if fairs.contains(&(at + 1)) => 0.5,
        ("North", _) if fairs.contains(&(at + 2)) => 1.5,
        _ => 1.0,
    };
    let home = home(stores(90, lift));
    let events = fairs
        .map(|at| format!("{},Fair,tea,South,-1,0\n{},Flyer,,North,0,0\n", day(at), day(at - 2)));
    home.write(
        "e.csv",
        format!("ds,holiday,item,store,lower_window,upper_window\n{}", events.concat()),
    );
    for (row, at) in
        rows(&home.run("forecast s.csv --horizon 7 --events e.csv")).iter().zip((90..97).cycle())
    {
        assert!(
            is_near(row[2].parse().unwrap(), WEEK[at % 7] * lift(&row[8], &row[9], at), 0.08),
            "{row:?}"
        );
    }
}

#[test]
fn the_week_of_new_year_stays_shut_after_two_noisy_years() {
    // Weeks 2, 54 and 106 from this one hold 1 January.
    let (mut noise, first) = (noise(8), jiff::civil::date(2009, 12, 14));
    let mut row = |at: usize| {
        let sold = if at % 52 == 2 { 0.0 } else { 200.0 * (0.5 * noise()).exp() };
        format!("s{},{},{sold:.0}\n", at / 104, first + jiff::Span::new().weeks(at as i64 % 104))
    };
    let home = home(format!("item,week,sales\n{}", String::from_iter((0..6 * 104).map(&mut row))));
    let means = column(&home.run("forecast s.csv --horizon 3"), "mean");
    assert!(means.chunks(3).all(|weeks| weeks[0] > 120.0 && weeks[2] < 20.0), "{means:?}");
}

#[test]
fn a_holiday_that_the_history_has_not_seen_is_not_listed() {
    let out = home(stores(170, |_, _, _| 1.0)).run("forecast s.csv --holidays US --format json");
    assert!(out.contains("Memorial Day") && !out.contains("\"Independence Day"), "{out}");
}
