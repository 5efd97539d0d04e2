//! Each input's effect curve, and the strongest pairs.

use super::words;
use crate::explain::{Effect, Importance, InputKind, Interaction, Output, Predictor, Watcher};
use crate::report::{
    Axis, Bar, Bars, Cell, Figure, Grid, Ink, Page, Plot, Series, Shade, Shape, Sheet, text,
};

/// A page draws about this many curves, of at most so many outputs.
const CURVES: usize = 120;
const OUTPUTS: usize = 6;
/// A page draws this many pairs, if they are at least this strong.
const PAIRS: usize = 3;
const LEAST_STRENGTH: f64 = 0.03;
/// A band reaches this many of the networks' standard deviations each way.
const BAND: f64 = 2.0;
/// The histogram under a curve has this many bars, the tallest of which has this share of the curve's height.
const BARS: usize = 24;
const HISTOGRAM_HEIGHT: f64 = 0.25;

/// The effects of a model's chief inputs, and their pairs.
#[derive(Clone, Debug)]
pub struct Effects {
    /// From the input that matters most.
    pub curves: Vec<Effect>,
    pub pairs: Vec<Interaction>,
}

impl Effects {
    /// Finds as many as a page draws. It gives nothing if the `watcher` stops it.
    pub fn find(
        model: &dyn Predictor,
        importance: Option<&Importance>,
        watcher: Watcher,
    ) -> Option<Self> {
        let mut inputs =
            importance.map_or_else(|| (0..model.inputs().len()).collect(), Importance::ranked);
        inputs.truncate(CURVES / model.outputs().len().min(OUTPUTS));
        Some(Self {
            curves: Effect::find(model, &inputs, watcher)?,
            pairs: Interaction::find(model, &inputs),
        })
    }

    /// Adds the curves and the pairs to a page.
    pub fn section(&self, page: &mut Page, model: &dyn Predictor) {
        let (inputs, outputs) = (model.inputs(), model.outputs());
        page.heading("What each input does").text(
            "Each curve is the mean answer if every case had that value, over the range seen in training. Grey bars show where the rows lie. A band shows how far the networks disagree on the curve's shape, as two standard deviations each way.",
        );
        if self.curves.len() < inputs.len() || outputs.len() > OUTPUTS {
            let (all, shown) = (
                text::count(inputs.len(), "input"),
                text::count(outputs.len().min(OUTPUTS), "output"),
            );
            page.text(format!(
                "These are the {} of {all} that matter most, on {shown}.",
                self.curves.len()
            ));
        }
        for output in 0..outputs.len().min(OUTPUTS) {
            let mut figures =
                Vec::from_iter(self.curves.iter().map(|it| effect_figure(model, it, output)));
            Figure::share_scale(&mut figures);
            figures.into_iter().for_each(|figure| _ = page.figure(figure));
        }
        let mut ranges =
            Sheet::new(["input", "output", "lowest", "lowest at", "highest", "highest at"]);
        for (effect, (at, output)) in self
            .curves
            .iter()
            .flat_map(|it| outputs.iter().enumerate().take(OUTPUTS).map(move |o| (it, o)))
        {
            let points = || effect.answers.column(at).into_iter().copied().zip(&effect.values);
            let ends = [
                points().min_by(|a, b| a.0.total_cmp(&b.0)),
                points().max_by(|a, b| a.0.total_cmp(&b.0)),
            ];
            let input = &inputs[effect.input];
            let ends = ends.into_iter().flatten().flat_map(|(answer, &value)| {
                [words::amount(output, answer), words::value(input, value)]
            });
            ranges.push(
                [input.name.clone(), output.name.clone()].into_iter().chain(ends).map(Cell::from),
            );
        }
        page.sheet(ranges);
        if !self.pairs.is_empty() {
            self.pairs_section(page, model);
        }
    }

    fn pairs_section(&self, page: &mut Page, model: &dyn Predictor) {
        let strong =
            || self.pairs.iter().take(PAIRS).filter(|pair| pair.strength >= LEAST_STRENGTH);
        page.heading("The strongest pairs");
        if strong().next().is_none() {
            page.text("No two of the chief inputs interact: their effects add up.");
            return;
        }
        page.text("Strength is the part of a pair's joint effect that is not the sum of its two effects, as a share of the spread of the answers. Probabilities are compared as log-odds.");
        let mut sheet = Sheet::new(["input", "with", "on", "strength"]);
        for pair in strong() {
            let [one, other] = pair.inputs.map(|input| model.inputs()[input].name.as_str().into());
            sheet.push([
                one,
                other,
                model.outputs().swap_remove(pair.output).name.into(),
                Cell::fixed(pair.strength, 2),
            ]);
        }
        page.sheet(sheet);
        strong().for_each(|pair| _ = page.figure(pair_figure(model, pair)));
    }

