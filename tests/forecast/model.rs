//! What both forecasters promise, through the library.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tacit::Method;
use tacit::data::series::{Cadence, Events, Series, SeriesSet};
use tacit::data::{ReadOptions, Source};
use tacit::forecast::{Contender, Grouping, Params};

use crate::{WEEK, ahead, dated, day, held_out, is_near, noise, undated, values};

const GAP: f64 = f64::NAN;

fn both_methods(params: &Params) -> [Params; 2] {
    [Method::Default, Method::Paper].map(|method| Params { method, ..params.clone() })
}

fn daily(name: &str, values: impl Iterator<Item = f64>) -> Series {
    dated(name, Cadence::DAILY, values)
}

fn events(set: &SeriesSet, name: &str, days: &[usize]) -> Option<Arc<Events>> {
    let rows: String = days.iter().map(|&at| format!("{},{name}\n", day(at))).collect();
    let source = Source::new("events.csv", format!("date,name\n{rows}").into_bytes());
    Some(Events::read(&source, &ReadOptions::default(), set).unwrap().into())
}

/// Series of each form, with an event. They end on 17 December, so that holidays come next.
fn mixed() -> (SeriesSet, Params) {
    let (mut noise, days) = (noise(2), || 0..350);
    let series = vec![
        daily("growing", days().map(|at| WEEK[at % 7] * (0.002 * at as f64 + 0.1 * noise()).exp())),
        daily("signed", days().map(|at| WEEK[at % 7] - 120.0 + 10.0 * noise())),
        daily("rare", days().map(|_| (3.0 * noise() - 2.0).round().max(0.0))),
        daily("closed", days().map(|at| if at % 7 == 6 { 0.0 } else { 50.0 + noise() })),
    ];
    let set = SeriesSet::new("", series);
    let events = events(&set, "Fair", &[40, 150, 290, 353]);
    (set, Params { events, ..ahead(14) })
}

#[test]
fn the_parts_add_up_to_the_forecast() {
    let (set, params) = mixed();
    for params in both_methods(&params).into_iter().chain([Params { max: Some(150.0), ..params }]) {
        let model = params.fit(set.clone()).unwrap();
        for (series, step) in (0..4).flat_map(|series| (0..14).map(move |step| (series, step))) {
            let parts = model.explain(series, step);
            let sum: f64 = parts.iter().map(|part| part.1).sum();
            assert!((sum - model.predict(series)[step].value).abs() < 0.01, "{sum} {parts:?}");
        }
    }
}

#[test]
fn values_after_the_origin_change_no_forecast() {
    let (mut noise, (mut set, params)) = (noise(3), mixed());
    // Without a period of its own, this one has it looked for in the values.
    set.series.push(Series::undated("undated", set.series[0].values.clone()));
    let mut changed = set.clone();
    for series in &mut changed.series {
        series.values[336..].fill_with(|| 1e4 * noise());
    }
    for params in both_methods(&Params { holdout: true, ..params }) {
        let [before, after] = [&set, &changed].map(|set| params.fit(set.clone()).unwrap());
        (0..5).for_each(|series| assert_eq!(before.predict(series), after.predict(series)));
        assert_ne!(before.scores(Contender::Neurosolver), after.scores(Contender::Neurosolver));
    }
}

#[test]
fn back_tests_are_the_hold_outs_of_shorter_files() {
    let (mut set, params) = mixed();
    let both = Params { backtests: 2, ..params.clone() }.fit(set.clone()).unwrap();
    let held_out =
        |set: &SeriesSet| Params { holdout: true, ..params.clone() }.fit(set.clone()).unwrap();
    let latest = held_out(&set);
    set.series.iter_mut().for_each(|series| series.values.truncate(350 - 14));
    let earlier = held_out(&set);
    for contender in Contender::ALL {
        assert_eq!(both.scores(contender), latest.scores(contender).and(earlier.scores(contender)));
    }
}

