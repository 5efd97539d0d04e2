//! From a planner's export to an order: known inputs, holidays, transactions, totals and attention.

use serde_json::Value;

use crate::support::Home;
use crate::{WEEK, column, day, is_near, noise, rows};

/// Prices of 2, 3 and 4 in no simple order.
fn price(week: usize) -> f64 {
    (2 + week * week / 3 % 3) as f64
}

/// What sells at a price, whose elasticity is -2. A flyer adds half.
fn demand(week: usize) -> f64 {
    9000.0 / price(week).powi(2) * if week % 5 == 1 { 1.5 } else { 1.0 }
}

/// 100 weeks of sales, and 4 more with their prices and flyers alone.
pub fn priced() -> String {
    let mut noise = noise(1);
    let row = |week: usize| {
        let sold = (week < 100).then(|| format!("{:.0}", demand(week) * (1.0 + 0.03 * noise())));
        let flyer = if week % 5 == 1 { "yes" } else { "no" };
        format!("{},{},{},{flyer}\n", day(7 * week), sold.unwrap_or_default(), price(week))
    };
    format!("week,units,price,flyer\n{}", String::from_iter((0..104).map(row)))
}

/// Two stores' sales of two items. `lift` takes the store, the item and the day.
fn stores(days: usize, lift: impl Fn(&str, &str, usize) -> f64) -> String {
    let (mut noise, mut text) = (noise(2), String::from("store,item,date,sales\n"));
    for (store, item) in [("North", "tea"), ("North", "jam"), ("South", "tea"), ("South", "jam")] {
        for at in 0..days {
            let sold = WEEK[at % 7] * lift(store, item, at) * (1.0 + 0.03 * noise());
            text.extend(
                sold.is_finite().then(|| format!("{store},{item},{},{sold:.1}\n", day(at))),
            );
        }
    }
    text
}

fn home(text: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    home.write("s.csv", text);
    home
}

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
fn transactions_are_added_up_and_an_incomplete_period_is_left_out() {
    let mut noise = noise(3);
    let mut time = || 780.0 + (120.0 * noise()).clamp(-240.0, 240.0);
    let mut sale = |at: usize| {
        Some(time() as usize)
            .map(|minute| format!("{} {:02}:{:02},2\n", day(at), minute / 60, minute % 60))
    };
    let home = home(format!(
        "time,quantity\n{}",
        String::from_iter((0..73 * 12).filter_map(|at| sale(at / 12)))
    ));
    assert_eq!(rows(&home.run("forecast s.csv"))[0][1..3], [day(73).to_string(), "24".into()]);
    let (out, notices) = home.expect(0, "forecast s.csv --every week", "");
    assert_eq!(rows(&out)[0][1..3], [day(70).to_string(), "168".into()]);
    assert!(notices.contains(&format!("the last week, from {}", day(70))), "{notices}");
    assert_eq!(rows(&home.run("forecast s.csv --every month"))[0][1], "2023-03-01");
}

/// So many rows of 100, so many days apart.
fn flat(count: usize, days: usize) -> String {
    format!("ds,y\n{}", String::from_iter((0..count).map(|at| format!("{},100\n", day(days * at)))))
}

#[test]
fn a_period_is_whole_only_with_every_day_that_usually_has_a_row() {
    for days in 70..77 {
        let (out, notices) = home(flat(days, 1)).expect(0, "forecast s.csv --every week", "");
        assert_eq!(rows(&out)[0][1..3], [day(70).to_string(), "700".into()]);
        assert_eq!(notices.contains("the last week"), days > 70, "{notices}");
    }
    // The rows end on 30 and on 31 May.
    for (days, next) in [(149, "2023-05-01"), (150, "2023-06-01")] {
        assert_eq!(rows(&home(flat(days, 1)).run("forecast s.csv --every month"))[0][1], next);
    }
    let weekdays = (0..75).filter(|at| at % 7 < 5).map(|at| format!("{},100\n", day(at)));
    let out =
        home(format!("ds,y\n{}", String::from_iter(weekdays))).run("forecast s.csv --every week");
    assert_eq!(rows(&out)[0][1..3], [day(77).to_string(), "500".into()]);
}

