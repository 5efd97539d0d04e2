//! One expert's session: which case to ask, and what to make of the answer.
//!
//! A session is a function of its record and its parameters, so it resumes at the same case. Deciding
//! on an event is apart from applying it, so that the event can be put on disk in between, and
//! [`refit`](Session::refit) is apart from both, so that it can run on another thread.

mod accuracy;
mod conflicts;
mod next;

use std::sync::Arc;

pub use self::accuracy::{Accuracy, Check};
pub use self::conflicts::{Conflict, Relation};
use super::judgment::Judgment;
use super::{Case, Criterion, Domain, Event, Expected, KnowledgeBase, MAX_RATINGS, MIN_RATINGS};
use super::{FORBIDDEN, too_many_ratings};
use super::{Offsets, Origin, Params, Plan, Rating, Record};
use crate::Error;
use crate::Method;

/// The default method predicts from this many ratings on, though a large plan is not done.
const ENOUGH_TO_PREDICT: usize = 25;

/// Asks one expert for ratings, and learns from them.
///
/// ```
/// use tacit::elicit::{Domain, Params, Session};
///
/// let domain = Domain::with_levels(&[5, 5, 3, 3, 3])?;
/// let mut session = Session::new(domain, "simulated", Params::default());
/// let expert = |case: &[usize]| (15 * case[0] + 5 * case[1] + 10 * case[2]) as f64;
/// for _ in 0..30 {
///     session.step(expert)?;
/// }
/// let estimate = session.knowledge()?.estimates(&[vec![2, 2, 1, 0, 0]])?[0];
/// assert!((estimate.rating - 50.0).abs() < 3.0);
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    domain: Arc<Domain>,
    /// The domain without its vetoed cases, which are never asked.
    open: Arc<Domain>,
    plan: Arc<Plan>,
    expert: String,
    params: Params,
    record: Record,
    /// Counts the changes that a refit must follow.
    revision: u64,
    refit: Option<Refit>,
}

/// A case to put to the expert.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The case.
    pub case: Case,
    /// Why it is asked.
    pub origin: Origin,
}

/// What was learned from the record as it once stood.
#[derive(Clone, Debug)]
pub struct Refit {
    revision: u64,
    knowledge: Option<Arc<KnowledgeBase>>,
    check: Question,
}

impl Session {
    /// A session with no ratings yet.
    pub fn new(domain: Domain, expert: &str, params: Params) -> Self {
        let (plan, record) = (Plan::new(&domain, params.seed).into(), Record::new(domain.scale()));
        Self {
            open: domain.excluding(domain.vetoes()).into(),
            domain: domain.into(),
            plan,
            expert: expert.into(),
            params,
            record,
            revision: 0,
            refit: None,
        }
    }

    /// The session of an expert with this record, on the same domain and plan.
    pub fn resume(&self, expert: &str, record: Record) -> Self {
        Self { expert: expert.into(), record, refit: None, ..self.clone() }
    }

    /// Asks `expert` for one rating, and keeps it.
    pub fn step(&mut self, expert: impl FnOnce(&[usize]) -> f64) -> Result<&Rating, Error> {
        let question = self.next_question();
        let event = self.answer(&question, expert(&question.case))?;
        self.apply(event);
        Ok(&self.ratings()[self.ratings().len() - 1])
    }

    /// What is judged.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The cases that come first.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Who rates.
    pub fn expert(&self) -> &str {
        &self.expert
    }

    /// How it learns.
    pub fn params(&self) -> Params {
        self.params
    }

    /// Learns in another way from now on, from the same ratings.
    pub fn set_params(&mut self, params: Params) {
        (self.params, self.revision) = (params, self.revision + 1);
    }

    /// All that the expert has said.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The ratings that stand, oldest first.
    pub fn ratings(&self) -> &[Rating] {
        self.record.ratings()
    }

    /// The event of giving this rating, with what was expected and whether it is questioned.
    pub fn answer(&self, question: &Question, rating: f64) -> Result<Event, Error> {
        let (Question { case, origin }, method) = (question.clone(), self.params.method);
        let rating = self.domain.scale().check(rating)?;
        if !self.domain.allows(&case) {
            return Err(Error::input(FORBIDDEN));
        } else if self.domain.is_vetoed(&case) {
            return Err(Error::input("the domain's veto decides that case, so it cannot be rated"));
        } else if self.ratings().len() >= MAX_RATINGS {
            return Err(too_many_ratings());
        }
        let is_overrule = origin == Origin::Overrule;
        let knowledge = self.latest().filter(|_| self.is_predicting() || is_overrule);
        let estimate = knowledge.map(|it| it.estimate_each(std::slice::from_ref(&case))[0]);
        let is_unexpected = estimate.is_some_and(|it| !it.holds(rating));
        // The paper knows one kind of counter-example only.
        let may_conflict = method == Method::Default || estimate.is_none();
        let flagged =
            is_overrule || is_unexpected || may_conflict && self.clearly_conflicts(&case, rating);
        let expected = estimate.map(|estimate| Expected { method, estimate });
        let (id, number, offsets) =
            (self.record.next_id(), Some(self.number(question)), Offsets::new());
        Ok(Event::Rated { id, number, case, offsets, rating, origin, expected, flagged })
    }

