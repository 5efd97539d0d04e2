//! Ridge, logistic and softmax regression, with the L2 penalty chosen by cross-validation.
//!
//! The solver is preconditioned conjugate gradients (Polak-Ribière), which needs only products with
//! the sparse patterns. The sixteen lanes of a vector hold eight folds at each of two penalties, and
//! each pair of penalties starts from the weights of the pair before.

use fearless_simd::{Level, dispatch, prelude::*};
use ndarray::{Array2, Axis};

use super::{Examples, Head, Patterns};
use crate::math::lanes::{LANES, Lanes, Vector};

/// The most folds.
pub const FOLDS: usize = LANES / 2;
/// The path of penalties starts at this, for each active unit and in all, and ends at the least.
const FIRST_PENALTY: (f32, f32) = (30.0, 300.0);
const LEAST_PENALTY: f32 = 1e-3;
/// Above a penalty of 1 the path ends only once the out-of-fold error has risen by this share.
const RISE: f32 = 0.02;
/// Iterations at one penalty end when they gain under this share of the error, or at this many.
const TOLERANCE: f32 = 3e-5;
const ITERATIONS: usize = 50;
/// The log loss takes no probability to be less than this.
const LEAST_PROBABILITY: f32 = 1e-7;
/// Newton's step is trusted while no log-odds moves by more than this.
const TRUST: f32 = 4.0;

/// A linear model of some outputs.
pub struct Ridge {
    /// A row for each unit and last the biases: the mean of the folds' weights.
    pub weights: Array2<f32>,
    /// A row for each example, from the fold that held it out.
    pub out_of_fold: Array2<f32>,
}

/// The data of one regression.
pub struct Regression<'a> {
    pub examples: &'a Examples,
    /// The fold that holds each example out.
    pub folds: &'a [usize],
    /// The outputs of one target, from the `first` on.
    pub head: Head,
    pub first: usize,
    /// Their biases at the base rates.
    pub biases: &'a [f32],
    /// Units whose weights stay at zero.
    pub dropped: &'a [usize],
}

/// Each list has a vector for each output of each unit, or of each example.
struct Solver<'a> {
    data: &'a Regression<'a>,
    patterns: &'a Patterns,
    /// Each example's weight in each lane: zero where it is held out.
    shares: Vec<Lanes>,
    /// The Hessian's diagonal for each unit, without the penalty.
    curvatures: Vec<f32>,
    weights: Vec<Lanes>,
    logits: Vec<Lanes>,
    answers: Vec<Lanes>,
}

impl Regression<'_> {
    pub fn fit(&self) -> Ridge {
        // The bias has no penalty, so thinned patterns have the same best fit. They are sparser, and
        // nearer to centred, so it takes fewer and cheaper iterations to find.
        let (patterns, thinned) = (&self.examples.patterns, self.examples.patterns.thinned());
        let mut solver = Solver::new(self, &thinned);
        let mut penalty = (FIRST_PENALTY.0 * patterns.activity() as f32).max(FIRST_PENALTY.1);
        let mut best = (f32::INFINITY, solver.ridge(0));
        while penalty >= LEAST_PENALTY {
            let penalties =
                Lanes(std::array::from_fn(|lane| penalty / [1.0, 10_f32.sqrt()][lane / FOLDS]));
            dispatch!(Level::new(), simd => match self.head.width() {
                // The usual case gets code of its own, without the loops over outputs.
                1 => solver.descend(simd, penalties.load(simd), 1),
                width => solver.descend(simd, penalties.load(simd), width),
            });
            let (before, errors) = (best.0, [0, FOLDS].map(|lanes| (solver.error(lanes), lanes)));
            for (error, lanes) in errors {
                if error < best.0 {
                    best = (error, solver.ridge(lanes));
                }
            }
            if errors[1].0 > (1.0 + RISE) * best.0
                || penalty <= 3.0 && best.0 > (1.0 - RISE / 10.0) * before
            {
                break;
            }
            penalty /= 10.0;
        }
        best.1
    }

    fn targets(&self, row: usize) -> &[f32] {
        &self.examples.targets(row)[self.first..][..self.head.width()]
    }

    fn weight(&self, row: usize) -> f32 {
        if self.targets(row)[0].is_nan() { 0.0 } else { self.examples.weights[row] }
    }
}

