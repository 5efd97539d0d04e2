//! Forecasting one series: from the gate's outputs to predictions and firings in the series' units.

use super::design;
use super::example::Example;
use super::features::Origin;
use super::gate::{Gate, Pass};
use super::nodes::Node;
use super::outliers::{drop_outages, drop_wild_values};
use super::recall::{self, Recalls};
use super::words::Words;
use crate::forecast::cycles::Cycles;
use crate::forecast::effects::{Effects, closed_steps};
use crate::forecast::firing::{Activity, Firing, Part};
use crate::forecast::prediction::{LEVELS, MEDIAN, Prediction};
use crate::forecast::problem::Problem;
use crate::math::mean;

/// Recalls look back over at least this many steps, and this many long cycles. Older values would
/// take time and memory, and have next to no weight.
const MEMORY: (usize, usize) = (4000, 12);
/// A series is intermittent if this share of its latest open steps are zero.
const INTERMITTENT: f64 = 1.0 / 3.0;
/// The scale of the log-logistic prior on the ratio of one value to the last. Four in five such
/// ratios lie within a factor of 1.55.
const PRIOR_SPREAD: f64 = 0.2;

/// A series with its effects taken out and its recalls made.
pub struct Prepared {
    pub recalls: Recalls,
    /// The step of the series that the recalls begin at.
    first: usize,
    bounds: (f64, f64),
    /// The least and the greatest value of the history, effects included.
    range: (f64, f64),
    /// The chance that a step is zero by accident.
    outage: f64,
    is_intermittent: bool,
}

impl Prepared {
    /// There is none for a series without a value.
    pub fn new(problem: &Problem, series: usize, effects: &Effects) -> Option<Self> {
        let history = problem.history(series);
        let cycles = design::cycles(history);
        let plain =
            Some(effects.remove(history.values)).filter(|it| it.iter().any(|it| it.is_finite()));
        let plain = plain.as_deref().unwrap_or(history.values);
        let kept = MEMORY.0.max(MEMORY.1 * cycles.long).max(4 * problem.horizon());
        let first = (plain.iter().rposition(|value| value.is_finite())? + 1).saturating_sub(kept);
        let cycles = Cycles { start_in_week: cycles.start_in_week + first, ..cycles };
        let open = plain[first..]
            .iter()
            .zip(closed_steps(&plain[first..], cycles))
            .filter(|it| it.0.is_finite() && !it.1);
        let zeros = mean(open.rev().take(8 * cycles.window()).map(|it| f64::from(*it.0 == 0.0)));
        let (mut kept, mut outage) = (plain[first..].to_vec(), 0.0);
        if zeros < INTERMITTENT {
            drop_wild_values(&mut kept, cycles.short);
            outage = drop_outages(&mut kept, cycles);
        }
        let recalls = Recalls::new(&kept, cycles);
        Some(Self {
            recalls,
            first,
            bounds: problem.bounds(series),
            range: history.observed().fold((f64::MAX, f64::MIN), |(a, b), y| (a.min(y), b.max(y))),
            outage,
            is_intermittent: zeros >= INTERMITTENT,
        })
    }

    /// Whether there are enough values before a step to have a few back-tests.
    pub fn has_record_before(&self, end: usize) -> bool {
        self.recalls
            .observed
            .get(self.recalls.cycles.window())
            .is_some_and(|step| self.first + step < end)
    }
}

/// The forecasts from one origin.
pub struct Run<'a> {
    series: &'a Prepared,
    gate: &'a Gate,
    origin: Origin<'a>,
    example: Example,
    pass: Pass,
}

impl<'a> Run<'a> {
    /// A run from the values before step `end`.
    pub fn new(series: &'a Prepared, gate: &'a Gate, end: usize) -> Self {
        let origin = Origin::new(&series.recalls, end - series.first);
        Self { series, gate, origin, example: Example::default(), pass: Pass::default() }
    }

