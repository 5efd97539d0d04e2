//! What every world must offer, and the limit on its size.

use std::any::Any;
use std::fmt::Debug;

use crate::Error;
use crate::neurosolver::{Node, Transition};
use crate::wording::fixed;

/// The most states that a world may have: a map of 2048 by 2048, four times Moving AI's city maps.
const MAX_STATES: usize = 1 << 22;

/// A state space. Its states are numbered from 0, and each gets one column.
pub trait World: Any + Debug + Send + Sync {
    /// The number of states, walls included.
    fn states(&self) -> usize;

    /// Lists the moves from a state, each successor once, in an empty vector. Moves into `walls`
    /// may be left in, since the caller removes them.
    fn moves(&self, from: Node, walls: &[bool], moves: &mut Vec<Transition>);

    /// What a state is called.
    fn name(&self, state: Node) -> String;

    /// The state that some text names.
    fn find(&self, text: &str) -> Result<Node, Error>;

    /// The start and the goals to use when none are given, as far as the world has any.
    fn default_ends(&self) -> (Option<Node>, Vec<Node>);

    /// For each state, how many of the observed sequences ended there, if the world records that.
    fn stops(&self) -> &[f64] {
        &[]
    }

    /// Which states begin as walls.
    fn walls(&self) -> Vec<bool> {
        vec![false; self.states()]
    }

    /// Lists the moves that arrive at a state, in an empty vector, given those `leaving` it. A
    /// world in which some move cannot be undone must supply this.
    fn arrivals(&self, to: Node, leaving: &[Transition], arriving: &mut Vec<Transition>) {
        arriving.extend(leaving.iter().map(|back| Transition { from: back.to, to, ..*back }));
    }
}

/// Refuses a world past [`MAX_STATES`], before anything of its size is allocated.
pub(super) fn within_limit(world: &str, states: f64) -> Result<(), Error> {
    /// A float holds every whole number below this, so its digits are all true.
    const EXACT: f64 = 9e15;
    if states <= MAX_STATES as f64 {
        return Ok(());
    }
    let states = match states {
        ..EXACT => fixed(states, 0),
        f64::INFINITY => format!("over {:.0e}", f64::MAX / 2.0),
        _ => format!("about {states:.1e}"),
    };
    let limit = fixed(MAX_STATES as f64, 0);
    Err(Error::input(format!("{world} has {states} states, and the limit is {limit}")))
}
