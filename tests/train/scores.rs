//! Every score against scikit-learn's, from `scores.py`, and a' against a count of pairs.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::Value;
use tacit::Method;
use tacit::net::{Formula, Params, Verification};
use tacit::program::{Answers, Run};
use tacit::score::{Errors, Roc, reliability};

use crate::problem;
use crate::support::fixture;

fn references(kind: &str) -> Vec<Value> {
    let file = std::fs::read_to_string(fixture("scores.json")).unwrap();
    serde_json::from_value(serde_json::from_str::<Value>(&file).unwrap()[kind].take()).unwrap()
}

fn list(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn pairs(case: &Value) -> Vec<(f64, f64)> {
    list(&case["predicted"]).into_iter().zip(list(&case["actual"])).collect()
}

#[track_caller]
fn agree(case: &Value, name: &str, ours: impl IntoIterator<Item = f64>, tolerance: f64) {
    let (ours, theirs) = (Vec::from_iter(ours), list(&case[name]));
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    assert!(
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_close),
        "{name}: {ours:?} against {theirs:?}"
    );
}

#[test]
fn scores_of_probabilities_agree() {
    for case in &references("events") {
        let forecasts: Vec<_> = pairs(case).into_iter().map(|(p, y)| (p, y == 1.0)).collect();
        let (roc, errors) = (Roc::new(forecasts.clone()), Errors::new(pairs(case)));
        let (table, bins) = (roc.at(0.3), reliability(forecasts));
        let counts = [table.correct_noes, table.false_alarms, table.misses, table.hits];
        let check = |name, ours: Vec<f64>| agree(case, name, ours, 1e-12);
        check("areas", vec![roc.area().unwrap(), roc.average_precision().unwrap()]);
        check("brier", vec![errors.mse(), errors.skill()]);
        check("hit_rates", roc.steps().iter().map(|step| step.1.hit_rate()).collect());
        check("alarm_rates", roc.steps().iter().map(|step| step.1.false_alarm_rate()).collect());
        check("counts", counts.map(|count| count as f64).into());
        check("rates", vec![table.hit_rate(), table.false_alarm_ratio(), table.tss(), table.hss()]);
        check("observed", bins.iter().map(|bin| bin.observed).collect());
        check("forecast", bins.iter().map(|bin| bin.forecast).collect());
        // Two bootstraps differ by chance.
        agree(case, "interval", <[f64; 2]>::from(roc.interval(1).unwrap()), 0.025);
    }
}

#[test]
fn scores_of_numbers_agree() {
    for case in &references("numbers") {
        let errors = Errors::new(pairs(case));
        agree(case, "scores", [errors.rmse(), errors.mae(), errors.skill()], 1e-7);
    }
}

#[test]
fn scores_of_classes_agree() {
    let schema = &problem("x,y\n1,a\n2,b\n3,c\n1,a\n", &Formula::new(["y"])).schema;
    for case in &references("classes") {
        let grid =
            |name: &str| ndarray::Array2::from_shape_vec((60, 3), list(&case[name])).unwrap();
        let answers = Answers::bare(grid("predicted"), grid("actual"), &[0.3; 3]);
        let target = Verification::new(schema, &[answers]).targets.remove(0);
        agree(case, "scores", [target.skill.network, target.accuracy.unwrap().network], 1e-12);
    }
}

#[test]
fn the_linear_model_is_logistic_or_ridge_regression() {
    // Three classes whose log-odds against the first are 3a and 3b, and a number that is linear in both.
    let truth = |a: f64, b: f64| {
        let odds = [1.0, (3.0 * a).exp(), (3.0 * b).exp()];
        let [p, q, r] = odds.map(|it| it / odds.iter().sum::<f64>());
        [p, q, r, 2.0 * a - b]
    };
    let text = crate::made_up("a,b,class,y", 6000, 1, |_, [a, b, luck, noise]| {
        let (a, b) = (2.0 * a - 1.0, 2.0 * b - 1.0);
        let [p, q, _, y] = truth(a, b);
        format!(
            "{a},{b},{},{}",
            ["p", "q", "r"][usize::from(luck > p) + usize::from(luck > p + q)],
            y + noise - 0.5
        )
    });
    let problem = problem(&text, &Formula::new(["class", "y"]));
    let answers = Run::new(problem.clone(), Params::new(Method::Paper, 1)).unwrap().answers();
    for (&row, linear) in answers.rows.iter().zip(answers.linear.rows()) {
        let case = problem.data.cases.row(row);
        assert!(
            linear
                .iter()
                .zip(truth(case[0], case[1]))
                .all(|(got, truth)| (got - truth).abs() < 0.04)
        );
    }
}

#[test]
fn the_interval_covers_the_true_area_95_times_in_100() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // Non-events are uniform on 0..1 and events on 0.25..1.25, so a' is 1 - 0.75² / 2.
    let covers = |&seed: &u64| {
        let forecast = |at| (random.random::<f64>() + 0.25 * f64::from(at < 40), at < 40);
        let (low, high) = Roc::new((0..120).map(forecast)).interval(seed).unwrap();
        (low..high).contains(&0.71875)
    };
    assert!((90..=99).contains(&(0..100).filter(covers).count()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_area_is_the_share_of_pairs_in_order_with_ties_as_halves(
        forecasts in prop::collection::vec((0..6_u8, any::<bool>()), 0..40),
    ) {
        let (events, others): (Vec<(u8, bool)>, Vec<_>) = forecasts.iter().partition(|it| it.1);
        let order = |a: u8, b: u8| f64::from(a > b) + f64::from(a == b) / 2.0;
        let wins = events.iter().flat_map(|a| others.iter().map(|b| order(a.0, b.0)));
        let pairs = (events.len() * others.len()) as f64;
        let roc = Roc::new(forecasts.iter().map(|&(p, happened)| (p.into(), happened)));
        prop_assert_eq!(roc.area(), (pairs > 0.0).then(|| wins.sum::<f64>() / pairs));
    }
}
