//! All that one expert has said: events, and the ratings that they leave standing.
//!
//! Both are generic in how a case is held, so that a journal can keep it by name.

use serde::{Deserialize, Serialize};

use super::{Case, Estimate, Scale};
use crate::Method;

/// One thing that happened in a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of a `Rating`")]
pub enum Event<C = Case> {
    /// A case was rated.
    Rated {
        id: u64,
        case: C,
        rating: f64,
        origin: Origin,
        expected: Option<Expected>,
        flagged: bool,
    },
    /// A rating was corrected.
    Changed { id: u64, rating: f64 },
    /// The expert stood by a rating that was questioned.
    Kept { id: u64 },
    /// A rating got a remark, in place of any that it had.
    Remarked { id: u64, remark: String },
    /// A rating was taken back.
    Removed { id: u64 },
    /// A case was passed over, and is not asked again.
    Skipped { case: C },
    /// A skip was taken back.
    Unskipped { case: C },
    /// The domain's scale was edited, and the ratings so far keep their places on it.
    Rescaled { scale: Scale },
}

/// Why a case was rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// It is in the plan.
    Plan,
    /// It tests the knowledge base.
    Check,
    /// It tests the expert, who has rated it before.
    Repeat,
    /// The expert disagreed with a prediction.
    Overrule,
    /// It was imported, from the sheet with this number.
    Sheet(u32),
}

/// What was predicted for a case before it was rated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    /// The method that predicted it.
    pub method: Method,
    /// The prediction.
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// A rating that stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Rating<C = Case> {
    /// What events call it. Later ratings have higher ids.
    pub id: u64,
    /// What was rated.
    pub case: C,
    /// The rating as it is now.
    pub value: f64,
    /// The rating before any correction.
    pub first: f64,
    /// Why it was asked.
    pub origin: Origin,
    /// What was predicted, if there was a knowledge base.
    pub expected: Option<Expected>,
    /// Whether the first answer was questioned.
    pub is_flagged: bool,
    /// Whether the expert then stood by it.
    pub is_kept: bool,
    /// The expert's words on it.
    pub remark: String,
}

impl<C> Rating<C> {
    /// Whether the first answer contradicted the knowledge base.
    pub fn is_counter_example(&self) -> bool {
        self.is_flagged && self.expected.is_some()
    }

    /// Whether it was questioned, and neither kept nor corrected since.
    pub fn is_in_doubt(&self) -> bool {
        self.is_flagged
            && !self.is_kept
            && self.value == self.first
            && self.origin != Origin::Overrule
    }
}

/// One expert's ratings and skipped cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Record<C = Case> {
    scale: Scale,
    ratings: Vec<Rating<C>>,
    /// Each with the id that its rating would have had.
    skipped: Vec<(C, u64)>,
    next_id: u64,
}

impl<C: PartialEq> Record<C> {
    /// A record of nothing yet.
    pub fn new(scale: Scale) -> Self {
        Self { scale, ratings: Vec::new(), skipped: Vec::new(), next_id: 1 }
    }

    /// The ratings, oldest first. People know them by their places here, from 1.
    pub fn ratings(&self) -> &[Rating<C>] {
        &self.ratings
    }

    /// The scale that the ratings are on.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The place of the rating with this id.
    pub fn place(&self, id: u64) -> Option<usize> {
        self.ratings.binary_search_by_key(&id, |rating| rating.id).ok()
    }

    /// Whether `event` could come next: its numbers are on the scale, and its id is in turn.
    pub fn admits(&self, event: &Event<C>) -> bool {
        match *event {
            Event::Rated { id, rating, .. } => {
                (self.next_id..u64::MAX / 2).contains(&id) && self.scale.check(rating).is_ok()
            }
            Event::Changed { rating, .. } => self.scale.check(rating).is_ok(),
            Event::Rescaled { scale } => scale.is_sound(),
            _ => true,
        }
    }

