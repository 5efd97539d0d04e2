//! An event log's own views: each state's chance of reaching the goal, and the routes of real cases.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::overview::LogOverview;
use crate::config::Theme;
use crate::report::solve::{log, words};
use crate::report::{Ink, text};
use crate::solve::{Objective, Terrain};
use crate::tui::Pane;

/// From this width there is room for bars beside the list of states, which takes the second width.
const WIDE: (u16, u16) = (130, 88);
/// The routes show under the states, and their bars under them, if they would have this many rows.
const ROUTES_HEIGHT: u16 = 10;

pub struct Cases<'a> {
    pub terrain: &'a Terrain,
    pub log: &'a LogOverview,
    pub objective: Objective,
}

impl Cases<'_> {
    /// The list of states, with its bars and the routes where they fit.
    pub fn chances(
        &self,
        selected: usize,
        area: Rect,
        theme: &Theme,
    ) -> Vec<(Rect, Pane<'static>)> {
        let (world, LogOverview { analysis, listed, .. }) = (self.terrain.world(), self.log);
        // Two borders and a header.
        let spare = area.height.saturating_sub(listed.len() as u16 + 3);
        // Where the states have bars, those can use half of what the routes leave over.
        let most = self.listing(theme).height(area).max(area.height / 2).max(ROUTES_HEIGHT);
        let spare = if area.width >= WIDE.0 { spare.min(most) } else { spare };
        let [top, bottom] = Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(if spare >= ROUTES_HEIGHT { spare } else { 0 }),
        ])
        .areas(area);
        let bars = if area.width >= WIDE.0 { area.width - WIDE.1 } else { 0 };
        let [list, bars] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(bars)]).areas(top);
        let title = format!("To reach {}", words::goals(world, &analysis.problem.goals));
        let note = match listed.len() < analysis.states.len() {
            true => format!("from the {} busiest states", listed.len()),
            false => "from each state".into(),
        };
        let states = Pane::list(title, log::states_listing(analysis, listed), selected).note(note);
        let mut panes = vec![(list, states)];
        panes.extend(
            (!bars.is_empty()).then(|| (bars, log::states_figure(world, analysis, listed).into())),
        );
        if !bottom.is_empty() {
            panes.extend(self.routes(bottom, theme));
        }
        panes
    }

    /// The routes, over their bars where those fit and there are some to compare.
    pub fn routes(&self, area: Rect, theme: &Theme) -> Vec<(Rect, Pane<'static>)> {
        let listing = self.listing(theme);
        let spare = area.height.saturating_sub(listing.height(area));
        if spare < ROUTES_HEIGHT || self.log.analysis.routes.len() < 2 {
            return vec![(area, listing)];
        }
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), spare.into()]).areas(area);
        vec![(top, listing), (bottom, log::routes_figure(&self.log.analysis).into())]
    }

    /// The planned route, and under it the commonest that cases took.
    fn listing(&self, theme: &Theme) -> Pane<'static> {
        let (world, LogOverview { analysis, plan, .. }) = (self.terrain.world(), self.log);
        let planned = plan.as_ref().map_or("No route leads to the goal.".into(), |plan| {
            log::plan_sentence(self.terrain, analysis, plan, Some(self.objective))
        });
        let mut lines = vec![Line::raw(text::printable(&planned).into_owned()), Line::default()];
        for (route, number) in log::listed_routes(analysis).iter().zip(1..) {
            let time =
                route.median_time.map(|time| format!(", median {}", log::duration(analysis, time)));
            let cases = text::count(route.cases, "case");
            let heading = format!("Route {number}: {cases}{}", time.unwrap_or_default());
            lines.push(Line::styled(heading, theme.ink(Ink::Accent).bold()));
            lines.push(text::printable(&words::route(world, &route.states)).into_owned().into());
        }
        Pane::text("Routes", lines).note("as planned, and as real cases took them")
    }
}
