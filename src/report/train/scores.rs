//! Scores as sheets: a few narrow ones for people, and one wide one for programs.

use strum::VariantArray;

use super::detection::{COUNTS, RATES, counts, rates};
use super::short;
use crate::net::{
    Compared, Detection, Intervals, Metric, OutputScores, TargetScores, Task, Verification,
};
use crate::report::{Cell, Sheet, text};
use crate::score::{Errors, Roc};

const INTERVAL: &str = "95% interval";

/// The sheets that these scores call for, each with its title.
pub fn score_sheets(scores: &Verification) -> Vec<(&'static str, Sheet)> {
    let mut classes = Sheet::new([
        "",
        "skill",
        INTERVAL,
        "linear skill",
        "base skill",
        "accuracy",
        "95% (accuracy)",
        "linear accuracy",
        "base accuracy",
    ]);
    for TargetScores { name, skill, accuracy, intervals, .. } in &scores.targets {
        if let Some(accuracy) = accuracy {
            classes.push(named(
                name,
                [
                    four(*skill, intervals, Metric::Skill),
                    four(*accuracy, intervals, Metric::Accuracy),
                ]
                .concat(),
            ));
        }
    }
    let mut events = Sheet::new([
        "",
        "events",
        "a'",
        INTERVAL,
        "linear a'",
        "skill",
        "95% (skill)",
        "linear skill",
        "base skill",
    ]);
    let mut tables = Sheet::new([
        "",
        "threshold",
        "hits",
        "misses",
        "false alarms",
        "P(hit)",
        "P(FA)",
        "FA ratio",
        "TSS",
        "HSS",
    ]);
    let mut numbers = Sheet::new(["", "", "R²", "RMSE", "MAE"]);
    for output @ OutputScores { name, errors, intervals, .. } in &scores.outputs {
        let Some(detection) = output.detection() else {
            let decimals = text::decimals_for(errors.network.mae());
            let models =
                [("network", errors.network), ("linear", errors.linear), ("the mean", errors.base)];
            for (name, (model, errors)) in [name, "", ""].into_iter().zip(models) {
                let [rmse, mae] = [errors.rmse(), errors.mae()].map(|e| Cell::fixed(e, decimals));
                numbers.push(named(name, [model.into(), score(errors.skill()), rmse, mae]));
                if model == "network" && !intervals.is_empty() {
                    let ends =
                        [(Metric::Skill, 2), (Metric::Rmse, decimals), (Metric::Mae, decimals)];
                    let ends = ends.map(|(metric, decimals)| {
                        between(intervals.get(&metric).copied(), decimals)
                    });
                    numbers.push(named("", [INTERVAL.into()].into_iter().chain(ends)));
                }
            }
            continue;
        };
        let Detection { roc, linear, interval, threshold, confusion, .. } = detection;

        let areas = [roc.events().into(), area(roc), between(*interval, 2), area(linear)];
        events.push(named(
            name,
            areas.into_iter().chain(four(errors.map(|e| e.skill()), intervals, Metric::Skill)),
        ));
        let counts = counts(*confusion).into_iter().take(3);
        tables.push(named(
            name,
            [score(*threshold)].into_iter().chain(counts).chain(rates(*confusion)),
        ));
        if !intervals.is_empty() {
            let rates = [
                Metric::HitRate,
                Metric::FalseAlarmRate,
                Metric::FalseAlarmRatio,
                Metric::Tss,
                Metric::Hss,
            ];
            let start = [Cell::Empty, Cell::Empty, Cell::Empty, INTERVAL.into()];
            tables.push(named(
                "",
                start.into_iter().chain(rates.map(|metric| narrow(intervals, metric))),
            ));
        }
    }
    let sheets = [
        ("Classes: Brier skill and accuracy", classes),
        ("Probabilities: area under the ROC, and Brier skill", events),
        ("Saying yes at or above the threshold", tables),
        ("Numbers", numbers),
    ];
    sheets.into_iter().filter(|(_, sheet)| !sheet.rows().is_empty()).collect()
}

/// Sheets with a row for each group of rows and each output, each with its title.
pub fn breakdown(by: &str, groups: &[(String, Verification)]) -> Vec<(String, Sheet)> {
    let sheet = |own: &[&str]| Sheet::new([by, "", "rows"].iter().chain(own).copied());
    let mut events = sheet(&[
        "events",
        "mean forecast",
        "a'",
        INTERVAL,
        "linear a'",
        "skill",
        "linear skill",
        "note",
    ]);
    let mut rates = sheet(&["said yes", "P(hit)", INTERVAL, "P(FA)", "95% (FA)", "FA ratio"]);
    let mut numbers =
        sheet(&["R²", "linear", "RMSE", "MAE", INTERVAL, "mean error", "in interval"]);
    for output in 0..groups.first().map_or(0, |group| group.1.outputs.len()) {
        for (group, scores) in groups {
            let scores @ OutputScores { name, errors, intervals, .. } = &scores.outputs[output];
            let row = |own: Vec<Cell>| {
                named(
                    group,
                    [name.as_str().into(), errors.network.count().into()].into_iter().chain(own),
                )
            };
            let [skill, linear, _] = three(errors.map(|errors| errors.skill()));
            let (errors, share) = (errors.network, |share: f64| Cell::fixed(share, 2));
            let Some(it) = scores.detection() else {
                let decimals = text::decimals_for(errors.mae());
                let [rmse, mae, bias] = [errors.rmse(), errors.mae(), errors.bias()]
                    .map(|it| Cell::fixed(it, decimals));
                numbers.push(row(vec![
                    skill,
                    linear,
                    rmse,
                    mae,
                    between(intervals.get(&Metric::Mae).copied(), decimals),
                    bias,
                    share(scores.coverage),
                ]));
                continue;
            };
            let forecast = score(errors.mean_outcome() + errors.bias());
            events.push(row(vec![
                it.roc.events().into(),
                forecast,
                area(&it.roc),
                between(it.interval, 2),
                area(&it.linear),
                skill,
                linear,
                it.caution().into(),
            ]));
            let (table, ends) =
                (it.confusion, |metric| between(intervals.get(&metric).copied(), 2));
            rates.push(row(vec![
                (table.hits + table.false_alarms).into(),
                share(table.hit_rate()),
                ends(Metric::HitRate),
                share(table.false_alarm_rate()),
                ends(Metric::FalseAlarmRate),
                share(table.false_alarm_ratio()),
            ]));
        }
    }
    let sheets = [("", events), (": saying yes at the threshold", rates), ("", numbers)];
    let filled = sheets.into_iter().filter(|(_, sheet)| !sheet.rows().is_empty());
    filled.map(|(subject, sheet)| (format!("By {by}{subject}"), sheet)).collect()
}

