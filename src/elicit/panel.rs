//! Several experts side by side, and their consensus: the paper's future work.
//!
//! Experts are compared on the cases that any of them rated. Where one did not rate a case, their
//! knowledge base speaks for them, so each counts the same however many ratings they gave. Cases that
//! the consensus vetoes are left out of the comparison: all agree on them, which would hide the rest.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::judgment::Judgment;
use super::{
    Case, Domain, KnowledgeBase, MIN_RATINGS, Order, Params, Record, ScaleUse, ValueFunction,
};
use crate::Error;
use crate::explain::Watcher;
use crate::math::mean;

/// The most cases that experts are compared on. Those that most of them rated come first.
const MAX_CASES: usize = 400;

/// A study's experts, compared.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The experts who count, in the order given.
    pub members: Vec<Member>,
    /// Those who do not, each with their use of the scale, or nothing if they have too few ratings.
    pub left_out: Vec<(String, Option<ScaleUse>)>,
    /// How many cases were left out of the comparison for a veto.
    pub vetoed: usize,
    /// The mean correlation between two experts' ratings, unless they all rate every case alike.
    pub agreement: Option<f64>,
    /// The cases that they are compared on, those where they differ most first.
    pub disputes: Vec<Dispute>,
    /// Predicts the experts' mean rating. Its range is that of one expert's.
    pub consensus: Arc<KnowledgeBase>,
}

/// One expert in a [`Panel`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Their name.
    pub name: String,
    /// What was learned from them.
    pub knowledge: Arc<KnowledgeBase>,
    /// The numbers of their cases whose ratings look like slips.
    pub slips: Vec<usize>,
    /// How many ratings they gave.
    pub ratings: usize,
    /// What each criterion means to them.
    pub values: Vec<ValueFunction>,
    /// How their ratings go with each criterion's levels.
    pub orders: Vec<Order>,
    /// The correlation of their ratings with the mean of the others'.
    pub agreement: Option<f64>,
    /// How much higher they rate than the panel, on average.
    pub leniency: f64,
}

/// How a [`Panel`] rates one case.
#[derive(Clone, Debug)]
pub struct Dispute {
    /// The case.
    pub case: Case,
    /// Its number, if all who rated it call it the same, and nobody calls another so.
    pub number: Option<usize>,
    /// Each member's rating of it, given or predicted.
    pub ratings: Array1<f64>,
    /// How many members gave theirs.
    pub raters: usize,
    /// The mean of the ratings.
    pub mean: f64,
    /// Their standard deviation.
    pub spread: f64,
}

