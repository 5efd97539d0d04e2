//! One pattern's way through a network, with every number kept.
//!
//! The engine never holds these numbers at one time. They are worked out here in the plain way,
//! from the engine's own weights, and the tests hold that the two agree.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use crate::net::engine::Frozen;
use crate::net::{Backprop, Examples, Run, Weights};

/// The forward and the backward pass of one pattern, and the changes that they make.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The pattern's row of the problem.
    pub row: usize,
    /// What each output unit should give. NaN is not known, and teaches nothing.
    pub targets: Array1<f64>,
    /// The hidden layer, if there is one, and then the output layer.
    pub layers: Vec<Layer>,
    /// The learning rate.
    pub rate: f64,
    /// The momentum.
    pub momentum: f64,
    /// Whether it has no errors or changes: the default method learns from batches, not patterns.
    pub is_forward_only: bool,
}

/// One layer of units, with the weights into them.
#[derive(Clone, Debug)]
pub struct Layer {
    /// The activations of the layer below, and last the bias's 1.
    pub inputs: Array1<f64>,
    /// A row for each of the inputs, and a column for each unit.
    pub weights: Array2<f64>,
    /// Each unit's total input.
    pub totals: Array1<f64>,
    /// Each unit's activation.
    pub activations: Array1<f64>,
    /// An output's target less its activation; for a hidden unit, the weighted deltas above it.
    pub errors: Array1<f64>,
    /// What momentum carries over to each weight from its last change.
    pub carried: Array2<f64>,
}

impl Pass {
    /// The pass that the run's next epoch will make for the pattern at this place among its
    /// training rows. For the default method, it is the forward pass of the first network.
    pub fn of(run: &Run, pattern: usize) -> Option<Self> {
        let (examples, row) = (&run.encoded.examples, *run.split().train.get(pattern)?);
        let mut example = examples.select(pattern..pattern + 1);
        let targets = example.targets.row(0).mapv(f64::from);
        let mut below = Array1::zeros(example.patterns.units());
        example.patterns.get(0).iter().for_each(|it| below[it.unit as usize] = it.value.into());
        let Some(mut net) = run.backprop().cloned() else {
            let (weights, units) =
                (&run.kept().nets[0], run.encoded.encoder.units(&run.problem().schema));
            let net = Frozen::new(weights, units);
            let activations = [net.hidden(&example.patterns), net.outputs(&example.patterns)];
            let activations = activations.iter().filter(|it| !it.is_empty());
            let layer = |(weights, activations): (Array2<f64>, &Array2<f32>)| {
                let layer = Layer::forward(&below, weights.clone(), weights);
                below = activations.row(0).mapv(f64::from);
                Layer { activations: below.clone(), ..layer }
            };
            let layers = matrices(weights).zip(activations).map(layer).collect();
            return Some(Self {
                row,
                targets,
                layers,
                rate: 0.0,
                momentum: 0.0,
                is_forward_only: true,
            });
        };
        let sgd = run.settings().sgd();
        net.set_sgd(0, sgd);
        net.step(&examples.select(0..pattern));

        // With nothing to learn, a weight moves by momentum alone.
        example.targets.fill(f32::NAN);
        let (before, coasted) = (net.weights(0), after(net, &example));
        let mut layers: Vec<Layer> = Vec::new();
        for (weights, coasted) in matrices(&before).zip(matrices(&coasted)) {
            let layer = Layer::forward(&below, weights, coasted);
            below.clone_from(&layer.activations);
            layers.push(layer);
        }
        let mut errors = (&targets - &below).mapv(|it| if it.is_nan() { 0.0 } else { it });
        for layer in layers.iter_mut().rev() {
            layer.errors = errors;
            errors = layer.weights.slice(s![..-1, ..]).dot(&layer.deltas());
        }
        Some(Self {
            row,
            targets,
            layers,
            rate: sgd.rate,
            momentum: sgd.momentum,
            is_forward_only: false,
        })
    }

