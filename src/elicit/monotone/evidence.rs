//! Which orders to keep, and which interactions to add, by the evidence (marginal likelihood).
//!
//! A sampler that follows gradients cannot jump between such choices. So they are made beforehand,
//! on a Gaussian model of main effects, whose evidence has a closed form.

use std::collections::HashMap;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rand::distr::weighted::WeightedIndex;
use rand::seq::index;
use rand::{RngExt, SeedableRng};

use super::interaction::Interaction;
use super::prior::{NOISE_MEDIAN, NOISE_SPREAD};
use crate::elicit::judgment::Judgment;
use crate::elicit::{Criterion, Order, Random};
use crate::math::lanes::narrow::LANES;
use crate::math::{Cholesky, mean};

/// The work grows as the cube of the ratings, and so many settle these choices.
const MAX_RATINGS: usize = 160;
/// Prior variances: of the mean score, of a criterion's slope, and of its departure from a line.
const INTERCEPT: f64 = 0.16;
const SLOPE: f64 = 0.077;
const CURVE: f64 = 0.019;
/// Those are for this many criteria. In a larger domain each is expected to do less.
const USUAL_CRITERIA: f64 = 5.0;
/// Before any rating, the ordered criteria together are expected to span this much of the scale.
const EXPECTED_SPAN: f64 = 0.7;
/// The standard deviations of the noise that are compared.
const NOISES: [f64; 6] = [0.03, 0.05, 0.08, 0.12, 0.17, 0.24];
/// The best of them is then a belief worth this many ratings, and the scale is integrated out.
const PSEUDO_RATINGS: f64 = 2.0;

/// A declared order is freed if a better level scores lower on average, and is then reversed if no
/// better level scores higher.
const ON_AVERAGE: Test = Test { margin: 0.015, z: 3.0 };
const ANY_RISE: Test = Test { margin: 0.0, z: 1.0 };
/// It is also freed if a better level scores lower wherever the interactions are flat in it.
const SOMEWHERE: Test = Test { margin: 0.05, z: 1.4 };
/// From this z-score on, such a fall puts the order in doubt. This model has no gates, and can take
/// one for a fall, so the networks themselves decide.
const DOUBT: f64 = 0.3;

/// Interactions are sought among so many criteria, those with the largest main effects.
const INTERACTING: usize = 6;
/// A network has up to this many. Each place has these prior odds of holding one of two criteria,
/// and the same of three.
const PLACES: usize = 3;
const PRIOR_ODDS: f64 = 0.1;
/// The prior standard deviation of an interaction's weight.
const WEIGHT: f64 = 0.32;
/// Gibbs sweeps over the places.
const SWEEPS: usize = 3;
/// An estimated value curve is drawn towards a straight line by this much of the scale.
const STRAIGHTENING: f64 = 0.1;

/// A difference counts if it passes `margin`, a share of the scale, by `z` standard deviations.
#[derive(Clone, Copy)]
struct Test {
    margin: f64,
    z: f64,
}

/// The discrete choices behind a [`MonotoneNet`](super::MonotoneNet).
#[derive(Clone)]
pub struct Structure {
    pub orders: Vec<Order>,
    /// The criteria whose order is kept but in doubt, the most doubtful first.
    pub doubted: Vec<usize>,
    /// A rough value for each level of each criterion, from 0 to 1.
    pub values: Vec<Array1<f64>>,
    /// Each chain's interactions, drawn from their posterior.
    pub chains: [Vec<Interaction>; LANES],
}

