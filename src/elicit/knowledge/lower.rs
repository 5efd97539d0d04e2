//! A knowledge base's arithmetic as a graph, from levels to a rating and its range.

use ndarray::{Array2, Axis, s};

use super::blend::Blend;
use super::constraints::{Bounds, Constraints};
use super::predictor::{MAX_FILLINGS, random_fillings};
use super::{KnowledgeBase, Network};
use crate::elicit::monotone::weights::{ROUNDING, Row, Weights};
use crate::elicit::monotone::{MonotoneNet, rows};
use crate::elicit::paper::PaperNet;
use crate::math::graph::{Binary, Graph, Tensor, Unary};
use crate::math::lanes::narrow::Lanes;

impl KnowledgeBase {
    /// The rating, and the low and high ends of its range.
    ///
    /// A row with gaps becomes a case for each way to fill them. Its rating is their mean, and its
    /// range holds all of theirs.
    pub(crate) fn lower<'g>(&self, graph: &'g Graph) -> [Tensor<'g>; 3] {
        let counts = self.domain().level_counts();
        let inputs = Vec::from_iter((0..counts.len()).map(|at| graph.input(at)));
        let (filled, is_used) = fillings(&inputs, &counts);
        let kept = is_used.reshape(1);
        let cases = Vec::from_iter(filled.iter().map(|levels| levels.reshape(1).compress(kept)));
        // Back to a column for each filling. One that is not used repeats the last that is.
        let places = kept.map(Unary::CumSum) - 1.0;
        let [rating, low, high] =
            self.lower_cases(&cases).map(|it| it.gather(places).reshape(is_used.width));

        let (scale, mean) = (self.domain().scale(), (rating * is_used).sum() / is_used.sum());
        let with_gaps =
            Vec::from_iter(inputs.iter().zip(&counts).map(|(it, &count)| it.or(count as f64)));
        let score =
            overruled(&self.constraints, &counts, &with_gaps, (mean - scale.low) / scale.span());
        let rating = score * scale.span() + scale.low;
        [rating, low.reduce(Binary::Min).min(rating), high.reduce(Binary::Max).max(rating)]
    }

    /// The same for cases without gaps.
    fn lower_cases<'g>(&self, cases: &[Tensor<'g>]) -> [Tensor<'g>; 3] {
        let (stored, counts) = (&self.stored, self.domain().level_counts());
        let (score, variance) = match &stored.network {
            Network::Monotone(net) => monotone(net, cases),
            Network::Blend(blend) => blended(blend, cases),
            Network::Paper(net) => {
                let variance = (stored.params.protocol.tolerance / self.quantile).powi(2);
                (paper(net, &counts, cases), cases[0] * 0.0 + variance)
            }
        };
        let mut score = overruled(&self.constraints, &counts, cases, score);
        let mut margin = (variance + stored.disagreement).map(Unary::Sqrt) * self.quantile;
        for &(criterion, level) in &self.constraints.vetoes {
            let passes =
                Array2::from_shape_fn((counts[criterion], 1), |(at, _)| f64::from(at != level));
            let passes = cases[criterion].look_up(passes);
            (score, margin) = (score * passes, margin * passes);
        }
        let scale = self.domain().scale();
        [score, score - margin, score + margin]
            .map(|it| it.clamp(0.0, 1.0) * scale.span() + scale.low)
    }
}

/// Each criterion's level in each filling of a row's gaps, and which of the fillings are used.
///
/// The fillings are counted through in mixed radix, with a digit for each gap. If there are too many
/// for that, they are the fixed random ones.
fn fillings<'g>(inputs: &[Tensor<'g>], counts: &[usize]) -> (Vec<Tensor<'g>>, Tensor<'g>) {
    let graph = inputs[0].graph();
    let most = counts.iter().fold(1, |ways, count| (ways * count).min(MAX_FILLINGS));
    let numbers = graph.row((0..most).map(|number| number as f64));
    let (mut ways, mut digits) = (graph.row([1.0]), Vec::new());
    for (input, &count) in inputs.iter().zip(counts) {
        let (count, rest) = (count as f64, (numbers / ways).map(Unary::Floor));
        digits.push(rest - (rest / count).map(Unary::Floor) * count);
        ways = ways * (input.map(Unary::IsGap) * (count - 1.0) + 1.0);
    }
    let (is_counted, random) =
        (ways.zip(Binary::Less, MAX_FILLINGS as f64 + 0.5), random_fillings(counts));
    let fill = |(at, (input, digit)): (usize, (&Tensor<'g>, Tensor<'g>))| {
        let random = graph.row(random[..most].iter().map(|case| case[at] as f64));
        input.or(digit * is_counted + random * is_counted.complement())
    };
    (inputs.iter().zip(digits).enumerate().map(fill).collect(), numbers.zip(Binary::Less, ways))
}

/// A score within what the overrules allow at these levels. One past the last level is a gap.
fn overruled<'g>(
    constraints: &Constraints,
    counts: &[usize],
    levels: &[Tensor<'g>],
    score: Tensor<'g>,
) -> Tensor<'g> {
    let (overrules, mut score) = (&constraints.overrules, score.clamp(0.0, 1.0));
    if overrules.is_empty() {
        return score;
    }
    // For each overrule, whether a level is no worse than its own, and whether it is no better.
    let compare = |(at, level): (usize, &Tensor<'g>)| {
        level.look_up(Array2::from_shape_fn(
            (counts[at] + 1, 2 * overrules.len()),
            |(level, column)| {
                let (overrules, orders) =
                    (vec![(vec![overrules[column / 2].0[at]], 0.5)], vec![constraints.orders[at]]);
                let place = if level < counts[at] { level as f64 } else { f64::NAN };
                let Bounds(low, high) = Constraints { vetoes: Vec::new(), overrules, orders }
                    .of_place([place].into_iter());
                f64::from([low, high][column % 2] == 0.5)
            },
        ))
    };
    let holds = fold(Binary::Mul, levels.iter().enumerate().map(compare));
    for (at, (_, given)) in overrules.iter().enumerate() {
        score = score.clamp(
            holds.column(2 * at) * *given,
            (holds.column(2 * at + 1) * (1.0 - given)).complement(),
        );
    }
    score
}

