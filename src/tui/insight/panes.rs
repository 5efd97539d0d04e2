//! The layout of the Rules, Inside and Inputs views.

use ratatui::layout::{Constraint, Layout, Rect};

use super::{Content, Insight};
use crate::explain::{Effect, Importance, Rules, Unit};
use crate::report::explain::{
    NO_IMPORTANCE, effect_figure, effects_figure, importance_figure, importance_sheet,
    rules_listing, sensitivities_figure, unit_rule, units_verdict, words,
};
use crate::report::{Cell, Sheet, text};
use crate::tui::Pane;
use crate::tui::consult::stacked;

/// What a list of rules needs beside the rules' words: its borders and three columns of figures.
const RULE_MARGIN: usize = 28;
/// The height of a full list of rules, with its header and borders.
const RULES_HEIGHT: u16 = 14;
/// The width of the list of inputs beside their effects.
const LIST_WIDTH: u16 = 24;
/// From this width on, two panes stand side by side.
const WIDE: u16 = 130;

impl Insight {
    pub(super) fn lay_out(&self, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let words = |words: String| {
            vec![(
                area,
                Pane::text(
                    Self::VIEWS.get(self.view as usize).copied().unwrap_or("Effects"),
                    [words],
                ),
            )]
        };
        match self.analysis() {
            None => words(format!("Working it out… {}%", self.jobs[self.view as usize].percent())),
            Some(Content::Rules(lists)) => self.rules(lists, area),
            Some(Content::Units(units)) if units.is_empty() => words(units_verdict(units)),
            Some(Content::Units(units)) => self.units(units, area),
            Some(Content::Importance(Some(importance))) => self.inputs(importance, area),
            Some(Content::Effects(effects)) => self.effects(effects, area),
            Some(Content::Importance(None)) => words(NO_IMPORTANCE.into()),
        }
    }

    fn rules(&self, lists: &[Rules], area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let pane = |(place, index): (Rect, usize)| {
            let (output, rules) = (&self.outputs[index], &lists[index]);
            let room = usize::from(place.width).saturating_sub(RULE_MARGIN);
            let title = format!(
                "When {} is above its {}",
                output.name,
                words::base(output, output.base_rate)
            );
            let note = format!(
                "{} agreement  {}",
                text::chance(rules.agreement),
                text::count(rules.above.len() + 1, "rule")
            );
            (
                place,
                Pane::sheet(title, rules_listing(self.model.inputs(), output, rules, room))
                    .note(note),
            )
        };
        stacked(area, RULES_HEIGHT, self.output, lists.len()).map(pane).collect()
    }

    fn units(&self, units: &[Unit], area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let mut sheet = Sheet::new(["unit", "  on", "rule fit", "is on when"]);
        for unit in units {
            let [on, fit] = [(unit.share_on, 3), (unit.agreement, 7)]
                .map(|(share, width)| format!("{:>width$.0}%", 100.0 * share));
            sheet.push(
                [(unit.index + 1).into()]
                    .into_iter()
                    .chain([on, fit, unit_rule(&*self.model, unit)].map(Cell::from)),
            );
        }
        let below = (area.height / 2).min(RULES_HEIGHT);
        let [list, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(below)]).areas(area);
        let [sensitivities, effects] =
            Layout::horizontal([Constraint::Fill(3), Constraint::Fill(2)]).areas(below);
        let selected = self.unit.min(units.len() - 1);
        let (model, unit) = (&*self.model, &units[selected]);
        vec![
            (list, Pane::list("Hidden units", sheet, selected).note("those with most say first")),
            (
                sensitivities,
                sensitivities_figure(model, unit, usize::from(below.height).saturating_sub(2))
                    .into(),
            ),
            (effects, effects_figure(model, unit).into()),
        ]
    }

    fn effects(&self, effects: &[Effect], area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let mut sheet = Sheet::new(["most important first"]);
        effects
            .iter()
            .for_each(|it| sheet.push([self.model.inputs()[it.input].name.as_str().into()]));
        let [list, curves] =
            Layout::horizontal([Constraint::Length(LIST_WIDTH), Constraint::Fill(1)]).areas(area);
        let selected = self.effect.min(effects.len().saturating_sub(1));
        let curve = |(place, output)| {
            Some((place, effect_figure(&*self.model, effects.get(selected)?, output).into()))
        };
        let curves =
            stacked(curves, RULES_HEIGHT, self.output, self.outputs.len()).filter_map(curve);
        [(list, Pane::list("Inputs", sheet, selected))].into_iter().chain(curves).collect()
    }

    fn inputs(&self, importance: &Importance, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let (inputs, ranked) = (self.model.inputs(), importance.ranked());
        let mut sheet = Sheet::new(["model", "inputs", "skill", "measured on"]);
        let models =
            [self.before.as_ref().map(|before| ("before", before)), Some(("now", importance))];
        for (name, it) in models.into_iter().flatten() {
            sheet.push([
                name.into(),
                it.losses.len().into(),
                Cell::fixed(it.skill, 3),
                words::rows(it).into(),
            ]);
        }
        let height = sheet.rows().len() as u16 + 3;
        let [top, bottom] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area);
        let numbers = if area.width < WIDE { 0 } else { area.width * 2 / 5 };
        let [bars, numbers] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(numbers)]).areas(top);
        let mut panes = vec![(bars, importance_figure(inputs, importance, &ranked).into())];
        if !numbers.is_empty() {
            panes.push((
                numbers,
                Pane::sheet("In numbers", importance_sheet(inputs, importance, &ranked)),
            ));
        }
        panes.push((
            bottom,
            Pane::sheet("Skill", sheet).note("1 is perfect, 0 is no better than the base rate"),
        ));
        panes
    }
}
