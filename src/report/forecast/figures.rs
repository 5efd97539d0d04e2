//! The chart of a forecast.

use crate::data::series::Timeline;
use crate::forecast::{Prediction, Trial};
use crate::report::{Axis, Figure, Ink, Plot, Series, Shape, day_number};
use crate::score::forecast::{Outcome, Scores};

/// One series' history and forecast.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub trial: &'a Trial,
    pub series: usize,
    /// How many steps of the forecast are drawn. The whole of it fixes the axes.
    pub steps: usize,
    /// The other method's forecast, to set beside it; it may be empty.
    pub other: &'a [Prediction],
    /// How many steps of history are drawn.
    pub past: usize,
    /// The step ahead, from 0, that is marked.
    pub selected: Option<usize>,
    /// The steps of history that are lit, as that step recalls them.
    pub recalled: &'a [usize],
}

impl<'a> Chart<'a> {
    /// The whole history and forecast.
    pub fn new(trial: &'a Trial, series: usize) -> Self {
        Self {
            trial,
            series,
            steps: usize::MAX,
            other: &[],
            past: usize::MAX,
            selected: None,
            recalled: &[],
        }
    }

    /// The figure, with the SMAPE so far in its note if there are actual values.
    pub fn figure(&self) -> Figure {
        let (problem, forecast) =
            (self.trial.problem(), &self.trial.forecast.forecasts[self.series]);
        let (history, end) = (problem.history(self.series), problem.end(self.series));
        let (origin, method) = (history.values.len(), self.trial.method());
        let x = |step: usize| position(history.timeline, step);
        let point = |step: usize| (x(step), problem.actual(self.series, step));
        let first = origin.saturating_sub(self.past);
        let known = (first..if problem.hidden() > 0 { end } else { origin })
            .filter(|&step| problem.is_open(self.series, step));
        let band = |name, of: fn(&Prediction) -> (f64, f64)| {
            Series::band(
                name,
                Ink::Accent,
                forecast.iter().take(self.steps).map(|it| (x(it.step), of(it).0, of(it).1)),
            )
        };
        let line = |name: String, ink, forecast: &[Prediction]| {
            let shape = if forecast.len() > 1 { Shape::Line } else { Shape::Symbol('●') };
            Series::new(
                name,
                shape,
                ink,
                forecast.iter().take(self.steps).map(|it| (x(it.step), it.value)),
            )
        };
        let planned = self.trial.planned.as_ref().map_or(&[][..], |it| &it.forecasts[self.series]);
        let name = match (self.other, planned) {
            ([], []) => "forecast".into(),
            ([], _) => "what if".into(),
            _ => method.to_string(),
        };

        let across = time_axis(history.timeline);
        let lit = self.recalled.iter().copied().filter(|&step| step >= first).map(point);
        let extras = [
            line(method.other().to_string(), Ink::Hue(1), self.other),
            line("as planned".into(), Ink::Hue(2), planned),
            Series::new("recalled", Shape::Symbol('◆'), Ink::Good, lit),
        ];
        let plot = Plot::new(across.to(x(end - 1)), Axis::new(""))
            .with(band("95%", Prediction::interval_95))
            .with(band("80%", Prediction::interval_80))
            .with(Series::new("actual", Shape::Line, Ink::Plain, known.map(point)));
        let plot = extras.into_iter().filter(|it| !it.points.is_empty()).fold(plot, Plot::with);
        let mut plot = plot.with(line(name, Ink::Accent, forecast));
        let selected = self.selected.and_then(|ahead| forecast.get(ahead));
        let mark = |it: &Prediction| {
            Series::new("", Shape::Symbol('●'), Ink::Accent, [(x(it.step), it.value)])
        };
        plot.series.extend(selected.map(mark));
        // The axis allows for the steps to come, so that it holds still while they are drawn.
        let coming = forecast.iter().flat_map(|step| <[f64; 2]>::from(step.interval_95()));
        let range = plot.y.ticks(
            plot.ys().chain(coming).chain(self.other.iter().chain(planned).map(|it| it.value)),
            8,
        );
        plot.y = plot.y.from(range.low).to(range.high);
        let plot = plot.mark(x(origin.saturating_sub(1)), "", Ink::Faint);
        Figure::new(&problem.set().series[self.series].name, plot).note(self.note(forecast))
    }

    fn note(&self, forecast: &[Prediction]) -> String {
        let smape = |forecast: &[Prediction]| {
            let actual = |step| self.trial.problem().actual(self.series, step);
            let outcome = |it: &Prediction| Outcome {
                actual: actual(it.step),
                forecast: it.value,
                intervals: None,
            };
            Scores::new(&[], 1, forecast.iter().take(self.steps).map(outcome)).smape.get()
        };
        let name = if self.steps < forecast.len() { "SMAPE so far" } else { "SMAPE" };
        match (smape(forecast), smape(self.other)) {
            (ours, _) if ours.is_nan() => String::new(),
            (ours, other) if other.is_nan() => format!("{name} {ours:.1}"),
            (ours, other) => {
                format!("{name} {ours:.1}  {} {other:.1}", self.trial.method().other())
            }
        }
    }
}

pub(super) fn time_axis(timeline: Timeline) -> Axis {
    if timeline.cadence().is_some() { Axis::dates("") } else { Axis::whole("step") }
}

/// Where a step lies on its [`time_axis`].
pub(super) fn position(timeline: Timeline, step: usize) -> f64 {
    timeline
        .moment(step)
        .map(day_number)
        .or(timeline.number(step).map(|n| n as f64))
        .unwrap_or(f64::NAN)
}
