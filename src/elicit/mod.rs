//! Eliciting a knowledge base from an expert's ratings (Nguyen and Kira 2000).
//!
//! A [`Domain`] says what is judged, and its [`Plan`] which cases come first. A [`Session`] asks
//! for ratings, keeps them in a [`Record`], and learns a [`KnowledgeBase`] from them. A [`Panel`]
//! compares several experts.

mod alternatives;
mod blend;
mod domain;
mod import;
mod judgment;
mod knowledge;
mod panel;
mod paper;
mod plan;
mod record;
mod session;
mod settings;

use serde::{Deserialize, Serialize};

pub use alternatives::Alternatives;
pub use domain::{Case, Criterion, Domain, MAX_CRITERIA, MAX_LEVELS, Position, Scale};
pub use import::{Import, Returns};
pub use knowledge::{Estimate, KnowledgeBase, Value, Veto};
pub use panel::{Dispute, Member, Panel};
pub use plan::Plan;
pub use record::{Event, Expected, Origin, Rating, Record};
pub use session::{Check, Conflict, Lesson, Outlook, Question, Relation, Session};
pub use settings::{Recipe, Settings};

/// One expert's ratings, far above what a person gives. Learning from them takes seconds.
pub const MAX_RATINGS: usize = 20_000;
/// One rating says nothing of any criterion.
pub const MIN_RATINGS: usize = 2;

type Random = rand::rngs::Xoshiro256PlusPlus;

/// How ratings go with a criterion's levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Up, as the domain declares.
    Rising,
    /// Down, though the domain declares otherwise.
    Falling,
    /// In no one direction.
    Free,
}

/// What a domain or a session refuses.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Criteria that make no domain.
    #[error("{0}")]
    Domain(String),
    /// Text where a rating was expected.
    #[error("\"{text}\" is not a rating; give a number from {scale}")]
    NotARating {
        /// What was typed.
        text: String,
        /// What was expected.
        scale: Scale,
    },
    /// A number beyond the scale.
    #[error("{rating} is off the scale; give a number from {scale}")]
    OffScale {
        /// The number.
        rating: f64,
        /// What was expected.
        scale: Scale,
    },
    /// A case that the domain rules out.
    #[error("that combination is forbidden by the domain, so it cannot be rated")]
    Forbidden,
    /// Fewer than [`MIN_RATINGS`].
    #[error("a knowledge base needs at least {MIN_RATINGS} ratings, and {0} has {1}")]
    TooFewRatings(String, usize),
    /// More than [`MAX_RATINGS`].
    #[error("an expert can have at most {MAX_RATINGS} ratings")]
    TooManyRatings,
    /// Fewer than two experts with ratings.
    #[error(
        "a panel needs two experts with at least {MIN_RATINGS} ratings each, and this study has {0}"
    )]
    TooFewExperts(usize),
    /// Work that its watcher stopped.
    #[error("cancelled")]
    Cancelled,
}
