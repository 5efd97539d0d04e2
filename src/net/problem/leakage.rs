//! Target leakage: a column that gives the answer away, or a row number that tracks it.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::levels::listed;
use super::{Schema, Task};
use crate::data::{Column, Kind, Table};
use crate::explain::{Dataset, InputKind};
use crate::math::{mean, sample};
use crate::{Finding, Setting};

/// The checks read about this many values, from between so many rows.
const CELLS: usize = 200_000;
const ROWS: (usize, usize) = (200, 5000);
/// With fewer rows, one input among many can match the outcome by luck.
const FEWEST_ROWS: usize = 20;
/// The skill of one input alone that is too good to be true, for an event: about 96% right.
const LEAK_EVENT: f64 = 0.85;
/// The same for a number or a class, which honest inputs more often come close to.
const LEAK_OTHER: f64 = 0.95;
/// A row number is compared with the outcome in this many stretches of the table.
const STRETCHES: usize = 10;
/// It tracks the outcome if the stretches explain this share of the variance more than chance would.
const TRACKING: f64 = 0.05;
/// And if they give this χ², which chance gives about once in 2,000 tables.
const TRACKING_CHI_SQUARED: f64 = 30.0;

/// What to say about `data`, which is these `rows` of the table. `groups` marks copies and entities.
pub fn leaks(
    (table, rows, data): (&Table, &[usize], &Dataset),
    schema: &Schema,
    groups: &[usize],
) -> Vec<Finding> {
    // One row of each group, since a group's rows would predict one another.
    let firsts: Vec<usize> = (0..data.len()).filter(|&row| groups[row] == row).collect();
    let firsts = if firsts.len() < ROWS.0 / 2 { (0..data.len()).collect() } else { firsts };
    let some = sample(&firsts, (CELLS / schema.inputs.len()).clamp(ROWS.0, ROWS.1));
    let counters: Vec<Column> =
        table.columns().filter(|&column| counts_rows(column, rows)).collect();
    let mut findings = Vec::new();
    for (target, span) in schema.spans() {
        let mut known = some.clone();
        known.retain(|&row| !data.outcomes[[row, span.start]].is_nan());
        if known.len() < FEWEST_ROWS {
            continue;
        }
        let (name, outcomes) = (&target.name, centred(data, &known, span));
        let counters =
            counters.iter().filter(|it| it.name() != name && tracks_order(outcomes.view()));
        let counters: Vec<&str> = counters.map(|column| column.name()).collect();
        for &counter in &counters {
            let tracks = format!(
                "\"{counter}\" counts the rows and tracks \"{name}\": the table is sorted by outcome, or changes over time"
            );
            findings.push(match schema.inputs.iter().any(|input| input.name == counter) {
                true => Finding::new(format!(
                    "{tracks}. It is an input, so the scores may not hold for new rows."
                ))
                .offering(Setting::Ignore, counter, "to leave it out"),
                false => Finding::new(format!("{tracks}.")).offering(
                    Setting::Time,
                    counter,
                    "to test on later rows",
                ),
            });
        }
        let bar = if target.task() == Task::Event { LEAK_EVENT } else { LEAK_OTHER };
        let skill = |input: usize| {
            let values = data.cases.column(input).select(Axis(0), &known);
            let is_number = matches!(schema.inputs[input].kind, InputKind::Number { .. });
            (lone_skill(values.view(), is_number, outcomes.view()), &schema.inputs[input].name)
        };
        // With one input, predicting from it is the whole job.
        let inputs = if schema.inputs.len() > 1 { schema.inputs.len() } else { 0 };
        let mut leaking: Vec<_> = (0..inputs).into_par_iter().map(skill).collect();
        leaking.retain(|(skill, input)| *skill >= bar && !counters.contains(&input.as_str()));
        leaking.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((&(skill, best), rest)) = leaking.split_first() else { continue };
        let rest: Vec<String> = rest.iter().map(|it| format!("\"{}\"", it.1)).collect();
        let others =
            if rest.is_empty() { String::new() } else { format!(" (so does {})", listed(&rest)) };
        let leak = format!(
            "\"{best}\" gives the answer away: alone it predicts \"{name}\" with skill {skill:.2}{others}."
        );
        findings.push(Finding::new(leak).offering(
            Setting::Ignore,
            best,
            "if it is known only afterwards",
        ));
    }
    findings
}

/// One target's outcomes in these rows, less their means.
fn centred(data: &Dataset, rows: &[usize], outputs: Range<usize>) -> Array2<f64> {
    let mut outcomes = data.outcomes.slice(s![.., outputs]).select(Axis(0), rows);
    outcomes
        .columns_mut()
        .into_iter()
        .for_each(|mut output| output -= mean(output.iter().copied()));
    outcomes
}

/// The leave-one-out skill of predicting each row's centred outcomes from the other rows with its
/// value or, for a number that no other row has, from its neighbours.
fn lone_skill(values: ArrayView1<f64>, is_number: bool, outcomes: ArrayView2<f64>) -> f64 {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut error = 0.0;
    for output in outcomes.columns() {
        let mut start: usize = 0;
        for tied in order.chunk_by(|&a, &b| values[a].total_cmp(&values[b]).is_eq()) {
            let sum: f64 = tied.iter().map(|&row| output[row]).sum();
            let neighbours =
                [start.wrapping_sub(1), start + 1].into_iter().filter_map(|at| order.get(at));
            let between = mean(neighbours.map(|&row| output[row]));
            let guess = |row: usize| match tied.len() {
                1 if is_number => between,
                1 => 0.0,
                count => (sum - output[row]) / (count - 1) as f64,
            };
            error += tied.iter().map(|&row| (output[row] - guess(row)).powi(2)).sum::<f64>();
            start += tied.len();
        }
    }
    1.0 - error / outcomes.pow2().sum()
}

/// Whether a column holds whole numbers that rise, or fall, with every row.
fn counts_rows(column: Column, rows: &[usize]) -> bool {
    let numbers = || rows.iter().map(|&row| column.cell(row).parse::<i128>().ok());
    column.kind() == Kind::Number
        && (numbers().is_sorted_by(|a, b| a < b) || numbers().is_sorted_by(|a, b| a > b))
        && numbers().all(|number| number.is_some())
}

/// Whether centred outcomes differ between stretches of the table by more than chance.
fn tracks_order(outcomes: ArrayView2<f64>) -> bool {
    let stretches = outcomes.axis_chunks_iter(Axis(0), outcomes.nrows().div_ceil(STRETCHES));
    let between = |stretch: ArrayView2<f64>| {
        let sums: Array1<f64> = stretch.sum_axis(Axis(0));
        sums.dot(&sums) / stretch.nrows() as f64
    };
    let (share, rows) =
        (stretches.map(between).sum::<f64>() / outcomes.pow2().sum(), outcomes.nrows() as f64);
    share * rows > TRACKING_CHI_SQUARED && share - STRETCHES as f64 / rows > TRACKING
}