#[test]
fn the_intervals_of_totals_allow_for_errors_that_go_together() {
    let coverage = |common: f64, own: f64, grouping: Grouping| {
        let held = (0..30).map(|seed| {
            let mut noise = noise(seed);
            let weather: Vec<f64> = (0..120).map(|_| common * noise()).collect();
            let shop = |_| weather.iter().map(|it| 100.0 + it + own * noise()).collect();
            let totals = held_out(undated((0..6).map(shop)), 4, Some(1)).totals(&grouping).unwrap();
            let pairs =
                Vec::from_iter(totals.iter().flat_map(|it| it.predictions.iter().zip(&it.actuals)));
            let is_held = |it: &&(&tacit::forecast::Prediction, &f64)| {
                (it.0.quantile(0.1)..it.0.quantile(0.9)).contains(it.1)
            };
            pairs.iter().filter(is_held).count() as f64 / pairs.len() as f64
        });
        held.sum::<f64>() / 30.0
    };
    let over_series = || Grouping { steps: 1, by: Some(Vec::new()) };
    // Taken as independent, the first would hold 40%. Taken as one, the others would hold 99%.
    for held in [
        coverage(10.0, 1.0, over_series()),
        coverage(0.0, 10.0, over_series()),
        coverage(0.0, 10.0, Grouping { steps: 4, by: None }),
    ] {
        assert!((0.7..0.92).contains(&held), "{held}");
    }
}

#[test]
fn means_stay_near_the_truth_where_medians_are_low() {
    let mut noise = noise(11);
    let set = undated((0..20).map(|_| (0..150).map(|_| 100.0 * noise().exp()).collect()));
    let model = Params { period: Some(1), ..ahead(5) }.fit(set).unwrap();
    let total =
        &model.totals(&Grouping { steps: 5, by: Some(Vec::new()) }).unwrap()[0].predictions[0];
    let steps = || (0..20).flat_map(|series| model.predict(series));
    assert!(is_near(total.mean, steps().map(|it| it.mean).sum(), 1e-12));
    // A log-normal's mean is exp(1/2) times its median.
    assert!(is_near(total.mean, 1e4 * 0.5f64.exp(), 0.15), "{total:?}");
    assert!(steps().map(|it| it.value).sum::<f64>() < 0.85 * total.mean);
}

#[test]
fn awkward_series_get_sensible_forecasts_alone_and_together() {
    let stopped = [[40.0, 44.0, 38.0, 41.0].repeat(6), vec![0.0; 18]].concat();
    let launched = [vec![0.0; 30], vec![20.0, 22.0, 19.0, 21.0, 20.0, 18.0]].concat();
    let spiked = [[10.0, 11.0].repeat(10), vec![1e6], [10.0, 11.0].repeat(5)].concat();
    let cases = [
        ("one value", vec![7.0], 6.8, 7.2),
        ("two values", vec![7.0, 9.0], 6.0, 14.0),
        ("constant", vec![5.0; 40], 5.0, 5.0),
        ("all zero", vec![0.0; 40], 0.0, 0.0),
        ("negative", [-20.0, -22.0, -19.0, -21.0].repeat(8), -23.0, -18.0),
        ("mostly gaps", vec![GAP, 3.0, GAP, GAP, 4.0, GAP, 3.5, GAP, GAP], 2.5, 5.0),
        ("one sale", [vec![0.0; 20], vec![6.0], vec![0.0; 9]].concat(), 0.0, 1.0),
        ("every fifth", [0.0, 0.0, 5.0, 0.0, 0.0].repeat(9), 0.0, 5.0),
        ("stopped", stopped, 0.0, 4.0),
        ("launched", launched, 15.0, 24.0),
        ("spiked", spiked, 8.0, 14.0),
        ("falling", (1..30).rev().map(f64::from).collect(), 0.0, 1.5),
        ("tiny", [1e-30, 1.1e-30].repeat(9), 0.9e-30, 1.2e-30),
        ("huge", [1e90, 1.1e90].repeat(9), 0.9e90, 1.2e90),
        ("far from zero", (0..30).map(|at| 1e9 + f64::from(at)).collect(), 1e9 + 29.0, 1e9 + 36.0),
    ];
    let forecast = |set| Params { period: Some(1), ..ahead(6) }.fit(set).unwrap();
    let together = forecast(undated(cases.iter().map(|case| case.1.clone())));
    for (at, (name, history, least, most)) in cases.into_iter().enumerate() {
        for values in [values(&together, at), values(&forecast(undated([history])), 0)] {
            let is_sensible = values.iter().all(|value| (least..=most).contains(value));
            assert!(values.len() == 6 && is_sensible, "{name}: {values:?}");
        }
    }
}