impl Structure {
    pub fn choose(criteria: &[Criterion], judgments: &[&Judgment], random: &mut Random) -> Self {
        let count = judgments.len();
        let chosen = index::sample(&mut Random::seed_from_u64(0), count, count.min(MAX_RATINGS));
        let judgments = Vec::from_iter(chosen.iter().map(|at| judgments[at]));
        let scores = Array1::from_iter(judgments.iter().map(|it| it.score));
        let terms = (0..criteria.len()).map(|at| MainEffect::new(criteria, at, &judgments));
        let terms: Vec<MainEffect> = terms.collect();
        let mut model = Gaussian::likeliest(&terms, &scores);

        let estimates: Vec<PartWorths> = terms.iter().map(|term| term.posterior(&model)).collect();
        let mut orders = Vec::from_iter(estimates.iter().zip(criteria).map(PartWorths::order));
        let values = estimates.iter().zip(criteria).zip(&orders);
        let values: Vec<_> = values.map(|((it, of), &order)| it.values(of, order)).collect();

        // An interaction must explain more than the product of the main effects does, since the
        // network's gates give that already.
        let (centre, mut product) = (mean(scores) + 0.01, Array1::ones(judgments.len()));
        for (term, estimate) in terms.iter().zip(&estimates) {
            let effects = &estimate.means - mean(estimate.means.iter().copied());
            let feature = effects.select(Axis(0), &term.levels);
            product *= &feature.mapv(|effect| (1.0 + effect / centre).max(0.0));
        }
        model.add((product * centre).view());

        let mut largest = Vec::from_iter(0..criteria.len());
        largest.sort_by(|&a, &b| estimates[b].range().total_cmp(&estimates[a].range()));
        let candidates = Interaction::all(&largest[..largest.len().min(INTERACTING)]);
        let features = Array2::from_shape_fn((candidates.len(), judgments.len()), |(row, at)| {
            let Interaction { operator, criteria } = candidates[row];
            WEIGHT * (operator.of(criteria.map(|of| values[of][judgments[at].case[of]])) - 0.5)
        });
        let mut search = Search::new(&candidates, &features, &model);
        let chains: [Vec<usize>; LANES] = std::array::from_fn(|_| search.draw(random));

        let mut falls = vec![0.0; criteria.len()];
        for chain in chains.iter().filter(|chain| !chain.is_empty()) {
            let mut model = model.clone();
            chain.iter().for_each(|&row| model.add(features.row(row)));
            for (fall, term) in falls.iter_mut().zip(&terms) {
                *fall += term.posterior(&model).strongest(-1.0, SOMEWHERE).max(0.0) / LANES as f64;
            }
        }
        let mut doubted = Vec::new();
        for (at, order) in orders.iter_mut().enumerate().filter(|it| *it.1 == Order::Rising) {
            if falls[at] > SOMEWHERE.z {
                *order = Order::Free;
            } else if falls[at] > DOUBT {
                doubted.push(at);
            }
        }
        doubted.sort_by(|&a, &b| falls[b].total_cmp(&falls[a]));
        let chains = chains.map(|rows| rows.into_iter().map(|row| candidates[row]).collect());
        Self { orders, doubted, values, chains }
    }
}

/// The prior of one criterion's part-worths, and its level in each rated case.
struct MainEffect {
    means: Array1<f64>,
    covariance: Array2<f64>,
    levels: Vec<usize>,
}

impl MainEffect {
    fn new(criteria: &[Criterion], at: usize, judgments: &[&Judgment]) -> Self {
        let (count, is_ordered) = (criteria[at].levels.len(), criteria[at].ordered);
        let places = Array1::linspace(-0.5, 0.5, count);
        let thinning = (USUAL_CRITERIA / criteria.len() as f64).min(1.0);
        let covariance = Array2::from_shape_fn((count, count), |(a, b)| {
            // Brownian motion along ordered levels, and independent values for the rest.
            let curve = 0.25 - criteria[at].distance(a, b) / 2.0;
            let line = if is_ordered { places[a] * places[b] } else { curve };
            thinning * (SLOPE * line + CURVE * curve)
        });
        let slope = if is_ordered { EXPECTED_SPAN / criteria.len() as f64 } else { 0.0 };
        let levels = judgments.iter().map(|judgment| judgment.case[at]).collect();
        Self { means: places * slope, covariance, levels }
    }

    fn posterior(&self, model: &Gaussian) -> PartWorths {
        let cross = self.covariance.select(Axis(1), &self.levels).dot(&model.whitening.t());
        let scale = model.squares() / (model.freedom() - 2.0);
        PartWorths {
            means: cross.dot(&model.residuals) + &self.means,
            covariance: (&self.covariance - cross.dot(&cross.t())) * scale,
        }
    }
}

/// The posterior of one criterion's part-worths.
struct PartWorths {
    means: Array1<f64>,
    covariance: Array2<f64>,
}

