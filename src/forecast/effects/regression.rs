//! A Huber ridge regression of a series on its columns, pooled across series.
//!
//! The same linear filter takes level and season out of the series and out of every column, so that
//! neither leaks into the coefficients (the Frisch-Waugh theorem). The ridge penalties are set by
//! automatic relevance determination (MacKay 1992), so a column with no effect drops out.

use std::collections::BTreeMap;

use ndarray::Array2;

use super::columns::{Column, Key, Term};
use super::response::{Response, day_and_week};
use super::{Cause, Design, Grain};
use crate::math::{Cholesky, mean, median};

/// Huber's delta, in standard deviations.
const HUBER_DELTA: f64 = 2.0;
/// The widest prior variance of a coefficient, on the link's scale.
const WIDEST_PRIOR: f64 = 4.0;
/// The narrowest, at which a column counts as dropped.
const NARROWEST_PRIOR: f64 = 1e-10;
/// For each [`rank`] of column, the most columns to a row at which it is still fitted. With more,
/// the fit takes in the noise, and leaves a history so smooth that its intervals all but vanish.
const MOST_PER_ROW: [f64; 4] = [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.7];

/// One series' weighted least squares problem, with both sides divided by the noise's variance.
pub struct NormalEquations {
    keys: Vec<Key>,
    /// XᵀWX, row by row.
    gram: Vec<f64>,
    /// XᵀWy.
    moments: Vec<f64>,
}

impl NormalEquations {
    /// There are none without a column, or with too few rows to tell an effect from noise.
    pub fn new(design: &Design, response: &Response, columns: &[Column]) -> Option<Self> {
        let count = Some(columns.len()).filter(|&count| count > 0)?;
        let filter = |values: &[f64]| high_pass(values, &response.values, design);
        let (targets, mut filtered) =
            (filter(&response.values), Vec::from_iter(columns.iter().map(|it| filter(&it.values))));
        let used = |filtered: &[Vec<f64>]| {
            filtered.iter().filter(|column| column.iter().any(|x| x.abs() > 1e-9)).count() as f64
        };
        let known = Some(targets.iter().filter(|it| it.is_finite()).count() as f64)
            .filter(|&rows| rows >= 5.0)?;
        for (least, most) in MOST_PER_ROW.into_iter().enumerate() {
            if used(&filtered) > most * known {
                let dropped = filtered.iter_mut().zip(columns).filter(|it| rank(it.1.key) == least);
                dropped.for_each(|(values, _)| values.fill(0.0));
            }
        }
        let freedom = 1.0 - used(&filtered) / known;
        // Each row's target, and its entries that are not zero.
        let row = |step: usize| {
            let entries = filtered.iter().map(|column| column[step]).enumerate();
            (targets[step], entries.filter(|entry| entry.1.abs() > 1e-9).collect::<Vec<_>>())
        };
        let rows: Vec<_> =
            (0..targets.len()).filter(|&step| targets[step].is_finite()).map(row).collect();
        let keys = columns.iter().map(|column| column.key).collect();
        let mut equations = Self { keys, gram: Vec::new(), moments: Vec::new() };
        let mut residuals: Vec<f64> = rows.iter().map(|row| row.0).collect();

        const ROUNDS: usize = 3;
        for round in 0..ROUNDS {
            // The first round is plain least squares, or a rare event would pass for an outlier.
            let limit =
                if round == 0 { f64::MAX } else { HUBER_DELTA * robust_deviation(&residuals) };
            let clipped: Vec<f64> = residuals.iter().map(|it| it.clamp(-limit, limit)).collect();
            let variance = long_run_variance(&clipped) / if round == 0 { 10.0 } else { freedom };
            (equations.gram, equations.moments) = (vec![0.0; count * count], vec![0.0; count]);
            for ((target, entries), residual) in rows.iter().zip(&residuals) {
                let weight = (limit / residual.abs()).min(1.0) / variance;
                for &(a, x) in entries {
                    equations.moments[a] += weight * x * target;
                    let gram = &mut equations.gram[a * count..][..count];
                    entries.iter().for_each(|&(b, y)| gram[b] += weight * x * y);
                }
            }
            if round + 1 < ROUNDS {
                let (coefficients, _) =
                    equations.solve(&vec![0.0; count], &vec![WIDEST_PRIOR; count]);
                for (residual, (target, entries)) in residuals.iter_mut().zip(&rows) {
                    *residual =
                        target - entries.iter().map(|&(at, x)| coefficients[at] * x).sum::<f64>();
                }
            }
        }
        Some(equations)
    }

