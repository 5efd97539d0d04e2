//! The keys of each view, and what they do.

use anyhow::{Context as _, Result};
use ndarray::Axis;

use super::card::WITNESSES;
use super::desk::{Card, Desk};
use super::{Rate, RateView};
use crate::config::Action::{self, *};
use crate::elicit::Event;
use crate::report::rate::words;
use crate::tui::{Context, Field, Hint, move_in_list};

impl Rate {
    pub(super) fn hints(&self) -> Vec<Hint> {
        let list = |label| vec![Hint::new(&[Up, Down], label), Hint::PAGE_KEYS];
        let overrule = self.desk.as_ref().map(|_| Hint::new(&[Change], "overrule"));
        let (mut keys, more) = match (self.view, &self.desk) {
            (RateView::Rate, Some(desk)) => (self.rating_hints(desk), Vec::new()),
            (RateView::Rate, None) => (self.lobby.hints(), Vec::new()),
            (RateView::Review, Some(desk)) if !desk.session().ratings().is_empty() => (
                list("rating"),
                vec![
                    Hint::new(&[Change], "change"),
                    Hint::quiet(&[Accept], "change"),
                    Hint::new(&[Remove], "remove"),
                    Hint::new(&[Remark], "remark"),
                ],
            ),
            (RateView::Panel, _) if self.panel.rows() > 0 => {
                (list("expert"), vec![Hint::new(&[Accept], "their session")])
            }
            _ if self.results.is_none() => Default::default(),
            (RateView::Values, _) => (list("criterion"), Vec::new()),
            (RateView::Rank, _) if self.ranking.rows() > 0 => (
                list("alternative"),
                overrule
                    .into_iter()
                    .chain([
                        Hint::new(&[Smaller, Larger], "how many"),
                        Hint::new(&[Why], "why"),
                        Hint::new(&[Accept], "another table"),
                    ])
                    .collect(),
            ),
            (RateView::Rank, _) => (vec![Hint::new(&[Accept], "open a table")], Vec::new()),
            (view, _) => {
                let mut keys = self.embedded().map_or_else(Vec::new, |bench| bench.keys());
                let at = keys.len().min(2);
                keys.splice(at..at, overrule.filter(|_| view == RateView::WhatIf));
                (keys, Vec::new())
            }
        };
        keys.extend(more);
        keys.push(Hint::new(&[Method], "method"));
        if self.desk.is_some() || self.view != RateView::Rate {
            keys.extend([
                Hint::quiet(&[Domain], "build or edit a domain"),
                Hint::quiet(&[Import], "import a sheet of ratings"),
            ]);
        }
        keys
    }

    fn rating_hints(&self, desk: &Desk) -> Vec<Hint> {
        let is_disputed = matches!(desk.card(), Card::Disputed(..));
        let accept = match desk.card() {
            Card::Anchors => Some("go on"),
            Card::Disputed(..) if !desk.is_typing() => Some("keep"),
            Card::Earlier(..) | Card::Disputed(..) => Some("correct"),
            Card::New(_) | Card::Waiting => Some("rate"),
            Card::Done => None,
        };
        let mut keys = Vec::from_iter(accept.map(|label| Hint::new(&[Accept], label)));
        keys.extend(desk.can_redo().then_some(Hint::new(&[Redo], "redo")));
        if desk.subject().is_some() {
            let aside = if is_disputed { Hint::new } else { Hint::quiet };
            keys.extend([aside(&[Change], "change"), aside(&[Remark], "remark")]);
            keys.push(Hint::new(&[Left, Right], "go back"));
        }
        keys.extend(desk.session().record().undo().map(|_| Hint::new(&[Undo], "undo")));
        keys.extend(matches!(desk.card(), Card::New(_)).then_some(Hint::new(&[Next], "skip")));
        keys.push(Hint::new(&[Best], "worst and best"));
        keys.push(Hint::new(&[Analyst], if self.shows_analyst { "hide" } else { "analyst" }));
        keys.push(Hint::quiet(&[Back], "clear, or go back to the list of experts"));
        keys
    }

