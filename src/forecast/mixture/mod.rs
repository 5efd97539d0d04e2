//! The default method: a mixture of experts, pretrained on synthetic series.
//!
//! Effects are taken out of a series. Simple forecasts, the recalls, are made from what is left and
//! back-tested. The gate turns their records into activations, and the forecast is their
//! activation-weighted mean, with the effects put back. A mean of recalled values cannot explode.

mod adaptation;
mod backtest;
mod band;
mod design;
mod example;
mod excursion;
mod features;
mod gate;
mod nodes;
mod outliers;
mod recall;
mod run;
mod synthetic;
mod training;
mod words;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use gate::Gate;
use run::{Prepared, Run};
pub use training::pretrain;
use words::Words;

use super::effects::{self, Contrast, Effects};
use super::firing::Trace;
use super::prediction::Prediction;
use super::problem::Problem;
use crate::Method;
use crate::math::mean;

/// The weights that [`pretrain`] made.
static PRETRAINED: LazyLock<Arc<Gate>> =
    LazyLock::new(|| Arc::new(Gate::from_bytes(include_bytes!("../../../assets/gate.bin"))));

/// The default method, fitted to a problem.
#[derive(Clone, Debug)]
pub struct Mixture {
    effects: Arc<[Effects]>,
    gate: Arc<Gate>,
}

/// What moving one known input, or an event's falling, does to a series.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub cause: String,
    /// The values that an input moves from and to. An event has none.
    pub values: Option<(f64, f64)>,
    /// What that adds to a step at the series' recent level, in its units.
    pub amount: f64,
    /// The same as a share of that level, unless the series has negative values.
    pub share: Option<f64>,
}

impl Mixture {
    pub fn fit(problem: &Problem) -> Self {
        let effects: Arc<[Effects]> =
            effects::fit(problem.count(), |series| design::of(problem, series)).into();
        let recalls =
            |series: usize| Prepared::new(problem, series, &effects[series]).map(|it| it.recalls);
        let lengths = (0..problem.count()).map(|it| problem.history(it).values.len() as f64);
        let (horizon, seed) = (problem.usual_horizon(), problem.params().seed);
        let adapted = (mean(lengths) <= adaptation::LONGEST as f64)
            .then(|| adaptation::adapt(&PRETRAINED, problem.count(), horizon, seed, recalls))
            .flatten();
        Self { effects, gate: adapted.map_or_else(|| PRETRAINED.clone(), Arc::new) }
    }

    pub fn forecast(&self, problem: &Problem, series: usize) -> Vec<Prediction> {
        let Some(prepared) = Prepared::new(problem, series, &self.effects[series]) else {
            return Vec::new();
        };
        let mut run = Run::new(&prepared, &self.gate, problem.history(series).values.len());
        problem
            .targets(series)
            .map(|step| run.predict(step, self.effects[series].change(step)))
            .collect()
    }

    pub fn trace(&self, problem: &Problem, series: usize, ahead: Range<usize>) -> Trace {
        let (effects, history) = (&self.effects[series], problem.history(series));
        let Some(prepared) = Prepared::new(problem, series, effects) else {
            return Trace::default();
        };
        let mut run = Run::new(&prepared, &self.gate, history.values.len());
        let words = Words::new(problem, series);
        let targets = problem.targets(series).take(ahead.end).skip(ahead.start);
        Trace {
            method: Method::Default,
            values: Vec::new(),
            history: Vec::new(),
            names: nodes::Node::ALL.map(|node| words.node(node)).into(),
            first: ahead.start,
            firings: targets.map(|step| run.explain(step, effects, &words)).collect(),
        }
    }

    /// A series' history as it would have been with no effects.
    pub fn without_effects(&self, problem: &Problem, series: usize) -> Vec<f64> {
        self.effects[series].remove(problem.history(series).values)
    }

    pub fn effects(&self, problem: &Problem, series: usize) -> Vec<Effect> {
        let (effects, history) = (&self.effects[series], problem.history(series));
        let words = Words::new(problem, series);
        let plain = self.without_effects(problem, series);
        let level = mean(
            plain.into_iter().rev().filter(|it| it.is_finite()).take(4 * history.period.max(3)),
        );
        let effect = |&Contrast { cause, from, to, effect }: &Contrast| {
            let (factor, shift) = effects.change_by(effect);
            let is_input = matches!(cause, effects::Cause::Input(_));
            Effect {
                cause: words.cause(cause),
                values: is_input.then_some((from, to)),
                amount: level * (factor - 1.0) + shift,
                share: (shift == 0.0).then_some(factor - 1.0),
            }
        };
        effects.contrasts.iter().map(effect).collect()
    }

    /// From each of so many earlier origins, the error at each step of the horizon, in standard
    /// deviations. It is NaN where the step has no value. All series use the same lags.
    pub fn earlier_errors(
        &self,
        problem: &Problem,
        series: usize,
        origins: usize,
    ) -> Vec<Vec<f32>> {
        let (effects, values) = (&self.effects[series], problem.history(series).values);
        let Some(prepared) = Prepared::new(problem, series, effects) else { return Vec::new() };
        let longest = (0..problem.count())
            .step_by(problem.count().div_ceil(64))
            .map(|it| problem.history(it).values.len());
        let longest = longest.max().unwrap_or(0);
        let reach = problem.usual_horizon().min(longest / 3).max(1);
        let stride = ((longest * 2 / 3).saturating_sub(reach) / origins)
            .clamp(1, reach.max(prepared.recalls.cycles.window()))
            | 1;
        let errors = |origin: usize| {
            let lag = reach + origin * stride;
            let end =
                values.len().checked_sub(lag).filter(|&end| prepared.has_record_before(end))?;
            let mut run = Run::new(&prepared, &self.gate, end);
            let error = |step: usize| match values.get(step - lag) {
                Some(actual) if actual.is_finite() => {
                    let prediction = run.predict(step - lag, effects.change(step - lag));
                    ((actual - prediction.mean) / prediction.deviation()) as f32
                }
                _ => f32::NAN,
            };
            Some(problem.targets(series).map(error).collect())
        };
        (0..origins).map_while(errors).collect()
    }
}
