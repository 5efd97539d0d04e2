//! The charts of a forecast: its course, the nodes that fired, the reasons, and the learning.

use ndarray::Array2;

use super::words;
use crate::Method;
use crate::data::series::Timeline;
use crate::neurosolver::forecast::{Firing, Prediction, Problem, Remedy, Trace};
use crate::report::{
    Axis, Bar, Bars, Figure, Grid, Ink, Plot, Series, Shade, Shape, day_number, text,
};
use crate::score::forecast::{Outcome, Scores};

/// One series' history and forecast.
#[derive(Clone, Copy, Debug)]
pub struct Chart<'a> {
    /// What was forecast.
    pub problem: &'a Problem,
    /// Which series.
    pub series: usize,
    /// The method that made the forecast.
    pub method: Method,
    /// The whole forecast, which fixes the axes.
    pub forecast: &'a [Prediction],
    /// How many of its steps are drawn.
    pub steps: usize,
    /// The other method's forecast, to set beside it; it may be empty.
    pub other: &'a [Prediction],
    /// How many steps of history are drawn.
    pub past: usize,
}

impl Chart<'_> {
    /// The figure, with the SMAPE so far in its note if there are actual values.
    pub fn figure(&self) -> Figure {
        let (history, actuals) =
            (self.problem.history(self.series), self.problem.actuals(self.series));
        let (origin, timeline) = (history.values.len(), history.timeline);
        let x = |step: usize| position(timeline, step);
        let first = origin.saturating_sub(self.past);
        let known = (first..).map(x).zip(history.values[first..].iter().chain(actuals).copied());
        let ahead = || (origin..).map(x).zip(self.forecast).take(self.steps);
        let band = |name, of: fn(&Prediction) -> (f64, f64)| {
            Series::band(name, Ink::Accent, ahead().map(|(x, step)| (x, of(step).0, of(step).1)))
        };
        let shape = if self.problem.horizon() > 1 { Shape::Line } else { Shape::Symbol('●') };
        let name = if self.other.is_empty() { "forecast".into() } else { self.method.to_string() };

        let across =
            if timeline.cadence().is_some() { Axis::dates("") } else { Axis::whole("step") };
        let mut plot = Plot::new(across.to(x(origin + self.problem.horizon() - 1)), Axis::new(""))
            .with(band("95%", |step| step.interval_95))
            .with(band("80%", |step| step.interval_80))
            .with(Series::new("actual", Shape::Line, Ink::Plain, known));
        if !self.other.is_empty() {
            let points =
                (origin..).map(x).zip(self.other.iter().map(|step| step.value)).take(self.steps);
            plot = plot.with(Series::new(
                self.method.other().to_string(),
                shape.clone(),
                Ink::Hue(1),
                points,
            ));
        }
        plot = plot.with(Series::new(
            name,
            shape,
            Ink::Accent,
            ahead().map(|(x, step)| (x, step.value)),
        ));
        // The axis allows for the steps to come, so that it holds still while they are drawn.
        let coming = self.forecast.iter().flat_map(|step| [step.interval_95.0, step.interval_95.1]);
        let range = plot
            .y
            .ticks(plot.ys().chain(coming).chain(self.other.iter().map(|step| step.value)), 8);
        plot.y = plot.y.from(range.low).to(range.high);
        let plot = plot.mark(x(origin.saturating_sub(1)), "", Ink::Faint);
        Figure::new(&self.problem.set().series[self.series].name, plot).note(self.note(actuals))
    }

    fn note(&self, actuals: &[f64]) -> String {
        let smape = |forecast: &[Prediction]| {
            let outcome = |(&actual, step): (&f64, &Prediction)| Outcome {
                actual,
                forecast: step.value,
                intervals: None,
            };
            Scores::new(&[], 1, actuals.iter().zip(forecast).take(self.steps).map(outcome))
                .smape
                .get()
        };
        match (smape(self.forecast), smape(self.other)) {
            (ours, _) if ours.is_nan() => String::new(),
            (ours, other) if other.is_nan() => format!("SMAPE {ours:.1}"),
            (ours, other) => format!("SMAPE {ours:.1}  {} {other:.1}", self.method.other()),
        }
    }
}

