//! A sparse matrix in compressed rows, which can grow anywhere as connections are learned.
//!
//! Each entry stores its column as an offset from the row's index. In a regular world most rows are
//! then alike, and are stored once: a maze of a million cells has a few dozen different rows, which
//! stay in the processor's nearest cache. A shared row is copied when it first changes.

use std::ops::Range;

/// A column's index, which is also the number of its state.
pub type Node = u32;

/// Packing this into 12 bytes saves a quarter of an irregular world's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, packed(4))]
struct Link {
    offset: i32,
    value: f64,
}

fn offset(row: Node, node: Node) -> i32 {
    node.wrapping_sub(row).cast_signed()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// For each column, values keyed by other columns in ascending order.
#[derive(Clone, Debug, Default)]
pub(super) struct SparseRows {
    rows: Vec<Span>,
    /// How many links each row can hold where it is. A row that may be shared has a capacity of 0.
    capacities: Vec<u32>,
    links: Vec<Link>,
}

impl SparseRows {
    /// Empty rows.
    pub fn new(rows: usize) -> Self {
        Self { rows: vec![Span::default(); rows], capacities: vec![0; rows], links: Vec::new() }
    }

    #[inline]
    pub fn row(&self, row: Node) -> impl ExactSizeIterator<Item = (Node, f64)> + '_ {
        self.stored(row).iter().map(move |link| (row.wrapping_add_signed(link.offset), link.value))
    }

    /// Every value that some row holds, at least once.
    pub fn values(&self) -> impl Iterator<Item = f64> + '_ {
        let runs = self.rows.chunk_by(|a, b| a == b);
        runs.flat_map(|run| &self.links[run[0].range()]).map(|link| link.value)
    }

    pub fn get(&self, row: Node, node: Node) -> Option<f64> {
        self.find(row, node).ok().map(|at| self.stored(row)[at].value)
    }

    pub fn set(&mut self, row: Node, node: Node, value: f64) {
        let link = Link { offset: offset(row, node), value };
        match self.find(row, node) {
            Ok(at) => self.own(row, 0)[at] = link,
            Err(at) => {
                let rest = &mut self.own(row, 1)[at..];
                rest.rotate_right(1);
                rest[0] = link;
            }
        }
    }

    pub fn remove(&mut self, row: Node, node: Node) {
        if let Ok(at) = self.find(row, node) {
            self.own(row, 0)[at..].rotate_left(1);
            self.rows[row as usize].len -= 1;
        }
    }

    #[inline]
    fn stored(&self, row: Node) -> &[Link] {
        &self.links[self.rows[row as usize].range()]
    }

    fn find(&self, row: Node, node: Node) -> Result<usize, usize> {
        self.stored(row).binary_search_by_key(&offset(row, node), |link| link.offset)
    }

    /// A row that no other shares, made longer by `extra` links.
    fn own(&mut self, row: Node, extra: u32) -> &mut [Link] {
        let (span, capacity) = (&mut self.rows[row as usize], &mut self.capacities[row as usize]);
        if span.len + extra > *capacity {
            // The row moves to the end with twice the capacity, so the gaps that it leaves behind add
            // up to less than its size.
            let start = self.links.len();
            *capacity = 2 * (span.len + extra);
            self.links.extend_from_within(span.range());
            self.links.resize(start + *capacity as usize, Link::default());
            span.start = start as u32;
        }
        span.len += extra;
        &mut self.links[span.range()]
    }
}

/// Rows are equal by what they hold, wherever growth has left them.
impl PartialEq for SparseRows {
    fn eq(&self, other: &Self) -> bool {
        self.rows.len() == other.rows.len()
            && (0..self.rows.len() as Node).all(|row| self.stored(row) == other.stored(row))
    }
}

/// Fills [`SparseRows`] a whole row at a time, sharing rows that are alike.
pub(super) struct RowBuilder {
    packed: SparseRows,
    /// A hash table of the latest distinct rows. After a collision a row is merely stored twice.
    recent: Vec<Span>,
}

impl RowBuilder {
    /// The size of the hash table: a prime, and several times the 256 neighbourhoods that a grid can have.
    const BUCKETS: usize = 4093;

    pub fn new(rows: usize) -> Self {
        Self { packed: SparseRows::new(rows), recent: vec![Span::default(); Self::BUCKETS] }
    }

    /// Fills an empty row. Each column may come once.
    pub fn fill(&mut self, row: Node, values: impl Iterator<Item = (Node, f64)>) {
        let SparseRows { rows, links, .. } = &mut self.packed;
        let start = links.len();
        links.extend(values.map(|(node, value)| Link { offset: offset(row, node), value }));
        let (earlier, new) = links.split_at_mut(start);
        new.sort_unstable_by_key(|link| link.offset);
        let mix = |sum: u32, link: &Link| sum.wrapping_mul(31).wrapping_add_signed(link.offset);
        let recent = &mut self.recent[new.iter().fold(0, mix) as usize % Self::BUCKETS];
        if earlier[recent.range()] == *new {
            links.truncate(start);
        } else {
            *recent = Span { start: start as u32, len: new.len() as u32 };
        }
        rows[row as usize] = *recent;
    }

    pub fn finish(self) -> SparseRows {
        self.packed
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Rows 1 to 4, each linked to its two neighbours.
    fn chain() -> SparseRows {
        let mut builder = RowBuilder::new(6);
        (1..5).for_each(|row| builder.fill(row, [(row + 1, 2.0), (row - 1, 1.0)].into_iter()));
        builder.finish()
    }

    #[test]
    fn rows_that_are_alike_are_stored_once() {
        assert_eq!(chain().links.len(), 2);
        assert_eq!(chain().row(3).collect::<Vec<_>>(), [(2, 1.0), (4, 2.0)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn rows_behave_like_separate_ordered_maps(
            changes in prop::collection::vec((0..6u32, 0..12u32, prop::option::of(0.0..9.0)), 0..99)
        ) {
            let mut links = chain();
            let mut maps: Vec<BTreeMap<_, _>> = (0..6).map(|row| links.row(row).collect()).collect();
            for (row, node, value) in changes {
                if let Some(value) = value {
                    links.set(row, node, value);
                    maps[row as usize].insert(node, value);
                } else {
                    links.remove(row, node);
                    maps[row as usize].remove(&node);
                }
            }
            for (row, map) in (0..).zip(maps) {
                prop_assert_eq!(Vec::from_iter(links.row(row)), Vec::from_iter(map));
            }
        }
    }
}