    /// The posterior means and variances, under independent normal priors.
    fn solve(&self, means: &[f64], variances: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let count = self.keys.len();
        let entry =
            |(a, b): (usize, usize)| self.gram[a * count + b] + f64::from(a == b) / variances[a];
        let Some(factor) = Cholesky::new(&Array2::from_shape_fn((count, count), entry)) else {
            return (means.to_vec(), variances.to_vec());
        };
        let (covariance, scores) = (factor.inverse(), ndarray::Array1::from(self.scores(means)));
        let posterior =
            |at: usize| (means[at] + covariance.row(at).dot(&scores), covariance[(at, at)]);
        (0..count).map(posterior).unzip()
    }

    /// The gradient of the log likelihood at some coefficients.
    fn scores(&self, coefficients: &[f64]) -> Vec<f64> {
        let rows = self.gram.chunks(self.keys.len()).zip(&self.moments);
        rows.map(|(row, moment)| moment - dot(row, coefficients)).collect()
    }

    /// The coefficients, with each group's prior variance set where the evidence is greatest.
    fn solve_by_evidence(&self) -> Vec<f64> {
        let zeros = vec![0.0; self.keys.len()];
        let mut variances = vec![0.01; zeros.len()];
        for _ in 0..10 {
            let (coefficients, posterior) = self.solve(&zeros, &variances);
            let mut groups: BTreeMap<Key, (f64, f64)> = BTreeMap::new();
            for (at, &key) in self.keys.iter().enumerate() {
                let (squares, determined) =
                    groups.entry(group(key)).or_insert((0.0, scepticism(key)));
                *squares += coefficients[at].powi(2);
                *determined += (1.0 - posterior[at] / variances[at]).max(0.0);
            }
            for (variance, &key) in variances.iter_mut().zip(&self.keys) {
                let (squares, determined) = groups[&group(key)];
                *variance = (squares / determined).clamp(NARROWEST_PRIOR, WIDEST_PRIOR);
            }
        }
        self.solve(&zeros, &variances).0
    }
}

/// The order in which a short history gives columns up: each holiday's own effect, the finer shape
/// of an input or event, the calendar, and last the plain effects of what the user listed.
fn rank(key: Key) -> usize {
    match key {
        (Cause::Holiday(_), _) => 0,
        (Cause::Input(_) | Cause::Event(_), Term::Linear) => 3,
        (Cause::Input(_) | Cause::Event(_), _) => 1,
        _ => 2,
    }
}

/// The columns that share a prior variance.
fn group((cause, term): Key) -> Key {
    match (cause, term) {
        (Cause::Holiday(_), _) => (Cause::Holiday(0), term),
        (_, Term::Hinge(_)) => (cause, Term::Hinge(0)),
        (_, Term::LaggedHinge(_)) => (cause, Term::LaggedHinge(0)),
        _ => (cause, term),
    }
}

/// A hyperprior that favours no effect. What the user listed needs less evidence than what is
/// tried on every series: a lone coefficient stays at 1.2 standard errors, not at 1.9.
fn scepticism((cause, term): Key) -> f64 {
    match (cause, term) {
        (Cause::Day(_) | Cause::TradingDays, _) => 0.5,
        (_, Term::Linear) => 0.01,
        _ => 0.2,
    }
}

/// For each column, the coefficient that all series share and the variance of their own about it.
pub struct Pool(BTreeMap<Key, (f64, f64)>);

