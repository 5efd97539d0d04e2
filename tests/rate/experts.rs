//! Simulated experts, whose true judgment of every case is known.

use std::collections::HashMap;

use ndarray::{Array1, Array2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Gamma, StandardNormal};
use tacit::Method;
use tacit::data::{Example, Source};
use tacit::elicit::{Case, Domain, Judgments, KnowledgeBase, Params, Session};

/// The standard deviation of a simulated person's ratings, in points of a hundred.
const NOISE: f64 = 5.0;

pub struct Expert {
    pub domain: Domain,
    pub truth: HashMap<Case, f64>,
    pub noise: f64,
    pub random: Xoshiro256PlusPlus,
    seed: u64,
}

pub fn proposals() -> Domain {
    Domain::read(&Example::Proposals.source()).unwrap()
}

pub fn domain(text: &str) -> Domain {
    Domain::read(&Source::new("domain.toml", text.as_bytes().to_vec())).unwrap()
}

impl Expert {
    /// An expert of some kind on the paper's domain. The seed draws their weights, the bends of
    /// their value curves, and the criteria that their kind singles out.
    pub fn simulated(kind: &str, seed: u64) -> Self {
        let (domain, mut random) = (proposals(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let sizes = [(); 5].map(|()| random.sample(Gamma::new(4.0, 1.0).unwrap()));
        let weights = sizes.map(|size: f64| size / sizes.iter().sum::<f64>());
        let bends = [(); 5].map(|()| 2f64.powf(random.random_range(-1.0..1.0)));
        let mut chosen = [0, 1, 2, 3, 4];
        chosen.shuffle(&mut random);
        let ([a, b, c, ..], counts) = (chosen, domain.level_counts());
        let judge = |case: &Case| {
            let places: [f64; 5] =
                std::array::from_fn(|at| case[at] as f64 / (counts[at] - 1) as f64);
            let mut u: [f64; 5] = std::array::from_fn(|at| places[at].powf(bends[at]));
            match kind {
                "reversed" => u[a] = 1.0 - u[a],
                "ideal point" => u[a] = 1.0 - (2.0 * places[a] - 1.0).abs(),
                _ => {}
            }
            let sum: f64 = u.iter().zip(weights).map(|(u, weight)| u * weight).sum();
            match kind {
                "additive" | "reversed" | "ideal point" => sum,
                "multiplicative" => {
                    u.iter().zip(weights).map(|(u, w)| (0.1 + 0.9 * u).powf(2.0 * w)).product()
                }
                "veto" => {
                    if case[a] == 0 || case[b] == 0 {
                        sum.min(0.15)
                    } else {
                        sum
                    }
                }
                "min-max" => 0.6 * u[0].min(u[1].max(u[2])) + 0.4 * u[3].max(u[4]),
                "two of three" => 0.7 * u[a].clamp(u[b].min(u[c]), u[b].max(u[c])) + 0.3 * sum,
                "weakest link" => 0.7 * u.into_iter().fold(1.0, f64::min) + 0.3 * sum,
                "either will do" => 0.7 * u[a].max(u[b]) + 0.3 * sum,
                "threshold" => 0.15 + 0.7 / (1.0 + (6.0 - 12.0 * sum).exp()),
                "it depends" => {
                    if case[2] == 2 {
                        0.3 + 0.7 * u[0]
                    } else {
                        0.5 * u[1] + 0.2 * u[3]
                    }
                }
                "balance" => 0.4 * (1.0 - (u[0] - u[1]).abs()) + 0.6 * sum,
                "one reason" => 0.8 * u[a] + 0.15 * u[b] + 0.05 * u[c],
                _ => panic!("there is no {kind} expert"),
            }
        };
        let truth = domain.every_case().map(|case| (case.clone(), 100.0 * judge(&case))).collect();
        Self { domain, truth, noise: NOISE, random, seed }
    }

    /// An expert who follows a complete rule base without fail.
    pub fn of_rules(domain: Domain, rules: Vec<(Case, f64)>, seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { domain, truth: rules.into_iter().collect(), noise: 0.0, random, seed }
    }

    pub fn rate(&mut self, case: &[usize]) -> f64 {
        (self.truth[case] + self.noise * self.random.sample::<f64, _>(StandardNormal))
            .clamp(0.0, 100.0)
    }

    /// A session in which they have given so many ratings.
    pub fn session(&mut self, method: Method, ratings: usize) -> Session {
        let mut session =
            Session::new(self.domain.clone(), "simulated", Params::new(method, self.seed));
        self.go_on(&mut session, ratings);
        session
    }

    pub fn go_on(&mut self, session: &mut Session, until: usize) {
        while session.ratings().len() < until {
            session.step(|case| self.rate(case)).unwrap();
        }
    }

    /// The root mean square error of a session's knowledge base over the whole domain.
    pub fn error(&self, session: &Session) -> f64 {
        let cases: Vec<Case> = self.domain.every_case().collect();
        let predicted = session.knowledge().unwrap().estimates(&cases).unwrap();
        root_mean_square(cases.iter().zip(predicted).map(|(case, it)| it.rating - self.truth[case]))
    }
}

/// The knowledge base of some rated cases.
pub fn fit(domain: &Domain, rated: &[(Case, f64)], method: Method) -> KnowledgeBase {
    let cases =
        Array2::from_shape_fn((rated.len(), rated[0].0.len()), |(row, at)| rated[row].0[at]);
    let ratings = Array1::from_iter(rated.iter().map(|it| it.1));
    Params::new(method, 1)
        .fit(&Judgments::new(domain, cases.view(), ratings.view()).unwrap())
        .unwrap()
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn root_mean_square(errors: impl IntoIterator<Item = f64>) -> f64 {
    mean(errors.into_iter().map(|error| error * error)).sqrt()
}
