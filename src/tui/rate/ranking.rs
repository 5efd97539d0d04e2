//! The Rank view: the user's real alternatives, best first.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::config::{Action, Config};
use crate::elicit::{Domain, KnowledgeBase};
use crate::job::Env;
use crate::job::panel::Fitting;
use crate::report::rate::{Ranking, Shortlist, Valuation};
use crate::tui::{Context, JobSlot, Listener, Pane};

/// A sheet's header and borders.
const FRAME: u16 = 3;

#[derive(Default)]
pub struct RankView {
    shortlist: Option<Arc<Shortlist>>,
    reading: JobSlot<Option<Arc<Shortlist>>>,
    ranking: Option<Ranking>,
    rating: JobSlot<Ranking>,
    /// The knowledge base that the ranking is by, or is about to be.
    judge: Option<Arc<KnowledgeBase>>,
    pub selected: usize,
}

impl RankView {
    pub fn new(shortlist: Option<Arc<Shortlist>>) -> Self {
        Self { shortlist, ..Self::default() }
    }

    /// Keeps the alternatives, but not their ratings.
    pub fn forget(&mut self) {
        *self = Self::new(self.shortlist.take());
    }

    pub fn read(&mut self, spec: Fitting, domain: Domain, cx: &Context) {
        let config = cx.config.clone();
        self.reading.start(cx, move |_| {
            Ok(spec.shortlist(&domain, &Env::new(&config, &Listener::new(&|_| true)))?)
        });
    }

    pub fn tick(&mut self, valuation: &Valuation, cx: &mut Context) -> Result<()> {
        if let Some(shortlist) = self.reading.take()? {
            if let Some(notices) =
                shortlist.as_ref().map(|it| it.notices()).filter(|it| !it.is_empty())
            {
                cx.say(crate::tui::notice::paragraph(&notices));
            }
            *self = Self::new(shortlist);
        }
        if let Some(ranking) = self.rating.take()? {
            // The selection follows its alternative, which an overrule may have moved.
            let row = self.chosen().map(|(_, row)| row);
            self.selected =
                ranking.decision.placings.iter().position(|it| Some(it.row) == row).unwrap_or(0);
            self.ranking = Some(ranking);
        }
        let is_current =
            self.judge.as_ref().is_some_and(|it| Arc::ptr_eq(it, &valuation.knowledge));
        if let Some(shortlist) = self.shortlist.clone().filter(|_| !is_current) {
            self.judge = Some(valuation.knowledge.clone());
            let valuation = valuation.clone();
            self.rating.start(cx, move |_| Ok(valuation.rank(&shortlist)));
        }
        Ok(())
    }

    pub fn shortlist(&self) -> Option<Arc<Shortlist>> {
        self.shortlist.clone()
    }

    pub fn rows(&self) -> usize {
        self.ranking.as_ref().map_or(0, |ranking| ranking.decision.placings.len())
    }

    /// The alternative that is selected: its table, and its row there.
    pub fn chosen(&self) -> Option<(&Shortlist, usize)> {
        Some((
            self.shortlist.as_ref()?,
            self.ranking.as_ref()?.decision.placings.get(self.selected)?.row,
        ))
    }

    pub fn sentence(&self, config: &Config) -> String {
        match &self.ranking {
            _ if self.reading.is_running() || self.rating.is_running() => "Ranking…".into(),
            Some(ranking) => ranking.verdict.clone(),
            None => format!(
                "Press {} to open a table of your real alternatives.",
                config.keys.label(Action::Accept)
            ),
        }
    }

    pub fn panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(Ranking { summary: sheet, figure, .. }) = &self.ranking else {
            let advice = [
                "The table has a row for each alternative, and a column named after each criterion.",
                "Another column may name the alternatives.",
                "A quantity may lie between two levels, such as 2.3 between 2 and 3.",
            ];
            return vec![(area, Pane::text("Rank your own alternatives", advice))];
        };
        let listed = (self.rows() as u16 + FRAME).min(area.height * 3 / 5);
        let [top, bottom] =
            Layout::vertical([Constraint::Length(listed), Constraint::Fill(1)]).areas(area);
        vec![(top, Pane::list("Ranking", sheet, self.selected)), (bottom, figure.into())]
    }
}
