//! Why a value is what it is: the parts of a default forecast, or the paper's contest of nodes.

use super::words;
use crate::forecast::{Activity, Firing, Part};
use crate::report::explain::words::ink;
use crate::report::{Bar, Bars, Cell, Figure, Ink, Sheet, text};

/// At most so many of the nodes that did not fire are listed.
const RIVALS: usize = 12;
/// A recall with less activation than this is one of the others.
const LEAST_SHARE: f64 = 0.05;

/// At most so many parts that still add up to the forecast, with the smallest of each kind merged.
fn few_parts(firing: &Firing, most: usize) -> Vec<Part> {
    let units = words::Units::of(firing);
    let (recalls, effects) =
        firing.parts.split_at(firing.parts.partition_point(|part| part.share.is_some()));
    let few = |parts: &[Part], worthy: usize, room: usize, name: &str| {
        let named = if parts.len() <= room.min(worthy + 1) {
            parts.len()
        } else {
            worthy.min(room.max(2) - 1)
        };
        let (named, rest) = parts.split_at(named);
        let share = rest.iter().map(|part| part.share).sum::<Option<f64>>();
        let rest = (!rest.is_empty())
            .then(|| Part { share, ..Part::new(name, rest.iter().map(|it| it.amount).sum()) });
        Vec::from_iter(
            named
                .iter()
                .cloned()
                .chain(rest)
                .filter(|it| it.share.is_some() || units.shows(it.amount)),
        )
    };
    let effects = few(
        effects,
        effects.iter().filter(|it| units.shows(it.amount)).count(),
        most / 2,
        "other effects",
    );
    let worthy = recalls.iter().filter(|it| it.share >= Some(LEAST_SHARE)).count();
    [few(recalls, worthy, most.saturating_sub(effects.len()), "other recalls"), effects].concat()
}

/// Each recall's value, weight and amount, each effect's amount, and their sum, in so many rows.
pub fn parts_sheet(firing: &Firing, most_rows: usize) -> Sheet {
    let (units, mut sheet) =
        (words::Units::of(firing), Sheet::new(["from", "gives", "weight %", "adds"]));
    let number = |value: f64| Cell::fixed(value, units.decimals);
    for Part { cause, amount, share, .. } in few_parts(firing, most_rows.saturating_sub(1)) {
        let share = share.unwrap_or(f64::NAN);
        sheet.push([
            cause.into(),
            number(amount / share),
            Cell::fixed(100.0 * share, 0),
            number(amount),
        ]);
    }
    sheet.push([
        "Forecast".into(),
        number(f64::NAN),
        number(f64::NAN),
        number(firing.prediction.value),
    ]);
    sheet
}

/// The same amounts as bars.
pub(super) fn parts(firing: &Firing, most_bars: usize) -> Figure {
    let units = words::Units::of(firing);
    let part = |it: Part| {
        let colour = if it.share.is_some() { Ink::Accent } else { ink(it.amount) };
        bar(&it.cause, it.amount, units.signed(it.amount), colour)
    };
    let parts = few_parts(firing, most_bars - 1).into_iter().map(part);
    Figure::new(
        "Why",
        Bars(parts.chain([total("Forecast", units.plain(firing.prediction.value))]).collect()),
    )
}

/// The nodes that sent activity to the one that fired, each with the count of its connection, and
/// then the most activated of the others.
pub fn contest(firing: &Firing, most_bars: usize) -> Figure {
    let units = words::Units::of(firing);
    let strength = |label: &str, value: f64, ink| bar(label, value, text::brief(value), ink);
    let fired = firing.activity[firing.fired];
    let mut bars = vec![total("Sent by", "seen".into())];
    bars.extend(firing.inputs.iter().map(|input| {
        let source = format!("{}, {}", units.plain(input.value), input.sender);
        bar(
            &source,
            input.sent[firing.fired],
            format!("{}×", text::fixed(input.count, 0)),
            ink(1.0),
        )
    }));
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
    Figure::new("Why", Bars(bars))
}

fn bar(label: &str, value: f64, text: String, ink: Ink) -> Bar {
    Bar { label: label.into(), value, interval: None, text, ink }
}

/// A row with no bar, since it would dwarf the rest.
fn total(label: &str, text: String) -> Bar {
    bar(label, 0.0, text, Ink::Faint)
}
