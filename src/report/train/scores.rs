//! Scores as sheets: a few narrow ones for people, and one wide one for programs.

use super::detection::{COUNTS, RATES, counts, rates};
use crate::net::{Compared, Detection, OutputScores, TargetScores, Task, Verification};
use crate::report::{Cell, Sheet, text};
use crate::score::{Errors, Roc};

/// The sheets that these scores call for, each with its title.
pub fn score_sheets(scores: &Verification) -> Vec<(&'static str, Sheet)> {
    let mut classes =
        Sheet::new(["", "skill", "linear", "base rate", "accuracy", "linear", "base rate"]);
    for TargetScores { name, skill, accuracy, .. } in &scores.targets {
        if let Some(accuracy) = accuracy {
            classes.push(named(name, three(*skill).into_iter().chain(three(*accuracy))));
        }
    }
    let mut events =
        Sheet::new(["", "events", "a'", "95% interval", "linear", "skill", "linear", "base rate"]);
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
    for output @ OutputScores { name, errors, .. } in &scores.outputs {
        let Some(detection) = output.detection() else {
            let decimals = text::decimals_for(errors.network.mae());
            let models = [
                ("network", errors.network),
                ("linear", errors.linear),
                ("base rate", errors.base),
            ];
            for (name, (model, errors)) in [name, "", ""].into_iter().zip(models) {
                let [rmse, mae] = [errors.rmse(), errors.mae()].map(|e| Cell::fixed(e, decimals));
                numbers.push(named(name, [model.into(), score(errors.skill()), rmse, mae]));
            }
            continue;
        };
        let Detection { roc, linear, interval, threshold, confusion, .. } = detection;
        let interval = interval.map(|(low, high)| format!("{low:.2} to {high:.2}"));
        let areas = [roc.events().into(), area(roc), interval.into(), area(linear)];
        events.push(named(name, areas.into_iter().chain(three(errors.map(|e| e.skill())))));
        let counts = counts(*confusion).into_iter().take(3);
        tables.push(named(
            name,
            [score(*threshold)].into_iter().chain(counts).chain(rates(*confusion)),
        ));
    }
    let sheets = [
        ("Classes: Brier skill and accuracy", classes),
        ("Probabilities: area under the ROC, and Brier skill", events),
        ("Saying yes at or above the threshold", tables),
        ("Numbers", numbers),
    ];
    sheets.into_iter().filter(|(_, sheet)| !sheet.rows().is_empty()).collect()
}

/// A row for each group of rows and each output, with its main scores.
pub fn breakdown(by: &str, groups: &[(String, Verification)]) -> Sheet {
    let has_events =
        groups.iter().flat_map(|group| &group.1.outputs).any(|o| o.detection().is_some());
    let own = if has_events { vec!["events", "a'", "linear", "note"] } else { vec!["RMSE", "MAE"] };
    let mut sheet =
        Sheet::new([by, "", "rows", "skill", "linear", "base rate"].into_iter().chain(own));
    for output in 0..groups.first().map_or(0, |group| group.1.outputs.len()) {
        for (group, scores) in groups {
            let scores @ OutputScores { name, errors, .. } = &scores.outputs[output];
            let own = match scores.detection() {
                Some(it) => vec![
                    it.roc.events().into(),
                    area(&it.roc),
                    area(&it.linear),
                    it.caution().into(),
                ],
                None if has_events => Vec::new(),
                None => vec![errors.network.rmse().into(), errors.network.mae().into()],
            };
            let skills = three(errors.map(|errors| errors.skill()));
            let start = [name.as_str().into(), errors.network.count().into()];
            sheet.push(named(group, start.into_iter().chain(skills).chain(own)));
        }
    }
    sheet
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
        .chain(["note".into()]);
    let mut sheet = Sheet::new(columns);
    for (group, scores) in groups {
        let mut push = |name: &str, rows: usize, cells: Vec<Cell>| {
            let start = by.map(|_| group.into()).into_iter().chain([name.into(), rows.into()]);
            sheet.push(start.chain(cells));
        };
        for target in &scores.targets {
            let outputs = &scores.outputs[target.outputs.clone()];
            if let (Task::Class, Some(accuracy)) = (target.task, target.accuracy) {
                let cells = [three(target.skill), three(accuracy)].concat();
                push(&target.name, outputs[0].errors.network.count(), cells);
            }
            outputs.iter().for_each(|it| push(&it.name, it.errors.network.count(), all_of(it)));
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

fn area(roc: &Roc) -> Cell {
    roc.area().map(score).into()
}
