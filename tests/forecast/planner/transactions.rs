//! Rows added up to periods, and periods that are not whole.

use super::{flat, home};
use crate::{WEEK, column, day, is_near, noise, rows};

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
fn weeks_are_not_added_up_to_months() {
    let home = home(flat(60, 7));
    assert!(home.fails(1, "forecast s.csv --every month").contains("whole months"));
    assert_eq!(
        column(&home.run("forecast s.csv --every month --duplicates mean"), "forecast")[0],
        100.0
    );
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
