//! A model given by a formula, whose right explanations can be worked out by hand.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rand::RngExt;

use super::{Dataset, Hidden, Input, InputKind, Output, Predictor, stream};

type Function = fn(ArrayView1<f64>) -> Vec<f64>;

pub struct Toy {
    pub inputs: Vec<Input>,
    pub known: Dataset,
    pub formula: Function,
    /// Hidden activations, each of which reaches every output with the weight beside them.
    pub hidden: Option<(Function, Vec<f64>)>,
}

impl Toy {
    /// A model that knows so many random cases, and is right about each.
    pub fn new(inputs: Vec<Input>, rows: usize, formula: Function) -> Self {
        Self { known: known(cases(&inputs, rows, 1), formula), inputs, formula, hidden: None }
    }
}

impl Predictor for Toy {
    fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    fn outputs(&self) -> Vec<Output> {
        let output = |(index, outcomes): (usize, ArrayView1<f64>)| Output {
            name: format!("y{index}"),
            is_probability: outcomes.iter().all(|outcome| (0.0..=1.0).contains(outcome)),
            base_rate: outcomes.mean().unwrap_or(0.5),
        };
        self.known.outcomes.columns().into_iter().enumerate().map(output).collect()
    }

    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
        apply(cases, self.formula)
    }

    fn dataset(&self) -> &Dataset {
        &self.known
    }

    fn hidden(&self, cases: ArrayView2<f64>) -> Option<Hidden> {
        let (formula, weights) = self.hidden.as_ref()?;
        let shape = (weights.len(), self.known.outcomes.ncols());
        let weights = Array2::from_shape_fn(shape, |(unit, _)| weights[unit]);
        Some(Hidden { activations: apply(cases, *formula), weights })
    }
}

/// An input whose levels are `a`, `b`, `c`..
pub fn levels(name: &str, count: u8) -> Input {
    let levels = (0..count).map(|level| char::from(b'a' + level).to_string()).collect();
    Input { name: name.into(), kind: InputKind::Levels { levels, ordered: false } }
}

/// An input from 0 to 10.
pub fn number(name: &str) -> Input {
    Input { name: name.into(), kind: InputKind::Number { low: 0.0, high: 10.0 } }
}

/// Inputs `x0`, `x1`.. from 0 to 10.
pub fn numbers(count: usize) -> Vec<Input> {
    (0..count).map(|index| number(&format!("x{index}"))).collect()
}

pub fn cases(inputs: &[Input], rows: usize, seed: usize) -> Array2<f64> {
    let mut random = stream(1000 + seed);
    Array2::from_shape_fn((rows, inputs.len()), |(_, input)| match &inputs[input].kind {
        InputKind::Levels { levels, .. } => random.random_range(0..levels.len()) as f64,
        &InputKind::Number { low, high } => random.random_range(low..high),
    })
}

pub fn known(cases: Array2<f64>, formula: Function) -> Dataset {
    let labels = (1..=cases.nrows()).map(|row| format!("case {row}")).collect();
    Dataset { outcomes: apply(cases.view(), formula), cases, labels }
}

fn apply(cases: ArrayView2<f64>, formula: Function) -> Array2<f64> {
    let width = formula(ndarray::Array1::zeros(cases.ncols()).view()).len();
    let values = cases.axis_iter(Axis(0)).flat_map(formula).collect();
    Array2::from_shape_vec((cases.nrows(), width), values).unwrap()
}
