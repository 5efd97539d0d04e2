//! Answers for cases that lie between levels, and the face that explanations see.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::SeedableRng;

use super::{Estimate, KnowledgeBase, Stored};
use crate::Error;
use crate::data::Table;
use crate::elicit::{Alternatives, Case, Domain, Position, Random};
use crate::explain::{Dataset, Input, InputKind, Output, Predictor, Rules, Watcher};

/// Rules are checked against the knowledge base on this many cases.
const RULE_CHECKS: usize = 1000;

impl KnowledgeBase {
    /// An estimate for each row of level indexes. A fraction lies between two levels, and NaN is
    /// a gap.
    pub fn predict(&self, cases: ArrayView2<f64>) -> Result<Vec<Estimate>, Error> {
        for case in cases.rows() {
            if let Some(level) = case.iter().find(|level| **level < 0.0) {
                return Err(Error::input(format!("levels are counted from 0, so {level} is none")));
            }
            self.domain().check(&Vec::from_iter(case.iter().map(|level| level.ceil() as usize)))?;
        }
        Ok(self.estimates_between(cases.rows().into_iter().map(|case| self.positions(case))))
    }

    /// An estimate for each row of a table that has a column for each criterion.
    /// [`Alternatives`] also tells what was assumed in reading it.
    pub fn predict_table(&self, table: &Table) -> Result<Vec<Estimate>, Error> {
        Ok(Alternatives::read(self.domain(), table)?.estimates(self))
    }

    /// Estimates for cases that may lie between levels.
    pub(crate) fn estimates_between(
        &self,
        rows: impl Iterator<Item = Vec<Position>>,
    ) -> Vec<Estimate> {
        let (cases, mixtures) = corners(rows);
        let estimates = self.estimate_each(&cases);
        let mix = |mixture: &Vec<(usize, f64)>| {
            let mean = |part: fn(&Estimate) -> f64| {
                mixture.iter().map(|&(at, share)| share * part(&estimates[at])).sum()
            };
            Estimate {
                rating: mean(|it| it.rating),
                low: mean(|it| it.low),
                high: mean(|it| it.high),
            }
        };
        mixtures.iter().map(mix).collect()
    }

    /// A few readable rules that say which cases rate above the average.
    pub fn rules(&self, watcher: Watcher) -> Option<Vec<Rules>> {
        Rules::find(self, Some(self.survey().cases.view()), watcher)
    }

    /// Cases from all over the domain, with their predicted ratings, to check rules on.
    pub(crate) fn survey(&self) -> Dataset {
        let cases = self.domain().sample(RULE_CHECKS, &mut Random::seed_from_u64(0));
        let cases = as_numbers(self.domain(), &cases);
        let labels = vec![String::new(); cases.nrows()];
        Dataset { outcomes: Predictor::predict(self, cases.view()), cases, labels }
    }

    /// A missing value is taken to be half-way along its levels.
    fn positions(&self, case: ArrayView1<f64>) -> Vec<Position> {
        let position = |(&value, count): (&f64, usize)| {
            let last = (count - 1) as f64;
            let place = if value.is_nan() { last / 2.0 } else { value.clamp(0.0, last) };
            Position {
                to: place.ceil() as usize,
                share: place.fract(),
                ..Position::on(place as usize)
            }
        };
        case.iter().zip(self.domain().level_counts()).map(position).collect()
    }
}

impl Predictor for KnowledgeBase {
    fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    fn outputs(&self) -> Vec<Output> {
        let base_rate = self.known.outcomes.mean().unwrap_or_default();
        vec![Output { name: "rating".into(), is_probability: false, base_rate }]
    }

    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
        let (corners, mixtures) =
            corners(cases.rows().into_iter().map(|case| self.positions(case)));
        let ratings = self.ratings(&corners);
        let mix = |(row, _): (usize, usize)| {
            mixtures[row].iter().map(|&(at, share)| share * ratings[at]).sum()
        };
        Array2::from_shape_fn((cases.nrows(), 1), mix)
    }

    fn dataset(&self) -> &Dataset {
        &self.known
    }

    fn interval(&self, case: ArrayView1<f64>) -> Option<Vec<(f64, f64)>> {
        let estimates = self.estimates_between(std::iter::once(self.positions(case)));
        Some(estimates.iter().map(|estimate| (estimate.low, estimate.high)).collect())
    }
}

/// The distinct cases that `rows` lie between, and each row as shares of some of them.
///
/// A row that is between levels on k criteria takes the k + 1 corners of its simplex (Kuhn's
/// triangulation), not all 2ᵏ of its box. That is still linear along each edge, and keeps orders.
fn corners(rows: impl Iterator<Item = Vec<Position>>) -> (Vec<Case>, Vec<Vec<(usize, f64)>>) {
    let (mut cases, mut places) = (Vec::new(), HashMap::new());
    let mut place = |case: &Case| match places.get(case) {
        Some(&place) => place,
        None => {
            places.insert(case.clone(), cases.len());
            cases.push(case.clone());
            cases.len() - 1
        }
    };
    let mixture = |row: Vec<Position>| {
        let mut corner: Case = row.iter().map(|position| position.from).collect();
        let mut steps: Vec<usize> = (0..row.len()).filter(|&at| row[at].share > 0.0).collect();
        steps.sort_by(|&a, &b| row[b].share.total_cmp(&row[a].share));
        let (mut mixture, mut left) = (Vec::new(), 1.0);
        for criterion in steps {
            mixture.push((place(&corner), left - row[criterion].share));
            (corner[criterion], left) = (row[criterion].to, row[criterion].share);
        }
        mixture.push((place(&corner), left));
        mixture
    };
    let mixtures = rows.map(mixture).collect();
    (cases, mixtures)
}

pub(super) fn inputs(domain: &Domain) -> Vec<Input> {
    let inputs = domain.criteria().iter().cloned();
    inputs
        .map(|it| Input {
            name: it.name,
            kind: InputKind::Levels { levels: it.levels, ordered: it.ordered },
        })
        .collect()
}

pub(super) fn known(Stored { domain, judgments, .. }: &Stored) -> Dataset {
    let cases: Vec<Case> = judgments.iter().map(|judgment| judgment.case.clone()).collect();
    let rating = |(row, _): (usize, usize)| domain.scale().rating(judgments[row].score);
    let labels = (1..=cases.len()).map(|number| format!("case {number}")).collect();
    let outcomes = Array2::from_shape_fn((cases.len(), 1), rating);
    Dataset { cases: as_numbers(domain, &cases), outcomes, labels }.sample()
}

fn as_numbers(domain: &Domain, cases: &[Case]) -> Array2<f64> {
    Array2::from_shape_fn((cases.len(), domain.criteria().len()), |(row, at)| cases[row][at] as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_the_weighted_mean_of_its_corners() {
        let between = |from, to, share| Position { from, to, share, beyond: false };
        let row = vec![between(1, 2, 0.25), Position::on(4), between(3, 2, 0.75)];
        let (cases, mixtures) = corners([row.clone(), row].into_iter());
        assert_eq!(cases, [[1, 4, 3], [1, 4, 2], [2, 4, 2]]);
        assert_eq!(mixtures, [[(0, 0.25), (1, 0.5), (2, 0.25)]; 2]);
    }
}