    /// The forecast of a step whose effects multiply it by `factor` and add `shift`.
    pub fn predict(&mut self, step: usize, (factor, shift): (f64, f64)) -> Prediction {
        let Self { series, gate, origin, example, pass } = self;
        // Not even effects may carry a forecast far beyond all that was seen.
        let (lead, length) = (step - series.first - origin.step(), series.recalls.values.len());
        let reach = f64::from(recall::reach(lead, length)) * (series.range.1 - series.range.0);
        let [low, high] = [series.range.0 - reach, series.range.1 + reach]
            .map(|limit| limit.clamp(series.bounds.0, series.bounds.1));
        let scale = series.recalls.scale;
        origin.describe(step - series.first, example);
        gate.forward(example, pass);
        pass.prune();
        if factor > 0.0 {
            // Each recall is held to the bounds, so that the parts still add up to the forecast.
            let [low, high] = [low, high].map(|bound| scale.encode((bound - shift) / factor));
            example.values.iter_mut().for_each(|value| *value = value.max(low).min(high));
        }
        let restore =
            |value: f32| scale.round(scale.decode(value) * factor + shift).max(low).min(high);
        let [median, mean] = pass.centres(example);
        let (least, most) = (example.limits.0.min(median), example.limits.1.max(median));
        let mut quantiles =
            pass.quantiles(example, median).map(|it| restore(it.max(least).min(most)));
        if series.range.0 == series.range.1 {
            let (centre, count) = (quantiles[MEDIAN], series.recalls.observed.len());
            quantiles = LEVELS.map(|level| {
                let change = centre.abs() * prior_change(level, count);
                scale.round(centre + change).clamp(series.bounds.0, series.bounds.1)
            });
        }
        for (quantile, level) in quantiles.iter_mut().zip(LEVELS) {
            if level < series.outage && level < LEVELS[MEDIAN] {
                *quantile = series.bounds.0.max(0.0).min(*quantile);
            }
        }
        let mean = scale
            .round(restore(mean) * (1.0 - series.outage))
            .clamp(series.bounds.0, series.bounds.1);
        let value = if series.is_intermittent { mean } else { quantiles[MEDIAN] };
        Prediction { step, value, mean, quantiles, bounds: series.bounds }
    }

    /// The same forecast, with what it is made of.
    pub fn explain(&mut self, step: usize, effects: &Effects, words: &Words) -> Firing {
        let prediction = self.predict(step, effects.change(step));
        let (activity, mut parts): (Vec<_>, Vec<_>) =
            Node::ALL.into_iter().filter_map(|node| self.node(node, step, words)).unzip();
        parts.sort_by(|a, b| b.share.partial_cmp(&a.share).expect("activations are numbers"));
        let plain = parts.iter().map(|part| part.amount).sum();
        let mut amounts = effects.amounts(step, plain);
        amounts.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        parts.extend(
            amounts
                .into_iter()
                .map(|(cause, amount)| Part::new(words.cause_at(cause, step), amount)),
        );
        let fired = (0..activity.len())
            .max_by(|&a, &b| activity[a].activation.total_cmp(&activity[b].activation));
        Firing {
            prediction,
            fired: fired.unwrap_or(0),
            activity,
            parts,
            inputs: Vec::new(),
            remedy: None,
        }
    }

    /// A node's state after a prediction, and its part of the forecast, if it is active.
    fn node(&self, node: Node, step: usize, words: &Words) -> Option<(Activity, Part)> {
        let Prepared { recalls, first, is_intermittent, .. } = self.series;
        let (origin, shares) =
            (self.origin.step(), &self.pass.activations[usize::from(*is_intermittent)]);
        let (lead, example) = (step - first - origin, &self.example);
        let members = (0..shares.len())
            .filter(|&at| shares[at] > 0.0 && Node::of(example.recalls[at]) == node);
        let base = |at: usize| recall::parts(example.recalls[at]).0;
        let leader = members.clone().max_by(|&a, &b| shares[a].total_cmp(&shares[b]))?;
        let weighted = |of: &dyn Fn(usize) -> f64| {
            members.clone().map(|at| f64::from(shares[at]) * of(at)).sum::<f64>()
        };
        let (share, amount) =
            (weighted(&|_| 1.0), weighted(&|at| recalls.scale.decode(example.values[at])));
        let uncorrected =
            |at: usize| recalls.uncorrected(base(at), origin, lead).unwrap_or(example.values[at]);
        let change = amount / weighted(&|at| recalls.scale.decode(uncorrected(at))) - 1.0;
        let is_ratio =
            change.is_finite() && self.series.bounds.0 >= 0.0 && !base(leader).is_index();
        let sources = recalls.sources(base(leader), origin, lead);
        let part = Part {
            cause: words.recall(node, step, sources.len(), is_ratio.then_some(change)),
            amount,
            share: Some(share),
            sources: sources.into_iter().map(|at| first + at).collect(),
        };
        Some((
            Activity {
                node: node as usize,
                value: amount / share,
                activation: share,
                is_inhibited: false,
            },
            part,
        ))
    }
}

/// A quantile of the relative change after so many equal values, such as a new product's one sale.
/// They give no errors to measure, so the prior speaks, with a chance of 1 / `count` of any change.
fn prior_change(level: f64, count: usize) -> f64 {
    let tail = (level.min(1.0 - level) * count as f64).min(0.5);
    ((1.0 - tail) / tail).powf(PRIOR_SPREAD.copysign(level - 0.5)) - 1.0
}