impl<'a> Solver<'a> {
    fn new(data: &'a Regression<'a>, patterns: &'a Patterns) -> Self {
        let share = |row: usize| {
            Lanes(std::array::from_fn(|lane| {
                data.weight(row) * f32::from(lane % FOLDS != data.folds[row])
            }))
        };
        let scale = if data.head == Head::Linear { 1.0 } else { 0.2 };
        let mut curvatures = vec![0.0; patterns.units() + 1];
        for row in 0..patterns.len() {
            for active in patterns.get(row) {
                curvatures[active.unit as usize] += scale * active.value.powi(2);
            }
        }
        curvatures[patterns.units()] = scale * patterns.len() as f32;
        data.dropped.iter().for_each(|&unit| curvatures[unit] = f32::INFINITY);
        let biases: Vec<Lanes> = data.biases.iter().map(|&bias| Lanes([bias; LANES])).collect();
        let logits = biases.repeat(patterns.len());
        Self {
            shares: (0..patterns.len()).map(share).collect(),
            weights: [vec![Lanes::default(); patterns.units() * biases.len()], biases].concat(),
            answers: logits.clone(),
            data,
            patterns,
            curvatures,
            logits,
        }
    }

    /// Minimises the penalised loss in every lane.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, penalties: Vector<S>, width: usize) {
        let (patterns, zero) = (self.patterns, Vector::splat(simd, 0.0));
        let (bias, blank) = (patterns.units() * width, vec![Lanes::default(); self.weights.len()]);
        let (mut descent, mut previous, mut direction) = (blank.clone(), blank.clone(), blank);
        let mut changes = vec![Lanes::default(); self.logits.len()];
        let (mut last_size, mut idle) = (zero + f32::INFINITY, 0);
        for iteration in 0.. {
            let error = self.gradient(simd, &mut descent, width);
            if iteration == ITERATIONS || idle == 2 {
                break;
            }
            let (mut size, mut turn) = (zero, zero);
            for (at, descent) in descent.iter_mut().enumerate() {
                let penalty = if at < bias { penalties } else { zero };
                let own = descent.load(simd) - penalty * self.weights[at].load(simd);
                let scaled = own / (penalty + self.curvatures[at / width]);
                size += scaled * own;
                turn += scaled * (own - previous[at].load(simd));
                previous[at].store(own);
                descent.store(scaled);
            }
            let beta = (turn / (last_size + f32::MIN_POSITIVE)).max(0.0);
            let (mut slope, mut curvature) = (zero, zero);
            for (at, direction) in direction.iter_mut().enumerate() {
                let own = direction.load(simd).mul_add(beta, descent[at].load(simd));
                slope += own * previous[at].load(simd);
                curvature += if at < bias { penalties * own * own } else { zero };
                direction.store(own);
            }
            let (more, farthest) = self.probe(simd, &direction, &mut changes, width);
            let mut step = slope / (curvature + more + f32::MIN_POSITIVE);
            if self.data.head != Head::Linear {
                step = step / (step.abs() * farthest / TRUST).max(1.0);
            }
            for (values, changes) in [(&mut self.weights, &direction), (&mut self.logits, &changes)]
            {
                for (value, change) in values.iter_mut().zip(changes) {
                    value.add_product(step, change.load(simd));
                }
            }
            let is_idle = (step * slope).reduce_sum() <= TOLERANCE * error;
            (last_size, idle) = (size, if is_idle { idle + 1 } else { 0 });
        }
    }

    /// Renews the answers, sets the loss's negative gradient, and gives the squared error.
    #[inline(always)]
    fn gradient<S: Simd>(&mut self, simd: S, descent: &mut [Lanes], width: usize) -> f32 {
        let (patterns, mut error) = (self.patterns, Vector::splat(simd, 0.0));
        descent.fill(Lanes::default());
        self.answers.copy_from_slice(&self.logits);
        for (row, answers) in self.answers.chunks_mut(width).enumerate() {
            self.data.head.activate(simd, answers);
            for (output, &target) in
                self.data.targets(row).iter().enumerate().filter(|it| !it.1.is_nan())
            {
                let residual = -answers[output].load(simd) + target;
                let weighted = residual * self.shares[row].load(simd);
                error += weighted * residual;
                for active in patterns.get(row) {
                    descent[active.unit as usize * width + output]
                        .add_product(weighted, Vector::splat(simd, active.value));
                }
                descent[patterns.units() * width + output]
                    .add_product(weighted, Vector::splat(simd, 1.0));
            }
        }
        error.reduce_sum()
    }

    /// Sets how the logits change along `direction`. Gives the loss's curvature along it, and the
    /// largest change.
    #[inline(always)]
    fn probe<S: Simd>(
        &self,
        simd: S,
        direction: &[Lanes],
        changes: &mut [Lanes],
        width: usize,
    ) -> (Vector<S>, Vector<S>) {
        let (patterns, zero) = (self.patterns, Vector::splat(simd, 0.0));
        let (mut curvature, mut farthest) = (zero, zero);
        for (row, changes) in changes.chunks_mut(width).enumerate() {
            let (mut mean, mut square) = (zero, zero);
            for (output, change) in changes.iter_mut().enumerate() {
                let mut sum = direction[patterns.units() * width + output].load(simd);
                for active in patterns.get(row) {
                    sum = direction[active.unit as usize * width + output]
                        .load(simd)
                        .mul_add(active.value, sum);
                }
                change.store(sum);
                farthest = farthest.max(sum.abs());
                if self.data.head == Head::Linear {
                    square = sum * sum;
                } else {
                    // For probabilities, the curvature is the variance of the change under them.
                    let weighted = self.answers[row * width + output].load(simd) * sum;
                    (mean, square) = (mean + weighted, weighted.mul_add(sum, square));
                }
            }
            curvature += self.shares[row].load(simd) * (square - mean * mean).max(0.0);
        }
        (curvature, farthest)
    }

    /// The out-of-fold loss of the folds that begin at this lane: squared error, or for an
    /// event log loss, which
    /// unlike the Brier score notices when a rare event is called impossible.
    fn error(&self, lanes: usize) -> f32 {
        let loss = |answer: f32, target: f32| match self.data.head {
            Head::Logistic => -(1.0 - target - answer).abs().max(LEAST_PROBABILITY).ln(),
            _ => (answer - target).powi(2),
        };
        let error = |(row, answers): (usize, &[Lanes])| {
            let pairs = answers.iter().zip(self.data.targets(row)).filter(|it| !it.1.is_nan());
            let losses =
                pairs.map(|(answer, &target)| loss(answer.0[lanes + self.data.folds[row]], target));
            f64::from(self.data.weight(row) * losses.sum::<f32>())
        };
        self.answers.chunks(self.data.head.width()).enumerate().map(error).sum::<f64>() as f32
    }

    fn ridge(&self, lanes: usize) -> Ridge {
        let (width, folds) = (self.data.head.width(), self.data.folds);
        let weight = |(unit, output): (usize, usize)| {
            self.weights[unit * width + output].0[lanes..][..FOLDS].iter().sum::<f32>()
                / FOLDS as f32
        };
        let answer = |(row, output): (usize, usize)| {
            self.answers[row * width + output].0[lanes + folds[row]]
        };
        let mut weights = Array2::from_shape_fn((self.curvatures.len(), width), weight);
        let usual = weights.select(Axis(0), self.patterns.usual()).sum_axis(Axis(0));
        weights.row_mut(self.patterns.units()).scaled_add(-1.0, &usual);
        Ridge { weights, out_of_fold: Array2::from_shape_fn((folds.len(), width), answer) }
    }
}
