//! The bench's views, and the panes and the sentence of each.

use ratatui::layout::{Constraint, Layout, Rect};

use super::Rate;
use super::card::room;
use super::desk::Desk;
use super::grid;
use crate::config::{Action, Config};
use crate::elicit::MIN_RATINGS;
use crate::report::rate::{Analysis, review_sheet, words};
use crate::report::{Drawing, Ink, text};
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Bench, Pane};

/// A plot is not worth drawing in fewer rows.
const PLOT_HEIGHT: u16 = 10;
/// Beside the analyst's panes, a wide screen still has room for the card's tiles.
const ANALYST_WIDTH: u16 = 54;
/// From this width on, a plot stands beside the review's list.
const WIDE: u16 = 150;
/// The review lists so many ratings at a time, so that a frame does not grow with the journal.
const REVIEW_PAGE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RateView {
    Rate,
    Review,
    Values,
    Accuracy,
    Rules,
    WhatIf,
    Rank,
    Panel,
}

impl RateView {
    pub fn name(self) -> &'static str {
        ["Rate", "Review", "Values", "Accuracy", "Rules", "What if", "Rank", "Panel"][self as usize]
    }

    /// Whether it needs a knowledge base.
    pub fn is_result(self) -> bool {
        !matches!(self, Self::Rate | Self::Review | Self::Panel)
    }
}

