//! The engine against a plain scalar network, and against finite differences.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::*;
use crate::math::{adam::Moments, lanes::Lanes};

/// Shapes that use every tile size, padding, and no hidden layer.
const SHAPES: [(usize, usize, usize); 6] =
    [(5, 5, 1), (17, 9, 3), (6, 0, 2), (4, 39, 2), (9, 70, 7), (3, 0, 19)];

/// The paper's network, written as the paper writes it.
#[derive(Clone)]
struct Reference {
    layers: Vec<Array2<f64>>,
    changes: Vec<Array2<f64>>,
}

impl Reference {
    fn new(weights: &Weights) -> Self {
        let layers = [weights.hidden(), weights.output()].into_iter().filter(|l| !l.is_empty());
        let layers: Vec<_> = layers.map(|layer| layer.mapv(f64::from)).collect();
        Self { changes: layers.iter().map(|layer| layer * 0.0).collect(), layers }
    }

    /// Each layer's activations from the inputs up, each ending in the bias unit's 1.
    fn activations(&self, input: ArrayView1<f64>) -> Vec<Array1<f64>> {
        let mut all = vec![input.iter().copied().chain([1.0]).collect::<Array1<f64>>()];
        for layer in &self.layers {
            let totals = all[all.len() - 1].dot(layer);
            all.push(totals.iter().map(|x| 1.0 / (1.0 + (-x).exp())).chain([1.0]).collect());
        }
        all
    }

    fn outputs(&self, input: ArrayView1<f64>) -> Array1<f64> {
        without_bias(&self.activations(input).pop().unwrap())
    }

    fn learn(&mut self, input: ArrayView1<f64>, targets: ArrayView1<f64>, sgd: Sgd) {
        let activations = self.activations(input);
        let mut above = &targets - &self.outputs(input);
        for at in (0..self.layers.len()).rev() {
            let error = above * without_bias(&activations[at + 1]).mapv(|y| y * (1.0 - y));
            above = without_bias(&self.layers[at].dot(&error));
            let descent =
                &activations[at].view().insert_axis(Axis(1)) * &error.insert_axis(Axis(0));
            self.changes[at] = descent * sgd.rate + &self.changes[at] * sgd.momentum;
            self.layers[at] += &self.changes[at];
        }
    }

    fn distance(&self, weights: &Weights) -> f64 {
        let pairs = self.layers.iter().flatten().zip(weights.iter());
        pairs.map(|(a, b)| (a - f64::from(b)).abs()).max_by(f64::total_cmp).unwrap()
    }
}

fn without_bias(layer: &Array1<f64>) -> Array1<f64> {
    layer.iter().copied().take(layer.len() - 1).collect()
}

/// Rows in which half of the values are zero.
fn sparse(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0_f64).max(0.0))
}

#[test]
fn outputs_agree_with_the_reference() {
    for (inputs, hidden, outputs) in SHAPES {
        let (weights, x) =
            (Weights::random(inputs, hidden, outputs, 1), sparse(20, inputs, 2) * 9.0);
        for (input, got) in
            x.rows().into_iter().zip(Frozen::logistic(&weights).predict(x.view()).rows())
        {
            let expected = Reference::new(&weights).outputs(input);
            assert!((expected - got).iter().all(|gap| gap.abs() < 1e-5));
        }
    }
}

#[test]
fn learning_agrees_with_the_reference_alone_in_company_and_across_a_change_of_pace() {
    let sgd = |net: usize, epoch: usize| Sgd {
        rate: 0.05 + 0.005 * (net + 3 * epoch) as f64,
        momentum: if net == 1 { 0.0 } else { [0.9, 0.5, 0.01][(net + epoch) % 3] },
    };
    for (inputs, hidden, outputs) in SHAPES {
        let (x, y) = (sparse(70, inputs, 3), sparse(70, outputs, 4));
        // Seventeen make one full pack and one network alone.
        let nets: Vec<_> = (0..17).map(|n| Weights::random(inputs, hidden, outputs, n)).collect();
        let mut references: Vec<_> = nets.iter().map(Reference::new).collect();
        let mut engine = Backprop::new(&nets, Sgd::PAPER);
        for epoch in 0..2 {
            for (net, reference) in references.iter_mut().enumerate() {
                engine.set_sgd(net, sgd(net, epoch));
                (0..70).for_each(|row| reference.learn(x.row(row), y.row(row), sgd(net, epoch)));
            }
            engine.step(&Examples::new(x.view(), y.view()));
        }
        for (net, reference) in references.iter().enumerate() {
            assert!(reference.distance(&nets[net]) > 0.01, "the weights have moved");
            assert!(reference.distance(&engine.weights(net)) < 2e-4, "{hidden} hidden, net {net}");
        }
    }
}

#[test]
fn one_update_is_the_gradient_by_finite_differences() {
    for (inputs, hidden, outputs) in SHAPES {
        let (x, y) = (sparse(1, inputs, 5), sparse(1, outputs, 6));
        let start = Weights::random(inputs, hidden, outputs, 7);
        let mut engine =
            Backprop::new(std::slice::from_ref(&start), Sgd { rate: 1.0, momentum: 0.0 });
        engine.step(&Examples::new(x.view(), y.view()));
        let loss = |index: usize, nudge: f64| {
            let mut net = Reference::new(&start);
            *net.layers.iter_mut().flatten().nth(index).unwrap() += nudge;
            (net.outputs(x.row(0)) - y.row(0)).pow2().sum() / 2.0
        };
        for (index, (before, after)) in start.iter().zip(engine.weights(0).iter()).enumerate() {
            let slope = (loss(index, 1e-5) - loss(index, -1e-5)) / 2e-5;
            assert!((f64::from(before - after) - slope).abs() < 1e-5);
        }
    }
}

