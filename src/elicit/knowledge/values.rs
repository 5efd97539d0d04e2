//! What a knowledge base values: each criterion's importance, value curve and vetoes.

use ndarray::{Array1, Array2};
use rand::SeedableRng;

use super::{Estimate, KnowledgeBase};
use crate::elicit::blend::PartWorths;
use crate::elicit::{Case, Random};

/// A level's worth is averaged over this many cases that differ in the other criteria.
const BACKGROUND: usize = 100;
/// A level is a veto if no case with it gets this share of the best case's score.
const VETO_SHARE: f64 = 0.4;

/// What one criterion means to an expert.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueFunction {
    /// Its share, from 0 to 1, of all the criteria's ranges from worst level to best.
    pub importance: Estimate,
    /// What each level adds to an average case's rating.
    pub part_worths: Vec<Estimate>,
    /// The levels that nothing else makes up for.
    pub vetoes: Vec<Veto>,
}

impl ValueFunction {
    /// Whether this level is among the vetoes.
    pub fn is_veto(&self, level: usize) -> bool {
        self.vetoes.iter().any(|veto| veto.level == level)
    }
}

/// A level that sinks any case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Veto {
    /// The level.
    pub level: usize,
    /// The best rating that was found for a case with it.
    pub ceiling: f64,
}

impl KnowledgeBase {
    /// A value for each criterion, with 95% ranges. The paper's method gives ranges of no width.
    pub fn values(&self) -> Vec<ValueFunction> {
        let (domain, scale) = (self.domain(), self.domain().scale());
        let mut background = domain.sample(BACKGROUND, &mut Random::seed_from_u64(0));
        let criteria = 0..domain.criteria().len();
        let effects: Vec<PartWorths> =
            criteria.map(|criterion| self.effects(criterion, &background)).collect();
        let ends: Vec<[usize; 2]> = effects.iter().map(worst_and_best).collect();
        let ranges: Vec<(f64, f64)> =
            effects.iter().zip(&ends).map(|(it, ends)| it.rise(ends[0], ends[1])).collect();
        let total = ranges.iter().map(|range| range.0).sum::<f64>().max(f64::EPSILON);
        background.push(ends.iter().map(|ends| ends[1]).collect());

        let around = |mean: f64, sd: f64| Estimate {
            rating: mean,
            low: mean - self.quantile() * sd,
            high: mean + self.quantile() * sd,
        };
        let value = |(criterion, (effects, (range, sd))): (usize, (&PartWorths, (f64, f64)))| {
            let share = around(range / total, sd / total);
            let worth = |(mean, variance): (&f64, &f64)| {
                around(mean * scale.span(), variance.max(0.0).sqrt() * scale.span())
            };
            ValueFunction {
                importance: Estimate {
                    low: share.low.max(0.0),
                    high: share.high.min(1.0),
                    ..share
                },
                part_worths: effects
                    .means
                    .iter()
                    .zip(effects.covariances.diag())
                    .map(worth)
                    .collect(),
                vetoes: self.vetoes(criterion, &background),
            }
        };
        effects.iter().zip(ranges).enumerate().map(value).collect()
    }

    /// The rated case that got the median rating, which is a fair place to ask "what if" from.
    pub fn middling_case(&self) -> Case {
        let mut judgments: Vec<_> = self.stored.judgments.iter().collect();
        judgments.sort_by(|a, b| a.score.total_cmp(&b.score));
        judgments[judgments.len() / 2].case.clone()
    }

    fn effects(&self, criterion: usize, background: &[Case]) -> PartWorths {
        let cases = self.at_each_level(criterion, background);
        if let Some(blend) = self.blend() {
            return blend.effects(criterion, &cases);
        }
        let total = |cases: &Vec<Case>| {
            self.ratings(cases).iter().sum::<f64>() / self.domain().scale().span()
        };
        let means = Array1::from_iter(cases.iter().map(total)) / background.len() as f64;
        PartWorths::centred(means, Array2::zeros((cases.len(), cases.len())))
    }

    fn vetoes(&self, criterion: usize, background: &[Case]) -> Vec<Veto> {
        let ceiling = |mut cases: Vec<Case>| {
            cases.retain(|case| self.domain().allows(case));
            self.ratings(&cases).into_iter().reduce(f64::max)
        };
        let ceilings: Vec<_> =
            self.at_each_level(criterion, background).into_iter().map(ceiling).collect();
        let scale = self.domain().scale();
        let best =
            ceilings.iter().flatten().fold(0.0, |best, &ceiling| scale.score(ceiling).max(best));
        let vetoes = ceilings
            .iter()
            .enumerate()
            .filter_map(|(level, ceiling)| Some(Veto { level, ceiling: (*ceiling)? }));
        // With one criterion there is nothing else that could make up for a level.
        vetoes
            .filter(|veto| background[0].len() > 1 && scale.score(veto.ceiling) < VETO_SHARE * best)
            .collect()
    }

    fn at_each_level(&self, criterion: usize, cases: &[Case]) -> Vec<Vec<Case>> {
        let at = |level| {
            let mut cases = cases.to_vec();
            cases.iter_mut().for_each(|case| case[criterion] = level);
            cases
        };
        (0..self.domain().criteria()[criterion].levels.len()).map(at).collect()
    }
}

fn worst_and_best(effects: &PartWorths) -> [usize; 2] {
    let mut levels: Vec<usize> = (0..effects.means.len()).collect();
    levels.sort_by(|&a, &b| effects.means[a].total_cmp(&effects.means[b]));
    [levels[0], levels[levels.len() - 1]]
}
