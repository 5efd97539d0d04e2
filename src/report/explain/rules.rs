//! Rule lists.

use super::words;
use crate::explain::{Condition, Input, Output, Predictor, Rules};
use crate::flare::example::caveat;
use crate::report::{Bar, Bars, Cell, Figure, Ink, Page, Sheet, text};

/// What one output's list says, and how far it can be trusted.
pub fn rules_verdict(output: &Output, rules: &Rules) -> String {
    let claim = format!(
        "If any rule holds, the model puts {} at {} or more.",
        output.name,
        words::amount(output, output.base_rate)
    );
    if rules.checked == 0 {
        return format!("{claim} There are too few cases to check that on.");
    }
    format!(
        "{claim} They agree on {} of {}; a fixed answer would agree on {}.",
        text::chance(rules.agreement),
        text::count(
            rules.checked,
            if rules.are_made_up { "made-up case" } else { "held-out case" }
        ),
        text::chance(rules.trivial_agreement),
    )
}

/// Every output's rules in one sheet, for programs.
pub fn rules_sheet(model: &dyn Predictor, lists: &[Rules]) -> Sheet {
    let mut sheet = Sheet::new([
        "output",
        "rule",
        "if",
        "then",
        "support",
        "outcome",
        "prediction",
        "base",
        "agreement",
    ]);
    for (output, rules) in model.outputs().iter().zip(lists) {
        let above = rules
            .above
            .iter()
            .map(|rule| (rule, words::conditions(model.inputs(), &rule.conditions), "above"));
        let all = above.chain([(&rules.otherwise, "otherwise".into(), "below")]);
        for (place, (rule, conditions, side)) in all.enumerate() {
            let start = [
                output.name.as_str().into(),
                (place + 1).into(),
                conditions.into(),
                side.into(),
                rule.support.into(),
            ];
            let amounts = [rule.outcome, rule.prediction, output.base_rate]
                .map(|amount| words::estimate(output, amount));
            sheet
                .push(start.into_iter().chain(amounts).chain([Cell::estimate(rules.agreement, 3)]));
        }
    }
    sheet
}

/// One output's rules for people. A rule that is wider than `room` goes on in further rows.
pub fn rules_listing(inputs: &[Input], output: &Output, rules: &Rules, room: usize) -> Sheet {
    let columns: &[&str] = match rules.are_estimated {
        true => &["about", " model", "rule"],
        false => &["cases", "outcome", " model", "rule"],
    };
    let mut sheet = Sheet::new(columns.iter().copied());
    let above = rules.above.iter().map(|rule| (rule, wrapped(inputs, &rule.conditions, room)));
    for (rule, lines) in above.chain([(&rules.otherwise, vec!["otherwise it is below".into()])]) {
        let [outcome, answer] = [(rule.outcome, 7), (rule.prediction, 6)]
            .map(|(amount, width)| format!("{:>width$}", words::amount(output, amount)));
        let mut figures: Vec<Cell> = match rules.are_estimated {
            true => vec![text::count(rule.support, "case").into(), answer.into()],
            false => vec![rule.support.into(), outcome.into(), answer.into()],
        };
        for line in lines {
            sheet.push(figures.iter_mut().map(std::mem::take).chain([line.into()]));
        }
    }
    let conditions = words::conditions(
        inputs,
        &Vec::from_iter(rules.above.iter().flat_map(|rule| rule.conditions.clone())),
    );
    let named = inputs.iter().filter(|input| conditions.contains(&input.name));
    for line in
        named.filter_map(|input| caveat(&input.name)).flat_map(|it| textwrap::wrap(it, room))
    {
        let blanks = std::iter::repeat_n(Cell::Empty, sheet.columns().len() - 1);
        sheet.push(blanks.chain([line.as_ref().into()]));
    }
    sheet
}

/// The model's mean answer under each rule.
pub fn rules_figure(inputs: &[Input], output: &Output, rules: &Rules) -> Figure {
    /// The list has each rule in full.
    const LABEL: usize = 60;
    let above =
        rules.above.iter().map(|it| (words::conditions(inputs, &it.conditions), it, Ink::Accent));
    let bars = above.chain([("otherwise".into(), &rules.otherwise, Ink::Faint)]).map(
        |(words, rule, ink)| {
            let (label, value) = (text::cut(&words, LABEL), rule.prediction);
            Bar::new(label, value, words::amount(output, value), ink)
        },
    );
    Figure::new(format!("The model's {} under each rule", output.name), Bars(bars.collect()))
}

/// Adds every output's rules to a page.
pub fn rules_section(page: &mut Page, model: &dyn Predictor, lists: &[Rules]) {
    for (output, rules) in model.outputs().iter().zip(lists) {
        page.heading(format!("Rules for {}", output.name)).text(rules_verdict(output, rules));
        page.sheet(rules_listing(model.inputs(), output, rules, usize::MAX));
    }
}

/// A rule's "if", broken between conditions.
fn wrapped(inputs: &[Input], conditions: &[Condition], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for condition in conditions.chunks(1).map(|one| words::conditions(inputs, one)) {
        match lines.last_mut() {
            None => lines.push(format!("if {condition}")),
            Some(line) if text::width(&format!("{line} and {condition}")) > room => {
                lines.push(format!("   and {condition}"))
            }
            Some(line) => *line += &format!(" and {condition}"),
        }
    }
    if lines.is_empty() { vec![words::conditions(inputs, conditions)] } else { lines }
}
