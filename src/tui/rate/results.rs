//! The views of a knowledge base. What if and Rules are the screens that every model has.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1};
use ratatui::layout::{Constraint, Layout, Rect};

use crate::elicit::Case;
use crate::report::rate::Valuation;
use crate::report::{Figure, text};
use crate::tui::Pane;
use crate::tui::consult::{Consult, stacked};
use crate::tui::insight::Insight;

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
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let remarks = self.valuation.remarks().into_iter();
        let remarks =
            Pane::text("What stands out", remarks.map(|it| text::printable(&it).into_owned()));
        let words = remarks.height(left).min(area.height / 2);
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), words.into()]).areas(left);
        let mut panes = vec![(top, self.valuation.importance_figure().into()), (bottom, remarks)];
        let mut curves =
            Vec::from_iter((0..counts.len()).map(|it| self.valuation.curve_figure(it)));
        Figure::share_scale(&mut curves);
        let tallest = counts.iter().max().map_or(0, |&levels| levels as u16) + 2;
        let places = stacked(right, tallest, self.criterion, counts.len());
        panes.extend(places.map(|(place, criterion)| (place, curves[criterion].clone().into())));
        panes
    }
}

/// The case that is closest to a point between levels.
pub fn nearest_case(point: ArrayView1<f64>) -> Case {
    point.iter().map(|level| level.round() as usize).collect()
}
