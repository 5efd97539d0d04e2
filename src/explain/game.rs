//! Shapley's game between a case and one reference, played as a walk out from the case and back.
//!
//! The players are the inputs on which the two differ, since the others change nothing.

use ndarray::ArrayView1;
use rand::seq::SliceRandom;

use super::{Walk, same, stream};

/// The most players whose coalitions are all tried, however many steps can be afforded.
const EXACT_PLAYERS: usize = 10;

pub(super) struct Game {
    players: Vec<usize>,
    is_exact: bool,
}

impl Game {
    /// The game and its walk from `case`, which goes through every coalition if that can be
    /// afforded, and otherwise through random orders of the players.
    pub fn plan<'a>(
        case: ArrayView1<f64>,
        reference: ArrayView1<'a, f64>,
        affordable: usize,
        seed: usize,
    ) -> (Self, Walk<'a>) {
        let mut players: Vec<usize> =
            (0..case.len()).filter(|&input| !same(case[input], reference[input])).collect();
        let (mut steps, count) = (Vec::with_capacity(affordable), players.len());
        let is_exact = count <= EXACT_PLAYERS && 1 << count <= affordable.max(1);
        if is_exact {
            let tour = (0..1 << count).map(gray);
            for (from, to) in tour.clone().zip(tour.skip(1).chain([0])).filter(|_| count > 0) {
                steps.push(players[(from ^ to).ilog2() as usize]);
            }
        } else {
            // Going back in the same order plays the reverse order. One such pair is already exact
            // where inputs act alone or in twos.
            let mut random = stream(seed);
            for _ in 0..(affordable / (2 * case.len())).max(1) {
                players.shuffle(&mut random);
                steps.extend(&players);
                steps.extend(&players);
            }
        }
        (Self { players, is_exact }, Walk { other: reference, steps })
    }

    /// Credits each player with its value, in parts. `answers` are one output's, before the game's
    /// steps and after each of them.
    pub fn settle(
        &self,
        steps: &[usize],
        answers: ArrayView1<f64>,
        mut credit: impl FnMut(usize, f64),
    ) {
        let count = self.players.len();
        if !self.is_exact {
            let share = count as f64 / steps.len() as f64;
            for (leg, steps) in steps.chunks(count).enumerate() {
                let share = if leg % 2 == 0 { -share } else { share };
                for (at, &input) in (leg * count..).zip(steps) {
                    credit(input, share * (answers[at + 1] - answers[at]));
                }
            }
            return;
        }
        // The answer for each set of players that have turned to the reference.
        let mut worth = vec![0.0; 1 << count];
        (0..1 << count).for_each(|at| worth[gray(at)] = answers[at]);
        let weights: Vec<f64> = (0..count).map(|size| shapley_weight(size, count)).collect();
        for (player, &input) in self.players.iter().enumerate() {
            let others = (0..worth.len()).filter(|turned| turned >> player & 1 == 0);
            let gain = |turned: usize| {
                weights[turned.count_ones() as usize]
                    * (worth[turned] - worth[turned | 1 << player])
            };
            credit(input, others.map(gain).sum());
        }
    }
}

/// Gray's code, in which each set differs from the one before by a single member.
fn gray(place: usize) -> usize {
    place ^ place >> 1
}

/// The share of all orders in which a player joins just after a given coalition of this size:
/// size! (players - size - 1)! / players!
fn shapley_weight(size: usize, players: usize) -> f64 {
    let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
    factorial(size) * factorial(players - size - 1) / factorial(players)
}