/// The mean score of the posterior draws, and the variance of a rating. Each draw is a column.
fn monotone<'g>(net: &MonotoneNet, cases: &[Tensor<'g>]) -> (Tensor<'g>, Tensor<'g>) {
    let draws = |of: &dyn Fn(&Weights) -> Lanes| {
        Vec::from_iter(net.draws.iter().flat_map(|it| of(it).0).map(f64::from))
    };
    let constant = |of: &dyn Fn(&Weights) -> Lanes| cases[0].graph().row(draws(of));
    let of_level = |criterion: usize, of: fn(&Row) -> Lanes| {
        let level = |level: usize| {
            let case =
                Vec::from_iter((0..=criterion).map(|at| if at == criterion { level } else { 0 }));
            let row = rows(&net.shape, &case).last().unwrap_or_default();
            draws(&|weights| of(&weights.rows[row]))
        };
        let table = Vec::from_iter((0..net.shape[criterion].0).map(level));
        cases[criterion]
            .look_up(Array2::from_shape_fn((table.len(), table[0].len()), |(a, b)| table[a][b]))
    };
    let over_all = |function, of| fold(function, (0..cases.len()).map(|at| of_level(at, of)));
    let (least, most) = (
        over_all(Binary::Min, |row| row.all).min(1.0),
        over_all(Binary::Max, |row| row.any).max(0.0),
    );
    let mut sum = constant(&|it| it.bias) + over_all(Binary::Add, |row| row.worth);
    sum = sum + constant(&|it| it.all) * (least - 0.5) + constant(&|it| it.any) * (most - 0.5);
    for (at, term) in net.interactions.iter().enumerate() {
        let values = term.criteria.map(|criterion| of_level(criterion, |row| row.value));
        sum = sum + constant(&|it| it.interactions[at]) * (term.operator.of_tensors(values) - 0.5);
    }
    let distance = |from: Tensor<'g>| (from * from + f64::from(ROUNDING)).map(Unary::Sqrt);
    let (clipped, floor) =
        ((distance(sum) - distance(sum - 1.0) + 1.0) * 0.5, constant(&|it| it.floor));
    let linked = clipped
        + constant(&|it| it.steepness) * clipped * clipped.complement() * (clipped * 2.0 - 1.0);
    let mut scores = floor + floor.complement() * over_all(Binary::Mul, |row| row.gate) * linked;
    if let Some(staircase) = net.staircase {
        let sharpness = f64::from(staircase.sharpness);
        let passed = |edge| ((scores - f64::from(edge)) * sharpness).map(Unary::Sigmoid);
        scores = fold(Binary::Add, staircase.edges().map(passed)) / staircase.edges().len() as f64;
    }
    let mean = scores.mean();
    let deviations = scores - mean;
    (mean, (deviations * deviations).mean() + net.noise)
}

fn blended<'g>(
    Blend { monotone: net, process, share }: &Blend,
    cases: &[Tensor<'g>],
) -> (Tensor<'g>, Tensor<'g>) {
    // The kernel with each rated case, and last with the case itself.
    let rated = &process.observed.cases;
    let part = |part: usize, function| {
        let each = process.tables.iter().zip(cases).enumerate().map(|(at, (table, case))| {
            let entry = |(level, other): (usize, usize)| {
                table[[level, rated.get(other).map_or(level, |it| it[at])]][part]
            };
            case.look_up(Array2::from_shape_fn((table.nrows(), rated.len() + 1), entry))
        });
        fold(function, each)
    };
    let both = part(0, Binary::Add) + part(1, Binary::Mul) * process.gamma + 1.0;
    let (kernel, prior) = (both.columns(0..rated.len()), both.column(rated.len()));
    let weights = process.inverse.dot(&process.observed.scores).insert_axis(Axis(1));
    let second = (kernel.dot(weights) + 0.5).clamp(0.0, 1.0);
    let variance =
        (prior - (kernel.dot(process.inverse.clone()) * kernel).sum()).max(0.0) + process.noise;
    let (first, within) = monotone(net, cases);
    let (mix, apart) =
        (|a: Tensor<'g>, b: Tensor<'g>| a * *share + b * (1.0 - share), first - second);
    (mix(first, second), mix(within, variance) + apart * apart * (share * (1.0 - share)))
}

fn paper<'g>(net: &PaperNet, counts: &[usize], cases: &[Tensor<'g>]) -> Tensor<'g> {
    let graph = cases[0].graph();
    let inputs =
        graph.concat(cases.to_vec()) / graph.row(counts.iter().map(|count| (count - 1) as f64));
    [net.weights.hidden(), net.weights.output()].into_iter().fold(inputs, |below, weights| {
        let (weights, units) = (weights.mapv(f64::from), below.width);
        (below.dot(weights.slice(s![..units, ..]).to_owned())
            + graph.row(weights.row(units).to_vec()))
        .map(Unary::Sigmoid)
    })
}

/// Combines some tensors.
fn fold<'g>(function: Binary, each: impl Iterator<Item = Tensor<'g>>) -> Tensor<'g> {
    each.reduce(|all, next| all.zip(function, next)).expect("there is at least one")
}
