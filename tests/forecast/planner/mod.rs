//! From a planner's export to an order. This file makes the exports.

mod attention;
mod bounds;
mod calendar;
mod inputs;
mod totals;
mod transactions;

use crate::support::Home;
use crate::{WEEK, day, noise};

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

/// So many rows of 100, so many days apart.
fn flat(count: usize, days: usize) -> String {
    format!("ds,y\n{}", String::from_iter((0..count).map(|at| format!("{},100\n", day(days * at)))))
}
