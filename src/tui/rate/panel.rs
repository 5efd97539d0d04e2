//! The Panel view: every expert side by side, and where they differ.

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::Error;
use crate::Finding;
use crate::elicit::{Panel, Params};
use crate::report::rate::{Consensus, folded};
use crate::report::{Figure, text};
use crate::store::study::Study;
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Context, JobSlot, Pane};

/// The least height of the disputed cases. Bars get the room above that, unless it is less.
const DISPUTES: u16 = 6;
/// The width of an expert's row, with its borders, before the importances.
const FIGURES: u16 = 40;

#[derive(Default)]
pub struct PanelView {
    outcome: Option<Result<Hearing, Error>>,
    hearing: JobSlot<Result<Hearing, Error>>,
    has_begun: bool,
    pub selected: usize,
}

struct Hearing {
    consensus: Consensus,
    /// What was set aside, who was left out, and which orders were freed.
    notices: Vec<Finding>,
}

impl PanelView {
    pub fn tick(&mut self, study: &Study, params: Params, cx: &Context) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let study = study.clone();
            self.hearing.start(cx, move |progress| {
                let mut notices = Vec::new();
                let experts = study.records(&mut notices)?;
                let panel =
                    Panel::new(study.domain(), &experts, params, &|it| progress.goes_on_from(it));
                Ok(panel.map(Consensus::new).map(|consensus| {
                    notices.extend(consensus.notices());
                    Hearing { consensus, notices }
                }))
            });
        }
        self.outcome = self.hearing.take()?.or(self.outcome.take());
        Ok(())
    }

    pub fn consensus(&self) -> Option<&Consensus> {
        self.heard().map(|hearing| &hearing.consensus)
    }

    pub fn rows(&self) -> usize {
        self.heard().map_or(0, |hearing| hearing.consensus.panel().members.len())
    }

    /// The expert who is selected.
    pub fn expert(&self) -> Option<&str> {
        Some(&self.consensus()?.panel().members[self.selected].name)
    }

    pub fn sentence(&self) -> String {
        match &self.outcome {
            Some(Ok(hearing)) => hearing.consensus.verdict(),
            Some(Err(reason)) => format!("There is nothing to show yet: {reason}."),
            None if self.hearing.is_running() => {
                format!("Learning each expert's judgment… {}%", self.hearing.percent())
            }
            None => "The study could not be read.".into(),
        }
    }

    pub fn panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let Some(Hearing { consensus, notices }) = self.heard() else {
            return vec![(area, Pane::text("Panel", [self.sentence()]))];
        };
        let remarks = Pane::text("Notes", notices.iter().map(|it| text::printable(&it.message)));
        let listed = self.rows().min(usize::from(area.height / 4)) as u16 + SHEET_FRAME;
        let notes = if notices.is_empty() { 0 } else { remarks.height(area).min(area.height / 4) };
        let domain = consensus.valuation.knowledge.domain();
        let disputes = folded(&consensus.disputes_sheet(), domain);
        let room = area.height.saturating_sub(listed + notes);
        let rest =
            (disputes.rows().len() as u16 + SHEET_FRAME).min((room / 2).max(DISPUTES)).min(room);
        let rest = if room - rest >= DISPUTES { rest } else { room };
        let bars = room - rest;
        let mut figures =
            [consensus.member_figure(self.selected), consensus.valuation.importance_figure()];
        Figure::share_scale(&mut figures);
        let [member, panel] = figures;
        let [top, middle, bottom, foot] = Layout::vertical([listed, bars, rest, notes]).areas(area);
        let [own, all] = Layout::horizontal([Constraint::Fill(1); 2]).areas(middle);
        let experts = consensus.experts_sheet(area.width.saturating_sub(FIGURES).into());
        let mut panes = vec![
            (
                top,
                Pane::list("Experts", experts, self.selected)
                    .note("with the importance of each criterion"),
            ),
            (own, member.into()),
            (all, panel.into()),
            (bottom, Pane::sheet("Where they differ most", disputes)),
        ];
        panes.extend((!notices.is_empty()).then_some((foot, remarks)));
        panes
    }

    fn heard(&self) -> Option<&Hearing> {
        self.outcome.as_ref()?.as_ref().ok()
    }
}
