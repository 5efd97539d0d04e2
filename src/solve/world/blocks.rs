//! The blocks world: lettered blocks in stacks on a table.

use super::names::{index_of, letter, no_size, no_such_state};
use super::space::{World, within_limit};
use crate::Error;
use crate::neurosolver::{Node, Transition};

/// What each block stands on, four bits a block. The limit on states allows eight blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Supports(u32);

/// The support of a block that stands on no other.
const TABLE: u8 = 0xF;

impl Supports {
    const ALL_ON_TABLE: Self = Self(u32::MAX);

    fn of(self, block: u8) -> u8 {
        (self.0 >> (4 * block)) as u8 & 0xF
    }

    fn with(self, block: u8, support: u8) -> Self {
        Self(self.0 & !(0xF << (4 * block)) | u32::from(support) << (4 * block))
    }

    /// The block that stands on `support`, among the first `blocks`.
    fn above(self, support: u8, blocks: u8) -> Option<u8> {
        (0..blocks).find(|&block| self.of(block) == support)
    }
}

/// Blocks that move one at a time, from the top of a stack to the table or to another stack.
#[derive(Clone, Debug)]
pub struct Blocks {
    blocks: u8,
    /// Every arrangement, in ascending order. A state is an index into this.
    arrangements: Vec<Supports>,
}

impl Blocks {
    /// The puzzle with this many blocks.
    pub fn new(blocks: usize) -> Result<Self, Error> {
        if blocks == 0 {
            return Err(no_size("blocks"));
        }
        within_limit(&format!("blocks:{blocks}"), count_arrangements(blocks))?;
        // Each new block starts a stack, goes directly under an earlier block, or tops a stack.
        let mut arrangements = vec![Supports::ALL_ON_TABLE];
        for new in 0..blocks as u8 {
            for earlier in arrangements.clone() {
                for old in 0..new {
                    arrangements.push(earlier.with(new, earlier.of(old)).with(old, new));
                    if earlier.above(old, new).is_none() {
                        arrangements.push(earlier.with(new, old));
                    }
                }
            }
        }
        arrangements.sort_unstable();
        Ok(Self { blocks: blocks as u8, arrangements })
    }

    /// The number of blocks.
    pub(crate) fn blocks(&self) -> usize {
        usize::from(self.blocks)
    }

    /// A state's stacks, each bottom first, in the order of their bottom blocks.
    pub(crate) fn stacks(&self, state: Node) -> Vec<Vec<u8>> {
        let supports = self.arrangements[state as usize];
        let stack = |bottom| {
            std::iter::successors(Some(bottom), |&block| supports.above(block, self.blocks))
                .collect()
        };
        (0..self.blocks).filter(|&block| supports.of(block) == TABLE).map(stack).collect()
    }

    /// The block that moves between two states, and the block that it lands on, if any.
    pub(crate) fn moved(&self, from: Node, to: Node) -> Option<(u8, Option<u8>)> {
        let (before, after) = (self.arrangements[from as usize], self.arrangements[to as usize]);
        let block = (0..self.blocks).find(|&block| before.of(block) != after.of(block))?;
        Some((block, Some(after.of(block)).filter(|&support| support != TABLE)))
    }

    fn state(&self, supports: Supports) -> Node {
        self.arrangements.partition_point(|&other| other < supports) as Node
    }

    fn stacked(&self, stacks: &[Vec<u8>]) -> Node {
        let pairs = stacks.iter().flat_map(|stack| stack.windows(2));
        self.state(pairs.fold(Supports::ALL_ON_TABLE, |all, pair| all.with(pair[1], pair[0])))
    }
}

/// The number of sets of lists of n things: a(n) = (2n - 1)·a(n-1) - (n - 1)(n - 2)·a(n-2).
fn count_arrangements(blocks: usize) -> f64 {
    let (mut before, mut count) = (1.0_f64, 1.0_f64);
    for n in (2..=blocks).map(|n| n as f64) {
        (before, count) = (count, (2.0 * n - 1.0) * count - (n - 1.0) * (n - 2.0) * before);
        if !count.is_finite() {
            return f64::INFINITY;
        }
    }
    count
}

impl World for Blocks {
    fn states(&self) -> usize {
        self.arrangements.len()
    }

    fn moves(&self, from: Node, _: &[bool], moves: &mut Vec<Transition>) {
        let supports = self.arrangements[from as usize];
        let covered = (0..self.blocks).fold(0_u16, |set, block| set | 1 << supports.of(block));
        let tops = (0..self.blocks).filter(|block| covered & 1 << block == 0);
        for block in tops.clone() {
            let places = tops.clone().chain([TABLE]);
            let places = places.filter(|&place| place != block && place != supports.of(block));
            let states = places.map(|place| self.state(supports.with(block, place)));
            moves.extend(states.map(|to| Transition::unit(from, to)));
        }
    }

    fn name(&self, state: Node) -> String {
        let stacks = self.stacks(state).into_iter();
        let names: Vec<String> =
            stacks.map(|stack| stack.into_iter().map(letter).collect()).collect();
        names.join("/")
    }

    fn find(&self, text: &str) -> Result<Node, Error> {
        let stack =
            |stack: &str| stack.trim().chars().map(|c| index_of(c, self.blocks())).collect();
        let stacks =
            text.split('/').map(stack).collect::<Option<Vec<Vec<u8>>>>().unwrap_or_default();
        let mut used = stacks.concat();
        used.sort_unstable();
        if used.into_iter().eq(0..self.blocks) {
            return Ok(self.stacked(&stacks));
        }
        let (last, example) = (letter(self.blocks - 1), self.name(self.states() as Node / 2));
        let advice = format!("use each of A to {last} once, in stacks from the bottom up");
        Err(no_such_state(text, format!("{advice}, as in {example}")))
    }

    fn default_ends(&self) -> (Option<Node>, Vec<Node>) {
        let upright = self.stacked(&[(0..self.blocks).collect()]);
        (Some(upright), vec![self.stacked(&[(0..self.blocks).rev().collect()])])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_are_the_sets_of_lists() {
        let states: Vec<_> = (1..=7).map(|blocks| Blocks::new(blocks).unwrap().states()).collect();
        assert_eq!(states, [1, 3, 13, 73, 501, 4051, 37_633]);
        let refusal = Blocks::new(9).unwrap_err().to_string();
        assert_eq!(refusal, "blocks:9 has 4,596,553 states, and the limit is 4,194,304");
        assert!(Blocks::new(usize::MAX).is_err());
    }

    #[test]
    fn every_state_is_found_by_its_name_and_stacks_have_no_order() {
        let blocks = Blocks::new(4).unwrap();
        for state in 0..blocks.states() as Node {
            assert_eq!(blocks.find(&blocks.name(state)), Ok(state));
        }
        assert_eq!(blocks.find("db / ac"), blocks.find("AC/DB"));
        for text in ["ABC", "ABCC", "ABCDE", "AB/CD/A", ""] {
            assert!(blocks.find(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_top_block_goes_to_the_table_or_onto_another_stack() {
        let blocks = Blocks::new(3).unwrap();
        let mut moves = Vec::new();
        blocks.moves(blocks.find("AC/B").unwrap(), &[], &mut moves);
        let names: Vec<_> = moves.iter().map(|step| blocks.name(step.to)).collect();
        assert_eq!(names, ["ACB", "A/BC", "A/B/C"]);
    }
}