impl Rate {
    pub(super) fn views(&self) -> &'static [RateView] {
        use RateView::*;
        match self.desk {
            Some(_) => &[Rate, Review, Values, Accuracy, Rules, WhatIf, Rank, Panel],
            None => &[Rate, Panel, Values, Rules, WhatIf, Rank],
        }
    }

    /// The shared screen that is showing, if one is.
    pub(super) fn embedded(&self) -> Option<&dyn Bench> {
        match (self.view, self.results.as_ref()?) {
            (RateView::WhatIf, results) => Some(&results.consult),
            (RateView::Rules, results) => Some(&results.rules),
            _ => None,
        }
    }

    pub(super) fn embedded_mut(&mut self) -> Option<&mut dyn Bench> {
        match (self.view, self.results.as_mut()?) {
            (RateView::WhatIf, results) => Some(&mut results.consult),
            (RateView::Rules, results) => Some(&mut results.rules),
            _ => None,
        }
    }

    /// The selected row of the list that is showing, and that list's length.
    pub(super) fn list(&mut self) -> Option<(&mut usize, usize)> {
        let (rows, selected) = match (self.view, &self.desk) {
            (RateView::Rate, None) => (self.lobby.rows(), &mut self.lobby.selected),
            (RateView::Review, Some(desk)) => (desk.session().ratings().len(), &mut self.reviewed),
            (RateView::Values, _) => {
                (self.study.domain().criteria().len(), &mut self.results.as_mut()?.criterion)
            }
            (RateView::Rank, _) => (self.ranking.rows(), &mut self.ranking.selected),
            (RateView::Panel, _) => (self.panel.rows(), &mut self.panel.selected),
            _ => return None,
        };
        Some((selected, rows))
    }

    /// The place of the first rating in the review's list.
    pub(super) fn review_start(&self) -> usize {
        if self.view == RateView::Review { self.reviewed - self.reviewed % REVIEW_PAGE } else { 0 }
    }

    pub(super) fn lay_out(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        if let Some(bench) = self.embedded() {
            let mut panes = bench.panes(area, config);
            panes.iter_mut().for_each(|(_, pane)| pane.title = capitalised(&pane.title));
            return panes;
        }
        let analysis = self.desk.as_ref().and_then(Desk::analysis);
        match (self.view, &self.desk, &self.results, analysis) {
            (RateView::Rate, None, ..) => self.lobby.panes(&self.study, &self.blank, area, config),
            (RateView::Rate, Some(desk), ..) if self.shows_analyst => {
                let side = (area.width / 2).min(ANALYST_WIDTH);
                let [left, right] =
                    Layout::horizontal([Constraint::Fill(1), side.into()]).areas(area);
                let mut panes = desk.panes(left, config);
                match analysis {
                    Some(analysis) => panes.extend(analyst_panes(analysis, right)),
                    None => panes.push((right, Pane::text("The analyst's view", [self.want()]))),
                }
                panes
            }
            (RateView::Rate, Some(desk), ..) => desk.panes(area, config),
            (RateView::Review, Some(desk), ..) => self.review_panes(desk, area, config),
            (RateView::Values, _, Some(results), _) => results.value_panes(area),
            (RateView::Accuracy, _, _, Some(analysis)) => accuracy_panes(analysis, area),
            (RateView::Rank, _, Some(_), _) => self.ranking.panes(self.study.domain(), area),
            (RateView::Panel, ..) => self.panel.panes(area),
            _ => vec![(area, Pane::text(self.view.name(), [self.want()]))],
        }
    }

    pub(super) fn sentence(&self, config: &Config) -> (Ink, String) {
        if let Some(bench) = self.embedded() {
            let status = bench.status(config);
            return match &self.results {
                Some(it)
                    if self.view == RateView::WhatIf
                        && it.is_forbidden()
                        && bench.field().is_none() =>
                {
                    (
                        Ink::Bad,
                        "The domain forbids this combination, so the answer is a guess.".into(),
                    )
                }
                _ => (status.tone, capitalised(&status.sentence)),
            };
        }
        let sentence = match (self.view, &self.desk) {
            (RateView::Rate, Some(desk)) => return self.rating_sentence(desk, config),
            (RateView::Rate, None) => self.lobby.sentence(config),
            (RateView::Review, _) => "Any rating can be changed or removed. The journal keeps what was said before.".into(),
            (RateView::Panel, _) => self.panel.sentence(),
            _ if self.results.is_none() => self.want(),
            (RateView::Rank, _) => self.ranking.sentence(config),
            (RateView::Accuracy, _) => "Each rating is set against a prediction that was made without it, so the error is one to expect on new cases.".into(),
            _ => "Importance is a criterion's share of all the swings from worst level to best. The shaded part of a bar is in doubt.".into(),
        };
        (Ink::Plain, sentence)
    }

    /// A freed order is for the analyst. Until they look, the expert is not told which it is.
    fn rating_sentence(&self, desk: &Desk, config: &Config) -> (Ink, String) {
        let (tone, sentence) = desk.sentence(config);
        let learned = self.valuation().filter(|_| desk.session().is_predicting());
        let freed = learned.map(|it| words::freed_orders(&it.knowledge)).unwrap_or_default();
        match freed.first().filter(|_| tone != Ink::Bad && !desk.is_revisiting()) {
            Some(note) if self.shows_analyst => (Ink::Accent, note.clone()),
            Some(_) => (
                tone,
                format!(
                    "{sentence} Press {} for a note for the analyst.",
                    config.keys.label(Action::Analyst)
                ),
            ),
            None => match desk
                .analysis()
                .filter(|_| self.shows_analyst && tone != Ink::Bad && !desk.is_revisiting())
            {
                Some(analysis) => {
                    (tone, words::accuracy(self.study.domain().scale(), &analysis.accuracy))
                }
                None => (tone, sentence),
            },
        }
    }

    /// Why there is no knowledge base to show.
    fn want(&self) -> String {
        match &self.desk {
            Some(desk) if desk.session().can_learn() => "Learning…".into(),
            Some(_) => format!("There is nothing to show before {MIN_RATINGS} ratings."),
            None => self.panel.sentence(),
        }
    }

    fn review_panes(&self, desk: &Desk, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (session, start) = (desk.session(), self.review_start());
        let Some(rating) = session.ratings().get(self.reviewed) else {
            return vec![(area, Pane::text("Ratings", ["There are no ratings yet."]))];
        };
        let conflicts =
            if rating.is_flagged { session.conflicts(self.reviewed) } else { Vec::new() };
        let places: Vec<_> =
            [self.reviewed].into_iter().chain(conflicts.first().map(|it| it.place)).collect();
        let height = (session.domain().criteria().len() as u16 + 3).min(area.height / 2);
        let listed = session.ratings().len().min(area.height.into()) as u16 + SHEET_FRAME;
        let height = height.max(area.height.saturating_sub(listed));
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), height.into()]).areas(area);
        let beside =
            if area.width >= WIDE && desk.analysis().is_some() { area.width * 2 / 5 } else { 0 };
        let [top, beside] = Layout::horizontal([Constraint::Fill(1), beside.into()]).areas(top);
        let page = start..session.ratings().len().min(start + REVIEW_PAGE);
        let slips = desk.analysis().map(Analysis::slips).unwrap_or_default();
        let sheet = review_sheet(session, page, Some(&slips));
        let note = conflicts.first().map(|&it| words::conflict(session, it)).unwrap_or_default();
        let shown = places.iter().map(|&at| &session.ratings()[at]);
        let cases = Vec::from_iter(shown.map(|it| (format!("Case {}", it.number), &it.case)));
        let lines = match conflicts.is_empty() {
            true => grid::card(session.domain(), &rating.case, room(bottom), &config.theme),
            false => grid::comparison(session.domain(), &cases, room(bottom), &config.theme),
        };
        let mut panes = vec![
            (
                top,
                Pane::list(
                    text::count(session.ratings().len(), "rating"),
                    sheet,
                    self.reviewed - start,
                ),
            ),
            (bottom, Pane::text(format!("Case {}", rating.number), lines).note(note)),
        ];
        let analysis = desk.analysis().filter(|_| !beside.is_empty());
        panes.extend(analysis.map(|it| (beside, it.checks_figure().into())));
        panes
    }
}

