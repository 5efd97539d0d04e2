//! The views of a knowledge base. What if and Rules are the screens that every model has.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::card::{MARGINS, height};
use crate::elicit::Case;
use crate::report::rate::Valuation;
use crate::report::text;
use crate::tui::Pane;
use crate::tui::consult::{Consult, stacked};
use crate::tui::insight::Insight;

/// The value curves are also given as numbers if so many rows are left.
const SHEET_HEIGHT: u16 = 12;

pub struct Results {
    valuation: Valuation,
    /// The criterion whose value curve must be in sight.
    pub criterion: usize,
    pub consult: Consult,
    pub rules: Insight,
}

impl Results {
    pub fn new(valuation: Valuation) -> Self {
        let knowledge = &valuation.knowledge;
        let case = knowledge.middling_case().into_iter().map(|level| level as f64).collect();
        Self {
            consult: Consult::about(knowledge.clone(), case).without_gaps(),
            rules: Insight::new(knowledge.clone(), None),
            criterion: 0,
            valuation,
        }
    }

    /// Turns to a knowledge base, unless it is the same one.
    pub fn renew(&mut self, valuation: Valuation) {
        let knowledge = &valuation.knowledge;
        if !Arc::ptr_eq(knowledge, &self.valuation.knowledge) {
            self.consult.renew(knowledge.clone());
            self.rules.renew(knowledge.clone(), None);
            self.valuation = valuation;
        }
    }

    /// Whether What if is showing a case that cannot occur.
    pub fn is_forbidden(&self) -> bool {
        !self.valuation.knowledge.domain().allows(&nearest_case(self.consult.case()))
    }

    /// Asks why a case gets its rating.
    pub fn explain(&mut self, case: Array1<f64>) {
        self.consult =
            Consult::about(self.valuation.knowledge.clone(), case).without_gaps().with_why();
    }

    /// The importances and what stands out on the left, and as many value curves as fit.
    pub fn value_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let counts = self.valuation.knowledge.domain().level_counts();
        let [left, right] =
            Layout::horizontal([Constraint::Fill(3), Constraint::Fill(2)]).areas(area);
        let bars = (counts.len() as u16 + 2).min(area.height * 2 / 3);
        let remarks = self.valuation.remarks().into_iter();
        let remarks =
            Vec::from_iter(remarks.map(|it| Line::from(text::printable(&it).into_owned())));
        let rest = area.height - bars;
        let spare =
            rest.saturating_sub(height(&remarks, left.width.saturating_sub(MARGINS).into()));
        let spare = if spare >= SHEET_HEIGHT { spare } else { 0 };
        let [top, middle, bottom] = Layout::vertical([bars, rest - spare, spare]).areas(left);
        let mut panes = vec![
            (top, self.valuation.importance_figure().into()),
            (middle, Pane::text("What stands out", remarks)),
        ];
        panes.extend((spare > 0).then(|| {
            (bottom, Pane::sheet("What each level adds", self.valuation.part_worths_sheet()))
        }));
        let tallest = counts.iter().max().map_or(0, |&levels| levels as u16) + 2;
        let curves = stacked(right, tallest, self.criterion, counts.len());
        panes.extend(
            curves.map(|(place, criterion)| (place, self.valuation.curve_figure(criterion).into())),
        );
        panes
    }
}

/// The case that is closest to a point between levels.
pub fn nearest_case(point: ArrayView1<f64>) -> Case {
    point.iter().map(|level| level.round() as usize).collect()
}