#[test]
fn days_missing_from_daily_totals_are_not_added_up_as_zeros() {
    // One Saturday has no row, one Tuesday is blank, and a whole week is missing.
    let row = |at: usize| match at {
        134 => format!("{},\n", day(at)),
        131 | 119..126 => String::new(),
        _ => format!("{},{}\n", day(at), WEEK[at % 7]),
    };
    let home = home(format!("ds,y\n{}", String::from_iter((0..140).map(row))));
    let (out, notices) = home.expect(0, "forecast s.csv --every week --holdout --horizon 3", "");
    let (week, hidden) = (WEEK.iter().sum::<f64>(), rows(&out));
    let actual = out.lines().next().unwrap().split(',').position(|it| it == "y").unwrap();
    assert_eq!(hidden[0][actual], "");
    assert!(
        hidden[1..].iter().all(|row| is_near(row[actual].parse().unwrap(), week, 1e-9)),
        "{out}"
    );
    assert!(notices.contains(&format!("9 usual times, from {}", day(119))), "{notices}");
    let out = home.run("forecast s.csv --every week --holdout --horizon 3 --gaps zero");
    assert_eq!(column(&out, "y"), [0.0, week - WEEK[5], week - WEEK[1]]);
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
fn a_total_does_not_depend_on_how_many_follow_it() {
    let mut noise = noise(5);
    let mut row = |at: usize| {
        format!("s{},{},{:.0}\n", at / 60, day(7 * (at % 60)), 100.0 * (0.3 * noise()).exp())
    };
    let home = home(format!("item,week,sales\n{}", String::from_iter((0..25 * 60).map(&mut row))));
    let first = |horizon: usize| {
        let out = home
            .run(&format!("forecast s.csv --total-over 2 --quantiles 0.98 --horizon {horizon}"));
        out.lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(first(2), first(4));
}

#[test]
fn returns_do_not_make_demand_negative_but_a_frost_is_still_below_zero() {
    let mut noise = noise(6);
    let rows = String::from_iter((0..90).map(|at| {
        format!(
            "{},{:.0}\n",
            day(at),
            if at % 30 == 9 { -40.0 } else { (5.0 + 5.0 * noise()).max(0.0) }
        )
    }));
    let (out, notices) = home(format!("date,Net Sales\n{rows}")).expect(0, "forecast s.csv", "");
    assert!(column(&out, "lo-95").iter().all(|&low| low >= 0.0) && notices.contains("returns"));
    let out = home(format!("date,temperature\n{rows}")).run("forecast s.csv");
    assert!(column(&out, "lo-95").iter().any(|&low| low < 0.0));
}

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
fn a_till_roll_with_only_prices_is_asked_about_and_its_rows_can_be_counted() {
    let sale = |at: usize| format!("{},tea,{}\n", day(at / 3), 2 + at % 3);
    let home = home(format!("date,item,price\n{}", String::from_iter((0..3 * 70).map(sale))));
    let question = home.fails(1, "forecast s.csv --every week");
    assert!(question.contains("--value count") && question.contains("--value price"), "{question}");
    let first = |value| {
        column(&home.run(&format!("forecast s.csv --every week --value {value}")), "forecast")[0]
    };
    assert_eq!(["count", "price"].map(first), [21.0, 63.0]);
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
fn weeks_are_not_added_up_to_months() {
    let home = home(flat(60, 7));
    assert!(home.fails(1, "forecast s.csv --every month").contains("whole months"));
    assert_eq!(
        column(&home.run("forecast s.csv --every month --duplicates mean"), "forecast")[0],
        100.0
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
fn a_holiday_that_the_history_has_not_seen_is_not_listed() {
    let out = home(stores(170, |_, _, _| 1.0)).run("forecast s.csv --holidays US --format json");
    assert!(out.contains("Memorial Day") && !out.contains("\"Independence Day"), "{out}");
}

#[test]
fn a_part_filled_last_value_is_found_before_future_rows() {
    let mut noise = noise(6);
    let row = |week: usize| {
        let sold = if week == 39 { 150.0 } else { 1000.0 + 20.0 * noise() };
        let sold = if week < 40 { format!("{sold:.0}") } else { String::new() };
        format!("{},{sold},{}\n", day(7 * week), 2 + week % 3)
    };
    let home = home(format!("week,units,price\n{}", String::from_iter((0..42).map(row))));
    let (out, notices) = home.expect(0, "forecast s.csv --known price", "");
    assert!(notices.contains("looks incomplete"), "{notices}");
    assert!(is_near(column(&out, "forecast")[0], 1000.0, 0.05), "{out}");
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
fn totals_are_short_and_say_what_was_scored() {
    let home = home(stores(70, |_, _, _| 1.0));
    let (out, notices) = home.expect(0, "forecast s.csv --total-over 7 --horizon 7 --holdout", "");
    assert!(
        notices.contains("single steps") && notices.contains("Of 4 hidden totals"),
        "{notices}"
    );
    assert!(rows(&out).iter().all(|row| row[2..].iter().all(|cell| cell.len() <= 11)), "{out}");
}

#[test]
fn a_flag_is_advised_without_a_value() {
    let text = String::from_iter(priced().lines().take(50).map(|line| format!("{line}\n")));
    let error = home(text).fails(1, "forecast s.csv --value units --known price");
    assert!(error.contains("--holdout to test"), "{error}");
}

#[test]
fn a_percentage_stays_within_100() {
    let text = String::from_iter((0..40).map(|at| format!("{},{}%\n", day(7 * at), 18 + 2 * at)));
    let high = column(&home(format!("ds,y\n{text}")).run("forecast s.csv --horizon 20"), "hi-95");
    assert_eq!(high.into_iter().fold(0.0, f64::max), 100.0);
}

#[test]
fn totals_add_up_the_means_and_keep_their_ids() {
    // One series stops early, and still counts in every total.
    let home =
        home(stores(
            70,
            |store, item, at| {
                if (store, item) == ("South", "jam") && at > 66 { f64::NAN } else { 1.0 }
            },
        ));
    let out = home
        .run("forecast s.csv --horizon 14 --total-over 7 --total-by store --quantiles 0.9,0.98");
    assert!(
        out.starts_with("unique_id,ds,forecast,lo-80,hi-80,lo-95,hi-95,mean,q-0.9,q-0.98,store\n"),
        "{out}"
    );
    let names = Vec::from_iter(rows(&out).iter().map(|row| format!("{} {}", row[10], row[1])));
    assert_eq!(
        names,
        ["North 2023-03-13", "North 2023-03-20", "South 2023-03-13", "South 2023-03-20"]
    );
    assert!(column(&out, "mean").iter().all(|&mean| is_near(
        mean,
        2.0 * WEEK.iter().sum::<f64>(),
        0.03
    )));
    assert_eq!(column(&out, "q-0.9"), column(&out, "hi-80"));
    let steps = column(&home.run("forecast s.csv --horizon 14"), "mean");
    assert!(is_near(column(&out, "mean")[0], steps[..7].iter().chain(&steps[14..21]).sum(), 1e-6));
    let all =
        column(&home.run("forecast s.csv --horizon 14 --total-over 14 --total-by all"), "mean");
    assert!(all.len() == 1 && is_near(all[0], column(&out, "mean").iter().sum(), 1e-6));
    assert!(home.fails(1, "forecast s.csv --total-by shop").contains("store, item"));
    assert!(home.fails(2, "forecast s.csv --horizon 5 --total-over 7").contains("--horizon 7"));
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
