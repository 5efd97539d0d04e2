//! The nodes that a forecast is explained by. Each stands for the recalls that rest on the same
//! past values, and has the sum of their activations.

use super::recall::{self, Base};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Level,
    Trend,
    Last,
    LastThree,
    LastSeven,
    Season,
    SeasonAndTrend,
    LongLast,
    LongFew,
    Nearby,
}

impl Node {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        Self::Level, Self::Trend, Self::Last, Self::LastThree, Self::LastSeven, Self::Season,
        Self::SeasonAndTrend, Self::LongLast, Self::LongFew, Self::Nearby,
    ];

    /// The node of a recall.
    pub fn of(recall: usize) -> Self {
        match recall::parts(recall) {
            (Base::Constant, false) => Self::Level,
            (Base::Constant, true) => Self::Trend,
            (_, true) => Self::SeasonAndTrend,
            (Base::Last, _) => Self::Last,
            (Base::MedianOf3, _) => Self::LastThree,
            (Base::MedianOf7, _) => Self::LastSeven,
            (Base::Mean | Base::Index | Base::SlowIndex | Base::MedianIndex, _) => Self::Season,
            (Base::LongLast, _) => Self::LongLast,
            (
                Base::LongMedianOf3 | Base::LongMedianOf6 | Base::LongIndex | Base::LongSlowIndex,
                _,
            ) => Self::LongFew,
            (Base::Neighbours | Base::NarrowWindow | Base::WideWindow, _) => Self::Nearby,
        }
    }
}
