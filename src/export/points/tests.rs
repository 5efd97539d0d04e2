//! Points tables of simulated experts, and the parts of the fit against plain versions.

use ndarray::{Array2, Axis};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::additive::{Term, backfit, whole_points};
use super::bands::fine_cuts;
use super::table::{Award, PointsTable};
use crate::elicit::{Domain, Judgments, Params};

/// The table of a simulated expert, who rates 60 random cases from their levels' shares.
fn table_of(expert: impl Fn(&[f64]) -> f64, noise: f64) -> PointsTable {
    let (counts, mut random) = ([3, 4, 2, 5], Xoshiro256PlusPlus::seed_from_u64(3));
    let cases = Array2::from_shape_fn((60, 4), |(_, at)| random.random_range(0..counts[at]));
    let ratings = cases.map_axis(Axis(1), |case| {
        let shares = Vec::from_iter(
            case.iter().zip(counts).map(|(&level, count)| level as f64 / (count - 1) as f64),
        );
        (expert(&shares) + noise * random.random_range(-1.0..1.0)).clamp(0.0, 100.0)
    });
    let judgments =
        Judgments::new(&Domain::with_levels(&counts).unwrap(), cases.view(), ratings.view());
    super::fit(&Params::default().fit(&judgments.unwrap()).unwrap().into(), 0, None).unwrap()
}

fn most(table: &PointsTable) -> Vec<u32> {
    table
        .items
        .iter()
        .map(|item| item.rows.iter().map(|row| row.1.points()).max().unwrap())
        .collect()
}

#[test]
fn an_additive_expert_gets_their_own_weights_back() {
    let table =
        table_of(|it| 40.0 * it[0] + 30.0 * it[1].sqrt() + 10.0 * it[2] + 20.0 * it[3], 4.0);
    assert!(table.fidelity.typical_gap < 2.0 && !table.fidelity.is_poor(), "{:?}", table.fidelity);
    assert_eq!(most(&table).iter().sum::<u32>(), 100);
    assert!(
        most(&table)
            .iter()
            .zip([40, 30, 10, 20])
            .all(|(points, weight)| points.abs_diff(weight) <= 3),
        "{table:?}"
    );
    assert!(
        table.items.iter().all(|item| item
            .rows
            .split_last()
            .unwrap()
            .1
            .is_sorted_by_key(|row| row.1.points()))
    );
}

#[test]
fn an_interaction_is_named_and_a_veto_stands_apart() {
    let table = table_of(|it| it[2] * (10.0 + 90.0 * it[0].min(it[3])), 0.0);
    assert_eq!(table.items[2].rows[0].1, Award::Veto);
    assert_eq!(table.fidelity.interactions, [[0, 3].map(|at| table.items[at].name.clone())]);
    assert!(table.verdict()[1].contains("poor copy"), "{:?}", table.verdict());
}

#[test]
fn the_fit_to_real_rows_is_that_of_their_own_values() {
    let cases = Array2::from_shape_fn((27, 3), |(row, at)| row / 3usize.pow(at as u32) % 3);
    let ratings = cases.map_axis(Axis(1), |it| (3 + 31 * it[0] + 11 * it[1] + 4 * it[2]) as f64);
    let domain = Domain::with_levels(&[3; 3]).unwrap();
    let judgments = Judgments::new(&domain, cases.view(), ratings.view()).unwrap();
    let model = Params::default().fit(&judgments).unwrap().into();
    // At their nearest levels, these would be off by over 10 points.
    let rows = ndarray::array![[0.4, 1.0, 2.0], [1.6, f64::NAN, 0.0], [1.4, 0.5, 1.0]];
    let fidelity = super::fit(&model, 0, Some(("real.csv", rows.view()))).unwrap().fidelity;
    assert!(fidelity.worst_gap < 2.0 && fidelity.cases == "3 rows of real.csv", "{fidelity:?}");
}

#[test]
fn backfitting_separates_inputs_that_go_together() {
    let (a, b) = ([0, 0, 0, 1, 1, 1, 1, 0], [0, 0, 0, 1, 1, 1, 0, 1]);
    let targets = Vec::from_iter(a.iter().zip(b).map(|(&a, b)| 3.0 * a as f64 - 1.0 * b as f64));
    let term = |bins: [usize; 8], direction| Term {
        bins: bins.into(),
        effects: vec![0.0; 2],
        ordered: 2,
        direction,
    };
    let mut free = [term(a, 0.0), term(b, 0.0)];
    backfit(&mut free, &targets, &[1.0; 8]);
    assert_eq!(whole_points(&free, 100), [[0, 75], [25, 0]]);
    let mut rising = [term(a, 1.0), term(b, 1.0)];
    backfit(&mut rising, &targets, &[1.0; 8]);
    assert_eq!(whole_points(&rising, 100), [[0, 100], [0, 0]]);
}

#[test]
fn cuts_are_round() {
    assert_eq!(fine_cuts((0..2400).map(|it| f64::from(it) + 0.37))[..3], [100.0, 200.0, 300.0]);
    assert_eq!(fine_cuts([0.1, 0.2, 0.3].repeat(50).into_iter()), [0.2, 0.3]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_fine_band_holds_a_value(values in prop::collection::vec(-50..50, 1..300), power in -9..9) {
        let values = Vec::from_iter(values.into_iter().map(|it| f64::from(it).powi(3) * 10f64.powi(power)));
        let ends = [vec![f64::MIN], fine_cuts(values.iter().copied()), vec![f64::MAX]].concat();
        prop_assert!(ends.array_windows().all(|&[from, under]| values.iter().any(|it| (from..under).contains(it))));
    }

    #[test]
    fn the_best_case_has_all_the_points(effects in prop::collection::vec(prop::collection::vec(-9.0..9.0, 2..6), 1..150)) {
        let term = |effects| Term { bins: Vec::new(), effects, ordered: 0, direction: 0.0 };
        let points = whole_points(&Vec::from_iter(effects.into_iter().map(term)), 100);
        prop_assert_eq!(points.iter().flat_map(|it| it.iter().max()).sum::<u32>(), 100);
        prop_assert!(points.iter().all(|it| it.contains(&0)));
    }
}