/// Every score, with a row for each output and one more for each class as a whole. If `by` names a
/// column, there are such rows for each of its groups, and the first column says which.
pub fn scores_in_full<'a>(
    by: Option<&str>,
    groups: impl IntoIterator<Item = (&'a str, &'a Verification)>,
) -> Sheet {
    let compared = |name: &str| ["", "_linear", "_base"].map(|model| format!("{name}{model}"));
    let detection = [
        "events",
        "auc",
        "auc_low",
        "auc_high",
        "auc_linear",
        "average_precision",
        "average_precision_linear",
        "threshold",
    ];
    let detection = detection.into_iter().chain(COUNTS).chain(RATES);
    let columns = by.map(|_| "group").into_iter().chain(["output", "rows"]).map(String::from);
    let columns = columns
        .chain(["skill", "accuracy", "mse", "rmse", "mae"].into_iter().flat_map(compared))
        .chain(detection.map(|name| name.replace([' ', '-'], "_").to_lowercase()))
        .chain(["note".into(), "coverage".into()])
        .chain(Metric::VARIANTS.iter().flat_map(|metric| {
            ["low", "high"].map(|end| format!("{}_{end}", <&str>::from(metric)))
        }));
    let mut sheet = Sheet::new(columns);
    let before_intervals = sheet.columns().len() - 2 * Metric::VARIANTS.len() - 1;
    for (group, scores) in groups {
        let mut push =
            |name: &str, rows: usize, cells: Vec<Cell>, coverage: f64, intervals: &Intervals| {
                let start = by.map(|_| group.into()).into_iter().chain([name.into(), rows.into()]);
                let padded =
                    start.chain(cells).chain(std::iter::repeat(Cell::Empty)).take(before_intervals);
                let ends = Metric::VARIANTS
                    .iter()
                    .flat_map(|metric| <[_; 2]>::from(intervals.get(metric).copied().unzip()));
                sheet.push(padded.chain([coverage.into()]).chain(ends.map(Cell::from)));
            };
        for target in &scores.targets {
            let outputs = &scores.outputs[target.outputs.clone()];
            if let (Task::Class, Some(accuracy)) = (target.task, target.accuracy) {
                let cells = [three(target.skill), three(accuracy)].concat();
                push(
                    &target.name,
                    outputs[0].errors.network.count(),
                    cells,
                    f64::NAN,
                    &target.intervals,
                );
            }
            outputs.iter().for_each(|it| {
                push(&it.name, it.errors.network.count(), all_of(it), it.coverage, &it.intervals)
            });
        }
    }
    sheet
}

fn all_of(scores: &OutputScores) -> Vec<Cell> {
    let measures = [Errors::skill, |_| f64::NAN, Errors::mse, Errors::rmse, Errors::mae];
    let mut cells = measures.map(|measure| three(scores.errors.map(|&e| measure(e)))).concat();
    if let Some(it) = scores.detection() {
        let (low, high) = it.interval.unzip();
        let [own, linear] = [&it.roc, &it.linear].map(Roc::average_precision);
        let rest = [it.roc.area(), low, high, it.linear.area(), own, linear, Some(it.threshold)];
        cells.push(it.roc.events().into());
        cells.extend(rest.map(Cell::from).into_iter().chain(counts(it.confusion)));
        cells.extend(rates(it.confusion).into_iter().chain([it.caution().into()]));
    }
    cells
}

fn named(name: &str, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [name.into()].into_iter().chain(cells).collect()
}

fn score(value: f64) -> Cell {
    Cell::fixed(value, 3)
}

fn three(Compared { network, linear, base }: Compared<f64>) -> [Cell; 3] {
    [network, linear, base].map(score)
}

/// The network's score with its interval, and then the yardsticks'.
fn four(scores: Compared<f64>, intervals: &Intervals, metric: Metric) -> [Cell; 4] {
    let [network, linear, base] = three(scores);
    [network, between(intervals.get(&metric).copied(), 2), linear, base]
}

fn between(ends: Option<(f64, f64)>, decimals: usize) -> Cell {
    ends.map(|(low, high)| {
        format!("{} to {}", text::fixed(low, decimals), text::fixed(high, decimals))
    })
    .into()
}

/// An interval in less room: `.61–.83`.
fn narrow(intervals: &Intervals, metric: Metric) -> Cell {
    intervals.get(&metric).map(|&(low, high)| format!("{}–{}", short(low), short(high))).into()
}

fn area(roc: &Roc) -> Cell {
    roc.area().map(score).into()
}
