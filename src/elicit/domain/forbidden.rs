//! Combinations that cannot occur, and drawing cases that can, without listing the domain.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Case, Criterion, Domain};
use crate::elicit::Random;

/// Blind draws are uniform and nearly always enough; after this many the case is searched for.
const BLIND_DRAWS: usize = 50;
/// Finding an allowed case is NP-hard, so the search gives up after this many choices.
const SEARCH_STEPS: usize = 5000;

/// The climb to the best case, or to the worst, starts from so many.
const ANCHOR_STARTS: usize = 8;

/// A case is forbidden when each of these criteria is at one of its listed levels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Forbidden(pub(super) Vec<(usize, Vec<usize>)>);

impl Forbidden {
    pub(super) fn fits(&self, criteria: &[Criterion]) -> bool {
        let fits = |(criterion, levels): &(usize, Vec<usize>)| {
            let count = criteria.get(*criterion).map_or(0, |criterion| criterion.levels.len());
            !levels.is_empty() && levels.iter().all(|&level| level < count)
        };
        !self.0.is_empty() && self.0.iter().all(fits)
    }

    fn matches(&self, level_of: impl Fn(usize) -> Option<usize>) -> bool {
        let mut terms = self.0.iter();
        terms.all(|(criterion, levels)| level_of(*criterion).is_some_and(|at| levels.contains(&at)))
    }
}

impl Domain {
    /// Whether `case` has a level for each criterion and is not forbidden.
    pub fn allows(&self, case: &[usize]) -> bool {
        case.len() == self.criteria().len()
            && case.iter().zip(self.criteria()).all(|(&level, of)| level < of.levels.len())
            && !self.0.forbidden.iter().any(|rule| rule.matches(|criterion| Some(case[criterion])))
    }

    /// The domain without the cases that have any of these levels, unless that leaves none.
    pub(in crate::elicit) fn excluding(
        &self,
        levels: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        Some(self.forbidding(levels))
            .filter(|it| it.first_case().is_some())
            .unwrap_or_else(|| self.clone())
    }

    pub(super) fn forbidding(&self, levels: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut domain = self.clone();
        domain.0.forbidden.extend(levels.map(|(at, level)| Forbidden(vec![(at, vec![level])])));
        domain
    }

    /// The worst and the best case that an expert can be asked, by the ordered criteria. Where
    /// extremes are forbidden together, each is as far out as the others allow.
    pub fn anchors(&self) -> [Case; 2] {
        let (open, counts) = (self.excluding(self.vetoes()), self.level_counts());
        let ordered = || (0..counts.len()).filter(|&at| self.criteria()[at].ordered);
        let starts = open.sample(ANCHOR_STARTS, &mut Random::seed_from_u64(0));
        [-1.0, 1.0].map(|sign| {
            let height = |case: &Case| {
                sign * ordered().map(|at| case[at] as f64 / (counts[at] - 1) as f64).sum::<f64>()
            };
            let higher =
                |one: Case, other: Case| if height(&other) > height(&one) { other } else { one };
            let climb = |start: &Case| {
                ordered().chain(ordered()).fold(start.clone(), |case, at| {
                    let moves = (0..counts[at])
                        .map(|level| [&case[..at], &[level], &case[at + 1..]].concat());
                    moves.filter(|case| open.allows(case)).fold(case.clone(), higher)
                })
            };
            starts.iter().map(climb).fold(starts[0].clone(), higher)
        })
    }

    /// A case that can occur, drawn at random.
    pub(in crate::elicit) fn random_case(&self, random: &mut Random) -> Case {
        let draw = |random: &mut Random| -> Case {
            self.criteria().iter().map(|of| random.random_range(0..of.levels.len())).collect()
        };
        let blind = (0..BLIND_DRAWS).map(|_| draw(random)).find(|case| self.allows(case));
        blind
            .or_else(|| self.case_with(None, random))
            .or_else(|| self.first_case())
            .expect("the same search found a case when the domain was checked")
    }

