//! A run while it learns.

use std::ops::Range;

use super::detection::{diagonal, roc_curve, unit_square};
use super::short;
use crate::Method;
use crate::net::{History, Snapshot};
use crate::report::{Axis, Figure, Ink, Plot, Series, Shape, text};

/// Up to this epoch, the error's first fall is shown whole.
const EARLY_EPOCHS: usize = 8;

/// The mean squared error by epoch, on training and on test rows. The curve that chooses the best
/// epoch stands out. A `previous` run's test error lies faintly behind.
pub fn error_curves(snapshot: &Snapshot, previous: Option<&History>) -> Figure {
    let Snapshot { history, epoch, .. } = snapshot;
    let is_paper = snapshot.settings.method() == Method::Paper;
    let mut before = previous.map_or_else(Vec::new, History::test);
    // A long previous run would squeeze this one against the axis.
    before.retain(|point| point.0 <= (2 * epoch).max(20) as f64);
    let is_tested = !snapshot.problem.repeats_training;
    let test = if is_tested { history.test() } else { Vec::new() };
    let curves = [
        ("previous run", Ink::Faint, before),
        ("train", Ink::Hue(1), history.train()),
        ("test", if is_paper { Ink::Accent } else { Ink::Hue(3) }, test),
        ("validation", Ink::Accent, history.validation()),
    ];
    let mut plot = Plot::new(Axis::whole("epoch").from(0.0), Axis::new("mean squared error"));
    let mut notes = Vec::new();
    for (name, ink, points) in curves {
        let Some(&(_, latest)) = points.last() else { continue };
        notes.extend((ink != Ink::Faint).then(|| format!("{name} {}", text::brief(latest))));
        plot = plot.with(Series::new(name, Shape::Line, ink, points));
    }
    // The error of the first fiftieth of a run would flatten all that follows.
    let start = (*epoch as f64 / 50.0).max(1.0);
    let trained = plot.series.iter().flat_map(|it| &it.points).filter(|point| point.0 >= start);
    let (low, high) = trained.fold((f64::MAX, 0.0), |(a, b), it| (it.1.min(a), it.1.max(b)));
    let is_flattened = plot.ys().any(|error| error > high + (high - low));
    plot.y.high = (is_flattened && *epoch >= EARLY_EPOCHS).then_some(high + (high - low) / 2.0);
    let mut momentum = snapshot.network.made().settings.momentum();
    for change in &snapshot.changes {
        let label = match change.momentum.filter(|_| change.momentum != momentum) {
            Some(momentum) => format!("momentum {}", text::brief(momentum)),
            None => format!("rate {}", text::brief(change.rate)),
        };
        plot = plot.mark(change.epoch as f64, label, Ink::Plain);
        momentum = change.momentum;
    }
    if (1..*epoch).contains(&snapshot.best_epoch) {
        plot = plot.mark(snapshot.best_epoch as f64, "best", Ink::Good);
    }
    notes.reverse();
    Figure::new("Error", plot).note(notes.join("  "))
}

/// The ROC of each of these outputs on the test rows, with its area. It is nothing for numbers.
pub fn live_roc(snapshot: &Snapshot, outputs: Range<usize>) -> Option<Figure> {
    let mut plot = unit_square("P(false alarm)", "P(hit)").with(diagonal());
    let mut cautions = Vec::new();
    for (nth, scores) in snapshot.scores.outputs[outputs].iter().enumerate() {
        let (detection, ink) =
            (scores.detection()?, [Ink::Accent, Ink::Hue(1), Ink::Hue(3)][nth % 3]);
        let name = format!("{} {}", scores.name, short(detection.roc.area().unwrap_or(f64::NAN)));
        plot = plot.with(roc_curve(&name, Shape::Line, ink, &detection.roc));
        cautions.extend(detection.caution().map(|caution| format!("{}: {caution}", scores.name)));
    }
    Some(Figure::new("ROC, and its area a'", plot).note(cautions.join("  ")))
}
