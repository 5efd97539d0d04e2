use proptest::prelude::*;

use super::*;
use crate::data::{Example, Source};

fn plan(levels: &[usize]) -> Plan {
    Plan::new(&Domain::with_levels(levels).unwrap(), 0)
}

fn proposals_with(forbidden: &str) -> Domain {
    let text = format!("{}\n[[forbidden]]\n{forbidden}", Example::Proposals.source().text());
    Domain::read(&Source::new("d.toml", text.into_bytes())).unwrap()
}

#[test]
fn reaches_the_classical_sizes() {
    let mixed = |parts: &[(usize, usize)]| {
        parts.iter().flat_map(|&(levels, n)| vec![levels; n]).collect::<Vec<_>>()
    };
    for (levels, cases) in [
        (mixed(&[(4, 1)]), 4),
        (mixed(&[(7, 1), (2, 1)]), 14),
        (mixed(&[(2, 11)]), 12),
        (mixed(&[(3, 1), (2, 4)]), 8),
        (mixed(&[(2, 1), (3, 7)]), 18),
        (mixed(&[(6, 1), (3, 6)]), 18),
        (mixed(&[(2, 20)]), 24),
        (mixed(&[(9, 1), (3, 9)]), 27),
        (mixed(&[(8, 1), (4, 8)]), 32),
        (mixed(&[(6, 4)]), 49),
        (mixed(&[(9, 10)]), 81),
        (mixed(&[(5, 2), (3, 3)]), 25),
        (mixed(&[(4, 9), (2, 4)]), 32),
        (mixed(&[(6, 3)]), 36),
        (mixed(&[(3, 12), (2, 11)]), 36),
        (mixed(&[(3, 13), (2, 4)]), 36),
        (mixed(&[(5, 11)]), 50),
        (mixed(&[(3, 25)]), 54),
        (mixed(&[(4, 21)]), 64),
        (mixed(&[(7, 15)]), 98),
        (mixed(&[(20, 20)]), 529),
    ] {
        let plan = plan(&levels);
        assert_eq!((plan.cases().len(), plan.is_orthogonal()), (cases, true), "{levels:?}");
    }
}

#[test]
fn verification_notices_one_changed_level() {
    let mut cases = plan(&[3, 3, 3]).cases;
    cases[0][1] = (cases[0][1] + 1) % 3;
    assert!(!is_orthogonal(&cases, &[3, 3, 3]));
}

#[test]
fn efficiency_agrees_with_a_hand_calculation() {
    assert!((plan(&[3, 3, 3, 3]).efficiency() - 1.0).abs() < 1e-5);
    // The two-level criterion is shown 6 times to 3, so its information is 4·(2/3)·(1/3) of the
    // ideal, and it is one of eight effects.
    assert!((plan(&[3, 3, 3, 2]).efficiency() - (8.0_f64 / 9.0).powf(1.0 / 8.0)).abs() < 1e-5);
}

#[test]
fn the_seed_changes_only_the_order() {
    let domain = Domain::with_levels(&[5, 5, 3, 3, 3]).unwrap();
    let [one, other] = [1, 2].map(|seed| Plan::new(&domain, seed).cases);
    assert_ne!(one, other);
    assert_eq!(one.iter().collect::<HashSet<_>>(), other.iter().collect::<HashSet<_>>());
    assert_eq!(one.iter().collect::<HashSet<_>>().len(), 25);
}

#[test]
fn forbidden_combinations_give_an_efficient_plan_without_them() {
    let domain =
        proposals_with("'Initial investment' = '$0.5M'\n'NPV of cash flow' = ['$4M', '$5M']");
    let plan = Plan::new(&domain, 0);
    assert!(plan.cases().iter().all(|case| case[1] != 4 || case[0] < 3));
    assert_eq!((plan.cases().len(), plan.is_orthogonal()), (25, false));
    assert!((0.93..1.0).contains(&plan.efficiency()), "{}", plan.efficiency());
}

#[test]
fn a_level_that_never_occurs_is_left_out_of_the_plan() {
    let plan = Plan::new(&proposals_with("'NPV of cash flow' = '$1M'"), 0);
    assert!(plan.cases().iter().all(|case| case[0] != 0) && plan.efficiency() > 0.93);
}

#[test]
fn criteria_that_always_go_together_have_no_efficiency() {
    let domain = proposals_with(
        "'Market growth rate' = 'fair'\n'Capability to market' = ['good', 'very good']\n\
         [[forbidden]]\n'Market growth rate' = ['good', 'very good']\n'Capability to market' = 'fair'",
    );
    assert_eq!(Plan::new(&domain, 0).efficiency(), 0.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_criteria_get_an_orthogonal_plan_of_one_size_in_any_order(
        levels in prop::collection::vec(2..9usize, 1..14),
    ) {
        let reversed: Vec<usize> = levels.iter().rev().copied().collect();
        let (plan, other) = (plan(&levels), plan(&reversed));
        prop_assert!(plan.is_orthogonal() && other.is_orthogonal());
        prop_assert_eq!(plan.cases().len(), other.cases().len());
    }
}