fn position(timeline: Timeline, step: usize) -> f64 {
    timeline
        .moment(step)
        .map(day_number)
        .or(timeline.number(step).map(|n| n as f64))
        .unwrap_or(f64::NAN)
}

/// How much of a trace has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reveal {
    /// The steps that have fired.
    pub fired: usize,
    /// The inputs that have arrived at the step after those.
    pub arrived: usize,
}

/// Nodes by step ahead, shaded by their share of each step's activation. It has at most so many
/// rows, and shows a window of at most so many steps, which follows the firing.
pub fn raster(trace: &Trace, reveal: Reveal, most_rows: usize, most_steps: usize) -> Figure {
    let begun = reveal.fired + usize::from(reveal.arrived > 0);
    let latest = begun.saturating_sub(trace.first).min(trace.firings.len());
    let skipped = latest.saturating_sub(most_steps);
    let window = &trace.firings[skipped..trace.firings.len().min(skipped + most_steps)];
    let first = trace.first + skipped;
    let bins = Bins::new(trace, window, most_rows);
    let mut values = Array2::from_elem((bins.rows, window.len()), f64::NAN);
    let marks = [
        ("inhibited", '×', Ink::Bad),
        ("fired", '●', Ink::Accent),
        ("boost", '▲', Ink::Good),
        ("cycle", '◆', Ink::Good),
    ];
    let mut symbols =
        marks.map(|(name, symbol, ink)| Series::new(name, Shape::Symbol(symbol), ink, []));

    for (column, firing) in window.iter().enumerate().take(latest - skipped) {
        let has_fired = first + column < reveal.fired;
        let shares = trace.shares(firing, if has_fired { usize::MAX } else { reveal.arrived });
        let mut shades = values.column_mut(column);
        shades.fill(0.0);
        for (at, (node, share)) in firing.activity.iter().zip(shares).enumerate() {
            let Some(row) = bins.row(node.node) else { continue };
            shades[row] += share;
            let mark = match firing.remedy {
                _ if at != firing.fired || !has_fired => node.is_inhibited.then_some(0),
                None => Some(1),
                Some(Remedy::Boost(_)) => Some(2),
                Some(Remedy::Cycle(_)) => Some(3),
            };
            if let Some(mark) = mark {
                symbols[mark].points.push((column as f64, row as f64));
            }
        }
        let most = shades.fold(f64::MIN_POSITIVE, |most, &shade| shade.max(most));
        shades /= most;
    }

    let note = match trace.method {
        Method::Default => "errors from the baseline",
        Method::Paper => "each is a value",
    };
    let grid = Grid {
        rows: (0..bins.rows).map(|row| bins.label(trace, row)).collect(),
        columns: (first + 1..).take(window.len()).map(|step| step.to_string()).collect(),
        values,
        shade: Shade::Heat,
        unit: "activation".into(),
        symbols: symbols.into_iter().filter(|series| !series.points.is_empty()).collect(),
    };
    Figure::new("Nodes by step", grid).note(note)
}

/// The nodes that matter in a run of firings, shared out among rows from the highest.
struct Bins {
    lowest: usize,
    nodes: usize,
    rows: usize,
}

impl Bins {
    fn new(trace: &Trace, firings: &[Firing], most_rows: usize) -> Self {
        /// A node with less than this share of the leading node's activity would not show.
        const VISIBLE: f64 = 0.25;
        let visible = firings.iter().flat_map(|firing| {
            let shares = trace.shares(firing, usize::MAX);
            let least = VISIBLE * shares.iter().copied().fold(0.0, f64::max);
            let nodes =
                firing.activity.iter().zip(shares).filter(move |&(_, share)| share >= least);
            nodes.map(|(node, _)| node.node).chain([firing.activity[firing.fired].node])
        });
        let (lowest, highest) =
            visible.fold((usize::MAX, 0), |(low, high), node| (node.min(low), node.max(high)));
        let nodes = (highest + 1).saturating_sub(lowest);
        Self { lowest, nodes, rows: nodes.min(most_rows.max(1)) }
    }

