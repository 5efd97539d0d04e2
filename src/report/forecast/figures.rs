//! The charts of a forecast: its course, and the learning behind it.

use crate::Method;
use crate::data::series::Timeline;
use crate::forecast::{Prediction, Problem};
use crate::report::{Axis, Figure, Ink, Plot, Series, Shape, day_number};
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

/// The surprise at each of the first `steps` of learning, smoothed, on axes that hold them all.
pub fn learning_curve(surprises: &[f64], steps: usize) -> Figure {
    /// Single batches are noisy, so each point is the mean of a stretch of them.
    const POINTS: usize = 60;
    let stretch = surprises.len().div_ceil(POINTS).max(1);
    let mean = |(at, batches): (usize, &[f64])| {
        ((at * stretch) as f64, batches.iter().sum::<f64>() / batches.len() as f64)
    };
    let points: Vec<(f64, f64)> = surprises.chunks(stretch).enumerate().map(mean).collect();
    let up = Axis::new("surprise");
    let range = up.ticks(points.iter().map(|point| point.1), 4);
    let across = Axis::whole("batch").from(0.0).to(surprises.len() as f64);
    let learned = points.into_iter().take(steps.div_ceil(stretch));
    let curve = Series::new("at the nodes that really fired", Shape::Line, Ink::Hue(0), learned);
    Figure::new("Learning", Plot::new(across, up.from(range.low).to(range.high)).with(curve))
}
