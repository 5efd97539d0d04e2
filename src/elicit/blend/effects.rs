//! What each level of one criterion adds to a score, and what that says of its declared order.

use ndarray::{Array1, Array2};

use super::centre;
use crate::elicit::Order;

/// A declared order is given up when a better level scores lower by this many standard deviations.
const CONTRADICTION: f64 = 2.5;
/// It is taken as reversed, rather than absent, unless some better level scores higher by this many.
const SUPPORT: f64 = 1.0;
/// Differences of half a point in a hundred are no evidence, however sure they are.
const NEGLIGIBLE: f64 = 0.005;

/// The mean and covariance of the levels' effects, which sum to zero.
pub struct PartWorths {
    pub means: Array1<f64>,
    pub covariances: Array2<f64>,
}

impl PartWorths {
    /// From effects that share any constant.
    pub fn centred(means: Array1<f64>, covariances: Array2<f64>) -> Self {
        let centring = Array2::eye(means.len()) - 1.0 / means.len() as f64;
        Self { means: centring.dot(&means), covariances: centring.dot(&covariances).dot(&centring) }
    }

    /// From a row for each level, and a column for each network.
    pub fn of_draws(draws: Array2<f64>) -> Self {
        let (means, deviations) = centre(draws);
        Self::centred(means, deviations.dot(&deviations.t()))
    }

    /// How much more one level adds than another, and the standard deviation of that.
    pub fn rise(&self, from: usize, to: usize) -> (f64, f64) {
        let of = &self.covariances;
        let variance = of[[from, from]] + of[[to, to]] - 2.0 * of[[from, to]];
        (self.means[to] - self.means[from], variance.max(0.0).sqrt())
    }

    /// The order to assume of levels that were declared to rise.
    pub fn order(&self) -> Order {
        let pairs =
            (0..self.means.len()).flat_map(|to| (0..to).map(move |from| self.rise(from, to)));
        let evidence = pairs.map(|(rise, sd)| rise / sd.hypot(NEGLIGIBLE));
        match evidence.fold((0.0, 0.0), |(fall, rise), z| ((-z).max(fall), z.max(rise))) {
            (fall, _) if fall < CONTRADICTION => Order::Rising,
            (_, rise) if rise < SUPPORT => Order::Falling,
            _ => Order::Free,
        }
    }
}
