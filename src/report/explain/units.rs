//! Hidden units.

use super::words;
use crate::explain::{Predictor, Unit};
use crate::report::{Bar, Bars, Cell, Figure, Page, Sheet, text};

/// A unit counts as rule-like if one rule is right about it this often.
const RULE_LIKE: f64 = 0.9;
/// A sheet names this many sensitivities of each sign.
const NAMED: usize = 2;
/// A page lists this many units. An ensemble has hundreds, most of them with little say.
const LISTED: usize = 16;

/// How like rules the units are.
pub fn units_verdict(units: &[Unit]) -> String {
    let mut agreements: Vec<f64> =
        units.iter().filter(|unit| unit.share_on > 0.0).map(|unit| unit.agreement).collect();
    agreements.sort_by(f64::total_cmp);
    let Some(&median) = agreements.get(agreements.len() / 2) else {
        return if units.is_empty() {
            "This model has no hidden units."
        } else {
            "No hidden unit responds to the inputs."
        }
        .into();
    };
    let idle = match units.len() - agreements.len() {
        0 => String::new(),
        idle => format!(" Never changing: {}.", text::count(idle, "unit")),
    };
    format!(
        "A single rule tells when a unit is on for {} of {}, in {:.0}% of cases or more. The median fit is {}.{idle}",
        agreements.iter().filter(|&&agreement| agreement >= RULE_LIKE).count(),
        text::count(units.len(), "hidden unit"),
        100.0 * RULE_LIKE,
        text::chance(median),
    )
}

/// When a unit is on, as well as one rule can say.
pub fn unit_rule(model: &dyn Predictor, unit: &Unit) -> String {
    match &unit.rule {
        Some(rule) if !rule.is_empty() => words::conditions(model.inputs(), rule),
        _ if unit.share_on == 0.0 => "never changes".into(),
        _ => "no short rule fits".into(),
    }
}

/// What excites a unit and what inhibits it: at most so many of the strongest sensitivities.
pub fn sensitivities_figure(model: &dyn Predictor, unit: &Unit, most: usize) -> Figure {
    let mut sensitivities = unit.sensitivities[..most.min(unit.sensitivities.len())].to_vec();
    sensitivities.sort_by(|a, b| b.change.total_cmp(&a.change));
    let bars = sensitivities
        .iter()
        .map(|one| signed_bar(words::fact(&model.inputs()[one.input], one.value), one.change, 2));
    Figure::new(format!("What excites unit {}", unit.index + 1), Bars(bars.collect()))
        .note("in standard deviations")
}

/// What a unit does to each output.
pub fn effects_figure(model: &dyn Predictor, unit: &Unit) -> Figure {
    let outputs = model.outputs();
    let bars = outputs
        .iter()
        .zip(&unit.effects)
        .map(|(output, &effect)| signed_bar(output.name.clone(), effect, effect_decimals(effect)));
    let note = if outputs.iter().any(|output| output.is_probability) {
        "to the log-odds"
    } else {
        "to the answer"
    };
    Figure::new("What it adds when on", Bars(bars.collect())).note(note)
}

/// A row for each unit.
pub fn units_sheet(model: &dyn Predictor, units: &[Unit]) -> Sheet {
    let effects = model.outputs().into_iter().map(|output| format!("to {}", output.name));
    let rest = ["on", "rule fit", "excited by", "inhibited by", "on when"].map(String::from);
    let mut sheet = Sheet::new(["unit".to_owned()].into_iter().chain(effects).chain(rest));
    for unit in units {
        let sensitivities = |sign: f64| {
            let strongest =
                unit.sensitivities.iter().filter(|one| sign * one.change > 0.0).take(NAMED);
            strongest
                .map(|one| words::fact(&model.inputs()[one.input], one.value))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let effects =
            unit.effects.iter().map(|&effect| Cell::estimate(effect, effect_decimals(effect)));
        let shares = [unit.share_on, unit.agreement].map(|share| Cell::estimate(share, 2));
        let words =
            [sensitivities(1.0), sensitivities(-1.0), unit_rule(model, unit)].map(Cell::from);
        sheet.push([(unit.index + 1).into()].into_iter().chain(effects).chain(shares).chain(words));
    }
    sheet
}

/// Adds the units with most say to a page.
pub fn units_section(page: &mut Page, model: &dyn Predictor, units: &[Unit]) {
    page.heading("Hidden units").text(units_verdict(units));
    let Some(first) = units.first() else { return };
    if units.len() > LISTED {
        page.text(format!("These {LISTED} move the outputs most."));
    }
    page.sheet(units_sheet(model, &units[..LISTED.min(units.len())]));
    page.figure(sensitivities_figure(model, first, usize::MAX))
        .figure(effects_figure(model, first));
}

fn signed_bar(label: String, value: f64, decimals: usize) -> Bar {
    let ink = words::ink(value);
    Bar::new(label, value, words::signed(value, decimals), ink)
}

/// A unit among hundreds needs three decimals. A quantity in the thousands needs none.
fn effect_decimals(effect: f64) -> usize {
    text::decimals_for(effect.abs().max(0.1))
}
