//! What a knowledge base values: each criterion's importance, part-worths and vetoes.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rand::SeedableRng;

use super::{Estimate, KnowledgeBase};
use crate::elicit::{Case, Random};
use crate::math::{mean, variance};

/// A part-worth is averaged over this many cases that differ in the other criteria.
const BACKGROUND: usize = 100;
/// A level acts as a veto if no case with it gets this share of the best case's score, and the
/// other criteria then keep under this share of their variance.
const VETO_SCORE: f64 = 0.4;
const VETO_VARIANCE: f64 = 0.25;

/// What one criterion means to an expert, among the cases to which no veto applies.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueFunction {
    /// Its share, from 0 to 1, of all the criteria's ranges from worst level to best. A level that
    /// is a veto is no part of a range.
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

/// A level that sinks any case, whether the domain declares it or the ratings show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Veto {
    /// The level.
    pub level: usize,
    /// The best rating that was found for a case with it.
    pub ceiling: f64,
}

impl KnowledgeBase {
    /// A value function for each criterion, with 95% ranges. The paper's method gives ranges of no
    /// width.
    pub fn values(&self) -> Vec<ValueFunction> {
        let (vetoes, span) = (self.vetoes(), self.domain().scale().span());
        let levels = vetoes.iter().enumerate();
        let background =
            self.background(levels.flat_map(|(at, of)| of.iter().map(move |it| (at, it.level))));
        let summary = |draws: ArrayView1<f64>, unit: f64| {
            let (centre, sd) =
                (mean(draws.iter().copied()), variance(draws.iter().copied()).sqrt());
            let [rating, low, high] =
                [0.0, -1.0, 1.0].map(|side| (centre + side * self.quantile * sd) * unit);
            Estimate { rating, low, high }
        };
        let value = |(criterion, vetoes): (usize, Vec<Veto>)| {
            // A row for each level, and a column for each draw.
            let rows = self
                .at_each_level(criterion, &background)
                .map(|it| self.draws(&it).sum_axis(Axis(0)));
            let rows: Vec<Array1<f64>> = rows.collect();
            let draws = Array2::from_shape_fn((rows.len(), rows[0].len()), |(a, b)| rows[a][b])
                / background.len() as f64;
            let mut open = Vec::from_iter(
                (0..rows.len()).filter(|&at| vetoes.iter().all(|it| it.level != at)),
            );
            open.sort_by(|&a, &b| rows[a].sum().total_cmp(&rows[b].sum()));
            let [worst, best] =
                [open.first(), open.last()].map(|it| it.copied().unwrap_or_default());
            let centred =
                &draws - draws.select(Axis(0), &open).sum_axis(Axis(0)) / open.len().max(1) as f64;
            ValueFunction {
                importance: summary((&draws.row(best) - &draws.row(worst)).view(), 1.0),
                part_worths: centred.rows().into_iter().map(|row| summary(row, span)).collect(),
                vetoes,
            }
        };
        let mut values: Vec<ValueFunction> = vetoes.into_iter().enumerate().map(value).collect();
        let total = values.iter().map(|it| it.importance.rating).sum::<f64>().max(f64::EPSILON);
        for value in &mut values {
            let [rating, low, high] =
                value.importance.parts().map(|it| (it / total).clamp(0.0, 1.0));
            value.importance = Estimate { rating, low, high };
        }
        values
    }

    /// The rated case that got the median rating, vetoes apart: a fair place to ask "what if" from.
    pub(crate) fn middling_case(&self) -> Case {
        let mut judgments: Vec<_> = self.stored.judgments.iter().collect();
        judgments.sort_by(|a, b| a.score.total_cmp(&b.score));
        let (vetoed, open): (Vec<_>, Vec<_>) =
            judgments.into_iter().partition(|it| self.is_vetoed(&it.case));
        open.get(open.len() / 2).unwrap_or_else(|| &vetoed[0]).case.clone()
    }

    /// Each criterion's vetoes.
    pub(in crate::elicit) fn vetoes(&self) -> Vec<Vec<Veto>> {
        let (domain, scale) = (self.domain(), self.domain().scale());
        let (background, criteria) =
            (self.background(self.constraints.vetoes.iter().copied()), 0..domain.criteria().len());
        let rate = |criterion| {
            Vec::from_iter(self.at_each_level(criterion, &background).map(|it| self.ratings(&it)))
        };
        let ratings: Vec<Vec<Vec<f64>>> = criteria.clone().map(rate).collect();
        let best_level = |of: &Vec<Vec<f64>>| {
            let total = |level: &usize| of[*level].iter().sum::<f64>();
            (0..of.len()).max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default()
        };
        let best: Case = ratings.iter().map(best_level).collect();
        let of_criterion = |criterion: usize| {
            let at_best = self.ratings(
                &self
                    .at_each_level(criterion, std::slice::from_ref(&best))
                    .flatten()
                    .collect::<Vec<_>>(),
            );
            let (own, top) = (&ratings[criterion], best[criterion]);
            let veto = |(level, ratings): (usize, &Vec<f64>)| {
                let ceiling = ratings.iter().copied().fold(at_best[level], f64::max);
                let is_low = scale.score(ceiling) < VETO_SCORE * scale.score(at_best[top]);
                let is_flat = variance(ratings.iter().copied())
                    < VETO_VARIANCE * variance(own[top].iter().copied());
                let is_exact = self.constraints.vetoes.contains(&(criterion, level));
                (is_exact || is_low && is_flat).then_some(Veto { level, ceiling })
            };
            own.iter().enumerate().filter_map(veto).collect()
        };
        criteria.map(of_criterion).collect()
    }

    /// Cases that can occur, and have none of these levels.
    fn background(&self, without: impl Iterator<Item = (usize, usize)>) -> Vec<Case> {
        self.domain().excluding(without).sample(BACKGROUND, &mut Random::seed_from_u64(0))
    }

    fn at_each_level(&self, criterion: usize, cases: &[Case]) -> impl Iterator<Item = Vec<Case>> {
        (0..self.domain().criteria()[criterion].levels.len()).map(move |level| {
            let mut cases = cases.to_vec();
            cases.iter_mut().for_each(|case| case[criterion] = level);
            cases
        })
    }
}
