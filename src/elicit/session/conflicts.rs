//! The other ratings that one rating is at odds with.

use super::Session;
use crate::elicit::{Case, Order, Rating};

/// A case that is no worse is rated "clearly" lower when the gap is this share of the scale.
const CLEAR_GAP: f64 = 0.25;
/// For a noisy expert it takes this many times their noise: 2.5 standard deviations of a gap.
const CLEAR_NOISES: f64 = 3.5;
/// A smaller gap than this share of the scale is not worth showing.
const SLIGHT_GAP: f64 = 0.05;

/// Another rating that speaks against one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Its place among the ratings.
    pub place: usize,
    /// How its case stands to the questioned one.
    pub relation: Relation,
}

/// How another case stands to a questioned one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It is the same case.
    Same,
    /// It is no better on any criterion, yet was rated higher.
    NoBetter,
    /// It is no worse on any criterion, yet was rated lower.
    NoWorse,
    /// It is the most similar case that was rated as the knowledge base expected.
    Similar,
}

impl Session {
    /// The place of the rating that the expert should keep or change before going on: the last, if
    /// it was questioned, or once the plan is done, one that has come to look like a slip. A
    /// correction can be a slip too.
    pub fn disputed(&self) -> Option<usize> {
        let last =
            self.ratings().len().checked_sub(1).filter(|&at| self.ratings()[at].is_in_doubt());
        let knowledge =
            self.latest().filter(|_| self.is_up_to_date() && self.planned().next().is_none());
        last.or_else(|| knowledge?.likely_slips().first().copied())
    }

    /// What speaks against the rating at `place`, the widest gap first.
    pub fn conflicts(&self, place: usize) -> Vec<Conflict> {
        let rating = &self.ratings()[place];
        let mut gaps: Vec<_> =
            self.inversions(&rating.case, rating.value).filter(|it| it.1 > SLIGHT_GAP).collect();
        // An earlier rating that is itself in doubt is no witness.
        gaps.retain(|(it, _)| it.place > place || !self.ratings()[it.place].is_in_doubt());
        gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
        match gaps[..] {
            [] => Vec::from_iter(self.similar(place)),
            _ => gaps.into_iter().map(|(conflict, _)| conflict).collect(),
        }
    }

    /// A rating that was itself questioned is no witness against later ones.
    pub(super) fn clearly_conflicts(&self, case: &Case, value: f64) -> bool {
        let noise = self.latest().filter(|_| self.is_predicting()).and_then(|it| it.monotone());
        let clear = noise.map_or(0.0, |net| CLEAR_NOISES * net.noise.sqrt()).max(CLEAR_GAP);
        let is_trusted = |rating: &Rating| !rating.is_flagged || rating.value != rating.first;
        self.inversions(case, value)
            .any(|(it, gap)| gap > clear && is_trusted(&self.ratings()[it.place]))
    }

    /// The ratings that are on the wrong side of `value`, each with its gap as a share of the scale.
    fn inversions(&self, case: &Case, value: f64) -> impl Iterator<Item = (Conflict, f64)> {
        let learned = self.latest().filter(|_| self.is_predicting());
        let orders = learned.map_or_else(|| self.domain.orders(), |knowledge| knowledge.orders());
        self.ratings().iter().enumerate().filter_map(move |(place, other)| {
            let gap = (other.value - value) / self.domain.scale().span();
            let relation = match gap {
                _ if other.case == *case => Relation::Same,
                0.0.. if is_no_worse(case, &other.case, &orders) => Relation::NoBetter,
                ..0.0 if is_no_worse(&other.case, case, &orders) => Relation::NoWorse,
                _ => return None,
            };
            Some((Conflict { place, relation }, gap.abs()))
        })
    }

    fn similar(&self, place: usize) -> Option<Conflict> {
        let rating = &self.ratings()[place];
        let expected = rating
            .expected
            .map(|it| it.estimate.rating)
            .or_else(|| self.latest()?.held_out(place))?;
        let distance = |other: &Rating| -> f64 {
            let pairs = other.case.iter().zip(&rating.case).zip(self.domain.criteria());
            pairs.map(|((&a, &b), criterion)| criterion.distance(a, b)).sum()
        };
        let others = self.ratings().iter().enumerate().filter(|(_, other)| other.id != rating.id);
        let agreeing = others.filter(|(_, other)| {
            (other.value - expected).abs() < (other.value - rating.value).abs()
        });
        let (place, _) = agreeing.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
        Some(Conflict { place, relation: Relation::Similar })
    }
}

fn is_no_worse(case: &Case, other: &Case, orders: &[Order]) -> bool {
    case.iter().zip(other).zip(orders).all(|((level, others), order)| match order {
        Order::Rising => level >= others,
        Order::Falling => level <= others,
        Order::Free => level == others,
    })
}
