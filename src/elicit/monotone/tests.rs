use fearless_simd::{Level, dispatch, prelude::*};
use rand::{RngExt, SeedableRng};

use super::interaction::Operator;
use super::prior::Network;
use super::*;
use crate::elicit::Random;
use crate::math::lanes::narrow::Vector;

const TERMS: [Interaction; 3] = [
    Interaction { operator: Operator::Median, criteria: [0, 1, 2] },
    Interaction { operator: Operator::MinOfMax, criteria: [1, 2, 0] },
    Interaction { operator: Operator::Max, criteria: [0, 1, 1] },
];

/// Four ordered levels, three unordered ones, and three whose order is freed.
fn network() -> Network {
    let mut criteria = crate::elicit::Domain::with_levels(&[4, 3, 3]).unwrap().criteria().to_vec();
    criteria[1].ordered = false;
    let masks = vec![Lanes([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]); TERMS.len()];
    Network::new(&criteria, &[Order::Rising, Order::Free, Order::Free], masks)
}

/// The outputs for a case, and their gradient.
fn run(theta: &[Lanes], rows: &[usize]) -> (Lanes, Vec<Lanes>) {
    let (mut network, mut slopes) = (network(), Weights::zeros(10, TERMS.len()));
    let mut gradient = vec![Lanes::default(); theta.len()];
    let output = dispatch!(Level::new(), simd => {
        network.set(simd, theta);
        let pass = network.weights.forward(simd, rows, &TERMS);
        network.weights.backward((rows, &TERMS), &pass, Vector::splat(simd, 1.0), &mut slopes);
        network.pull_back(simd, &slopes, &mut gradient);
        Lanes(pass.output.to_array())
    });
    (output, gradient)
}

fn parameters(seed: u64) -> Vec<Lanes> {
    let mut random = Random::seed_from_u64(seed);
    let count = network().start(&[4, 3, 3].map(Array1::zeros)).len();
    (0..count).map(|_| Lanes(std::array::from_fn(|_| random.random_range(-1.2..1.2)))).collect()
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    const NUDGE: f32 = 1e-3;
    let theta = parameters(1);
    for rows in [[0, 4, 8], [1, 5, 7], [2, 6, 8], [3, 4, 9]] {
        for (at, slope) in run(&theta, &rows).1.iter().enumerate() {
            let [up, down] = [NUDGE, -NUDGE].map(|nudge| {
                let mut theta = theta.clone();
                theta[at].0.iter_mut().for_each(|value| *value += nudge);
                run(&theta, &rows).0
            });
            for ((up, down), slope) in up.0.iter().zip(down.0).zip(slope.0) {
                let measured = (up - down) / (2.0 * NUDGE);
                assert!((measured - slope).abs() < 2e-3, "{at}: {measured} against {slope}");
            }
        }
    }
}

#[test]
fn no_parameters_make_a_better_level_score_lower() {
    for theta in (0..20).map(parameters) {
        let scores = [0, 1, 2, 3].map(|level| run(&theta, &[level, 5, 7]).0);
        for chain in 0..LANES {
            assert!(scores.is_sorted_by(|a, b| a.0[chain] <= b.0[chain] + 1e-6));
        }
    }
}

#[test]
fn each_interaction_of_three_criteria_is_a_different_function() {
    let table = |it: &Interaction| {
        let corner =
            |bits: usize| it.operator.of(it.criteria.map(|at| (bits >> at & 1) as f64)) > 0.5;
        (0..8).map(corner).collect::<Vec<_>>()
    };
    // Of Dedekind's 20 monotone functions of three bits, two are constant and three are one bit.
    let tables =
        std::collections::HashSet::<_>::from_iter(Interaction::all(&[0, 1, 2]).iter().map(table));
    assert_eq!((Interaction::all(&[0, 1, 2]).len(), tables.len()), (15, 15));
}
