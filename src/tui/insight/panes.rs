//! The layout of the Rules, Inside and Inputs views.

use ratatui::layout::{Constraint, Layout, Rect};

use super::{Content, Insight};
use crate::explain::{Effect, Importance, Rules, Unit};
use crate::report::explain::{
    NO_IMPORTANCE, effect_figure, effects_figure, importance_figure, rules_figure, rules_listing,
    sensitivities_figure, unit_rule, units_verdict, words,
};
use crate::report::{Cell, Sheet, text};
use crate::tui::Pane;
use crate::tui::consult::{on_one_scale, stacked};
use crate::tui::pane::SHEET_FRAME;

/// What a list of rules needs beside the rules' words: its borders and three columns of figures.
const RULE_MARGIN: usize = 28;
/// The least height of an effect's curve, if there are several.
const CURVE_HEIGHT: u16 = 14;
/// The width of the list of inputs beside their effects.
const LIST_WIDTH: u16 = 24;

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
        let (output, rules) = (&self.outputs[self.output], &lists[self.output]);
        let room = usize::from(area.width).saturating_sub(RULE_MARGIN);
        let sheet = rules_listing(self.model.inputs(), output, rules, room);
        let title =
            format!("When {} is above its {}", output.name, words::base(output, output.base_rate));
        let count = text::count(rules.above.len() + 1, "rule");
        let note = format!("{} agreement  {count}", text::chance(rules.agreement));
        let spare = area.height.saturating_sub(sheet.rows().len() as u16 + SHEET_FRAME);
        let spare = if usize::from(spare) > rules.above.len() + 2 { spare } else { 0 };
        let [list, bars] = Layout::vertical([Constraint::Fill(1), spare.into()]).areas(area);
        let figure = rules_figure(self.model.inputs(), output, rules);
        vec![(list, Pane::sheet(title, sheet).note(note)), (bars, figure.into())]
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
        let list =
            units.len().min(usize::from(area.height / 2).saturating_sub(2)) as u16 + SHEET_FRAME;
        let [list, below] = Layout::vertical([list.into(), Constraint::Fill(1)]).areas(area);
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
        let places = stacked(curves, CURVE_HEIGHT, self.output, self.outputs.len());
        let curves = effects.get(selected).map_or_else(Vec::new, |effect| {
            on_one_scale(&self.outputs, places, |_, output| {
                effect_figure(&*self.model, effect, output)
            })
        });
        [(list, Pane::list("Inputs", sheet, selected))].into_iter().chain(curves).collect()
    }

    fn inputs(&self, importance: &Importance, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let figure = importance_figure(self.model.inputs(), importance, &importance.ranked());
        let (skill, rows) = (text::fixed(importance.skill, 3), words::rows(importance));
        let note = format!("out of {skill}  on {rows}  {}", figure.note);
        vec![(area, figure.note(note).into())]
    }
}
