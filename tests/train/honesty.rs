//! Scores come from rows that had no part in the model.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use tacit::Method;
use tacit::net::{Formula, Holdout, Overrides, Params, Problem};
use tacit::program::{ParamGrid, Run, Sweep};

use crate::support::Home;
use crate::{json, made_up, parcels, problem, table};

fn brief(method: Method) -> Params {
    Params::new(method, 1).with(Overrides { epochs: Some(8), ..Overrides::default() }).unwrap()
}

#[test]
fn test_rows_have_no_part_in_fitting_scaling_thresholds_or_a_sweep() {
    let clean = problem(&parcels(200, 1), &Formula::new(["cost", "late"]));
    let mut spoiled = (*clean).clone();
    for &row in &clean.splits[0].test {
        spoiled.data.cases[[row, 0]] *= -50.0;
        spoiled.data.outcomes.row_mut(row).mapv_inplace(|outcome| 1.0 - outcome);
    }
    for method in [Method::Default, Method::Paper] {
        let [one, other] = [clean.clone(), Arc::new(spoiled.clone())].map(|problem| {
            let choices = ParamGrid { hidden: vec![0, 4], seeds: 1, ..ParamGrid::default() };
            let mut sweep = Sweep::new(&problem, brief(method), &choices).unwrap();
            while !sweep.is_done() {
                sweep.step();
            }
            let network = Run::new(problem, brief(method)).unwrap().finish().network();
            let answers = network.predict(clean.data.cases.view()).unwrap();
            (answers, network.thresholds().to_vec(), sweep.cells().to_vec())
        });
        assert!(one == other, "{method}");
    }
}

#[test]
fn a_test_table_that_repeats_the_training_rows_gives_training_scores() {
    let home = Home::new();
    let rows = parcels(120, 1);
    home.write("train.csv", &rows);
    home.write("part.csv", rows.lines().take(50).collect::<Vec<_>>().join("\n"));
    home.write("new.csv", parcels(50, 2));
    for (test, is_held_out) in [("train.csv", false), ("part.csv", false), ("new.csv", true)] {
        let command = format!("train train.csv --target cost --epochs 2 --test {test}");
        assert_eq!(json(&home, &command)["held_out"], is_held_out);
        assert_eq!(home.run(&command).contains("training scores"), !is_held_out);
    }
}

#[test]
fn folds_score_every_row_once() {
    let formula = Formula { folds: Some(4), ..Formula::new(["late"]) };
    let run = Run::new(problem(&parcels(90, 1), &formula), brief(Method::Paper)).unwrap().finish();
    let scores = run.scores(&|_| true).unwrap().unwrap();
    assert!(scores.rows == 90 && scores.outputs[0].detection().unwrap().interval.is_some());
    assert!(run.scores(&|_| false).unwrap().is_none());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn splits_keep_groups_whole_times_in_order_and_outcomes_in_proportion(
        rows in 60..200_usize,
        folds in prop::option::of(2..5_usize),
        seed: u64,
    ) {
        let row = |at: usize, [key, x]: [f64; 2]| {
            format!("{},{x},{}", (key * 20.0) as usize, u8::from(at.is_multiple_of(5)))
        };
        let table = table(&made_up("key,x,y", rows, seed, row));
        let keys = table.require("key").unwrap().numbers().unwrap();
        let keys = |rows: &[usize]| BTreeSet::from_iter(rows.iter().map(|&row| keys[row] as usize));
        let key = || Some("key".to_owned());
        for holdout in [Holdout::RANDOM, Holdout { group: key(), ..Holdout::default() }, Holdout { time: key(), ..Holdout::default() }] {
            let formula = Formula { holdout: holdout.clone(), folds, ..Formula::new(["y"]) };
            for split in Problem::new(&table, None, &formula, seed).unwrap().splits {
                prop_assert!(split.test.iter().all(|row| !split.train.contains(row)));
                let (train, test) = (keys(&split.train), keys(&split.test));
                let events = split.test.iter().filter(|&row| row % 5 == 0).count() as f64;
                let fair = (rows.div_ceil(5) * split.test.len()) as f64 / rows as f64;
                match holdout {
                    Holdout { group: Some(_), .. } => prop_assert!(train.is_disjoint(&test)),
                    Holdout { time: Some(_), .. } => prop_assert!(train.last() < test.first()),
                    _ => prop_assert!((events - fair).abs() <= 1.5),
                }
            }
        }
    }
}
