//! What a reader must be told before trusting some scores.

use super::confidence::Metric;
use super::interval::COVERAGE;
use super::problem::{Problem, Task, listed};
use super::verify::{OutputScores, Verification};
use crate::Finding;
use crate::wording;

/// With fewer scored rows than this, any score is a rough guess.
const FEW_ROWS: usize = 50;
/// So is a skill whose interval is wider than this.
const WIDE: f64 = 0.4;
/// Intervals may hold this much less than they should without remark.
const COVERAGE_SLACK: f64 = 0.02;

impl Verification {
    /// Reasons to doubt the scores or the model: too few rows, no skill, or intervals that miss.
    pub fn cautions(&self, problem: &Problem) -> Vec<Finding> {
        if problem.strategy.is_whole {
            // A truth table is no sample, so no chance enters its scores.
            return Vec::new();
        }
        let mut cautions = Vec::new();
        if self.rows < FEW_ROWS {
            cautions.push(format!(
                "Only {} could be scored: too few to trust the scores.",
                wording::count(self.rows, "row")
            ));
        }
        for target in &self.targets {
            let (name, outputs) = (&target.name, &self.outputs[target.outputs.clone()]);
            let rare =
                |output: &OutputScores| Some((output.name.clone(), output.detection()?.caution()?));
            let rare: Vec<(String, String)> = outputs.iter().filter_map(rare).collect();
            if target.task == Task::Event
                && let [(name, few)] = &rare[..]
            {
                let is_defined = outputs[0].detection().is_some_and(|it| it.roc.area().is_some());
                let verdict =
                    if is_defined { "its scores are mostly chance" } else { "its a' is undefined" };
                cautions.push(format!(
                    "{name} has {few} in {}, so {verdict}.",
                    wording::count(self.rows, "row")
                ));
                continue;
            }
            if !rare.is_empty() {
                let rare: Vec<String> =
                    rare.iter().map(|(name, few)| format!("{name} ({few})")).collect();
                cautions.push(format!("Too few rows to trust the scores of {}.", listed(&rare)));
            }
            let Some(&(low, high)) = target.intervals.get(&Metric::Skill) else { continue };
            let [own, from, to] =
                [target.skill.network, low, high].map(|it| (100.0 * it).round() / 100.0 + 0.0);
            let skill =
                format!("its skill is {own:.2}, with a 95% interval of {from:.2} to {to:.2}");
            if low <= target.skill.base {
                let clearly = if target.skill.network > target.skill.base + 0.01 {
                    "not clearly"
                } else {
                    "no"
                };
                let ranks =
                    outputs[0].detection().and_then(|it| it.interval).is_some_and(|it| it.0 > 0.5);
                let ranks = if ranks && target.task == Task::Event {
                    " It does rank the rows better than chance."
                } else {
                    ""
                };
                cautions.push(format!("The model of \"{name}\" is {clearly} better than the base rate: {skill}.{ranks}"));
            } else if high - low > WIDE && self.rows >= FEW_ROWS {
                cautions.push(format!("Too few rows to trust the score of \"{name}\": {skill}."));
            }
            if outputs[0]
                .intervals
                .get(&Metric::Coverage)
                .is_some_and(|it| it.1 < COVERAGE - COVERAGE_SLACK)
            {
                let held = 100.0 * outputs[0].coverage;
                cautions.push(format!(
                    "The 95% intervals of \"{name}\" hold only {held:.0}% of these outcomes."
                ));
            }
        }
        cautions.into_iter().map(Finding::new).collect()
    }
}
