//! Where the animation stands among the firings.

/// The frames of one firing: its activation builds in all but the last, in which the node fires.
const FRAMES: usize = 5;

/// So many frames into the firings. It may lie beyond the last, and then stands for the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(usize);

impl Place {
    pub const END: Self = Self(usize::MAX);

    /// The place just after so many firings.
    pub fn after(firings: usize) -> Self {
        Self(firings.saturating_mul(FRAMES))
    }

    /// The number of firings that have happened, out of `all`, and the share of the next one's
    /// activation that has arrived.
    pub fn firings(self, all: usize) -> (usize, f64) {
        let frame = self.0.min(all * FRAMES);
        (frame / FRAMES, (frame % FRAMES) as f64 / (FRAMES - 1) as f64)
    }

    /// So many frames on.
    pub fn played(self, frames: usize) -> Self {
        Self(self.0.saturating_add(frames))
    }

    /// One whole firing on.
    pub fn next(self, all: usize) -> Self {
        Self::after((self.firings(all).0 + 1).min(all))
    }

    /// One whole firing back, but not before the first.
    pub fn previous(self, all: usize) -> Self {
        Self::after((self.0.min(all * FRAMES).saturating_sub(1) / FRAMES).max(1))
    }

    pub fn is_end(self, all: usize) -> bool {
        self.firings(all).0 == all
    }
}