impl PartWorths {
    /// The greatest z-score of a rise (`sign` 1) or a fall (-1) from any level to a later one.
    fn strongest(&self, sign: f64, test: Test) -> f64 {
        let (of, count) = (&self.covariance, self.means.len());
        let z = |(from, to): (usize, usize)| {
            let sd = (of[[from, from]] + of[[to, to]] - 2.0 * of[[from, to]]).sqrt();
            (sign * (self.means[to] - self.means[from]) - test.margin) / sd
        };
        let pairs = (0..count).flat_map(|to| (0..to).map(move |from| (from, to)));
        pairs.map(z).fold(f64::NEG_INFINITY, f64::max)
    }

    fn order((this, criterion): (&Self, &Criterion)) -> Order {
        let shows = |sign, test: Test| this.strongest(sign, test) > test.z;
        match criterion.ordered {
            true if !shows(-1.0, ON_AVERAGE) => Order::Rising,
            true if !shows(1.0, ANY_RISE) => Order::Falling,
            _ => Order::Free,
        }
    }

    fn range(&self) -> f64 {
        let (least, greatest) = ends(&self.means);
        greatest - least
    }

    /// The means from 0 to 1. Ordered levels keep only the steps that go their way.
    fn values(&self, criterion: &Criterion, order: Order) -> Array1<f64> {
        let (mut values, steps) = (self.means.clone(), self.means.len() - 1);
        let sign = if order == Order::Falling { -1.0 } else { 1.0 };
        for at in (1..=steps).filter(|_| criterion.ordered) {
            let step = (sign * (self.means[at] - self.means[at - 1])).max(0.0);
            values[at] = values[at - 1] + sign * (step + STRAIGHTENING / steps as f64);
        }
        let (least, greatest) = ends(&values);
        (values - least) / (greatest - least).max(f64::EPSILON)
    }
}

/// Scores with covariance C, held as a W with WᵀW = C⁻¹.
#[derive(Clone)]
struct Gaussian {
    whitening: Array2<f64>,
    /// W times the scores' departures from their prior mean.
    residuals: Array1<f64>,
}

impl Gaussian {
    /// The model of main effects, at the likeliest noise.
    fn likeliest(terms: &[MainEffect], scores: &Array1<f64>) -> Self {
        let (count, mut departures) = (scores.len(), scores - 0.5);
        let mut signal = Array2::from_elem((count, count), INTERCEPT);
        for MainEffect { means, covariance, levels } in terms {
            departures -= &means.select(Axis(0), levels);
            signal += &covariance.select(Axis(0), levels).select(Axis(1), levels);
        }
        let column = departures.clone().insert_axis(Axis(1));
        let posterior = |noise: f64| {
            let factor = Cholesky::new(&(Array2::eye(count) * noise.powi(2) + &signal))?;
            let prior = ((noise / f64::from(NOISE_MEDIAN)).ln() / f64::from(NOISE_SPREAD)).powi(2);
            Some((factor.whiten(&column).pow2().sum() + factor.log_determinant() + prior, factor))
        };
        let best = NOISES.into_iter().filter_map(posterior).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, factor) = best.expect("noise makes a covariance positive definite");
        let whitening = factor.whiten(&Array2::eye(count));
        Self { residuals: whitening.dot(&departures), whitening }
    }

    /// Adds a feature whose weight is drawn from N(0, 1): a rank-one update of C.
    fn add(&mut self, feature: ArrayView1<f64>) {
        let whitened = self.whitening.dot(&feature);
        let root = (1.0 + whitened.dot(&whitened)).sqrt();
        let shrunk = &whitened / (root * (root + 1.0));
        self.whitening -= &outer(shrunk.view(), whitened.dot(&self.whitening).view());
        self.residuals = &self.residuals - shrunk * whitened.dot(&self.residuals);
    }

    fn squares(&self) -> f64 {
        self.residuals.dot(&self.residuals) + PSEUDO_RATINGS
    }

    fn freedom(&self) -> f64 {
        self.residuals.len() as f64 + PSEUDO_RATINGS
    }
}

