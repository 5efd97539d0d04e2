//! The consult screen's layout: the case and its answers on the left; on the right, what another
//! value would give, or the reasons.

use ratatui::layout::{Constraint, Layout, Rect};

use super::{Consult, Reasons};
use crate::explain::Output;
use crate::report::explain::{WhatIf, similar_sheet, why_figure, words};
use crate::report::{Cell, Figure, Sheet, text};
use crate::tui::Pane;

/// The panes that take clicks.
pub const FORM: usize = 0;
pub const ANSWERS: usize = 1;
/// A sheet's header and borders.
const SHEET_FRAME: u16 = 3;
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
        let [form, answers] =
            Layout::vertical([Constraint::Length(form), Constraint::Fill(1)]).areas(left);

        let mut panes = vec![
            (form, Pane::list("Case", self.form.sheet(), self.form.selected)),
            (answers, self.answers()),
        ];
        match &self.reasons {
            Some(reasons) if self.shows_why => panes.extend(self.why_panes(reasons, right)),
            None if self.shows_why => panes.push((right, Pane::text("Why", ["Working it out…"]))),
            _ => {
                let what_if = WhatIf::new(
                    &*self.model,
                    self.case(),
                    self.form.selected,
                    usize::from(area.height).saturating_sub(2),
                );
                let height = FIGURE_HEIGHT.max(what_if.bars() as u16 + 2);
                let places = stacked(right, height, self.output, self.outputs.len());
                panes.extend(self.on_one_scale(places, |_, output| what_if.figure(output)));
            }
        }
        panes
    }

    /// A figure for each output in its place. Probabilities can be compared, so they share a scale.
    fn on_one_scale(
        &self,
        places: impl IntoIterator<Item = (Rect, usize)>,
        figure: impl Fn(Rect, usize) -> Figure,
    ) -> Vec<(Rect, Pane<'_>)> {
        let placed = places.into_iter().map(|(place, output)| (place, figure(place, output)));
        let (places, mut figures): (Vec<_>, Vec<_>) = placed.unzip();
        if self.outputs.iter().all(|output| output.is_probability) {
            Figure::share_scale(&mut figures);
        }
        places.into_iter().zip(figures.into_iter().map(Pane::from)).collect()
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
        let room = area.height - (area.height / 4).max(SHEET_FRAME + 4).min(area.height);
        let count = (room / bars.min(FIGURE_HEIGHT))
            .clamp(1, self.outputs.len().min(usize::from(u8::MAX)) as u16);
        let [top, bottom] =
            Layout::vertical([Constraint::Length(room.min(count * bars)), Constraint::Fill(1)])
                .areas(area);

        let places: Vec<_> =
            stacked(top, bars.min(FIGURE_HEIGHT), self.output, self.outputs.len()).collect();
        let shown: Vec<usize> = places.iter().map(|&(_, output)| output).collect();
        let bars = |place: Rect, output| {
            let most = usize::from(place.height).saturating_sub(2);
            why_figure(&*self.model, reasons.case.view(), &reasons.why, output, most)
        };
        let title = "Most similar known cases";
        let similar = match self.model.has_real_cases() {
            true => Pane::sheet(title, similar_sheet(&*self.model, &reasons.similar, &shown)),
            false => Pane::text(
                title,
                [
                    "This model holds no training rows. To see similar cases, train it with Keep rows set.",
                ],
            ),
        };
        self.on_one_scale(places, bars).into_iter().chain([(bottom, similar)]).collect()
    }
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
