//! What has been learned of an expert's judgment, by either method.
//!
//! A case's rating is made in three steps, on scores from 0 to 1:
//!
//! 1. The [`Network`] gives a mean score, and a margin for its range.
//! 2. The [`Constraints`] hold that score within their bounds. A veto also leaves no margin.
//! 3. The score, and the score less and plus the margin, are put on the scale and clipped to it.

pub(crate) mod blend;
pub(crate) mod constraints;
mod lower;
mod predictor;
mod values;

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use self::blend::Blend;
use self::constraints::Constraints;
pub(super) use self::constraints::{is_vetoed, learn_vetoes};
pub use self::values::{ValueFunction, Veto};
use super::judgment::{Judgment, Judgments};
use super::monotone::{MonotoneNet, centre, squares};
use super::paper::PaperNet;
use super::{Case, Domain, Estimate, MIN_RATINGS, Order, Params};
use crate::explain::{Dataset, Input};
use crate::math::student_quantile;
use crate::{Error, Method};

/// The share of ratings that a range is meant to hold.
const COVERAGE: f64 = 0.95;
/// The half-width of such a range, in standard deviations of a normal distribution.
pub(super) const NORMAL_QUANTILE: f64 = 1.96;
/// Format 1 took Student's quantile to be this much more, divided by the number of ratings.
const STUDENT_EXCESS: f64 = 2.4;

/// A rating is questioned if it is likelier than not to be a slip.
const LIKELY_SLIP: f64 = 0.5;

/// Predicts how an expert, or a panel, would rate any case. [`Params::fit`] makes one, and so does
/// a [`Session`](super::Session).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct KnowledgeBase {
    pub(crate) stored: Stored,
    pub(crate) constraints: Constraints,
    /// The half-width of a range, in standard deviations.
    pub(crate) quantile: f64,
    inputs: Vec<Input>,
    dataset: Dataset,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    expert: String,
    domain: Domain,
    #[serde(rename = "recipe")]
    params: Params,
    judgments: Vec<Judgment>,
    /// Each judgment's score as it was predicted without that judgment.
    held_out: Vec<Option<f64>>,
    /// The probability that each was a slip.
    #[serde(default)]
    slips: Vec<f64>,
    /// The vetoes that the ratings show, and the domain does not declare.
    #[serde(default)]
    vetoes: Vec<(usize, usize)>,
    /// For a consensus, the variance of the experts' scores around it.
    pub disagreement: f64,
    /// For a consensus, the share by which the spread of its draws is widened.
    #[serde(default)]
    widening: f64,
    pub network: Network,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Network {
    Monotone(Box<MonotoneNet>),
    Paper(Box<PaperNet>),
    #[serde(rename = "default")]
    Blend(Box<Blend>),
}

impl Params {
    /// Learns a knowledge base from ratings that are already given.
    pub fn fit(&self, judgments: &Judgments) -> Result<KnowledgeBase, Error> {
        KnowledgeBase::fit(&judgments.domain, &judgments.expert, judgments.all.clone(), *self, None)
    }
}

impl KnowledgeBase {
    /// The result depends on the judgments and the parameters alone; `earlier` only saves time.
    pub(super) fn fit(
        domain: &Domain,
        expert: &str,
        judgments: Vec<Judgment>,
        params: Params,
        earlier: Option<&Self>,
    ) -> Result<Self, Error> {
        let declared: Vec<_> = domain.vetoes().collect();
        let count = judgments.iter().filter(|it| !is_vetoed(&declared, &it.case)).count();
        if count < MIN_RATINGS {
            let which = if count < judgments.len() { " that no veto decides" } else { "" };
            return Err(Error::input(format!(
                "a knowledge base needs at least {MIN_RATINGS} ratings, and {expert} has {count}{which}"
            )));
        }
        let (mut vetoes, mut slips) = (Vec::new(), vec![0.0; judgments.len()]);
        let (network, held_out) = match params.method {
            Method::Default => {
                // A vetoed case says nothing of the other criteria, nor of the expert's noise.
                vetoes = learn_vetoes(domain, &judgments);
                let all = [&declared[..], &vetoes].concat();
                let (places, open): (Vec<_>, Vec<_>) =
                    judgments.iter().enumerate().filter(|it| !is_vetoed(&all, &it.1.case)).unzip();
                let (net, diagnostics) = MonotoneNet::fit(domain.criteria(), &open, params.seed);
                let mut held_out = vec![None; judgments.len()];
                for (place, diagnostic) in places.into_iter().zip(diagnostics) {
                    (held_out[place], slips[place]) = (Some(diagnostic.held_out), diagnostic.slip);
                }
                (Network::Monotone(net.into()), held_out)
            }
            Method::Paper => {
                let start = earlier
                    .filter(|it| {
                        *it.params() == params && judgments.starts_with(&it.stored.judgments)
                    })
                    .and_then(|it| Some((it.paper()?, &it.stored.held_out[..])));
                let (net, held_out) = PaperNet::fit(domain, &judgments, &params, start);
                (Network::Paper(net.into()), held_out)
            }
        };
        let (expert, domain, disagreement) = (expert.into(), domain.clone(), 0.0);
        Ok(Self::new(Stored {
            expert,
            domain,
            params,
            judgments,
            held_out,
            slips,
            vetoes,
            disagreement,
            widening: 0.0,
            network,
        }))
    }

