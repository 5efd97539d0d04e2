//! The search for rules that cover the cases where the answer is yes, and no others.
//!
//! Rules are added one at a time, each the best that hill climbing finds for the cases not yet
//! covered. Then, round after round, each is refitted or replaced in the light of the rest.

use std::collections::HashMap;

use ndarray::{ArrayView1, ArrayView2};

use super::super::Input;
use super::Condition;
use super::bins::{BINS, Bins, Mask, has, total};

/// A rule with more conditions than this is no longer read at a glance.
const CONDITIONS: usize = 4;
/// A condition must earn its place by putting this share of the cases right.
const CONDITION_COST: f64 = 0.0003;
/// A condition is the best of hundreds, so it must beat chance by this much.
const STANDARD_ERRORS: f64 = 2.0;
/// Hill climbing starts once from each of this many inputs.
const STARTS: usize = 8;
/// In a wide table, only this many inputs are searched: those that say most on their own.
const SEARCHED_INPUTS: usize = 24;
/// The cost of a wrong yes in each round, against 1 for a wrong no. A later rule can mend a wrong
/// no but never a wrong yes, so the first rounds are wary. One rash round then lets the rules
/// spread over one another, and the last ones find better borders between them.
const WARINESS: [f64; 5] = [3.0, 1.5, 0.6, 1.0, 1.0];

/// A rule in the making: for some of the inputs, the bins that pass.
type Draft = Vec<(usize, Mask)>;

/// Cases in bins, ready to be searched for any yes-or-no answer.
pub(in super::super) struct Search {
    bins: Vec<Bins>,
    /// Each distinct row of bins, with a bin for each input. A table of categories has few.
    rows: Vec<Box<[u8]>>,
    /// For each case, its place in `rows`.
    places: Vec<usize>,
}

/// The cases that share a row of bins.
struct Group<'a> {
    bins: &'a [u8],
    cases: f64,
    /// The sum of the gains from covering them, and of their squares.
    gain: f64,
    squares: f64,
}

impl Search {
    /// The bins come from `known`, and are filled with `cases`. `is_alone` says that a single rule
    /// will be sought, not a list.
    pub fn new(
        inputs: &[Input],
        known: ArrayView2<f64>,
        cases: ArrayView2<f64>,
        is_alone: bool,
    ) -> Self {
        let bins: Vec<Bins> = inputs
            .iter()
            .enumerate()
            .map(|(index, input)| Bins::new(index, input, known.column(index), is_alone))
            .collect();
        let (mut rows, mut seen) = (Vec::new(), HashMap::new());
        let place = |case: ArrayView1<f64>| {
            let row: Box<[u8]> = bins.iter().zip(case).map(|(bins, &it)| bins.bin(it)).collect();
            *seen.entry(row).or_insert_with_key(|row| {
                rows.push(row.clone());
                rows.len() - 1
            })
        };
        let places = cases.rows().into_iter().map(place).collect();
        Self { bins, rows, places }
    }

    /// At most so many rules, such that a case passes one of them just when its answer is yes.
    pub fn cover(&self, answers: &[bool], most: usize) -> Vec<Vec<Condition>> {
        let mut counts = vec![[0.0; 2]; self.rows.len()];
        for (&place, &answer) in self.places.iter().zip(answers) {
            counts[place][usize::from(answer)] += 1.0;
        }
        let answers = &counts[..];
        let all =
            Climb { search: self, inputs: (0..self.bins.len()).collect(), groups: Vec::new() };
        let mut climb = all.against(&[], answers, 1.0);
        climb.inputs =
            climb.narrowings(&[]).iter().take(SEARCHED_INPUTS).map(|step| step.0).collect();

        let mut drafts: Vec<Draft> = Vec::new();
        for wariness in WARINESS {
            for _ in 0..drafts.len() {
                let draft = drafts.remove(0);
                let climb = climb.against(&drafts, answers, wariness);
                // With no other rules, a fresh search would only find the same one again.
                let rival = (!drafts.is_empty()).then(|| climb.best()).flatten();
                drafts.extend(
                    worthiest(rival.into_iter().chain([climb.polish(draft)])).map(|it| it.0),
                );
            }
            while drafts.len() < most {
                let Some((draft, _)) = climb.against(&drafts, answers, wariness).best() else {
                    break;
                };
                drafts.push(draft);
            }
        }
        let conditions = |mut draft: Draft| {
            draft.sort_unstable();
            draft.iter().map(|&(input, mask)| self.bins[input].condition(mask)).collect()
        };
        drafts.into_iter().map(conditions).collect()
    }
}

/// The inputs on which a row of bins fails a draft.
fn failures(draft: &[(usize, Mask)], bins: &[u8]) -> impl Iterator<Item = usize> {
    draft.iter().filter(|&&(input, mask)| !has(mask, bins[input].into())).map(|&(input, _)| input)
}

fn passes(draft: &[(usize, Mask)], bins: &[u8]) -> bool {
    failures(draft, bins).next().is_none()
}

/// The search for one rule.
struct Climb<'a> {
    search: &'a Search,
    /// The inputs that it may test.
    inputs: Vec<usize>,
    /// The cases that no other rule covers.
    groups: Vec<Group<'a>>,
}

