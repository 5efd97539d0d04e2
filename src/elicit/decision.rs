//! Choosing the best few of some alternatives, and how firm that choice is.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::knowledge::NORMAL_QUANTILE;
use super::{Alternatives, Estimate, KnowledgeBase, Point, Position, Random, ValueFunction};
use crate::math::mean;

/// A decision places so many alternatives, or twice as many as are chosen if that is more.
const PLACED: usize = 1000;
/// A chance is counted over this many draws. Each network serves several, with other gaps filled.
const DRAWS: usize = 512;

/// Alternatives in order, with the first few chosen.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The best thousand or so, best first.
    pub placings: Vec<Placing>,
    /// How many are chosen.
    pub top: usize,
    /// For each criterion that can change the choice, the least change of its weight that does.
    /// The smallest change comes first.
    pub reversals: Vec<Reversal>,
}

/// One alternative in a [`Decision`].
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    /// Its row in the table.
    pub row: usize,
    /// Its rank, from 1. Equals share one.
    pub rank: usize,
    /// Its predicted rating.
    pub estimate: Estimate,
    /// Its chance of being among the chosen, given all that is unknown of the judgment and its gaps.
    pub chance: f64,
}

/// The importance at which one criterion, with the others in proportion, changes the choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reversal {
    /// The criterion.
    pub criterion: usize,
    /// Its importance now.
    pub from: f64,
    /// Its importance when the two alternatives tie.
    pub to: f64,
    /// The row that would then be chosen.
    pub enters: usize,
    /// The row whose place it would take.
    pub leaves: usize,
}

impl Decision {
    /// Ranks `alternatives`, and chooses the first `top`. `values` are the knowledge base's.
    pub fn new(
        alternatives: &Alternatives,
        knowledge: &KnowledgeBase,
        values: &[ValueFunction],
        top: usize,
    ) -> Self {
        let estimates = alternatives.estimates(knowledge);
        let ranks = ranks(&Vec::from_iter(estimates.iter().map(|it| it.rating)));
        let mut rows = Vec::from_iter(0..ranks.len());
        rows.sort_by_key(|&row| ranks[row]);
        rows.truncate(PLACED.max(top.saturating_mul(2)));
        let (top, points) = (
            top.clamp(1, rows.len().max(1)),
            Vec::from_iter(rows.iter().map(|&row| alternatives.point(row))),
        );

        let mut draws = knowledge.draws_at(&points, DRAWS);
        if knowledge.paper().is_some() {
            // The paper's network has no posterior, so each rating varies within its range.
            let (random, span) = (&mut Random::seed_from_u64(0), knowledge.domain().scale().span());
            for (mut scores, &row) in draws.rows_mut().into_iter().zip(&rows) {
                let sd =
                    (estimates[row].high - estimates[row].low) / (2.0 * NORMAL_QUANTILE * span);
                scores.mapv_inplace(|score| score + sd * random.sample::<f64, _>(StandardNormal));
            }
        }
        let placing =
            |(&row, chance)| Placing { row, rank: ranks[row], estimate: estimates[row], chance };
        let placings: Vec<Placing> = rows.iter().zip(chances(&draws, top)).map(placing).collect();

        let reversal = |criterion| reversal(criterion, values, &placings, &points, top);
        let mut reversals: Vec<Reversal> = (0..values.len()).filter_map(reversal).collect();
        reversals.sort_by(|a, b| a.change().total_cmp(&b.change()));
        Self { placings, top, reversals }
    }
}

impl Reversal {
    fn change(&self) -> f64 {
        (self.to - self.from).abs()
    }
}

/// Each rating's rank, from 1 for the highest. Equals share one.
pub(crate) fn ranks(ratings: &[f64]) -> Vec<usize> {
    let mut sorted = ratings.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    ratings.iter().map(|rating| 1 + sorted.partition_point(|other| other > rating)).collect()
}