    /// The two parts of a weight's change, by the paper's equation 2: the step down the error's
    /// gradient, and what momentum carries over.
    pub fn change(&self, layer: usize, from: usize, to: usize) -> [f64; 2] {
        let layer = &self.layers[layer];
        [self.rate * layer.delta(to) * layer.inputs[from], layer.carried[[from, to]]]
    }
}

impl Layer {
    fn forward(below: &Array1<f64>, weights: Array2<f64>, coasted: Array2<f64>) -> Self {
        let inputs = Array1::from_iter(below.iter().copied().chain([1.0]));
        let totals = inputs.dot(&weights);
        let activations = totals.mapv(|total| 1.0 / (1.0 + (-total).exp()));
        let (errors, carried) = (Array1::zeros(totals.len()), coasted - &weights);
        Self { inputs, weights, totals, activations, errors, carried }
    }

    /// The slope of the logistic function at a unit's total input.
    pub fn slope(&self, unit: usize) -> f64 {
        self.activations[unit] * (1.0 - self.activations[unit])
    }

    /// How fast the squared error falls as a unit's total input rises.
    pub fn delta(&self, unit: usize) -> f64 {
        self.errors[unit] * self.slope(unit)
    }

    fn deltas(&self) -> Array1<f64> {
        (0..self.errors.len()).map(|unit| self.delta(unit)).collect()
    }
}

fn after(mut net: Backprop, examples: &Examples) -> Weights {
    net.step(examples);
    net.weights(0)
}

/// The weights into each layer that has any units.
fn matrices(weights: &Weights) -> impl Iterator<Item = Array2<f64>> {
    let has_units = |matrix: &ArrayView2<f32>| matrix.len_of(Axis(1)) > 0;
    [weights.hidden(), weights.output()].into_iter().filter(has_units).map(|it| it.mapv(f64::from))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Method;
    use crate::data::{Example, ReadOptions, Table};
    use crate::net::{Formula, Overrides, Params, Problem};

    #[test]
    fn the_default_methods_activations_follow_from_the_sums_that_are_shown() {
        let table = Table::read(&Example::Circle.source(), &ReadOptions::default()).unwrap();
        let problem = Arc::new(Problem::new(&table, None, &Formula::new(["y"]), 1).unwrap());
        let run = Run::new(problem, Params::new(Method::Default, 1)).unwrap().finish();
        let [hidden, output] = &Pass::of(&run, 3).unwrap().layers[..] else { panic!("two layers") };
        let errors = &hidden.activations - hidden.totals.mapv(|total| total.max(0.0));
        assert!(errors.iter().all(|error| error.abs() < 1e-4));
        assert!((output.activations[0] - 1.0 / (1.0 + (-output.totals[0]).exp())).abs() < 1e-4);
    }

    #[test]
    fn each_change_leads_to_the_weights_that_the_engine_reaches() {
        let table = Table::read(&Example::Xor.source(), &ReadOptions::default()).unwrap();
        let problem = Arc::new(Problem::new(&table, None, &Formula::new(["y"]), 1).unwrap());
        for hidden in [0, 3] {
            let overrides = Overrides { hidden: Some(hidden), ..Overrides::default() };
            let params = Params::new(Method::Paper, 1).with(overrides).unwrap();
            let run = Run::new(problem.clone(), params).unwrap().finish();
            let mut next = run.clone();
            next.step();
            let passes = [(&run, 0), (&run, 1), (&run, 2), (&run, 3), (&next, 0)];
            for [now, then] in passes.map(|(run, at)| Pass::of(run, at).unwrap()).array_windows() {
                for (at, layer) in now.layers.iter().enumerate() {
                    for ((from, to), weight) in layer.weights.indexed_iter() {
                        let [step, carried] = now.change(at, from, to);
                        let reached = then.layers[at].weights[[from, to]];
                        assert!((weight + step + carried - reached).abs() < 1e-5 && carried != 0.0);
                    }
                }
            }
        }
    }
}
