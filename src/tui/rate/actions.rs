//! The keys of each view, and what they do.

use anyhow::{Context as _, Result, ensure};
use ndarray::Axis;

use super::card::WITNESSES;
use super::desk::{Card, Desk};
use super::results::nearest_case;
use super::{Rate, RateView};
use crate::config::Action::{self, *};
use crate::elicit::{Event, FORBIDDEN};
use crate::explain::Predictor;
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
                    .chain([Hint::new(&[Why], "why"), Hint::new(&[Accept], "another table")])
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
        keys.extend(
            self.desk
                .as_ref()
                .map(|_| Hint::quiet(&[Domain], "edit the domain, or write a new one")),
        );
        keys
    }

    fn rating_hints(&self, desk: &Desk) -> Vec<Hint> {
        let is_in_doubt = desk.subject().is_some_and(|(_, rating)| rating.is_in_doubt());
        let accept = match desk.card() {
            _ if is_in_doubt && !desk.is_typing() => Some("keep"),
            Card::Earlier(..) => Some("correct"),
            Card::New(_) | Card::Waiting => Some("rate"),
            Card::Done => None,
        };
        let mut keys = Vec::from_iter(accept.map(|label| Hint::new(&[Accept], label)));
        if desk.subject().is_some() {
            let aside = if is_in_doubt { Hint::new } else { Hint::quiet };
            keys.extend([aside(&[Change], "change"), aside(&[Remark], "remark")]);
            keys.push(Hint::new(&[Left, Right], "go back"));
        }
        keys.extend(desk.session().record().undo().map(|_| Hint::new(&[Undo], "undo")));
        keys.extend(matches!(desk.card(), Card::New(_)).then_some(Hint::new(&[Next], "skip")));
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
            (_, Domain) => self.write_domain(cx),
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
        let id = desk.session().ratings()[place].id;
        match action {
            Remark => remark(desk, place, cx),
            Remove => cx.confirm(
                format!("Remove the rating of case {}?", place + 1),
                "Remove it",
                move |bench: &mut Self, _| {
                    bench.reviewed = place.saturating_sub(1);
                    bench.desk()?.record(Event::Removed { id })
                },
            ),
            _ => {
                let scale = desk.session().domain().scale();
                cx.ask(
                    format!("New rating of case {}, {scale}", place + 1),
                    Field::number(""),
                    move |bench: &mut Self, typed, _| {
                        bench.desk()?.record(Event::Changed { id, rating: scale.parse(typed)? })
                    },
                );
            }
        }
    }

    /// Asks for the expert's own rating. Only a case can be rated, so for an alternative between
    /// levels the nearest case is moved by as much as the alternative was.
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
        let (knowledge, case) = (&valuation.knowledge, nearest_case(point.view()));
        let predicted = Predictor::predict(&**knowledge, point.view().insert_axis(Axis(0)))[[0, 0]];
        let gap = knowledge.ratings(std::slice::from_ref(&case))[0] - predicted;
        ensure!(self.study.domain().allows(&case), FORBIDDEN);
        let question =
            format!("{name} is predicted to get {}. Your rating, {scale}:", scale.show(predicted));
        cx.ask(question, Field::number(""), move |bench: &mut Self, typed, cx| {
            let rating = (scale.parse(typed)? + gap).clamp(scale.low, scale.high);
            bench.desk()?.overrule(case.clone(), rating)?;
            cx.say(match gap {
                0.0 => "That is kept as a counter-example, and the knowledge base retrains.".into(),
                _ => format!("It lies between levels, so its nearest case is kept as a counter-example, rated {}.", scale.show(rating)),
            });
            Ok(())
        });
        Ok(())
    }

    fn desk(&mut self) -> Result<&mut Desk> {
        self.desk.as_mut().context("no expert is rating")
    }
}

fn rate(desk: &mut Desk, action: Action, cx: &mut Context) -> Result<()> {
    let last = desk.subject().map(|(place, _)| place);
    match (action, desk.card(), last) {
        (Accept, ..) => desk.accept(cx)?,
        (Left, Card::Earlier(place, _), _) => desk.turn_to(place.saturating_sub(1)),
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
        (Undo, ..) if let Some(event) = desk.session().record().undo() => {
            let what = if matches!(event, Event::Removed { .. }) { "rating" } else { "skip" };
            desk.record(event)?;
            cx.say(format!("The last {what} is taken back."));
        }
        (Back, ..) => desk.turn_to_next(),
        _ => {}
    }
    Ok(())
}

/// Puts a rating back on the card. Of one that is in doubt, the fault may lie with another.
fn change(desk: &mut Desk, place: usize, cx: &mut Context) {
    let session = desk.session();
    let conflicts =
        if session.ratings()[place].is_in_doubt() { session.conflicts(place) } else { Vec::new() };
    let places: Vec<usize> =
        [place].into_iter().chain(conflicts.iter().take(WITNESSES).map(|it| it.place)).collect();
    if places.len() == 1 {
        return desk.turn_to(place);
    }
    let choice = |&at: &usize| {
        format!("Case {}, rated {}", at + 1, words::given(session.ratings()[at].value))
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
        format!("Your remark on case {}", place + 1),
        field,
        move |bench: &mut Rate, remark, _| {
            bench.desk()?.record(Event::Remarked { id, remark: remark.into() })
        },
    );
}
