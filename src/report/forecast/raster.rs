//! The nodes of a forecast by step, as they are activated and fire.

use std::collections::BTreeMap;

use ndarray::Array2;

use crate::Method;
use crate::forecast::{Firing, Remedy, Trace};
use crate::report::{Figure, Grid, Ink, Series, Shade, Shape, text};

/// A node with less than this share of the leading node's activity does not show.
const VISIBLE: f64 = 0.1;
/// A short horizon leaves columns empty, rather than have each wider than this.
const WIDEST: usize = 6;

/// How much of a trace has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reveal {
    /// The steps that have fired.
    pub fired: usize,
    /// The share of its activation that has arrived at the step after those.
    pub arrived: f64,
}

/// Nodes by step ahead, shaded by their share of each step's activation. A row is one node: the
/// most active ones, if there are too many. It shows a window of at most so many steps, which follows the firing.
pub fn raster(trace: &Trace, reveal: Reveal, most_rows: usize, most_steps: usize) -> Figure {
    let begun = reveal.fired + usize::from(reveal.arrived > 0.0);
    let latest = begun.saturating_sub(trace.first).min(trace.firings.len());
    let skipped = latest.saturating_sub(most_steps);
    let window = &trace.firings[skipped..trace.firings.len().min(skipped + most_steps)];
    let first = trace.first + skipped;
    let nodes = most_active(trace, window, most_rows);
    let row_of = |node: usize| nodes.iter().position(|&it| it == node);
    // The default method's few rows have no marks, so their cells may grow wide enough for numbers.
    // Those must be exact, however faint.
    let fewest = most_steps.div_ceil(WIDEST);
    let is_roomy = trace.method == Method::Default && window.len() < fewest;
    let (columns, faintest) =
        if is_roomy { (window.len(), 0.0) } else { (window.len().max(fewest), VISIBLE) };
    let mut values = Array2::from_elem((nodes.len(), columns), f64::NAN);
    let marks = [
        ("inhibited", '×', Ink::Bad),
        ("fired", '●', Ink::Accent),
        ("boost", '▲', Ink::Good),
        ("cycle", '◆', Ink::Good),
    ];
    let mut symbols =
        marks.map(|(name, symbol, ink)| Series::new(name, Shape::Symbol(symbol), ink, []));

    for (column, firing) in window.iter().enumerate().take(latest - skipped) {
        let has_fired = first + column < reveal.fired;
        let shares = firing.shares(if has_fired { 1.0 } else { reveal.arrived });
        let mut shades = values.column_mut(column);
        shades.fill(0.0);
        for (at, (node, share)) in firing.activity.iter().zip(shares).enumerate() {
            let Some(row) = row_of(node.node) else { continue };
            shades[row] = share;
            let mark = match firing.remedy {
                _ if at != firing.fired || !has_fired || trace.method == Method::Default => {
                    node.is_inhibited.then_some(0)
                }
                None => Some(1),
                Some(Remedy::Boost(_)) => Some(2),
                Some(Remedy::Cycle(_)) => Some(3),
            };
            if let Some(mark) = mark {
                symbols[mark].points.push((column as f64, row as f64));
            }
        }
        let most = shades.fold(f64::MIN_POSITIVE, |most, &shade| shade.max(most));
        shades.mapv_inplace(|shade| if shade < faintest * most { 0.0 } else { shade / most });
    }

    let note = match trace.method {
        Method::Default => "a row for each way to recall the past  a column for each step",
        Method::Paper => "a row for each value  a column for each step",
    };
    let winners = window[..latest - skipped].iter().rev().map(|it| it.activity[it.fired].node);
    let grid = Grid {
        followed: winners.filter_map(row_of).collect(),
        rows: nodes.iter().map(|&node| label(trace, node)).collect(),
        columns: (first + 1..).take(window.len()).map(|step| step.to_string()).collect(),
        values,
        shade: Shade::Heat,
        unit: "relative activation".into(),
        symbols: symbols.into_iter().filter(|series| !series.points.is_empty()).collect(),
    };
    Figure::new("Nodes", grid).note(note)
}

/// At most so many of the nodes that show in these firings, those that fire before any other. The
/// paper's are in order of value, from the highest.
fn most_active(trace: &Trace, firings: &[Firing], most: usize) -> Vec<usize> {
    let mut activity = BTreeMap::new();
    for firing in firings {
        let shares = firing.shares(1.0);
        let least = VISIBLE * shares.iter().copied().fold(0.0, f64::max);
        for (at, (node, share)) in firing.activity.iter().zip(shares).enumerate() {
            if share >= least || at == firing.fired || node.is_inhibited {
                let (fires, sum) = activity.entry(node.node).or_insert((false, 0.0));
                (*fires, *sum) = (*fires || at == firing.fired, *sum + share);
            }
        }
    }
    let mut nodes = Vec::from_iter(activity);
    nodes.sort_by(|(_, a), (_, b)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut nodes: Vec<usize> = nodes.into_iter().take(most.max(1)).map(|(node, _)| node).collect();
    if trace.method == Method::Paper {
        nodes.sort_unstable_by(|a, b| b.cmp(a));
    }
    nodes
}

fn label(trace: &Trace, node: usize) -> String {
    match trace.method {
        Method::Default => trace.names[node].clone(),
        Method::Paper => text::brief(trace.values[node]),
    }
}
