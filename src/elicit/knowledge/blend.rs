//! The default method of format 1: a monotone network, mixed with a Gaussian process. It is no
//! longer fitted, since the process can break a declared order, but its models answer as they did.
//!
//! With u a level's place from -½ to ½, the kernel is a constant, lines, curves and interactions:
//!
//! k = 1 + α·Σ uu′ + β·Σ (¼ - |u - u′|/2) + γ·Π exp(-λ·distance)

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::elicit::monotone::{MonotoneNet, centre, squares};
use crate::elicit::{Case, MAX_LEVELS};
use crate::math::Cholesky;

/// The share of the distance that is not squared.
const ROUGHNESS: f64 = 0.15;
/// Added to the noise's variance.
const JITTER: f64 = 1e-4;
/// The most rated cases that a process kept.
const MAX_CASES: usize = 600;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blend {
    pub monotone: MonotoneNet,
    #[serde(rename = "radial")]
    pub process: GaussianProcess,
    /// The monotone network's share of the answer.
    pub share: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Observations", into = "Observations")]
pub struct GaussianProcess {
    pub observed: Observations,
    /// For each criterion and each two of its levels: their term in the sums, and their factor.
    pub tables: Vec<Array2<[f64; 2]>>,
    pub gamma: f64,
    pub noise: f64,
    /// Of the Gram matrix.
    pub inverse: Array2<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observations {
    kernel: Kernel,
    pub cases: Vec<Case>,
    /// Measured from the middle of the scale.
    pub scores: Array1<f64>,
    weights: Array1<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Kernel {
    /// Each criterion's number of levels, and whether they are ordered.
    shape: Vec<(usize, bool)>,
    /// The logarithms of α, β, γ, the noise's variance, and each criterion's λ.
    logs: Vec<f64>,
}

impl Blend {
    /// A row for each case, and a column for each monotone network.
    pub fn scores(&self, cases: &[Case]) -> Array2<f64> {
        let means = self.process.means(&self.process.between(cases)).insert_axis(Axis(1));
        self.monotone.scores(cases) * self.share + means * (1.0 - self.share)
    }

    /// Each case's mean score, and the variance of a rating of it.
    pub fn predict(&self, cases: &[Case]) -> (Array1<f64>, Array1<f64>) {
        let Self { monotone, process, share } = self;
        let ((first, deviations), kernel) =
            (centre(monotone.scores(cases)), process.between(cases));
        let prior = Array1::from_iter(cases.iter().map(|case| process.kernel(case, case)));
        let learned = (kernel.dot(&process.inverse) * &kernel).sum_axis(Axis(1));
        let (second, variances) =
            (process.means(&kernel), (prior - learned).mapv(|it| it.max(0.0)));
        let mix = |first: Array1<f64>, second: Array1<f64>| first * *share + second * (1.0 - share);
        let between = (&first - &second).pow2() * (share * (1.0 - share));
        let within = mix(squares(&deviations) + monotone.noise, variances + process.noise);
        (mix(first, second), within + between)
    }

    /// Whether it can answer for criteria with these numbers of levels.
    pub fn fits(&self, counts: &[usize]) -> bool {
        (0.0..=1.0).contains(&self.share)
            && self.monotone.fits(counts)
            && self.process.tables.iter().map(Array2::nrows).eq(counts.iter().copied())
    }
}

impl GaussianProcess {
    fn kernel(&self, one: &Case, other: &Case) -> f64 {
        let entries = self.tables.iter().zip(one).zip(other).map(|((of, &a), &b)| of[[a, b]]);
        let start = (1.0, self.gamma);
        let (sum, product) =
            entries.fold(start, |all, [term, factor]| (all.0 + term, all.1 * factor));
        sum + product
    }

    /// The kernel between each of `cases` and each rated case.
    fn between(&self, cases: &[Case]) -> Array2<f64> {
        let rated = &self.observed.cases;
        Array2::from_shape_fn((cases.len(), rated.len()), |(a, b)| {
            self.kernel(&cases[a], &rated[b])
        })
    }

    fn means(&self, kernel: &Array2<f64>) -> Array1<f64> {
        kernel.dot(&self.inverse.dot(&self.observed.scores)).mapv(|it| (it + 0.5).clamp(0.0, 1.0))
    }
}

impl TryFrom<Observations> for GaussianProcess {
    type Error = &'static str;

    fn try_from(observed: Observations) -> Result<Self, Self::Error> {
        const UNSOUND: &str = "its Gaussian process does not fit its kernel";
        let Observations { kernel: Kernel { shape, logs }, cases, scores, weights } = &observed;
        let (sizes, lambdas) = logs.split_first_chunk().ok_or(UNSOUND)?;
        let fits = |case: &Case| {
            case.len() == shape.len() && case.iter().zip(shape).all(|(&at, of)| at < of.0)
        };
        let is_sound = lambdas.len() == shape.len()
            && logs.iter().all(|log| log.abs() < 50.0)
            && shape.iter().all(|(levels, _)| (2..=MAX_LEVELS).contains(levels))
            && (1..=MAX_CASES).contains(&cases.len())
            && [scores.len(), weights.len()] == [cases.len(); 2]
            && weights.iter().all(|&weight| weight > 0.0)
            && cases.iter().all(fits);
        is_sound.then_some(()).ok_or(UNSOUND)?;

        let [alpha, beta, gamma, noise] = sizes.map(f64::exp);
        let table = |(&(count, is_ordered), lambda): (&(usize, bool), &f64)| {
            Array2::from_shape_fn((count, count), |(one, other)| {
                let [u, v] = [one, other].map(|level| level as f64 / (count - 1) as f64 - 0.5);
                let apart = if is_ordered { (u - v).abs() } else { f64::from(one != other) };
                let (curve, distance) =
                    (0.25 - apart / 2.0, apart * (ROUGHNESS + (1.0 - ROUGHNESS) * apart));
                let line = if is_ordered { u * v } else { curve };
                [alpha * line + beta * curve, (-lambda.exp() * distance).exp()]
            })
        };
        let (tables, noise) = (shape.iter().zip(lambdas).map(table).collect(), noise + JITTER);
        let process = Self { observed, tables, gamma, noise, inverse: Array2::eye(0) };
        let mut gram = process.between(&process.observed.cases);
        gram.diag_mut().scaled_add(noise, &process.observed.weights.recip());
        Ok(Self { inverse: Cholesky::new(&gram).ok_or(UNSOUND)?.inverse(), ..process })
    }
}

impl From<GaussianProcess> for Observations {
    fn from(process: GaussianProcess) -> Self {
        process.observed
    }
}
