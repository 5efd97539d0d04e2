//! The function that a model has learned, over one or two of its inputs, with the rows on top.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1};

use crate::explain::{Dataset, Input, InputKind, Output, Predictor};
use crate::math::{mean, variance};
use crate::report::{Axis, Figure, Ink, Plot, Regions, Series, Shape, Tint, text};

/// The model is asked at this many places along each axis: as many as a large pane has pixels.
const RESOLUTION: usize = 96;
/// The same, for a hidden unit's thumbnail.
const THUMBNAIL: usize = 32;
/// A wide model is asked at fewer places, so that its cases hold at most this many values.
const MOST_VALUES: usize = 2_000_000;
/// An axis runs on beyond the rows by this share of their range.
const MARGIN: f64 = 0.08;
/// The marks of each class's training rows and test rows.
const MARKS: [[char; 2]; 5] = [['●', '○'], ['■', '□'], ['▲', '△'], ['◆', '◇'], ['▼', '▽']];

/// The inputs along the axes. With only one, the output goes up the side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    /// The horizontal input.
    pub across: usize,
    /// The vertical input.
    pub up: Option<usize>,
}

/// A model's function over some [`Axes`]. Its other inputs are held at their typical values.
pub struct Slice<'a> {
    /// The model.
    pub model: &'a dyn Predictor,
    /// The training rows to draw, and the test rows.
    pub rows: &'a [Dataset; 2],
    /// The inputs that vary.
    pub axes: Axes,
    /// The output to draw.
    pub output: usize,
    /// The outputs of its target: several, if they are classes.
    pub classes: Range<usize>,
}

/// What one hidden unit does over a [`Slice`].
pub struct Thumbnail {
    /// Its place in the hidden layer.
    pub unit: usize,
    /// Its weight into the output.
    pub weight: f64,
    /// How far it moves the output over the slice.
    pub influence: f64,
    /// Its activation, in the hue of the class that it speaks for. Over one input, this has one row.
    pub activation: Regions,
}

impl Axes {
    /// The two inputs that each explain most of an output's variance in these rows.
    pub fn strongest(rows: &Dataset, output: usize) -> Self {
        let outcomes = rows.outcomes.column(output);
        let columns = rows.cases.columns().into_iter();
        let explained: Vec<f64> = columns.map(|values| between_bins(values, outcomes)).collect();
        let mut order: Vec<usize> = (0..explained.len()).collect();
        order.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        order.truncate(2);
        order.sort_unstable();
        Self { across: order[0], up: order.get(1).copied() }
    }
}

/// The sum of squares between the outcomes' means, in ten bins of equal width along `values`.
fn between_bins(values: ArrayView1<f64>, outcomes: ArrayView1<f64>) -> f64 {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(a, b), v| (v.min(a), v.max(b)));
    let (centre, mut bins) = (mean(outcomes.iter().copied()), [(0.0, 0.0); 10]);
    for (value, outcome) in values.iter().zip(outcomes).filter(|(a, b)| !(*a + *b).is_nan()) {
        let (sum, count) = &mut bins[(((value - low) / (high - low) * 10.0) as usize).min(9)];
        (*sum, *count) = (*sum + outcome - centre, *count + 1.0);
    }
    bins.iter().map(|&(sum, count): &(f64, f64)| sum * sum / count.max(1.0)).sum()
}

