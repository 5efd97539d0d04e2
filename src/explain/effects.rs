//! Partial dependence (Friedman 2001): the mean answer when every case is given one value of an
//! input, or of two.

use ndarray::{Array1, Array2, Array3, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::dataset::some_rows;
use super::{InputKind, Marginal, Predictor, Watcher, variance};

/// A category's effect is found for this many of its commonest levels.
const LEVELS: usize = 12;
/// A pair's joint effect is found for this many values of each.
const PAIR_VALUES: usize = 6;
/// Pairs are looked for among this many inputs.
const PAIRED_INPUTS: usize = 6;
/// The cases put to the model hold about this many values in all.
const CELLS: usize = 12_000_000;
/// The fewest and the most background cases.
const BACKGROUND: (usize, usize) = (4, 200);
/// A probability is held this far from 0 and 1, so that its log-odds are finite.
const LEAST_PROBABILITY: f64 = 1e-4;

/// One input's effect on every output.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The input's place in a case.
    pub input: usize,
    /// Its histogram in training.
    pub marginal: Marginal,
    /// The values that were tried, ascending: numbers over the training range, or levels.
    pub values: Vec<f64>,
    /// The mean answer, with a row for each value and a column for each output.
    pub answers: Array2<f64>,
    /// The standard deviation among an ensemble's networks, once each one's curve is centred. It
    /// is NaN for a single model.
    pub spreads: Array2<f64>,
}

/// How two inputs act together on one output.
#[derive(Clone, Debug, PartialEq)]
pub struct Interaction {
    /// Their places in a case.
    pub inputs: [usize; 2],
    /// The values of each that were tried.
    pub values: [Vec<f64>; 2],
    /// The output that they interact on most.
    pub output: usize,
    /// Its mean answer, with a row for each value of the first input.
    pub answers: Array2<f64>,
    /// The standard deviation of what the two effects do not add up to, over that of the answers.
    /// Probabilities are taken as log-odds. This is a form of Friedman and Popescu's H.
    pub strength: f64,
}

impl Effect {
    /// The effects of these inputs. It gives nothing if the `watcher` stops it.
    pub fn find(model: &dyn Predictor, inputs: &[usize], watcher: Watcher) -> Option<Vec<Self>> {
        let cases = background(model, inputs.len() * 20);
        let effect = |(done, &input): (usize, &usize)| {
            watcher(done as f64 / inputs.len() as f64).then(|| Self::of(model, input, cases.view()))
        };
        inputs.iter().enumerate().map(effect).collect()
    }

    fn of(model: &dyn Predictor, input: usize, cases: ArrayView2<f64>) -> Self {
        let (marginal, kind) = (model.marginal(input), &model.inputs()[input].kind);
        let values = match *kind {
            InputKind::Number { low, high } => {
                let mut values = [&[low][..], &marginal.values, &[high]].concat();
                values.dedup();
                values
            }
            InputKind::Levels { .. } => {
                let ranked = marginal.values.iter().zip(marginal.bins(kind, LEVELS + 1));
                ranked.filter(|(_, rank)| *rank < LEVELS).map(|(level, _)| *level).collect()
            }
        };
        let given =
            with_values(cases, &Vec::from_iter(values.iter().map(|&value| vec![(input, value)])));
        let curve = |answers: Array2<f64>| means(answers, cases.nrows());
        let answers = curve(model.predict(given.view()));
        let weights: Array1<f64> = values.iter().map(|&value| marginal.count_at(value)).collect();
        let centred = |curve: Array2<f64>| &curve - &(weights.dot(&curve) / weights.sum());
        let members: Vec<_> =
            model.members(given.view()).into_iter().map(curve).map(centred).collect();
        let spread = |at| match members.len() as f64 {
            count if count > 1.0 => {
                (variance(members.iter().map(|curve| curve[at])) * count / (count - 1.0)).sqrt()
            }
            _ => f64::NAN,
        };
        Self {
            spreads: Array2::from_shape_fn(answers.dim(), spread),
            input,
            marginal,
            values,
            answers,
        }
    }
}

impl Interaction {
    /// The pairs among the first few of these inputs, from the strongest.
    pub fn find(model: &dyn Predictor, inputs: &[usize]) -> Vec<Self> {
        let inputs = &inputs[..inputs.len().min(PAIRED_INPUTS)];
        let pairs = inputs
            .iter()
            .enumerate()
            .flat_map(|(at, &one)| inputs[at + 1..].iter().map(move |&other| [one, other]));
        let pairs: Vec<[usize; 2]> = pairs.collect();
        let cases = background(model, pairs.len() * PAIR_VALUES * PAIR_VALUES);
        let usual = on_link_scale(model, model.predict(cases.view()));
        let scales = usual.map_axis(Axis(0), |answers| variance(answers.iter().copied()).sqrt());
        let mut found: Vec<Self> = pairs
            .into_par_iter()
            .filter_map(|pair| Self::of(model, pair, cases.view(), &scales))
            .collect();
        found.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        found
    }

