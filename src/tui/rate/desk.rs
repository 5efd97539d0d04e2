//! An expert at work: their session, their journal, and the learning that goes on behind them.

use anyhow::Result;

use crate::elicit::{Case, Event, Params, Question, Rating, Refit, Session};
use crate::report::rate::{Analysis, words};
use crate::store::study::Journal;
use crate::tui::{Context, Field, JobSlot};

pub struct Desk {
    session: Session,
    journal: Journal,
    limit: Option<usize>,
    /// The worst case and the best, and whether they are on the card.
    anchors: [Case; 2],
    shows_anchors: bool,
    /// The next case, once it is known.
    question: Option<Question>,
    /// The rating that must be kept or changed before that.
    disputed: Option<usize>,
    /// The earlier rating whose case is on the card instead.
    revisited: Option<usize>,
    field: Field,
    /// What was taken back since the last answer, the latest last.
    undone: Vec<Undone>,
    refitting: JobSlot<Refit>,
    is_refit_due: bool,
    /// The newest analysis, which may lag behind the session.
    analysis: Option<Analysis>,
    analysing: JobSlot<Analysis>,
    is_analysis_due: bool,
    has_rival: bool,
}

enum Undone {
    Rating(Rating),
    Skip(Case),
}

/// What is on the card.
#[derive(Clone, Copy)]
pub enum Card<'a> {
    /// The instructions, with the worst case and the best.
    Anchors,
    New(&'a Question),
    /// The rating at this place, which the expert has gone back to.
    Earlier(usize, &'a Rating),
    /// The rating at this place, which stops the session until it is kept or changed.
    Disputed(usize, &'a Rating),
    /// The next case is being chosen.
    Waiting,
    /// The expert has given all the ratings that were asked for.
    Done,
}

impl Desk {
    pub fn new(session: Session, journal: Journal, limit: Option<usize>) -> Self {
        Self {
            anchors: session.domain().anchors(),
            shows_anchors: session.ratings().is_empty(),
            question: session.question(),
            disputed: session.disputed(),
            session,
            journal,
            limit,
            revisited: None,
            field: Field::number(""),
            undone: Vec::new(),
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

    pub fn anchors(&self) -> &[Case; 2] {
        &self.anchors
    }

    /// About how many cases are left.
    pub fn remaining(&self) -> usize {
        let (done, fewest) = (self.session.ratings().len(), self.session.fewest_remaining());
        // Before the plan is done, too little is known to foresee more than the fewest.
        let analysis = self.analysis.as_ref().filter(|_| self.session.planned().next().is_none());
        let foreseen = analysis.map_or(0, |it| it.goal().saturating_sub(done));
        self.limit.map_or(fewest.max(foreseen), |limit| limit.saturating_sub(done))
    }

    pub fn card(&self) -> Card<'_> {
        let ratings = self.session.ratings();
        match (self.revisited, self.disputed, &self.question) {
            _ if self.shows_anchors => Card::Anchors,
            (Some(place), ..) => Card::Earlier(place, &ratings[place]),
            (_, Some(place), _) => Card::Disputed(place, &ratings[place]),
            _ if self.limit.is_some_and(|limit| ratings.len() >= limit) => Card::Done,
            (.., Some(question)) => Card::New(question),
            (.., None) => Card::Waiting,
        }
    }

    /// The place of the rating that is being talked about: the one on the card, or else the last.
    pub fn subject(&self) -> Option<usize> {
        self.revisited.or(self.disputed).or(self.session.ratings().len().checked_sub(1))
    }

    pub fn field(&self) -> Option<&Field> {
        (!matches!(self.card(), Card::Done | Card::Anchors)).then_some(&self.field)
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

    pub fn show_anchors(&mut self) {
        self.shows_anchors = true;
    }

    /// Puts the rating at `place` on the card, or the next case if there is no such rating.
    pub fn turn_to(&mut self, place: usize) {
        self.revisited = Some(place).filter(|&place| place < self.session.ratings().len());
        (self.field, self.shows_anchors) = (Field::number(""), false);
    }

    /// Goes back to the next case, and drops what was typed.
    pub fn turn_to_next(&mut self) {
        self.turn_to(usize::MAX);
    }

    /// Takes what was typed as the rating of the case on the card. With nothing typed, the expert
    /// stands by a rating that is disputed.
    pub fn accept(&mut self, cx: &mut Context) -> Result<()> {
        let typed =
            self.is_typing().then(|| self.session.domain().scale().parse(self.field.value()));
        let event = match (self.card(), typed) {
            (Card::Disputed(_, rating), None) => Ok(Event::Kept { id: rating.id }),
            (_, None) | (Card::Anchors, _) => {
                self.turn_to_next();
                return Ok(());
            }
            (Card::Waiting | Card::Done, _) => {
                Err("No case was showing yet, so that is not kept.".into())
            }
            (_, Some(Err(refusal))) => Err(format!("{refusal}.")),
            (Card::New(question), Some(Ok(rating))) => Ok(self.session.answer(question, rating)?),
            (Card::Disputed(_, it), Some(Ok(rating))) if rating == it.value => {
                Ok(Event::Kept { id: it.id })
            }
            (Card::Earlier(_, earlier) | Card::Disputed(_, earlier), Some(Ok(rating))) => {
                cx.say(format!("Case {} is now rated {}.", earlier.number, words::given(rating)));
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

    /// Puts an event on disk, and only then acts on it.
    pub fn record(&mut self, event: Event) -> Result<()> {
        let is_answer = matches!(event, Event::Rated { .. } | Event::Skipped { .. });
        self.write(vec![event])?;
        self.undone.retain(|_| !is_answer);
        Ok(())
    }

    /// Takes back the last answer or skip, and says which.
    pub fn undo(&mut self) -> Result<Option<String>> {
        let (event, undone) = match (self.session.record().undo(), self.session.ratings().last()) {
            (Some(Event::Unskipped { case }), _) => {
                (Event::Unskipped { case: case.clone() }, Undone::Skip(case))
            }
            (Some(event), Some(last)) => (event, Undone::Rating(last.clone())),
            _ => return Ok(None),
        };
        self.write(vec![event])?;
        self.undone.push(undone);
        Ok(self.undone.last().map(Undone::words))
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Brings back what was last taken back, and says which.
    pub fn redo(&mut self) -> Result<Option<String>> {
        self.write(match self.undone.last() {
            Some(Undone::Rating(rating)) => self.session.record().restore(rating.clone()),
            Some(Undone::Skip(case)) => vec![Event::Skipped { case: case.clone() }],
            None => return Ok(None),
        })?;
        Ok(self.undone.pop().as_ref().map(Undone::words))
    }

    fn write(&mut self, events: Vec<Event>) -> Result<()> {
        self.journal.append(&events)?;
        let is_remark = matches!(events[..], [Event::Remarked { .. }]);
        events.into_iter().for_each(|event| self.session.apply(event));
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
        (self.question, self.disputed) = (self.session.question(), self.session.disputed());
        self.is_refit_due = true;
        self.turn_to_next();
        if !self.session.can_learn() {
            self.analysis = None;
            self.analysing.cancel();
        }
    }

    /// Learns, and then analyses. Each runs one job at a time, so that fast typing piles none up.
    pub fn tick(&mut self, wants_rival: bool, cx: &Context) -> Result<()> {
        if let Some(refit) = self.refitting.take()? {
            self.session.adopt(refit);
            (self.question, self.is_analysis_due) = (self.session.question(), true);
            let disputed = std::mem::replace(&mut self.disputed, self.session.disputed());
            if disputed != self.disputed && !self.is_revisiting() {
                // What was typed ahead was not meant for this rating.
                self.field = Field::number("");
            }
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

impl Undone {
    fn words(&self) -> String {
        match self {
            Self::Rating(it) => format!("The {} for case {}", words::given(it.value), it.number),
            Self::Skip(_) => "The skip".into(),
        }
    }
}