#[test]
fn a_history_that_has_never_varied_is_certain_only_once_it_is_long() {
    let next = |history: Vec<f64>| {
        Params { period: Some(1), ..ahead(1) }.fit(undated([history])).unwrap().predict(0)[0]
    };
    let mut noise = noise(5);
    let is_held = |_: &usize| {
        let [first, second] = [(); 2].map(|()| 180.0 * (0.2 * noise()).exp());
        let prediction = next(vec![first]);
        (prediction.quantile(0.1)..prediction.quantile(0.9)).contains(&second)
    };
    let held = (0..200).filter(is_held).count();
    assert!((150..190).contains(&held), "{held}");
    for value in [3.0, -3.0] {
        let [one, two, many] = [1, 2, 40]
            .map(|count| next(vec![value; count]))
            .map(|it| it.quantile(0.975) - it.quantile(0.025));
        assert!(one > two && two > 1.0 && many == 0.0, "{one} {two} {many}");
    }
}

#[test]
fn any_series_gets_finite_nested_intervals_and_keeps_its_sign() {
    let odd = [0.0, 0.0, 1.0, GAP, GAP, 1e-300, 1e100, 3e9, 0.5, -1.0, -1e100];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for round in 0..24 {
        let series = |_| {
            let (kinds, rate) = (rng.random_range(1..=odd.len()), rng.random::<f64>().powi(2));
            let value = |rng: &mut Xoshiro256PlusPlus| match rng.random_bool(rate) {
                true => *odd[..kinds].choose(rng).unwrap(),
                false => rng.random_range(10.0..20.0),
            };
            (0..rng.random_range(0..60)).map(|_| value(&mut rng)).chain([1.0]).collect()
        };
        let (set, period) = (undated((0..12).map(series)), [None, Some(2), Some(12), Some(52)]);
        let params = Params { period: period[round % 4], ..ahead([1, 9, 300][round % 3]) };
        for model in both_methods(&params).map(|params| params.fit(set.clone()).unwrap()) {
            for (series, forecast) in set.series.iter().zip((0..).map(|at| model.predict(at))) {
                let has_negatives = series.values.iter().any(|&value| value < 0.0);
                assert_eq!(Some(forecast.len()), params.horizon);
                for step in forecast {
                    let ((low_80, high_80), (low_95, high_95)) =
                        (step.interval_80(), step.interval_95());
                    let order = [low_95, low_80, step.value, high_80, high_95];
                    let is_sound = order.is_sorted() && (high_95 - low_95).is_finite();
                    assert!(is_sound && (has_negatives || low_95 >= 0.0), "{step:?} {series:?}");
                }
            }
        }
    }
}

#[test]
fn trends_are_followed_nearly_to_the_noise() {
    let line: fn(f64) -> f64 = |t| 100.0 + 2.0 * t;
    let curves = [line, |t| 300.0 - 200.0 * 0.97f64.powf(t), |t| 100.0 * 1.02f64.powf(t)];
    for (kind, curve) in curves.into_iter().enumerate() {
        let mut noise = noise(5);
        let error = |_| {
            let values = (0..100).map(|t| curve(f64::from(t)) + 2.0 * noise()).collect();
            let forecast = held_out(undated([values]), 10, None).predict(0).to_vec();
            let misses = forecast.iter().zip(90..).map(|(it, t)| it.value - curve(f64::from(t)));
            misses.map(f64::abs).sum::<f64>() / 10.0
        };
        let error = (0..10).map(error).sum::<f64>() / 10.0;
        assert!(error < 2.0, "curve {kind} is missed by {error}, where the noise is 2");
    }
}

