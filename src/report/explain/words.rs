//! Values, conditions and answers, as a person would say them.

use crate::explain::{Condition, Importance, Input, InputKind, Output, Test};
use crate::report::{Cell, Ink, text};
use crate::wording::joined;

/// The longest list of neighbouring levels that is not shortened to its ends.
const SPELLED_OUT: usize = 18;
/// A value has this many significant digits, or more if it needs them to keep two decimals.
const VALUE_DIGITS: usize = 6;
/// Further digits are the noise of arithmetic.
const SURE_DIGITS: usize = 14;

/// An input's value: its level's name, a number, or `missing`.
pub fn value(input: &Input, value: f64) -> String {
    match &input.kind {
        _ if value.is_nan() => "missing".into(),
        InputKind::Levels { levels, .. } => {
            let name = |place: f64| levels.get(place as usize).map_or("unknown", String::as_str);
            match value.fract() == 0.0 {
                true => name(value).into(),
                false => format!("between {} and {}", name(value.floor()), name(value.ceil())),
            }
        }
        InputKind::Number { .. } => {
            let whole = value.abs().log10().max(0.0) as usize + 1;
            to_digits(value, (whole + 2).clamp(VALUE_DIGITS, SURE_DIGITS))
        }
    }
}

/// An input with its value: `zurich = D`.
pub fn fact(input: &Input, its_value: f64) -> String {
    format!("{} = {}", input.name, value(input, its_value))
}

/// Conditions that must all hold: `zurich is D or E and area >= 200`.
pub fn conditions(inputs: &[Input], conditions: &[Condition]) -> String {
    let each: Vec<String> =
        conditions.iter().map(|one| condition(&inputs[one.input], one)).collect();
    if each.is_empty() { "always".into() } else { each.join(" and ") }
}

/// What all the outputs are of, if that is one thing, and what then tells each from the others:
/// `species`, with `Adelie` and `Gentoo`. A lone output needs nothing more.
pub fn output_names(outputs: &[Output]) -> (Option<&str>, Vec<&str>) {
    if let [only] = outputs {
        return (Some(&only.name), vec![""]);
    }
    let parts: Option<Vec<_>> = outputs.iter().map(|it| it.name.split_once(" = ")).collect();
    match parts.filter(|parts| parts.iter().all(|part| part.0 == parts[0].0)) {
        Some(parts) => (parts.first().map(|it| it.0), parts.iter().map(|it| it.1).collect()),
        None => (None, outputs.iter().map(|it| it.name.as_str()).collect()),
    }
}

/// A prediction or an outcome: `17%`, `0.4%`, `61.2`.
pub fn amount(output: &Output, amount: f64) -> String {
    match output.is_probability {
        true => text::chance(amount),
        false => text::fixed(amount, decimals(output, amount)),
    }
}

/// The range that an outcome is expected in: `52.0 to 70.4`.
pub fn range(output: &Output, (low, high): (f64, f64)) -> String {
    format!("{} to {}", amount(output, low), amount(output, high))
}

/// A step up or down in a prediction, with its sign. For a probability it is in percentage points.
pub fn step(output: &Output, step: f64) -> String {
    /// Below this base rate, steps of a tenth of a point are too coarse.
    const RARE: f64 = 0.02;
    match output.is_probability {
        true => signed(100.0 * step, if output.base_rate < RARE { 2 } else { 1 }),
        false => signed(step, decimals(output, step)),
    }
}

/// A number with its sign.
pub fn signed(number: f64, decimals: usize) -> String {
    let digits = text::fixed(number, decimals);
    if digits.starts_with('-') { digits } else { format!("+{digits}") }
}

/// What an answer starts from: the base rate, unless the model's mean answer had to stand in.
pub fn base(output: &Output, base: f64) -> String {
    let base = if base as f32 == output.base_rate as f32 { output.base_rate } else { base };
    let name =
        match (output.is_probability, amount(output, base) == amount(output, output.base_rate)) {
            (true, true) => "base rate",
            (false, true) => "mean",
            (_, false) => "mean answer",
        };
    format!("{name} of {}", amount(output, base))
}

/// What an importance was measured on: `267 held-out rows`.
pub fn rows(importance: &Importance) -> String {
    text::count(
        importance.rows,
        if importance.is_held_out { "held-out row" } else { "training row" },
    )
}

/// A prediction or an outcome as a number in a sheet.
pub(super) fn cell(output: &Output, amount: f64) -> Cell {
    Cell::fixed(amount, if output.is_probability { 3 } else { decimals(output, amount) })
}