impl Slice<'_> {
    /// The decision regions over two inputs, or the fitted curve over one.
    pub fn figure(&self) -> Figure {
        let output = &self.model.outputs()[self.output];
        let figure = match self.axes.up {
            Some(up) => self.regions(output, up),
            None => self.curve(output),
        };
        match self.model.inputs().len() - 1 - usize::from(self.axes.up.is_some()) {
            0 => figure,
            others => figure.note(format!("{} typical", text::count(others, "other input"))),
        }
    }

    /// A thumbnail of each hidden unit, in their order.
    pub fn thumbnails(&self) -> Vec<Thumbnail> {
        let (cases, shape) = self.grid(THUMBNAIL);
        let Some(hidden) = self.model.hidden(cases.view()) else { return Vec::new() };
        let thumbnail = |(unit, activations): (usize, ArrayView1<f64>)| {
            let weights = hidden.weights.row(unit);
            let (hue, weight) = match self.classes.len() {
                1 => (usize::from(weights[self.output] < 0.0), weights[self.output]),
                _ => self.greatest(weights),
            };
            // A logistic unit stays within 1. A rectified one is scaled to do so.
            let top = activations.fold(1.0, |top, &it| it.max(top));
            let tint =
                |(row, column)| Tint { hue, strength: activations[row * shape.1 + column] / top };
            let influence = weight.abs() * variance(activations.iter().copied()).sqrt();
            Thumbnail {
                unit,
                weight,
                influence,
                activation: Regions(Array2::from_shape_fn(shape, tint)),
            }
        };
        hidden.activations.columns().into_iter().enumerate().map(thumbnail).collect()
    }

    fn regions(&self, output: &Output, up: usize) -> Figure {
        let (cases, shape) = self.grid(RESOLUTION);
        let (answers, usual) = (self.model.predict(cases.view()), output.base_rate);
        let spread = variance(self.rows[0].outcomes.column(self.output).iter().copied()).sqrt();
        // Two colours meet at the base rate, so that a rare event has a region too.
        let tint = |answers: ArrayView1<f64>| {
            if self.classes.len() > 1 {
                let (hue, most) = self.greatest(answers);
                let others = self.classes.clone().filter(|&it| it != self.classes.start + hue);
                return Tint {
                    hue,
                    strength: most - others.map(|it| answers[it]).fold(0.0, f64::max),
                };
            }
            let answer = answers[self.output];
            let scale = match output.is_probability {
                true => answer * (1.0 - usual) + usual * (1.0 - answer),
                false => 2.0 * spread,
            };
            Tint { hue: usize::from(answer < usual), strength: (answer - usual).abs() / scale }
        };
        let tints =
            Array2::from_shape_fn(shape, |(row, column)| tint(answers.row(row * shape.1 + column)));

        let names: Vec<String> = match (self.classes.len(), output.is_probability) {
            (1, true) => vec!["yes".into(), "no".into()],
            (1, false) => {
                ["above", "below"].map(|side| format!("{side} {}", text::brief(usual))).into()
            }
            _ => self.model.outputs()[self.classes.clone()]
                .iter()
                .map(|it| class_name(&it.name))
                .collect(),
        };
        let mut plot = Plot::new(self.axis(self.axes.across), self.axis(up));
        for (side, rows) in self.rows.iter().enumerate() {
            let class_of = |row: usize| {
                let outcomes = rows.outcomes.row(row);
                (!outcomes[self.output].is_nan()).then(|| tint(outcomes).hue)
            };
            for (class, name) in names.iter().enumerate() {
                let own = (0..rows.len()).filter(|&row| class_of(row) == Some(class));
                let points = own.map(|row| {
                    (self.place(rows, row, self.axes.across), self.place(rows, row, up))
                });
                let (name, mark) =
                    (format!("{name}{}", ["", ", test"][side]), MARKS[class % MARKS.len()][side]);
                plot = plot.with(Series::new(name, Shape::Symbol(mark), Ink::Hue(class), points));
            }
        }
        plot.series.retain(|series| !series.points.is_empty());
        plot.regions = Some(Regions(tints));
        let subject = if self.classes.len() > 1 { output.name.split(" = ").next() } else { None };
        Figure::new(format!("Learned {}", subject.unwrap_or(&output.name)), plot)
    }

    fn curve(&self, output: &Output) -> Figure {
        let (across, (cases, (_, count))) = (self.axes.across, self.grid(2 * RESOLUTION));
        let (answers, axis) = (self.model.predict(cases.view()), self.axis(across));
        let curve =
            (0..count).map(|at| (self.along(across, at, count), answers[[at, self.output]]));
        let rows =
            [("training rows", Ink::Hue(1)), ("test rows", Ink::Plain)].into_iter().zip(self.rows);
        let rows = rows.zip(MARKS[0]).filter(|((_, rows), _)| !rows.is_empty());
        let mut plot = Plot::new(axis, Axis::new(&output.name)).with(Series::new(
            "network",
            Shape::Line,
            Ink::Accent,
            curve,
        ));
        for (((name, ink), rows), mark) in rows {
            let point = |row| (self.place(rows, row, across), rows.outcomes[[row, self.output]]);
            // Many rows at a whole cell each would hide the curve.
            let shape =
                if self.rows[0].len() > RESOLUTION { Shape::Dots } else { Shape::Symbol(mark) };
            plot.series.insert(
                plot.series.len() - 1,
                Series::new(name, shape, ink, (0..rows.len()).map(point)),
            );
        }
        Figure::new(format!("Learned {}", output.name), plot)
    }

    /// Among the classes, the place of the greatest of these values, and that value.
    fn greatest(&self, values: ArrayView1<f64>) -> (usize, f64) {
        let own = self.classes.clone().map(|output| values[output]).enumerate();
        own.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// A case for each place of a grid, row by row from the top, and the grid's shape.
    fn grid(&self, side: usize) -> (Array2<f64>, (usize, usize)) {
        let typical: Array1<f64> = self.rows[0].typical(self.model.inputs());
        let columns = side.min((MOST_VALUES / typical.len()).isqrt()).max(2);
        let rows = if self.axes.up.is_some() { columns } else { 1 };
        let value = |(case, input): (usize, usize)| {
            let at = match input {
                _ if input == self.axes.across => case % columns,
                _ if Some(input) == self.axes.up => rows - 1 - case / columns,
                _ => return typical[input],
            };
            let value = self.along(input, at, columns);
            if self.levels(input).is_empty() { value } else { value.round().abs() }
        };
        (Array2::from_shape_fn((rows * columns, typical.len()), value), (rows, columns))
    }

    /// The middle of one of `count` equal parts of an input's axis.
    fn along(&self, input: usize, at: usize, count: usize) -> f64 {
        let (low, high) = ends(&self.model.inputs()[input]);
        low + (high - low) * (at as f64 + 0.5) / count as f64
    }

    fn axis(&self, input: usize) -> Axis {
        let (levels, input) = (self.levels(input).to_vec(), &self.model.inputs()[input]);
        let (low, high) = ends(input);
        Axis { levels, ..Axis::new(&input.name).from(low).to(high) }
    }

    fn levels(&self, input: usize) -> &[String] {
        match &self.model.inputs()[input].kind {
            InputKind::Levels { levels, .. } => levels,
            InputKind::Number { .. } => &[],
        }
    }

    /// A row's place along an input. The rows of one level are spread over its band, by multiples
    /// of an irrational number, so that they do not hide one another.
    fn place(&self, rows: &Dataset, row: usize, input: usize) -> f64 {
        let is_spread = self.levels(input).len() > 1 && rows.len() > 4 * self.levels(input).len();
        let step = if input == self.axes.across { 2f64.sqrt() } else { 3f64.sqrt() };
        let jitter = if is_spread { 0.7 * ((row as f64 * step).fract() - 0.5) } else { 0.0 };
        rows.cases[[row, input]] + jitter
    }
}