    /// The event of the expert's own word on an alternative, given as [`KnowledgeBase::predict`]
    /// takes it. That rating is the answer for it from then on.
    pub fn overrule(&self, place: &[f64], rating: f64) -> Result<Event, Error> {
        let level = |(place, criterion): (&f64, &Criterion)| match place.is_nan() {
            true => (criterion.veto.len() + criterion.levels.len()) / 2,
            false => place.round() as usize,
        };
        let case: Case = place.iter().zip(self.domain.criteria()).map(level).collect();
        let mut event = self.answer(&Question { case, origin: Origin::Overrule }, rating)?;
        if let Event::Rated { case, offsets, .. } = &mut event {
            for ((place, &level), criterion) in place.iter().zip(&*case).zip(self.domain.criteria())
            {
                let offset = Some(place - level as f64).filter(|it| !it.is_nan());
                offsets.extend((offset != Some(0.0)).then(|| (criterion.name.clone(), offset)));
            }
        }
        Ok(event)
    }

    /// What people call a question's case: its number in the plan, or else the next after those.
    pub fn number(&self, question: &Question) -> usize {
        let (plan, taken) = (self.plan.cases(), self.ratings().iter().map(|it| it.number));
        let planned = (1..=plan.len()).filter(|_| question.origin == Origin::Plan);
        let mut planned =
            planned.filter(|&at| plan[at - 1] == question.case && taken.clone().all(|it| it != at));
        planned.next().unwrap_or(self.record.last_number().max(plan.len()) + 1)
    }

    /// Takes in an event.
    pub fn apply(&mut self, event: Event) {
        self.revision += u64::from(!matches!(event, Event::Remarked { .. }));
        self.record.apply(event);
    }

    /// Whether there are enough ratings for a knowledge base, apart from those that a veto decides.
    pub fn can_learn(&self) -> bool {
        self.ratings()
            .iter()
            .filter(|it| !self.domain.is_vetoed(&it.case))
            .nth(MIN_RATINGS - 1)
            .is_some()
    }

    /// Whether ratings are checked against predictions yet.
    pub fn is_predicting(&self) -> bool {
        let count = self.ratings().len();
        let is_early = self.params.method == Method::Default && count >= ENOUGH_TO_PREDICT;
        count >= MIN_RATINGS && (is_early || self.planned().next().is_none())
    }

    /// Learns from the record as it stands. This is the slow part: tens of milliseconds.
    pub fn refit(&self) -> Refit {
        let knowledge = self.fit(self.params.method).ok().map(Arc::new);
        Refit { revision: self.revision, check: self.choose(knowledge.as_deref()), knowledge }
    }

    /// Takes over what a copy of this session learned.
    pub fn adopt(&mut self, refit: Refit) {
        self.refit = Some(refit);
    }

    /// Whether the newest refit follows every change.
    pub fn is_up_to_date(&self) -> bool {
        self.current().is_some()
    }

    /// The newest knowledge base by the present method, which may lag behind the record.
    pub fn latest(&self) -> Option<&Arc<KnowledgeBase>> {
        self.refit
            .as_ref()?
            .knowledge
            .as_ref()
            .filter(|it| it.params().method == self.params.method)
    }

    /// The knowledge base for the record as it stands.
    pub fn knowledge(&self) -> Result<Arc<KnowledgeBase>, Error> {
        let learned = self.current().and_then(|refit| refit.knowledge.clone());
        learned.map_or_else(|| self.fit(self.params.method).map(Arc::new), Ok)
    }

    /// The knowledge base that either method makes of the record.
    pub fn fit(&self, method: Method) -> Result<KnowledgeBase, Error> {
        let (params, earlier) = (Params { method, ..self.params }, self.latest().map(Arc::as_ref));
        KnowledgeBase::fit(&self.domain, &self.expert, self.judgments(), params, earlier)
    }

    fn judgments(&self) -> Vec<Judgment> {
        self.ratings().iter().map(|it| Judgment::of(it, &self.domain)).collect()
    }

    fn current(&self) -> Option<&Refit> {
        self.refit.as_ref().filter(|refit| refit.revision == self.revision)
    }
}
