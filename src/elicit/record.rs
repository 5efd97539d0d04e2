//! All that one expert has said: events, and the ratings that they leave standing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Case, Domain, Estimate, Scale};
use crate::Method;

/// Ratings that all lie in this lowest share of the scale seem to be on another, as 1 to 10 is.
const OTHER_SCALE: f64 = 0.2;
/// Fewer ratings than this say nothing of how the scale is used.
const FEWEST_TELLING: usize = 5;

/// For an alternative that is no case: how many levels it lies from its nearest case on each
/// criterion, by name, or nothing where it has a gap.
pub type Offsets = BTreeMap<String, Option<f64>>;

/// What is amiss with an expert's use of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScaleUse {
    /// They gave this one rating throughout.
    Flat(f64),
    /// Their least and greatest rating, which are both near the bottom of the scale.
    Narrow(f64, f64),
}

/// What is said of the expert, after their name.
impl std::fmt::Display for ScaleUse {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Flat(rating) => {
                write!(f, "gave one rating throughout ({rating}), which teaches nothing")
            }
            Self::Narrow(least, most) => {
                write!(f, "rated only from {least} to {most}, as if on another scale")
            }
        }
    }
}

/// One thing that happened in a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of a `Rating`")]
pub enum Event {
    /// A case was rated.
    Rated {
        id: u64,
        /// Without one, it takes the next that is free.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<usize>,
        case: Case,
        #[serde(default, skip_serializing_if = "Offsets::is_empty")]
        offsets: Offsets,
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
    Skipped { case: Case },
    /// A skip was taken back.
    Unskipped { case: Case },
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
pub struct Rating {
    /// What events call it. Later ratings have higher ids.
    pub id: u64,
    /// What people call it: its number in the plan or on its sheet, or else the next after those.
    pub number: usize,
    /// What was rated.
    pub case: Case,
    /// For an overrule, where the alternative lies from that case.
    pub offsets: Offsets,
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

impl Rating {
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
pub struct Record {
    scale: Scale,
    ratings: Vec<Rating>,
    /// Each with the id that its rating would have had.
    skipped: Vec<(Case, u64)>,
    next_id: u64,
    /// The greatest number that a rating has.
    last_number: usize,
}

impl Record {
    /// A record of nothing yet.
    pub fn new(scale: Scale) -> Self {
        Self { scale, ratings: Vec::new(), skipped: Vec::new(), next_id: 1, last_number: 0 }
    }

    /// The ratings, oldest first.
    pub fn ratings(&self) -> &[Rating] {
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
    pub fn admits(&self, event: &Event) -> bool {
        match *event {
            Event::Rated { id, number, rating, .. } => {
                number.is_none_or(|it| it < usize::MAX / 2)
                    && (self.next_id..u64::MAX / 2).contains(&id)
                    && self.scale.check(rating).is_ok()
            }
            Event::Changed { rating, .. } => self.scale.check(rating).is_ok(),
            Event::Rescaled { scale } => scale.is_sound(),
            _ => true,
        }
    }

    /// Takes in an event. One about a rating that no longer stands changes nothing.
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Rated {
                id,
                number,
                case,
                offsets,
                rating: value,
                origin,
                expected,
                flagged: is_flagged,
            } => {
                let (first, is_kept, remark) = (value, false, String::new());
                let number = number.unwrap_or(self.last_number + 1);
                self.last_number = self.last_number.max(number);
                self.ratings.push(Rating {
                    id,
                    number,
                    offsets,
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
            Event::Removed { id } => {
                self.ratings.retain(|rating| rating.id != id);
                self.last_number =
                    self.ratings.iter().map(|it| it.number).max().unwrap_or_default();
            }
            Event::Skipped { case } => self.skipped.push((case, self.next_id)),
            Event::Unskipped { case } => self.skipped.retain(|(skipped, _)| *skipped != case),
            Event::Rescaled { scale } => self.rescale(scale),
        }
    }

    /// Replaces each case, and drops those that `convert` refuses. It is told whether the case has
    /// a rating.
    pub(crate) fn convert(&mut self, mut convert: impl FnMut(&Case, bool) -> Option<Case>) {
        let mut replace =
            |case: &mut Case, is_rated| convert(case, is_rated).map(|new| *case = new).is_some();
        self.ratings.retain_mut(|rating| replace(&mut rating.case, true));
        self.skipped.retain_mut(|(case, _)| replace(case, false));
    }

    fn edit(&mut self, id: u64, change: impl FnOnce(&mut Rating)) {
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

    /// The events that bring back a rating that was taken back, as it then stood.
    pub fn restore(&self, rating: Rating) -> Vec<Event> {
        let Rating {
            number,
            case,
            offsets,
            value,
            first,
            origin,
            expected,
            is_flagged: flagged,
            is_kept,
            remark,
            ..
        } = rating;
        let id = self.next_id;
        let rated = Event::Rated {
            id,
            number: Some(number),
            case,
            offsets,
            rating: first,
            origin,
            expected,
            flagged,
        };
        let changed = (value != first).then_some(Event::Changed { id, rating: value });
        let remarked = (!remark.is_empty()).then_some(Event::Remarked { id, remark });
        [Some(rated), changed, is_kept.then_some(Event::Kept { id }), remarked]
            .into_iter()
            .flatten()
            .collect()
    }

    /// What is amiss with the use of the scale, if anything, apart from the cases that are vetoed.
    pub fn scale_use(&self, domain: &Domain) -> Option<ScaleUse> {
        let open = self.ratings.iter().filter(|rating| !domain.is_vetoed(&rating.case));
        let mut values = Vec::from_iter(open.map(|rating| rating.value));
        values.sort_by(f64::total_cmp);
        match values[..] {
            _ if values.len() < FEWEST_TELLING => None,
            [least, .., most] if least == most => Some(ScaleUse::Flat(most)),
            [least, .., most] if self.scale.score(most) <= OTHER_SCALE => {
                Some(ScaleUse::Narrow(least, most))
            }
            _ => None,
        }
    }

    pub(super) fn last_number(&self) -> usize {
        self.last_number
    }

    pub(crate) fn next_id(&self) -> u64 {
        self.next_id
    }

    pub(super) fn skipped(&self) -> impl Iterator<Item = &Case> {
        self.skipped.iter().map(|(case, _)| case)
    }
}
