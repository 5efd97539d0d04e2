use super::*;
use crate::elicit::Domain;
use crate::elicit::judgment::Role;

fn judgments() -> Vec<Judgment> {
    let judge = |case: Case| {
        let score = 0.3 + 0.04 * (case[0] * case[2]) as f64 + 0.1 * (case[1] % 2) as f64;
        Judgment { case, score, role: Role::Given }
    };
    Domain::with_levels(&[4, 3, 3]).unwrap().every_case().step_by(2).map(judge).collect()
}

fn fit(judgments: &[Judgment]) -> GaussianProcess {
    let kernel = Kernel::usual(vec![(4, true), (3, false), (3, true)]);
    GaussianProcess::fit(kernel, 0, judgments, &vec![1.0; judgments.len()])
}

#[test]
fn a_held_out_score_is_that_of_a_network_without_the_judgment() {
    let all = judgments();
    let without = fit(&all[1..]).scores(&[all[0].case.clone()])[0];
    assert!((fit(&all).held_out(&all)[0] - without).abs() < 1e-9);
}

#[test]
fn effects_are_averages_over_every_case() {
    let net = fit(&judgments());
    let cases: Vec<Case> = Domain::with_levels(&[4, 3, 3]).unwrap().every_case().collect();
    let contrast = |case: &Case| (f64::from(case[0] == 3) - f64::from(case[0] == 0)) / 9.0;
    let contrast: Array1<f64> = cases.iter().map(contrast).collect();
    let variance = contrast.dot(&net.respond(&cases).covariances(cases.len()).dot(&contrast));
    let (rise, sd) = net.effects(0).rise(0, 3);
    assert!((rise - contrast.dot(&net.scores(&cases))).abs() < 1e-9);
    assert!((sd - variance.sqrt()).abs() < 1e-7);
}

#[test]
fn the_slopes_agree_with_finite_differences_of_the_likelihood() {
    let likelihood = |units: &Units| {
        let mut inverse = units.solve(&units.kernel.terms());
        let mut sum = -units.scores.dot(&inverse.dot(&units.scores));
        // The pivots of Gaussian elimination multiply to the determinant.
        for at in 0..inverse.nrows() {
            sum += inverse[[at, at]].ln();
            let row = &inverse.row(at) / inverse[[at, at]];
            for mut other in inverse.rows_mut() {
                let factor = other[at];
                other.scaled_add(-factor, &row);
            }
        }
        sum / 2.0
    };
    let units = fit(&judgments()).units;
    for (at, slope) in units.slopes().into_iter().enumerate() {
        let mut nudged = units.clone();
        nudged.kernel.logs[at] += 1e-5;
        assert!(((likelihood(&nudged) - likelihood(&units)) / 1e-5 - slope).abs() < 1e-3, "{at}");
    }
}

#[test]
fn units_are_distinct_and_include_the_newest_judgment() {
    assert!(spread(7, 9).eq(0..7));
    let places: Vec<usize> = spread(1728, 600).collect();
    assert!(places.is_sorted_by(|a, b| a < b) && places[599] == 1727);
}
