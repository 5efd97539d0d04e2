//! How the rat wanders while it learns.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::neurosolver::{Connections, Node, Transition};

/// Spreads neighbouring seeds far apart, so that they share no steps: 2⁶⁴ over the golden ratio.
const SEED_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Picks one of the moves on offer. The rat is curious: it goes somewhere new if it can, and then
/// tries a move that it has never made. Failing both, it avoids inhibited columns, and follows the
/// world's own counts.
///
/// Each step has its own random stream, so that going back needs no generator to be rewound.
pub(super) fn wander(
    mut moves: Vec<Transition>,
    connections: &Connections,
    inhibited: impl Fn(Node) -> bool,
    seed: u64,
    step: usize,
) -> Option<Transition> {
    let dullness = |&Transition { from, to, .. }: &Transition| {
        let visited = connections.received(to) + connections.sent(to) > 0.0;
        (visited, connections.count(from, to) > 0.0, inhibited(to))
    };
    let least = moves.iter().map(dullness).min()?;
    moves.retain(|offer| dullness(offer) == least);
    let stream = seed.wrapping_mul(SEED_STRIDE).wrapping_add(step as u64);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(stream);
    let chosen = moves.choose_weighted(&mut rng, |offer| offer.count).ok()?;
    Some(Transition { count: 1.0, ..*chosen })
}