/// The same for a mean over some cases, of which further digits would be noise.
pub(super) fn estimate(output: &Output, amount: f64) -> Cell {
    Cell::estimate(amount, if output.is_probability { 3 } else { decimals(output, amount) })
}

/// The ink of a step up or down. Up is as often bad news as good, so neither is red or green.
pub(crate) fn ink(step: f64) -> Ink {
    Ink::Hue(usize::from(step >= 0.0))
}

/// All amounts of one quantity share the decimals that suit its mean, unless they dwarf it.
fn decimals(output: &Output, amount: f64) -> usize {
    let (mean, size) = (output.base_rate.abs(), amount.abs());
    text::decimals_for(if size > 10.0 * mean { size } else { mean })
}

/// A number as the user might have typed it.
fn number(number: f64) -> String {
    to_digits(number, SURE_DIGITS)
}

fn to_digits(number: f64, digits: usize) -> String {
    format!("{number:.*e}", digits - 1).parse().map_or(number, |it: f64| it + 0.0).to_string()
}

fn condition(input: &Input, condition: &Condition) -> String {
    let any_of = |levels: &[usize]| {
        joined(levels.iter().map(|&level| value(input, level as f64)).collect(), "or")
    };
    // Ordered levels may run from dear to cheap, so "at least" could mislead. So could "A to K" for
    // letters that are not in the alphabet's order, and a short run is spelled out.
    let some_of = |levels: &[usize]| match (levels, &input.kind) {
        (&[first, _, .., last], InputKind::Levels { ordered: true, .. })
            if last - first + 1 == levels.len() && any_of(levels).len() > SPELLED_OUT =>
        {
            format!("is {} to {}", any_of(&[first]), any_of(&[last]))
        }
        _ => format!("is {}", any_of(levels)),
    };
    let test = match (&condition.test, &input.kind) {
        (Test::OneOf(levels), _) if levels.is_empty() => {
            return format!("{} is missing", input.name);
        }
        (Test::OneOf(levels), _) => some_of(levels),
        (Test::NoneOf(levels), _) if levels.is_empty() => "is known".into(),
        (Test::NoneOf(levels), _) => format!("is not {}", any_of(levels)),
        (&Test::Within { from, below }, InputKind::Levels { levels, .. }) => {
            some_of(&(from as usize..levels.len().min(below as usize)).collect::<Vec<_>>())
        }
        (&Test::Within { from, below }, _) => match (from.is_finite(), below.is_finite()) {
            (true, true) => format!("is {} to under {}", number(from), number(below)),
            (true, false) => format!(">= {}", number(from)),
            (false, true) => format!("< {}", number(below)),
            (false, false) => "is known".into(),
        },
    };
    format!("{} {test}{}", input.name, if condition.or_missing { " (or missing)" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::toy;

    #[test]
    fn conditions_read_as_english() {
        let kind = InputKind::Levels {
            levels: ["a", "b", "c", "d", "extra large"].map(String::from).into(),
            ordered: true,
        };
        let inputs = [Input { name: "kind".into(), kind }, toy::number("size")];
        let say =
            |input, test, or_missing| conditions(&inputs, &[Condition { input, test, or_missing }]);
        let within = |from, below| Test::Within { from, below };
        assert_eq!(say(0, Test::OneOf(vec![0, 2, 4]), false), "kind is a, c or extra large");
        assert_eq!(say(0, Test::NoneOf(vec![1]), true), "kind is not b (or missing)");
        assert_eq!(say(0, within(1.0, f64::INFINITY), false), "kind is b to extra large");
        assert_eq!(say(0, within(f64::NEG_INFINITY, 3.0), false), "kind is a, b or c");
        assert_eq!(say(1, within(0.1 + 0.2, f64::INFINITY), false), "size >= 0.3");
        assert_eq!(say(1, within(2.0, 1234.5), false), "size is 2 to under 1234.5");
        assert_eq!(say(1, Test::OneOf(Vec::new()), true), "size is missing");
    }

    #[test]
    fn a_value_is_shortened_only_where_its_digits_say_nothing() {
        let said = [14.083333333333, 0.1 + 0.2, 123456789.0, 98765.43, -0.0000123]
            .map(|it| value(&toy::number("n"), it));
        assert_eq!(said, ["14.0833", "0.3", "123456789", "98765.43", "-0.0000123"]);
    }
}
