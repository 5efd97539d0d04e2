//! Forecasts stay among the values that are possible.

use super::home;
use crate::{column, day, noise};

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
fn a_percentage_stays_within_100() {
    let text = String::from_iter((0..40).map(|at| format!("{},{}%\n", day(7 * at), 18 + 2 * at)));
    let high = column(&home(format!("ds,y\n{text}")).run("forecast s.csv --horizon 20"), "hi-95");
    assert_eq!(high.into_iter().fold(0.0, f64::max), 100.0);
}
