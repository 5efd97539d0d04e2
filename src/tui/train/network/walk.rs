//! A pattern's pass through the network, stage by stage: each stage's arithmetic, in a table and
//! in a sentence.

use crate::net::{Layer, Pass};
use crate::report::{Cell, Sheet, text};

/// One stage of back-propagation. A number is a layer's place in [`Pass::layers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Input,
    Forward(usize),
    Backward(usize),
    Update(usize),
}

/// A pass, with the names of its units.
pub struct Walk {
    pub pass: Pass,
    /// For the input layer, and then for each of the pass's layers.
    pub names: Vec<Vec<String>>,
    /// For each input unit, the value in the table that it was coded from.
    pub values: Vec<String>,
    /// What the user would call the pattern's row.
    pub label: String,
}

impl Stage {
    /// The layer that it works on.
    pub fn layer(self) -> Option<usize> {
        match self {
            Self::Input => None,
            Self::Forward(layer) | Self::Backward(layer) | Self::Update(layer) => Some(layer),
        }
    }
}

/// A number of the pass, to as many places as show a small delta.
pub fn number(value: f64) -> String {
    text::fixed(value, decimals(value))
}

fn decimals(value: f64) -> usize {
    if value == 0.0 { 3 } else { text::decimals_for(10.0 * value).saturating_add(1).clamp(3, 6) }
}

impl Walk {
    pub fn stages(&self) -> Vec<Stage> {
        let up = 0..self.pass.layers.len();
        let down = up.clone().rev().filter(|_| !self.pass.is_forward_only);
        let back = down.clone().map(Stage::Backward).chain(down.map(Stage::Update));
        [Stage::Input].into_iter().chain(up.map(Stage::Forward)).chain(back).collect()
    }

    pub fn is_output(&self, layer: usize) -> bool {
        layer + 1 == self.pass.layers.len()
    }

    /// A stage's name, and its rule.
    pub fn heading(&self, stage: Stage) -> (&'static str, &'static str) {
        const UPDATE: &str = "change = rate × delta × input + momentum × last change";
        let [hidden, output] = match self.pass.is_forward_only {
            true => [
                "activation = max(0, sum of input × weight)",
                "the sum becomes a chance, or a scaled number",
            ],
            false => ["activation = logistic(sum of input × weight)"; 2],
        };
        match (stage, stage.layer().is_some_and(|layer| self.is_output(layer))) {
            (Stage::Input, _) if self.pass.is_forward_only => {
                ("Set the inputs", "each value is coded")
            }
            (Stage::Input, _) => {
                ("Set the inputs", "a number is scaled by its range, and a level coded")
            }
            (Stage::Forward(_), false) => ("Forward to the hidden units", hidden),
            (Stage::Forward(_), true) => ("Forward to the outputs", output),
            (Stage::Backward(_), true) => {
                ("Measure the error", "delta = (target - activation) × slope")
            }
            (Stage::Backward(_), false) => {
                ("Back to the hidden units", "delta = (sum of delta × weight) × slope")
            }
            (Stage::Update(_), true) => ("Change the outputs' weights", UPDATE),
            (Stage::Update(_), false) => ("Change the hidden units' weights", UPDATE),
        }
    }

