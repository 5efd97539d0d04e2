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

use crate::Error;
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

/// Why a case that the domain rules out is refused.
pub(crate) const FORBIDDEN: &str =
    "that combination is forbidden by the domain, so it cannot be rated";

fn too_many_ratings() -> Error {
    Error::input(format!("an expert can have at most {MAX_RATINGS} ratings"))
}
