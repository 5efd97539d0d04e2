//! `tacit forecast` without a terminal.

use serde_json::Value;

use crate::support::Home;
use crate::{WEEK, day, rows, sales};

fn shops() -> Home {
    let home = Home::new();
    home.write("sales.csv", sales(120, |_| 1.0));
    home
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn a_pipe_gets_a_row_for_each_step_of_each_series() {
    let out = shops().run("forecast sales.csv --horizon 7");
    assert!(out.starts_with("unique_id,ds,forecast,lo-80,hi-80,lo-95,hi-95,mean\n"));
    let rows = rows(&out);
    assert_eq!(rows.len(), 21);
    for (row, at) in rows.iter().zip(120..127) {
        assert_eq!(row[..2], ["market".into(), day(at).to_string()]);
        assert!((number(&row[2]) / (10.0 * WEEK[at % 7]) - 1.0).abs() < 0.03, "{row:?}");
    }
}

#[test]
fn a_bare_column_has_its_period_found_and_its_steps_numbered() {
    let column = "10\n30\n20\n50\n15\n".repeat(8);
    let (out, _) = Home::new().expect(0, "forecast - --horizon 3", &column);
    let steps = rows(&out).into_iter().map(|row| (number(&row[1]), number(&row[2]).round()));
    assert_eq!(steps.collect::<Vec<_>>(), [(41.0, 10.0), (42.0, 30.0), (43.0, 20.0)]);
}

#[test]
fn the_hold_out_scores_agree_with_the_rows() {
    let home = shops();
    for method in ["default", "paper"] {
        let call = format!("forecast sales.csv --horizon 7 --holdout --method {method}");
        let rows = rows(&home.run(&call));
        assert!(
            home.read("sales.csv").ends_with(&format!("mall,{},{}\n", rows[20][1], rows[20][7]))
        );
        let mean = |of: fn([f64; 4]) -> f64| {
            rows.iter().map(|row| of([2, 3, 4, 7].map(|at| number(&row[at])))).sum::<f64>() / 21.0
        };
        let smape = mean(|[forecast, _, _, y]| 200.0 * (forecast - y).abs() / (forecast + y));
        let held = mean(|[_, low, high, y]| 100.0 * f64::from(low <= y && y <= high));
        let json: Value =
            serde_json::from_str(&home.run(&format!("{call} --format json"))).unwrap();
        let score = |name| json["holdout"]["neurosolver"][name].as_f64().unwrap();
        assert!(
            (score("smape") - smape).abs() < 1e-4 && (score("coverage_80") - held).abs() < 1e-4
        );
        let last = json["forecasts"][20]["forecast"].as_f64().unwrap();
        assert!((last / number(&rows[20][2]) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn back_tests_are_reported_beside_the_naive_forecasts() {
    let home = shops();
    let text =
        home.run("forecast sales.csv --horizon 7 --backtest 3 --format text --report r.html");
    for words in ["3 back-tests", "seasonal naive", "MASE", "in 80%"] {
        assert!(text.contains(words) && home.read("r.html").contains(words), "{words}: {text}");
    }
    assert!(home.read("r.html").contains("<svg"));
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    // The seed chooses the examples to adapt on, which takes many series that are alike.
    let (home, mut noise) = (Home::new(), crate::noise(1));
    let row = |at: usize| {
        Vec::from_iter(
            (0..40)
                .map(|_| format!("{:.2}", 99.0 + noise() - (at % 2) as f64 * noise().abs() * 9.0)),
        )
        .join(",")
            + "\n"
    };
    home.write(
        "sales.csv",
        Vec::from_iter((0..40).map(|at| format!("shop {at}x"))).join(",")
            + "\n"
            + &String::from_iter((0..60).map(row)),
    );
    let run = |options: &str, threads: &str| {
        let mut command = home.command(&format!("forecast sales.csv {options}"));
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert_eq!(run("", "1"), run("", "3"));
    assert_ne!(run("", "1"), run("--seed 9", "1"));
}

#[test]
fn an_event_lifts_its_day_as_it_did_before() {
    let (home, promotions) = (Home::new(), [17, 44, 68, 93, 122]);
    home.write("sales.csv", sales(120, |at| if promotions.contains(&at) { 2.0 } else { 1.0 }));
    let dates = promotions.map(|at| format!("{},Promotion\n", day(at))).concat();
    home.write("events.csv", format!("date,name\n{dates}{},Eclipse\n", day(124)));
    let (out, notices) = home.expect(0, "forecast sales.csv --horizon 7 --events events.csv", "");
    for (row, at) in rows(&out).iter().zip(120..127) {
        let lift = number(&row[2]) / (10.0 * WEEK[at % 7]);
        assert!((lift - if at == 122 { 2.0 } else { 1.0 }).abs() < 0.1, "{row:?}");
    }
    assert!(notices.contains("no effect of Eclipse,"), "{notices}");
}

#[test]
fn a_bad_series_is_named_and_the_rest_are_forecast() {
    let home = shops();
    home.write("sales.csv", home.read("sales.csv") + "kiosk,2023-01-05,1\n");
    let (out, notices) = home.expect(0, "forecast sales.csv --horizon 1", "");
    assert_eq!(rows(&out).iter().map(|row| &row[0]).collect::<Vec<_>>(), ["market", "mall"]);
    assert!(notices.contains("\"kiosk\"") && notices.contains("duplicate rows for 2023-01-05"));
    assert_eq!(rows(&home.run("forecast sales.csv --horizon 1 --duplicates sum")).len(), 3);
}

#[test]
fn a_list_of_sales_is_added_up_by_day() {
    let home = Home::new();
    let receipts = |at| format!("{0};Tea;2;3,50\n{0};Tea;1;3,50\n", day(at).strftime("%d.%m.%Y"));
    home.write(
        "till.csv",
        format!("Date;Product;Qty;Price\n{}", (0..30).map(receipts).collect::<String>()),
    );
    assert!(home.fails(1, "forecast till.csv --value Qty").contains("--duplicates sum"));
    let row = rows(&home.run("forecast till.csv --duplicates sum --gaps zero")).remove(0);
    assert_eq!(row[..3], ["Tea", "2023-02-01", "3"]);
}

#[test]
fn names_stay_text() {
    let home = Home::new();
    home.write("odd.csv", "=1+1,<script>\u{1b}[2J\n-1,2\n-1,2\n-1,2\n");
    let out = home.run("forecast odd.csv --horizon 1 --format csv --report r.html");
    assert_eq!(rows(&out)[0][..3], ["'=1+1", "4", "-1"]);
    assert!(!home.read("r.html").contains("<script>"));
    assert!(!home.run("forecast odd.csv --format text").contains('\u{1b}'));
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let home = shops();
    for (status, options, cause) in [
        (2, "--horizon 0", "from 1 to 10000"),
        (2, "--horizon 99999999999", "from 1 to 10000"),
        (2, "--period 0", "the period is 0"),
        (2, "--backtest 101", "from 0 to 100"),
        (2, "--degree 2", "pass --method paper"),
        (2, "--method paper --degree 0", "degree is 0"),
        (2, "--method paper --events sales.csv", "no --events"),
        (2, "--report sales.csv", "already in use"),
        (1, "--horizon 120 --holdout", "leaves no series"),
        (1, "--value sold", "sold"),
    ] {
        let message = home.fails(status, &format!("forecast sales.csv {options}"));
        assert!(message.contains(cause), "{options}: {message}");
    }
    home.write("yearly.csv", "ds,y\n2021-01-01,1\n2022-01-01,2\n");
    assert!(home.fails(1, "forecast yearly.csv --horizon 9000").contains("past the year 9999"));
}