/// The shared screens may begin with an output's name as it is spelled, and this one is a word.
fn capitalised(words: &str) -> String {
    words.strip_prefix("rating ").map_or_else(|| words.into(), |rest| format!("Rating {rest}"))
}

fn analyst_panes(analysis: &Analysis, area: Rect) -> Vec<(Rect, Pane<'_>)> {
    let bars = analysis.valuation.knowledge.domain().criteria().len() as u16 + 2;
    let [top, rest] =
        Layout::vertical([Constraint::Length(bars.min(area.height / 2)), Constraint::Fill(1)])
            .areas(area);
    // The expected error has no curve until there are some checks.
    let mut figures = Vec::from_iter(analysis.accuracy.error().map(|_| analysis.error_figure()));
    if rest.height >= 2 * PLOT_HEIGHT || figures.is_empty() {
        figures.insert(0, analysis.checks_figure());
    }
    let places = Layout::vertical(vec![Constraint::Fill(1); figures.len()]).split(rest).to_vec();
    let plots = places.into_iter().zip(figures.into_iter().map(Pane::from));
    [(top, analysis.valuation.importance_figure().into())].into_iter().chain(plots).collect()
}

fn accuracy_panes(analysis: &Analysis, area: Rect) -> Vec<(Rect, Pane<'_>)> {
    let remarks = analysis.remarks().into_iter().chain(analysis.concerns());
    let remarks =
        Pane::text("How far to trust it", remarks.map(|it| text::printable(&it).into_owned()));
    let [top, bottom] =
        Layout::vertical([Constraint::Fill(1), remarks.height(area).into()]).areas(area);
    let error = Pane::from(analysis.error_figure());
    // A curve needs height, and two or three bars do not.
    let [checks, place] = match error.drawing() {
        Some(Drawing::Bars(_)) if top.height >= 3 * PLOT_HEIGHT => {
            Layout::vertical([Constraint::Fill(1), PLOT_HEIGHT.into()]).areas(top)
        }
        _ => Layout::horizontal([Constraint::Fill(1); 2]).areas(top),
    };
    vec![(checks, analysis.checks_figure().into()), (place, error), (bottom, remarks)]
}
