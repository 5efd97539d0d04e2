//! The Rank view: the user's real alternatives, best first.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::config::{Action, Config};
use crate::elicit::{Domain, KnowledgeBase};
use crate::job::Env;
use crate::job::panel::Fitting;
use crate::report::rate::{Ranking, Shortlist, Valuation};
use crate::report::{Sheet, text};
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Context, JobSlot, Listener, Pane};

/// From this width on, more panes stand beside the ranking.
const WIDE: u16 = 150;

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
            Some(ranking) if ranking.decision.top > 1 => format!(
                "The first {} are chosen. Each chance allows for what the ratings leave unknown, and for gaps.",
                ranking.decision.top
            ),
            Some(ranking) => ranking.verdict.clone(),
            None => format!(
                "Press {} to open a table of your real alternatives.",
                config.keys.label(Action::Accept)
            ),
        }
    }

    /// The ranking and how firm it is. A large screen also has room for the figure, and for the
    /// cells of the alternative that is selected.
    pub fn panes(&self, domain: &Domain, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let (Some(ranking), Some((shortlist, row))) = (&self.ranking, self.chosen()) else {
            let advice = [
                "The table has a row for each alternative, and a column named after each criterion.",
                "Another column may name the alternatives.",
                "A quantity may lie between two levels, such as 2.3 between 2 and 3, and a cell may be blank.",
            ];
            return vec![(area, Pane::text("Rank your own alternatives", advice))];
        };
        let notes = [ranking.firmness.clone()]
            .into_iter()
            .chain(shortlist.notices().into_iter().map(|it| it.message));
        let notes = Pane::text("How firm it is", notes.map(|it| text::printable(&it).into_owned()));
        let foot = notes.height(area).min(area.height / 3);
        let is_wide = area.width >= WIDE;
        let changes = Pane::sheet("What would change the choice", &ranking.reversals);
        let has_changes = is_wide && !ranking.reversals.rows().is_empty();
        let reversals = if has_changes { changes.height(area).min(area.height / 4) } else { 0 };
        let [top, reversals, foot] =
            Layout::vertical([Constraint::Fill(1), reversals.into(), foot.into()]).areas(area);
        // A short list leaves room for the figure under it.
        let count = domain.criteria().len() as u16 + SHEET_FRAME;
        let listed = self.rows().min(top.height.into()) as u16 + SHEET_FRAME;
        let under = top.height.saturating_sub(listed.max(if is_wide { count } else { 0 }));
        let under = if under >= listed - 1 { under } else { 0 };
        let [top, under] = Layout::vertical([Constraint::Fill(1), under.into()]).areas(top);
        let beside = if is_wide { area.width / 3 } else { 0 };
        let [list, right] = Layout::horizontal([Constraint::Fill(1), beside.into()]).areas(top);
        let count = if under.is_empty() { count } else { right.height };
        let [cells, figure] = Layout::vertical([count.into(), Constraint::Fill(1)]).areas(right);

        let mut given = Sheet::new(["criterion", "given"]);
        for (criterion, cell) in domain.criteria().iter().zip(shortlist.cells(row)) {
            given.push([criterion.name.as_str().into(), cell.into()]);
        }
        let chosen = format!("choosing {}", ranking.decision.top);
        vec![
            (list, Pane::list("Ranking", &ranking.summary, self.selected).note(chosen)),
            (foot, notes),
            (cells, Pane::sheet(text::printable(&shortlist.name(row)), given)),
            (reversals, changes),
            (if under.is_empty() { figure } else { under }, (&ranking.figure).into()),
        ]
    }
}