impl Panel {
    /// Learns a knowledge base for each expert, and one for all.
    pub fn new(
        domain: &Domain,
        experts: &[(String, Record)],
        params: Params,
        watcher: Watcher,
    ) -> Result<Self, Error> {
        let is_narrow = |it: &Record| matches!(it.scale_use(domain), Some(ScaleUse::Narrow(..)));
        // If all use the same part of the scale, they can still be compared.
        let all_narrow =
            experts.iter().all(|(_, it)| is_narrow(it) || it.ratings().len() < MIN_RATINGS);
        let (mut left_out, mut counted) = (Vec::new(), Vec::new());
        for expert @ (name, record) in experts {
            let open = record.ratings().iter().filter(|it| !domain.is_vetoed(&it.case)).count();
            match record.scale_use(domain).filter(|_| !all_narrow) {
                None if open >= MIN_RATINGS => counted.push(expert),
                scale_use => left_out.push((name.clone(), scale_use)),
            }
        }
        let experts = counted;
        if experts.len() < 2 {
            let named =
                left_out.iter().filter_map(|(name, it)| Some(format!("; {name} {}", it.as_ref()?)));
            return Err(Error::input(format!(
                "a panel needs two experts with at least {MIN_RATINGS} ratings each, and this study has {}{}",
                experts.len(),
                String::from_iter(named),
            )));
        }
        let (cases, done) = (most_rated(&experts), AtomicUsize::new(0));
        let hear = |(name, record): &&(String, Record)| {
            let share = done.fetch_add(1, Ordering::Relaxed) as f64 / experts.len() as f64;
            if watcher(share) {
                hear(domain, name, record, params, &cases)
            } else {
                Err(Error::stopped())
            }
        };
        let (mut members, rows): (Vec<Member>, Vec<Vec<f64>>) =
            experts.par_iter().map(hear).collect::<Result<_, _>>()?;
        let ratings =
            Array2::from_shape_fn((rows.len(), cases.len()), |(member, case)| rows[member][case]);
        let mut numbers: HashMap<&Case, Option<usize>> = HashMap::new();
        // A repeat has a number of its own, so only each expert's first rating of a case counts.
        for (_, record) in &experts {
            let firsts = HashMap::<_, _>::from_iter(
                record.ratings().iter().rev().map(|it| (&it.case, it.number)),
            );
            for (case, number) in firsts {
                numbers.entry(case).or_insert(Some(number)).take_if(|other| *other != number);
            }
        }
        // After the plan, each expert has other cases under the same numbers.
        let mut uses: HashMap<Option<usize>, usize> = HashMap::new();
        numbers.values().for_each(|&number| *uses.entry(number).or_default() += 1);
        let dispute = |((case, raters), ratings): ((Case, usize), ArrayView1<f64>)| {
            let (mean, spread) = (ratings.sum() / rows.len() as f64, ratings.std(1.0));
            Dispute {
                number: Some(numbers[&case]).filter(|it| uses[it] == 1).flatten(),
                case,
                ratings: ratings.to_owned(),
                raters,
                mean,
                spread,
            }
        };
        let mut disputes: Vec<Dispute> =
            cases.into_iter().zip(ratings.columns()).map(dispute).collect();

        // The paper's "composite training set": each case with its mean rating.
        let scale = domain.scale();
        let composite = disputes.iter().map(|it| Judgment {
            number: it.number,
            ..Judgment::given(it.case.clone(), scale.score(it.mean).clamp(0.0, 1.0))
        });
        let consensus = KnowledgeBase::fit(domain, "the panel", composite.collect(), params, None)?;
        let vetoes = consensus.vetoes();
        let is_open = |it: &Dispute| {
            it.case.iter().zip(&vetoes).all(|(&at, of)| of.iter().all(|veto| veto.level != at))
        };
        let open = Vec::from_iter((0..disputes.len()).filter(|&at| is_open(&disputes[at])));
        let (vetoed, ratings) = (disputes.len() - open.len(), ratings.select(Axis(1), &open));
        disputes.retain(is_open);
        disputes.sort_by(|a, b| b.spread.total_cmp(&a.spread));
        let disagreement =
            mean(disputes.iter().map(|it| (it.spread / scale.span()).powi(2))).max(0.0);

        let totals = ratings.sum_axis(Axis(0));
        for (member, own) in members.iter_mut().zip(ratings.rows()) {
            member.agreement = standardised(own)
                .zip(standardised((&totals - &own).view()))
                .map(|(a, b)| a.dot(&b));
            member.leniency = mean(&own - &totals / rows.len() as f64);
        }
        let own = Vec::from_iter(members.iter().map(|member| &*member.knowledge));
        let cases = Vec::from_iter(disputes.iter().map(|it| it.case.clone()));
        let consensus = consensus.of_panel(&own, &cases, disagreement).into();
        let agreement = mean_correlation(&ratings);
        Ok(Self { members, left_out, vetoed, agreement, disputes, consensus })
    }
}

