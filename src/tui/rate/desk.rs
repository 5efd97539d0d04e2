//! An expert at work: their session, their journal, and the learning that goes on behind them.

use anyhow::Result;

use crate::elicit::{Case, Event, MIN_RATINGS, Origin, Params, Question, Rating, Refit, Session};
use crate::report::rate::{Analysis, words};
use crate::store::study::Journal;
use crate::tui::{Context, Field, JobSlot};

pub struct Desk {
    session: Session,
    journal: Journal,
    limit: Option<usize>,
    /// The next case, once it is known.
    question: Option<Question>,
    /// The earlier rating whose case is on the card instead.
    revisited: Option<usize>,
    field: Field,
    refitting: JobSlot<Refit>,
    is_refit_due: bool,
    /// The newest analysis, which may lag behind the session.
    analysis: Option<Analysis>,
    analysing: JobSlot<Analysis>,
    is_analysis_due: bool,
    has_rival: bool,
}

/// What is on the card.
#[derive(Clone, Copy)]
pub enum Card<'a> {
    New(&'a Question),
    /// The rating at this place.
    Earlier(usize, &'a Rating),
    /// The next case is being chosen.
    Waiting,
    /// The expert has given all the ratings that were asked for.
    Done,
}

impl Desk {
    pub fn new(session: Session, journal: Journal, limit: Option<usize>) -> Self {
        Self {
            question: session.question(),
            session,
            journal,
            limit,
            revisited: None,
            field: Field::number(""),
            refitting: JobSlot::default(),
            is_refit_due: true,
            analysis: None,
            analysing: JobSlot::default(),
            is_analysis_due: false,
            has_rival: false,
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// The number of ratings that the expert is working towards, while there is one.
    pub fn goal(&self) -> Option<usize> {
        let left = self.session.planned().count();
        self.limit.or((left > 0).then(|| self.session.ratings().len() + left))
    }

    pub fn card(&self) -> Card<'_> {
        let ratings = self.session.ratings();
        match (self.revisited, &self.question) {
            (Some(place), _) => Card::Earlier(place, &ratings[place]),
            _ if self.limit.is_some_and(|limit| ratings.len() >= limit) => Card::Done,
            (None, Some(question)) => Card::New(question),
            (None, None) => Card::Waiting,
        }
    }

    /// The rating that is being talked about: the one on the card, or else the last.
    pub fn subject(&self) -> Option<(usize, &Rating)> {
        let place = self.revisited.or(self.session.ratings().len().checked_sub(1))?;
        Some((place, &self.session.ratings()[place]))
    }

    pub fn field(&self) -> Option<&Field> {
        (!matches!(self.card(), Card::Done)).then_some(&self.field)
    }

    pub fn is_revisiting(&self) -> bool {
        self.revisited.is_some()
    }

    pub fn is_typing(&self) -> bool {
        !self.field.value().is_empty()
    }

    pub fn typed(&mut self, field: Field) {
        self.field = field;
    }

    /// Puts the rating at `place` on the card, or the next case if there is no such rating.
    pub fn turn_to(&mut self, place: usize) {
        self.revisited = Some(place).filter(|&place| place < self.session.ratings().len());
        self.field = Field::number("");
    }

    /// Goes back to the next case, and drops what was typed.
    pub fn turn_to_next(&mut self) {
        self.turn_to(usize::MAX);
    }

    /// Takes what was typed as the rating of the case on the card. With nothing typed, the expert
    /// stands by a rating that is in doubt.
    pub fn accept(&mut self, cx: &mut Context) -> Result<()> {
        if !self.is_typing() {
            return match self.subject().filter(|(_, rating)| rating.is_in_doubt()) {
                Some((_, rating)) => self.record(Event::Kept { id: rating.id }),
                None => {
                    self.turn_to_next();
                    Ok(())
                }
            };
        }
        let event = match (self.card(), self.session.domain().scale().parse(self.field.value())) {
            (Card::Waiting | Card::Done, _) => {
                Err("No case was showing yet, so that is not kept.".into())
            }
            (_, Err(refusal)) => Err(format!("{refusal}.")),
            (Card::New(question), Ok(rating)) => Ok(self.session.answer(question, rating)?),
            (Card::Earlier(place, earlier), Ok(rating)) => {
                cx.say(format!("Case {} is now rated {}.", place + 1, words::given(rating)));
                Ok(Event::Changed { id: earlier.id, rating })
            }
        };
        match event {
            Ok(event) => return self.record(event),
            Err(refusal) => cx.warn(refusal),
        }
        self.field = Field::number("");
        Ok(())
    }

    /// Gives the expert's own word on a case that has a prediction.
    pub fn overrule(&mut self, case: Case, rating: f64) -> Result<()> {
        self.record(self.session.answer(&Question { case, origin: Origin::Overrule }, rating)?)
    }

    /// Puts an event on disk, and only then acts on it.
    pub fn record(&mut self, event: Event) -> Result<()> {
        self.journal.append(std::slice::from_ref(&event))?;
        let is_remark = matches!(event, Event::Remarked { .. });
        self.session.apply(event);
        if !is_remark {
            self.follow();
        }
        Ok(())
    }

    pub fn set_params(&mut self, params: Params) {
        self.session.set_params(params);
        self.follow();
    }

    /// Follows a change, which may make another case the next one.
    fn follow(&mut self) {
        (self.question, self.is_refit_due) = (self.session.question(), true);
        self.turn_to_next();
        if self.session.ratings().len() < MIN_RATINGS {
            self.analysis = None;
            self.analysing.cancel();
        }
    }

    /// Learns, and then analyses. Each runs one job at a time, so that fast typing piles none up.
    pub fn tick(&mut self, wants_rival: bool, cx: &Context) -> Result<()> {
        if let Some(refit) = self.refitting.take()? {
            self.session.adopt(refit);
            (self.question, self.is_analysis_due) = (self.session.question(), true);
        }
        if !self.refitting.is_running() && std::mem::take(&mut self.is_refit_due) {
            let session = self.session.clone();
            self.refitting.start(cx, move |_| Ok(session.refit()));
        }

        if let Some(analysis) = self.analysing.take()? {
            self.analysis = Some(analysis);
        }
        let is_due = self.is_analysis_due || wants_rival && !self.has_rival;
        let is_ready = self.session.is_up_to_date() && self.session.latest().is_some();
        if is_due && is_ready && !self.analysing.is_running() {
            (self.is_analysis_due, self.has_rival) = (false, wants_rival);
            let (session, is_first) = (self.session.clone(), self.analysis.is_none());
            self.analysing.start(cx, move |progress| {
                let analysis = Analysis::new(&session)?;
                if is_first {
                    progress.publish(analysis.clone());
                }
                Ok(if wants_rival { analysis.with_rival()? } else { analysis })
            });
        }
        Ok(())
    }
}
