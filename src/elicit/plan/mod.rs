//! Plans: the few cases that show every criterion's effect apart from the others'.

mod exchange;
mod field;
mod layout;
mod scheme;

use std::collections::HashSet;

use ndarray::{Array2, Axis};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use self::exchange::MainEffects;
use self::layout::Layout;
use super::{Case, Criterion, Domain, Random};

/// Equivalent plans to look through for one whose cases are allowed, distinct and far apart.
const MAX_RELABELLINGS: usize = 200;
/// Large plans get fewer: this bounds their number times the square of the number of cases.
const EFFORT: usize = 125_000;
/// Exchange finds a local best, so a small plan is started several times. This bounds the number
/// of starts times the square of the number of cases.
const EXCHANGE_EFFORT: usize = 20_000;
/// More starts than this gained under half a percent.
const MAX_STARTS: usize = 20;

/// The cases that an expert rates first.
///
/// ```
/// use tacit::elicit::{Domain, Plan};
///
/// let plan = Plan::new(&Domain::with_levels(&[5, 5, 3, 3, 3])?, 1);
/// assert_eq!(plan.cases().len(), 25);
/// assert!(plan.is_orthogonal());
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    cases: Vec<Case>,
    orthogonal: bool,
    efficiency: f64,
}

impl Plan {
    /// The smallest orthogonal main-effect plan that is known for `domain`, or a D-efficient plan
    /// of that size if forbidden combinations rule it out. It has no vetoed case. The seed sets only
    /// the order of the cases, so that all of a study's experts rate the same ones.
    pub fn new(domain: &Domain, seed: u64) -> Self {
        let random = &mut Random::seed_from_u64(0);
        // The array is laid out for the levels that are no veto, of the criteria that have a choice.
        let open = |it: &Criterion| {
            Vec::from_iter((0..it.levels.len()).filter(|at| !it.veto.contains(at)))
        };
        let levels: Vec<Vec<usize>> = domain.criteria().iter().map(open).collect();
        let counts: Vec<usize> = levels.iter().map(Vec::len).filter(|&count| count > 1).collect();
        let in_full = |row: &Case| -> Case {
            let mut row = row.iter().copied();
            levels
                .iter()
                .map(|of| of[if of.len() > 1 { row.next().unwrap_or_default() } else { 0 }])
                .collect()
        };
        if counts.is_empty() {
            return Self { cases: vec![in_full(&Vec::new())], orthogonal: true, efficiency: 1.0 };
        }
        let domain = &domain.excluding(domain.vetoes());
        let effects = MainEffects::of(domain, random);
        let layout = Layout::smallest(&counts);
        let mut cases = Vec::new();
        let mut least = (usize::MAX, usize::MAX, f64::INFINITY);
        for _ in 0..(EFFORT / layout.cases().pow(2)).clamp(2, MAX_RELABELLINGS) {
            let candidate = rows(layout.build(random), &counts);
            let forbidden = candidate.iter().filter(|case| !domain.allows(&in_full(case))).count();
            let repeated = candidate.len() - candidate.iter().collect::<HashSet<_>>().len();
            let faults = (forbidden, repeated, crowding(&candidate, &counts));
            if faults < least {
                (cases, least) = (candidate, faults);
            }
        }
        let mut cases: Vec<Case> = cases.iter().map(in_full).collect();
        if least.0 > 0 {
            cases = repair(domain, &effects, &cases, random);
        }
        let in_short = |case: &Case| -> Case {
            let chosen = case.iter().zip(&levels).filter(|(_, of)| of.len() > 1);
            chosen.map(|(level, of)| of.partition_point(|other| other < level)).collect()
        };
        let orthogonal = is_orthogonal(&Vec::from_iter(cases.iter().map(in_short)), &counts);
        let efficiency = effects.efficiency(&cases);
        cases.shuffle(&mut Random::seed_from_u64(seed));
        Self { cases, orthogonal, efficiency }
    }

    /// The cases, in the order in which they are asked.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Whether counting showed proportional frequencies for every two criteria.
    pub fn is_orthogonal(&self) -> bool {
        self.orthogonal
    }

    /// D-efficiency for main effects. A plan that is orthogonal and shows each criterion's levels
    /// equally often has 1; one that cannot tell some effects apart has 0.
    pub fn efficiency(&self) -> f64 {
        self.efficiency
    }
}

/// Gives each criterion a column with its number of levels, and turns the columns into cases.
fn rows(mut columns: Vec<(usize, Vec<usize>)>, counts: &[usize]) -> Vec<Case> {
    let mut criteria: Vec<usize> = (0..counts.len()).collect();
    criteria.sort_by_key(|&criterion| counts[criterion]);
    columns.sort_by_key(|(levels, _)| *levels);
    let mut cases = vec![vec![0; counts.len()]; columns[0].1.len()];
    for (criterion, (_, column)) in criteria.into_iter().zip(columns) {
        cases.iter_mut().zip(column).for_each(|(case, level)| case[criterion] = level);
    }
    cases
}

/// How close together a plan's cases lie. Of two orthogonal plans, the less crowded one shows more
/// of how the criteria interact.
fn crowding(cases: &[Case], counts: &[usize]) -> f64 {
    let closeness = |one: &Case, other: &Case| {
        let apart = one.iter().zip(other).zip(counts);
        let square: f64 =
            apart.map(|((&a, &b), &n)| (a.abs_diff(b) as f64 / (n - 1) as f64).powi(2)).sum();
        (1.0 + square).powi(-4)
    };
    cases
        .iter()
        .enumerate()
        .flat_map(|(at, one)| cases[..at].iter().map(move |other| closeness(one, other)))
        .sum()
}

/// The most efficient plan that exchange reaches from `plan` without its forbidden cases.
fn repair(domain: &Domain, effects: &MainEffects, plan: &[Case], random: &mut Random) -> Vec<Case> {
    let mut best = (f64::NEG_INFINITY, Vec::new());
    for start in 0..(EXCHANGE_EFFORT / plan.len().pow(2)).clamp(1, MAX_STARTS) {
        let keep = |case: &Case| start % 2 == 0 && domain.allows(case);
        let begin = |case| if keep(case) { case.clone() } else { domain.random_case(random) };
        let mut cases: Vec<Case> = plan.iter().map(begin).collect();
        effects.exchange(domain, &mut cases, random);
        // In a small domain the exchange can only repeat cases, which is no use of an expert's time.
        cases.sort();
        cases.dedup();
        let information = effects.efficiency(&cases) * cases.len() as f64;
        if information > best.0 {
            best = (information, cases);
        }
    }
    best.1
}

/// Addelman's condition: every level occurs, and n(a, b) = n(a)·n(b)/N for every two criteria.
fn is_orthogonal(cases: &[Case], counts: &[usize]) -> bool {
    let proportional = |one: usize, other: usize| {
        let mut both = Array2::<usize>::zeros((counts[one], counts[other]));
        cases.iter().for_each(|case| both[[case[one], case[other]]] += 1);
        let (rows, columns) = (both.sum_axis(Axis(1)), both.sum_axis(Axis(0)));
        both.indexed_iter().all(|((a, b), &n)| n > 0 && n * cases.len() == rows[a] * columns[b])
    };
    (0..counts.len()).all(|one| (0..one).all(|other| proportional(one, other)))
}

#[cfg(test)]
mod tests;