/// Cases, each with the number of experts who rated it.
fn most_rated(experts: &[&(String, Record)]) -> Vec<(Case, usize)> {
    // For each case: its raters, the last of them, and how early anyone rated it.
    let mut tallies: HashMap<&Case, (usize, Option<usize>, usize)> = HashMap::new();
    for (expert, (_, record)) in experts.iter().enumerate() {
        for (place, rating) in record.ratings().iter().enumerate() {
            let (raters, last, earliest) = tallies.entry(&rating.case).or_insert((0, None, place));
            *raters += usize::from(last.replace(expert) != Some(expert));
            *earliest = place.min(*earliest);
        }
    }
    let mut cases: Vec<_> = tallies.into_iter().collect();
    // Scrambled, so that the first rows of a sorted sheet do not stand for all of it.
    let scramble = |place: usize| (place as u32).reverse_bits();
    cases.sort_by_key(|&(case, (raters, _, earliest))| {
        (std::cmp::Reverse(raters), scramble(earliest), case)
    });
    cases.into_iter().take(MAX_CASES).map(|(case, (raters, ..))| (case.clone(), raters)).collect()
}

/// An expert, and their rating of each case.
fn hear(
    domain: &Domain,
    name: &str,
    record: &Record,
    params: Params,
    cases: &[(Case, usize)],
) -> Result<(Member, Vec<f64>), Error> {
    let judgments: Vec<Judgment> =
        record.ratings().iter().map(|it| Judgment::of(it, domain)).collect();
    let weights = Vec::from_iter(judgments.iter().map(Judgment::weight));
    let knowledge = KnowledgeBase::fit(domain, name, judgments, params, None)?;
    // A likely slip is no opinion, so the knowledge base speaks in its place.
    let (slips, mut given) = (knowledge.likely_slips(), HashMap::<&Case, (f64, f64)>::new());
    for (at, rating) in record.ratings().iter().enumerate().filter(|it| !slips.contains(&it.0)) {
        let (sum, weight) = given.entry(&rating.case).or_default();
        (*sum, *weight) = (*sum + weights[at] * rating.value, *weight + weights[at]);
    }
    let cases: Vec<Case> = cases.iter().map(|(case, _)| case.clone()).collect();
    let rating = |(case, predicted): (&Case, f64)| {
        given.get(case).map_or(predicted, |(sum, weight)| sum / weight)
    };
    let ratings = cases.iter().zip(knowledge.ratings(&cases)).map(rating).collect();
    let (name, values, orders) = (name.into(), knowledge.values(), knowledge.orders());
    Ok((
        Member {
            name,
            slips: slips.into_iter().map(|at| record.ratings()[at].number).collect(),
            knowledge: knowledge.into(),
            ratings: record.ratings().len(),
            values,
            orders,
            agreement: None,
            leniency: 0.0,
        },
        ratings,
    ))
}

/// The values with a mean of 0 and a length of 1, so that the product of two is their correlation.
fn standardised(values: ArrayView1<f64>) -> Option<Array1<f64>> {
    let centred = &values - values.mean()?;
    let length = centred.dot(&centred).sqrt();
    (length > 1e-9 * values.dot(&values).sqrt()).then(|| centred / length)
}

/// The mean over all pairs of rows, from one sum: |Σz|² is the sum of every pair's correlation.
fn mean_correlation(ratings: &Array2<f64>) -> Option<f64> {
    let rows: Vec<Array1<f64>> = ratings.rows().into_iter().filter_map(standardised).collect();
    let (sum, count) = (rows.iter().cloned().reduce(|a, b| a + b)?, rows.len() as f64);
    (rows.len() > 1).then(|| (sum.dot(&sum) - count) / (count * (count - 1.0)))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn agreement_is_the_mean_of_the_pairs_and_ignores_one_who_rates_all_alike() {
        // The pairs correlate by 1, 0.5 and 0.5.
        let ratings = array![[1.0, 2.0, 3.0], [10.0, 20.0, 30.0], [1.0, 3.0, 2.0], [5.0, 5.0, 5.0]];
        assert!((mean_correlation(&ratings).unwrap() - 2.0 / 3.0).abs() < 1e-12);
    }
}