impl Pool {
    pub fn new<'a>(series: impl Iterator<Item = &'a NormalEquations> + Clone) -> Self {
        let mut keys: Vec<Key> = series.clone().flat_map(|it| it.keys.iter().copied()).collect();
        keys.sort_unstable();
        keys.dedup();
        let count = keys.len();
        let places = |equations: &NormalEquations| -> Vec<usize> {
            equations.keys.iter().map(|key| keys.partition_point(|other| other < key)).collect()
        };
        let mut sum = NormalEquations {
            keys: keys.clone(),
            gram: vec![0.0; count * count],
            moments: vec![0.0; count],
        };
        for equations in series.clone() {
            let places = places(equations);
            for ((row, moment), &a) in
                equations.gram.chunks(places.len()).zip(&equations.moments).zip(&places)
            {
                sum.moments[a] += moment;
                row.iter().zip(&places).for_each(|(entry, &b)| sum.gram[a * count + b] += entry);
            }
        }
        let shared = if count > 0 { sum.solve_by_evidence() } else { Vec::new() };

        // By the method of moments: a score's variance is I + τ²I², where I is its information.
        let mut spreads = vec![(0.0, 0.0); count];
        for equations in series.clone() {
            let places = places(equations);
            let scores = equations.scores(&Vec::from_iter(places.iter().map(|&at| shared[at])));
            for (own, (score, &at)) in scores.iter().zip(&places).enumerate() {
                let information = equations.gram[own * places.len() + own];
                if information > 0.0 {
                    spreads[at].0 += score * score / information - 1.0;
                    spreads[at].1 += information;
                }
            }
        }
        let is_lone = series.count() < 2;
        let spread = |(excess, information): (f64, f64)| match is_lone || information == 0.0 {
            true => NARROWEST_PRIOR,
            false => (excess / information).clamp(NARROWEST_PRIOR, WIDEST_PRIOR),
        };
        Self(
            keys.iter()
                .copied()
                .zip(shared.into_iter().zip(spreads.into_iter().map(spread)))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A series' coefficients: the shared ones, moved as far as its own evidence warrants.
    pub fn coefficients(&self, columns: &[Column], own: Option<&NormalEquations>) -> Vec<f64> {
        let prior = |column: &Column| {
            let (mean, spread) = self.0.get(&column.key).copied().unwrap_or((0.0, NARROWEST_PRIOR));
            (mean, if column.is_shared { NARROWEST_PRIOR } else { spread })
        };
        let (means, variances): (Vec<f64>, Vec<f64>) = columns.iter().map(prior).unzip();
        let coefficients = own.map_or(means.clone(), |own| own.solve(&means, &variances).0);
        coefficients.into_iter().map(|it| if it.abs() < 1e-5 { 0.0 } else { it }).collect()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The standard deviation by the median absolute residual, but at least a third of the plain one.
pub fn robust_deviation(residuals: &[f64]) -> f64 {
    let mut sizes: Vec<f64> =
        residuals.iter().map(|it| it.abs()).filter(|it| it.is_finite()).collect();
    (1.4826 * median(&mut sizes)).max(mean(sizes) / 3.0).max(1e-4)
}

/// The variance, scaled up as for an AR(1) process, since residuals that go together say less.
fn long_run_variance(residuals: &[f64]) -> f64 {
    let variance = (dot(residuals, residuals) / residuals.len() as f64).max(1e-8);
    let correlation =
        (dot(residuals, &residuals[1..]) / residuals.len() as f64 / variance).clamp(0.0, 0.9);
    variance * (1.0 + correlation) / (1.0 - correlation)
}

/// Values less the mean of the same phase in nearby cycles, and then less a centred mean. Only the
/// steps at which `known` is not NaN are used, and the others come out as NaN.
fn high_pass(values: &[f64], known: &[f64], design: &Design) -> Vec<f64> {
    let (length, short) = (known.len(), design.cycles.short);
    let (period, reach) = match design.grain {
        Grain::Days => match day_and_week(design.cycles).1 {
            week if length >= 3 * week => (week, 2 * short),
            _ => (short, 2 * short),
        },
        // A year of weeks is too long a cycle to average over, and its season is smooth.
        _ if short > 24 => (1, 6),
        _ => (short, (short / 2).max(3)),
    };
    let mut values: Vec<f64> =
        values.iter().zip(known).map(|(&x, y)| if y.is_nan() { *y } else { x }).collect();
    if period > 1 && length >= 2 * period {
        values = less_neighbours(&values, period, 3);
    }
    less_neighbours(&values, 1, reach)
}

/// Each value less the mean of the others within `reach` strides of it.
fn less_neighbours(values: &[f64], stride: usize, reach: usize) -> Vec<f64> {
    let mut filtered = vec![f64::NAN; values.len()];
    let entry = |step: Option<usize>| match step.and_then(|step| values.get(step)) {
        Some(&value) if value.is_finite() => (value, 1.0),
        _ => (0.0, 0.0),
    };
    for phase in 0..stride.min(values.len()) {
        let start = (0..reach).map(|at| entry(Some(phase + at * stride)));
        let (mut sum, mut count) =
            start.fold((0.0, 0.0), |sums, it| (sums.0 + it.0, sums.1 + it.1));
        for step in (phase..values.len()).step_by(stride) {
            let (new, old) =
                (entry(Some(step + reach * stride)), entry(step.checked_sub((reach + 1) * stride)));
            (sum, count) = (sum + new.0 - old.0, count + new.1 - old.1);
            if count > 1.0 {
                filtered[step] = values[step] - (sum - values[step]) / (count - 1.0);
            }
        }
    }
    filtered
}
