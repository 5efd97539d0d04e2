//! Answers for points that lie between levels or have gaps, and the face that explanations see.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Estimate, KnowledgeBase};
use crate::Error;
use crate::data::Table;
use crate::elicit::judgment::Judgment;
use crate::elicit::{Alternatives, Case, Domain, Point, Position, Random};
use crate::explain::{Dataset, Input, InputKind, Output, Predictor};
use crate::math::mean;

/// A point's gaps are filled in every way, or in this many at random if there are more.
pub(super) const MAX_FILLINGS: usize = 64;

/// A point without gaps, as shares of the cases at these places in a list.
type Mixture = Vec<(usize, f64)>;

impl KnowledgeBase {
    /// An estimate for each row of level indexes. A fraction lies between two levels. NaN is a gap:
    /// its rating is the mean over that criterion's levels, and its range holds all of theirs.
    pub fn predict(&self, cases: ArrayView2<f64>) -> Result<Vec<Estimate>, Error> {
        for case in cases.rows() {
            if let Some(level) = case.iter().find(|level| **level < 0.0) {
                return Err(Error::input(format!("levels are counted from 0, so {level} is none")));
            }
            self.domain().check(&Vec::from_iter(case.iter().map(|level| level.ceil() as usize)))?;
        }
        Ok(self.estimates_at(&self.points(cases)))
    }

    /// An estimate for each row of a table that has a column for each criterion.
    /// [`Alternatives`] also tells what was assumed in reading it.
    pub fn predict_table(&self, table: &Table) -> Result<Vec<Estimate>, Error> {
        Ok(Alternatives::read(self.domain(), table)?.estimates(self))
    }

    pub(crate) fn estimates_at(&self, points: &[Point]) -> Vec<Estimate> {
        let (cases, fillings) = corners(self.domain(), points);
        let estimates = self.estimate_each(&cases);
        let estimate = |(point, fillings): (&Point, &Vec<Mixture>)| {
            let each = |part: usize| {
                let estimates = &estimates;
                fillings.iter().map(move |it| mix(it, |at| estimates[at].parts()[part]))
            };
            let rating = self.overruled(point, mean(each(0)));
            Estimate {
                rating,
                low: each(1).fold(rating, f64::min),
                high: each(2).fold(rating, f64::max),
            }
        };
        points.iter().zip(&fillings).map(estimate).collect()
    }

    /// Scores from the posterior: a row for each point. Each draw fills the gaps in one way.
    pub(in crate::elicit) fn draws_at(&self, points: &[Point], count: usize) -> Array2<f64> {
        let (cases, fillings) = corners(self.domain(), points);
        let (draws, mut random) = (self.draws(&cases), Random::seed_from_u64(0));
        let bounds = Vec::from_iter(points.iter().map(|it| self.constraints.of_place(places(it))));
        Array2::from_shape_fn((points.len(), count), |(row, draw)| {
            let filling = &fillings[row][random.random_range(0..fillings[row].len())];
            bounds[row].hold(mix(filling, |at| draws[[at, draw % draws.ncols()]]))
        })
    }

    /// A point's rating, within what the overrules allow there.
    fn overruled(&self, point: &Point, rating: f64) -> f64 {
        let (bounds, scale) = (self.constraints.of_place(places(point)), self.domain().scale());
        rating.clamp(scale.rating(bounds.0), scale.rating(bounds.1))
    }

    fn points(&self, cases: ArrayView2<f64>) -> Vec<Point> {
        let position = |(&place, count): (&f64, &usize)| {
            let place = Some(place.clamp(0.0, (count - 1) as f64)).filter(|it| !it.is_nan())?;
            Some(Position {
                to: place.ceil() as usize,
                share: place.fract(),
                ..Position::on(place as usize)
            })
        };
        let counts = self.domain().level_counts();
        cases
            .rows()
            .into_iter()
            .map(|case| case.iter().zip(&counts).map(position).collect())
            .collect()
    }
}

impl Predictor for KnowledgeBase {
    fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    fn outputs(&self) -> Vec<Output> {
        let base_rate = self.dataset.outcomes.mean().unwrap_or_default();
        vec![Output { name: "rating".into(), is_probability: false, base_rate }]
    }

    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
        let points = self.points(cases);
        let (corners, fillings) = corners(self.domain(), &points);
        let ratings = self.ratings(&corners);
        Array2::from_shape_fn((points.len(), 1), |(row, _)| {
            self.overruled(
                &points[row],
                mean(fillings[row].iter().map(|it| mix(it, |at| ratings[at]))),
            )
        })
    }

    fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    fn interval(&self, case: ArrayView1<f64>) -> Option<Vec<(f64, f64)>> {
        let estimates = self.estimates_at(&self.points(case.insert_axis(ndarray::Axis(0))));
        Some(estimates.iter().map(|estimate| (estimate.low, estimate.high)).collect())
    }
}