    fn new(stored: Stored) -> Self {
        let Stored { domain, judgments, network, .. } = &stored;
        let (count, unordered) =
            (judgments.len() as f64, vec![Order::Free; domain.criteria().len()]);
        let (orders, quantile) = match network {
            Network::Monotone(net) => (net.orders(), student_quantile(0.5 + COVERAGE / 2.0, count)),
            Network::Paper(_) => (unordered, NORMAL_QUANTILE),
            Network::Blend(_) => (unordered, NORMAL_QUANTILE + STUDENT_EXCESS / count),
        };
        let vetoes = domain.vetoes().chain(stored.vetoes.iter().copied()).collect();
        Self {
            constraints: Constraints::new(vetoes, judgments, orders),
            inputs: predictor::inputs(domain),
            dataset: predictor::dataset(domain, judgments),
            quantile,
            stored,
        }
    }

    /// Makes this the consensus of `members`, whose scores have this variance among them.
    ///
    /// It learned from some of their predictions as if those were ratings, and so is too sure. Its
    /// draws are spread out until they have the variance of the mean of the members' own.
    pub(super) fn of_panel(mut self, members: &[&Self], cases: &[Case], variance: f64) -> Self {
        // Doubt about the mean rating is left out, as it changes no rank and no importance.
        let doubt = |it: &Self| centre(it.draws(cases)).1.var_axis(Axis(0), 0.0).sum();
        if cases.len() > 1 {
            let due = members.iter().map(|it| doubt(it)).sum::<f64>() / members.len().pow(2) as f64;
            self.stored.widening = ((due / doubt(&self).max(f64::EPSILON)).sqrt() - 1.0).max(0.0);
        }
        self.stored.disagreement = variance;
        self
    }

    /// Whose judgment this is.
    pub fn expert(&self) -> &str {
        &self.stored.expert
    }

    /// What it judges.
    pub fn domain(&self) -> &Domain {
        &self.stored.domain
    }

    /// How it was made.
    pub fn params(&self) -> &Params {
        &self.stored.params
    }

    /// How many ratings it was given, and how many of those its network learned from.
    pub fn ratings_used(&self) -> (usize, usize) {
        let all = &self.stored.judgments;
        let open = all.iter().filter(|it| !self.is_vetoed(&it.case)).count();
        (all.len(), self.paper().map_or(open, |net| net.training_set.len()))
    }

    /// How ratings go with each criterion's levels. Only the default method doubts the domain.
    pub fn orders(&self) -> Vec<Order> {
        self.monotone().map_or_else(|| self.domain().orders(), MonotoneNet::orders)
    }

    /// The predicted rating of each case, with the range that 95% of such ratings fall in. The
    /// paper's method knows no such range, and gives its tolerance.
    pub fn estimates(&self, cases: &[Case]) -> Result<Vec<Estimate>, Error> {
        cases.iter().try_for_each(|case| self.domain().check(case))?;
        Ok(self.estimate_each(cases))
    }

