//! A rating as the networks learn it.

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::{Case, Domain, Origin, Rating, Responses};
use crate::Error;
use crate::data::Table;

/// An overrule counts as this many ratings: the expert saw the prediction, and disagreed.
const OVERRULE_WEIGHT: f64 = 4.0;

/// Rated cases of one domain, which [`Params::fit`](super::Params::fit) learns from.
#[derive(Clone, Debug)]
pub struct Judgments {
    pub(super) domain: Domain,
    pub(super) expert: String,
    pub(super) all: Vec<Judgment>,
}

impl Judgments {
    /// From a row of level indexes for each case, and a rating for each row.
    pub fn new(
        domain: &Domain,
        cases: ArrayView2<usize>,
        ratings: ArrayView1<f64>,
    ) -> Result<Self, Error> {
        if cases.nrows() != ratings.len() {
            let message = format!("{} cases have {} ratings", cases.nrows(), ratings.len());
            return Err(Error::input(message));
        }
        let cases = cases.rows().into_iter().map(|row| row.to_vec());
        Self::checked(domain, "the expert", cases.zip(ratings.iter().copied()))
    }

    /// From a column for each criterion, and `rating`. Every row counts, whoever gave it.
    pub fn from_table(domain: &Domain, table: &Table) -> Result<Self, Error> {
        let Responses { experts, .. } = Responses::read(domain, table, Some("the expert"))?;
        let name = if let [(only, _)] = &experts[..] { only } else { "the experts" };
        Self::checked(
            domain,
            name,
            experts.iter().flat_map(|(_, rows)| rows.iter().map(|it| (it.case.clone(), it.rating))),
        )
    }

    fn checked(
        domain: &Domain,
        expert: &str,
        rows: impl Iterator<Item = (Case, f64)>,
    ) -> Result<Self, Error> {
        let judgment = |(case, rating): (Case, f64)| {
            domain.check(&case)?;
            if !domain.allows(&case) {
                return Err(Error::input(super::FORBIDDEN));
            }
            let score = domain.scale().score(domain.scale().check(rating)?);
            Ok(Judgment::given(case, score))
        };
        let all = rows.map(judgment).collect::<Result<_, _>>()?;
        Ok(Self { domain: domain.clone(), expert: expert.into(), all })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgment {
    pub case: Case,
    /// The rating as a share of the scale.
    pub score: f64,
    pub role: Role,
    /// What people call it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    /// For an overrule of an alternative that is no case, how far it lies from its case on each
    /// criterion, or nothing for a gap.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offsets: Vec<Option<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// From the plan or a sheet: there to be learned.
    Given,
    /// One of those that was questioned, and that the expert stood by.
    Kept,
    /// A test of what had been learned.
    Check,
    /// A check that was questioned, and that the expert stood by.
    Confirmed,
    Overrule,
}

impl Judgment {
    pub fn given(case: Case, score: f64) -> Self {
        Self { case, score, role: Role::Given, number: None, offsets: Vec::new() }
    }

    pub fn of(rating: &Rating, domain: &Domain) -> Self {
        let role = match rating.origin {
            Origin::Plan | Origin::Sheet(_) if rating.is_kept => Role::Kept,
            Origin::Plan | Origin::Sheet(_) => Role::Given,
            Origin::Check | Origin::Repeat if rating.is_kept => Role::Confirmed,
            Origin::Check | Origin::Repeat => Role::Check,
            Origin::Overrule => Role::Overrule,
        };
        let mut offsets =
            vec![Some(0.0); if rating.offsets.is_empty() { 0 } else { rating.case.len() }];
        for (name, offset) in &rating.offsets {
            domain.criterion(name).into_iter().for_each(|at| offsets[at] = *offset);
        }
        let (case, score) = (rating.case.clone(), domain.scale().score(rating.value));
        Self { case, score, role, number: Some(rating.number), offsets }
    }

    /// Where it lies among the levels, with NaN for a gap.
    pub fn place(&self) -> Vec<f64> {
        let offset = |at: usize| self.offsets.get(at).map_or(0.0, |it| it.unwrap_or(f64::NAN));
        self.case.iter().enumerate().map(|(at, &level)| level as f64 + offset(at)).collect()
    }

    pub fn weight(&self) -> f64 {
        // Between levels it is only roughly a rating of its case.
        if self.role == Role::Overrule && self.offsets.is_empty() { OVERRULE_WEIGHT } else { 1.0 }
    }

    pub fn may_be_a_slip(&self) -> bool {
        matches!(self.role, Role::Given | Role::Check)
    }
}