/// The share of the columns in which each row is among the `top` highest. Equals share a place.
fn chances(draws: &Array2<f64>, top: usize) -> Vec<f64> {
    let mut chances = vec![0.0; draws.nrows()];
    for scores in draws.columns().into_iter().filter(|it| !it.is_empty()) {
        let last = *scores.to_vec().select_nth_unstable_by(top - 1, |a, b| b.total_cmp(a)).1;
        let above = scores.iter().filter(|&&score| score > last).count();
        let tied = (top - above) as f64 / scores.iter().filter(|&&it| it == last).count() as f64;
        for (chance, &score) in chances.iter_mut().zip(scores) {
            *chance +=
                if score == last { tied } else { f64::from(score > last) } / draws.ncols() as f64;
        }
    }
    chances
}

/// Multiplying a criterion's weight by 1 + δ adds δ times its part-worth to each rating. So a chosen
/// alternative and another tie at the δ that closes the gap between them. No weight lifts a veto.
fn reversal(
    criterion: usize,
    values: &[ValueFunction],
    placings: &[Placing],
    points: &[Point],
    top: usize,
) -> Option<Reversal> {
    let (worths, from) = (&values[criterion].part_worths, values[criterion].importance.rating);
    let is_vetoed = |point: &Point| {
        point
            .iter()
            .zip(values)
            .any(|(at, of)| at.is_some_and(|at| of.is_veto(at.from) && of.is_veto(at.to)))
    };
    let worth = |point: &Point| match point[criterion] {
        Some(Position { from, to, share, .. }) => {
            worths[from].rating * (1.0 - share) + worths[to].rating * share
        }
        None => mean(worths.iter().map(|worth| worth.rating)),
    };
    let open = |range: std::ops::Range<usize>| {
        let range = range.filter(|&at| !is_vetoed(&points[at]));
        Vec::from_iter(range.map(|at| (&placings[at], worth(&points[at]))))
    };
    let (chosen, others) = (open(0..top.min(points.len())), open(top..points.len()));
    let pairs = chosen.iter().flat_map(|one| others.iter().map(move |other| (one, other)));
    let tie = |(&(one, own), &(other, theirs)): (&(&Placing, f64), &(&Placing, f64))| {
        let delta = (one.estimate.rating - other.estimate.rating) / (theirs - own);
        let to = from * (1.0 + delta) / (1.0 + from * delta);
        let is_possible = delta.is_finite() && delta >= -1.0 && from > 0.0 && from < 1.0;
        is_possible.then_some(Reversal { criterion, from, to, enters: other.row, leaves: one.row })
    };
    pairs.filter_map(tie).min_by(|a, b| a.change().total_cmp(&b.change()))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn chances_count_the_draws_and_share_ties() {
        let draws = array![[3.0, 1.0], [2.0, 1.0], [1.0, 5.0]];
        assert_eq!(chances(&draws, 2), [0.75, 0.75, 0.5]);
        assert_eq!(ranks(&[1.0, 3.0, 1.0, 2.0]), [3, 1, 3, 2]);
    }

    #[test]
    fn a_reversal_agrees_with_a_hand_calculation() {
        // With weights of 60 and 40, (best, worst) beats (worst, best) until both weigh a half.
        let exactly = |rating: f64| Estimate { rating, low: rating, high: rating };
        let values = [0.6, 0.4].map(|weight| ValueFunction {
            importance: exactly(weight),
            part_worths: vec![exactly(-50.0 * weight), exactly(50.0 * weight)],
            vetoes: Vec::new(),
        });
        let placings = [(0, 60.0), (1, 40.0)].map(|(row, rating)| Placing {
            row,
            rank: row + 1,
            estimate: exactly(rating),
            chance: 0.0,
        });
        let points = [[1, 0], [0, 1]].map(|case| case.map(|it| Some(Position::on(it))).to_vec());
        for criterion in 0..2 {
            let found = reversal(criterion, &values, &placings, &points, 1).unwrap();
            assert!((found.to - 0.5).abs() < 1e-12 && (found.enters, found.leaves) == (1, 0));
        }
    }
}
