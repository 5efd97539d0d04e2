//! Where any number lies, for a criterion whose levels are quantities or bands of them.
//!
//! As in a knowledge base's own answers, a number in a band is on that level, one between two levels
//! is a mixture of them, and one beyond the levels is on the outermost.

use crate::elicit::Ladder;
use crate::store::model::Model;

/// Signs that a cell may have around its number, and that mean nothing to it.
pub const ORNAMENTS: [&str; 5] = [" ", "$", "€", "£", "¥"];

/// The numbers above the stretch before, and up to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub end: f64,
    /// Whether `end` itself is among them.
    pub holds_end: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// On this level.
    On(usize),
    /// Between two levels, each given with the number at which it is reached.
    Between([(usize, f64); 2]),
}

/// An input's levels as quantities, if it is a criterion and they are.
pub fn ladder(model: &Model, input: usize) -> Option<Ladder> {
    let Model::KnowledgeBase(knowledge) = model else { return None };
    Ladder::of(&knowledge.domain().criteria()[input].levels)
}

/// The whole number line, from its lowest stretch.
pub fn stretches(ladder: &Ladder) -> Vec<Stretch> {
    let marks = [&[f64::NEG_INFINITY], &ladder.marks()[..], &[f64::INFINITY]].concat();
    let mut stretches: Vec<Stretch> = Vec::new();
    for &[start, end] in marks.array_windows() {
        let middle = start.max(f64::MIN).midpoint(end.min(f64::MAX));
        for (number, holds_end) in [(middle, false), (end, true)] {
            let Some(at) = ladder.position(number).filter(|_| number.is_finite()) else { continue };
            let place = match at.from == at.to || holds_end {
                true => Place::On(at.nearest()),
                false => Place::Between([(at.from, start), (at.to, end)]),
            };
            stretches.pop_if(|last| last.place == place);
            stretches.push(Stretch { end, holds_end, place });
        }
    }
    stretches
}
