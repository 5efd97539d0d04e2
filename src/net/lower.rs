//! A network's arithmetic as a graph, from raw columns to answers and intervals.

use ndarray::{Array2, ArrayView2, Axis, concatenate, s};

use super::code::Code;
use super::engine::{Activations, Head, Patterns, SOFTNESS};
use super::ensemble::Ensemble;
use super::interval::IntervalModel;
use super::{Network, Schema, Task};
use crate::explain::{Input, InputKind, Predictor};
use crate::math::graph::{Binary, Graph, Tensor, Unary};

impl Network {
    /// For each output: its answer, and the two ends of its interval if it has one.
    pub(crate) fn lower<'g>(&self, graph: &'g Graph) -> Vec<(Tensor<'g>, Option<[Tensor<'g>; 2]>)> {
        let (estimator, schema) = (self.estimator(), self.schema());
        let inputs = Vec::from_iter(
            self.inputs().iter().enumerate().map(|(at, it)| input(graph.input(at), it, schema)),
        );
        let networks = ensemble(&estimator.ensemble, schema, &inputs);
        let is_blended = estimator.outputs.iter().any(|rule| rule.linear_share > 0.0);
        let linear = is_blended.then(|| ensemble(&estimator.linear, schema, &inputs));
        let mut outputs = Vec::new();
        for (at, rule) in estimator.outputs.iter().enumerate() {
            let clamp = |value: Tensor<'g>| {
                let value = rule.low.map_or(value, |low| value.max(low));
                rule.high.map_or(value, |high| value.min(high))
            };
            let (own, share) = (networks.column(at), rule.linear_share);
            let answer =
                clamp(linear.map_or(own, |linear| own * (1.0 - share) + linear.column(at) * share));
            let ends = rule
                .interval
                .as_ref()
                .map(|model| interval(model, schema, &inputs, answer).map(clamp));
            outputs.push((answer, ends));
        }
        outputs
    }
}

/// A column in which the numbers that marked a gap in training are gaps, since 0 / 0 is NaN. A
/// program may pass such a number as a float.
fn input<'g>(column: Tensor<'g>, Input { name, kind }: &Input, schema: &Schema) -> Tensor<'g> {
    let markers = schema.missing.get(name).filter(|_| levels(kind).is_none()).into_iter().flatten();
    let markers = markers
        .filter_map(|marker| crate::data::parse_number(marker))
        .flat_map(|it| [it, f64::from(it as f32)]);
    markers.fold(column, |column, marker| column + column.graph().row([0.0]) / (column - marker))
}

/// The mean of the networks' outputs, in the user's units. Their first layers stand side by side.
fn ensemble<'g>(ensemble: &Ensemble, schema: &Schema, inputs: &[Tensor<'g>]) -> Tensor<'g> {
    let (graph, Ensemble { encoder, nets, .. }) = (inputs[0].graph(), ensemble);
    let (_, hidden, outputs) = nets[0].shape();
    let first =
        Vec::from_iter(nets.iter().map(|net| if hidden > 0 { net.hidden() } else { net.output() }));
    let first = concatenate(Axis(1), &first).unwrap_or_default();
    let coded = encoder.codes.iter().zip(&schema.inputs).zip(inputs);
    let totals = layer(
        coded.map(|((code, input), &value)| (code, levels(&input.kind), value)),
        first.view(),
        inputs[0],
    );

    let units = encoder.units(schema);
    let own = |at: usize| {
        if hidden == 0 {
            return totals.columns(at * outputs..(at + 1) * outputs);
        }
        let (totals, weights) =
            (totals.columns(at * hidden..(at + 1) * hidden), nets[at].output().mapv(f64::from));
        let active = if units == Activations::Logistic {
            totals.map(Unary::Sigmoid)
        } else {
            totals.max(0.0)
        };
        active.dot(weights.slice(s![..hidden, ..]).to_owned())
            + graph.row(weights.row(hidden).to_vec())
    };
    let each = (0..nets.len()).map(|at| activate(&units, own(at)));
    let mean = each.reduce(|sum, net| sum + net).unwrap_or(totals) / nets.len() as f64;
    graph.concat(schema.spans().map(|(target, span)| {
        let ((zero, step), own) = (encoder.scales[span.start], mean.columns(span));
        match target.task() {
            Task::Event => own,
            Task::Number => own * step + zero,
            Task::Class => own / own.sum(),
        }
    }))
}