fn ends(input: &Input) -> (f64, f64) {
    match input.kind {
        InputKind::Levels { ref levels, .. } => (-0.5, levels.len() as f64 - 0.5),
        InputKind::Number { low, high } => {
            let margin = if high > low { MARGIN * (high - low) } else { 1.0 };
            (low - margin, high + margin)
        }
    }
}

fn class_name(output: &str) -> String {
    output.split_once(" = ").map_or(output, |(_, class)| class).into()
}

#[cfg(test)]
mod tests {
    use ndarray::ArrayView2;

    use super::*;
    use crate::report::Drawing;

    /// Says yes where its first input is above 7 and its last below 2.
    struct Corner(Vec<Input>, Dataset);

    impl Predictor for Corner {
        fn inputs(&self) -> &[Input] {
            &self.0
        }

        fn outputs(&self) -> Vec<Output> {
            vec![Output { name: "y".into(), is_probability: true, base_rate: 0.06 }]
        }

        fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
            let answer = |(row, _)| f64::from(cases[[row, 0]] > 7.0 && cases[[row, 2]] < 2.0);
            Array2::from_shape_fn((cases.nrows(), 1), answer)
        }

        fn dataset(&self) -> &Dataset {
            &self.1
        }
    }

    #[test]
    fn the_regions_lie_under_their_rows_over_the_inputs_that_matter() {
        let input = |name: &str| Input {
            name: name.into(),
            kind: InputKind::Number { low: 0.0, high: 9.0 },
        };
        let model = Corner(["a", "b", "c"].map(input).into(), Dataset::default());
        let digit = |(row, input): (usize, usize)| (row / 10usize.pow(input as u32) % 10) as f64;
        let cases = Array2::from_shape_fn((1000, 3), digit);
        let labels = vec![String::new(); 1000];
        let rows = Dataset { outcomes: model.predict(cases.view()), cases, labels };
        let axes = Axes::strongest(&rows, 0);
        assert_eq!(axes, Axes { across: 0, up: Some(2) });

        let rows = &[rows.clone(), rows.select(&[])];
        let figure = Slice { model: &model, rows, axes, output: 0, classes: 0..1 }.figure();
        let Drawing::Plot(plot) = figure.drawing else { panic!("it is a plot") };
        let hue = |across, down| plot.regions.as_ref().unwrap().at(across, down).hue;
        assert_eq!([hue(0.9, 0.9), hue(0.9, 0.1), hue(0.1, 0.9)], [0, 1, 1]);
        assert_eq!((plot.series[0].name.as_str(), plot.series[0].points.len()), ("yes", 40));
        assert!(plot.series[0].points.iter().all(|&(a, c)| a > 7.0 && c < 2.0));
    }
}
