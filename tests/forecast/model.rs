//! What both forecasters promise, through the library.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tacit::Method;
use tacit::data::series::{Cadence, Events, Series, SeriesSet, Timeline};
use tacit::data::{ReadOptions, Source};
use tacit::forecast::{Contender, Evaluation, Forecaster, Problem, Settings, Trial};

use crate::{START, WEEK, day, evaluate, held_out, noise, undated};

const GAP: f64 = f64::NAN;

fn both_methods() -> [Settings; 2] {
    [Method::Default, Method::Paper].map(|method| Settings { method, ..Settings::default() })
}

fn daily(name: &str, values: impl Iterator<Item = f64>) -> Series {
    let timeline = Timeline::dated(START, Cadence::DAILY);
    Series::new(name, values.collect(), timeline)
}

fn events(set: &SeriesSet, name: &str, days: &[usize]) -> Events {
    let rows: String = days.iter().map(|&at| format!("{},{name}\n", day(at))).collect();
    let source = Source::new("events.csv", format!("date,name\n{rows}").into_bytes());
    Events::read(&source, &ReadOptions::default(), set).unwrap()
}

/// Series of each form, with an event. They end on 17 December, so that holidays come next.
fn mixed() -> Problem {
    let (mut noise, days) = (noise(2), || 0..350);
    let series = vec![
        daily("growing", days().map(|at| WEEK[at % 7] * (0.002 * at as f64 + 0.1 * noise()).exp())),
        daily("signed", days().map(|at| WEEK[at % 7] - 120.0 + 10.0 * noise())),
        daily("rare", days().map(|_| (3.0 * noise() - 2.0).round().max(0.0))),
        daily("closed", days().map(|at| if at % 7 == 6 { 0.0 } else { 50.0 + noise() })),
    ];
    let set = SeriesSet::new("", series);
    let events = events(&set, "Fair", &[40, 150, 290, 353]);
    Problem::new(set, Some(14), None).unwrap().with_events(events)
}

fn values(evaluation: &Evaluation, series: usize) -> Vec<f64> {
    evaluation.forecasts[series].iter().map(|step| step.value).collect()
}

#[test]
fn inputs_add_up_to_each_activation_and_parts_add_up_to_the_forecast() {
    for settings in both_methods() {
        let forecaster = Forecaster::new(mixed(), settings).unwrap().finish();
        for series in 0..4 {
            let (trace, forecast) = (forecaster.trace(series, 0..14), forecaster.forecast(series));
            assert_eq!(trace.firings.len(), 14);
            for (firing, prediction) in trace.firings.iter().zip(forecast) {
                assert_eq!(firing.prediction, prediction);
                for (at, node) in firing.activity.iter().enumerate() {
                    let sent: f64 = firing.inputs.iter().map(|input| input.sent[at]).sum();
                    assert!((sent - node.activation).abs() < 1e-4, "{sent} {node:?}");
                }
                let parts = firing.baseline.iter().chain(firing.largest_pushes());
                let sum: f64 = parts.map(|part| part.amount).sum();
                assert!((sum - prediction.value).abs() < 1e-3, "{sum} {firing:?}");
            }
        }
    }
}

#[test]
fn values_after_the_origin_change_no_forecast() {
    let (mut noise, problem) = (noise(3), mixed());
    // Without a period of its own, this one has it looked for in the values.
    let mut set = SeriesSet::clone(problem.set());
    set.series.push(Series::undated("undated", set.series[0].values.clone()));
    let mut changed = set.clone();
    for series in &mut changed.series {
        series.values[320..].fill_with(|| 1e4 * noise());
    }
    for settings in both_methods() {
        let [before, after] = [&set, &changed].map(|set| {
            let hidden = Problem::new(set.clone(), Some(14), None).unwrap().hiding(30).unwrap();
            evaluate(hidden.with_events(problem.events().clone()), settings)
        });
        assert_eq!(before.forecasts, after.forecasts);
        assert_ne!(before.scores(Contender::Neurosolver), after.scores(Contender::Neurosolver));
    }
}

