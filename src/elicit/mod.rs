//! Eliciting a knowledge base from an expert's ratings (Nguyen and Kira 2000).
//!
//! A [`Domain`] says what is judged, and its [`Plan`] which cases come first. A [`Session`] asks
//! for ratings, keeps them in a [`Record`], and learns a [`KnowledgeBase`] from them. A [`Panel`]
//! compares several experts. Ratings that are already given need no session:
//!
//! ```
//! use ndarray::array;
//! use tacit::elicit::{Domain, Judgments, Params};
//!
//! let domain = Domain::with_levels(&[3, 2])?;
//! let cases = array![[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]];
//! let ratings = array![10.0, 30.0, 50.0, 50.0, 70.0, 90.0];
//! let knowledge = Params::default().fit(&Judgments::new(&domain, cases.view(), ratings.view())?)?;
//!
//! // Half-way between the first criterion's two best levels.
//! let estimates = knowledge.predict(array![[1.5, 1.0]].view())?;
//! assert!((estimates[0].rating - 80.0).abs() < 5.0);
//! # Ok::<(), tacit::Error>(())
//! ```

mod alternatives;
mod decision;
mod domain;
mod estimate;
mod import;
mod judgment;
pub(crate) mod knowledge;
pub(crate) mod monotone;
mod panel;
pub(crate) mod paper;
mod params;
mod plan;
mod record;
mod responses;
mod session;

use crate::Error;
use serde::{Deserialize, Serialize};

pub use alternatives::Alternatives;
pub(crate) use decision::ranks;
pub use decision::{Decision, Placing, Reversal};
pub(crate) use domain::Point;
pub use domain::{Case, Criterion, Domain, MAX_CRITERIA, MAX_LEVELS, Position, Scale};
pub(crate) use domain::{Ladder, Outline, Rename};
pub use estimate::Estimate;
pub use import::Import;
pub use judgment::Judgments;
pub use knowledge::{KnowledgeBase, ValueFunction, Veto};
pub use panel::{Dispute, Member, Panel};
pub use params::{Params, Protocol};
pub use plan::Plan;
pub use record::{Event, Expected, Offsets, Origin, Rating, Record, ScaleUse};
pub use responses::{Response, Responses};
pub use session::{Accuracy, Check, Conflict, Question, Refit, Relation, Session};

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
const FORBIDDEN: &str = "that combination is forbidden by the domain, so it cannot be rated";

fn too_many_ratings() -> Error {
    Error::input(format!("an expert can have at most {MAX_RATINGS} ratings"))
}
