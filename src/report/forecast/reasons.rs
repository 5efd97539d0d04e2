//! Why a node fired, as bars.

use super::words;
use crate::Method;
use crate::forecast::{Activity, Firing};
use crate::report::explain::words::ink;
use crate::report::{Bar, Bars, Figure, Ink, text};

/// At most so many of the nodes that did not fire are listed.
const RIVALS: usize = 12;

/// What made a firing, in about so many bars at most.
pub fn reasons(method: Method, firing: &Firing, most_bars: usize) -> Figure {
    let bars = match method {
        Method::Default => pushes(firing, most_bars),
        Method::Paper => contest(firing, most_bars),
    };
    Figure::new("Why", Bars(bars))
}

/// The parts of the forecast in the series' units, and their sum.
fn pushes(firing: &Firing, most_bars: usize) -> Vec<Bar> {
    let units = words::Units::of(firing);
    let push = |label: &str, amount: f64| bar(label, amount, units.signed(amount), ink(amount));
    let mut bars = Vec::new();
    for part in &firing.baseline {
        if bars.is_empty() {
            bars.push(total(&part.cause, units.plain(part.amount)));
        } else if units.shows(part.amount) {
            bars.push(total(&part.cause, units.signed(part.amount)));
        }
    }
    let pushes = firing.largest_pushes();
    let shown = pushes.iter().take_while(|push| units.shows(push.amount)).count();
    let (named, rest) = pushes.split_at(shown.min(most_bars.saturating_sub(bars.len() + 2)));
    bars.extend(named.iter().map(|it| push(&it.cause, it.amount)));
    let rest = rest.iter().map(|push| push.amount).sum();
    bars.extend(units.shows(rest).then(|| push("All others", rest)));
    bars.push(total("Forecast", units.plain(firing.prediction.value)));
    bars
}

/// The strengths that reached the node that fired, and then the most activated nodes.
fn contest(firing: &Firing, most_bars: usize) -> Vec<Bar> {
    let units = words::Units::of(firing);
    let strength = |label: &str, value: f64, ink| bar(label, value, text::brief(value), ink);
    let fired = firing.activity[firing.fired];
    let mut bars: Vec<Bar> = (firing.inputs.iter())
        .map(|input| strength(&input.push.cause, input.sent[firing.fired], ink(1.0)))
        .collect();
    let winner = format!("● {} fires", units.plain(firing.prediction.value));
    bars.push(strength(&winner, fired.activation, Ink::Accent));

    let is_rival = |node: &&Activity| node.node != fired.node && node.activation > 0.0;
    let mut rivals: Vec<&Activity> = firing.activity.iter().filter(is_rival).collect();
    rivals.sort_by(|a, b| b.activation.total_cmp(&a.activation));
    rivals.truncate(most_bars.saturating_sub(bars.len() + 1).min(RIVALS));
    bars.extend((!rivals.is_empty()).then(|| total("Other nodes", String::new())));
    bars.extend(rivals.into_iter().map(|rival| {
        let value = units.plain(rival.value);
        match rival.is_inhibited {
            true => strength(&format!("× {value} inhibited"), rival.activation, Ink::Bad),
            false => strength(&format!("  {value}"), rival.activation, Ink::Faint),
        }
    }));
    bars
}

fn bar(label: &str, value: f64, text: String, ink: Ink) -> Bar {
    Bar { label: label.into(), value, interval: None, text, ink }
}

/// A row with no bar, since it would dwarf the rest.
fn total(label: &str, text: String) -> Bar {
    bar(label, 0.0, text, Ink::Faint)
}
