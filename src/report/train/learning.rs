//! A run while it learns.

use std::ops::Range;

use super::detection::{roc, roc_curve};
use crate::flare::example::published;
use crate::net::{History, Snapshot};
use crate::report::{Axis, Drawing, Figure, Ink, Plot, Series, Shape, text};

/// Up to this epoch, the error's first fall is shown whole.
const EARLY_EPOCHS: usize = 8;

/// The paper's overall prediction error of these targets, by epoch, on training and on test rows.
/// A `previous` run's test error lies faintly behind.
pub fn error_curves(view: &Snapshot, targets: Range<usize>, previous: Option<&History>) -> Figure {
    let names = &view.problem.schema.targets;
    let is_one = targets.len() == 1;
    let mut plot =
        Plot::new(Axis::whole("epoch").from(0.0), Axis::new("mean absolute error").from(0.0));
    for (nth, target) in targets.clone().enumerate() {
        let Some(previous) = previous else { break };
        let mut points = previous.test(target);
        // A long previous run would squeeze this one against the axis.
        points.retain(|point| point.0 <= (2 * view.epoch).max(20) as f64);
        let name = if nth == 0 { "previous run" } else { "" };
        plot = plot.with(Series::new(name, Shape::Line, Ink::Faint, points));
    }
    for target in targets.clone() {
        let (train, test) = (view.history.train(target), view.history.test(target));
        plot.series.extend(match is_one {
            true => [
                Series::new("train", Shape::Dashed, Ink::Hue(0), train),
                Series::new("test", Shape::Line, Ink::Accent, test),
            ],
            false => Series::pair(
                &names[target].name,
                Ink::Hue(target),
                [("train", train), ("test", test)],
            ),
        });
    }
    // The untrained network's error would flatten all that follows.
    let trained = plot.series.iter().flat_map(|it| &it.points).filter(|point| point.0 >= 2.0);
    let highest = trained.map(|point| point.1).reduce(f64::max);
    plot.y.high = highest.filter(|_| view.epoch >= EARLY_EPOCHS).map(|it| 1.25 * it);
    let mut pace = view.network.made().settings.momentum();
    for change in &view.changes {
        let label = match change.momentum.filter(|_| change.momentum != pace) {
            Some(momentum) => format!("momentum {}", text::brief(momentum)),
            None => format!("rate {}", text::brief(change.rate)),
        };
        plot = plot.mark(change.epoch as f64, label, Ink::Plain);
        pace = change.momentum;
    }
    if (1..view.epoch).contains(&view.best_epoch) {
        plot = plot.mark(view.best_epoch as f64, "best", Ink::Good);
    }
    if !is_one {
        return Figure::new("Prediction error", plot);
    }
    let latest =
        |curve: Vec<(f64, f64)>| text::brief(curve.last().map_or(f64::NAN, |point| point.1));
    let (train, test) = (view.history.train(targets.start), view.history.test(targets.start));
    Figure::new(format!("Prediction error of {}", names[targets.start].name), plot).note(format!(
        "test {}  train {}",
        latest(test),
        latest(train)
    ))
}

/// One output's [`roc`] as the paper draws it: over the untrained curve, and with the published
/// areas if the table is the paper's. It is nothing for a number.
pub fn live_roc(view: &Snapshot, output: usize) -> Option<Figure> {
    let scores = &view.scores.outputs[output];
    let mut figure = roc(scores, None, &published(&view.problem.name, &scores.name))?;
    let untrained = &view.untrained.outputs[output].detection()?.roc;
    if let Drawing::Plot(plot) = &mut figure.drawing {
        // In a small pane, the linear model and the threshold would hide the curve that moves.
        plot.series.retain(|series| ["", "network"].contains(&series.name.as_str()));
        plot.series.insert(1, roc_curve("untrained", Shape::Line, Ink::Faint, untrained));
    }
    Some(figure)
}
