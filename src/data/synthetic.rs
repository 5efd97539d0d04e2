//! The teaching tables. Each is made afresh from one seed, so it is the same every time.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::StandardNormal;

/// Exclusive or: the smallest problem that needs a hidden layer.
pub fn xor() -> String {
    "x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n".into()
}

/// A disc of one class inside a ring of the other.
pub fn circle() -> String {
    table("x1,x2,y", 200, |row, random| {
        let is_inside = row % 2 == 0;
        let radii = if is_inside { 0.0..0.45f64.powi(2) } else { 0.65f64.powi(2)..1.0 };
        point(random.random_range(radii).sqrt(), random.random_range(0.0..TAU), is_inside)
    })
}

/// Two arms that wind round each other for a turn and a quarter.
pub fn spiral() -> String {
    table("x1,x2,y", 240, |row, random| {
        let (is_first, along) = (row % 2 == 0, random.random_range(0.04..1.0f64).sqrt());
        let angle = TAU * (1.25 * along + if is_first { 0.0 } else { 0.5 });
        point(along + 0.02 * random.sample::<f64, _>(StandardNormal), angle, is_first)
    })
}

/// One period of a sine, with noise, in few enough rows for a large network to overfit.
pub fn sine() -> String {
    table("x,y", 40, |_, random| {
        let (x, noise) = (random.random_range(0.0..TAU), random.sample::<f64, _>(StandardNormal));
        format!("{x:.3},{:.3}", x.sin() + 0.15 * noise)
    })
}

/// Three years of loans. It has an id, a date, amounts with signs, gaps, an input that says nothing,
/// and one that is known only after the outcome.
pub fn loans() -> String {
    let header =
        "loan_id,opened,region,purpose,income,amount,credit_score,years_in_job,reminders,default";
    table(header, 4000, |row, random| {
        let [a, b, c] = [(); 3].map(|()| random.sample::<f64, _>(StandardNormal));
        let (income, amount) = (52_000.0 * (0.4 * a).exp(), 12_000.0 * (0.2 * a + 0.45 * b).exp());
        let (score, years) = ((680.0 + 55.0 * c).min(850.0), random.random_range(0..=12));
        let region = ["north", "south", "east", "west"][random.random_range(0..4)];
        let (purpose, risk) = [("car", -0.4), ("home", 0.0), ("business", 0.8)][row % 3];
        let log_odds = risk - 3.4 + 5.0 * amount / income + 0.03 * (680.0 - score).max(-30.0)
            - 0.09 * f64::from(years);
        let is_default = random.random_bool(1.0 / (1.0 + (-log_odds).exp()));
        let reminders = random.random_range(if is_default { 3..9 } else { 0..3 });
        let income = if random.random_bool(0.04) {
            String::new()
        } else {
            format!("${:.0}00", income / 100.0)
        };
        let opened =
            jiff::civil::date(2021, 1, 1) + jiff::Span::new().days(row as i64 * 1095 / 4000);
        let (hundreds, default) = (amount / 100.0, if is_default { "yes" } else { "no" });
        format!(
            "L{:04},{opened},{region},{purpose},{income},${hundreds:.0}00,{score:.0},{years},{reminders},{default}",
            row + 1
        )
    })
}

/// Three years of weekly sales of three drinks in two stores, and the prices planned for four more
/// weeks. Sales go as the price to the power of -2, and the north store lost 40% of its cocoa sales
/// eight weeks before the end.
pub fn sales() -> String {
    const WEEKS: usize = 156;
    // Each drink's usual sales and price, and how much more it sells in midwinter.
    let drinks =
        [("tea", 400.0, 3.0, 0.15), ("cocoa", 150.0, 4.0, 0.4), ("juice", 600.0, 2.0, -0.2)];
    table("week,store,product,units,price", 6 * (WEEKS + 4), |row, random| {
        let (week, (store, size)) = (row / 6, [("north", 1.0), ("south", 0.6)][row / 3 % 2]);
        let (product, usual, price, winter) = drinks[row % 3];
        let cut = if random.random_bool(0.2) { [0.9, 0.8, 0.7][week % 3] } else { 1.0f64 };
        let monday = jiff::civil::date(2022, 1, 3) + jiff::Span::new().weeks(week as i64);
        let season = 1.0 + winter * (TAU * f64::from(monday.day_of_year()) / 365.0).cos();
        let is_lost = (store, product) == ("north", "cocoa") && week >= WEEKS - 8;
        let noise = (0.07 * random.sample::<f64, _>(StandardNormal)).exp();
        let units = usual * size * season * cut.powi(-2) * noise * if is_lost { 0.6 } else { 1.0 };
        let units = if week < WEEKS { format!("{units:.0}") } else { String::new() };
        format!("{monday},{store},{product},{units},{:.2}", price * cut)
    })
}

fn point(radius: f64, angle: f64, class: bool) -> String {
    format!("{:.3},{:.3},{}", radius * angle.cos(), radius * angle.sin(), u8::from(class))
}

fn table(
    header: &str,
    rows: usize,
    row: impl Fn(usize, &mut Xoshiro256PlusPlus) -> String,
) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..rows).fold(format!("{header}\n"), |text, at| text + &row(at, &mut random) + "\n")
}
