//! The Tower of Hanoi. A state's number, in base 3, is the peg of each disc.

use super::names::{index_of, letter, no_size, no_such_state};
use super::space::{World, within_limit};
use crate::Error;
use crate::neurosolver::{Node, Transition};

/// Discs on three pegs. One moves at a time, and never onto a smaller one.
#[derive(Clone, Copy, Debug)]
pub struct Hanoi {
    discs: u32,
}

impl Hanoi {
    /// The number of pegs.
    pub(crate) const PEGS: u32 = 3;

    /// The puzzle with this many discs.
    pub fn new(discs: usize) -> Result<Self, Error> {
        if discs == 0 {
            return Err(no_size("hanoi"));
        }
        within_limit(&format!("hanoi:{discs}"), f64::from(Self::PEGS).powf(discs as f64))?;
        Ok(Self { discs: discs as u32 })
    }

    /// The number of discs.
    pub(crate) fn discs(&self) -> usize {
        self.discs as usize
    }

    /// The peg of each disc, smallest first.
    pub(crate) fn pegs(&self, mut state: Node) -> impl Iterator<Item = u8> {
        (0..self.discs).map(move |_| {
            let peg = state % Self::PEGS;
            state /= Self::PEGS;
            peg as u8
        })
    }

    /// The disc that moves between two states, from 0, with the pegs that it leaves and reaches.
    pub(crate) fn moved(&self, from: Node, to: Node) -> Option<(u8, u8, u8)> {
        let mut discs = (0..).zip(self.pegs(from).zip(self.pegs(to)));
        discs.find_map(|(disc, (old, new))| (old != new).then_some((disc, old, new)))
    }

    /// The state with each disc, smallest first, on the given peg.
    pub(crate) fn state(pegs: impl DoubleEndedIterator<Item = u8>) -> Node {
        pegs.rev().fold(0, |state, peg| state * Self::PEGS + Node::from(peg))
    }
}

impl World for Hanoi {
    fn states(&self) -> usize {
        Self::PEGS.pow(self.discs) as usize
    }

    fn moves(&self, from: Node, _: &[bool], moves: &mut Vec<Transition>) {
        // Going from the smallest disc up, a disc is free if its peg is still clear of smaller
        // ones, and may go to any other clear peg.
        let mut clear = [true; Self::PEGS as usize];
        for (disc, peg) in (0..).zip(self.pegs(from)) {
            if std::mem::take(&mut clear[usize::from(peg)]) {
                let place = Self::PEGS.pow(disc);
                let lifted = from - Node::from(peg) * place;
                let targets = (0..Self::PEGS).filter(|&target| clear[target as usize]);
                moves.extend(targets.map(|target| Transition::unit(from, lifted + target * place)));
            }
        }
    }

    fn name(&self, state: Node) -> String {
        self.pegs(state).map(letter).collect()
    }

    fn find(&self, text: &str) -> Result<Node, Error> {
        let pegs = text.trim().chars().map(|peg| index_of(peg, Self::PEGS as usize));
        match pegs.collect::<Option<Vec<_>>>() {
            Some(pegs) if pegs.len() == self.discs() => Ok(Self::state(pegs.into_iter())),
            _ => {
                let (discs, example) = (self.discs, self.name(1));
                let advice =
                    format!("give A, B or C for each of the {discs} discs, smallest first");
                Err(no_such_state(text, format!("{advice}, as in {example}")))
            }
        }
    }

    fn default_ends(&self) -> (Option<Node>, Vec<Node>) {
        (Some(0), vec![self.states() as Node - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_top_disc_moves_and_never_onto_a_smaller_one() {
        let hanoi = Hanoi::new(3).unwrap();
        let mut moves = Vec::new();
        hanoi.moves(hanoi.find("aab").unwrap(), &[], &mut moves);
        let names: Vec<_> = moves.iter().map(|step| hanoi.name(step.to)).collect();
        assert_eq!(names, ["BAB", "CAB", "AAC"]);
    }

    #[test]
    fn a_state_needs_a_peg_for_every_disc() {
        let hanoi = Hanoi::new(3).unwrap();
        for text in ["AA", "AAAA", "AAD", ""] {
            assert!(hanoi.find(text).unwrap_err().to_string().contains("as in BAA"), "{text}");
        }
    }

    #[test]
    fn too_many_discs_are_refused_with_their_size() {
        let refusal = |discs| Hanoi::new(discs).unwrap_err().to_string();
        assert_eq!(refusal(14), "hanoi:14 has 4,782,969 states, and the limit is 4,194,304");
        assert!(refusal(64).contains("about 3.4e30 states"));
        assert!(refusal(usize::MAX).contains("over 9e307 states"));
    }
}
