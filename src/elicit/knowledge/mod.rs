//! What has been learned of an expert's judgment, by either method.

mod predictor;
mod values;

use ndarray::Array1;
use serde::{Deserialize, Serialize};

pub use self::values::{ValueFunction, Veto};
use super::blend::Blend;
use super::judgment::{Judgment, Role};
use super::paper::PaperNet;
use super::{Case, Domain, MIN_RATINGS, Order, Params};
use crate::Error;
use crate::Method;
use crate::explain::{Dataset, Input};

/// The half-width of a 95% interval, in standard deviations.
const NORMAL_QUANTILE: f64 = 1.96;
/// Student's quantile is about this much more, divided by the number of ratings.
const STUDENT_EXCESS: f64 = 2.4;

/// A quantity, and the range that it is expected in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub rating: f64,
    /// The lower end of the range.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// The best guess, and the two ends of the range.
    pub fn parts(self) -> [f64; 3] {
        [self.rating, self.low, self.high]
    }

    /// Whether `rating` is in the range.
    pub fn holds(self, rating: f64) -> bool {
        (self.low..=self.high).contains(&rating)
    }
}

/// Predicts how an expert, or a panel, would rate any case. A [`Session`](super::Session) makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct KnowledgeBase {
    stored: Stored,
    inputs: Vec<Input>,
    known: Dataset,
    /// The expert's own word on some cases, newest first.
    overrules: Vec<Judgment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    expert: String,
    domain: Domain,
    #[serde(rename = "recipe")]
    params: Params,
    judgments: Vec<Judgment>,
    /// Each judgment's score as it was predicted without that judgment.
    held_out: Vec<Option<f64>>,
    /// For a consensus, the variance of the experts' scores around it.
    disagreement: f64,
    network: Network,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Network {
    Default(Box<Blend>),
    Paper(Box<PaperNet>),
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
        if judgments.len() < MIN_RATINGS {
            return Err(Error::input(format!(
                "a knowledge base needs at least {MIN_RATINGS} ratings, and {expert} has {}",
                judgments.len()
            )));
        }
        let (network, held_out) = match params.method {
            Method::Default => {
                let (blend, held_out) = Blend::fit(domain, &judgments, params.seed);
                (Network::Default(blend.into()), held_out.into_iter().map(Some).collect())
            }
            Method::Paper => {
                let start = earlier
                    .filter(|it| {
                        it.stored.params == params && judgments.starts_with(&it.stored.judgments)
                    })
                    .and_then(|it| Some((it.paper()?, &it.stored.held_out[..])));
                let (net, held_out) = PaperNet::fit(domain, &judgments, &params, start);
                (Network::Paper(net.into()), held_out)
            }
        };
        let (expert, domain) = (expert.into(), domain.clone());
        Ok(Self::new(Stored {
            expert,
            domain,
            params,
            judgments,
            held_out,
            disagreement: 0.0,
            network,
        }))
    }

    fn new(stored: Stored) -> Self {
        let overrules =
            stored.judgments.iter().rev().filter(|it| it.role == Role::Overrule).cloned().collect();
        Self {
            inputs: predictor::inputs(&stored.domain),
            known: predictor::known(&stored),
            overrules,
            stored,
        }
    }

    /// Widens the ranges by the variance among a panel's scores.
    pub(super) fn with_disagreement(mut self, variance: f64) -> Self {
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

    /// How many ratings it was given, and how many of those it learned from.
    pub fn ratings_used(&self) -> (usize, usize) {
        let given = self.stored.judgments.len();
        (given, self.paper().map_or(given, |net| net.training_set.len()))
    }

    /// Under the paper's method: the epochs that it trained for, and whether it then converged.
    pub(crate) fn training(&self) -> Option<(usize, bool)> {
        self.paper().map(|net| (net.epochs, net.has_converged))
    }

    /// Under the default method: the monotone network's share of each answer.
    pub(crate) fn monotone_share(&self) -> Option<f64> {
        self.blend().map(|blend| blend.share)
    }

    /// How ratings go with each criterion's levels. Only the default method variances the domain.
    pub fn orders(&self) -> Vec<Order> {
        self.blend().map_or_else(|| self.domain().orders(), Blend::orders)
    }

    /// The predicted rating of each case.
    pub(crate) fn ratings(&self, cases: &[Case]) -> Vec<f64> {
        let scores = match &self.stored.network {
            Network::Default(blend) => blend.scores(cases),
            Network::Paper(net) => net.scores(self.domain(), cases),
        };
        let rating =
            |(case, score)| self.domain().scale().rating(self.overruled(case).unwrap_or(score));
        cases.iter().zip(scores).map(rating).collect()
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
        let (scores, margins) = match &self.stored.network {
            Network::Default(blend) => {
                let (scores, variances) = blend.means_and_variances(cases);
                (scores, (variances + blend.noise() + *disagreement).sqrt() * self.quantile())
            }
            Network::Paper(net) => {
                let margin = params.protocol.tolerance.hypot(NORMAL_QUANTILE * disagreement.sqrt());
                (net.scores(domain, cases), Array1::from_elem(cases.len(), margin))
            }
        };
        let estimate = |((case, score), margin): ((&Case, f64), f64)| {
            let score = self.overruled(case).unwrap_or(score);
            let [rating, low, high] =
                [score, score - margin, score + margin].map(|it| domain.scale().rating(it));
            Estimate { rating, low, high }
        };
        cases.iter().zip(scores).zip(margins).map(estimate).collect()
    }

    /// The prediction for a case, without the rating that was given to it, if one was made.
    pub(super) fn held_out(&self, place: usize) -> Option<f64> {
        self.stored.held_out.get(place)?.map(|score| self.domain().scale().rating(score))
    }

    pub(super) fn blend(&self) -> Option<&Blend> {
        if let Network::Default(blend) = &self.stored.network { Some(blend) } else { None }
    }

    fn paper(&self) -> Option<&PaperNet> {
        if let Network::Paper(net) = &self.stored.network { Some(net) } else { None }
    }

    fn overruled(&self, case: &Case) -> Option<f64> {
        self.overrules.iter().find(|overrule| overrule.case == *case).map(|overrule| overrule.score)
    }

    fn quantile(&self) -> f64 {
        NORMAL_QUANTILE + STUDENT_EXCESS / self.stored.judgments.len() as f64
    }
}

impl TryFrom<Stored> for KnowledgeBase {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let Stored { domain, judgments, .. } = &stored;
        let network_fits = match &stored.network {
            Network::Default(blend) => blend.fits(domain),
            Network::Paper(net) => net.fits(domain),
        };
        let is_sound = network_fits
            && judgments.len() >= MIN_RATINGS
            && judgments
                .iter()
                .all(|it| domain.allows(&it.case) && (0.0..=1.0).contains(&it.score))
            && stored.disagreement >= 0.0;
        is_sound.then(|| Self::new(stored)).ok_or("the knowledge base does not fit its domain")
    }
}

impl From<KnowledgeBase> for Stored {
    fn from(knowledge: KnowledgeBase) -> Self {
        knowledge.stored
    }
}
