//! Where the animation stands: at a stage of learning, or part of the way through the firings.

/// The frames of one firing: its activation builds in all but the last, in which the node fires.
const FRAMES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Learning(usize),
    /// So many frames into the firings.
    Firing(usize),
}

/// How much there is to play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub stages: usize,
    /// The number of firings, once learning is over.
    pub firings: Option<usize>,
}

impl Place {
    pub const END: Self = Self::Firing(usize::MAX);

    /// The place just after so many firings.
    pub fn after(firings: usize) -> Self {
        Self::Firing(firings.saturating_mul(FRAMES))
    }

    /// The number of firings that have happened, and the share of the next one's inputs that have
    /// arrived. There are none while learning.
    pub fn firings(self, extent: Extent) -> Option<(usize, f64)> {
        let Self::Firing(frame) = self.within(extent) else { return None };
        Some((frame / FRAMES, (frame % FRAMES) as f64 / (FRAMES - 1) as f64))
    }

    /// The nearest place that exists.
    pub fn within(self, Extent { stages, firings }: Extent) -> Self {
        match (self, firings) {
            (Self::Learning(stage), _) if stage < stages => self,
            (Self::Learning(_), Some(_)) => Self::Firing(0),
            (Self::Firing(frame), Some(firings)) => Self::Firing(frame.min(firings * FRAMES)),
            (_, None) => Self::Learning(stages.saturating_sub(1)),
        }
    }

    /// So many frames on. Playing waits at the last stage of learning until there are more.
    pub fn played(self, frames: usize, extent: Extent) -> Self {
        match self {
            Self::Learning(stage)
                if extent.firings.is_some() && stage.saturating_add(frames) >= extent.stages =>
            {
                Self::Firing(stage.saturating_add(frames) - extent.stages).within(extent)
            }
            Self::Learning(stage) => Self::Learning(stage.saturating_add(frames)).within(extent),
            Self::Firing(frame) => Self::Firing(frame.saturating_add(frames)),
        }
    }

    /// One whole stage or firing on.
    pub fn next(self, extent: Extent) -> Self {
        match self.within(extent) {
            Self::Learning(stage) if stage + 1 < extent.stages => Self::Learning(stage + 1),
            Self::Learning(_) => Self::after(1),
            Self::Firing(frame) => Self::after(frame / FRAMES + 1),
        }
        .within(extent)
    }

    /// One whole stage or firing back.
    pub fn previous(self, extent: Extent) -> Self {
        match self.within(extent) {
            Self::Learning(stage) => Self::Learning(stage.saturating_sub(1)),
            Self::Firing(..=FRAMES) => Self::Learning(extent.stages.saturating_sub(1)),
            Self::Firing(frame) => Self::after((frame - 1) / FRAMES),
        }
    }

    pub fn is_end(self, extent: Extent) -> bool {
        extent.firings.is_some_and(|firings| self.within(extent) == Self::after(firings))
    }
}
