//! Kinds of series that a forecaster can get absurdly wrong. Each is made up here.

use jiff::civil::Date;
use tacit::data::series::{Cadence, Series, SeriesSet};
use tacit::forecast::{Model, Params};

use crate::{WEEK, ahead, dated, day, is_near, noise, values};

const MONTHLY: Cadence = Cadence::Months(1);

fn alone(series: Series, horizon: usize) -> Model {
    ahead(horizon).fit(SeriesSet::new("", vec![series])).unwrap()
}

/// Checks the forecast of a noisy series against the series without its noise.
fn follows(cadence: Cadence, steps: (usize, usize), share: f64, truth: impl Fn(usize) -> f64) {
    let mut noise = noise(1);
    let history = (0..steps.0).map(|at| truth(at) * (1.0 + 0.04 * noise()));
    for step in alone(dated("", cadence, history), steps.1).predict(0) {
        assert!(is_near(step.value, truth(step.step), share), "{} for {step:?}", truth(step.step));
    }
}

fn on_days(is_special: impl Fn(Date) -> bool, value: f64) -> impl Fn(usize) -> f64 {
    move |at| if is_special(day(at)) { value } else { 100.0 }
}

#[test]
fn what_is_always_closed_stays_at_zero_and_the_rest_stays_open() {
    follows(Cadence::DAILY, (900, 28), 0.06, |at| if at % 7 < 5 { 200.0 } else { 0.0 });
    let is_open = |at: usize| at / 24 % 7 < 5 && (8..18).contains(&(at % 24));
    follows(Cadence::HOURLY, (1100, 168), 0.08, |at| if is_open(at) { 50.0 } else { 0.0 });
}

#[test]
fn a_step_in_the_level_lasts() {
    follows(Cadence::DAILY, (300, 14), 0.15, |at| WEEK[at % 7] * if at < 289 { 1.0 } else { 0.4 });
    let jump = [3.0, 4.0, 3.0, 2.0, 4.0, 3.0, 3.0, 150.0, 151.0, 149.0, 150.0, 151.0];
    for step in alone(Series::undated("", jump.into()), 6).predict(0) {
        assert!(is_near(step.value, 150.0, 0.06) && step.interval_95().1 < 800.0, "{step:?}");
    }
}

#[test]
fn one_bad_season_does_not_come_back() {
    let usual = |at: usize| 1000.0 + 250.0 * (at as f64 * std::f64::consts::TAU / 12.0).sin();
    follows(MONTHLY, (48, 12), 0.2, |at| {
        usual(at) * if (39..42).contains(&at) { 0.06 } else { 1.0 }
    });
}

#[test]
fn a_collapse_and_recovery_leaves_intervals_of_the_historys_size() {
    let mut noise = noise(2);
    let level = |at: usize| {
        if at < 90 { 1.0 } else { (0.01 + (at as f64 - 112.0).max(0.0) / 10.0).min(1.0) }
    };
    let model =
        alone(dated("", MONTHLY, (0..120).map(|at| 5e5 * level(at) * (1.0 + 0.03 * noise()))), 24);
    assert!(model.predict(0).iter().all(|step| step.interval_95().1 < 2.5e6));
}

#[test]
fn a_lone_series_learns_its_days_of_the_month_and_of_the_year() {
    follows(Cadence::DAILY, (760, 70), 0.1, on_days(|day| day.day() == 25, 300.0));
    follows(Cadence::DAILY, (400, 70), 0.1, on_days(|day| day == day.last_of_month(), 300.0));
    follows(
        Cadence::DAILY,
        (1130, 20),
        0.1,
        on_days(|day| (day.month(), day.day()) == (2, 14), 500.0),
    );
    let is_thanksgiving = |day: Date| {
        day.month() == 11
            && day.nth_weekday_of_month(4, jiff::civil::Weekday::Thursday).unwrap() == day
    };
    follows(Cadence::DAILY, (1410, 20), 0.12, on_days(is_thanksgiving, 40.0));
}

#[test]
fn day_week_and_year_are_followed_at_once() {
    let wave =
        |at: usize, period: f64| 1.0 + 0.4 * (at as f64 * std::f64::consts::TAU / period).sin();
    follows(Cadence::DAILY, (1200, 365), 0.1, |at| WEEK[at % 7] * wave(at, 365.25));
    follows(Cadence::HOURLY, (20_000, 2000), 0.13, |at| {
        wave(at, 24.0) * WEEK[at / 24 % 7] * wave(at, 8766.0)
    });
}

#[test]
fn the_interval_holds_zero_if_one_value_in_five_is() {
    let mut noise = noise(3);
    let history = (0..250).map(|_| if noise() > 0.84 { 0.0 } else { 60.0 + 3.0 * noise() });
    for step in alone(Series::undated("", history.collect()), 6).predict(0) {
        assert!(is_near(step.value, 60.0, 0.08) && step.interval_95().0 == 0.0, "{step:?}");
    }
}

#[test]
fn an_incomplete_last_month_is_named_and_lowers_nothing() {
    let mut noise = noise(4);
    let whole: Vec<f64> =
        (0..60).map(|at| (900.0 + 5.0 * f64::from(at)) * (1.0 + 0.02 * noise())).collect();
    let cut = dated("", MONTHLY, whole[..59].iter().copied().chain([0.3 * whole[59]]));
    let (cut, whole) = (alone(cut, 12), alone(dated("", MONTHLY, whole), 12));
    assert!(cut.notices()[0].message.contains("2027-12") && whole.notices().is_empty());
    assert!(is_near(values(&cut, 0).iter().sum(), values(&whole, 0).iter().sum(), 0.02));
}

#[test]
fn bounds_hold_for_every_quantile() {
    let rising = SeriesSet::new("", vec![Series::undated("", (0..30).map(f64::from).collect())]);
    let model = Params { min: Some(29.5), max: Some(33.0), ..ahead(12) }.fit(rising).unwrap();
    assert!(
        model.predict(0).iter().all(|it| it.quantile(1e-4) >= 29.5 && it.quantile(0.9999) <= 33.0)
    );
    assert!(model.predict(0)[11].value > 32.0);
}
