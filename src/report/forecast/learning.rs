//! The paper's forecaster as it learns a series: values fall into clusters, each of which is a node,
//! and each value strengthens the connection to its node from the one before.

use ndarray::Array2;

use super::figures::{position, time_axis};
use super::words;
use crate::forecast::{Problem, Trace};
use crate::report::{Axis, Figure, Ink, Plot, Regions, Series, Shape, Tint, text};

/// More nodes than a wide terminal has columns share their bars.
const MOST_BARS: usize = 200;

/// A series, of which the first `steps` have been learned.
pub struct Learning<'a> {
    pub problem: &'a Problem,
    pub series: usize,
    /// A trace by the paper's method, with at least one step of history.
    pub trace: &'a Trace,
    /// From 1 to the length of the history.
    pub steps: usize,
}

impl Learning<'_> {
    /// What the latest value did.
    pub fn sentence(&self) -> String {
        let history = self.problem.history(self.series);
        let when = words::step(history.timeline, self.steps - 1);
        let Some(node) = self.node(self.steps - 1) else {
            return format!("{when} has no value, so nothing is learned from it.");
        };
        let value = text::brief(history.values[self.steps - 1]);
        let connection = self.latest_connection().map(|latest| {
            let count = self.connections().filter(|&it| it == latest).count();
            let (from, count) = (self.name(latest.0), text::fixed(count as f64, 0));
            format!(" The connection to it from {from} now counts {count}.")
        });
        let connection = connection.unwrap_or_default();
        format!("{when}: {value} falls into the node at {}.{connection}", self.name(node))
    }

    /// The latest `past` values.
    pub fn values(&self, past: usize) -> Figure {
        let history = self.problem.history(self.series);
        let x = |step| position(history.timeline, step);
        let (first, last) = (self.steps.saturating_sub(past), self.steps - 1);
        let point = |step: usize| (x(step), history.values[step]);
        let range = Axis::new("").ticks(history.observed(), 8);
        let end = past.clamp(self.steps, history.values.len()) - 1;
        let across = time_axis(history.timeline).from(x(first)).to(x(end));
        let plot = Plot::new(across, Axis::new("").from(range.low).to(range.high))
            .with(Series::new("", Shape::Line, Ink::Plain, (first..=last).map(point)))
            .with(Series::new("", Shape::Symbol('●'), Ink::Accent, [point(last)]));
        Figure::new(&self.problem.set().series[self.series].name, plot).note("one value at a time")
    }

    /// How many values have fallen into each node.
    pub fn clusters(&self) -> Figure {
        let (share, axis) = self.axis("node", MOST_BARS);
        let tally = |steps: usize| {
            let mut counts = vec![0.0; axis.levels.len() + 1];
            (0..steps).filter_map(|step| self.node(step)).for_each(|it| counts[it / share] += 1.0);
            counts
        };
        // The axis allows for the values to come, so that the columns are seen to grow.
        let most = tally(self.trace.history.len()).into_iter().fold(1.0, f64::max);
        let columns = (0..).zip(tally(self.steps)).map(|(at, count)| (f64::from(at) - 0.5, count));
        let mut plot = Plot::new(axis.clone(), Axis::whole("values").from(0.0).to(most))
            .with(Series::new("", Shape::Columns, Ink::Hue(0), columns));
        if let Some(node) = self.node(self.steps - 1) {
            plot = plot.mark((node / share) as f64, self.name(node), Ink::Accent);
        }
        let paper = self.problem.params().paper;
        let nodes = text::count(self.trace.values.len(), "node");
        Figure::new("Clusters", plot).note(format!("{nodes}  by {}", paper.clustering))
    }

    /// The matrix of first-degree connections, in at most `side` squares each way.
    pub fn matrix(&self, side: usize) -> Figure {
        let (share, from) = self.axis("from", side);
        let side = from.levels.len();
        let mut counts = Array2::<f64>::zeros((side, side));
        self.connections()
            .for_each(|(from, to)| counts[[side - 1 - to / share, from / share]] += 1.0);
        let most = counts.fold(0.0, |most, &count| count.max(most));
        // Shades go by the logarithm, as most connections are seen once or twice.
        let strength =
            |count: f64| if count > 0.0 { 0.45 + 0.45 * count.log(most.max(3.0)) } else { 0.0 };
        let latest =
            self.latest_connection().map(|(from, to)| ((from / share) as f64, (to / share) as f64));
        let mut plot = Plot::new(from.clone(), Axis { label: "to".into(), ..from })
            .with(Series::new("", Shape::Symbol('●'), Ink::Hue(1), latest));
        plot.regions = Some(Regions(counts.mapv(|it| Tint { hue: 0, strength: strength(it) })));
        let notes = [
            (share > 1).then(|| format!("{share} nodes a square")),
            self.problem.params().paper.pooled.then(|| "this series' part".into()),
            Some(format!("darkest {}×", text::fixed(most, 0))),
        ];
        Figure::new("Connections", plot)
            .note(Vec::from_iter(notes.into_iter().flatten()).join("  "))
    }

    /// An axis of the nodes in at most so many places, and how many nodes share a place.
    fn axis(&self, label: &str, places: usize) -> (usize, Axis) {
        let share = self.trace.values.len().div_ceil(places.max(1));
        let levels: Vec<_> =
            (0..self.trace.values.len()).step_by(share).map(|it| self.name(it)).collect();
        (
            share,
            Axis {
                levels: levels.clone(),
                ..Axis::new(label).from(-0.5).to(levels.len() as f64 - 0.5)
            },
        )
    }

    fn node(&self, step: usize) -> Option<usize> {
        self.trace.history[step].map(|node| node as usize)
    }

    fn name(&self, node: usize) -> String {
        text::brief(self.trace.values[node])
    }

    /// The connection that each step so far has strengthened.
    fn connections(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..self.steps).filter_map(|step| self.node(step - 1).zip(self.node(step)))
    }

    fn latest_connection(&self) -> Option<(usize, usize)> {
        self.node(self.steps.checked_sub(2)?).zip(self.node(self.steps - 1))
    }
}
