//! The paper's method: one logistic network, trained on the plan, and trained again whenever a
//! check turns out to be a counter-example.

use ndarray::{Array1, Array2, Axis};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::judgment::{Judgment, Role};
use super::{Case, Domain, Params, Random};
use crate::net::{Backprop, Examples, Frozen, Sgd, Weights};

/// The paper's learning rate and momentum.
const SGD: Sgd = Sgd { rate: 1.0, momentum: 0.9 };
/// The most patterns that one training presents, which cuts short only a table of thousands.
const MAX_PATTERNS: usize = 5_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PaperNet {
    pub weights: Weights,
    /// The places of the judgments that it was trained on.
    pub training_set: Vec<usize>,
    /// How long its last training took.
    pub epochs: usize,
    /// Whether that brought every error within the training tolerance.
    pub has_converged: bool,
}

impl PaperNet {
    /// Goes through the judgments as a session did. Also gives each check's score as it was
    /// predicted. `earlier` is the result for the first few of them, if that is at hand.
    pub fn fit(
        domain: &Domain,
        judgments: &[Judgment],
        params: &Params,
        earlier: Option<(&Self, &[Option<f64>])>,
    ) -> (Self, Vec<Option<f64>>) {
        let (mut net, mut predictions) = match earlier {
            Some((net, predictions)) => (Some(net.clone()), predictions.to_vec()),
            None => (None, Vec::new()),
        };
        let mut training_set = net.as_ref().map_or(Vec::new(), |net| net.training_set.clone());
        let train = |set: &[usize]| Self::train(domain, judgments, set, params);
        for (at, judgment) in judgments.iter().enumerate().skip(predictions.len()) {
            let is_check = matches!(judgment.role, Role::Check | Role::Confirmed) && at > 0;
            let predicted = is_check.then(|| {
                let net = net.get_or_insert_with(|| train(&training_set));
                net.scores(domain, std::slice::from_ref(&judgment.case))[0]
            });
            if predicted
                .is_none_or(|score| (score - judgment.score).abs() > params.protocol.tolerance)
            {
                training_set.push(at);
                net = None;
            }
            predictions.push(predicted);
        }
        (net.unwrap_or_else(|| train(&training_set)), predictions)
    }

    fn train(domain: &Domain, judgments: &[Judgment], set: &[usize], params: &Params) -> Self {
        let inputs =
            inputs(domain, &Vec::from_iter(set.iter().map(|&at| judgments[at].case.clone())));
        let wanted = Array2::from_shape_fn((set.len(), 1), |(row, _)| judgments[set[row]].score);
        let (protocol, random) = (params.protocol, &mut Random::seed_from_u64(params.seed));
        let mut order = Vec::from_iter(0..set.len());
        let weights = Weights::random(inputs.ncols(), protocol.hidden, 1, params.seed);
        let mut learner = Backprop::new(std::slice::from_ref(&weights), SGD);
        let mut net = Self { weights, training_set: set.to_vec(), epochs: 0, has_converged: false };
        while !net.has_converged && net.epochs < protocol.epochs.min(MAX_PATTERNS / set.len()) {
            // At this pace, one fixed order would tilt the network towards the newest counter-examples.
            order.shuffle(random);
            let [shown, given] = [&inputs, &wanted].map(|rows| rows.select(Axis(0), &order));
            learner.step(&Examples::new(shown.view(), given.view()));
            (net.weights, net.epochs) = (learner.weights(0), net.epochs + 1);
            let errors = Frozen::logistic(&net.weights).predict(inputs.view()) - &wanted;
            net.has_converged =
                errors.iter().all(|error| error.abs() <= protocol.training_tolerance);
        }
        net
    }

    pub fn scores(&self, domain: &Domain, cases: &[Case]) -> Array1<f64> {
        Frozen::logistic(&self.weights).predict(inputs(domain, cases).view()).column(0).to_owned()
    }

    /// Whether a stored network can answer for `domain`.
    pub fn fits(&self, domain: &Domain) -> bool {
        let (inputs, _, outputs) = self.weights.shape();
        (inputs, outputs) == (domain.criteria().len(), 1)
    }
}

/// One input for each criterion, from 0 at its first level to 1 at its last.
fn inputs(domain: &Domain, cases: &[Case]) -> Array2<f64> {
    let counts = domain.level_counts();
    let input = |(row, at): (usize, usize)| cases[row][at] as f64 / (counts[at] - 1) as f64;
    Array2::from_shape_fn((cases.len(), counts.len()), input)
}
