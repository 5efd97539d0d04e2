//! How good a knowledge base is, and whether more ratings would help.

use std::collections::HashMap;

use rand::SeedableRng;

use super::Session;
use crate::elicit::monotone::{centre, squares};
use crate::elicit::{KnowledgeBase, Origin, Random};

/// The expected error is that of this many checks, so that it follows the knowledge base.
const WINDOW: usize = 15;
/// Fewer checks than this say little of the error.
const FEWEST_CHECKS: usize = 5;
/// The number of further ratings whose use is weighed, and of checks before it is.
const STRETCH: usize = 10;
/// They add little if they would take less than this share of the scale off the error.
const LITTLE: f64 = 0.004;
/// Nor is a session settled while its error is this many times what the knowledge base foresees.
const SURPRISE: f64 = 1.75;
/// The posterior variance is averaged over this many cases.
const SAMPLE: usize = 200;

/// An answer, beside a prediction that was made without it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The rating's place in the record.
    pub place: usize,
    /// The prediction.
    pub predicted: f64,
    /// The answer, after any correction: a typo is no error of the knowledge base.
    pub rated: f64,
}

/// Where a session stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accuracy {
    /// The checks that the error is scored on, oldest first.
    pub checks: Vec<Check>,
    /// Whether they come from cross-validation, for want of predictions made before the ratings.
    pub is_cross_validated: bool,
    /// The root mean square of the latest errors: the number of ratings, and its value then.
    pub errors: Vec<(usize, f64)>,
    /// Whether more ratings would add little.
    pub is_settled: bool,
    /// About how many more ratings it will take until then.
    pub remaining: usize,
    /// How many ratings were of a case rated before, and how far they were from it on average.
    pub consistency: Option<(usize, f64)>,
}

impl Accuracy {
    /// How far the expert's next rating is expected to be from its prediction.
    pub fn error(&self) -> Option<f64> {
        self.errors.last().map(|&(_, error)| error)
    }
}

impl Session {
    /// The accuracy for a knowledge base that was made of this record, by either method.
    pub fn accuracy(&self, knowledge: &KnowledgeBase) -> Accuracy {
        let checks = |predict: &dyn Fn(usize) -> Option<f64>| -> Vec<Check> {
            let asked =
                self.ratings().iter().enumerate().filter(|(_, it)| it.origin != Origin::Overrule);
            asked
                .filter_map(|(place, it)| {
                    Some(Check { place, predicted: predict(place)?, rated: it.value })
                })
                .collect()
        };
        let recorded = checks(&|place| {
            let expected =
                self.ratings()[place].expected.filter(|it| it.method == knowledge.params().method);
            Some(expected?.estimate.rating)
        });
        // The paper's method goes through the ratings in order, so its own are made beforehand too.
        let is_cross_validated = knowledge.monotone().is_some() && recorded.len() < FEWEST_CHECKS;
        let is_recorded = knowledge.monotone().is_some() && !is_cross_validated;
        let checks =
            if is_recorded { recorded } else { checks(&|place| knowledge.held_out(place)) };
        let error = |end: usize| {
            let window =
                &checks[if is_cross_validated { 0 } else { end.saturating_sub(WINDOW) }..end];
            let squares = window.iter().map(|check| (check.rated - check.predicted).powi(2));
            (checks[end - 1].place + 1, (squares.sum::<f64>() / window.len() as f64).sqrt())
        };
        let first = if is_cross_validated { checks.len() } else { 0 };
        let errors = (first.max(FEWEST_CHECKS)..=checks.len()).map(error).collect();
        let consistency = self.consistency();
        let mut accuracy =
            Accuracy { checks, is_cross_validated, errors, consistency, ..Accuracy::default() };
        accuracy.remaining =
            if self.is_exhausted() { 0 } else { self.remaining(knowledge, &accuracy) };
        Accuracy { is_settled: accuracy.remaining == 0, ..accuracy }
    }

    /// How many more ratings it takes at least: the rest of the plan, and a stretch of checks.
    pub fn fewest_remaining(&self) -> usize {
        let (planned, given) = (self.planned().count(), self.ratings().len());
        let most = self.open.every_case().take(self.plan.cases().len() + STRETCH).count();
        planned.max(most.saturating_sub(given + self.record.skipped().count()))
    }

    fn remaining(&self, knowledge: &KnowledgeBase, accuracy: &Accuracy) -> usize {
        let (count, span) = (self.ratings().len(), self.domain.scale().span());
        let Some(net) = knowledge.monotone() else {
            // The paper's experts stopped after two sets of five without a counter-example.
            let tolerance = self.params.protocol.tolerance * span;
            let passed = accuracy
                .checks
                .iter()
                .rev()
                .take_while(|it| (it.rated - it.predicted).abs() <= tolerance);
            return self.planned().count() + STRETCH.saturating_sub(passed.count());
        };
        let cases = self.open.sample(SAMPLE, &mut Random::seed_from_u64(0));
        let sd = squares(&centre(knowledge.draws(&cases)).1).mean().unwrap_or_default().sqrt();
        // The posterior standard deviation falls as the root of the number of ratings.
        let sd_after = |more: usize| sd * (count as f64 / (count + more) as f64).sqrt();
        let enough = (0..).find(|&more| sd_after(more) - sd_after(more + STRETCH) < LITTLE);
        let foreseen = sd.hypot(net.noise.sqrt()) * span;
        let is_as_foreseen = accuracy.error().is_some_and(|error| error < SURPRISE * foreseen);
        let to_confirm = if is_as_foreseen { 0 } else { FEWEST_CHECKS };
        enough.unwrap_or_default().max(self.fewest_remaining()).max(to_confirm)
    }

    fn consistency(&self) -> Option<(usize, f64)> {
        let mut firsts = HashMap::new();
        let asked = self.ratings().iter().filter(|rating| rating.origin != Origin::Overrule);
        let gaps: Vec<f64> = asked
            .filter_map(|it| Some((firsts.insert(&it.case, it.value)? - it.value).abs()))
            .collect();
        (!gaps.is_empty()).then(|| (gaps.len(), gaps.iter().sum::<f64>() / gaps.len() as f64))
    }
}