    pub(super) fn perform(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (self.view, action) {
            (_, Method) => {
                let params = self.blank.params();
                let mut spec = self.showing_spec();
                spec.fitting.method = Some(params.method.other());
                self.revise(spec, cx)?;
                cx.say(format!(
                    "Now learning by {}, from the same ratings.",
                    words::method(params.method.other())
                ));
            }
            (_, Domain) => self.set_up(cx),
            (_, Import) => cx.pick_file("A sheet of ratings", |bench: &mut Self, path, cx| {
                bench.revise(
                    crate::job::rate::Rate { import: Some(path), ..bench.showing_spec() },
                    cx,
                )
            }),
            (RateView::Rank, Smaller | Larger) => {
                let (mut spec, step) = (self.showing_spec(), if action == Larger { 1 } else { -1 });
                let top = spec.fitting.top.unwrap_or(1).saturating_add_signed(step);
                spec.fitting.top = Some(top.min(self.ranking.rows()).max(1));
                self.revise(spec, cx)?;
            }
            (RateView::Rate, Analyst) => self.shows_analyst = !self.shows_analyst,
            (RateView::Rate, Back)
                if self.desk.as_ref().is_some_and(|it| !it.is_typing() && !it.is_revisiting()) =>
            {
                self.stand_up()?;
            }
            (RateView::Rate, _) if let Some(desk) = &mut self.desk => rate(desk, action, cx)?,
            (RateView::Rate, Accept) => match self.lobby.expert().map(String::from) {
                Some(name) if name.is_empty() => cx.warn("Type the expert's name first."),
                Some(name) => self.seat(&name)?,
                None => self.lobby.has_left_field = false,
            },
            (RateView::Rate, Back) => self.lobby.has_left_field = true,
            (RateView::Review, Accept | Change | Remove | Remark) => self.review(action, cx),
            (RateView::WhatIf | RateView::Rank, Change) => self.overrule(cx)?,
            (RateView::Rank, Accept) => {
                cx.pick_file("Alternatives", |bench: &mut Self, path, cx| {
                    let mut spec = bench.showing_spec();
                    // The same file is read again, since it may have been edited.
                    (bench.spec.fitting.rank, spec.fitting.rank) = (None, Some(path));
                    bench.revise(spec, cx)
                })
            }
            (RateView::Rank, Why) => {
                if let (Some((shortlist, row)), Some(results)) =
                    (self.ranking.chosen(), &mut self.results)
                {
                    results.explain(shortlist.alternatives.case(row));
                    cx.say(format!("This case is {}.", shortlist.name(row)));
                    self.view = RateView::WhatIf;
                }
            }
            (RateView::Panel, Accept) => {
                let expert = self.panel.expert().unwrap_or_default().to_owned();
                self.stand_up()?;
                self.seat(&expert)?;
                self.view = RateView::Values;
            }
            _ if let Some(bench) = self.embedded_mut() => bench.act(action, cx)?,
            _ => self
                .list()
                .into_iter()
                .for_each(|(row, rows)| *row = move_in_list(*row, rows, action)),
        }
        Ok(())
    }

    fn review(&mut self, action: Action, cx: &mut Context) {
        let (Some(desk), place) = (&mut self.desk, self.reviewed) else { return };
        let crate::elicit::Rating { id, number, .. } = desk.session().ratings()[place];
        match action {
            Remark => remark(desk, place, cx),
            Remove => cx.confirm(
                format!("Remove the rating of case {number}?"),
                "Remove it",
                move |bench: &mut Self, _| {
                    bench.reviewed = place.saturating_sub(1);
                    bench.desk()?.record(Event::Removed { id })
                },
            ),
            _ => {
                let scale = desk.session().domain().scale();
                cx.ask(
                    format!("New rating of case {number}, {scale}"),
                    Field::number(""),
                    move |bench: &mut Self, typed, _| {
                        bench.desk()?.record(Event::Changed { id, rating: scale.parse(typed)? })
                    },
                );
            }
        }
    }

