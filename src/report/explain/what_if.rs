//! What the answer would be with another value of one input.

use ndarray::{Array2, ArrayView1};

use super::words;
use crate::explain::{Input, InputKind, Output, Predictor};
use crate::report::{Axis, Bar, Bars, Figure, Ink, Plot, Series, Shape};

/// The points on a quantity's curve.
const POINTS: usize = 48;
/// A wide model is asked about fewer values, so that it reads about this many cells for a frame.
const CELLS: usize = 12_000;
/// However wide it is, it is asked about this many.
const FEWEST_POINTS: usize = 8;

/// A case's answers as one input takes other values.
pub struct WhatIf<'a> {
    input: &'a Input,
    outputs: Vec<Output>,
    /// The values that were tried, and last the case's own.
    values: Vec<f64>,
    answers: Array2<f64>,
}

impl<'a> WhatIf<'a> {
    /// Tries a quantity over its usual range, or at most so many levels around the case's own.
    pub fn new(model: &'a dyn Predictor, case: ArrayView1<f64>, index: usize, most: usize) -> Self {
        let (input, own) = (&model.inputs()[index], case[index]);
        let affordable = (CELLS / case.len()).max(FEWEST_POINTS);
        let (most, points) = (most.min(affordable), POINTS.min(affordable));
        let mut values: Vec<f64> = match input.kind {
            InputKind::Levels { ref levels, .. } => {
                let first =
                    (own as usize).saturating_sub(most / 2).min(levels.len().saturating_sub(most));
                (first..levels.len()).take(most).map(|level| level as f64).collect()
            }
            InputKind::Number { low, high } => {
                let (low, high) = model.dataset().usual_range(index, low, high);
                let (low, high) = (low.min(own), high.max(own));
                let even = (0..=points).map(|at| low + (high - low) * at as f64 / points as f64);
                // The curve goes through the case itself, however sharply it bends there.
                let mut values: Vec<f64> = even.chain((!own.is_nan()).then_some(own)).collect();
                values.sort_by(f64::total_cmp);
                values
            }
        };
        values.push(own);
        let mixed = |(row, column)| if column == index { values[row] } else { case[column] };
        let answers =
            model.predict(Array2::from_shape_fn((values.len(), case.len()), mixed).view());
        Self { input, outputs: model.outputs(), values, answers }
    }

    /// How many bars a figure has. A quantity's has none: it is a curve.
    pub fn bars(&self) -> usize {
        if matches!(self.input.kind, InputKind::Levels { .. }) { self.values.len() - 1 } else { 0 }
    }

    /// The answers for one output.
    pub fn figure(&self, index: usize) -> Figure {
        let output = &self.outputs[index];
        let mut points: Vec<(f64, f64)> =
            self.values.iter().copied().zip(self.answers.column(index).to_vec()).collect();
        let own = points.pop().unwrap_or_default();
        let title = format!("{} for each {}", output.name, self.input.name);
        if let InputKind::Levels { .. } = self.input.kind {
            let bar = |(level, answer): (f64, f64)| {
                Bar::new(
                    words::value(self.input, level),
                    answer,
                    words::amount(output, answer),
                    if level == own.0 { Ink::Accent } else { Ink::Faint },
                )
            };
            return Figure::new(title, Bars(points.into_iter().map(bar).collect()))
                .note("all else the same");
        }
        let (scale, axis) = match output.is_probability {
            true => (100.0, Axis::new("%").from(0.0)),
            false => (1.0, Axis::new("")),
        };
        let scaled = |(value, answer)| (value, scale * answer);
        let plot = Plot::new(Axis::new(&self.input.name), axis)
            .with(Series::new(
                "all else the same",
                Shape::Line,
                Ink::Hue(0),
                points.into_iter().map(scaled),
            ))
            .with(Series::new("this case", Shape::Symbol('●'), Ink::Accent, [scaled(own)]));
        Figure::new(title, plot)
    }
}
