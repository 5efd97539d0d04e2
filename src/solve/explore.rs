//! How the rat wanders while it learns.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::neurosolver::{Connections, Node, Transition};

/// The most moves that the rat may explore for at a time. Their trace fills 64 MB.
pub const MAX_EXPLORATION: u32 = 1_000_000;

/// A walk that the rat learns from, in place of being given every transition of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exploration {
    pub moves: u32,
    pub seed: u64,
}

/// Spreads neighbouring seeds far apart, so that they share no steps: 2⁶⁴ over the golden ratio.
const SEED_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Picks the next move of a novelty-seeking walk. It prefers an unvisited state, then an untried
/// move, then an uninhibited column. Among equals it draws in proportion to the world's counts.
///
/// Each step has its own random stream, so that going back needs no generator to be rewound.
pub(super) fn wander(
    mut moves: Vec<Transition>,
    connections: &Connections,
    inhibited: impl Fn(Node) -> bool,
    seed: u64,
    step: usize,
) -> Option<Transition> {
    let familiarity = |&Transition { from, to, .. }: &Transition| {
        let visited = connections.received(to) + connections.sent(to) > 0.0;
        (visited, connections.count(from, to) > 0.0, inhibited(to))
    };
    let least = moves.iter().map(familiarity).min()?;
    moves.retain(|offer| familiarity(offer) == least);
    let stream = seed.wrapping_mul(SEED_STRIDE).wrapping_add(step as u64);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(stream);
    let chosen = moves.choose_weighted(&mut rng, |offer| offer.count).ok()?;
    Some(Transition { count: 1.0, ..*chosen })
}