fn activate<'g>(units: &Activations, totals: Tensor<'g>) -> Tensor<'g> {
    let Activations::Relu(heads) = units else { return totals.map(Unary::Sigmoid) };
    let mut end = 0;
    totals.graph().concat(heads.iter().map(|head| {
        end += head.width();
        let total = totals.columns(end - head.width()..end);
        match head {
            Head::Linear => total,
            Head::Logistic => total.map(Unary::Sigmoid),
            Head::Positive => {
                (total + (total * total + f64::from(SOFTNESS)).map(Unary::Sqrt)) * 0.5
            }
            Head::Softmax(_) => {
                let shares = (total - total.reduce(Binary::Max)).map(Unary::Exp);
                shares / shares.sum()
            }
        }
    }))
}

fn interval<'g>(
    model: &IntervalModel,
    schema: &Schema,
    inputs: &[Tensor<'g>],
    answer: Tensor<'g>,
) -> [Tensor<'g>; 2] {
    let coded =
        model.inputs.iter().map(|(at, code)| (code, levels(&schema.inputs[*at].kind), inputs[*at]));
    let weights = ndarray::aview1(&model.weights).insert_axis(Axis(1));
    let spread =
        layer(coded.chain([(&model.answer, None, answer)]), weights, answer).map(Unary::Exp);
    model.quantiles.map(|quantile| answer + spread * quantile)
}

fn levels(kind: &InputKind) -> Option<usize> {
    if let InputKind::Levels { levels, .. } = kind { Some(levels.len()) } else { None }
}

/// The total input to a layer, from each column's code, number of levels and values. `weights` has
/// a row for each unit, and then the biases. `any` is a column with a row for each case.
///
/// A code is only probed here, so that its rule stays in one place. What a level adds is a row of a
/// table. What a number adds is straight between the code's breakpoints, so it is interpolated.
fn layer<'a, 'g>(
    columns: impl Iterator<Item = (&'a Code, Option<usize>, Tensor<'g>)>,
    weights: ArrayView2<f32>,
    any: Tensor<'g>,
) -> Tensor<'g> {
    let biases = weights.row(weights.nrows() - 1).mapv(f64::from).insert_axis(Axis(0));
    let (mut total, mut start) = ((any.map(Unary::IsGap) * 0.0).look_up(biases), 0);
    for (code, levels, value) in columns.filter(|(code, ..)| code.width() > 0) {
        let probes = levels
            .map_or_else(|| code.breakpoints(), |count| (0..count).map(|at| at as f64).collect());
        let mut table = Array2::<f32>::zeros((probes.len() + 1, weights.ncols()));
        for (mut row, &probe) in table.rows_mut().into_iter().zip(probes.iter().chain([&f64::NAN]))
        {
            let mut pattern = Patterns::new(code.width());
            code.encode(probe, 0, &mut pattern);
            pattern.end();
            pattern
                .get(0)
                .iter()
                .for_each(|it| row.scaled_add(it.value, &weights.row(start + it.unit as usize)));
        }
        let table = table.mapv(f64::from);
        total = total
            + match levels {
                Some(count) => value.or(count as f64).look_up(table),
                None => hats(value, &probes).dot(table),
            };
        start += code.width();
    }
    total
}

/// A number's share of each knot in linear interpolation, and last whether it is a gap.
fn hats<'g>(value: Tensor<'g>, knots: &[f64]) -> Tensor<'g> {
    let (graph, is_gap) = (value.graph(), value.map(Unary::IsGap));
    let value = value.map(Unary::ZeroGap).clamp(knots[0], knots[knots.len() - 1]);
    let offsets = value - graph.row(knots.to_vec());
    let widths = || knots.array_windows().map(|[a, b]| b - a);
    // The value has been held within the ends, so any width will do beyond them.
    let (below, above) =
        (graph.row([1.0].into_iter().chain(widths())), graph.row(widths().chain([1.0])));
    let shares = (offsets / below + 1.0).min((offsets / above).complement()).max(0.0);
    graph.concat([shares * is_gap.complement(), is_gap])
}
