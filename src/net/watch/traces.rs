//! The recent path of a network's weights, and how much it oscillates.

use std::collections::VecDeque;

use crate::net::Weights;

/// Oscillation is measured over this many epochs.
pub const WINDOW: usize = 50;
/// In a larger network, an even sample of this many weights is followed.
const FOLLOWED: usize = 4096;

/// The weights at the ends of the last epochs.
#[derive(Clone, Debug, Default)]
pub struct Trajectory {
    /// From the earliest.
    points: VecDeque<Vec<f32>>,
    /// Every so many weights are followed.
    stride: usize,
}

/// One weight's recent values.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Its place in [`Weights::iter`].
    pub weight: usize,
    /// Its value at the end of each epoch, up to the latest.
    pub values: Vec<f32>,
}

impl Trajectory {
    /// Adds the weights at the end of the next epoch.
    pub fn record(&mut self, weights: &Weights) {
        let count = weights.hidden().len() + weights.output().len();
        // An odd stride does not keep landing on the same hidden unit.
        self.stride = count.div_ceil(FOLLOWED) | 1;
        if self.points.len() > WINDOW {
            self.points.pop_front();
        }
        self.points.push_back(weights.iter().step_by(self.stride).collect());
    }

    /// Forgets so many epochs, and says how many points are left.
    pub fn rewind(&mut self, epochs: usize) -> usize {
        self.points.truncate(self.points.len().saturating_sub(epochs));
        self.points.len()
    }

    /// 1 - (distance that the weights moved) / (length of their path). It is 0 for a straight
    /// path, and near 1 for one that goes back and forth.
    pub fn oscillation(&self) -> f64 {
        let length = self.length();
        match self.points.front().zip(self.points.back()) {
            Some((first, last)) if length > 0.0 => (1.0 - distance(first, last) / length).max(0.0),
            _ => 0.0,
        }
    }

    /// How far the weights move in an epoch, as a share of their distance from zero.
    pub fn swing(&self) -> f64 {
        let size = self.points.back().map_or(0.0, |last| distance(last, &vec![0.0; last.len()]));
        self.length() / (self.legs().count() as f64 * size)
    }

    fn length(&self) -> f64 {
        self.legs().map(|(from, to)| distance(from, to)).sum()
    }

    /// The weights that have travelled furthest, from the most restless.
    pub fn restless(&self, count: usize) -> Vec<Trace> {
        let mut travel = vec![0.0; self.points.front().map_or(0, Vec::len)];
        for (from, to) in self.legs() {
            for (travel, (a, b)) in travel.iter_mut().zip(from.iter().zip(to)) {
                *travel += (a - b).abs();
            }
        }
        let mut order: Vec<usize> = (0..travel.len()).collect();
        order.sort_by(|&a, &b| f32::total_cmp(&travel[b], &travel[a]));
        let trace = |at: usize| Trace {
            weight: at * self.stride,
            values: self.points.iter().map(|point| point[at]).collect(),
        };
        order.into_iter().take(count).map(trace).collect()
    }

    fn legs(&self) -> impl Iterator<Item = (&Vec<f32>, &Vec<f32>)> {
        self.points.iter().zip(self.points.iter().skip(1))
    }
}

fn distance(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(points: &[[f32; 2]]) -> Trajectory {
        Trajectory { points: points.iter().map(|point| point.to_vec()).collect(), stride: 1 }
    }

    #[test]
    fn oscillation_is_the_share_of_the_path_that_led_nowhere() {
        assert_eq!(path(&[[0.0, 0.0], [1.0, 0.0], [3.0, 0.0]]).oscillation(), 0.0);
        assert_eq!(path(&[[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]).oscillation(), 1.0);
        let corner = path(&[[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]);
        assert!((corner.oscillation() - 2.0 / 7.0).abs() < 1e-12);
        assert_eq!(corner.restless(1), [Trace { weight: 1, values: vec![0.0, 0.0, 4.0] }]);
    }
}
