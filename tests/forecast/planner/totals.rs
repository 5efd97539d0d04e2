//! Totals over a lead time and over series.

use super::{home, stores};
use crate::{WEEK, column, day, is_near, noise, rows};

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
