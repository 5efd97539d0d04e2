//! How near a predicted number comes.

use super::short;
use crate::net::{Detail, OutputScores};
use crate::report::{Axis, Figure, Ink, Plot, Series, Shape, text};

/// Each row's prediction against its outcome. It is nothing for a probability.
pub fn predicted_against_actual(scores: &OutputScores) -> Option<Figure> {
    let Detail::Pairs(pairs) = &scores.detail else { return None };
    let perfect = ends(pairs.iter().map(|pair| pair.1)).map(|end| (end, end));
    let points = pairs.iter().map(|&(predicted, actual)| (actual, predicted));
    let plot = Plot::new(Axis::new("actual"), Axis::new("predicted"))
        .with(Series::new("", Shape::Dashed, Ink::Faint, perfect))
        .with(Series::new("rows", Shape::Dots, Ink::Accent, points));
    let skill = scores.errors.map(|errors| short(errors.skill()));
    let note = format!("R² {}  linear {}", skill.network, skill.linear);
    Some(Figure::new(format!("Predicted {}", scores.name), plot).note(note))
}

/// Each row's outcome less its prediction, against the prediction. It is nothing for a probability.
pub fn residuals(scores: &OutputScores) -> Option<Figure> {
    let Detail::Pairs(pairs) = &scores.detail else { return None };
    let zero = ends(pairs.iter().map(|pair| pair.0)).map(|end| (end, 0.0));
    let points = pairs.iter().map(|&(predicted, actual)| (predicted, actual - predicted));
    let plot = Plot::new(Axis::new("predicted"), Axis::new("actual - predicted"))
        .with(Series::new("", Shape::Dashed, Ink::Faint, zero))
        .with(Series::new("rows", Shape::Dots, Ink::Accent, points));
    let errors = scores.errors.network;
    let note = format!("RMSE {}  MAE {}", text::brief(errors.rmse()), text::brief(errors.mae()));
    Some(Figure::new(format!("Residuals of {}", scores.name), plot).note(note))
}

fn ends(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::NAN; 2], |[low, high], value| [low.min(value), high.max(value)])
}