    /// [`estimates`](Self::estimates), for cases that are known to be the domain's.
    pub(crate) fn estimate_each(&self, cases: &[Case]) -> Vec<Estimate> {
        let Stored { domain, disagreement, params, .. } = &self.stored;
        let (scores, variances) = match &self.stored.network {
            Network::Monotone(net) => {
                let (means, deviations) = centre(net.scores(cases));
                (means, squares(&deviations) + net.noise)
            }
            Network::Paper(net) => {
                let variance = (params.protocol.tolerance / self.quantile).powi(2);
                (net.scores(domain, cases), Array1::from_elem(cases.len(), variance))
            }
            Network::Blend(blend) => blend.predict(cases),
        };
        let estimate = |((case, score), variance): ((&Case, f64), f64)| {
            let score = self.constraints.of_case(case).hold(score);
            let margin = self.quantile * (variance + disagreement).sqrt();
            let margin = if self.is_vetoed(case) { 0.0 } else { margin };
            let [rating, low, high] =
                [score, score - margin, score + margin].map(|it| domain.scale().rating(it));
            Estimate { rating, low, high }
        };
        cases.iter().zip(scores).zip(variances).map(estimate).collect()
    }

    /// The same without the ranges, which is quicker.
    pub(crate) fn ratings(&self, cases: &[Case]) -> Vec<f64> {
        let scores = self.unconstrained_draws(cases);
        let rating = |(case, scores): (&Case, ndarray::ArrayView1<f64>)| {
            let mean = scores.sum() / scores.len() as f64;
            self.domain().scale().rating(self.constraints.of_case(case).hold(mean))
        };
        cases.iter().zip(scores.rows()).map(rating).collect()
    }

    /// Scores from the posterior: a row for each case, and a column for each draw. The paper's
    /// method has one draw.
    pub(super) fn draws(&self, cases: &[Case]) -> Array2<f64> {
        let mut draws = self.unconstrained_draws(cases);
        for (mut row, case) in draws.rows_mut().into_iter().zip(cases) {
            let (bounds, mean) = (self.constraints.of_case(case), row.sum() / row.len() as f64);
            row.mapv_inplace(|score| bounds.hold(score + self.stored.widening * (score - mean)));
        }
        draws
    }

    fn unconstrained_draws(&self, cases: &[Case]) -> Array2<f64> {
        match &self.stored.network {
            Network::Monotone(net) => net.scores(cases),
            Network::Paper(net) => net.scores(self.domain(), cases).insert_axis(Axis(1)),
            Network::Blend(blend) => blend.scores(cases),
        }
    }

    /// Whether a case has a level that gives the worst rating.
    pub(crate) fn is_vetoed(&self, case: &[usize]) -> bool {
        is_vetoed(&self.constraints.vetoes, case)
    }

    pub(super) fn learned_vetoes(&self) -> &[(usize, usize)] {
        &self.stored.vetoes
    }

    /// The prediction for a case, without the rating that was given to it, if one was made.
    pub(crate) fn held_out(&self, place: usize) -> Option<f64> {
        self.stored.held_out.get(place)?.map(|score| self.domain().scale().rating(score))
    }

    /// The places of the ratings that look like slips, the likeliest first. They are at odds with
    /// the rest, and the expert has not kept them.
    pub fn likely_slips(&self) -> Vec<usize> {
        let chances = &self.stored.slips;
        let mut places = Vec::from_iter((0..chances.len()).filter(|&at| chances[at] > LIKELY_SLIP));
        places.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        places
    }

    pub(crate) fn monotone(&self) -> Option<&MonotoneNet> {
        match &self.stored.network {
            Network::Monotone(net) => Some(net),
            Network::Paper(_) => None,
            Network::Blend(blend) => Some(&blend.monotone),
        }
    }

    pub(crate) fn paper(&self) -> Option<&PaperNet> {
        if let Network::Paper(net) = &self.stored.network { Some(net) } else { None }
    }
}

impl TryFrom<Stored> for KnowledgeBase {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let (Stored { domain, judgments, vetoes, .. }, counts) =
            (&stored, stored.domain.level_counts());
        let network_fits = match &stored.network {
            Network::Monotone(net) => net.fits(&counts),
            Network::Paper(net) => net.fits(domain),
            Network::Blend(blend) => blend.fits(&counts),
        };
        let is_sound = network_fits
            && judgments.len() >= MIN_RATINGS
            && judgments
                .iter()
                .all(|it| domain.allows(&it.case) && (0.0..=1.0).contains(&it.score))
            && vetoes.iter().all(|&(at, level)| counts.get(at).is_some_and(|&count| level < count))
            && stored.disagreement >= 0.0
            && stored.widening >= 0.0;
        is_sound.then(|| Self::new(stored)).ok_or("the knowledge base does not fit its domain")
    }
}

impl From<KnowledgeBase> for Stored {
    fn from(knowledge: KnowledgeBase) -> Self {
        knowledge.stored
    }
}
