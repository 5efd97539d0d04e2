//! 95% confidence intervals for the scores, allowing for weights and for clustered rows.
//!
//! They cover the luck of which rows were scored, and not that of which rows were learned from.

use std::collections::BTreeMap;
use std::ops::Range;

use super::answers::{Answers, known_rows, likeliest};
use crate::score::{Ratio, Roc, Z_95, wilson};

/// With fewer events or non-events than this, scores are mostly chance.
pub const FEW_EVENTS: usize = 10;

/// A measure of the network that can have an interval.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the field's own")]
pub enum Metric {
    Skill,
    Accuracy,
    Mse,
    Rmse,
    Mae,
    /// The share of outcomes that lie in their prediction intervals.
    Coverage,
    AveragePrecision,
    HitRate,
    FalseAlarmRate,
    FalseAlarmRatio,
    Tss,
    Hss,
}

/// The low and the high end for each metric that has them.
pub type Intervals = BTreeMap<Metric, (f64, f64)>;

/// The ratio of two weighted sums over the rows in which this output is known.
fn ratio(folds: &[Answers], output: usize, terms: impl Fn(&Answers, usize) -> (f64, f64)) -> Ratio {
    Ratio::new(known_rows(folds, output).map(|(fold, row)| {
        let ((above, below), weight) = (terms(fold, row), fold.weights[row]);
        (fold.clusters[row], weight * above, weight * below)
    }))
}

/// The share of rows whose likeliest class by `guess` was right.
pub fn accuracy(
    folds: &[Answers],
    classes: &Range<usize>,
    guess: impl Fn(&Answers, [usize; 2]) -> f64,
) -> Ratio {
    ratio(folds, classes.start, |fold, row| {
        let said = likeliest(classes.clone().map(|class| guess(fold, [row, class])));
        (fold.actual[[row, classes.start + said]], 1.0)
    })
}

/// The share of outcomes within their prediction intervals. It is NaN without any.
pub fn coverage(folds: &[Answers], output: usize) -> Ratio {
    ratio(folds, output, |fold, row| {
        let [low, high] = fold.ends.each_ref().map(|ends| ends[[row, output]]);
        (f64::from((low..=high).contains(&fold.actual[[row, output]])), f64::from(!low.is_nan()))
    })
}

/// The interval of these outputs' joint skill, given their mean outcomes.
pub fn skill(folds: &[Answers], outputs: Range<usize>, means: &[f64]) -> Option<(f64, f64)> {
    let unexplained = ratio(folds, outputs.start, |fold, row| {
        outputs.clone().zip(means).fold((0.0, 0.0), |(error, spread), (output, mean)| {
            let actual = fold.actual[[row, output]];
            (
                error + (fold.network[[row, output]] - actual).powi(2),
                spread + (actual - mean).powi(2),
            )
        })
    });
    unexplained.positive().map(|(low, high)| (1.0 - high, 1.0 - low))
}

/// The intervals of one output's errors.
pub fn of_errors(folds: &[Answers], output: usize, mean: f64) -> Intervals {
    let error = |power| {
        let miss = |fold: &Answers, row| fold.network[[row, output]] - fold.actual[[row, output]];
        ratio(folds, output, |fold, row| (miss(fold, row).abs().powi(power), 1.0)).positive()
    };
    let squared = error(2);
    present([
        (Metric::Skill, skill(folds, output..output + 1, &[mean])),
        (Metric::Mse, squared),
        (Metric::Rmse, squared.map(|(low, high)| (low.sqrt(), high.sqrt()))),
        (Metric::Mae, error(1)),
        (Metric::Coverage, coverage(folds, output).share()),
    ])
}