fn places(point: &Point) -> impl Iterator<Item = f64> + Clone {
    point.iter().map(|position| position.map_or(f64::NAN, Position::place))
}

fn mix(mixture: &Mixture, value: impl Fn(usize) -> f64) -> f64 {
    mixture.iter().map(|&(at, share)| share * value(at)).sum()
}

/// The distinct cases that `points` lie between, and each point as a mixture of some of them, once
/// for each way to fill its gaps.
///
/// A point that is between levels on k criteria takes the k + 1 corners of its simplex (Kuhn's
/// triangulation), not all 2ᵏ of its box. That is still linear along each edge, and keeps orders.
fn corners(domain: &Domain, points: &[Point]) -> (Vec<Case>, Vec<Vec<Mixture>>) {
    let (mut cases, mut known, counts) = (Vec::new(), HashMap::new(), domain.level_counts());
    let mut place = |case: &Case| match known.get(case) {
        Some(&place) => place,
        None => {
            known.insert(case.clone(), cases.len());
            cases.push(case.clone());
            cases.len() - 1
        }
    };
    let mut mixture = |row: Vec<Position>| {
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
    let each = |point: &Point| fillings(point, &counts).map(&mut mixture).collect();
    let mixtures = points.iter().map(each).collect();
    (cases, mixtures)
}

/// The levels that fill a point's gaps, when there are too many ways to try them all. Each level of
/// a criterion comes up about equally often (a Latin hypercube).
pub(super) fn random_fillings(counts: &[usize]) -> Vec<Case> {
    let (mut random, mut fillings) = (Random::seed_from_u64(0), vec![Case::new(); MAX_FILLINGS]);
    for &count in counts {
        fillings.shuffle(&mut random);
        fillings.iter_mut().enumerate().for_each(|(at, case)| case.push(at % count));
    }
    fillings
}

/// The point with its gaps filled. The same gaps are always filled in the same ways.
fn fillings(point: &Point, counts: &[usize]) -> impl Iterator<Item = Vec<Position>> {
    let gaps = point.iter().zip(counts).filter(|(position, _)| position.is_none());
    let ways = gaps.fold(1, |ways: usize, (_, &count)| ways.saturating_mul(count));
    let random = (ways > MAX_FILLINGS).then(|| random_fillings(counts));
    (0..ways.min(MAX_FILLINGS)).map(move |number| {
        let mut digits = number;
        let mut fill = |at: usize| {
            let level = random.as_ref().map_or(digits % counts[at], |it| it[number][at]);
            digits /= counts[at];
            Position::on(level)
        };
        point.iter().enumerate().map(|(at, it)| it.unwrap_or_else(|| fill(at))).collect()
    })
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

pub(super) fn dataset(domain: &Domain, judgments: &[Judgment]) -> Dataset {
    let (rows, columns) = (judgments.len(), domain.criteria().len());
    let is_numbered = judgments.iter().any(|it| it.number.is_some());
    let label = |(it, place): (&Judgment, usize)| match it.number {
        None if is_numbered => "a later case".into(),
        number => format!("case {}", number.unwrap_or(place)),
    };
    Dataset {
        cases: Array2::from_shape_fn((rows, columns), |(row, at)| judgments[row].case[at] as f64),
        outcomes: Array2::from_shape_fn((rows, 1), |(row, _)| {
            domain.scale().rating(judgments[row].score)
        }),
        labels: judgments.iter().zip(1..).map(label).collect(),
    }
    .sample()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_the_weighted_mean_of_its_corners() {
        let between = |from, to, share| Some(Position { from, to, share, beyond: false });
        let point = vec![between(1, 2, 0.25), Some(Position::on(4)), between(3, 2, 0.75)];
        let (cases, mixtures) = corners(&Domain::with_levels(&[5; 3]).unwrap(), &[point]);
        assert_eq!(cases, [[1, 4, 3], [1, 4, 2], [2, 4, 2]]);
        assert_eq!(mixtures, [[[(0, 0.25), (1, 0.5), (2, 0.25)]]]);
    }
}