    /// Up to `count` different cases that can occur, in random order: all of them, or very nearly,
    /// when the domain has no more.
    pub(in crate::elicit) fn sample(&self, count: usize, random: &mut Random) -> Vec<Case> {
        let mut cases: Vec<Case> = if self.size() <= 4.0 * count as f64 {
            self.every_case().collect()
        } else {
            BTreeSet::from_iter((0..count).map(|_| self.random_case(random))).into_iter().collect()
        };
        cases.shuffle(random);
        cases.truncate(count);
        cases
    }

    /// Every case that can occur, one at a time. Mind [`size`](Self::size).
    pub fn every_case(&self) -> impl Iterator<Item = Case> {
        let next = |case: &Case| {
            let mut case = case.clone();
            let turning =
                (0..case.len()).rfind(|&at| case[at] + 1 < self.criteria()[at].levels.len())?;
            case[turning] += 1;
            case[turning + 1..].fill(0);
            Some(case)
        };
        std::iter::successors(Some(vec![0; self.criteria().len()]), next)
            .filter(|case| self.allows(case))
    }

    /// A case that can occur, always the same one.
    pub(super) fn first_case(&self) -> Option<Case> {
        self.case_with(None, &mut Random::seed_from_u64(0))
    }

    /// Searches for a case that can occur, with one criterion held at a level if `held` says so.
    pub(in crate::elicit) fn case_with(
        &self,
        held: Option<(usize, usize)>,
        random: &mut Random,
    ) -> Option<Case> {
        let mut partial = vec![None; self.criteria().len()];
        if let Some((criterion, level)) = held {
            partial[criterion] = Some(level);
        }
        let found = self.complete(&mut partial, &mut SEARCH_STEPS.clone(), random);
        found.then(|| partial.into_iter().flatten().collect())
    }

    /// Backtracking, which always fills the criterion with the fewest levels left.
    fn complete(
        &self,
        partial: &mut [Option<usize>],
        steps: &mut usize,
        random: &mut Random,
    ) -> bool {
        let mut open: Vec<Vec<usize>> =
            self.level_counts().into_iter().map(|n| (0..n).collect()).collect();
        for rule in &self.0.forbidden {
            let mut unmet = (rule.0.iter()).filter(|(criterion, levels)| {
                !partial[*criterion].is_some_and(|at| levels.contains(&at))
            });
            match (unmet.next(), unmet.next()) {
                (None, _) => return false,
                (Some((criterion, levels)), None) => {
                    open[*criterion].retain(|at| !levels.contains(at))
                }
                _ => {}
            }
        }
        let unfilled = open.into_iter().enumerate().filter(|(at, _)| partial[*at].is_none());
        let pressure =
            |at: usize, left: usize| left as f64 / self.criteria()[at].levels.len() as f64;
        let tightest =
            unfilled.min_by(|a, b| pressure(a.0, a.1.len()).total_cmp(&pressure(b.0, b.1.len())));
        let Some((criterion, mut levels)) = tightest else { return true };
        levels.shuffle(random);
        for level in levels {
            let Some(left) = steps.checked_sub(1) else { break };
            *steps = left;
            partial[criterion] = Some(level);
            if self.complete(partial, steps, random) {
                return true;
            }
        }
        partial[criterion] = None;
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_few_cases_that_a_chain_of_rules_leaves() {
        // Neighbouring criteria must be equal, which leaves 3 cases of 3^20.
        let mut domain = Domain::with_levels(&[3; 20]).unwrap();
        for (criterion, level) in (0..19).flat_map(|at| (0..3).map(move |level| (at, level))) {
            let others = (0..3).filter(|&other| other != level).collect();
            domain
                .0
                .forbidden
                .push(Forbidden(vec![(criterion, vec![level]), (criterion + 1, others)]));
        }
        let mut cases = domain.sample(30, &mut Random::seed_from_u64(1));
        cases.sort();
        assert_eq!(cases, [[0; 20], [1; 20], [2; 20]]);
    }

    #[test]
    fn lists_a_small_domain_without_its_forbidden_cases() {
        let mut domain = Domain::with_levels(&[2, 3]).unwrap();
        domain.0.forbidden.push(Forbidden(vec![(0, vec![1]), (1, vec![0, 2])]));
        assert_eq!(domain.every_case().collect::<Vec<_>>(), [[0, 0], [0, 1], [0, 2], [1, 1]]);
    }
}
