//! The nodes of a forecast by step, as they are activated and fire.

use ndarray::Array2;

use super::words::Units;
use crate::Method;
use crate::forecast::{Firing, Remedy, Trace};
use crate::report::{Figure, Grid, Ink, Series, Shade, Shape, text};

/// A node with less than this share of the leading node's activity does not show.
const VISIBLE: f64 = 0.1;
/// A short horizon leaves columns empty, rather than have each wider than this.
const WIDEST: usize = 6;

/// How much of a trace has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reveal {
    /// The steps that have fired.
    pub fired: usize,
    /// The inputs that have arrived at the step after those.
    pub arrived: usize,
}

/// Nodes by step ahead, shaded by their share of each step's activation. It has at most so many
/// rows, and shows a window of at most so many steps, which follows the firing.
pub fn raster(trace: &Trace, reveal: Reveal, most_rows: usize, most_steps: usize) -> Figure {
    let begun = reveal.fired + usize::from(reveal.arrived > 0);
    let latest = begun.saturating_sub(trace.first).min(trace.firings.len());
    let skipped = latest.saturating_sub(most_steps);
    let window = &trace.firings[skipped..trace.firings.len().min(skipped + most_steps)];
    let first = trace.first + skipped;
    let bins = Bins::new(trace, window, most_rows);
    let mut values =
        Array2::from_elem((bins.rows, window.len().max(most_steps.div_ceil(WIDEST))), f64::NAN);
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
        let shares = trace.shares(firing, if has_fired { usize::MAX } else { reveal.arrived });
        let mut shades = values.column_mut(column);
        shades.fill(0.0);
        for (at, (node, share)) in firing.activity.iter().zip(shares).enumerate() {
            let Some(row) = bins.row(node.node) else { continue };
            shades[row] = share.max(shades[row]);
            let mark = match firing.remedy {
                _ if at != firing.fired || !has_fired => node.is_inhibited.then_some(0),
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
        Method::Default => "above or below level and season  at this step",
        Method::Paper => "each is a value  and each column a step ahead",
    };
    let current = window.get(reveal.fired.saturating_sub(first + 1)).or(window.last());
    let grid = Grid {
        rows: (0..bins.rows)
            .filter_map(|row| Some(label(trace, current?, bins.middle(row))))
            .collect(),
        columns: (first + 1..).take(window.len()).map(|step| step.to_string()).collect(),
        values,
        shade: Shade::Heat,
        unit: "activation".into(),
        symbols: symbols.into_iter().filter(|series| !series.points.is_empty()).collect(),
    };
    Figure::new("Nodes", grid).note(note)
}

/// The nodes that matter in a run of firings, shared out among rows from the highest.
struct Bins {
    lowest: usize,
    nodes: usize,
    rows: usize,
}

impl Bins {
    fn new(trace: &Trace, firings: &[Firing], most_rows: usize) -> Self {
        let visible = firings.iter().flat_map(|firing| {
            let shares = trace.shares(firing, usize::MAX);
            let least = VISIBLE * shares.iter().copied().fold(0.0, f64::max);
            let nodes =
                firing.activity.iter().zip(shares).filter(move |&(_, share)| share >= least);
            nodes.map(|(node, _)| node.node).chain([firing.activity[firing.fired].node])
        });
        let (lowest, highest) =
            visible.fold((usize::MAX, 0), |(low, high), node| (node.min(low), node.max(high)));
        let nodes = (highest + 1).saturating_sub(lowest);
        Self { lowest, nodes, rows: nodes.min(most_rows.max(1)) }
    }

    fn row(&self, node: usize) -> Option<usize> {
        let above = node.checked_sub(self.lowest).filter(|&above| above < self.nodes)?;
        Some(self.rows - 1 - above * self.rows / self.nodes)
    }

    /// The node in the middle of a row.
    fn middle(&self, row: usize) -> usize {
        self.lowest + (2 * (self.rows - row) - 1) * self.nodes / (2 * self.rows)
    }
}

/// The paper's nodes are values. The default method's are named by what they would add to the
/// baseline of the `current` firing.
fn label(trace: &Trace, current: &Firing, node: usize) -> String {
    match trace.method {
        Method::Default => {
            Units::of(current).signed(current.activity[node].value - current.expected())
        }
        Method::Paper => text::brief(trace.nodes[node]),
    }
}