impl Climb<'_> {
    /// The search for a rule to go with these others, given each row's count of no and of yes.
    fn against(&self, others: &[Draft], answers: &[[f64; 2]], wariness: f64) -> Self {
        let rows = self.search.rows.iter().zip(answers);
        let open = rows.filter(|(bins, _)| !others.iter().any(|other| passes(other, bins)));
        let groups = open.map(|(bins, &[no, yes])| Group {
            bins,
            cases: yes + no,
            gain: yes - wariness * no,
            squares: yes + wariness * wariness * no,
        });
        Self { search: self.search, inputs: self.inputs.clone(), groups: groups.collect() }
    }

    /// The best rule from several starts, with its worth, if any is worth having.
    fn best(&self) -> Option<(Draft, f64)> {
        if self.groups.iter().all(|group| group.gain > 0.0) {
            return worthiest([self.polish(Draft::new())].into_iter());
        }
        let starts = self.narrowings(&[]).into_iter().take(STARTS);
        worthiest(starts.map(|start| self.polish(self.grow(vec![start]))))
    }

    /// Narrows a draft towards the cases that gain, whether or not it pays yet.
    fn grow(&self, mut draft: Draft) -> Draft {
        while draft.len() < CONDITIONS {
            let Some(&step) = self.narrowings(&draft).first() else { break };
            draft.push(step);
        }
        draft
    }

    /// For each input not yet tested, the bins where the draft's cases gain more than their mean,
    /// from the input that sets them apart best.
    fn narrowings(&self, draft: &[(usize, Mask)]) -> Vec<(usize, Mask)> {
        let inside: Vec<_> = self.groups.iter().filter(|group| passes(draft, group.bins)).collect();
        let sum = |part: fn(&Group) -> f64| inside.iter().map(|group| part(group)).sum::<f64>();
        let centre = sum(|group| group.gain) / sum(|group| group.cases);
        let mut gains = vec![[0.0; BINS]; self.inputs.len()];
        for group in inside {
            self.tally(&mut gains, group.bins, group.gain - centre * group.cases);
        }

        let untested =
            self.inputs.iter().zip(&gains).filter(|(input, _)| mask_of(draft, **input).is_none());
        let mut steps: Vec<_> =
            untested.map(|(&input, gains)| (input, self.search.bins[input].best(gains))).collect();
        steps.retain(|(_, (_, gain))| *gain > 0.0);
        steps.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        steps.into_iter().map(|(input, (mask, _))| (input, mask)).collect()
    }

    /// The best rule near a draft, with its worth, and without conditions that pay only by luck.
    fn polish(&self, draft: Draft) -> (Draft, f64) {
        let (climbed, _) = self.climb(draft, true);
        let sound = climbed.iter().filter(|&&(input, _)| self.is_sound(&climbed, input));
        self.climb(sound.copied().collect(), false)
    }

    /// Whether the cases that one condition alone keeps out lose more than chance would have it.
    fn is_sound(&self, draft: &Draft, input: usize) -> bool {
        let kept_out = self.groups.iter().filter(|group| failures(draft, group.bins).eq([input]));
        let (sum, squares) =
            kept_out.fold((0.0, 0.0), |(sum, squares), it| (sum + it.gain, squares + it.squares));
        -sum >= STANDARD_ERRORS * f64::sqrt(squares)
    }

    /// Adds, changes or drops one condition at a time, while that pays.
    fn climb(&self, mut draft: Draft, may_add: bool) -> (Draft, f64) {
        // At least half a case, so that a condition that changes nothing is always dropped.
        let cost = (CONDITION_COST * self.search.places.len() as f64).max(0.5);
        loop {
            let (gains, covered) = self.gains_around(&draft);
            let mut best = (1e-9, None);
            for (&input, gains) in self.inputs.iter().zip(&gains) {
                let tested = mask_of(&draft, input);
                let untested = total(gains, Mask::MAX);
                let now = tested.map_or(untested, |mask| total(gains, mask) - cost);
                let (mask, gain) = self.search.bins[input].best(gains);
                let has_room = tested.is_some() || (may_add && draft.len() < CONDITIONS);
                if untested - now > best.0 {
                    best = (untested - now, Some((input, None)));
                }
                if has_room && gain - cost - now > best.0 {
                    best = (gain - cost - now, Some((input, Some(mask))));
                }
            }
            let Some((input, mask)) = best.1 else {
                let worth = covered - cost * (draft.len() + 1) as f64;
                return (draft, worth);
            };
            draft.retain(|&(tested, _)| tested != input);
            draft.extend(mask.map(|mask| (input, mask)));
        }
    }

    /// For each input, the gain in each bin among the rows that pass the draft's other conditions;
    /// and the gain of the rows that pass them all.
    fn gains_around(&self, draft: &Draft) -> (Vec<[f64; BINS]>, f64) {
        let (mut gains, mut covered) = (vec![[0.0; BINS]; self.inputs.len()], 0.0);
        for &Group { bins, gain, .. } in &self.groups {
            let mut failures = failures(draft, bins);
            match (failures.next(), failures.next()) {
                (None, _) => {
                    covered += gain;
                    self.tally(&mut gains, bins, gain);
                }
                (Some(failed), None) => {
                    if let Some(place) = self.inputs.iter().position(|&input| input == failed) {
                        gains[place][usize::from(bins[failed])] += gain;
                    }
                }
                _ => {}
            }
        }
        (gains, covered)
    }

    fn tally(&self, gains: &mut [[f64; BINS]], bins: &[u8], gain: f64) {
        for (gains, &input) in gains.iter_mut().zip(&self.inputs) {
            gains[usize::from(bins[input])] += gain;
        }
    }
}

/// The draft of greatest worth, if any is worth having.
fn worthiest(drafts: impl Iterator<Item = (Draft, f64)>) -> Option<(Draft, f64)> {
    drafts.filter(|(_, worth)| *worth > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn mask_of(draft: &[(usize, Mask)], input: usize) -> Option<Mask> {
    draft.iter().find(|(tested, _)| *tested == input).map(|&(_, mask)| mask)
}