    /// Every point of every curve, for programs.
    pub fn sheet(&self, model: &dyn Predictor) -> Sheet {
        let (mut sheet, outputs) = (
            Sheet::new(["input", "value", "output", "answer", "low", "high", "rows"]),
            model.outputs(),
        );
        for effect in &self.curves {
            let input = &model.inputs()[effect.input];
            for (at, output) in outputs.iter().enumerate() {
                for (value, answer, band) in points(effect, output, at) {
                    let (low, high) = band.unwrap_or((f64::NAN, f64::NAN));
                    let [answer, low, high] =
                        [answer, low, high].map(|it| words::estimate(output, it));
                    let rows = (effect.marginal.values.contains(&value))
                        .then(|| effect.marginal.count_at(value) as usize);
                    let value = match input.kind {
                        InputKind::Number { .. } => value.into(),
                        InputKind::Levels { .. } => words::value(input, value).into(),
                    };
                    sheet.push([
                        input.name.as_str().into(),
                        value,
                        output.name.as_str().into(),
                        answer,
                        low,
                        high,
                        rows.into(),
                    ]);
                }
            }
        }
        sheet
    }
}

/// A value, its answer, and the ends of its band.
type Point = (f64, f64, Option<(f64, f64)>);

/// The points of a curve, whose band keeps to possible values.
fn points(effect: &Effect, output: &Output, at: usize) -> Vec<Point> {
    let answers = effect.answers.column(at);
    let floor = if answers.iter().all(|&answer| answer >= 0.0) { 0.0 } else { f64::MIN };
    let ceiling = if output.is_probability { 1.0 } else { f64::MAX };
    let point = |((&value, &answer), &spread): ((&f64, &f64), &f64)| {
        let band = ((answer - BAND * spread).max(floor), (answer + BAND * spread).min(ceiling));
        (value, answer, (!spread.is_nan()).then_some(band))
    };
    effect.values.iter().zip(answers).zip(effect.spreads.column(at)).map(point).collect()
}

/// One input's effect on one output: a curve over its histogram, or a bar for each level.
pub fn effect_figure(model: &dyn Predictor, effect: &Effect, at: usize) -> Figure {
    let (input, output) = (&model.inputs()[effect.input], &model.outputs()[at]);
    let (title, points) =
        (format!("{} by {}", output.name, input.name), points(effect, output, at));
    let InputKind::Number { low, high } = input.kind else {
        let bar = |(level, answer, interval)| {
            let share = effect.marginal.count_at(level) / effect.marginal.filled();
            let label = format!("{} ({})", words::value(input, level), text::chance(share));
            Bar {
                label,
                value: answer,
                interval,
                text: words::amount(output, answer),
                ink: Ink::Accent,
            }
        };
        return Figure::new(title, Bars(points.into_iter().map(bar).collect()))
            .note("with each level's share of the rows");
    };
    let scale = if output.is_probability { 100.0 } else { 1.0 };
    let band = points
        .iter()
        .filter_map(|&(value, _, band)| Some((value, scale * band?.0, scale * band?.1)));
    let line = points.iter().map(|&(value, answer, _)| (value, scale * answer));
    let axis = Axis::new(if output.is_probability { "%" } else { "mean answer" });
    let mut plot = Plot::new(Axis::new(&input.name).from(low).to(high), axis)
        .with(Series::band("networks' spread", Ink::Accent, band))
        .with(Series::new("effect", Shape::Line, Ink::Accent, line));
    plot.series.retain(|series| !series.points.is_empty());

    // The histogram stands below the curve, but not below zero if the answers cannot be.
    let (least, most) = plot.ys().fold((f64::NAN, f64::NAN), |(a, b), y| (a.min(y), b.max(y)));
    let height = HISTOGRAM_HEIGHT * (most - least).max(most.abs() / 100.0);
    let foot = if least >= 0.0 { (least - height).max(0.0) } else { least - height };
    let bars = effect.marginal.bars((low, high), BARS);
    let tallest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
    let bars = bars.into_iter().flat_map(|([from, to], rows)| {
        let top = foot + height * rows / tallest;
        [(from, foot, foot), (from, foot, top), (to, foot, top), (to, foot, foot)]
    });
    plot.series.insert(0, Series::band("rows", Ink::Faint, bars));
    Figure::new(title, plot)
}

fn pair_figure(model: &dyn Predictor, pair: &Interaction) -> Figure {
    let (inputs, output) =
        (pair.inputs.map(|input| &model.inputs()[input]), &model.outputs()[pair.output]);
    let [rows, columns] = [0, 1].map(|side| {
        pair.values[side].iter().map(|&value| words::value(inputs[side], value)).collect()
    });
    let (scale, unit) = if output.is_probability {
        (100.0, format!("{}, %", output.name))
    } else {
        (1.0, output.name.clone())
    };
    let grid = Grid {
        rows,
        columns,
        values: &pair.answers * scale,
        shade: Shade::Heat,
        unit,
        ..Grid::default()
    };
    Figure::new(format!("{} (down) and {} (across)", inputs[0].name, inputs[1].name), grid)
}
