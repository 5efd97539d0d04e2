//! A rating as the networks learn it.

use serde::{Deserialize, Serialize};

use super::{Case, Origin, Rating, Scale};

/// An overrule counts as this many ratings: the expert saw the prediction, and disagreed.
const OVERRULE_WEIGHT: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgment {
    pub case: Case,
    /// The rating as a share of the scale.
    pub score: f64,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// From the plan or a sheet: there to be learned.
    Given,
    /// A test of what had been learned.
    Check,
    /// A check that was questioned, and that the expert stood by.
    Confirmed,
    Overrule,
}

impl Judgment {
    pub fn of(rating: &Rating, scale: Scale) -> Self {
        let role = match rating.origin {
            Origin::Plan | Origin::Sheet(_) => Role::Given,
            Origin::Check | Origin::Repeat if rating.is_kept => Role::Confirmed,
            Origin::Check | Origin::Repeat => Role::Check,
            Origin::Overrule => Role::Overrule,
        };
        Self { case: rating.case.clone(), score: scale.score(rating.value), role }
    }

    pub fn weight(&self) -> f64 {
        if self.role == Role::Overrule { OVERRULE_WEIGHT } else { 1.0 }
    }

    pub fn may_be_a_slip(&self) -> bool {
        matches!(self.role, Role::Given | Role::Check)
    }

    pub fn is_at_an_end(&self) -> bool {
        self.score <= 0.0 || self.score >= 1.0
    }
}
