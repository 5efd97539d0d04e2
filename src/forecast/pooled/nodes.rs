//! The nodes that all series share. Each stands for a distance from the baseline, in typical
//! errors: close together near it, and far apart in the tails, where holidays fall.

use std::sync::LazyLock;

/// The number of nodes.
pub const NODES: usize = 64;
/// The number of smooth shapes, over the nodes that fire next, that strengths are made of.
pub const SHAPES: usize = 4;
/// The number of smooth shapes over the nodes that fired before.
pub const TRAITS: usize = 4;
/// A trait is stored in a byte, in steps of one over this.
pub const TRAIT_STEPS: f32 = 40.0;

/// Nodes lie evenly on asinh(distance / KNEE), which is their height, from -TOP to TOP.
const KNEE: f32 = 1.0;
const TOP: f32 = 4.2;
/// Before anything is learned, heights are taken to be normal with this standard deviation.
const RESTING_SPREAD: f32 = 0.95;
/// The width, in height, of the shapes that act near the baseline alone.
const NEAR: f32 = 0.8;
/// The table that finds a distance's node has so many entries per typical error, and in all.
const PER_ERROR: f32 = 32.0;
const ENTRIES: usize = 2048;

/// A number for each node.
pub type Each = [f32; NODES];

/// The summed traits of up to 256 firings: their number, how high they were, how far from the
/// baseline, and how far into a tail. The four sums share a word, so one addition makes them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally(u64);

impl Tally {
    /// Keeps each sum positive, so that none borrows from the next.
    const OFFSET: f32 = 128.0;

    fn of(traits: [f32; TRAITS - 1]) -> Self {
        let byte = |value: f32| u64::from((value * TRAIT_STEPS + Self::OFFSET).round() as u8);
        Self(traits.into_iter().rev().fold(0, |word, value| (word | byte(value)) << 16) | 1)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// A running tally may overflow, but the difference between two is still right.
    #[inline]
    pub fn less(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }

    /// The means, in [`TRAIT_STEPS`]. The first says only that there was a firing.
    #[inline]
    pub fn means(self) -> [i8; TRAITS] {
        let sum = |at: usize| f32::from((self.0 >> (16 * at)) as u16);
        let share = sum(0).recip();
        let mean = |at| ((sum(at) * share + 0.5) as i32 - Self::OFFSET as i32) as i8;
        if self.0 == 0 { [0; TRAITS] } else { [TRAIT_STEPS as i8, mean(1), mean(2), mean(3)] }
    }
}

pub struct Nodes {
    /// Each node's activation when no connection is active.
    pub resting: Each,
    pub shapes: [Each; SHAPES],
    traits: [Tally; NODES],
    /// The share of resting activity that lies below each node, and 1 at the end.
    ranks: [f32; NODES + 1],
    /// The traits of the node at each small range of distances. The first entry is for gaps.
    table: [Tally; ENTRIES],
}

impl Nodes {
    pub fn get() -> &'static Self {
        static NODES: LazyLock<Nodes> = LazyLock::new(Nodes::new);
        &NODES
    }

    fn new() -> Self {
        let heights: Each = std::array::from_fn(|node| height(node as f32 + 0.5));
        let resting = heights.map(|g| -0.5 * (g / RESTING_SPREAD).powi(2));
        let bell = |g: f32| (-0.5 * (g / NEAR).powi(2)).exp();
        // A tilt, heavier tails, a tilt near the baseline alone, and a sharper peak. The factors
        // give each a mean near 0 and a spread near 1, so that one rate of learning suits all.
        let shapes = [
            heights.map(|g| g / RESTING_SPREAD),
            heights.map(|g| 2.0 * (1.0 + g * g).sqrt() - 2.5),
            heights.map(|g| 2.0 * g * bell(g) - 0.7 * g),
            heights.map(|g| 2.0 * bell(1.5 * g) - 1.0),
        ];
        // How high a firing was, how far from the baseline, and how far into a tail.
        let traits = heights.map(|g| {
            let height = (1.3 * g).tanh();
            Tally::of([1.6 * height, 2.5 * (g * g / 0.6).tanh() - 1.2, g - 0.8 * height])
        });
        let total: f32 = resting.iter().map(|activation| activation.exp()).sum();
        let rank = |node: usize| {
            resting[..node].iter().map(|activation| activation.exp()).sum::<f32>() / total
        };
        let entry = |entry: usize| {
            let distance = (entry as f32 + 0.5 - (ENTRIES / 2) as f32) / PER_ERROR;
            if entry == 0 { Tally::default() } else { traits[usize::from(node_at(distance))] }
        };
        let (ranks, table) = (std::array::from_fn(rank), std::array::from_fn(entry));
        Self { resting, shapes, traits, ranks, table }
    }

    /// The traits of the node that a distance fires; none for NaN.
    #[inline]
    pub fn traits_at(&self, distance: f32) -> Tally {
        let entry = (distance * PER_ERROR + (ENTRIES / 2) as f32).clamp(1.0, (ENTRIES - 1) as f32);
        self.table[entry as i32 as usize % ENTRIES]
    }

    /// The node at a rank of the resting activity.
    pub fn at_rank(&self, rank: f32) -> u8 {
        self.ranks[1..NODES].partition_point(|&edge| edge < rank) as u8
    }

    /// The rank of a place among the nodes, from 0 to [`NODES`].
    pub fn rank(&self, place: f32) -> f32 {
        let node = (place as usize).min(NODES - 1);
        self.ranks[node] + (place - node as f32) * (self.ranks[node + 1] - self.ranks[node])
    }

    pub fn traits(&self, node: u8) -> Tally {
        self.traits[usize::from(node)]
    }
}

/// The node that a distance fires.
pub fn node_at(distance: f32) -> u8 {
    // `asinh` takes care over the last digits, at three times the cost.
    let size = distance.abs() / KNEE;
    let height = (size + (size * size + 1.0).sqrt()).ln().copysign(distance);
    let place = (height / TOP + 1.0) * (NODES / 2) as f32;
    (place as u8).min(NODES as u8 - 1)
}

fn height(place: f32) -> f32 {
    (place / (NODES / 2) as f32 - 1.0) * TOP
}

/// The distance from the baseline of a place among the nodes, from 0 to [`NODES`].
pub fn distance(place: f32) -> f32 {
    KNEE * height(place).sinh()
}

/// The place among the nodes below which `share` of the activity lies.
pub fn place_of(share: f64, chances: &[f64; NODES]) -> f32 {
    let mut left = share;
    for (node, &chance) in chances.iter().enumerate() {
        if left < chance {
            return node as f32 + (left / chance) as f32;
        }
        left -= chance;
    }
    NODES as f32
}

/// Each node's share of the activity: the softmax of the activations.
pub fn chances(activations: [f64; NODES]) -> [f64; NODES] {
    let top = activations.into_iter().fold(f64::MIN, f64::max);
    let weights = activations.map(|activation| (activation - top).exp());
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}