#[test]
fn a_short_curve_alone_is_followed_as_it_levels_off() {
    for damping in [0.84f64, 0.88, 0.92] {
        let (mut noise, curve) = (noise(9), |t| 300.0 - 200.0 * damping.powi(t));
        let error = |_| {
            let values = (0..50).map(|t| curve(t) + 2.0 * noise()).collect();
            let forecast = held_out(undated([values]), 10, Some(1)).predict(0).to_vec();
            let misses = forecast.iter().zip(40..).map(|(it, t)| it.value - curve(t));
            misses.map(f64::abs).sum::<f64>() / 10.0
        };
        let error = (0..20).map(error).sum::<f64>() / 20.0;
        assert!(error < 3.0, "a damping of {damping} is missed by {error}");
    }
}

#[test]
fn intervals_hold_their_share_of_noise() {
    let mut noise = noise(6);
    let series = |_| (0..100).map(|at| WEEK[at % 7] * (0.1 * noise()).exp()).collect();
    let scores = held_out(undated((0..100).map(series)), 14, None).scores(Contender::Neurosolver);
    let held = [scores.coverage_80.get(), scores.coverage_95.get()];
    assert!((held[0] - 80.0).abs() < 5.0 && (held[1] - 95.0).abs() < 2.5, "{held:?}");
}

#[test]
fn a_date_or_an_event_that_has_always_meant_zero_means_it_again() {
    // Step 1088 is the third Christmas. The zero at 727 is an outage, and so does not return.
    let (stocktakings, mut noise) = ([100, 500, 1086], noise(8));
    let is_shut = |at: usize| [357, 723, 727].contains(&at) || stocktakings.contains(&at);
    let sold = |at: usize| if is_shut(at) { 0.0 } else { WEEK[at % 7] + noise() };
    let set = SeriesSet::new("", vec![daily("shop", (0..1085).map(sold))]);
    let events = events(&set, "Stocktaking", &stocktakings);
    let forecast = values(&Params { events, ..ahead(9) }.fit(set).unwrap(), 0);
    let zeros = (1085..).zip(forecast).filter(|&(_, value)| value == 0.0);
    assert_eq!(zeros.map(|(at, _)| at).collect::<Vec<_>>(), [1086, 1088]);
}

#[test]
fn a_holiday_is_learned_from_earlier_years_and_named() {
    let mut noise = noise(7);
    let is_christmas = |at: usize| (day(at).month(), day(at).day()) == (12, 25);
    let mut sold = |at: usize| {
        WEEK[at % 7] * (0.05 * noise()).exp() * if is_christmas(at) { 0.4 } else { 1.0 }
    };
    // Christmas 2025 is step 1088, and a Thursday.
    let shops = ["a", "b", "c", "d"].map(|name| daily(name, (0..1085).map(&mut sold)));
    let model = ahead(7).fit(SeriesSet::new("", shops.into())).unwrap();
    let parts = model.explain(0, 3);
    assert!(
        parts.iter().any(|(cause, amount)| cause == "25 December" && *amount < -50.0),
        "{parts:?}"
    );
    assert!(is_near(model.predict(0)[3].value, 0.4 * WEEK[3], 0.15), "{parts:?}");
}

#[test]
fn a_reason_names_no_more_cycles_than_the_history_has() {
    let (mut noise, mut named) = (noise(6), 0);
    let set = undated((0..12).map(|_| (0..14).map(|at| WEEK[at % 7] + 9.0 * noise()).collect()));
    let model = Params { period: Some(7), ..ahead(1) }.fit(set).unwrap();
    for (cause, _) in (0..12).flat_map(|series| model.explain(series, 0)) {
        assert!(!cause.contains("three") && !cause.contains("seven"), "{cause}");
        named += usize::from(cause.contains("the last two cycles"));
    }
    assert!(named > 0);
}
