//! The case being consulted on, and the ways to change it.

use ndarray::Array1;

use crate::data::{fold, parse_number};
use crate::explain::{Dataset, Input, InputKind};
use crate::report::explain::words;
use crate::report::{Sheet, text};
use crate::tui::Field;

/// A quantity crosses its usual range in about this many presses of an arrow.
const STEPS: f64 = 20.0;

/// What a search has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// A level of the selected input.
    Level(usize),
    Input(usize),
}

pub struct Form {
    pub inputs: Vec<Input>,
    pub case: Array1<f64>,
    pub selected: usize,
    /// The digits typed for the selected quantity, and the value that they replace.
    pub digits: Option<(Field, f64)>,
}

impl Form {
    pub fn input(&self) -> &Input {
        &self.inputs[self.selected]
    }

    pub fn select(&mut self, input: usize) {
        self.selected = input;
        self.set(self.case[input]);
    }

    pub fn set(&mut self, value: f64) {
        self.case[self.selected] = value;
        let is_number = matches!(self.input().kind, InputKind::Number { .. });
        self.digits = is_number.then(|| (Field::number(""), value));
    }

    /// Takes the next value (`by` is 1) or the one before (-1).
    pub fn step(&mut self, by: f64, known: &Dataset) {
        let now = self.case[self.selected];
        let (low, high, step) = match self.input().kind {
            InputKind::Levels { ref levels, .. } => {
                (0.0, levels.len().saturating_sub(1) as f64, 1.0)
            }
            InputKind::Number { low, high } => {
                let (from, to) = known.usual_range(self.selected, low, high);
                (low, high, round_step(from, to))
            }
        };
        // The margin keeps 0.3 / 0.1 from counting as less than 3.
        let next = by * ((by * now / step + 1e-9).floor() + 1.0) * step;
        self.set(if now.is_nan() { low } else { next.max(low.min(now)).min(high.max(now)) + 0.0 });
    }

    /// Follows the digits as they are typed. Until they make a number, the old value stands.
    pub fn type_digits(&mut self, field: Field) {
        let Some((digits, before)) = &mut self.digits else { return };
        self.case[self.selected] = parse_number(field.value()).unwrap_or(*before);
        *digits = field;
    }

    pub fn typed(&self) -> Option<&str> {
        self.digits.as_ref().map(|(field, _)| field.value()).filter(|typed| !typed.is_empty())
    }

    /// The selected input's level, or else the input, whose name best matches what was typed.
    pub fn find(&self, typed: &str) -> Option<Found> {
        let levels = match &self.input().kind {
            InputKind::Levels { levels, .. } => &levels[..],
            InputKind::Number { .. } => &[],
        };
        let levels = levels.iter().enumerate().map(|(level, name)| (name, Found::Level(level)));
        let inputs =
            self.inputs.iter().enumerate().map(|(at, input)| (&input.name, Found::Input(at)));
        let typed = fold(typed);
        let matches = levels.chain(inputs).filter_map(|(name, found)| {
            let name = fold(name);
            Some(((name != typed, name.find(&typed)? > 0), found))
        });
        matches.min_by_key(|(rank, _)| *rank).map(|(_, found)| found).filter(|_| !typed.is_empty())
    }

    /// What is doubtful about the case, if anything is.
    pub fn warning(&self) -> Option<String> {
        if let Some(typed) =
            self.typed().filter(|typed| *typed != "-" && parse_number(typed).is_none())
        {
            return Some(format!("\"{typed}\" is not a number, so the value is as it was."));
        }
        self.inputs.iter().zip(&self.case).find_map(|(input, &value)| match input.kind {
            InputKind::Number { low, high } if value < low || value > high => Some(format!(
                "{} is outside the known {} to {}, so the answer is a guess.",
                words::fact(input, value),
                text::brief(low),
                text::brief(high)
            )),
            _ => None,
        })
    }

    pub fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(["input", "value"]);
        for (at, (input, &value)) in self.inputs.iter().zip(&self.case).enumerate() {
            let value = words::value(input, value);
            let shown = match self.typed() {
                _ if at != self.selected => format!("  {value}"),
                Some(typed) => format!("  {typed}_"),
                None => format!("‹ {value} ›"),
            };
            sheet.push([input.name.as_str().into(), shown.into()]);
        }
        sheet
    }
}

/// 1, 2 or 5 times a power of ten. What looks like a count goes up by whole numbers.
fn round_step(low: f64, high: f64) -> f64 {
    let rough = (high - low) / STEPS;
    if !rough.is_normal() {
        return 1.0;
    }
    let power = 10_f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0) * power;
    let is_count = low.fract() == 0.0 && high.fract() == 0.0 && high - low > 1.0;
    if is_count { step.max(1.0) } else { step }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::explain::toy;

    fn form() -> Form {
        let share =
            Input { name: "a share".into(), kind: InputKind::Number { low: 0.02, high: 1.5 } };
        Form {
            inputs: vec![share, toy::levels("kind", 3)],
            case: array![0.27, 1.0],
            selected: 0,
            digits: None,
        }
    }

    #[test]
    fn arrows_step_through_round_values_and_stop_at_the_ends() {
        let mut form = form();
        let values = [1.0, 1.0, -1.0, -1.0, -1.0, -1.0, -1.0, 1.0].map(|by| {
            form.step(by, &Dataset::default());
            words::value(form.input(), form.case[0])
        });
        assert_eq!(values, ["0.3", "0.4", "0.3", "0.2", "0.1", "0.02", "0.02", "0.1"]);
    }

    #[test]
    fn a_search_prefers_an_exact_name() {
        let mut form = form();
        form.select(1);
        assert_eq!(
            ["A", "sha", "z", ""].map(|typed| form.find(typed)),
            [Some(Found::Level(0)), Some(Found::Input(0)), None, None]
        );
    }
}