/// A network on a number with four knots and a category with three levels, with an output of each
/// kind, its examples, and its loss.
fn rectified(hidden: usize) -> (Adam, Examples, impl Fn(&Adam) -> f64) {
    let knot = |(score, height)| Knot { score, height };
    let knots = [(-1.0, 0.0), (0.0, 0.6), (0.5, 1.0), (2.0, 0.6)].map(knot).into();
    let blocks = [
        Block::new(0, 0, &[100.0, 400.0, 300.0, 200.0], knots),
        Block::new(1, 4, &[500.0, 300.0, 200.0], Vec::new()),
    ];
    let units = Activations::Relu(vec![Head::Linear, Head::Logistic, Head::Softmax(2)]);
    let targets = |(row, output): (usize, usize)| {
        [0.3 * row as f64, f64::from(row < 5), f64::from(row % 2 == 0), f64::from(row % 2 == 1)]
            [output]
    };
    let y = Array2::from_shape_fn((12, 4), targets);
    let examples = Examples::new(sparse(12, 7, 1).view(), y.view());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut net = Adam::new((7, hidden), units.clone(), &[0.0; 4], blocks.into(), &mut random);
    net.learn(&examples, &[0, 1, 2, 3], AdamParams { rate: 0.1, decay: 0.0, batch: 2 });
    let patterns = examples.patterns.clone();
    let loss = move |net: &Adam| {
        let got = Frozen::new(&net.weights(), units.clone()).outputs(&patterns).mapv(f64::from);
        let loss = |(got, y): (ArrayView1<f64>, ArrayView1<f64>)| {
            let likelihood = (1.0 - y[1] - got[1]).abs() * (y[2] * got[2] + y[3] * got[3]);
            (got[0] - y[0]).powi(2) / 2.0 - likelihood.ln()
        };
        got.rows().into_iter().zip(y.rows()).map(loss).sum()
    };
    (net, examples, loss)
}

#[test]
fn a_gates_slope_is_the_gradient_by_finite_differences() {
    for hidden in [0, 20] {
        let (mut net, examples, loss) = rectified(hidden);
        let slopes = net.gate_gradients(&examples, &Vec::from_iter(0..12));
        for (block, slope) in slopes.into_iter().enumerate() {
            let [below, above] = [0.995, 1.005].map(|gate| {
                net.set_gates(&[0, 1].map(|at| if at == block { gate } else { 1.0 }));
                loss(&net)
            });
            let expected = (below - above) / 0.01;
            assert!(expected.abs() > 0.05 && (f64::from(slope) / expected - 1.0).abs() < 0.03);
        }
    }
}

#[test]
fn thinned_patterns_teach_the_same_with_fewer_active_units() {
    let (net, examples, _) = rectified(20);
    // Units 1 and 4 are on in most rows, partly on in some, and off in the others.
    let x = Array2::from_shape_fn((12, 7), |(row, unit)| match (unit, row % 6) {
        (1 | 4, 0..=3) | (6, 4) => 1.0,
        (1 | 2, 5) => 0.5,
        _ => 0.0,
    });
    let whole = Examples::of(Patterns::dense(x.view()), examples.targets);
    assert!(whole.thinned().patterns.get(0).is_empty());
    let [plain, thinned] = [whole.clone(), whole.thinned()].map(|examples| {
        let mut net = net.clone();
        net.learn(
            &examples,
            &Vec::from_iter(0..12),
            AdamParams { rate: 0.1, decay: 0.1, batch: 5 },
        );
        net.weights()
    });
    assert!(Reference::new(&plain).distance(&net.weights()) > 0.1, "the weights have moved");
    assert!(Reference::new(&plain).distance(&thinned) < 1e-3);
}

#[test]
fn pulling_gradients_back_is_the_transpose_of_expanding_weights() {
    let knots = [(-1.0, 0.0), (0.3, 0.6), (2.0, 1.0)].map(|(score, height)| Knot { score, height });
    let (weights, gradients) = ([0.7, -0.2, 0.4], [0.5, 0.9, -1.3]);
    for knots in [knots.into(), Vec::new()] {
        let block = Block::new(0, 0, &[2.0, 5.0, 3.0], knots);
        let lanes = |value| Lanes([value; LANES]);
        let (mut cells, mut learned) = ([pack::Pair::default(); 3], 0.0);
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            let mut moments = weights.map(lanes).map(Moments::new);
            block.expand::<_, 1>(simd, (&moments, &mut cells), (0, 1), 1.0);
            (0..3).for_each(|at| cells[at].changes = lanes(gradients[at]));
            block.pull_back::<_, 1>(simd, (&mut moments, &cells), (0, 1), |own, gradient, _| {
                learned += own.weights.0[0] * gradient[0];
            });
        });
        let sparse: f32 = (0..3).map(|at| cells[at].weights.0[0] * gradients[at]).sum();
        assert!(sparse.abs() > 0.1 && (sparse - learned).abs() < 1e-6);
    }
}

#[test]
fn weights_whose_layers_do_not_fit_are_refused() {
    let good = Weights::random(3, 2, 1, 0);
    let json = serde_json::to_string(&good).unwrap();
    assert_eq!(serde_json::from_str::<Weights>(&json).unwrap(), good);
    assert!(serde_json::from_str::<Weights>(&json.replace("[4,2]", "[2,4]")).is_err());
}
