//! How a column's values are spread: as a chart, and in a few characters.

use crate::data::{Column, Kind};
use crate::math::quantile;
use crate::report::{Axis, Bar, Bars, Figure, Ink, Plot, Series, Shape, day_number, text};
use crate::tui::chart::EIGHTHS;

/// A histogram has about this many bins.
const BINS: usize = 30;
/// The commonest labels that have a bar of their own.
const LABELS: usize = 30;
/// The characters in a sparkline.
const SPARK: usize = 8;

pub struct Distribution {
    pub figure: Figure,
    pub sparkline: String,
}

impl Distribution {
    /// A histogram of numbers or dates. Anything else is counted by label.
    pub fn of(column: Column) -> Self {
        let days = |dates: Vec<_>| dates.into_iter().flatten().map(day_number).collect();
        let quantities = match column.kind() {
            Kind::Number => column.numbers().ok().map(|values| (values, Axis::new(""))),
            Kind::Date => column.dates().ok().map(|dates| (days(dates), Axis::dates(""))),
            _ => None,
        };
        let (figure, counts) = match quantities {
            Some((values, axis)) => histogram(column.name(), values, axis),
            None => tally(column),
        };
        let parts: Vec<usize> =
            counts.chunks(counts.len().div_ceil(SPARK).max(1)).map(|it| it.iter().sum()).collect();
        let most = parts.iter().copied().max().unwrap_or(0);
        let spark =
            |&count: &usize| if count == 0 { ' ' } else { EIGHTHS[(7 * count).div_ceil(most) - 1] };
        Self { figure, sparkline: parts.iter().map(spark).collect() }
    }
}

fn histogram(name: &str, mut values: Vec<f64>, axis: Axis) -> (Figure, Vec<usize>) {
    values.retain(|value| value.is_finite());
    values.sort_unstable_by(f64::total_cmp);
    let [least, median, greatest] = [0.0, 0.5, 1.0].map(|share| quantile(&values, share));
    // Whole numbers get whole bins, centred on them, or some bins would hold more values than others.
    let are_whole = values.iter().all(|value| value.fract() == 0.0);
    let rough = (greatest - least) / BINS.min(2 * values.len().isqrt()).max(1) as f64;
    let (low, width) = if are_whole || rough <= 0.0 {
        (least - 0.5, rough.ceil().max(1.0))
    } else {
        (least, rough * (1.0 + 1e-9))
    };
    let bin = |value: f64| (((value - low) / width) as usize).min(BINS);
    let mut counts = vec![0; bin(greatest) + 1];
    values.iter().for_each(|&value| counts[bin(value)] += 1);
    let steps = counts
        .iter()
        .chain([&0])
        .enumerate()
        .map(|(at, &count)| (low + at as f64 * width, count as f64));
    let [least, median, greatest] = [least, median, greatest].map(|value| axis.format(value));
    let axis = axis.from(low).to(low + counts.len() as f64 * width);
    let plot = Plot::new(axis, Axis::whole("rows").from(0.0)).with(Series::new(
        "",
        Shape::Columns,
        Ink::Accent,
        steps,
    ));
    (Figure::new(name, plot).note(format!("{least} to {greatest}  median {median}")), counts)
}

fn tally(column: Column) -> (Figure, Vec<usize>) {
    let levels = column.levels();
    let mut counts: Vec<(usize, &str)> =
        levels.names.iter().map(|name| (0, name.as_str())).collect();
    levels.codes.iter().flatten().for_each(|&code| counts[code as usize].0 += 1);
    counts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    counts.truncate(LABELS);
    let bar = |&(count, label): &(usize, &str)| {
        Bar::new(label, count as f64, text::fixed(count as f64, 0), Ink::Accent)
    };
    let note = match levels.names.len() {
        all if all > LABELS => {
            format!("rows of the commonest {LABELS} of {}", text::count(all, "label"))
        }
        _ => "rows of each label".into(),
    };
    let figure = Figure::new(column.name(), Bars(counts.iter().map(bar).collect())).note(note);
    (figure, counts.iter().take(SPARK).map(|it| it.0).collect())
}
