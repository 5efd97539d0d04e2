//! What the two methods learn from tables whose truth is known.

use tacit::Method;
use tacit::data::Example;
use tacit::net::{Formula, Overrides, Params, TargetScores, Verification};
use tacit::program::{Diagnosis, Run, Watch};

use crate::{made_up, parcels, problem};

fn learn(rows: &str) -> (Run, TargetScores) {
    let problem = problem(rows, &Formula::new(["y"]));
    let run = Run::new(problem.clone(), Params::new(Method::Default, 1)).unwrap().finish();
    let scores = Verification::new(&problem.schema, &[run.answers()]).targets.remove(0);
    (run, scores)
}

fn flares(rate: f64, seed: u64) -> Watch {
    let rows = Example::Flares.source().text().into_owned();
    let overrides = Overrides { rate: Some(rate), ..Overrides::default() };
    let settings = Params::new(Method::Paper, seed).with(overrides).unwrap();
    Watch::new(Run::new(problem(&rows, &tacit::flare::example::formula()), settings).unwrap())
}

#[test]
fn a_sharp_threshold_stays_sharp() {
    let row = |_, [x, noise]: [f64; 2]| format!("{x},{}", f64::from(x > 0.345) + noise / 10.0);
    let network = learn(&made_up("x,y", 600, 1, row)).0.network();
    let answers = network.predict(ndarray::array![[0.33], [0.36]].view()).unwrap();
    assert!(answers[[1, 0]] - answers[[0, 0]] > 0.9, "{answers}");
}

#[test]
fn an_interaction_is_found_among_irrelevant_columns() {
    let names: String = (0..20).map(|column| format!("x{column},")).collect();
    let row = |_, values: [f64; 20]| {
        let cells: String = values.iter().map(|value| format!("{value:.3},")).collect();
        format!("{cells}{}", (values[0] - 0.3) * (values[1] - 0.3))
    };
    let (_, TargetScores { skill, .. }) = learn(&made_up(&(names + "y"), 500, 1, row));
    assert!(skill.network > 0.97 && skill.linear < 0.6, "{skill:?}");
}

#[test]
fn that_a_value_is_missing_can_be_learned_from() {
    let row = |_, [x, gap]: [f64; 2]| if gap < 0.3 { ",5".into() } else { format!("{x},{x}") };
    assert!(learn(&made_up("x,y", 200, 1, row)).1.skill.network > 0.98);
}

#[test]
fn noise_is_not_learned() {
    let row = |_, [a, b, c, y]: [f64; 4]| format!("{a},{b},k{},{y}", (c * 30.0) as usize);
    let (run, TargetScores { skill, .. }) = learn(&made_up("a,b,c,y", 400, 1, row));
    assert!(run.has_stopped() && skill.network > skill.base - 0.05, "{skill:?}");
}

#[test]
fn the_smallest_and_oddest_tables_give_finite_answers() {
    for rows in [
        "x,y\n1.5,2\n2.5,4\n3.5,9\n",
        "x,y\na,yes\na,no\na,yes\na,no\n",
        "x,z,y\n1e99,,a\n-1e99,,b\n0,,c\n1e-300,4,a\n7,,b\n",
        "x,y\n1e-320,1e-200\n2e-320,2e-200\n0,3e-200\n5e-320,0\n",
        "x,y\n1e17,1e99\n1e17,-1e99\n1.0e17,0\n100000000000000000,5\n",
    ] {
        for method in [Method::Default, Method::Paper] {
            let problem = problem(rows, &Formula::new(["y"]));
            let run = Run::new(problem.clone(), Params::new(method, 1)).unwrap().finish();
            let answers = run.network().predict(problem.data.cases.view()).unwrap();
            assert!(answers.iter().all(|answer| answer.is_finite()), "{method} on {rows}");
        }
    }
}

#[test]
fn a_higher_rate_oscillates_and_a_far_higher_one_just_says_no() {
    let views = |rate| {
        [1, 2, 3].map(|seed| {
            let mut watch = flares(rate, seed);
            watch.advance(100);
            watch.snapshot()
        })
    };
    let oscillation = |rate| views(rate).iter().map(|view| view.oscillation).sum::<f64>() / 3.0;
    assert!(oscillation(0.1) < 0.25 && oscillation(0.5) > 0.45);
    assert!(views(5.0).iter().any(|view| view.diagnosis == Diagnosis::JustSayingNo));
}

#[test]
fn a_diagnosis_heeds_only_what_can_be_seen() {
    let watch = |rows: &str, hidden| {
        let overrides = Overrides { hidden: Some(hidden), ..Overrides::default() };
        let settings = Params::new(Method::Paper, 1).with(overrides).unwrap();
        Watch::new(Run::new(problem(rows, &Formula::new(["y"])), settings).unwrap())
    };
    // The test error of a nearly perfect network wanders by a large share of very little.
    let mut circle = watch(&Example::Circle.source().text(), 3);
    circle.advance(100);
    for _ in 0..100 {
        circle.advance(3);
        assert_eq!(circle.snapshot().diagnosis, Diagnosis::Converging);
    }
    let row = |_, [x, noise]: [f64; 2]| format!("{x},{}", (6.0 * x).sin() + noise);
    let mut sine = watch(&made_up("x,y", 24, 1, row), 30);
    for _ in 0..20 {
        sine.advance(5000);
        assert_ne!(sine.snapshot().diagnosis, Diagnosis::Oscillating);
    }
}

#[test]
fn going_back_gives_the_very_weights_of_that_epoch() {
    let parcels = problem(&parcels(100, 1), &Formula::new(["cost"]));
    let default = Watch::new(Run::new(parcels, Params::new(Method::Default, 1)).unwrap());
    for mut watch in [flares(0.2, 1), default] {
        watch.advance(5);
        watch.set_sgd(Some(0.05), None).unwrap();
        watch.advance(8);
        let then = watch.snapshot().network;
        watch.advance(300);
        watch.go_to(13);
        assert!(watch.snapshot().network.nets() == then.nets());
    }
}
