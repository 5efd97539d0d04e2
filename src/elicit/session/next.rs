//! Which case comes next: the plan's, then checks, with a few repeats among them.

use std::collections::HashMap;

use ndarray::{Axis, concatenate};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::{Question, Session};
use crate::Method;
use crate::elicit::knowledge::{is_vetoed, learn_vetoes};
use crate::elicit::monotone::acquire;
use crate::elicit::{Case, KnowledgeBase, Origin, Random, Rating};

/// A check is chosen among this many cases. Half as many cost a tenth of a point on a rule base.
const CANDIDATES: usize = 1000;
/// Where repeats are wanted, one question in this many is one.
const REPEAT_EVERY: usize = 4;

impl Session {
    /// The case to ask now, unless that takes a [`refit`](Self::refit) first.
    pub fn question(&self) -> Option<Question> {
        let planned =
            self.planned().next().map(|case| Question { case: case.clone(), origin: Origin::Plan });
        planned.or_else(|| Some(self.current()?.check.clone()))
    }

    /// The case to ask now. It learns first, if it must.
    pub fn next_question(&mut self) -> Question {
        loop {
            match self.question() {
                Some(question) if self.is_up_to_date() || !self.is_predicting() => return question,
                _ => self.adopt(self.refit()),
            }
        }
    }

    /// Whether every case that can occur has been rated or skipped.
    pub fn is_exhausted(&self) -> bool {
        let seen = self.seen();
        self.open.size() <= CANDIDATES as f64
            && self.open.every_case().all(|case| seen.contains_key(&case))
    }

    /// The plan's cases that are still to be asked. Ratings from a sheet count towards the plan,
    /// whichever cases they are of. The default method leaves out those that a learned veto decides,
    /// for as long as no rating refutes it.
    pub fn planned(&self) -> impl Iterator<Item = &Case> {
        let counts =
            |it: &&Rating| it.origin != Origin::Overrule && !self.domain.is_vetoed(&it.case);
        let given = self.ratings().iter().filter(counts);
        let left = self.plan.cases().len().saturating_sub(given.count());
        let mut seen = if left > 0 { self.seen() } else { HashMap::new() };
        let is_new = move |case: &&Case| match seen.get_mut(*case) {
            Some(times @ 1..) => {
                *times -= 1;
                false
            }
            _ => true,
        };
        let is_learning = left > 0 && self.params.method == Method::Default;
        let vetoes =
            if is_learning { learn_vetoes(&self.domain, &self.judgments()) } else { Vec::new() };
        self.plan.cases().iter().filter(is_new).take(left).filter(move |it| !is_vetoed(&vetoes, it))
    }

    /// The check that would come after the plan. The paper's is a random one.
    pub(super) fn choose(&self, knowledge: Option<&KnowledgeBase>) -> Question {
        let random =
            &mut Random::seed_from_u64(self.params.seed ^ (self.ratings().len() as u64) << 32);
        if let Some(case) = self.repeat(random) {
            return Question { case: case.clone(), origin: Origin::Repeat };
        }
        let knowledge = knowledge.filter(|_| self.planned().next().is_none());
        let case = self.most_informative(knowledge, 1, random).swap_remove(0);
        let is_rated = self.ratings().iter().any(|rating| rating.case == case);
        Question { case, origin: if is_rated { Origin::Repeat } else { Origin::Check } }
    }

    /// The cases for an expert who rates several before any comes back: the rest of the plan, or
    /// else so many new ones that would together teach `knowledge` most.
    pub fn next_round(&self, knowledge: Option<&KnowledgeBase>, count: usize) -> Vec<Question> {
        let asked = |origin| move |case| Question { case, origin };
        let planned: Vec<Question> = self.planned().cloned().map(asked(Origin::Plan)).collect();
        if !planned.is_empty() || self.is_exhausted() {
            return planned;
        }
        let random =
            &mut Random::seed_from_u64(self.params.seed ^ (self.ratings().len() as u64) << 32);
        self.most_informative(knowledge, count, random)
            .into_iter()
            .map(asked(Origin::Check))
            .collect()
    }

    /// At least one of the cases that were seen least. Without a posterior they are random ones.
    fn most_informative(
        &self,
        knowledge: Option<&KnowledgeBase>,
        count: usize,
        random: &mut Random,
    ) -> Vec<Case> {
        let (mut candidates, seen) = (self.open.sample(CANDIDATES, random), self.seen());
        let times = |case: &Case| seen.get(case).copied().unwrap_or_default();
        let fewest = candidates.iter().map(times).min().unwrap_or_default();
        candidates.retain(|case| times(case) == fewest);
        let Some((knowledge, net)) = knowledge.and_then(|it| Some((it, it.monotone()?))) else {
            candidates.truncate(count);
            return candidates;
        };
        // A veto that was only inferred is put to its hardest test: the best case, but for that level.
        let test = |&(criterion, level): &(usize, usize)| {
            let [_, mut case] = self.open.anchors();
            case[criterion] = level;
            (self.open.allows(&case) && times(&case) == 0).then_some(case)
        };
        let mut cases: Vec<Case> =
            knowledge.learned_vetoes().iter().filter_map(test).take(count).collect();
        candidates.retain(|case| !cases.contains(case));
        let mut draws = knowledge.draws(&candidates);
        if let Some(rival) = &net.rival {
            draws = concatenate![Axis(1), draws, rival.scores(&candidates)];
        }
        let chosen = acquire(draws, net.noise, count - cases.len());
        cases.extend(chosen.into_iter().map(|at| candidates[at].clone()));
        cases
    }

    /// A case from the earlier half of the session, which the expert is least likely to recall.
    fn repeat(&self, random: &mut Random) -> Option<&Case> {
        let ratings = self.ratings();
        let done = ratings.iter().filter(|rating| rating.origin == Origin::Repeat).count();
        if done >= self.params.protocol.repeats || !(ratings.len() + 1).is_multiple_of(REPEAT_EVERY)
        {
            return None;
        }
        let seen = self.seen();
        let early: Vec<&Rating> =
            ratings[..ratings.len() / 2].iter().filter(|it| seen[&it.case] == 1).collect();
        early.choose(random).map(|rating| &rating.case)
    }

    /// How often each case was rated. A skipped one counts as seen without end.
    fn seen(&self) -> HashMap<&Case, usize> {
        let mut seen = HashMap::new();
        self.ratings().iter().for_each(|rating| *seen.entry(&rating.case).or_default() += 1);
        seen.extend(self.record.skipped().map(|case| (case, usize::MAX)));
        seen
    }
}
