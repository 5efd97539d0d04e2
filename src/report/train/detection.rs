//! How well a probability tells events from non-events.

use super::short;
use crate::net::{Detection, OutputScores};
use crate::report::{Axis, Cell, Figure, Ink, Plot, Series, Shape, Sheet};
use crate::score::{Confusion, Roc};

/// A curve is thinned to about this many points along its length.
const POINTS: f64 = 1000.0;

/// P(hit) against P(false alarm), with the diagonal, the linear model and the threshold. It is
/// nothing for a number. `threshold` stands in for the model's own.
pub fn roc(
    scores: &OutputScores,
    threshold: Option<f64>,
    published: &[(&str, f64)],
) -> Option<Figure> {
    let detection = scores.detection()?;
    let at = detection.roc.at(threshold.unwrap_or(detection.threshold));
    let plot = unit_square("P(false alarm)", "P(hit)")
        .with(diagonal())
        .with(roc_curve("linear", Shape::Dashed, Ink::Hue(1), &detection.linear))
        .with(roc_curve("network", Shape::Line, Ink::Accent, &detection.roc))
        .with(Series::new("threshold", Shape::Symbol('●'), Ink::Plain, [roc_point(at)]));
    let mut notes = vec![format!("a' {}", short(detection.roc.area().unwrap_or(f64::NAN)))];
    notes.extend(detection.caution());
    notes.extend(
        detection.interval.map(|(low, high)| format!("({} to {})", short(low), short(high))),
    );
    notes.extend(published.iter().map(|(system, area)| format!("{system} {}", short(*area))));
    notes.extend(detection.linear.area().map(|area| format!("linear {}", short(area))));
    Some(Figure::new(format!("ROC of {}", scores.name), plot).note(notes.join("  ")))
}

/// Precision against recall, over the base rate. It is nothing for a number.
pub fn precision_recall(scores: &OutputScores) -> Option<Figure> {
    let Detection { roc, linear, .. } = scores.detection()?;
    let curve = |roc: &Roc| thinned(roc, |table| (table.hit_rate(), table.precision()));
    let rate = scores.errors.network.mean_outcome();
    let plot = unit_square("recall", "precision")
        .with(Series::new("base rate", Shape::Dashed, Ink::Faint, [(0.0, rate), (1.0, rate)]))
        .with(Series::new("linear", Shape::Dashed, Ink::Hue(1), curve(linear)))
        .with(Series::new("network", Shape::Line, Ink::Accent, curve(roc)));
    let [own, linear] = [roc, linear].map(|roc| short(roc.average_precision().unwrap_or(f64::NAN)));
    let note = format!("average {own}  linear {linear}  base rate {}", short(rate));
    Some(Figure::new(format!("Precision of {}", scores.name), plot).note(note))
}

/// How often the event happened, against its forecast. It is nothing for a number.
pub fn reliability(scores: &OutputScores) -> Option<Figure> {
    let bins = &scores.detection()?.reliability;
    let points = || bins.iter().map(|bin| (bin.forecast, bin.observed));
    // A rare event's forecasts would huddle in one corner of the unit square.
    let highest = points().fold(0.0, |high, (forecast, observed)| forecast.max(observed).max(high));
    let end = Axis::new("").from(0.0).ticks([1.05 * highest].into_iter(), 5).high.min(1.0);
    // Where a true forecast's bin would lie 19 times in 20, given how few rows it has.
    let chance = bins.iter().map(|bin| {
        let reach = 1.96 * (bin.forecast * (1.0 - bin.forecast) / bin.count as f64).sqrt();
        (bin.forecast, (bin.forecast - reach).max(0.0), (bin.forecast + reach).min(end))
    });
    let plot =
        Plot::new(Axis::new("forecast").from(0.0).to(end), Axis::new("observed").from(0.0).to(end))
            .with(Series::band("within chance", Ink::Faint, chance))
            .with(diagonal())
            .with(Series::new("network", Shape::Line, Ink::Accent, points()))
            .with(Series::new("", Shape::Symbol('●'), Ink::Accent, points()));
    let skill = scores.errors.map(|errors| short(errors.skill()));
    let note = format!("Brier skill {}  linear {}", skill.network, skill.linear);
    Some(Figure::new(format!("Reliability of {}", scores.name), plot).note(note))
}

/// A confusion table, with the scores that follow from it.
pub fn confusion(table: Confusion) -> Sheet {
    let mut sheet = Sheet::new(["", "happened", "did not"]);
    sheet.push(["said yes".into(), table.hits.into(), table.false_alarms.into()]);
    sheet.push(["said no".into(), table.misses.into(), table.correct_noes.into()]);
    for (name, score) in RATES.into_iter().zip(rates(table)) {
        sheet.push([name.into(), score]);
    }
    sheet
}

pub(super) const COUNTS: [&str; 4] = ["hits", "misses", "false alarms", "correct noes"];
pub(super) const RATES: [&str; 5] =
    ["hit rate", "false-alarm rate", "false-alarm ratio", "TSS", "HSS"];

pub(super) fn counts(table: Confusion) -> [Cell; 4] {
    [table.hits, table.misses, table.false_alarms, table.correct_noes].map(Cell::from)
}

pub(super) fn rates(table: Confusion) -> [Cell; 5] {
    [
        table.hit_rate(),
        table.false_alarm_rate(),
        table.false_alarm_ratio(),
        table.tss(),
        table.hss(),
    ]
    .map(|score| Cell::fixed(score, 2))
}

pub(super) fn roc_curve(name: &str, shape: Shape, ink: Ink, roc: &Roc) -> Series {
    Series::new(name, shape, ink, thinned(roc, roc_point))
}

fn roc_point(table: Confusion) -> (f64, f64) {
    (table.false_alarm_rate(), table.hit_rate())
}

/// A point for each threshold, but for those that lie too close to the last one to be seen.
fn thinned(roc: &Roc, point: impl Fn(Confusion) -> (f64, f64)) -> Vec<(f64, f64)> {
    let part = |table: Confusion| ((table.hit_rate() + table.false_alarm_rate()) * POINTS).ceil();
    let parts = roc.steps().chunk_by(|a, b| part(a.1) == part(b.1));
    parts.map(|steps| point(steps[steps.len() - 1].1)).collect()
}

pub(super) fn unit_square(x: &str, y: &str) -> Plot {
    Plot::new(Axis::new(x).from(0.0).to(1.0), Axis::new(y).from(0.0).to(1.0))
}

pub(super) fn diagonal() -> Series {
    Series::new("", Shape::Dashed, Ink::Faint, [(0.0, 0.0), (1.0, 1.0)])
}
