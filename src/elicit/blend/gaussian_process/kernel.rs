//! How alike two cases' scores are expected to be. With u a level's place from -½ to ½:
//!
//! k = 1 + α·Σ uu′ + β·Σ (¼ - |u - u′|/2) + γ·exp(-Σ λ·distance)
//!
//! The terms are a constant, straight lines, curves, and interactions.

use fearless_simd::{Level, dispatch};
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use crate::elicit::Case;

/// The places of α, β, γ and the noise among the sizes. Each criterion's λ follows.
const LINES: usize = 0;
const CURVES: usize = 1;
const INTERACTIONS: usize = 2;
const NOISE: usize = 3;
const INVERSE_LENGTH_SCALES: usize = 4;
/// The middle of each size's log-normal prior, in that order, for the paper's five criteria.
const USUAL: [f64; 5] = [0.05, 0.01, 0.04, 0.0025, 0.35];
const USUAL_CRITERIA: f64 = 5.0;
/// The variance of those priors. Each size may well be five times more, or less.
const PRIOR_VARIANCE: f64 = 2.5;
/// The share of the distance that is not squared, which lets judgments have corners.
const ROUGHNESS: f64 = 0.15;
/// No expert is taken to be surer than one point in a hundred. It keeps the Gram matrix regular.
const LEAST_NOISE: f64 = 1e-4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kernel {
    /// Each criterion's number of levels, and whether their order means anything.
    pub shape: Vec<(usize, bool)>,
    /// The logarithm of each size.
    pub logs: Vec<f64>,
}

/// A kernel's terms for every two levels of one criterion.
#[derive(Clone, Debug)]
pub struct Terms {
    pub sum: Array2<f64>,
    pub factor: Array2<f64>,
}

impl Kernel {
    /// The kernel at the middle of its prior.
    pub fn usual(shape: Vec<(usize, bool)>) -> Self {
        let thinning = (USUAL_CRITERIA / shape.len() as f64).min(1.0);
        let size = |at: usize| match at {
            INTERACTIONS | NOISE => USUAL[at],
            _ => USUAL[at.min(INVERSE_LENGTH_SCALES)] * thinning,
        };
        Self {
            logs: (0..INVERSE_LENGTH_SCALES + shape.len()).map(|at| size(at).ln()).collect(),
            shape,
        }
    }

    pub fn is_sound(&self) -> bool {
        self.logs.len() == INVERSE_LENGTH_SCALES + self.shape.len()
            && self.logs.iter().all(|log| log.abs() < 50.0)
    }

    pub fn noise(&self) -> f64 {
        self.logs[NOISE].exp() + LEAST_NOISE
    }

    /// γ.
    pub fn interactions(&self) -> f64 {
        self.logs[INTERACTIONS].exp()
    }

    pub fn terms(&self) -> Vec<Terms> {
        let [alpha, beta] = [LINES, CURVES].map(|at| self.logs[at].exp());
        let terms = |(&shape, reach): (&(usize, bool), &f64)| Terms {
            sum: likeness(shape).mapv(|[line, curve, _]| alpha * line + beta * curve),
            factor: likeness(shape).mapv(|[.., distance]| (-reach.exp() * distance).exp()),
        };
        self.shape.iter().zip(&self.logs[INVERSE_LENGTH_SCALES..]).map(terms).collect()
    }

    /// The kernel between two lists of cases: `combine` gets its interactions, and the rest.
    pub fn between(
        &self,
        terms: &[Terms],
        rows: &[Case],
        columns: &[Case],
        combine: impl Fn(f64, f64) -> f64,
    ) -> Array2<f64> {
        // For each criterion and level, its factors and its terms with each of the columns.
        let spread = |(criterion, terms): (usize, &Terms)| -> Vec<[Vec<f64>; 2]> {
            let of = |table: &Array2<f64>, level| {
                columns.iter().map(|it| table[[level, it[criterion]]]).collect()
            };
            (0..terms.sum.nrows())
                .map(|level| [of(&terms.factor, level), of(&terms.sum, level)])
                .collect()
        };
        let tables: Vec<_> = terms.iter().enumerate().map(spread).collect();
        let (gamma, mut entries) =
            (self.interactions(), Vec::with_capacity(rows.len() * columns.len()));
        let [mut product, mut sum] = [(); 2].map(|()| vec![0.0; columns.len()]);
        dispatch!(Level::new(), _simd => for case in rows {
            product.fill(gamma);
            sum.fill(1.0);
            for (table, &level) in tables.iter().zip(case) {
                let [factors, terms] = &table[level];
                product.iter_mut().zip(factors).for_each(|(all, one)| *all *= one);
                sum.iter_mut().zip(terms).for_each(|(all, one)| *all += one);
            }
            entries.extend(product.iter().zip(&sum).map(|(&product, &sum)| combine(product, sum)));
        });
        Array2::from_shape_vec((rows.len(), columns.len()), entries)
            .expect("each row met each column")
    }

    /// The slope of the log posterior along each of `logs`. `by_entry` is the likelihood's slope
    /// along each entry of the Gram matrix, whose terms are `terms`.
    pub fn slopes(
        &self,
        cases: &[Case],
        weights: &Array1<f64>,
        by_entry: &Array2<f64>,
        terms: &[Terms],
    ) -> Vec<f64> {
        let product = self.between(terms, cases, cases, |product, _| product);
        let (by_product, mut slopes) = (product * by_entry, vec![0.0; self.logs.len()]);
        slopes[INTERACTIONS] = by_product.sum() / self.interactions();
        slopes[NOISE] = (&by_entry.diag() / weights).sum();
        for (criterion, &shape) in self.shape.iter().enumerate() {
            // Rows at one level are summed first, which leaves few pairs to look at.
            let mut sums = [(); 2].map(|()| Array2::<f64>::zeros((shape.0, cases.len())));
            for (at, case) in cases.iter().enumerate() {
                sums[0].row_mut(case[criterion]).scaled_add(1.0, &by_entry.row(at));
                sums[1].row_mut(case[criterion]).scaled_add(1.0, &by_product.row(at));
            }
            let likeness = likeness(shape);
            for ((level, at), by_sum) in sums[0].indexed_iter() {
                let [line, curve, distance] = likeness[[level, cases[at][criterion]]];
                slopes[LINES] += by_sum * line;
                slopes[CURVES] += by_sum * curve;
                slopes[INVERSE_LENGTH_SCALES + criterion] -= sums[1][[level, at]] * distance;
            }
        }
        let logs = self.logs.iter().zip(Self::usual(self.shape.clone()).logs);
        logs.zip(slopes)
            .map(|((log, usual), slope)| slope * log.exp() - (log - usual) / PRIOR_VARIANCE)
            .collect()
    }
}

/// For every two levels: their share in a line, their share in a curve, and their distance.
fn likeness((count, is_ordered): (usize, bool)) -> Array2<[f64; 3]> {
    Array2::from_shape_fn((count, count), |(one, other)| {
        let [u, v] = [one, other].map(|level| level as f64 / (count - 1) as f64 - 0.5);
        let apart = if is_ordered { (u - v).abs() } else { f64::from(one != other) };
        let curve = 0.25 - apart / 2.0;
        let distance = apart * (ROUGHNESS + (1.0 - ROUGHNESS) * apart);
        [if is_ordered { u * v } else { curve }, curve, distance]
    })
}