    /// The arithmetic of one unit at one stage.
    pub fn sheet(&self, stage: Stage, unit: usize) -> Sheet {
        let layers = &self.pass.layers;
        match stage {
            Stage::Input => {
                let mut sheet = Sheet::new(["unit", "in the table", "input", "target"]);
                for ((name, value), &input) in
                    self.names[0].iter().zip(&self.values).zip(&layers[0].inputs)
                {
                    if input != 0.0 || !self.pass.is_forward_only {
                        sheet.push([
                            name.as_str().into(),
                            value.as_str().into(),
                            Cell::fixed(input, 3),
                        ]);
                    }
                }
                for (name, &target) in self.names[layers.len()].iter().zip(&self.pass.targets) {
                    sheet.push([
                        name.as_str().into(),
                        Cell::Empty,
                        Cell::Empty,
                        Cell::fixed(target, 3),
                    ]);
                }
                sheet
            }
            Stage::Forward(at) => {
                let Layer { inputs, weights, totals, .. } = &layers[at];
                let terms =
                    (0..inputs.len()).filter(|&from| inputs[from] != 0.0 || inputs.len() <= 4);
                let terms = terms.map(|from| {
                    let (input, weight) = (inputs[from], weights[[from, unit]]);
                    (self.source(at, from), [input, weight, input * weight])
                });
                let sum = ("sum".into(), [f64::NAN, f64::NAN, totals[unit]]);
                table("from", ["input", "weight", "product"], terms.chain([sum]))
            }
            Stage::Backward(at) if self.is_output(at) => {
                let (layer, targets) = (&layers[at], &self.pass.targets);
                let row = |(to, name): (usize, &String)| {
                    let (activation, error) = (layer.activations[to], layer.errors[to]);
                    (
                        name.clone(),
                        [targets[to], activation, error, layer.slope(to), layer.delta(to)],
                    )
                };
                let rows = self.names[at + 1].iter().enumerate().map(row);
                table("unit", ["target", "activation", "error", "slope", "delta"], rows)
            }
            Stage::Backward(at) => {
                let above = &layers[at + 1];
                let terms = self.names[at + 2].iter().enumerate().map(|(to, name)| {
                    let (delta, weight) = (above.delta(to), above.weights[[unit, to]]);
                    (name.clone(), [delta, weight, delta * weight])
                });
                let sum = ("sum".into(), [f64::NAN, f64::NAN, layers[at].errors[unit]]);
                table("back from", ["delta", "weight", "product"], terms.chain([sum]))
            }
            Stage::Update(at) => {
                let Layer { inputs, weights, .. } = &layers[at];
                let rows = (0..inputs.len()).map(|from| {
                    let ([step, carried], weight) =
                        (self.pass.change(at, from, unit), weights[[from, unit]]);
                    (
                        self.source(at, from),
                        [inputs[from], weight, step, carried, weight + step + carried],
                    )
                });
                table("from", ["input", "weight", "+ step", "+ carried", "= new"], rows)
            }
        }
    }

    /// The same, in words.
    pub fn sentence(&self, stage: Stage, unit: usize) -> String {
        let Some(at) = stage.layer() else {
            return format!("The inputs take the values of {}.", self.label);
        };
        let (layer, name) = (&self.pass.layers[at], text::cut(&self.names[at + 1][unit], 24));
        let [total, activation, error, slope, delta] = [
            layer.totals[unit],
            layer.activations[unit],
            layer.errors[unit],
            layer.slope(unit),
            layer.delta(unit),
        ]
        .map(number);
        let times_slope = format!(
            "Times its slope, {activation} × (1 - {activation}) = {slope}, that is its delta: {delta}."
        );
        match stage {
            _ if self.pass.is_forward_only && !self.is_output(at) => format!(
                "{name} adds up its inputs times their weights to {total}. It passes on only what is above zero: {activation}."
            ),
            _ if self.pass.is_forward_only => {
                format!("{name}'s sum of {total} gives {activation}.")
            }
            Stage::Update(_) => format!(
                "Each weight into {name} steps by rate {} × delta {delta} × its input, and momentum carries on {} of its last change.",
                self.pass.rate, self.pass.momentum
            ),
            Stage::Backward(_) if !self.is_output(at) => {
                format!(
                    "The deltas come back through the weights to {name}, and add up to {error}. {times_slope}"
                )
            }
            Stage::Backward(_) if self.pass.targets[unit].is_nan() => {
                format!("This row has no outcome for {name}, so its delta is 0.")
            }
            Stage::Backward(_) => format!(
                "{name} should be {} and is {activation}, an error of {error}. {times_slope}",
                text::brief(self.pass.targets[unit])
            ),
            _ => format!(
                "{name} adds up its inputs times their weights to {total}. Its activation is 1 / (1 + exp({})) = {activation}.",
                number(-layer.totals[unit])
            ),
        }
    }

    /// The name of one of a layer's inputs.
    fn source(&self, layer: usize, from: usize) -> String {
        self.names[layer].get(from).map_or("bias", String::as_str).into()
    }
}

/// Named rows of numbers, with the points of each column in line.
fn table<const N: usize>(
    first: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = (String, [f64; N])>,
) -> Sheet {
    let rows: Vec<_> = rows.collect();
    let largest = |column: usize| rows.iter().fold(0.0, |most, row| row.1[column].abs().max(most));
    let places: [usize; N] = std::array::from_fn(|column| decimals(largest(column)));
    let mut sheet = Sheet::new([first].into_iter().chain(columns));
    for (name, values) in rows {
        let values =
            values.into_iter().zip(places).map(|(value, places)| Cell::fixed(value, places));
        sheet.push([name.into()].into_iter().chain(values));
    }
    sheet
}