    /// Asks for the expert's own rating of the case or the alternative that is showing.
    fn overrule(&mut self, cx: &mut Context) -> Result<()> {
        let (Some(valuation), scale) = (self.valuation(), self.study.domain().scale()) else {
            return Ok(());
        };
        let (name, point) = match (self.view, &self.results, self.ranking.chosen()) {
            (RateView::Rank, _, Some((shortlist, row))) => {
                (shortlist.name(row), shortlist.alternatives.case(row))
            }
            (_, Some(results), _) => ("This case".into(), results.consult.case().to_owned()),
            _ => return Ok(()),
        };
        let predicted =
            scale.show(valuation.knowledge.predict(point.view().insert_axis(Axis(0)))?[0].rating);
        // What cannot be overruled is refused before a rating is typed.
        self.desk()?.session().overrule(&point.to_vec(), scale.low)?;
        let question = format!("{name} is predicted to get {predicted}. Your rating, {scale}:");
        cx.ask(question, Field::number(""), move |bench: &mut Self, typed, cx| {
            let event = bench.desk()?.session().overrule(&point.to_vec(), scale.parse(typed)?)?;
            cx.say("That rating stands. No better case now gets less, and no worse one more.");
            bench.desk()?.record(event)
        });
        Ok(())
    }

    fn desk(&mut self) -> Result<&mut Desk> {
        self.desk.as_mut().context("no expert is rating")
    }
}

fn rate(desk: &mut Desk, action: Action, cx: &mut Context) -> Result<()> {
    let last = desk.subject();
    match (action, desk.card(), last) {
        (Accept, ..) => desk.accept(cx)?,
        (Left, Card::Earlier(place, _) | Card::Disputed(place, _), _) => {
            desk.turn_to(place.saturating_sub(1))
        }
        (Left, _, Some(place)) => desk.turn_to(place),
        (Right, Card::Earlier(place, _), _) => desk.turn_to(place + 1),
        (Change, _, Some(place)) => change(desk, place, cx),
        (Remark, _, Some(place)) => remark(desk, place, cx),
        (Next, Card::New(question), _) => {
            desk.record(Event::Skipped { case: question.case.clone() })?;
            cx.say(format!(
                "That case is skipped. Press {} to bring it back.",
                cx.config.keys.label(Undo)
            ));
        }
        (Undo, ..) => {
            let redo = cx.config.keys.label(Redo).to_string();
            desk.undo()?.into_iter().for_each(|what| {
                cx.say(format!("{what} is taken back. Press {redo} to restore it."))
            });
        }
        (Redo, ..) => {
            desk.redo()?.into_iter().for_each(|what| cx.say(format!("{what} is restored.")))
        }
        (Best, ..) => desk.show_anchors(),
        (Back, ..) => desk.turn_to_next(),
        _ => {}
    }
    Ok(())
}

/// Puts a rating back on the card. Of one that is in doubt, the fault may lie with another.
fn change(desk: &mut Desk, place: usize, cx: &mut Context) {
    let session = desk.session();
    let conflicts = if matches!(desk.card(), Card::Disputed(..)) {
        session.conflicts(place)
    } else {
        Vec::new()
    };
    let places: Vec<usize> =
        [place].into_iter().chain(conflicts.iter().take(WITNESSES).map(|it| it.place)).collect();
    if places.len() == 1 {
        return desk.turn_to(place);
    }
    let choice = |&at: &usize| {
        format!(
            "Case {}, rated {}",
            session.ratings()[at].number,
            words::given(session.ratings()[at].value)
        )
    };
    cx.choose(
        "Which rating is wrong?",
        places.iter().map(choice).collect(),
        move |bench: &mut Rate, at, _| bench.desk().map(|desk| desk.turn_to(places[at])),
    );
}

fn remark(desk: &Desk, place: usize, cx: &mut Context) {
    let rating = &desk.session().ratings()[place];
    let (id, field) = (rating.id, Field::text(&rating.remark));
    cx.ask(
        format!("Your remark on case {}", rating.number),
        field,
        move |bench: &mut Rate, remark, _| {
            bench.desk()?.record(Event::Remarked { id, remark: remark.into() })
        },
    );
}
