//! Ratings on a coarse scale, such as 1 to 5 or a few classes, as in ordinal regression.
//!
//! The expert is taken to have a latent score, and to give the step that is nearest to it. So a
//! rating only says which interval that score lies in, and the expected rating is a staircase in the
//! network's output, whose edges are as blurred as the expert is noisy.

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::elicit::judgment::{Judgment, Role};
use crate::math::lanes::narrow::{Vector, logistic};

/// On a finer scale, rounding is small beside anyone's noise.
const MOST_STEPS: usize = 10;
/// A score is on a step if it lies within this share of a step from it, as 33 does from a third.
const TOLERANCE: f64 = 0.03;
/// A logistic curve with this slope is close to the normal distribution function.
const PROBIT_SLOPE: f64 = 2.0;

/// The expected rating of an expert who rounds, as a function of their latent score.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Staircase {
    steps: usize,
    /// The slope of each edge's logistic curve.
    pub sharpness: f32,
}

/// The fewest equal steps that every rating lies on, if they are few.
pub fn count(judgments: &[&Judgment]) -> Option<usize> {
    (1..=MOST_STEPS).find(|&steps| {
        let asked = judgments.iter().filter(|it| it.role != Role::Overrule);
        asked.map(|it| it.score * steps as f64).all(|at| (at - at.round()).abs() < TOLERANCE)
    })
}

/// The latent scores that give a rating. One at an end of the scale is censored: the expert may
/// have wanted to go further.
pub fn interval(judgment: &Judgment, steps: Option<usize>) -> [f32; 2] {
    let steps = steps.filter(|_| judgment.role != Role::Overrule);
    let (score, half) = (judgment.score as f32, steps.map_or(0.0, |it| 0.5 / it as f32));
    [
        if score <= 0.0 { f32::NEG_INFINITY } else { score - half },
        if score >= 1.0 { f32::INFINITY } else { score + half },
    ]
}

impl Staircase {
    /// For latent scores whose noise has this variance.
    pub fn new(steps: usize, noise: f64) -> Self {
        Self { steps, sharpness: (PROBIT_SLOPE / noise.sqrt()) as f32 }
    }

    pub fn is_sound(self) -> bool {
        (1..=MOST_STEPS).contains(&self.steps) && self.sharpness > 0.0
    }

    /// The variance that rounding adds.
    pub fn rounding(self) -> f64 {
        1.0 / (12 * self.steps * self.steps) as f64
    }

    /// The latent scores at which the rating goes up a step.
    pub fn edges(self) -> impl ExactSizeIterator<Item = f32> {
        (0..self.steps).map(move |step| (step as f32 + 0.5) / self.steps as f32)
    }

    #[inline(always)]
    pub fn expected<S: Simd>(self, latent: Vector<S>) -> Vector<S> {
        let mut climbed = Vector::splat(latent.simd, 0.0);
        for edge in self.edges() {
            climbed += logistic((latent - edge) * self.sharpness);
        }
        climbed / self.steps as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_the_coarsest_grid_of_the_ratings() {
        let steps = |scores: &[f64]| {
            let all = Vec::from_iter(scores.iter().map(|&it| Judgment::given(vec![0], it)));
            count(&Vec::from_iter(&all))
        };
        assert_eq!(steps(&[0.0, 0.33, 0.667]), Some(3));
        assert_eq!(steps(&[0.5, 0.75, 1.0]), Some(4));
        assert_eq!(steps(&[0.5, 0.75, 0.65]), None);
        assert_eq!(interval(&Judgment::given(vec![0], 1.0), Some(4)), [0.875, f32::INFINITY]);
    }
}