#[test]
fn a_back_test_is_the_hold_out_of_a_shorter_file() {
    let mut trial = Trial::new(mixed(), Settings::default(), 2).unwrap();
    while trial.step().unwrap() {}
    let mut shorter = SeriesSet::clone(mixed().set());
    shorter.series.iter_mut().for_each(|series| series.values.truncate(350 - 14));
    let problem = Problem::new(shorter, Some(14), None).unwrap().hiding(14).unwrap();
    let alone = evaluate(problem.with_events(mixed().events().clone()), Settings::default());
    assert_eq!(trial.backtests[1], (28, Contender::ALL.map(|contender| alone.scores(contender))));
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
        ("every fifth", [0.0, 0.0, 5.0, 0.0, 0.0].repeat(9), 0.5, 1.6),
        ("stopped", stopped, 0.0, 4.0),
        ("launched", launched, 15.0, 24.0),
        ("spiked", spiked, 8.0, 14.0),
        ("falling", (1..30).rev().map(f64::from).collect(), 0.0, 1.5),
        ("tiny", [1e-30, 1.1e-30].repeat(9), 0.9e-30, 1.2e-30),
        ("huge", [1e90, 1.1e90].repeat(9), 0.9e90, 1.2e90),
        ("far from zero", (0..30).map(|at| 1e9 + f64::from(at)).collect(), 1e9 + 29.0, 1e9 + 36.0),
    ];
    let forecast =
        |set| evaluate(Problem::new(set, Some(6), Some(1)).unwrap(), Settings::default());
    let together = forecast(undated(cases.iter().map(|case| case.1.clone())));
    for (at, (name, history, least, most)) in cases.into_iter().enumerate() {
        for values in [values(&together, at), values(&forecast(undated([history])), 0)] {
            let is_sensible = values.iter().all(|value| (least..=most).contains(value));
            assert!(values.len() == 6 && is_sensible, "{name}: {values:?}");
        }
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
        let problem = Problem::new(set, Some([1, 9, 300][round % 3]), period[round % 4]).unwrap();
        for evaluation in both_methods().map(|settings| evaluate(problem.clone(), settings)) {
            for (series, forecast) in problem.set().series.iter().zip(&evaluation.forecasts) {
                let has_negatives = series.values.iter().any(|&value| value < 0.0);
                assert_eq!(forecast.len(), problem.horizon());
                for step in forecast {
                    let [value, low_80, high_80, low_95, high_95] = step.numbers();
                    let order = [low_95, low_80, value, high_80, high_95];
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
            let forecast = held_out(undated([values]), 10, None).forecasts.remove(0);
            let misses = forecast.iter().zip(90..).map(|(it, t)| it.value - curve(f64::from(t)));
            misses.map(f64::abs).sum::<f64>() / 10.0
        };
        let error = (0..10).map(error).sum::<f64>() / 10.0;
        assert!(error < 2.0, "curve {kind} is missed by {error}, more than its noise");
    }
}

#[test]
fn a_short_curve_alone_is_followed_as_it_levels_off() {
    for damping in [0.84f64, 0.88, 0.92] {
        let (mut noise, curve) = (noise(9), |t| 300.0 - 200.0 * damping.powi(t));
        let error = |_| {
            let values = (0..50).map(|t| curve(t) + 2.0 * noise()).collect();
            let forecast = held_out(undated([values]), 10, Some(1)).forecasts.remove(0);
            let misses = forecast.iter().zip(40..).map(|(it, t)| it.value - curve(t));
            misses.map(f64::abs).sum::<f64>() / 10.0
        };
        let error = (0..20).map(error).sum::<f64>() / 20.0;
        assert!(error < 1.2, "a damping of {damping} is missed by {error}");
    }
}

#[test]
fn intervals_hold_their_share_of_noise() {
    let mut noise = noise(6);
    let series = |_| (0..100).map(|at| WEEK[at % 7] * (0.1 * noise()).exp()).collect();
    let scores = held_out(undated((0..300).map(series)), 14, None).scores(Contender::Neurosolver);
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
    let problem = Problem::new(set, Some(9), None).unwrap().with_events(events);
    let forecast = values(&evaluate(problem, Settings::default()), 0);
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
    let problem = Problem::new(SeriesSet::new("", shops.into()), Some(7), None).unwrap();
    let trace = Forecaster::new(problem, Settings::default()).unwrap().finish().trace(0, 0..7);
    let christmas = &trace.firings[3];
    assert_eq!(
        (trace.most_moved(), &*christmas.largest_pushes()[0].cause),
        (Some(3), "Christmas Day")
    );
    assert!(
        (christmas.prediction.value / WEEK[3] - 0.4).abs() < 0.15,
        "{:?}",
        christmas.prediction
    );
}