    fn row(&self, node: usize) -> Option<usize> {
        let above = node.checked_sub(self.lowest).filter(|&above| above < self.nodes)?;
        Some(self.rows - 1 - above * self.rows / self.nodes)
    }

    fn label(&self, trace: &Trace, row: usize) -> String {
        let middle = (2 * (self.rows - row) - 1) * self.nodes / (2 * self.rows);
        let value = trace.nodes[self.lowest + middle];
        match trace.method {
            Method::Default => format!("{value:+.1}"),
            Method::Paper => text::brief(value),
        }
    }
}

/// What made a firing, in at most so many bars. The default method's are in the series' units, and
/// add up to the forecast. The paper's are the strengths that reached the node that fired.
pub fn reasons(method: Method, firing: &Firing, most_bars: usize) -> Figure {
    let size = words::size(firing);
    let shown = |value| text::fixed(value, words::decimals(size));
    let bar = |label: &str, value: f64, text: String| {
        let ink = if value < 0.0 { Ink::Bad } else { Ink::Good };
        Bar { label: label.into(), value, interval: None, text, ink }
    };
    let total = |label: &str, text| bar(label, 0.0, text);
    let mut bars = Vec::new();
    if method == Method::Paper {
        for input in &firing.inputs {
            let strength = input.sent[firing.fired];
            bars.push(bar(&input.push.cause, strength, text::brief(strength)));
        }
        bars.push(total("Activation", text::brief(firing.activity[firing.fired].activation)));
    } else {
        let parts =
            firing.baseline.iter().enumerate().filter(|(at, part)| *at == 0 || part.amount != 0.0);
        bars.extend(parts.map(|(at, part)| {
            total(
                &part.cause,
                if at == 0 { shown(part.amount) } else { words::signed(part.amount, size) },
            )
        }));
        let mut pushes: Vec<_> = firing.inputs.iter().map(|input| &input.push).collect();
        pushes.sort_by(|a, b| b.amount.abs().total_cmp(&a.amount.abs()));
        let room = most_bars.saturating_sub(bars.len() + 1);
        let (named, rest) = pushes.split_at(if pushes.len() > room {
            room.saturating_sub(1)
        } else {
            pushes.len()
        });
        bars.extend(
            named
                .iter()
                .map(|push| bar(&push.cause, push.amount, words::signed(push.amount, size))),
        );
        if !rest.is_empty() {
            let amount = rest.iter().map(|push| push.amount).sum();
            bars.push(bar(&format!("{} others", rest.len()), amount, words::signed(amount, size)));
        }
    }
    bars.push(total("Forecast", shown(firing.prediction.value)));
    Figure::new("Why", Bars(bars))
}

/// The surprise at each of the first `steps` of learning, smoothed, on axes that hold them all.
pub fn learning_curve(surprises: &[f64], steps: usize) -> Figure {
    /// Single batches are noisy, so each point is the mean of a stretch of them.
    const POINTS: usize = 60;
    let stretch = surprises.len().div_ceil(POINTS).max(1);
    let mean = |(at, batches): (usize, &[f64])| {
        ((at * stretch) as f64, batches.iter().sum::<f64>() / batches.len() as f64)
    };
    let points = surprises[..steps.min(surprises.len())].chunks(stretch).enumerate().map(mean);
    let plot =
        Plot::new(Axis::whole("batch").from(0.0).to(surprises.len() as f64), Axis::new("surprise"));
    Figure::new(
        "Learning",
        plot.with(Series::new("-ln p(true node)", Shape::Line, Ink::Hue(0), points)),
    )
}