    /// Takes in an event. One about a rating that no longer stands changes nothing.
    pub fn apply(&mut self, event: Event<C>) {
        match event {
            Event::Rated { id, case, rating: value, origin, expected, flagged: is_flagged } => {
                let (first, is_kept, remark) = (value, false, String::new());
                self.ratings.push(Rating {
                    id,
                    case,
                    value,
                    first,
                    origin,
                    expected,
                    is_flagged,
                    is_kept,
                    remark,
                });
                self.next_id = id + 1;
            }
            Event::Changed { id, rating } => {
                self.edit(id, |it| (it.value, it.is_kept) = (rating, false))
            }
            Event::Kept { id } => self.edit(id, |it| it.is_kept = true),
            Event::Remarked { id, remark } => self.edit(id, |it| it.remark = remark),
            Event::Removed { id } => self.ratings.retain(|rating| rating.id != id),
            Event::Skipped { case } => self.skipped.push((case, self.next_id)),
            Event::Unskipped { case } => self.skipped.retain(|(skipped, _)| *skipped != case),
            Event::Rescaled { scale } => self.rescale(scale),
        }
    }

    /// The record with each case in another form. What `convert` refuses is left out; it is told
    /// whether the case has a rating.
    pub fn convert<D>(self, mut convert: impl FnMut(&C, bool) -> Option<D>) -> Record<D> {
        let rating = |it: Rating<C>| {
            let Rating { id, value, first, origin, expected, is_flagged, is_kept, remark, .. } = it;
            let case = convert(&it.case, true)?;
            Some(Rating { id, case, value, first, origin, expected, is_flagged, is_kept, remark })
        };
        let ratings = self.ratings.into_iter().filter_map(rating).collect();
        let skipped =
            self.skipped.iter().filter_map(|(case, id)| Some((convert(case, false)?, *id)));
        Record { scale: self.scale, ratings, skipped: skipped.collect(), next_id: self.next_id }
    }

    fn edit(&mut self, id: u64, change: impl FnOnce(&mut Rating<C>)) {
        if let Some(place) = self.place(id) {
            change(&mut self.ratings[place]);
        }
    }

    fn rescale(&mut self, scale: Scale) {
        let old = std::mem::replace(&mut self.scale, scale);
        for rating in &mut self.ratings {
            let expected = rating.expected.iter_mut().flat_map(|it| {
                [&mut it.estimate.rating, &mut it.estimate.low, &mut it.estimate.high]
            });
            for value in expected.chain([&mut rating.value, &mut rating.first]) {
                *value = scale.rating(old.score(*value));
            }
        }
    }
}

impl Record {
    /// The event that takes back the last answer or skip. Imported ratings are no answers.
    pub fn undo(&self) -> Option<Event> {
        let answer = self.ratings.last();
        match self.skipped.last() {
            Some((case, id)) if answer.is_none_or(|answer| answer.id < *id) => {
                Some(Event::Unskipped { case: case.clone() })
            }
            _ => answer
                .filter(|it| !matches!(it.origin, Origin::Sheet(_)))
                .map(|it| Event::Removed { id: it.id }),
        }
    }

    pub(super) fn next_id(&self) -> u64 {
        self.next_id
    }

    pub(super) fn skipped(&self) -> impl Iterator<Item = &Case> {
        self.skipped.iter().map(|(case, _)| case)
    }
}

impl Event {
    /// The event with its case in another form.
    pub fn convert<D>(&self, convert: impl FnOnce(&Case) -> D) -> Event<D> {
        match *self {
            Self::Rated { id, ref case, rating, origin, expected, flagged } => {
                Event::Rated { id, case: convert(case), rating, origin, expected, flagged }
            }
            Self::Changed { id, rating } => Event::Changed { id, rating },
            Self::Kept { id } => Event::Kept { id },
            Self::Remarked { id, ref remark } => Event::Remarked { id, remark: remark.clone() },
            Self::Removed { id } => Event::Removed { id },
            Self::Skipped { ref case } => Event::Skipped { case: convert(case) },
            Self::Unskipped { ref case } => Event::Unskipped { case: convert(case) },
            Self::Rescaled { scale } => Event::Rescaled { scale },
        }
    }
}
