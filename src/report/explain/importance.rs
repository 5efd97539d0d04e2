//! Which inputs matter.

use super::words;
use crate::explain::{Importance, Input};
use crate::report::{Bar, Bars, Cell, Figure, Ink, Page, Sheet, text};

/// A page lists this many inputs.
const LISTED: usize = 30;
/// A sentence names this many.
const NAMED: usize = 3;

/// Why there is sometimes no importance to show.
pub const NO_IMPORTANCE: &str = "The importance of the inputs needs rows whose outcomes differ.";

/// Which inputs the model leans on most.
pub fn importance_headline(inputs: &[Input], importance: &Importance) -> String {
    let chief = importance.ranked().into_iter().filter(|&it| importance.losses[it].value > 0.0);
    let names = Vec::from_iter(chief.take(NAMED).map(|input| &inputs[input].name));
    match &names[..] {
        [] => "No input makes the model's answers any better.".into(),
        [only] => format!("The model's answers depend on {only}."),
        [first, rest @ ..] => format!(
            "The model's answers depend most on {first}, and then on {}.",
            text::listed(rest, NAMED)
        ),
    }
}

/// Which inputs could go.
pub fn importance_verdict(inputs: &[Input], importance: &Importance) -> String {
    let names =
        text::listed(importance.redundant.iter().map(|&input| inputs[input].name.clone()), NAMED);
    match importance.redundant.len() {
        0 => "No input is redundant.".into(),
        1 => format!("One input looks redundant: {names}."),
        count => {
            format!("{count} of {} inputs look redundant, even together: {names}.", inputs.len())
        }
    }
}

/// A bar for each of these inputs.
pub fn importance_figure(inputs: &[Input], importance: &Importance, shown: &[usize]) -> Figure {
    let mark = if importance.redundant.is_empty() { "" } else { " redundant" };
    let bar = |&input: &usize| {
        let (loss, is_redundant) =
            (importance.losses[input], importance.redundant.contains(&input));
        let (figure, verdict) = (text::fixed(loss.value, 3), if is_redundant { mark } else { "" });
        Bar {
            label: inputs[input].name.clone(),
            value: loss.value,
            interval: Some((loss.low, loss.high)),
            text: format!("{figure}{verdict:width$}", width = mark.len()),
            ink: if is_redundant { Ink::Faint } else { Ink::Accent },
        }
    };
    Figure::new("Skill lost when an input is shuffled", Bars(shown.iter().map(bar).collect()))
        .note("with 95% intervals")
}

/// A row for each of these inputs.
pub fn importance_sheet(inputs: &[Input], importance: &Importance, shown: &[usize]) -> Sheet {
    let mut sheet = Sheet::new(["input", "importance", "low", "high", "redundant"]);
    for &input in shown {
        let loss = importance.losses[input];
        let [value, low, high] =
            [loss.value, loss.low, loss.high].map(|end| Cell::estimate(end, 3));
        let verdict = if importance.redundant.contains(&input) { "yes" } else { "no" };
        sheet.push([inputs[input].name.as_str().into(), value, low, high, verdict.into()]);
    }
    sheet
}

/// Adds the importance of the inputs to a page.
pub fn importance_section(page: &mut Page, inputs: &[Input], importance: &Importance) {
    let mut shown = importance.ranked();
    shown.truncate(LISTED);
    page.heading("Which inputs matter").text(format!(
        "Skill is {} on {}. Importance is the skill lost when an input is shuffled, with its 95% interval.",
        text::fixed(importance.skill, 3),
        words::rows(importance),
    ));
    if inputs.len() > LISTED {
        page.text(format!(
            "These are the first {LISTED} of {}.",
            text::count(inputs.len(), "input")
        ));
    }
    page.figure(importance_figure(inputs, importance, &shown));
    page.sheet(importance_sheet(inputs, importance, &shown))
        .text(importance_verdict(inputs, importance));
    if importance.is_held_out && (1..=LISTED).contains(&importance.redundant.len()) {
        let names: Vec<&str> =
            importance.redundant.iter().map(|&input| &*inputs[input].name).collect();
        let option = text::command(["--ignore", &names.join(",")]);
        page.text(option.replacen("tacit", "To compare, train again, adding", 1));
    }
}