    fn of(
        model: &dyn Predictor,
        inputs: [usize; 2],
        cases: ArrayView2<f64>,
        scales: &Array1<f64>,
    ) -> Option<Self> {
        let [(down, of_down), (across, of_across)] = inputs.map(|input| coarse(model, input));
        let cells = down.iter().flat_map(|&one| {
            across.iter().map(move |&other| vec![(inputs[0], one), (inputs[1], other)])
        });
        let answers = model.predict(with_values(cases, &Vec::from_iter(cells)).view());
        let table = |answers: Array2<f64>| -> Option<Array3<f64>> {
            means(answers, cases.nrows())
                .to_shape((down.len(), across.len(), scales.len()))
                .ok()
                .map(|it| it.to_owned())
        };
        let linked = table(on_link_scale(model, answers.clone()))?;
        let strength = |output: usize| {
            let joint = linked.slice(s![.., .., output]);
            let rest = &joint - &joint.dot(&of_across).insert_axis(Axis(1));
            let rest = &rest - &of_down.dot(&rest);
            (output, of_down.dot(&rest.pow2()).dot(&of_across).sqrt() / scales[output])
        };
        let strengths = (0..scales.len()).map(strength).filter(|it| it.1.is_finite());
        let (output, strength) = strengths.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let answers = table(answers)?.slice(s![.., .., output]).to_owned();
        (!answers.is_empty()).then_some(Self {
            inputs,
            values: [down, across],
            output,
            answers,
            strength,
        })
    }
}

/// A few values that stand for an input, each with its share of the rows.
fn coarse(model: &dyn Predictor, input: usize) -> (Vec<f64>, Array1<f64>) {
    let marginal = model.marginal(input);
    let bins = marginal.bins(&model.inputs()[input].kind, PAIR_VALUES);
    let stand_in = |bin: usize| {
        let bars: Vec<usize> = (0..bins.len()).filter(|&bar| bins[bar] == bin).collect();
        let rows: f64 = bars.iter().map(|&bar| f64::from(marginal.counts[bar])).sum();
        Some((marginal.values[*bars.get(bars.len() / 2)?], rows / marginal.filled()))
    };
    let (values, shares): (Vec<f64>, Vec<f64>) = (0..PAIR_VALUES).filter_map(stand_in).unzip();
    (values, shares.into())
}

/// As many of the model's cases as can be afforded, if each is asked about so many times.
fn background(model: &dyn Predictor, times: usize) -> Array2<f64> {
    let (data, inputs) = (model.dataset(), model.inputs());
    if data.is_empty() {
        return data.typical(inputs).insert_axis(Axis(0));
    }
    let most = (CELLS / (times * inputs.len()).max(1)).clamp(BACKGROUND.0, BACKGROUND.1);
    data.cases.select(Axis(0), &some_rows(data.len(), most))
}

/// A copy of the cases for each setting, which gives some inputs a value.
fn with_values(cases: ArrayView2<f64>, settings: &[Vec<(usize, f64)>]) -> Array2<f64> {
    let mut all = Array2::zeros((settings.len() * cases.nrows(), cases.ncols()));
    for (mut copy, setting) in all.axis_chunks_iter_mut(Axis(0), cases.nrows()).zip(settings) {
        copy.assign(&cases);
        setting.iter().for_each(|&(input, value)| copy.column_mut(input).fill(value));
    }
    all
}

/// The mean of each run of so many rows.
fn means(answers: Array2<f64>, run: usize) -> Array2<f64> {
    let mean =
        |(at, output)| answers.slice(s![at * run..(at + 1) * run, output]).sum() / run as f64;
    Array2::from_shape_fn((answers.nrows() / run, answers.ncols()), mean)
}

fn on_link_scale(model: &dyn Predictor, mut answers: Array2<f64>) -> Array2<f64> {
    for (mut answers, _) in
        answers.columns_mut().into_iter().zip(model.outputs()).filter(|it| it.1.is_probability)
    {
        answers.mapv_inplace(|p| ((p + LEAST_PROBABILITY) / (1.0 - p + LEAST_PROBABILITY)).ln());
    }
    answers
}

#[cfg(test)]
mod tests {
    use super::super::toy::{self, Toy};
    use super::*;

    #[test]
    fn an_additive_effect_is_its_own_term_over_the_real_range() {
        let model = Toy::new(toy::numbers(2), 150, |x| vec![x[0] * x[0] + 3.0 * x[1]]);
        let effect = Effect::find(&model, &[0], &|_| true).unwrap().remove(0);
        assert_eq!([effect.values[0], effect.values[effect.values.len() - 1]], [0.0, 10.0]);
        let rest = 3.0 * model.dataset().cases.column(1).mean().unwrap();
        for (value, answer) in effect.values.iter().zip(&effect.answers) {
            assert!((answer - value * value - rest).abs() < 1e-9);
        }
    }

    #[test]
    fn only_the_pair_that_is_multiplied_interacts() {
        let model =
            Toy::new(toy::numbers(4), 150, |x| vec![5.0 * x[0] + x[1] * x[3] + x[2].powi(2)]);
        let pairs = Interaction::find(&model, &[0, 1, 2, 3]);
        assert!(pairs[0].inputs == [1, 3] && pairs[0].strength > 0.1 && pairs[1].strength < 1e-9);
    }
}
