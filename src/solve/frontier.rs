//! The priority queue of Dijkstra's algorithm: columns that are reached but not yet settled.
//!
//! It is a bucket queue (Dial's algorithm). If no connection is shorter than a bucket is wide, the
//! columns of one bucket cannot improve each other's distances. They settle together as one wave,
//! with no sorting. Where lengths are too uneven for that, it falls back to a binary heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::neurosolver::Node;

/// Waves are this much narrower than the least length, so that rounding can never put a column
/// in the same wave as the one that excited it.
const SAFETY: f64 = 1.0 - 1e-5;
/// Past this ratio of greatest to least length, rounding could outgrow [`SAFETY`] in the
/// largest world, and most buckets would be empty.
const WIDEST_RATIO: f64 = 1024.0;

#[derive(Clone, Debug)]
pub(super) struct Frontier {
    /// Waves per unit of distance.
    density: f64,
    /// A power of two of buckets, or none if lengths are too uneven for waves to have a width.
    ring: Vec<Vec<Node>>,
    /// The bucket that is due next.
    turn: usize,
    /// In place of the ring: each wave is the columns of exactly one distance. Floats that are not
    /// negative sort as their bits do.
    heap: BinaryHeap<Reverse<(u64, Node)>>,
    /// An emptied wave, kept for its allocation.
    spare: Vec<Node>,
}

impl Frontier {
    /// An empty frontier, for connections whose lengths lie between these two.
    pub fn new((least, greatest): (f64, f64)) -> Self {
        let density = (least * SAFETY).recip();
        let is_even = density.is_normal() && greatest < least * WIDEST_RATIO;
        // One bucket for the wave that is settling, one for rounding up, and one for its error.
        let buckets =
            if is_even { ((greatest * density) as usize + 3).next_power_of_two() } else { 0 };
        let ring = vec![Vec::new(); buckets];
        Self { density, ring, turn: 0, heap: BinaryHeap::new(), spare: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, column: Node, distance: f64) {
        let bucket = (distance * self.density) as i64 as usize & self.ring.len().wrapping_sub(1);
        match self.ring.get_mut(bucket) {
            Some(bucket) => bucket.push(column),
            None => self.heap.push(Reverse((distance.to_bits(), column))),
        }
    }

    /// The next wave. It may repeat columns that came before.
    pub fn pop(&mut self) -> Option<Vec<Node>> {
        let mut wave = std::mem::take(&mut self.spare);
        if let Some(&Reverse((distance, _))) = self.heap.peek() {
            while let Some(&Reverse((_, column))) =
                self.heap.peek().filter(|top| top.0.0 == distance)
            {
                wave.push(column);
                self.heap.pop();
            }
        } else {
            let mut order = (self.turn..self.ring.len()).chain(0..self.turn);
            self.turn = order.find(|&bucket| !self.ring[bucket].is_empty())?;
            std::mem::swap(&mut wave, &mut self.ring[self.turn]);
        }
        Some(wave)
    }

    /// Takes back a wave that has been dealt with.
    pub fn recycle(&mut self, mut wave: Vec<Node>) {
        wave.clear();
        self.spare = wave;
    }

    /// Moves every column to `columns`, and starts again from distance 0.
    pub fn empty_into(&mut self, columns: &mut Vec<Node>) {
        self.ring.iter_mut().for_each(|bucket| columns.append(bucket));
        columns.extend(self.heap.drain().map(|Reverse((_, column))| column));
        self.turn = 0;
    }
}
