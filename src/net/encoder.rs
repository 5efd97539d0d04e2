//! Between the user's units and a network's: cases become patterns, and activations answers.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::change_points::{change_points, standardised};
use super::code::{Code, low_and_range, mean_and_deviation};
use super::engine::{Activations, Block, Examples, Head, Patterns};
use super::{Problem, Schema, Target, Task};
use crate::math::{mean, sample};

/// Sharp steps are looked for in a sample of about this many outcomes.
const CHANGE_POINT_OUTCOMES: usize = 50_000;

/// Outcomes that are never negative get a positive output unit if their mean is within this many
/// standard deviations of zero. Further off, the unit would be linear anyway.
const NEAR_ZERO: f64 = 6.0;

/// Whose way of coding a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coding {
    Paper,
    Default,
    Linear,
}

/// A coding of every input and output, fitted to the training rows alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    coding: Coding,
    pub codes: Vec<Code>,
    /// For each output, what an activation of zero stands for, and what one more adds.
    pub scales: Vec<(f64, f64)>,
    /// The outputs that pass through squareplus.
    #[serde(default)]
    pub positive: Vec<usize>,
}

impl Encoder {
    /// Fits a coding of the inputs that are read.
    pub fn fit(
        coding: Coding,
        problem: &Problem,
        rows: &[usize],
        is_read: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let Problem { schema, data, .. } = problem;
        let values = |column: ArrayView1<f64>, rows: &[usize]| {
            rows.iter().map(|&row| column[row]).collect::<Vec<_>>()
        };
        let (mut scales, mut positive) = (vec![(0.0, 1.0); schema.width()], Vec::new());
        for (_, span) in schema.spans().filter(|(target, _)| target.task() == Task::Number) {
            let mut outcomes = values(data.outcomes.column(span.start), rows);
            outcomes.retain(|outcome| !outcome.is_nan());
            let scale = if coding == Coding::Paper { low_and_range } else { mean_and_deviation };
            let (zero, step) = scale(&outcomes);
            let is_positive = coding == Coding::Default
                && zero < NEAR_ZERO * step
                && outcomes.iter().all(|&y| y >= 0.0);
            scales[span.start] = (if is_positive { 0.0 } else { zero }, step);
            positive.extend(is_positive.then_some(span.start));
        }
        let some = sample(rows, CHANGE_POINT_OUTCOMES / schema.width());
        let steps = Array1::from_iter(scales.iter().map(|scale| scale.1));
        let outcomes = standardised(data.outcomes.select(Axis(0), &some) / steps);
        let read = (0..schema.inputs.len()).filter(|&at| is_read(at)).count();
        let code = |(at, input)| {
            let column = data.cases.column(at);
            let change_points = || change_points(&values(column, &some), outcomes.view());
            match coding {
                _ if !is_read(at) => Code::Unused,
                Coding::Paper => Code::paper(input, values(column, rows)),
                Coding::Default => Code::ramps(input, values(column, rows), read, change_points),
                Coding::Linear => Code::linear(input, values(column, rows)),
            }
        };
        let codes = schema.inputs.par_iter().enumerate().map(code).collect();
        Self { coding, codes, scales, positive }
    }

    /// The number of input units.
    pub fn width(&self) -> usize {
        self.codes.iter().map(Code::width).sum()
    }

    /// The kinds of unit that go with this coding.
    pub fn units(&self, schema: &Schema) -> Activations {
        match self.coding {
            Coding::Paper => Activations::Logistic,
            _ => Activations::Relu(self.heads(schema)),
        }
    }

    /// Each target's output units, unless the coding is the paper's.
    pub fn heads(&self, schema: &Schema) -> Vec<Head> {
        let head = |(target, span): (&Target, std::ops::Range<usize>)| match target.task() {
            Task::Event => Head::Logistic,
            Task::Class => Head::Softmax(target.width()),
            Task::Number if self.positive.contains(&span.start) => Head::Positive,
            Task::Number => Head::Linear,
        };
        schema.spans().map(head).collect()
    }

    /// Each column's first unit, and last the number of units.
    pub fn starts(&self) -> Vec<usize> {
        let ends = self.codes.iter().scan(0, |end, code| {
            *end += code.width();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect()
    }

    /// A pattern for each case, given the [`starts`](Self::starts).
    pub fn patterns<'a>(
        &self,
        starts: &[usize],
        cases: impl IntoIterator<Item = ArrayView1<'a, f64>>,
    ) -> Patterns {
        let mut patterns = Patterns::new(starts[self.codes.len()]);
        for case in cases {
            for ((code, &start), &value) in self.codes.iter().zip(starts).zip(case) {
                code.encode(value, start, &mut patterns);
            }
            patterns.end();
        }
        patterns
    }

    /// These rows, as a network learns from them.
    pub fn examples(&self, problem: &Problem, rows: &[usize]) -> Examples {
        let data = &problem.data;
        let targets = Array2::from_shape_fn((rows.len(), self.scales.len()), |(at, output)| {
            let (zero, step) = self.scales[output];
            ((data.outcomes[[rows[at], output]] - zero) / step) as f32
        });
        let cases = rows.iter().map(|&row| data.cases.row(row));
        let usual = mean(rows.iter().map(|&row| problem.weights[row]));
        let weights = rows.iter().map(|&row| (problem.weights[row] / usual) as f32).collect();
        Examples { patterns: self.patterns(&self.starts(), cases), targets, weights }
    }

    /// The columns that are learned in another basis, with their activity in these patterns.
    pub fn blocks(&self, schema: &Schema, patterns: &Patterns) -> Arc<[Block]> {
        let totals = patterns.totals();
        let mut blocks = Vec::new();
        for (input, (code, start)) in self.codes.iter().zip(self.starts()).enumerate() {
            let units = match code {
                Code::OneHot { .. } => code.width(),
                Code::Knots { knots, .. } => knots.len(),
                Code::Unused | Code::Bits { .. } | Code::Scaled { .. } => continue,
            };
            let direction =
                schema.monotone.iter().find(|it| it.0 == input).map_or(0.0, |it| it.1.sign());
            blocks.push(Block {
                direction,
                ..Block::new(input, start, &totals[start..start + units], code.knots())
            });
            if units < code.width() {
                // That a number is missing may matter though its value does not, or the reverse.
                let gap =
                    Block::new(input, start + units, &totals[start + units..][..1], Vec::new());
                blocks.push(Block { means: vec![0.0], ..gap });
            }
        }
        blocks.into()
    }

    /// Output activations as probabilities, or as quantities in the user's units.
    pub fn decode(&self, schema: &Schema, activations: &Array2<f32>) -> Array2<f64> {
        let mut answers = activations.mapv(f64::from);
        for (target, span) in schema.spans() {
            let (zero, step) = self.scales[span.start];
            let mut own = answers.slice_axis_mut(Axis(1), span.into());
            match target.task() {
                Task::Event => {}
                Task::Number => own.mapv_inplace(|activation| zero + step * activation),
                // The paper's output units know nothing of one another.
                Task::Class => own.rows_mut().into_iter().for_each(|mut row| row /= row.sum()),
            }
        }
        answers
    }

    /// Whether this could be a coding of `schema`.
    pub fn fits(&self, schema: &Schema) -> bool {
        (self.codes.len(), self.scales.len()) == (schema.inputs.len(), schema.width())
            && self.codes.iter().zip(&schema.inputs).all(|(code, input)| code.fits(input))
    }
}
