//! State spaces: what the states are called, and which moves join them.

mod blocks;
mod drawing;
mod graph;
mod hanoi;
mod maze;
mod table;

pub use blocks::Blocks;
pub use graph::Graph;
pub use hanoi::Hanoi;
pub use maze::Maze;
pub use table::ColumnNames;

use super::MAX_STATES;
use crate::Error;
use crate::neurosolver::{Node, Transition};

/// A state space. Its states are numbered from 0, and each gets one column.
pub trait World: std::fmt::Debug + Send + Sync {
    /// The number of states, walls included.
    fn states(&self) -> usize;

    /// Lists the moves from a state, each successor once, in an empty vector. Moves into `walls`
    /// may be left in, since the caller removes them.
    fn moves(&self, from: Node, walls: &[bool], moves: &mut Vec<Transition>);

    /// What a state is called.
    fn name(&self, state: Node) -> String;

    /// The state that some text names.
    fn find(&self, text: &str) -> Result<Node, Error>;

    /// The usual start and goals, as far as the world has any.
    fn usual(&self) -> (Option<Node>, Vec<Node>);

    /// What the world looks like.
    fn shape(&self) -> Shape<'_> {
        Shape::Graph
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

/// The kinds of world that have a picture of their own.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// Cells on a grid.
    Maze(&'a Maze),
    /// Discs on pegs.
    Hanoi(&'a Hanoi),
    /// Stacks of blocks.
    Blocks(&'a Blocks),
    /// Named states, and nothing more.
    Graph,
}

/// Refuses a world past [`MAX_STATES`], before anything of its size is allocated.
fn within_limit(world: &str, states: f64) -> Result<(), Error> {
    /// A float holds every whole number below this, so its digits are all true.
    const EXACT: f64 = 9e15;
    if states <= MAX_STATES as f64 {
        return Ok(());
    }
    let states = match states {
        ..EXACT => grouped(states as u64),
        f64::INFINITY => format!("over {:.0e}", f64::MAX / 2.0),
        _ => format!("about {states:.1e}"),
    };
    let limit = grouped(MAX_STATES as u64);
    Err(Error::input(format!("{world} has {states} states, and the limit is {limit}")))
}

/// A number with its thousands set apart.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A line of a file, with its number from 1.
type Line<'a> = (usize, &'a str);

/// The lines of a file from any system.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

fn no_size(puzzle: &str) -> Error {
    Error::setting(format!("{puzzle} needs a size from 1 up, as in {puzzle}:4"))
}

fn no_such_state(text: &str, advice: impl Into<String>) -> Error {
    Error::setting(format!("\"{text}\" is not a state here: {}", advice.into()))
}

/// The first few of some names, for a message.
fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let listed = names.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    if names.next().is_some() { listed + " and more" } else { listed }
}

/// The letter of a peg or a block.
pub(crate) fn letter(index: u8) -> char {
    char::from(b'A' + index)
}

/// The peg or block that a letter names, if it is among the first `count`.
fn index_of(name: char, count: usize) -> Option<u8> {
    (0..count as u8).find(|&index| letter(index) == name.to_ascii_uppercase())
}
