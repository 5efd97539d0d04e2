//! The consult screen's layout: the case and its answers on the left; on the right, what another
//! value would give, or the reasons. A tall window has the other of these two under the answers.

use ratatui::layout::{Constraint, Layout, Rect};

use super::{Consult, Reasons};
use crate::explain::Output;
use crate::report::explain::{WhatIf, similar_sheet, why_figure, words};
use crate::report::{Cell, Figure, Sheet, text};
use crate::tui::Pane;
use crate::tui::pane::SHEET_FRAME;

/// The panes that take clicks.
pub const FORM: usize = 0;
pub const ANSWERS: usize = 1;
/// The height at which a figure is worth showing beside others.
const FIGURE_HEIGHT: u16 = 10;
/// What the form needs beside its names, for a value and the borders.
const VALUE_WIDTH: u16 = 18;
/// The left column's least width, in a narrow and in a wide window.
const LEFT_WIDTHS: [u16; 2] = [36, 52];
/// From this width on, a window is wide.
const WIDE: u16 = 120;

impl Consult {
    pub(super) fn lay_out(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let names = self.form.inputs.iter().map(|input| text::width(&input.name)).max();
        let needed = names.unwrap_or(0).min(usize::from(WIDE)) as u16 + VALUE_WIDTH;
        let width = LEFT_WIDTHS[usize::from(area.width >= WIDE)].max(needed).min(area.width / 2);
        let [left, right] =
            Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]).areas(area);
        let height = |rows: usize| rows.min(usize::from(area.height)) as u16 + SHEET_FRAME;
        let answers = height(self.outputs.len()).min(area.height * 2 / 5);
        let form = height(self.form.inputs.len()).min(area.height - answers);
        let spare =
            Some(area.height - answers - form).filter(|&it| it >= FIGURE_HEIGHT).unwrap_or(0);
        let [form, answers, spare] =
            Layout::vertical([form.into(), Constraint::Fill(1), spare.into()]).areas(left);

        let mut panes = vec![
            (form, Pane::list("Case", self.form.sheet(), self.form.selected)),
            (answers, self.answers()),
        ];
        let (why, what_if) = if self.shows_why { (right, spare) } else { (spare, right) };
        match &self.reasons {
            _ if why.is_empty() => {}
            Some(reasons) if self.shows_why => panes.extend(self.why_panes(reasons, why)),
            Some(reasons) => panes.push((why, self.why(reasons, why, self.output).into())),
            None => panes.push((why, Pane::text("Why", ["Working it out…"]))),
        }
        if !what_if.is_empty() {
            panes.extend(self.what_if_panes(what_if));
        }
        panes
    }

    /// What other values of the selected input would give each output. A lone output leaves room
    /// for the next inputs too.
    fn what_if_panes(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let (outputs, selected) = (&self.outputs, self.form.selected);
        let tried = |input, area: Rect| {
            WhatIf::new(
                &*self.model,
                self.case(),
                input,
                usize::from(area.height).saturating_sub(2),
            )
        };
        if outputs.len() == 1 {
            let places = stacked(area, FIGURE_HEIGHT + 4, selected, self.form.inputs.len());
            return on_one_scale(outputs, places, |place, input| tried(input, place).figure(0));
        }
        let tried = tried(selected, area);
        let places =
            stacked(area, FIGURE_HEIGHT.max(tried.bars() as u16 + 2), self.output, outputs.len());
        on_one_scale(outputs, places, |_, output| tried.figure(output))
    }

    fn why(&self, reasons: &Reasons, area: Rect, output: usize) -> Figure {
        let most = usize::from(area.height).saturating_sub(2);
        why_figure(&*self.model, reasons.case.view(), &reasons.why, output, most)
    }

    fn answers(&self) -> Pane<'_> {
        let (subject, names) = words::output_names(&self.outputs);
        let usual = match (&self.answer.intervals, self.outputs[0].is_probability) {
            (Some(_), _) => "range",
            (None, true) => " base",
            (None, false) => " mean",
        };
        let row = |(index, output): (usize, &Output)| {
            let (now, before) = (self.answer.values[index], self.previous[index]);
            let moved =
                if now == before { String::new() } else { words::step(output, now - before) };
            let usual = match &self.answer.intervals {
                Some(intervals) if !intervals[index].0.is_nan() => {
                    words::range(output, intervals[index])
                }
                Some(_) => String::new(),
                None => words::amount(output, output.base_rate),
            };
            let [now, moved] = [words::amount(output, now), moved].map(|it| format!("{it:>5}"));
            [names[index].to_owned(), now, moved, format!("{usual:>5}")].map(Cell::from)
        };
        let mut sheet = Sheet::new(["", "  now", "moved", usual]);
        self.outputs.iter().enumerate().for_each(|output| sheet.push(row(output)));
        Pane::list(
            subject.map_or("Answer".into(), |it| format!("Answer: {it}")),
            sheet,
            self.output,
        )
    }

    fn why_panes(&self, reasons: &Reasons, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let bars = self.form.inputs.len().min(usize::from(area.height)) as u16 + 2;
        let has_cases = self.model.has_real_cases();
        let below = if has_cases { (area.height / 3).max(SHEET_FRAME + 4) } else { 0 };
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), below.into()]).areas(area);
        let places =
            Vec::from_iter(stacked(top, bars.min(FIGURE_HEIGHT), self.output, self.outputs.len()));
        let shown: Vec<usize> = places.iter().map(|&(_, output)| output).collect();
        let similar = has_cases.then(|| similar_sheet(&*self.model, &reasons.similar, &shown));
        let mut panes =
            on_one_scale(&self.outputs, places, |place, output| self.why(reasons, place, output));
        panes.extend(similar.map(|sheet| (bottom, Pane::sheet("Most similar known cases", sheet))));
        panes
    }
}

/// A figure in each place. They share a scale, unless they are of outputs in different units.
pub fn on_one_scale(
    outputs: &[Output],
    places: impl IntoIterator<Item = (Rect, usize)>,
    figure: impl Fn(Rect, usize) -> Figure,
) -> Vec<(Rect, Pane<'static>)> {
    let placed = places.into_iter().map(|(place, output)| (place, figure(place, output)));
    let (places, mut figures): (Vec<_>, Vec<_>) = placed.unzip();
    if outputs.len() == 1 || outputs.iter().all(|output| output.is_probability) {
        Figure::share_scale(&mut figures);
    }
    places.into_iter().zip(figures.into_iter().map(Pane::from)).collect()
}

/// Places for as many of the outputs as fit at this height, one under another, with the selected
/// one among them.
pub fn stacked(
    area: Rect,
    height: u16,
    selected: usize,
    outputs: usize,
) -> impl Iterator<Item = (Rect, usize)> {
    let count = usize::from(area.height / height).min(outputs).max(1);
    let first = selected.min(outputs.saturating_sub(count));
    let places = Layout::vertical(vec![Constraint::Fill(1); count]).split(area).to_vec();
    places.into_iter().zip(first..outputs)
}