/// Gibbs sampling of a set of interactions.
struct Search<'a> {
    model: &'a Gaussian,
    /// A row of whitened features for each candidate.
    features: Array2<f64>,
    log_priors: Vec<f64>,
    /// The odds of each candidate, and last of none, beside the sets that were met so far.
    conditionals: HashMap<Vec<usize>, WeightedIndex<f64>>,
}

impl<'a> Search<'a> {
    fn new(candidates: &[Interaction], features: &Array2<f64>, model: &'a Gaussian) -> Self {
        let pairs = candidates.iter().filter(|it| it.is_pair()).count();
        let peers = |it: &Interaction| if it.is_pair() { pairs } else { candidates.len() - pairs };
        Self {
            features: features.dot(&model.whitening.t()),
            log_priors: candidates.iter().map(|it| (PRIOR_ODDS / peers(it) as f64).ln()).collect(),
            conditionals: HashMap::new(),
            model,
        }
    }

    fn draw(&mut self, random: &mut Random) -> Vec<usize> {
        let mut places = [None; PLACES];
        for place in (0..PLACES).cycle().take(SWEEPS * PLACES) {
            places[place] = None;
            let mut others: Vec<usize> = places.into_iter().flatten().collect();
            others.sort();
            if !self.conditionals.contains_key(&others) {
                self.conditionals.insert(others.clone(), self.conditional(&others));
            }
            let row = random.sample(&self.conditionals[&others]);
            places[place] = (row < self.log_priors.len()).then_some(row);
        }
        places.into_iter().flatten().collect()
    }

    /// With s = φᵀC⁻¹φ and q = φᵀC⁻¹y, adding the feature φ multiplies the evidence by
    /// (1 + s)^-½ · (1 - q² / ((1 + s)·yᵀC⁻¹y))^(-ν/2). Its weight has the sign of q.
    fn conditional(&self, others: &[usize]) -> WeightedIndex<f64> {
        let mut s = self.features.map_axis(Axis(1), |row| row.dot(&row));
        let (mut q, mut squares) = (self.features.dot(&self.model.residuals), self.model.squares());
        let mut earlier: Vec<Array1<f64>> = Vec::new();
        for &other in others {
            let mut overlaps = self.features.dot(&self.features.row(other));
            earlier.iter().for_each(|it| overlaps.scaled_add(-it[other], it));
            let root = (1.0 + s[other]).sqrt();
            let (overlaps, explained) = (overlaps / root, q[other] / root);
            s -= &overlaps.pow2();
            q.scaled_add(-explained, &overlaps);
            squares -= explained * explained;
            earlier.push(overlaps);
        }
        let log_odds = |(row, prior): (usize, &f64)| {
            if q[row] <= 0.0 || others.contains(&row) {
                return f64::NEG_INFINITY;
            }
            let unexplained = 1.0 - q[row].powi(2) / ((1.0 + s[row]) * squares);
            prior - (s[row].ln_1p() + self.model.freedom() * unexplained.ln()) / 2.0
        };
        let logs: Vec<f64> =
            self.log_priors.iter().enumerate().map(log_odds).chain([0.0]).collect();
        let greatest = logs.iter().copied().fold(0.0, f64::max);
        WeightedIndex::new(logs.iter().map(|log| (log - greatest).exp()))
            .expect("the likeliest choice has a weight of 1")
    }
}

fn outer(column: ArrayView1<f64>, row: ArrayView1<f64>) -> Array2<f64> {
    &column.insert_axis(Axis(1)) * &row
}

fn ends(values: &Array1<f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), &it| (a.min(it), b.max(it)))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn adding_a_feature_is_the_same_as_factoring_afresh() {
        let (feature, scores) = (array![1.0, -2.0, 0.5], array![0.3, 0.1, -0.4]);
        let mut model = Gaussian { whitening: Array2::eye(3), residuals: scores.clone() };
        model.add(feature.view());
        let covariance = Array2::<f64>::eye(3) + outer(feature.view(), feature.view());
        let inverse = Cholesky::new(&covariance).unwrap().inverse();
        assert!((model.whitening.t().dot(&model.whitening) - &inverse).abs().sum() < 1e-12);
        let squares = scores.dot(&inverse.dot(&scores)) + PSEUDO_RATINGS;
        assert!((model.squares() - squares).abs() < 1e-12);
    }
}