/// The intervals of one probability's rates at its threshold. These count rows, whatever their weights.
pub fn of_detection(folds: &[Answers], output: usize, roc: &Roc) -> Intervals {
    let count = |terms: &dyn Fn(f64, f64) -> (f64, f64)| {
        Ratio::new(known_rows(folds, output).map(|(fold, row)| {
            let said = f64::from(fold.network[[row, output]] >= fold.thresholds[output]);
            let (above, below) = terms(said, fold.actual[[row, output]]);
            (fold.clusters[row], above, below)
        }))
    };
    let hits = count(&|said, was| (said * was, was));
    let alarms = count(&|said, was| (said * (1.0 - was), 1.0 - was));
    // Newcombe's interval for a difference of two shares.
    let tss = hits.share().zip(alarms.share()).map(|(of_hits, of_alarms)| {
        let (tss, reach) =
            (hits.value - alarms.value, |a: f64, b: f64| (hits.value - a).hypot(alarms.value - b));
        (tss - reach(of_hits.0, of_alarms.1), tss + reach(of_hits.1, of_alarms.0))
    });
    // Errors, over those expected by chance. That depends on both rates, and each row adds to it in
    // proportion to its influence on them.
    let [yeses, events] = [count(&|said, _| (said, 1.0)).value, count(&|_, was| (was, 1.0)).value];
    let wrong = count(&|said, was| {
        let by_chance = was * (1.0 - 2.0 * yeses) + said * (1.0 - 2.0 * events);
        ((said - was).abs(), by_chance + 2.0 * yeses * events)
    });
    // Boyd, Eng and Page's (2013) interval, on the log-odds.
    let precision = roc.average_precision().filter(|&area| area < 1.0).map(|area| {
        let factor = (Z_95 / (roc.events() as f64 * area * (1.0 - area)).sqrt()).exp();
        let end = |factor: f64| 1.0 / (1.0 + factor * (1.0 - area) / area);
        (end(factor), end(factor.recip()))
    });
    present([
        (Metric::AveragePrecision, precision),
        (Metric::HitRate, hits.share()),
        (Metric::FalseAlarmRate, alarms.share()),
        (Metric::FalseAlarmRatio, count(&|said, was| (said * (1.0 - was), said)).share()),
        (Metric::Tss, tss),
        (Metric::Hss, wrong.positive().map(|(low, high)| ((1.0 - high).max(-1.0), 1.0 - low))),
    ])
}

/// The bootstrap interval of the area under the ROC, widened by the design effect of the clusters,
/// which comes from each row's influence on the area (Obuchowski 1997).
pub fn of_area(folds: &[Answers], output: usize, roc: &Roc, seed: u64) -> Option<(f64, f64)> {
    let (area, (low, high)) = (roc.area()?, roc.interval(seed)?);
    let (mut clusters, mut apart) = (BTreeMap::<usize, f64>::new(), 0.0);
    for (fold, row) in known_rows(folds, output) {
        let step = roc.step_at(fold.network[[row, output]]);
        let [above, at] = [step.saturating_sub(1), step].map(|step| roc.steps()[step].1);
        let influence = match fold.actual[[row, output]] == 1.0 {
            true => {
                (1.0 - above.false_alarm_rate().midpoint(at.false_alarm_rate()) - area)
                    / roc.events() as f64
            }
            false => (above.hit_rate().midpoint(at.hit_rate()) - area) / roc.non_events() as f64,
        };
        *clusters.entry(fold.clusters[row]).or_default() += influence;
        apart += influence * influence;
    }
    let widening = (clusters.values().map(|sum| sum * sum).sum::<f64>() / apart).sqrt().max(1.0);
    let widened = |end: f64| (area + (end - area) * widening).clamp(0.0, 1.0);
    // A bootstrap of a few events cannot show how little they say. The area varies no more than a
    // share of that many rows does (Birnbaum and Klose 1957).
    let fewer = roc.events().min(roc.non_events());
    let (least, most) = if fewer < FEW_EVENTS { wilson(area, fewer as f64)? } else { (area, area) };
    Some((widened(low).min(least), widened(high).max(most)))
}

/// Those of the intervals that exist.
pub fn present<const N: usize>(intervals: [(Metric, Option<(f64, f64)>); N]) -> Intervals {
    intervals.into_iter().filter_map(|(metric, ends)| Some((metric, ends?))).collect()
}
