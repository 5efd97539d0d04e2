//! What holds in an answer whatever the network says: vetoes, and the expert's overrules.

use crate::elicit::judgment::{Judgment, Role};
use crate::elicit::{Domain, Order};

/// A level is taken as a veto once its ratings are this many times likelier so. Five at the worst
/// rating are enough, if none of twenty others is.
const BAYES_FACTOR: f64 = 500.0;
/// Places that differ by less are one place.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct Constraints {
    /// Each criterion and level that gives the worst rating, declared or learned.
    pub vetoes: Vec<(usize, usize)>,
    /// Each overrule's place among the levels, and its score, oldest first.
    pub overrules: Vec<(Vec<f64>, f64)>,
    /// The orders that carry an overrule to better and worse cases.
    pub orders: Vec<Order>,
}

impl Constraints {
    pub fn new(vetoes: Vec<(usize, usize)>, judgments: &[Judgment], orders: Vec<Order>) -> Self {
        let is_due = |it: &&Judgment| it.role == Role::Overrule && !is_vetoed(&vetoes, &it.case);
        let overrules = judgments.iter().filter(is_due).map(|it| (it.place(), it.score)).collect();
        Self { vetoes, overrules, orders }
    }

    /// The least and the greatest score that a case may have.
    pub fn of_case(&self, case: &[usize]) -> Bounds {
        match is_vetoed(&self.vetoes, case) {
            true => Bounds(0.0, 0.0),
            false => self.of_place(case.iter().map(|&level| level as f64)),
        }
    }

    /// The same for any place among the levels, from the overrules alone. Each in turn lifts the
    /// places that are no worse to its score, and lowers those that are no better. So the newest
    /// stands as typed, and no order is broken.
    pub fn of_place(&self, place: impl Iterator<Item = f64> + Clone) -> Bounds {
        self.overrules.iter().fold(Bounds(0.0, 1.0), |Bounds(low, high), (overruled, score)| {
            let (mut is_no_worse, mut is_no_better) = (true, true);
            for ((own, other), order) in place.clone().zip(overruled).zip(&self.orders) {
                if (own - other).abs() < ROUNDING || own.is_nan() && other.is_nan() {
                    continue;
                }
                let [rises, falls] = [own > *other, own < *other];
                is_no_worse &=
                    *order == Order::Rising && rises || *order == Order::Falling && falls;
                is_no_better &=
                    *order == Order::Rising && falls || *order == Order::Falling && rises;
            }
            let step = Bounds(
                if is_no_worse { *score } else { 0.0 },
                if is_no_better { *score } else { 1.0 },
            );
            Bounds(step.hold(low), step.hold(high))
        })
    }
}

/// The least and the greatest score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub f64, pub f64);

impl Bounds {
    pub fn hold(self, score: f64) -> f64 {
        score.clamp(self.0, self.1)
    }
}

pub fn is_vetoed(vetoes: &[(usize, usize)], case: &[usize]) -> bool {
    vetoes.iter().any(|&(criterion, level)| case[criterion] == level)
}

/// The undeclared vetoes: levels whose every case got the worst rating, too often for chance.
pub fn learn_vetoes(domain: &Domain, judgments: &[Judgment]) -> Vec<(usize, usize)> {
    let mut vetoes: Vec<_> = domain.vetoes().collect();
    let declared = vetoes.len();
    loop {
        let open = Vec::from_iter(judgments.iter().filter(|it| !is_vetoed(&vetoes, &it.case)));
        let worst = open.iter().filter(|it| it.score <= 0.0).count();
        let log_factor = |(criterion, level): (usize, usize)| {
            let own = Vec::from_iter(open.iter().filter(|it| it.case[criterion] == level));
            own.iter().all(|it| it.score <= 0.0).then_some(())?;
            // By Laplace's rule, each is as likely to be the worst as the ratings before it were.
            let (others, worst) = (open.len() - own.len(), worst - own.len());
            let odds = (0..own.len()).map(|at| (others + at + 2) as f64 / (worst + at + 1) as f64);
            Some((odds.map(f64::ln).sum::<f64>(), (criterion, level)))
        };
        // Among ordered levels, only the worst that is left can be a veto.
        let candidates = domain.criteria().iter().enumerate().flat_map(|(at, criterion)| {
            let left = (0..criterion.levels.len()).map(move |level| (at, level));
            left.filter(|it| !vetoes.contains(it)).take(if criterion.ordered {
                1
            } else {
                usize::MAX
            })
        });
        match candidates.filter_map(log_factor).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((log_factor, veto)) if log_factor > BAYES_FACTOR.ln() => vetoes.push(veto),
            _ => return vetoes.split_off(declared),
        }
    }
}
