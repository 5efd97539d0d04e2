//! The nodes of a forecast by step, as they are activated and fire.

use std::collections::BTreeMap;
use std::ops::Range;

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

/// Nodes by step ahead, shaded by their share of each step's activation. It has at most so many
/// rows, and shows a window of at most so many steps, which follows the firing.
pub fn raster(trace: &Trace, reveal: Reveal, most_rows: usize, most_steps: usize) -> Figure {
    let begun = reveal.fired + usize::from(reveal.arrived > 0.0);
    let latest = begun.saturating_sub(trace.first).min(trace.firings.len());
    let skipped = latest.saturating_sub(most_steps);
    let window = &trace.firings[skipped..trace.firings.len().min(skipped + most_steps)];
    let first = trace.first + skipped;
    let bins = Bins::new(trace, window, most_rows);
    let mut values = Array2::from_elem(
        (bins.nodes.len(), window.len().max(most_steps.div_ceil(WIDEST))),
        f64::NAN,
    );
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
            let Some(row) = bins.row(node.node) else { continue };
            shades[row] = share.max(shades[row]);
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
        shades.mapv_inplace(|shade| if shade < VISIBLE * most { 0.0 } else { shade / most });
    }

    let note = match trace.method {
        Method::Default => "each recalls a part of the past  and each column is a step ahead",
        Method::Paper => "each is a value  and each column a step ahead",
    };
    let grid = Grid {
        rows: (0..bins.nodes.len()).map(|row| label(trace, bins.nodes[row].0)).collect(),
        columns: (first + 1..).take(window.len()).map(|step| step.to_string()).collect(),
        values,
        shade: Shade::Heat,
        unit: "activation".into(),
        symbols: symbols.into_iter().filter(|series| !series.points.is_empty()).collect(),
    };
    Figure::new("Nodes", grid).note(note)
}

/// The nodes that matter in a run of firings, shared out among rows.
struct Bins {
    /// For each row, the node that it is labelled by, and all of its nodes.
    nodes: Vec<(usize, Range<usize>)>,
}

impl Bins {
    fn new(trace: &Trace, firings: &[Firing], most_rows: usize) -> Self {
        let mut visible = BTreeMap::new();
        for firing in firings {
            let shares = firing.shares(1.0);
            let least = VISIBLE * shares.iter().copied().fold(0.0, f64::max);
            for (at, (node, share)) in firing.activity.iter().zip(shares).enumerate() {
                if share >= least || at == firing.fired {
                    *visible.entry(node.node).or_insert(0.0) += share;
                }
            }
        }
        if trace.method == Method::Default {
            // Recalls have no order to bin them by, so the least active are left out.
            let mut nodes: Vec<usize> = visible.keys().copied().collect();
            nodes.sort_by(|a, b| visible[b].total_cmp(&visible[a]));
            return Self {
                nodes: nodes
                    .into_iter()
                    .take(most_rows.max(1))
                    .map(|node| (node, node..node + 1))
                    .collect(),
            };
        }
        let lowest = visible.keys().next().copied().unwrap_or(0);
        let count = visible.keys().last().map_or(0, |highest| highest + 1 - lowest);
        let rows = count.min(most_rows.max(1));
        let edge = |row: usize| lowest + (row * count).div_ceil(rows);
        Self {
            nodes: (0..rows)
                .rev()
                .map(|row| (lowest + (2 * row + 1) * count / (2 * rows), edge(row)..edge(row + 1)))
                .collect(),
        }
    }

    fn row(&self, node: usize) -> Option<usize> {
        self.nodes.iter().position(|(_, nodes)| nodes.contains(&node))
    }
}

fn label(trace: &Trace, node: usize) -> String {
    match trace.method {
        Method::Default => trace.names[node].clone(),
        Method::Paper => text::brief(trace.values[node]),
    }
}
